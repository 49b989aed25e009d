#include "formats/quake/bsp.h"

#include <limits>

#include "formats/quake/map.h"
#include "samples.h"

namespace partita::quake {
namespace {

Bsp small_level() {
  Bsp bsp;
  bsp.entities = "{\n}\n";
  bsp.planes = {{{0, 0, 1}, 8, 2}};
  bsp.textures = {Miptex::parse(miptex_bytes("brick", 'a'), "", ""), std::nullopt,
                  Miptex("a_name_that_is_long", 16, 32)};
  bsp.vertices = {{0, 0, 8}, {0, 1, 8}, {1, 0, 8}};
  bsp.visibility = {1};
  bsp.nodes = {{0, {1, ~0}, {{-1.5F, 0, 0}, {1.5F, 1, 8}}, {0, 1}}, {0, {~1, ~0}, {}, {}}};
  bsp.texinfos = {{{{{{1, 0, 0}, 3}, {{0, 1, 0}, 4}}}, 2, 0}};
  bsp.faces = {{0, 0, {0, 3}, 0, {0, 255, 255, 255}, 0}};
  bsp.lighting = {1, 2, 3, 4, 5};
  bsp.clipnodes = {{0, {1, 1}}, {0, {kEmpty, kSolid}}};
  bsp.leaves = {{}, {kEmpty, 0, {}, {0, 1}, {}}};
  bsp.marksurfaces = {0};
  bsp.edges = {{}, {{0, 1}}, {{1, 2}}, {{0, 2}}};
  bsp.surfedges = {1, 2, -3};
  bsp.models = {{{}, {}, {0, 0, kEmpty, 0}, 1, {0, 1}}};
  bsp.extensions = {{"RGBLIGHTING", {7, 8, 9}}, {"EMPTY", {}}};
  return bsp;
}

Bsp reread(const Bsp& bsp) { return parse_bsp("a.bsp", format_bsp("a.bsp", bsp)); }

std::string_view lump_in(std::string_view file, std::size_t lump) {
  std::array<std::uint32_t, 2> entry{};
  std::memcpy(entry.data(), &file[4 + 8 * lump], 8);
  return file.substr(entry[0], entry[1]);
}

TEST(QuakeBsp, KeepsMissingTexturesAndExtensions) {
  const test::ScratchFolder folder;
  write_bsp(folder / "a.bsp", small_level());
  const Bsp bsp = read_bsp(folder / "a.bsp");
  EXPECT_EQ(bsp.extensions, small_level().extensions);
  ASSERT_EQ(bsp.textures.size(), 3);
  EXPECT_EQ(bsp.textures[0].value().bytes(), miptex_bytes("brick", 'a'));
  EXPECT_FALSE(bsp.textures[1]);
  EXPECT_EQ(bsp.textures[2].value().bytes(), padded("a_name_that_is_", 16) + words({16, 32, 0, 0, 0, 0}));
  EXPECT_EQ(bsp.textures[2].value().pixels(), "");

  const std::string file = bytes_in(folder / "a.bsp");
  const auto end = static_cast<std::uint32_t>(lump_in(file, 14).data() + 64 - file.data());
  EXPECT_EQ(file.substr(end), "BSPX" + words({2}) + padded("EMPTY", 24) + words({end + 72, 0}) +
                                  padded("RGBLIGHTING", 24) + words({end + 72, 3, 0x090807}));
}

TEST(QuakeBsp, RoundsBoundsOutwardsOnlyInBsp29) {
  Bsp bsp = small_level();
  EXPECT_EQ(reread(bsp).nodes[0].bounds.min.x, -2);
  EXPECT_EQ(reread(bsp).nodes[0].bounds.max.x, 2);
  bsp.format = BspFormat::kBsp2;
  EXPECT_EQ(reread(bsp).nodes[0].bounds.min.x, -1.5);
}

TEST(QuakeBsp, Reads2psbAsBsp2) {
  Bsp bsp = small_level();
  bsp.format = BspFormat::kBsp2;
  bsp.extensions.clear();
  bsp.nodes[0].bounds = {{-2, 0, 0}, {2, 1, 8}};
  const std::string wide = format_bsp("a.bsp", bsp);
  const std::string nodes = words({0, 1, ~0U, 0xfffe, 2 << 16, 8 << 16 | 1, 0, 1, 0, ~1U, ~0U, 0, 0, 0, 0, 0});
  const std::string leaves = words({~1U, ~0U, 0, 0, 0, 0, 0, 0, ~0U, 0, 0, 0, 0, 0, 1, 0});
  const auto end = static_cast<std::uint32_t>(wide.size());
  std::string early = "2PSB" + wide.substr(4) + nodes + leaves;
  early.replace(4 + 8 * 5, 8, words({end, 64})).replace(4 + 8 * 10, 8, words({end + 64, 64}));
  EXPECT_EQ(format_bsp("a.bsp", parse_bsp("a.bsp", early)), wide);
}

TEST(QuakeBsp, ReadsTheFaultyTexturesThatEnginesLoad) {
  Bsp bsp = small_level();
  bsp.textures[2] = bsp.textures[0];
  std::string file = format_bsp("a.bsp", bsp);
  file.replace(file.find("brick") + 16, 4, words({0}));
  file.replace(4 + 8 * 2 + 4, 4, words({16 + 380 + 40 + 200}));
  const Bsp result = parse_bsp("a.bsp", file);
  EXPECT_EQ(result.textures[0].value().bytes(), padded("brick", 16) + words({0, 16, 0, 0, 0, 0}));
  EXPECT_EQ(result.textures[2].value().pixels(), padded(std::string(200, 'a'), 256));
}

TEST(QuakeBsp, UsesAllSixteenBitsOfAChild) {
  Bsp bsp = small_level();
  bsp.nodes.resize(60000, bsp.nodes[1]);
  bsp.leaves.resize(5535);
  bsp.clipnodes.resize(65520, bsp.clipnodes[1]);
  bsp.nodes[1].children = {59999, ~5534};
  bsp.clipnodes[0].children = {65519, kLowestContents};
  const Bsp result = reread(bsp);
  EXPECT_EQ(result.nodes[1].children, bsp.nodes[1].children);
  EXPECT_EQ(result.clipnodes[0].children, bsp.clipnodes[0].children);
}

struct LevelChange {
  std::string_view message;
  void (*apply)(Bsp&);
};

TEST(QuakeBsp, NamesTheCountThatOverflowsBsp29) {
  EXPECT_FALSE(bsp29_overflow(small_level()));
  for (const LevelChange& change : std::initializer_list<LevelChange>{
           {"65536 vertices", [](Bsp& b) { b.vertices.resize(65536); }},
           {"65536 faces", [](Bsp& b) { b.faces.resize(65536); }},
           {"65536 marksurfaces", [](Bsp& b) { b.marksurfaces.resize(65536); }},
           {"32768 leaves", [](Bsp& b) { b.leaves.resize(32768); }},
           {"65536 nodes and leaves", [](Bsp& b) { b.nodes.resize(65534, b.nodes[1]); }},
           {"65521 clipnodes, but BSP29 holds 65520; use BSP2",
            [](Bsp& b) { b.clipnodes.resize(65521, b.clipnodes[1]); }},
           {"32768 texinfos", [](Bsp& b) { b.texinfos.resize(32768); }},
           {"40000 planes", [](Bsp& b) { b.planes.resize((b.faces[0].plane = 39999) + 1); }},
           {"40000 edges", [](Bsp& b) { b.surfedges.resize(b.faces[0].surfedges.count = 40000); }},
           {"32768 units", [](Bsp& b) { b.leaves[1].bounds.max.y = 32767.5; }},
           {"32768 units", [](Bsp& b) { b.nodes[1].bounds.min.z = -32768.5; }}}) {
    Bsp bsp = small_level();
    change.apply(bsp);
    EXPECT_THAT(test::error_from([&] { return reread(bsp); }), testing::HasSubstr(change.message));
    bsp.format = BspFormat::kBsp2;
    EXPECT_EQ(test::error_from([&] { return reread(bsp); }), "");
  }
}

TEST(QuakeBsp, NamesTheLumpAndRecordAtFault) {
  for (const LevelChange& change : std::initializer_list<LevelChange>{
           {"planes, record 0: has the unknown type", [](Bsp& b) { b.planes[0].type = 6; }},
           {"vertices, record 2: holds", [](Bsp& b) { b.vertices[2].y = std::numeric_limits<float>::infinity(); }},
           {"texinfos, record 0: refers to texture 3, but there are 3", [](Bsp& b) { b.texinfos[0].texture = 3; }},
           {"edges, record 1: refers to vertex 3", [](Bsp& b) { b.edges[1].vertices[1] = 3; }},
           {"surfedges, record 2: refers to edge 4", [](Bsp& b) { b.surfedges[2] = -4; }},
           {"faces, record 0: refers to plane 1", [](Bsp& b) { b.faces[0].plane = 1; }},
           {"faces, record 0: refers to texinfo 1", [](Bsp& b) { b.faces[0].texinfo = 1; }},
           {"faces, record 0: refers to 3 surfedges", [](Bsp& b) { b.faces[0].surfedges.first = 0xffffffff; }},
           {"faces, record 0: refers to lighting byte 5", [](Bsp& b) { b.faces[0].light_offset = 5; }},
           {"marksurfaces, record 0: refers to face 1", [](Bsp& b) { b.marksurfaces[0] = 1; }},
           {"leaves, record 1: has the unknown contents 0", [](Bsp& b) { b.leaves[1].contents = 0; }},
           {"leaves, record 1: refers to visibility byte -2", [](Bsp& b) { b.leaves[1].visibility_offset = -2; }},
           {"leaves, record 1: refers to 2 marksurfaces", [](Bsp& b) { b.leaves[1].marksurfaces.count = 2; }},
           {"nodes, record 1: refers to leaf 2", [](Bsp& b) { b.nodes[1].children[0] = ~2; }},
           {"nodes, record 0: refers to 2 faces", [](Bsp& b) { b.nodes[0].faces.count = 2; }},
           {"nodes, record 0: its child, node 1, already", [](Bsp& b) { b.nodes[0].children[1] = 1; }},
           {"nodes, record 1: its child 0 leads back", [](Bsp& b) { b.nodes[1].children[0] = 0; }},
           {"clipnodes, record 1: its child 1 leads back", [](Bsp& b) { b.clipnodes[1].children[1] = 1; }},
           {"clipnodes, record 1: refers to clipnode 2", [](Bsp& b) { b.clipnodes[1].children[1] = 2; }},
           {"models, record 0: refers to node 2", [](Bsp& b) { b.models[0].roots[0] = 2; }},
           {"models, record 0: refers to clipnode 3", [](Bsp& b) { b.models[0].roots[2] = 3; }},
           {"models, record 0: refers to 2 leaves", [](Bsp& b) { b.models[0].leaf_count = 2; }},
           {"models: there is none", [](Bsp& b) { b.models.clear(); }},
           {"the name is over 23 bytes", [](Bsp& b) { b.extensions[std::string(24, 'A')]; }}}) {
    Bsp bsp = small_level();
    change.apply(bsp);
    EXPECT_THAT(test::error_from([&] { return reread(bsp); }), testing::HasSubstr(change.message));
  }
}

TEST(QuakeBsp, SaysWhatIsWrongWithAFile) {
  const auto error_of = [](std::string_view bytes) {
    return test::error_from([&] { return parse_bsp("a.bsp", bytes); });
  };
  std::string file = format_bsp("a.bsp", small_level());
  EXPECT_THAT(error_of(file.substr(0, 140)), testing::HasSubstr("a.bsp: planes: needs 20 bytes at offset 132"));
  file[lump_in(file, 11).data() - file.data()] = 9;
  EXPECT_THAT(error_of(file), testing::HasSubstr("marksurfaces, record 0: refers to face 9"));
  file[16] = 21;
  EXPECT_THAT(error_of(file), testing::HasSubstr("planes: 21 bytes are not a whole number of 20-byte records"));
  EXPECT_THAT(error_of(words({30})), testing::HasSubstr("Half-Life"));
  EXPECT_THAT(error_of("{\n"), testing::HasSubstr("is not a Quake level"));
}

TEST(QuakeBsp, GivesOnlyErrorsForDamagedBytes) {
  Bsp level = small_level();
  for (const BspFormat format : {BspFormat::kBsp29, BspFormat::kBsp2}) {
    level.format = format;
    expect_only_errors_from_damage(format_bsp("a.bsp", level), [](Buffer<char> bytes) {
      Bsp bsp = parse_bsp("a.bsp", {bytes.data(), bytes.size()});
      bsp.format = bsp29_overflow(bsp) ? BspFormat::kBsp2 : BspFormat::kBsp29;
      EXPECT_EQ(test::error_from([&] { return reread(bsp); }), "");
    });
  }
}

TEST(QuakeBsp, RewritesRealLevelsWithTheSameLumpsDirectlyAndThroughBsp2) {
  SKIP_WITHOUT(quake_corpus());
  for (const std::filesystem::path& path : corpus_files("reference", ".bsp")) {
    SCOPED_TRACE(path);
    const std::string original = bytes_in(path);
    Bsp bsp = read_bsp(path);
    const BspFormat format = bsp.format;
    EXPECT_EQ(bsp29_overflow(bsp).has_value(), format == BspFormat::kBsp2);
    EXPECT_TRUE(format_entities(parse_entities(path, bsp.entities)) == bsp.entities);
    const std::string direct = format_bsp(path, bsp);
    for (std::size_t lump = 0; lump < 15; ++lump) EXPECT_TRUE(lump_in(direct, lump) == lump_in(original, lump)) << lump;

    bsp.format = BspFormat::kBsp2;
    bsp = reread(bsp);
    EXPECT_EQ(bsp.format, BspFormat::kBsp2);
    bsp.format = format;
    EXPECT_TRUE(format_bsp(path, bsp) == direct);
  }
}

// A round trip cannot tell if two fields of one size have changed places.
TEST(QuakeBsp, PutsTheCornersOfRealFacesOnTheirPlanesAndInsideTheirNodes) {
  SKIP_WITHOUT(quake_corpus());
  for (const char* name : {"reference/dm4.bsp", "reference/tcj_rabbit.bsp"}) {
    const Bsp bsp = read_bsp(quake_corpus() / name);
    std::size_t corners = 0;
    for (const BspNode& node : bsp.nodes) {
      for (const BspFace& face : std::span(bsp.faces).subspan(node.faces.first, node.faces.count)) {
        for (const std::int32_t edge : std::span(bsp.surfedges).subspan(face.surfedges.first, face.surfedges.count)) {
          const Vec3f corner = bsp.vertices[bsp.edges[std::abs(edge)].vertices[edge < 0 ? 1 : 0]];
          ASSERT_NEAR(dot(corner, bsp.planes[face.plane].normal), bsp.planes[face.plane].distance, 0.1);
          ASSERT_TRUE(corner.z > node.bounds.min.z - 1 && corner.z < node.bounds.max.z + 1);
          ++corners;
        }
      }
    }
    EXPECT_EQ(corners, bsp.surfedges.size());
  }
}

}  // namespace
}  // namespace partita::quake
