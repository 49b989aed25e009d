#include "pipelines/bake/lit_surfaces.h"

#include "base/parallel.h"
#include "base/srgb.h"
#include "draw/png_images.h"
#include "geom/mesh_box.h"

namespace partita::baking {
namespace {

using lighting::Rgb;

/// For an image that is not read.
constexpr Rgb kUsualImage{0.3F, 0.3F, 0.3F};

ImageShade shade_of(const GlbImage& image) {
  const std::optional<Texture> texture = decode_png(image.bytes);
  if (!texture) return {kUsualImage};
  ImageShade shade{{}, texture->width, texture->height, std::string(texture->rgba.size() / 4, 0)};
  std::array<Vec3, 256> counts{};
  double solid = 0;
  for (std::size_t i = 0; i < shade.solid.size(); ++i) {
    if (texture->rgba[4 * i + 3] < 128) continue;
    shade.solid[i] = 1;
    ++solid;
    for (int channel = 0; channel < 3; ++channel) ++counts[texture->rgba[4 * i + channel]][channel];
  }
  for (int byte = 0; byte < 256 && solid > 0; ++byte)
    shade.mean = shade.mean + (counts[byte] * (linear_from_srgb(byte / 255.0) / solid)).as<float>();
  if (solid == static_cast<double>(shade.solid.size())) shade.solid = std::string();
  return shade;
}

lighting::Cutout cutout_for(const ImageShade& image, const Corners& corners, const Vec2f* texcoords) {
  const auto area_to = [&](std::size_t i) { return cross(corners[i - 1] - corners[0], corners[i] - corners[0]); };
  std::size_t best = 2;
  for (std::size_t i = 3; i < corners.size(); ++i) best = length(area_to(i)) > length(area_to(best)) ? i : best;
  const Vec3 area = area_to(best);
  if (area == Vec3{}) return {};
  const auto plane_for = [&](float Vec2f::*axis, double size) {
    const auto pixel = [&](std::size_t i) { return texcoords[i].*axis * size; };
    const Vec3 slope = (cross(corners[best] - corners[0], area) * (pixel(best - 1) - pixel(0)) +
                        cross(area, corners[best - 1] - corners[0]) * (pixel(best) - pixel(0))) *
                       (1 / dot(area, area));
    return Plane{slope, pixel(0) - dot(slope, corners[0])};
  };
  return {image.solid,
          image.width,
          image.height,
          0,
          {plane_for(&Vec2f::x, image.width), plane_for(&Vec2f::y, -1.0 * image.height)}};
}

void add_look(const PiecesToLight& pieces, std::size_t index, LitSurfaces& lit) {
  static const GlbMaterial plain;
  const Mesh& mesh = pieces.mesh;
  lighting::Surface& surface = lit.surfaces[index];
  const std::uint32_t number = mesh.material_of(index);
  const GlbMaterial& material = number == kNone ? plain : pieces.looks.materials[number];
  const Color& color = material.basis.color;
  Rgb albedo{color.r, color.g, color.b};
  bool is_clear = color.a < 1 || material.basis.alpha_mode == AlphaMode::kBlend;
  if (!mesh.colors.empty()) {
    Rgb sum;
    for (const Color& corner : std::span(mesh.colors).subspan(mesh.face_starts[index], surface.corners.size())) {
      sum = sum + Rgb{corner.r, corner.g, corner.b};
      is_clear = is_clear || corner.a < 1;
    }
    albedo = lighting::filtered(albedo, sum * (1 / static_cast<float>(surface.corners.size())));
  }
  if (material.image != kNone) {
    const ImageShade& image = lit.images[material.image];
    albedo = lighting::filtered(albedo, image.mean);
    if (!image.solid.empty() && material.basis.alpha_mode == AlphaMode::kMask)
      surface.shadow.cutout = cutout_for(image, surface.corners, &mesh.texcoords[mesh.face_starts[index]]);
  }
  for (int channel = 0; channel < 3; ++channel) surface.albedo[channel] = std::clamp(albedo[channel], 0.0F, 1.0F);
  if (is_clear || pieces.moves[index]) surface.shadow = {lighting::Shadow::kNoShadow};
  surface.takes_light = !material.is_unlit;
  lit.glows[index] = lighting::brighter_of({}, material.basis.emissive);
}

void add_surface(const PiecesToLight& pieces, std::size_t index, LitSurfaces& lit) {
  const Mesh& mesh = pieces.mesh;
  lighting::Surface& surface = lit.surfaces[index];
  surface.corners.reserve(mesh.face(index).size());
  for (const std::uint32_t corner : mesh.face(index)) surface.corners.push_back(mesh.positions[corner] - lit.middle);
  surface.normal = pieces.normals.empty() ? normalized(normal_by_area(surface.corners)) : pieces.normals[index];
  add_look(pieces, index, lit);
  if (mesh.normals.empty()) return;
  const auto normals = std::span(mesh.normals).subspan(mesh.face_starts[index], surface.corners.size());
  const auto normal_for = [&](Vec3f given) {
    return given == Vec3f{} ? surface.normal : normalized(given.as<double>());
  };
  if (std::ranges::any_of(normals, [&](Vec3f given) { return dot(normal_for(given), surface.normal) < 0.9999; }))
    std::ranges::transform(normals, std::back_inserter(surface.corner_normals), normal_for);
}

}  // namespace

LitSurfaces lit_surfaces(const PiecesToLight& pieces) {
  const Box box = box_of(pieces.mesh);
  LitSurfaces lit{box.center(), length(box.size())};
  lit.surfaces.resize(pieces.mesh.face_count());
  lit.glows.resize(lit.surfaces.size());
  lit.images.resize(pieces.looks.images.size());
  parallel_each(lit.images.size(), 1, [&](std::size_t i) { lit.images[i] = shade_of(pieces.looks.images[i]); });
  parallel_each(lit.surfaces.size(), 4096, [&](std::size_t i) { add_surface(pieces, i, lit); });
  for (const lighting::Surface& surface : lit.surfaces) {
    const double area = surface.takes_light ? area_of(surface.corners) : 0;
    lit.area += area;
    if (area > 0) lit.albedo += (lighting::brightest(surface.albedo) - lit.albedo) * area / lit.area;
  }
  return lit;
}

}  // namespace partita::baking
