#include "pipelines/exhibit/inspection.h"

#include "base/parallel.h"
#include "cells/convex_shape.h"
#include "draw/projection.h"
#include "draw/tints.h"
#include "partita/error.h"
#include "partita/visibility.h"
#include "tree/fragment_box.h"
#include "vis/occluder_cells.h"
#include "vis/tree_portals.h"

namespace partita::exhibit {
namespace {

/// As `walk_visible`, and then the fragments that are in no node.
template <class Visit>
void for_each_seen(const TreeView& tree, const View& view, const Sight& sight, Visit visit) {
  walk_visible(tree, view, sight, visit);
  const Frustum frustum(view.frustum, tree.info.origin);
  for (std::uint32_t loose = tree.subtree_count(tree.root()); loose < tree.fragments.size(); ++loose) {
    Frustum::Mask untested = frustum.all_planes();
    if (sight.keeps_fragment(loose) && frustum.may_touch(box_of(tree, tree.fragments[loose]), untested)) visit(loose);
  }
}

}  // namespace

Inspection::Inspection(Exhibit exhibit, unsigned threads)
    : exhibit_(std::move(exhibit)), context_{threads}, leaf_parents_(exhibit_.tree.leaf_count(), kNoParent) {
  for (Slot slot = 0; const Node& node : exhibit_.tree.nodes) {
    for (const Slot child : {node.front, node.back}) {
      if (is_leaf(child)) leaf_parents_[leaf_of(child)] = slot;
    }
    ++slot;
  }
}

std::vector<Slot> Inspection::path_to(Slot slot) const {
  const Tree& tree = exhibit_.tree;
  if (is_leaf(slot) ? leaf_of(slot) >= tree.leaf_count() : slot >= std::ssize(tree.nodes))
    throw Error(is_leaf(slot) ? "the tree has no such leaf" : "the tree has no such node");
  std::vector<Slot> path{slot};
  for (Slot above = is_leaf(slot) ? leaf_parents_[leaf_of(slot)] : tree.nodes[static_cast<std::size_t>(slot)].parent;
       above != kNoParent; above = tree.nodes[static_cast<std::size_t>(above)].parent)
    path.push_back(above);
  std::ranges::reverse(path);
  return path;
}

Slot Inspection::holder_of(std::uint32_t fragment) const {
  const Tree& tree = exhibit_.tree;
  if (fragment >= tree.fragments.size()) throw Error("the tree has no such fragment");
  if (fragment >= tree.subtree_count(tree.root()))
    return slot_of_leaf(locate_leaf(tree, draw::point_before(tree, tree.fragments[fragment])));
  Slot slot = tree.root();
  while (!is_leaf(slot) && fragment >= tree.fragments_at(slot).end) {
    const Node& node = tree.nodes[static_cast<std::size_t>(slot)];
    slot = fragment < tree.fragments_at(slot).end + tree.subtree_count(node.front) ? node.front : node.back;
  }
  return slot;
}

Cell Inspection::cell_at(std::span<const Slot> path) const {
  const Tree& tree = exhibit_.tree;
  const auto node_at = [&](Slot slot) { return tree.nodes[static_cast<std::size_t>(slot)]; };
  ConvexShape shape(exhibit_.surroundings());
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Node above = node_at(path[i - 1]);
    shape.cut(tree.plane(above.front == path[i] ? above.plane : above.plane ^ 1));
  }
  Cell cell;
  for (const ConvexShape::Face& face : shape.faces()) cell.walls.add(face.corners);
  if (is_leaf(path.back())) return cell;
  const Plane plane = tree.plane(node_at(path.back()).plane);
  shape.cut(plane);
  for (const ConvexShape::Face& face : shape.faces()) {
    if (face.plane == plane) cell.section.add(face.corners);
  }
  return cell;
}

std::vector<std::uint32_t> Inspection::leaves_of_fragments() const {
  const Tree& tree = exhibit_.tree;
  std::vector<std::uint32_t> leaves(tree.fragments.size());
  with_threads(context_, [&] {
    parallel_each(leaves.size(), 4096, [&](std::size_t i) {
      leaves[i] = is_leaf_kind(tree.info.kind) ? leaf_of(holder_of(static_cast<std::uint32_t>(i)))
                                               : locate_leaf(tree, draw::point_before(tree, tree.fragments[i]));
    });
  });
  return leaves;
}

const Tree& Inspection::sighted() {
  if (exhibit_.keeps_visibility || !exhibit_.tree.visibility.empty()) return exhibit_.tree;
  const unsigned stops = stops_;
  const std::scoped_lock lock(sighted_mutex_);
  if (sighted_) return *sighted_;
  Context context = context_;
  context.on_progress = [&](std::string_view stage, double done) {
    const std::scoped_lock held(progress_mutex_);
    progress_ = {std::string(stage), done};
    return stops == stops_;
  };
  try {
    sighted_ = with_visibility(exhibit_.tree, {}, {}, context);
  } catch (...) {
    context.on_progress("", 0);
    throw;
  }
  context.on_progress("", 0);
  return *sighted_;
}

VisibilityProgress Inspection::visibility_progress() {
  const std::scoped_lock lock(progress_mutex_);
  return progress_;
}

