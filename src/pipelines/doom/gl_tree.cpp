// A GL subsector is its leaf's cell, less what is behind its pieces. Where no piece covers an edge, a miniseg does.
// Then every edge is split wherever an edge across from it ends.
#include <algorithm>
#include <cassert>
#include <tuple>
#include <utility>

#include "base/numbering.h"
#include "pipelines/doom/tree_records.h"

namespace partita::doom {
namespace {

/// What edges lie along and find their partners by: a linedef, or after those a node. The map's bounds have none.
using Track = std::uint32_t;

/// A corner of a clockwise polygon, and the edge that leaves it.
struct CellCorner {
  CutPoint point;
  const Divider* line;
  bool is_reversed;  ///< The edge runs against `line`.
  Track track;
};

using CellOutline = std::vector<CellCorner>;

/// Keeps what is to the right of `edge`, whose point is not used.
void clip_outline(const CellOutline& outline, const CellCorner& edge, CellOutline& kept) {
  const Side outside = edge.is_reversed ? Side::kFront : Side::kBack;
  const auto side_of = [&](const CellCorner& corner) { return edge.line->side_of(corner.point, *corner.line); };
  kept.clear();
  Side side = outline.empty() ? outside : side_of(outline[0]);
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const CellCorner& corner = outline[i];
    const Side next = side_of(outline[i + 1 == outline.size() ? 0 : i + 1]);
    const auto leave_along_edge = [&](CutPoint point) {
      if (point.cutter != nullptr) point.cutter = corner.line;
      kept.push_back({point, edge.line, edge.is_reversed, edge.track});
    };
    if (side == Side::kOn && next == outside) {
      leave_along_edge(corner.point);
    } else if (side != outside) {
      kept.push_back(corner);
      if (next == outside) leave_along_edge(edge.line->cut(*corner.line));
    } else if (next != outside && next != Side::kOn) {
      kept.push_back({edge.line->cut(*corner.line), corner.line, corner.is_reversed, corner.track});
    }
    side = next;
  }
}

class LoopMaker {
 public:
  LoopMaker(const MapPieces& map, const PieceTree& exact)
      : map_(map), exact_(exact), line_count_(static_cast<Track>(map.map.lines.size())) {}

  NodeTree make() && {
    tree_.format = TreeFormat::kXgl3;
    tree_.map_vertices = own_vertex_count(map_.map);
    tree_.vertices.assign(map_.map.vertices.begin(), map_.map.vertices.begin() + tree_.map_vertices);
    // Lines may meet at two vertices in one place, but a loop must have one there.
    for (const LinePiece& piece : map_.pieces) {
      for (const std::uint32_t vertex : map_.map.lines[piece.side / 2].vertices) {
        if (places_.number(FixedPoint::of(tree_.vertices[vertex])) == vertex_of_place_.size()) {
          vertex_of_place_.push_back(vertex);
        }
      }
    }
    edges_.reserve(2 * exact_.parts.size());
    walk_cells();
    gather_stops();
    make_segs();
    add_node_records(exact_, map_.is_whole, tree_);
    return std::move(tree_);
  }

 private:
  struct Edge {
    std::array<FixedPoint, 2> ends;
    Track track;
    std::uint32_t side;  ///< As in a piece; `kNoIndex` for a miniseg.
  };

  /// A point where an edge of a track ends.
  struct Stop {
    std::int64_t progress;
    std::uint32_t vertex;
    /// The segs between here and the next stop, by their direction.
    std::array<std::uint32_t, 2> segs{kNoIndex, kNoIndex};
  };

  CellOutline bounds() {
    constexpr std::int64_t kMost = std::int64_t{32767} * kFixedUnit;
    FixedPoint low = map_.pieces[0].ends[0].at;
    FixedPoint high = low;
    const auto add = [&](std::int64_t x, std::int64_t y) {
      low = {static_cast<std::int32_t>(std::min<std::int64_t>(low.x, x)),
             static_cast<std::int32_t>(std::min<std::int64_t>(low.y, y))};
      high = {static_cast<std::int32_t>(std::max<std::int64_t>(high.x, x)),
              static_cast<std::int32_t>(std::max<std::int64_t>(high.y, y))};
    };
    for (const LinePiece& piece : map_.pieces) {
      for (const CutPoint& end : piece.ends) add(end.at.x, end.at.y);
    }
    // A margin gives an unclosed sector some area.
    const auto moved = [&](std::int32_t value, std::int64_t units) {
      return std::clamp(value + units * kFixedUnit, -kMost, kMost);
    };
    add(moved(low.x, -8), moved(low.y, -8));
    add(moved(high.x, 8), moved(high.y, 8));
    const std::array<FixedPoint, 4> corners = {low, {low.x, high.y}, high, {high.x, low.y}};
    CellOutline outline;
    for (std::size_t i = 0; i < 4; ++i) {
      bounds_[i] = Divider::through(corners[i], corners[(i + 1) % 4]);
      outline.push_back({{corners[i]}, &bounds_[i], false, kNoIndex});
    }
    return outline;
  }

