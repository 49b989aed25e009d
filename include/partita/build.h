// Building trees from meshes and walls.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "partita/context.h"
#include "partita/mesh.h"
#include "partita/tracer.h"
#include "partita/tree.h"
#include "partita/walls.h"

namespace partita {

/// How each node's plane is chosen. Where candidates tie, the earliest wins.
enum class Strategy {
  kTuned,    ///< Face planes and separator planes, sampled: few cuts and a shallow tree, quickly.
  kFirst,    ///< The first face in the list.
  kFewest,   ///< The face that cuts fewest others.
  kScore,    ///< The face with the lowest `Weights` score.
  kOptimal,  ///< The order of faces that gives the fewest nodes; for at most kMaxOptimalFaces faces.
};

inline constexpr std::size_t kMaxOptimalFaces = 16;

/// A candidate scores balance * |front - back| + cuts * cut faces + coplanar * coplanar faces. Any may be negative.
struct Weights {
  double balance = 1;
  double cuts = 8;
  double coplanar = 0;
};

enum class BoundsKind { kBox, kSphere, kOmitted };

struct BuildOptions {
  TreeKind kind = TreeKind::kNode;
  Strategy strategy = Strategy::kTuned;
  Weights weights{};
  /// The most faces that kFewest and kScore try at one node, spread evenly over its list. 0 tries all, in time that
  /// grows with the square of the input.
  std::uint32_t max_candidates = 256;

  /// Planes to put between objects, in the input's coordinates. Each is used wherever it has faces on both sides and
  /// cuts none.
  std::vector<Plane> separators{};
  /// Look for such planes between the input's objects before asking the strategy.
  bool separate_objects = false;

  /// Node trees: pass coplanar faces down the front side instead of keeping them in the node.
  bool one_face_per_node = false;
  /// Leaf trees: a convex set that faces outwards is a leaf too, not only one that faces inwards.
  bool outward_leaves = false;
  /// Leaf trees: send a splitter behind its plane when that, and not the front, leaves a convex set.
  bool splitter_to_convex_side = false;

  /// Solid leaf trees: an object that `is_door_name` bounds no solid, and has a fragment for each side of each face.
  /// This makes doors ordinary objects instead, as they also are in an input that has nothing else.
  bool solid_doors = false;
  /// Solid leaf trees: more objects to treat in that way, such as windows and lifts. They do not become doors.
  std::vector<std::string> passable_objects{};

  /// Make every face triangles before the build. It adds cuts; `triangulate` the result if triangles are all you need.
  bool triangulate = false;
  BoundsKind bounds = BoundsKind::kBox;

  /// Gets each step of the build, which then runs on one thread. The tree is the same.
  BuildTracer* tracer = nullptr;
};

/// "door" or "func_door" in any letter case, then anything but a letter: "Door.001" and "door_2", but not "doorstep".
[[nodiscard]] bool is_door_name(std::string_view name);

/// Throws `Error` for options that contradict each other.
void validate(const BuildOptions& options);

/// Faces of no area are dropped, with a warning. Throws `Error` for a mesh that `validate` refuses, for options that
/// do not fit the kind of tree, and for a solid tree of a mesh that is not closed.
[[nodiscard]] Tree build_tree(const Mesh& mesh, const BuildOptions& options = {}, const Context& context = {});

/// The same in 2D. A wall of no length is an error.
[[nodiscard]] Tree build_tree(std::span<const Wall> walls, const BuildOptions& options = {},
                              const Context& context = {});

/// The names that the command line uses: "tuned", "first", "fewest", "score", "optimal"; and "node", "solid-node",
/// "leaf", "solid-leaf". An unknown name throws an `Error` that lists the known ones.
[[nodiscard]] Strategy strategy_named(std::string_view name);
[[nodiscard]] TreeKind tree_kind_named(std::string_view name);
[[nodiscard]] std::string_view name_of(Strategy strategy);
[[nodiscard]] std::string_view name_of(TreeKind kind);

}  // namespace partita
