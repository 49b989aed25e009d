// Visibility as a whole process on the reference levels, beside ericw-tools 2.0 if PARTITA_PEER_VIS names its vis.
#include <numeric>

#include "support/bench.h"
#include "support/level_copy.h"
#include "support/quake_maps.h"
#include "support/quakecheck.h"

namespace partita::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSightLines = "3000000";
/// It has no visibility to compare with, and takes the peer hours.
constexpr std::string_view kOpenGround = "hills32";

Command partita_vis(Command flags, const char* threads = "1") {
  flags.insert(flags.begin(), {PARTITA_PROGRAM, "vis", "--threads", threads});
  return flags;
}

std::vector<std::pair<std::string, fs::path>> reference_levels() {
  std::vector<std::pair<std::string, fs::path>> levels;
  for (const std::string name : test::kQuakeCorpus) {
    if (!fs::exists(test::quake_corpus_path("reference/" + name + ".prt"))) continue;
    levels.emplace_back(name, test::quake_corpus_path("reference/" + name + ".bsp"));
  }
  return levels;
}

const std::array<Command, 3> kModeFlags = {Command{}, Command{"--tight"}, Command{"--fast"}};

void bench_vis_modes() {
  const char* peer = find_peer("PARTITA_PEER_VIS", "vis of ericw-tools 2.0");
  const Table table("Visibility, whole process, one thread",
                    {"map", "peer, s", "default, s", "speed-up", "faces", "tight, s", "speed-up", "faces",
                     "peer -fast, s", "fast, s", "speed-up", "faces"});
  std::array<std::vector<double>, 3> speedups;
  std::array<std::vector<double>, 3> ratios;
  for (const auto& [name, reference] : reference_levels()) {
    if (name == kOpenGround) continue;
    const LevelCopy ours(reference);
    const LevelCopy theirs(reference);
    std::vector<std::string> cells = {name};
    double peer_seconds = 0;
    for (std::size_t mode = 0; mode < kModeFlags.size(); ++mode) {
      const bool is_fast = mode == 2;
      if (mode != 1) {
        Command command = {peer == nullptr ? "" : peer, "-nostate", "-nolog", "-nopercent", "-threads", "1"};
        if (is_fast) command.emplace_back("-fast");
        peer_seconds = peer == nullptr ? 0 : theirs.seconds_for(command);
        cells.push_back(peer == nullptr ? "" : brief(peer_seconds));
      }
      const double seconds = ours.seconds_for(partita_vis(kModeFlags[mode]));
      ratios[mode].push_back(test::figure(ours.checked(theirs.path(), "0"), "faces_drawn_ratio"));
      if (peer != nullptr && (is_fast || peer_seconds >= 5)) speedups[mode].push_back(peer_seconds / seconds);
      cells.insert(cells.end(), {brief(seconds), peer == nullptr ? "" : brief(peer_seconds / seconds),
                                 fmt::format("{:.3f}", ratios[mode].back())});
    }
    table.row(cells);
  }
  std::vector<std::string> cells = {"mean"};
  for (std::size_t mode = 0; mode < kModeFlags.size(); ++mode) {
    cells.resize(cells.size() + (mode == 1 ? 1 : 2));
    const double mean =
        std::accumulate(ratios[mode].begin(), ratios[mode].end(), 0.0) / static_cast<double>(ratios[mode].size());
    cells.insert(cells.end(),
                 {peer == nullptr ? "" : brief(geometric_mean(speedups[mode])), fmt::format("{:.3f}", mean)});
  }
  table.row(cells);
}

void bench_vis_clusters() {
  const fs::path source = test::quake_corpus_path(fmt::format("reference/{}.bsp", kOpenGround));
  const Table table("Open ground, hills32", {"--max-cells", "1 thread, s", "speed-up", "faces"});
  const LevelCopy whole(source);
  const double usual = whole.seconds_for(partita_vis({}));
  table.row({"none", brief(usual), "1", "1"});
  for (const char* most : {"1200", "450", "300"}) {
    const LevelCopy merged(source);
    const double seconds = merged.seconds_for(partita_vis({"--max-cells", most}));
    table.row({most, brief(seconds), brief(usual / seconds),
               fmt::format("{:.3f}", test::figure(merged.checked(whole.path(), "0"), "faces_drawn_ratio"))});
  }
}

