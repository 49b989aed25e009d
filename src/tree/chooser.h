// Strategies for polygons and walls.
#pragma once

#include <memory>
#include <vector>

#include "geom/classify.h"
#include "partita/build.h"
#include "tree/split.h"

namespace partita {

/// Picks a node's plane. It may keep scratch memory, but its answer depends on its arguments alone.
class Chooser {
 public:
  virtual ~Chooser() = default;

  /// At least one of `parts` is unused. A separator goes in `arena`; one that turns out to separate nothing is replaced
  /// by the first unused part's plane.
  virtual Splitter choose(PolygonList parts, std::uint32_t depth, Arena& arena) = 0;
};

inline Splitter splitter_from(PolygonList parts, std::size_t part, std::size_t candidates) {
  return {&parts[part]->support(), static_cast<std::uint32_t>(part), static_cast<std::uint32_t>(candidates)};
}

inline Splitter first_unused(PolygonList parts) {
  const auto first = std::ranges::find(parts, false, &PolygonPart::used);
  const auto unused = std::ranges::count(first, parts.end(), false, &PolygonPart::used);
  return splitter_from(parts, static_cast<std::size_t>(first - parts.begin()), static_cast<std::size_t>(unused));
}

/// Replaces `indices` by those of the unused parts.
inline void list_unused(PolygonList parts, std::vector<std::uint32_t>& indices) {
  indices.clear();
  for (std::uint32_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].used()) indices.push_back(i);
  }
}

class KindRules;

std::unique_ptr<Chooser> make_first_chooser();
std::unique_ptr<Chooser> make_scoring_chooser(Weights weights, std::uint32_t max_candidates, double slack);
std::unique_ptr<Chooser> make_optimal_chooser(const KindRules& kind);
std::unique_ptr<Chooser> make_tuned_chooser(double slack, bool lists_hold_used_parts);

}  // namespace partita
