#include "cells/cell_graph.h"

#include "base/parallel.h"
#include "cells/portals.h"

namespace partita {
namespace {

CellGraph::Link link_through(const Polygon& portal, std::uint32_t front, std::uint32_t back) {
  return {
      front,          back, &portal.support(), round_to_integers(portal.center()), static_cast<float>(portal.area()),
      portal.bounds()};
}

}  // namespace

CellGraph::CellGraph(const CellTree& tree) {
  constexpr std::size_t kNodesAtOnce = 512;
  std::vector<std::vector<Link>> blocks(block_count(tree.node_count(), kNodesAtOnce));
  parallel_blocks(tree.node_count(), kNodesAtOnce, [&](std::size_t begin, std::size_t end) {
    PortalCutter cutter(tree, Cells::kLeaves);
    std::vector<Link>& links = blocks[begin / kNodesAtOnce];
    links.reserve(4 * (end - begin));
    for (std::size_t node = begin; node < end; ++node) {
      for (const PortalCutter::Piece& piece : cutter.portals_of(static_cast<Slot>(node))) {
        links.push_back(link_through(*piece.polygon, leaf_of(piece.front), leaf_of(piece.back)));
      }
    }
  });
  const auto outside = static_cast<std::uint32_t>(tree.leaf_count());
  PortalCutter cutter(tree, Cells::kLeaves);
  std::vector<Link>& border = blocks.emplace_back();
  for (const Polygon* side : tree.space().faces) {
    for (const PortalCutter::Piece& piece : cutter.pieces_of(*side, tree.root(), Side::kBack)) {
      border.push_back(link_through(*piece.polygon, outside, leaf_of(piece.back)));
    }
  }
  links_ = joined(std::move(blocks));

  const auto cell_at = [&](std::size_t end) { return end % 2 == 0 ? links_[end / 2].front : links_[end / 2].back; };
  links_of_ = {2 * links_.size(), outside + 1, cell_at,
               [](std::size_t end) { return static_cast<std::uint32_t>(end / 2); }};
}

Vec3 CellGraph::center_of(std::uint32_t leaf) const {
  Vec3 sum;
  double total = 0;
  for (const std::uint32_t link : links_of(leaf)) {
    const double weight = links_[link].area + 1.0;
    sum = sum + links_[link].center.as<double>() * weight;
    total += weight;
  }
  return sum * (1 / total);
}

GridBox CellGraph::box_of(std::uint32_t leaf) const {
  GridBox box;
  for (const std::uint32_t link : links_of(leaf)) box.add(links_[link].box);
  return box;
}

std::vector<std::uint32_t> CellGraph::contents(double thin, double slack, const ContentsAt& contents_at) const {
  std::vector<std::uint32_t> result(outside(), kNoVolume);
  parallel_blocks(result.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> scratch;
    for (auto leaf = static_cast<std::uint32_t>(begin); leaf < end; ++leaf) {
      const std::span<const std::uint32_t> links = links_of(leaf);
      if (links.empty()) continue;
      const Vec3 center = center_of(leaf);
      const auto is_close = [&](std::uint32_t link) {
        return std::abs(links_[link].plane->unit.distance(center)) < thin;
      };
      if (std::ranges::none_of(links, is_close)) {
        // Two points, because one might lie in the seam between two solids.
        const Vec3 aside = Vec3{0.31, 0.47, 0.73} * thin;
        result[leaf] = contents_at(center + aside, 0, scratch) | contents_at(center - aside, 0, scratch);
        continue;
      }
      result[leaf] = contents_at(center, 0, scratch);
      for (const std::uint32_t link : links) {
        if (result[leaf] != 0) result[leaf] &= contents_at(links_[link].center.as<double>(), 2 * slack, scratch);
      }
    }
  });
  return result;
}

std::vector<bool> CellGraph::flood(std::span<const std::uint32_t> seeds, std::span<const std::uint32_t> contents,
                                   std::uint32_t blocking) const {
  std::vector<bool> reached(outside() + 1);
  std::vector<std::uint32_t> waiting;
  const auto enter = [&](std::uint32_t cell) {
    if (reached[cell] || (cell != outside() && (contents[cell] & blocking) != 0)) return;
    reached[cell] = true;
    if (cell != outside()) waiting.push_back(cell);
  };
  std::ranges::for_each(seeds, enter);
  while (!waiting.empty()) {
    const std::uint32_t cell = waiting.back();
    waiting.pop_back();
    for (const std::uint32_t link : links_of(cell)) enter(links_[link].beyond(cell));
  }
  return reached;
}

void fill_unreached(std::span<std::uint32_t> contents, const std::vector<bool>& reached, std::uint32_t blocking,
                    std::uint32_t fill) {
  if (std::find(reached.begin(), reached.end(), true) == reached.end()) return;
  for (std::size_t leaf = 0; leaf < contents.size(); ++leaf) {
    if (!reached[leaf] && (contents[leaf] & blocking) == 0) contents[leaf] = fill;
  }
}

}  // namespace partita
