// Booleans through the C interface, against volumes and areas that are known from the shapes' sizes.
#include <numbers>

#include "c_handles.h"
#include "support/scratch.h"

namespace partita::test {
namespace {

using CSolid = std::shared_ptr<PartitaSolid>;

template <class Make, class... Arguments>
CSolid solid_by(Make make, Arguments... arguments) {
  PartitaSolid* solid = nullptr;
  EXPECT_OK(make(arguments..., &solid));
  return {solid, partita_solid_destroy};
}

CSolid c_box_solid(PartitaVec3 min, PartitaVec3 max) { return solid_by(partita_solid_box, min, max); }

CSolid c_combined(std::uint32_t operation, const std::vector<PartitaSolid*>& solids,
                  const PartitaCsgOptions* options = nullptr) {
  return solid_by(partita_solid_combine, operation, solids.data(), solids.size(), options, nullptr);
}

PartitaSolidInfo c_solid_info(const CSolid& solid) {
  PartitaSolidInfo info{};
  EXPECT_OK(partita_solid_info(solid.get(), &info));
  return info;
}

TEST(CSolids, CombinesMovesAndSavesPrimitives) {
  const CSolid plate = c_box_solid({-5, -5, 0}, {5, 5, 1});
  const CSolid rod = solid_by(partita_solid_cylinder, 1, 3, 4);    // A square of area 2.
  const CSolid octahedron = solid_by(partita_solid_sphere, 1, 4);  // Of volume 4/3.
  const PartitaTransform mirror{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {3, 0, 0}};
  const CSolid dent = solid_by(partita_solid_transform, octahedron.get(), &mirror);
  const CSolid part = c_combined(PARTITA_DIFFERENCE, {plate.get(), rod.get(), dent.get()});
  EXPECT_NEAR(c_solid_info(part).volume, 100 - 2 - 2.0 / 3, 1e-6);
  EXPECT_NEAR(c_solid_info(rod).area, 4 + 12 * std::numbers::sqrt2, 1e-9);
  EXPECT_EQ(c_solid_info(dent).box.max.x, 4);

  const CSolid outside = solid_by(partita_solid_complement, rod.get());
  EXPECT_FALSE(c_solid_info(outside).is_bounded);
  EXPECT_NEAR(c_solid_info(c_combined(PARTITA_INTERSECTION, {plate.get(), outside.get()})).volume, 98, 1e-6);

  const ScratchFolder folder;
  const std::string path = folder / "pièce.stl";
  EXPECT_FAILS(partita_solid_save(outside.get(), path.c_str(), nullptr), PARTITA_BAD_INPUT, "unbounded");
  EXPECT_OK(partita_solid_save(part.get(), path.c_str(), nullptr));
  EXPECT_NEAR(c_solid_info(solid_by(partita_solid_from_file, path.c_str(), nullptr)).volume, 100 - 2 - 2.0 / 3, 1e-5);
}

TEST(CSolids, GivesAMeshThatKeepsTextureCoordinatesMaterialsAndSources) {
  const CSolid cube = c_box_solid({0, 0, 0}, {2, 2, 2});
  PartitaMesh mesh{};
  EXPECT_OK(partita_solid_mesh(cube.get(), &mesh));
  ASSERT_EQ(mesh.vertex_count, 8);
  std::vector<float> texcoords;
  for (std::size_t i = 0; i < 16; ++i)
    texcoords.push_back(static_cast<float>(mesh.positions_as_doubles[i / 2 * 3 + i % 2]));
  const std::vector<std::uint32_t> paints(mesh.face_count, 0);
  PartitaMaterial paint{};
  paint.name = {"red", 3};
  mesh.texcoords = texcoords.data();
  mesh.face_materials = paints.data();
  mesh.materials = &paint;
  mesh.material_count = 1;

  PartitaCsgOptions options = partita_default_csg_options();
  options.triangles = true;
  const CSolid part = c_combined(
      PARTITA_DIFFERENCE,
      {solid_by(partita_solid_from_mesh, &mesh, nullptr).get(), c_box_solid({1, 1, 1}, {3, 3, 3}).get()}, &options);
  EXPECT_OK(partita_solid_mesh(part.get(), &mesh));
  ASSERT_EQ(mesh.index_count, 3 * mesh.face_count);
  const std::uint32_t* sources = c_solid_info(part).sources;
  for (std::size_t corner = 0; corner < mesh.index_count; ++corner) {
    const std::size_t vertex = mesh.indices[corner];
    const bool is_of_cube = sources[corner / 3 * 2] == 0;
    ASSERT_EQ(mesh.face_materials[corner / 3], is_of_cube ? 0 : PARTITA_NONE);
    if (!is_of_cube) continue;
    EXPECT_NEAR(mesh.texcoords[2 * vertex + 1], mesh.positions_as_doubles[3 * vertex + 1], 1e-6);
  }
  EXPECT_EQ(std::string_view(mesh.materials[0].name.data, mesh.materials[0].name.size), "red");
  EXPECT_NEAR(c_solid_info(solid_by(partita_solid_from_mesh, &mesh, nullptr)).volume, 7, 1e-9);

  const CSolid nothing = c_combined(PARTITA_DIFFERENCE, {cube.get(), cube.get()});
  EXPECT_OK(partita_solid_mesh(nothing.get(), &mesh));
  EXPECT_EQ(c_solid_info(solid_by(partita_solid_from_mesh, &mesh, nullptr)).area, 0);
}

TEST(CSolids, CutsASectionCombinesItAndExtrudesIt) {
  PartitaOutlines* cut = nullptr;
  EXPECT_OK(partita_solid_section(c_box_solid({0, 0, 0}, {4, 5, 6}).get(), {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, &cut));
  const std::array<double, 6> triangle = {1, 1, 3, 1, 1, 4};
  const std::uint32_t three = 3;
  std::array<PartitaLoops, 2> operands = {{{}, {triangle.data(), &three, 1}}};
  EXPECT_OK(partita_outlines_loops(cut, operands.data()));
  PartitaOutlines* frame = nullptr;
  EXPECT_OK(partita_loops_combine(PARTITA_DIFFERENCE, operands.data(), 2, &frame));
  partita_outlines_destroy(cut);
  PartitaLoops loops{};
  EXPECT_OK(partita_outlines_loops(frame, &loops));
  EXPECT_THAT(std::vector(loops.loop_sizes, loops.loop_sizes + loops.loop_count), testing::UnorderedElementsAre(3, 4));
  EXPECT_NEAR(c_solid_info(solid_by(partita_solid_extrusion, &loops, 2)).volume, 2 * (20 - 3), 1e-6);
  partita_outlines_destroy(frame);
}

TEST(CSolids, RefusesBadArgumentsAndOpenMeshes) {
  const CSolid cube = c_box_solid({0, 0, 0}, {1, 1, 1});
  PartitaSolid* result = cube.get();
  EXPECT_FAILS(partita_solid_sphere(-1, 8, &result), PARTITA_BAD_ARGUMENT, "positive");
  EXPECT_EQ(result, nullptr);
  const std::array<PartitaSolid*, 2> solids = {cube.get(), nullptr};
  EXPECT_FAILS(partita_solid_combine(0, solids.data(), 2, nullptr, nullptr, &result), PARTITA_BAD_ARGUMENT, "null");
  EXPECT_FAILS(partita_solid_combine(3, solids.data(), 1, nullptr, nullptr, &result), PARTITA_BAD_ARGUMENT,
               "operation");
  const PartitaTransform flat{};
  EXPECT_FAILS(partita_solid_transform(cube.get(), &flat, &result), PARTITA_BAD_ARGUMENT, "flattens");
  PartitaOutlines* cut = nullptr;
  EXPECT_FAILS(partita_solid_section(cube.get(), {}, {}, {}, &cut), PARTITA_BAD_ARGUMENT, "right angles");

  PartitaMesh mesh{};
  EXPECT_OK(partita_solid_mesh(cube.get(), &mesh));
  mesh.index_count -= mesh.face_sizes[--mesh.face_count];
  EXPECT_FAILS(partita_solid_from_mesh(&mesh, nullptr, &result), PARTITA_BAD_INPUT, "hole");
}

}  // namespace
}  // namespace partita::test
