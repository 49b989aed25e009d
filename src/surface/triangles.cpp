#include "surface/triangles.h"

#include "base/parallel.h"
#include "geom/corners.h"

namespace partita {
namespace {

/// The corner with the shortest diagonal, of those whose diagonal stays clear of it and of the corners beside.
std::size_t best_ear(const CornerRing& outline, std::span<const Vec3> points, Vec3 normal, double tolerance) {
  const std::size_t size = outline.size();
  const auto at = [&](std::size_t corner) { return points[outline[corner % size]]; };
  std::size_t best = 0;
  std::pair<double, double> best_score{-Box::kFar, 0};
  for (std::size_t ear = 0; ear < size; ++ear) {
    const Vec3 start = at(ear + size - 1);
    const Vec3 diagonal = at(ear + 1) - start;
    const Vec3 outward = normalized(cross(diagonal, normal));
    const double clearance = std::min({dot(outward, at(ear) - start), dot(outward, start - at(ear + 2)),
                                       dot(outward, start - at(ear + size - 2)), 2 * tolerance});
    if (const std::pair score{clearance, -dot(diagonal, diagonal)}; score > best_score) {
      best = ear;
      best_score = score;
    }
  }
  return best;
}

}  // namespace

void cut_ear(CornerRing& outline, std::size_t ear, std::uint32_t source, std::vector<SurfaceTriangle>& triangles) {
  const std::size_t size = outline.size();
  triangles.push_back({{outline[(ear + size - 1) % size], outline[ear], outline[(ear + 1) % size]}, source});
  outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(ear));
}

std::vector<SurfaceTriangle> triangles_of(const Surface& surface, std::int32_t tolerance) {
  constexpr std::size_t kFacesAtOnce = 4096;
  std::vector<std::vector<SurfaceTriangle>> blocks(block_count(surface.faces.size(), kFacesAtOnce));
  parallel_blocks(surface.faces.size(), kFacesAtOnce, [&](std::size_t begin, std::size_t end) {
    std::vector<SurfaceTriangle>& triangles = blocks[begin / kFacesAtOnce];
    CornerRing outline;
    Corners corners;
    for (const Surface::Face& face : std::span(surface.faces).subspan(begin, end - begin)) {
      outline.assign(surface.corners_of(face).begin(), surface.corners_of(face).end());
      if (outline.size() > 3) {
        corners.clear();
        for (const std::uint32_t point : outline) corners.push_back(surface.points[point]);
        const Vec3 normal = normal_by_area(corners);
        while (outline.size() > 3)
          cut_ear(outline, best_ear(outline, surface.points, normal, tolerance), face.source, triangles);
      }
      cut_ear(outline, 1, face.source, triangles);
    }
  });
  return joined(std::move(blocks));
}

}  // namespace partita
