// A model is seen whole from outside, in three-quarter view, unless a view from inside shows far more.
#include "draw/camera.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "draw/framing.h"
#include "draw/glance.h"
#include "draw/stand_in.h"
#include "partita/error.h"

namespace partita::draw {
namespace {

constexpr double kOutsideFieldOfView = 30;
constexpr double kInsideFieldOfView = 60;
constexpr double kOutsideElevation = 30;
constexpr std::array<double, 4> kOutsideAzimuths{35, -35, 145, -145};
/// How many times the variety of the outside a view from inside must have.
constexpr double kInsideAdvantage = 5;
/// A view that fills less of the picture than this sees a flat model nearly edge on.
constexpr double kEnoughCovered = 0.15;
/// Past this many model sizes, doubles cannot tell the model's parts apart.
constexpr double kFarthest = 1e12;

// Trials ignore the picture's shape and lens, so that changing those keeps the viewpoint.
constexpr double kTrialAspect = 1.6;
// Many eyes are tried on a rough stand-in, and the best few on a fine one.
constexpr int kInsideEyes = 128;
constexpr std::size_t kFinalists = 8;
constexpr std::size_t kRoughPolygons = 1500;
constexpr std::size_t kFinePolygons = 30000;
constexpr std::uint32_t kRoughRows = 16;
constexpr std::uint32_t kFineRows = 48;

void check(const Camera& camera, const Box& box) {
  for (const std::optional<Vec3>& point : {camera.eye, camera.target}) {
    if (!point) continue;
    if (!is_finite(*point)) throw Error("the camera's eye and target must be finite");
    if (!box.empty() && !(length((*point - box.center()) * (1 / model_size(box))) < kFarthest)) {
      throw Error(
          fmt::format("the camera's eye and target must be within {:g} times the model's size of it", kFarthest));
    }
  }
  if (camera.eye && camera.eye == camera.target) throw Error("the camera's eye and target are the same point");
  if (camera.field_of_view && !(*camera.field_of_view > 0 && *camera.field_of_view < 180)) {
    throw Error(fmt::format("the field of view must be between 0 and 180 degrees, not {}", *camera.field_of_view));
  }
}

/// An even spread of numbers in [0, 1).
double halton(int index, int base) {
  double value = 0;
  for (double weight = 1.0 / base; index > 0; index /= base, weight /= base) value += weight * (index % base);
  return value;
}

class CameraChooser {
 public:
  CameraChooser(const Polygons& polygons, const Camera& given, double aspect)
      : polygons_(polygons), given_(given), aspect_(aspect), box_(polygons.box()), size_(model_size(box_)) {}

  [[nodiscard]] Camera choose(bool may_go_inside) const {
    if (given_.eye && given_.target) return aimed(*given_.eye, *given_.target);
    if (box_.empty()) {
      const Vec3 known = given_.eye.value_or(given_.target.value_or(Vec3{}));
      const Vec3 step{0, 0, 1 + std::abs(known.z)};
      return given_.eye ? aimed(known, known - step) : aimed(known + step, known);
    }
    if (given_.eye && !is_inside(*given_.eye)) return aimed(*given_.eye, box_.center());

    const StandIn fine(polygons_, kFinePolygons);
    if (given_.eye) return aimed(best_of(views_from(*given_.eye), fine, 1, kFineRows)[0].camera);

    const StandIn rough(fine, kRoughPolygons);
    const Vec3 side = best_side(rough);
    const bool stays_outside = given_.orthographic || !may_go_inside;
    if (const std::optional<Judged> inside = stays_outside ? std::nullopt : best_interior(rough, fine)) {
      const Glance outside = glance_from(side, fine);
      if (inside->seen.variety > kInsideAdvantage * outside.variety * outside.fronts) return aimed(inside->camera);
    }
    Camera camera = given_;
    camera.field_of_view = given_.field_of_view.value_or(kOutsideFieldOfView);
    return framed(polygons_, camera, side, aspect_);
  }

 private:
  struct Judged {
    Camera camera;
    Glance seen;
  };

  static bool is_interior(const Glance& seen) { return seen.covered > 0.75 && seen.fronts > 0.6; }
  static double looks_good(const Glance& seen) {
    return seen.variety * seen.depth * std::pow(seen.covered, 4) * std::pow(0.1 + seen.fronts, 2);
  }

  /// The first of equals comes first.
  static std::vector<Judged> best_of(const std::vector<Camera>& cameras, const Polygons& model, std::size_t count,
                                     std::uint32_t rows) {
    std::vector<Judged> judged(cameras.size());
    parallel_each(cameras.size(), 1, [&](std::size_t i) {
      judged[i] = {cameras[i], glance(model, cameras[i], kTrialAspect, rows)};
    });
    std::ranges::stable_sort(judged, std::greater{}, [&](const Judged& view) { return looks_good(view.seen); });
    judged.resize(std::min(count, judged.size()));
    return judged;
  }

  [[nodiscard]] bool is_inside(Vec3 point) const {
    Box with_point = box_;
    with_point.add(point);
    return with_point == box_;
  }

