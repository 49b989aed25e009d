// The parts that turn convex solids into cells and a surface, each against brute force.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "cells/interior.h"
#include "cells/min_cut.h"
#include "support/quake_maps.h"
#include "support/simd_targets.h"
#include "surface/merge.h"
#include "surface/stitch.h"

namespace partita {
namespace {

GridPoint point_below(std::mt19937& random, unsigned limit) {
  return Vector3<std::mt19937::result_type>{random() % limit, random() % limit, random() % limit}.as<std::int32_t>();
}

TEST(BoxIndex, PairsJustTheBoxesThatTouchAndShareNoTag) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  const auto below = [&](unsigned limit) { return static_cast<std::int32_t>(random() % limit); };
  for (const std::uint32_t count : {0U, 1U, 9U, 17U, 256U, 1500U}) {
    std::vector<GridBox> boxes;
    std::vector<BoxIndex::Tags> tags;
    std::vector<BoxIndex::Pair> expected;
    for (std::uint32_t i = 0; i < count; ++i) {
      const GridPoint low{below(count), below(200), -below(50)};
      boxes.push_back({low, low + GridPoint{below(i % 50 == 0 ? 2000 : 30), below(90), below(30)}});
      for (std::uint32_t& tag : tags.emplace_back()) tag = random() % 30;
      for (std::uint32_t j = 0; j < i; ++j) {
        if (boxes[i].meets(boxes[j]) && std::ranges::find_first_of(tags[i], tags[j]) == tags[i].end())
          expected.push_back({i, j});
      }
    }
    test::for_each_simd_target([&](const char* target) {
      std::vector<BoxIndex::Pair> found =
          BoxIndex(boxes, true).find_pairs(tags, {[](std::uint32_t, const GridBox&) { return true; }, [](auto&) {}});
      for (BoxIndex::Pair& pair : found) std::ranges::sort(pair, std::greater());
      std::ranges::sort(found);
      EXPECT_TRUE(found == expected) << count << " on " << target;
    });
  }
}

TEST(BoxIndex, FindsJustTheBoxesThatTouch) {
  std::mt19937 random(1);
  const auto random_box = [&] {
    const GridPoint min = point_below(random, 100) - GridPoint{50, 50, 50};
    return GridBox{min, min + point_below(random, 30)};
  };
  for (const std::size_t count : {0U, 1U, 16U, 17U, 256U, 257U, 5000U}) {
    std::vector<GridBox> boxes(count);
    std::ranges::generate(boxes, random_box);
    const BoxIndex index(boxes);
    test::for_each_simd_target([&](const char* target) {
      std::vector<std::uint32_t> found;
      for (int round = 0; round < 30; ++round) {
        const GridBox box = random_box();
        std::vector<std::uint32_t> wanted;
        for (std::uint32_t i = 0; i < count; ++i) {
          if (box.meets(boxes[i])) wanted.push_back(i);
        }
        index.find(box, found);
        std::ranges::sort(found);
        ASSERT_EQ(found, wanted) << target;
      }
    });
  }
}

TEST(Polytope, GrownByABoxReachesAsFarAsBothTogetherInEveryDirection) {
  std::mt19937 random(2);
  std::normal_distribution<double> normal;
  Arena arena;
  PolytopeMaker maker(arena, 0);
  for (int round = 0; round < 100; ++round) {
    std::array<GridPoint, 4> corners;
    std::ranges::generate(corners, [&] { return point_below(random, 200000); });
    std::vector<GridPlane> planes;
    for (std::size_t i = 0; i < 4; ++i) {
      const GridPlane plane = GridPlane::through(corners[(i + 1) % 4], corners[(i + 2) % 4], corners[(i + 3) % 4]);
      planes.push_back(plane.exact.side_of(corners[i]) == Side::kBack ? plane : plane.flipped());
    }
    const GridBox box{-point_below(random, 50000), point_below(random, 50000)};
    const Polytope grown = maker.grown(maker.from_planes(planes, 0), box, true);
    for (int i = 0; i < 50; ++i) {
      const Vec3 way = normalized(Vec3{normal(random), normal(random), normal(random)});
      double wanted = -Box::kFar;
      for (const GridPoint corner : corners) wanted = std::max(wanted, dot(way, corner.as<double>()));
      for (int axis = 0; axis < 3; ++axis) wanted += std::max(way[axis] * box.min[axis], way[axis] * box.max[axis]);
      double found = -Box::kFar;
      for (const Polygon* face : grown.faces) {
        for (std::size_t k = 0; face != nullptr && k < face->size(); ++k)
          found = std::max(found, dot(way, face->position(k)));
      }
      ASSERT_NEAR(found, wanted, 20) << round;
    }
  }
}

TEST(Polytope, GrownFromASlightlyTiltedBrushHasAClosedSurface) {
  constexpr double kStepsPerUnit = 4096;
  constexpr double kSlack = kStepsPerUnit / 128;
  std::mt19937 random(5);
  int open_count = 0;
  for (int round = 0; round < 300; ++round) {
    Arena arena;
    PolytopeMaker maker(arena, kSlack);
    std::vector<GridPlane> planes;
    for (const test::DraftSide& side :
         test::moved(test::random_brush(random, {}, ""), {.angles = {3e-4, 1e-4, -2e-4}})) {
      const auto& [a, b, c] = side.points;
      planes.push_back(GridPlane::nearest_to(Plane::through(b * kStepsPerUnit, normalized(cross(a - b, c - b)))));
    }
    const Polytope grown = maker.grown(maker.from_planes(planes, 0), cube_round({}, 32 * 4096), true);
    Vec3 sum;
    double total = 0;
    for (const Polygon* face : grown.faces) {
      if (face == nullptr) continue;
      sum = sum + face->support().unit.normal * face->area();
      total += face->area();
    }
    open_count += length(sum) > total / 1000 ? 1 : 0;
  }
  EXPECT_EQ(open_count, 0);
}

/// A square on z = 0, cut into convex pieces by lines that end at earlier ones.
class CutSquare : public testing::Test {
 public:
  static constexpr std::int32_t kSide = 1 << 20;
  static constexpr double kArea = 1.0 * kSide * kSide;

