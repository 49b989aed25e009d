#include "pipelines/quake_light/level_space.h"

namespace partita::quake {

GridBox whole_box_round(const Box& box) {
  const auto whole = [](double at) {
    constexpr double kFarthest = 1 << 28;
    return static_cast<std::int32_t>(at > -kFarthest ? std::min(at, kFarthest) : -kFarthest);
  };
  GridBox round;
  for (int axis = 0; axis < 3; ++axis) {
    round.min[axis] = whole(box.min[axis]) - 1;
    round.max[axis] = whole(box.max[axis]) + 1;
  }
  return round;
}

std::string_view texture_name_of(const Bsp& bsp, const BspFace& face) {
  const std::uint32_t texture = bsp.texinfos[face.texinfo].texture;
  return texture < bsp.textures.size() && bsp.textures[texture] ? bsp.textures[texture]->name() : "";
}

std::uint32_t LevelSpace::leaf_at(Vec3 point, std::size_t model) const {
  std::uint32_t found = 0;
  const auto keep = [&](std::uint32_t leaf) {
    found = leaf;
    return true;
  };
  return any_leaf_near({&point, 1}, 0, model, keep) ? found : 0;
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

}  // namespace partita::quake
