#include <meshoptimizer.h>

#include "formats/doom/fields.h"
#include "formats/gltf/uri.h"
#include "formats/quake/wad.h"
#include "partita/mesh_files.h"
#include "partita/quake_compile.h"
#include "pipelines/doom/nodes.h"
#include "seeds.h"
#include "support/doom_art.h"
#include "support/doom_maps.h"
#include "support/quake_maps.h"
#include "support/scratch.h"

namespace partita::fuzz {
namespace {

using Seeds = std::vector<Seed>;

constexpr auto kTypedSeeds = std::to_array<std::array<const char*, 2>>({
    {"obj", "v 0 0 0 255 0 0\r\nv 1 0 \\\r\n0\nv 0 1 0 1\nvn 0 0 1\ng a b\ns 1\nf -1//1 -2//1 -3//1 # c\nl 1 2\np 3\n"},
    {"mtl", "newmtl a\nKd spectral a\nKe 1\nd -halo 1\nTr 0\nmap_Kd -s 2e30 2 1 -o 1 -clamp on C:\\maps\\a b.png\n"},
    {"stl",
     "solid a\ncolor 1 1 1\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n"
     "endfacet\nendsolid a\n"},
    {"ply",
     "ply\nformat ascii 1.0\ncomment TextureFile a.png\nelement vertex 3\nproperty float x\nproperty short y\n"
     "property char z\nelement face 1\nproperty list uchar int vertex_index\nproperty list uchar float texcoord\n"
     "property ushort red\nelement tristrips 1\nproperty list int int vertex_indices\nend_header\n"
     "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 1 9\n5 0 1 2 0 -1\n"},
    {"off", "STCNOFF 3 1 0\n0 0 0 0 0 1 255 0 0 9 0 0\n1 0 0 0 0 1 1 1\n0 1 0 0 0 1 0 1\n3 0 1 2\n"},
    {"off", "OFF\n# a\n3 3 0\n0 0 0\n1 0 0\n0 1e3 0\n3 0 1 2 .5 1 1 1\n2 0 1\n3 2 1 0 7\n"},
    {"walls", "# x1 y1 x2 y2\n0 0 4 0 south wall # a\r\n4 0 +4 3e1\n"},
    {"map",
     "// a\n{\"a\" \"b \\\"c\\\"\" {\n(0 0 0) (1 0 0) (0 1 0) \"a b\" [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 0 0 0\n"
     "( 0 0 1.5 ) ( 1 0 0 ) ( 0 1 0 ) {c 0 0 0 1 1 //TX1\n}}\n; d\n"},
    {"prt", "PRT2\n3\n2\n1\n3 0 1 (0 0 0) (1 0 0) (0 1.5 0)\n0 2 -1\n1 -1\n"},
    {"texinfo", R"({"0": {"no_dirt": true, "phong_angle": 89.0, "minlight_color": [1, 0.5, 0]}, "3": {"a": false}})"},
    {"udmf",
     R"(namespace = "doom"; /* a */ thing { x = 0x10; y = -1.5; angle = 90; type = 1; } other { a = "\""; } // b
vertex { x = 0; y = 0; } linedef // 0
{ v1 = 0; v2 = 0; special = 1; arg0 = 2; blocking = true; twosided = false; } sidedef { sector = 0; offsetx = 1;
texturetop = "A"; } sector { heightfloor = 1; texturefloor = "B"; lightlevel = 9; id = 1; })"},
});

/// Follows the buffers: one of plain data, and the same under meshopt.
constexpr const char* kGltfScene = R"("asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
"nodes":[{"mesh":0,"children":[1],"rotation":[0,0,1,1],"scale":[-1,2,1e30],
"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":1}}}},
{"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],"extensions":{"KHR_lights_punctual":{"light":0}}}],
"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","range":2,"spot":{"innerConeAngle":0.1}}]}},
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"mode":5,"indices":2,"material":0}]}],
"materials":[{"alphaMode":"MASK","pbrMetallicRoughness":{"baseColorTexture":{"index":0,
"extensions":{"KHR_texture_transform":{"scale":[2,1],"rotation":1}}}}}],
"textures":[{"source":0}],"images":[{"bufferView":0}],
"accessors":[{"bufferView":1,"componentType":5126,"count":3,"type":"VEC3"},
{"componentType":5122,"normalized":true,"count":3,"type":"VEC3",
"sparse":{"count":1,"indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":0,"byteOffset":12}}},
{"bufferView":0,"byteOffset":0,"componentType":5123,"count":4,"type":"SCALAR"}],)";

