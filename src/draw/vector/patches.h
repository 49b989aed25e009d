// Patches: facets that lie in one plane and look alike, and so can be one shape with one paint.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "draw/shading.h"
#include "draw/vector/cover.h"
#include "partita/figure.h"

namespace partita::draw {

[[nodiscard]] std::array<std::uint8_t, 4> srgb_bytes(Color color);

class Patches {
 public:
  Patches(const Mesh& mesh, const MeshPolygons& triangles, const Viewport& viewport, const Lighting& lighting,
          const FigureOptions& options)
      : mesh_(mesh), triangles_(triangles), viewport_(viewport), lighting_(lighting), options_(options) {}

  /// The patch of each facet, or kNone for one with no shard. They are numbered on from those of earlier calls.
  [[nodiscard]] std::vector<std::uint32_t> group(const Facets& facets, const Shards& shards);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(patches_.size()); }
  /// The nearness of the farthest that is seen of a patch.
  [[nodiscard]] double far_end(std::uint32_t patch) const { return patches_[patch].farthest; }
  /// A shape with no path yet. Its `text` is its material's index; if it needs a gradient, that is appended.
  [[nodiscard]] VectorShape shape_for(std::uint32_t patch, std::vector<VectorGradient>& gradients) const;

 private:
  struct Patch {
    Color lit;
    Vec3f emissive;
    std::uint32_t face;
    Ramp nearness;
    Vec2 place;
    double nearest = -Box::kFar;
    double farthest = Box::kFar;
  };
  using Key = std::array<std::int32_t, 9>;

  [[nodiscard]] Patch patch_of(const Facet& facet, Key& key);
  [[nodiscard]] Vec3 shading_normal(std::uint32_t face, Vec3 flat_normal) const;
  [[nodiscard]] double brightness_at(double nearness) const;
  [[nodiscard]] Color color_at(const Patch& patch, double nearness) const;
  [[nodiscard]] bool is_even(double farthest, double nearest) const;
  [[nodiscard]] bool can_share_paint(const Patch& a, const Patch& b) const;
  [[nodiscard]] VectorGradient gradient_of(const Patch& patch) const;

  const Mesh& mesh_;
  const MeshPolygons& triangles_;
  const Viewport& viewport_;
  const Lighting& lighting_;
  const FigureOptions& options_;
  std::vector<Patch> patches_;
  std::vector<Vec3> corners_;
};

}  // namespace partita::draw
