#include "pipelines/doom/wad_faults.h"

#include <fmt/format.h>

#include <cmath>

#include "base/parallel.h"
#include "formats/doom/fields.h"
#include "pipelines/doom/blockmap.h"
#include "pipelines/doom/map_counts.h"
#include "pipelines/doom/map_warnings.h"

namespace partita::doom {
namespace {

/// A directed line, in map units.
struct UnitLine {
  UnitLine(Point start, Point way) : from(start), size(std::hypot(way.x, way.y)), along{way.x / size, way.y / size} {}

  [[nodiscard]] double behind(Point at) const { return along.x * (at.y - from.y) - along.y * (at.x - from.x); }
  [[nodiscard]] double progress(Point at) const { return along.x * (at.x - from.x) + along.y * (at.y - from.y); }

  Point from;
  double size;
  Point along;
};

UnitLine unit_line_of(const Map& map, std::uint32_t line, unsigned side) {
  const Point from = map.vertices[map.lines[line].vertices[side]];
  const Point to = map.vertices[map.lines[line].vertices[1 - side]];
  return {from, {to.x - from.x, to.y - from.y}};
}

struct MapFault {
  std::string place;
  /// Such as "seg 4 "; that of the first, if several have the fault.
  std::string subject;
  std::string cause;
  std::size_t count = 1;
};

/// Each test is written so that a line of no length, which gives NaN, passes it.
class MapJudge {
 public:
  MapJudge(const MapLumps& lumps, const Map& map) : lumps_(lumps), map_(map) {}

  void judge_all() {
    std::array<std::optional<NodeTree>, 2> trees;
    bool has_tree = false;
    for (const NodeKind kind : {NodeKind::kPlain, NodeKind::kGl}) {
      std::optional<NodeTree>& tree = trees[static_cast<std::size_t>(kind)];
      const bool is_readable = guarded([&] { tree = read_tree(lumps_, map_, kind); });
      has_tree |= !is_readable || tree;
      if (tree) judge_tree(*tree);
    }
    if (!has_tree) add("nodes", "there are none; build them with \"partita nodes\"");
    if (has_tree && map_.format != MapFormat::kUdmf) judge_order();
    for (std::size_t i = 0; i < map_.lines.size(); ++i) {
      if (map_.lines[i].sides[0] != kNoIndex) continue;
      add(map_.format == MapFormat::kUdmf ? "TEXTMAP" : "LINEDEFS", "has no front side, so engines may crash",
          "linedef", i);
    }
    guarded([&] { judge_blockmap(); });
    const std::size_t size = lumps_.bytes("REJECT").size();
    if (size > 0 && size < map_.reject_size())
      add("REJECT", fmt::format("it has {} bytes of the {} needed", size, map_.reject_size()));
    counts = counts_of(map_, lumps_, trees[0], trees[1]);
  }

  void judge_segs(const NodeTree& tree) {
    tree_ = &tree;
    rounding_ = tree.format <= TreeFormat::kDeep ? 1.5 : 0.125;
    judge_cover();
  }

  /// One for each kind.
  std::vector<MapFault> faults;
  MapCounts counts;

 private:
  template <class Work>
  bool guarded(Work work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      faults.push_back({error.place(), "", error.cause()});
      return false;
    }
  }

  void add(std::string_view lump, std::string_view cause, std::string_view kind = "", std::size_t index = 0) {
    std::string place = fmt::format("{}, {}", lumps_.name(), lump);
    const auto known =
        std::ranges::find_if(faults, [&](auto& one) { return one.place == place && one.cause == cause; });
    if (known != faults.end()) {
      ++known->count;
    } else {
      faults.push_back({std::move(place), kind.empty() ? "" : fmt::format("{} {} ", kind, index), std::string(cause)});
    }
  }

  void add_for(std::string_view kind, std::size_t index, std::string_view cause) {
    add(format_name(tree_->format, tree_->is_compressed) + " nodes", cause, kind, index);
  }

  void judge_order() {
    for (std::size_t i = 0; i < kBinaryMapLumps.size() - (map_.format == MapFormat::kHexen ? 0 : 1); ++i) {
      const Lump* lump = lumps_.find(kBinaryMapLumps[i]);
      if (lump != nullptr && lump == lumps_.lumps.data() + i + 1) continue;
      return add(kBinaryMapLumps[i],
                 fmt::format("engines need it as lump {} after the marker; \"partita nodes\" puts it there", i + 1));
    }
  }

  [[nodiscard]] Point end_of(const Seg& seg, unsigned end) const { return tree_->vertices[seg.vertices[end]]; }
  [[nodiscard]] bool strays(const Seg& seg, const UnitLine& line) const {
    return std::max(line.behind(end_of(seg, 0)), line.behind(end_of(seg, 1))) > rounding_;
  }

