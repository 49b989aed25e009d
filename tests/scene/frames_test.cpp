// The order of a frame, against rays through every face and against a depth buffer.
#include <gmock/gmock.h>

#include <map>

#include "partita/mesh_files.h"
#include "partita/scene.h"
#include "support/brute_force.h"
#include "support/files.h"
#include "support/pictures.h"
#include "support/shapes.h"

namespace partita {
namespace {

/// Nested soups that cross each other. Even seeds lie on whole numbers, and so share planes, edges and corners.
struct RandomScene {
  explicit RandomScene(unsigned seed) : random(seed), is_whole(seed % 2 == 0) {
    const Transform root = seed % 3 == 0 ? Transform{} : any_transform();
    scene.set_transform(ItemId::kRoot, root);
    for (const Motion motion : {Motion::kFixed, Motion::kMoving, Motion::kFixed, Motion::kMoving}) {
      const Transform outer = any_transform();
      const Transform inner = any_transform();
      Mesh mesh = test::triangle_soup(random, 12, is_whole);
      test::add_box(mesh, {-1, -1, -1}, {1, 2, 1});
      mesh.materials = {{.color = {0.9F, 0.2F, 0.1F * static_cast<float>(placed.size()), 1}},
                        {.color = {0.1F * static_cast<float>(placed.size()), 0.5F, 0.9F, 0.5F}, .double_sided = true}};
      for (std::uint32_t face = 0; face < mesh.face_count(); ++face) mesh.face_materials.push_back(face % 3 / 2);
      const ItemId item = scene.add_mesh(scene.add_composite(ItemId::kRoot, outer, motion), mesh, inner);
      mirrored[item] = root.growth() * outer.growth() * inner.growth() < 0;
      for (Vec3& position : mesh.positions) position = root.point(outer.point(inner.point(position)));
      placed[item] = mesh;
    }
  }

  Transform any_transform() {
    const Vec3 shift = test::random_point(random, 2);
    const double mirror = random() % 3 == 0 ? -1 : 1;
    if (is_whole)
      return Transform{.x = {mirror, 0, 0}, .shift = {std::round(shift.x), 1}} * Transform::rotation({0, 1, 0}, 90);
    return Transform{.x = {1.3 * mirror, 0.2, 0}, .shift = shift} * Transform::rotation(shift, random() % 360);
  }

  View any_view(int number) {
    View view{.eye = test::random_point(random, number % 2 == 0 ? 4 : 20)};
    if (is_whole) view.eye = {std::round(view.eye.x), std::round(view.eye.y), std::round(view.eye.z)};
    if (number % 4 == 3) view.direction = normalized(-view.eye);
    return view;
  }

  /// Where it was in the world, with no help from the scene.
  [[nodiscard]] Vec3 area_vector_of(ItemId item, std::uint32_t face) const {
    return test::area_vector(placed.at(item), face) * (mirrored.at(item) ? -1.0 : 1.0);
  }

