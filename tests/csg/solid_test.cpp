#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/floats.h"
#include "partita/error.h"
#include "support/files.h"
#include "support/solids.h"

namespace partita::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Solid cube_from(Vec3 corner) { return Solid::box(corner, corner + Vec3{2, 2, 2}); }

std::pair<double, double> measures_of(const Solid& solid) {
  EXPECT_EQ(faults_of(solid.mesh()), 0U);
  return {solid.volume(), solid.area()};
}

TEST(Solids, CubesThatOverlapShareAFaceOrAreEqual) {
  using Measures = std::array<std::pair<double, double>, 3>;
  const Solid a = cube_from({});
  const auto with = [&](const Solid& b) {
    return Measures{measures_of(a | b), measures_of(a & b), measures_of(a - b)};
  };
  EXPECT_EQ(with(cube_from({1, 1, 1})), (Measures{{{15, 42}, {1, 6}, {7, 24}}}));
  EXPECT_EQ(with(cube_from({2, 0, 0})), (Measures{{{16, 40}, {0, 0}, {8, 24}}}));
  EXPECT_EQ(with(a), (Measures{{{8, 24}, {8, 24}, {0, 0}}}));
  EXPECT_TRUE((a - a).empty());
  EXPECT_EQ((a & cube_from({1, 1, 1})).mesh().face_count(), 6U);
  EXPECT_EQ((a | a).mesh().face_count(), 6U);
}

TEST(Solids, TheComplementObeysDeMorganAndCannotBeSaved) {
  const Solid a = cube_from({});
  const Solid b = cube_from({1, 1, 1});
  EXPECT_EQ(measures_of(a & ~b), measures_of(a - b));
  EXPECT_EQ(measures_of(~(~a & ~b)), measures_of(a | b));
  EXPECT_EQ(measures_of(~a - ~b), measures_of(b - a));
  EXPECT_EQ(measures_of(a & ~Solid()), measures_of(a));
  EXPECT_FALSE((a | ~a).is_bounded());
  EXPECT_EQ((a | ~a).mesh().face_count(), 0U);
  const ScratchFolder folder;
  EXPECT_THAT([&] { write_solid(folder / "all.obj", ~a); }, ThrowsMessage<Error>(HasSubstr("unbounded")));
}

TEST(Solids, ManyOperandsGoInOnePass) {
  const std::array cubes = {cube_from({}), cube_from({1, 0, 0}), cube_from({0, 1, 0}), cube_from({0, 0, 1})};
  EXPECT_EQ(combine(Operation::kUnion, cubes).volume(), 20);
  EXPECT_EQ(combine(Operation::kIntersection, cubes).volume(), 1);
  EXPECT_EQ(combine(Operation::kDifference, cubes).volume(), 1);
}

TEST(Solids, InsideIsAPositiveWindingNumber) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {4, 4, 4});
  add_box(mesh, {2, 0, 0}, {6, 4, 4});
  add_box(mesh, {1, 1, 1}, {3, 2, 2}, true);
  add_box(mesh, {8, 0, 0}, {9, 1, 1}, true);
  EXPECT_EQ(measures_of(Solid(mesh)), std::pair(96.0 - 1, 128.0 + 6));
  // What is inside out in one operand takes nothing from another.
  EXPECT_EQ(combined(Operation::kUnion, mesh, Solid::box({7, 0, 0}, {10, 1, 1}).mesh()).volume(), 98);
}

