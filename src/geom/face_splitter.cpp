#include "geom/face_splitter.h"

#include <algorithm>
#include <cmath>

namespace partita {
namespace {

/// As a share of its own size, how far from flat a concave face may be and still mean its outline; and how far if the
/// few digits of its numbers explain that.
constexpr double kFlatShare = 1e-4;
constexpr double kRoundedFlatShare = 1e-2;

/// The coarsest rounding that all of `values` may have been through: to some decimal places, or first to floats.
double rounding_of(std::span<const double> values) {
  double scale = 1;
  const auto is_whole = [&](double value) {
    return std::abs(std::round(value * scale) / scale - value) <= std::abs(value) * 0x1p-51;
  };
  while (scale < 1e20 && !std::ranges::all_of(values, is_whole)) scale *= 10;

  double largest = 0;
  for (const double value : values) {
    if (!(std::abs(value) < Boxf::kFar) || std::abs(static_cast<float>(value) - value) > 0.5 / scale) return 1 / scale;
    largest = std::max(largest, std::abs(value));
  }
  return 1 / scale + largest * 0x1p-23;
}

}  // namespace

std::optional<PlaneEquation> FaceSplitter::plan_polygon(std::size_t face) {
  points_.clear();
  corners_.clear();
  triangles_.clear();
  for (std::uint32_t corner = mesh_.face_starts[face]; corner < mesh_.face_starts[face + 1]; ++corner) {
    const GridPoint point = point_at(corner);
    if (!points_.empty() && point == points_.back()) continue;
    points_.push_back(point);
    corners_.push_back(corner);
  }
  if (points_.size() > 1 && points_.back() == points_.front()) {
    points_.pop_back();
    corners_.pop_back();
  }
  if (points_.size() < 3) return std::nullopt;

  // An outline that winds round the whole grid hundreds of times would overflow; doubles only need the direction.
  Vec3 sum;
  for (std::size_t i = 2; i < points_.size(); ++i) {
    sum = sum + triangle_normal(points_[0], points_[i - 1], points_[i]).as<double>();
  }
  const auto area_normal = (normalized(sum) * 0x1p50).as<std::int64_t>();

  project(area_normal);
  if (area_normal != GridVector{} && is_flat(area_normal)) {
    if (fan_folds()) {
      for (const Triangle& ear : clip_ears(outline_)) {
        triangles_.push_back({corners_[ear[0]], corners_[ear[1]], corners_[ear[2]]});
      }
      return std::nullopt;
    }
    if (whole_.allowed && is_convex()) {
      const PlaneEquation plane = widest_plane(area_normal);
      if (drop_straight_corners(plane)) return plane;
    }
  }
  for (std::size_t i = 2; i < corners_.size(); ++i) triangles_.push_back({corners_[0], corners_[i - 1], corners_[i]});
  return std::nullopt;
}

bool FaceSplitter::is_flat(GridVector area_normal) const {
  const Plane plane = Plane::through(points_[0].as<double>(), normalized(area_normal.as<double>()));
  Box box;
  double bend = 0;
  for (const GridPoint point : points_) {
    box.add(point.as<double>());
    bend = std::max(bend, std::abs(plane.distance(point.as<double>())));
  }
  const double size = length(box.size());
  if (bend <= std::max(kFlatShare * size, kSnappedBend)) return true;
  return bend <= kRoundedFlatShare * size && fan_folds() && bend * grid_.step() <= 2 * coarsest_rounding();
}

double FaceSplitter::coarsest_rounding() const {
  double rounding = 0;
  std::vector<double> values(corners_.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(corners_, values.begin(),
                           [&](std::uint32_t i) { return mesh_.positions[mesh_.corners[i]][axis]; });
    rounding = std::max(rounding, rounding_of(values));
  }
  return rounding;
}

void FaceSplitter::project(GridVector normal) {
  const FlatAxes axes(normal);
  outline_.clear();
  for (const GridPoint point : points_) outline_.push_back({point[axes.right], point[axes.up]});
}

bool FaceSplitter::fan_folds() const {
  for (std::size_t i = 2; i < outline_.size(); ++i) {
    if (turn(outline_[0], outline_[i - 1], outline_[i]) < 0) return true;
  }
  return false;
}

/// No right turn, no turning back, and once round.
bool FaceSplitter::is_convex() const {
  const auto heads_up = [](GridPoint2 edge) { return edge.y > 0 || (edge.y == 0 && edge.x > 0); };
  int rounds = 0;
  GridPoint2 from = outline_.back();
  GridPoint2 before = from - outline_[outline_.size() - 2];
  for (const GridPoint2 to : outline_) {
    const GridPoint2 edge = to - from;
    if (cross(before, edge) < 0 || (cross(before, edge) == 0 && dot(before, edge) <= 0)) return false;
    rounds += heads_up(edge) && !heads_up(before) ? 1 : 0;
    from = to;
    before = edge;
  }
  return rounds == 1;
}

/// Through three corners that are far apart, so that it passes close to the others.
PlaneEquation FaceSplitter::widest_plane(GridVector area_normal) const {
  const auto farthest_from = [&](GridPoint start) {
    return *std::ranges::max_element(points_, {}, [&](GridPoint point) {
      const auto offset = (point - start).as<std::int64_t>();
      return dot(offset, offset);
    });
  };
  const GridPoint a = farthest_from(points_[0]);
  const GridPoint b = farthest_from(a);
  const GridPoint c = *std::ranges::max_element(points_, {}, [&](GridPoint point) {
    const GridVector normal = triangle_normal(a, b, point);
    return wide_dot(normal, normal);
  });
  const GridVector normal = triangle_normal(a, b, c);
  return PlaneEquation::through(a, wide_dot(normal, area_normal) > 0 ? normal : -normal);
}

/// Leaves only true corners, as a `Polygon` needs; or changes nothing and returns false if `plane` does not fit them.
bool FaceSplitter::drop_straight_corners(const PlaneEquation& plane) {
  const double limit = whole_.slack * length(plane.normal.as<double>());
  const auto fits = [&](GridPoint point) { return std::abs(static_cast<double>(plane.value_at(point))) <= limit; };
  if (!std::ranges::all_of(points_, fits)) return false;
  project(plane.normal);
  if (!is_convex()) return false;

  const std::size_t count = outline_.size();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (turn(outline_[(i + count - 1) % count], outline_[i], outline_[(i + 1) % count]) == 0) continue;
    points_[kept] = points_[i];
    corners_[kept++] = corners_[i];
  }
  points_.resize(kept);
  corners_.resize(kept);
  return true;
}

}  // namespace partita
