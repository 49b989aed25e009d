#include "pipelines/bake/hard_surface.h"

#include "base/parallel.h"
#include "surface/mending.h"

namespace partita::baking {

Mesh hard_surface(std::span<const Polygon* const> polygons, const Rounding& rounding,
                  const std::vector<bool>& is_wanted) {
  const Surface surface = stitch(polygons, rounding.weld, kMostCorners);
  std::vector<SurfaceTriangle> triangles = triangles_of(surface, rounding.weld);
  close_slits(triangles, surface.points, rounding.slit);
  if (!is_wanted.empty()) {
    // A crack can join the inside to some of the outside, and then all must stay.
    constexpr double kWeldsInCrack = 32;
    std::vector<SurfaceTriangle> wanted = triangles;
    drop_patches(wanted, surface.points, is_wanted);
    if (close_slits(wanted, surface.points, kWeldsInCrack * rounding.weld)) triangles = std::move(wanted);
  }
  Mesh mesh;
  for (const Vec3 point : surface.points) mesh.positions.push_back(rounding.point(point));
  for (const SurfaceTriangle& triangle : triangles) {
    mesh.corners.insert(mesh.corners.end(), triangle.points.begin(), triangle.points.end());
    mesh.end_face();
  }
  return mesh;
}

std::vector<Mesh> hard_surfaces(std::span<const Polytope> solids, const Rounding& rounding) {
  std::vector<Mesh> meshes(solids.size());
  parallel_each(solids.size(), 64, [&](std::size_t i) {
    std::vector<const Polygon*> faces(solids[i].faces.begin(), solids[i].faces.end());
    std::erase(faces, nullptr);
    meshes[i] = hard_surface(faces, rounding);
  });
  std::erase_if(meshes, [](const Mesh& mesh) { return mesh.face_count() < 4; });
  return meshes;
}

}  // namespace partita::baking
