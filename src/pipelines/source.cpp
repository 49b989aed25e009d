#include "partita/source.h"

#include "base/naming_the_file.h"
#include "base/paths.h"
#include "partita/error.h"
#include "partita/mesh_files.h"
#include "partita/quake_level.h"
#include "partita/tree_files.h"
#include "pipelines/quake/solid_tree.h"

namespace partita {

Source read_source(const std::filesystem::path& path, const Context& context) {
  if (is_tree_file(path)) return {path, read_tree(path)};
  if (is_walls_file(path)) return {path, read_walls(path)};
  if (is_readable_mesh(path)) return {path, read_mesh(path, context)};
  if (quake::is_level_file(path)) return {path, quake::level_mesh(path)};
  if (extension_of(path) == ".map")
    throw Error(path, "", "a map must be compiled first; run `partita compile` on it with -o OUT.pbsp");
  throw Error(path, "",
              "the extension is unknown; use .obj, .stl, .ply, .off, .gltf, .glb, .walls, .txt, .bsp or .pbsp");
}

Tree tree_of(const Source& source, const BuildOptions& options, const Context& context) {
  if (const auto* tree = std::get_if<Tree>(&source.content)) return *tree;
  const Context named = warning_about(source.path, context);
  return naming_the_file(source.path, [&] {
    if (const auto* mesh = std::get_if<Mesh>(&source.content)) {
      if (options.kind == TreeKind::kSolidLeaf && quake::is_level_file(source.path))
        return quake::solid_leaf_tree(source.path, *mesh, options, named);
      return build_tree(*mesh, options, named);
    }
    return build_tree(std::get<std::vector<Wall>>(source.content), options, named);
  });
}

}  // namespace partita
