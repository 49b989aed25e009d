#include "csg/faces.h"

namespace partita::csg {

std::vector<std::uint32_t> Faces::points_used(std::size_t point_count) const {
  std::vector<std::uint32_t> points(point_count);
  for (const Corner corner : corners) points[corner.point] = 1;
  std::size_t count = 0;
  for (std::uint32_t point = 0; point < point_count; ++point) {
    const std::uint32_t is_used = points[point];
    points[count] = point;
    count += is_used;
  }
  points.resize(count);
  return points;
}

void Faces::add(const Faces& from, std::size_t first, std::size_t end) {
  const std::uint32_t shift = starts.back() - from.starts[first];
  starts.insert(starts.end(), from.starts.data() + first + 1, from.starts.data() + end + 1);
  for (std::uint32_t& start : std::span(starts).last(end - first)) start += shift;
  flips.insert(flips.end(), from.flips.data() + first, from.flips.data() + end);
  corners.insert(corners.end(), from.corners.data() + from.starts[first], from.corners.data() + from.starts[end]);
}

void Faces::reserve(std::size_t face_count, std::size_t corner_count) {
  corners.reserve(corner_count);
  starts.reserve(face_count + 1);
  flips.reserve(face_count);
}

Faces interleaved(const Faces& a, const Faces& b) {
  Faces all;
  all.reserve(a.size() + b.size(), a.corners.size() + b.corners.size());
  std::size_t next = 0;
  for (std::size_t face = 0; face < b.size(); ++face) {
    const std::size_t first = next;
    while (next < a.size() && a[next][0].triangle < b[face][0].triangle) ++next;
    if (first < next) all.add(a, first, next);
    all.add(b[face], b.is_flipped(face));
  }
  all.add(a, next, a.size());
  return all;
}

}  // namespace partita::csg
