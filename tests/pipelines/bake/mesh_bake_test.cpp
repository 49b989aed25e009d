// Meshes to GLB, judged against their faces.
#include <gmock/gmock.h>

#include "draw/png_images.h"
#include "partita/build.h"
#include "partita/mesh_files.h"
#include "partita/runtime/ray.h"
#include "partita/visibility.h"
#include "pipelines/bake/baked.h"
#include "support/quake_maps.h"
#include "support/shapes.h"

namespace partita::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

Baked baked_mesh(const Mesh& mesh, BakeOptions options = {}) {
  const ScratchFolder folder;
  write_mesh(folder / "model.obj", mesh);
  options.vis.mode = VisMode::kFast;
  if (mesh.face_count() > 100) options.query_index = false;
  return Baked(folder / "model.obj", options);
}

double drawn_area(const Mesh& mesh, const BakeOptions& options = {}) {
  return total_area(baked_mesh(mesh, options).drawn.at("world"));
}

/// Gives the faces that have none yet an object and a material of this name.
void name_the_rest(Mesh& mesh, const std::string& name, float alpha = 1) {
  mesh.face_objects.resize(mesh.face_count(), static_cast<std::uint32_t>(mesh.objects.size()));
  mesh.face_materials = mesh.face_objects;
  mesh.objects.push_back(name);
  mesh.materials.push_back({name, {1, 1, 1, alpha}});
}

/// On whole numbers, so that many faces touch or lie in one plane; and some turned any way.
Mesh heap_of_boxes(std::mt19937& random) {
  Mesh mesh;
  const auto whole = [&](unsigned count) { return static_cast<double>(random() % count); };
  for (int box = 0; box < 10; ++box) {
    const std::size_t first = mesh.positions.size();
    const Vec3 low{whole(4) - 3, whole(4) - 3, whole(4) - 3};
    add_box(mesh, low, low + Vec3{1 + whole(3), 1 + whole(3), 1 + whole(3)});
    const Motion motion{box % 4 == 3 ? random_point(random, 3) : Vec3{}};
    for (Vec3& position : std::span(mesh.positions).subspan(first)) position = motion(position);
    name_the_rest(mesh, fmt::format("box{}", box));
  }
  return mesh;
}

TEST(BakedMesh, IsTheSurfaceOfTheUnionOfItsShells) {
  for (unsigned seed = 0; seed < (kIsOptimised ? 12U : 1U); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Mesh source = heap_of_boxes(random);
    const Baked baked = baked_mesh(source);
    EXPECT_EQ(baked.result.convex_error, 0);
    for (const Mesh* mesh : {&baked.drawn.at("world"), &baked.collision.at("world")}) {
      EXPECT_THAT(open_edges(*mesh), IsEmpty());
      for (std::size_t face = 0; face < mesh->face_count(); ++face) {
        if (length(area_vector(*mesh, face)) < 1e-3) continue;
        EXPECT_EQ(winding_number(source, center_of(*mesh, face) + normalized(area_vector(*mesh, face)) * 1e-5), 0);
      }
      for (int i = 0; i < 60; ++i) {
        const Vec3 point = random_point(random, 3);
        const Vec3 along = normalized(random_point(random, 1));
        const bool is_inside = winding_number(source, point) > 0;
        EXPECT_EQ(winding_number(*mesh, point), is_inside ? 1 : 0);
        EXPECT_EQ(is_solid(baked.tree, point), is_inside);
        EXPECT_EQ(is_in_any(baked.convex.at("world"), point), is_inside);
        if (is_inside) continue;
        EXPECT_NEAR(first_hit(*mesh, point, along).depth, first_hit(source, point, along).depth, 1e-4);
      }
    }
  }
}

TEST(BakedMesh, DropsFacesThatAreBuriedOrPressedTogether) {
  Mesh welded;
  add_box(welded, {0, 0, 0}, {1, 1, 1});
  add_box(welded, {1, 0, 0}, {2, 1, 1});
  add_box(welded, {0.25, 0.25, 0.25}, {0.5, 0.5, 0.5});
  EXPECT_NEAR(drawn_area(welded), 10, 1e-6);
  EXPECT_NEAR(drawn_area(welded, {.keep_hidden = true}), total_area(welded), 1e-6);
  EXPECT_EQ(baked_mesh(welded).result.convex_colliders, 2U);
}