Sighting Inspection::look(const Gaze& gaze) {
  TreeView tree = gaze.uses_visibility ? sighted() : exhibit_.tree;
  if (!gaze.uses_visibility) tree.visibility = {};
  std::vector<std::uint32_t> closed;
  for (std::uint32_t door = 0; gaze.closes_doors && door < tree.visibility.doors.size(); ++door) closed.push_back(door);
  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
  View view{.eye = tree.info.origin + gaze.eye, .facing_last = true};

  Sighting sighting{std::vector<std::uint32_t>(tree.fragments.size(), Sighting::kHidden)};
  sighting.eye_leaf = slot_of_leaf(locate_leaf(tree, view.eye));
  sighting.box.add(gaze.eye.as<float>());
  const Sight all_round(tree, view, scratch, closed);
  sighting.sees_everything = all_round.sees_everything();
  for_each_seen(tree, view, all_round, [&](std::uint32_t fragment) {
    sighting.states[fragment] = Sighting::kNotDrawn;
    ++sighting.in_pvs;
    if (!sighting.sees_everything) sighting.box.add(box_of(tree, tree.fragments[fragment]));
  });
  if (sighting.sees_everything) sighting.box.add(tree.info.box);

  const std::array<Plane, 5> frustum = perspective_frustum(view.eye, gaze.forward, draw::up_vector(exhibit_.camera.up),
                                                           gaze.field_of_view, gaze.aspect, 0);
  view.frustum = frustum;
  view.cull_back_faces = gaze.culls_back_faces;
  for_each_seen(tree, view, Sight(tree, view, scratch, closed),
                [&](std::uint32_t fragment) { sighting.states[fragment] = Sighting::kFirstDrawn + sighting.drawn++; });
  return sighting;
}

std::vector<std::uint32_t> Inspection::heat() {
  const Tree& tree = sighted();
  if (tree.visibility.empty()) {
    std::vector<std::uint32_t> everything(tree.fragments.size(), static_cast<std::uint32_t>(tree.fragments.size()));
    return everything;
  }
  return with_threads(context_, [&] {
    const auto place_of = [&](std::size_t fragment) { return draw::point_before(tree, tree.fragments[fragment]); };
    std::vector<std::uint32_t> rows(tree.fragments.size());
    parallel_each(rows.size(), 4096, [&](std::size_t i) {
      const std::uint32_t column = detail::whereabouts_of(tree, place_of(i)).column;
      rows[i] = column == kNone ? kNone : tree.visibility.leaves[column].sight_row;
    });
    // Places that share a row see the same, so one of them is asked.
    std::vector<std::uint32_t> asked(tree.visibility.row_starts.size(), kNone);
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
      if (rows[i] != kNone) asked[rows[i]] = i;
    }
    std::vector<std::uint32_t> counts(asked.size());
    parallel_each(asked.size(), 1, [&](std::size_t row) {
      if (asked[row] == kNone) return;
      const View view{.eye = place_of(asked[row])};
      std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
      const Sight sight(tree, view, scratch);
      std::uint32_t count = 0;
      if (tree.visibility.has_own_cells()) {
        for (std::uint32_t i = 0; i < rows.size(); ++i) count += sight.keeps_fragment(i) ? 1 : 0;
      } else {
        for_each_seen(tree, view, sight, [&](std::uint32_t /*fragment*/) { ++count; });
      }
      counts[row] = count;
    });
    for (std::uint32_t& row : rows) row = row == kNone ? 0 : counts[row];
    return rows;
  });
}

Vec3 Inspection::viewpoint_before(std::uint32_t fragment) {
  constexpr int kTries = 12;
  if (fragment >= exhibit_.tree.fragments.size()) throw Error("the tree has no such fragment");
  const Tree& tree = sighted();
  const auto cell_of = [&](Vec3 point) {
    return std::pair(locate_leaf(tree, point),
                     tree.visibility.empty() ? kNone : detail::whereabouts_of(tree, point).column);
  };
  const Vec3 closest = draw::point_before(tree, tree.fragments[fragment]);
  Vec3 step = tree.plane(tree.fragments[fragment].plane).normal * (1.5 * exhibit_.walker.metre);
  for (int i = 0; i < kTries; ++i, step = step * 0.6) {
    if (cell_of(closest + step) == cell_of(closest)) return closest + step - tree.info.origin;
  }
  return closest - tree.info.origin;
}

Overlay Inspection::portals() {
  Overlay overlay;
  if (exhibit_.portals) {
    for (const Corners& corners : *exhibit_.portals) overlay.add(corners, exhibit_.tree.info.origin);
    return overlay;
  }
  const Tree& tree = sighted();
  const PortalGraph graph = with_threads(context_, [&] {
    if (exhibit_.keeps_visibility || !tree.visibility.has_own_cells())
      return portals_between_leaves(tree, exhibit_.surroundings());
    return divide_by_occluders(tree, tree.visibility.info[0].bounds, door_shapes(tree, {}), {}).graph;
  });
  const std::vector<Plane> sides = ConvexShape(exhibit_.surroundings()).planes();
  for (const PortalGraph::Portal& portal : graph.portals) {
    Corners corners(graph.corners_of(portal).begin(), graph.corners_of(portal).end());
    for (const Plane& side : sides) keep_in_front(corners, side);
    overlay.add(corners);
  }
  return overlay;
}

}  // namespace partita::exhibit
