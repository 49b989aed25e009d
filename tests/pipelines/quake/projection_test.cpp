#include "pipelines/quake/projection.h"

#include <set>

#include "formats/quake/samples.h"

namespace partita::quake {
namespace {

using AxisNumbers = std::array<float, 8>;

AxisNumbers numbers_of(const std::array<BspTexinfo::Axis, 2>& axes) { return std::bit_cast<AxisNumbers>(axes); }

Vec3 outward_normal(const MapFace& face) {
  return normalized(cross(face.points[0] - face.points[1], face.points[2] - face.points[1]));
}

Vec2 texel_at(const std::array<BspTexinfo::Axis, 2>& axes, Vec3 point) {
  return {dot(axes[0].direction.as<double>(), point) + axes[0].offset,
          dot(axes[1].direction.as<double>(), point) + axes[1].offset};
}

MapFace standard_face(double angle = 0, Vec2 scale = {1, 1}) {
  return {.points = {}, .axes = {}, .offset = {}, .scale = scale, .angle = angle};
}

TEST(TextureAxes, GiveEveryTexinfoThatAnotherCompilerWrote) {
  SKIP_WITHOUT(quake_corpus());
  // tcj_rabbit is left out, because it moves brushes.
  for (const std::string name : {"dm4", "e1m1", "e1m4", "lq_e0m9", "lq_e1m1", "lqdm1", "mcj_rabbit", "spirit1dm1"}) {
    std::set<AxisNumbers> ours;
    for (const MapFace& face : read_map(quake_corpus() / (name + ".map")).faces) {
      ours.insert(numbers_of(texture_axes(face, outward_normal(face), {})));
    }
    const Bsp reference = read_bsp(quake_corpus() / "reference" / (name + ".bsp"));
    const auto is_unmatched = [&](const BspFace& face) {
      return !ours.contains(numbers_of(reference.texinfos[face.texinfo].axes));
    };
    EXPECT_EQ(std::ranges::count_if(reference.faces, is_unmatched), 0) << name;
  }
}

TEST(TextureAxes, PreferTheFloorAndThenXAtATie) {
  const auto along = [](Vec3 normal) { return numbers_of(texture_axes(standard_face(), normalized(normal), {})); };
  EXPECT_EQ(along({1, 1, -1}), (AxisNumbers{1, 0, 0, 0, 0, -1, 0, 0}));
  EXPECT_EQ(along({-1, 1, 0}), (AxisNumbers{0, 1, 0, 0, 0, 0, -1, 0}));
  EXPECT_EQ(along({1, -2, 0}), (AxisNumbers{1, 0, 0, 0, 0, 0, -1, 0}));
}

TEST(TextureAxes, HaveTheSameBytesHoweverATurnIsSpelled) {
  const auto bytes = [](double angle, Vec2 scale) {
    return std::bit_cast<std::array<std::uint32_t, 8>>(texture_axes(standard_face(angle, scale), {0, 0, 1}, {}));
  };
  EXPECT_EQ(bytes(-90, {1, 1}), bytes(270, {1, 1}));
  EXPECT_EQ(bytes(180, {-1, -1}), bytes(0, {1, 1}));
  EXPECT_EQ(bytes(810, {0, 0}), bytes(90.000001, {1, 1}));
}

TEST(TextureAxes, AreRepairedWhenTheyCannotCoverTheFace) {
  const auto valve = [](Vec3 down, Vec2 scale, double offset = 5) {
    const MapFace face{.points = {},
                       .axes = {{{1, 0, 0}, down}},
                       .offset = {offset, 0},
                       .scale = scale,
                       .projection = Projection::kValve220};
    return numbers_of(texture_axes(face, {0, 0, 1}, {}));
  };
  const AxisNumbers plain{1, 0, 0, 0, 0, -1, 0, 0};
  EXPECT_EQ(valve({0, 1, 0}, {2, 4}), (AxisNumbers{0.5, 0, 0, 5, 0, 0.25, 0, 0}));
  EXPECT_EQ(valve({0, 0, 1}, {1, 1}), plain);
  EXPECT_EQ(valve({1, 0, 0}, {1, 1}), plain);
  EXPECT_EQ(valve({0, 1, 0}, {0, 1}), plain);
  EXPECT_EQ(valve({0, 1, 0}, {1e-300, 1}), plain);
  EXPECT_EQ(valve({0, 1, 0}, {1, 1}, 1e300), plain);
}

TEST(TextureAxes, PinQuarksThreePointsAndMoveWithTheBrush) {
  Random random(1);
  const auto point = [&] { return Vec3{1.0 * random.below(512), 1.0 * random.below(512), 1.0 * random.below(512)}; };
  for (int round = 0; round < 200; ++round) {
    MapFace face = standard_face();
    face.points = {point(), point(), point()};
    face.projection = round % 2 == 0 ? Projection::kQuark1 : Projection::kQuark2;
    const Vec3 shift = point();
    const auto axes = texture_axes(face, outward_normal(face), shift);
    const std::size_t right = face.projection == Projection::kQuark1 ? 2 : 1;
    EXPECT_LT(length(texel_at(axes, face.points[0] - shift)), 0.06);
    EXPECT_LT(length(texel_at(axes, face.points[right] - shift) - Vec2{128, 0}), 0.06);
    EXPECT_LT(length(texel_at(axes, face.points[3 - right] - shift) - Vec2{0, -128}), 0.06);
  }
}

}  // namespace
}  // namespace partita::quake
