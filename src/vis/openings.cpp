#include "vis/openings.h"

#include "base/parallel.h"
#include "vis/hulls.h"
#include "vis/occluders.h"

namespace partita {
namespace {

constexpr std::size_t kPortalsPerTask = 64;

/// An opaque fragment, grown into a thin slab so that it overlaps its neighbours.
struct CoverSlab {
  Box box;
  std::vector<Plane> sides;  ///< They face inwards.
};

class PortalOpener {
 public:
  PortalOpener(const TreeView& tree, const std::vector<bool>& opaque)
      : tree_(tree), opaque_(opaque), growth_(2.25 * flatness_of(tree)) {}

  /// `near` and `far` list the fragments in the portal's two cells.
  std::vector<Corners> open(std::span<const Vec3> portal, std::span<const FragmentRun> near,
                            std::span<const FragmentRun> far) {
    covers_.clear();
    const Plane plane = Plane::through(portal[0], normalized(normal_by_area(portal)));
    const Box box = box_of_corners(portal);
    while (!near.empty() && !far.empty()) {
      for (std::uint32_t i = std::max(near[0].first, far[0].first); i < std::min(near[0].end, far[0].end); ++i) {
        if (opaque_[i]) add_cover(tree_.fragments[i], plane, box);
      }
      std::span<const FragmentRun>& behind = near[0].end < far[0].end ? near : far;
      behind = behind.subspan(1);
    }
    Remainder whole{{portal.begin(), portal.end()}, {}};
    for (const CoverSlab& cover : covers_) whole.covers.push_back(&cover);
    std::vector<Corners> parts;
    for (waiting_.push_back(std::move(whole)); !waiting_.empty();) {
      Remainder region = std::move(waiting_.back());
      waiting_.pop_back();
      if (!cut_out_a_cover(region)) parts.push_back(std::move(region.corners));
    }
    return parts;
  }

 private:
  struct Remainder {
    Corners corners;
    std::vector<const CoverSlab*> covers;  ///< Those that may reach it.
  };

  void add_cover(const Fragment& fragment, const Plane& portal, const Box& portal_box) {
    // One that crosses the portal steeply would cover a mere line.
    constexpr double kLeastCosine = 0.9;
    const Vec3 normal = tree_.plane(fragment.plane).normal;
    if (std::abs(dot(normal, portal.normal)) < kLeastCosine) return;
    const Corners corners = polygon_of(tree_, fragment);
    CoverSlab cover{box_of_corners(corners).grown(growth_), {}};
    // Rounding can leave a sliver with no inside, and then its sides would enclose a whole line.
    if (!cover.box.meets(portal_box) || !is_wider_than(corners, tree_.info.step)) return;
    cover.sides = sides_round(corners, normal, growth_);
    for (const Vec3 across : {normal, -normal}) cover.sides.push_back(side_behind(corners, across, growth_));
    covers_.push_back(std::move(cover));
  }

  [[nodiscard]] bool is_wide(const Corners& corners) const { return is_wider_than(corners, growth_ / 16); }

  /// Leaves the parts round it waiting. Returns false if none reaches the region.
  bool cut_out_a_cover(Remainder& region) {
    while (!region.covers.empty()) {
      // Fragments are in the order of a tree, so the middle one tends to halve the rest.
      std::swap(region.covers[region.covers.size() / 2], region.covers.back());
      const CoverSlab& cover = *region.covers.back();
      region.covers.pop_back();
      Corners inside = region.corners;
      outside_.clear();
      for (const Plane& side : cover.sides) {
        BothSides<Corners> halves = cut_corners(std::move(inside), side, 0);
        inside = std::move(halves.front);
        if (is_wide(halves.back)) outside_.push_back(std::move(halves.back));
      }
      if (inside.empty() || (!outside_.empty() && !is_wide(inside))) continue;
      for (Corners& part : outside_) {
        const Box box = box_of_corners(part);
        Remainder& next = waiting_.emplace_back(Remainder{std::move(part), {}});
        std::ranges::copy_if(region.covers, std::back_inserter(next.covers),
                             [&](const CoverSlab* other) { return other->box.meets(box); });
      }
      return true;
    }
    return false;
  }

  const TreeView& tree_;
  const std::vector<bool>& opaque_;
  double growth_;  // A fragment may stray from its patch, and that from the node that took it.
  std::vector<CoverSlab> covers_;
  std::vector<Remainder> waiting_;
  std::vector<Corners> outside_;
};

}  // namespace

PortalGraph open_parts(const PortalGraph& graph, std::span<const std::uint32_t> listed_as, const TreeView& tree,
                       const CellLists& lists, const std::vector<bool>& opaque) {
  std::vector<PortalGraph> blocks(block_count(graph.portals.size(), kPortalsPerTask));
  parallel_blocks(graph.portals.size(), kPortalsPerTask, [&](std::size_t begin, std::size_t end) {
    PortalOpener opener(tree, opaque);
    for (const PortalGraph::Portal& portal : std::span(graph.portals).subspan(begin, end - begin)) {
      if (portal.corner_count < tree.info.dimensions) continue;
      for (const Corners& part : opener.open(graph.corners_of(portal), lists.runs_of(listed_as[portal.back]),
                                             lists.runs_of(listed_as[portal.front]))) {
        blocks[begin / kPortalsPerTask].add(portal.back, portal.front, part);
      }
    }
  });
  PortalGraph parts;
  parts.cell_count = graph.cell_count;
  for (const PortalGraph& block : blocks) parts.append(block);
  return parts;
}

}  // namespace partita
