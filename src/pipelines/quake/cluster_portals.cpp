#include "pipelines/quake/cluster_portals.h"

#include "cells/portals.h"
#include "surface/stitch.h"

namespace partita::quake {
namespace {

struct Cluster {
  static constexpr std::uint32_t kOpaque = kNone;

  std::uint32_t number = kNone;
  /// Sight passes only between clusters of one medium.
  std::uint32_t medium = kOpaque;
};

/// A cluster's leaves are one run, so it is filed under the first.
std::uint32_t first_leaf_below(const CellTree& tree, Slot slot) {
  while (!is_leaf(slot)) slot = tree.node(slot).front;
  return leaf_of(slot);
}

std::vector<Cluster> number_clusters(const HullInput& input, const CellTree& tree, std::span<const std::uint32_t> fills,
                                     std::span<const std::uint32_t> leaf_numbers, PortalFile& file) {
  std::vector<bool> is_first(tree.leaf_count());
  for (Slot node = 0; node < static_cast<Slot>(tree.node_count()); ++node) {
    if (!tree.is_within_cluster(node)) is_first[first_leaf_below(tree, tree.node(node).back)] = true;
  }
  const std::uint32_t media = kBlockerFill | (input.options.see_through_liquids ? 0 : kLiquidFills);
  std::vector<Cluster> clusters(tree.leaf_count());
  Cluster* cluster = clusters.data();
  for (std::uint32_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
    if (is_first[leaf]) cluster = &clusters[leaf];
    const bool is_clear = (fills[leaf] & kOpaqueFills) == 0;
    const bool is_new_leaf = leaf_numbers[leaf] != kNone && file.cluster_of_leaf[leaf_numbers[leaf]] == kNone;
    if (is_clear && cluster->medium == Cluster::kOpaque) cluster->medium = fills[leaf] & media;
    if ((is_clear || is_new_leaf) && cluster->number == kNone) cluster->number = file.cluster_count++;
    if (is_new_leaf) file.cluster_of_leaf[leaf_numbers[leaf]] = cluster->number;
  }
  return clusters;
}

void add_portal(PortalFile& file, const Polygon& polygon, std::array<std::uint32_t, 2> clusters, const Scale& scale) {
  const DecimalRounder rounded(scale.grid.step() * kCornerError);
  const auto first = static_cast<std::uint32_t>(file.corners.size());
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    // Vis tools make planes from edges, which a very short one would turn any way.
    if (length(polygon.position(i) - polygon.position((i + 1) % polygon.size())) < scale.slack) continue;
    const Vec3 point = scale.grid.to_world(polygon.position(i));
    file.corners.push_back({rounded(point.x), rounded(point.y), rounded(point.z)});
  }
  const auto count = static_cast<std::uint32_t>(file.corners.size() - first);
  if (count >= 3) {
    file.portals.push_back({clusters, first, count});
  } else {
    file.corners.resize(first);
  }
}

}  // namespace

PortalFile cluster_portals(const HullInput& input, const CellTree& tree, std::span<const std::uint32_t> fills,
                           std::span<const std::uint32_t> leaf_numbers, std::size_t leaf_count) {
  PortalFile file;
  file.cluster_of_leaf.assign(leaf_count, kNone);
  const std::vector<Cluster> clusters = number_clusters(input, tree, fills, leaf_numbers, file);
  const Scale& scale = input.scene.scale;
  PortalCutter cutter(tree, Cells::kClusters);
  for (Slot node = 0; node < static_cast<Slot>(tree.node_count()); ++node) {
    if (tree.is_within_cluster(node)) continue;
    for (const PortalCutter::Piece& piece : cutter.portals_of(node)) {
      const Cluster front = clusters[first_leaf_below(tree, piece.front)];
      const Cluster back = clusters[first_leaf_below(tree, piece.back)];
      if (front.medium == Cluster::kOpaque || front.medium != back.medium || is_sliver(*piece.polygon, scale.weld))
        continue;
      add_portal(file, *piece.polygon, {back.number, front.number}, scale);
    }
  }
  return file;
}

}  // namespace partita::quake
