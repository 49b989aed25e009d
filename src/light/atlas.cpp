#include "light/atlas.h"

#include <numeric>

#include "base/parallel.h"

namespace partita::lighting {

// In rows, tallest first. There are many charts of each height, so little is wasted.
void place_charts(Lightmaps& lightmaps) {
  constexpr std::uint32_t kBlock = 4;  // Of compressed textures.
  const auto rounded_up = [](std::uint32_t size) { return (size + kBlock - 1) / kBlock * kBlock; };
  std::vector<Chart*> order;
  double area = 0;
  std::uint32_t width = 0;
  for (Chart& chart : lightmaps.charts) {
    order.push_back(&chart);
    area += (chart.width + 2.0) * (chart.height + 2.0);
    width = std::max(width, chart.width + 2);
  }
  width = rounded_up(std::max(width, static_cast<std::uint32_t>(std::sqrt(area * 1.1))));
  std::ranges::stable_sort(order, std::greater(), [](const Chart* chart) { return chart->height; });
  std::uint32_t left = width;
  std::uint32_t top = 0;
  std::uint32_t bottom = 0;
  for (Chart* chart : order) {
    if (left + chart->width + 2 > width) {
      left = 0;
      top = std::exchange(bottom, bottom + chart->height + 2);
    }
    chart->left = std::exchange(left, left + chart->width + 2) + 1;
    chart->top = top + 1;
  }
  lightmaps.info.width = width;
  lightmaps.info.height = rounded_up(bottom);
}

void paint_charts(Lightmaps& lightmaps,
                  const std::function<Vector3<std::uint8_t>(std::size_t, std::uint32_t, std::uint32_t)>& color_at) {
  const std::size_t width = lightmaps.info.width;
  lightmaps.luxels.assign(3 * width * lightmaps.info.height, 0);
  parallel_each(lightmaps.charts.size(), 16, [&](std::size_t index) {
    const Chart& chart = lightmaps.charts[index];
    for (std::uint32_t y = 0; y < chart.height + 2; ++y) {
      std::uint8_t* byte = &lightmaps.luxels[3 * ((chart.top - 1 + y) * width + chart.left - 1)];
      for (std::uint32_t x = 0; x < chart.width + 2; ++x) {
        const auto color = color_at(index, std::clamp(x, 1U, chart.width) - 1, std::clamp(y, 1U, chart.height) - 1);
        for (int channel = 0; channel < 3; ++channel) *byte++ = color[channel];
      }
    }
  });
}

}  // namespace partita::lighting