TEST(Solids, PrimitivesAndTransformsHaveTheirClosedForms) {
  const double octagon = 2 * std::sqrt(2.0);
  EXPECT_NEAR(measures_of(Solid::cylinder(2, 3, 8)).first, octagon * 4 * 3, 1e-12);
  EXPECT_NEAR(measures_of(Solid::sphere(3, 4)).first, 36, 1e-12);
  EXPECT_NEAR(measures_of(Solid::sphere(1, 64)).first, 4 * std::numbers::pi / 3, 0.02);
  const std::vector<std::vector<Vec2>> frame = {{{0, 0}, {4, 0}, {4, 4}, {0, 4}}, {{1, 1}, {1, 3}, {3, 3}, {3, 1}}};
  EXPECT_EQ(measures_of(Solid::extrusion(frame, 2)), std::pair(24.0, 24.0 + 48));
  const Solid brick = Solid::box({0, 0, 0}, {1, 2, 3});
  EXPECT_EQ(brick.scaled({-2, 1, 1}).volume(), 12);
  EXPECT_EQ(brick.rotated({0, 0, 5}, 90).bounds(), (Box{{-2, 0, 0}, {0, 1, 3}}));
  EXPECT_THROW(static_cast<void>(brick.scaled({1, 0, 1})), Error);
  EXPECT_THROW(Solid::sphere(-1), Error);
}

TEST(Solids, CutsStayFlushAtNumbersThatAreNotOnTheGrid) {
  const Solid cut = Solid::box({0, 0, 0}, {1, 1, 0.3}) - Solid::cylinder(0.2, 1).translated({0.5, 0.5, 0.1});
  for (const Vec3 position : cut.mesh().positions) EXPECT_THAT(position.z, testing::AnyOf(0, 0.1, 0.3));
  EXPECT_EQ((cut - Solid::box({-70, -70, 0.1}, {70, 70, 0.3})).bounds().max.z, 0.1);
}

/// Each corner's texture coordinates tell its position, and its normal is its face's.
Mesh painted(const Solid& solid, const std::string& material) {
  Mesh mesh = triangulate(solid.mesh());
  mesh.materials = {{"unused"}, {material}};
  mesh.face_materials.assign(mesh.face_count(), 1);
  for (std::size_t i = 0; i < mesh.corners.size(); ++i) {
    const auto at = [&](std::size_t corner) { return mesh.positions[mesh.face(i / 3)[corner]].as<float>(); };
    mesh.texcoords.push_back({at(i % 3).x + at(i % 3).z, at(i % 3).y});
    mesh.normals.push_back(normalized(cross(at(1) - at(0), at(2) - at(0))));
  }
  return mesh;
}

TEST(Solids, FacesKeepTheirSourcesMaterialsNormalsAndTextureCoordinates) {
  const std::array meshes = {painted(cube_from({}), "stone"),
                             painted(Solid::sphere(1.5, 8).rotated({1, 2, 3}, 9), "moss")};
  for (const bool merges : {true, false}) {
    const Solid result = combined(Operation::kDifference, meshes[0], meshes[1], {.merges_faces = merges});
    const Mesh& mesh = result.mesh();
    ASSERT_EQ(mesh.materials.size(), 2U);
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
      const FaceSource source = result.sources()[face];
      const Mesh& from = meshes[source.operand];
      EXPECT_EQ(mesh.materials[mesh.face_materials[face]], from.materials[1]);
      const Vec3f normal = from.normals[from.face_starts[source.face]];
      for (std::size_t i = mesh.face_starts[face]; i < mesh.face_starts[face + 1]; ++i) {
        const Vec3f at = mesh.positions[mesh.corners[i]].as<float>();
        EXPECT_LT(length(mesh.texcoords[i] - Vec2f{at.x + at.z, at.y}), 1e-5);
        EXPECT_LT(length(mesh.normals[i] - (source.operand == 0 ? normal : -normal)), 1e-5);
        const auto corner = [&](std::size_t which) {
          return from.positions[from.face(source.face)[which % 3]].as<float>();
        };
        EXPECT_NEAR(dot(at - corner(0), normal), 0, 1e-5);
        for (std::size_t edge = 0; edge < 3 && !merges; ++edge)
          EXPECT_GT(dot(cross(corner(edge + 1) - corner(edge), at - corner(edge)), normal), -1e-5);
      }
    }
  }
}

