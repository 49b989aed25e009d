// The fewest nodes that any order of splitters gives: branch and bound, remembering each list that it has solved.
#include <algorithm>
#include <unordered_map>

#include "base/hash.h"
#include "tree/chooser.h"
#include "tree/kind_rules.h"

namespace partita {
namespace {

class OptimalChooser final : public Chooser {
 public:
  explicit OptimalChooser(const KindRules& kind) : kind_(kind) {}

  Splitter choose(PolygonList parts, std::uint32_t /*depth*/, Arena& /*arena*/) override {
    Splitter splitter = first_unused(parts);
    std::uint32_t limit = 0;
    // Raising the limit a step at a time keeps the search near the answer, which is seldom far above the lower bound.
    while (search(parts, limit).nodes > limit) ++limit;
    return splitter_from(parts, search(parts, limit).part, splitter.candidates);
  }

 private:
  /// The fewest nodes for a list if `solved`; or else a lower bound.
  struct Answer {
    std::uint32_t nodes = 0;
    std::uint32_t part = 0;
    bool solved = false;
  };

  static std::uint64_t key_of(PolygonList parts) {
    std::uint64_t key = 0;
    for (const PolygonPart part : parts) {
      // A sum does not care which corner a piece starts at, and that depends on the order of its cuts.
      std::uint64_t corners = 0;
      for (std::size_t i = 0; i < part->size(); ++i) corners += hash_bytes(part->ticks(i));
      key = mix_bits(key + corners) +
            mix_bits(std::uint64_t{part->face()} << 2 | static_cast<std::uint64_t>(part.mark()));
    }
    return key;
  }

  [[nodiscard]] Answer first_estimate(PolygonList parts) const {
    if (parts.empty() || kind_.leaf_facing(parts)) return {.solved = true};
    return {.nodes = kind_.fewest_nodes_for(parts)};
  }

  /// Solves the list if that takes at most `limit` nodes. It recurses once for each plane used, so not deeply.
  Answer search(PolygonList parts, std::uint32_t limit) {  // NOLINT(misc-no-recursion)
    const auto [entry, is_new] = answers_.try_emplace(key_of(parts));
    Answer& answer = entry->second;
    if (is_new) answer = first_estimate(parts);
    while (!answer.solved && answer.nodes <= limit) {
      for (std::uint32_t i = 0; i < parts.size() && !answer.solved; ++i) {
        answer.part = i;
        answer.solved = !parts[i].used() && fits(parts, i, answer.nodes - 1);
      }
      if (!answer.solved) ++answer.nodes;
    }
    return answer;
  }

  bool fits(PolygonList parts, std::size_t part, std::uint32_t nodes_below) {  // NOLINT(misc-no-recursion)
    Splitter splitter = splitter_from(parts, part, 0);
    std::vector<Side> sides(parts.size());
    kind_.sort_sides(parts, splitter, sides);
    Arena pieces;
    const TrialSplit<Polygon> trial(kind_, parts, sides.data(), splitter, pieces);
    const std::uint32_t least_behind = search(trial.back, 0).nodes;
    if (least_behind > nodes_below) return false;
    const std::uint32_t in_front = search(trial.front, nodes_below - least_behind).nodes;
    return in_front + least_behind <= nodes_below &&
           in_front + search(trial.back, nodes_below - in_front).nodes <= nodes_below;
  }

  KindRules kind_;
  std::unordered_map<std::uint64_t, Answer> answers_;
};

}  // namespace

std::unique_ptr<Chooser> make_optimal_chooser(const KindRules& kind) { return std::make_unique<OptimalChooser>(kind); }

}  // namespace partita
