#include "formats/gltf/materials.h"

#include <fmt/format.h>

#include <utility>

namespace partita {
namespace {

// Each material holds its own copy of an embedded image.
constexpr std::size_t kMaxEmbeddedBytes = std::size_t{1} << 30;
constexpr const char* kGlossy = "KHR_materials_pbrSpecularGlossiness";
constexpr const char* kTextureTransform = "KHR_texture_transform";

float unit(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

int index_or(const tinygltf::Value& value, int otherwise) { return value.IsInt() ? value.GetNumberAsInt() : otherwise; }

Color factor_of(const tinygltf::Material& source) {
  const std::vector<double>& base = source.pbrMetallicRoughness.baseColorFactor;
  const tinygltf::Value& diffuse = extension_value(source.extensions, kGlossy, {"diffuseFactor"});
  const auto channel = [&](std::size_t i) {
    return unit(number_or(diffuse, static_cast<int>(i), i < base.size() ? base[i] : 1));
  };
  return {channel(0), channel(1), channel(2), channel(3)};
}

// A mask tests the product of the colour's alpha and the image's, so the first goes into the cutoff.
void apply_alpha_mode(const tinygltf::Material& source, Material& material) {
  AlphaMode mode = AlphaMode::kBlend;
  if (source.alphaMode != "BLEND") {
    const float factor = std::exchange(material.color.a, 1.0F);
    mode = source.alphaMode == "MASK" ? AlphaMode::kMask : AlphaMode::kOpaque;
    if (mode == AlphaMode::kMask && factor < source.alphaCutoff) material.color.a = 0;
    if (mode == AlphaMode::kMask && !material.texture.empty())
      material.alpha_cutoff = unit(source.alphaCutoff / std::max(factor, 1e-30F));
  }
  if (!material.texture.empty()) material.alpha_mode = mode;
}

// With an image, the factor is the brightest that the surface gets, and most of it is usually dark.
Vec3f emissive_of(const tinygltf::Material& source) {
  const std::vector<double>& factor = source.emissiveFactor;
  if (factor.size() != 3 || source.emissiveTexture.index != -1) return {};
  const tinygltf::Value& strength =
      extension_value(source.extensions, "KHR_materials_emissive_strength", {"emissiveStrength"});
  return Vec3f{unit(factor[0]), unit(factor[1]), unit(factor[2])} *
         static_cast<float>(std::clamp(number_or(strength, 0, 1), 0.0, 1e30));
}

std::string texture_of(const GltfDocument& document, const tinygltf::Material& source) {
  const int index = index_or(extension_value(source.extensions, kGlossy, {"diffuseTexture", "index"}),
                             source.pbrMetallicRoughness.baseColorTexture.index);
  if (index == -1) return {};
  const tinygltf::Texture& texture = document.item(document.model.textures, "textures", index);
  if (texture.source == -1) return {};
  const tinygltf::Image& image = document.item(document.model.images, "images", texture.source);
  if (image.bufferView != -1) return to_data_uri(image.mimeType, document.view_bytes(image.bufferView));
  return image.uri.starts_with("data:") ? image.uri : percent_decoded(image.uri);
}

GltfSurface surface_of(const tinygltf::Material& source) {
  const tinygltf::TextureInfo& texture = source.pbrMetallicRoughness.baseColorTexture;
  const auto value = [&](const char* key) { return extension_value(texture.extensions, kTextureTransform, {key}); };
  const double angle = number_or(value("rotation"), 0, 0);
  return {source.alphaMode == "BLEND",
          fmt::format("TEXCOORD_{}", index_or(value("texCoord"), texture.texCoord)),
          Vec2{std::cos(angle), -std::sin(angle)} * number_or(value("scale"), 0, 1),
          Vec2{std::sin(angle), std::cos(angle)} * number_or(value("scale"), 1, 1),
          {number_or(value("offset"), 0, 0), number_or(value("offset"), 1, 0)}};
}

}  // namespace

GltfMaterials read_materials(const GltfDocument& document, const Context& context) {
  GltfMaterials result;
  std::size_t embedded = 0;
  for (const tinygltf::Material& source : document.model.materials) {
    result.materials.push_back({source.name, factor_of(source), emissive_of(source),
                                embedded < kMaxEmbeddedBytes ? texture_of(document, source) : "", source.doubleSided});
    apply_alpha_mode(source, result.materials.back());
    result.surfaces.push_back(surface_of(source));
    embedded += result.materials.back().texture.size();
  }
  if (embedded >= kMaxEmbeddedBytes) {
    context.warn(located_message(document.path, "", "its materials hold over 1 GiB of images; the rest are left out"));
  }
  return result;
}

}  // namespace partita
