#include "light/coarse.h"

namespace partita::lighting {
namespace {

/// A row or a column of coarse luxels, in fine ones.
struct CoarseLine {
  CoarseLine(std::uint32_t coarse, std::uint32_t fine) : count(coarse), step((fine - 1.0) / coarse) {}

  struct Blend {
    std::uint32_t before;
    std::uint32_t after;
    float share;
  };

  /// Past the ends, the slope goes on, so that neighbouring surfaces nearly meet.
  [[nodiscard]] Blend blend_at(std::uint32_t fine) const {
    if (count == 1) return {0, 0, 0};
    const double place = fine / step - 0.5;
    const auto before = static_cast<std::uint32_t>(std::clamp(place, 0.0, count - 2.0));
    return {before, before + 1, static_cast<float>(place - before)};
  }

  std::uint32_t count;
  double step;
};

}  // namespace

LuxelGrid coarsened(const LuxelGrid& grid, std::uint32_t coarseness) {
  if (grid.size() <= 1 || coarseness == 1) return grid;
  const auto line_of = [&](std::uint32_t size) {
    return CoarseLine(std::max((size + coarseness - 2) / coarseness, 1U), size);
  };
  const CoarseLine row = line_of(grid.width);
  const CoarseLine column = line_of(grid.height);
  return {grid.at(row.step / 2, column.step / 2), grid.across * std::max(row.step, 1.0),
          grid.down * std::max(column.step, 1.0), row.count, column.count};
}

std::vector<Rgb> enlarged(std::span<const Rgb> luxels, const LuxelGrid& coarse, const LuxelGrid& fine) {
  if (coarse.size() == fine.size()) return {luxels.begin(), luxels.end()};
  std::vector<Rgb> result;
  result.reserve(fine.size());
  const auto mixed = [](Rgb a, Rgb b, float share) { return a + (b - a) * share; };
  for (std::uint32_t y = 0; y < fine.height; ++y) {
    const CoarseLine::Blend down = CoarseLine(coarse.height, fine.height).blend_at(y);
    const Rgb* top = &luxels[std::size_t{down.before} * coarse.width];
    const Rgb* bottom = &luxels[std::size_t{down.after} * coarse.width];
    for (std::uint32_t x = 0; x < fine.width; ++x) {
      const CoarseLine::Blend right = CoarseLine(coarse.width, fine.width).blend_at(x);
      result.push_back(mixed(mixed(top[right.before], top[right.after], right.share),
                             mixed(bottom[right.before], bottom[right.after], right.share), down.share));
    }
  }
  return result;
}

}  // namespace partita::lighting
