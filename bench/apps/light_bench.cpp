// Lighting the reference levels as a whole process, beside ericw-tools 2.0 if PARTITA_PEER_LIGHT names its light.
#include "formats/quake/level_parts.h"
#include "support/bench.h"
#include "support/level_copy.h"
#include "support/quake_maps.h"
#include "support/quakecheck.h"

namespace partita::bench {
namespace {

double light_error(const std::filesystem::path& level, const std::filesystem::path& reference) {
  const std::filesystem::path checker = test::quake_corpus_path("../../checks/lightcheck.py");
  return test::figure(test::run_program({"python3", checker, level, reference}).out, "relative_error");
}

/// The worst of the three channels, each judged as a grey level would be. Empty unless both have colours.
std::string color_error(const LevelCopy& ours, const LevelCopy& theirs) {
  const test::ScratchFolder folder;
  double worst = 0;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    for (const LevelCopy* level : {&ours, &theirs}) {
      const std::filesystem::path lit = level->path().replace_extension(".lit");
      if (!exists(lit)) return "";
      const std::string colors = test::contents_of(lit);
      quake::Bsp bsp = quake::read_bsp(level->path());
      for (std::size_t i = 0; i < bsp.lighting.size(); ++i)
        bsp.lighting[i] = static_cast<std::uint8_t>(colors.at(8 + 3 * i + channel));
      quake::write_bsp(folder / (level == &ours ? "ours.bsp" : "theirs.bsp"), bsp);
    }
    worst = std::max(worst, light_error(folder / "ours.bsp", folder / "theirs.bsp"));
  }
  return fmt::format("{:.3f}", worst);
}

}  // namespace

void bench_light() {
  const char* peer = find_peer("PARTITA_PEER_LIGHT", "light of ericw-tools 2.0");
  const Table table("Light, whole process, one thread",
                    {"map", "peer, s", "ours, s", "speed-up", "error", "peer's error", "colours", "draft, s", "error"});
  std::vector<double> speedups;
  const auto add_row = [&](const std::string& name, const Command& flags) {
    const std::filesystem::path reference = test::quake_corpus_path("reference/" + name + ".bsp");
    if (!exists(reference) || quake::read_bsp(reference).lighting.empty() || (peer == nullptr && !flags.empty()))
      return;
    const auto with_flags = [&](Command command) {
      command.insert(command.end(), flags.begin(), flags.end());
      return command;
    };
    const LevelCopy ours(reference);
    const LevelCopy theirs(reference);
    const double seconds = ours.seconds_for(with_flags({PARTITA_PROGRAM, "light", "-threads", "1"}));
    const double peer_seconds =
        peer == nullptr ? 0 : theirs.seconds_for(with_flags({peer, "-nolog", "-nopercent", "-threads", "1"}));
    if (peer_seconds >= 2 && flags.empty()) speedups.push_back(peer_seconds / seconds);
    // With flags, only the peer has the answer.
    const auto error_of = [&](const LevelCopy& level) {
      return fmt::format("{:.3f}", light_error(level.path(), flags.empty() ? reference : theirs.path()));
    };
    std::vector<std::string> cells = {fmt::format("{}", fmt::join(with_flags({name}), " ")),
                                      "",
                                      brief(seconds),
                                      "",
                                      error_of(ours),
                                      "",
                                      color_error(ours, theirs)};
    if (peer != nullptr) {
      cells[1] = brief(peer_seconds);
      cells[3] = brief(peer_seconds / seconds);
      cells[5] = flags.empty() ? error_of(theirs) : "";
    }
    cells.push_back(brief(ours.seconds_for(with_flags({PARTITA_PROGRAM, "light", "--draft", "-threads", "1"}))));
    cells.push_back(error_of(ours));
    table.row(cells);
  };
  for (const char* name : test::kQuakeCorpus) add_row(name, {});
  if (!speedups.empty()) table.row({"mean", "", "", brief(geometric_mean(speedups)), "", "", "", "", ""});
  add_row("dm4", {"-extra4", "-bounce"});
  add_row("e1m1", {"-extra", "-soft", "-dirt"});
}

void bench_compile() {
  const char* qbsp = find_peer("PARTITA_PEER_QBSP", "qbsp of ericw-tools 2.0");
  const char* vis = find_peer("PARTITA_PEER_VIS", "vis of ericw-tools 2.0");
  const char* light = find_peer("PARTITA_PEER_LIGHT", "light of ericw-tools 2.0");
  const Table table("From a map to a lit level, whole processes, one thread",
                    {"map", "ours, s", "draft, s", "peer, s", "speed-up", "draft's", "error with its keys"});
  std::vector<double> speedups;
  // The rest are only hard for vis, and would flatter the mean.
  for (const std::string name : std::span(test::kQuakeCorpus).first(15)) {
    const test::ScratchFolder folder;
    const std::filesystem::path map = test::quake_corpus_path(name + ".map");
    const std::filesystem::path level = folder / "level.bsp";
    const auto seconds_for = [](const Command& command) { return measure(command, false).milliseconds / 1000; };
    Command ours = {PARTITA_PROGRAM, "compile", map, "-o", folder / "ours.bsp", "--threads", "1"};
    const double full = std::min(seconds_for(ours), seconds_for(ours));
    ours.emplace_back("--draft");
    const double draft = std::min(seconds_for(ours), seconds_for(ours));
    std::vector<std::string> cells = {name, brief(full), brief(draft)};
    if (qbsp != nullptr && vis != nullptr && light != nullptr) {
      double theirs = seconds_for({qbsp, "-nolog", "-nopercent", "-threads", "1", map, level});
      if (exists(folder / "level.prt")) theirs += seconds_for({vis, "-nolog", "-nopercent", "-threads", "1", level});
      theirs += seconds_for({light, "-nolog", "-nopercent", "-threads", "1", level});
      const std::filesystem::path lit_by_them = folder.write("theirs.bsp", test::contents_of(level));
      seconds_for({PARTITA_PROGRAM, "light", level});
      const bool is_lit = !quake::read_bsp(lit_by_them).lighting.empty();
      speedups.push_back(theirs / full);
      cells.insert(cells.end(), {brief(theirs), brief(theirs / full), brief(theirs / draft),
                                 is_lit ? fmt::format("{:.3f}", light_error(level, lit_by_them)) : ""});
    }
    cells.resize(7);
    table.row(cells);
  }
  if (!speedups.empty()) table.row({"mean", "", "", "", brief(geometric_mean(speedups)), "", ""});
}

}  // namespace partita::bench
