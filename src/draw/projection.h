// From the input's coordinates to the samples of a picture.
#pragma once

#include <array>
#include <cstdint>

#include "partita/draw.h"

namespace partita::draw {

constexpr double radians(double degrees) { return degrees * 0.017453292519943295; }
constexpr Vec3 up_vector(UpAxis up) { return up == UpAxis::kY ? Vec3{0, 1, 0} : Vec3{0, 0, 1}; }

/// The length that tolerances are shares of: the box's diagonal, or 1 if it has none.
[[nodiscard]] double model_size(const Box& box);
[[nodiscard]] std::array<Vec3, 8> corners_of(const Box& box);

/// A value that changes evenly across the picture.
struct Ramp {
  double per_x = 0;
  double per_y = 0;
  double start = 0;

  [[nodiscard]] double at(double x, double y) const { return per_x * x + (per_y * y + start); }

  friend Ramp operator+(Ramp a, Ramp b) { return {a.per_x + b.per_x, a.per_y + b.per_y, a.start + b.start}; }
  friend Ramp operator*(Ramp a, double scale) { return {a.per_x * scale, a.per_y * scale, a.start * scale}; }
};

/// How far away a plane is at each sample.
struct DepthField {
  Ramp numerator;
  Ramp denominator;

  [[nodiscard]] double at(double x, double y) const { return numerator.at(x, y) / denominator.at(x, y); }
};

/// View space has the eye at its origin, x to the right, y down and z ahead, and the model's size as its unit. On the
/// screen, samples lie at whole coordinates.
class Projection {
 public:
  static constexpr double kNear = 0x1p-18;

  /// `camera` has nothing left out. `width` and `height` count samples.
  Projection(const Camera& camera, const Box& model, std::uint32_t width, std::uint32_t height);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] bool orthographic() const { return orthographic_; }
  [[nodiscard]] Vec3 eye() const { return eye_; }
  [[nodiscard]] Vec3 ahead() const { return ahead_; }

  [[nodiscard]] Vec3 turn(Vec3 direction) const {
    return {dot(right_, direction), dot(down_, direction), dot(ahead_, direction)};
  }
  [[nodiscard]] Vec3 to_view(Vec3 from_eye) const { return turn(from_eye * scale_); }

  /// Screen x and y, each times the third value.
  [[nodiscard]] Vec3 to_homogeneous(Vec3 view) const {
    const double w = orthographic_ ? 1 : view.z;
    return {view.x * focal_ + middle_.x * w, view.y * focal_ + middle_.y * w, w};
  }

  [[nodiscard]] Vec2 to_screen(Vec3 view) const {
    return middle_ + Vec2{view.x, view.y} * (orthographic_ ? focal_ : focal_ / view.z);
  }

  /// Positive if a plane in view space faces the eye, negative if it faces away, and near 0 if it is seen edge on.
  [[nodiscard]] double facing(Vec3 point, Vec3 normal) const { return orthographic_ ? -normal.z : -dot(normal, point); }

  [[nodiscard]] DepthField depth_field(Vec3 point, Vec3 normal) const;

  /// Planes in the input's coordinates that face inwards, a little wider than the picture.
  [[nodiscard]] std::array<Plane, 5> frustum() const;

 private:
  int width_;
  int height_;
  bool orthographic_;
  Vec3 eye_;
  Vec3 ahead_;
  Vec3 right_;
  Vec3 down_;
  double scale_;
  double focal_;
  Vec2 middle_;
};

}  // namespace partita::draw
