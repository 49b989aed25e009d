// Rows of flags as Quake levels and .pbsp files store them. Flag i is bit i % 8 of byte i / 8. A byte that is not zero
// stands for itself, and a zero is followed by the number of zero bytes that it stands for, from 1 to 255.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace partita {

/// The first `columns` flags of a row of `BitRows`, as bytes.
inline std::span<const std::uint8_t> bytes_of_row(std::span<const std::uint64_t> row, std::size_t columns) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const std::uint8_t*>(row.data()), (columns + 7) / 8};
}

inline std::size_t leading_zero_bytes(std::span<const std::uint8_t> bytes) {
  std::size_t count = 0;
  for (std::uint64_t word = 0; count + sizeof word <= bytes.size(); count += sizeof word) {
    std::memcpy(&word, bytes.data() + count, sizeof word);
    if (word != 0) return count + static_cast<std::size_t>(std::countr_zero(word)) / 8;
  }
  while (count < bytes.size() && bytes[count] == 0) ++count;
  return count;
}

inline void append_coded_row(std::span<const std::uint8_t> row, std::vector<std::uint8_t>& coded) {
  while (!row.empty()) {
    const auto* zero = static_cast<const std::uint8_t*>(std::memchr(row.data(), 0, row.size()));
    const auto plain = row.first(zero == nullptr ? row.size() : static_cast<std::size_t>(zero - row.data()));
    coded.insert(coded.end(), plain.begin(), plain.end());
    std::size_t zeros = leading_zero_bytes(row.subspan(plain.size()));
    row = row.subspan(plain.size() + zeros);
    for (; zeros > 0; zeros -= coded.back()) {
      coded.push_back(0);
      coded.push_back(static_cast<std::uint8_t>(std::min<std::size_t>(zeros, 255)));
    }
  }
}

/// Coded rows end to end, in the order first added. Identical rows are stored once.
class RowTable {
 public:
  /// Returns the row's index among the distinct ones.
  std::uint32_t add(std::span<const std::uint8_t> row) {
    scratch_.clear();
    append_coded_row(row, scratch_);
    return add_coded(scratch_);
  }

  /// The same for a row from `append_coded_row`, which many threads can run.
  std::uint32_t add_coded(std::span<const std::uint8_t> coded) {
    const std::size_t hash = std::hash<std::string_view>{}({reinterpret_cast<const char*>(coded.data()), coded.size()});
    for (auto [same, end] = rows_by_hash_.equal_range(hash); same != end; ++same) {
      if (std::ranges::equal(coded, coded_row(same->second))) return same->second;
    }
    const std::uint32_t index = row_count();
    rows_by_hash_.emplace(hash, index);
    bytes_.insert(bytes_.end(), coded.begin(), coded.end());
    starts_.push_back(bytes_.size());
    return index;
  }

  [[nodiscard]] std::uint32_t row_count() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
  /// Where each row starts in `bytes`, and then where the last one ends.
  [[nodiscard]] const std::vector<std::uint64_t>& starts() const { return starts_; }
  [[nodiscard]] const std::vector<std::uint8_t>& bytes() const { return bytes_; }

  [[nodiscard]] std::span<const std::uint8_t> coded_row(std::uint32_t index) const {
    return {bytes_.data() + starts_[index], bytes_.data() + starts_[index + 1]};
  }

 private:
  std::vector<std::uint8_t> bytes_;
  std::vector<std::uint64_t> starts_{0};
  std::vector<std::uint8_t> scratch_;
  std::unordered_multimap<std::size_t, std::uint32_t> rows_by_hash_;
};

}  // namespace partita
