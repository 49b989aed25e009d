// The records of a flat tree, byte for byte as a .pbsp file holds them (docs/pbsp.md).
// Their coordinates are local: the input's, less TreeInfo::origin.
#pragma once

#include <cstdint>

#include "partita/runtime/math.h"

namespace partita {

enum class TreeKind : std::uint32_t {
  kNode,       ///< Fragments lie in nodes. For drawing any mesh.
  kSolidNode,  ///< As kNode, and each leaf is solid or empty.
  kLeaf,       ///< Fragments lie in leaves, as convex sets.
  kSolidLeaf,  ///< Each leaf is solid or empty, and holds the fragments that face into it.
};

constexpr bool is_solid_kind(TreeKind kind) { return kind == TreeKind::kSolidNode || kind == TreeKind::kSolidLeaf; }
constexpr bool is_leaf_kind(TreeKind kind) { return kind == TreeKind::kLeaf || kind == TreeKind::kSolidLeaf; }

/// A child of a node: a node's index, or -1 - k for leaf k.
using Slot = std::int32_t;

constexpr bool is_leaf(Slot slot) { return slot < 0; }
constexpr std::uint32_t leaf_of(Slot slot) { return static_cast<std::uint32_t>(-1 - slot); }
constexpr Slot slot_of_leaf(std::uint32_t leaf) { return -1 - static_cast<Slot>(leaf); }

/// The root's parent.
inline constexpr std::int32_t kNoParent = -1;
/// The material or object of a face that has none.
inline constexpr std::uint32_t kNone = 0xffffffff;

/// Twice an index into the plane table, plus 1 when the plane faces the other way.
using PlaneRef = std::uint32_t;

struct TreeInfo {
  Vec3 origin;
  double step = 1;       ///< The spacing of the grid that the input was snapped to; a power of two.
  double tolerance = 0;  ///< How far a stored vertex may lie from its plane, or outside its cell.
  Boxf box;              ///< Around all fragments.
  TreeKind kind = TreeKind::kNode;
  std::uint32_t dimensions = 3;     ///< 2 for walls, which are fragments of two vertices at z = 0.
  std::uint32_t input_faces = 0;    ///< Dropped ones too.
  std::uint32_t dropped_faces = 0;  ///< Faces of no area.
  std::uint32_t cuts = 0;
  std::uint32_t depth = 0;  ///< Edges from the root to the deepest leaf.
};

/// Nodes are numbered in pre-order, front before back; leaves and fragments in the order reached.
struct Node {
  PlaneRef plane = 0;
  Slot front = 0;
  Slot back = 0;
  std::uint32_t first_fragment = 0;
  std::uint32_t same_count = 0;      ///< Fragments that face as the plane does. They come first.
  std::uint32_t opposite_count = 0;  ///< Fragments that face the other way.
  std::uint32_t subtree_count = 0;   ///< Its own fragments and all below it, which follow them.
  std::int32_t parent = kNoParent;
  std::uint32_t depth = 0;
  /// In the id space that nodes and their fragments share: the node's k-th fragment has the id `id + k`.
  std::uint32_t id = 0;

  [[nodiscard]] constexpr std::uint32_t fragment_count() const { return same_count + opposite_count; }
};

inline constexpr std::uint32_t kSolidContents = 1;

struct Leaf {
  std::uint32_t first_fragment = 0;
  std::uint32_t inward_count = 0;   ///< Fragments with the rest of the leaf in front of them. They come first.
  std::uint32_t outward_count = 0;  ///< Fragments with the rest of the leaf behind them.
  std::uint32_t contents = 0;       ///< Flags. Only kSolidContents is defined; a reader ignores the others.

  [[nodiscard]] constexpr bool solid() const { return (contents & kSolidContents) != 0; }
  [[nodiscard]] constexpr std::uint32_t fragment_count() const { return inward_count + outward_count; }
};

/// A convex polygon, counter-clockwise seen from its front: an input face, or a piece of one.
struct Fragment {
  std::uint32_t first_vertex = 0;
  std::uint32_t vertex_count = 0;
  std::uint32_t face = 0;  ///< The input face or wall that it came from.
  PlaneRef plane = 0;
};

struct FaceRecord {
  std::uint32_t material = kNone;
  std::uint32_t object = kNone;
};

/// A run of bytes in the text table.
struct TextRef {
  std::uint32_t first = 0;
  std::uint32_t size = 0;
};

/// What the alpha of a material's image does.
enum class AlphaMode : std::uint32_t {
  kUnstated,  ///< The file's format has no word for it.
  kOpaque,    ///< Nothing.
  kMask,      ///< The face is drawn only where the alpha reaches the cutoff.
  kBlend,
};

constexpr bool lets_sight_through(AlphaMode mode) { return mode == AlphaMode::kMask || mode == AlphaMode::kBlend; }

struct MaterialRecord {
  Color color;
  Vec3f emissive;
  std::uint32_t double_sided = 0;
  TextRef name;
  TextRef texture;
  AlphaMode alpha_mode = AlphaMode::kUnstated;
  float alpha_cutoff = 0.5F;

  [[nodiscard]] constexpr bool is_see_through() const { return color.a < 1 || lets_sight_through(alpha_mode); }
};

static_assert(sizeof(TreeInfo) == 88 && sizeof(Node) == 40 && sizeof(Leaf) == 16 && sizeof(Fragment) == 16 &&
              sizeof(Plane) == 32 && sizeof(MaterialRecord) == 56);

}  // namespace partita
