#include <gtest/gtest.h>

#include <deque>
#include <random>

#include "geom/tally.h"
#include "support/simd_targets.h"

namespace partita::test {
namespace {

class Polygons : public testing::Test {
 protected:
  const GridPlane& keep(const GridPlane& plane) { return planes_.emplace_back(plane); }

  const Polygon* polygon(const std::vector<GridPoint>& points) {
    const std::vector<std::uint32_t> labels(points.size());
    return Polygon::from_points(arena_, keep(GridPlane::through(points[0], points[1], points[2])), 7, points, labels);
  }

  /// Points on a coarse lattice, some moved by one step: exact ties and the closest possible calls.
  std::vector<GridPoint> random_triangle() {
    for (;;) {
      std::vector<GridPoint> points(3);
      for (GridPoint& point : points) {
        for (int axis = 0; axis < 3; ++axis) {
          point[axis] = (static_cast<std::int32_t>(random_() % 3) - 1) * 60'000'001 + (random_() % 8 == 0 ? 1 : 0);
        }
      }
      if (triangle_normal(points[0], points[1], points[2]) != GridVector{}) return points;
    }
  }

  const GridPlane& random_plane() { return polygon(random_triangle())->support(); }

  /// Triangles that have each been cut a few times.
  std::vector<PolygonPart> random_pieces(int count) {
    std::vector<PolygonPart> pieces;
    for (int i = 0; i < count; ++i) {
      const Polygon* piece = polygon(random_triangle());
      for (int cuts = 0; cuts < i % 12; ++cuts) {
        const GridPlane& plane = random_plane();
        if (piece->side_of(plane) != Side::kSpanning) continue;
        const Halves halves = piece->cut(plane, arena_);
        piece = random_() % 2 == 0 ? halves.front : halves.back;
      }
      pieces.emplace_back(piece);
    }
    return pieces;
  }

  static Meeting true_corner(const Polygon& piece, std::size_t i) {
    return {piece.support().exact, piece.edge_plane((i + piece.size() - 1) % piece.size()), piece.edge_plane(i)};
  }

  static Side true_side(const Polygon& piece, const GridPlane& plane) {
    Side side = Side::kOn;
    for (std::size_t i = 0; i < piece.size(); ++i) side = side | true_corner(piece, i).side_of(plane.exact);
    return side;
  }

  static std::vector<Vec3> corners(const Polygon* piece) {
    std::vector<Vec3> positions(piece->size());
    for (std::size_t i = 0; i < piece->size(); ++i) positions[i] = piece->position(i);
    return positions;
  }

  Arena& arena() { return arena_; }

