// Queries through the C interface give the runtime's answers, and refuse what is not a query.
#include <thread>

#include "c_handles.h"
#include "partita/query_index.h"
#include "partita/runtime/region.h"
#include "partita/runtime/slide.h"
#include "support/warren.h"

namespace partita::test {
namespace {

using List = std::vector<std::uint32_t>;

/// Asks for the length, and then for the list.
template <class Fill, class... Arguments>
List list_from(Fill fill, Arguments... arguments) {
  std::size_t count = 0;
  const PartitaStatus status = fill(arguments..., nullptr, 0, &count);
  EXPECT_EQ(status, count == 0 ? PARTITA_OK : PARTITA_TOO_SMALL);
  List list(count);
  EXPECT_OK(fill(arguments..., list.data(), list.size(), &count));
  return list;
}

template <class Search>
List list_by(Search search) {
  List list;
  search([&](std::uint32_t item) { list.push_back(item); });
  return list;
}

template <class Answer, class Ask, class... Arguments>
Answer answer_from(Ask ask, Arguments... arguments) {
  Answer answer{};
  EXPECT_OK(ask(arguments..., &answer));
  return answer;
}

bool take_five(std::uint32_t fragment, void* list) {
  static_cast<List*>(list)->push_back(fragment);
  return static_cast<List*>(list)->size() < 5;
}

class CQueries : public testing::Test {
 protected:
  Vec3 open_place() { return warren_.empty_point().second; }
  /// Often in solid space.
  Vec3 any_place() { return open_place() + random_point(random_, 0.5); }

  [[nodiscard]] bool is_same(const PartitaHit& hit, const Hit& expected) const {
    const std::uint32_t face = expected.fragment == kNone ? kNone : tree_.fragments[expected.fragment].face;
    return hit.kind == static_cast<std::uint32_t>(expected.kind) && hit.fragment == expected.fragment &&
           hit.face == face && hit.fraction == expected.fraction && vector_of(hit.normal) == expected.normal;
  }

