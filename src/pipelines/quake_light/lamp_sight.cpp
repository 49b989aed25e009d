#include "pipelines/quake_light/lamp_sight.h"

#include "base/numbering.h"
#include "base/parallel.h"
#include "pipelines/quake/leaf_rows.h"

namespace partita::quake {
namespace {

/// As a row of visibility: a bit for each leaf but the first.
std::vector<std::uint8_t> leaves_with_sky(const Bsp& bsp) {
  std::vector<bool> is_sky;
  for (const BspFace& face : bsp.faces) is_sky.push_back(texture_key(texture_name_of(bsp, face)).starts_with("sky"));
  std::vector<std::uint8_t> row((bsp.models[0].leaf_count + 7) / 8);
  for (std::size_t bit = 0; bit < bsp.models[0].leaf_count && bit + 1 < bsp.leaves.size(); ++bit) {
    const BspRange marks = bsp.leaves[bit + 1].marksurfaces;
    for (const std::uint32_t face : std::span(bsp.marksurfaces).subspan(marks.first, marks.count))
      row[bit / 8] |= is_sky[face] ? 1U << bit % 8 : 0;
  }
  return row;
}

}  // namespace

// Light crosses liquids even where visibility does not, so nothing is assumed of what is in one.
LampSight::LampSight(const Bsp& bsp, const LevelSpace& space, std::span<const lighting::Lamp> lamps)
    : space_(space), sky_(lamps.size()) {
  Numbering<std::int32_t> numbering;
  for (const BspLeaf& leaf : bsp.leaves) {
    const bool has_row = leaf.contents == kEmpty && leaf.visibility_offset >= 0 && !bsp.visibility.empty();
    const bool is_closed = leaf.contents == kSolid || leaf.contents == kSky;
    row_of_leaf_.push_back(has_row ? numbering.number(leaf.visibility_offset) : is_closed ? kSeesNothing : kNone);
  }
  std::vector<std::uint32_t> bit_of_lamp;
  for (const lighting::Lamp& lamp : lamps) {
    const std::uint32_t leaf = space.leaf_at(lamp.position);
    const bool has_bit = bsp.leaves[leaf].contents == kEmpty && leaf <= bsp.models[0].leaf_count;
    bit_of_lamp.push_back(has_bit && lamp.channels == 1 && lamp.shadow_channels == 1 ? leaf - 1 : kNone);
  }
  const std::vector<std::uint8_t> skies = leaves_with_sky(bsp);
  const std::vector<std::int32_t> offsets = std::move(numbering).values();
  rows_ = BitRows(offsets.size(), sky_ + 1);
  parallel_each(offsets.size(), 64, [&](std::size_t index) {
    const std::vector<std::uint8_t> row = stored_row(bsp, offsets[index]);
    for (std::size_t lamp = 0; lamp < lamps.size(); ++lamp) {
      const std::uint32_t bit = bit_of_lamp[lamp];
      if (bit == kNone || (row[bit / 8] >> bit % 8 & 1) != 0) rows_.set(index, lamp);
    }
    if (std::transform_reduce(row.begin(), row.end(), skies.begin(), 0, std::bit_or(), std::bit_and()) != 0)
      rows_.set(index, sky_);
  });
}

void LampSight::find(const Corners& corners, lighting::SurfaceSight& sight) const {
  std::vector<std::uint64_t> seen;
  const bool sees_all = space_.any_leaf_near(corners, 2, 0, [&](std::uint32_t leaf) {
    if (row_of_leaf_[leaf] >= kSeesNothing) return row_of_leaf_[leaf] == kNone;
    const std::span<const std::uint64_t> row = rows_[row_of_leaf_[leaf]];
    seen.resize(row.size());
    std::ranges::transform(seen, row, seen.begin(), std::bit_or());
    return false;
  });
  if (sees_all || seen.empty()) return;
  sight.has_sky = has_bit(seen.data(), sky_);
  seen.back() &= ~(std::uint64_t{1} << sky_ % 64);
  sight.lamps = std::move(seen);
}

}  // namespace partita::quake
