#include "draw/outlines.h"

#include <functional>
#include <limits>

namespace partita::draw {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <class T>
bool all_equal(std::span<const T> values) {
  return std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end();
}

bool is_translucent(const Look& look) {
  if (look.texture != nullptr && look.texture->translucent) return true;
  return look.color.a < 1 || std::ranges::any_of(look.colors, [](const Color& color) { return color.a < 1; });
}

/// Always worked out from the same end, so that two polygons that share the edge get the same point.
Vec3 near_crossing(Vec3 kept, Vec3 lost) {
  const Vec3 point = kept + (lost - kept) * ((kept.z - Projection::kNear) / (kept.z - lost.z));
  return {point.x, point.y, Projection::kNear};
}

}  // namespace

bool is_uniform(const Look& look) { return all_equal(look.normals) && all_equal(look.colors); }

void Outlines::project(const Polygons& polygons, std::span<const std::uint32_t> indices, const Projection& projection,
                       bool cull_back_faces, int band_rows) {
  outlines_.clear();
  points_.clear();
  polygons.prefetch(indices);
  std::vector<Vec3> corners;
  for (const std::uint32_t index : indices) {
    get_view_corners(polygons, index, projection, corners);
    const std::size_t first = outlines_.size();
    if (corners.size() < 3 || !add({index, 0}, corners, projection)) continue;

    const Look look = polygons.look(index);
    const double facing = projection.facing(corners[0], projection.turn(polygons.normal(index)));
    if (is_left_out(look, facing, cull_back_faces)) {
      drop_last();
    } else if (corners.size() > 3 && (look.texture != nullptr || look.chart != nullptr || !is_uniform(look))) {
      drop_last();
      for (std::uint32_t i = 0; i + 2 < corners.size(); ++i) {
        add({index, i}, std::array{corners[0], corners[i + 1], corners[i + 2]}, projection);
      }
    }
    for (std::size_t i = first; i < outlines_.size(); ++i) outlines_[i].translucent = is_translucent(look);
  }

  bands_.resize((projection.height() + band_rows - 1) / band_rows);
  for (std::vector<std::uint32_t>& band : bands_) band.clear();
  for (std::uint32_t i = 0; i < outlines_.size(); ++i) {
    const Interval rows = outlines_[i].rows;
    for (int band = rows.begin / band_rows; band * band_rows < rows.end; ++band) bands_[band].push_back(i);
  }
}

bool Outlines::add(Piece piece, std::span<const Vec3> corners, const Projection& projection) {
  const std::size_t first = points_.size();
  Vec2 low{kInfinity, kInfinity};
  Vec2 high{-kInfinity, -kInfinity};
  const auto add_point = [&](Vec3 corner) {
    const Vec2 point = projection.to_screen(corner);
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    points_.push_back(point);
  };
  const Vec3* previous = &corners.back();
  for (const Vec3& corner : corners) {
    const bool kept = corner.z >= Projection::kNear;
    if (kept != (previous->z >= Projection::kNear)) {
      add_point(kept ? near_crossing(corner, *previous) : near_crossing(*previous, corner));
    }
    if (kept) add_point(corner);
    previous = &corner;
  }

  const Interval columns = samples_between(low.x, high.x, projection.width());
  const Interval rows = samples_between(low.y, high.y, projection.height());
  if (columns.empty() || rows.empty()) {
    points_.resize(first);
    return false;
  }
  outlines_.push_back({piece, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(points_.size() - first),
                       columns, rows, false});
  return true;
}

void Outlines::drop_last() {
  points_.resize(outlines_.back().first_point);
  outlines_.pop_back();
}

}  // namespace partita::draw
