// What makes the four kinds of tree differ: when a list is a leaf, and where a part on a node's plane goes.
#pragma once

#include <optional>

#include "geom/classify.h"
#include "partita/build.h"
#include "tree/split.h"

namespace partita {

class KindRules {
 public:
  using Shape = Polygon;

  KindRules(const BuildOptions& options, double slack);

  [[nodiscard]] double slack() const { return slack_; }

  /// If the list is a leaf, how its parts face.
  [[nodiscard]] std::optional<Mark> leaf_facing(PolygonList parts) const {
    return is_leaf_kind(kind_) ? leaf_facing_in_leaf_tree(parts) : std::nullopt;
  }

  /// A lower bound for a list that is not a leaf. It takes time that grows with the square of the list.
  [[nodiscard]] std::uint32_t fewest_nodes_for(PolygonList parts) const;

  /// Writes each part's side, and settles which way the splitter goes on.
  void sort_sides(PolygonList parts, Splitter& splitter, std::span<Side> sides) const {
    if (parts.size() > 1) classify(parts, *splitter.plane, slack_, sides);
    if (splitter.part == Splitter::kNoPart) return;
    sides[splitter.part] = Side::kOn;
    if (splitter_to_convex_side_) splitter.facing = convex_facing(parts, splitter, sides);
  }

  [[nodiscard]] Placement place(PolygonPart part, const Splitter& splitter, bool is_splitter) const {
    using Route = Placement::Route;
    const bool same_facing = is_splitter || part->support().faces_as(*splitter.plane);
    if (!is_leaf_kind(kind_)) {
      if (one_face_per_node_ && !is_splitter) return {Route::kFront};
      return {same_facing ? Route::kSameList : Route::kOppositeList};
    }
    // All parts on the plane are marked, not just the splitter, or the plane would be taken again.
    if (!same_facing) return {Route::kBack, Mark::kInward};
    return {splitter.facing == Mark::kInward ? Route::kFront : Route::kBack, splitter.facing};
  }

  static Halves cut(const Polygon& polygon, const Splitter& splitter, Arena& arena) {
    return polygon.cut(*splitter.plane, arena);
  }

 private:
  [[nodiscard]] std::optional<Mark> leaf_facing_in_leaf_tree(PolygonList parts) const;
  [[nodiscard]] std::optional<Mark> convex_set_facing(PolygonList parts) const;
  [[nodiscard]] Mark convex_facing(PolygonList parts, Splitter splitter, std::span<const Side> sides) const;

  TreeKind kind_;
  double slack_;
  bool one_face_per_node_;
  bool outward_leaves_;
  bool splitter_to_convex_side_;
  std::size_t largest_convex_set_;
};

}  // namespace partita
