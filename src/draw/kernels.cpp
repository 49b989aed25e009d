#include "draw/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "draw/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace partita::draw::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, ColorRow::kSlack>;

template <class Tag>
HWY_INLINE hn::Vec<Tag> ramp_at(Tag tag, const Ramp& ramp, hn::Vec<Tag> x, int y) {
  using Lane = hn::TFromD<Tag>;
  return hn::Add(hn::Mul(hn::Set(tag, static_cast<Lane>(ramp.per_x)), x),
                 hn::Set(tag, static_cast<Lane>(ramp.per_y * y + ramp.start)));
}

/// Not a number gives 0 on every target, which Min and Max alone do not promise.
template <class Vector>
HWY_INLINE Vector within_unit(Vector value) {
  const hn::DFromV<Vector> tag;
  return hn::Min(hn::IfThenElseZero(hn::Gt(value, hn::Zero(tag)), value), hn::Set(tag, 1));
}

void find_spans(std::span<const Vec2> points, Interval rows, int width, std::span<int, kMaxBandRows> begins,
                std::span<int, kMaxBandRows> ends) {
  const hn::CappedTag<double, kMaxBandRows> tag;
  const hn::Rebind<std::int32_t, decltype(tag)> int_tag;
  const auto limit = hn::Set(tag, width);
  for (int row = 0; row < rows.size(); row += static_cast<int>(hn::Lanes(tag))) {
    const auto y = hn::Add(hn::Iota(tag, 0), hn::Set(tag, rows.begin + row));
    auto left = limit;
    auto right = hn::Zero(tag);
    for (std::size_t i = 0, previous = points.size() - 1; i < points.size(); previous = i++) {
      // Going from the top end gives the same crossings to both polygons at an edge.
      const std::size_t top_index =
          previous + (i - previous) * static_cast<std::size_t>(points[i].y < points[previous].y);
      const Vec2& top = points[top_index];
      const Vec2& bottom = points[i + previous - top_index];
      const auto below_top = hn::Sub(y, hn::Set(tag, top.y));
      const auto crossed = hn::And(hn::Ge(below_top, hn::Zero(tag)), hn::Lt(y, hn::Set(tag, bottom.y)));
      const auto slope = hn::Set(tag, (bottom.x - top.x) / (bottom.y - top.y));
      const auto x = hn::Add(hn::Set(tag, top.x), hn::Mul(below_top, slope));
      left = hn::IfThenElse(hn::And(crossed, hn::Lt(x, left)), x, left);
      right = hn::IfThenElse(hn::And(crossed, hn::Gt(x, right)), x, right);
    }
    hn::StoreU(hn::DemoteTo(int_tag, hn::Ceil(hn::Max(left, hn::Zero(tag)))), int_tag, &begins[row]);
    hn::StoreU(hn::DemoteTo(int_tag, hn::Ceil(hn::Min(right, limit))), int_tag, &ends[row]);
  }
}

void shade_flat(const FlatShade& given, int y, Interval columns, ColorRow& row) {
  const Floats tag;
  const FlatShade shade = given;
  const std::array channels{row.channel(0), row.channel(1), row.channel(2), row.channel(3)};
  const auto lanes = hn::Iota(tag, 0);
  for (int x = columns.begin; x < columns.end; x += static_cast<int>(hn::Lanes(tag))) {
    const auto xs = hn::Add(lanes, hn::Set(tag, static_cast<float>(x)));
    const auto share = within_unit(hn::Div(ramp_at(tag, shade.brightness, xs, y), ramp_at(tag, shade.dimming, xs, y)));
    const Vec3f lit{shade.lit.r, shade.lit.g, shade.lit.b};
    for (int i = 0; i < 3; ++i) {
      hn::StoreU(hn::Add(hn::Mul(hn::Set(tag, lit[i]), share), hn::Set(tag, shade.emissive[i])), tag, channels[i] + x);
    }
    hn::StoreU(hn::Set(tag, shade.lit.a), tag, channels[3] + x);
  }
}

