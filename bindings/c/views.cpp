// Drawing order, and what an eye may see and hear.
#include <numbers>
#include <vector>

#include "boundary.h"
#include "partita/runtime/sight.h"

using namespace partita;
using namespace partita::c;

namespace partita::c {

/// A view with its own copy of the frustum.
class HeldView {
 public:
  HeldView() = default;
  HeldView(const HeldView&) = delete;
  HeldView& operator=(const HeldView&) = delete;

  [[nodiscard]] const View& get() const { return view_; }

  /// After a failure it is as it was.
  PartitaStatus read(const PartitaView* view) {
    PARTITA_REQUIRE_POINTER(view);
    PARTITA_REQUIRE_SEAL(view);
    PARTITA_REQUIRE_POINT(view->eye);
    PARTITA_REQUIRE_POINT(view->direction);
    PARTITA_REQUIRE_ARRAY(view->frustum, view->frustum_plane_count);
    const std::span planes(view->frustum, std::min(view->frustum_plane_count, planes_.size()));
    for (const PartitaPlane& plane : planes)
      PARTITA_REQUIRE(is_in_range(plane.normal) && std::isfinite(plane.offset), "a plane of `frustum` is not finite");
    std::ranges::transform(planes, planes_.begin(), [](const PartitaPlane& plane) { return from_c(plane); });
    view_ = {.eye = from_c(view->eye),
             .front_to_back = view->front_to_back,
             .cull_back_faces = view->cull_back_faces,
             .facing_last = view->facing_last,
             .frustum = std::span(planes_).first(planes.size())};
    if (from_c(view->direction) != Vec3{}) view_.direction = from_c(view->direction);
    return PARTITA_OK;
  }

 private:
  View view_;
  std::array<Plane, Frustum::kMaxPlanes> planes_;
};

}  // namespace partita::c

struct PartitaSight {
  explicit PartitaSight(Tree seen_tree) : tree(std::move(seen_tree)) {}

  Tree tree;
  std::vector<std::uint64_t> scratch = std::vector<std::uint64_t>(Sight::scratch_size(tree));
  HeldView view;
  Sight sight{tree, view.get(), {}};
};

namespace {

/// `walk(visitor)` does the walking.
template <class Walk>
PartitaStatus call_for_each(PartitaVisitor visit, void* user, Walk walk) {
  PARTITA_REQUIRE_POINTER(visit);
  return guarded([&] {
    walk([visit, user](std::uint32_t fragment) { return visit(fragment, user); });
    return PARTITA_OK;
  });
}

PartitaStatus relate(const PartitaTree* tree, const PartitaVec3& a, const PartitaVec3& b, bool* answer,
                     bool (*relation)(const TreeView&, Vec3, Vec3)) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(answer);
  PARTITA_REQUIRE_POINT(a);
  PARTITA_REQUIRE_POINT(b);
  *answer = relation(tree->main, from_c(a), from_c(b));
  return PARTITA_OK;
}

std::uint8_t senses_of(bool is_seen, bool is_heard) {
  return static_cast<std::uint8_t>((is_seen ? PARTITA_SEEN : 0) | (is_heard ? PARTITA_HEARD : 0));
}

void copy_planes(std::span<const Plane> planes, PartitaPlane* result) {
  std::ranges::transform(planes, result, [](const Plane& plane) { return to_c(plane); });
}

}  // namespace

PartitaView partita_default_view() { return sealed<PartitaView>(); }

PartitaStatus partita_perspective_frustum(PartitaVec3 eye, PartitaVec3 forward, PartitaVec3 up, double vertical_fov,
                                          double aspect, double near_distance, PartitaPlane* planes) {
  PARTITA_REQUIRE_POINTER(planes);
  PARTITA_REQUIRE_POINT(eye);
  PARTITA_REQUIRE_POINT(forward);
  PARTITA_REQUIRE_POINT(up);
  PARTITA_REQUIRE(length(cross(from_c(forward), from_c(up))) > 0, "`forward` and `up` are parallel, or one is zero");
  PARTITA_REQUIRE(vertical_fov > 0 && vertical_fov < std::numbers::pi,
                  "`vertical_fov` must be between 0 and pi radians");
  PARTITA_REQUIRE(aspect > 0 && near_distance >= 0 && is_in_range({aspect, near_distance, 0}),
                  "`aspect` must be finite and above 0, and `near_distance` finite and not negative");
  copy_planes(perspective_frustum(from_c(eye), from_c(forward), from_c(up), vertical_fov, aspect, near_distance),
              planes);
  return PARTITA_OK;
}

PartitaStatus partita_order(const PartitaTree* tree, const PartitaView* view, uint32_t* fragments, size_t capacity,
                            size_t* count) {
  PARTITA_REQUIRE_POINTER(tree);
  HeldView held;
  PARTITA_TRY(held.read(view));
  return fill_list(fragments, capacity, count, [&](auto add) { walk(tree->main, held.get(), add); });
}

PartitaStatus partita_walk(const PartitaTree* tree, const PartitaView* view, PartitaVisitor visit, void* user) {
  PARTITA_REQUIRE_POINTER(tree);
  HeldView held;
  PARTITA_TRY(held.read(view));
  return call_for_each(visit, user, [&](auto visitor) { walk(tree->main, held.get(), visitor); });
}

PartitaStatus partita_ranks(const PartitaTree* tree, const PartitaView* view, uint32_t* ranks, size_t capacity,
                            size_t* count) {
  PARTITA_REQUIRE_POINTER(count);
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_ARRAY(ranks, capacity);
  HeldView held;
  PARTITA_TRY(held.read(view));
  *count = tree->main.fragments.size();
  if (capacity < *count) return fail(PARTITA_TOO_SMALL, "`ranks` needs room for every fragment");
  rank_fragments(tree->main, held.get(), {ranks, capacity});
  return PARTITA_OK;
}