  std::vector<const Polygon*> pieces(int cuts) {
    const std::array<GridPoint, 4> corners = {{{0, 0, 0}, {kSide, 0, 0}, {kSide, kSide, 0}, {0, kSide, 0}}};
    std::vector<const Polygon*> result = {Polygon::from_points(arena, ground, 0, corners)};
    for (int i = 0; i < cuts; ++i) {
      const Polygon*& piece = result[random() % result.size()];
      const GridVector normal = (point_below(random, 5) - GridPoint{2, 2, 0}).as<std::int64_t>();
      if ((normal.x == 0 && normal.y == 0) || piece->area() < kArea / 1000) continue;
      const GridPlane& cutter =
          *arena.keep(GridPlane(PlaneEquation::through(round_to_integers(piece->center()), {normal.x, normal.y, 0})));
      const Halves halves = piece->cut(cutter, arena);
      piece = halves.front;
      result.push_back(halves.back);
    }
    return result;
  }

  /// By how much a point is inside a polygon's edges.
  static double depth_in(const Polygon& polygon, Vec3 point) {
    double depth = Box::kFar;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vec3 edge = polygon.position((i + 1) % polygon.size()) - polygon.position(i);
      depth = std::min(depth, cross(normalized(edge), point - polygon.position(i)).z);
    }
    return depth;
  }

  std::mt19937 random{3};
  Arena arena;
  GridPlane ground = GridPlane::across_axis(2, 0);
};

