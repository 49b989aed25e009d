#include "light/charts.h"

#include <numeric>

#include "base/distinct.h"
#include "base/item_lists.h"
#include "base/numbering.h"
#include "base/parallel.h"
#include "light/atlas.h"

namespace partita::lighting {
namespace {

/// Cosines from a chart's normal, for any face, and for one that is smooth or too narrow to show a crease.
constexpr double kLevelWithChart = 0.9995;
constexpr double kNearChart = 0.8;
/// In luxels. Two faces that are farther apart than this, one over the other, cannot share a luxel.
constexpr float kSameLayer = 2;

struct FaceShape {
  Vec3 normal;
  double area = 0;
  bool may_lean = false;
};

/// Grows each chart outwards from the largest face that has none, through shared corners.
class ChartGrower {
 public:
  ChartGrower(std::span<const Surface> surfaces, std::span<const std::uint32_t> faces, std::size_t face_count,
              double luxel_size)
      : surfaces_(surfaces), luxel_size_(luxel_size), pieces_(faces, face_count), shapes_(face_count) {
    parallel_each(face_count, 4096, [&](std::size_t face) { shapes_[face] = shape_of(face); });
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
      first_corners_.push_back(corner_faces_.size());
      corner_faces_.insert(corner_faces_.end(), surfaces[i].corners.size(), faces[i]);
    }
    std::size_t surface = 0;
    points_ = find_distinct(corner_faces_.size(), [&](std::size_t corner) {
      while (corner - first_corners_[surface] >= surfaces[surface].corners.size()) ++surface;
      return surfaces[surface].corners[corner - first_corners_[surface]].as<float>() + Vec3f{};
    });
  }

