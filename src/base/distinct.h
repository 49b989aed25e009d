// Finding equal values: welding corners, sharing planes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/buffer.h"
#include "base/hash.h"

namespace partita {

template <class Value>
struct Distinct {
  Buffer<Value> values;       ///< In the order that they first came.
  Buffer<std::uint32_t> ids;  ///< For each item, its place in `values`.
};

/// Calls `value_of(item)` once for each item of [0, count), in order. Values are compared by their bytes, so the type
/// must have no padding.
template <class ValueOf>
auto find_distinct(std::size_t count, ValueOf&& value_of) {
  using Value = decltype(value_of(count));
  Distinct<Value> result{Buffer<Value>(count), Buffer<std::uint32_t>(count)};

  // A slot holds an id under some bits of the hash, so that few probes need to read a value.
  constexpr std::uint32_t kFree = ~std::uint32_t{0};
  const auto id_bits = static_cast<std::uint32_t>(std::bit_ceil(count + 1) - 1);
  Buffer<std::uint32_t> slots(2 * count);
  std::ranges::fill(slots, kFree);
  const auto first_slot = [&](std::uint64_t hash) { return static_cast<std::size_t>((hash >> 32) * count >> 31); };

  std::uint32_t found = 0;
  const auto id_of = [&](const Value& value, std::uint64_t hash) {
    const std::uint32_t tag = static_cast<std::uint32_t>(hash) & ~id_bits;
    std::size_t at = first_slot(hash);
    for (; slots[at] != kFree; at = at + 1 == slots.size() ? 0 : at + 1) {
      const std::uint32_t id = slots[at] ^ tag;
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bytes are what is meant.
      if (id <= id_bits && std::memcmp(&result.values[id], &value, sizeof value) == 0) return id;
    }
    slots[at] = tag | found;
    result.values[found] = value;
    return found++;
  };

  // Working in batches lets the cache misses overlap.
  constexpr std::size_t kBatch = 32;
  std::array<Value, kBatch> values{};
  std::array<std::uint64_t, kBatch> hashes{};
  for (std::size_t first = 0; first < count; first += kBatch) {
    const std::size_t size = std::min(kBatch, count - first);
    for (std::size_t i = 0; i < size; ++i) {
      values[i] = value_of(first + i);
      hashes[i] = hash_bytes(values[i]);
      __builtin_prefetch(&slots[first_slot(hashes[i])]);
    }
    for (std::size_t i = 0; i < size; ++i) result.ids[first + i] = id_of(values[i], hashes[i]);
  }
  result.values.truncate(found);
  return result;
}

}  // namespace partita
