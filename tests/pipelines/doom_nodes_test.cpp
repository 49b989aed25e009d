#include <gmock/gmock.h>

#include <set>

#include "pipelines/doom/map_rebuild.h"
#include "pipelines/doom/nodes.h"
#include "support/doom_maps.h"
#include "support/files.h"
#include "support/process.h"
#include "support/simd_targets.h"

namespace partita::doom {
namespace {

using test::DoomSketch;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A built WAD's first map, read back.
struct BuiltMap {
  explicit BuiltMap(Wad source, NodesOptions options = {.gl = GlNodes::kAuto}) : wad(std::move(source)) {
    options.reject = RejectTable::kZero;
    counts =
        add_nodes(wad, options, {.on_warning = [&](std::string_view text) { warnings.emplace_back(text); }}).maps[0];
    const MapLumps lumps = find_maps(wad)[0];
    map = read_map(lumps);
    for (const NodeKind kind : {NodeKind::kPlain, NodeKind::kGl}) {
      if (const auto tree = read_tree(lumps, map, kind)) trees.push_back(*tree);
    }
  }

  [[nodiscard]] std::vector<std::string> faults() const {
    const test::ScratchFolder folder;
    return wad_faults(folder.write("built.wad", wad_bytes(wad)));
  }

  [[nodiscard]] std::uint32_t sector_at(const NodeTree& tree, Point at) const {
    const Seg& seg = tree.segs[tree.subsectors[tree.subsector_at(at)].first];
    return map.sector_of(map.lines.at(seg.line), seg.side);
  }

