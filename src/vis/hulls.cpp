#include "vis/hulls.h"

#include <algorithm>
#include <tuple>

namespace partita {
namespace {

PieceHull hull_round(std::span<const Corners> pieces, const Plane& plane) {
  Vec3 aside;
  aside[(dominant_axis(plane.normal) + 1) % 3] = 1;
  const Vec3 right = normalized(cross(aside, plane.normal));
  const Vec3 up = cross(plane.normal, right);
  PieceHull hull;
  std::vector<Vec2> points;
  for (const Corners& piece : pieces) {
    hull.filled += area_of(piece);
    for (const Vec3 corner : piece) points.push_back({dot(corner, right), dot(corner, up)});
  }
  std::vector<Vec2> outline;
  find_convex_hull(points, outline);
  for (const Vec2 point : outline) hull.corners.push_back(right * point.x + up * point.y - plane.normal * plane.offset);
  return hull;
}

/// Moves some pieces to the front, so that the boxes round them and round the rest are small. Returns how many.
std::size_t part_pieces(std::span<Corners> pieces) {
  std::vector<std::pair<Box, std::size_t>> order;
  for (const Corners& piece : pieces) order.emplace_back(box_of_corners(piece), order.size());
  const auto sort_along = [&](int axis) {
    std::ranges::sort(order, {},
                      [&](const auto& entry) { return std::pair(entry.first.center()[axis], entry.second); });
  };
  const auto surface = [](const Box& box) { return dot(box.size(), {box.size().y, box.size().z, box.size().x}); };
  // An eighth on each side keeps the time down.
  const std::size_t fewest = std::max<std::size_t>(1, pieces.size() / 8);
  std::tuple<double, int, std::size_t> best{Box::kFar, 0, fewest};
  std::vector<double> surface_from(order.size());
  for (int axis = 0; axis < 3; ++axis) {
    sort_along(axis);
    Box box;
    for (std::size_t i = order.size(); i-- > 0;) {
      box.add(order[i].first);
      surface_from[i] = surface(box);
    }
    box = {};
    for (std::size_t count = 1; count + fewest <= order.size(); ++count) {
      box.add(order[count - 1].first);
      if (count >= fewest) best = std::min(best, {surface(box) + surface_from[count], axis, count});
    }
  }
  sort_along(std::get<1>(best));
  std::vector<Corners> sorted;
  sorted.reserve(order.size());
  for (const auto& entry : order) sorted.push_back(std::move(pieces[entry.second]));
  std::ranges::move(sorted, pieces.begin());
  return std::get<2>(best);
}

}  // namespace

// Andrew's monotone chain.
void find_convex_hull(std::span<Vec2> points, std::vector<Vec2>& hull) {
  std::ranges::sort(points, {}, [](Vec2 point) { return std::pair(point.x, point.y); });
  hull.clear();
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = hull.size();
    for (const Vec2 point : points) {
      while (hull.size() >= start + 2 && cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
}

std::vector<PieceHull> tight_hulls(std::span<Corners> pieces, const Plane& plane, double looseness) {
  std::vector<PieceHull> hulls;
  for (std::vector<std::span<Corners>> waiting{pieces}; !waiting.empty() && !pieces.empty();) {
    const std::span<Corners> some = waiting.back();
    waiting.pop_back();
    PieceHull hull = hull_round(some, plane);
    if (hull.corners.size() < 3) continue;
    if (some.size() == 1 || area_of(hull.corners) <= looseness * hull.filled) {
      hulls.push_back(std::move(hull));
    } else {
      const std::size_t count = part_pieces(some);
      waiting.insert(waiting.end(), {some.subspan(count), some.first(count)});
    }
  }
  return hulls;
}

}  // namespace partita
