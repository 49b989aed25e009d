// What `info` and `check` say of a WAD.
#include <fmt/format.h>

#include <cmath>

#include "base/parallel.h"
#include "formats/doom/fields.h"
#include "pipelines/doom/blockmap.h"
#include "pipelines/doom/nodes.h"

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

/// Each test is written so that a line of no length, which gives NaN, passes it.
class MapJudge {
 public:
  MapJudge(const MapLumps& lumps, std::size_t most) : lumps_(lumps), most_(most) {}

  std::vector<std::string> faults() && {
    guarded([&] {
      map_ = read_map(lumps_);
      bool has_tree = false;
      for (const NodeKind kind : {NodeKind::kPlain, NodeKind::kGl}) {
        const bool is_readable = guarded([&] { tree_ = read_tree(lumps_, map_, kind); });
        has_tree |= !is_readable || tree_;
        if (is_readable && tree_) judge_tree();
      }
      if (!has_tree) add("nodes", "there are none; build them with \"partita nodes\"");
      guarded([&] { judge_blockmap(); });
      const std::size_t size = lumps_.bytes("REJECT").size();
      const std::size_t needed = (map_.sectors.size() * map_.sectors.size() + 7) / 8;
      if (size > 0 && size < needed) add("REJECT", fmt::format("it has {} bytes of the {} needed", size, needed));
    });
    return std::move(faults_);
  }

 private:
  template <class Work>
  bool guarded(Work work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      faults_.push_back(located_message({}, error.place(), error.cause()));
      return false;
    }
  }

  void add(std::string_view place, std::string_view cause) {
    if (faults_.size() < most_) faults_.push_back(fmt::format("{}, {}: {}", lumps_.name(), place, cause));
  }

  void add_for(std::string_view kind, std::size_t index, std::string_view cause) {
    add(format_name(tree_->format, tree_->is_compressed) + " nodes", fmt::format("{} {} {}", kind, index, cause));
  }

  [[nodiscard]] Point end_of(const Seg& seg, unsigned end) const { return tree_->vertices[seg.vertices[end]]; }
  [[nodiscard]] bool strays(const Seg& seg, const UnitLine& line) const {
    return std::max(line.behind(end_of(seg, 0)), line.behind(end_of(seg, 1))) > rounding_;
  }

  void judge_tree() {
    rounding_ = tree_->format <= TreeFormat::kDeep ? 1.5 : 0.125;
    judge_segs();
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

  void judge_segs() {
    std::vector<std::tuple<std::uint32_t, double, double>> stretches;
    for (std::size_t i = 0; i < tree_->segs.size(); ++i) {
      const Seg& seg = tree_->segs[i];
      if (seg.partner != kNoIndex && tree_->segs[seg.partner].partner != i) add_for("seg", i, "is not its partner's partner");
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
      if (map_.lines[side / 2].sides[side % 2] != kNoIndex && reached < unit_line_of(map_, side / 2, 0).size - rounding_) {
        add_for("line", side / 2, fmt::format("is not covered by segs on its {}", side % 2 == 0 ? "front" : "back"));
      }
    }
  }

  void judge_subsector(std::uint32_t index, const std::vector<UnitLine>& path, NodeBox box) {
    const auto segs = std::span(tree_->segs).subspan(tree_->subsectors[index].first, tree_->subsectors[index].count);
    const auto any = [&](auto test) { return faults_.size() < most_ && std::ranges::any_of(segs, test); };
    const auto is_astray = [&](const Seg& seg) {
      return std::ranges::any_of(path, [&](const UnitLine& line) { return strays(seg, line); });
    };
    const auto hides_another = [&](const Seg& seg) {
      if (seg.line == kNoIndex) return false;
      const UnitLine line = unit_line_of(map_, seg.line, seg.side);
      return any([&](const Seg& other) { return strays(other, line); });
    };
    const auto is_unboxed = [&](const Seg& seg) {
      const auto beyond = [&](Point p) { return std::max({box.left - p.x, p.x - box.right, box.bottom - p.y, p.y - box.top}); };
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
        add("BLOCKMAP", fmt::format("line {} is missing from a cell that it crosses", i));
      }
    }
  }

  const MapLumps& lumps_;
  std::size_t most_;
  Map map_;
  std::optional<NodeTree> tree_;
  double rounding_ = 0;
  std::vector<std::string> faults_;
};

}  // namespace

MapCounts counts_of(const Map& map, const MapLumps& lumps, const std::optional<NodeTree>& plain,
                    const std::optional<NodeTree>& gl) {
  const auto count = [](const auto& records) { return static_cast<std::uint32_t>(records.size()); };
  MapCounts counts{.name = map.name,
                   .map_format = std::array{"Doom", "Hexen", "UDMF"}[static_cast<std::size_t>(map.format)],
                   .node_formats = {},
                   .things = count(map.things),
                   .lines = count(map.lines),
                   .sides = count(map.sides),
                   .sectors = count(map.sectors),
                   .blockmap_bytes = lumps.bytes("BLOCKMAP").size(),
                   .reject_bytes = lumps.bytes("REJECT").size(),
                   .over_limits = {}};
  if (plain) counts.node_formats.push_back(format_name(plain->format, plain->is_compressed));
  if (gl) counts.node_formats.push_back(format_name(gl->format, gl->is_compressed));
  if (const std::optional<NodeTree>& tree = plain ? plain : gl) {
    counts.segs = count(tree->segs);
    counts.subsectors = count(tree->subsectors);
    counts.nodes = count(tree->nodes);
  }
  if (map.format == MapFormat::kUdmf) return counts;
  const auto limit = [&](std::size_t value, std::size_t most, const char* what) {
    if (value > most) counts.over_limits.push_back(fmt::format("{} {}", value, what));
  };
  limit(counts.lines, 0x7FFF, "lines");
  limit(counts.sides, 0x7FFF, "sidedefs");
  limit(lumps.bytes("VERTEXES").size() / 4, 0x7FFF, "vertices");
  limit(plain ? counts.segs : 0, 0x7FFF, "segs");
  limit(counts.blockmap_bytes, kMostVanillaBlockmapBytes, "bytes of blockmap");
  return counts;
}

WadInfo wad_info(const std::filesystem::path& wad) {
  const Wad file = read_wad(wad);
  WadInfo info{file.is_iwad, static_cast<std::uint32_t>(file.lumps.size()), {}};
  for (const MapLumps& lumps : find_maps(file)) {
    const Map map = read_map(lumps);
    info.maps.push_back(counts_of(map, lumps, read_tree(lumps, map, NodeKind::kPlain), read_tree(lumps, map, NodeKind::kGl)));
  }
  return info;
}

std::vector<std::string> wad_faults(const std::filesystem::path& wad, std::size_t most, const Context& context) {
  const Wad file = read_wad(wad);
  const std::vector<MapLumps> maps = find_maps(file);
  std::vector<std::vector<std::string>> of_maps(maps.size());
  with_threads(context, [&] {
    parallel_each(maps.size(), 1, [&](std::size_t i) { of_maps[i] = MapJudge(maps[i], most).faults(); });
  });
  std::vector<std::string> faults = joined(std::move(of_maps));
  faults.resize(std::min(faults.size(), most));
  return faults;
}

}  // namespace partita::doom