TEST_F(CutSquare, MergesIntoFewerConvexFacesThatCoverTheSame) {
  FaceMerger merger(4);
  EXPECT_EQ(merger.merge(pieces(2), ground, 0, arena).size(), 1);
  for (int round = 0; round < 50; ++round) {
    std::vector<const Polygon*> kept = pieces(40);
    std::erase_if(kept, [&](const Polygon*) { return random() % 5 == 0; });
    const std::span<const Polygon* const> merged = merger.merge(kept, ground, 0, arena);
    EXPECT_LT(merged.size(), kept.size());
    double area = 0;
    for (const Polygon* face : merged) {
      area += face->area();
      for (std::size_t i = 0; i < face->size(); ++i) EXPECT_GT(depth_in(*face, face->position(i)), -1);
    }
    for (const Polygon* piece : kept) {
      area -= piece->area();
      EXPECT_EQ(
          std::ranges::count_if(merged, [&](const Polygon* face) { return depth_in(*face, piece->center()) > 0; }), 1);
    }
    EXPECT_NEAR(area / kArea, 0, 1e-4);
  }
}

TEST_F(CutSquare, IsStitchedSoThatEachInnerEdgeHasATwin) {
  for (std::size_t round = 0; round < 50; ++round) {
    const std::size_t most_corners = round % 2 == 0 ? 64 : 8;
    const Surface surface = stitch(pieces(60), 6, most_corners);
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    double area = 0;
    for (const Surface::Face& face : surface.faces) {
      const std::span<const std::uint32_t> corners = surface.corners_of(face);
      EXPECT_LE(corners.size(), most_corners);
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const std::uint32_t next = corners[(i + 1) % corners.size()];
        EXPECT_TRUE(edges.emplace(corners[i], next).second);
        area += cross(surface.points[corners[i]], surface.points[next]).z / 2;
      }
    }
    double border = 0;
    for (const auto& [from, to] : edges)
      border += edges.contains({to, from}) ? 0 : length(surface.points[to] - surface.points[from]);
    EXPECT_NEAR(border, 4 * kSide, 1) << round;
    EXPECT_NEAR(area / kArea, 1, 1e-4);
  }
}

TEST(LeastCut, IsNoLargerThanAnyOtherWayToPartTheCells) {
  std::mt19937 random(4);
  for (int round = 0; round < 30; ++round) {
    Arena arena;
    PolytopeMaker maker(arena, 0);
    std::vector<Polytope> boxes(2);
    for (Polytope& box : boxes) {
      const GridPoint min = point_below(random, 400);
      box = maker.from_box({min, min + point_below(random, 400) + GridPoint{100, 100, 100}});
    }
    const Boundary boundary = boundary_of_union(SolidSet(boxes), 0, 0, {});
    const CellTree tree(boundary.parts, {{-50, -50, -50}, {1000, 1000, 1000}}, 0, {});
    const CellGraph graph(tree);
    const std::array<std::uint32_t, 2> sources = {tree.leaf_at(boxes[0].box.center().as<double>()),
                                                  static_cast<std::uint32_t>(random() % graph.outside())};
    std::vector<bool> open(graph.outside() + 1, true);
    if (const std::size_t shut = random() % graph.outside(); shut != sources[0] && shut != sources[1])
      open[shut] = false;
    const auto area_around = [&](const auto& is_inner) {
      double area = 0;
      for (const CellGraph::Link& link : graph.links()) {
        if (open[link.front] && open[link.back] && is_inner(link.front) != is_inner(link.back)) area += link.area;
      }
      return area;
    };

    const std::vector<bool> inner = inner_side_of_least_cut(graph, open, sources, 1);
    EXPECT_TRUE(inner[sources[0]] && inner[sources[1]] && !inner.back());
    ASSERT_LE(graph.outside(), 20);
    double least = Box::kFar;
    const std::uint32_t needed = 1U << sources[0] | 1U << sources[1];
    for (std::uint32_t set = needed; set < 1U << graph.outside(); set = (set + 1) | needed) {
      least = std::min(least, area_around([&](std::uint32_t cell) { return (set >> cell) % 2 == 1; }));
    }
    EXPECT_NEAR(area_around([&](std::uint32_t cell) { return inner[cell]; }), least,
                static_cast<double>(graph.links().size()));
  }
}

}  // namespace
}  // namespace partita
