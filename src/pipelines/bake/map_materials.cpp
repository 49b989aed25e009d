#include "pipelines/bake/map_materials.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/srgb.h"
#include "draw/mean_color.h"
#include "draw/png_images.h"
#include "formats/quake/palette.h"
#include "formats/text/names.h"
#include "pipelines/quake/textures.h"

namespace partita::baking {
namespace {

constexpr float kLiquidAlpha = 0.7F;
constexpr std::size_t kHoleIndex = 255;

struct Picture {
  std::string png;
  Color mean;
};

Picture picture_of(const quake::Miptex& miptex, std::string_view palette, bool wants_png) {
  const std::string pixels = quake::still_pixels(miptex);
  const bool has_holes = miptex.name().starts_with('{');
  const auto mean = draw::mean_color(quake::rgba_of(pixels, palette, has_holes)).srgb.as<std::uint8_t>();
  std::array<Rgba, 256> colors{};
  for (std::size_t i = 0; i < colors.size(); ++i) {
    std::copy_n(&palette[3 * i], 3, colors[i].begin());
    colors[i][3] = 255;
  }
  // Filtering spreads a hole's colour, which in the palette is pink.
  if (has_holes) colors[kHoleIndex] = {mean.x, mean.y, mean.z, 0};
  const auto linear = [&](int channel) { return static_cast<float>(linear_from_srgb(mean[channel] / 255.0)); };
  return {wants_png ? encode_indexed_png(miptex.width(), miptex.height(), pixels, colors) : "",
          {linear(0), linear(1), linear(2), 1}};
}

}  // namespace

std::uint32_t MapMaterials::number_of(std::uint32_t look, float alpha) {
  const auto next = static_cast<std::uint32_t>(numbers_.size());
  return numbers_.try_emplace({scene_.looks[look].texinfo.texture, alpha}, next).first->second;
}

std::vector<Material> MapMaterials::load(const Job& job, const quake::Entity& world, GlbScene& out) {
  std::vector<std::string> names;
  std::vector<std::uint32_t> images(scene_.textures.size(), kNone);
  for (const auto& [use, number] : numbers_) {
    if (images[use.first] != kNone) continue;
    images[use.first] = static_cast<std::uint32_t>(names.size());
    names.push_back(scene_.textures[use.first]);
  }
  const std::vector<std::optional<quake::Miptex>> textures =
      quake::load_textures(job.input, world, names, {.wad_folders = job.options.wad_folders}, job.context);
  const std::string palette = job.options.palette.empty() ? quake::find_palette(job.input, job.context)
                                                          : quake::read_palette(job.options.palette);
  std::vector<Picture> pictures(names.size());
  parallel_each(names.size(), 4,
                [&](std::size_t i) { pictures[i] = picture_of(*textures[i], palette, job.wants_scene); });
  for (Picture& picture : pictures) out.images.push_back({std::move(picture.png), "", GlbImage::kPixelArt});

  std::vector<Material> plain(numbers_.size());
  out.materials.resize(numbers_.size());
  sizes_.resize(scene_.textures.size());
  for (const auto& [use, number] : numbers_) {
    const auto [texture, alpha] = use;
    const quake::Miptex& miptex = *textures[images[texture]];
    const quake::Fill fill = quake::TextureRole(scene_.textures[texture]).fill;
    const float opacity = alpha == 1 && (fill & quake::kLiquidFills) != 0 ? kLiquidAlpha : alpha;
    sizes_[texture] = {1.0 * miptex.width(), 1.0 * miptex.height()};
    plain[number] = {as_utf8(scene_.textures[texture]), pictures[images[texture]].mean};
    GlbMaterial& material = out.materials[number];
    material.basis = {plain[number].name, {1, 1, 1, opacity}};
    material.image = images[texture];
    material.is_unlit = fill == quake::kSkyFill || fill == quake::kLavaFill;
    if (opacity == 1 && miptex.name().starts_with('{')) material.basis.alpha_mode = AlphaMode::kMask;
    plain[number].alpha_mode = opacity < 1 ? AlphaMode::kBlend : material.basis.alpha_mode;
  }
  return plain;
}

Vec2f MapMaterials::texcoord(std::uint32_t look, Vec3 point) const {
  const quake::BspTexinfo& texinfo = scene_.looks[look].texinfo;
  const auto texels = [&](std::size_t axis) {
    return dot(texinfo.axes[axis].direction.as<double>(), point) + texinfo.axes[axis].offset;
  };
  const Vec2 size = sizes_[texinfo.texture];
  return {static_cast<float>(texels(0) / size.x), static_cast<float>(1 - texels(1) / size.y)};
}

}  // namespace partita::baking
