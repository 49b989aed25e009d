#include "support/bench.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <limits>
#include <map>

#include "partita/mesh_files.h"

namespace partita::bench {
namespace {

class BestTime final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) best_ = std::min(best_, run.GetAdjustedRealTime());
    }
  }

  [[nodiscard]] double best() const { return best_; }

 private:
  double best_ = std::numeric_limits<double>::infinity();
};

}  // namespace

double milliseconds_for(const std::function<void()>& work) {
  const auto loop = [&](benchmark::State& state) {
    while (state.KeepRunning()) work();
  };
  benchmark::RegisterBenchmark("work", loop)
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime()
      ->MinTime(0.05)
      ->Repetitions(5);
  BestTime reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  return reporter.best();
}

double milliseconds_of_one_run(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double best_milliseconds(const std::function<void()>& work, double within) {
  double best = Box::kFar;
  for (double spent = 0; spent < within;) {
    const double time = milliseconds_of_one_run(work);
    best = std::min(best, time);
    spent += time;
  }
  return best;
}

Table::Table(const std::string& title, const std::vector<std::string>& headings) {
  fmt::print("\n## {}\n\n", title);
  std::vector<std::string> rules;
  for (const std::string& heading : headings) {
    widths_.push_back(std::max<std::size_t>(heading.size(), widths_.empty() ? 18 : 5));
    rules.emplace_back(rules.empty() ? "---" : "--:");
  }
  row(headings);
  row(rules);
}

void Table::row(const std::vector<std::string>& cells) const {
  fmt::print("| {:<{}} |", cells[0], widths_[0]);
  for (std::size_t i = 1; i < widths_.size(); ++i)
    fmt::print(" {:>{}} |", i < cells.size() ? cells[i] : "", widths_[i]);
  fmt::print("\n");
  static_cast<void>(std::fflush(stdout));
}

std::string brief(double value) {
  return fmt::format("{:.{}f}", value,
                     value > 0 ? std::max(0, 2 - static_cast<int>(std::floor(std::log10(value)))) : 0);
}

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

const Mesh& mesh_of(const test::CorpusModel& model) {
  static std::map<std::string_view, Mesh> meshes;
  const auto [entry, is_new] = meshes.try_emplace(model.name);
  if (is_new) entry->second = read_mesh(model.path());
  return entry->second;
}

}  // namespace partita::bench
