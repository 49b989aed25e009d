// The size of an atlas, and its bytes.
#include <fmt/format.h>

#include "base/srgb.h"
#include "light/atlas.h"
#include "partita/error.h"
#include "pipelines/bake/mesh_light.h"

namespace partita::baking {
namespace {

using lighting::Charting;
using lighting::ChartLight;

Vector3<std::uint8_t> coded_light(Vec3 share) {
  share = lighting::held_under(share, 1.0);
  const auto byte = [](double linear) { return std::lround(255 * srgb_from_linear(std::max(0.0, linear))); };
  return Vector3<long>{byte(share.x), byte(share.y), byte(share.z)}.as<std::uint8_t>();
}

}  // namespace

Charting charts_for(const PiecesToLight& pieces, const LitSurfaces& lit, double given, double usual) {
  // Every GPU takes the first, and the second is as much as most do.
  constexpr std::uint32_t kUsualSide = 4096;
  constexpr std::uint32_t kLongestSide = 16384;
  constexpr double kMostLuxels = 1 << 26;
  const auto charts_at = [&](double size) {
    Charting charting;
    const bool may_fit = lit.area / (size * size) <= kMostLuxels && lit.diagonal / size <= kLongestSide;
    if (may_fit) charting = lighting::make_charts(lit.surfaces, pieces.faces, pieces.face_count, size);
    const LightmapInfo& info = charting.lightmaps.info;
    if (!may_fit || std::max(info.width, info.height) > kLongestSide || 1.0 * info.width * info.height > kMostLuxels)
      throw Error(fmt::format("luxels of {:.3g} would not fit in an atlas; give a larger luxel size", size));
    return charting;
  };
  if (given > 0) return charts_at(given);
  double size = std::max({usual, std::sqrt(lit.area) * 2 / kUsualSide, lit.diagonal / kUsualSide, 1e-20});
  for (int tries = 1;; ++tries, size *= 1.5) {
    Charting charting = charts_at(size);
    if (tries == 3 || std::max(charting.lightmaps.info.width, charting.lightmaps.info.height) <= kUsualSide)
      return charting;
  }
}

Lightmaps painted(Lightmaps layout, std::span<const ChartLight> charts, double exposure, float brightest, Vec3 middle) {
  if (charts.empty()) return {};
  layout.info.brightest = brightest;
  lighting::paint_charts(layout, [&](std::size_t chart, std::size_t x, std::size_t y) {
    return coded_light(charts[chart].luxels[y * layout.charts[chart].width + x].as<double>() * (exposure / brightest));
  });
  for (Chart& chart : layout.charts) chart.origin = chart.origin + middle;
  return layout;
}

}  // namespace partita::baking
