// Dry runs: how many polygons each of several planes would have in front, behind and across it.
// The counts only guide a choice, so they use floats, one plane to a SIMD lane. Every instruction set gives the same.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geom/classify.h"

namespace partita {

/// Planes in a sample's own coordinates.
struct PlaneBatch {
  static constexpr std::size_t kCapacity = 16;

  void add(Vec3f normal, float height) {
    normal_x[size] = normal.x;
    normal_y[size] = normal.y;
    normal_z[size] = normal.z;
    heights[size++] = height;
  }

  alignas(64) std::array<float, kCapacity> normal_x{}, normal_y{}, normal_z{}, heights{};
  std::size_t size = 0;
};

/// For each plane of a batch. The polygons that are not counted are on it.
struct Tally {
  alignas(64) std::array<std::int32_t, PlaneBatch::kCapacity> front, back, cut;

  /// For the plane of one of `total` polygons: how many others are on it.
  [[nodiscard]] std::int32_t others_on_plane(std::size_t lane, std::size_t total) const {
    return static_cast<std::int32_t>(total) - front[lane] - back[lane] - cut[lane] - 1;
  }
};

/// Copies of some polygons' corners, in ticks from a point among them so that floats keep their detail.
class PolygonSample {
 public:
  struct Block {
    std::array<std::array<float, CornerBlock::kSize>, 3> axes;

    [[nodiscard]] Vec3f corner(std::size_t lane) const { return {axes[0][lane], axes[1][lane], axes[2][lane]}; }
  };

  /// `polygons` must not be empty. `slack` is as for `classify`.
  void load(PolygonList polygons, double slack);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Boxf& box() const { return box_; }
  /// The first four corners of a polygon.
  [[nodiscard]] const Block& first_block(std::size_t polygon) const { return blocks_[starts_[polygon]]; }

  /// `plane` is in grid steps, with a normal of length 1.
  void add_to(PlaneBatch& batch, const Plane& plane) const {
    batch.add(plane.normal.as<float>(), static_cast<float>(-plane.distance(center_) * kTicksPerStep));
  }

  void tally(const PlaneBatch& batch, Tally& tally) const;

 private:
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> starts_;
  std::size_t size_ = 0;
  Vec3 center_;
  Boxf box_;
  float margin_ = 0;
};

}  // namespace partita
