// What a query index has at a point: its voxel, and the forks from there.
#pragma once

#include "floats4.h"
#include "partita/runtime/index_records.h"

namespace partita::detail {

/// One vector in every lane.
struct Lanes3 {
  static Lanes3 all(Vec3f vector) { return {Floats4::all(vector.x), Floats4::all(vector.y), Floats4::all(vector.z)}; }

  [[nodiscard]] Floats4 along(const FourPlanes& planes) const {
    return (Floats4::at(planes.x) * x + Floats4::at(planes.y) * y) + Floats4::at(planes.z) * z;
  }
  /// How far a box of these half sizes reaches.
  [[nodiscard]] Floats4 spread_along(const FourPlanes& planes) const {
    return magnitude(Floats4::at(planes.x)) * x + magnitude(Floats4::at(planes.y)) * y +
           magnitude(Floats4::at(planes.z)) * z;
  }
  [[nodiscard]] Floats4 heights_over(const FourPlanes& planes) const {
    return (Floats4::at(planes.x) * x + Floats4::at(planes.y) * y) +
           (Floats4::at(planes.z) * z + Floats4::at(planes.offset));
  }

  Floats4 x, y, z;
};

/// Adds to `close_calls` if the point is near any of the planes.
inline Link pass_fork(const Fork& fork, const Lanes3& point, Floats4 margin, std::uint32_t& close_calls) {
  const Floats4 heights = point.heights_over(fork.planes);
  close_calls |= bits_not_over(magnitude(heights), margin);
  return fork.links[fork.choices >> 4 * sign_bits(heights) & 15];
}

inline Link follow_forks(const Fork* forks, Link link, const Lanes3& point, Floats4 margin,
                         std::uint32_t& close_calls) {
  while (link >= 0) link = pass_fork(forks[link], point, margin, close_calls);
  return link;
}

inline bool is_in_bounds(const IndexInfo& info, Vec3 point) {
  const Box box = info.bounds.as<double>();
  const Vec3 over = point - box.min;
  const Vec3 under = box.max - point;
  return over.x >= 0 && over.y >= 0 && over.z >= 0 && under.x >= 0 && under.y >= 0 && under.z >= 0;
}

/// The nearest, for a point that is out of bounds or is not a number.
inline std::size_t voxel_at(const IndexInfo& info, Vec3f point) {
  const Floats4 counts = Floats4::of(info.voxel_counts.as<std::int32_t>().as<float>());
  const Floats4 steps = (Floats4::of(point) - Floats4::of(info.bounds.min)) * Floats4::of(info.voxels_per_unit);
  const std::array<std::int32_t, 4> step =
      whole_parts(lesser(greater(steps, Floats4::all(0)), counts - Floats4::all(1)));
  const auto along = [&](std::size_t axis) -> std::size_t { return static_cast<std::uint32_t>(step[axis]); };
  return (along(2) * info.voxel_counts.y + along(1)) * info.voxel_counts.x + along(0);
}

/// The point must be in bounds.
inline Link link_at(const QueryIndexView& index, Vec3f point) {
  std::uint32_t close_calls = 0;
  const Link link = follow_forks(index.forks.data(), index.voxels[voxel_at(index.info[0], point)], Lanes3::all(point),
                                 Floats4::all(index.info[0].margin), close_calls);
  return close_calls == 0 ? link : kUnsureLink;
}

}  // namespace partita::detail
