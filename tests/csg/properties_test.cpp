// Seeded Booleans of awkward solids, against brute force.
#include <gtest/gtest.h>

#include <bitset>

#include "support/brute_force.h"
#include "support/files.h"
#include "support/simd_targets.h"
#include "support/solids.h"

namespace partita::test {
namespace {

constexpr std::array kOperations = {Operation::kUnion, Operation::kDifference, Operation::kIntersection};

bool is_in_result(Operation operation, bool in_a, bool in_b) {
  return operation == Operation::kUnion ? in_a || in_b : in_a && in_b == (operation == Operation::kIntersection);
}

/// The results are closed and right at random points of the box from 0 to 3, and their volumes add up.
void expect_right(const Mesh& a, const Mesh& b, std::mt19937& random, const CsgOptions& options = {}) {
  std::array<double, 3> volumes{};
  for (const Operation operation : kOperations) {
    const Solid result = combined(operation, a, b, options);
    volumes[static_cast<std::size_t>(operation)] = result.volume();
    ASSERT_EQ(faults_of(result.mesh()), 0U);
    for (int i = 0; i < 8; ++i) {
      const Vec3 point = random_point(random, 1.5) + Vec3{1.5, 1.5, 1.5};
      ASSERT_EQ(winding_at(result.mesh(), point),
                is_in_result(operation, winding_at(a, point) > 0, winding_at(b, point) > 0));
    }
  }
  const double slack = options.precision == Precision::kDouble ? 2e-6 : 1e-5;
  ASSERT_NEAR(volumes[0] + volumes[2], Solid(a).volume() + Solid(b).volume(), slack);
  ASSERT_NEAR(volumes[1] + volumes[2], Solid(a).volume(), slack);
}

TEST(CsgProperties, BoxesOnAGridGiveTheVolumeAndAreaOfTheirCells) {
  using Cells = std::bitset<512>;
  for (unsigned seed = 0; seed < 20 * rounds_of_seeds(); ++seed) {
    std::mt19937 random(seed);
    std::array<Mesh, 2> meshes;
    std::array<Cells, 2> cells;
    for (std::size_t box = 0; box < 10; ++box) {
      const Vec3 low = Vector3<std::uint64_t>{1 + random() % 3, 1 + random() % 3, 1 + random() % 3}.as<double>();
      const Vec3 high = low + Vector3<std::uint64_t>{1 + random() % 3, 1 + random() % 3, 1 + random() % 3}.as<double>();
      add_box(meshes[box % 2], low * 0.1, high * 0.1);
      for (std::size_t cell = 0; cell < 512; ++cell) {
        const Vec3 at = Vector3<std::size_t>{cell % 8, cell / 8 % 8, cell / 64}.as<double>();
        if (Box{low, high}.holds({at, at + Vec3{1, 1, 1}})) cells[box % 2].set(cell);
      }
    }
    const std::array expected = {cells[0] | cells[1], cells[0] & ~cells[1], cells[0] & cells[1]};
    for (const Operation operation : kOperations) {
      const Cells& solid = expected[static_cast<std::size_t>(operation)];
      const Solid result = combined(operation, meshes[0], meshes[1], {.triangles = seed % 2 == 0});
      const std::size_t sides =
          (solid ^ solid << 1).count() + (solid ^ solid << 8).count() + (solid ^ solid << 64).count();
      ASSERT_EQ(faults_of(result.mesh()), 0U) << seed;
      ASSERT_NEAR(result.volume() * 1000, solid.count(), 1e-9) << seed;
      ASSERT_NEAR(result.area() * 100, sides, 1e-6) << seed;
    }
  }
}

TEST(CsgProperties, TetrahedraThatTouchInEveryWayOrAllButDo) {
  for (const double shake : {0.0, 3e-8, 1e-6, 1e-3}) {
    for (unsigned seed = 0; seed < 8 * rounds_of_seeds(); ++seed) {
      SCOPED_TRACE(testing::Message() << "shake " << shake << ", seed " << seed);
      std::mt19937 random(seed);
      const Mesh a = lattice_tetrahedra(random, 3, shake);
      const Mesh b = lattice_tetrahedra(random, 3, shake);
      ASSERT_NO_FATAL_FAILURE(
          expect_right(a, b, random, {.precision = seed % 2 == 0 ? Precision::kDouble : Precision::kFloat}));
    }
  }
}

TEST(CsgProperties, TurnedCopiesDownToNearlyEqualPlanes) {
  const std::array shapes = {Solid::box({-1, -1, -1}, {1, 1, 1}), Solid::sphere(1.2, 8), Solid::cylinder(1, 1, 7)};
  for (unsigned seed = 0; seed < 20 * rounds_of_seeds(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Solid shape = shapes[seed % 3].rotated(random_point(random, 1), seed / 10 % 2 * 50);
    const Solid copy =
        shape.rotated(seed % 4 == 0 ? Vec3{0, 0, 1} : random_point(random, 1), 40 * std::pow(0.1, seed % 10));
    const Vec3 middle{1.5, 1.5, 1.5};
    ASSERT_NO_FATAL_FAILURE(expect_right(shape.translated(middle).mesh(), copy.translated(middle).mesh(), random,
                                         {.precision = seed % 7 < 4 ? Precision::kDouble : Precision::kFloat}));
  }
}

/// Flush with others, and with a box of 20 by 20 by 10.
Solid lattice_tool(std::mt19937& random) {
  const std::array shapes = {Solid::box({0, 0, 0}, {5, 10, 5}), Solid::cylinder(5, 5, 24), Solid::sphere(5, 12),
                             Solid::cylinder(2.5, 10, 24).rotated({1, 0, 0}, 90)};
  const Vec3 place = Vector3<std::uint64_t>{random() % 5 * 2, random() % 5 * 2, random() % 5}.as<double>() * 2.5;
  return shapes[random() % 4].translated(place);
}

TEST(CsgProperties, AChainOfFlushPartsOnASlantPilesUpNoSlivers) {
  for (unsigned seed = 0; seed < (kIsOptimised ? 12U : 1U); ++seed) {
    std::mt19937 random(seed);
    const CsgOptions options{.triangles = true, .precision = seed % 3 == 2 ? Precision::kDouble : Precision::kFloat};
    const Vec3 axis = random_point(random, 1);
    Solid square = Solid::box({0, 0, 0}, {20, 20, 10});
    Solid slanted = square.rotated(axis, 50);
    for (int step = 0; step < (kIsOptimised ? 30 : 8); ++step) {
      const Solid tool = lattice_tool(random);
      const Operation operation = kOperations[random() % 2];
      square = combine(operation, std::array{square, tool}, {.triangles = true});
      slanted = combine(operation, std::array{slanted, tool.rotated(axis, 50)}, options);
      ASSERT_LT(slanted.mesh().face_count(), 3 * square.mesh().face_count() / 2 + 100) << seed << ", " << step;
    }
    EXPECT_EQ(faults_of(slanted.mesh()), 0U) << seed;
    EXPECT_NEAR(slanted.volume(), square.volume(), 0.01) << seed;
  }
}

TEST(CsgProperties, ATextureStaysInPlaceWhereSliversAreClosed) {
  const auto coords_at = [](Vec3 at) { return Vec2f{static_cast<float>(at.x / 20), static_cast<float>(at.y / 20)}; };
  const auto textured = [&](const Solid& solid) {
    Mesh mesh = solid.mesh();
    for (const std::uint32_t corner : mesh.corners) mesh.texcoords.push_back(coords_at(mesh.positions[corner]));
    return Solid(mesh);
  };
  for (unsigned seed = 0; seed < (kIsOptimised ? 8U : 1U); ++seed) {
    std::mt19937 random(seed);
    const Vec3 axis = random_point(random, 1);
    Solid solid = textured(Solid::box({0, 0, 0}, {20, 20, 10}).rotated(axis, 50));
    for (int step = 0; step < 10; ++step) {
      const Solid tool = textured(lattice_tool(random).rotated(axis, 50));
      solid = random() % 2 == 0 ? solid | tool : solid - tool;
    }
    const Mesh mesh = triangulate(solid.mesh());
    for (std::size_t i = 0; i < mesh.corners.size(); ++i) {
      if (length(area_vector(mesh, i / 3)) < 1e-3) continue;
      ASSERT_LT(length(mesh.texcoords[i] - coords_at(mesh.positions[mesh.corners[i]])), 1e-3) << seed;
    }
  }
}

TEST(CsgProperties, FansThatFoldAndCrossAtTheirTips) {
  // Two tips are joined to a ring of random points.
  const auto tangle = [](std::mt19937& random, std::size_t count, bool is_on_lattice) {
    std::vector<Vec3> at(count + 2);
    for (Vec3& point : at) {
      point = is_on_lattice ? Vector3<std::uint64_t>{random() % 3, random() % 3, random() % 3}.as<double>()
                            : random_point(random, 1.5) + Vec3{1.5, 1.5, 1.5};
    }
    Mesh mesh = Solid::box({-9, -9, -9}, {-2, -2, -2}).mesh();  // So that the whole is not inside out.
    for (std::size_t i = 0; i < count; ++i) {
      mesh.add_face({at[count], at[i], at[(i + 1) % count]});
      mesh.add_face({at[count + 1], at[(i + 1) % count], at[i]});
    }
    return mesh;
  };
  for (unsigned seed = 0; seed < 40 * rounds_of_seeds(); ++seed) {
    std::mt19937 random(seed);
    const Mesh mesh = tangle(random, 4 + seed % 5, seed % 2 == 0);
    const Solid solid(mesh);
    ASSERT_EQ(faults_of(solid.mesh()), 0U) << seed;
    for (int i = 0; i < 50; ++i) {
      const Vec3 point = random_point(random, 1) + Vec3{1.1, 1.1, 1.1};
      ASSERT_EQ(winding_at(solid.mesh(), point), winding_at(mesh, point) > 0) << seed;
    }
  }
}

TEST(CsgProperties, OperandsThatAllOverlapGiveTheSameAtOnceAsInTurn) {
  for (unsigned seed = 0; seed < 2 * rounds_of_seeds(); ++seed) {
    std::mt19937 random(seed);
    std::vector<Solid> boxes;
    for (int i = 0; i < (kIsOptimised ? 24 : 14); ++i) {
      // Turned about one axis, their tops are in one plane.
      const Vec3 axis = seed % 2 == 0 ? Vec3{0, 0, 1} : random_point(random, 1);
      const double reach = i == 0 ? 1.3 : 1;
      boxes.push_back(Solid::box({-reach, -reach, -1}, {reach, reach, 1}).rotated(axis, random() % 900 * 0.1));
    }
    for (const Operation operation : kOperations) {
      Solid in_turn = boxes[0];
      for (const Solid& box : std::span(boxes).subspan(1)) in_turn = combine(operation, std::array{in_turn, box});
      const Solid at_once = combine(operation, boxes);
      ASSERT_EQ(faults_of(at_once.mesh()), 0U) << seed;
      ASSERT_NEAR(at_once.volume(), in_turn.volume(), 1e-5) << seed;
    }
  }
}

TEST(CsgProperties, MergingNeedlesThatFaceAnyWayFoldsNoFace) {
  for (unsigned seed = 0; seed < 40 * rounds_of_seeds(); ++seed) {
    std::mt19937 random(seed);
    // One side of a cone has steps about as high as the rounding.
    std::vector<Vec3> ring = {{0, 0, 0}, {3, 0, 0}};
    for (int i = 0; i < 30; ++i) {
      const int stair = i / 2;
      ring.push_back({3 - 0.2 * stair, 1 + (stair + i) % 2 * 3e-7, 0});
    }
    Mesh cone;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      cone.add_face({ring[i], ring[(i + 1) % ring.size()], {1.5, 1, 3}});
      cone.add_face({ring[(i + 1) % ring.size()], ring[i], {1.5, 0.5, -1}});
    }
    const Transform turn = Transform::rotation(random_point(random, 1), 50);
    const Mesh a = transformed(cone, turn);
    const Mesh b = Solid::box({0.7, 0.8, 0.5}, {2.3, 2, 1}).transformed(turn).mesh();
    for (const Precision precision : {Precision::kDouble, Precision::kFloat}) {
      ASSERT_NEAR(combined(Operation::kDifference, a, b, {.precision = precision}).area(),
                  combined(Operation::kDifference, a, b, {.merges_faces = false}).area(), 1e-4)
          << seed;
    }
  }
}

TEST(CsgProperties, AFaceWithHundredsOfHolesIsFilledOnce) {
  std::vector<Solid> solids = {Solid::box({0, 0, 0}, {24, 24, 1})};
  const Solid drill = Solid::cylinder(1, 3, 4);
  // Square holes that touch at their corners, and touch the edge.
  for (int row = 0; row < 12; ++row) {
    for (int column = 0; column < 12; ++column)
      solids.push_back(drill.translated({2.0 * row + 1, 2.0 * column + 1, -1}));
  }
  for (const double size : {1.0, 0.7}) {
    for (std::size_t i = 1; i < solids.size() && size < 1; ++i)
      solids[i] = drill.scaled({size, size, 1}).translated(solids[i].bounds().center() - Vec3{0, 0, 1.5});
    const Solid plate = combine(Operation::kDifference, solids);
    const double top = 24 * 24 - 144 * 2 * size * size;
    EXPECT_EQ(faults_of(plate.mesh()), 0U);
    EXPECT_NEAR(plate.volume(), top, 1e-4);
    EXPECT_NEAR(plate.area(), 2 * top + 96 + 144 * 4 * std::sqrt(2.0) * size, 1e-3);
  }
}

TEST(CsgProperties, EachOperationMayStartFromTheSavedResultOfTheLast) {
  const ScratchFolder folder;
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  Solid solid = Solid::sphere(10, 12).translated({100, 0, 0});
  for (unsigned step = 0; step < 12; ++step) {
    const Solid tool = random_tool(random).translated({100, 0, 0});
    const double expected = solid.volume() - (solid & tool).volume() + (step % 2 == 0 ? 0 : tool.volume());
    const std::filesystem::path path = folder / std::array{"last.stl", "last.obj", "last.glb"}[step % 3];
    solid = saved_and_read(step % 2 == 0 ? solid - tool : solid | tool, path);
    ASSERT_EQ(faults_of(read_mesh(path)), 0U) << step;
    ASSERT_NEAR(solid.volume(), expected, 0.01) << step;
  }
}

TEST(CsgProperties, AnyThreadsAndInstructionSetGiveTheSameMesh) {
  const Mesh a = Solid::sphere(1, 48).mesh();
  const Mesh b = Solid::sphere(1, 48).rotated({1, 2, 3}, 1).mesh();
  const Solid one = combined(Operation::kDifference, a, b, {}, {.threads = 1});
  EXPECT_GT(one.mesh().face_count(), 3000U);
  for_each_simd_target([&](const char* target) {
    const Solid many = combined(Operation::kDifference, a, b);
    EXPECT_TRUE(one.mesh().positions == many.mesh().positions && one.mesh().corners == many.mesh().corners) << target;
  });
}

}  // namespace
}  // namespace partita::test
