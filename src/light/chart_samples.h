// Where light is measured for each luxel of a chart.
#pragma once

#include "light/charts.h"
#include "light/samples.h"

namespace partita::lighting {

/// Each list has an entry for each luxel, row by row.
struct ChartSamples {
  /// Those that no surface needs are not live.
  std::vector<Sample> samples;
  /// The surface that it belongs to, or kNone.
  std::vector<std::uint32_t> owners;
  /// Bit 0: it sees the next in its row. Bit 1: in its column.
  std::vector<std::uint8_t> links;
};

ChartSamples sample_chart(const Scene& scene, const Tracer& tracer, const Chart& chart,
                          std::span<const std::uint32_t> members);

}  // namespace partita::lighting
