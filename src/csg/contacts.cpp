#include "csg/contacts.h"

#include "base/buffer.h"
#include "base/parallel.h"
#include "csg/plain_points.h"
#include "csg/separate.h"

namespace partita::csg {
namespace {

/// Exact, seen along each axis in turn. The box of a long thin triangle on a slant is nearly all empty.
bool may_touch(const std::array<GridPoint, 3>& corners, const GridBox& box) {
  const GridVector normal = triangle_normal(corners[0], corners[1], corners[2]);
  const GridVector size = (box.max - box.min).as<std::int64_t>();
  for (std::size_t i = 0; i < 3; ++i) {
    const GridVector edge = (corners[(i + 1) % 3] - corners[i]).as<std::int64_t>();
    const GridVector inward = cross(edge, (box.min + box.max - corners[i] * 2).as<std::int64_t>());
    const GridVector along = absolute(edge);
    const auto is_beyond = [](std::int64_t facing, std::int64_t depth, std::int64_t reach) {
      return (facing < 0 ? -depth : depth) + reach < 0 && facing != 0;
    };
    if (is_beyond(normal.x, inward.x, along.y * size.z + along.z * size.y) ||
        is_beyond(normal.y, inward.y, along.z * size.x + along.x * size.z) ||
        is_beyond(normal.z, inward.z, along.x * size.y + along.y * size.x))
      return false;
  }
  return true;
}

}  // namespace

Contacts::Contacts(const Soup& soup) : is_untouched_(soup.triangles.size()) {
  const std::vector<std::uint8_t> is_plain = find_plain_points(soup);
  Buffer<GridBox> boxes(soup.triangles.size());
  Buffer<BoxIndex::Tags> plain_points(soup.triangles.size());
  parallel_each(boxes.size(), 16384, [&](std::size_t triangle) {
    const Triple points = soup.triangles[triangle];
    GridBox box;
    for (const std::uint32_t point : points) box.add(soup.points[point]);
    boxes[triangle] = box;
    for (std::size_t i = 0; i < 3; ++i) {
      plain_points[triangle][i] =
          is_plain[points[i]] != 0 ? points[i] : static_cast<std::uint32_t>(soup.points.size() + triangle);
    }
    is_untouched_[triangle] = is_plain[points[0]] & is_plain[points[1]] & is_plain[points[2]];
  });
  GridBox bounds;
  for (const GridPoint point : soup.points) bounds.add(point);
  bounds_ = bounds;
  boxes_ = BoxIndex(boxes, true);

  const Separator separator(soup);
  const auto thin_out = [&](std::vector<BoxIndex::Pair>& some) {
    separator.drop_apart(some);
    std::erase_if(some, [&](BoxIndex::Pair pair) { return meet_only_at_a_corner(soup, pair[0], pair[1]); });
  };
  const std::vector<BoxIndex::Pair> pairs = boxes_.find_pairs(
      plain_points,
      {[&](std::uint32_t triangle, const GridBox& box) { return may_touch(soup.corners_of(triangle), box); },
       thin_out});
  for (const BoxIndex::Pair& pair : pairs) is_untouched_[pair[0]] = is_untouched_[pair[1]] = 0;
  others_ = ItemLists(
      2 * pairs.size(), soup.triangles.size(), [&](std::size_t end) { return pairs[end / 2][end % 2]; },
      [&](std::size_t end) { return pairs[end / 2][1 - end % 2]; });
}

}  // namespace partita::csg
