// Orders things that must follow each other so that those of one unit stay together wherever they can.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/item_lists.h"

namespace partita::draw {

/// `front` is nearer than `back` somewhere.
struct Precedence {
  std::uint32_t back;
  std::uint32_t front;
};

/// For each unit, its *knot*: the units of one cycle, or a unit in none. A knot's number is above all that are behind
/// it.
[[nodiscard]] std::vector<std::uint32_t> knots_of(const ItemLists& behind);

/// Lists the items in batches, in an order that is right to paint. A batch is of one unit, and none of it is before
/// any other of it. There must be no cycle. `units` has an entry for each item, and `is_cut_anyway` for each unit.
[[nodiscard]] ItemLists in_batches(std::span<const std::uint32_t> units, std::span<const Precedence> precedences,
                                   const std::vector<bool>& is_cut_anyway);

/// For each item, those that are in front of it.
[[nodiscard]] inline ItemLists fronts_of(std::size_t item_count, std::span<const Precedence> precedences) {
  return {precedences.size(), item_count, [&](std::size_t i) { return precedences[i].back; },
          [&](std::size_t i) { return precedences[i].front; }};
}

}  // namespace partita::draw