  void walk_cells() {
    struct Visit {
      Slot slot;
      bool is_aside;
      Track aside_track;
    };
    // The outline of each waiting visit has the same index. Those above are kept for their memory.
    std::vector<CellOutline> outlines = {bounds()};
    for (std::vector<Visit> waiting = {{exact_.root(), false, kNoIndex}}; !waiting.empty();) {
      const Visit visit = waiting.back();
      waiting.pop_back();
      outlines.resize(std::max(outlines.size(), waiting.size() + 2));
      CellOutline& outline = outlines[waiting.size()];
      if (is_leaf(visit.slot)) {
        const auto pieces = pieces_of(exact_, leaf_of(visit.slot));
        if (visit.is_aside) {
          add_piece(*pieces[0]);
          add_gap(pieces[0]->ends[1].at, pieces[0]->ends[0].at, visit.aside_track);
        } else {
          add_loop(outline, pieces);
        }
        loop_ends_.push_back(edges_.size());
        continue;
      }
      const auto node = static_cast<std::size_t>(visit.slot);
      const Partition& partition = partition_of(exact_, node);
      Track track = line_count_ + static_cast<Track>(node);
      clip_outline(outline, {{}, &partition.divider, false, track}, outlines[waiting.size() + 1]);
      if (partition.is_aside) {
        for (const CellCorner& corner : outline) {
          if (corner.line->holds(partition.divider)) track = corner.track;
        }
      } else {
        clip_outline(outline, {{}, &partition.divider, true, track}, clipped_);
        outline.swap(clipped_);
      }
      waiting.push_back({exact_.nodes[node].back, partition.is_aside, track});
      waiting.push_back({exact_.nodes[node].front, false, kNoIndex});
    }
  }

  void add_piece(const LinePiece& piece) {
    edges_.push_back({{piece.ends[0].at, piece.ends[1].at}, piece.side / 2, piece.side});
  }

  void add_gap(FixedPoint from, FixedPoint to, Track track) {
    if (from != to) edges_.push_back({{from, to}, track, kNoIndex});
  }

  void add_loop(CellOutline& outline, std::span<const LinePiece* const> pieces) {
    for (const LinePiece* piece : pieces) {
      if (piece->is_parted) continue;
      clip_outline(outline, {{}, piece->carrier, false, kNoIndex}, clipped_);
      outline.swap(clipped_);
    }
    const auto first = static_cast<std::ptrdiff_t>(edges_.size());
    left_.assign(pieces.begin(), pieces.end());
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const CellCorner& corner = outline[i];
      const auto on_edge = std::partition(left_.begin(), left_.end(),
                                          [&](const LinePiece* piece) { return !corner.line->holds(*piece->carrier); });
      const auto order = [](const LinePiece* piece) {
        return std::tuple(piece->carrier->progress_of(piece->ends[0].at),
                          piece->carrier->progress_of(piece->ends[1].at), piece->side);
      };
      std::sort(on_edge, left_.end(), [&](const LinePiece* a, const LinePiece* b) { return order(a) < order(b); });
      FixedPoint reached = corner.point.at;
      for (auto piece = on_edge; piece != left_.end(); ++piece) {
        add_gap(reached, (*piece)->ends[0].at, corner.track);
        add_piece(**piece);
        reached = (*piece)->ends[1].at;
      }
      left_.erase(on_edge, left_.end());
      add_gap(reached, outline[i + 1 == outline.size() ? 0 : i + 1].point.at, corner.track);
    }
    assert(left_.empty());

    // Engines take the sector from the first seg, so that one has a line, even if it has rounded to nothing.
    const auto loop = edges_.begin() + first;
    const auto is_void = [](const Edge& edge) { return edge.ends[0] == edge.ends[1]; };
    auto lead = std::find_if(loop, edges_.end(), [&](const Edge& e) { return e.side != kNoIndex && !is_void(e); });
    if (lead == edges_.end()) lead = std::find_if(loop, edges_.end(), is_void);
    std::rotate(loop, lead, edges_.end());
    edges_.erase(std::remove_if(loop + 1, edges_.end(), is_void), edges_.end());
  }

  std::uint32_t vertex_at(FixedPoint at) {
    const std::uint32_t place = places_.number(at);
    if (place == vertex_of_place_.size()) {
      vertex_of_place_.push_back(static_cast<std::uint32_t>(tree_.vertices.size()));
      tree_.vertices.push_back(at.in_units());
    }
    return vertex_of_place_[place];
  }

