// The loops that run once a sample or once a row, with Highway. No result depends on the number of lanes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "draw/mipmap.h"
#include "draw/projection.h"
#include "partita/runtime/lightmap.h"

namespace partita::draw {

inline constexpr int kMaxBandRows = 32;

/// The whole numbers from `begin` up to but not including `end`.
struct Interval {
  int begin;
  int end;

  [[nodiscard]] bool empty() const { return begin >= end; }
  [[nodiscard]] int size() const { return end - begin; }
  friend Interval operator&(Interval a, Interval b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }
};

/// A row of colours, one channel after another, each with room for a vector to run past its end.
class ColorRow {
 public:
  explicit ColorRow(std::size_t width) : stride_(width + kSlack), values_(stride_ * 4) {}

  [[nodiscard]] float* channel(std::size_t index) { return &values_[index * stride_]; }
  [[nodiscard]] const float* channel(std::size_t index) const { return &values_[index * stride_]; }

  static constexpr std::size_t kSlack = 16;

 private:
  std::size_t stride_;
  std::vector<float> values_;
};

/// The colour `lit` times `brightness / dimming`, plus `emissive`.
struct FlatShade {
  Color lit{};
  Vec3f emissive{};
  Ramp brightness{0, 0, 1};
  Ramp dimming{0, 0, 1};
};

/// The ways to the lamps that go round with the camera, in view space.
struct CameraLamps {
  Vec3f up;
  Vec3f key;
  Vec3f fill;
};

/// What is blended across a triangle, with one of each for each corner.
struct BlendedShade {
  std::array<Ramp, 3> weights;
  std::array<Color, 3> colors;
  /// For lamps.
  std::array<Vec3f, 3> normals;
  /// For a lightmap: in the chart.
  std::array<Vec2f, 3> places;
};

/// A sample lies `across / divisor` of the way along the image and `down / divisor` down it; the image repeats.
struct TextureField {
  const Mipmap* image = nullptr;
  Ramp across;
  Ramp down;
  Ramp divisor;
};

/// The columns, of the first `width`, that a convex polygon covers in each of `rows`. This is the fill rule: a sample
/// on an edge belongs to the polygon to its right, or below it.
void find_spans(std::span<const Vec2> points, Interval rows, int width, std::span<int, kMaxBandRows> begins,
                std::span<int, kMaxBandRows> ends);

/// May also write over the samples to the right of `columns`.
void shade_flat(const FlatShade& shade, int y, Interval columns, ColorRow& row);

/// `normal` is in view space, and of length 1.
Vec3f light_on(const CameraLamps& lamps, Vec3f normal);

/// As `shade_flat`, with the blend in place of `flat.lit`.
void shade_by_lamps(const BlendedShade& blend, const FlatShade& flat, const CameraLamps& lamps, int y, Interval columns,
                    ColorRow& row);
/// With no `chart`, the light is 1.
void shade_by_lightmap(const BlendedShade& blend, Vec3f emissive, const LightmapView& lightmaps, const Chart* chart,
                       int y, Interval columns, ColorRow& row);

/// Multiplies each sample by its texel, from the largest level whose texels are no smaller than a sample. May also
/// change the samples to the right of `columns`.
void apply_texture(const TextureField& field, int y, Interval columns, ColorRow& row);

/// Replaces `starts` by the index of each run of equal values, and then the row's size.
void find_runs(std::span<const std::uint32_t> row, std::vector<int>& starts);

/// Adds red, green and blue, each kept between 0 and 1, to `sums`; or replaces those, for the `first` row.
void accumulate(const ColorRow& row, std::size_t width, bool first, ColorRow& sums);

/// Gives `piece` the samples where `field` is no more than `margin` beyond `depths`, and returns how many they are.
std::size_t write_where_nearer(const DepthField& field, double margin, int y, Interval columns, std::uint32_t piece,
                               double* depths, std::uint32_t* shown);

}  // namespace partita::draw
