// One step of a build: a list of parts becomes a node's own parts, a front list and a back list.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/arena.h"
#include "geom/part.h"
#include "geom/plane.h"

namespace partita {

struct Splitter {
  static constexpr std::uint32_t kNoPart = std::numeric_limits<std::uint32_t>::max();

  const GridPlane* plane = nullptr;  ///< Null when the list is a leaf.
  std::uint32_t part = kNoPart;      ///< The part that the plane came from; none for a separator.
  std::uint32_t candidates = 0;      ///< How many planes it was chosen from.
  /// For a node: how its splitter goes on down a leaf tree. For a leaf: how all its parts face, or kUnused if each
  /// faces as it is marked.
  Mark facing = Mark::kInward;
  std::uint32_t contents = 0;  ///< For a leaf.
};

/// Where a part that lies on a node's plane goes.
struct Placement {
  enum class Route : std::uint8_t { kSameList, kOppositeList, kFront, kBack };
  Route route;
  Mark mark = Mark::kUnused;
};

/// All that differs between builds: the kind of shape, the choice of planes, and when to stop. A `Cell` is whatever the
/// rules hand from a node to its children, such as a volume or a winding number.
template <class T>
concept BuildRules = requires(T rules, std::span<const Part<typename T::Shape>> parts, const typename T::Cell& cell,
                              std::uint32_t depth, Arena& arena, std::span<Side> sides, const Splitter& splitter,
                              bool is_splitter) {
  /// Decides on a list, which may be empty, and unless it is a leaf writes each part's side. New planes go in `arena`.
  { rules.decide(parts, cell, depth, arena, sides) } -> std::same_as<Splitter>;
  { rules.divide(cell, splitter, arena) } -> std::same_as<BothSides<typename T::Cell>>;
  /// For a part whose side is kOn.
  { rules.place(parts[0], splitter, is_splitter) } -> std::same_as<Placement>;
  /// For a part whose side is kSpanning. A null half is left out, so this also serves to replace a part.
  { rules.cut(*parts[0].shape(), splitter, arena) } -> std::same_as<BothSides<const typename T::Shape*>>;
};

template <class Shape>
struct SplitResult {
  std::size_t front_size = 0;
  std::size_t back_size = 0;
  std::uint32_t same_count = 0;
  std::uint32_t opposite_count = 0;
  std::uint32_t cuts = 0;
  const Shape* witness = nullptr;
};

/// Lists keep their order, a piece taking its source's place. `front` and `back` have room for every part, and `back`
/// may be `parts` itself. The node's own parts are appended to `kept`, the same-facing ones first.
template <class Rules, class Shape = typename Rules::Shape>
SplitResult<Shape> split_list(const Rules& rules, std::span<const Part<Shape>> parts, const Side* sides,
                              const Splitter& splitter, Arena& arena, Part<Shape>* front, Part<Shape>* back,
                              std::vector<const Shape*>& kept) {
  SplitResult<Shape> result;
  Part<Shape>* front_end = front;
  Part<Shape>* back_end = back;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Part<Shape> part = parts[i];
    const auto side = static_cast<unsigned>(sides[i]);
    if (side - 1 < 2) [[likely]] {
      // Front or back: writing to both lists costs less than a branch that cannot be predicted.
      *front_end = part;
      *back_end = part;
      front_end += side % 2;
      back_end += side / 2;
    } else if (sides[i] == Side::kSpanning) {
      const BothSides<const Shape*> halves = rules.cut(*part.shape(), splitter, arena);
      if (halves.front != nullptr) *front_end++ = Part<Shape>(halves.front, part.mark());
      if (halves.back != nullptr) *back_end++ = Part<Shape>(halves.back, part.mark());
      if (halves.front != nullptr && halves.back != nullptr) ++result.cuts;
    } else {
      if (result.witness == nullptr) result.witness = part.shape();
      const Placement placement = rules.place(part, splitter, i == splitter.part);
      if (placement.route == Placement::Route::kSameList) {
        kept.push_back(part.shape());
        ++result.same_count;
      } else if (placement.route == Placement::Route::kOppositeList) {
        // These wait at the far end of `front`, which the front list cannot reach without them.
        front[parts.size() - ++result.opposite_count] = part;
      } else {
        *(placement.route == Placement::Route::kFront ? front_end : back_end)++ =
            Part<Shape>(part.shape(), placement.mark);
      }
    }
  }
  for (std::size_t i = 1; i <= result.opposite_count; ++i) kept.push_back(front[parts.size() - i].shape());
  result.front_size = static_cast<std::size_t>(front_end - front);
  result.back_size = static_cast<std::size_t>(back_end - back);
  return result;
}

/// Both sides of a split, for a strategy that wants to look ahead.
template <class Shape>
struct TrialSplit {
  template <class Rules>
  TrialSplit(const Rules& rules, std::span<const Part<Shape>> parts, const Side* sides, const Splitter& splitter,
             Arena& arena)
      : front(parts.size()), back(parts.size()) {
    std::vector<const Shape*> kept;
    const SplitResult<Shape> result = split_list(rules, parts, sides, splitter, arena, front.data(), back.data(), kept);
    front.resize(result.front_size);
    back.resize(result.back_size);
  }

  std::vector<Part<Shape>> front;
  std::vector<Part<Shape>> back;
};

}  // namespace partita
