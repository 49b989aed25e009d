// A constrained Delaunay triangulation of segments in the plane, on whole coordinates. Unlike the triangulators of
// faces, it needs no loops, adds a point where segments cross, and fills both sides of each. Its flips run after every
// point, and must go on until no circle holds one, since the search for the next point relies on that.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace partita {

struct WholePoint {
  /// Segments stay within this of the origin, so that a product of two differences fits in 64 bits.
  static constexpr std::int32_t kReach = 1 << 28;

  std::int32_t x;
  std::int32_t y;

  friend bool operator==(WholePoint, WholePoint) = default;
  friend WholePoint operator-(WholePoint a, WholePoint b) { return {a.x - b.x, a.y - b.y}; }
  friend WholePoint operator-(WholePoint a) { return {-a.x, -a.y}; }
  friend std::int64_t cross(WholePoint a, WholePoint b) { return std::int64_t{a.x} * b.y - std::int64_t{a.y} * b.x; }
  friend std::int64_t dot(WholePoint a, WholePoint b) { return std::int64_t{a.x} * b.x + std::int64_t{a.y} * b.y; }
};

/// The triangles fill a square frame around the segments.
struct Triangulation {
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  /// The frame's corners are the first four points. Its edges are the first, with the even ones inside.
  static constexpr std::uint32_t kFrameEdges = 8;

  /// One way along an edge, with its triangle on the left. The other way along edge `e` is `e ^ 1`.
  struct Edge {
    std::uint32_t from = 0;
    std::uint32_t next = 0;
    /// The first of the segments that run along it, in `covers`.
    std::uint32_t cover = kNone;
  };

  struct Cover {
    /// Twice the segment's number, plus 1 if it runs against the edge.
    std::uint32_t side = 0;
    std::uint32_t next = kNone;
  };

  std::vector<WholePoint> points;
  /// For each point, an edge that leaves it.
  std::vector<std::uint32_t> leaving;
  std::vector<Edge> edges;
  std::vector<Cover> covers;

  [[nodiscard]] std::uint32_t next(std::uint32_t edge) const { return edges[edge].next; }
  /// The next edge clockwise that leaves the same point.
  [[nodiscard]] std::uint32_t clockwise(std::uint32_t edge) const { return next(edge ^ 1); }
  [[nodiscard]] std::uint32_t end(std::uint32_t edge) const { return edges[edge ^ 1].from; }
  [[nodiscard]] WholePoint start_point(std::uint32_t edge) const { return points[edges[edge].from]; }
  [[nodiscard]] WholePoint along(std::uint32_t edge) const { return start_point(edge ^ 1) - start_point(edge); }
};

/// `ends` has two points for each segment. Segments may touch, overlap or have no length. Where two cross, both bend
/// to the nearest whole point. Gives nothing if that happens over `most_crossings` times.
[[nodiscard]] std::optional<Triangulation> triangulate(std::span<const WholePoint> ends, std::size_t most_crossings);

}  // namespace partita
