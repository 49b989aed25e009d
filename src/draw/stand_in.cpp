#include "draw/stand_in.h"

#include <numeric>

#include "base/parallel.h"

namespace partita::draw {
namespace {

/// In square model sizes.
std::vector<float> areas_of(const Polygons& model) {
  const Vec3 middle = model.box().center();
  const double scale = 1 / model_size(model.box());
  std::vector<float> areas(model.size());
  parallel_blocks(areas.size(), 8192, [&](std::size_t begin, std::size_t end) {
    std::vector<Vec3> corners;
    for (std::size_t i = begin; i < end; ++i) {
      model.get_corners(static_cast<std::uint32_t>(i), middle, corners);
      Vec3 sum;
      for (std::size_t k = 2; k < corners.size(); ++k) {
        sum = sum + cross((corners[k - 1] - corners[0]) * scale, (corners[k] - corners[0]) * scale);
      }
      areas[i] = static_cast<float>(length(sum) / 2);
    }
  });
  return areas;
}

/// The area that each pick stands for, if there are to be about `count` and no polygon is picked twice.
double area_per_pick(std::span<const float> areas, std::size_t count) {
  if (areas.size() <= count) return 0;
  double share = Box::kFar;
  for (int round = 0; round < 5; ++round) {
    const auto add_capped = [share](double sum, double area) { return sum + std::min(area, share); };
    share = std::accumulate(areas.begin(), areas.end(), 0.0, add_capped) / static_cast<double>(count);
  }
  return share;
}

}  // namespace

StandIn::StandIn(const Polygons& model, std::size_t count) : box_(model.box()) {
  const std::vector<float> areas = areas_of(model);
  const double share = area_per_pick(areas, count);
  double passed_over = 0;
  std::vector<Vec3> corners;
  for (std::uint32_t i = 0; i < areas.size(); ++i) {
    if (areas[i] == 0) continue;
    if (areas[i] < share) {
      passed_over += areas[i];
      if (passed_over < share) continue;
      passed_over -= share;
    }
    model.get_corners(i, box_.center(), corners);
    const Vec3 middle =
        std::accumulate(corners.begin(), corners.end(), Vec3{}) * (1.0 / static_cast<double>(corners.size()));
    const Vec3 normal = model.normal(i);
    if (areas[i] < share) {
      // A square, since an enlarged sliver would reach across the model.
      const double radius = std::sqrt(share / 2) * model_size(box_);
      Vec3 aside;
      aside[(dominant_axis(normal) + 1) % 3] = 1;
      const Vec3 u = normalized(cross(normal, aside)) * radius;
      const Vec3 v = cross(normal, u);
      corners = {middle + u, middle + v, middle - u, middle - v};
    }
    corners_.insert(corners_.end(), corners.begin(), corners.end());
    starts_.push_back(corners_.size());
    normals_.push_back(normal);
  }
}

void StandIn::get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const {
  const Vec3 local_origin = origin - box_.center();
  corners.resize(starts_[index + 1] - starts_[index]);
  for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = corners_[starts_[index] + i] - local_origin;
}

}  // namespace partita::draw
