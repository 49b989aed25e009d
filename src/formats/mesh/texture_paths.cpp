#include "formats/mesh/texture_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/paths.h"
#include "formats/text/named_files.h"
#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita {
namespace {

namespace fs = std::filesystem;

// No system opens a longer path, and each part of one costs a look at the disk.
constexpr std::size_t kMaxPathBytes = 4096;

bool names_a_file(const Material& material) {
  return !material.texture.empty() && !material.texture.starts_with("data:");
}

// On any system: from the root, a network share, a drive letter or a URL's scheme.
bool is_absolute_anywhere(std::string_view name) {
  const std::size_t slash = name.find_first_of("/\\");
  return slash == 0 || (slash != std::string_view::npos && name[slash - 1] == ':');
}

std::string with_forward_slashes(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

// Links are followed, because ".." leads out of the folder that a link points to.
fs::path real_folder_of(const fs::path& file) {
  std::error_code error;
  fs::path folder = real_path(file.parent_path(), error);
  if (error) throw Error(file, "", "its folder cannot be found: " + error.message());
  return folder;
}

std::string_view ending_found_in(const fs::path& folder, std::string_view name, FileFinder& disk) {
  if (name.size() > kMaxPathBytes) name.remove_prefix(name.size() - kMaxPathBytes);
  for (std::size_t slash = name.find('/'); slash != std::string_view::npos; slash = name.find('/')) {
    name.remove_prefix(slash + 1);
    if (!is_absolute_anywhere(name) && disk.find(folder, portable_path(name))) break;
  }
  return name;
}

}  // namespace

std::string texture_from(const fs::path& folder, std::string_view name) {
  const fs::path path = is_absolute_anywhere(name) ? portable_path(name) : folder / portable_path(name);
  return with_forward_slashes(path.lexically_normal());
}

void make_textures_relative(Mesh& mesh, const fs::path& source, const Context& context) {
  const fs::path folder = source.parent_path();
  FileFinder disk;
  bool warned = false;
  for (Material& material : mesh.materials) {
    if (!names_a_file(material)) continue;
    const std::string written = texture_from({}, material.texture);
    const bool is_absolute = is_absolute_anywhere(written);
    const fs::path image = portable_path(is_absolute ? ending_found_in(folder, written, disk) : written);
    const std::optional<fs::path> found = disk.find(folder, image);
    if (!found && is_absolute && is_file(from_utf8(written)) && !std::exchange(warned, true)) {
      context.warn(
          located_message(source, "",
                          fmt::format("only the name of the image {} is kept; put it beside the model, or give it a "
                                      "relative path",
                                      in_quotes(written))));
    }
    material.texture = with_forward_slashes(found.value_or(image));
  }
}

void rebase_textures(Mesh& mesh, const fs::path& source, const fs::path& output) {
  if (std::ranges::none_of(mesh.materials, names_a_file)) return;
  const fs::path from = real_folder_of(source);
  const fs::path to = real_folder_of(output);
  for (Material& material : mesh.materials) {
    if (!names_a_file(material) || is_absolute_anywhere(material.texture)) continue;
    const fs::path image = (from / from_utf8(material.texture)).lexically_normal();
    // No relative path leads to another drive.
    material.texture = with_forward_slashes(image.lexically_proximate(to));
  }
}

}  // namespace partita
