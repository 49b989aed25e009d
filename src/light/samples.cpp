#include "light/samples.h"

#include "light/outlines.h"

namespace partita::lighting {

Sampler::Sampler(const Scene& scene, const Tracer& tracer, const Surface& surface)
    : scene_(scene),
      tracer_(tracer),
      surface_(surface),
      inner_(surface.corners),
      inner_edges_(sides_round(surface.corners, surface.normal, -scene.lift / 2)) {
  std::erase_if(inner_edges_, [](const Plane& edge) { return edge.normal == Vec3{}; });
  for (const Plane& edge : inner_edges_) keep_in_front(inner_, edge);
  if (!inner_.empty()) return;
  // A sliver is sampled along its middle.
  const Vec3 middle = mean_of(surface.corners);
  const Vec3 along =
      normalized(std::ranges::max(surface.corners, {}, [&](Vec3 at) { return length(at - middle); }) - middle);
  for (const Vec3 corner : surface.corners) inner_.push_back(middle + along * (0.9 * dot(corner - middle, along)));
}

Vec3 Sampler::nearest_inside(Vec3 point) const {
  if (std::ranges::all_of(inner_edges_, [&](const Plane& edge) { return edge.distance(point) >= 0; })) return point;
  Vec3 nearest = inner_[0];
  Vec3 last = inner_.back();
  for (const Vec3 corner : inner_) {
    const Vec3 edge = corner - last;
    const Vec3 foot = last + edge * std::clamp(dot(point - last, edge) / (dot(edge, edge) + 1e-300), 0.0, 1.0);
    if (dot(foot - point, foot - point) < dot(nearest - point, nearest - point)) nearest = foot;
    last = corner;
  }
  return nearest;
}

/// By mean value weights (Floater 2003), which are smooth inside and linear along each edge.
Vec3 Sampler::normal_at(Vec3 point) const {
  if (surface_.corner_normals.empty()) return surface_.normal;
  Vec3 sum;
  for (std::size_t i = 0; i < surface_.corners.size(); ++i) {
    const std::size_t next = (i + 1) % surface_.corners.size();
    const Vec3 a = surface_.corners[i] - point;
    const Vec3 b = surface_.corners[next] - point;
    const double half_tangent = length(cross(a, b)) / std::max(length(a) * length(b) + dot(a, b), 1e-300);
    sum = sum + (surface_.corner_normals[i] * (1 / length(a)) + surface_.corner_normals[next] * (1 / length(b))) *
                    half_tangent;
  }
  return is_finite(normalized(sum)) && dot(sum, surface_.normal) > 0 ? normalized(sum) : surface_.normal;
}

/// Each is moved from the nearest of those given, in its plane. One that would pass through a wall is not live.
std::vector<Sample> Sampler::near_given(std::span<const Vec2> places) const {
  const LuxelGrid& grid = surface_.grid;
  std::vector<Sample> samples;
  std::vector<LightRay> ways;
  for (const Vec2 place : places) {
    const Vec2 luxel{std::round(place.x), std::round(place.y)};
    Sample& sample = samples.emplace_back(surface_.samples[static_cast<std::size_t>(luxel.y * grid.width + luxel.x)]);
    const Vec3f step = (grid.at(place.x, place.y) - grid.at(luxel.x, luxel.y)).as<float>();
    ways.push_back({sample.position, step - sample.normal * dot(step, sample.normal)});
    sample.position = sample.position + ways.back().direction;
  }
  tracer_.find_any(ways, {surface_.group, surface_.channels});
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i].is_live = samples[i].is_live && ways[i].hit == kNone;
  return samples;
}

std::vector<Sample> Sampler::samples_at(std::span<const Vec2> places) const {
  if (surface_.samples != nullptr) return near_given(places);
  const LuxelGrid& grid = surface_.grid;
  const Vec3 lift = surface_.normal * scene_.lift;
  const double farthest = std::max(length(grid.across + grid.down), length(grid.across - grid.down)) + scene_.lift;
  std::vector<Sample> samples(places.size());
  std::vector<std::size_t> strays;
  // For each stray: is the way there clear, and is there a surface beneath?
  std::vector<LightRay> ways;
  std::vector<LightRay> drops;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Vec3 wanted = grid.at(places[i].x, places[i].y);
    const Vec3 home = nearest_inside(wanted);
    const double distance = length(wanted - home);
    samples[i] = {(home + lift).as<float>(), normal_at(home).as<float>(), distance <= farthest};
    if (distance == 0 || !samples[i].is_live) continue;
    const Vec3 out = (wanted - home) * (1 / distance);
    strays.push_back(i);
    ways.push_back({samples[i].position, out.as<float>(), static_cast<float>(distance + scene_.lift / 4)});
    drops.push_back({(wanted + lift + out * (scene_.lift / 4)).as<float>(), (-lift).as<float>(), 1.5F});
  }
  tracer_.find_any(ways, {surface_.group, surface_.channels});
  const bool floats = surface_.shadow.kind == Shadow::kNoShadow;
  if (!floats) tracer_.find_nearest(drops, {surface_.group, surface_.channels});
  for (std::size_t i = 0; i < strays.size(); ++i) {
    const Vec3 stray = grid.at(places[strays[i]].x, places[strays[i]].y) + lift;
    const bool can_stay = ways[i].hit == kNone && (floats || drops[i].hit != kNone);
    if (!can_stay || (scene_.is_buried && scene_.is_buried(surface_, stray))) continue;
    samples[strays[i]].position = stray.as<float>();
    samples[strays[i]].neighbor = drops[i].hit;
  }
  for (Sample& sample : samples) {
    if (sample.is_live && sample.neighbor == kNone && scene_.is_buried)
      sample.is_live = !scene_.is_buried(surface_, sample.position.as<double>());
  }
  return samples;
}

std::vector<Sample> Sampler::all_samples() const {
  if (surface_.samples != nullptr) return {surface_.samples, surface_.samples + surface_.grid.size()};
  if (surface_.is_probe()) return {{surface_.corners[0].as<float>(), {0, 0, 1}, true}};
  std::vector<Vec2> places;
  places.reserve(surface_.grid.size());
  for (std::uint32_t y = 0; y < surface_.grid.height; ++y) {
    for (std::uint32_t x = 0; x < surface_.grid.width; ++x) places.push_back({1.0 * x, 1.0 * y});
  }
  return samples_at(places);
}

std::vector<Surround> surrounds_of(const LuxelGrid& grid, std::uint32_t stride) {
  const Strided columns{grid.width, stride};
  const Strided rows{grid.height, stride};
  std::vector<Surround> all;
  all.reserve(grid.size());
  for (std::uint32_t y = 0; y < grid.height; ++y) {
    const std::uint32_t top = rows.before(y) * grid.width;
    const std::uint32_t bottom = rows.after(y) * grid.width;
    const float down = rows.share(y);
    for (std::uint32_t x = 0; x < grid.width; ++x) {
      const float right = columns.share(x);
      all.push_back(
          {{top + columns.before(x), top + columns.after(x), bottom + columns.before(x), bottom + columns.after(x)},
           {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down}});
    }
  }
  return all;
}

}  // namespace partita::lighting
