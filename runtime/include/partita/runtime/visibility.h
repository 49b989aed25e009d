// Whether one place may see or hear another. The answer is true whenever the tree cannot tell: if it has no
// visibility, or if either place is in solid space or far outside it. Nothing here allocates or recurses.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "partita/runtime/locate.h"

namespace partita {

enum class RowStatus { kOk, kTruncated, kBadRun, kTooLong };

/// Expands a zero-run coded row, which must fill `row` exactly. Safe on untrusted bytes. After a failure, `row` is
/// unspecified.
[[nodiscard]] RowStatus decode_row(std::span<const std::uint8_t> coded, std::span<std::uint8_t> row) noexcept;

/// From the potentially visible set, with every door open. To ask much of one eye, use a `Sight`.
[[nodiscard]] bool sees(const TreeView& tree, std::uint32_t leaf, std::uint32_t other_leaf) noexcept;
[[nodiscard]] bool sees(const TreeView& tree, Vec3 point, Vec3 other_point) noexcept;

/// From the potentially hearable set: whether some leaf sees both.
[[nodiscard]] bool hears(const TreeView& tree, std::uint32_t leaf, std::uint32_t other_leaf) noexcept;
[[nodiscard]] bool hears(const TreeView& tree, Vec3 point, Vec3 other_point) noexcept;

/// Areas are what doors divide the empty space into. kNone where the tree cannot tell.
[[nodiscard]] std::uint32_t locate_area(const TreeView& tree, Vec3 point) noexcept;

[[nodiscard]] inline std::string_view door_name(const TreeView& tree, std::uint32_t door) noexcept {
  const TextRef name = tree.visibility.doors[door].name;
  return {tree.visibility.door_texts.data() + name.first, name.size};
}

/// The first door of that name, or kNone.
[[nodiscard]] std::uint32_t find_door(const TreeView& tree, std::string_view name) noexcept;

namespace detail {

/// More than rounding can have moved a door or a portal.
inline double sight_margin(const TreeView& tree) { return 32 * tree.info.step; }

/// Where a point is, as far as visibility knows.
struct Whereabouts {
  std::uint32_t column = kNone;
  std::uint32_t area = kNone;
};

Whereabouts whereabouts_of(const TreeView& tree, Vec3 point) noexcept;
bool is_within_bounds(const TreeView& tree, Vec3 local) noexcept;

}  // namespace detail
}  // namespace partita
