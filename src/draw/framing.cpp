#include "draw/framing.h"

#include "base/parallel.h"

namespace partita::draw {
namespace {

constexpr double kMargin = 1.07;
constexpr std::size_t kPolygonsPerTask = 8192;

/// How far the model reaches from `pivot` along each direction, in units of that direction's length.
template <std::size_t kCount>
std::array<double, kCount> reaches(const Polygons& model, Vec3 pivot, const std::array<Vec3, kCount>& directions) {
  std::array<double, kCount> farthest{};
  farthest.fill(-Box::kFar);
  std::vector blocks(block_count(model.size(), kPolygonsPerTask), farthest);
  parallel_blocks(model.size(), kPolygonsPerTask, [&](std::size_t begin, std::size_t end) {
    std::array<double, kCount> block = farthest;
    std::vector<Vec3> corners;
    for (std::size_t polygon = begin; polygon < end; ++polygon) {
      model.get_corners(static_cast<std::uint32_t>(polygon), pivot, corners);
      for (const Vec3& corner : corners) {
        for (std::size_t i = 0; i < kCount; ++i) block[i] = std::max(block[i], dot(corner, directions[i]));
      }
    }
    blocks[begin / kPolygonsPerTask] = block;
  });
  for (const auto& block : blocks) {
    for (std::size_t i = 0; i < kCount; ++i) farthest[i] = std::max(farthest[i], block[i]);
  }
  return farthest;
}

}  // namespace

Camera framed(const Polygons& model, Camera camera, Vec3 toward_eye, double aspect) {
  const Vec3 right = normalized(cross(up_vector(camera.up), toward_eye));
  const std::array axes{right, cross(toward_eye, right)};
  const double height_slope = std::tan(radians(*camera.field_of_view) / 2) / kMargin;
  const std::array slopes{height_slope * aspect, height_slope};
  const Vec3 pivot = camera.target.value_or(model.box().center());

  // Slide each side of the frustum in until it touches the model.
  const Vec3 lean = camera.orthographic ? Vec3{} : toward_eye;
  const auto reach = reaches<5>(model, pivot,
                                {lean * slopes[0] + axes[0], lean * slopes[0] - axes[0], lean * slopes[1] + axes[1],
                                 lean * slopes[1] - axes[1], toward_eye});
  double distance = std::max(0.0, reach[4]) + model_size(model.box()) / 100;
  Vec3 target = pivot;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const double shift = camera.target ? 0 : (reach[2 * i] - reach[2 * i + 1]) / 2;
    target = target + axes[i] * shift;
    distance = std::max(distance, std::max(reach[2 * i] - shift, reach[2 * i + 1] + shift) / slopes[i]);
  }
  camera.target = target;
  camera.eye = target + toward_eye * distance;
  return camera;
}

double field_of_view_for(const Box& box, Camera camera, double aspect, double widest) {
  if (box.empty()) return widest;
  camera.field_of_view = widest;
  const Projection projection(camera, box, 1, 1);
  const double target_depth = projection.to_view(*camera.target - *camera.eye).z;
  double slope = 0;
  for (const Vec3& corner : corners_of(box)) {
    const Vec3 view = projection.to_view(corner - *camera.eye);
    if (view.z <= 0) return widest;
    const double reach = std::max(std::abs(view.x) / aspect, std::abs(view.y));
    slope = std::max(slope, reach / (camera.orthographic ? target_depth : view.z));
  }
  return slope > 0 ? std::min(widest, 2 * std::atan(slope * kMargin) / radians(1)) : widest;
}

}  // namespace partita::draw
