// Random queries, many of them aimed at corners, edges and seams, judged by brute force. For tests and benchmarks.
#pragma once

#include <random>
#include <string>

#include "partita/runtime/locate.h"
#include "support/brute_contact.h"
#include "support/shapes.h"

namespace partita::test {

class CollisionTrials {
 public:
  /// `mesh` has the faces that stop things. Answers may be off by a few of the tree's tolerances.
  CollisionTrials(const TreeView& tree, const Mesh& mesh, unsigned seed)
      : tree_(tree),
        triangles_(triangles_of(mesh)),
        random_(seed),
        size_(length(tree.info.box.size().as<double>())),
        give_(6 * tree.info.tolerance) {}

  double share() { return std::uniform_real_distribution<double>()(random_); }

  Vec3 anywhere() {
    const Box box = tree_.info.box.as<double>().grown(size_ / 20);
    return tree_.info.origin + box.min + Vec3{box.size().x * share(), box.size().y * share(), box.size().z * share()};
  }

  /// At a corner, on an edge or within a face.
  Vec3 on(const Triangle& triangle) {
    const auto kind = random_() % 3;
    const auto first = random_() % 3;
    const Vec3 on_edge = triangle[first] + (triangle[(first + 1) % 3] - triangle[first]) * (kind == 0 ? 0 : share());
    return on_edge + (triangle[(first + 2) % 3] - on_edge) * (kind == 2 ? share() : 0);
  }

  /// Through open space, at a feature, along an axis, or along a face.
  Ray next_ray() {
    const Triangle& triangle = any_triangle();
    const Vec3 target = on(triangle);
    Vec3 way = random_point(random_, size_ * share() * share());
    const auto kind = random_() % 5;
    if (kind == 0) return {anywhere(), anywhere()};
    if (kind == 1) way = along_an_axis(way);
    if (kind == 2) way = (on(triangle) - target) * (4 * share());
    return {target - way, target + way * share()};
  }

  /// Empty if the answer is right.
  [[nodiscard]] std::string judge_ray(const Ray& ray) const {
    const Hit hit = cast_ray(tree_, ray);
    if (is_blocked(tree_, ray) != static_cast<bool>(hit)) return "the nearest hit and any hit disagree";
    if (hit.kind == HitKind::kStartSolid) return is_solid(tree_, ray.from) ? "" : "it does not start in solid";
    if (const double first = first_crossing(triangles_, ray, give_); first <= 1 && !is_as_early(hit, ray, first))
      return "it slipped through a face at " + std::to_string(first);
    if (!hit) return "";
    if (distance_from_mesh(hit.point_on(ray)) > give_)
      return "it stopped in the open, by " + std::to_string(distance_from_mesh(hit.point_on(ray)) / give_) + " at " +
             std::to_string(hit.fraction);
    return dot(hit.normal, ray.to - ray.from) < 0 ? "" : "the normal is not against it";
  }

  Body next_body() {
    const double size = size_ * 0.1 * (0.02 + share() * share());
    const Vec3 half = absolute(random_point(random_, size)) + Vec3{1, 1, 1} * (size / 20);
    const auto kind = random_() % 4;
    if (kind == 0) return Body::sphere(size);
    if (kind == 1) return Body::capsule(random_() % 2 == 0 ? along_an_axis(half) : random_point(random_, size), half.x);
    return Body::box(half);
  }

  /// Most just touch a face at some point, and many slide along it.
  Ray next_path(const Body& body) {
    const Triangle& triangle = any_triangle();
    const Vec3 normal = normalized(cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
    const Vec3 resting = on(triangle) + normal * body.reach(normal);
    Vec3 way = random_point(random_, size_ * 0.3 * share());
    const auto kind = random_() % 5;
    if (kind == 0) return {resting + normal * (size_ * 0.1 * share()) - way, resting + way};
    if (kind == 1) way = along_an_axis(way);
    if (kind >= 3) way = way - normal * dot(way, normal);
    return {kind == 4 ? resting : resting - way, resting + way};
  }

  /// The contact must come between those of a body a little larger and one a little smaller.
  [[nodiscard]] std::string judge_sweep(const Body& body, const Ray& path) const {
    const Hit hit = sweep(tree_, body, path);
    const double earliest = first_overlap(triangles_, body, path, give_);
    if (hit.kind == HitKind::kStartSolid)
      return earliest < 1e-12 || is_solid(tree_, path.from) ? "" : "it does not start in solid";
    const double latest = first_overlap(triangles_, body, path, -give_);
    if (latest < 1e-12 || is_solid(tree_, path.from)) return "it starts in solid";
    if (!hit) return latest > 1 ? "" : "it went through a face at " + std::to_string(latest);
    if (hit.fraction > latest + 1e-8) return "it stopped late";
    if (hit.fraction < earliest - 1e-8) return "it stopped early";
    if (!(dot(hit.normal, path.to - path.from) < 0)) return "the normal is not against it";
    const Vec3 rest = hit.point_on(path);
    return sweep(tree_, body, {rest, rest}).kind == HitKind::kMiss ? "" : "it was left stuck";
  }

  [[nodiscard]] double distance_from_mesh(Vec3 point) const {
    double least = Box::kFar;
    for (const Triangle& triangle : triangles_) least = std::min(least, distance_to(triangle, point));
    return least;
  }

  /// Anywhere, or just clear of a corner, an edge or a face.
  Vec3 next_point() {
    return random_() % 3 == 0 ? anywhere() : on(any_triangle()) + random_point(random_, give_ * (1 << random_() % 12));
  }
  [[nodiscard]] double give() const { return give_; }

 private:
  const Triangle& any_triangle() { return triangles_[random_() % triangles_.size()]; }

  static Vec3 along_an_axis(Vec3 vector) {
    Vec3 along;
    along[dominant_axis(vector)] = vector[dominant_axis(vector)];
    return along;
  }

  /// A ray that grazes a face may meet it anywhere along the stretch where the two are within rounding.
  [[nodiscard]] bool is_as_early(const Hit& hit, const Ray& ray, double first) const {
    if (!hit) return false;
    const auto is_on_mesh = [&](double share) {
      const double fraction = first + (hit.fraction - first) * share;
      return distance_from_mesh(ray.from + (ray.to - ray.from) * fraction) <= give_;
    };
    return hit.fraction <= first || (is_on_mesh(0.3) && is_on_mesh(0.6));
  }

  const TreeView& tree_;
  std::vector<Triangle> triangles_;
  std::mt19937 random_;
  double size_;
  double give_;
};

}  // namespace partita::test
