// Memory for many small objects that all die together.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

#include "base/buffer.h"

namespace partita {

/// For one thread at a time. Moving an arena leaves its objects where they are.
class Arena {
 public:
  static constexpr std::size_t kAlignment = 16;

  [[nodiscard]] void* allocate(std::size_t size) {
    size = (size + kAlignment - 1) / kAlignment * kAlignment;
    if (size > free_.size()) [[unlikely]] {
      grow(size);
    }
    void* place = free_.data();
    free_ = free_.subspan(size);
    return place;
  }

  template <class T>
  [[nodiscard]] const T* keep(const T& value) {
    return keep_all(std::span(&value, 1)).data();
  }

  template <class T>
  [[nodiscard]] std::span<const T> keep_all(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= kAlignment);
    T* copy = static_cast<T*>(allocate(values.size_bytes()));
    std::uninitialized_copy(values.begin(), values.end(), copy);
    return {copy, values.size()};
  }

  /// Ends the life of every object, and keeps the newest block for the next ones.
  void clear() {
    if (blocks_.empty()) return;
    blocks_.erase(blocks_.begin(), blocks_.end() - 1);
    free_ = blocks_.back();
  }

 private:
  static constexpr std::size_t kFirstBlock = std::size_t{32} << 10;
  static constexpr std::size_t kLargestBlock = std::size_t{2} << 20;

  void grow(std::size_t wanted) {
    // The largest blocks are huge pages, which are resident all at once, so only a large arena gets them.
    const std::size_t usual = std::clamp(grown_ / 2, kFirstBlock, kLargestBlock);
    free_ = blocks_.emplace_back(std::max(wanted, usual));
    grown_ += free_.size();
  }

  std::vector<Buffer<std::byte>> blocks_;
  std::span<std::byte> free_;
  std::size_t grown_ = 0;
};

}  // namespace partita
