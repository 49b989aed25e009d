#include <gtest/gtest.h>

#include "partita/query_index.h"
#include "partita/runtime/pbsp.h"
#include "partita/runtime/region.h"
#include "support/brute_force.h"
#include "support/collision_trials.h"
#include "support/places.h"
#include "support/trees.h"

namespace partita {
namespace {

Mesh turned_mesh(Mesh mesh) {
  const Vec3 u = normalized(Vec3{3, 1, 1.5});
  const Vec3 v = normalized(cross(u, Vec3{0.2, 0.9, 0.1}));
  for (Vec3& at : mesh.positions) at = u * at.x + v * at.y + cross(u, v) * at.z + Vec3{700, -20, 3};
  return mesh;
}

/// Boxes on whole numbers, which touch, overlap and meet in T-junctions.
Mesh heap_of_boxes(std::mt19937& random) {
  Mesh mesh;
  const auto whole = [&](unsigned most) { return static_cast<double>(random() % most); };
  for (int i = 0; i < 14; ++i) {
    const Vec3 low{whole(8), whole(8), whole(4)};
    test::add_box(mesh, low, low + Vec3{1 + whole(3), 1 + whole(3), 1 + whole(2)});
  }
  return mesh;
}

struct CollisionScene {
  Mesh mesh;
  bool is_closed;
};

CollisionScene collision_scene(int number) {
  std::mt19937 random(static_cast<unsigned>(number));
  Mesh room;
  test::add_box(room, {0, 0, 0}, {12, 9, 4}, true);
  test::add_box(room, {3, 3, 1}, {5, 4, 3});
  const std::array<CollisionScene, 8> scenes = {{{heap_of_boxes(random), true},
                                                 {turned_mesh(heap_of_boxes(random)), true},
                                                 {test::rippled_ring(9), true},
                                                 {test::turned_cube(4), true},
                                                 {room, true},
                                                 {turned_mesh(room), true},
                                                 {test::triangle_soup(random, 40, true), false},
                                                 {test::triangle_soup(random, 40, false), false}}};
  return scenes.at(static_cast<std::size_t>(number));
}

class AgainstBruteForce : public testing::TestWithParam<int> {
 public:
  /// Every kind that the scene allows, each with no index, with its boxes alone, and with all of it.
  [[nodiscard]] std::vector<Tree> trees() const {
    std::vector<Tree> all;
    for (const TreeKind kind : test::kAllKinds) {
      if (is_solid_kind(kind) && !scene.is_closed) continue;
      all.push_back(build_tree(scene.mesh, {.kind = kind}));
      const auto indexed = std::make_shared<Tree>(with_query_index(all.back()));
      EXPECT_FALSE(check_structure(*indexed));
      EXPECT_EQ(indexed->index.has_clearings(), kind != TreeKind::kLeaf);
      TreeView boxed = *indexed;  // NOLINT(cppcoreguidelines-slicing)
      boxed.index = {{}, {}, {}, {}, indexed->index.boxes};
      all.emplace_back(boxed, indexed);
      if (indexed->index.has_clearings()) all.push_back(*indexed);
    }
    return all;
  }