  /// An azimuth of 0 is the side that a model's front is on by custom, and 90 is +x.
  [[nodiscard]] Vec3 direction(double azimuth, double elevation) const {
    const Vec3 up = up_vector(given_.up);
    const Vec3 right{1, 0, 0};
    const Vec3 level = cross(right, up) * std::cos(radians(azimuth)) + right * std::sin(radians(azimuth));
    return level * std::cos(radians(elevation)) + up * std::sin(radians(elevation));
  }

  /// From outside, the field of view is just wide enough for the model.
  [[nodiscard]] Camera aimed(Vec3 eye, Vec3 target) const {
    Camera camera = given_;
    camera.eye = eye;
    camera.target = target;
    if (!camera.field_of_view) camera.field_of_view = field_of_view_for(box_, camera, aspect_, kInsideFieldOfView);
    return camera;
  }

  [[nodiscard]] Camera aimed(const Camera& trial) const { return aimed(*trial.eye, *trial.target); }

  [[nodiscard]] Glance glance_from(Vec3 side, const Polygons& model) const {
    const Camera camera{.field_of_view = kOutsideFieldOfView, .up = given_.up};
    return glance(model, framed(model, camera, side, kTrialAspect), kTrialAspect, kFineRows);
  }

  /// The front right, unless another corner shows twice as much.
  [[nodiscard]] Vec3 best_side(const Polygons& model) const {
    const auto side_at = [&](double azimuth) { return direction(azimuth, kOutsideElevation); };
    std::array<double, kOutsideAzimuths.size()> scores{};
    std::ranges::transform(kOutsideAzimuths, scores.begin(), [&](double azimuth) {
      const Glance seen = glance_from(side_at(azimuth), model);
      return seen.variety * (0.1 + seen.fronts) * std::min(seen.covered, kEnoughCovered);
    });
    scores[0] *= 2;
    return side_at(kOutsideAzimuths[std::ranges::max_element(scores) - scores.begin()]);
  }

  /// None if no eye has the fronts of faces before it and some of the model behind it.
  [[nodiscard]] std::optional<Judged> best_interior(const Polygons& rough, const Polygons& fine) const {
    std::vector<Camera> finalists;
    for (const Judged& view : best_of(inside_views(), rough, kFinalists, kRoughRows)) {
      if (is_interior(view.seen)) finalists.push_back(view.camera);
    }
    for (const Judged& view : best_of(finalists, fine, kFinalists, kFineRows)) {
      const Vec3 eye = *view.camera.eye;
      const Camera turned_round = inside_view(eye, eye - (*view.camera.target - eye));
      if (is_interior(view.seen) && glance(rough, turned_round, kTrialAspect, kRoughRows).covered > 0.25) return view;
    }
    return std::nullopt;
  }

  [[nodiscard]] Camera inside_view(Vec3 eye, Vec3 target) const { return {eye, target, kInsideFieldOfView, given_.up}; }

  [[nodiscard]] std::vector<Camera> views_from(Vec3 eye) const {
    std::vector<Camera> views;
    if (length(box_.center() - eye) > size_ / 100) views.push_back(inside_view(eye, box_.center()));
    for (int azimuth = 0; azimuth < 360; azimuth += 45) {
      views.push_back(inside_view(eye, eye + direction(azimuth, 0) * (size_ / 2)));
    }
    return views;
  }

  /// Places spread through the box, and along its two level middle lines, which is where halls tend to run.
  [[nodiscard]] std::vector<Vec3> inside_eyes() const {
    const int up = dominant_axis(up_vector(given_.up));
    const auto place = [&](Vec3 share) {
      return box_.min + Vec3{box_.size().x * share.x, box_.size().y * share.y, box_.size().z * share.z};
    };
    std::vector<Vec3> eyes;
    for (int i = 1; i <= kInsideEyes; ++i) {
      Vec3 share{halton(i, 2), halton(i, 3), halton(i, 5)};
      if (i > kInsideEyes / 2) {
        share[0] = share[3 - up] = 0.5;
        share[i % 2 == 0 ? 0 : 3 - up] = halton(i, 3);
        share[up] = 0.1 + 0.5 * halton(i, 5);
      }
      eyes.push_back(place(share));
    }
    return eyes;
  }

  /// Level views across the middle of the model.
  [[nodiscard]] std::vector<Camera> inside_views() const {
    const Vec3 up = up_vector(given_.up);
    std::vector<Camera> views;
    for (const Vec3& eye : inside_eyes()) {
      const Vec3 target = given_.target.value_or(box_.center() + up * dot(eye - box_.center(), up));
      if (length(target - eye) > size_ / 100) views.push_back(inside_view(eye, target));
    }
    return views;
  }

  const Polygons& polygons_;
  Camera given_;
  double aspect_;
  Box box_;
  double size_;
};

}  // namespace

Camera complete_camera(const Polygons& polygons, const Camera& given, double aspect, bool may_go_inside) {
  check(given, polygons.box());
  return CameraChooser(polygons, given, aspect).choose(may_go_inside);
}

}  // namespace partita::draw