  Charting grow() && {
    std::vector<std::uint32_t> seeds(shapes_.size());
    std::iota(seeds.begin(), seeds.end(), 0U);
    std::ranges::stable_sort(seeds, std::greater(), [&](std::uint32_t face) { return shapes_[face].area; });
    const ItemLists corners_at(points_.ids, points_.values.size());
    std::vector<std::uint32_t>& charts = result_.lightmaps.face_charts;
    charts.assign(shapes_.size(), kNone);
    // The last chart that came to each.
    std::vector<std::uint32_t> point_marks(points_.values.size(), kNone);
    std::vector<std::uint32_t> face_marks(shapes_.size(), kNone);
    for (const std::uint32_t seed : seeds) {
      if (charts[seed] != kNone || shapes_[seed].normal == Vec3{}) continue;
      const auto chart = static_cast<std::uint32_t>(result_.members.size());
      start_chart(seed);
      // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
      for (std::size_t next = 0; next < result_.members.back().size(); ++next) {
        const std::uint32_t surface = result_.members.back()[next];
        for (std::size_t i = 0; i < surfaces_[surface].corners.size(); ++i) {
          const std::uint32_t point = points_.ids[first_corners_[surface] + i];
          if (std::exchange(point_marks[point], chart) == chart) continue;
          for (const std::uint32_t corner : corners_at[point]) {
            const std::uint32_t face = corner_faces_[corner];
            if (charts[face] == kNone && std::exchange(face_marks[face], chart) != chart && suits_chart(face))
              add(face);
          }
        }
      }
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] FaceShape shape_of(std::size_t face) const {
    Vec3 sum;
    Box box;
    FaceShape shape;
    for (const std::uint32_t piece : pieces_[face]) {
      const Surface& surface = surfaces_[piece];
      if (!surface.takes_light) continue;
      const double area = area_of(surface.corners);
      if (shape.normal == Vec3{}) shape.normal = surface.normal;
      sum = sum + surface.normal * area;
      shape.area += area;
      shape.may_lean = shape.may_lean || !surface.corner_normals.empty();
      for (const Vec3 corner : surface.corners) box.add(corner);
    }
    if (length(sum) > shape.area / 4) shape.normal = normalized(sum);
    shape.may_lean = shape.may_lean || shape.area < luxel_size_ * length(box.size());
    return shape;
  }

  void start_chart(std::uint32_t seed) {
    normal_ = shapes_[seed].normal;
    const Vec3 across = perpendicular_to(normal_) * (1 / luxel_size_);
    result_.lightmaps.charts.push_back(
        {surfaces_[pieces_[seed][0]].corners[0], across.as<float>(), cross(normal_, across).as<float>()});
    result_.members.emplace_back();
    cells_ = {};
    heights_.clear();
    covers_nothing(seed);
    add(seed);
  }

  bool suits_chart(std::uint32_t face) {
    return dot(shapes_[face].normal, normal_) > (shapes_[face].may_lean ? kNearChart : kLevelWithChart) &&
           covers_nothing(face);
  }

  /// A winding ramp would cover its own foot.
  bool covers_nothing(std::uint32_t face) {
    const Chart& chart = result_.lightmaps.charts.back();
    bool is_clear = true;
    claims_.clear();
    for (const std::uint32_t piece : pieces_[face]) {
      const Surface& surface = surfaces_[piece];
      if (!can_hold_luxels(surface, normal_)) continue;
      const LuxelGrid grid = grid_on(chart, Plane::through(surface.corners[0], surface.normal));
      footprint_.set(chart, surface.corners);
      footprint_.for_each_luxel([&](int x, int y) {
        const auto height = static_cast<float>(dot(grid.at(x, y) - chart.origin, normal_) / luxel_size_);
        const std::uint32_t cell = cells_.number({x, y});
        if (cell == heights_.size()) heights_.emplace_back();
        is_clear = is_clear && std::abs(heights_[cell].value_or(height) - height) <= kSameLayer;
        claims_.emplace_back(cell, height);
      });
    }
    return is_clear;
  }

  /// After `covers_nothing`.
  void add(std::uint32_t face) {
    for (const auto& [cell, height] : claims_) heights_[cell] = heights_[cell].value_or(height);
    result_.lightmaps.face_charts[face] = static_cast<std::uint32_t>(result_.members.size() - 1);
    for (const std::uint32_t piece : pieces_[face]) result_.members.back().push_back(piece);
  }

  std::span<const Surface> surfaces_;
  double luxel_size_;
  ItemLists pieces_;
  std::vector<FaceShape> shapes_;
  std::vector<std::size_t> first_corners_;
  std::vector<std::uint32_t> corner_faces_;
  Distinct<Vec3f> points_;
  Charting result_;

  // Of the chart that is growing.
  Vec3 normal_;
  Numbering<std::array<int, 2>> cells_;
  std::vector<std::optional<float>> heights_;
  std::vector<std::pair<std::uint32_t, float>> claims_;
  Footprint footprint_;
};

/// Turns it to make it small, and stretches it a little so that its outermost corners lie on luxels.
void fit_chart(std::span<const Surface> surfaces, std::span<const std::uint32_t> members, double luxel_size,
               Chart& chart) {
  constexpr std::size_t kMostTries = 8;
  const Vec3 normal = normal_of(chart);
  std::array<Vec3, 2> axes;
  Box best;
  const auto try_along = [&](Vec3 edge) {
    const Vec3 down = normalized(cross(normal, edge));
    const Vec3 across = cross(down, normal);
    Box box;
    for (const std::uint32_t member : members) {
      for (const Vec3 corner : surfaces[member].corners)
        box.add(Vec3{dot(corner - chart.origin, across), dot(corner - chart.origin, down), 0});
    }
    const auto cost = [&](const Box& of) { return (of.size().x + luxel_size) * (of.size().y + luxel_size); };
    if (!best.empty() &&
        (std::abs(dot(normalized(edge), normal)) > 0.9 || down == Vec3{} || cost(box) > 0.99 * cost(best)))
      return;
    best = box;
    axes = {across, down};
  };
  try_along(chart.across.as<double>());
  const Corners& first = surfaces[members[0]].corners;
  for (std::size_t i = 0; i < std::min(first.size(), kMostTries); ++i)
    try_along(first[(i + 1) % first.size()] - first[i]);
  // Low charts pack best.
  if (best.size().y > best.size().x) {
    axes = {axes[1], -axes[0]};
    best = {{best.min.y, -best.max.x, 0}, {best.max.y, -best.min.x, 0}};
  }
  const auto fit = [&](int axis, Vec3f& scaled, std::uint32_t& size) {
    const double steps = std::round(best.size()[axis] / luxel_size);
    chart.origin = chart.origin + axes[axis] * (steps == 0 ? best.center() : best.min)[axis];
    scaled = (axes[axis] * (steps == 0 ? 1 / luxel_size : steps / best.size()[axis])).as<float>();
    size = static_cast<std::uint32_t>(steps) + 1;
  };
  fit(0, chart.across, chart.width);
  fit(1, chart.down, chart.height);
}

}  // namespace

std::pair<int, int> Footprint::columns_near(int row) const {
  double left = Box::kFar;
  double right = -Box::kFar;
  for (Vec2 last = outline_.back(); const Vec2 corner : outline_) {
    const Vec2 from = std::exchange(last, corner);
    if (std::max(from.y, corner.y) < row - kReach || std::min(from.y, corner.y) > row + kReach) continue;
    for (const Vec2 end : {from, corner}) {
      const double cut = std::clamp(end.y, row - kReach, row + kReach) - end.y;
      const double x = cut == 0 ? end.x : end.x + (corner.x - from.x) * cut / (corner.y - from.y);
      left = std::min(left, x);
      right = std::max(right, x);
    }
  }
  if (left > right) return {1, 0};
  return {static_cast<int>(std::ceil(left - kReach)), static_cast<int>(std::floor(right + kReach))};
}

double Footprint::distance_to(Vec2 place) const {
  double least = Box::kFar;
  bool is_inside = true;
  for (Vec2 last = outline_.back(); const Vec2 corner : outline_) {
    const Vec2 edge = corner - last;
    const Vec2 offset = place - std::exchange(last, corner);
    const Vec2 gap = offset - edge * std::clamp(dot(offset, edge) / (dot(edge, edge) + 1e-300), 0.0, 1.0);
    is_inside = is_inside && cross(edge, offset) > 0;
    least = std::min(least, dot(gap, gap));
  }
  return is_inside ? 0 : least;
}

LuxelGrid grid_on(const Chart& chart, const Plane& plane) {
  const Vec3 across = chart.across.as<double>();
  const Vec3 down = chart.down.as<double>();
  const double scale = 1 / dot(cross(across, down), plane.normal);
  return {chart.origin - cross(across, down) * (plane.distance(chart.origin) * scale),
          cross(down, plane.normal) * scale, cross(plane.normal, across) * scale, chart.width, chart.height};
}

Charting make_charts(std::span<const Surface> surfaces, std::span<const std::uint32_t> faces, std::size_t face_count,
                     double luxel_size) {
  Charting charting = ChartGrower(surfaces, faces, face_count, luxel_size).grow();
  parallel_each(charting.members.size(), 64, [&](std::size_t chart) {
    fit_chart(surfaces, charting.members[chart], luxel_size, charting.lightmaps.charts[chart]);
  });
  charting.lightmaps.info.luxel_size = static_cast<float>(luxel_size);
  place_charts(charting.lightmaps);
  return charting;
}

}  // namespace partita::lighting
