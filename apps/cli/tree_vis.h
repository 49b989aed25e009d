// The part of `vis` that takes a .pbsp, and what it shares with `info`.
#pragma once

#include "arguments.h"
#include "partita/runtime/tree_view.h"
#include "partita/vis_options.h"
#include "report.h"

namespace partita::cli {

class TreeVis {
 public:
  void declare(Arguments arguments, VisOptions& options);
  /// The options that choose the cells.
  static void declare_cells(Arguments arguments, VisOptions& options);
  void run(const std::filesystem::path& path, const VisOptions& options, const Context& context, Report& report) const;

 private:
  struct DoorArgument {
    std::string name;
    std::vector<double> numbers;
  };

  std::vector<DoorArgument> doors_;
};

void report_visibility(const TreeView& tree, Report& report);

}  // namespace partita::cli