  [[nodiscard]] const Divider& line_of(Track track) const {
    return track < line_count_ ? map_.sides[2 * track] : partition_of(exact_, track - line_count_).divider;
  }

  /// Each track's stops, in order and with none twice.
  void gather_stops() {
    ranges_.resize(line_count_ + exact_.nodes.size());
    for (const Edge& edge : edges_) {
      if (edge.track != kNoIndex) ranges_[edge.track].count += 2;
    }
    std::uint32_t total = 0;
    for (Subsector& range : ranges_) range.first = std::exchange(total, total + std::exchange(range.count, 0));
    stops_.resize(total);
    std::size_t first = 0;
    for (const std::size_t end : loop_ends_) {
      for (std::size_t i = first; i < end; ++i) starts_.push_back(vertex_at(edges_[i].ends[0]));
      for (std::size_t i = first; i < end; ++i) {
        const Edge& edge = edges_[i];
        if (edge.track == kNoIndex) continue;
        Subsector& range = ranges_[edge.track];
        const Divider& line = line_of(edge.track);
        stops_[range.first + range.count++] = {line.progress_of(edge.ends[0]), starts_[i]};
        stops_[range.first + range.count++] = {line.progress_of(edge.ends[1]), starts_[i + 1 == end ? first : i + 1]};
      }
      first = end;
    }
    for (Subsector& range : ranges_) {
      const std::span<Stop> stops = std::span(stops_).subspan(range.first, range.count);
      std::ranges::sort(stops, {}, &Stop::progress);
      const auto coincide = [](const Stop& a, const Stop& b) { return a.progress == b.progress; };
      range.count = static_cast<std::uint32_t>(std::unique(stops.begin(), stops.end(), coincide) - stops.begin());
    }
  }

  void add_seg(const Edge& edge, std::uint32_t from, std::uint32_t to) {
    const bool is_mini = edge.side == kNoIndex;
    tree_.segs.push_back({.vertices = {from, to},
                          .line = is_mini ? kNoIndex : edge.side / 2,
                          .side = static_cast<std::uint8_t>(is_mini ? 0 : edge.side % 2)});
  }

  void add_segs_between_stops(const Edge& edge) {
    const std::span<Stop> stops = std::span(stops_).subspan(ranges_[edge.track].first, ranges_[edge.track].count);
    const std::int64_t from = line_of(edge.track).progress_of(edge.ends[0]);
    const std::int64_t to = line_of(edge.track).progress_of(edge.ends[1]);
    const bool is_forward = from < to;
    for (auto stop = std::ranges::lower_bound(stops, from, {}, &Stop::progress); stop->progress != to;) {
      const auto next = is_forward ? stop + 1 : stop - 1;
      const auto index = static_cast<std::uint32_t>(tree_.segs.size());
      add_seg(edge, stop->vertex, next->vertex);
      std::array<std::uint32_t, 2>& pair = std::min(stop, next)->segs;
      if (std::uint32_t& own = pair[is_forward ? 0 : 1]; own == kNoIndex) {
        own = index;
        if (pair[0] != kNoIndex && pair[1] != kNoIndex) {
          tree_.segs[pair[0]].partner = pair[1];
          tree_.segs[pair[1]].partner = pair[0];
        }
      }
      stop = next;
    }
  }

  void make_segs() {
    tree_.segs.reserve(edges_.size() * 3 / 2);
    std::size_t first = 0;
    for (const std::size_t end : loop_ends_) {
      const auto first_seg = static_cast<std::uint32_t>(tree_.segs.size());
      for (std::size_t i = first; i < end; ++i) {
        const Edge& edge = edges_[i];
        if (edge.track == kNoIndex || edge.ends[0] == edge.ends[1]) {
          add_seg(edge, starts_[i], starts_[i + 1 == end ? first : i + 1]);
        } else {
          add_segs_between_stops(edge);
        }
      }
      tree_.subsectors.push_back({first_seg, static_cast<std::uint32_t>(tree_.segs.size()) - first_seg});
      first = end;
    }
  }

  const MapPieces& map_;
  const PieceTree& exact_;
  Track line_count_;
  NodeTree tree_;
  std::array<Divider, 4> bounds_;
  CellOutline clipped_;
  std::vector<const LinePiece*> left_;
  std::vector<Edge> edges_;
  std::vector<std::size_t> loop_ends_;
  std::vector<std::uint32_t> starts_;  ///< Each edge's first vertex.
  Numbering<FixedPoint> places_;
  std::vector<std::uint32_t> vertex_of_place_;
  std::vector<Stop> stops_;
  std::vector<Subsector> ranges_;  ///< Of `stops_`, for each track.
};

}  // namespace

NodeTree gl_tree(const MapPieces& map, const PieceTree& exact) { return LoopMaker(map, exact).make(); }

}  // namespace partita::doom