/// Gives `take` the number of each channel, and its light.
template <class Tag, class Take>
HWY_INLINE void light_on_each(Tag tag, const CameraLamps& lamps, hn::Vec<Tag> x, hn::Vec<Tag> y, hn::Vec<Tag> z,
                              Take take) {
  constexpr Vec3f kSkyLight{0.38F, 0.41F, 0.46F};
  constexpr Vec3f kGroundLight{0.29F, 0.26F, 0.23F};
  constexpr Vec3f kKeyLight{0.82F, 0.77F, 0.69F};
  constexpr Vec3f kFillLight{0.02F, 0.035F, 0.07F};
  constexpr float kHeadLight = 0.22F;
  const auto times = [&](auto value, float factor) { return hn::Mul(value, hn::Set(tag, factor)); };
  const auto along = [&](Vec3f way) { return hn::Add(hn::Add(times(x, way.x), times(y, way.y)), times(z, way.z)); };
  const auto lamp = [&](auto facing) { return hn::IfThenElseZero(hn::Gt(facing, hn::Zero(tag)), facing); };
  const auto skyward = times(hn::Add(hn::Set(tag, 1), along(lamps.up)), 0.5F);
  const auto key = lamp(along(lamps.key));
  const auto fill = lamp(along(lamps.fill));
  const auto head = times(lamp(hn::Neg(z)), kHeadLight);
  for (int i = 0; i < 3; ++i) {
    const auto round = hn::Add(times(skyward, kSkyLight[i]), times(hn::Sub(hn::Set(tag, 1), skyward), kGroundLight[i]));
    take(i, hn::Add(hn::Add(hn::Add(round, times(key, kKeyLight[i])), times(fill, kFillLight[i])), head));
  }
}

Vec3f light_on(const CameraLamps& lamps, Vec3f normal) {
  const hn::CappedTag<float, 1> tag;
  Vec3f light;
  light_on_each(tag, lamps, hn::Set(tag, normal.x), hn::Set(tag, normal.y), hn::Set(tag, normal.z),
                [&](int i, auto amount) { light[i] = hn::GetLane(amount); });
  return light;
}

// The ramps of a small triangle far from the origin need doubles.
using Doubles = hn::CappedTag<double, ColorRow::kSlack>;
using Halves = hn::Rebind<float, Doubles>;

/// `light(x, mix, take)` gives `take` each channel's light from column `x` on, where `mix` blends a value of each
/// corner.
template <class Light>
HWY_INLINE void shade_blended(const BlendedShade& blend, Vec3f emissive, int y, Interval columns, ColorRow& row,
                              Light light) {
  const Halves tag;
  const Ramp total = blend.weights[0] + blend.weights[1] + blend.weights[2];
  const std::array channels{row.channel(0), row.channel(1), row.channel(2), row.channel(3)};
  for (int x = columns.begin; x < columns.end; x += static_cast<int>(hn::Lanes(tag))) {
    const auto xs = hn::Add(hn::Iota(Doubles(), 0), hn::Set(Doubles(), x));
    const auto scale = hn::Div(hn::Set(Doubles(), 1), ramp_at(Doubles(), total, xs, y));
    // A sample can lie a rounding error outside a polygon seen nearly edge on, where a ratio may be anything.
    const auto share_of = [&](const Ramp& weight) {
      return within_unit(hn::DemoteTo(tag, hn::Mul(ramp_at(Doubles(), weight, xs, y), scale)));
    };
    const auto second = share_of(blend.weights[1]);
    const auto third = share_of(blend.weights[2]);
    const auto mix = [&](const auto& values, auto part) {
      const float first = values[0].*part;
      return hn::Add(hn::Add(hn::Set(tag, first), hn::Mul(hn::Set(tag, values[1].*part - first), second)),
                     hn::Mul(hn::Set(tag, values[2].*part - first), third));
    };
    light(x, mix, [&](int i, auto amount) {
      const auto color = mix(blend.colors, std::array{&Color::r, &Color::g, &Color::b}[i]);
      hn::StoreU(hn::Add(hn::Mul(color, amount), hn::Set(tag, emissive[i])), tag, channels[i] + x);
    });
    hn::StoreU(mix(blend.colors, &Color::a), tag, channels[3] + x);
  }
}