  std::mt19937 random_{1};
  Warren warren_{{.turned = true}};
  Tree tree_ =
      with_query_index(with_clusters(with_visibility(warren_.tree(), {}, warren_.unseen_doors()), {.count = 9}));
  CTree handle_ = c_tree(tree_);
  const PartitaTree* c_ = handle_.get();
};

TEST_F(CQueries, PointsAndBodiesAreTheRuntimes) {
  const std::array<std::pair<PartitaBody, Body>, 3> bodies = {{
      {partita_box_body({0.1, 0.05, 0.2}), Body::box({0.1, 0.05, 0.2})},
      {partita_sphere_body(0.1), Body::sphere(0.1)},
      {partita_capsule_body({0, 0, 0.1}, 0.05), Body::capsule({0, 0, 0.1}, 0.05)},
  }};
  PartitaSlideOptions walking = partita_default_slide_options();
  walking.up = {0, 0, 1};
  walking.step_height = 0.2;
  for (std::size_t i = 0; i < 150; ++i) {
    const Ray ray{any_place(), any_place()};
    const PartitaRay path{c_vector(ray.from), c_vector(ray.to)};
    const PartitaBody* shape = &bodies.at(i % 3).first;
    const Body& body = bodies.at(i % 3).second;
    EXPECT_EQ(answer_from<bool>(partita_is_solid, c_, path.to), is_solid(tree_, ray.to));
    EXPECT_EQ(answer_from<std::uint32_t>(partita_locate_leaf, c_, path.to), locate_leaf(tree_, ray.to));
    EXPECT_TRUE(is_same(answer_from<PartitaHit>(partita_cast_ray, c_, &path, nullptr), cast_ray(tree_, ray)));
    EXPECT_EQ(answer_from<bool>(partita_is_blocked, c_, &path, nullptr), is_blocked(tree_, ray));
    EXPECT_TRUE(is_same(answer_from<PartitaHit>(partita_sweep, c_, shape, &path, nullptr), sweep(tree_, body, ray)));
    EXPECT_EQ(list_from(partita_fragments_touching, c_, shape, path.to),
              list_by([&](auto add) { for_each_fragment_touching(tree_, body, ray.to, add); }));
    EXPECT_EQ(list_from(partita_leaves_near, c_, shape, path.to),
              list_by([&](auto add) { for_each_leaf_near(tree_, body, ray.to, add); }));

    const auto moved =
        answer_from<PartitaSlide>(partita_slide, c_, shape, path.from, PartitaVec3{2, 1, -2}, 0.5, &walking);
    const Slide expected = slide(tree_, body, ray.from, {2, 1, -2}, 0.5, {.up = {0, 0, 1}, .step_height = 0.2});
    EXPECT_TRUE(std::tuple(moved.kind, moved.on_ground, moved.stepped, vector_of(moved.position),
                           vector_of(moved.velocity), vector_of(moved.ground_normal), vector_of(moved.wall_normal)) ==
                std::tuple(static_cast<std::uint32_t>(expected.kind), expected.on_ground, expected.stepped,
                           expected.position, expected.velocity, expected.ground_normal, expected.wall_normal));
  }
}

TEST_F(CQueries, BatchesFromManyThreadsAnswerAllButTheirBadRay) {
  constexpr std::size_t kCount = 2500;
  std::vector<PartitaRay> rays(kCount);
  for (PartitaRay& ray : rays) ray = {c_vector(any_place()), c_vector(any_place())};
  rays[2100].to.y = NAN;
  const auto ask = [&](std::uint32_t threads) {
    PartitaRayOptions options = partita_default_ray_options();
    options.threads = threads;
    options.hits_passable = threads == 0;
    std::vector<PartitaHit> hits(kCount);
    std::array<bool, kCount> blocked{};
    EXPECT_FAILS(partita_cast_rays(c_, rays.data(), kCount, &options, hits.data()), PARTITA_BAD_ARGUMENT, "finite");
    EXPECT_EQ(partita_find_blocked(c_, rays.data(), kCount, &options, blocked.data()), PARTITA_BAD_ARGUMENT);
    EXPECT_OK(partita_cast_rays(c_, rays.data(), 2099, &options, hits.data()));
    for (std::size_t i = 0; i < kCount; ++i) {
      const Hit expected = cast_ray(tree_, {vector_of(rays[i].from), vector_of(rays[i].to)}, {options.hits_passable});
      ASSERT_TRUE(is_same(hits[i], expected) && blocked.at(i) == static_cast<bool>(expected)) << i;
    }
  };
  const std::array threads = {std::jthread(ask, 0), std::jthread(ask, 1), std::jthread(ask, 2)};
}

TEST_F(CQueries, OrderAndSightAreTheRuntimes) {
  const CSight sight = c_sight(handle_);
  EXPECT_EQ(list_from(partita_sight_order, sight.get()).size(), tree_.fragments.size());
  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree_));
  const List closed = {answer_from<std::uint32_t>(partita_find_door, c_, "door1"), 0, 2};
  const auto door = answer_from<PartitaDoorInfo>(partita_door, c_, closed[0]);
  EXPECT_EQ(std::string(door.name.data, door.name.size), "door1");
  const auto name = answer_from<PartitaText>(partita_cluster_name, c_, 2);
  EXPECT_EQ(std::string(name.data, name.size), "cluster_2");

