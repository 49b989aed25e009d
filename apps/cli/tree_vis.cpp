#include "tree_vis.h"

#include <fmt/format.h>

#include <cmath>

#include "base/naming_the_file.h"
#include "base/paths.h"
#include "partita/tree_files.h"
#include "partita/visibility.h"

namespace partita::cli {
namespace {

Door door_of(const std::string& name, std::span<const double> numbers, std::uint32_t dimensions) {
  if (dimensions == 2 ? numbers.size() != 4 : numbers.size() < 9 || numbers.size() % 3 != 0) {
    throw UsageError(
        fmt::format("--door {}: give {}", name,
                    dimensions == 2 ? "X,Y for each of its two ends" : "X,Y,Z for each of three or more corners"));
  }
  Door door{name, {}};
  for (; !numbers.empty(); numbers = numbers.subspan(dimensions)) {
    door.corners.push_back({numbers[0], numbers[1], dimensions == 2 ? 0 : numbers[2]});
  }
  return door;
}

}  // namespace

void TreeVis::declare(Arguments arguments, VisOptions& options) {
  const auto add_door = [this](const std::string& text) {
    const std::size_t mark = text.rfind('=');
    if (mark == 0 || mark == std::string::npos) throw UsageError("give a name, then = and the corners");
    if (text.starts_with("all=")) throw UsageError("\"all\" means every door: choose another name");
    doors_.push_back({text.substr(0, mark), parse_numbers(text.substr(mark + 1), 4, 3 * kMaxFaceCorners)});
  };
  arguments.repeated_option("--door", "NAME=CORNERS", add_door,
                            "An unseen door: X,Y,Z for each corner, or X1,Y1,X2,Y2 for walls");
  declare_cells(arguments, options);
}

void TreeVis::declare_cells(Arguments arguments, VisOptions& options) {
  const auto set_cells = [&options](const std::string& text) {
    if (text != "leaves" && text != "occluders") throw UsageError("give leaves or occluders");
    options.cells = text == "leaves" ? VisCells::kLeaves : VisCells::kOccluders;
  };
  arguments.option("--cells", "KIND", set_cells,
                   "leaves, of a solid leaf tree; or occluders, between the large faces of any tree");
  arguments.number("--cell-budget", options.cell_budget, 1, 1 << 15,
                   "With occluders: the most tiles, each of a few cells (512; compile takes fewer for a small model)");
  arguments.repeated_option(
      "--see-through", "NAME", [&options](const std::string& name) { options.see_through.push_back(name); },
      "A material or an object that must not stop sight, such as one with a cut-out texture");
}

void TreeVis::run(const std::filesystem::path& path, const VisOptions& options, const Context& context,
                  Report& report) const {
  const Tree plain = read_tree(path);
  report.finished(Stage::kRead);
  std::vector<Door> doors;
  for (const DoorArgument& door : doors_) doors.push_back(door_of(door.name, door.numbers, plain.info.dimensions));
  const Tree tree = naming_the_file(path, [&] { return with_visibility(plain, options, doors, context); });
  for (std::uint32_t door = 0; door < plain.visibility.doors.size(); ++door) {
    if (find_door(tree, door_name(plain, door)) != kNone) continue;
    context.warn(fmt::format("the door \"{}\" is gone; give its --door again to keep it", door_name(plain, door)));
  }
  report.finished(Stage::kWork);
  write_tree(path, tree);
  report.finished(Stage::kWrite);

  report_visibility(tree, report);
  const VisibilityStatistics statistics = visibility_statistics(tree);
  const bool has_own_cells = tree.visibility.has_own_cells();
  const std::size_t cells = tree.visibility.leaves.size();
  report.say(fmt::format("wrote {}: a {} sees {:.1f} of {} on average, in {}; {}, {}", to_utf8(path),
                         has_own_cells ? "cell" : "leaf", statistics.mean_visible_leaves,
                         has_own_cells ? counted(cells, "cell") : counted(cells, "empty leaf", "empty leaves"),
                         counted(statistics.bytes_coded, "byte"), counted(tree.visibility.area_count(), "area"),
                         counted(tree.visibility.doors.size(), "door")));
}

void report_visibility(const TreeView& tree, Report& report) {
  report.set("has_visibility", !tree.visibility.empty());
  if (tree.visibility.empty()) return;
  const VisibilityStatistics statistics = visibility_statistics(tree);
  report.set("pvs_cells", std::string(tree.visibility.has_own_cells() ? "occluders" : "leaves"));
  report.count("pvs_leaves", tree.visibility.leaves.size());
  report.set("average_visible", std::round(statistics.mean_visible_leaves * 1000) / 1000);
  report.count("pvs_flag_bytes", statistics.bytes_as_flags);
  report.count("pvs_bit_bytes", statistics.bytes_as_bits);
  report.count("pvs_shared_bytes", statistics.bytes_shared);
  report.count("pvs_coded_bytes", statistics.bytes_coded);
  report.count("phs_coded_bytes", statistics.hearing_bytes);
  report.count("clusters", cluster_count(tree));
  report.count("areas", tree.visibility.area_count());
  std::vector<std::string> doors;
  for (std::uint32_t door = 0; door < tree.visibility.doors.size(); ++door) doors.emplace_back(door_name(tree, door));
  report.set("doors", doors);
}

}  // namespace partita::cli
