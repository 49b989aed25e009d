#include "partita/runtime/slide.h"

#include <optional>

#include "along.h"

namespace partita {
namespace {

class Slider {
 public:
  Slider(const TreeView& tree, const Body& body, const SlideOptions& options)
      : tree_(tree),
        body_(body),
        blockers_(options.blockers),
        up_(normalized(detail::in_plan(tree, options.up))),
        least_flatness_(std::max(std::cos(options.steepest_ground), 1e-3)),
        skin_(16 * tree.info.tolerance) {}

  [[nodiscard]] Vec3 up() const { return up_; }
  [[nodiscard]] bool is_round() const { return body_.is_round; }
  [[nodiscard]] double skin() const { return skin_; }
  [[nodiscard]] Vec3 level(Vec3 vector) const { return vector - up_ * dot(vector, up_); }
  /// Raised or lowered to run along the ground, with its heading kept.
  [[nodiscard]] Vec3 over(Vec3 motion, Vec3 ground) const {
    return motion - up_ * (dot(motion, ground) / dot(up_, ground));
  }
  [[nodiscard]] bool is_ground(Vec3 normal) const { return dot(normal, up_) >= least_flatness_; }

  /// Moves in a straight line, and stops a skin short of what it meets. `motion` becomes what is left of it.
  Hit advance(Vec3& position, Vec3& motion) const {
    // It looks past the end, or a slow body would creep into its skin and be thrown back.
    const double look = 1 + 2 * skin_ / std::max(length(motion), skin_ / 1024);
    Hit hit = sweep(tree_, body_, {position, position + motion * look}, blockers_);
    double share = hit.fraction;
    if (hit.kind == HitKind::kHit) {
      hit.fraction *= look;
      share = std::clamp(hit.fraction + skin_ / dot(hit.normal, motion), 0.0, 1.0);
      if (share == 1) hit = {};
    }
    position = position + motion * share;
    motion = motion * (1 - share);
    return hit;
  }

  /// The nearest free place, for a body that has sunk a little way into something.
  [[nodiscard]] std::optional<Vec3> freed(Vec3 position) const {
    const double width =
        2 * (body_.is_round
                 ? body_.radius
                 : std::min({body_.half.x, body_.half.y, tree_.info.dimensions == 2 ? body_.half.x : body_.half.z}));
    Vec3 place = position;
    for (std::size_t push = 0; push < kMostLegs; ++push) {
      const Vec3 way = detail::way_out(tree_, body_, place, blockers_);
      place = place + way + normalized(way) * skin_;
      if (length(place - position) > width / 16 + 2 * skin_) break;
      if (!sweep(tree_, body_, {place, place}, blockers_)) return place;
    }
    return {};
  }

  /// Goes on along each surface that it meets, and along the crease between two.
  [[nodiscard]] Slide glide(Vec3 position, Vec3 velocity, Vec3 motion) const {
    Slide result{.position = position, .velocity = velocity};
    std::array<Vec3, kMostLegs> normals;
    Vec3 lift;
    for (std::size_t count = 0; count < kMostLegs;) {
      const Vec3 leg = motion + lift;
      Vec3 rest = leg;
      const Hit hit = advance(result.position, rest);
      if (hit.kind != HitKind::kHit)
        return hit ? Slide{.kind = hit.kind, .position = position, .velocity = velocity} : result;
      result.kind = HitKind::kHit;
      motion = motion * (length(rest) / length(leg));
      // If it was within its skin already, the next leg takes it back out; but not in a gap too narrow for that.
      const double lack = skin_ + hit.fraction * dot(hit.normal, leg);
      lift = count < 2 && lack > skin_ / 4 ? hit.normal * lack : Vec3{};
      (is_ground(hit.normal) ? result.ground_normal : result.wall_normal) = hit.normal;
      normals[count++] = hit.normal;
      motion = deflected(motion, std::span(normals).first(count));
      result.velocity = deflected(result.velocity, std::span(normals).first(count));
      if (motion == Vec3{}) break;
    }
    return result;
  }

  /// Lowers the body onto ground that it touches, or would after a drop of `depth`. Returns the height at which it
  /// does.
  std::optional<double> settle(Slide& slide, double depth) const {
    // On a slant, a skin's gap is a longer way down.
    const double probe = depth + 16 * skin_;
    Vec3 position = slide.position;
    Vec3 motion = up_ * -probe;
    const Hit hit = advance(position, motion);
    if (hit.kind != HitKind::kHit || (hit.fraction * probe - depth) * dot(hit.normal, up_) > 2 * skin_) return {};
    const Vec3 foot =
        slide.position - up_ * (probe * hit.fraction) + body_.farthest_along(body_.is_round ? -hit.normal : -up_);
    const Vec3 normal = is_ground(hit.normal) || !body_.is_round ? hit.normal : face_beyond(foot, hit.normal);
    if (!is_ground(normal)) return {};
    slide.position = position;
    slide.on_ground = true;
    slide.ground_normal = normal;
    return dot(foot, up_);
  }

 private:
  static constexpr std::size_t kMostLegs = 6;

