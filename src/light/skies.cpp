#include "light/skies.h"

#include <numbers>

namespace partita::lighting {
namespace {

constexpr double kWholeTurn = 2 * std::numbers::pi;

Sun share_of(const Sun& whole, double tilt, double turn, std::uint32_t count) {
  const Vec3 right = perpendicular_to(whole.direction);
  Sun part = whole;
  part.direction = whole.direction * std::cos(tilt) +
                   (right * std::cos(turn) + cross(whole.direction, right) * std::sin(turn)) * std::sin(tilt);
  part.color = whole.color * (1.0F / static_cast<float>(count));
  part.is_soft = true;
  return part;
}

}  // namespace

void add_wide_sun(Sun sun, double radius, std::uint32_t count, std::vector<Sun>& suns) {
  if (radius <= 0 || count <= 1) return suns.push_back(sun);
  for (std::uint32_t i = 0; i < count; ++i)
    suns.push_back(share_of(sun, radius * std::sqrt((i + 0.5) / count), kWholeTurn * std::numbers::phi * i, count));
}

void add_dome(Sun sun, std::uint32_t count, std::vector<Sun>& suns) {
  const auto rings = static_cast<std::uint32_t>(std::max(std::round(std::sqrt(count / 4.0)), 1.0));
  const std::uint32_t in_a_ring = 4 * rings;
  const std::uint32_t total = rings * in_a_ring + 1;
  for (std::uint32_t ring = 0; ring < rings; ++ring) {
    const double tilt = kWholeTurn / 4 * (1 - (ring + 0.5) / (rings + 1));
    for (std::uint32_t i = 0; i < in_a_ring; ++i)
      suns.push_back(share_of(sun, tilt, kWholeTurn * (i + 1.0 * ring / rings) / in_a_ring, total));
  }
  suns.push_back(share_of(sun, 0, 0, total));
}

}  // namespace partita::lighting