  CollisionScene scene = collision_scene(GetParam());
};

TEST_P(AgainstBruteForce, NoRaySlipsThroughOrStopsShort) {
  unsigned seed = 0;
  for (const Tree& tree : trees()) {
    test::CollisionTrials trials(tree, scene.mesh, ++seed);
    for (int i = 0; i < 1200; ++i) ASSERT_EQ(trials.judge_ray(trials.next_ray()), "") << "tree " << seed << ", " << i;
  }
}

TEST_P(AgainstBruteForce, ARayHitsTheNearestOfTheFragmentsThatItHitsAlone) {
  const Tree tree = build_tree(scene.mesh);
  test::CollisionTrials trials(tree, scene.mesh, 1);
  int hits = 0;
  for (int i = 0; i < 100; ++i) {
    const Ray ray{trials.anywhere(), trials.anywhere()};
    double nearest = 1;
    for (std::uint32_t fragment = 0; fragment < tree.fragments.size(); ++fragment)
      nearest = std::min(nearest, cast_ray_at(tree, fragment, ray).fraction);
    ASSERT_EQ(cast_ray(tree, ray).fraction, nearest) << i;
    hits += nearest < 1 ? 1 : 0;
  }
  EXPECT_GT(hits, 0);
  EXPECT_EQ(cast_ray_at(tree, kNone, {}).kind, HitKind::kInvalid);
}

TEST_P(AgainstBruteForce, BodiesStopAtTheirFirstContact) {
  unsigned seed = 0;
  for (const Tree& tree : trees()) {
    test::CollisionTrials trials(tree, scene.mesh, ++seed);
    for (int i = 0; i < 40; ++i) {
      const Body body = trials.next_body();
      ASSERT_EQ(trials.judge_sweep(body, trials.next_path(body)), "") << "tree " << seed << ", " << i;
    }
  }
}

TEST_P(AgainstBruteForce, PointsAreSolidWhereTheMeshIsWound) {
  const int outside = GetParam() == 4 || GetParam() == 5 ? 1 : 0;
  for (const Tree& tree : trees()) {
    test::CollisionTrials trials(tree, scene.mesh, 1);
    for (int i = 0; i < 300; ++i) {
      const Vec3 point = trials.next_point();
      if (trials.distance_from_mesh(point) < trials.give()) continue;
      const bool is_inside = is_solid_kind(tree.info.kind) && test::winding_number(scene.mesh, point) + outside > 0;
      ASSERT_EQ(is_solid(tree, point), is_inside) << i;
    }
  }
}

TEST_P(AgainstBruteForce, ARegionListsWhatItTouches) {
  for (const Tree& tree : trees()) {
    if (!tree.index.empty()) continue;
    test::CollisionTrials trials(tree, scene.mesh, 2);
    for (int i = 0; i < 4; ++i) {
      const Body body = trials.next_body();
      const Vec3 center = trials.next_point();
      std::vector<bool> is_listed(tree.fragments.size());
      for_each_fragment_touching(tree, body, center, [&](std::uint32_t index) { is_listed[index] = true; });
      for (std::uint32_t index = 0; index < tree.fragments.size(); ++index) {
        const auto triangles = test::triangles_of(fragments_as_mesh(tree, {&index, 1}));
        if (triangles.empty()) continue;
        const double more = is_listed[index] ? trials.give() : -trials.give();
        ASSERT_EQ(test::first_overlap(triangles, body, {center, center}, more) <= 1, is_listed[index]) << index;
      }
      std::vector<std::uint32_t> leaves;
      for_each_leaf_near(tree, body, center, [&](std::uint32_t leaf) { leaves.push_back(leaf); });
      for (int k = 0; k < 50; ++k) {
        const Vec3 way = trials.anywhere() - trials.anywhere();
        const Vec3 corner{std::copysign(body.half.x, way.x), std::copysign(body.half.y, way.y), body.half.z};
        const Vec3 within = (body.is_round ? body.half + normalized(way) * body.radius : corner) * trials.share();
        ASSERT_TRUE(std::ranges::binary_search(leaves, locate_leaf(tree, center + within)));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Scenes, AgainstBruteForce, testing::Range(0, 8));

TEST(Trace, FollowsTheMovesThroughTheLShapedRoom) {
  for (const TreeKind kind : test::kAllKinds) {
    const Tree tree = build_tree(test::walls(test::kLShapedRoom), {.kind = kind, .strategy = Strategy::kFirst});
    const auto expect_hit = [&](const Ray& ray, const char* wall, double fraction, Vec3 point, Vec3 normal) {
      const Hit hit = cast_ray(tree, ray);
      ASSERT_EQ(hit.kind, HitKind::kHit);
      EXPECT_EQ(test::fragment_name(tree, hit.fragment), wall);
      EXPECT_DOUBLE_EQ(hit.fraction, fraction);
      EXPECT_LT(length(hit.point_on(ray) - point), 1e-12);
      EXPECT_EQ(hit.normal, normal);
    };
    EXPECT_FALSE(cast_ray(tree, {{1, 1}, {7, 3}}));
    expect_hit({{2, 2}, {10, 2}}, "d", 0.75, {8, 2}, {-1, 0});
    expect_hit({{2, 6}, {6, 6}}, "b", 0.5, {4, 6}, {-1, 0});
    expect_hit({{2, 7}, {7, 3}}, "b", 0.4, {4, 5.4}, {-1, 0});
    // Touching a corner is a hit, from either end.
    expect_hit({{2, 6}, {6, 2}}, "b", 0.5, {4, 4}, {-1, 0});
    expect_hit({{6, 2}, {2, 6}}, "c", 0.5, {4, 4}, {0, -1});

    EXPECT_EQ(cast_ray(tree, {{6, 6}, {2, 6}}).kind, is_solid_kind(kind) ? HitKind::kStartSolid : HitKind::kHit);
    EXPECT_DOUBLE_EQ(sweep(tree, Body::box({1, 1, 0}), {{2, 2, 50}, {10, 2, -7}}).fraction, 5.0 / 8);
    EXPECT_NEAR(sweep(tree, Body::sphere(1), {{2, 2}, {6, 6}}).fraction, (2 - std::sqrt(0.5)) / 4, 1e-9);
    EXPECT_NEAR(sweep(tree, Body::capsule({1, 0, 9}, 1), {{5, 2}, {9, 2}}).fraction, 0.25, 1e-9);
  }
}

Tree unit_cube(const BuildOptions& options = {.kind = TreeKind::kSolidLeaf}) {
  Mesh mesh;
  test::add_box(mesh, {0, 0, 0}, {1, 1, 1});
  return with_query_index(build_tree(mesh, options));
}

TEST(Trace, MayLeaveEndOnOrLieAlongASurfaceButNotEnterIt) {
  for (const TreeKind kind : {TreeKind::kSolidNode, TreeKind::kSolidLeaf}) {
    const Tree tree = unit_cube({.kind = kind});
    for (int side = 0; side < 6; ++side) {
      Vec3 out;
      out[side / 2] = side % 2 == 0 ? 1 : -1;
      const Vec3 spot = Vec3{0.5, 0.5, 0.5} + out * 0.5;
      EXPECT_FALSE(cast_ray(tree, {spot, spot + out}));
      EXPECT_FALSE(cast_ray(tree, {spot + out, spot}));
      EXPECT_FALSE(cast_ray(tree, {spot, spot + cross(out, {0.1, 0.1, 0.1})}));
      const Hit inwards = cast_ray(tree, {spot, spot - out});
      EXPECT_EQ(inwards.kind, HitKind::kHit);
      EXPECT_EQ(inwards.fraction, 0);
    }
  }
}

TEST(Trace, ComesFromFarAwayAndGoesOnForEver) {
  const Tree tree = unit_cube();
  EXPECT_NEAR(cast_ray(tree, {{-1e9, 0.3, 0.6}, {1e9, 0.3, 0.6}}).fraction, 0.5, 1e-15);
  EXPECT_DOUBLE_EQ(cast_ray(tree, {{-1, 0.3, 0.6}, {1e30, 0.3, 0.6}}).fraction, 1e-30);
  EXPECT_FALSE(cast_ray(tree, {{-1, 3, 0.6}, {1e30, 3, 0.6}}));
}

TEST(Trace, PassesDoorsUnlessAsked) {
  Mesh mesh;
  test::add_box(mesh, {0, 0, 0}, {8, 2, 2}, true);
  test::add_box(mesh, {3, -1, -1}, {4, 3, 3});
  mesh.objects = {"hall", "door"};
  for (std::uint32_t face = 0; face < 12; ++face) mesh.face_objects.push_back(face / 6);
  const Tree plain = build_tree(mesh, {.kind = TreeKind::kSolidLeaf});
  for (const Tree& tree : {plain, with_query_index(plain)}) {
    const Ray ray{{1, 1, 1}, {11, 1, 1}};
    EXPECT_DOUBLE_EQ(cast_ray(tree, ray).fraction, 0.7);
    EXPECT_DOUBLE_EQ(cast_ray(tree, ray, {.hits_passable = true}).fraction, 0.2);
    EXPECT_DOUBLE_EQ(sweep(tree, Body::box({0.5, 0.5, 0.5}), ray).fraction, 0.65);
  }
}

TEST(Sweep, ClearsAnEdgeThatMovedPlanesWouldHit) {
  Mesh spike;
  const std::array<Vec3, 4> at = {{{0, 0, 0}, {-8, 1, 1}, {-8, -1, 1}, {-8, 0, -1}}};
  spike.add_face({at[0], at[1], at[2]});
  spike.add_face({at[0], at[2], at[3]});
  spike.add_face({at[0], at[3], at[1]});
  spike.add_face({at[1], at[3], at[2]});
  const Tree tree = build_tree(spike, {.kind = TreeKind::kSolidNode});
  for (const Body& body : {Body::box({1, 1, 1}), Body::sphere(1), Body::capsule({0, 0, 2}, 1)}) {
    EXPECT_FALSE(sweep(tree, body, {{1.001, -9, 0}, {1.001, 9, 0}}));
    EXPECT_EQ(sweep(tree, body, {{0.999, -9, 0}, {0.999, 9, 0}}).kind, HitKind::kHit);
    EXPECT_NEAR(sweep(tree, body, {{5, 0, 0}, {-3, 0, 0}}).fraction, 0.5, 1e-9);
    EXPECT_EQ(sweep(tree, body, {{-6, 0, 0.2}, {9, 9, 9}}).kind, HitKind::kStartSolid);
  }
}

TEST(Sweep, ABodyWithNoWidthDoesNotDropThroughASeam) {
  Mesh floor;
  floor.add_face({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}});
  floor.add_face({{1, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}});
  const Tree tree = build_tree(floor);
  for (const Body& body : {Body::box({}), Body::box({0, 0.2, 0}), Body::box({0, 0, 1}), Body::box({0.3, 0.3, 0}),
                           Body::sphere(0), Body::capsule({0, 0, 1}, 0)}) {
    EXPECT_NEAR(sweep(tree, body, {{1, 0.5, 2}, {1, 0.5, -2}}).fraction, (2 - body.half.z) / 4, 1e-6);
  }
}

TEST(Queries, RefuseNumbersThatAreNotFinite) {
  const Tree tree = unit_cube();
  for (const double bad : {std::nan(""), std::numeric_limits<double>::infinity(), -1e308}) {
    EXPECT_EQ(cast_ray(tree, {{bad, 0, 0}, {}}).kind, HitKind::kInvalid);
    EXPECT_TRUE(is_blocked(tree, {{5, 5, 5}, {0, 0, bad}}));
    EXPECT_EQ(sweep(tree, Body::sphere(bad), {{5, 5, 5}, {6, 6, 6}}).kind, HitKind::kInvalid);
    EXPECT_EQ(sweep(tree, Body::box({1, bad, 1}), {{5, 5, 5}, {6, 6, 6}}).kind, HitKind::kInvalid);
    EXPECT_FALSE(for_each_leaf_near(tree, Body::sphere(1), {0, bad, 0}, [](std::uint32_t) { ADD_FAILURE(); }));
  }
  EXPECT_EQ(sweep(tree, Body::box({1, -1, 1}), {{5, 5, 5}, {6, 6, 6}}).kind, HitKind::kInvalid);
}

TEST(Queries, NeedNoStackInATreeThatIsAList) {
  Mesh sheets;
  for (double x = 0; x < 3000; ++x) sheets.add_face({{x, 0, 0}, {x, 1, 0}, {x, 0, 1}});
  const Tree list = build_tree(sheets, {.strategy = Strategy::kFirst});
  ASSERT_EQ(list.info.depth, 3000);
  for (const Tree& tree : {list, with_query_index(list)}) {
    EXPECT_DOUBLE_EQ(cast_ray(tree, {{3999, 0.2, 0.2}, {-1, 0.2, 0.2}}).fraction, 0.25);
    EXPECT_FALSE(cast_ray(tree, {{3999, 0.9, 0.9}, {-1, 0.9, 0.9}}));
    EXPECT_DOUBLE_EQ(sweep(tree, Body::sphere(0.125), {{3999.125, 0.2, 0.2}, {-0.875, 0.2, 0.2}}).fraction, 0.25);
  }
}

}  // namespace
}  // namespace partita
