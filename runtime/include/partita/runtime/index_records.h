// The records of a query index, byte for byte as a .pbsp file holds them (docs/pbsp.md). It only saves time: where it
// cannot be sure, a query asks the tree itself.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "partita/runtime/records.h"

namespace partita {

/// What is at a place: the index of a `Fork` that says more, or an answer, which is negative.
using Link = std::int32_t;

enum class LinkKind : std::uint32_t { kCell, kOther, kWall, kWalls };

/// `index` is that of a cell's first `SideBlock`, of a wall's fragment, or of a fork that leads only to walls.
constexpr Link make_link(LinkKind kind, std::uint32_t index) {
  return -1 - static_cast<Link>(4 * index + static_cast<std::uint32_t>(kind));
}
constexpr LinkKind kind_of_link(Link link) { return static_cast<LinkKind>(static_cast<std::uint32_t>(-1 - link) % 4); }
constexpr std::uint32_t index_of_link(Link link) { return static_cast<std::uint32_t>(-1 - link) / 4; }

inline constexpr Link kUnsureLink = make_link(LinkKind::kOther, 0);
inline constexpr Link kSolidLink = make_link(LinkKind::kOther, 1);
inline constexpr Link kOutsideLink = make_link(LinkKind::kOther, 2);

/// An index of any other revision is left out when its file is opened.
inline constexpr std::uint32_t kIndexRevision = 1;

struct IndexInfo {
  std::uint32_t revision = kIndexRevision;
  Boxf bounds;
  Vec3f voxels_per_unit;
  Vector3<std::uint32_t> voxel_counts;
  /// Nothing is sure this near to a plane.
  float margin = 0;
};

/// Four planes, laid out for SIMD. Spare ones have no normal and are far away.
struct FourPlanes {
  std::array<float, 4> x{}, y{}, z{};
  std::array<float, 4> offset{Boxf::kFar, Boxf::kFar, Boxf::kFar, Boxf::kFar};

  constexpr void set(std::size_t lane, const Plane& plane) {
    // Adding 0 turns -0 into 0, so that equal planes have equal bytes.
    x[lane] = static_cast<float>(plane.normal.x) + 0.0F;
    y[lane] = static_cast<float>(plane.normal.y) + 0.0F;
    z[lane] = static_cast<float>(plane.normal.z) + 0.0F;
    offset[lane] = static_cast<float>(plane.offset) + 0.0F;
  }
};

/// Up to four nodes of a tree, which are tested at once.
struct Fork {
  FourPlanes planes;
  /// Bit k of a number says that a point is behind plane k. That number picks four bits of this, which pick a link.
  std::uint64_t choices = 0;
  /// A fork among them comes before this one.
  std::array<Link, 6> links{kUnsureLink, kUnsureLink, kUnsureLink, kUnsureLink, kUnsureLink, kUnsureLink};
};

/// Eight sides of an open cell, which face inwards.
struct SideBlock {
  static constexpr std::size_t kSides = 8;
  static constexpr std::uint32_t kMostInCell = 8;

  std::array<FourPlanes, 2> planes;
  /// What is beyond each.
  std::array<Link, kSides> links{};
  /// How many of the blocks that follow belong to the same cell.
  std::uint32_t more = 0;
  /// A bit for each side that no face reaches through, even by rounding, and whose walls lie exactly on it.
  std::uint32_t flush = 0;
  std::array<std::uint32_t, 2> unused{};
};

/// Eight boxes, each round one fragment or round a later group. Spare ones are empty.
struct BoxGroup {
  static constexpr std::size_t kWidth = 8;
  static constexpr std::uint32_t kDeepest = 48;

  /// The least x of each, the most x, and so for y and z; in fours, for SIMD.
  std::array<std::array<std::array<float, 4>, kWidth / 4>, 6> sides{};
  /// A group, or -1 - k for fragment k. Groups are in pre-order.
  std::array<std::int32_t, kWidth> links{};
  /// The first group that is not below it.
  std::uint32_t end = 0;
  std::uint32_t depth = 0;
  std::array<std::uint32_t, 6> unused{};

  constexpr void set(std::size_t lane, const Boxf& box, std::int32_t link) {
    for (std::size_t side = 0; side < sides.size(); ++side)
      sides[side][lane / 4][lane % 4] = (side % 2 == 0 ? box.min : box.max)[static_cast<int>(side / 2)];
    links[lane] = link;
  }
};

/// Four rectangles that are square to one axis, and that faces cover wholly. Spare ones have no size.
struct FourScreens {
  std::array<float, 4> place{};
  /// Along the next axis, and the one after.
  std::array<std::array<float, 4>, 2> middle{}, half_size{};
};

/// For x, y and z: those that stop the most rays from some voxels.
using Screens = std::array<FourScreens, 3>;

/// It may have boxes or not; and clearings, starts or neither.
struct QueryIndexView {
  std::span<const IndexInfo> info;  ///< One record, if there are clearings or starts.
  std::span<const Link> voxels;     ///< x runs fastest.
  std::span<const Fork> forks;
  std::span<const SideBlock> sides;
  std::span<const BoxGroup> boxes;
  /// For each voxel, a node that holds all of it, or any leaf that is as solid or as empty as all of it.
  std::span<const Slot> starts{};
  std::span<const Screens> screens{};
  /// For each voxel, its screens. They come with clearings.
  std::span<const std::uint16_t> voxel_screens{};

  [[nodiscard]] bool has_clearings() const { return !voxels.empty(); }
  [[nodiscard]] bool empty() const { return info.empty() && boxes.empty(); }
  [[nodiscard]] std::size_t size_bytes() const {
    return voxels.size_bytes() + forks.size_bytes() + sides.size_bytes() + boxes.size_bytes() + starts.size_bytes() +
           screens.size_bytes() + voxel_screens.size_bytes();
  }
};

static_assert(sizeof(IndexInfo) == 56 && sizeof(Fork) == 96 && sizeof(SideBlock) == 176 && sizeof(BoxGroup) == 256 &&
              sizeof(Screens) == 240);

}  // namespace partita
