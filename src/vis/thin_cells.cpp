#include "vis/thin_cells.h"

#include "base/parallel.h"
#include "geom/corners.h"
#include "vis/frames.h"

namespace partita {
namespace {

/// Where portals meet at a wider angle, the part of the cell that is thin is a mere slit.
constexpr double kLeastCosine = 0.999;

struct Way {
  std::uint32_t portal;
  std::uint32_t into;
  Vec3 normal;  ///< The way that it leads.
};

class Bridger {
 public:
  explicit Bridger(const PortalGraph& graph) : graph_(graph), exits_(graph.cell_count) {
    const Box box = box_of_corners(graph.corners);
    thin_ = 4 * FrameGraph::kGraze * box.size()[dominant_axis(box.size())];
    for (std::uint32_t i = 0; i < graph.portals.size(); ++i) {
      const PortalGraph::Portal& portal = graph.portals[i];
      const Vec3 normal = normalized(normal_by_area(graph.corners_of(portal)));
      exits_[portal.back].push_back({i, portal.front, normal});
      exits_[portal.front].push_back({i, portal.back, -normal});
    }
  }

  /// Each bridge is found from both ends, and kept from the lower.
  void add_bridges_from(std::uint32_t cell, PortalGraph& bridges) const {
    struct Waiting {
      std::uint32_t cell;
      Corners part;
      std::size_t depth;
    };
    std::vector<std::uint32_t> path;
    std::vector<Waiting> waiting;
    for (const Way& first : exits_[cell]) {
      const std::span<const Vec3> whole = graph_.corners_of(graph_.portals[first.portal]);
      Corners corners(whole.begin(), whole.end());
      if (first.into == graph_.portals[first.portal].back) std::ranges::reverse(corners);
      for (waiting.push_back({first.into, std::move(corners), 0}); !waiting.empty();) {
        const Waiting at = std::move(waiting.back());
        waiting.pop_back();
        path.resize(at.depth);
        path.push_back(at.cell);
        for (const Way& next : exits_[at.cell]) {
          if (dot(next.normal, first.normal) < kLeastCosine || std::ranges::find(path, next.into) != path.end())
            continue;
          Corners part = part_against(at.part, next);
          if (part.empty()) continue;
          if (cell < next.into) {
            bridges.portals.push_back({cell, next.into, static_cast<std::uint32_t>(bridges.corners.size()),
                                       static_cast<std::uint32_t>(part.size())});
            bridges.corners.insert(bridges.corners.end(), part.begin(), part.end());
          }
          waiting.push_back({next.into, std::move(part), path.size()});
        }
      }
    }
  }

 private:
  /// Empty unless it is wide enough to matter.
  [[nodiscard]] Corners part_against(const Corners& shape, const Way& way) const {
    const std::span<const Vec3> corners = graph_.corners_of(graph_.portals[way.portal]);
    const Plane plane = Plane::through(corners[0] - way.normal * thin_, way.normal);
    if (std::ranges::all_of(shape, [&](Vec3 corner) { return plane.distance(corner) < 0; })) return {};
    Corners part = cut_corners(shape, plane, 0).front;
    const Vec3 own_normal = way.into == graph_.portals[way.portal].front ? way.normal : -way.normal;
    for (const Plane& side : sides_round(corners, own_normal, 0))
      part = cut_corners(std::move(part), side, thin_ / 64).front;
    return is_wider_than(part, thin_ / 16) ? part : Corners{};
  }

  const PortalGraph& graph_;
  std::vector<std::vector<Way>> exits_;
  double thin_;
};

}  // namespace

PortalGraph with_thin_cells_bridged(PortalGraph graph) {
  constexpr std::size_t kCellsPerTask = 512;
  const Bridger bridger(graph);
  std::vector<PortalGraph> blocks(block_count(graph.cell_count, kCellsPerTask));
  parallel_each(graph.cell_count, kCellsPerTask, [&](std::size_t cell) {
    bridger.add_bridges_from(static_cast<std::uint32_t>(cell), blocks[cell / kCellsPerTask]);
  });
  for (const PortalGraph& block : blocks) graph.append(block);
  return graph;
}

}  // namespace partita
