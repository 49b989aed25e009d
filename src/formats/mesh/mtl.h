// The material libraries of OBJ files.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "partita/context.h"
#include "partita/mesh.h"

namespace partita {

/// What `usemtl` or `o` names to go back to having no material or object.
inline constexpr std::string_view kNoName = "(null)";

/// The `-s` and `-o` options of an image.
struct TexturePlacement {
  Vec2f scale{1, 1};
  Vec2f offset;
};

struct MaterialLibraries {
  std::vector<Material> materials;
  std::map<std::uint32_t, TexturePlacement> placements;  ///< By material, where an image has options.
  bool all_found = true;
};

/// Reads the files that the `mtllib` lines of `obj_path` name. Missing ones get one warning between them.
[[nodiscard]] MaterialLibraries read_libraries(const std::filesystem::path& obj_path,
                                               std::span<const std::string_view> lines, const Context& context);

/// Where to write the library of `obj_path`: under the same name, unless that would replace one that partita did not
/// write, which may hold more than partita keeps.
[[nodiscard]] std::filesystem::path library_path_for(const std::filesystem::path& obj_path);

/// The text of a library that calls the materials by `names`. Embedded images are left out.
[[nodiscard]] std::string library_text(std::span<const Material> materials, std::span<const std::string> names);

}  // namespace partita