void shade_by_lamps(const BlendedShade& blend, const FlatShade& flat, const CameraLamps& lamps, int y, Interval columns,
                    ColorRow& row) {
  const Halves tag;
  shade_blended(blend, flat.emissive, y, columns, row, [&](int column, auto mix, auto take) {
    const auto xs = hn::Add(hn::Iota(Doubles(), 0), hn::Set(Doubles(), column));
    const auto share = within_unit(hn::DemoteTo(
        tag, hn::Div(ramp_at(Doubles(), flat.brightness, xs, y), ramp_at(Doubles(), flat.dimming, xs, y))));
    const auto right = mix(blend.normals, &Vec3f::x);
    const auto up = mix(blend.normals, &Vec3f::y);
    const auto ahead = mix(blend.normals, &Vec3f::z);
    const auto size = hn::Sqrt(hn::Add(hn::Add(hn::Mul(right, right), hn::Mul(up, up)), hn::Mul(ahead, ahead)));
    const auto scale = hn::IfThenElseZero(hn::Gt(size, hn::Zero(tag)), hn::Div(hn::Set(tag, 1), size));
    light_on_each(tag, lamps, hn::Mul(right, scale), hn::Mul(up, scale), hn::Mul(ahead, scale),
                  [&](int i, auto amount) { take(i, hn::Mul(amount, share)); });
  });
}

void shade_by_lightmap(const BlendedShade& blend, Vec3f emissive, const LightmapView& lightmaps, const Chart* chart,
                       int y, Interval columns, ColorRow& row) {
  const Halves tag;
  std::array<std::array<float, ColorRow::kSlack>, 3> lanes{};
  shade_blended(blend, emissive, y, columns, row, [&](int column, auto mix, auto take) {
    hn::StoreU(mix(blend.places, &Vec2f::x), tag, lanes[0].data());
    hn::StoreU(mix(blend.places, &Vec2f::y), tag, lanes[1].data());
    for (int lane = 0; lane < std::min(static_cast<int>(hn::Lanes(tag)), columns.end - column); ++lane) {
      const Vec3f light =
          chart == nullptr ? Vec3f{1, 1, 1} : light_at(lightmaps, *chart, {lanes[0][lane], lanes[1][lane]});
      for (int i = 0; i < 3; ++i) lanes[i][lane] = light[i];
    }
    for (int i = 0; i < 3; ++i) take(i, hn::LoadU(tag, lanes[i].data()));
  });
}