 private:
  Arena arena_;
  std::deque<GridPlane> planes_;
  std::mt19937 random_{1};
};

TEST_F(Polygons, TouchingAPlaneIsNotSpanningIt) {
  const GridPlane& ground = keep(GridPlane::across_axis(2, 0));
  EXPECT_EQ(polygon({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})->side_of(ground), Side::kOn);
  EXPECT_EQ(polygon({{0, 0, 0}, {1, 0, 0}, {0, 0, 1}})->side_of(ground), Side::kFront);
  EXPECT_EQ(polygon({{0, 0, 0}, {1, 0, -1}, {0, 0, -1}})->side_of(ground), Side::kBack);
  EXPECT_EQ(polygon({{0, 0, 1}, {1, 0, -1}, {0, 0, -1}})->side_of(ground), Side::kSpanning);
}

TEST_F(Polygons, CuttingATriangleGivesAQuadAndATriangle) {
  const Polygon* whole = polygon({{1, 0, -1}, {1, 2, 1}, {1, 0, 1}});
  const Halves halves = whole->cut(keep(GridPlane::across_axis(2, 0)), arena());
  EXPECT_EQ(corners(halves.front), (std::vector<Vec3>{{1, 1, 0}, {1, 2, 1}, {1, 0, 1}, {1, 0, 0}}));
  EXPECT_EQ(corners(halves.back), (std::vector<Vec3>{{1, 0, 0}, {1, 0, -1}, {1, 1, 0}}));
  EXPECT_EQ(&halves.back->support(), &whole->support());
  EXPECT_EQ(&halves.back->original(), whole);
  EXPECT_EQ(halves.back->face(), 7U);
}

TEST_F(Polygons, ACornerOnThePlaneGoesToBothHalvesOnce) {
  const Halves halves = polygon({{1, 0, -1}, {1, 2, 0}, {1, 0, 1}})->cut(keep(GridPlane::across_axis(2, 0)), arena());
  EXPECT_EQ(corners(halves.front), (std::vector<Vec3>{{1, 2, 0}, {1, 0, 1}, {1, 0, 0}}));
  EXPECT_EQ(corners(halves.back), (std::vector<Vec3>{{1, 0, 0}, {1, 0, -1}, {1, 2, 0}}));
}

TEST_F(Polygons, RoundedCornersStayWithinTheirErrorAfterAnyCuts) {
  for (const PolygonPart piece : random_pieces(4000)) {
    for (std::size_t i = 0; i < piece->size(); ++i) {
      ASSERT_LT(length(piece->position(i) - true_corner(*piece.shape(), i).position()), kCornerError);
    }
  }
}

TEST_F(Polygons, HalvesLieExactlyOnTheirSides) {
  for (const PolygonPart piece : random_pieces(3000)) {
    const GridPlane& plane = random_plane();
    if (piece->side_of(plane) != Side::kSpanning) continue;
    const Halves halves = piece->cut(plane, arena());
    ASSERT_EQ(true_side(*halves.front, plane), Side::kFront);
    ASSERT_EQ(true_side(*halves.back, plane), Side::kBack);
  }
}

TEST_F(Polygons, FilteredClassificationAgreesWithWideIntegersOnEveryTarget) {
  const std::vector<PolygonPart> pieces = random_pieces(200);
  std::vector<Side> sides(pieces.size());
  for_each_simd_target([&](const char* target) {
    for (int trial = 0; trial < 20; ++trial) {
      const GridPlane& plane = random_plane();
      classify(pieces, plane, 0, sides);
      for (std::size_t i = 0; i < pieces.size(); ++i)
        ASSERT_EQ(sides[i], true_side(*pieces[i].shape(), plane)) << target;
    }
  });
}

TEST_F(Polygons, SlackLeavesAShallowCrossingUncut) {
  const std::array pieces = {PolygonPart(polygon({{0, 0, -3}, {900, 0, 50}, {0, 900, 50}})),
                             PolygonPart(polygon({{0, 0, -5}, {900, 0, 50}, {0, 900, 50}}))};
  std::array<Side, 2> sides{};
  classify(pieces, keep(GridPlane::across_axis(2, 0)), 4, sides);
  EXPECT_EQ(sides, (std::array{Side::kFront, Side::kSpanning}));
}

TEST_F(Polygons, ADryRunCountsAsClassifyingDoesOnEveryTarget) {
  std::vector<PolygonPart> pieces;
  pieces.reserve(21);
  for (std::int32_t i = 0; i < 20; ++i)
    pieces.emplace_back(polygon({{0, 0, 9 * i}, {99, 0, 9 * i}, {0, 99, 9 * (i + i % 3)}}));
  // Only the last corner of this one reaches high.
  pieces.emplace_back(polygon({{0, 0, 9}, {0, 9, 0}, {0, 18, 0}, {0, 27, 9}, {0, 27, 18}, {0, 9, 900}}));
  for_each_simd_target([&](const char* target) {
    PolygonSample sample;
    sample.load(pieces, 0);
    PlaneBatch batch;
    for (std::int32_t i = 0; i < 13; ++i) sample.add_to(batch, GridPlane::across_axis(2, 9 * i).unit);
    Tally tally{};
    sample.tally(batch, tally);
    for (std::size_t lane = 0; lane < batch.size; ++lane) {
      const GridPlane plane = GridPlane::across_axis(2, 9 * static_cast<std::int32_t>(lane));
      const auto count = [&](Side side) {
        return std::ranges::count(pieces, side, [&](PolygonPart piece) { return piece->side_of(plane); });
      };
      EXPECT_EQ(tally.front.at(lane), count(Side::kFront)) << target;
      EXPECT_EQ(tally.back.at(lane), count(Side::kBack)) << target;
      EXPECT_EQ(tally.cut.at(lane), count(Side::kSpanning)) << target;
    }
  });
}

}  // namespace
}  // namespace partita::test
