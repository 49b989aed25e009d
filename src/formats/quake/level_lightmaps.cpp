#include "formats/quake/level_lightmaps.h"

#include "base/files.h"
#include "base/paths.h"
#include "light/atlas.h"
#include "partita/error.h"
#include "partita/image.h"

namespace partita::quake {
namespace {

/// Empty if the light is grey.
std::vector<std::uint8_t> colors_of_light(const std::filesystem::path& path, const Bsp& bsp, const Context& context) {
  const std::filesystem::path lit = std::filesystem::path(path).replace_extension(".lit");
  if (!path.empty() && is_file(lit)) {
    const Buffer<char> bytes = read_file(lit);
    if (bytes.size() == kLitHeader.size() + 3 * bsp.lighting.size() && std::string_view(bytes.data(), 8) == kLitHeader)
      return {bytes.begin() + kLitHeader.size(), bytes.end()};
    context.warn(located_message(lit, "", "it does not fit the level, so it is passed over; light the level again"));
  }
  const auto lump = bsp.extensions.find("RGBLIGHTING");
  const bool fits = lump != bsp.extensions.end() && lump->second.size() == 3 * bsp.lighting.size();
  return fits ? lump->second : std::vector<std::uint8_t>();
}

std::array<bool, 256> styles_that_start_off(std::span<const Entity> entities) {
  constexpr std::uint8_t kFirstSwitched = 32;
  std::array<bool, 256> is_off{};
  for (const Entity& entity : entities) {
    const auto byte_at = [&](std::string_view key) {
      const std::string_view text = entity.value_of(key);
      int value = 0;
      std::from_chars(text.data(), text.data() + text.size(), value);
      return static_cast<std::uint8_t>(value);
    };
    if (entity.value_of("classname").starts_with("light") && byte_at("style") >= kFirstSwitched)
      is_off[byte_at("style")] = (byte_at("spawnflags") & 1) != 0;
  }
  return is_off;
}

/// None if the face is dark, or its luxels are not all in the level.
std::optional<Chart> chart_of_face(const Bsp& bsp, const PlacedFace& placed) {
  const BspFace& face = bsp.faces[placed.face];
  const Box luxels = luxel_bounds(bsp, face);
  const Vec3 size = luxels.size() + Vec3{1, 1, 0};
  const auto layers = static_cast<double>(std::ranges::find(face.styles, 255) - face.styles.begin());
  const Vec3 across = bsp.texinfos[face.texinfo].axes[0].direction.as<double>() * (1 / 16.0);
  const Vec3 down = bsp.texinfos[face.texinfo].axes[1].direction.as<double>() * (1 / 16.0);
  const Vec3 area = cross(across, down);
  const Vec3 origin = (cross(down, area) * (luxels.min.x - bsp.texinfos[face.texinfo].axes[0].offset / 16) +
                       cross(area, across) * (luxels.min.y - bsp.texinfos[face.texinfo].axes[1].offset / 16)) *
                          (1 / dot(area, area)) +
                      placed.origin;
  if (face.light_offset < 0 || layers == 0 || !is_finite(origin) ||
      face.light_offset + layers * size.x * size.y > static_cast<double>(bsp.lighting.size()))
    return std::nullopt;
  return Chart{.origin = origin,
               .across = across.as<float>(),
               .down = down.as<float>(),
               .width = static_cast<std::uint32_t>(size.x),
               .height = static_cast<std::uint32_t>(size.y)};
}

}  // namespace

Lightmaps level_lightmaps(const std::filesystem::path& path, const Bsp& bsp, std::span<const Entity> entities,
                          std::span<const PlacedFace> faces, const Context& context) {
  if (bsp.lighting.empty()) return {};
  // The first chart is dark.
  Lightmaps lightmaps{.info = {.brightest = kBrightestLuxel, .luxel_size = 16}, .charts = {Chart{}}};
  const BspFace dark;
  std::vector<const BspFace*> owners = {&dark};
  for (const PlacedFace& placed : faces) {
    const BspFace& face = bsp.faces[placed.face];
    std::uint32_t& number = lightmaps.face_charts.emplace_back((bsp.texinfos[face.texinfo].flags & 1) != 0 ? kNone : 0);
    const std::optional<Chart> chart = number == kNone ? std::nullopt : chart_of_face(bsp, placed);
    if (!chart) continue;
    number = static_cast<std::uint32_t>(owners.size());
    lightmaps.charts.push_back(*chart);
    owners.push_back(&face);
  }
  lighting::place_charts(lightmaps);
  if (std::uint64_t{lightmaps.info.width} * lightmaps.info.height > kMaxTexels)
    throw Error(path, "", "its lightmaps are too large to draw");

  const std::vector<std::uint8_t> colors = colors_of_light(path, bsp, context);
  const std::array<bool, 256> is_off = styles_that_start_off(entities);
  lighting::paint_charts(lightmaps, [&](std::size_t index, std::size_t x, std::size_t y) {
    const Chart& chart = lightmaps.charts[index];
    std::size_t luxel = static_cast<std::size_t>(owners[index]->light_offset) + y * chart.width + x;
    Vector3<int> sum;
    for (const std::uint8_t style : owners[index]->styles) {
      if (style == 255) break;
      for (int channel = 0; channel < 3 && !is_off[style]; ++channel)
        sum[channel] =
            std::min(sum[channel] + (colors.empty() ? bsp.lighting[luxel] : colors[3 * luxel + channel]), 255);
      luxel += std::size_t{chart.width} * chart.height;
    }
    return sum.as<std::uint8_t>();
  });
  return lightmaps;
}

}  // namespace partita::quake
