#include "pipelines/exhibit/copied_tree.h"

#include "geom/corners.h"
#include "tree/bounds.h"
#include "tree/texts.h"

namespace partita::exhibit {

CopiedTree::CopiedTree(TreeKind kind) {
  // Games round their vertices to within these, in their own units.
  flat_.info.step = 0x1p-8;
  flat_.info.tolerance = 0x1p-4;
  flat_.info.kind = kind;
}

void CopiedTree::hang(Hook hook, Slot child) {
  if (hook.parent == kNoParent) return;
  Node& parent = nodes_[static_cast<std::size_t>(hook.parent)];
  (hook.side == Side::kFront ? parent.front : parent.back) = child;
  flat_.info.depth = std::max(flat_.info.depth, parent.depth + 1);
}

Vec3 CopiedTree::normal_of(std::uint32_t face) const {
  Corners corners;
  for (const std::uint32_t corner : mesh.face(face)) corners.push_back(mesh.positions[corner]);
  const Vec3 normal = normalized(normal_by_area(corners));
  return normal == Vec3{} ? Vec3{0, 0, 1} : normal;
}

void CopiedTree::add_fragment(std::uint32_t face, PlaneRef plane) {
  fragment_of_face_.resize(mesh.face_count(), kNone);
  fragment_of_face_[face] = static_cast<std::uint32_t>(fragments_.size());
  fragments_.push_back(
      {static_cast<std::uint32_t>(vertices_.size()), static_cast<std::uint32_t>(mesh.face(face).size()), face, plane});
  for (std::uint32_t corner = mesh.face_starts[face]; corner < mesh.face_starts[face + 1]; ++corner) {
    vertices_.push_back(mesh.positions[mesh.corners[corner]].as<float>());
    texcoords_.push_back(mesh.texcoords[corner]);
    if (!mesh.colors.empty()) colors_.push_back(mesh.colors[corner]);
  }
}

Slot CopiedTree::add_node(Hook hook, const Plane& plane, std::span<const std::uint32_t> faces) {
  const auto slot = static_cast<Slot>(nodes_.size());
  hang(hook, slot);
  Node node{.plane = static_cast<PlaneRef>(2 * planes_.size()),
            .first_fragment = static_cast<std::uint32_t>(fragments_.size()),
            .parent = hook.parent,
            .depth = hook.parent == kNoParent ? 0 : nodes_[static_cast<std::size_t>(hook.parent)].depth + 1};
  planes_.push_back(plane);
  for (const bool same : {true, false}) {
    for (const std::uint32_t face : faces) {
      if (fragment_of(face) != kNone || (dot(normal_of(face), plane.normal) >= 0) != same) continue;
      add_fragment(face, node.plane + (same ? 0 : 1));
      ++(same ? node.same_count : node.opposite_count);
    }
  }
  nodes_.push_back(node);
  return slot;
}

void CopiedTree::add_leaf(Hook hook, bool is_solid, std::span<const std::uint32_t> faces) {
  hang(hook, slot_of_leaf(static_cast<std::uint32_t>(leaves_.size())));
  leaves_.push_back({static_cast<std::uint32_t>(fragments_.size()), static_cast<std::uint32_t>(faces.size()), 0,
                     is_solid ? kSolidContents : 0});
  add_loose(faces);
}

void CopiedTree::add_loose(std::span<const std::uint32_t> faces) {
  for (const std::uint32_t face : faces) {
    add_fragment(face, static_cast<PlaneRef>(2 * planes_.size()));
    planes_.push_back(Plane::through(mesh.positions[mesh.face(face)[0]], normal_of(face)));
  }
}

void CopiedTree::add_cell(std::uint32_t row, std::span<const std::uint32_t> fragments) {
  cells_.push_back({.sight_row = row, .hearing_row = row, .areas_root = slot_of_leaf(0), .area_count = 1});
  cell_contents_.push_back(
      {{}, static_cast<std::uint32_t>(cell_runs_.size()), static_cast<std::uint32_t>(fragments.size())});
  for (const std::uint32_t fragment : fragments) cell_runs_.push_back({fragment, fragment + 1});
}

void CopiedTree::copy_names() {
  const auto keep = [&](const std::string& text) { return keep_text(flat_.texts, text); };
  for (const Material& material : mesh.materials)
    flat_.materials.push_back({material.color, material.emissive, 0, keep(material.name), {}});
  for (const std::string& object : mesh.objects) flat_.objects.push_back(keep(object));
  for (std::size_t face = 0; face < mesh.face_count(); ++face)
    flat_.faces.push_back({mesh.material_of(face), mesh.face_objects[face]});
}

Tree CopiedTree::tree() {
  if (flat_.faces.empty()) copy_names();
  flat_.info.input_faces = static_cast<std::uint32_t>(mesh.face_count());
  TreeView view = flat_.view();
  view.nodes = nodes_;
  view.planes = planes_;
  view.leaves = leaves_;
  view.fragments = fragments_;
  view.vertices = vertices_;
  view.texcoords = texcoords_;
  view.colors = colors_;
  view.passable = passable;
  view.lightmaps = lightmaps.view();
  for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node)
    node->subtree_count = node->fragment_count() + view.subtree_count(node->front) + view.subtree_count(node->back);
  add_bounds(view, BoundsKind::kBox, flat_);
  view.node_boxes = flat_.node_boxes;
  view.leaf_boxes = flat_.leaf_boxes;
  for (const Vec3f vertex : vertices_) view.info.box.add(vertex);

  if (!cells_.empty()) {
    static constexpr std::array<std::uint32_t, 1> kOnlyArea{0};
    vis_info_ = {view.info.box.as<double>().grown(1), 1, rows.row_count()};
    view.visibility = {.info = {&vis_info_, 1},
                       .columns = columns,
                       .leaves = cells_,
                       .row_starts = rows.starts(),
                       .rows = rows.bytes(),
                       .area_nodes = {},
                       .leaf_areas = kOnlyArea,
                       .doors = {},
                       .door_texts = {},
                       .doorways = {},
                       .doorway_corners = {},
                       .cell_nodes = nodes_,
                       .cell_planes = planes_,
                       .cell_contents = cell_contents_,
                       .cell_runs = cell_runs_};
  }
  return {view, shared_from_this()};
}

}  // namespace partita::exhibit
