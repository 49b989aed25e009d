#include "partita/scene.h"

namespace partita {
namespace {

/// Puts the faces of `mesh` in the given order, each once.
void reorder_faces(Mesh& mesh, std::span<const std::uint32_t> order) {
  const auto of_corners = [&](auto& values) {
    const auto old = values;
    auto next = values.begin();
    for (std::size_t i = 0; i < order.size() && !old.empty(); ++i) {
      next = std::copy(old.begin() + mesh.face_starts[order[i]], old.begin() + mesh.face_starts[order[i] + 1], next);
    }
  };
  const auto of_faces = [&](std::vector<std::uint32_t>& values) {
    const std::vector<std::uint32_t> old = values;
    for (std::size_t i = 0; i < old.size(); ++i) values[i] = old[order[i]];
  };
  of_corners(mesh.corners);
  of_corners(mesh.normals);
  of_corners(mesh.texcoords);
  of_corners(mesh.colors);
  of_faces(mesh.face_materials);
  of_faces(mesh.face_objects);
  std::vector<std::uint32_t> starts = {0};
  for (const std::uint32_t face : order) starts.push_back(starts.back() + mesh.face(face).size());
  mesh.face_starts = std::move(starts);
}

}  // namespace

DrawnSource SceneFrame::source_of(Drawn drawn) const {
  if (drawn.kind == Drawn::Kind::kOverlay) return {overlays[drawn.index].item, kNone};
  const SceneLayer& layer = drawn.kind == Drawn::Kind::kFixed ? *fixed : moving;
  const std::uint32_t face = layer.tree.fragments[drawn.index].face;
  const SceneLayer::Part& part = *(std::ranges::upper_bound(layer.parts, face, {}, &SceneLayer::Part::first_face) - 1);
  return {part.item, face - part.first_face};
}

Mesh SceneFrame::mesh() const {
  const auto fixed_count = static_cast<std::uint32_t>(std::ranges::count(list, Drawn::Kind::kFixed, &Drawn::kind));
  std::vector<std::uint32_t> of_fixed;
  std::vector<std::uint32_t> of_moving;
  std::vector<std::uint32_t> order;
  for (const Drawn drawn : list) {
    if (drawn.kind == Drawn::Kind::kOverlay) continue;
    const bool is_fixed = drawn.kind == Drawn::Kind::kFixed;
    order.push_back(is_fixed ? of_fixed.size() : fixed_count + of_moving.size());
    (is_fixed ? of_fixed : of_moving).push_back(drawn.index);
  }
  Mesh faces = fragments_as_mesh(fixed->tree, of_fixed);
  append(faces, fragments_as_mesh(moving.tree, of_moving));
  reorder_faces(faces, order);
  if (transform == Transform{}) return faces;
  return transformed(std::move(faces), transform);
}

}  // namespace partita
