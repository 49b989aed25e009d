#include "pipelines/bake/mesh_images.h"

#include "base/parallel.h"
#include "base/paths.h"
#include "draw/png_images.h"
#include "partita/error.h"

namespace partita::baking {
namespace {

struct LoadedImage {
  AlphaMode opacity = AlphaMode::kOpaque;
  /// Empty if it can be used.
  std::string fault{};
};

LoadedImage load_image(GlbImage& image, const std::filesystem::path& input) {
  const std::filesystem::path file = image.path.empty() ? input : input.parent_path() / from_utf8(image.path);
  const auto fault = [&](std::string_view cause) {
    // What cannot be read may have holes.
    return LoadedImage{AlphaMode::kMask, located_message(file, "", std::string(cause) + ", so it is left out")};
  };
  if (!image.path.empty()) {
    try {
      const Buffer<char> bytes = read_file(file);
      image.bytes.assign(bytes.begin(), bytes.end());
    } catch (const Error& error) {
      return fault("the image " + error.cause());
    }
  }
  if (!is_png_or_jpeg(image.bytes)) return fault("the image is neither PNG nor JPEG, as glTF needs");
  const std::optional<AlphaMode> opacity = image.bytes[1] == 'P' ? opacity_of_png(image.bytes) : AlphaMode::kOpaque;
  return opacity ? LoadedImage{*opacity} : fault("a PNG image is damaged or too large");
}

}  // namespace

GlbScene materials_of(const Mesh& mesh, const std::filesystem::path& input, const Context& context) {
  GlbScene scene;
  add_materials(mesh, scene);
  std::vector<GlbImage> images = std::exchange(scene.images, {});
  std::vector<LoadedImage> loaded(images.size());
  parallel_each(images.size(), 1, [&](std::size_t i) { loaded[i] = load_image(images[i], input); });
  std::vector<std::uint32_t> numbers;
  for (std::size_t i = 0; i < images.size(); ++i) {
    numbers.push_back(loaded[i].fault.empty() ? static_cast<std::uint32_t>(scene.images.size()) : kNone);
    if (loaded[i].fault.empty()) {
      scene.images.push_back(std::move(images[i]));
    } else {
      context.warn(loaded[i].fault);
    }
  }
  for (GlbMaterial& material : scene.materials) {
    if (material.image == kNone) continue;
    AlphaMode& mode = material.basis.alpha_mode;
    const AlphaMode of_pixels = loaded[material.image].opacity;
    if (mode == AlphaMode::kUnstated) mode = material.basis.color.a < 1 ? AlphaMode::kBlend : of_pixels;
    // Exporters mark whole levels as blended, though no texel can be seen through.
    if (of_pixels == AlphaMode::kOpaque) mode = AlphaMode::kOpaque;
    material.image = numbers[material.image];
  }
  return scene;
}

std::vector<Clarity> clarity_of_faces(const Mesh& mesh, std::span<const GlbMaterial> materials) {
  std::vector<Clarity> clarity(mesh.face_count(), Clarity::kOpaque);
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const GlbMaterial& material = materials[mesh.face_materials[face]];
    if (lets_sight_through(material.basis.alpha_mode))
      clarity[face] = material.image == kNone ? Clarity::kUnsure : Clarity::kClear;
    bool fades = material.basis.color.a < 1;
    for (std::size_t i = mesh.face_starts[face]; i < mesh.face_starts[face + 1] && !mesh.colors.empty(); ++i)
      fades = fades || mesh.colors[i].a < 1;
    if (fades) clarity[face] = Clarity::kClear;
  }
  return clarity;
}

}  // namespace partita::baking
