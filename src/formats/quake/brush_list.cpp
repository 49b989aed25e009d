#include "formats/quake/brush_list.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/binary.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

bool is_slanted(const Plane& plane) {
  const Vec3 normal = plane.normal;
  return std::ranges::count(std::array{normal.x, normal.y, normal.z}, 0.0) < 2;
}

std::uint16_t slanted_sides(const ListedBrush& brush) {
  constexpr std::uint16_t kMostSides = 0xffff;
  const auto count = std::ranges::count_if(brush.planes, is_slanted);
  if (count > kMostSides) {
    throw Error(
        fmt::format("a brush has {} sides, and a brush list holds {}; leave out -wrbrushes", count, kMostSides));
  }
  return static_cast<std::uint16_t>(count);
}

}  // namespace

void store_brush_list(Bsp& bsp, std::span<const std::vector<ListedBrush>> brushes_of_model) {
  constexpr std::uint32_t kVersion = 1;
  std::string lump;
  for (std::uint32_t model = 0; model < brushes_of_model.size(); ++model) {
    const std::vector<ListedBrush>& brushes = brushes_of_model[model];
    if (brushes.empty()) continue;
    std::uint32_t sides = 0;
    for (const ListedBrush& brush : brushes) sides += slanted_sides(brush);
    put(lump, kVersion, model, static_cast<std::uint32_t>(brushes.size()), sides);
    for (const ListedBrush& brush : brushes) {
      put(lump, brush.box.min.as<float>(), brush.box.max.as<float>(), static_cast<std::int16_t>(brush.contents),
          slanted_sides(brush));
      for (const Plane& plane : brush.planes) {
        if (is_slanted(plane)) put(lump, plane.normal.as<float>(), static_cast<float>(-plane.offset));
      }
    }
  }
  bsp.extensions["BRUSHLIST"].assign(lump.begin(), lump.end());
}

}  // namespace partita::quake
