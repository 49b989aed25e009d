// What is left of a list once opposites have cancelled, such as edges that run both ways.
#pragma once

#include "base/distinct.h"

namespace partita {

/// `way_of(item)` is 1 or -1, or 0 for an item that cancels itself. Each cancels one with the same key and the other
/// way. Returns the rest in order, and of equals the earliest.
template <class KeyOf, class WayOf>
std::vector<std::uint32_t> uncancelled(std::size_t count, KeyOf key_of, WayOf way_of) {
  const auto keys = find_distinct(count, key_of);
  std::vector<std::int32_t> surplus(keys.values.size());
  for (std::size_t item = 0; item < count; ++item) surplus[keys.ids[item]] += way_of(item);
  std::vector<std::uint32_t> rest;
  for (std::uint32_t item = 0; item < count; ++item) {
    if (surplus[keys.ids[item]] * way_of(item) <= 0) continue;
    surplus[keys.ids[item]] -= way_of(item);
    rest.push_back(item);
  }
  return rest;
}

}  // namespace partita
