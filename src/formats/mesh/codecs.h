// One reader and one writer for each mesh format. A reader may return no faces; a writer takes a valid mesh.
#pragma once

#include <filesystem>

#include "partita/context.h"
#include "partita/mesh.h"

namespace partita {

struct Figure;

/// With its lines and points.
Figure read_obj_figure(const std::filesystem::path& path, const Context& context);

Mesh read_obj(const std::filesystem::path& path, const Context& context);
Mesh read_stl(const std::filesystem::path& path, const Context& context);
Mesh read_ply(const std::filesystem::path& path, const Context& context);
Mesh read_off(const std::filesystem::path& path, const Context& context);
Mesh read_gltf(const std::filesystem::path& path, const Context& context);

void write_obj(const std::filesystem::path& path, const Mesh& mesh, const Context& context);
void write_stl(const std::filesystem::path& path, const Mesh& mesh, const Context& context);
void write_ply(const std::filesystem::path& path, const Mesh& mesh, const Context& context);
void write_glb(const std::filesystem::path& path, const Mesh& mesh, const Context& context);

}  // namespace partita
