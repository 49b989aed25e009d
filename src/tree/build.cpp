// A mesh or walls to a flat tree: snap, build, label, flatten.
#include "partita/build.h"

#include <fmt/format.h>

#include "base/decimal.h"
#include "geom/open_edges.h"
#include "tree/builder.h"
#include "tree/exact_solid.h"
#include "tree/flatten.h"
#include "tree/limits.h"
#include "tree/passable.h"
#include "tree/polygon_rules.h"
#include "tree/solidity.h"
#include "tree/trace_observer.h"
#include "tree/unlabelled.h"

namespace partita {
namespace {

double slack_for(TreeKind kind) { return is_solid_kind(kind) ? 0 : kDrawingSlack; }

std::string place_text(const SnappedInput& input, Vec3 steps) {
  const Vec3 point = input.grid.to_world(steps);
  const auto number = [&](double value) { return fmt::format("{}", DecimalRounder(input.grid.step())(value)); };
  return fmt::format("({}, {}{})", number(point.x), number(point.y),
                     input.dimensions == 3 ? ", " + number(point.z) : "");
}

void require_fitting(const BuildOptions& options, const SnappedInput& input) {
  validate(options);
  if (options.strategy == Strategy::kOptimal && input.parts.size() > kMaxOptimalFaces) {
    throw Error(
        fmt::format("the strategy \"optimal\" tries every order, so it takes at most {} flat convex faces, not {}",
                    kMaxOptimalFaces, input.parts.size()));
  }
  const auto is_upright = [](const Plane& plane) { return plane.normal.z == 0; };
  if (input.dimensions == 2 && !std::ranges::all_of(options.separators, is_upright)) {
    throw Error("the normal of a separator between walls must have z = 0");
  }
}

void require_closed(const SnappedInput& input) {
  const std::optional<SurfaceEnd> opening = find_opening(input.parts);
  if (!opening) return;
  const bool of_walls = input.dimensions == 2;
  const auto name_of_face = [&](std::uint32_t face) {
    return of_walls ? fmt::format("wall {}", face + 1) : fmt::format("face {}", face);
  };
  const std::string from = place_text(input, opening->from);
  const std::string fault = of_walls ? fmt::format("closed loops of walls, but the loop is open at {}", from)
                                     : fmt::format("a closed mesh, but there is an open edge from {} to {}", from,
                                                   place_text(input, opening->to));
  const std::string cure =
      opening->clashing_face ? name_of_face(*opening->clashing_face) + " meets it facing the other way, so reverse one"
                             : "close it";
  throw Error({}, name_of_face(opening->face),
              fmt::format("a solid tree needs {}; {}, or build a node or leaf tree", fault, cure));
}

std::unique_ptr<Chooser> make_chooser(const BuildOptions& options, const KindRules& kind) {
  switch (options.strategy) {
    case Strategy::kFirst:
      return make_first_chooser();
    case Strategy::kFewest:
      return make_scoring_chooser({0, 1, 0}, options.max_candidates, kind.slack());
    case Strategy::kScore:
      return make_scoring_chooser(options.weights, options.max_candidates, kind.slack());
    case Strategy::kOptimal:
      return make_optimal_chooser(kind);
    case Strategy::kTuned:
      break;
  }
  return make_tuned_chooser(kind.slack(), is_leaf_kind(options.kind));
}

ExactTree<Polygon> build_exact(const SnappedInput& input, const Mesh& mesh, const BuildOptions& options,
                               const Context& context) {
  const KindRules kind(options, slack_for(options.kind));
  const auto objects = options.separate_objects ? std::span(mesh.face_objects) : std::span<const std::uint32_t>();
  Separators separators(options.separators, objects, input.grid, kind.slack());
  Progress progress(context, "building");
  TreeBuilder<PolygonRules> builder([&] { return PolygonRules(kind, make_chooser(options, kind), separators); },
                                    {options.kind != TreeKind::kNode, max_cuts_for(input.parts.size())}, progress);
  ExactTree<Polygon> tree = options.tracer == nullptr
                                ? std::move(builder).build(input.parts, {})
                                : std::move(builder).build(input.parts, {}, TraceObserver(*options.tracer, input.grid));
  for (const std::size_t index : separators.unused()) {
    context.warn(
        fmt::format("separator {} was not used: it never had faces on both sides without cutting one", index + 1));
  }
  return tree;
}

Tree build_snapped(const SnappedInput& input, const Mesh& mesh, const BuildOptions& options, bool find_solid,
                   const Context& context) {
  require_fitting(options, input);
  if (find_solid) require_closed(input);
  if (input.dropped_faces > 0) {
    context.warn(
        fmt::format("dropped {} {} of no area", input.dropped_faces, input.dropped_faces == 1 ? "face" : "faces"));
  }

  ExactTree<Polygon> tree = build_exact(input, mesh, options, context);
  if (find_solid) {
    const bool is_room = signed_volume(input.parts) < 0;
    if (const std::optional<Vec3> place =
            label_solid_leaves(tree, static_cast<int>(input.dimensions), is_room, context)) {
      context.warn(fmt::format("the surface crosses itself or is inside out near {}; {}", place_text(input, *place),
                               is_room ? "most of it faces inwards, so it is taken as a room with solid all around"
                                       : "where shells overlap is solid, and what is inside out is empty"));
    }
  }
  return flatten(std::move(tree), input, mesh, options, slack_for(options.kind));
}

Tree build_of_faces(const Mesh& mesh, const BuildOptions& options, bool find_solid, const Context& context) {
  validate(mesh);
  return with_threads(context, [&] {
    const WholeFaces whole{!options.triangulate, slack_for(options.kind)};
    return build_snapped(snap_faces(mesh, whole, passable_objects(mesh, options)), mesh, options, find_solid, context);
  });
}

}  // namespace

Tree build_tree(const Mesh& mesh, const BuildOptions& options, const Context& context) {
  return build_of_faces(mesh, options, is_solid_kind(options.kind), context);
}

Tree build_unlabelled_tree(const Mesh& mesh, const BuildOptions& options, const Context& context) {
  return build_of_faces(mesh, options, false, context);
}

Tree build_unlabelled_tree(const SnappedInput& input, const Mesh& names, const Context& context) {
  return build_snapped(input, names, {.kind = TreeKind::kSolidLeaf}, false, context);
}

Tree with_leaves(const Tree& tree, std::vector<Leaf> leaves, std::vector<std::uint8_t> passable) {
  struct Storage {
    Tree tree;
    std::vector<Leaf> leaves;
    std::vector<std::uint8_t> passable;
  };
  const auto storage = std::make_shared<const Storage>(Storage{tree, std::move(leaves), std::move(passable)});
  TreeView view = tree;  // NOLINT(cppcoreguidelines-slicing): `storage` keeps the rest.
  view.leaves = storage->leaves;
  if (!storage->passable.empty()) view.passable = storage->passable;
  return {view, storage};
}

ExactTree<Polygon> build_exact_solid(PolygonList parts, const Grid& grid, bool is_room, const Context& context) {
  ExactTree<Polygon> tree =
      build_exact({grid, {parts.begin(), parts.end()}}, {}, {.kind = TreeKind::kSolidNode}, context);
  label_solid_leaves(tree, 3, is_room, context);
  return tree;
}

Tree build_tree(std::span<const Wall> walls, const BuildOptions& options, const Context& context) {
  const Mesh mesh = walls_as_mesh(walls);
  return with_threads(context, [&] {
    return build_snapped(snap_walls(mesh, passable_objects(mesh, options)), mesh, options, is_solid_kind(options.kind),
                         context);
  });
}

}  // namespace partita
