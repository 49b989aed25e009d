// Portals laid out for the flow: each in coordinates of its own plane, with eight directions to bound its parts.
#pragma once

#include <span>
#include <vector>

#include "vis/lanes.h"
#include "vis/portal_graph.h"

namespace partita {

/// A *region* of a portal is how far it reaches along each of the directions. They include the normals of the portal's
/// own edges, so the whole portal is a region, and the union of two regions is bounded by their lane-wise maximum.
struct alignas(64) Frame {
  Vec3f center;
  Vec3f right;
  Vec3f up;
  Vec3f normal;
  std::uint32_t corner_count = 0;
  float area = 0;

  /// Counter-clockwise. Spare lanes repeat the last corner.
  alignas(64) Lanes8 x{};
  Lanes8 y{};
  /// Counter-clockwise, and of length 1.
  Lanes8 direction_x{};
  Lanes8 direction_y{};
  Lanes8 whole{};
  /// One over the sine of the angle from each direction to the next.
  Lanes8 cosecant{};

  [[nodiscard]] Vec3f corner(std::size_t index) const { return center + right * x[index] + up * y[index]; }
};

/// A way through a portal: twice its frame's number, plus 1 if it goes against the normal.
using Passage = std::uint32_t;

/// Scaled so that the scene is about 1 across, and centred.
class FrameGraph {
 public:
  /// Sight that passes closer than this to an edge does not count. It is well above the rounding of floats.
  static constexpr float kGraze = 0x1p-19F;

  /// Coplanar portals between the same two clusters become one, and those too thin for any sight are left out.
  FrameGraph(const PortalGraph& graph, std::span<const std::uint32_t> cluster_of_cell, std::uint32_t cluster_count);

  struct Exit {
    Passage passage;
    std::uint32_t into;
  };

  [[nodiscard]] std::uint32_t cell_count() const { return static_cast<std::uint32_t>(starts_.size() - 1); }
  [[nodiscard]] std::uint32_t passage_count() const { return static_cast<std::uint32_t>(into_.size()); }
  [[nodiscard]] const Frame& frame(Passage passage) const { return frames_[passage / 2]; }
  [[nodiscard]] std::uint32_t into(Passage passage) const { return into_[passage]; }
  [[nodiscard]] std::uint32_t out_of(Passage passage) const { return into_[passage ^ 1]; }
  [[nodiscard]] std::span<const Exit> exits(std::uint32_t cell) const {
    return {exits_.data() + starts_[cell], exits_.data() + starts_[cell + 1]};
  }
  [[nodiscard]] std::size_t most_exits() const { return most_exits_; }
  [[nodiscard]] bool cells_are_convex() const { return cells_are_convex_; }
  /// After this many steps, a flow takes what its beams might still reach as seen.
  [[nodiscard]] std::size_t most_steps() const { return most_steps_; }
  static constexpr std::size_t kNoLimit = ~std::size_t{0};

 private:
  std::vector<Frame> frames_;
  std::vector<std::uint32_t> into_;
  std::vector<std::uint32_t> starts_;
  std::vector<Exit> exits_;
  std::size_t most_exits_ = 0;
  std::size_t most_steps_ = kNoLimit;
  bool cells_are_convex_;
};

}  // namespace partita