  for (int i = 0; i < 40; ++i) {
    const Vec3 target = open_place();
    View view{
        .eye = open_place(), .front_to_back = i % 2 == 0, .cull_back_faces = i % 3 == 0, .facing_last = i % 5 == 0};
    const std::array<Plane, 5> frustum = perspective_frustum(view.eye, target - view.eye, {0, 0, 1}, 1.2, 1.5, 0.01);
    view.frustum = frustum;
    if (i % 7 == 0) view.direction = Vec3{1, 2, 3};
    PartitaView seen = partita_default_view();
    std::array<PartitaPlane, 5> planes{};
    seen = {c_vector(view.eye), c_vector(view.direction.value_or(Vec3{})),
            planes.data(),      planes.size(),
            view.front_to_back, view.cull_back_faces,
            view.facing_last,   seen.reserved};
    EXPECT_OK(
        partita_perspective_frustum(seen.eye, c_vector(target - view.eye), {0, 0, 1}, 1.2, 1.5, 0.01, planes.data()));

    List order = drawing_order(tree_, view);
    EXPECT_EQ(list_from(partita_order, c_, &seen), order);
    List first;
    EXPECT_OK(partita_walk(c_, &seen, take_five, &first));
    order.resize(std::min<std::size_t>(order.size(), 5));
    EXPECT_EQ(first, order);
    List ranks(tree_.fragments.size());
    List expected_ranks = ranks;
    EXPECT_EQ(answer_from<std::size_t>(partita_ranks, c_, &seen, ranks.data(), ranks.size()), ranks.size());
    rank_fragments(tree_, view, expected_ranks);
    EXPECT_EQ(ranks, expected_ranks);

    EXPECT_OK(partita_sight_update(sight.get(), &seen, closed.data(), closed.size()));
    planes = {};
    const Sight expected(tree_, view, scratch, closed);
    EXPECT_EQ(list_from(partita_sight_order, sight.get()),
              list_by([&](auto add) { walk_visible(tree_, view, expected, add); }));
    EXPECT_EQ(list_from(partita_sight_leaves, sight.get()),
              list_by([&](auto add) { walk_leaves(tree_, view, expected, add); }));
    EXPECT_EQ(list_from(partita_sight_clusters, sight.get()),
              list_by([&](auto add) { for_each_visible_cluster(tree_, expected, add); }));
    EXPECT_EQ(answer_from<std::uint32_t>(partita_cluster_of_face, c_, i), cluster_of_face(tree_, i));
    const Box box = Box{target, target}.grown(0.1);
    const PartitaBox entity{c_vector(box.min), c_vector(box.max)};
    EXPECT_EQ(answer_from<std::uint8_t>(partita_sight_filter, sight.get(), &entity, 1, PARTITA_SEEN | PARTITA_HEARD),
              expected.sees(box) * PARTITA_SEEN + expected.hears(box) * PARTITA_HEARD);
    const auto area = answer_from<std::uint32_t>(partita_locate_area, c_, c_vector(target));
    const auto beyond = answer_from<PartitaAreaSight>(partita_sight_area, sight.get(), area);
    EXPECT_EQ(area, locate_area(tree_, target));
    EXPECT_EQ(std::pair(beyond.is_reached, beyond.is_seen),
              std::pair(expected.reaches(area), expected.sees_area(area)));
    EXPECT_EQ(vector_of(beyond.frustum[3].normal), expected.frustum_into(area)[3].normal);

    const bool is_seen = answer_from<bool>(partita_sees, c_, seen.eye, c_vector(target));
    const bool is_heard = answer_from<bool>(partita_hears, c_, seen.eye, c_vector(target));
    EXPECT_EQ(std::pair(is_seen, is_heard), std::pair(sees(tree_, view.eye, target), hears(tree_, view.eye, target)));
    EXPECT_EQ(
        answer_from<std::uint8_t>(partita_leaf_senses, c_, locate_leaf(tree_, view.eye), locate_leaf(tree_, target)),
        is_seen * PARTITA_SEEN + is_heard * PARTITA_HEARD);
  }
}

TEST_F(CQueries, BodiesAndSolidityUseTheCollisionTreeAndRaysDoNot) {
  Mesh far_wall;
  far_wall.add_face({{-9, -9, -9}, {-9, -8, -9}, {-9, -9, -8}});
  const CTree both = c_tree(with_collision_tree(build_tree(far_wall), tree_));
  const Vec3 from = open_place();
  const PartitaRay up{c_vector(from), c_vector(from + Vec3{0, 0, 50})};
  const PartitaBody ball = partita_sphere_body(0.05);
  EXPECT_EQ(answer_from<PartitaHit>(partita_cast_ray, both.get(), &up, nullptr).kind, PARTITA_MISS);
  EXPECT_EQ(answer_from<PartitaHit>(partita_sweep, both.get(), &ball, &up, nullptr).kind, PARTITA_HIT);
  EXPECT_TRUE(answer_from<bool>(partita_is_solid, both.get(), up.to));
}

/// Calls with the arguments as they are, and then with each one spoiled in turn: a pointer null, a vector not finite.
template <class... Parameters>
void expect_each_refused(PartitaStatus (*call)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  EXPECT_OK(call(arguments...));
  const auto spoil = [&]<class Argument>(Argument& argument) {
    const Argument sound = argument;
    if constexpr (std::is_pointer_v<Argument>) {
      argument = nullptr;
      if (sound != nullptr) {
        EXPECT_FAILS(call(arguments...), PARTITA_BAD_ARGUMENT, "null");
      }
    } else if constexpr (std::is_same_v<Argument, PartitaVec3>) {
      for (const double bad : {double{NAN}, double{-INFINITY}, 1e31}) {
        argument.y = bad;
        EXPECT_FAILS(call(arguments...), PARTITA_BAD_ARGUMENT, "finite");
      }
    }
    argument = sound;
  };
  (spoil(arguments), ...);
}

