#include "csg/trimming.h"

#include "csg/refusals.h"
#include "geom/corners.h"
#include "geom/mesh_box.h"
#include "partita/error.h"

namespace partita::csg {
namespace {

/// How far a box reaches from a point, along any axis.
double reach_from(Vec3 centre, const Box& box) {
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis)
    reach = std::max({reach, box.max[axis] - centre[axis], centre[axis] - box.min[axis]});
  return reach;
}

/// Each window is wide enough for the grid of the one before to place it well.
std::optional<Boolean> trimmed(const Operand& operand, Vec3 centre, double least_reach, const Context& context) {
  constexpr double kMostShrinking = 1 << 16;
  std::optional<Boolean> part;
  for (double reach = reach_from(centre, box_of(operand.mesh)); reach > least_reach;) {
    reach = std::max(reach / kMostShrinking, least_reach);
    const Solid window = Solid::box(centre - Vec3{reach, reach, reach}, centre + Vec3{reach, reach, reach});
    // With a name, an error does not give its number among these two.
    const std::array pair = {Operand{part ? part->mesh : operand.mesh, "operand", !part && operand.is_unbounded},
                             Operand{window.mesh()}};
    Boolean next = evaluate_on_one_grid(Operation::kIntersection, pair, {.merges_faces = false}, context);
    for (FaceSource& source : next.sources) {
      if (part && source.operand == 0) source = part->sources[source.face];
    }
    part = std::move(next);
  }
  return part;
}

}  // namespace

std::vector<std::optional<Boolean>> trim_huge(Operation operation, std::span<const Operand> operands,
                                              const Context& context) {
  constexpr double kHuge = 256;
  std::vector<std::optional<Boolean>> parts(operands.size());
  if (operation == Operation::kUnion) return parts;
  std::vector<Box> boxes;
  std::optional<Box> region;
  for (const Operand& operand : operands) {
    // No smaller than `box_of`, and quicker.
    const Box& box = boxes.emplace_back(box_of_corners(operand.mesh.positions));
    const bool holds_result = !operand.is_unbounded && (operation == Operation::kIntersection || boxes.size() == 1);
    if (holds_result && !box.empty() && (!region || length(box.size()) < length(region->size()))) region = box;
  }
  if (!region) return parts;
  const Vec3 centre = region->center();
  // A speck that rounding has left needs no finer grid.
  const double reach = std::max(reach_from(centre, *region), 0x1p-24 * length(centre));
  for (std::size_t i = 0; i < operands.size() && reach > 0x1p-60; ++i) {
    if (operands[i].mesh.corners.empty() || reach_from(centre, boxes[i]) <= kHuge * reach) continue;
    try {
      parts[i] = trimmed(operands[i], centre, 2 * reach, context);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      refuse(operands, i, error.place(), error.cause());
    }
  }
  return parts;
}

}  // namespace partita::csg
