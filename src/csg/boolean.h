// A Boolean from start to end. docs/csg.md has the method.
#pragma once

#include "partita/solid.h"

namespace partita::csg {

struct Boolean {
  Mesh mesh;
  std::vector<FaceSource> sources{};
  bool is_unbounded = false;
};

Boolean evaluate(Operation operation, std::span<const Operand> operands, const CsgOptions& options,
                 const Context& context);
/// The same, for operands that are known to be valid meshes, whatever their sizes.
Boolean evaluate_on_one_grid(Operation operation, std::span<const Operand> operands, const CsgOptions& options,
                             const Context& context);

}  // namespace partita::csg

struct partita::Solid::Shape : csg::Boolean {};
