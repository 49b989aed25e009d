#include "geom/ear_clipping.h"

#include <algorithm>

namespace partita {
namespace {

class EarClipper {
 public:
  explicit EarClipper(std::span<const GridPoint2> outline)
      : points_(outline), before_(outline.size()), after_(outline.size()), clipped_(outline.size()) {
    const auto count = static_cast<std::uint32_t>(outline.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      before_[i] = (i + count - 1) % count;
      after_[i] = (i + 1) % count;
      by_x_.push_back(i);
    }
    std::ranges::stable_sort(by_x_, {}, [&](std::uint32_t i) { return points_[i].x; });
  }

  std::vector<std::array<std::uint32_t, 3>> run() {
    std::vector<std::array<std::uint32_t, 3>> triangles;
    std::uint32_t corner = 1;
    std::size_t passed_over = 0;
    bool crosses_itself = false;
    for (std::size_t left = points_.size(); left >= 3;) {
      // A whole round with no ear proves that no true answer exists, so stop paying for the search.
      const bool stuck = passed_over >= left;
      crosses_itself = crosses_itself || stuck;
      if (!stuck && !(crosses_itself ? turn_at(corner) >= 0 : is_ear(corner))) {
        corner = after_[corner];
        ++passed_over;
        continue;
      }
      triangles.push_back({before_[corner], corner, after_[corner]});
      clipped_[corner] = true;
      after_[before_[corner]] = after_[corner];
      before_[after_[corner]] = before_[corner];
      // Skipping a corner avoids a fan of slivers. A corner of no area may have left another just before it.
      corner = turn_at(before_[corner]) == 0 ? before_[corner] : after_[after_[corner]];
      passed_over = stuck ? passed_over : 0;
      --left;
    }
    return triangles;
  }

 private:
  [[nodiscard]] std::int64_t turn_at(std::uint32_t corner) const {
    return turn(points_[before_[corner]], points_[corner], points_[after_[corner]]);
  }

  [[nodiscard]] bool is_ear(std::uint32_t corner) const {
    if (turn_at(corner) <= 0) return turn_at(corner) == 0;
    const std::array<GridPoint2, 3> ear = {points_[before_[corner]], points_[corner], points_[after_[corner]]};
    const auto [least_x, most_x] = std::minmax({ear[0].x, ear[1].x, ear[2].x});
    const auto [least_y, most_y] = std::minmax({ear[0].y, ear[1].y, ear[2].y});
    auto other = std::ranges::lower_bound(by_x_, least_x, {}, [&](std::uint32_t i) { return points_[i].x; });
    for (; other != by_x_.end() && points_[*other].x <= most_x; ++other) {
      const std::int64_t y = points_[*other].y;
      if (y >= least_y && y <= most_y && !clipped_[*other] && *other != corner && intrudes(*other, ear)) return false;
    }
    return true;
  }

  /// Whether a corner is inside the ear, or lies on its border and sends an edge into it.
  [[nodiscard]] bool intrudes(std::uint32_t corner, const std::array<GridPoint2, 3>& ear) const {
    bool before_enters = true;
    bool after_enters = true;
    for (std::size_t i = 0; i < 3; ++i) {
      const auto inside = [&](std::uint32_t point) { return turn(ear[i], ear[(i + 1) % 3], points_[point]); };
      if (inside(corner) < 0) return false;
      if (inside(corner) > 0) continue;
      // A corner in the middle of the new edge would leave an outline that touches itself from the wrong side.
      if (i == 2 && points_[corner] != ear[0] && points_[corner] != ear[2]) return true;
      before_enters = before_enters && inside(before_[corner]) > 0;
      after_enters = after_enters && inside(after_[corner]) > 0;
    }
    return before_enters || after_enters;
  }

  std::span<const GridPoint2> points_;
  std::vector<std::uint32_t> before_;
  std::vector<std::uint32_t> after_;
  std::vector<bool> clipped_;
  std::vector<std::uint32_t> by_x_;
};

}  // namespace

std::vector<std::array<std::uint32_t, 3>> clip_ears(std::span<const GridPoint2> outline) {
  return EarClipper(outline).run();
}

}  // namespace partita
