// Polygons clipped and projected to the screen, sorted into bands of rows, and turned into spans.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "draw/kernels.h"
#include "draw/polygons.h"

namespace partita::draw {

/// A plane this near the eye passes through it, but for the rounding of stored vertices.
inline constexpr double kEdgeOn = 0x1p-22;

/// `facing` is from `Projection::facing`.
inline bool is_back_face(const Look& look, double facing) { return facing < 0 && !look.double_sided; }

/// Whether a polygon gives the picture nothing: it is seen edge on, or culled.
inline bool is_left_out(const Look& look, double facing, bool cull_back_faces) {
  return !(std::abs(facing) >= kEdgeOn) || (cull_back_faces && is_back_face(look, facing));
}

/// The samples from `low` up to but not including `high`, among the first `count`.
inline Interval samples_between(double low, double high, int count) {
  const auto round_up = [limit = static_cast<double>(count)](double place) {
    const double clamped = std::min(limit, std::max(0.0, place));
    const int whole = static_cast<int>(clamped);
    return whole + (whole < clamped ? 1 : 0);
  };
  return {round_up(low), round_up(high)};
}

/// A polygon or, where normals, colours, a lightmap or a texture vary over one, a triangle of the fan from its first
/// corner.
struct Piece {
  std::uint32_t polygon;
  std::uint32_t triangle;
};

struct Outline {
  Piece piece;
  std::uint32_t first_point;
  std::uint32_t point_count;
  Interval columns;
  Interval rows;
  bool translucent;
};

/// The outlines of a run of polygons, in their order.
class Outlines {
 public:
  /// Replaces the contents.
  void project(const Polygons& polygons, std::span<const std::uint32_t> indices, const Projection& projection,
               bool cull_back_faces, int band_rows);

  template <class Visit>
  void for_each_in_band(std::size_t band, Visit&& visit) const {
    for (const std::uint32_t index : bands_[band]) visit(outlines_[index]);
  }

  /// Calls `visit(y, columns)` for each of `rows`, at most kMaxBandRows, in which the outline covers a sample.
  template <class Visit>
  void for_each_span(const Outline& outline, Interval rows, Visit&& visit) const {
    std::array<int, kMaxBandRows> begins;
    std::array<int, kMaxBandRows> ends;
    find_spans(std::span(points_).subspan(outline.first_point, outline.point_count), rows, outline.columns.end, begins,
               ends);
    for (int row = 0; row < rows.size(); ++row) {
      const Interval columns{begins[row], ends[row]};
      if (!columns.empty()) visit(rows.begin + row, columns);
    }
  }

 private:
  /// Appends the part of a polygon that is past the near plane, if it may cover a sample.
  bool add(Piece piece, std::span<const Vec3> corners, const Projection& projection);
  void drop_last();

  std::vector<Outline> outlines_;
  std::vector<Vec2> points_;
  std::vector<std::vector<std::uint32_t>> bands_;
};

/// Replaces `corners` by the polygon's, in view space.
inline void get_view_corners(const Polygons& polygons, std::uint32_t index, const Projection& projection,
                             std::vector<Vec3>& corners) {
  polygons.get_corners(index, projection.eye(), corners);
  for (Vec3& corner : corners) corner = projection.to_view(corner);
}

/// Whether all of a polygon's corners have the same normal and colour.
[[nodiscard]] bool is_uniform(const Look& look);

}  // namespace partita::draw
