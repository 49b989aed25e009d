// Judging a drawing order with the outside checker, which shares no code with partita.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "geom/mesh_box.h"
#include "partita/mesh_files.h"
#include "partita/tree.h"
#include "support/process.h"

namespace partita::test {

struct OrderFaults {
  double rays = 0;
  double wrong_rays = 0;
  double unmatched_hits = 0;  ///< Missed or extra.
  double area_error = 0;

  void add(const OrderFaults& other) {
    rays += other.rays;
    wrong_rays += other.wrong_rays;
    unmatched_hits += other.unmatched_hits;
    area_error = std::max(area_error, other.area_error);
  }
};

/// `source` is the OBJ file that `tree` was built from.
inline OrderFaults check_order(const std::filesystem::path& source, const TreeView& tree, Vec3 eye, int rays) {
  const ScratchFolder folder;
  write_mesh(folder / "ordered.obj", fragments_as_mesh(tree, drawing_order(tree, {.eye = eye})));
  const std::string json =
      run_program({kMeshcheck, "order", source, folder / "ordered.obj", fmt::format("{},{},{}", eye.x, eye.y, eye.z),
                   "--samples", std::to_string(rays)})
          .out;
  return {figure(json, "rays"), figure(json, "wrong_rays"), figure(json, "missed_hits") + figure(json, "extra_hits"),
          std::abs(figure(json, "area_ratio") - 1)};
}

/// Anywhere in the model's box grown by half on each side, so some are inside the model.
inline Vec3 random_eye(const Mesh& mesh, std::mt19937& random) {
  const Box box = box_of(mesh);
  std::uniform_real_distribution<double> share(-1, 1);
  return box.center() + Vec3{box.size().x * share(random), box.size().y * share(random), box.size().z * share(random)};
}

/// Scales about the origin, then moves by a number of the model's own sizes along each axis.
struct Displacement {
  double scale = 1;
  double sizes_away = 0;

  /// Moves the mesh, and returns where `eye` goes with it.
  Vec3 apply(Mesh& mesh, Vec3 eye) const {
    const Vec3 shift = Vec3{1, -1, 1} * (length(box_of(mesh).size()) * scale * sizes_away);
    for (Vec3& position : mesh.positions) position = position * scale + shift;
    return eye * scale + shift;
  }
};

inline constexpr std::array<Displacement, 3> kDisplacements = {{{1e-3, 0}, {1e3, 0}, {1, 1e5}}};

}  // namespace partita::test