  /// A round body on the edge of a step touches it at any slant. What counts is the face beyond that edge.
  [[nodiscard]] Vec3 face_beyond(Vec3 edge, Vec3 normal) const {
    const Vec3 beyond = edge - normalized(level(normal)) * skin_;
    const Hit below = cast_ray(tree_, {beyond + up_ * (2 * skin_), beyond - up_ * (2 * skin_)}, blockers_);
    return below.kind == HitKind::kHit ? below.normal : normal;
  }

  /// What is left of a motion that may not go into one surface.
  [[nodiscard]] Vec3 along(Vec3 motion, Vec3 normal) const {
    const double into = dot(motion, normal);
    if (into >= 0) return motion;
    if (is_ground(normal)) return over(motion, normal);
    const Vec3 rest = motion - normal * into;
    if (dot(normal, up_) <= 0 || dot(rest, up_) <= std::max(dot(motion, up_), 0.0)) return rest;
    // A steep slope is not climbed.
    const Vec3 wall = normalized(level(normal));
    const Vec3 beside = motion - wall * std::min(dot(motion, wall), 0.0);
    return beside - normal * std::min(dot(beside, normal), 0.0);
  }

  /// The same for several. The last is the one just met.
  [[nodiscard]] Vec3 deflected(Vec3 motion, std::span<const Vec3> normals) const {
    const double slack = 1e-13 * length(motion);
    const auto is_free = [&](Vec3 way) {
      return std::ranges::all_of(normals, [&](Vec3 normal) { return dot(way, normal) >= -slack; });
    };
    if (const Vec3 way = along(motion, normals.back()); is_free(way)) return way;
    for (const Vec3 other : normals.first(normals.size() - 1)) {
      const Vec3 crease = normalized(cross(normals.back(), other));
      // Pieces of one flat surface differ only by rounding, and make no crease.
      if (dot(normals.back(), other) > 1 - 1e-6) return along(motion, normals.back());
      const bool is_on_foot = is_ground(other) || is_ground(normals.back());
      const Vec3 way = crease * dot(crease, is_on_foot ? level(motion) : motion);
      if (way != Vec3{} && is_free(way)) return way;
    }
    return {};
  }

  const TreeView& tree_;
  const Body& body_;
  const RayOptions& blockers_;
  Vec3 up_;
  double least_flatness_;
  double skin_;
};

/// For a body that started on the ground: goes down its slope, over what stopped it, or down a step.
void keep_to_ground(const Slider& slider, Vec3 position, Vec3 velocity, Vec3 motion, double height, Slide& result) {
  Slide start{.position = position};
  const std::optional<double> floor = slider.settle(start, 0);
  if (!floor) return;
  // A round body on the edge of a step would slip off it.
  if (dot(motion, start.ground_normal) > 0 || (slider.is_round() && dot(result.wall_normal, slider.up()) > 0)) {
    Slide downhill = slider.glide(position, velocity, slider.over(motion, start.ground_normal));
    if (slider.settle(downhill, 0)) result = downhill;
  }
  if (height == 0) return;
  if (result.wall_normal != Vec3{}) {
    Vec3 top = position;
    Vec3 rise = slider.up() * (height + slider.skin());
    slider.advance(top, rise);
    Slide raised = slider.glide(top, slider.level(velocity), slider.level(motion));
    const std::optional<double> tread = slider.settle(raised, dot(top - position, slider.up()));
    const double gain = dot(raised.position - result.position, slider.level(motion));
    if (tread && *tread <= *floor + height + slider.skin() && gain > 1e-6 * dot(motion, motion)) {
      result = raised;
      result.kind = HitKind::kHit;
      result.stepped = true;
    }
  }
  if (!result.on_ground) result.stepped = slider.settle(result, height).has_value();
}

/// Rounded up, as a float has it.
constexpr double kRightAngle = 1.5708;

bool are_valid(const SlideOptions& options, Vec3 velocity, double seconds) {
  const Vec3 lengths{options.step_height, seconds, 0};
  return is_valid_point(options.up) && is_valid_point(velocity) && is_valid_point(lengths) &&
         lengths == absolute(lengths) && options.steepest_ground >= 0 && options.steepest_ground <= kRightAngle;
}

}  // namespace

Slide slide(const TreeView& tree, const Body& body, Vec3 position, Vec3 velocity, double seconds,
            const SlideOptions& options) noexcept {
  if (!are_valid(options, velocity, seconds))
    return {.kind = HitKind::kInvalid, .position = position, .velocity = velocity};
  const Slider slider(tree, body, options);
  const Vec3 up = slider.up();
  const Vec3 motion = detail::in_plan(tree, velocity * seconds);
  Slide result = slider.glide(position, velocity, motion);
  if (const std::optional<Vec3> free = result.kind == HitKind::kStartSolid ? slider.freed(position) : std::nullopt) {
    position = *free;
    result = slider.glide(position, velocity, motion);
  }
  if (result.kind > HitKind::kHit || up == Vec3{}) return result;

  if (dot(velocity, up) <= 0) {
    slider.settle(result, 0);
    const bool is_hindered = result.wall_normal != Vec3{} || !result.on_ground;
    if (is_hindered) keep_to_ground(slider, position, velocity, motion, options.step_height, result);
  }
  if (result.on_ground) result.velocity = slider.level(result.velocity);
  return result;
}

}  // namespace partita