void apply_texture(const TextureField& given, int y, Interval columns, ColorRow& row) {
  const Floats tag;
  const hn::RebindToSigned<Floats> int_tag;
  const TextureField field = given;
  const Mipmap& image = *field.image;
  const std::array channels{row.channel(0), row.channel(1), row.channel(2), row.channel(3)};
  const auto all = [&](double value) { return hn::Set(tag, static_cast<float>(value)); };
  const auto square = [](auto value) { return hn::Mul(value, value); };
  const auto width = all(image.widths[0]);
  const auto height = all(image.heights[0]);
  const auto last_level = hn::Set(int_tag, static_cast<int>(image.starts.size()) - 1);
  for (int x = columns.begin; x < columns.end; x += static_cast<int>(hn::Lanes(tag))) {
    const auto xs = hn::Add(hn::Iota(tag, 0), all(x));
    const auto scale = hn::Div(all(1), ramp_at(tag, field.divisor, xs, y));
    const auto across = hn::Mul(ramp_at(tag, field.across, xs, y), scale);
    const auto down = hn::Mul(ramp_at(tag, field.down, xs, y), scale);

    // The squared step in texels to the next sample has twice the level as its exponent. Not a number gives the last.
    const auto level_for = [&](double Ramp::*way) {
      const auto change = [&](const Ramp& ramp, auto value, auto size) {
        return hn::Mul(hn::Sub(all(ramp.*way), hn::Mul(value, all(field.divisor.*way))), hn::Mul(scale, size));
      };
      const auto step = hn::Add(square(change(field.across, across, width)), square(change(field.down, down, height)));
      const auto exponent = hn::ShiftRight<23>(hn::BitCast(int_tag, hn::Abs(step)));
      return hn::Max(hn::ShiftRight<1>(hn::Sub(exponent, hn::Set(int_tag, 125))), hn::Zero(int_tag));
    };
    const auto level = hn::Min(hn::Max(level_for(&Ramp::per_x), level_for(&Ramp::per_y)), last_level);
    const auto of_level = [&](const auto& values) { return hn::GatherIndex(int_tag, values.data(), level); };
    const auto place = [&](auto share, auto size) {
      const auto texels = hn::Mul(within_unit(hn::Sub(share, hn::Floor(share))), hn::ConvertTo(tag, size));
      return hn::Min(hn::ConvertTo(int_tag, texels), hn::Sub(size, hn::Set(int_tag, 1)));
    };
    const auto stride = of_level(image.widths);
    const auto index = hn::Add(hn::Mul(place(down, of_level(image.heights)), stride), place(across, stride));
    auto texel = hn::GatherIndex(int_tag, image.texels.data(), hn::Add(of_level(image.starts), index));
    for (int i = 0; i < 4; ++i, texel = hn::ShiftRight<8>(texel)) {
      const auto stored = hn::Mul(hn::ConvertTo(tag, hn::And(texel, hn::Set(int_tag, 255))), all(1 / 255.0));
      hn::StoreU(hn::Mul(hn::LoadU(tag, channels[i] + x), i < 3 ? square(stored) : stored), tag, channels[i] + x);
    }
  }
}

void find_runs(std::span<const std::uint32_t> row, std::vector<int>& starts) {
  const hn::ScalableTag<std::uint32_t> tag;
  const hn::RebindToSigned<decltype(tag)> index_tag;
  const std::size_t lanes = hn::Lanes(tag);
  starts.resize(row.size() + 1 + lanes);
  starts[0] = 0;
  std::size_t count = 1;
  std::size_t x = 1;
  for (; x + lanes <= row.size(); x += lanes) {
    const auto changes = hn::RebindMask(index_tag, hn::Ne(hn::LoadU(tag, &row[x]), hn::LoadU(tag, &row[x - 1])));
    if (hn::AllFalse(index_tag, changes)) continue;
    const auto xs = hn::Add(hn::Iota(index_tag, 0), hn::Set(index_tag, static_cast<int>(x)));
    hn::StoreU(hn::Compress(xs, changes), index_tag, &starts[count]);
    count += hn::CountTrue(index_tag, changes);
  }
  for (; x < row.size(); ++x) {
    if (row[x] != row[x - 1]) starts[count++] = static_cast<int>(x);
  }
  starts[count] = static_cast<int>(row.size());
  starts.resize(count + 1);
}

void accumulate(const ColorRow& row, std::size_t width, bool first, ColorRow& sums) {
  const Floats tag;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const float* const from = row.channel(channel);
    float* const to = sums.channel(channel);
    for (std::size_t x = 0; x < width; x += hn::Lanes(tag)) {
      const auto value = within_unit(hn::LoadU(tag, from + x));
      hn::StoreU(first ? value : hn::Add(hn::LoadU(tag, to + x), value), tag, to + x);
    }
  }
}

