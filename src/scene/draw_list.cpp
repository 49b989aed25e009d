// Ranks of two trees cannot be compared, nor ranks with depths. So whatever is not in the fixed tree is given a gap
// between its ranks, is sorted among its own kind, and is then merged with that tree's walk.
#include "scene/draw_list.h"

#include <tuple>

#include "geom/corners.h"
#include "partita/error.h"
#include "scene/drop.h"
#include "scene/places.h"

namespace partita::scene {
namespace {

/// A moving fragment or an overlay.
struct Guest {
  /// How many fragments of each tree come before it.
  std::uint32_t fixed_rank;
  std::uint32_t moving_rank;
  /// Overlays that no face comes between go by this.
  double nearness;
  Drawn drawn;

  [[nodiscard]] auto key() const { return std::tuple(fixed_rank, moving_rank, nearness, drawn.index); }
};

bool is_in_frustum(const Box& box, std::span<const Plane> frustum) {
  if (box.empty() || frustum.empty()) return true;
  const Frustum planes(frustum, box.center());
  const Vec3 half = box.size() * (0.5 + 0x1p-20);
  Frustum::Mask untested = planes.all_planes();
  return planes.may_touch(Box{-half, half}.as<float>(), untested);
}

bool is_in_frustum(const TreeView& tree, std::span<const Plane> frustum) {
  return !tree.fragments.empty() &&
         is_in_frustum(Box{tree.to_world(tree.info.box.min), tree.to_world(tree.info.box.max)}, frustum);
}

/// Back to front, in the root's coordinates. `planes` holds its frustum.
View view_from_root(const View& view, const Transform& to_world, std::vector<Plane>& planes) {
  const Transform to_root = to_world.inverse();
  for (const Plane& plane : view.frustum) planes.push_back(to_world.plane_before(plane));
  View local = view;
  local.eye = to_root.point(view.eye);
  if (view.direction) local.direction = to_root.direction(*view.direction);
  local.front_to_back = false;
  local.frustum = planes;
  return local;
}

/// This also takes the overlays to the world's coordinates.
void add_overlays(SceneFrame& frame, const TreeView& fixed, const View& local, std::vector<Guest>& guests) {
  const TreeView& moving = frame.moving.tree;
  for (std::uint32_t i = 0; i < frame.overlays.size(); ++i) {
    Overlay& overlay = frame.overlays[i].overlay;
    const Vec3 middle = mean_of(overlay.points);
    const Vec3 from_eye = frame.transform.point(middle) - frame.view.eye;
    const double depth = frame.view.direction ? dot(from_eye, *frame.view.direction) : length(from_eye);
    if (!std::isfinite(depth))
      throw item_error(frame.overlays[i].item, "the overlay is too far from the eye to be ordered");
    const auto rank_in = [&](const TreeView& tree) {
      return overlay.on_top ? kNone : rank_of_point(tree, local.viewpoint(tree), middle);
    };
    guests.push_back({rank_in(fixed), rank_in(moving), -depth, {Drawn::Kind::kOverlay, i}});
    for (Vec3& point : overlay.points) point = frame.transform.point(point);
  }
}

/// Calls `visit(fragment, rank)` for each fragment that the view keeps, back to front.
template <class Visit>
void walk_and_rank(const TreeView& tree, View view, std::vector<std::uint32_t>& ranks, Visit visit) {
  ranks.resize(tree.fragments.size());
  if (!view.cull_back_faces && view.frustum.empty()) {
    std::uint32_t next = 0;
    walk(tree, view, [&](std::uint32_t fragment) { visit(fragment, ranks[fragment] = next++); });
    return;
  }
  rank_fragments(tree, view, ranks);
  const auto is_two_sided = [](const MaterialRecord& material) { return material.double_sided != 0; };
  const bool culls_some = view.cull_back_faces && std::ranges::any_of(tree.materials, is_two_sided);
  if (culls_some) view.cull_back_faces = false;
  const Viewpoint eye = view.viewpoint(tree);
  const auto shows = [&](const Fragment& fragment) {
    const std::uint32_t material = tree.face_of(fragment).material;
    return (material != kNone && is_two_sided(tree.materials[material])) || eye.in_front_of(tree, fragment.plane);
  };
  walk(tree, view, [&](std::uint32_t fragment) {
    if (!culls_some || shows(tree.fragments[fragment])) visit(fragment, ranks[fragment]);
  });
}

}  // namespace

void require_sound(const View& view) {
  const auto is_sound = [](const Plane& plane) { return is_finite(plane.normal) && std::isfinite(plane.offset); };
  if (!is_finite(view.eye) || !is_finite(view.direction.value_or(Vec3{})) ||
      !std::ranges::all_of(view.frustum, is_sound)) {
    throw Error("a number of the view is not finite");
  }
  if (view.direction == Vec3{}) throw Error("the view's direction has no length");
}

Mesh join_meshes(std::span<const PlacedMesh> meshes, std::span<const Plane> frustum,
                 std::vector<SceneLayer::Part>& parts) {
  Mesh all;
  for (const PlacedMesh& placed : meshes) {
    const Mesh& mesh = placed.shared->mesh;
    const Box box = placed.transform.box(placed.shared->box);
    if (!is_finite(box.size()))
      throw item_error(placed.item, "a transform takes its mesh to numbers that are not finite");
    parts.push_back({placed.item, static_cast<std::uint32_t>(all.face_count())});
    if (!is_in_frustum(box, frustum)) {
      all.materials.insert(all.materials.end(), mesh.materials.begin(), mesh.materials.end());
    } else if (placed.transform == Transform{}) {
      append(all, mesh);
    } else {
      append(all, transformed(mesh, placed.transform));
    }
  }
  return all;
}

void fill_frame(SceneFrame& frame, const View& view, std::span<const PlacedMesh> moving, const Context& context) {
  frame.view = view;
  frame.view.frustum = {};
  std::vector<Plane> planes;
  const View local = view_from_root(view, frame.transform, planes);
  const Tree fixed = is_in_frustum(frame.fixed->tree, planes) ? frame.fixed->tree : Tree();

  std::vector<Guest> guests;
  if (!moving.empty()) {
    const Dropped dropped = drop_through(fixed, join_meshes(moving, planes, frame.moving.parts), local, context);
    frame.moving.tree = dropped.tree;
    View unculled = local;
    unculled.cull_back_faces = false;
    unculled.frustum = {};
    guests.reserve(dropped.fixed_ranks.size() + frame.overlays.size());
    walk(dropped.tree, unculled, [&](std::uint32_t fragment) {
      const auto rank = static_cast<std::uint32_t>(guests.size());
      guests.push_back({dropped.fixed_ranks[fragment], rank, Box::kFar, {Drawn::Kind::kMoving, fragment}});
    });
  }
  add_overlays(frame, fixed, local, guests);
  // Moving fragments alone are in order already, unless the eye is so near a plane that the two trees disagree.
  if (!std::ranges::is_sorted(guests, {}, &Guest::key)) std::ranges::sort(guests, {}, &Guest::key);

  frame.list.resize(fixed.fragments.size() + guests.size());
  Drawn* end = frame.list.data();
  auto guest = guests.begin();
  std::uint32_t next_gap = 0;
  const auto add_guests_before = [&](std::uint32_t rank) {
    for (; guest != guests.end() && guest->fixed_rank <= rank; ++guest) *end++ = guest->drawn;
    next_gap = guest == guests.end() ? kNone : guest->fixed_rank;
  };
  walk_and_rank(fixed, local, frame.ranks, [&](std::uint32_t fragment, std::uint32_t rank) {
    if (rank >= next_gap) add_guests_before(rank);
    *end++ = {Drawn::Kind::kFixed, fragment};
  });
  add_guests_before(kNone);
  frame.list.resize(static_cast<std::size_t>(end - frame.list.data()));
  if (view.front_to_back) std::ranges::reverse(frame.list);
}

}  // namespace partita::scene