  Wad wad;
  std::vector<std::string> warnings;
  MapCounts counts;
  Map map;
  std::vector<NodeTree> trees;
};

/// By the nearest line to the east.
std::uint32_t sector_by_ray(const Map& map, Point at) {
  std::pair<double, std::uint32_t> nearest{1e9, kNoIndex};
  for (const Linedef& line : map.lines) {
    const Point a = map.vertices[line.vertices[0]];
    const Point b = map.vertices[line.vertices[1]];
    const double distance = a.x + (b.x - a.x) * (at.y - a.y) / (b.y - a.y) - at.x;
    if ((a.y > at.y) != (b.y > at.y) && distance > 0)
      nearest = std::min(nearest, {distance, map.sector_of(line, a.y > b.y ? 0 : 1)});
  }
  return nearest.second;
}

/// The loops tile `area`, and each edge but a wall has a partner on the same two vertices.
void expect_watertight(const NodeTree& tree, const Map& map, double area) {
  double sum = 0;
  for (const Seg& seg : tree.segs) {
    const Point a = tree.vertices[seg.vertices[0]];
    const Point b = tree.vertices[seg.vertices[1]];
    sum += (a.y * b.x - a.x * b.y) / 2;
    if (seg.line != kNoIndex && map.lines[seg.line].sides[1] == kNoIndex) continue;
    ASSERT_NE(seg.partner, kNoIndex) << fmt::format("{} {} to {} {}, line {}", a.x, a.y, b.x, b.y, seg.line);
    ASSERT_THAT(tree.segs[seg.partner].vertices, ElementsAre(seg.vertices[1], seg.vertices[0]));
  }
  EXPECT_NEAR(sum, area, 0.1);
}

TEST(DoomNodes, FindEachPointsSectorInEveryFormat) {
  const std::vector<std::pair<NodesOptions, std::vector<std::string>>> cases = {
      {{.gl = GlNodes::kAuto}, {"vanilla", "GL v2"}},
      {{.plain = PlainNodes::kDeep, .gl = GlNodes::kV5}, {"DeePBSP", "GL v5"}},
      {{.plain = PlainNodes::kXnod, .gl = GlNodes::kAuto, .strategy = NodeStrategy::kBest}, {"XNOD", "XGLN"}},
      {{PlainNodes::kXnod, GlNodes::kXgl2, true, true}, {"ZNOD", "ZGL2"}},
      {{PlainNodes::kNone, GlNodes::kXgl3}, {"XGL3"}},
      {{.compress_gl = true}, {"ZGL3"}}};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const bool is_text = i + 1 == cases.size();
    const DoomSketch hall = test::platform_hall(5, i, is_text ? 1.0 / 1024 : 1);
    const BuiltMap built(is_text ? test::udmf_wad(hall.text()) : hall.wad(), cases[i].first);
    EXPECT_EQ(built.counts.node_formats, cases[i].second);
    EXPECT_THAT(built.warnings, IsEmpty());
    EXPECT_THAT(built.faults(), IsEmpty());
    ASSERT_EQ(built.trees.size(), cases[i].second.size());
    expect_watertight(built.trees.back(), built.map, 640 * 640);
    Random random(i);
    for (int k = 0; k < 500; ++k) {
      const Point at{random.below(640) + 0.3137, random.below(640) + 0.7213};
      for (const NodeTree& tree : built.trees) ASSERT_EQ(built.sector_at(tree, at), sector_by_ray(hall.map, at));
    }
  }
}

TEST(DoomNodes, GiveOneConvexRoomNoNodeAndRightSegs) {
  DoomSketch room;
  room.loop({{0, 0}, {0, 64}, {64, 0}}, 0);
  const NodeTree tree = BuiltMap(room.wad()).trees[0];
  EXPECT_THAT(tree.nodes, IsEmpty());
  ASSERT_EQ(tree.segs.size(), 3);
  for (const Seg& seg : tree.segs) EXPECT_EQ(seg.angle, (std::array{0x4000, 0xE000, 0x8000}[seg.line]));
}

TEST(DoomNodes, BendASplitLineByAtMostHalfAUnit) {
  DoomSketch hall = test::platform_hall(6, 1);
  for (int i = 1; i < 10; ++i) hall.line({1, 71.0 * i}, {767, 768 - 53.0 * i}, 0, 0);
  const BuiltMap built(hall.wad(), {});
  const NodeTree& tree = built.trees[0];
  ASSERT_GT(tree.vertices.size(), hall.map.vertices.size() + 20);
  for (const Seg& seg : tree.segs) {
    const Point a = tree.vertices[built.map.lines[seg.line].vertices[seg.side]];
    const Point b = tree.vertices[built.map.lines[seg.line].vertices[1 - seg.side]];
    const Point at = tree.vertices[seg.vertices[0]];
    EXPECT_LE(std::abs((b.x - a.x) * (at.y - a.y) - (b.y - a.y) * (at.x - a.x)), std::hypot(b.x - a.x, b.y - a.y) / 2);
    EXPECT_NEAR(seg.offset, std::hypot(at.x - a.x, at.y - a.y), 0.5);
  }
}

TEST(DoomNodes, SurviveAnyHeapOfLines) {
  for (std::uint64_t seed = 0; seed < (test::kIsOptimised ? 100 : 20); ++seed) {
    // Few places make lines overlap and meet; the largest step makes them too long for a node's record.
    const double step = std::array{1.0, 37.0, 1.0 / 65536, 9362.0, 0.377}[seed % 5];
    Random random(seed);
    const auto place = [&] {
      return Point{(random.below(8) - 3.5) * step + 0.5, (random.below(8) - 3.5) * step + 0.5};
    };
    DoomSketch heap;
    for (int i = 0; i < 25; ++i)
      heap.line(place(), place(), random.below(3), random.below(2) == 0 ? kNoIndex : random.below(3));
    const BuiltMap built(step == std::floor(step) && step < 100 ? heap.wad() : test::udmf_wad(heap.text()));
    ASSERT_THAT(built.faults(), IsEmpty()) << seed;
    for (const NodeTree& tree : built.trees) {
      for (const Subsector& subsector : tree.subsectors) {
        std::set<std::uint32_t> sectors;
        ASSERT_NE(tree.segs[subsector.first].line, kNoIndex);
        for (const Seg& seg : std::span(tree.segs).subspan(subsector.first, subsector.count)) {
          if (seg.line != kNoIndex) sectors.insert(built.map.sector_of(built.map.lines[seg.line], seg.side));
        }
        ASSERT_EQ(sectors.size(), 1) << seed;
      }
    }
  }
}

TEST(DoomNodes, FollowLinesTooLongForANodesRecord) {
  DoomSketch field;
  Random random(1);
  const auto anywhere = [&] { return random.below(60'000) - 30'000.0; };
  for (int i = 0; i < 10; ++i) {
    field.line({-31'001, anywhere()}, {32'000, anywhere()}, 0, 0);
    field.line({anywhere(), 32'000}, {anywhere(), -31'001}, 0, 0);
  }
  EXPECT_THAT(BuiltMap(field.wad(), {PlainNodes::kXnod, GlNodes::kAuto}).faults(), IsEmpty());
}

TEST(DoomNodes, WarnOfEachFlawByMapAndLine) {
  DoomSketch room;
  room.box({0, 0}, {256, 256}, 0);
  room.line({9, 9}, {9, 9}, 0);
  room.line({20, 20}, {60, 60}, 0, 0);
  room.line({20, 60}, {60, 20}, 0, 0);
  room.line({0, 10}, {0, 90}, 1);
  EXPECT_THAT(BuiltMap(room.wad()).warnings,
              ElementsAre("MAP01: line 4 has no length", "MAP01: lines 5 and 6 cross", "MAP01: lines 0 and 7 overlap",
                          "MAP01: sector 1 is not closed at line 7"));
  EXPECT_THAT(BuiltMap(DoomSketch().wad()).warnings, ElementsAre(HasSubstr("gets no nodes")));
}

TEST(DoomNodes, KeepASelfReferencingSectorInsideItsLines) {
  DoomSketch room;
  room.box({0, 0}, {256, 256}, 0);
  room.box({64, 64}, {192, 192}, 1, 1);
  const BuiltMap built(room.wad());
  EXPECT_THAT(built.faults(), IsEmpty());
  for (const NodeTree& tree : built.trees) {
    EXPECT_EQ(built.sector_at(tree, {128, 128}), 1);
    for (const Point at : {Point{62, 128}, {194, 128}, {128, 62}, {128, 194}}) EXPECT_EQ(built.sector_at(tree, at), 0);
  }
}

TEST(DoomNodes, LeaveAPolyobjectsRoomWhole) {
  // The long side of a far room points through the door's room, and would be the best first partition.
  DoomSketch level;
  level.map.format = MapFormat::kHexen;
  level.loop({{0, 0}, {0, 128}, {0, 256}, {64, 256}, {64, 128}, {64, 0}}, 0);
  for (int i = 1; i <= 4; ++i) {
    level.box({200.0 * i, 128}, {200.0 * i + 150, 900}, 1, 2);
    level.box({200.0 * i, -700}, {200.0 * i + 150, 100}, 1, 2);
  }
  level.box({-400, 128}, {-200, 900}, 1, 2);
  level.loop({{2000, 2000}, {2016, 2000}, {2016, 2200}, {2000, 2200}}, 3);
  level.map.lines.back().special = 1;
  level.map.lines.back().tag = 7;
  const auto subsectors_of_door = [&](int anchor, int spot) {
    level.map.things = {{{2008, 2100}, 7, anchor}, {{32, 128}, 7, spot}};
    const NodeTree tree = build_tree(level.map, NodeKind::kPlain);
    std::set<std::uint32_t> found;
    for (const Point at : {Point{1, 1}, {63, 1}, {63, 255}, {1, 255}}) found.insert(tree.subsector_at(at));
    return found.size();
  };
  EXPECT_EQ(subsectors_of_door(3000, 3001), 1);
  EXPECT_EQ(subsectors_of_door(9300, 9303), 1);
  EXPECT_GT(subsectors_of_door(9300, 3001), 1) << "in Doom, that is an imp";
}

TEST(DoomNodes, AreTheSameOnAnyThreadsAndInstructionSet) {
  const Wad source = test::platform_hall(27, 2).wad();
  const auto bytes_on = [&](unsigned threads) {
    Wad wad = source;
    add_nodes(wad, {.reject = RejectTable::kZero}, {.threads = threads});
    return wad_bytes(wad);
  };
  const std::string first = bytes_on(1);
  test::for_each_simd_target([&](const char* name) { EXPECT_TRUE(bytes_on(0) == first) << name; });
}

TEST(DoomNodes, ShareBlockmapListsBetweenCellsToFitTheOriginalEngine) {
  DoomSketch field;
  for (int i = 0; i < 100; ++i) field.line({128.0 * i + 5, 0}, {128.0 * i + 9, 12'000}, 0, 0);
  for (int i = 0; i < 90; ++i) {
    field.line({13'000, 128.0 * i}, {0, 128.0 * i + 7}, 0, 0);
  }
  const BuiltMap built(field.wad(), {.keep_nodes = true});
  EXPECT_THAT(built.counts.blockmap_bytes, testing::AllOf(testing::Gt(0), testing::Le(65536)));
  EXPECT_THAT(built.faults(), ElementsAre(HasSubstr("there are none")));

  field.line({-32'000, -32'000}, {32'000, 32'000}, 0);
  const BuiltMap vast(field.wad(), {.keep_nodes = true});
  EXPECT_EQ(vast.counts.blockmap_bytes, 0);
  EXPECT_THAT(vast.warnings, Contains(HasSubstr("no blockmap fits")));
}

TEST(DoomNodes, CopyEveryOtherLumpInOrderAndSettleAfterOneRun) {
  Wad wad = test::platform_hall(3, 3).wad();
  wad.lumps[0] = make_lump("any_name", "script");
  wad.lumps.insert(wad.lumps.begin(), make_lump("TWICE", "a"));
  wad.lumps.insert(wad.lumps.end(), {make_lump("GL_PVS", "old"), make_lump("SCRIPTS", "b"), make_lump("TWICE", "c")});
  const BuiltMap built(wad);
  std::string names;
  for (const Lump& lump : built.wad.lumps) names += lump.name + " ";
  EXPECT_EQ(names,
            "TWICE any_name THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT BLOCKMAP SCRIPTS "
            "GL_LEVEL GL_VERT GL_SEGS GL_SSECT GL_NODES TWICE ");
  for (const char* name : {"any_name", "LINEDEFS", "SIDEDEFS", "SECTORS", "SCRIPTS", "TWICE"}) {
    EXPECT_EQ(built.wad.find(name)->bytes, wad.find(name)->bytes);
  }
  EXPECT_TRUE(wad_bytes(BuiltMap(built.wad).wad) == wad_bytes(built.wad));
}

TEST(DoomText, ReadsTheSameMapHoweverItIsTyped) {
  const std::string text =
      "\xef\xbb\xbf// a { comment\r\nNameSpace=\"ZDoom\";VERTEX/*x=1;*/{X=+1.5e1;y=-.25;}\r\nvertex{x=0x10;y=3.;}\n"
      "future { a = \"};\\\"\"; } LineDef{v1=0;V2=1;sidefront=0;TwoSided=TRUE;}sidedef{sector=0;offsetx=1.75;}sector{}";
  const Wad wad = test::udmf_wad(text + '\0');
  const Map map = read_map(find_maps(wad)[0]);
  EXPECT_THAT(map.vertices, ElementsAre(Point{15, -0.25}, Point{16, 3}));
  EXPECT_EQ(map.lines.at(0).flags, Linedef::kTwoSided);
  EXPECT_THAT(map.lines.at(0).sides, ElementsAre(0, kNoIndex));
}

TEST(DoomText, NamesTheLineOfAFault) {
  const auto error_in = [](const char* text) {
    return test::error_from([&] { return BuiltMap(test::udmf_wad(text)); });
  };
  EXPECT_EQ(error_in("\nvertex { x = 1,5; }"), "MAP01, TEXTMAP, line 2: x is \"1,5\"; expected a number");
  EXPECT_THAT(error_in("vertex { x = 1; }"), HasSubstr("line 1: this vertex has no y"));
  EXPECT_THAT(error_in("vertex { x = 1e9; }"), HasSubstr("from -32768 to 32768"));
  EXPECT_THAT(error_in("a = \"b;\n"), HasSubstr("never closed"));
  EXPECT_THAT(error_in("linedef { v1 = 0; v2 = 1; }"), HasSubstr("TEXTMAP: linedef 0 uses vertex 0"));
}

TEST(DoomText, GetsIndexCommentsOnceAndNoOtherChange) {
  const auto commented = [](std::string text) {
    return std::string(BuiltMap(test::udmf_wad(std::move(text)), {.index_comments = true}).wad.lumps[1].bytes);
  };
  const std::string wanted = "sector // 0\r\n{}\r\nsector /* 1 */ {} sector // 2\n{} thing /* 0 */ // mine\n{}";
  EXPECT_EQ(commented("sector\r\n{}\r\nsector {} sector // 9\n{} thing // mine\n{}"), wanted);
  EXPECT_EQ(commented(wanted), wanted);
}

TEST(DoomDamage, IsAnErrorOrAFaultAndNeverACrash) {
  const test::ScratchFolder folder;
  const Wad source = test::platform_hall(2, 4).wad();
  const std::array wads = {wad_bytes(BuiltMap(source).wad),
                           wad_bytes(BuiltMap(source, {PlainNodes::kXnod, GlNodes::kAuto, true}).wad),
                           wad_bytes(BuiltMap(test::udmf_wad(test::platform_hall(1, 4).text())).wad)};
  Random random(5);
  int noticed = 0;
  const int rounds = test::kIsOptimised ? 240 : 60;
  for (int i = 0; i < rounds; ++i) {
    std::string bytes = wads[static_cast<std::size_t>(i % 3)];
    for (int k = 0; k < 3; ++k)
      bytes[random.below(static_cast<std::uint32_t>(bytes.size()))] = static_cast<char>(random.below(256));
    bool is_sound = false;
    test::error_from([&] { return is_sound = wad_faults(folder.write("a.wad", bytes)).empty(); });
    noticed += is_sound ? 0 : 1;
    test::error_from([&] { return BuiltMap(parse_wad(bytes)); });
  }
  EXPECT_GT(noticed, rounds * 3 / 4);
}

TEST(NodesCommand, LeavesABadFileUntouchedAndNamesTheLump) {
  const test::ScratchFolder folder;
  DoomSketch hall = test::platform_hall(1, 1);
  const std::string whole = wad_bytes(hall.wad());
  hall.map.lines[2].sides[0] = 99;
  for (const auto& [bytes, place] : {std::pair{wad_bytes(hall.wad()), "MAP01, LINEDEFS: line 2 uses sidedef 99"},
                                     {whole.substr(0, whole.size() - 1), "directory: "}}) {
    const std::string path = folder.write("bad.wad", bytes);
    const test::Outcome outcome = test::run_program({PARTITA_PROGRAM, "nodes", path, "-o", path});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(place));
    EXPECT_EQ(test::contents_of(path), bytes);
  }
}

TEST(NodesCommand, TakesWhatEditorsPassToZdbsp) {
  const test::ScratchFolder folder;
  const std::string zdbsp = std::filesystem::path(PARTITA_PROGRAM).parent_path() / "quake" / "zdbsp";
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"-c"}, "vanilla nodes"},
      {{"-R", "-X"}, "XNOD nodes"},
      {{"-z", "-X", "-s016", "-p128", "-d032", "-G", "-5"}, "ZNOD and ZGLN nodes"},
      {{"-g5q"}, "vanilla and GL v5 nodes"},
      {{"--no-prune", "--gl", "--compress-normal", "--empty-blockmap", "--no-reject"}, "ZNOD and GL v2 nodes"},
      {{"--gl-only", "--extended", "--comments", "--zero-reject", "--empty-reject"}, "; XGLN nodes"}};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string path = folder.write("é map.wad", wad_bytes(test::platform_hall(2, i).wad()));
    std::vector<std::string> words = cases[i].first;
    words.insert(words.begin(), zdbsp);
    words.insert(words.end(), {path, (i < 3 ? "-o" : "--output=") + path});
    ASSERT_EQ(test::run_program(words).err, "");
    EXPECT_THAT(test::run_program({PARTITA_PROGRAM, "info", path}).out, HasSubstr(cases[i].second));
    EXPECT_EQ(test::run_program({PARTITA_PROGRAM, "check", path}).status, 0);
  }
}

TEST(NodesCommand, DropsNoOptionInSilence) {
  const test::ScratchFolder folder;
  const std::string path = folder.write("text.wad", wad_bytes(test::udmf_wad(test::platform_hall(1, 1).text())));
  const auto run_with = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {PARTITA_PROGRAM, "nodes", path, "-o", path});
    return test::run_program(words);
  };
  EXPECT_EQ(run_with({"--format", "vanilla", "-X"}).status, 2);
  EXPECT_EQ(run_with({"--format", "deep", "-x"}).status, 2);
  EXPECT_EQ(run_with({"-N", "-g"}).status, 2);
  EXPECT_THAT(run_with({"--format", "vanilla"}).err, HasSubstr("--format vanilla does not apply"));
  EXPECT_THAT(run_with({"--reject", "sight"}).err, HasSubstr("gets no REJECT"));
  EXPECT_EQ(run_with({"-R", "-X"}).err, "");
}

