// An entry in the lists that a tree is built from.
#pragma once

#include <cstdint>

namespace partita {

/// What has become of a part whose plane a node above it took. Pieces inherit it.
enum class Mark : std::uint8_t {
  kUnused = 0,
  kInward = 1,   ///< It went to the side that it faces, so it bounds its cell and faces into it.
  kOutward = 2,  ///< It bounds its cell and faces out of it.
  kDetail = 3,   ///< Set by the caller: it may split a cell only when no unused part is left there.
};

/// A shape and its mark, in one word, because lists of these are copied at every level of the tree.
template <class Shape>
class Part {
 public:
  Part() = default;
  explicit Part(const Shape* shape, Mark mark = Mark::kUnused)
      : bits_(reinterpret_cast<std::uintptr_t>(shape) | static_cast<std::uintptr_t>(mark)) {
    static_assert(alignof(Shape) > kMarkBits);
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  [[nodiscard]] const Shape* shape() const { return reinterpret_cast<const Shape*>(bits_ & ~kMarkBits); }
  const Shape* operator->() const { return shape(); }
  [[nodiscard]] Mark mark() const { return static_cast<Mark>(bits_ & kMarkBits); }
  [[nodiscard]] bool used() const { return mark() != Mark::kUnused; }

 private:
  static constexpr std::uintptr_t kMarkBits = 3;
  std::uintptr_t bits_;
};

}  // namespace partita
