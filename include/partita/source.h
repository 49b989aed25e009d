// A tree from any file: a mesh, walls, a Quake level, or a saved tree.
#pragma once

#include <filesystem>
#include <variant>
#include <vector>

#include "partita/build.h"

namespace partita {

/// What a file holds, before any tree is built.
struct Source {
  std::filesystem::path path;
  std::variant<Mesh, std::vector<Wall>, Tree> content;
};

/// The extension picks the format.
[[nodiscard]] Source read_source(const std::filesystem::path& path, const Context& context = {});

/// Builds the source's tree, with its file named in errors and warnings. A saved tree is returned as it is.
[[nodiscard]] Tree tree_of(const Source& source, const BuildOptions& options = {}, const Context& context = {});

[[nodiscard]] inline Tree load_tree(const std::filesystem::path& path, const BuildOptions& options = {},
                                    const Context& context = {}) {
  return tree_of(read_source(path, context), options, context);
}

}  // namespace partita