/// Square rooms with a pillar in each, and a doorway somewhere in each wall.
test::Draft many_rooms(int rooms_a_side) {
  constexpr double kPitch = 256;
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  const auto somewhere = [&] { return 32.0 + 16.0 * static_cast<double>(random() % 8); };
  test::Draft draft = test::room({0, 0, 0}, {kPitch * rooms_a_side, kPitch * rooms_a_side, 192});
  for (int room = 0; room < rooms_a_side * rooms_a_side; ++room) {
    const int row = room / rooms_a_side;
    const Vec3 corner{kPitch * (room % rooms_a_side), kPitch * row, 0};
    const Vec3 pillar = corner + Vec3{somewhere() + 32, somewhere() + 32, 0};
    draft.add(test::cuboid(pillar, pillar + Vec3{32, 32, 192}));
    for (const bool along_x : {true, false}) {
      const auto add_wall = [&](double from, double to, double bottom) {
        draft.add(test::cuboid(corner + (along_x ? Vec3{from, 0, bottom} : Vec3{0, from, bottom}),
                               corner + (along_x ? Vec3{to, 16, 192} : Vec3{16, to, 192})));
      };
      const double door = somewhere();
      add_wall(0, door, 0);
      add_wall(door, door + 80, 112);
      add_wall(door + 80, kPitch, 0);
    }
  }
  return draft.place("light", {40, 40, 64});
}

void bench_vis_growth() {
  const Table table("Visibility growth, generated rooms",
                    {"portals", "cells", "1 thread, s", "2 threads, s", "busy cores", "peak MB"});
  for (const int rooms_a_side : {33, 57, 103}) {
    const test::ScratchFolder folder;
    const fs::path map = folder.write("rooms.map", many_rooms(rooms_a_side).text());
    const std::string counts = test::run_program({PARTITA_PROGRAM, "qbsp", "-noclip", "--json", map}).out;
    const LevelCopy level(folder / "rooms.bsp");
    const Measured both = level.run_once(partita_vis({}, "2"), true);
    table.row({fmt::format("{}", test::figure(counts, "portals")), fmt::format("{}", test::figure(counts, "clusters")),
               brief(level.seconds_for(partita_vis({}))), brief(both.milliseconds / 1000), brief(both.busy_cores),
               brief(both.peak_bytes / 1e6)});
  }
}

bool has_vis_corpus() {
  if (fs::exists(test::kQuakecheck) && !reference_levels().empty()) return true;
  fmt::print(stderr, "skipped: the Quake corpus or its checker is absent from ../shared\n");
  return false;
}

}  // namespace

void bench_vis() {
  if (has_vis_corpus()) bench_vis_modes();
}

void bench_vis_large() {
  if (has_vis_corpus()) bench_vis_clusters();
  bench_vis_growth();
}

void bench_sight_lines() {
  if (!has_vis_corpus()) return;
  const Table table(fmt::format("Culled sight lines, of {} on each map", kSightLines), {"mode", "maps", "culled"});
  for (const Command& flags : {Command{"--fast"}, Command{}, Command{"--tight"}, Command{"--max-cells", "500"}}) {
    int maps = 0;
    double culled = 0;
    for (const auto& [name, reference] : reference_levels()) {
      if (name == kOpenGround && flags == Command{"--tight"}) continue;
      const LevelCopy level(reference);
      static_cast<void>(level.run_once(partita_vis(flags, "2")));
      culled += test::culled_sight_lines(level.path(), std::stoi(kSightLines));
      ++maps;
    }
    table.row(
        {flags.empty() ? "default" : fmt::format("{}", fmt::join(flags, " ")), std::to_string(maps), brief(culled)});
  }
}

}  // namespace partita::bench