TEST(BakedMesh, KeepsWhatGlassADoorOrAnOpenShellWouldHide) {
  const auto box_in = [](const char* name, float alpha, bool is_open) {
    Mesh mesh;
    add_box(mesh, {1, 1, 1}, {2, 2, 2});
    name_the_rest(mesh, "toy");
    add_box(mesh, {0, 0, 0}, {3, 3, 3});
    if (is_open) {
      mesh.face_starts.pop_back();
      mesh.corners.resize(mesh.face_starts.back());
    }
    name_the_rest(mesh, name, alpha);
    return baked_mesh(mesh);
  };
  EXPECT_NEAR(total_area(box_in("crate", 1, false).drawn.at("world")), 54, 1e-6);
  EXPECT_NEAR(total_area(box_in("crate", 1, true).drawn.at("world")), 51, 1e-6);

  const Baked glass = box_in("case", 0.5F, false);
  EXPECT_NEAR(total_area(glass.drawn.at("world")), 60, 1e-6);
  EXPECT_NEAR(total_area(glass.collision.at("world")), 54, 1e-6);
  EXPECT_FALSE(is_solid(glass.tree, {0.5, 0.5, 0.5}));
  EXPECT_TRUE(is_solid(collision_tree_of(glass.tree).value(), {0.5, 0.5, 0.5}));

  const Baked door = box_in("Door.1", 1, false);
  EXPECT_NEAR(total_area(door.drawn.at("world")), 6, 1e-6);
  EXPECT_NEAR(total_area(door.drawn.at("Door.1")), 54, 1e-6);
  EXPECT_NE(find_door(door.tree, "Door.1"), kNone);
}

TEST(BakedMesh, KeepsTheFurnitureOfARoomHoweverItsWallsAreMade) {
  for (const std::string walls : {"inward", "hollow", "outward"}) {
    SCOPED_TRACE(walls);
    Mesh mesh;
    add_box(mesh, {0, 0, 0}, {8, 4, 4}, walls != "outward");
    if (walls == "hollow") add_box(mesh, {-1, -1, -1}, {9, 5, 5});
    for (const double x : {1, 3, 5}) add_box(mesh, {x, 0, 1}, {x + 1, 1, 2});
    const Baked baked = baked_mesh(mesh);
    EXPECT_NEAR(first_hit(baked.drawn.at("world"), {1.3, 3, 1.5}, {0, -1, 0}).depth, 2, 1e-6);
    EXPECT_NEAR(first_hit(baked.drawn.at("world"), {1.3, 3, 1.5}, {0, 1, 0}).depth, 1, 1e-6);
    EXPECT_FALSE(is_in_any(baked.convex.at("world"), {1.3, 3, 1.5}));
    EXPECT_FALSE(is_solid(baked.tree, {1.3, 3, 1.5}));
    EXPECT_EQ(is_in_any(baked.convex.at("world"), {1.3, 4.1, 1.5}), walls != "outward");
    EXPECT_EQ(baked.warnings.find("most of the model is inside it") != std::string::npos, walls == "outward");
    if (walls == "outward") continue;
    EXPECT_NEAR(total_area(baked.collision.at("world")), total_area(mesh) - 6, 1e-6);
  }
}

TEST(BakedMesh, KeepsARugThatFacesIntoTheFloor) {
  Mesh mesh;
  add_box(mesh, {0, -1, 0}, {4, 0, 4});
  mesh.add_face({{1, 0, 1}, {2, 0, 1}, {2, 0, 2}, {1, 0, 2}});
  EXPECT_NEAR(drawn_area(mesh), total_area(mesh), 1e-6);
}

TEST(BakedMesh, WarnsThatAnOpenShellLeavesNoPointSolid) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {1, 1, 1});
  mesh.add_face({{3, 0, 1}, {4, 0, 1}, {4, 0, 2}, {3, 0, 2}});
  EXPECT_THAT(baked_mesh(mesh).warnings, HasSubstr("face 6 bounds no solid"));
}

