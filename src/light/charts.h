// Charts: faces that touch and look about the same way share one grid of luxels. So the work goes with the area and
// not with the number of faces, and the pieces of a face can show no seam.
#pragma once

#include "light/scene.h"
#include "partita/lightmaps.h"

namespace partita::lighting {

struct Charting {
  /// With no luxels yet.
  Lightmaps lightmaps;
  /// The surfaces of each chart.
  std::vector<std::vector<std::uint32_t>> members;
};

/// Each surface is a piece of one of `face_count` faces, as `faces` says. Those that take no light get no chart.
Charting make_charts(std::span<const Surface> surfaces, std::span<const std::uint32_t> faces, std::size_t face_count,
                     double luxel_size);

/// A surface as a chart sees it.
class Footprint {
 public:
  void set(const Chart& chart, const Corners& corners) {
    outline_.clear();
    for (const Vec3 corner : corners) outline_.push_back(chart.place_of(corner));
  }

  /// Calls `visit(x, y)` for each luxel that bilinear filtering reads for some point of it.
  template <class Visit>
  void for_each_luxel(Visit visit) const {
    const auto [low, high] = std::ranges::minmax(outline_, {}, &Vec2::y);
    for (auto y = static_cast<int>(std::ceil(low.y - kReach)); y <= high.y + kReach; ++y) {
      const auto [left, right] = columns_near(y);
      for (int x = left; x <= right; ++x) visit(x, y);
    }
  }

  /// Squared; 0 inside.
  [[nodiscard]] double distance_to(Vec2 place) const;

 private:
  static constexpr double kReach = 0.999;

  [[nodiscard]] std::pair<int, int> columns_near(int row) const;

  std::vector<Vec2> outline_;
};

inline Vec3 normal_of(const Chart& chart) {
  return normalized(cross(chart.across.as<double>(), chart.down.as<double>()));
}

/// Where the chart's luxels fall on a plane, which must not be edge on to it.
LuxelGrid grid_on(const Chart& chart, const Plane& plane);

/// One that is turned farther from its chart, as a part of a bent face may be, takes the light of those round it.
inline bool can_hold_luxels(const Surface& surface, Vec3 chart_normal) {
  return dot(surface.normal, chart_normal) > 0.2;
}

}  // namespace partita::lighting
