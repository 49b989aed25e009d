#include "cells/convex_shape.h"

#include <algorithm>

namespace partita {

ConvexShape::ConvexShape(const Box& box) : reach_(length(box.center()) + length(box.size())) {
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 normal;
    normal[axis] = 1;
    for (const Plane& plane : {Plane::through(box.min, normal), Plane::through(box.max, -normal)})
      faces_.push_back({plane, square_on(plane)});
  }
  for (Face& face : faces_) {
    for (const Face& other : faces_) {
      if (&other != &face) keep_in_front(face.corners, other.plane);
    }
  }
}

Corners ConvexShape::square_on(const Plane& plane) const {
  const Vec3 right = perpendicular_to(plane.normal) * reach_;
  const Vec3 up = cross(plane.normal, right);
  const Vec3 foot = plane.normal * -plane.offset;
  return {foot - right - up, foot + right - up, foot + right + up, foot - right + up};
}

void ConvexShape::cut(const Plane& plane) {
  if (heights_over(plane).first >= -0x1p-40 * reach_) return;
  Face cap{plane, square_on(plane)};
  for (Face& face : faces_) {
    keep_in_front(cap.corners, face.plane);
    keep_in_front(face.corners, plane);
  }
  faces_.push_back(std::move(cap));
  std::erase_if(faces_, [](const Face& face) { return face.corners.empty(); });
}

ConvexShape ConvexShape::cut_by(std::span<const Plane> planes) const {
  ConvexShape part = *this;
  for (const Plane& plane : planes) part.cut(plane);
  return part;
}

std::vector<Plane> ConvexShape::planes() const {
  std::vector<Plane> all(faces_.size());
  std::ranges::transform(faces_, all.begin(), &Face::plane);
  return all;
}

std::pair<double, double> ConvexShape::heights_over(const Plane& plane) const {
  double low = Box::kFar;
  double high = -Box::kFar;
  for (const Face& face : faces_) {
    for (const Vec3 corner : face.corners) {
      low = std::min(low, plane.distance(corner));
      high = std::max(high, plane.distance(corner));
    }
  }
  return {low, high};
}

Vec3 ConvexShape::middle() const {
  Vec3 sum;
  double count = 0;
  for (const Face& face : faces_) {
    for (const Vec3 corner : face.corners) sum = sum + corner;
    count += static_cast<double>(face.corners.size());
  }
  return sum * (1 / std::max(count, 1.0));
}

double ConvexShape::volume() const {
  const Vec3 apex = middle();
  double sum = 0;
  for (const Face& face : faces_) sum += length(normal_by_area(face.corners)) * face.plane.distance(apex) / 6;
  return sum;
}

}  // namespace partita