TEST(BakedMesh, ClosesTJunctionsAndKeepsWhatCornersCarry) {
  Mesh mesh;
  mesh.add_face({{0, 0, 0}, {3, 0, 0}, {3, 1, 0}, {0, 1, 0}});
  mesh.add_face({{0, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}});
  mesh.add_face({{1, 1, 0}, {3, 1, 0}, {3, 2, 0}, {1, 2, 0}});
  add_box(mesh, {2, 0.25, -1}, {2.5, 0.75, 1});
  for (const Vec3 exact : mesh.positions) {
    const Vec3f point = exact.as<float>();
    mesh.normals.push_back({point.x, point.y, 4});
    mesh.texcoords.push_back({point.x, point.y});
    mesh.colors.push_back({0.25F, 0.25F, 0.25F});
  }
  const Baked baked = baked_mesh(mesh);
  const Mesh& drawn = baked.drawn.at("world");
  EXPECT_GT(t_junctions_in_mesh(triangulate(mesh)), 0U);
  EXPECT_EQ(t_junctions_in_mesh(drawn), 0U);
  EXPECT_NEAR(total_area(drawn), total_area(mesh) - 0.25, 1e-6);
  for (std::size_t corner = 0; corner < drawn.corners.size(); ++corner) {
    const Vec3f point = corner_of(drawn, corner).as<float>();
    EXPECT_GT(length(area_vector(drawn, corner / 3)), 1e-3);
    EXPECT_LT(length(drawn.normals[corner] - normalized(Vec3f{point.x, point.y, 4})), 1e-5);
    EXPECT_LT(length(drawn.texcoords[corner] - Vec2f{point.x, 1 - point.y}), 1e-5);
    EXPECT_NEAR(drawn.colors[corner].g, 0.25, 0.01);
  }
}

TEST(BakedMesh, EmbedsItsImagesAndSeesThroughTheirHoles) {
  const ScratchFolder folder;
  Mesh mesh;
  add_box(mesh, {1, 1, 1}, {2, 2, 2});
  name_the_rest(mesh, "toy");
  add_box(mesh, {0, 0, 0}, {3, 3, 3});
  name_the_rest(mesh, "cage");
  mesh.texcoords.resize(mesh.corners.size());
  mesh.materials[1].texture = "bars.png";
  write_mesh(folder / "model.obj", mesh);
  EXPECT_THAT(Baked(folder / "model.obj").warnings, HasSubstr("bars.png: the image cannot be read"));
  for (const std::uint8_t alpha : std::array<std::uint8_t, 3>{255, 128, 0}) {
    const std::string png =
        encode_indexed_png(2, 1, {"\0\1", 2}, std::array<Rgba, 2>{{{9, 9, 9, 255}, {9, 9, 9, alpha}}});
    folder.write("bars.png", png);
    const Baked baked(folder / "model.obj");
    EXPECT_EQ(baked.image_of("cage"), png);
    EXPECT_EQ(baked.named("materials", "cage")["alphaMode"], (std::array{"MASK", "BLEND", "OPAQUE"}[alpha / 127]));
    EXPECT_NEAR(total_area(baked.drawn.at("world")), alpha == 255 ? 54 : 60, 1e-6);
  }
}

TEST(BakedMesh, CoversACurvedSolidWithinTheCountOfColliders) {
  const Mesh ring = rippled_ring(16);
  const Baked coarse = baked_mesh(ring, {.max_convex = 8, .visibility = false});
  const Baked fine = baked_mesh(ring, {.max_convex = 64, .visibility = false});
  EXPECT_LE(fine.convex.at("world").size(), 64U);
  EXPECT_LT(fine.result.convex_error, coarse.result.convex_error / 2);
  EXPECT_FALSE(is_in_any(fine.convex.at("world"), {}));
  for (const Vec3 position : ring.positions) EXPECT_TRUE(is_in_any(fine.convex.at("world"), position));
  for (const Mesh& part : fine.convex.at("world")) EXPECT_THAT(open_edges(part), IsEmpty());
}

TEST(BakedMesh, LeavesARoomOpenWhenItsFurnitureUsesUpTheColliders) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {70, 4, 70}, true);
  for (int x = 1; x < 67; x += 2) {
    for (int z = 1; z < 67; z += 2) add_box(mesh, {1.0 * x, 0.5, 1.0 * z}, {x + 1.0, 1, z + 1.0});
  }
  const Baked baked = baked_mesh(mesh, {.colliders = Colliders::kConvex, .visibility = false});
  EXPECT_FALSE(is_in_any(baked.convex.at("world"), {35, 2, 35}));
  EXPECT_TRUE(is_in_any(baked.convex.at("world"), {35, -0.1, 35}));
}