TEST(Solids, CornersThatOnlyNeedWeldingAndTJunctionsAreOrdinary) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  const Mesh whole = triangulate(cube_from({}).rotated({1, 2, 3}, 20).mesh());
  Mesh loose;
  for (std::size_t face = 0; face < whole.face_count(); ++face) {
    const auto at = [&](std::size_t i) { return whole.positions[whole.face(face)[i]] + random_point(random, 2e-7); };
    const Vec3 on_edge = at(1) * 0.3 + at(2) * 0.7;
    loose.add_face({at(0), at(1), on_edge});
    loose.add_face({at(0), on_edge, at(2)});
  }
  EXPECT_NEAR(measures_of(Solid(loose)).first, 8, 1e-5);
}

TEST(Solids, AHugeCutterCostsNoPrecisionAndHidesNoHole) {
  const Solid ball = Solid::sphere(1, 16);
  Mesh cup = cube_from({}).mesh();
  cup.face_starts.pop_back();
  cup.corners.resize(20);
  for (const double far : {1e3, 1e6, 1e9, 1e14}) {
    const Solid upper = Solid::box({-far, -far, 0}, {far, far, far});
    for (const Solid& half : {ball & upper, upper & ball, ball - upper, ball & ~upper})
      EXPECT_NEAR(measures_of(half).first, ball.volume() / 2, 1e-7) << far;
    const Solid half = ball - upper;
    const auto flat = std::ranges::find(half.sources(), 1U, &FaceSource::operand);
    ASSERT_NE(flat, half.sources().end());
    for (const std::uint32_t corner : upper.mesh().face(flat->face)) EXPECT_EQ(upper.mesh().positions[corner].z, 0);
    EXPECT_THAT([&] { combined(Operation::kDifference, cup, upper.mesh()); },
                ThrowsMessage<Error>(AllOf(HasSubstr("operand 1"), HasSubstr("a hole"))));
  }
  EXPECT_THROW(combined(Operation::kUnion, cup, Solid::box({5, 5, 5}, {1e6, 1e6, 1e6}).mesh()), Error);
  for (Vec3& position : cup.positions) position = position * 1e6;
  EXPECT_THAT([&] { combined(Operation::kDifference, ball.mesh(), cup); },
              ThrowsMessage<Error>(testing::StartsWith("operand 2, near")));
}

TEST(Solids, FloatsFarFromTheOriginAreOrdinary) {
  std::mt19937 random(3);
  for (int round = 0; round < 60; ++round) {
    const Vec3 far = Vec3{1, 1, 1} * (300 << round % 3);
    const auto in_floats = [](Operation operation, const Solid& a, const Solid& b) {
      return combine(operation, std::array{a, b}, {.precision = Precision::kFloat});
    };
    const Solid a = cube_from({-1, -1, -1}).rotated(random_point(random, 1), 40).translated(far);
    const Solid b = Solid::cylinder(0.8, 2, 9).rotated(random_point(random, 1), 70).translated(far);
    const Solid skin = in_floats(Operation::kIntersection, in_floats(Operation::kDifference, a, b), b);
    for (const Vec3 position : skin.mesh().positions) ASSERT_EQ(position, rounded_to_floats(position));
    EXPECT_NEAR(measures_of(in_floats(Operation::kUnion, skin, skin)).first, 0, 0.01);

    const Mesh whole = triangulate(a.mesh());
    Mesh cracked;
    for (std::size_t face = 0; face < whole.face_count(); ++face) {
      const auto at = [&](std::size_t i) { return whole.positions[whole.face(face)[i]]; };
      cracked.add_face({at(0), at(1), at(1) * 0.3 + at(2) * 0.7});
      cracked.add_face({at(0), at(1) * 0.3 + at(2) * 0.7, at(2)});
    }
    for (Vec3& position : cracked.positions) position = rounded_to_floats(position);
    EXPECT_NEAR(Solid(cracked).volume(), 8, 0.01);
  }
}

