#include "partita/runtime/ray.h"

#include <optional>

#include "box_walk.h"
#include "cell_walk.h"
#include "contact.h"
#include "partita/runtime/locate.h"
#include "partita/runtime/region.h"

namespace partita {
namespace {

/// Looks along a line, which is then a point. Faces that share an edge agree on which side of it that point is.
class LineOfSight {
 public:
  LineOfSight(Vec3 from, Vec3 motion, double reach) : from_(from), motion_(motion), reach_(reach) {
    const Vec3 aside = dominant_axis(motion) == 2 ? Vec3{1, 0, 0} : Vec3{0, 0, 1};
    right_ = normalized(cross(motion, aside));
    up_ = normalized(cross(right_, motion));
    ahead_ = motion * (1 / dot(motion, motion));
  }

  /// The fraction at which it passes through the polygon, or by an edge within reach. `at_plane` is that for its plane.
  [[nodiscard]] std::optional<double> meets(const detail::Obstacle& polygon, double at_plane) const {
    bool is_inside = false;
    std::optional<double> met;
    Vec3 left{-Box::kFar, 0, 0};
    Vec3 right{Box::kFar, 0, 0};
    Vec3 a = seen(polygon.corners.back());
    for (const Vec3f corner : polygon.corners) {
      const Vec3 b = seen(corner);
      const Vec2 start{a.x, a.y};
      const Vec2 edge{b.x - a.x, b.y - a.y};
      if ((a.y > 0) != (b.y > 0)) {
        const bool is_right = detail::crosses_positive_x(start, {b.x, b.y});
        is_inside = is_inside != is_right;
        (is_right ? right : left) = a + (b - a) * (a.y / (a.y - b.y));
      }
      if (const double turn = cross(start, edge); turn * turn <= reach_ * reach_ * dot(edge, edge)) {
        const double share = edge == Vec2{} ? 0 : std::clamp(-dot(start, edge) / dot(edge, edge), 0.0, 1.0);
        if (length(start + edge * share) <= reach_) met = a.z + (b.z - a.z) * share;
      }
      a = b;
    }
    if (is_inside && right.x > left.x)
      met = left.z + (right.z - left.z) * std::clamp(left.x / (left.x - right.x), 0.0, 1.0);
    // The plane is more exact than the corners, but a line that grazes it may cross it far from the polygon.
    if (met &&
        (std::abs(*met - at_plane) * length(motion_) <= 2 * reach_ || polygon.is_under(from_ + motion_ * at_plane)))
      return at_plane;
    return met;
  }

 private:
  /// With the fraction for its z.
  [[nodiscard]] Vec3 seen(Vec3f corner) const {
    const Vec3 offset = corner.as<double>() - from_;
    return {dot(offset, right_), dot(offset, up_), dot(offset, ahead_)};
  }

  Vec3 from_;
  Vec3 motion_;
  double reach_;
  Vec3 right_;
  Vec3 up_;
  Vec3 ahead_;
};

/// Returns false if a line does not go from one side of a plane to the other. On the surface of a solid is outside it.
bool crosses(double first, double last, double tolerance, bool bounds_solid) {
  if (last < -tolerance) return first > (bounds_solid ? -tolerance : tolerance);
  return last > tolerance && first < -tolerance;
}

/// `from` is in the tree's coordinates, and `line` is that of the same ray.
[[gnu::always_inline]] inline Hit hit_on(const TreeView& tree, std::uint32_t index, Vec3 from, Vec3 motion,
                                         const LineOfSight& line) {
  const double tolerance = tree.info.tolerance;
  const Fragment& fragment = tree.fragments[index];
  const Plane plane = tree.plane(fragment.plane);
  const double height = plane.distance(from);
  const double fall = -dot(plane.normal, motion);
  if (!crosses(height, height - fall, tolerance, is_solid_kind(tree.info.kind) && !tree.is_passable(fragment)))
    return {};
  const std::optional<double> met = line.meets({tree.vertices_of(fragment), plane}, height / fall);
  if (!met || *met > 1 || *met * length(motion) < -2 * tolerance) return {};
  return {HitKind::kHit, index, std::max(*met, 0.0), plane.normal * std::copysign(1.0, fall) + Vec3{}};
}

/// The way must be clear before the fraction `start`.
[[gnu::noinline]] Hit search_tree(const TreeView& tree, const Ray& ray, double start, const RayOptions& options,
                                  bool wants_any) {
  if (!is_valid_point(ray.from) || !is_valid_point(ray.to)) return {HitKind::kInvalid, kNone, 0};
  const Vec3 from = detail::in_plan(tree, tree.to_local(ray.from));
  const Vec3 motion = detail::in_plan(tree, ray.to - ray.from);
  if (start == 0 && detail::is_buried(tree, tree.info.origin + from)) return {HitKind::kStartSolid, kNone, 0};
  const LineOfSight line(from, motion, tree.info.tolerance);
  Hit best;
  double limit = 1;
  // Of faces in one place, the earliest that faces the ray.
  const auto rank_of = [&](const Hit& hit) {
    return std::pair(dot(tree.plane(tree.fragments[hit.fragment].plane).normal, motion) >= 0, hit.fragment);
  };
  const auto try_fragment = [&](std::uint32_t index) {
    if (limit < 0) return;
    const Hit hit = hit_on(tree, index, from, motion, line);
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
  Hit hit = can_use_clearings ? detail::walk_cells(tree, ray) : Hit{HitKind::kInvalid, kNone, 0};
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
  return hit_on(tree, fragment, from, motion, {from, motion, tree.info.tolerance});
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