TEST(BakedMesh, KeepsTheWallsOfAHallOutOfTheRoomNextToIt) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {100, 9, 20}, true);
  add_box(mesh, {100.3, 0, 0}, {103, 3, 4}, true);
  const std::vector<Mesh> convex = baked_mesh(mesh, {.visibility = false}).convex.at("world");
  for (const Vec3 open : {Vec3{101.6, 1.5, 2}, Vec3{50, 4, 9}}) EXPECT_FALSE(is_in_any(convex, open));
  for (const Vec3 wall : {Vec3{100.1, 1.5, 2}, Vec3{103.1, 1, 1}, Vec3{50, -0.1, 9}})
    EXPECT_TRUE(is_in_any(convex, wall));
}

TEST(BakedMesh, StaysPreciseFarFromTheOriginInOtherUnits) {
  Mesh mesh;
  add_box(mesh, {4e9, 2e9, 0}, {4e9 + 1001, 2e9 + 1002, 1003});
  const Baked baked = baked_mesh(mesh, {.units_per_metre = 1000, .z_is_up = true});
  const Vec3 inside{4e6 + 0.3, 0.5, -2e6 - 0.4};
  EXPECT_NEAR(first_hit(baked.drawn.at("world"), inside, {1, 0, 0}).depth, 0.701, 1e-6);
  EXPECT_NEAR(first_hit(baked.collision.at("world"), inside, {0, 1, 0}).depth, 0.503, 1e-6);
  EXPECT_TRUE(is_solid(baked.tree, inside));
  EXPECT_FALSE(baked.tree.index.empty());
  EXPECT_TRUE(baked_mesh(mesh, {.query_index = false}).tree.index.empty());
}

TEST(BakedMesh, LetsRaysThroughOnlyAShellThatIsClearAllOver) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {1, 1, 1});
  name_the_rest(mesh, "wall");
  add_box(mesh, {2, 0, 0}, {3, 1, 1});
  name_the_rest(mesh, "pane", 0.5F);
  add_box(mesh, {4, 0, 0}, {5, 1, 1});
  name_the_rest(mesh, "crate");
  mesh.face_materials[0] = 1;
  mesh.materials[2].texture = "lost.png";
  mesh.texcoords.resize(mesh.corners.size());
  const Tree tree = baked_mesh(mesh).tree;
  const auto down_at = [](double x) { return Ray{{x, 3, 0.4}, {x, -3, 0.4}}; };
  EXPECT_TRUE(cast_ray(tree, down_at(0.5)));
  EXPECT_FALSE(cast_ray(tree, down_at(2.5)));
  EXPECT_TRUE(cast_ray(tree, down_at(4.5)));
  const Hit pane = cast_ray(tree, down_at(2.5), {.hits_passable = true});
  ASSERT_EQ(pane.kind, HitKind::kHit);
  EXPECT_EQ(tree.text(tree.objects[tree.face_of(tree.fragments[pane.fragment]).object]), "pane");
}

TEST(BakedMesh, GoesByEachGltfMaterialsOwnAlphaModeWhateverItsName) {
  const ScratchFolder folder;
  folder.write("bars.png", encode_indexed_png(2, 1, {"\0\1", 2}, std::array<Rgba, 2>{{{9, 9, 9, 255}, {9, 9, 9, 0}}}));
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {1, 1, 1}, true);
  name_the_rest(mesh, "");
  add_box(mesh, {2, 0, 0}, {3, 1, 1}, true);
  name_the_rest(mesh, "");
  mesh.face_objects.clear();
  mesh.texcoords.resize(mesh.corners.size());
  for (Material& material : mesh.materials) material.texture = "bars.png";
  mesh.materials[0].alpha_mode = AlphaMode::kOpaque;
  mesh.materials[1].alpha_mode = AlphaMode::kMask;
  mesh.materials[1].alpha_cutoff = 0.25F;
  write_mesh(folder / "model.glb", mesh);
  const Baked baked(folder / "model.glb", {.vis = {.cells = VisCells::kOccluders}});
  EXPECT_EQ(baked.json["materials"][0]["alphaMode"], "OPAQUE");
  EXPECT_EQ(baked.json["materials"][1]["alphaCutoff"], 0.25);
  for (const Tree& tree : {baked.tree, with_visibility(build_tree(read_mesh(folder / "model.glb")))}) {
    EXPECT_FALSE(sees(tree, Vec3{0.5, 0.5, 0.5}, Vec3{1.5, 0.5, 0.5}));
    EXPECT_TRUE(sees(tree, Vec3{2.5, 0.5, 0.5}, Vec3{1.5, 0.5, 0.5}));
  }
}

}  // namespace
}  // namespace partita::test
