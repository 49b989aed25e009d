#include "pipelines/quake/leaf_rows.h"

#include <cassert>
#include <limits>

#include "base/parallel.h"
#include "partita/error.h"
#include "partita/runtime/visibility.h"
#include "vis/row_coding.h"
#include "vis/visibility.h"

namespace partita::quake {
namespace {

/// Places in `BspLeaf::ambient`. Engines have no sound for slime, so it is heard as water.
enum Sound : std::uint8_t { kWaterSound = 0, kSkySound = 1, kLavaSound = 3, kSoundCount = 4 };

std::optional<Sound> sound_of(std::string_view texture, const AmbientSounds& wanted) {
  const std::string name = texture_key(texture);
  if (wanted.sky && name.starts_with("sky")) return kSkySound;
  if (wanted.water && (name.starts_with("*water") || name.starts_with("*04water"))) return kWaterSound;
  if (wanted.slime && name.starts_with("*slime")) return kWaterSound;
  if (wanted.lava && name.starts_with("*lava")) return kLavaSound;
  return std::nullopt;
}

/// For each sound, the leaves that hold a face that makes it.
BitRows sounding_leaves(const Bsp& bsp, std::size_t leaf_count, const AmbientSounds& wanted) {
  BitRows sources(kSoundCount, leaf_count);
  if (bsp.textures.empty()) return sources;
  std::vector<std::optional<Sound>> sounds;
  sounds.reserve(bsp.textures.size());
  for (const std::optional<Miptex>& texture : bsp.textures) {
    sounds.push_back(sound_of(texture ? texture->name() : "", wanted));
  }
  for (std::size_t leaf = 0; leaf < leaf_count; ++leaf) {
    const BspRange marks = bsp.leaves[leaf + 1].marksurfaces;
    for (std::uint32_t i = 0; i < marks.count; ++i) {
      const BspFace& face = bsp.faces[bsp.marksurfaces[marks.first + i]];
      if (const std::optional<Sound> sound = sounds[bsp.texinfos[face.texinfo].texture]) sources.set(*sound, leaf);
    }
  }
  return sources;
}

PortalGraph graph_of(const PortalFile& file) {
  PortalGraph graph{.cell_count = file.cluster_count, .portals = {}, .corners = file.corners};
  graph.portals.reserve(file.portals.size());
  for (const Portal& portal : file.portals) {
    graph.portals.push_back({portal.clusters[0], portal.clusters[1], portal.first_corner, portal.corner_count});
  }
  return graph;
}

struct ClusterView {
  std::vector<std::uint8_t> coded_row;
  std::array<std::uint8_t, kSoundCount> ambient{};
  std::uint32_t leaves_seen = 0;
  std::uint32_t stored_row = kNone;
};

ClusterView view_of(std::span<const std::uint64_t> row, std::size_t leaf_count, const BitRows& sources) {
  ClusterView view;
  for (std::size_t word = 0; word < row.size(); ++word) {
    if (row[word] == 0) continue;
    view.leaves_seen += static_cast<std::uint32_t>(std::popcount(row[word]));
    for (const Sound sound : {kWaterSound, kSkySound, kLavaSound}) {
      if ((row[word] & sources[sound][word]) != 0) view.ambient[sound] = 255;
    }
  }
  view.coded_row.reserve(std::min<std::size_t>((leaf_count + 7) / 8, view.leaves_seen) + 16);
  append_coded_row(bytes_of_row(row, leaf_count), view.coded_row);
  return view;
}

}  // namespace

VisResult add_visibility(Bsp& bsp, const PortalFile& portals, const LevelVisOptions& options, const Context& context) {
  const std::size_t leaf_count = portals.cluster_of_leaf.size();
  assert(leaf_count == bsp.models[0].leaf_count);
  const Visibility visibility = compute_visibility(graph_of(portals), options.visibility, context);
  const std::vector<std::uint32_t>& cluster_of_leaf = portals.cluster_of_leaf;

  const BitRows sources = sounding_leaves(bsp, leaf_count, options.ambient);
  std::vector<ClusterView> views(portals.cluster_count);
  parallel_blocks(views.size(), 64, [&](std::size_t begin, std::size_t end) {
    const BitRows seen = visibility.seen_from(begin, cluster_of_leaf);
    for (std::size_t i = begin; i < end; ++i) views[i] = view_of(seen[i - begin], leaf_count, sources);
  });

  for (BspLeaf& leaf : bsp.leaves) leaf.visibility_offset = -1;
  RowTable table;
  double visible = 0;
  for (std::size_t leaf = 0; leaf < leaf_count; ++leaf) {
    ClusterView& view = views[cluster_of_leaf[leaf]];
    if (view.stored_row == kNone) view.stored_row = table.add_coded(view.coded_row);
    if (table.bytes().size() > std::numeric_limits<std::int32_t>::max()) {
      throw Error("the visibility takes over 2 GB, which no level holds: make more of the brushes detail");
    }
    bsp.leaves[leaf + 1].visibility_offset = static_cast<std::int32_t>(table.starts()[view.stored_row]);
    bsp.leaves[leaf + 1].ambient = view.ambient;
    visible += view.leaves_seen;
  }
  bsp.visibility = table.bytes();
  return {.leaves = static_cast<std::uint32_t>(leaf_count),
          .cells = portals.cluster_count,
          .clusters = visibility.cluster_count,
          .portals = static_cast<std::uint32_t>(portals.portals.size()),
          .average_visible = visible / static_cast<double>(std::max<std::size_t>(leaf_count, 1)),
          .bytes = bsp.visibility.size()};
}

std::vector<std::uint8_t> stored_row(const Bsp& bsp, std::int32_t offset) {
  std::vector<std::uint8_t> row((bsp.models[0].leaf_count + 7) / 8);
  const RowStatus status = offset < 0
                               ? RowStatus::kTruncated
                               : decode_row(std::span(bsp.visibility).subspan(static_cast<std::size_t>(offset)), row);
  if (status != RowStatus::kOk && status != RowStatus::kTooLong) std::ranges::fill(row, 0xff);
  return row;
}

}  // namespace partita::quake
