// Hidden surfaces and hidden lines: what is left of a polygon or a segment when the facets before it are taken away.
//
// Each is worked out apart from all others, so no error spreads, and threads change nothing.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "draw/vector/facets.h"
#include "geom/box_index.h"

namespace partita {
class Progress;
}

namespace partita::draw {

/// Facets, and an index to find them by.
struct Cover {
  explicit Cover(const Facets& all) : facets(all), index(all.boxes, true) {}

  /// Replaces `found` by the facets that may be in front of some of a box.
  void find_before(GridBox box, std::vector<std::uint32_t>& found) const {
    box.min.z = 0;
    index.find(box, found);
  }

  const Facets& facets;
  BoxIndex index;
};

/// Convex pieces of polygons, those of each owner together.
struct Shards {
  struct Shard {
    std::uint32_t owner;
    PolygonRun corners;
  };

  std::vector<Shard> list;
  std::vector<Vec2> points;

  [[nodiscard]] std::span<const Vec2> outline(const Shard& shard) const {
    return std::span(points).subspan(shard.corners.first, shard.corners.count);
  }
  void add(std::uint32_t owner, std::span<const Vec2> corners);
};

/// Holds scratch memory, so each thread needs its own.
class Trimmer {
 public:
  /// Adds what can be seen of a convex polygon past the `candidates` among `facets`. Returns whether all of it can.
  bool trim(std::span<const Vec2> outline, const Facet& facet, const Facets& facets,
            std::span<const std::uint32_t> candidates, std::uint32_t owner, Shards& shards);

  /// True only if `trim` would add nothing. It is quicker than that, and gives up on a hard case.
  [[nodiscard]] bool hides(std::span<const Vec2> outline, const Facet& facet, const Facets& facets,
                           std::span<const std::uint32_t> candidates);

  /// The corners of what two convex polygons share, or none if that is thinner than a hair. Valid until the next call.
  [[nodiscard]] std::span<const Vec2> overlap(std::span<const Vec2> a, std::span<const Vec2> b);

  /// A convex polygon's parts on a line's positive side and on its other. If the line does not cut it by more than a
  /// hair, the second is empty. Valid until the next call.
  [[nodiscard]] std::array<std::span<const Vec2>, 2> halves(std::span<const Vec2> outline, const Ramp& line);

 private:
  struct Blocker {
    PageBox box;
    std::span<const Vec2> outline;
    /// Positive where it is the nearer.
    Ramp lead;
    bool leads_everywhere;
  };
  /// A piece, and the blockers that have yet to be taken from it.
  struct Job {
    PolygonRun piece;
    std::uint32_t first_blocker;
    std::uint32_t end_blocker;
  };

  void gather(std::span<const Vec2> outline, const Facet& facet, const Facets& facets,
              std::span<const std::uint32_t> candidates);
  std::span<const Vec2> next_shard();
  bool take_away(const Blocker& blocker, PolygonRun piece, std::uint32_t first_blocker, std::uint32_t end_blocker);
  bool split(const Ramp& line, bool keeps_outside);
  bool split_by_edges(std::span<const Vec2> outline, bool keeps_outside);

  std::vector<Blocker> blockers_;
  std::vector<std::uint64_t> ranking_;
  std::vector<Job> jobs_;
  // Two stacks, which the jobs point into.
  std::vector<Vec2> points_;
  std::vector<std::uint32_t> lists_;
  // What `split` works on.
  std::span<const Vec2> inside_;
  std::array<std::vector<Vec2>, 2> halves_;
};

[[nodiscard]] bool hides_all_of(const Facets& facets, std::uint32_t front, std::uint32_t back);

/// Calls `add(begin, end, shards)` for blocks of [0, count) on many threads, and joins what they add, in order.
[[nodiscard]] Shards shards_in_blocks(std::uint32_t count,
                                      const std::function<void(std::uint32_t, std::uint32_t, Shards&)>& add);

/// What can be seen of each of `facets`, whose place in that list is a shard's owner. It advances by `share` in all.
[[nodiscard]] Shards visible_shards(const Facets& facets, const Cover& cover, Progress& progress, double share);

/// A segment on the screen.
struct Dash {
  Vec2 from;
  Vec2 to;
  double from_nearness = 0;
  double to_nearness = 0;

  [[nodiscard]] Vec2 place(double share) const { return share == 1 ? to : from + (to - from) * share; }
  [[nodiscard]] double nearness(double share) const { return from_nearness + (to_nearness - from_nearness) * share; }
  [[nodiscard]] Dash part(double begin, double end) const {
    return {place(begin), place(end), nearness(begin), nearness(end)};
  }
};

/// Part of a dash, in shares of its length.
struct Stretch {
  double begin = 0;
  double end = 1;

  [[nodiscard]] bool empty() const { return begin >= end; }
  bool operator==(const Stretch&) const = default;

  /// Leaves only the part where a value that changes evenly along the whole is positive.
  void keep_positive(double at_start, double at_end) {
    if (at_start <= 0 && at_end <= 0) end = -1;
    if (at_start < 0 && at_end > 0) begin = std::max(begin, at_start / (at_start - at_end));
    if (at_start > 0 && at_end < 0) end = std::min(end, at_start / (at_start - at_end));
  }
  void keep_positive(const Ramp& ramp, Vec2 from, Vec2 to) {
    keep_positive(ramp.at(from.x, from.y), ramp.at(to.x, to.y));
  }
};

/// Where a dash is within `reach` of a facet's outline, and is behind the facet (`side` is 1) or before it (-1).
[[nodiscard]] Stretch stretch_under(const Dash& dash, const Facets& facets, std::uint32_t facet, double reach,
                                    double side = 1);

/// Two stretches, which may overlap: where a dash is behind a facet, and where it is far behind and within `reach`.
/// That closes cracks, yet spares a silhouette, which on a fine mesh runs within a hair of the facets just before it.
[[nodiscard]] std::array<Stretch, 2> stretches_hidden(const Dash& dash, const Facets& facets, std::uint32_t facet,
                                                      double reach);

}  // namespace partita::draw
