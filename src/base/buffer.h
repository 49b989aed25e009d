// Large arrays that are about to be filled.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "base/system.h"

namespace partita {

/// A fixed number of plain values that start uninitialised, so that the threads that fill them touch them first.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);
  static constexpr std::size_t kValueSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer.

 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) : values_(static_cast<T*>(allocate_block(size * kValueSize)), Free{size, size}) {}

  /// Keeps the first `size` values where they are.
  void truncate(std::size_t size) { values_.get_deleter().size = size; }

  [[nodiscard]] std::size_t size() const { return values_ ? values_.get_deleter().size : 0; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] T* data() { return values_.get(); }
  [[nodiscard]] const T* data() const { return values_.get(); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] T* end() { return data() + size(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

 private:
  struct Free {
    std::size_t size;
    std::size_t capacity;
    void operator()(T* values) const { free_block(values, capacity * kValueSize); }
  };

  std::unique_ptr<T, Free> values_;
};

/// A copy of a vector, a string or a span.
template <class Values>
Buffer<typename Values::value_type> buffer_of(const Values& values) {
  Buffer<typename Values::value_type> buffer(values.size());
  std::ranges::copy(values, buffer.begin());
  return buffer;
}

}  // namespace partita