  void judge_tree(const NodeTree& tree) {
    judge_segs(tree);
    struct Visit {
      std::uint32_t node;
      unsigned side;
      std::size_t depth;
    };
    std::vector<UnitLine> path;
    std::vector<NodeBox> boxes;  // What all the boxes so far on the path have in common.
    std::vector<Visit> waiting;
    const auto enter = [&](std::uint32_t child) {
      if (child >= kSubsectorBit) return judge_subsector(child - kSubsectorBit, path, boxes.back());
      if (tree_->nodes[child].along == Point{}) add_for("node", child, "has a partition of no length");
      waiting.insert(waiting.end(), {{child, 1, path.size()}, {child, 0, path.size()}});
    };
    boxes.push_back({32767, -32768, -32768, 32767});
    for (enter(tree_->root()); !waiting.empty();) {
      const Visit visit = waiting.back();
      waiting.pop_back();
      const TreeNode& node = tree_->nodes[visit.node];
      path.erase(path.begin() + static_cast<std::ptrdiff_t>(visit.depth), path.end());
      path.emplace_back(node.from, visit.side == 0 ? node.along : Point{-node.along.x, -node.along.y});
      boxes.resize(visit.depth + 1);
      const NodeBox a = boxes.back();
      const NodeBox b = node.boxes[visit.side];
      boxes.push_back(
          {std::min(a.top, b.top), std::max(a.bottom, b.bottom), std::max(a.left, b.left), std::min(a.right, b.right)});
      enter(node.children[visit.side]);
    }
  }

  void judge_cover() {
    std::vector<std::tuple<std::uint32_t, double, double>> stretches;
    for (std::size_t i = 0; i < tree_->segs.size(); ++i) {
      const Seg& seg = tree_->segs[i];
      if (seg.partner != kNoIndex && tree_->segs[seg.partner].partner != i)
        add_for("seg", i, "is not its partner's partner");
      if (seg.line == kNoIndex) continue;
      const UnitLine line = unit_line_of(map_, seg.line, seg.side);
      if (line.size == 0) continue;
      const double from = line.progress(end_of(seg, 0));
      const double to = line.progress(end_of(seg, 1));
      stretches.emplace_back(2 * seg.line + seg.side, from, to);
      const double off = std::max(std::abs(line.behind(end_of(seg, 0))), std::abs(line.behind(end_of(seg, 1))));
      if (std::max({off, -from, from - to, to - line.size}) > rounding_) add_for("seg", i, "leaves its line");
    }
    std::ranges::sort(stretches);
    auto next = stretches.begin();
    for (std::uint32_t side = 0; side < 2 * map_.lines.size(); ++side) {
      double reached = 0;
      for (; next != stretches.end() && std::get<0>(*next) == side; ++next) {
        if (std::get<1>(*next) <= reached + rounding_) reached = std::max(reached, std::get<2>(*next));
      }
      if (map_.lines[side / 2].sides[side % 2] != kNoIndex &&
          reached < unit_line_of(map_, side / 2, 0).size - rounding_) {
        add_for("line", side / 2, fmt::format("is not covered by segs on its {}", side % 2 == 0 ? "front" : "back"));
      }
    }
  }

  void judge_subsector(std::uint32_t index, const std::vector<UnitLine>& path, NodeBox box) {
    const auto segs = std::span(tree_->segs).subspan(tree_->subsectors[index].first, tree_->subsectors[index].count);
    const auto any = [&](auto test) { return std::ranges::any_of(segs, test); };
    const auto is_astray = [&](const Seg& seg) {
      return std::ranges::any_of(path, [&](const UnitLine& line) { return strays(seg, line); });
    };
    const auto hides_another = [&](const Seg& seg) {
      if (seg.line == kNoIndex) return false;
      const UnitLine line = unit_line_of(map_, seg.line, seg.side);
      return any([&](const Seg& other) { return strays(other, line); });
    };
    const auto is_unboxed = [&](const Seg& seg) {
      const auto beyond = [&](Point p) {
        return std::max({box.left - p.x, p.x - box.right, box.bottom - p.y, p.y - box.top});
      };
      return seg.line != kNoIndex && std::max(beyond(end_of(seg, 0)), beyond(end_of(seg, 1))) > 1;
    };
    const auto ends_loosely = [&](const Seg& seg) {
      const Point next = end_of(&seg == &segs.back() ? segs.front() : *(&seg + 1), 0);
      return std::hypot(next.x - end_of(seg, 1).x, next.y - end_of(seg, 1).y) > rounding_;
    };
    if (any(is_astray)) add_for("subsector", index, "crosses a partition above it");
    if (any(hides_another)) add_for("subsector", index, "is not convex");
    if (any(is_unboxed)) add_for("subsector", index, "is outside a box above it");
    if (tree_->is_gl() && any(ends_loosely)) add_for("subsector", index, "is not closed");
  }

