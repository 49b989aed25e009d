// What each section of the benchmark uses: a timer, a table, and the models.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "partita/context.h"
#include "partita/mesh.h"
#include "support/corpus.h"

namespace partita::bench {

inline const Context kOneThread{.threads = 1};

/// Wall time for one call, in milliseconds: the best of several of Google Benchmark's repetitions.
double milliseconds_for(const std::function<void()>& work);
double milliseconds_of_one_run(const std::function<void()>& work);
/// The best of the runs that start within so many milliseconds.
double best_milliseconds(const std::function<void()>& work, double within = 333);

/// Prints Markdown, a row at a time.
class Table {
 public:
  Table(const std::string& title, const std::vector<std::string>& headings);
  void row(const std::vector<std::string>& cells) const;

 private:
  std::vector<std::size_t> widths_;
};

/// Three significant digits.
std::string brief(double value);
double geometric_mean(const std::vector<double>& values);

/// Read once.
const Mesh& mesh_of(const test::CorpusModel& model);

void bench_build();
void bench_kinds();
void bench_scaling();
void bench_same_bytes();
void bench_order();
void bench_walk();
void bench_scenes();
void bench_sight();
void bench_level_rays();
void bench_mesh_rays();
void bench_sweeps();
void bench_slides();
void bench_contacts();
void bench_mesh_pvs();
void bench_csg();
void bench_csg_checks();
void bench_csg_chain();
void bench_csg_large();
void bench_pictures();
void bench_vector();
void bench_vector_viewers();
void bench_commands();
void bench_interfaces();
void bench_python();
void bench_c_calls();
void bench_python_calls();
void bench_nodes();
void bench_reject();
void bench_dungeons();
void bench_qbsp();
void bench_bake();
void bench_light();
void bench_compile();
void bench_mesh_light();
void bench_vis();
void bench_vis_large();
void bench_sight_lines();

}  // namespace partita::bench
