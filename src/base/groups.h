// Union-find.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace partita {

/// Each item starts in a group of its own. A group's head is its lowest item.
class Groups {
 public:
  explicit Groups(std::size_t items) : heads_(items) { std::iota(heads_.begin(), heads_.end(), 0U); }

  std::uint32_t head_of(std::uint32_t item) {
    for (; heads_[item] != item; item = heads_[item]) heads_[item] = heads_[heads_[item]];
    return item;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    a = head_of(a);
    b = head_of(b);
    heads_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::uint32_t> heads_;
};

}  // namespace partita
