// How a polygon of up to eight corners is rearranged when some of them are cut off, as a table.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace partita {

/// Corner k of the result lies on the way from corner `from[k]`, which is kept, to corner `to[k]`.
struct ClipRule {
  std::array<std::int32_t, 8> from;
  std::array<std::int32_t, 8> to;
  std::uint32_t size;
};

class ClipRules {
 public:
  ClipRules() : rules_(std::size_t{2} << 8) {
    for (std::uint32_t size = 3; size <= 8; ++size) {
      for (std::uint32_t kept = 0; kept < 1U << size; ++kept) rules_[1U << size | kept] = make(size, kept);
    }
  }

  /// `kept` has a bit for each corner.
  [[nodiscard]] const ClipRule& find(std::uint32_t size, std::uint32_t kept) const {
    return rules_[1U << size | (kept & ((1U << size) - 1))];
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): once at most.
  static ClipRule make(std::uint32_t size, std::uint32_t kept) {
    ClipRule rule{};
    const auto add = [&](std::uint32_t from, std::uint32_t to) {
      for (std::size_t lane = rule.size++; lane < 8; ++lane) {
        rule.from[lane] = static_cast<std::int32_t>(from);
        rule.to[lane] = static_cast<std::int32_t>(to);
      }
    };
    for (std::uint32_t corner = 0; corner < size; ++corner) {
      const std::uint32_t next = (corner + 1) % size;
      const bool is_kept = (kept >> corner & 1) != 0;
      if (is_kept) add(corner, corner);
      if (is_kept != ((kept >> next & 1) != 0)) add(is_kept ? corner : next, is_kept ? next : corner);
    }
    // A result that does not fit stays uncut, which only lets more be seen.
    return rule.size == 0 || rule.size > 8 ? make(size, (1U << size) - 1) : rule;
  }

  std::vector<ClipRule> rules_;
};

}  // namespace partita
