// Whole levels, random and real, against brute force and the outside checker.
#include "formats/quake/portals.h"
#include "pipelines/quake/brute_hull.h"
#include "support/quakecheck.h"
#include "support/simd_targets.h"

namespace partita::test {
namespace {

std::string words_for(Vec3 point) { return fmt::format("({:.3f} {:.3f} {:.3f})", point.x, point.y, point.z); }

struct Findings {
  int points = 0;
  int segments = 0;
  std::vector<std::string> faults;
};

/// `pivot` is where the model's origin lies in the map.
void compare_hull(const Level& level, const quake::Map& map, std::size_t hull, std::size_t model, Vec3 pivot,
                  int segments, Findings& findings) {
  const BruteHull brute(map, hull, model);
  const std::string name = fmt::format("model {}, hull {}", model, hull);
  // A hairline crack in hull 0 is closed on purpose, so no segment may go into one.
  brute.wander(segments, hull == 0 ? 0.13 : BruteHull::kMargin, [&](Vec3 from, Vec3 to, bool is_stopped) {
    ++findings.segments;
    for (const Level::Stretch& stretch : level.trace(from - pivot, to - pivot, hull, model)) {
      if (stretch.contents != quake::kSolid && stretch.contents != quake::kSky) continue;
      findings.faults.push_back(fmt::format("{}: a false wall from {} to {}", name,
                                            words_for(from + (to - from) * stretch.from),
                                            words_for(from + (to - from) * stretch.to)));
      break;
    }
    const Vec3 onward = normalized(to - from) * (is_stopped ? 1 : 0);
    for (const Vec3 point : {(from + to) * 0.5, to + onward * 0.1, to + onward * 0.4, to + onward * 4}) {
      const std::optional<int> wanted = brute.contents(point);
      // Open space beyond a wall may have been filled.
      if (!wanted || (*wanted != quake::kSolid && *wanted != quake::kSky && brute.clear_share(from, point) < 1))
        continue;
      ++findings.points;
      const int found = level.contents(point - pivot, hull, model);
      if (found != wanted)
        findings.faults.push_back(fmt::format("{}: {} for {} at {}", name, found, *wanted, words_for(point)));
    }
  });
}

/// PARTITA_HULL_EFFORT multiplies the samples, for a longer search.
void expect_exact_hulls(const Compiled& compiled, int segments) {
  if (const char* effort = std::getenv("PARTITA_HULL_EFFORT")) segments *= std::stoi(effort);
  const quake::Map map = quake::read_map(compiled.map);
  std::vector<Vec3> pivots = {{}};
  for (const quake::Entity& entity : compiled.entities()) {
    if (!entity.value_of("model").starts_with('*')) continue;
    pivots.push_back(entity.value_of("classname").starts_with("rotate_") ? origin_of(entity) : Vec3{});
  }
  ASSERT_EQ(pivots.size(), compiled.bsp.models.size());
  Findings findings;
  for (std::size_t hull = 0; hull < 3; ++hull) {
    for (std::size_t model = 0; model < pivots.size(); ++model) {
      const int before = findings.segments;
      compare_hull(compiled, map, hull, model, pivots[model], model == 0 ? segments : segments / 20, findings);
      EXPECT_TRUE(model > 0 || hull > 1 || findings.segments > before) << "no entity fits in hull " << hull;
    }
  }
  testing::Test::RecordProperty("points", findings.points);
  testing::Test::RecordProperty("segments", findings.segments);
  testing::Test::RecordProperty("faults", static_cast<int>(findings.faults.size()));
  EXPECT_THAT(findings.faults, testing::IsEmpty());
}

Draft random_room(unsigned seed) {
  constexpr std::array<const char*, 10> kTextures = {"a",    "b",    "c",      "d",      "e",
                                                     "clip", "sky1", "*water", "*slime", "*lava"};
  constexpr std::array<const char*, 6> kClasses = {
      "func_detail", "func_detail_wall", "func_detail_fence", "func_detail_illusionary", "func_group", "func_door"};
  std::mt19937 random(seed);
  const auto step = [&] { return 16.0 * static_cast<double>(random() % 33); };
  const auto brush_near = [&](Vec3 center) {
    return random_brush(random, center, kTextures[random() % kTextures.size()]);
  };
  Draft draft = room({-208, -208, 0}, {512, 512, 256});
  for (int i = 0; i < 30; ++i) draft.add(brush_near({step(), step(), step() / 2}));
  for (const char* classname : kClasses) {
    const Vec3 center{step(), step(), step() / 2};
    draft.add(classname,
              {brush_near(center), brush_near(center + Vec3{32, 16, 0}), brush_near(center + Vec3{0, 48, 16})});
  }
  // Sky that has no collision has a test of its own.
  std::erase_if(draft.entities.end()[-3].brushes, [](const DraftBrush& brush) { return brush[0].texture == "sky1"; });
  for (int i = 0; i < 12; ++i) draft.place("light", {step() + 3, step() + 3, step() / 4 + 35});
  return draft;
}

const unsigned kRandomRooms = kIsOptimised ? 20 : 2;

TEST(QbspHulls, HoldJustWhatBruteForceFindsInRandomRooms) {
  for (unsigned seed = 0; seed < kRandomRooms; ++seed) {
    SCOPED_TRACE(seed);
    const Compiled compiled(random_room(seed));
    ASSERT_THAT(compiled.result.leaks, testing::IsEmpty());
    expect_exact_hulls(compiled, 2000);
  }
}

TEST(QbspHulls, PassThroughIllusionarySky) {
  const DraftBrush sky = cuboid({96, 96, 0}, {160, 160, 128}, "sky1");
  expect_exact_hulls(Compiled(room().add("func_detail_illusionary", {sky})), 500);
}

TEST(QbspHulls, DifferFromBruteForceOnAnotherMap) {
  const Compiled compiled(room());
  for (const Draft& other : {room({0, 0, 0}, {224, 224, 223.75}), room({0, 0, 0}, {224, 224, 224.25})}) {
    const quake::Map map = quake::read_map(compiled.folder.write("other.map", other.text()));
    for (std::size_t hull = 0; hull < 3; ++hull) {
      Findings findings;
      compare_hull(compiled, map, hull, 0, {}, 500, findings);
      EXPECT_THAT(findings.faults, testing::Not(testing::IsEmpty())) << hull;
    }
  }
}

/// Each portal has the clusters that it names behind it and before it, and no line passes between clusters elsewhere.
void expect_true_portals(const Level& level, const quake::PortalFile& file, const std::filesystem::path& map) {
  ASSERT_EQ(file.cluster_of_leaf.size(), level.bsp.models[0].leaf_count);
  std::multimap<std::pair<std::uint32_t, std::uint32_t>, Outline> between;
  for (const quake::Portal& portal : file.portals) {
    const std::span<const Vec3> corners = file.corners_of(portal);
    const Outline shape{{corners.begin(), corners.end()}};
    between.emplace(std::minmax(portal.clusters[0], portal.clusters[1]), shape);
    if (!shape.holds(shape.center()) || length(shape.area()) < 64) continue;
    for (std::size_t side = 0; side < 2; ++side) {
      const std::size_t leaf = level.leaf_at(shape.center() + normalized(shape.area()) * (side == 0 ? -0.002 : 0.002));
      // Detail may stand against a portal.
      EXPECT_TRUE(leaf == 0 || file.cluster_of_leaf[leaf - 1] == portal.clusters[side]) << words_for(shape.center());
    }
  }
  int crossings = 0;
  BruteHull(quake::read_map(map), 0).wander(500, 0.13, [&](Vec3 from, Vec3 to, bool /*is_stopped*/) {
    const std::vector<Level::Stretch> way = level.trace(from, to);
    for (std::size_t i = 1; i < way.size(); ++i) {
      const std::uint32_t before = file.cluster_of_leaf.at(way[i - 1].leaf - 1);
      const std::uint32_t after = file.cluster_of_leaf.at(way[i].leaf - 1);
      if (before == after || std::min(way[i].to - way[i].from, way[i].from - way[i - 1].from) < 1e-3) continue;
      const Vec3 point = from + (to - from) * way[i].from;
      const auto [first, last] = between.equal_range(std::minmax(before, after));
      EXPECT_TRUE(std::any_of(first, last, [&](const auto& entry) { return entry.second.holds(point); }))
          << words_for(point);
      ++crossings;
    }
  });
  EXPECT_GT(crossings, 0);
}

TEST(QbspPortals, LieBetweenTheClustersThatTheyNameAndLeaveNoGap) {
  for (unsigned seed = 0; seed < kRandomRooms / 2; ++seed) {
    SCOPED_TRACE(seed);
    const Compiled compiled(seed % 4 == 3 ? cluttered_hall(2) : random_room(seed));
    expect_true_portals(compiled, quake::read_portals(compiled.portals), compiled.map);
  }
}

TEST(QbspPortals, AreWoundAsInAReferenceLevel) {
  SKIP_WITHOUT(quake_corpus_path("reference/dm4.prt"));
  expect_true_portals({quake::read_bsp(quake_corpus_path("reference/dm4.bsp"))},
                      quake::read_portals(quake_corpus_path("reference/dm4.prt")), quake_corpus_path("dm4.map"));
}

void expect_same_bytes(const Compiled& a, const Compiled& b) {
  EXPECT_TRUE(contents_of(a.level) == contents_of(b.level));
  const char* beside = a.result.leaks.empty() ? "a.prt" : "a.pts";
  EXPECT_TRUE(contents_of(a.folder / beside) == contents_of(b.folder / beside));
}

TEST(QbspBytes, AreTheSameOnEachInstructionSet) {
  const Compiled usual(random_room(1));
  std::vector<std::filesystem::path> maps = {usual.map};
  if (kIsOptimised && std::filesystem::exists(quake_corpus_path("lqdm1.map")))
    maps.push_back(quake_corpus_path("lqdm1.map"));
  for (const std::filesystem::path& map : maps) {
    const Compiled first(map, {}, 1);
    for_each_simd_target([&](const char* target) {
      SCOPED_TRACE(target);
      expect_same_bytes(first, Compiled(map, {}, 4));
    });
  }
}

Draft draft_of(const quake::Map& map) {
  Draft draft{{}};
  for (const quake::Entity& entity : map.entities) {
    DraftEntity& copy = draft.entities.emplace_back(DraftEntity{std::string(entity.value_of("classname"))});
    if (entity.brush_count == 0 && origin_of(entity) != Vec3{}) copy.origin = origin_of(entity);
    for (const quake::Brush& brush : map.brushes_of(entity)) {
      DraftBrush& sides = copy.brushes.emplace_back();
      for (const quake::MapFace& face : map.faces_of(brush)) sides.push_back({face.points, map.textures[face.texture]});
    }
  }
  return draft;
}

void expect_no_hole(const Compiled& compiled) {
  int hits = 0;
  BruteHull(quake::read_map(compiled.map), 0).wander(3000, 0.13, [&](Vec3 from, Vec3 to, bool is_stopped) {
    if (!is_stopped) return;
    const Vec3 way = to - from + normalized(to - from) * 8;
    const std::vector<Level::Stretch> stretches = compiled.trace(from, from + way);
    const auto wall = std::ranges::find_if(stretches, [](const Level::Stretch& stretch) {
      return stretch.contents == quake::kSolid || stretch.contents == quake::kSky;
    });
    if (wall == stretches.end()) return;
    const Vec3 hit = from + way * wall->from;
    const auto lists_it = [&](const Level::Stretch& stretch) {
      return !compiled.listed_texture(stretch.leaf, hit, way).empty();
    };
    EXPECT_TRUE(std::any_of(stretches.begin(), wall, lists_it)) << "no face at " << words_for(hit);
    ++hits;
  });
  EXPECT_GT(hits, 1000);
}

/// It leaves planes that nearly coincide.
constexpr Motion kSlightTilt{{0.0003, 0.0001, -0.0002}, {0.5, 0.25, 0.1}};

void expect_unharmed_by_turning(const Draft& draft) {
  const std::map<std::string, double> areas = Compiled(draft).areas();
  const std::array<Motion, 3> motions = {Motion{{0, 0, 0.2967}, {0.37, -0.61, 0.13}},
                                         Motion{{0.411, -1.093, 2.647}, {301.713, -77.391, 12.007}}, kSlightTilt};
  for (std::size_t i = 0; i < 2 * motions.size(); i += kIsOptimised ? 1 : 3) {
    SCOPED_TRACE(testing::Message() << "motion " << i / 2 << (i % 2 == 0 ? ", in full" : ", 6 decimals"));
    const Compiled turned(Draft(draft).move(motions[i / 2]), {}, i % 2 == 0 ? std::nullopt : std::optional(6));
    ASSERT_THAT(turned.result.leaks, testing::IsEmpty());
    std::map<std::string, double> found = turned.areas();
    for (const auto& [texture, area] : areas) EXPECT_NEAR(found[texture], area, 8 + area * 1e-3) << texture;
    expect_no_hole(turned);
    if (motions[i / 2].angles != kSlightTilt.angles) expect_exact_hulls(turned, 300);
  }
}

TEST(QbspTurned, RandomRoomsStaySealedAndLoseNoFace) {
  for (unsigned seed = 0; seed < (kIsOptimised ? 3 : 1); ++seed) {
    SCOPED_TRACE(seed);
    Draft draft = random_room(seed).place("light", {-110, -110, 128});
    // How much is kept of a face that a detail wall partly hides depends on how that face was divided.
    std::erase_if(draft.entities, [](const DraftEntity& entity) { return entity.classname == "func_detail_wall"; });
    expect_unharmed_by_turning(draft);
  }
}

TEST(QbspTurned, SlightlyTiltedRoomsKeepExactHulls) {
  for (unsigned seed = 0; seed < kRandomRooms; ++seed) {
    SCOPED_TRACE(seed);
    expect_exact_hulls(Compiled(random_room(seed).move(kSlightTilt)), 1000);
  }
}

TEST(QbspTurned, RealMapsStaySealedAndLoseNoFace) {
  if (!kIsOptimised) GTEST_SKIP() << "too slow without optimisation";
  for (const char* file : {"dm4.map", "e1m1.map"}) {
    SKIP_WITHOUT(quake_corpus_path(file));
    SCOPED_TRACE(file);
    expect_unharmed_by_turning(draft_of(quake::read_map(quake_corpus_path(file))));
  }
}

class QbspCorpus : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override { SKIP_WITHOUT(map); }

