#include <fmt/format.h>

#include <array>

#include "base/enum_names.h"
#include "partita/build.h"
#include "partita/error.h"

namespace partita {
namespace {

constexpr std::array<std::string_view, 5> kStrategyNames = {"tuned", "first", "fewest", "score", "optimal"};
constexpr std::array<std::string_view, 4> kKindNames = {"node", "solid-node", "leaf", "solid-leaf"};

void validate_separator(const Plane& plane, std::size_t number) {
  const auto fault = [&](const char* cause) { return Error({}, fmt::format("separator {}", number), cause); };
  if (!is_finite(plane.normal) || !std::isfinite(plane.offset)) throw fault("a number is not finite");
  if (!std::isnormal(length(plane.normal))) throw fault("its normal has no length");
}

}  // namespace

Strategy strategy_named(std::string_view name) { return value_named<Strategy>(kStrategyNames, name, "strategy"); }
TreeKind tree_kind_named(std::string_view name) { return value_named<TreeKind>(kKindNames, name, "kind of tree"); }
std::string_view name_of(Strategy strategy) { return kStrategyNames.at(static_cast<std::size_t>(strategy)); }
std::string_view name_of(TreeKind kind) { return kKindNames.at(static_cast<std::size_t>(kind)); }

void validate(const BuildOptions& options) {
  if (options.one_face_per_node && options.kind != TreeKind::kNode) {
    throw Error("one face per node is only for the kind of tree \"node\"");
  }
  if ((options.outward_leaves || options.splitter_to_convex_side) && options.kind != TreeKind::kLeaf) {
    throw Error("outward leaves and sending splitters to the convex side are only for the kind of tree \"leaf\"");
  }
  if ((options.solid_doors || !options.passable_objects.empty()) && options.kind != TreeKind::kSolidLeaf) {
    throw Error("solid doors and passable objects are only for the kind of tree \"solid-leaf\"");
  }
  if (!is_finite(Vec3{options.weights.balance, options.weights.cuts, options.weights.coplanar})) {
    throw Error("a weight is not finite");
  }
  for (std::size_t i = 0; i < options.separators.size(); ++i) validate_separator(options.separators[i], i + 1);
}

}  // namespace partita
