#include "formats/mesh/mtl.h"

#include <limits>
#include <optional>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "formats/mesh/texture_paths.h"
#include "formats/text/blocks.h"
#include "formats/text/named_files.h"
#include "formats/text/names.h"
#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOwnFirstLine =
    "# Written by partita, which replaces this file when it writes the model again.";

// Some exporters put a file's name in quotes if it holds a blank.
std::string_view unquoted(std::string_view name) {
  return name.size() > 2 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
}

// One number is a grey. Spectra are passed over.
Vec3f read_color(Scanner& line, Vec3f otherwise) {
  if (line.take_word("spectral")) return otherwise;
  const bool is_cie = line.take_word("xyz");
  const auto first = line.number<float>();
  Vec3 color = (line.has_word() ? Vec3f{first, line.number<float>(), line.number<float>()} : Vec3f{first, first, first})
                   .as<double>();
  // To the primaries of sRGB, with equal numbers staying grey.
  if (is_cie) {
    color = {dot(color, Vec3{3.080, -1.537, -0.543}), dot(color, Vec3{-0.921, 1.876, 0.045}),
             dot(color, Vec3{0.053, -0.204, 1.151})};
  }
  const auto channel = [](double value) {
    return static_cast<float>(std::clamp<double>(value, 0, std::numeric_limits<float>::max()));
  };
  return {channel(color.x), channel(color.y), channel(color.z)};
}

// Options such as "-s 2 2 1" come before the file's name, which may start with a number or a dash itself.
std::optional<TexturePlacement> read_image_options(Scanner& line) {
  const auto next_word = [&] {
    Scanner ahead = line;
    const std::string_view word = ahead.word();
    return ahead.has_word() ? word : std::string_view();
  };
  const auto number_or = [&](float otherwise) {
    const std::string_view word = next_word();
    float value = 0;
    const char* end = word.data() + word.size();
    const bool is_number =
        !word.empty() && fast_float::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, value).ptr == end;
    return is_number ? line.number<float>() : otherwise;
  };
  const auto first_two_of_three = [&](float otherwise) {
    const Vec3f given{number_or(otherwise), number_or(otherwise), number_or(otherwise)};
    return Vec2f{given.x, given.y};
  };
  std::optional<TexturePlacement> placement;
  while (next_word().starts_with('-')) {
    const std::string_view option = line.word();
    if (!placement) placement.emplace();
    if (is_keyword(option, "-s")) {
      placement->scale = first_two_of_three(1);
    } else if (is_keyword(option, "-o")) {
      placement->offset = first_two_of_three(0);
    } else if (is_keyword(option, "-t") || is_keyword(option, "-mm")) {
      for (int left = is_keyword(option, "-t") ? 3 : 2; left > 0; --left) number_or(0);
    } else if (!next_word().empty()) {
      line.word();
    }
  }
  return placement;
}

void read_library(const fs::path& obj_folder, const fs::path& name, MaterialLibraries& result) {
  std::vector<Material>& materials = result.materials;
  TextFile file(obj_folder / name);
  file.join_continued_lines();
  Material before_any;
  Material* material = &before_any;
  bool has_dissolve = false;
  bool glows_by_image = false;
  for (Scanner line(file); line.find_word(); line.skip_line()) {
    const std::string_view keyword = line.word();
    Color& color = material->color;
    if (is_keyword(keyword, "newmtl")) {
      material = &materials.emplace_back(Material{as_utf8(line.name())});
      has_dissolve = glows_by_image = false;
    } else if (is_keyword(keyword, "kd")) {
      const Vec3f diffuse = read_color(line, {color.r, color.g, color.b});
      color = {std::min(diffuse.x, 1.0F), std::min(diffuse.y, 1.0F), std::min(diffuse.z, 1.0F), color.a};
    } else if (is_keyword(keyword, "ke") && !glows_by_image) {
      material->emissive = read_color(line, material->emissive);
    } else if (is_keyword(keyword, "map_ke") && !line.name().empty()) {
      // The colour only scales the image, most of which is usually black.
      material->emissive = {};
      glows_by_image = true;
    } else if (is_keyword(keyword, "d")) {
      line.take_word("-halo");
      color.a = std::clamp(line.number<float>(), 0.0F, 1.0F);
      has_dissolve = true;
    } else if (is_keyword(keyword, "tr") && !has_dissolve) {
      // MeshLab long wrote "Tr 1" for opaque, and nobody exports what cannot be seen.
      const auto clearness = line.number<float>();
      color.a = clearness >= 1 ? 1 : std::min(1 - clearness, 1.0F);
    } else if (is_keyword(keyword, "map_kd")) {
      const std::optional<TexturePlacement> placement = read_image_options(line);
      const std::string_view image = unquoted(line.name());
      if (image.empty() || material == &before_any) continue;
      if (placement) result.placements[static_cast<std::uint32_t>(materials.size() - 1)] = *placement;
      material->texture = texture_from(name.parent_path(), image);
    }
  }
}

