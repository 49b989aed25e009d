// Output made a block at a time, on every core, and written in order.
#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>

#include "base/files.h"

namespace partita {

class Block {
 public:
  void text(char letter) { bytes_.push_back(letter); }
  void text(std::string_view letters) { bytes_.append(letters); }

  /// The shortest text that reads back as the same value.
  template <class Number>
  void number(Number value) {
    constexpr std::size_t kLongest = 32;
    bytes_.reserve(bytes_.size() + kLongest);
    const char* stop = fmt::format_to(bytes_.end(), FMT_COMPILE("{}"), value);
    bytes_.resize(static_cast<std::size_t>(stop - bytes_.data()));
  }

  /// Each with a space before it.
  template <class... Numbers>
  void numbers(Numbers... values) {
    ((text(' '), number(values)), ...);
  }

  template <class... Numbers>
  void line(std::string_view keyword, Numbers... values) {
    text(keyword);
    numbers(values...);
    text('\n');
  }

  template <class T>
  void binary(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    text({reinterpret_cast<const char*>(&value), sizeof value});
  }

  [[nodiscard]] std::string_view view() const { return {bytes_.data(), bytes_.size()}; }
  void clear() { bytes_.clear(); }

 private:
  fmt::memory_buffer bytes_;
};

/// Writes what `fill(block, begin, end)` makes of each part of [0, count).
void write_blocks(OutputFile& file, std::size_t count,
                  const std::function<void(Block&, std::size_t, std::size_t)>& fill);

/// Writes what `fill(block, index)` makes of each index of [0, count).
template <class Fill>
void write_each(OutputFile& file, std::size_t count, Fill&& fill) {
  write_blocks(file, count, [&](Block& block, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) fill(block, i);
  });
}

}  // namespace partita
