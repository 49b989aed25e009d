#include "draw/vector/sheets.h"

#include "draw/vector/paints.h"

namespace partita::draw {
namespace {

/// Peeling leaves no seams, but cuts most faces of a rough surface. Past this many shapes, the other way is tried.
constexpr double kShapesPerFace = 1.1;
constexpr double kSpareShapes = 64;

/// Keeps the layers of a surface together where it can, and puts each in the first sheet that is after all behind it.
std::vector<std::uint32_t> sheets_of(const LayerGraph& graph, const Surfaces& surfaces) {
  const Layers& layers = graph.layers;
  std::vector<std::uint32_t> heads(layers.count);
  for (std::size_t i = 0; i < layers.sources.size(); ++i) heads[layers.layer_of[i]] = surfaces.heads[layers.sources[i]];
  const ItemLists batches = in_batches(heads, graph.precedences, std::vector<bool>(surfaces.heads.size()));
  const ItemLists in_front = fronts_of(layers.count, graph.precedences);
  std::vector<std::uint32_t> sheets(layers.count);
  for (std::size_t batch = 0; batch < batches.size(); ++batch) {
    std::uint32_t sheet = 0;
    for (const std::uint32_t layer : batches[batch]) sheet = std::max(sheet, sheets[layer]);
    for (const std::uint32_t layer : batches[batch]) {
      sheets[layer] = sheet;
      for (const std::uint32_t next : in_front[layer]) sheets[next] = std::max(sheets[next], sheet + 1);
    }
  }
  return sheets;
}

/// A facet whose pieces all land in one sheet is whole again.
Layers gathered(const LayerGraph& graph, const Facets& facets, std::span<const std::uint32_t> patch_of,
                const Surfaces& surfaces) {
  const std::vector<std::uint32_t> sheets = sheets_of(graph, surfaces);
  const Layers& layers = graph.layers;
  const ItemLists pieces_of(layers.sources, facets.size());
  const auto sheet_of = [&](std::uint32_t piece) { return sheets[layers.layer_of[piece]]; };
  Layers sorted;
  for (std::uint32_t facet = 0; facet < facets.size(); ++facet) {
    const std::span<const std::uint32_t> pieces = pieces_of[facet];
    const bool is_whole = std::ranges::adjacent_find(pieces, std::not_equal_to{}, sheet_of) == pieces.end();
    for (const std::uint32_t piece : pieces) {
      is_whole ? sorted.facets.add(facets, facet) : sorted.facets.add(layers.facets, piece);
      sorted.sources.push_back(patch_of[facet]);
      sorted.layer_of.push_back(sheet_of(piece));
      sorted.count = std::max(sorted.count, sheet_of(piece) + 1);
      if (is_whole) break;
    }
  }
  return sorted;
}

std::size_t count_shapes(const Layers& sheets, const Patches& patches) {
  const ItemLists pieces_of(sheets.layer_of, sheets.count);
  std::vector<VectorGradient> gradients;
  std::size_t count = 0;
  for (std::size_t sheet = 0; sheet < sheets.count; ++sheet)
    count += paints_of(
                 patches, pieces_of[sheet], [&](std::uint32_t i) { return sheets.sources[i]; }, gradients)
                 .size();
  return count;
}

}  // namespace

Layers sort_into_sheets(const Facets& facets, std::size_t face_count, std::span<const std::uint32_t> patch_of,
                        const Patches& patches, const Polygons& triangles, const Viewport& viewport,
                        Progress& progress) {
  if (facets.list.empty()) return {};
  const Surfaces surfaces(facets, viewport);
  const auto sort_whole = [&] {
    return gathered(sort_into_layers(facets, patch_of, triangles, viewport, progress), facets, patch_of, surfaces);
  };
  const std::optional<LayerGraph> graph = peel_into_layers(facets, surfaces, viewport, progress);
  if (!graph) return sort_whole();
  Layers peeled = gathered(*graph, facets, patch_of, surfaces);
  const std::size_t shapes = count_shapes(peeled, patches);
  if (static_cast<double>(shapes) <= std::max(kSpareShapes, kShapesPerFace * static_cast<double>(face_count)))
    return peeled;
  Layers sorted = sort_whole();
  if (count_shapes(sorted, patches) < shapes) return sorted;
  return peeled;
}

}  // namespace partita::draw
