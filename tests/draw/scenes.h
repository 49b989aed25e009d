// Scenes and cameras that the picture tests share.
#pragma once

#include <array>
#include <cmath>
#include <random>

#include "partita/build.h"
#include "partita/draw.h"
#include "partita/mesh_files.h"
#include "support/files.h"

namespace partita::test {

using Pixel = std::array<int, 3>;

inline Pixel pixel_at(const Image& image, std::size_t x, std::size_t y) {
  const std::uint8_t* const bytes = &image.rgb[(y * image.width + x) * 3];
  return {bytes[0], bytes[1], bytes[2]};
}

inline Pixel srgb_of(Vec3f linear) {
  const auto code = [](double value) {
    return static_cast<int>(
        std::lround(255 * (value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055)));
  };
  return {code(linear.x), code(linear.y), code(linear.z)};
}

inline int distance_between(Pixel a, Pixel b) {
  return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

inline Mesh example(const std::string& name) { return read_mesh(source_path("examples/" + name)); }

inline RenderOptions small_view(Vec3 eye, Vec3 target, double field_of_view = 60) {
  return {.camera = {eye, target, field_of_view}, .width = 96, .height = 72, .supersampling = 1};
}

inline RenderOptions with_method(RenderOptions options, RenderMethod method) {
  options.method = method;
  return options;
}

/// Gives the latest face a material of its own, which is exactly `glow` whatever the lighting.
inline void make_glow(Mesh& mesh, Vec3f glow, float alpha = 1) {
  mesh.face_materials.push_back(static_cast<std::uint32_t>(mesh.materials.size()));
  mesh.materials.push_back({.color = {0, 0, 0, alpha}, .emissive = glow});
}

/// A square that faces +z.
inline void add_square(Mesh& mesh, double half, double z) {
  mesh.add_face({{-half, -half, z}, {half, -half, z}, {half, half, z}, {-half, half, z}});
}

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  double share() { return static_cast<double>(engine_()) * 0x1p-32; }
  Vec3 point(double reach) { return (Vec3{share(), share(), share()} * 2 - Vec3{1, 1, 1}) * reach; }
  Vec3f color() { return Vec3{share(), share(), share()}.as<float>(); }

 private:
  std::mt19937 engine_;
};

/// Glowing triangles that pass through each other, around the origin. One in three is translucent.
inline Mesh random_triangles(Dice& dice, int count) {
  Mesh mesh;
  for (int i = 0; i < count; ++i) {
    const Vec3 middle = dice.point(1);
    mesh.add_face({middle + dice.point(1), middle + dice.point(1), middle + dice.point(1)});
    make_glow(mesh, dice.color(), i % 3 == 0 ? 0.5F : 1.0F);
  }
  return mesh;
}

}  // namespace partita::test
