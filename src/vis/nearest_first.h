// A queue of small numbers that gives the one with the least distance first, to within some 2%.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace partita {

class NearestFirst {
 public:
  [[nodiscard]] bool empty() const { return used_groups_ == 0; }

  /// The item must not be waiting already. `squared_distance` is under 4.
  void push(std::uint32_t item, float squared_distance) {
    // A float's high bits rise with it: sixteen buckets to each doubling.
    constexpr std::uint32_t kLast = std::bit_cast<std::uint32_t>(4.0F) >> 19;
    const std::uint32_t bucket =
        std::clamp(std::bit_cast<std::uint32_t>(squared_distance) >> 19, kLast - kBuckets + 1, kLast) -
        (kLast - kBuckets + 1);
    if (item >= next_.size()) next_.resize(2 * item + 64);
    next_[item] = heads_[bucket];
    heads_[bucket] = item + 1;
    used_[bucket / 64] |= std::uint64_t{1} << bucket % 64;
    used_groups_ |= 1U << bucket / 64;
  }

  std::uint32_t pop() {
    const auto group = static_cast<std::uint32_t>(std::countr_zero(used_groups_));
    const auto bit = static_cast<std::uint32_t>(std::countr_zero(used_[group]));
    std::uint32_t& head = heads_[64 * group + bit];
    const std::uint32_t item = head - 1;
    head = next_[item];
    used_[group] ^= std::uint64_t{head == 0 ? 1U : 0U} << bit;
    used_groups_ ^= (used_[group] == 0 ? 1U : 0U) << group;
    return item;
  }

 private:
  static constexpr std::uint32_t kBuckets = 512;

  /// Linked lists of items plus 1.
  std::array<std::uint32_t, kBuckets> heads_{};
  std::vector<std::uint32_t> next_;
  std::array<std::uint64_t, kBuckets / 64> used_{};
  std::uint32_t used_groups_ = 0;
};

}  // namespace partita
