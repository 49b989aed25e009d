#include <gmock/gmock.h>

#include <limits>

#include "partita/build.h"
#include "support/brute_force.h"
#include "support/files.h"
#include "support/shapes.h"

namespace partita::test {
namespace {

using testing::HasSubstr;

Mesh outline(const std::vector<Vec2>& points) {
  Mesh mesh;
  for (const Vec2 point : points) {
    mesh.corners.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
    mesh.positions.push_back({point.x, 0.3 * point.x + 0.7 * point.y, -point.y});
  }
  mesh.end_face();
  return mesh;
}

/// Triangles that all face one way, and add up to the outline's area, cover it just once.
void expect_tiled(const Mesh& face) {
  const Mesh triangles = triangulate(face);
  const Vec3 whole = area_vector(face, 0);
  for (std::size_t i = 0; i < triangles.face_count(); ++i) ASSERT_GT(dot(area_vector(triangles, i), whole), -1e-6);
  EXPECT_NEAR(total_area(triangles), length(whole), 1e-6 * length(whole));
}

TEST(Triangulate, FollowsAConcaveOutlineWhereverItStarts) {
  std::vector<Vec2> points = {{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 2}, {1, 3}, {4, 3}, {4, 4}, {0, 4}};
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::rotate(points.begin(), points.begin() + 1, points.end());
    expect_tiled(outline(points));
  }
}

TEST(Triangulate, LeavesHolesThatAreReachedThroughDoubledEdges) {
  std::vector<Vec2> points = {{0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}, {0, 0}, {8, 0},
                              {7, 1}, {5, 1}, {5, 3}, {7, 3}, {7, 1}, {8, 0}, {8, 4}, {0, 4}};
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::rotate(points.begin(), points.begin() + 1, points.end());
    expect_tiled(outline(points));
  }
}

TEST(Triangulate, TilesRandomStarsAndSkylines) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int count = 4 + trial % 40;
    std::vector<Vec2> star;
    std::vector<Vec2> skyline = {{0, 0}, {static_cast<double>(count), 0}};
    for (int i = 0; i < count; ++i) {
      const double angle = 2 * std::numbers::pi * i / count;
      star.push_back(Vec2{std::cos(angle), std::sin(angle)} * static_cast<double>(1 + random() % 9));
      const auto height = static_cast<double>(1 + random() % 3);
      skyline.insert(skyline.end(),
                     {{static_cast<double>(count - i), height}, {static_cast<double>(count - i - 1), height}});
    }
    expect_tiled(outline(star));
    expect_tiled(outline(skyline));
  }
}

TEST(Triangulate, TilesALongSpiral) {
  std::vector<Vec2> points(8000);
  for (std::size_t i = 0; i < points.size() / 2; ++i) {
    const double turns = static_cast<double>(i) / 100;
    const Vec2 direction{std::cos(2 * std::numbers::pi * turns), std::sin(2 * std::numbers::pi * turns)};
    points[i] = direction * (1 + turns);
    points[points.size() - 1 - i] = direction * (0.5 + turns);
  }
  expect_tiled(outline(points));
}

TEST(Triangulate, TilesRandomPlatesWithManyHoles) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 200; ++trial) {
    // Each square hole is reached from the one before it.
    std::vector<Vec2> points = {{0, 0}};
    std::vector<Vec2> way_back = {{0, 0}};
    double x = 1;
    for (int hole = 0; hole < 1 + trial % 9; ++hole) {
      const auto y = static_cast<double>(1 + random() % 3);
      points.insert(points.end(), {{x, y}, {x, y + 1}, {x + 1, y + 1}, {x + 1, y}});
      way_back.insert(way_back.end(), {{x, y}, {x + 1, y}});
      x += 2;
    }
    points.insert(points.end(), way_back.rbegin() + 1, way_back.rend());
    points.insert(points.end(), {{x, 0}, {x, 5}, {0, 5}});
    std::rotate(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(random() % points.size()), points.end());
    expect_tiled(outline(points));
  }
}

TEST(Triangulate, FollowsAConcaveOutlineThatFewDecimalsHaveBent) {
  Mesh face = outline(
      {{0, 0}, {0.81, 0}, {0.81, 0.73}, {0.617, 0.73}, {0.617, 0.211}, {0.193, 0.211}, {0.193, 0.73}, {0, 0.73}});
  const double area = total_area(face);
  for (Vec3& position : face.positions) position.y = std::round(position.y * 1000) / 1000;
  EXPECT_NEAR(total_area(triangulate(face)), area, 1e-3);

  // Small, far from the origin, and kept as floats.
  for (Vec3& position : face.positions) position = (position * 0.1 + Vec3{1000, 1000, 1000}).as<float>().as<double>();
  EXPECT_NEAR(total_area(triangulate(face)), area / 100, 1e-4);
}

TEST(Triangulate, ABentFaceIsTheFanFromItsFirstCorner) {
  Mesh mesh;
  mesh.add_face({{0, 0, 0}, {1, 0, 0}, {1, 1, 0.5}, {0, 1, 0}});
  EXPECT_THAT(triangulate(mesh).corners, testing::ElementsAre(0, 1, 2, 0, 2, 3));
}

TEST(Triangulate, EndsOnAnOutlineThatCrossesItself) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Vec2> points(30);
    for (Vec2& point : points) point = {static_cast<double>(random() % 6), static_cast<double>(random() % 6)};
    const Mesh face = outline(points);
    const Mesh triangles = triangulate(face);
    Vec3 signed_area;
    for (std::size_t i = 0; i < triangles.face_count(); ++i) signed_area = signed_area + area_vector(triangles, i);
    EXPECT_LT(length(signed_area - area_vector(face, 0)), 1e-5);
  }
}

TEST(Faces, AFlatConvexFaceStaysOneFragmentAtAnyAngle) {
  std::mt19937 random(3);
  int whole = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const Vec3 a = random_point(random, 1);
    const Vec3 b = random_point(random, 1);
    Mesh mesh;
    mesh.add_face({{}, a, a + b, b});
    whole += build_tree(mesh).fragments.size() == 1 ? 1 : 0;
  }
  EXPECT_EQ(whole, 100);
}

TEST(Validate, NamesWhatIsWrongAndWhere) {
  const auto error_after = [](void (*damage)(Mesh&)) {
    Mesh mesh;
    add_box(mesh, {0, 0, 0}, {1, 1, 1});
    damage(mesh);
    return error_from([&] { return build_tree(mesh); });
  };
  EXPECT_EQ(error_after([](Mesh& m) { m.positions[3].y = std::numeric_limits<double>::quiet_NaN(); }),
            "positions[3]: a number is not finite");
  EXPECT_EQ(error_after([](Mesh& m) { m.corners[5] = 99; }), "face 1: it uses position 99, but there are only 24");
  EXPECT_THAT(error_after([](Mesh& m) { m.normals.resize(2); }), HasSubstr("normals: it has 2 entries, not 24"));
  EXPECT_THAT(error_after([](Mesh& m) { m.face_materials.resize(6); }), HasSubstr("no such material"));
  EXPECT_THAT(error_after([](Mesh& m) { m.face_starts[2] = 1; }), HasSubstr("face_starts"));
  EXPECT_THAT(error_after([](Mesh& m) { m.face_starts.clear(); }), HasSubstr("face_starts"));
}

}  // namespace
}  // namespace partita::test