std::string gltf_with_extensions() {
  constexpr std::array<float, 9> kPoints{0, 0, 0, 1, 0, 0, 0, 1, 0};
  Bytes coded(meshopt_encodeVertexBufferBound(3, 12));
  coded.resize(meshopt_encodeVertexBuffer(coded.data(), coded.size(), kPoints.data(), 3, 12));
  return fmt::format(R"({{{}"buffers":[{{"uri":"{}"}},{{"uri":"{}"}}],"bufferViews":[{{"buffer":0,"byteLength":24}},
{{"buffer":0,"byteStride":12,"extensions":{{"EXT_meshopt_compression":{{"buffer":1,"byteLength":{},"byteStride":12,
"count":3,"mode":"ATTRIBUTES","filter":"NONE"}}}}}}]}})",
                     kGltfScene, to_data_uri("a", Bytes(24)), to_data_uri("a", coded), coded.size());
}

void add_meshes(const test::ScratchFolder& folder, Seeds& seeds) {
  Mesh mesh;
  mesh.face_materials = mesh.face_objects = {0, 1};
  mesh.objects = {"a", "b"};
  mesh.add_face({{0, 0, 0}, {1, 0, 0}, {0, 1.5, 0}});
  mesh.add_face({{0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}});
  mesh.materials = {{"a", {1, 0, 0, 0.5F}, {2, 1, 0}, "a.png"}, {"b"}};
  mesh.normals.assign(mesh.corners.size(), {0, 0, 1});
  mesh.texcoords.assign(mesh.corners.size(), {0.5F, 1});
  mesh.colors.assign(mesh.corners.size(), {});
  for (const std::string format : {"obj", "stl", "ply", "glb"}) {
    write_mesh(folder / ("a." + format), mesh);
    seeds.push_back({format == "glb" ? "gltf" : format, test::contents_of(folder / ("a." + format))});
  }
  seeds.push_back({"mtl", test::contents_of(folder / "a.mtl")});
  seeds.push_back({"gltf", gltf_with_extensions()});
}

void add_quake_files(const test::ScratchFolder& folder, Seeds& seeds) {
  std::vector<quake::Miptex> textures;
  for (const char* name : {"wall", "sky1", "+0a"}) textures.emplace_back(name, 16, 16, std::string(256, 'a'));
  seeds.push_back({"texture-wad", format_wad(textures)});
  folder.write("a.wad", seeds.back().bytes);

  test::Draft draft = test::room({0, 0, 0}, {80, 80, 80});
  draft.entities[0].pairs = R"("wad" "a.wad")";
  draft.add("func_group", {test::cuboid({0, 0, 0}, {16, 80, 16}, "sky1")}, R"("_phong" "1")");
  draft.add("func_wall", {test::cuboid({64, 64, 0}, {80, 80, 16}, "+0a")});
  draft.place("light", {40, 40, 60}, R"("_color" "1 0 0" "targetname" "a")");
  seeds.push_back({"map", draft.text()});
  folder.write("a.map", draft.text());
  for (const bool is_wide : {false, true}) {
    quake::compile(folder / "a.map", folder / "a.bsp", {.qbsp = {.bsp2 = is_wide}, .light = {.bspx_lit = is_wide}});
    seeds.push_back({"bsp", test::contents_of(folder / "a.bsp")});
  }
  seeds.push_back({"prt", test::contents_of(folder / "a.prt")});

  std::string pak = "PACK";
  put(pak, 12, 64, std::array<char, 56>{"gfx/palette.lmp"}, 76, 768, std::array<char, 768>{});
  seeds.push_back({"pak", pak});
}

void add_doom_files(Seeds& seeds) {
  using doom::GlNodes;
  using doom::PlainNodes;
  const test::DoomSketch hall = test::platform_hall(1, 1);
  const auto add_built = [&](doom::Wad wad, const doom::NodesOptions& options) {
    add_nodes(wad, options);
    seeds.push_back({"doom-maps", wad_bytes(wad)});
  };
  add_built(hall.wad(), {PlainNodes::kVanilla, GlNodes::kLumps});
  add_built(hall.wad(), {PlainNodes::kDeep, GlNodes::kV5});
  add_built(hall.wad(), {PlainNodes::kXnod, GlNodes::kXgln, true});
  add_built(test::udmf_wad(hall.text()), {.gl = GlNodes::kXgl3});
  seeds.push_back({"udmf", hall.text()});

  doom::Wad game = test::small_game();
  game.lumps.insert(game.lumps.end(), {doom::make_lump("F_START"), doom::make_lump("FLOOR", std::string(4096, 'a'))});
  seeds.push_back({"doom-art", wad_bytes(game)});
  seeds.push_back({"doom-art", wad_bytes(test::small_game())});
}

}  // namespace

std::vector<Seed> seed_files() {
  Seeds seeds;
  for (const auto& [parser, text] : kTypedSeeds) seeds.push_back({parser, text});
  const test::ScratchFolder folder;
  add_meshes(folder, seeds);
  add_quake_files(folder, seeds);
  add_doom_files(seeds);
  return seeds;
}

}  // namespace partita::fuzz
