// A cluster is a subtree, so a portal lies on the plane of the node where the ways to its two clusters part. Solid
// detail is leaf 0, like a wall, so a point in solid proves nothing.
#include "pipelines/quake/portal_fit.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "geom/corners.h"

namespace partita::quake {
namespace {

/// In units. Compilers take a corner within 0.1 of a plane to be on it.
constexpr double kFitTolerance = 0.25;
/// How far past a portal's edge its opening must have ended.
constexpr double kProbeReach = 1;
/// Compilers leave some space round the world.
constexpr double kWidestMargin = 1024;

class PortalFitter {
 public:
  PortalFitter(const WorldTree& tree, const BspBounds& bounds, PortalFile& file)
      : tree_(tree), bounds_(bounds), file_(file), homes_(file.cluster_count), ends_(tree.nodes.size()) {
    for (auto slot = static_cast<Slot>(tree.nodes.size()); slot-- > 0;) {
      Slot& end = ends_[static_cast<std::size_t>(slot)] = slot + 1;
      for (const Slot child : {tree.node(slot).front, tree.node(slot).back}) {
        if (!is_leaf(child)) {
          end = std::max(end, ends_[static_cast<std::size_t>(child)]);
        } else if (leaf_of(child) != 0) {
          homes_[cluster_of(leaf_of(child))] = {slot, child};
        }
      }
    }
  }

  /// A portal of a cluster that is all solid has no leaf to be checked by.
  [[nodiscard]] bool can_check(const Portal& portal) const {
    return homes_[portal.clusters[0]].parent != kNoParent && homes_[portal.clusters[1]].parent != kNoParent;
  }

  /// What is wrong with the portal, or null.
  const char* fit(Portal& portal) const {
    if (portal.clusters[0] == portal.clusters[1]) return "joins a leaf or cluster to itself";
    const Home first = homes_[portal.clusters[0]];
    const Home second = homes_[portal.clusters[1]];
    const std::span<Vec3> corners = std::span(file_.corners).subspan(portal.first_corner, portal.corner_count);
    if (std::ranges::any_of(corners, [&](Vec3 corner) { return is_far_out(corner); }))
      return "reaches outside the level";
    if (!can_check(portal)) return nullptr;
    Slot fork = first.parent;
    while (!holds(fork, second)) fork = parent_of(fork);
    const SplitNode& node = tree_.node(fork);
    const bool first_is_front = holds(node.front, first);
    const std::uint32_t front = portal.clusters[first_is_front ? 0 : 1];
    const std::uint32_t back = portal.clusters[first_is_front ? 1 : 0];

    Vec3 center;
    for (Vec3& corner : corners) {
      const double height = node.plane.distance(corner);
      if (std::abs(height) > kFitTolerance) return kMisplaced;
      // A sliver's rounded corners could tilt it a long way.
      corner = corner - node.plane.normal * height;
      center = center + corner * (1.0 / static_cast<double>(corners.size()));
    }
    if (is_elsewhere(center, node.front, front) || is_elsewhere(center, node.back, back) ||
        !is_inside(center, fork, -kFitTolerance)) {
      return kMisplaced;
    }

    const bool faces_front = dot(normal_by_area(corners), node.plane.normal) > 0;
    portal.clusters = faces_front ? std::array{back, front} : std::array{front, back};
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec3 edge = corners[i + 1 == corners.size() ? 0 : i + 1] - corners[i];
      const double size = length(edge);
      if (size < kProbeReach) continue;
      const Vec3 outwards = cross(edge, node.plane.normal) * ((faces_front ? kProbeReach : -kProbeReach) / size);
      const Vec3 probe = corners[i] + edge * 0.5 + outwards;
      if (cluster_at(probe, node.front) == front && cluster_at(probe, node.back) == back &&
          is_inside(probe, fork, kFitTolerance)) {
        return "is smaller than the level's opening there";
      }
    }
    return nullptr;
  }

 private:
  static constexpr const char* kMisplaced = "does not lie between the leaves that it names";

