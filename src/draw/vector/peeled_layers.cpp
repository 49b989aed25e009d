#include <atomic>

#include "base/numbering.h"
#include "base/parallel.h"
#include "draw/vector/heartbeat.h"
#include "draw/vector/layers.h"
#include "draw/vector/peeler.h"

namespace partita::draw {
namespace {

constexpr std::size_t kFacetsPerPeel = 512;
/// Peeling is given up when the pieces, each counted once more for every facet in front of it, are more than this many
/// for each facet, and so many besides.
constexpr std::size_t kPeelWorkPerFacet = 24;
constexpr std::size_t kSparePeelWork = 200'000;

struct PeeledBlock {
  Shards pieces;
  /// The surface of each facet that is in front of each piece, and where each piece's list ends.
  std::vector<std::uint32_t> fronts;
  std::vector<std::uint32_t> ends;

  [[nodiscard]] std::span<const std::uint32_t> before(std::size_t piece) const {
    return std::span(fronts).first(ends[piece]).subspan(piece == 0 ? 0 : ends[piece - 1]);
  }
};

std::optional<std::vector<PeeledBlock>> peel_all(const Facets& facets, const Surfaces& surfaces,
                                                 const Viewport& viewport, Progress& progress) {
  const PeelIndex index(facets, surfaces);
  const std::size_t most_work = kSparePeelWork + kPeelWorkPerFacet * facets.size();
  std::atomic<std::size_t> work = 0;
  std::vector<PeeledBlock> blocks(block_count(facets.size(), kFacetsPerPeel));
  parallel_blocks(facets.size(), kFacetsPerPeel, [&](std::size_t begin, std::size_t end) {
    Peeler peeler(index, viewport);
    Heartbeat heartbeat(progress);
    PeeledBlock& block = blocks[begin / kFacetsPerPeel];
    for (auto i = static_cast<std::uint32_t>(begin); i < end && work <= most_work; ++i) {
      heartbeat.step(peeler.start(i));
      for (auto piece = peeler.next_piece(); !piece.empty() && work <= most_work; piece = peeler.next_piece()) {
        const std::span<const std::uint32_t> in_front = peeler.in_front_of(piece);
        heartbeat.step(in_front.size());
        work += in_front.size() + 1;
        block.pieces.add(i, piece);
        for (const std::uint32_t other : in_front) block.fronts.push_back(surfaces.heads[other]);
        block.ends.push_back(static_cast<std::uint32_t>(block.fronts.size()));
      }
    }
  });
  if (work > most_work) return std::nullopt;
  return blocks;
}

/// Which surfaces are before which, each pair once.
std::vector<Precedence> precedences_of_surfaces(std::span<const PeeledBlock> blocks, const Surfaces& surfaces) {
  Numbering<Precedence> pairs;
  for (const PeeledBlock& block : blocks) {
    for (std::size_t i = 0; i < block.ends.size(); ++i) {
      for (const std::uint32_t front : block.before(i))
        pairs.number({surfaces.heads[block.pieces.list[i].owner], front});
    }
  }
  return std::move(pairs).values();
}

}  // namespace

std::optional<LayerGraph> peel_into_layers(const Facets& facets, const Surfaces& surfaces, const Viewport& viewport,
                                           Progress& progress) {
  const std::optional<std::vector<PeeledBlock>> blocks =
      viewport.goes_by_order() ? std::nullopt : peel_all(facets, surfaces, viewport, progress);
  if (!blocks) return std::nullopt;
  const std::vector<Precedence> pairs = precedences_of_surfaces(*blocks, surfaces);
  const std::vector<std::uint32_t> knots =
      knots_of({pairs.size(), facets.size(), [&](std::size_t i) { return pairs[i].front; },
                [&](std::size_t i) { return pairs[i].back; }});
  const auto knot_of = [&](std::uint32_t facet) { return knots[surfaces.heads[facet]]; };

  LayerGraph graph;
  Layers& layers = graph.layers;
  // Where each knot's layers start, nearest first. For now, how many the one before it has.
  std::vector<std::uint32_t> starts(facets.size() + 1);
  for (const PeeledBlock& block : *blocks) {
    for (std::size_t i = 0; i < block.ends.size(); ++i) {
      const Shards::Shard& piece = block.pieces.list[i];
      const std::span<const Vec2> outline = block.pieces.outline(piece);
      GridBox box = viewport.index_box(PageBox::around(outline));
      box.min.z = facets.boxes[piece.owner].min.z;
      box.max.z = facets.boxes[piece.owner].max.z;
      layers.facets.add(facets.list[piece.owner], box, outline);
      layers.sources.push_back(piece.owner);
      const std::uint32_t knot = knot_of(piece.owner);
      const auto depth =
          std::ranges::count(block.before(i), knot, [&](std::uint32_t surface) { return knots[surface]; });
      layers.layer_of.push_back(static_cast<std::uint32_t>(depth));
      starts[knot + 1] = std::max(starts[knot + 1], layers.layer_of.back() + 1);
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  layers.count = starts.back();
  for (std::size_t i = 0; i < layers.sources.size(); ++i) layers.layer_of[i] += starts[knot_of(layers.sources[i])];
  for (std::size_t knot = 0; knot < facets.size(); ++knot) {
    for (std::uint32_t layer = starts[knot] + 1; layer < starts[knot + 1]; ++layer)
      graph.precedences.push_back({layer, layer - 1});
  }
  for (const Precedence& pair : pairs) {
    if (knots[pair.back] != knots[pair.front])
      graph.precedences.push_back({starts[knots[pair.back]], starts[knots[pair.front] + 1] - 1});
  }
  return graph;
}

}  // namespace partita::draw