TEST(DoomCorpus, SatisfiesTheOutsideCheckerPlainAndGl) {
  SKIP_WITHOUT(std::filesystem::path(test::kWadcheck));
  const test::ScratchFolder folder;
  const std::string built = folder / "built.wad";
  // The games, and the largest maps under sanitizers, are left to the benchmark.
  const std::vector<std::filesystem::path> wads = test::doom_corpus();
  for (const std::filesystem::path& wad : std::span(wads).subspan(test::kIsOptimised ? 4 : 6)) {
    SKIP_WITHOUT(wad);
    const MapCounts counts = nodes(wad, built, {.gl = GlNodes::kAuto, .reject = RejectTable::kZero}).maps[0];
    if (wad.stem() == "attic-huge-twice") {
      EXPECT_THAT(counts.node_formats, ElementsAre("XNOD", "XGLN"));
      EXPECT_THAT(test::error_from([&] { return nodes(wad, built, {PlainNodes::kVanilla}); }), HasSubstr("do not fit"));
    }
    const std::string plain = test::run_program({test::kWadcheck, built, wad}).out;
    EXPECT_EQ(
        test::figure(plain, "faults") + test::figure(plain, "changed_map_lumps") + test::figure(plain, "changed_maps"),
        0)
        << plain;
    if (counts.map_format == "UDMF") continue;
    EXPECT_EQ(test::figure(test::run_program({test::kWadcheck, built, "--gl"}).out, "faults"), 0) << wad;
  }
}

}  // namespace
}  // namespace partita::doom
