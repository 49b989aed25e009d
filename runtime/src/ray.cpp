#include "partita/runtime/ray.h"

#include "box_walk.h"
#include "cell_walk.h"
#include "partita/runtime/locate.h"
#include "partita/runtime/region.h"
#include "ray_contact.h"

namespace partita {
namespace {

/// The way must be clear before the fraction `start`.
[[gnu::noinline]] Hit search_tree(const TreeView& tree, const Ray& ray, double start, const RayOptions& options,
                                  bool wants_any) {
  if (!is_valid_point(ray.from) || !is_valid_point(ray.to)) return {HitKind::kInvalid, kNone, 0};
  const Vec3 from = detail::in_plan(tree, tree.to_local(ray.from));
  const Vec3 motion = detail::in_plan(tree, ray.to - ray.from);
  if (start == 0 && detail::is_buried(tree, tree.info.origin + from)) return {HitKind::kStartSolid, kNone, 0};
  const detail::RayContact contact(tree, from, motion);
  Hit best;
  double limit = 1;
  // Of faces in one place, the earliest that faces the ray.
  const auto rank_of = [&](const Hit& hit) {
    return std::pair(dot(tree.plane(tree.fragments[hit.fragment].plane).normal, motion) >= 0, hit.fragment);
  };
  const auto try_fragment = [&](std::uint32_t index) {
    if (limit < 0) return;
    const Hit hit = contact.with(index);
    if (!hit || hit.fraction > limit || (best && hit.fraction == best.fraction && rank_of(best) < rank_of(hit))) return;
    best = hit;
    limit = wants_any ? -1 : hit.fraction;
  };
  detail::travel(
      tree, from, motion, options, [](Vec3 /*normal*/) { return 0.0; }, start, limit, try_fragment);
  return best;
}

Hit trace_ray(const TreeView& tree, const Ray& ray, const RayOptions& options, bool wants_any) {
  const bool can_use_clearings = tree.index.has_clearings() && !options.adds_faces_to(tree);
  Hit hit = can_use_clearings ? detail::walk_cells(tree, ray, wants_any) : Hit{HitKind::kInvalid, kNone, 0};
  if (hit.kind == HitKind::kInvalid) hit = search_tree(tree, ray, hit.fraction, options, wants_any);
  return hit;
}

}  // namespace

bool detail::is_buried(const TreeView& tree, Vec3 point) noexcept {
  return is_solid(tree, point) && for_each_fragment_touching(tree, Body::sphere(0), point, [&](std::uint32_t index) {
           // A face inside a solid is no surface of it.
           const Fragment& fragment = tree.fragments[index];
           return is_solid(tree, point + tree.plane(fragment.plane).normal * (4 * tree.info.tolerance));
         });
}

Hit cast_ray(const TreeView& tree, const Ray& ray, const RayOptions& options) noexcept {
  return trace_ray(tree, ray, options, false);
}

Hit cast_ray_at(const TreeView& tree, std::uint32_t fragment, const Ray& ray) noexcept {
  if (fragment >= tree.fragments.size() || !is_valid_point(ray.from) || !is_valid_point(ray.to))
    return {HitKind::kInvalid, kNone, 0};
  const Vec3 from = detail::in_plan(tree, tree.to_local(ray.from));
  const Vec3 motion = detail::in_plan(tree, ray.to - ray.from);
  return detail::RayContact(tree, from, motion).with(fragment);
}

bool is_blocked(const TreeView& tree, const Ray& ray, const RayOptions& options) noexcept {
  return static_cast<bool>(trace_ray(tree, ray, options, true));
}

void cast_rays(const TreeView& tree, std::span<const Ray> rays, std::span<Hit> hits,
               const RayOptions& options) noexcept {
  for (std::size_t i = 0; i < rays.size(); ++i) hits[i] = cast_ray(tree, rays[i], options);
}

void find_blocked(const TreeView& tree, std::span<const Ray> rays, std::span<bool> blocked,
                  const RayOptions& options) noexcept {
  for (std::size_t i = 0; i < rays.size(); ++i) blocked[i] = is_blocked(tree, rays[i], options);
}

}  // namespace partita