 public:
  std::string name = GetParam();
  std::filesystem::path map = quake_corpus_path(name + ".map");
};

TEST_P(QbspCorpus, SealsWithExactHullsAndTheSameBytesOnAnyThreads) {
  const Compiled compiled(map, {}, 4);
  EXPECT_EQ(compiled.result.leaks.empty(), name != "tcj_rabbit");
  expect_same_bytes(compiled, Compiled(map, {}, 1));
  expect_exact_hulls(compiled, 1000);
}

TEST_P(QbspCorpus, PassesTheOutsideChecker) {
  SKIP_WITHOUT(std::filesystem::path(kQuakecheck));
  const Compiled compiled(map);
  const std::filesystem::path reference = quake_corpus_path("reference/" + name + ".bsp");
  std::vector<std::string> command = {kQuakecheck, compiled.level, "--lines", "0"};
  std::map<std::string, double> limits = {
      {"oversized_faces", 0}, {"faces_outside_node_bounds", 0}, {"unmarked_surface", 0.001}};
  if (std::filesystem::exists(reference)) {
    command.push_back(reference);
    limits.insert({{"missing_surface", 0.0001},
                   {"mistextured_surface", 0.001},
                   {"extra_surface", 0.001},
                   {"hull0_mismatch", 0.001},
                   {"hull1_mismatch", 0.002},
                   {"hull2_mismatch", 0.002}});
  }
  // It has no reference. Thin leaves lie on its nearly flat ground, and ericw-tools 0.18.2-rc1 has this share too.
  if (name == "q1_mountain") limits["unmarked_surface"] += 0.005;
  const Outcome outcome = run_program(command);
  // The reference's own share is allowed on top, and takes another run to find.
  if (figure(outcome.out, "unmarked_surface") > limits["unmarked_surface"] && std::filesystem::exists(reference)) {
    limits["unmarked_surface"] += figure(run_program({kQuakecheck, reference, "--lines", "0"}).out, "unmarked_surface");
  }
  for (const auto& [key, limit] : limits) EXPECT_LE(figure(outcome.out, key), limit) << key << '\n' << outcome.err;
}

INSTANTIATE_TEST_SUITE_P(Maps, QbspCorpus,
                         testing::ValuesIn(kQuakeCorpus.begin(),
                                           kIsOptimised ? kQuakeCorpus.end() : kQuakeCorpus.begin() + 2),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace partita::test