TEST(Solids, AChainThroughTrianglesHasNoMoreFacesThanOnePass) {
  for (const Precision precision : {Precision::kFloat, Precision::kDouble}) {
    std::mt19937 random(4);
    std::vector<Solid> all = {Solid::box({0, 0, 0}, {30, 30, 30})};
    Solid last = all[0];
    for (int step = 0; step < (kIsOptimised ? 50 : 10); ++step) {
      const Solid rod = Solid::cylinder(1.5, 60, 12).translated({0, 0, -30}).rotated(random_point(random, 1), 100);
      all.push_back(rod.translated(random_point(random, 12) + Vec3{15, 15, 15}));
      last = combine(Operation::kDifference, std::array{last, all.back()}, {.triangles = true, .precision = precision});
    }
    const Solid at_once = combine(Operation::kDifference, all, {.triangles = true});
    EXPECT_NEAR(measures_of(last).first, at_once.volume(), 0.01);
    EXPECT_LT(last.mesh().face_count(), at_once.mesh().face_count() * 101 / 100);
  }
}

TEST(Solids, ASliverThatLeansDoesNotTiltAFaceSquareToAnAxis) {
  // The top is level but for a strip at its end, which drops by 3/4 of a step of the grid.
  const std::vector<std::vector<Vec2>> profile = {{{0, 0}, {3, 0}, {3, 1 - 0x3p-27}, {2.9, 1}, {0, 1}}};
  const Solid cut = Solid::extrusion(profile, 1) - Solid::box({0.5, 0.5, 0.4}, {2.95, 2, 0.6});
  double level = 0;
  const Mesh mesh = triangulate(cut.mesh());
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const auto at = [&](std::size_t i) { return mesh.positions[mesh.face(face)[i]]; };
    if (at(0).y == 1 && at(1).y == 1 && at(2).y == 1) level += length(cross(at(1) - at(0), at(2) - at(0))) / 2;
  }
  EXPECT_GE(level, 2.9 - 2.4 * 0.2 - 1e-6);
}

TEST(Solids, AHeightInFloatsIsFlushWithTheSameInText) {
  for (const double height : {10.1, 12.7, 19.05, 25.4, 33.3}) {
    const Solid plate = Solid::box({0, 0, 0}, rounded_to_floats({30, 20, height}));
    const Solid peg = Solid::box({5, 5, 0}, {7, 7, height});
    EXPECT_NEAR((plate - peg).area(), plate.area() - 8 + 8 * height, 1e-3) << height;
    EXPECT_NEAR((peg.translated({0, 0, height}) | plate).area(), plate.area() + 8 * height, 1e-3) << height;
  }
}

TEST(Solids, WhatWouldBeLostIsToldOf) {
  std::vector<std::string> warnings;
  const Context context{.on_warning = [&](std::string_view message) { warnings.emplace_back(message); }};
  const auto with_turned_cube_at = [&](Vec3 corner) {
    Mesh mesh = Solid::box({0, 0, 0}, {9, 9, 9}).mesh();
    const Mesh turned = (~cube_from(corner)).mesh();
    for (std::size_t face = 0; face < turned.face_count(); ++face) {
      const auto at = [&](std::size_t i) { return turned.positions[turned.face(face)[i]]; };
      mesh.add_face({at(0), at(1), at(2), at(3)});
    }
    return Solid(mesh, context).volume();
  };
  EXPECT_EQ(with_turned_cube_at({1, 1, 1}), 729 - 8);
  EXPECT_THAT(warnings, testing::IsEmpty()) << "a cavity is ordinary";
  EXPECT_EQ(with_turned_cube_at({20, 0, 0}), 729);
  const auto in_floats_at = [&](double x) {
    return combine(Operation::kUnion, std::array{cube_from({x, 0, 0})}, {.precision = Precision::kFloat}, context);
  };
  EXPECT_EQ(in_floats_at(1e4).volume(), 8);
  EXPECT_THAT(warnings, testing::ElementsAre(AllOf(HasSubstr("near (2"), HasSubstr("inside out")), HasSubstr("STL")));
  EXPECT_THAT([&] { in_floats_at(5e6); }, ThrowsMessage<Error>(HasSubstr("0.5 apart")));
}

