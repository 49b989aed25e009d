// The Quake compiler as a whole process, beside ericw-tools 0.18.2-rc1 if PARTITA_OLD_QBSP names its qbsp.
#include <map>

#include "partita/quake_level.h"
#include "support/bench.h"
#include "support/processes.h"
#include "support/quake_maps.h"
#include "support/quakecheck.h"

namespace partita::bench {
namespace {

/// Liquids stay uncut, as the peer leaves them.
Command partita_qbsp(const char* threads) { return {PARTITA_PROGRAM, "qbsp", "-threads", threads, "-nolitwater"}; }

struct Compile {
  double milliseconds = std::numeric_limits<double>::infinity();
  double peak_bytes = 0;
  bool is_sealed = false;
  std::map<std::string, double> counts;
};

/// The compilers take turns, so that a change in the machine's load falls on all alike.
std::vector<Compile> compile_with_each(const std::vector<Command>& compilers, const std::filesystem::path& map) {
  constexpr int kRounds = 3;
  std::vector<Compile> results(compilers.size());
  for (int round = 0; round <= kRounds; ++round) {
    for (std::size_t i = 0; i < compilers.size(); ++i) {
      const test::ScratchFolder folder;
      const std::string level = folder / "out.bsp";
      Command command = compilers[i];
      command.insert(command.end(), {map, level});
      // The first round is not timed.
      const Measured run = measure(command, round == 0);
      const test::Outcome& outcome = run.outcome;

      Compile& result = results[i];
      if (outcome.status != 0) {
        // The peer has no way out of some overflows.
        if (compilers[i][0] == PARTITA_PROGRAM) throw std::runtime_error(outcome.err);
      } else if (round > 0) {
        result.milliseconds = std::min(result.milliseconds, run.milliseconds);
      } else {
        result.peak_bytes = run.peak_bytes;
        result.is_sealed = std::filesystem::exists(folder / "out.prt");
        const quake::LevelInfo info = quake::level_info(level);
        result.counts = {{"faces", info.faces},
                         {"leaves", info.leaves},
                         {"clipnodes", info.clipnodes},
                         {"peak MB", result.peak_bytes / 1e6}};
        if (!std::filesystem::exists(test::kQuakecheck)) continue;
        result.counts["T-junctions"] =
            test::figure(test::run_program({test::kQuakecheck, level, "--lines", "0"}).out, "t_junctions");
      }
    }
  }
  return results;
}

void bench_qbsp_corpus() {
  std::vector<Command> compilers = {partita_qbsp("1"), partita_qbsp("2")};
  std::vector<std::string> headings = {"map", "1 thread, ms", "2 threads, ms", "peak MB"};
  if (const char* peer = find_peer("PARTITA_OLD_QBSP", "qbsp of ericw-tools 0.18.2-rc1")) {
    compilers.push_back({peer, "-nopercent"});
    headings.insert(headings.end(), {"0.18, ms", "0.18, MB", "speed-up, 1 thread", "speed-up, 2 threads"});
  }

  const Table table("Quake maps, whole process", headings);
  std::array<std::vector<double>, 2> speedups;
  std::map<std::string, std::array<double, 2>> sums;
  int sealed = 0;
  for (const std::string name : test::kQuakeCorpus) {
    const std::vector<Compile> runs = compile_with_each(compilers, test::quake_corpus_path(name + ".map"));
    std::vector<std::string> cells = {name + (runs[0].is_sealed ? "" : ", leaks"), brief(runs[0].milliseconds),
                                      brief(runs[1].milliseconds), brief(runs[0].peak_bytes / 1e6)};
    if (runs.size() > 2 && runs[2].counts.empty()) {
      cells.emplace_back("fails");
    } else if (runs.size() > 2) {
      cells.insert(cells.end(), {(runs[2].is_sealed ? "" : "leaks, ") + brief(runs[2].milliseconds),
                                 brief(runs[2].peak_bytes / 1e6)});
      for (std::size_t i = 0; i < speedups.size(); ++i)
        cells.push_back(brief(speedups[i].emplace_back(runs[2].milliseconds / runs[i].milliseconds)));
      if (runs[0].is_sealed && runs[2].is_sealed) {
        ++sealed;
        for (const auto& [what, count] : runs[0].counts)
          sums[what] = {sums[what][0] + count, sums[what][1] + runs[2].counts.at(what)};
      }
    }
    table.row(cells);
  }
  if (speedups[0].empty()) return;
  table.row(
      {"geometric mean", "", "", "", "", "", brief(geometric_mean(speedups[0])), brief(geometric_mean(speedups[1]))});
  table.row({"worst", "", "", "", "", "", brief(std::ranges::min(speedups[0])), brief(std::ranges::min(speedups[1]))});

  const Table sizes(fmt::format("Sums over the {} maps that both seal", sealed),
                    {"count", "partita", "0.18.2", "ratio"});
  for (const auto& [what, sum] : sums)
    sizes.row({what, fmt::format("{:.0f}", sum[0]), fmt::format("{:.0f}", sum[1]), brief(sum[0] / sum[1])});
}

void bench_qbsp_growth() {
  const Table table("Quake growth, whole process",
                    {"map", "brushes", "1 thread, us a brush", "against 1x", "peak bytes a brush", "faces a brush"});
  const test::ScratchFolder folder;
  double usual_time = 0;
  for (const int bays_a_side : {10, 32}) {
    test::Draft hall = test::cluttered_hall(bays_a_side);
    const auto brushes = static_cast<double>(hall.world().size());
    const Compile run = compile_with_each({partita_qbsp("1")}, folder.write("hall.map", hall.text()))[0];
    const double time = 1000 * run.milliseconds / brushes;
    const bool is_usual = usual_time == 0;
    if (is_usual) usual_time = time;
    table.row({is_usual ? "cluttered hall" : "cluttered hall, 10x", brief(brushes), brief(time),
               brief(time / usual_time), brief(run.peak_bytes / brushes), brief(run.counts.at("faces") / brushes)});
  }
}

}  // namespace

void bench_qbsp() {
  if (std::filesystem::exists(test::quake_corpus_path(""))) {
    bench_qbsp_corpus();
  } else {
    fmt::print(stderr, "skipped: the Quake corpus is absent from ../shared\n");
  }
  bench_qbsp_growth();
}

}  // namespace partita::bench
