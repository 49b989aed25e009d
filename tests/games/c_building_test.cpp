// Building and files through the C interface give the bytes that the C++ library gives.
#include <thread>

#include "c_handles.h"
#include "partita/bake.h"
#include "partita/mesh_files.h"
#include "partita/query_index.h"
#include "partita/runtime/lightmap.h"
#include "partita/source.h"
#include "support/files.h"
#include "support/warren.h"

namespace partita::test {
namespace {

std::vector<std::byte> bytes_of(const CTree& tree) {
  std::size_t size = 0;
  EXPECT_EQ(partita_to_bytes(tree.get(), nullptr, 0, &size), PARTITA_TOO_SMALL);
  std::vector<std::byte> bytes(size);
  EXPECT_OK(partita_to_bytes(tree.get(), bytes.data(), size, &size));
  return bytes;
}

bool are_same(const CTree& tree, const TreeView& expected) { return bytes_of(tree) == pbsp_bytes(expected); }

constexpr std::array<float, 9> kTriangle = {0, 0, 0, 1, 0, 0, 0, 1, 0};

PartitaMesh one_triangle() {
  PartitaMesh mesh = partita_default_mesh();
  mesh.positions = kTriangle.data();
  mesh.vertex_count = 3;
  return mesh;
}

TEST(CBuilding, TakesAnInterleavedVertexBufferWithMaterialsAndObjects) {
  struct Vertex {
    Vec3f position;
    Vec3f normal;
    Vec2f texcoord;
    Color color;
  };
  Mesh expected;
  add_box(expected, {100, 0, 0}, {101, 2, 3});
  std::vector<Vertex> vertices;
  for (const Vec3 position : expected.positions) {
    const auto share = static_cast<float>(vertices.size()) / 32;
    vertices.push_back({position.as<float>(), {0, 1, 0}, {share, 1}, {1, share, 0, 1}});
    expected.normals.push_back(vertices.back().normal);
    expected.texcoords.push_back(vertices.back().texcoord);
    expected.colors.push_back(vertices.back().color);
  }
  expected.face_materials = {0, kNone, 0, 0, 0, 0};
  expected.face_objects = {kNone, 0, 0, 0, 0, 0};
  expected.materials = {{"oak", {0.5F, 0.25F, 0, 1}, {0, 0, 1}, "oak.png", true, AlphaMode::kMask}};
  expected.objects = {"crate"};

  const std::vector<std::uint32_t> sizes(6, 4);
  const PartitaMaterial oak{{"oak", 3}, {"oak.png", 7}, {0.5F, 0.25F, 0, 1}, {0, 0, 1}, true, PARTITA_ALPHA_MASK, 0.5F,
                            {}};
  const char* const name = "crate";
  PartitaMesh mesh = partita_default_mesh();
  mesh.vertex_count = mesh.index_count = vertices.size();
  mesh.vertex_stride = sizeof(Vertex);
  mesh.positions = &vertices[0].position.x;
  mesh.normals = &vertices[0].normal.x;
  mesh.texcoords = &vertices[0].texcoord.x;
  mesh.colors = &vertices[0].color.r;
  mesh.indices = expected.corners.data();
  mesh.face_sizes = sizes.data();
  mesh.face_count = 6;
  mesh.face_materials = expected.face_materials.data();
  mesh.face_objects = expected.face_objects.data();
  mesh.materials = &oak;
  mesh.object_names = &name;
  mesh.material_count = mesh.object_count = 1;
  const CTree tree = made_by(partita_build_mesh, &mesh, nullptr, nullptr);
  EXPECT_TRUE(are_same(tree, build_tree(expected)));

  PartitaTreeInfo info;
  PartitaVertices arrays;
  EXPECT_OK(partita_tree_info(tree.get(), &info));
  EXPECT_OK(partita_vertices(tree.get(), &arrays));
  EXPECT_EQ(vector_of(info.box.max), (Vec3{101, 2, 3}));
  ASSERT_EQ(info.fragments, 6);
  for (std::uint32_t i = 0; i < info.fragments; ++i) {
    PartitaFragment fragment;
    EXPECT_OK(partita_fragment(tree.get(), i, &fragment));
    EXPECT_EQ(fragment.material, expected.face_materials[fragment.face]);
    EXPECT_EQ(fragment.object, expected.face_objects[fragment.face]);
    const float* corner = arrays.positions + 3 * fragment.first_vertex;
    const Vec3 place = vector_of(arrays.origin) + Vec3{corner[0], corner[1], corner[2]};
    const auto vertex = static_cast<std::size_t>(arrays.texcoords[2 * fragment.first_vertex] * 32);
    EXPECT_EQ(place, expected.positions[vertex]);
    EXPECT_EQ(dot(vector_of(fragment.plane.normal), place) + fragment.plane.offset, 0);
  }
  PartitaMaterial material;
  PartitaText text;
  EXPECT_OK(partita_material(tree.get(), 0, &material));
  EXPECT_OK(partita_object_name(tree.get(), 0, &text));
  EXPECT_EQ(std::string(material.texture.data, material.texture.size), "oak.png");
  EXPECT_EQ(material.color[1], 0.25F);
  EXPECT_EQ(std::string(text.data, text.size), "crate");
  EXPECT_FAILS(partita_material(tree.get(), PARTITA_NONE, &material), PARTITA_BAD_ARGUMENT, "no such material");
}

TEST(CBuilding, TakesTrianglesOfDoublesWithNoIndices) {
  std::mt19937 random(1);
  const Mesh soup = triangle_soup(random, 40, false);
  PartitaMesh mesh = partita_default_mesh();
  mesh.positions_as_doubles = &soup.positions[0].x;
  mesh.vertex_count = soup.positions.size();
  EXPECT_TRUE(are_same(made_by(partita_build_mesh, &mesh, nullptr, nullptr), build_tree(soup)));
}

TEST(CBuilding, GivesEachOptionItsEffect) {
  const ScratchFolder folder;
  const std::string path = folder / "ring.obj";
  write_mesh(path, rippled_ring(6));
  const auto expect_same = [&](const BuildOptions& expected, auto set) {
    PartitaBuildOptions options = partita_default_build_options();
    set(options);
    EXPECT_TRUE(are_same(made_by(partita_build_file, path.c_str(), &options, nullptr), load_tree(path, expected)));
  };
  expect_same({}, [](auto& /*options*/) {});
  expect_same({.kind = TreeKind::kSolidNode, .triangulate = true, .bounds = BoundsKind::kSphere}, [](auto& options) {
    options.kind = PARTITA_TREE_SOLID_NODE;
    options.triangulate = true;
    options.bounds = PARTITA_BOUNDS_SPHERE;
  });
  expect_same({.strategy = Strategy::kScore, .weights = {3, -1, 2}, .max_candidates = 5}, [](auto& options) {
    options.strategy = PARTITA_STRATEGY_SCORE;
    std::tie(options.balance_weight, options.cut_weight, options.coplanar_weight) = std::tuple(3, -1, 2);
    options.max_candidates = 5;
  });
  expect_same({.kind = TreeKind::kLeaf, .strategy = Strategy::kFewest, .outward_leaves = true}, [](auto& options) {
    options.kind = PARTITA_TREE_LEAF;
    options.strategy = PARTITA_STRATEGY_FEWEST;
    options.outward_leaves = true;
  });
}

TEST(CBuilding, AddsVisibilityAnIndexAndACollisionTreeThatOutliveTheirSource) {
  const std::vector<Wall> room = {{{0, 0}, {8, 0}}, {{8, 0}, {8, 4}, "east"}, {{8, 4}, {0, 4}}, {{0, 4}, {0, 0}}};
  const std::array<PartitaWall, 4> walls = {
      {{0, 0, 8, 0, nullptr}, {8, 0, 8, 4, "east"}, {8, 4, 0, 4, ""}, {0, 4, 0, 0, nullptr}}};
  PartitaBuildOptions solid = partita_default_build_options();
  solid.kind = PARTITA_TREE_SOLID_LEAF;
  CTree tree = made_by(partita_build_walls, walls.data(), walls.size(), &solid, nullptr);

  const std::array<PartitaVec3, 2> ends = {{{4, 0, 0}, {4, 4, 0}}};
  const PartitaDoor gate{"gate", ends.data(), 2};
  PartitaVisOptions vis = partita_default_vis_options();
  vis.doors = &gate;
  vis.door_count = 1;
  tree = made_by(partita_with_visibility, tree.get(), &vis, nullptr);
  const Door door{"gate", {{4, 0, 0}, {4, 4, 0}}};
  const Tree seen = with_visibility(build_tree(room, {.kind = TreeKind::kSolidLeaf}), {}, {&door, 1});
  EXPECT_TRUE(are_same(tree, seen));
  EXPECT_TRUE(are_same(made_by(partita_with_clusters, tree.get(), 2, nullptr), with_clusters(seen, {.count = 2})));

  const Tree planks = load_tree(source_path("examples/planks.obj"));
  const Tree warren = Warren({}).tree();
  PartitaTree* refused = nullptr;
  EXPECT_FAILS(partita_with_collision_tree(c_tree(planks).get(), tree.get(), &refused), PARTITA_BAD_ARGUMENT, "2D");
  tree = made_by(partita_with_query_index, c_tree(planks).get(), nullptr);
  tree = made_by(partita_with_collision_tree, tree.get(), c_tree(warren).get());
  EXPECT_TRUE(are_same(tree, with_collision_tree(with_query_index(planks), warren)));
  tree = made_by(partita_collision_tree, tree.get());
  EXPECT_TRUE(are_same(tree, warren));
}

TEST(CBuilding, RefusesBadArraysAndOptionsWithACause) {
  PartitaTree* tree = nullptr;
  const auto build = [&](auto spoil) {
    PartitaMesh mesh = one_triangle();
    PartitaBuildOptions options = partita_default_build_options();
    spoil(mesh, options);
    return partita_build_mesh(&mesh, &options, nullptr, &tree);
  };
  const std::array<std::uint32_t, 3> indices = {0, 1, 7};
  const std::array<std::uint32_t, 2> sizes = {0xffffffff, 4};
  const std::array<float, 9> not_finite = {0, 0, 0, 1, 0, 0, 0, NAN, 0};
  EXPECT_FAILS(build([](auto& mesh, auto&) { mesh.positions = nullptr; }), PARTITA_BAD_ARGUMENT, "positions");
  EXPECT_FAILS(build([](auto& mesh, auto&) { mesh.vertex_count = 2; }), PARTITA_BAD_ARGUMENT, "3 each");
  EXPECT_FAILS(build([](auto& mesh, auto&) { mesh.vertex_count = SIZE_MAX; }), PARTITA_BAD_ARGUMENT, "2^32");
  EXPECT_FAILS(build([](auto& mesh, auto&) { mesh.vertex_stride = 3; }), PARTITA_BAD_ARGUMENT, "in bytes");
  EXPECT_FAILS(build([&](auto& mesh, auto&) { mesh.positions = not_finite.data(); }), PARTITA_BAD_INPUT, "finite");
  EXPECT_FAILS(build([&](auto& mesh, auto&) { mesh.face_sizes = sizes.data(), mesh.face_count = 2; }),
               PARTITA_BAD_ARGUMENT, "face_sizes");
  EXPECT_FAILS(build([&](auto& mesh, auto&) {
                 mesh.indices = indices.data(), mesh.index_count = 3, mesh.normals = mesh.positions;
               }),
               PARTITA_BAD_INPUT, "face 0");
  EXPECT_FAILS(build([](auto&, auto& options) { options = {}; }), PARTITA_BAD_ARGUMENT, "partita_default_");
  EXPECT_FAILS(build([](auto&, auto& options) { options.kind = 4; }), PARTITA_BAD_ARGUMENT, "`kind`");
  EXPECT_FAILS(build([](auto&, auto& options) { options.kind = PARTITA_TREE_SOLID_LEAF; }), PARTITA_BAD_INPUT,
               "open edge");
  EXPECT_FAILS(partita_build_mesh(nullptr, nullptr, nullptr, &tree), PARTITA_BAD_ARGUMENT, "`mesh` is null");
  EXPECT_FAILS(partita_build_file("absent.obj", nullptr, nullptr, &tree), PARTITA_BAD_INPUT, "absent.obj");
  EXPECT_EQ(tree, nullptr);

  std::thread([] { EXPECT_STREQ(partita_last_error(), ""); }).join();
}

TEST(CBuilding, WarnsShowsProgressAndCancels) {
  std::string warnings;
  PartitaContext context = partita_default_context();
  context.user = &warnings;
  context.on_warning = [](const char* message, void* user) { *static_cast<std::string*>(user) += message; };
  const std::array<std::uint32_t, 6> indices = {0, 1, 2, 0, 1, 1};
  PartitaMesh mesh = one_triangle();
  mesh.indices = indices.data();
  mesh.index_count = indices.size();
  made_by(partita_build_mesh, &mesh, nullptr, &context);
  EXPECT_THAT(warnings, testing::HasSubstr("no area"));

  PartitaTree* tree = nullptr;
  const std::string house = source_path("examples/house.obj");
  context.on_progress = [](const char* /*stage*/, double /*done*/, void* /*user*/) { return false; };
  EXPECT_EQ(partita_build_file(house.c_str(), nullptr, &context, &tree), PARTITA_CANCELLED);
  context.on_progress = [](const char* /*stage*/, double /*done*/, void* /*user*/) -> bool { throw 1; };
  EXPECT_EQ(partita_build_file(house.c_str(), nullptr, &context, &tree), PARTITA_UNEXPECTED);
}

TEST(CBaking, WritesTheFilesThatTheLibraryWrites) {
  const ScratchFolder folder;
  const ScratchFolder other;
  Mesh rooms;
  add_box(rooms, {0, 0, 0}, {4, 5, 6}, true);
  add_box(rooms, {1, 1, 1}, {2, 2, 2});
  const std::string input = folder / "rooms.obj";
  const std::string output = folder / "rooms.glb";
  write_mesh(input, rooms);

  PartitaBakeOptions options = partita_default_bake_options();
  options.units_per_metre = 2;
  options.up = PARTITA_UP_Z;
  options.colliders = PARTITA_COLLIDERS_MESH;
  PartitaBakeResult result;
  EXPECT_OK(partita_bake(input.c_str(), output.c_str(), &options, nullptr, &result));
  bake(input, other / "rooms.glb", {.units_per_metre = 2, .z_is_up = true, .colliders = Colliders::kMesh});
  for (const char* name : {"rooms.glb", "rooms.pbsp"})
    EXPECT_TRUE(contents_of(folder / name) == contents_of(other / name));
  EXPECT_EQ(result.triangles, 24);
  EXPECT_FALSE(read_tree(folder / "rooms.pbsp").index.empty());
  options.query_index = false;
  EXPECT_OK(partita_bake(input.c_str(), output.c_str(), &options, nullptr, &result));
  EXPECT_TRUE(read_tree(folder / "rooms.pbsp").index.empty());
  EXPECT_FAILS(partita_bake(input.c_str(), "rooms.png", nullptr, nullptr, nullptr), PARTITA_BAD_INPUT, "extension");
  EXPECT_FAILS(partita_bake(nullptr, output.c_str(), nullptr, nullptr, nullptr), PARTITA_BAD_ARGUMENT, "`input`");
}

TEST(CLight, IsThatOfTheLibrary) {
  const Tree plain = Warren({}).tree();
  PartitaLightOptions options = partita_default_light_options();
  options.luxel_size = length(plain.info.box.size()) / 16;
  options.sky = 2;
  const CTree lit = made_by(partita_with_lightmaps, c_tree(plain).get(), &options, nullptr);
  const Tree expected = with_lightmaps(plain, {.luxel_size = options.luxel_size, .sky = 2});
  EXPECT_TRUE(are_same(lit, expected));
  PartitaAtlas atlas;
  EXPECT_OK(partita_atlas(lit.get(), &atlas));
  EXPECT_THAT(std::vector(atlas.luxels, atlas.luxels + std::size_t{3} * atlas.width * atlas.height),
              testing::ElementsAreArray(expected.lightmaps.luxels.begin(), expected.lightmaps.luxels.end()));
  const Vec3 point = plain.to_world(plain.vertices[0]);
  PartitaLightSample sample;
  EXPECT_OK(partita_light_at(lit.get(), plain.fragments[0].face, c_vector(point), &sample));
  EXPECT_EQ(sample.light[2], light_at(expected.lightmaps, plain.fragments[0].face, point).z);
  EXPECT_FAILS(partita_light_at(lit.get(), plain.info.input_faces, {}, &sample), PARTITA_BAD_ARGUMENT, "no such face");
}

TEST(CFiles, SaveAndOpenInEachWayAndRefuseDamage) {
  const ScratchFolder folder;
  const std::string path = folder / "cavé.bin";
  const Tree expected = Warren({}).tree();
  EXPECT_OK(partita_save(c_tree(expected).get(), path.c_str()));
  EXPECT_TRUE(are_same(made_by(partita_open, path.c_str()), expected));
  EXPECT_FAILS(partita_save(c_tree(expected).get(), (folder / "no/such").c_str()), PARTITA_BAD_INPUT, "no/such");

  std::vector<std::byte> bytes = pbsp_bytes(expected);
  const std::size_t size = bytes.size();
  EXPECT_TRUE(are_same(made_by(partita_open_in_place, bytes.data(), size), expected));
  bytes.insert(bytes.begin(), std::byte{});
  EXPECT_TRUE(are_same(made_by(partita_open_bytes, bytes.data() + 1, size), expected));

  PartitaTree* tree = nullptr;
  EXPECT_FAILS(partita_open_in_place(bytes.data() + 1, size, &tree), PARTITA_BAD_ARGUMENT, "multiple of 8");
  EXPECT_FAILS(partita_open_bytes(bytes.data() + 1, size - 1, &tree), PARTITA_BAD_INPUT, "cut short");
  EXPECT_FAILS(partita_open_bytes(nullptr, 0, &tree), PARTITA_BAD_INPUT, "not a .pbsp");
  bytes[size / 2] ^= std::byte{1};
  EXPECT_FAILS(partita_open_bytes(bytes.data() + 1, size, &tree), PARTITA_BAD_INPUT, "checksum");
}

}  // namespace
}  // namespace partita::test
