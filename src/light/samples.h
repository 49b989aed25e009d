// Where light is measured for a point of a lightmap.
#pragma once

#include <span>
#include <vector>

#include "light/tracer.h"

namespace partita::lighting {

struct Sample {
  Vec3f position;
  Vec3f normal;
  /// False if it is buried, or too far from its surface to show. It then takes the light of those round it.
  bool is_live = false;
  /// The surface that it lies over, if that is not its own.
  std::uint32_t neighbor = kNone;
};

/// `local` has its z along the normal.
inline Vec3f about_normal(Vec3f local, Vec3f normal) {
  const Vec3f right = perpendicular_to(normal.as<double>()).as<float>();
  return right * local.x + cross(normal, right) * local.y + normal * local.z;
}

/// A lightmap reaches past its surface. Where another goes on in the same plane, a sample stays where it is, so that
/// both get the same light and no seam shows. Elsewhere it comes back to the edge, so that none leaks round a wall.
class Sampler {
 public:
  Sampler(const Scene& scene, const Tracer& tracer, const Surface& surface);

  /// `places` are in luxels.
  [[nodiscard]] std::vector<Sample> samples_at(std::span<const Vec2> places) const;
  /// One for each luxel, row by row.
  [[nodiscard]] std::vector<Sample> all_samples() const;

 private:
  [[nodiscard]] std::vector<Sample> near_given(std::span<const Vec2> places) const;
  [[nodiscard]] Vec3 nearest_inside(Vec3 point) const;
  [[nodiscard]] Vec3 normal_at(Vec3 point) const;

  const Scene& scene_;
  const Tracer& tracer_;
  const Surface& surface_;
  /// The outline, drawn in from the edges.
  Corners inner_;
  std::vector<Plane> inner_edges_;
};

/// Every `stride`-th luxel of a row or a column, and the last.
struct Strided {
  std::uint32_t size;
  std::uint32_t stride;

  [[nodiscard]] std::uint32_t before(std::uint32_t at) const { return at + 1 == size ? at : at - at % stride; }
  [[nodiscard]] std::uint32_t after(std::uint32_t at) const {
    return before(at) == at ? at : std::min(before(at) + stride, size - 1);
  }
  /// How far it is from the one before to the one after.
  [[nodiscard]] float share(std::uint32_t at) const {
    return static_cast<float>(at - before(at)) / static_cast<float>(std::max(after(at) - before(at), 1U));
  }
};

/// The strided luxels round one, and how much each counts there.
struct Surround {
  std::array<std::uint32_t, 4> luxels;
  std::array<float, 4> weights;

  [[nodiscard]] bool is_self() const { return luxels[0] == luxels[3]; }
};

/// One for each luxel.
std::vector<Surround> surrounds_of(const LuxelGrid& grid, std::uint32_t stride);

}  // namespace partita::lighting
