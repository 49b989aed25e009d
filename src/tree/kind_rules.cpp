#include "tree/kind_rules.h"

#include <algorithm>
#include <limits>

namespace partita {
namespace {

/// Proving a set convex takes time that grows with its square, so the tuned strategy divides larger ones first.
constexpr std::size_t kLargestTunedConvexSet = 1024;

}  // namespace

KindRules::KindRules(const BuildOptions& options, double slack)
    : kind_(options.kind),
      slack_(slack),
      one_face_per_node_(options.one_face_per_node),
      outward_leaves_(options.outward_leaves),
      splitter_to_convex_side_(options.splitter_to_convex_side),
      largest_convex_set_(options.strategy == Strategy::kTuned ? kLargestTunedConvexSet
                                                               : std::numeric_limits<std::size_t>::max()) {}

std::uint32_t KindRules::fewest_nodes_for(PolygonList parts) const {
  if (kind_ == TreeKind::kLeaf) return 1;
  if (one_face_per_node_) return static_cast<std::uint32_t>(parts.size());
  // Each distinct plane needs a node. Parts that any one splitter could take together count once.
  std::uint32_t planes = 0;
  std::vector<bool> taken(parts.size());
  std::vector<std::vector<Side>> sides(parts.size(), std::vector<Side>(parts.size()));
  for (std::size_t i = 0; i < parts.size(); ++i) classify(parts, parts[i]->support(), slack_, sides[i]);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (taken[i] || parts[i].used()) continue;
    ++planes;
    for (const std::vector<Side>& against_plane : sides) {
      if (against_plane[i] != Side::kOn) continue;
      for (std::size_t other = i; other < parts.size(); ++other)
        taken[other] = taken[other] || against_plane[other] == Side::kOn;
    }
  }
  return planes;
}

std::optional<Mark> KindRules::leaf_facing_in_leaf_tree(PolygonList parts) const {
  if (std::ranges::all_of(parts, &PolygonPart::used)) return Mark::kUnused;
  return kind_ == TreeKind::kLeaf ? convex_set_facing(parts) : std::nullopt;
}

std::optional<Mark> KindRules::convex_set_facing(PolygonList parts) const {
  if (parts.size() > largest_convex_set_) return std::nullopt;
  const Convexity convexity = convexity_of(parts, slack_);
  // A flat set is both. If it faces both ways, calling it outward draws the side that faces the eye last.
  const auto faces_as_first = [&](PolygonPart part) { return part->support().faces_as(parts[0]->support()); };
  if (convexity.inward && convexity.outward && !std::ranges::all_of(parts, faces_as_first)) return Mark::kOutward;
  if (convexity.inward) return Mark::kInward;
  return convexity.outward && outward_leaves_ ? std::optional(Mark::kOutward) : std::nullopt;
}

Mark KindRules::convex_facing(PolygonList parts, Splitter splitter, std::span<const Side> sides) const {
  Arena scratch;
  for (const Mark facing : {Mark::kInward, Mark::kOutward}) {
    splitter.facing = facing;
    const TrialSplit<Polygon> trial(*this, parts, sides.data(), splitter, scratch);
    const PolygonList joined = facing == Mark::kInward ? trial.front : trial.back;
    // A splitter by itself is convex, but joining a convex set saves a leaf.
    const bool has_company = std::ranges::count(sides, facing == Mark::kInward ? Side::kFront : Side::kBack) > 0 ||
                             std::ranges::count(sides, Side::kSpanning) > 0;
    if (has_company && convex_set_facing(joined)) return facing;
  }
  return Mark::kInward;
}

}  // namespace partita
