#include <gtest/gtest.h>

#include <numbers>

#include "light/lightmaps.h"
#include "light/skies.h"
#include "support/shapes.h"

namespace partita::lighting {
namespace {

/// From `corner` along two sides, and facing their cross product. It has a luxel at each whole unit.
Surface rectangle_at(Vec3 corner, Vec3 across, Vec3 down) {
  const auto count = [](Vec3 side) { return static_cast<std::uint32_t>(length(side)) + 1; };
  return {.corners = {corner, corner + across, corner + across + down, corner + down},
          .normal = normalized(cross(across, down)),
          .grid = {corner, normalized(across), normalized(down), count(across), count(down)}};
}

Scene floor_scene() {
  return {.surfaces = {rectangle_at({0, 0, 0}, {20, 0, 0}, {0, 20, 0})},
          .lamps = {},
          .suns = {},
          .lift = 1e-3,
          .is_in_the_open = true};
}

float red_at(const Scene& scene, const Lightmap& lightmap, std::uint32_t x, std::uint32_t y, std::size_t surface = 0) {
  return lightmap.layers.empty() ? 0 : lightmap.layers[0].luxels[y * scene.surfaces[surface].grid.width + x].x;
}

TEST(Physics, ALampFallsOffWithTheSquareAndTheCosine) {
  Scene scene = floor_scene();
  scene.lamps.push_back({{.color = {100, 0, 0}}, {10, 10, 4}});
  const Lightmap floor = light_scene(scene, {}, {})[0];
  for (std::uint32_t x = 0; x <= 20; ++x) {
    const double expected = 100 * 4 / std::pow(length(Vec3{x - 10.0, 3, 4}), 3);
    EXPECT_NEAR(red_at(scene, floor, x, 13), expected, expected * 0.002) << x;
  }
}

TEST(Physics, AShadowEndsWhereSimilarTrianglesSay) {
  Scene scene = floor_scene();
  scene.surfaces.push_back(rectangle_at({-50, -50, 5}, {54.125, 0, 0}, {0, 100, 0}));
  scene.surfaces[1].grid = {};
  scene.lamps.push_back({{.slant_share = 0}, {0, 10, 10}, Lamp::kEven});
  // The edge falls at 8.25, so a quarter of luxel 8 is lit.
  const Lightmap sharp = light_scene(scene, {}, {})[0];
  const Lightmap fine = light_scene(scene, {.oversampling = 4}, {})[0];
  scene.lamps[0].is_soft = true;
  const Lightmap strided = light_scene(scene, {.soft_stride = 4}, {})[0];
  for (std::uint32_t x = 0; x <= 20; ++x) {
    EXPECT_EQ(red_at(scene, sharp, x, 7), x > 8 ? 1 : 0) << x;
    EXPECT_EQ(red_at(scene, strided, x, 7), x > 8 ? 1 : 0) << x;
    EXPECT_EQ(red_at(scene, fine, x, 7), x > 8 ? 1 : x == 8 ? 0.25 : 0) << x;
  }
}

TEST(Physics, ACoarseGridKeepsAnEvenFalloffRightToTheEdges) {
  Scene scene = floor_scene();
  scene.lamps.push_back({{.slant_share = 0}, {-1000, 10, 2}, Lamp::kLinear, 1050});
  const Lightmap floor = light_scene(scene, {.coarseness = 3}, {})[0];
  for (std::uint32_t x = 0; x <= 20; ++x) EXPECT_NEAR(red_at(scene, floor, x, 10), (50.0 - x) / 1050, 2e-5) << x;
}

TEST(Physics, AWideSunMakesAPenumbraAsWideAsItsAngle) {
  Scene scene = floor_scene();
  scene.surfaces.push_back(rectangle_at({-50, -50, 40}, {60, 0, 0}, {0, 100, 0}));
  scene.surfaces[1].grid = {};
  add_wide_sun({{.slant_share = 0}, {0, 0, 1}}, std::atan(0.1), 400, scene.suns);
  const Lightmap floor = light_scene(scene, {}, {})[0];
  for (std::uint32_t x = 4; x <= 16; ++x) {
    const double chord = std::clamp((x - 10.0) / 4, -1.0, 1.0);
    const double share_of_disc = 0.5 + (std::asin(chord) + chord * std::sqrt(1 - chord * chord)) / std::numbers::pi;
    EXPECT_NEAR(red_at(scene, floor, x, 9), share_of_disc, 0.02) << x;
  }
}

Scene closed_box(float albedo, std::uint32_t bounces) {
  Scene scene{.surfaces = {}, .lamps = {{{}, {5, 6, 7}}}, .suns = {}, .lift = 1e-3, .bounces = bounces};
  Mesh box;
  test::add_box(box, {0, 0, 0}, {12, 12, 12}, true);
  for (std::size_t face = 0; face < box.face_count(); ++face) {
    const Vec3 corner = box.positions[box.face(face)[0]];
    const Vec3 across = (box.positions[box.face(face)[1]] - corner) * 0.5;
    const Vec3 down = box.positions[box.face(face)[3]] - corner;
    for (const Vec3 start : {corner, corner + across}) scene.surfaces.push_back(rectangle_at(start, across, down));
  }
  for (Surface& surface : scene.surfaces) surface.albedo = Rgb{1, 1, 1} * albedo;
  return scene;
}

/// By the trapezium rule.
double flux_on(const Scene& scene, const std::vector<Lightmap>& lightmaps) {
  double flux = 0;
  for (std::size_t index = 0; index < scene.surfaces.size(); ++index) {
    const LuxelGrid& grid = scene.surfaces[index].grid;
    for (std::uint32_t i = 0; i < grid.size(); ++i) {
      const auto weight = [](std::uint32_t at, std::uint32_t size) { return at == 0 || at + 1 == size ? 0.5 : 1; };
      flux += lightmaps[index].layers[0].luxels[i].x * weight(i % grid.width, grid.width) *
              weight(i / grid.width, grid.height);
    }
  }
  return flux;
}

TEST(Physics, AClosedBoxHoldsTheGeometricSeriesOfItsLampsFlux) {
  for (const std::uint32_t bounces : {0U, 1U, 12U}) {
    const Scene scene = closed_box(0.5F, bounces);
    const double expected = 4 * std::numbers::pi * (2 - std::pow(0.5, bounces));
    EXPECT_NEAR(flux_on(scene, light_scene(scene, {}, {})), expected, expected * 0.03) << bounces;
  }
}

TEST(Lightmaps, ShowNoSeamAlongACut) {
  Scene scene = closed_box(0.8F, 2);
  scene.lamps[0].dirt.scale = 1;
  scene.dirt_depth = 4;
  const std::vector<Lightmap> lightmaps = light_scene(scene, {}, {});
  for (std::size_t left = 0; left < scene.surfaces.size(); left += 2) {
    for (std::uint32_t y = 0; y <= 12; ++y) {
      const float own = red_at(scene, lightmaps[left], 6, y, left);
      EXPECT_NEAR(red_at(scene, lightmaps[left + 1], 0, y, left + 1), own, own * 0.005) << left << ", " << y;
    }
  }
}

}  // namespace
}  // namespace partita::lighting
