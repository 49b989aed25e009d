// Mesh and wall files. The extension, in any letter case, picks the format; docs/files.md says what each keeps.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "partita/context.h"
#include "partita/mesh.h"
#include "partita/walls.h"

namespace partita {

/// Reads .obj, .stl, .ply, .off, .gltf or .glb. Throws `Error` for a file that is damaged or has no faces.
[[nodiscard]] Mesh read_mesh(const std::filesystem::path& path, const Context& context = {});

/// Writes .obj (with a .mtl beside it if there are materials), .stl, .ply or .glb, keeping the order of the faces.
/// After an `Error`, an existing file is as it was.
void write_mesh(const std::filesystem::path& path, const Mesh& mesh, const Context& context = {});

/// Makes the texture paths of a mesh that came from the file `source` lead to the same images from the file `output`.
void rebase_textures(Mesh& mesh, const std::filesystem::path& source, const std::filesystem::path& output);

/// Reads lines of `x1 y1 x2 y2 [name]`. A wall of no length is an error.
[[nodiscard]] std::vector<Wall> read_walls(const std::filesystem::path& path);
void write_walls(const std::filesystem::path& path, std::span<const Wall> walls);

/// These look at the extension only.
[[nodiscard]] bool is_readable_mesh(const std::filesystem::path& path);
[[nodiscard]] bool is_writable_mesh(const std::filesystem::path& path);
[[nodiscard]] bool is_walls_file(const std::filesystem::path& path);

/// Throws the `Error` that `write_mesh` gives for a wrong extension, which lists the right ones.
void require_writable_mesh(const std::filesystem::path& path);

}  // namespace partita
