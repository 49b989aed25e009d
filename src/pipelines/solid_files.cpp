// Saving a solid so that it is still closed in the file.
#include "base/paths.h"
#include "partita/error.h"
#include "partita/mesh_files.h"
#include "partita/solid.h"

namespace partita {

Precision precision_of(const std::filesystem::path& path) {
  if (extension_of(path) == ".stl") return Precision::kFloat;
  return extension_of(path) == ".glb" ? Precision::kCentredFloat : Precision::kDouble;
}

void write_solid(const std::filesystem::path& path, const Solid& solid, const Context& context) {
  require_writable_mesh(path);
  if (!solid.is_bounded())
    throw Error(path, "", "the solid is unbounded, so no mesh can hold it; intersect it with a box");
  const Precision precision = precision_of(path);
  write_mesh(path,
             precision == Precision::kDouble
                 ? solid.mesh()
                 : combine(Operation::kUnion, std::array{solid}, {.precision = precision}, context).mesh(),
             context);
}

}  // namespace partita
