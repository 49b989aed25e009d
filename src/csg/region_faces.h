// Triangles, or convex polygons, that fill a flat region with holes and use only its own corners. Unlike
// geom/triangulation.h it never adds or moves one, because the faces beyond the outline must keep the same edges. Its
// flips only tidy a finished fill, so they stop early, and they run on coordinates too wide for that file's 64 bits.
#pragma once

#include <utility>

#include "csg/edges.h"

namespace partita::csg {

/// Keeps its scratch memory between regions.
class RegionFiller {
 public:
  /// `points` are fine ones.
  explicit RegionFiller(std::span<const Vec3> points) : points_(points) {}

  /// The edges make loops, with the region on their left seen from where `normal` points. Whatever rounding has done to
  /// the region, the faces have exactly those edges for their outline.
  void fill(std::span<const Edge> edges, Vec3 normal, bool wants_triangles);
  /// The same, but each loop is a face, even a hole.
  void outline(std::span<const Edge> edges, Vec3 normal);

  /// Once, after either. `add_corner` gets the place of an edge that starts at the corner.
  template <class AddCorner, class EndFace>
  void for_each_face(AddCorner add_corner, EndFace end_face) {
    for (std::uint32_t first = 0; first < links_.size(); ++first) {
      if (!links_[first].is_in_face) continue;
      for (std::uint32_t link = first; std::exchange(links_[link].is_in_face, false); link = links_[link].after)
        add_corner(links_[link].corner);
      end_face();
    }
  }

 private:
  using Point = Vector2<std::int64_t>;

  /// A corner of what is still to be filled, or of a face, and the edge that leaves it.
  struct Link {
    std::uint32_t corner;
    std::uint32_t before = kNone;
    std::uint32_t after = kNone;
    /// The same edge the other way, unless it is on the outline.
    std::uint32_t twin = kNone;
    bool is_swept = false;
    bool is_in_face = false;
  };

  [[nodiscard]] Point at(std::uint32_t link) const { return flat_[links_[link].corner]; }
  [[nodiscard]] int turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const;
  [[nodiscard]] bool is_sharp(std::uint32_t a, std::uint32_t b, std::uint32_t c) const;
  void join(std::uint32_t first, std::uint32_t second);
  /// Two new links for an edge between two corners. The first starts at `from`.
  std::uint32_t add_diagonal(std::uint32_t from, std::uint32_t to);

  void link_edges(std::span<const Edge> edges);
  [[nodiscard]] bool is_one_convex_loop() const;
  void turn_long_way_across();
  void sweep();
  std::uint32_t edge_below(std::uint32_t link);
  void pass_corner(std::uint32_t link);
  std::uint32_t clip_ear(std::uint32_t tip);
  void flip_to_delaunay();
  void merge_convex();

  std::span<const Vec3> points_;
  std::vector<Point> flat_;
  std::vector<Link> links_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> ranks_;
  std::vector<std::uint32_t> waiting_;
};

}  // namespace partita::csg
