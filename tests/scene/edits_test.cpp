// What edits cost, what they refuse, and what frames outlast.
#include <gmock/gmock.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <set>
#include <thread>

#include "partita/lightmaps.h"
#include "partita/scene.h"
#include "support/brute_force.h"
#include "support/files.h"
#include "support/pictures.h"
#include "support/shapes.h"

namespace partita {
namespace {

Mesh scene_cube() {
  Mesh mesh;
  test::add_box(mesh, {0, 0, 0}, {1, 1, 1});
  return mesh;
}

struct SceneEdits : testing::Test {
  Scene scene;
  ItemId room = scene.add_composite(ItemId::kRoot, {.shift = {10, 0, 0}});
  ItemId table = scene.add_mesh(room, scene_cube(), Transform::scaling({2, 1, 1}));
  ItemId cart = scene.add_composite(room, {.shift = {0, 5, 0}}, Motion::kMoving);
  ItemId load = scene.add_mesh(cart, scene_cube());
  ItemId label = scene.add_overlay(cart, {{{0, 2, 0}}});
  View view{.eye = {3, 20, 40}};

  /// How many builds the next two frames cost.
  std::uint64_t builds_now() {
    const std::uint64_t before = scene.builds();
    scene.rank(view);
    scene.rank({.eye = {-5, 1, 2}});
    return scene.builds() - before;
  }
};

TEST_F(SceneEdits, AnyNumberOfFixedOnesCostOneBuildWhenNextNeeded) {
  EXPECT_EQ(scene.builds(), 0);
  EXPECT_EQ(builds_now(), 1);
  const std::vector<std::function<void()>> edits = {
      [&] { scene.set_transform(table, {}); },
      [&] { scene.set_transform(room, {}); },
      [&] { scene.set_mesh(table, scene_cube()); },
      [&] { scene.set_motion(cart, Motion::kFixed); },
      [&] { scene.set_parent(load, room); },
      [&] { scene.set_motion(cart, Motion::kMoving), scene.set_parent(load, cart); },
      [&] { scene.add_mesh(room, scene_cube()), scene.add_mesh(room, scene_cube()); },
      [&] { scene.remove(room); }};
  for (std::size_t i = 0; i < edits.size(); ++i) {
    edits[i]();
    EXPECT_EQ(scene.builds(), i + 1);
    EXPECT_EQ(builds_now(), 1) << i;
  }
  EXPECT_TRUE(scene.latest()->list.empty());
}

TEST_F(SceneEdits, ThoseOfTheRootOfMovingItemsAndOfOverlaysCostNone) {
  builds_now();
  scene.set_transform(ItemId::kRoot, Transform::rotation({1, 1, 0}, 30));
  scene.set_transform(cart, {.shift = {1, 2, 3}});
  scene.set_transform(load, Transform::scaling({1, 0, 1}));
  scene.set_mesh(load, scene_cube());
  scene.set_overlay(label, {{{1, 1, 1}}, true});
  scene.set_parent(label, room);
  scene.set_transform(table, scene.transform_of(table));
  scene.remove(scene.add_composite(room));
  scene.remove(cart);
  EXPECT_EQ(builds_now(), 0);
}

TEST_F(SceneEdits, NestedTransformsApplyFromTheInsideOut) {
  scene.set_transform(ItemId::kRoot, Transform::rotation({0, 0, 1}, 90));
  const auto frame = scene.rank(view);
  Box box;
  const Mesh faces = frame->mesh();
  for (const Vec3& position : faces.positions) box.add(position);
  EXPECT_EQ(box, (Box{{-6, 10, 0}, {0, 12, 1}}));
  EXPECT_THAT(frame->overlays.at(0).overlay.points, testing::ElementsAre(Vec3{-7, 10, 0}));
}

TEST_F(SceneEdits, AFrameKeepsItsSlotAndItsContentsWhileItIsHeld) {
  const auto held = scene.rank(view);
  const auto before = std::pair(held->list, held->ranks);
  std::set<std::uint32_t> slots;
  for (int i = 1; i < 8; ++i) {
    scene.set_transform(table, {.shift = {0, 0, 1.0 * i}});
    slots.insert(scene.rank({.eye = {-9.0 * i, -3, 1}})->slot);
  }
  EXPECT_THAT(slots, testing::ElementsAre(1, 2));
  const auto second = scene.latest();
  const auto third = scene.rank(view);
  EXPECT_EQ(scene.rank(view)->slot, kNone);
  EXPECT_EQ(scene.latest()->number, 10);

  scene = Scene();
  EXPECT_EQ(held->slot, 0);
  EXPECT_EQ(held->list, before.first);
  EXPECT_EQ(held->ranks, before.second);
  EXPECT_NEAR(test::total_area(held->mesh()), 10 + 6, 1e-6);
}

TEST_F(SceneEdits, BadOnesAreRefusedAndChangeNothing) {
  using testing::HasSubstr;
  const std::vector<Drawn> before = scene.rank(view)->list;
  const ItemId gone = scene.add_composite(room);
  scene.remove(gone);
  Mesh bad = scene_cube();
  bad.positions[3].y = std::nan("");
  const auto refusal = [](const std::function<void()>& edit) { return test::error_from(edit); };
  EXPECT_THAT(refusal([&] { scene.add_mesh(gone, scene_cube()); }), HasSubstr("removed"));
  EXPECT_THAT(refusal([&] { scene.add_mesh(table, scene_cube()); }), HasSubstr("not a composite"));
  EXPECT_THAT(refusal([&] { scene.set_mesh(table, bad); }), HasSubstr("positions[3]"));
  EXPECT_THAT(refusal([&] { scene.set_mesh(room, scene_cube()); }), HasSubstr("not a mesh"));
  EXPECT_THAT(refusal([&] { scene.set_overlay(label, {}); }), HasSubstr("at least one point"));
  EXPECT_THAT(refusal([&] { scene.set_parent(room, cart); }), HasSubstr("inside itself"));
  EXPECT_THAT(refusal([&] { scene.remove(ItemId::kRoot); }), HasSubstr("root"));
  EXPECT_THAT(refusal([&] { scene.set_transform(ItemId::kRoot, {.x = {}}); }), HasSubstr("flattens"));
  EXPECT_THAT(refusal([&] { scene.set_transform(table, {.shift = bad.positions[3]}); }), HasSubstr("not finite"));
  EXPECT_THAT(refusal([&] { scene.rank({.eye = bad.positions[3]}); }), HasSubstr("not finite"));
  EXPECT_THAT(refusal([&] { scene.rank({.direction = Vec3{}}); }), HasSubstr("no length"));
  EXPECT_THAT(refusal([] { const Scene leafy({.build = {.kind = TreeKind::kLeaf}}); }), HasSubstr("node tree"));
  EXPECT_THAT(refusal([&] {
                for (ItemId deepest = room;;) deepest = scene.add_composite(deepest);
              }),
              HasSubstr("1000 deep"));
  EXPECT_EQ(scene.rank(view)->list, before);
  EXPECT_EQ(scene.builds(), 1);
}

TEST_F(SceneEdits, ACancelledBuildIsTriedAgain) {
  EXPECT_THROW(scene.rank(view, {.on_progress = [](std::string_view, double) { return false; }}), Cancelled);
  EXPECT_EQ(scene.latest(), nullptr);
  EXPECT_EQ(scene.rank(view)->ranks.size(), 6);
}

TEST_F(SceneEdits, AMeshThatOverflowsIsNamed) {
  scene.set_transform(load, {.x = {1e308, 0, 0}, .shift = {1e308, 0, 0}});
  EXPECT_THAT(test::error_from([&] { return scene.rank(view); }),
              testing::StartsWith("item " + std::to_string(static_cast<std::uint64_t>(load))));
}

TEST(SceneTasks, ARankThatWaitsDoesNotPickUpItsCallersNextRank) {
  // The build waits with nothing of its own to do, while the only thread has another rank in its queue.
  Scene scene({.after_build = [](const Tree& tree, const Context& /*context*/) {
    tbb::task_group own;
    const std::jthread ender([pending = own.defer([] {})]() mutable {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      pending = tbb::task_handle();
    });
    own.wait();
    return tree;
  }});
  scene.add_mesh(ItemId::kRoot, scene_cube());
  tbb::task_arena(1).execute([&] {
    tbb::task_group ranks;
    ranks.run([&] { scene.rank({.eye = {5, 2, 3}}); });
    scene.rank({.eye = {3, 4, 5}});
    ranks.wait();
  });
  EXPECT_EQ(scene.latest()->number, 2);
}

TEST(SceneLight, IsBakedAgainAfterARebuildAndTurnsWithTheRoot) {
  Scene scene({.after_build = [](const Tree& tree, const Context& context) {
    return with_lightmaps(tree, {.luxel_size = 0.4, .bounces = 0, .draft = true}, context);
  }});
  scene.add_mesh(ItemId::kRoot, scene_cube(), {{6, 0, 0}, {0, 1, 0}, {0, 0, 6}, {-3, -1, -3}});
  EXPECT_EQ(scene.fixed()->tree.lightmaps.face_charts.size(), 6);
  scene.add_mesh(ItemId::kRoot, scene_cube());
  EXPECT_EQ(scene.fixed()->tree.lightmaps.face_charts.size(), 12);

  const Vec3 eye{4, 7, 5};
  RenderOptions options{.camera = {eye, Vec3{}, 50}, .width = 64, .height = 48, .supersampling = 1};
  const Image still = render(scene.fixed()->tree, options).image;
  const Transform turn = Transform{.shift = {9, 2, 1}} * Transform::rotation({0, 1, 0}, 70);
  scene.set_transform(ItemId::kRoot, turn);
  options.camera.target = turn.shift;
  EXPECT_EQ(test::compare_pictures(render(*scene.rank({.eye = turn.point(eye)}), options).image, still).wrong_pixels,
            0);
}

}  // namespace
}  // namespace partita
