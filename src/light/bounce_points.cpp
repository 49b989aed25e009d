#include "light/bounce_points.h"

#include "light/outlines.h"

namespace partita::lighting {
namespace {

/// The solid angle of what is above the horizon, weighted by the cosine, by Lambert's sum over the edges.
double projected_angle(const Corners& whole, Vec3 point, Vec3 normal) {
  thread_local Corners above;
  above = whole;
  keep_in_front(above, Plane::through(point, normal));
  double sum = 0;
  for (std::size_t i = 0; i < above.size(); ++i) {
    const Vec3 from = above[i] - point;
    const Vec3 to = above[i + 1 == above.size() ? 0 : i + 1] - point;
    const Vec3 pole = cross(from, to);
    if (const double size = length(pole); size > 0) sum += std::atan2(size, dot(from, to)) * dot(pole, normal) / size;
  }
  return std::abs(sum) / 2;
}

}  // namespace

BouncePoints::BouncePoints(const Scene& scene) : scene_(scene) {
  constexpr double kFarInRadii = 3;
  if (scene.bounces == 0 || scene.nearest_bounce == 0) return;
  for (const Surface& surface : scene.surfaces) {
    Point& point = points_.emplace_back();
    if (surface.albedo == Rgb{}) continue;
    point = {centroid_of(surface.corners) + surface.normal * scene.lift, area_of(surface.corners)};
    for (const Vec3 corner : surface.corners)
      point.reach = std::max(point.reach, kFarInRadii * length(corner - point.middle));
  }
}

float BouncePoints::gain(std::uint32_t surface, const Sample& sample, bool is_two_sided) const {
  // A ray that grazes the far corner of a large face must not stand for all of it.
  constexpr double kMostGain = 4;
  if (points_.empty()) return 1;
  const Point& point = points_[surface];
  const Vec3 way = point.middle - sample.position.as<double>();
  const double square = dot(way, way);
  const double weakened = std::max(square, scene_.nearest_bounce * scene_.nearest_bounce);
  if (is_two_sided || square >= point.reach * point.reach) return static_cast<float>(square / weakened);
  const Vec3 normal = sample.normal.as<double>();
  const double slants = std::max(dot(way, normal), 0.0) * std::max(-dot(way, scene_.surfaces[surface].normal), 0.0);
  if (!(slants > 0)) return 0;
  const double whole = projected_angle(scene_.surfaces[surface].corners, sample.position.as<double>(), normal);
  return static_cast<float>(std::min(point.area * slants / (square * weakened * whole), kMostGain));
}

}  // namespace partita::lighting
