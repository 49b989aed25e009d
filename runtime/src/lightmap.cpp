#include "partita/runtime/lightmap.h"

#include "validate.h"

namespace partita {
namespace {

/// Not a number gives 0.
Vec2 kept_within(const Chart& chart, Vec2 place) {
  return {std::min(chart.width - 1.0, std::max(0.0, place.x)), std::min(chart.height - 1.0, std::max(0.0, place.y))};
}

std::array<float, 256> light_of_each_byte() {
  std::array<float, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    const double coded = static_cast<double>(byte) / 255;
    table[byte] = static_cast<float>(coded <= 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4));
  }
  return table;
}

}  // namespace

const Chart* chart_of(const LightmapView& lightmaps, std::uint32_t face) noexcept {
  if (face >= lightmaps.face_charts.size() || lightmaps.face_charts[face] == kNone) return nullptr;
  return &lightmaps.charts[lightmaps.face_charts[face]];
}

Vec2f lightmap_coords(const LightmapView& lightmaps, std::uint32_t face, Vec3 point) noexcept {
  const Chart* chart = chart_of(lightmaps, face);
  if (chart == nullptr) return {};
  const Vec2 place = chart->place_of(point);
  return {static_cast<float>((chart->left + 0.5 + place.x) / lightmaps.info[0].width),
          static_cast<float>((chart->top + 0.5 + place.y) / lightmaps.info[0].height)};
}

Vec3f light_at(const LightmapView& lightmaps, std::uint32_t face, Vec3 point) noexcept {
  const Chart* chart = chart_of(lightmaps, face);
  return chart == nullptr ? Vec3f{1, 1, 1} : light_at(lightmaps, *chart, chart->place_of(point));
}

Vec3f light_at(const LightmapView& lightmaps, const Chart& chart, Vec2 place) noexcept {
  static const std::array<float, 256> table = light_of_each_byte();
  place = kept_within(chart, place);
  const auto x = static_cast<std::uint32_t>(place.x);
  const auto y = static_cast<std::uint32_t>(place.y);
  const auto mixed = [](Vec3f a, Vec3f b, double share) { return a + (b - a) * static_cast<float>(share); };
  const auto along = [&](std::size_t row) {
    const std::uint8_t* left = &lightmaps.luxels[3 * ((chart.top + row) * lightmaps.info[0].width + chart.left + x)];
    const std::uint8_t* right = x + 1 < chart.width ? left + 3 : left;
    return mixed({table[left[0]], table[left[1]], table[left[2]]}, {table[right[0]], table[right[1]], table[right[2]]},
                 place.x - x);
  };
  return mixed(along(y), along(std::min(y + 1, chart.height - 1)), place.y - y) * lightmaps.info[0].brightest;
}

PbspFault check_lightmaps(const LightmapView& lightmaps, std::size_t face_count) noexcept {
  using detail::kWrongCount;
  if (lightmaps.empty() && lightmaps.luxels.empty() && lightmaps.charts.empty() && lightmaps.face_charts.empty())
    return {};
  if (lightmaps.info.size() != 1) return {kWrongCount, "atlas"};
  const LightmapInfo& info = lightmaps.info[0];
  if (!std::isfinite(info.brightest) || !std::isfinite(info.luxel_size)) return {detail::kNotFinite, "atlas"};
  if (lightmaps.luxels.size() % 3 != 0 || lightmaps.luxels.size() / 3 != std::uint64_t{info.width} * info.height)
    return {kWrongCount, "luxels"};
  if (lightmaps.face_charts.size() != face_count) return {kWrongCount, "facechar"};
  const auto judge_chart = [&](const Chart& chart, std::size_t) -> const char* {
    if (!is_finite(chart.origin) || !is_finite(chart.across) || !is_finite(chart.down)) return detail::kNotFinite;
    const bool fits = chart.width > 0 && std::uint64_t{chart.left} + chart.width <= info.width && chart.height > 0 &&
                      std::uint64_t{chart.top} + chart.height <= info.height;
    return fits ? nullptr : "it is not within the atlas";
  };
  if (const PbspFault fault = detail::first_fault("charts", lightmaps.charts, judge_chart)) return fault;
  return detail::first_fault("facechar", lightmaps.face_charts, [&](std::uint32_t chart, std::size_t) {
    return chart == kNone || chart < lightmaps.charts.size() ? nullptr : "its chart is out of range";
  });
}

bool is_sound(const Light& light) noexcept {
  return light.kind <= LightKind::kDirectional && is_finite(light.position) && is_finite(light.direction) &&
         is_finite(light.intensity) && is_finite(Vec3f{light.inner_cone, light.outer_cone, light.range});
}

}  // namespace partita
