// The connected parts of a mesh, and the space that the closed ones bound.
#pragma once

#include "partita/context.h"
#include "tree/exact_tree.h"
#include "tree/snapped_input.h"

namespace partita::baking {

/// Whether something can be seen through. A shell of mixed faces is unsure, and so is a face whose image is lost.
enum class Clarity : std::uint8_t { kOpaque, kUnsure, kClear };

struct Shell {
  enum class Kind : std::uint8_t {
    kSheet,   ///< It bounds no solid.
    kSolid,   ///< Closed, and facing outwards.
    kCavity,  ///< Closed, facing inwards, and within the box of a solid.
    kRoom,    ///< Closed, facing inwards, with solid all around.
  };

  Kind kind = Kind::kSheet;
  /// Its own, and their places in the input.
  std::vector<PolygonPart> parts{};
  std::vector<std::uint32_t> places{};
  GridBox box{};
  /// The object that is a door, or kNone.
  std::uint32_t door = kNone;
  Clarity clarity = Clarity::kOpaque;
  bool is_double_sided = false;
  /// Some edge has more than two faces, so it may be several solids pressed together.
  bool is_branched = false;
  /// For a solid or a room, with its cavities. Leaves are labelled.
  ExactTree<Polygon> tree{};

  [[nodiscard]] bool bounds_solid() const { return kind == Kind::kSolid || kind == Kind::kRoom; }
  /// Whether the subtree at `top` has solid at `point`, which is in grid steps. Not exact.
  [[nodiscard]] bool holds(Vec3 point, Slot top) const;
};

/// In the order of their first faces. `clarity` has one for each face. A solid that holds most of the model is
/// more likely a room that faces the wrong way, so it is a sheet, with a warning.
std::vector<Shell> find_shells(const Mesh& mesh, const SnappedInput& input, std::span<const Clarity> clarity,
                               const Context& context);

}  // namespace partita::baking