// Exporters also write the whole path that the library had on the artist's machine.
std::optional<fs::path> find_library(const fs::path& folder, std::string_view name, FileFinder& disk) {
  const fs::path path = portable_path(unquoted(name));
  for (const fs::path& candidate : {path, path.filename()}) {
    if (const auto found = disk.find(folder, candidate)) return found->lexically_normal();
  }
  return std::nullopt;
}

// A line holds one name with spaces in it, or several names.
std::vector<fs::path> find_libraries(const fs::path& folder, std::string_view line, FileFinder& disk) {
  if (const auto whole = find_library(folder, line, disk)) return {*whole};
  std::vector<fs::path> found;
  while (!line.empty()) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    if (const auto library = find_library(folder, word, disk)) found.push_back(*library);
    line.remove_prefix(std::min(line.size(), word.size() + 1));
  }
  return found;
}

}  // namespace

MaterialLibraries read_libraries(const fs::path& obj_path, std::span<const std::string_view> lines,
                                 const Context& context) {
  MaterialLibraries result;
  std::set<fs::path> done;
  FileFinder disk;
  for (const std::string_view line : lines) {
    const std::vector<fs::path> libraries = find_libraries(obj_path.parent_path(), line, disk);
    if (libraries.empty() && std::exchange(result.all_found, false)) {
      context.warn(located_message(obj_path, "",
                                   fmt::format("{} is missing, so its materials are grey", in_quotes(as_utf8(line)))));
    }
    for (const fs::path& library : libraries) {
      if (done.insert(library).second) read_library(obj_path.parent_path(), library, result);
    }
  }
  return result;
}

fs::path library_path_for(const fs::path& obj_path) {
  for (int attempt = 1;; ++attempt) {
    const std::string suffix = attempt == 1 ? "" : fmt::format("-{}", attempt);
    fs::path path = obj_path.parent_path() / from_utf8(one_line_name(to_utf8(obj_path.stem()) + suffix + ".mtl"));
    if (!is_file(path)) return path;
    const Buffer<char> old = read_file(path);
    if (std::string_view(old.data(), old.size()).starts_with(kOwnFirstLine)) return path;
  }
}

std::string library_text(std::span<const Material> materials, std::span<const std::string> names) {
  Block block;
  block.line(kOwnFirstLine);
  for (std::size_t i = 0; i < materials.size(); ++i) {
    const Material& material = materials[i];
    block.line("\nnewmtl " + names[i]);
    block.line("Kd", material.color.r, material.color.g, material.color.b);
    if (material.emissive != Vec3f{}) block.line("Ke", material.emissive.x, material.emissive.y, material.emissive.z);
    block.line("d", material.color.a);
    if (!material.texture.empty() && !material.texture.starts_with("data:")) {
      block.line((material.texture.starts_with('-') ? "map_Kd ./" : "map_Kd ") + one_line_name(material.texture));
    }
  }
  return std::string(block.view());
}

}  // namespace partita
