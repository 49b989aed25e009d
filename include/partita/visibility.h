// Adding to a tree what each cell may see and hear, the areas between its doors, and clusters of its faces.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "partita/context.h"
#include "partita/runtime/sight.h"
#include "partita/tree.h"
#include "partita/vis_options.h"

namespace partita {

/// An unseen polygon that stops sight while it is closed. It may lie anywhere, and reach into the walls round it.
struct Door {
  /// Polygons and objects of one name are one door.
  std::string name;
  /// In the input's coordinates, running either way. It may be concave. In 2D, the two ends.
  std::vector<Vec3> corners;
};

/// The same leaves and fragments, with new visibility. Its doors are the tree's objects that `is_door_name`, and then
/// `doors`. Its clusters are kept. Throws `Error` for a door of no area, and for options that do not fit the tree.
[[nodiscard]] Tree with_visibility(const Tree& tree, const VisOptions& options = {}, std::span<const Door> doors = {},
                                   const Context& context = {});

struct ClusterOptions {
  /// The most clusters to make. None is empty, so there are fewer if there are few faces.
  std::uint32_t count = 64;
  /// Empty, or a flag for each input face: true puts it in no cluster, as suits doors and models that move.
  std::vector<bool> left_out{};
  /// A cluster's name is this and its index.
  std::string name_prefix = "cluster_";
};

/// The same tree with its input faces in groups that are compact and seen together; `cluster_of_face` tells which.
/// Throws `Error` if the tree has no visibility.
[[nodiscard]] Tree with_clusters(const Tree& tree, const ClusterOptions& options = {}, const Context& context = {});

/// Sizes are of the rows alone, without each leaf's index of its row.
struct VisibilityStatistics {
  std::uint64_t bytes_as_flags = 0;  ///< A byte for each pair of empty leaves.
  std::uint64_t bytes_as_bits = 0;
  std::uint64_t bytes_shared = 0;   ///< Identical rows once.
  std::uint64_t bytes_coded = 0;    ///< With zero runs too: as stored.
  std::uint64_t hearing_bytes = 0;  ///< What the potentially hearable set adds to that.
  double mean_visible_leaves = 0;
};

/// All zero for a tree with no visibility.
[[nodiscard]] VisibilityStatistics visibility_statistics(const TreeView& tree);

/// The cells that `with_visibility` would use; never kAuto. Throws `Error` if the options do not suit the tree.
[[nodiscard]] VisCells cells_for(const TreeView& tree, const VisOptions& options);

}  // namespace partita
