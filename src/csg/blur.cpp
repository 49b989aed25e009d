#include "csg/blur.h"

#include <bit>
#include <bitset>

#include "base/distinct.h"
#include "base/floats.h"
#include "geom/mesh_box.h"

namespace partita::csg {

Blur::Blur(const Mesh& mesh, const Grid& grid) {
  const Box box = box_of(mesh);
  const double size = box.size()[dominant_axis(box.size())] / grid.step();
  const double largest = std::max(length(box.min), length(box.max)) / grid.step();
  crack = std::clamp(0x1p-22 * largest, 0x1p-19 * size, 0x1p-10 * size) + 2;
  skin = largest * (are_floats(mesh.positions) ? 0x1p-23 : 0x1p-36) + 0x1p-23 * size + 4;
}

std::vector<std::vector<Vec3>> matched_to_floats(std::span<const Operand> operands, double size) {
  std::vector<std::vector<Vec3>> matched(operands.size());
  std::vector<bool> is_floats;
  for (const Operand& operand : operands) is_floats.push_back(are_floats(operand.mesh.positions));
  if (std::ranges::adjacent_find(is_floats, std::not_equal_to()) == is_floats.end()) return matched;
  const auto key_of = [](Vec3 position, int axis) {
    return static_cast<std::uint64_t>(axis) << 32 | std::bit_cast<std::uint32_t>(static_cast<float>(position[axis]));
  };
  // First the numbers that may change, and then the floats that they may change to.
  std::vector<std::uint64_t> keys;
  std::bitset<1 << 16> is_wanted;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!is_floats[i]) matched[i] = operands[i].mesh.positions;
    for (const Vec3 position : matched[i]) {
      for (int axis = 0; axis < 3; ++axis)
        is_wanted.set(mix_bits(keys.emplace_back(key_of(position, axis))) % is_wanted.size());
    }
  }
  const std::size_t changing = keys.size();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!is_floats[i]) continue;
    for (const Vec3 position : operands[i].mesh.positions) {
      for (int axis = 0; axis < 3; ++axis) {
        // A number of few bits was not rounded.
        const std::uint64_t key = key_of(position, axis);
        if (is_wanted[mix_bits(key) % is_wanted.size()] && key % 1024 != 0) keys.push_back(key);
      }
    }
  }
  const auto numbers = find_distinct(keys.size(), [&](std::size_t i) { return keys[i]; });
  std::vector<std::uint8_t> is_held(numbers.values.size());
  for (std::size_t i = changing; i < keys.size(); ++i) is_held[numbers.ids[i]] = 1;
  std::size_t next = 0;
  for (std::vector<Vec3>& positions : matched) {
    for (Vec3& position : positions) {
      const Vec3 rounded = rounded_to_floats(position);
      for (int axis = 0; axis < 3; ++axis, ++next) {
        if (is_held[numbers.ids[next]] != 0 && std::abs(rounded[axis] - position[axis]) <= 0x1p-20 * size)
          position[axis] = rounded[axis];
      }
    }
  }
  return matched;
}

}  // namespace partita::csg