/// Takes whole vectors off the start of `columns`.
template <class Tag>
HWY_INLINE std::size_t write_vectors(Tag tag, DepthField field, double margin, int y, Interval& columns,
                                     std::uint32_t piece, double* depths, std::int32_t* shown) {
  const hn::Rebind<std::int32_t, Tag> piece_tag;
  const auto lanes = static_cast<int>(hn::Lanes(tag));
  std::size_t written = 0;
  int x = columns.begin;
  for (; x + lanes <= columns.end; x += lanes) {
    const auto xs = hn::Add(hn::Iota(tag, 0), hn::Set(tag, x));
    const auto depth = hn::Div(ramp_at(tag, field.numerator, xs, y), ramp_at(tag, field.denominator, xs, y));
    const auto old_depth = hn::LoadU(tag, depths + x);
    const auto nearer = hn::Le(depth, hn::Add(old_depth, hn::Set(tag, margin)));
    if (hn::AllFalse(tag, nearer)) continue;
    const auto old_piece = hn::PromoteTo(tag, hn::LoadU(piece_tag, shown + x));
    hn::StoreU(hn::IfThenElse(nearer, depth, old_depth), tag, depths + x);
    hn::StoreU(hn::DemoteTo(piece_tag, hn::IfThenElse(nearer, hn::Set(tag, piece), old_piece)), piece_tag, shown + x);
    written += hn::CountTrue(tag, nearer);
  }
  columns.begin = x;
  return written;
}

std::size_t write_where_nearer(const DepthField& field, double margin, int y, Interval columns, std::uint32_t piece,
                               double* depths, std::uint32_t* shown) {
  auto* const pieces = reinterpret_cast<std::int32_t*>(shown);
  const std::size_t written =
      write_vectors(hn::ScalableTag<double>(), field, margin, y, columns, piece, depths, pieces);
  return written + write_vectors(hn::CappedTag<double, 1>(), field, margin, y, columns, piece, depths, pieces);
}

}  // namespace partita::draw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita::draw {

HWY_EXPORT(find_spans);
HWY_EXPORT(shade_flat);
HWY_EXPORT(light_on);
HWY_EXPORT(shade_by_lamps);
HWY_EXPORT(shade_by_lightmap);
HWY_EXPORT(apply_texture);
HWY_EXPORT(find_runs);
HWY_EXPORT(accumulate);
HWY_EXPORT(write_where_nearer);

void find_spans(std::span<const Vec2> points, Interval rows, int width, std::span<int, kMaxBandRows> begins,
                std::span<int, kMaxBandRows> ends) {
  HWY_DYNAMIC_DISPATCH(find_spans)(points, rows, width, begins, ends);
}

void shade_flat(const FlatShade& shade, int y, Interval columns, ColorRow& row) {
  HWY_DYNAMIC_DISPATCH(shade_flat)(shade, y, columns, row);
}

Vec3f light_on(const CameraLamps& lamps, Vec3f normal) { return HWY_DYNAMIC_DISPATCH(light_on)(lamps, normal); }

void shade_by_lamps(const BlendedShade& blend, const FlatShade& flat, const CameraLamps& lamps, int y, Interval columns,
                    ColorRow& row) {
  HWY_DYNAMIC_DISPATCH(shade_by_lamps)(blend, flat, lamps, y, columns, row);
}

void shade_by_lightmap(const BlendedShade& blend, Vec3f emissive, const LightmapView& lightmaps, const Chart* chart,
                       int y, Interval columns, ColorRow& row) {
  HWY_DYNAMIC_DISPATCH(shade_by_lightmap)(blend, emissive, lightmaps, chart, y, columns, row);
}

void apply_texture(const TextureField& field, int y, Interval columns, ColorRow& row) {
  HWY_DYNAMIC_DISPATCH(apply_texture)(field, y, columns, row);
}

void find_runs(std::span<const std::uint32_t> row, std::vector<int>& starts) {
  HWY_DYNAMIC_DISPATCH(find_runs)(row, starts);
}

void accumulate(const ColorRow& row, std::size_t width, bool first, ColorRow& sums) {
  HWY_DYNAMIC_DISPATCH(accumulate)(row, width, first, sums);
}

std::size_t write_where_nearer(const DepthField& field, double margin, int y, Interval columns, std::uint32_t piece,
                               double* depths, std::uint32_t* shown) {
  return HWY_DYNAMIC_DISPATCH(write_where_nearer)(field, margin, y, columns, piece, depths, shown);
}

}  // namespace partita::draw
#endif
