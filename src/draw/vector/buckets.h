// Numbers sorted into numbered lists, by counting.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace partita::draw {

class Buckets {
 public:
  /// Puts `value_of(i)` in the list `bucket_of(i)`, for each i below `item_count` in turn.
  template <class BucketOf, class ValueOf>
  Buckets(std::size_t bucket_count, std::size_t item_count, BucketOf bucket_of, ValueOf value_of)
      : starts_(bucket_count + 2), values_(item_count) {
    for (std::size_t i = 0; i < item_count; ++i) ++starts_[bucket_of(i) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t i = 0; i < item_count; ++i) values_[starts_[bucket_of(i) + 1]++] = value_of(i);
    starts_.pop_back();
  }

  /// The values are the items' own numbers.
  template <class BucketOf>
  Buckets(std::size_t bucket_count, std::size_t item_count, BucketOf bucket_of)
      : Buckets(bucket_count, item_count, bucket_of, [](std::size_t i) { return static_cast<std::uint32_t>(i); }) {}

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> all() const { return values_; }
  std::span<const std::uint32_t> operator[](std::size_t bucket) const {
    return std::span(values_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> values_;
};

}  // namespace partita::draw
