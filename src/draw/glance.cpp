#include "draw/glance.h"

#include "draw/canvas.h"

namespace partita::draw {
namespace {

/// The same for the fragments of one flat surface, however it was cut.
std::uint64_t plane_key(Vec3 normal, Vec3 point) {
  std::uint64_t key = 0;
  for (const double value : {normal.x * 8, normal.y * 8, normal.z * 8, dot(normal, point) * 512}) {
    key = key * 1021 + static_cast<std::uint64_t>(std::llround(value));
  }
  return key;
}

double variety_of(std::vector<std::uint64_t>& keys) {
  std::ranges::sort(keys);
  double entropy = 0;
  for (auto first = keys.begin(); first != keys.end();) {
    const auto last = std::upper_bound(first, keys.end(), *first);
    const double share = static_cast<double>(last - first) / static_cast<double>(keys.size());
    entropy -= share * std::log2(share);
    first = last;
  }
  return std::exp2(entropy);
}

}  // namespace

Glance glance(const Polygons& polygons, const Camera& camera, double aspect, std::uint32_t rows) {
  const auto columns = static_cast<std::uint32_t>(rows * std::clamp(aspect, 0.25, 4.0));
  const Box box = polygons.box();
  const Projection projection(camera, box, columns, rows);
  Canvas canvas(polygons, projection, Overlap::kNearestWins, false);
  for (std::uint32_t polygon = 0; polygon < polygons.size(); ++polygon) canvas.add(polygon);
  canvas.flush();

  const double scale = 1 / model_size(box);
  const Vec3 eye = (projection.eye() - box.center()) * scale;
  std::vector<std::uint64_t> keys;
  std::vector<Vec3> corners;
  Glance seen;
  for (std::size_t i = 0; i < canvas.band_count(); ++i) {
    const Band& band = canvas.band(i);
    for (int y = band.rows().begin; y < band.rows().end; ++y) {
      for (std::size_t x = 0; x < columns; ++x) {
        if (band.shown(y)[x] == Band::kBackground) continue;
        const std::uint32_t polygon = band.pieces()[band.shown(y)[x]].polygon;
        polygons.get_corners(polygon, box.center(), corners);
        const Vec3 normal = polygons.normal(polygon);
        keys.push_back(plane_key(normal, corners[0] * scale));
        seen.fronts += dot(normal, eye - corners[0] * scale) > 0 ? 1 : 0;
        seen.depth += 1 / std::max(Projection::kNear, band.depths(y)[x]);
      }
    }
  }
  if (keys.empty()) return {};
  const auto count = static_cast<double>(keys.size());
  return {count / (columns * rows), seen.fronts / count, variety_of(keys), count / seen.depth};
}

}  // namespace partita::draw
