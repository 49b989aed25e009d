#include "draw/develop.h"

#include <cmath>
#include <numeric>

#include "base/srgb.h"

namespace partita::draw {
namespace {

/// Fine enough that no byte is skipped in the darks, where sRGB is steepest.
constexpr int kLinearLevels = 8192;
using SrgbTable = std::array<std::uint8_t, kLinearLevels + 1>;

const SrgbTable& srgb_table() {
  static const SrgbTable table = [] {
    SrgbTable bytes{};
    for (int level = 0; level <= kLinearLevels; ++level) {
      const double coded = srgb_from_linear(static_cast<double>(level) / kLinearLevels);
      bytes[level] = static_cast<std::uint8_t>(std::lround(coded * 255));
    }
    return bytes;
  }();
  return table;
}

void blend(const ColorRow& over, Interval columns, ColorRow& under) {
  const float* const alpha = over.channel(3);
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const float* const top = over.channel(channel);
    float* const bottom = under.channel(channel);
    for (int x = columns.begin; x < columns.end; ++x) bottom[x] += (top[x] - bottom[x]) * std::max(0.0F, alpha[x]);
  }
}

/// Colours one row of samples at a time.
class RowPainter {
 public:
  RowPainter(const Band& band, const Polygons& polygons, const Projection& projection, const Lighting& lighting)
      : band_(band),
        polygons_(polygons),
        projection_(projection),
        lighting_(lighting),
        surface_of_piece_(band.pieces().size(), kNone),
        layer_colors_(projection.width()) {}

  void paint(int y, const FlatShade& background, ColorRow& row) {
    const std::span<const std::uint32_t> shown = band_.shown(y);
    find_runs(shown, run_starts_);
    for (std::size_t i = 0; i + 1 < run_starts_.size(); ++i) {
      const Interval run{run_starts_[i], run_starts_[i + 1]};
      if (shown[run.begin] == Band::kBackground) {
        shade_flat(background, y, run, row);
      } else {
        surface(shown[run.begin]).shade(y, run, row);
      }
    }
    band_.get_layers(y, layers_);
    for (const Layer& layer : layers_) {
      surface(layer.piece).shade(y, layer.columns, layer_colors_);
      blend(layer_colors_, layer.columns, row);
    }
  }

 private:
  const Surface& surface(std::uint32_t piece) {
    if (surface_of_piece_[piece] == kNone) {
      surface_of_piece_[piece] = static_cast<std::uint32_t>(surfaces_.size());
      surfaces_.emplace_back(polygons_, band_.pieces()[piece], projection_, lighting_, corners_);
    }
    return surfaces_[surface_of_piece_[piece]];
  }

  const Band& band_;
  const Polygons& polygons_;
  const Projection& projection_;
  const Lighting& lighting_;
  std::vector<std::uint32_t> surface_of_piece_;
  std::vector<Surface> surfaces_;
  std::vector<Layer> layers_;
  ColorRow layer_colors_;
  std::vector<int> run_starts_;
  std::vector<Vec3> corners_;
};

/// `sums` is the total of `side` rows, each `side` times as wide as the row of pixels.
template <class Side>
void average(const ColorRow& sums, Side side, std::span<std::uint8_t> pixels) {
  const SrgbTable& table = srgb_table();
  const float scale = kLinearLevels / static_cast<float>(side * side);
  const std::array channels{sums.channel(0), sums.channel(1), sums.channel(2)};
  for (std::size_t x = 0; x < pixels.size() / 3; ++x) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const float* const samples = channels[channel] + x * side;
      pixels[x * 3 + channel] =
          table[static_cast<int>(std::accumulate(samples + 1, samples + side, samples[0]) * scale)];
    }
  }
}

}  // namespace

void develop(const Band& band, const Polygons& polygons, const Projection& projection, const Lighting& lighting,
             Color background, Image& image) {
  const auto width = static_cast<std::size_t>(projection.width());
  const std::size_t side = width / image.width;
  const std::size_t row_bytes = std::size_t{image.width} * 3;
  RowPainter painter(band, polygons, projection, lighting);
  const FlatShade backdrop{.lit = {0, 0, 0, 1}, .emissive = {background.r, background.g, background.b}};
  ColorRow samples(width);
  ColorRow sums(width);
  for (int y = band.rows().begin; y < band.rows().end; ++y) {
    painter.paint(y, backdrop, samples);
    accumulate(samples, width, y % side == 0, sums);
    if ((y + 1) % side != 0) continue;
    const std::span pixels = std::span(image.rgb).subspan(y / side * row_bytes, row_bytes);
    if (side == 2) {
      average(sums, std::integral_constant<std::size_t, 2>{}, pixels);  // The usual case, unrolled.
    } else {
      average(sums, side, pixels);
    }
  }
}

}  // namespace partita::draw
