// A flat tree, seen in memory that someone else owns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "partita/runtime/index_records.h"
#include "partita/runtime/lightmap_records.h"
#include "partita/runtime/records.h"
#include "partita/runtime/visibility_records.h"

namespace partita {

/// Immutable, cheap to copy, and safe to query from many threads. An optional array is empty or complete.
struct TreeView {
  TreeInfo info;
  std::span<const Node> nodes;
  std::span<const Plane> planes;
  std::span<const Leaf> leaves;  ///< Empty in a plain node tree, whose leaves hold nothing.
  std::span<const Fragment> fragments;
  std::span<const Vec3f> vertices;

  std::span<const Vec3f> normals;    ///< Optional, one a vertex. Zero where the face gave none.
  std::span<const Vec2f> texcoords;  ///< Optional, one a vertex.
  std::span<const Color> colors;     ///< Optional, one a vertex.

  std::span<const Boxf> node_boxes;       ///< Optional; around the node's whole subtree.
  std::span<const Boxf> leaf_boxes;       ///< Optional; around the leaf's fragments.
  std::span<const Spheref> node_spheres;  ///< Optional.
  std::span<const Spheref> leaf_spheres;  ///< Optional.

  std::span<const FaceRecord> faces;  ///< Optional, one an input face.
  std::span<const MaterialRecord> materials;
  std::span<const TextRef> objects;  ///< The names of mesh objects, or of walls.
  std::span<const char> texts;

  std::span<const std::byte> collision;  ///< Optional: a whole .pbsp, built from simpler geometry.
  VisibilityView visibility{};           ///< Optional.
  QueryIndexView index{};                ///< Optional.
  /// Optional, one an input face: 1 if it bounds no solid, as a door does.
  std::span<const std::uint8_t> passable{};
  std::span<const Light> lights{};  ///< Those of the input.
  LightmapView lightmaps{};         ///< Optional.

  /// The file that the tree was opened from, if any. Saving the tree copies from it the sections that are not known.
  std::span<const std::byte> file{};

  [[nodiscard]] Slot root() const { return nodes.empty() ? slot_of_leaf(0) : 0; }
  [[nodiscard]] std::uint32_t leaf_count() const { return static_cast<std::uint32_t>(nodes.size()) + 1; }

  [[nodiscard]] Plane plane(PlaneRef ref) const {
    const Plane& stored = planes[ref / 2];
    return ref % 2 == 0 ? stored : stored.flipped();
  }

  /// How many fragments lie at and below `slot`.
  [[nodiscard]] std::uint32_t subtree_count(Slot slot) const {
    if (!is_leaf(slot)) return nodes[static_cast<std::size_t>(slot)].subtree_count;
    return leaves.empty() ? 0 : leaves[leaf_of(slot)].fragment_count();
  }

  /// Those that a node or a leaf holds itself.
  [[nodiscard]] FragmentRun fragments_at(Slot slot) const {
    const auto run_of = [](const auto& holder) {
      return FragmentRun{holder.first_fragment, holder.first_fragment + holder.fragment_count()};
    };
    if (!is_leaf(slot)) return run_of(nodes[static_cast<std::size_t>(slot)]);
    return leaves.empty() ? FragmentRun{} : run_of(leaves[leaf_of(slot)]);
  }

  [[nodiscard]] bool is_passable(const Fragment& fragment) const {
    return !passable.empty() && passable[fragment.face] != 0;
  }

  [[nodiscard]] std::span<const Vec3f> vertices_of(const Fragment& fragment) const {
    return vertices.subspan(fragment.first_vertex, fragment.vertex_count);
  }

  [[nodiscard]] FaceRecord face_of(const Fragment& fragment) const {
    return faces.empty() ? FaceRecord{} : faces[fragment.face];
  }

  [[nodiscard]] std::string_view text(TextRef ref) const { return {texts.data() + ref.first, ref.size}; }

  [[nodiscard]] Vec3 to_world(Vec3f local) const { return info.origin + local.as<double>(); }
  [[nodiscard]] Vec3 to_local(Vec3 world) const { return world - info.origin; }
};

}  // namespace partita
