// The material libraries of OBJ files.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "partita/context.h"
#include "partita/mesh.h"

namespace partita {

/// What `usemtl` or `o` names to go back to having no material or object.
inline constexpr std::string_view kNoName = "(null)";

struct MaterialLibraries {
  std::vector<Material> materials;
  bool all_found = true;
};

/// Reads the files that the `mtllib` lines of `obj_path` name. Missing ones get one warning between them.
[[nodiscard]] MaterialLibraries read_libraries(const std::filesystem::path& obj_path,
                                               std::span<const std::string_view> lines, const Context& context);

/// The text of a library that calls the materials by `names`. Embedded images are left out.
[[nodiscard]] std::string library_text(std::span<const Material> materials, std::span<const std::string> names);

}  // namespace partita
