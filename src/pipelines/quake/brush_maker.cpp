#include "pipelines/quake/brush_maker.h"

#include <fmt/format.h>

#include <cmath>

namespace partita::quake {

// `points` are in grid steps.
GridPlane BrushMaker::plane_through(const std::array<Vec3, 3>& points, Vec3 normal) const {
  const auto& [a, b, c] = points;
  const int axis = dominant_axis(normal);
  const double noise = scale_.slack / 2;
  if (std::abs(normal[axis]) > 1 - 1e-8 && std::abs(a[axis] - b[axis]) <= noise &&
      std::abs(c[axis] - b[axis]) <= noise) {
    const double position = (a[axis] + b[axis] + c[axis]) / 3;
    const double whole_units = round_to_integer(position * scale_.grid.step()) / scale_.grid.step();
    const double snapped = std::abs(position - whole_units) <= noise ? whole_units : round_to_integer(position);
    const GridPlane plane =
        GridPlane::across_axis(axis, static_cast<std::int32_t>(std::clamp<double>(snapped, -kGridLimit, kGridLimit)));
    return normal[axis] > 0 ? plane : plane.flipped();
  }
  const auto is_on_grid = [](Vec3 point) {
    return std::abs(point[dominant_axis(point)]) < kGridLimit && round_to_integers(point).as<double>() == point;
  };
  if (std::ranges::all_of(points, is_on_grid))
    return GridPlane::through(round_to_integers(b), round_to_integers(a), round_to_integers(c));
  return GridPlane::nearest_to({normal, std::clamp<double>(-dot(normal, b), -kGridLimit, kGridLimit)});
}

Polytope BrushMaker::make(const Brush& brush, Vec3 shift, std::vector<Remark>& remarks) {
  sides_.clear();
  std::size_t axial_count = 0;
  for (const MapFace& face : map_.faces_of(brush)) {
    std::array<Vec3, 3> points;
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = scale_.grid.to_steps(face.points[i] - shift);
    const Vec3 first = points[0] - points[1];
    const Vec3 second = points[2] - points[1];
    const Vec3 across = cross(first, second);
    if (!(dot(across, across) > 1e-20 * dot(first, first) * dot(second, second)) ||
        !std::isfinite(dot(across, across))) {
      remarks.push_back({face.line, "the face's three points are on one line, so it is left out"});
      continue;
    }
    const Vec3 normal = normalized(across);
    const Side side{plane_through(points, normal), &face, normal};
    const auto twin = std::ranges::find_if(sides_, [&](const Side& other) {
      return std::abs(other.plane.unit.offset - side.plane.unit.offset) < 1 &&
             dot(other.plane.unit.normal, side.plane.unit.normal) > 1 - 1e-14;
    });
    if (twin != sides_.end()) {
      remarks.push_back(
          {face.line, fmt::format("the face repeats the plane of line {}, so it is left out", twin->face->line)});
      continue;
    }
    // Neighbours are cut by the planes in this order, and cuts along the axes leave better pieces.
    const std::size_t place = side.plane.axis() != GridPlane::kSlanted ? axial_count++ : sides_.size();
    sides_.insert(sides_.begin() + static_cast<std::ptrdiff_t>(place), side);
  }

  planes_.clear();
  for (const Side& side : sides_) planes_.push_back(side.plane);
  const Polytope solid = maker_.from_planes(planes_, brush.first_face);
  const auto face_count = std::ranges::count_if(solid.faces, [](const Polygon* face) { return face != nullptr; });
  GridBox allowed = cube_round({}, kGridLimit / 4 * 3);
  const GridBox limit = allowed;
  allowed.add(solid.box);
  const auto is_far = [](const Side& side) { return std::abs(side.plane.unit.offset) >= kGridLimit; };
  if (allowed != limit || sides_.size() < 4 || (face_count < 4 && std::ranges::any_of(sides_, is_far))) {
    remarks.push_back(
        {brush.line, fmt::format("the brush is open on one side, or over {} units from the origin, so it is left out",
                                 Scale::kFarthest)});
    return {};
  }
  if (face_count < 4) {
    remarks.push_back({brush.line, "the brush has no volume, so it is left out"});
    return {};
  }
  return solid;
}

}  // namespace partita::quake