  /// One of a cluster's leaves. A cluster that is all solid has none.
  struct Home {
    Slot parent = kNoParent;
    Slot leaf = 0;
  };

  [[nodiscard]] bool is_far_out(Vec3 point) const {
    const Vec3 past = point - bounds_.max.as<double>();
    const Vec3 short_of = bounds_.min.as<double>() - point;
    return std::max({past.x, past.y, past.z, short_of.x, short_of.y, short_of.z}) > kWidestMargin;
  }

  [[nodiscard]] Slot parent_of(Slot slot) const { return tree_.parents[static_cast<std::size_t>(slot)]; }
  [[nodiscard]] std::uint32_t cluster_of(std::uint32_t leaf) const { return file_.cluster_of_leaf[leaf - 1]; }

  [[nodiscard]] bool holds(Slot slot, Home home) const {
    if (is_leaf(slot)) return slot == home.leaf;
    return home.parent >= slot && home.parent < ends_[static_cast<std::size_t>(slot)];
  }

  /// kNone in solid, and too near a plane to be sure.
  [[nodiscard]] std::uint32_t cluster_at(Vec3 point, Slot top) const {
    const std::uint32_t leaf = tree_.leaf_at(point, top, kFitTolerance);
    return leaf == kNone || leaf == 0 ? kNone : cluster_of(leaf);
  }

  [[nodiscard]] bool is_elsewhere(Vec3 point, Slot top, std::uint32_t cluster) const {
    const std::uint32_t found = cluster_at(point, top);
    return found != kNone && found != cluster;
  }

  /// Whether `point` is at least `depth` inside a node's space.
  [[nodiscard]] bool is_inside(Vec3 point, Slot slot, double depth) const {
    for (; slot != 0; slot = parent_of(slot)) {
      const SplitNode& above = tree_.node(parent_of(slot));
      const double height = above.plane.distance(point);
      if ((above.front == slot ? height : -height) < depth) return false;
    }
    return true;
  }

  const WorldTree& tree_;
  BspBounds bounds_;
  PortalFile& file_;
  std::vector<Home> homes_;
  /// For each node, the first that follows its subtree.
  std::vector<Slot> ends_;
};

}  // namespace

std::optional<std::string> fit_portals(const Bsp& bsp, const WorldTree& tree, PortalFile& file) {
  if (file.cluster_of_leaf.size() != bsp.models[0].leaf_count) {
    return fmt::format("it has {} leaves, and the level has {}", file.cluster_of_leaf.size(), bsp.models[0].leaf_count);
  }
  if (file.cluster_count > file.cluster_of_leaf.size() + 2 * file.portals.size() + bsp.nodes.size()) {
    return fmt::format("it has {} clusters, which is more than the level can have", file.cluster_count);
  }
  const PortalFitter fitter(tree, bsp.models[0].bounds, file);
  const std::vector<Portal> as_written = file.portals;
  std::vector<const char*> faults(file.portals.size());
  parallel_each(faults.size(), 2048, [&](std::size_t i) { faults[i] = fitter.fit(file.portals[i]); });
  for (std::size_t i = 0; i < faults.size(); ++i) {
    if (faults[i] == nullptr) continue;
    const Vec3 corner = file.corners_of(file.portals[i])[0];
    return fmt::format("portal {}, at ({:.0f} {:.0f} {:.0f}), {}", i + 1, corner.x, corner.y, corner.z, faults[i]);
  }

  // Those that could not be checked are wound as most of the others were.
  std::ptrdiff_t turned = 0;
  for (std::size_t i = 0; i < as_written.size(); ++i) {
    if (fitter.can_check(as_written[i])) turned += as_written[i] == file.portals[i] ? -1 : 1;
  }
  for (Portal& portal : file.portals) {
    if (turned > 0 && !fitter.can_check(portal)) std::swap(portal.clusters[0], portal.clusters[1]);
  }
  return std::nullopt;
}

}  // namespace partita::quake
