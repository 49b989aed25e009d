// The files that the compiler leaves beside a level: its portals (.prt), or the trail of a leak (.pts).
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "partita/runtime/math.h"

namespace partita::quake {

struct Portal {
  /// The two that it joins. Seen from the first, its corners run clockwise.
  std::array<std::uint32_t, 2> clusters{};
  std::uint32_t first_corner = 0;
  /// At least 3.
  std::uint32_t corner_count = 0;

  friend bool operator==(const Portal&, const Portal&) = default;
};

struct PortalFile {
  /// The most leaves, clusters, portals, or corners of one portal, that a file may declare.
  static constexpr std::int32_t kLargestCount = 1 << 24;

  std::uint32_t cluster_count = 0;
  /// Entry i is for the level's leaf i + 1. In PRT1, each leaf is the cluster of the same number.
  std::vector<std::uint32_t> cluster_of_leaf;
  std::vector<Portal> portals;
  std::vector<Vec3> corners;

  [[nodiscard]] std::span<const Vec3> corners_of(const Portal& portal) const {
    return std::span(corners).subspan(portal.first_corner, portal.corner_count);
  }

  friend bool operator==(const PortalFile&, const PortalFile&) = default;
};

/// Reads PRT1 and PRT2. Every index is in range and every corner is finite; shapes are not checked. Throws an `Error`
/// with the line and column; `path` is only for that.
[[nodiscard]] PortalFile parse_portals(const std::filesystem::path& path, Buffer<char> bytes);
[[nodiscard]] PortalFile read_portals(const std::filesystem::path& path);

/// PRT1 if each leaf is the cluster of the same number, and else PRT2. Corners read back exactly.
[[nodiscard]] std::string format_portals(const PortalFile& file);

/// A .pts file: a point on each line. Editors join the points, but engines draw only them, so keep them close together.
[[nodiscard]] std::string format_leak_trail(std::span<const Vec3> points);

}  // namespace partita::quake