  void judge_blockmap() {
    const std::string_view lump = lumps_.bytes("BLOCKMAP");
    if (lump.empty()) return;
    const auto word = [&](std::size_t index) {
      if (2 * index + 2 > lump.size()) lumps_.fail("BLOCKMAP", "a list or an offset runs past the lump");
      return load<std::uint16_t>(&lump[2 * index]);
    };
    const Point origin{1.0 * static_cast<std::int16_t>(word(0)), 1.0 * static_cast<std::int16_t>(word(1))};
    const auto lists = [&](Point at, std::size_t line) {
      const double column = std::floor((at.x - origin.x) / BlockGrid::kCellSize);
      const double row = std::floor((at.y - origin.y) / BlockGrid::kCellSize);
      if (column < 0 || row < 0 || column >= word(2) || row >= word(3)) return false;
      for (std::size_t entry = word(4 + static_cast<std::size_t>(row * word(2) + column));; ++entry) {
        if (word(entry) == line || word(entry) == 0xFFFF) return word(entry) == line;
      }
    };
    for (std::uint32_t i = 0; i < map_.lines.size(); ++i) {
      // Between two crossings of the grid, a line is in one cell.
      const UnitLine line = unit_line_of(map_, i, 0);
      std::vector<double> crossings = {0, line.size};
      for (const Point axis : {Point{line.from.x - origin.x, line.along.x}, {line.from.y - origin.y, line.along.y}}) {
        const double end = axis.x + axis.y * line.size;
        for (double k = std::floor(std::min(axis.x, end) / BlockGrid::kCellSize) + 1;
             k * BlockGrid::kCellSize < std::max(axis.x, end); ++k) {
          crossings.push_back((k * BlockGrid::kCellSize - axis.x) / axis.y);
        }
      }
      std::ranges::sort(crossings);
      const auto is_missing = [&](double from, double to) {
        const double middle = (from + to) / 2;
        return to - from > 1 && !lists({line.from.x + line.along.x * middle, line.from.y + line.along.y * middle}, i);
      };
      if (std::ranges::adjacent_find(crossings, is_missing) != crossings.end()) {
        add("BLOCKMAP", "is missing from a cell that it crosses", "line", i);
      }
    }
  }

  const MapLumps& lumps_;
  const Map& map_;
  const NodeTree* tree_ = nullptr;
  double rounding_ = 0;
};

struct MapVerdict {
  std::vector<MapFault> faults{};
  std::vector<std::string> warnings{};
};

MapVerdict verdict_on(const MapLumps& lumps, bool wants_warnings) {
  Map map;
  try {
    map = read_map(lumps);
  } catch (const Error& error) {
    return {.faults = {MapFault{error.place(), "", error.cause()}}};
  }
  MapJudge judge(lumps, map);
  judge.judge_all();
  MapVerdict verdict{std::move(judge.faults)};
  if (wants_warnings) verdict.warnings = map_warnings(map, BlockGrid(map));
  if (!judge.counts.over_limits.empty()) verdict.warnings.push_back(port_need(judge.counts));
  return verdict;
}

}  // namespace

StoredTree stored_tree(const MapLumps& lumps, const Map& map, NodeKind kind) {
  StoredTree stored;
  try {
    stored.tree = read_tree(lumps, map, kind);
  } catch (const Error& error) {
    stored.fault = error.cause();
  }
  MapJudge judge(lumps, map);
  if (stored.tree) judge.judge_segs(*stored.tree);
  if (!judge.faults.empty()) stored.fault = judge.faults[0].subject + judge.faults[0].cause;
  return stored;
}

std::vector<std::string> wad_faults(const std::filesystem::path& wad, const Context& context) {
  const Wad file = read_wad(wad);
  const std::vector<MapLumps> maps = find_maps(file);
  for (const std::string& text : hidden_map_warnings(file, maps)) context.warn(text);
  if (maps.empty()) return {"it holds no map"};
  std::vector<MapVerdict> verdicts(maps.size());
  with_threads(context, [&] {
    parallel_each(maps.size(), 1,
                  [&](std::size_t i) { verdicts[i] = verdict_on(maps[i], context.on_warning != nullptr); });
  });
  std::vector<std::string> faults;
  for (std::size_t i = 0; i < maps.size(); ++i) {
    for (const std::string& text : verdicts[i].warnings) context.warn(located_message(wad, maps[i].name(), text));
    for (const MapFault& fault : verdicts[i].faults) {
      const std::string others = fault.count > 1 ? fmt::format(" (and {} more)", fault.count - 1) : "";
      faults.push_back(located_message({}, fault.place, fault.subject + fault.cause + others));
    }
  }
  return faults;
}

}  // namespace partita::doom
