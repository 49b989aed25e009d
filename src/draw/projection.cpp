#include "draw/projection.h"

#include <cmath>

namespace partita::draw {
namespace {

// A cut leaves a T-junction, along which rounding opens a hairline crack. Models and cameras with round coordinates
// would put whole rows of samples on such a line, so samples lie a little off the middles of their pixels.
constexpr Vec2 kSampleOffset{0.0113, 0.0071};

double long_length(Vec3 a) { return std::hypot(a.x, a.y, a.z); }

Vec3 right_of(Vec3 ahead, UpAxis up) {
  const Vec3 right = cross(ahead, up_vector(up));
  return length(right) > 1e-12 ? normalized(right) : Vec3{1, 0, 0};
}

}  // namespace

double model_size(const Box& box) {
  const double diagonal = long_length(box.size());
  return std::isnormal(diagonal) ? diagonal : 1;
}

std::array<Vec3, 8> corners_of(const Box& box) {
  std::array<Vec3, 8> corners;
  for (unsigned i = 0; i < corners.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) corners[i][axis] = (i >> axis) % 2 == 0 ? box.min[axis] : box.max[axis];
  }
  return corners;
}

Projection::Projection(const Camera& camera, const Box& model, std::uint32_t width, std::uint32_t height)
    : width_(static_cast<int>(width)),
      height_(static_cast<int>(height)),
      orthographic_(camera.orthographic),
      eye_(*camera.eye),
      scale_(1 / model_size(model)),
      focal_(height / 2.0 / std::tan(radians(*camera.field_of_view) / 2)),
      middle_(Vec2{width - 1.0, height - 1.0} * 0.5 - kSampleOffset) {
  const Vec3 to_target = *camera.target - eye_;
  const double distance = long_length(to_target);
  ahead_ = {to_target.x / distance, to_target.y / distance, to_target.z / distance};
  right_ = right_of(ahead_, camera.up);
  down_ = cross(ahead_, right_);
  if (orthographic_) focal_ /= distance * scale_;
}

DepthField Projection::depth_field(Vec3 point, Vec3 normal) const {
  const Ramp sideways = Ramp{normal.x, normal.y, -normal.x * middle_.x - normal.y * middle_.y} * (1 / focal_);
  const Ramp offset{0, 0, dot(normal, point)};
  const Ramp forwards{0, 0, normal.z};
  return orthographic_ ? DepthField{offset + sideways * -1, forwards} : DepthField{offset, sideways + forwards};
}

std::array<Plane, 5> Projection::frustum() const {
  const auto side = [&](Vec3 inward, int samples) {
    const double reach = (samples / 2.0 + 1) / focal_;
    return orthographic_ ? Plane::through(eye_ - inward * (reach / scale_), inward)
                         : Plane::through(eye_, inward + ahead_ * reach);
  };
  return {Plane::through(eye_, ahead_), side(right_, width_), side(-right_, width_), side(down_, height_),
          side(-down_, height_)};
}

}  // namespace partita::draw