  std::mt19937 random;
  bool is_whole;
  Scene scene;
  std::map<ItemId, Mesh> placed;
  std::map<ItemId, bool> mirrored;
};

const unsigned kSceneSeeds = test::kIsOptimised ? 12 : 2;

Vec3 ray_start(const View& view, Vec3 through) { return view.direction ? through - *view.direction * 99 : view.eye; }

TEST(SceneFrames, EveryRayMeetsFixedAndMovingFacesFarthestFirst) {
  std::size_t pairs = 0;
  for (unsigned seed = 0; seed < kSceneSeeds; ++seed) {
    RandomScene made(seed);
    for (int number = 0; number < 4; ++number) {
      const View view = made.any_view(number);
      const Mesh polygons = made.scene.rank(view)->mesh();
      const Mesh faces = seed % 2 == 0 ? polygons : triangulate(polygons);
      for (int ray = 0; ray < 60; ++ray) {
        const Vec3 through = test::random_point(made.random, 4);
        const Vec3 from = ray_start(view, through);
        double nearest = Box::kFar;
        for (std::size_t face = 0; face < faces.face_count(); ++face) {
          const std::optional<double> depth = test::clean_hit(faces, face, from, normalized(through - from), 1e-4);
          if (!depth) continue;
          ASSERT_LT(*depth, nearest + 1e-3) << "seed " << seed << ", view " << number;
          pairs += std::exchange(nearest, *depth) < Box::kFar ? 1 : 0;
        }
      }
    }
    EXPECT_EQ(made.scene.builds(), 1);
  }
  EXPECT_GT(pairs, 150 * kSceneSeeds);
}

TEST(SceneFrames, PiecesAddUpToTheirFacesLessThoseThatAreOneSidedAndTurnedAway) {
  for (unsigned seed = 0; seed < kSceneSeeds; ++seed) {
    RandomScene made(seed);
    const View view{.eye = test::random_point(made.random, 9), .cull_back_faces = seed % 4 < 2};
    const auto frame = made.scene.rank(view);
    const Mesh faces = frame->mesh();
    std::map<std::pair<ItemId, std::uint32_t>, Vec3> sums;
    for (std::size_t i = 0; i < frame->list.size(); ++i) {
      const DrawnSource source = frame->source_of(frame->list[i]);
      sums[{source.item, source.face}] = sums[{source.item, source.face}] + test::area_vector(faces, i);
      const Mesh& mesh = made.placed.at(source.item);
      ASSERT_EQ(faces.materials[faces.face_materials[i]], mesh.materials[mesh.face_materials[source.face]]);
    }
    for (const auto& [item, mesh] : made.placed) {
      for (std::uint32_t face = 0; face < mesh.face_count(); ++face) {
        const Vec3 whole = made.area_vector_of(item, face);
        const bool is_culled = view.cull_back_faces && mesh.face_materials[face] == 0 &&
                               dot(whole, view.eye - mesh.positions[mesh.face(face)[0]]) < 0;
        ASSERT_LT(length(sums[{item, face}] - (is_culled ? Vec3{} : whole)), 1e-3) << seed << ", face " << face;
      }
    }
  }
}

TEST(SceneFrames, PicturesEqualTheDepthBuffersWithOrWithoutCulling) {
  for (unsigned seed = 1; seed < kSceneSeeds; seed += 2) {
    RandomScene made(seed);
    View view = made.any_view(static_cast<int>(seed / 2));
    RenderOptions options{.camera = {view.eye, Vec3{}, 25, UpAxis::kY, view.direction.has_value()},
                          .method = RenderMethod::kDepthBuffer,
                          .width = 96,
                          .height = 64,
                          .supersampling = 1};
    const auto whole = made.scene.rank(view);
    const Image reference = render(*whole, options).image;
    const std::array<Plane, 5> frustum = perspective_frustum(view.eye, -view.eye, {0, 1, 0}, 0.45, 1.5, 0);
    if (!view.direction) view.frustum = frustum;
    for (const RenderMethod method : {RenderMethod::kSpans, RenderMethod::kPainter}) {
      options.method = method;
      view.front_to_back = seed % 4 == 1;
      const auto culled = made.scene.rank(view);
      EXPECT_EQ(test::compare_pictures(render(*culled, options).image, reference).wrong_pixels, 0) << seed;
      EXPECT_EQ(culled->ranks, whole->ranks);
    }
  }
}

TEST(SceneFrames, ARingSweptThroughTheHouseLooksAsItDoesInOneMeshWithADepthBuffer) {
  const Mesh house = read_mesh(test::source_path("examples/house.obj"));
  const Mesh ring = test::rippled_ring(10);
  Scene scene;
  scene.add_mesh(ItemId::kRoot, house);
  const ItemId item = scene.add_mesh(ItemId::kRoot, ring, {}, Motion::kMoving);
  RenderOptions options{
      .camera = {Vec3{13, 9, 14}, Vec3{5, 0, 3}, 35}, .width = 160, .height = 100, .supersampling = 1};
  for (unsigned step = 0; step < kSceneSeeds / 2; ++step) {
    const Transform place = Transform{.shift = {2.0 + step, 0.5, 3}} * Transform::rotation({1, 2, 0}, 50.0 * step);
    scene.set_transform(item, place);
    Mesh both = house;
    append(both, transformed(ring, place));
    options.method = RenderMethod::kDepthBuffer;
    const Image reference = render(both, options).image;
    options.method = RenderMethod::kPainter;
    const Image painted = render(*scene.rank({.eye = *options.camera.eye, .facing_last = true}), options).image;
    EXPECT_EQ(test::compare_pictures(painted, reference).wrong_pixels, 0) << step;
  }
}

TEST(SceneFrames, AnOverlayComesAfterTheFacesBehindItAndBeforeThoseInFront) {
  for (unsigned seed = 0; seed < kSceneSeeds; ++seed) {
    RandomScene made(seed);
    for (int i = 0; i < 30; ++i) made.scene.add_overlay(ItemId::kRoot, {{test::random_point(made.random, 4)}});
    const View view = made.any_view(static_cast<int>(seed / 2));
    const auto frame = made.scene.rank(view);
    const Mesh faces = frame->mesh();
    std::size_t faces_before = 0;
    for (const Drawn drawn : frame->list) {
      faces_before += drawn.kind == Drawn::Kind::kOverlay ? 0 : 1;
      if (drawn.kind != Drawn::Kind::kOverlay) continue;
      const Vec3 point = frame->overlays[drawn.index].overlay.points[0];
      const Vec3 from = ray_start(view, point);
      for (std::size_t face = 0; face < faces.face_count(); ++face) {
        const std::optional<double> depth = test::clean_hit(faces, face, from, normalized(point - from), 1e-4);
        ASSERT_TRUE(!depth || (*depth > length(point - from)) == (face < faces_before)) << seed;
      }
    }
    EXPECT_EQ(frame->list.size(), faces_before + 30);
  }
}

std::vector<ItemId> items_in_order(const SceneFrame& frame) {
  std::vector<ItemId> items;
  for (const Drawn drawn : frame.list) items.push_back(frame.source_of(drawn).item);
  return items;
}

Mesh level_square(double side, double z) {
  Mesh mesh;
  mesh.add_face({{0, 0, z}, {side, 0, z}, {side, side, z}, {0, side, z}});
  return mesh;
}

TEST(SceneFrames, WhatLiesOnAFaceShowsAndOverlaysInOneGapGoByDepth) {
  Scene scene;
  const ItemId top = scene.add_overlay(ItemId::kRoot, {{{0, 0, -50}}, true});
  const ItemId near = scene.add_overlay(ItemId::kRoot, {{{1, 1, 2}, {1, 1, 8}}});
  const ItemId mark = scene.add_overlay(ItemId::kRoot, {{{0.5, 0.5, 0.1}}});
  const ItemId decal = scene.add_mesh(ItemId::kRoot, level_square(1, 0.1), {}, Motion::kMoving);
  const ItemId floor = scene.add_mesh(ItemId::kRoot, level_square(900, 0.1));
  const ItemId below = scene.add_mesh(ItemId::kRoot, level_square(900, -7));
  EXPECT_THAT(items_in_order(*scene.rank({.eye = {1, 1, 9}})),
              testing::ElementsAre(below, floor, decal, mark, near, top));
  EXPECT_THAT(items_in_order(*scene.rank({.eye = {1, 1, -9}, .front_to_back = true})),
              testing::ElementsAre(top, below, mark, decal, floor, near));
}

TEST(SceneFrames, WhatIsOutsideTheFrustumIsLeftOutWholeAndMovingFacesMayBeAnywhere) {
  Scene scene;
  const ItemId floor = scene.add_mesh(ItemId::kRoot, level_square(1, 0));
  const ItemId far = scene.add_mesh(ItemId::kRoot, level_square(1, -1), {.shift = {5000, 0, 0}}, Motion::kMoving);
  const std::array<Plane, 2> halves = {Plane{{1, 0, 0}, -9}, Plane{{-1, 0, 0}, 9}};
  const auto beyond = scene.rank({.eye = {0, 0, 5}, .frustum = std::span(halves).first(1)});
  EXPECT_THAT(items_in_order(*beyond), testing::ElementsAre(far));
  EXPECT_TRUE(beyond->ranks.empty());
  EXPECT_THAT(items_in_order(*scene.rank({.eye = {0, 0, 5}, .frustum = std::span(halves).last(1)})),
              testing::ElementsAre(floor));
  EXPECT_THAT(items_in_order(*scene.rank({.eye = {0, 0, 5}})), testing::ElementsAre(far, floor));
  scene.set_transform(far, Transform{.shift = {0.5, 0.5, 1e-3}} * Transform::scaling({1e-9, 1e-9, 1e-9}));
  EXPECT_THAT(items_in_order(*scene.rank({.eye = {0, 0, 5}})), testing::ElementsAre(floor, far));
}

TEST(SceneFrames, AreTheSameOnAnyNumberOfThreads) {
  RandomScene made(1);
  made.scene.add_mesh(ItemId::kRoot, test::rippled_ring(50), {}, Motion::kMoving);
  const auto alone = made.scene.rank({.eye = {5, 6, 7}}, {.threads = 1});
  const auto together = made.scene.rank({.eye = {5, 6, 7}});
  EXPECT_EQ(alone->list, together->list);
  EXPECT_TRUE(std::ranges::equal(alone->moving.tree.vertices, together->moving.tree.vertices));
}

}  // namespace
}  // namespace partita
