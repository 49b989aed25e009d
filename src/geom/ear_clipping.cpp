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

  std::vector<std::array<std::uint32_t, 3>> run() && {
    const auto is_true_ear = [this](std::uint32_t corner) { return is_ear(corner); };
    // Where the outline touches itself, clipping can also free a corner that is no neighbour, so look again.
    for (int round = 0; round < kRounds && clip_all(is_true_ear); ++round) {
    }
    // What is left crosses itself, and has no true answer.
    clip_all([this](std::uint32_t corner) { return turn_at(corner) >= 0; });
    clip_all([](std::uint32_t /*corner*/) { return true; });
    return std::move(triangles_);
  }

 private:
  static constexpr int kRounds = 64;

  /// Tries each corner, and again whenever a neighbour goes. Returns whether it clipped any.
  template <class MayClip>
  bool clip_all(MayClip may_clip) {
    const std::size_t triangles_before = triangles_.size();
    std::vector<std::uint32_t> queue;
    std::vector<std::size_t> latest_entry(points_.size());
    const auto enqueue = [&](std::uint32_t corner) {
      latest_entry[corner] = queue.size();
      queue.push_back(corner);
    };
    for (std::uint32_t corner = 0; corner < points_.size(); ++corner) enqueue(corner);

    for (std::size_t entry = 0; entry < queue.size() && triangles_.size() + 2 < points_.size(); ++entry) {
      const std::uint32_t corner = queue[entry];
      if (clipped_[corner] || latest_entry[corner] != entry || !may_clip(corner)) continue;
      triangles_.push_back({before_[corner], corner, after_[corner]});
      clipped_[corner] = true;
      after_[before_[corner]] = after_[corner];
      before_[after_[corner]] = before_[corner];
      // Sending both to the back of the queue avoids a fan of slivers.
      enqueue(before_[corner]);
      enqueue(after_[corner]);
    }
    return triangles_.size() > triangles_before;
  }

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
  std::vector<std::array<std::uint32_t, 3>> triangles_;
};

}  // namespace

std::vector<std::array<std::uint32_t, 3>> clip_ears(std::span<const GridPoint2> outline) {
  return EarClipper(outline).run();
}

}  // namespace partita
