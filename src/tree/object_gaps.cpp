#include "tree/object_gaps.h"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <vector>

namespace partita {
namespace {

/// How many pairs of objects are asked for a slanted direction, and for how many steps each.
constexpr std::size_t kSlantedTries = 8;
constexpr int kApproachSteps = 64;

struct Object {
  std::vector<Vec3> points;
  std::size_t parts = 0;

  [[nodiscard]] Vec3 farthest_along(Vec3 direction) const {
    return *std::ranges::max_element(points, {}, [&](Vec3 point) { return dot(point, direction); });
  }
};

struct Gap {
  Plane plane;
  std::size_t smaller_side = 0;
};

std::vector<Object> objects_of(PolygonList parts, std::span<const std::uint32_t> face_objects) {
  std::vector<Object> objects;
  std::unordered_map<std::uint32_t, std::size_t> indices;
  for (const PolygonPart part : parts) {
    const auto [entry, is_new] = indices.try_emplace(face_objects[part->face()], objects.size());
    Object& object = is_new ? objects.emplace_back() : objects[entry->second];
    for (std::size_t i = 0; i < part->size(); ++i) object.points.push_back(part->position(i));
    ++object.parts;
  }
  return objects;
}

/// Improves `best` with the gaps between the objects' shadows on a line. The first object ends up in front.
void sweep(const std::vector<Object>& objects, std::size_t part_count, Vec3 direction, Gap& best) {
  struct Shadow {
    double from;
    double to;
    std::size_t parts;
  };
  std::vector<Shadow> shadows;
  shadows.reserve(objects.size());
  for (const Object& object : objects) {
    shadows.push_back({dot(object.farthest_along(-direction), direction),
                       dot(object.farthest_along(direction), direction), object.parts});
  }
  const double first_object = shadows[0].from;
  std::ranges::stable_sort(shadows, {}, &Shadow::from);

  double reach = shadows[0].to;
  std::size_t behind = 0;
  for (const Shadow& shadow : shadows) {
    const std::size_t smaller_side = std::min(behind, part_count - behind);
    if (shadow.from - reach > 4 * kCornerError && smaller_side > best.smaller_side) {
      const Plane plane{direction, -(reach + shadow.from) / 2};
      best = {first_object > reach ? plane : plane.flipped(), smaller_side};
    }
    reach = std::max(reach, shadow.to);
    behind += shadow.parts;
  }
}

/// Gilbert's algorithm: near the shortest way from one object's convex hull to the other's.
Vec3 way_between(const Object& from, const Object& to) {
  Vec3 way = to.points[0] - from.points[0];
  for (int step = 0; step < kApproachSteps; ++step) {
    const Vec3 change = to.farthest_along(-way) - from.farthest_along(way) - way;
    if (-dot(way, change) <= dot(way, way) / 4) break;
    way = way + change * std::min(1.0, -dot(way, change) / dot(change, change));
  }
  return normalized(way);
}

}  // namespace

std::optional<GridPlane> find_object_gap(PolygonList parts, std::span<const std::uint32_t> face_objects) {
  const auto object_of = [&](PolygonPart part) { return face_objects[part->face()]; };
  if (std::ranges::all_of(parts, [&](PolygonPart part) { return object_of(part) == object_of(parts[0]); })) return {};

  const std::vector<Object> objects = objects_of(parts, face_objects);
  Gap best;
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) sweep(objects, parts.size(), axis, best);
  for (std::size_t i = 1; i < objects.size() && i <= kSlantedTries && best.smaller_side == 0; ++i) {
    sweep(objects, parts.size(), way_between(objects[i - 1], objects[i]), best);
  }
  return best.smaller_side > 0 ? std::optional(GridPlane::nearest_to(best.plane)) : std::nullopt;
}

}  // namespace partita
