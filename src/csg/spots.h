// Exact points and lines in the plane of one face.
#pragma once

#include "base/arena.h"
#include "geom/plane.h"

namespace partita::csg {

/// A point of a result is rounded to these parts of a grid step, correctly, so every face that has it gets the same
/// numbers. They are whole numbers in doubles.
inline constexpr double kFinePerStep = 4096;

/// In grid steps: a rough height that is larger than this has the right sign.
inline constexpr double kRoughness = 0x1p-20;

/// A plane that crosses the face. Seen from the face's front, its line runs with the plane's back on the left.
struct Line {
  static Line through(GridPoint point, GridVector normal);
  /// Along an edge that lies in the face's plane, whose normal is `support`.
  static Line along(GridPoint from, GridPoint to, GridVector support);

  PlaneEquation exact;
  Plane rough;
  /// Equal unless it is along an edge.
  GridPoint from{};
  GridPoint to{};
};

/// Where `first` meets `second` in the face's plane. With no `second`, where it meets the edge from `from` to `to`; and
/// with neither, the point `from`.
struct Spot {
  /// In grid steps, well within `kRoughness`.
  Vec3 rough;
  Vec3 fine;
  const Line* first = nullptr;
  const Line* second = nullptr;
  GridPoint from{};
  GridPoint to{};
};

class FacePlane {
 public:
  FacePlane(GridPoint point, GridVector normal) : support_(Line::through(point, normal)) {}
  FacePlane(const FacePlane&) = delete;
  FacePlane& operator=(const FacePlane&) = delete;

  [[nodiscard]] const PlaneEquation& exact() const { return support_.exact; }

  static Spot at(GridPoint point) {
    return {point.as<double>(), point.as<double>() * kFinePerStep, nullptr, nullptr, point};
  }
  /// Where an edge passes through the plane.
  [[nodiscard]] Spot piercing(GridPoint from, GridPoint to) const { return on_edge(from, to, support_); }
  /// The two must not be parallel.
  [[nodiscard]] Spot meeting(const Line& a, const Line& b) const;

  /// `height` is the rough one.
  [[nodiscard]] Side side_of(const Spot& spot, const Line& line, double height) const {
    if (std::abs(height) > kRoughness) [[likely]]
      return height > 0 ? Side::kFront : Side::kBack;
    return spot.first == &line || spot.second == &line ? Side::kOn : exact_side_of(spot, line.exact);
  }
  [[nodiscard]] Side side_of(const Spot& spot, const Line& line) const {
    return side_of(spot, line, line.rough.distance(spot.rough));
  }

  /// The signs of a line's direction. Its product with `Spot::fine` rises along the line.
  [[nodiscard]] Vec3 heading_of(const Line& line) const;

 private:
  [[nodiscard]] Spot on_edge(GridPoint from, GridPoint to, const Line& line) const;
  [[nodiscard]] Spot with_fine(Spot spot) const;
  [[nodiscard]] Side exact_side_of(const Spot& spot, const PlaneEquation& plane) const;

  Line support_;
};

/// Returns false if the true point, within `error` grid steps, might round another way.
inline bool round_finely(Vec3 rough, double error, Vec3& fine) {
  const Vec3 scaled = rough * kFinePerStep;
  fine = {round_to_integer(scaled.x), round_to_integer(scaled.y), round_to_integer(scaled.z)};
  const Vec3 rest = absolute(scaled - fine);
  return std::max({rest.x, rest.y, rest.z}) < 0.5 - error * kFinePerStep;
}

}  // namespace partita::csg