PartitaStatus partita_sees(const PartitaTree* tree, PartitaVec3 a, PartitaVec3 b, bool* seen) {
  return relate(tree, a, b, seen, sees);
}

PartitaStatus partita_hears(const PartitaTree* tree, PartitaVec3 a, PartitaVec3 b, bool* heard) {
  return relate(tree, a, b, heard, hears);
}

PartitaStatus partita_leaf_senses(const PartitaTree* tree, uint32_t leaf, uint32_t other_leaf, uint8_t* senses) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(senses);
  PARTITA_REQUIRE(std::max(leaf, other_leaf) < tree->main.leaf_count(), "there is no such leaf");
  *senses = senses_of(sees(tree->main, leaf, other_leaf), hears(tree->main, leaf, other_leaf));
  return PARTITA_OK;
}

PartitaStatus partita_locate_area(const PartitaTree* tree, PartitaVec3 point, uint32_t* area) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(area);
  PARTITA_REQUIRE_POINT(point);
  *area = locate_area(tree->main, from_c(point));
  return PARTITA_OK;
}

PartitaStatus partita_sight_create(const PartitaTree* tree, PartitaSight** sight) {
  PARTITA_REQUIRE_POINTER(sight);
  *sight = nullptr;
  PARTITA_REQUIRE_POINTER(tree);
  return guarded([&] {
    *sight = new PartitaSight(tree->main);
    return PARTITA_OK;
  });
}

void partita_sight_destroy(PartitaSight* sight) { delete sight; }

PartitaStatus partita_sight_update(PartitaSight* sight, const PartitaView* view, const uint32_t* closed_doors,
                                   size_t closed_door_count) {
  PARTITA_REQUIRE_POINTER(sight);
  PARTITA_REQUIRE_ARRAY(closed_doors, closed_door_count);
  for (const std::uint32_t door : std::span(closed_doors, closed_door_count))
    PARTITA_REQUIRE(door < sight->tree.visibility.doors.size(), "there is no such door");
  PARTITA_TRY(sight->view.read(view));
  sight->sight = Sight(sight->tree, sight->view.get(), sight->scratch, {closed_doors, closed_door_count});
  return PARTITA_OK;
}

PartitaStatus partita_sight_filter(const PartitaSight* sight, const PartitaBox* entities, size_t count, uint8_t wanted,
                                   uint8_t* senses) {
  PARTITA_REQUIRE_POINTER(sight);
  PARTITA_REQUIRE_ARRAY(entities, count);
  PARTITA_REQUIRE_ARRAY(senses, count);
  PARTITA_REQUIRE(wanted <= senses_of(true, true), "`wanted` may hold only PARTITA_SEEN and PARTITA_HEARD");
  bool are_sound = true;
  for (std::size_t i = 0; i < count; ++i) {
    const Box box{from_c(entities[i].min), from_c(entities[i].max)};
    const Vec3 size = box.max - box.min;
    if (is_in_range(entities[i].min) && is_in_range(entities[i].max) && size == absolute(size)) {
      senses[i] = senses_of((wanted & PARTITA_SEEN) != 0 && sight->sight.sees(box),
                            (wanted & PARTITA_HEARD) != 0 && sight->sight.hears(box));
    } else {
      senses[i] = wanted;
      are_sound = false;
    }
  }
  PARTITA_REQUIRE(are_sound, "a box is not finite, is larger than 1e30, or has its min above its max");
  return PARTITA_OK;
}

PartitaStatus partita_sight_order(const PartitaSight* sight, uint32_t* fragments, size_t capacity, size_t* count) {
  PARTITA_REQUIRE_POINTER(sight);
  return fill_list(fragments, capacity, count,
                   [&](auto add) { walk_visible(sight->tree, sight->view.get(), sight->sight, add); });
}

PartitaStatus partita_sight_walk(const PartitaSight* sight, PartitaVisitor visit, void* user) {
  PARTITA_REQUIRE_POINTER(sight);
  return call_for_each(visit, user,
                       [&](auto visitor) { walk_visible(sight->tree, sight->view.get(), sight->sight, visitor); });
}

PartitaStatus partita_sight_leaves(const PartitaSight* sight, uint32_t* leaves, size_t capacity, size_t* count) {
  PARTITA_REQUIRE_POINTER(sight);
  return fill_list(leaves, capacity, count,
                   [&](auto add) { walk_leaves(sight->tree, sight->view.get(), sight->sight, add); });
}

PartitaStatus partita_sight_clusters(const PartitaSight* sight, uint32_t* clusters, size_t capacity, size_t* count) {
  PARTITA_REQUIRE_POINTER(sight);
  return fill_list(clusters, capacity, count,
                   [&](auto add) { for_each_visible_cluster(sight->tree, sight->sight, add); });
}

PartitaStatus partita_sight_area(const PartitaSight* sight, uint32_t area, PartitaAreaSight* result) {
  PARTITA_REQUIRE_POINTER(sight);
  PARTITA_REQUIRE_POINTER(result);
  PARTITA_REQUIRE(area < sight->tree.visibility.area_count(), "there is no such area");
  result->is_reached = sight->sight.reaches(area);
  result->is_seen = sight->sight.sees_area(area);
  copy_planes(sight->sight.frustum_into(area), result->frustum);
  return PARTITA_OK;
}