TEST(Solids, CapsOfManyCornersAreCutAndKeptWhole) {
  for (const std::uint32_t sides : {17U, 18U, 101U, 256U}) {
    const Solid rod = Solid::cylinder(2, 3, sides).rotated({1, 2, 3}, sides % 2 * 30.0);
    const Solid bore = Solid::cylinder(1, 5, sides).translated({0, 0, -1}).rotated({1, 2, 3}, sides % 2 * 30.0);
    EXPECT_NEAR(measures_of(rod - bore).first, rod.volume() * 0.75, 1e-5);
    EXPECT_EQ((rod | rod.translated({9, 0, 0})).mesh().face_count(), 2 * (sides + 2));
    EXPECT_TRUE((rod & ~rod).empty());
  }
}

TEST(Solids, AColumnOfHolesIsFilledRound) {
  std::vector<std::vector<Vec2>> loops = {{{0, 0}, {3, 0}, {3, 201}, {0, 201}}};
  for (int i = 0; i < 100; ++i) {
    const double y = 2 * i + 1;
    loops.push_back({{1, y}, {1, y + 1}, {2, y + 1}, {2, y}});
  }
  EXPECT_EQ(measures_of(Solid::extrusion(loops, 1)), std::pair(503.0, 2 * 503.0 + 408 + 400));
}

TEST(Solids, RodsWhoseCapsAreFansOfNeedlesMakeAPipe) {
  constexpr int kSides = 200;
  const auto rod = [](double radius, double low, double high) {
    Mesh mesh;
    const auto at = [&](int i, double z) {
      const double angle = 2 * std::numbers::pi * (i % kSides) / kSides;
      return Vec3{radius * std::cos(angle), radius * std::sin(angle), z};
    };
    for (int i = 0; i < kSides; ++i) {
      mesh.add_face({{0, 0, low}, at(i + 1, low), at(i, low)});
      mesh.add_face({{0, 0, high}, at(i, high), at(i + 1, high)});
      mesh.add_face({at(i, low), at(i + 1, low), at(i + 1, high), at(i, high)});
    }
    return mesh;
  };
  const double disc = kSides * std::sin(2 * std::numbers::pi / kSides) / 2;
  for (const double overhang : {0.0, 0.5}) {
    const Solid pipe = combined(Operation::kDifference, rod(2, 0, 1), rod(1, -overhang, 1 + overhang));
    EXPECT_NEAR(pipe.volume(), 3 * disc, 1e-6);
    EXPECT_EQ(faults_of(pipe.mesh()), 0);
  }
}

TEST(Solids, OpenAndInsideOutOperandsAreNamed) {
  const Mesh cube = cube_from({}).mesh();
  Mesh tube = cube;
  tube.face_starts.resize(5);
  tube.corners.resize(16);
  const auto refusal_of = [&](const Mesh& mesh) {
    return [&] { static_cast<void>(combine(Operation::kUnion, std::array{Operand{cube}, Operand{mesh, "b.obj"}})); };
  };
  EXPECT_THAT(refusal_of(tube), ThrowsMessage<Error>(AllOf(HasSubstr("b.obj: near (0, 0, 0)"), HasSubstr("2 holes"))));
  Mesh twisted = cube;
  std::reverse(twisted.corners.begin(), twisted.corners.begin() + 4);
  EXPECT_THAT(refusal_of(twisted), ThrowsMessage<Error>(HasSubstr("opposite ways")));
  Mesh doubled = cube;
  doubled.corners.insert(doubled.corners.end(), cube.face(0).begin(), cube.face(0).end());
  doubled.end_face();
  EXPECT_THAT(refusal_of(doubled), ThrowsMessage<Error>(HasSubstr("a face too many")));
  const Mesh reversed = (~cube_from({})).mesh();
  EXPECT_THAT(refusal_of(reversed), ThrowsMessage<Error>(HasSubstr("b.obj: it is inside out")));
  tube.corners[0] = 99;
  EXPECT_THAT([&] { combined(Operation::kUnion, cube, tube); }, ThrowsMessage<Error>(HasSubstr("operand 2, face 0")));
}

}  // namespace
}  // namespace partita::test
