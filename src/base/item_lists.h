// A counting sort: the items that have each key.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace partita {

/// For each key, its items in order.
class ItemLists {
 public:
  ItemLists() = default;

  /// Lists `value_of(item)` under `key_of(item)`, which is below `key_count`, for each item of [0, item_count).
  /// `key_of` is called twice for each.
  template <class KeyOf, class ValueOf>
  ItemLists(std::size_t item_count, std::size_t key_count, KeyOf key_of, ValueOf value_of)
      : starts_(key_count + 1), values_(item_count) {
    for (std::size_t item = 0; item < item_count; ++item) ++starts_[key_of(item)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t item = item_count; item-- > 0;) values_[--starts_[key_of(item)]] = value_of(item);
  }
  /// The values are the items' own numbers.
  template <class KeyOf>
  ItemLists(std::size_t item_count, std::size_t key_count, KeyOf key_of)
      : ItemLists(item_count, key_count, key_of, [](std::size_t item) { return static_cast<std::uint32_t>(item); }) {}
  ItemLists(std::span<const std::uint32_t> keys, std::size_t key_count)
      : ItemLists(keys.size(), key_count, [&](std::size_t item) { return keys[item]; }) {}

  /// The number of keys.
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  /// Every list, in the order of the keys.
  [[nodiscard]] std::span<const std::uint32_t> all() const { return values_; }
  std::span<const std::uint32_t> operator[](std::size_t key) const {
    return {values_.data() + starts_[key], values_.data() + starts_[key + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<std::uint32_t> values_;
};

}  // namespace partita
