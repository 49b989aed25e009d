#include "pipelines/doom/tree_records.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/decimal.h"
#include "base/numbering.h"

namespace partita::doom {
namespace {

/// The whole point within one unit of `at` that bends `line` least, for it is the bend that leaves a slime trail.
/// Points keep their order along the line.
Point whole_point_on(const Divider& line, Point at) {
  const bool is_steep = std::abs(line.dy) > std::abs(line.dx);
  const auto turned = [&](Point p) { return is_steep ? Point{p.y, p.x} : p; };
  const Point from = turned(line.from.in_units());
  const Point along = turned({static_cast<double>(line.dx), static_cast<double>(line.dy)});
  at = turned(at);
  const auto height_at = [&](double x) { return from.y + (x - from.x) * along.y / along.x; };
  const auto point_at = [&](double x) { return Point{x, round_to_integer(height_at(x))}; };
  const auto bend = [&](Point p) { return std::abs(p.y - height_at(p.x)); };
  const Point near = point_at(round_to_integer(at.x));
  const Point far = point_at(near.x + (at.x > near.x ? 1 : -1));
  const bool in_reach = (far.x - at.x) * (far.x - at.x) + (far.y - at.y) * (far.y - at.y) < 1;
  return turned(in_reach && bend(far) < bend(near) - 1e-9 ? far : near);
}

std::uint16_t angle_of(const Divider& line) {
  if (line.dy == 0) return line.dx > 0 ? 0 : 0x8000;
  if (line.dx == 0) return line.dy > 0 ? 0x4000 : 0xC000;
  const double half_turns = std::atan2(static_cast<double>(line.dy), static_cast<double>(line.dx)) / std::numbers::pi;
  return static_cast<std::uint16_t>(static_cast<std::int32_t>(round_to_integer(half_turns * 0x8000)));
}

/// The direction nearest to (dx, dy) with no part above `most`: the last convergent of its continued fraction that
/// fits, or the last step towards the next.
Divider nearest_short_direction(std::int64_t dx, std::int64_t dy, std::int64_t most) {
  const bool is_steep = std::abs(dy) > std::abs(dx);
  std::int64_t large = std::abs(is_steep ? dy : dx);
  std::int64_t small = std::abs(is_steep ? dx : dy);
  const Divider wanted{{}, large, small};
  Divider before{{}, 0, 1};
  Divider best{{}, 1, 0};
  const auto error = [&](const Divider& way) {
    return std::abs(static_cast<double>(Int128{way.dx} * wanted.dy - Int128{way.dy} * wanted.dx)) /
           static_cast<double>(way.dx);
  };
  for (; small != 0; large = std::exchange(small, large % small)) {
    const std::int64_t steps = std::min(large / small, (most - before.dx) / best.dx);
    const Divider next{{}, before.dx + steps * best.dx, before.dy + steps * best.dy};
    if (steps < large / small) {
      if (steps > 0 && error(next) < error(best)) best = next;
      break;
    }
    before = std::exchange(best, next);
  }
  // Engines drop a direction's fraction, so it should be long.
  const std::int64_t scale = most / best.dx;
  if (is_steep) std::swap(best.dx, best.dy);
  return {{}, best.dx * scale * sign_of(dx), best.dy * scale * sign_of(dy)};
}

/// A line may be twice as long as the record of a node can say.
Point storable_direction(const Divider& line, bool is_whole) {
  Divider way = line;
  if (std::max(std::abs(line.dx), std::abs(line.dy)) > std::numeric_limits<std::int32_t>::max()) [[unlikely]] {
    const std::int64_t step = is_whole ? kFixedUnit : 1;
    way = nearest_short_direction(line.dx / step, line.dy / step, std::numeric_limits<std::int32_t>::max() / step);
    way = {{}, way.dx * step, way.dy * step};
  }
  return {static_cast<double>(way.dx) / kFixedUnit, static_cast<double>(way.dy) / kFixedUnit};
}

NodeBox box_of_subsector(const NodeTree& tree, Subsector subsector) {
  Point low{32767, 32767};
  Point high{-32768, -32768};
  for (const Seg& seg : std::span(tree.segs).subspan(subsector.first, subsector.count)) {
    for (const std::uint32_t vertex : seg.vertices) {
      const Point at = tree.vertices[vertex];
      low = {std::min(low.x, at.x), std::min(low.y, at.y)};
      high = {std::max(high.x, at.x), std::max(high.y, at.y)};
    }
  }
  const auto down = [](double value) { return static_cast<std::int16_t>(static_cast<int>(value + 32768) - 32768); };
  const auto up = [](double value) { return static_cast<std::int16_t>(32767 - static_cast<int>(32767 - value)); };
  return {up(high.y), down(low.y), down(low.x), up(high.x)};
}

}  // namespace

std::uint32_t own_vertex_count(const Map& map) {
  if (map.format == MapFormat::kUdmf) return static_cast<std::uint32_t>(map.vertices.size());
  std::uint32_t count = 0;
  for (const Linedef& line : map.lines) count = std::max({count, line.vertices[0] + 1, line.vertices[1] + 1});
  return count;
}

void add_node_records(const PieceTree& exact, bool is_whole, NodeTree& tree) {
  // The exact tree has its root first, and the file last.
  const std::size_t count = exact.nodes.size();
  tree.nodes.reserve(count);
  for (std::size_t index = count; index-- > 0;) {
    const Divider& line = partition_of(exact, index).divider;
    TreeNode node{line.from.in_units(), storable_direction(line, is_whole)};
    for (const std::size_t side : {0U, 1U}) {
      const Slot child = side == 0 ? exact.nodes[index].front : exact.nodes[index].back;
      if (is_leaf(child)) {
        node.children[side] = kSubsectorBit + leaf_of(child);
        node.boxes[side] = box_of_subsector(tree, tree.subsectors[leaf_of(child)]);
      } else {
        node.children[side] = static_cast<std::uint32_t>(count - 1 - static_cast<std::size_t>(child));
        const auto [a, b] = tree.nodes[node.children[side]].boxes;
        node.boxes[side] = {std::max(a.top, b.top), std::min(a.bottom, b.bottom), std::min(a.left, b.left),
                            std::max(a.right, b.right)};
      }
    }
    tree.nodes.push_back(node);
  }
}

NodeTree plain_tree(const MapPieces& map, const PieceTree& exact, TreeFormat format) {
  NodeTree tree{.format = format, .map_vertices = own_vertex_count(map.map)};
  tree.vertices.reserve(tree.map_vertices + exact.parts.size() / 8);
  tree.vertices.assign(map.map.vertices.begin(), map.map.vertices.begin() + tree.map_vertices);
  // Ports move a split vertex back onto its line, so no other line may share it.
  struct Split {
    FixedPoint at;
    std::uint32_t line;
  };
  Numbering<Split> splits;
  const auto vertex_at = [&](std::uint32_t line, FixedPoint at) {
    const Divider& whole = map.sides[2 * line];
    if (format != TreeFormat::kXnod && !at.is_whole()) at = FixedPoint::of(whole_point_on(whole, at.in_units()));
    if (at == whole.from || at == whole.to()) return map.map.lines[line].vertices[at == whole.from ? 0 : 1];
    const std::uint32_t vertex = tree.map_vertices + splits.number({at, line});
    if (vertex == tree.vertices.size()) tree.vertices.push_back(at.in_units());
    return vertex;
  };

  tree.segs.reserve(exact.parts.size());
  tree.subsectors.reserve(exact.leaves.size());
  for (std::size_t leaf = 0; leaf < exact.leaves.size(); ++leaf) {
    const auto first = static_cast<std::uint32_t>(tree.segs.size());
    const auto pieces = pieces_of(exact, leaf);
    for (const LinePiece* piece : pieces) {
      const std::uint32_t line = piece->side / 2;
      Seg seg{.vertices = {vertex_at(line, piece->ends[0].at), vertex_at(line, piece->ends[1].at)},
              .line = line,
              .side = static_cast<std::uint8_t>(piece->side % 2)};
      // A seg that rounds to nothing stays only to give its subsector a sector.
      if (seg.vertices[0] == seg.vertices[1] && (tree.segs.size() > first || piece != pieces.back())) continue;
      if (format != TreeFormat::kXnod) seg.angle = angle_of(*piece->carrier);
      if (piece->ends[0].at != piece->carrier->from) {
        const Point from = piece->carrier->from.in_units();
        const Point way{tree.vertices[seg.vertices[0]].x - from.x, tree.vertices[seg.vertices[0]].y - from.y};
        seg.offset = static_cast<std::int16_t>(std::lround(std::sqrt(way.x * way.x + way.y * way.y)));
      }
      tree.segs.push_back(seg);
    }
    tree.subsectors.push_back({first, static_cast<std::uint32_t>(tree.segs.size()) - first});
  }
  add_node_records(exact, map.is_whole, tree);
  return tree;
}

}  // namespace partita::doom
