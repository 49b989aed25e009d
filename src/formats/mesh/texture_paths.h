// A texture's path is always relative to the file that names it, so a model and its images can move together.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "partita/context.h"
#include "partita/mesh_files.h"

namespace partita {

/// An absolute path or a URL becomes its longest ending that names a file from the folder of `source`, or else its
/// last part: exporters write the paths of the artist's machine. An image that is found is spelled as on the disk.
void make_textures_relative(Mesh& mesh, const std::filesystem::path& source, const Context& context);

/// The texture that a file in `folder` calls `name`.
[[nodiscard]] std::string texture_from(const std::filesystem::path& folder, std::string_view name);

}  // namespace partita