TEST_F(CQueries, RefuseEachNullPointerAndEachNumberThatIsNotFinite) {
  const CSight sight = c_sight(handle_);
  const PartitaVec3 at = c_vector(open_place());
  const PartitaRay ray{at, {0, 0, 0}};
  const PartitaBox box{at, at};
  PartitaBody body = partita_sphere_body(0.1);
  PartitaView view = partita_default_view();
  List list(tree_.fragments.size() + tree_.leaf_count());
  std::uint32_t* const items = list.data();
  const PartitaVisitor stop = [](std::uint32_t /*fragment*/, void* /*user*/) { return false; };
  std::tuple<bool, std::uint8_t, std::size_t, PartitaHit, PartitaSlide, PartitaAreaSight, PartitaTreeInfo> results;
  auto& [flag, senses, count, hit, moved, area, info] = results;
  expect_each_refused(partita_tree_info, c_, &info);
  expect_each_refused(partita_order, c_, &view, items, list.size(), &count);
  expect_each_refused(partita_walk, c_, &view, stop, nullptr);
  expect_each_refused(partita_ranks, c_, &view, items, list.size(), &count);
  expect_each_refused(partita_locate_leaf, c_, at, items);
  expect_each_refused(partita_is_solid, c_, at, &flag);
  expect_each_refused(partita_cast_ray, c_, &ray, nullptr, &hit);
  expect_each_refused(partita_is_blocked, c_, &ray, nullptr, &flag);
  expect_each_refused(partita_cast_rays, c_, &ray, 1, nullptr, &hit);
  expect_each_refused(partita_find_blocked, c_, &ray, 1, nullptr, &flag);
  expect_each_refused(partita_sweep, c_, &body, &ray, nullptr, &hit);
  expect_each_refused(partita_slide, c_, &body, at, at, 1, nullptr, &moved);
  expect_each_refused(partita_fragments_touching, c_, &body, at, items, list.size(), &count);
  expect_each_refused(partita_leaves_near, c_, &body, at, items, list.size(), &count);
  expect_each_refused(partita_sees, c_, at, at, &flag);
  expect_each_refused(partita_hears, c_, at, at, &flag);
  expect_each_refused(partita_leaf_senses, c_, 0, 0, &senses);
  expect_each_refused(partita_locate_area, c_, at, items);
  expect_each_refused(partita_find_door, c_, "none", items);
  items[0] = PARTITA_NONE;
  EXPECT_FAILS(partita_sight_update(sight.get(), &view, items, 1), PARTITA_BAD_ARGUMENT, "no such door");
  EXPECT_FAILS(partita_sight_area(sight.get(), PARTITA_NONE, &area), PARTITA_BAD_ARGUMENT, "no such area");
  EXPECT_FAILS(partita_cluster_of_face(c_, PARTITA_NONE, items), PARTITA_BAD_ARGUMENT, "no such face");
  items[0] = 0;
  expect_each_refused(partita_sight_update, sight.get(), &view, items, 1);
  expect_each_refused(partita_sight_filter, sight.get(), &box, 1, PARTITA_SEEN, &senses);
  expect_each_refused(partita_sight_order, sight.get(), items, list.size(), &count);
  expect_each_refused(partita_sight_walk, sight.get(), stop, nullptr);
  expect_each_refused(partita_sight_leaves, sight.get(), items, list.size(), &count);
  expect_each_refused(partita_sight_area, sight.get(), 0, &area);

  const PartitaBox inside_out{at, {at.x, at.y - 1, at.z}};
  PartitaSlideOptions in_degrees = partita_default_slide_options();
  in_degrees.steepest_ground = 45;
  EXPECT_FAILS(partita_slide(c_, &body, at, at, 1, &in_degrees, &moved), PARTITA_BAD_ARGUMENT, "`steepest_ground`");
  EXPECT_FAILS(partita_slide(c_, &body, at, at, -1, nullptr, &moved), PARTITA_BAD_ARGUMENT, "`seconds`");
  EXPECT_FAILS(partita_is_solid(c_tree(Tree()).get(), at, &flag), PARTITA_BAD_INPUT, "cannot tell");
  body.radius = -1;
  EXPECT_FAILS(partita_sweep(c_, &body, &ray, nullptr, &hit), PARTITA_BAD_ARGUMENT, "negative");
  EXPECT_FAILS(partita_sight_filter(sight.get(), &inside_out, 1, PARTITA_SEEN, &senses), PARTITA_BAD_ARGUMENT, "min");
  EXPECT_EQ(partita_ranks(c_, &view, items, 1, &count), PARTITA_TOO_SMALL);
  EXPECT_EQ(count, tree_.fragments.size());
  view.eye.x = NAN;
  EXPECT_FAILS(partita_sight_update(sight.get(), &view, nullptr, 0), PARTITA_BAD_ARGUMENT, "eye");
  partita_tree_destroy(nullptr);
  partita_sight_destroy(nullptr);
}

}  // namespace
}  // namespace partita::test
