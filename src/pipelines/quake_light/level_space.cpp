#include "pipelines/quake_light/level_space.h"

#include <utility>

#include "partita/runtime/visibility.h"

namespace partita::quake {
namespace {

double height_over(const BspPlane& plane, Vec3 point) { return dot(plane.normal.as<double>(), point) - plane.distance; }

}  // namespace

std::string_view texture_name_of(const Bsp& bsp, const BspFace& face) {
  const std::uint32_t texture = bsp.texinfos[face.texinfo].texture;
  return texture < bsp.textures.size() && bsp.textures[texture] ? bsp.textures[texture]->name() : "";
}

LevelSpace::LevelSpace(const Bsp& bsp) : bsp_(bsp), leaves_with_sky_((bsp.models[0].leaf_count + 7) / 8) {
  for (std::size_t bit = 0; bit < bsp.models[0].leaf_count && bit + 1 < bsp.leaves.size(); ++bit) {
    const BspRange marks = bsp.leaves[bit + 1].marksurfaces;
    const auto is_sky = [&](std::uint32_t face) {
      return texture_key(texture_name_of(bsp, bsp.faces[face])).starts_with("sky");
    };
    if (std::ranges::any_of(std::span(bsp.marksurfaces).subspan(marks.first, marks.count), is_sky))
      leaves_with_sky_[bit / 8] |= 1U << bit % 8;
  }
}

template <class Visit>
bool LevelSpace::any_leaf_near(std::span<const Vec3> points, double margin, std::size_t model, Visit visit) const {
  std::vector<std::int32_t> waiting;
  for (std::int32_t slot = bsp_.models[model].roots[0];; waiting.pop_back()) {
    while (slot >= 0) {
      const BspNode& node = bsp_.nodes[static_cast<std::size_t>(slot)];
      double low = Box::kFar;
      double high = -Box::kFar;
      for (const Vec3 point : points) {
        low = std::min(low, height_over(bsp_.planes[node.plane], point));
        high = std::max(high, height_over(bsp_.planes[node.plane], point));
      }
      if (high >= -margin && low < margin) waiting.push_back(node.children[1]);
      slot = node.children[high >= -margin ? 0 : 1];
    }
    if (visit(static_cast<std::uint32_t>(~slot))) return true;
    if (waiting.empty()) return false;
    slot = waiting.back();
  }
}

std::uint32_t LevelSpace::leaf_at(Vec3 point, std::size_t model) const {
  std::uint32_t found = 0;
  any_leaf_near({&point, 1}, 0, model, [&](std::uint32_t leaf) {
    found = leaf;
    return true;
  });
  return found;
}

bool LevelSpace::is_solid(Vec3 point, std::size_t model) const {
  return any_leaf_near({&point, 1}, 0.1, model, [&](std::uint32_t leaf) {
    return bsp_.leaves[leaf].contents == kSolid || bsp_.leaves[leaf].contents == kSky;
  });
}

bool LevelSpace::move_off_wall(Vec3& position) const {
  for (int way = -1; way < 6; ++way) {
    Vec3 moved = position;
    if (way >= 0) moved[way / 2] += way % 2 == 0 ? -2 : 2;
    if (is_solid(moved)) continue;
    position = moved;
    return true;
  }
  return false;
}

// Light crosses liquids even where visibility does not, so nothing is assumed of what is in one.
std::uint32_t LevelSpace::cell_at(Vec3 point) const {
  const std::uint32_t leaf = leaf_at(point);
  return bsp_.leaves[leaf].contents == kEmpty && leaf <= bsp_.models[0].leaf_count ? leaf - 1 : kNone;
}

void LevelSpace::find_sight(const Corners& corners, lighting::SurfaceSight& sight) const {
  if (bsp_.visibility.empty()) return;
  std::vector<std::uint8_t> all(leaves_with_sky_.size());
  std::vector<std::uint8_t> row(all.size());
  std::int32_t last = -1;
  const bool sees_all = any_leaf_near(corners, 2, 0, [&](std::uint32_t index) {
    const BspLeaf& leaf = bsp_.leaves[index];
    if (leaf.contents == kSolid || leaf.contents == kSky) return false;
    if (leaf.contents != kEmpty || leaf.visibility_offset < 0) return true;
    if (std::exchange(last, leaf.visibility_offset) == leaf.visibility_offset) return false;
    const RowStatus status = decode_row(std::span(bsp_.visibility).subspan(static_cast<std::size_t>(last)), row);
    std::ranges::transform(all, row, all.begin(), std::bit_or());
    return status != RowStatus::kOk && status != RowStatus::kTooLong;
  });
  if (sees_all || last < 0) return;
  std::ranges::transform(all, leaves_with_sky_, row.begin(), std::bit_and());
  sight = {std::move(all), std::ranges::any_of(row, [](std::uint8_t bits) { return bits != 0; })};
}

}  // namespace partita::quake
