#include "tree_input.h"

#include <fmt/format.h>

#include <fstream>
#include <limits>

#include "base/paths.h"
#include "formats/doom/wad.h"
#include "partita/error.h"
#include "partita/quake_level.h"
#include "partita/query_index.h"
#include "partita/tree_files.h"

namespace partita::cli {
namespace {

Plane parse_separator(const std::string& text) {
  const std::vector<double> n = parse_numbers(text, 4, 6);
  if (n.size() == 4) return Plane::through({n[0], n[1], 0}, {n[1] - n[3], n[2] - n[0], 0});
  if (n.size() == 6) return Plane::through({n[0], n[1], n[2]}, {n[3], n[4], n[5]});
  throw UsageError("give a point and a normal, or the two ends of a wall");
}

BoundsKind parse_bounds(const std::string& text) {
  if (text == "box") return BoundsKind::kBox;
  if (text == "sphere") return BoundsKind::kSphere;
  if (text == "none") return BoundsKind::kOmitted;
  throw UsageError("use box, sphere or none");
}

}  // namespace

void TreeInput::declare(Arguments& arguments, Default kind) {
  is_solid_if_closed_ = kind == Default::kSolidIfClosed;
  arguments.required_path(
      "IN", path_,
      fmt::format(
          "A mesh (.obj .stl .ply .off .gltf .glb), 2D walls (.walls .txt), a tree (.pbsp){} or a Quake level (.bsp)",
          takes_wads_ ? ", a Doom WAD" : ""));
  Arguments building = arguments.under("Building", &building_option_);
  const auto set_kind = [this](const std::string& text) {
    options_.kind = tree_kind_named(text);
    is_solid_if_closed_ = false;
  };
  building.option("--tree", "KIND", set_kind,
                  is_solid_if_closed_ ? "solid-leaf (default if IN is closed), node (if not), solid-node or leaf"
                                      : "node (default), solid-node, leaf or solid-leaf");
  declare_strategy(building);
  declare_variants(building);
  // Unlike the others, it can be added to a tree that is already built.
  arguments.under("Building")
      .flag("--query-index", wants_query_index_, "Add an index that makes rays and points quicker");
}

void TreeInput::declare_strategy(Arguments& arguments) {
  const auto set_strategy = [this](const std::string& text) { strategy_ = strategy_named(text); };
  const auto set_weights = [this](const std::string& text) {
    const std::vector<double> weights = parse_numbers(text, 3, 3);
    weights_ = {weights[0], weights[1], weights[2]};
  };
  const auto add_separator = [this](const std::string& text) { options_.separators.push_back(parse_separator(text)); };
  arguments.option("--strategy", "NAME", set_strategy, "tuned (default), first, fewest, score or optimal");
  arguments.option("--weights", "A,B,C", set_weights,
                   "Use score, with these weights for imbalance, cuts and coplanar faces (1,8,0)");
  arguments.number("--candidates", options_.max_candidates, 0, std::numeric_limits<std::uint32_t>::max(),
                   "The most faces that fewest and score try at a node (256); 0 tries all");
  arguments.repeated_option("--separator", "PLANE", add_separator,
                            "A plane between objects: X,Y,Z,NX,NY,NZ, or X1,Y1,X2,Y2 for walls");
  arguments.flag("--separate-objects", options_.separate_objects, "Look for planes between the file's objects");
}

void TreeInput::declare_variants(Arguments& arguments) {
  const auto set_bounds = [this](const std::string& text) { options_.bounds = parse_bounds(text); };
  arguments.option("--bounds", "KIND", set_bounds,
                   "What each node keeps for frustum culling: box (default), sphere or none");
  arguments.flag("--triangulate", options_.triangulate, "Make faces triangles before building");
  arguments.flag("--one-face-per-node", options_.one_face_per_node,
                 "Node trees: pass coplanar faces down the front side");
  arguments.flag("--outward-leaves", options_.outward_leaves,
                 "Leaf trees: a convex object is a leaf too, not only a convex room");
  arguments.flag("--convex-side", options_.splitter_to_convex_side,
                 "Leaf trees: send a splitter to the side that it leaves convex");
  arguments.flag("--solid-doors", options_.solid_doors, "Solid leaf trees: objects named as doors are solid too");
  arguments.repeated_option(
      "--passable", "OBJECT", [this](const std::string& name) { options_.passable_objects.push_back(name); },
      "Solid leaf trees: an object that is drawn but is not solid, such as a window");
}

bool TreeInput::is_wad() const {
  std::string start(4, '\0');
  // A look into a pipe would use up its bytes.
  if (is_file(path_)) std::ifstream(path_, std::ios::binary).read(start.data(), std::ssize(start));
  return extension_of(path_) == ".wad" || doom::is_wad(start);
}

bool TreeInput::is_level_as_built() const {
  if (!quake::is_level_file(path_) && !is_wad()) return false;
  const std::string option = building_option();
  if (!option.empty())
    throw UsageError(option + " is for build, order and render; this command reads a level as it is");
  return true;
}

BuildOptions TreeInput::checked_options() const {
  BuildOptions options = options_;
  if (is_solid_if_closed_ && !options.one_face_per_node) options.kind = TreeKind::kSolidLeaf;
  options.weights = weights_.value_or(options.weights);
  options.strategy = strategy_.value_or(weights_ ? Strategy::kScore : options.strategy);
  if (weights_ && options.strategy != Strategy::kScore) throw UsageError("--weights is only for --strategy score");
  if (options.max_candidates != BuildOptions{}.max_candidates && options.strategy != Strategy::kScore &&
      options.strategy != Strategy::kFewest) {
    throw UsageError("--candidates is only for --strategy fewest or score");
  }
  if (is_tree_file(path_) && !building_option_.empty()) {
    throw UsageError(
        fmt::format("{} is already built; give {} with its source instead", to_utf8(path_), building_option_));
  }
  try {
    validate(options);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  return options;
}

Source TreeInput::read(const Context& context, Report& report) const {
  static_cast<void>(checked_options());
  Source source = read_source(path_, context);
  report.finished(Stage::kRead);
  return source;
}

Tree TreeInput::tree_by_options(const Source& source, const Context& context) const {
  BuildOptions options = checked_options();
  const bool needs_solid = options.solid_doors || !options.passable_objects.empty();
  if (!is_solid_if_closed_ || needs_solid) return tree_of(source, options, context);
  try {
    return tree_of(source, options, context);
  } catch (const Error& error) {
    options.kind = TreeKind::kNode;
    // The first try gave the warnings. A fault that is not about solids is thrown again here.
    Tree tree = tree_of(source, options, {.threads = context.threads, .on_progress = context.on_progress});
    const std::string cause = error.cause().substr(0, error.cause().find(';'));
    context.warn(located_message(path_, error.place(), cause + "; using a node tree, in which no point is solid"));
    return tree;
  }
}

Tree TreeInput::build(const Source& source, const Context& context, Report& report) const {
  Tree tree = tree_by_options(source, context);
  if (wants_query_index_) {
    tree = with_query_index(tree, context);
    if (tree.index.empty()) context.warn("--query-index adds nothing to a 2D tree or an empty one");
  }
  report.finished(Stage::kWork);
  report.set("tree", std::string(name_of(tree.info.kind)));
  report.count("dimensions", tree.info.dimensions);
  report.count("input_faces", tree.info.input_faces);
  report.count("dropped_faces", tree.info.dropped_faces);
  report.count("fragments", tree.fragments.size());
  report.count("cuts", tree.info.cuts);
  report.count("nodes", tree.nodes.size());
  report.count("leaves", tree.leaf_count());
  report.count("depth", tree.info.depth);
  return tree;
}

void require_extension(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions) {
  if (std::ranges::find(extensions, extension_of(path)) != extensions.end()) return;
  throw UsageError(fmt::format("{}: the output's name must end in {}", to_utf8(path), fmt::join(extensions, " or ")));
}

std::string summary_of(const TreeView& tree) {
  return fmt::format("{} as {}, {}, depth {}",
                     counted(tree.info.input_faces, tree.info.dimensions == 2 ? "wall" : "face"),
                     counted(tree.fragments.size(), "fragment"), counted(tree.nodes.size(), "node"), tree.info.depth);
}

}  // namespace partita::cli
