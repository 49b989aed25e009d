#include "cell_walk.h"

#include <bit>

#include "along.h"
#include "floats4.h"
#include "partita/runtime/locate.h"

namespace partita {
namespace {

using detail::Floats4;

Link follow_forks(const QueryIndexView& index, Link link, Vec3f point) {
  float nearest = Boxf::kFar;
  while (link >= 0) {
    const Fork& fork = index.forks[static_cast<std::size_t>(link)];
    const float height = (fork.normal.x * point.x + fork.normal.y * point.y) + (fork.normal.z * point.z + fork.offset);
    nearest = std::min(nearest, std::abs(height));
    link = fork.links[std::signbit(height) ? 1 : 0];
  }
  return nearest > index.info[0].margin ? link : kUnsureLink;
}

bool is_in_bounds(const IndexInfo& info, Vec3 point) {
  const Box box = info.bounds.as<double>();
  const Vec3 over = point - box.min;
  const Vec3 under = box.max - point;
  return over.x >= 0 && over.y >= 0 && over.z >= 0 && under.x >= 0 && under.y >= 0 && under.z >= 0;
}

/// The point must be in bounds.
Link link_at(const QueryIndexView& index, Vec3f point) {
  const IndexInfo& info = index.info[0];
  const auto step_along = [&](int axis) -> std::size_t {
    const float steps = (point[axis] - info.bounds.min[axis]) * info.voxels_per_unit[axis];
    return std::min(static_cast<std::uint32_t>(static_cast<std::int32_t>(steps)), info.voxel_counts[axis] - 1);
  };
  const std::size_t voxel = (step_along(2) * info.voxel_counts.y + step_along(1)) * info.voxel_counts.x + step_along(0);
  return follow_forks(index, index.voxels[voxel], point);
}

struct Lanes3 {
  explicit Lanes3(Vec3f vector) : x(Floats4::all(vector.x)), y(Floats4::all(vector.y)), z(Floats4::all(vector.z)) {}

  Floats4 x, y, z;
};

/// A ray against four sides.
struct FourSides {
  FourSides(const SideBlock& block, std::size_t first, const Lanes3& start, const Lanes3& backwards) {
    const Floats4 x = Floats4::at(&block.x[first]);
    const Floats4 y = Floats4::at(&block.y[first]);
    const Floats4 z = Floats4::at(&block.z[first]);
    height = (x * start.x + y * start.y) + (z * start.z + Floats4::at(&block.offset[first]));
    fall = x * backwards.x + y * backwards.y + z * backwards.z;
  }

  [[nodiscard]] Floats4 exits(Floats4 end) const { return where_positive(fall, height / fall, end); }
  [[nodiscard]] std::uint32_t near_at(Floats4 time, Floats4 margin) const {
    return bits_not_over(height - margin, fall * time);
  }

  Floats4 height{}, fall{};
};

struct EightSides {
  EightSides(const SideBlock& block, const Lanes3& start, const Lanes3& backwards)
      : low(block, 0, start, backwards), high(block, 4, start, backwards) {}

  [[nodiscard]] Floats4 exits(Floats4 end) const { return lesser(low.exits(end), high.exits(end)); }
  [[nodiscard]] std::uint64_t near_at(Floats4 time, Floats4 margin) const {
    return low.near_at(time, margin) | high.near_at(time, margin) << 4;
  }

  FourSides low, high;
};

/// Returns what ends the ray, which is the outside if nothing does, and sets `time` to when.
Link cross_cells(const QueryIndexView& index, Link link, Vec3f from, Vec3f motion, float last_time, float& time) {
  const Lanes3 start(from);
  const Lanes3 backwards(-motion);
  const Floats4 end = Floats4::all(last_time);
  const Floats4 margin = Floats4::all(index.info[0].margin);
  // Only a damaged index leads to a cell twice.
  for (std::size_t steps_left = index.sides.size(); kind_of_link(link) == LinkKind::kCell; --steps_left) {
    if (steps_left == 0) return kUnsureLink;
    const SideBlock* blocks = &index.sides[index_of_link(link)];
    const EightSides first(*blocks, start, backwards);
    Floats4 exit = first.exits(end);
    for (std::uint32_t i = 1; i <= blocks->more; ++i)
      exit = lesser(exit, EightSides(blocks[i], start, backwards).exits(end));
    exit = lesser(least(exit), end);
    std::uint64_t near = first.near_at(exit, margin);
    for (std::uint32_t i = 1; i <= blocks->more; ++i)
      near |= EightSides(blocks[i], start, backwards).near_at(exit, margin) << SideBlock::kSides * i;

    time = exit.first();
    if (!(time < last_time)) return near == 0 ? kOutsideLink : kUnsureLink;
    if (!std::has_single_bit(near)) return kUnsureLink;
    const auto side = static_cast<std::size_t>(std::countr_zero(near));
    link = follow_forks(index, blocks[side / SideBlock::kSides].links[side % SideBlock::kSides], from + motion * time);
  }
  return link;
}

}  // namespace

bool is_solid(const TreeView& tree, Vec3 point) noexcept {
  if (!is_solid_kind(tree.info.kind)) return false;
  if (const Vec3 local = tree.to_local(point); !tree.index.empty() && is_in_bounds(tree.index.info[0], local)) {
    if (const Link link = link_at(tree.index, local.as<float>()); link != kUnsureLink) return link == kSolidLink;
  }
  return tree.leaves[locate_leaf(tree, point)].solid();
}

bool detail::walk_cells(const TreeView& tree, Vec3 from, Vec3 motion, Hit& hit) noexcept {
  const IndexInfo& info = tree.index.info[0];
  Stretch inside;
  Vec3 start = from;
  if (!is_in_bounds(info, from)) {
    if (is_solid(tree, tree.info.origin + from)) return false;
    inside.keep_within(info.bounds.as<double>().grown(-2.0 * info.margin), from, motion);
    if (inside.empty()) return true;
    start = from + motion * inside.enter;
    if (!is_in_bounds(info, start)) return false;
  }

  Link link = link_at(tree.index, start.as<float>());
  if (link == kSolidLink && inside.enter == 0) {
    hit = {HitKind::kStartSolid, kNone, 0};
    return true;
  }
  float time = 0;
  link =
      cross_cells(tree.index, link, start.as<float>(), motion.as<float>(), static_cast<float>(1 - inside.enter), time);
  if (kind_of_link(link) != LinkKind::kWall) return link == kOutsideLink;

  // The wall is only near the side, so a ray that grazes the two may meet them far apart.
  const Plane& plane = tree.planes[tree.fragments[index_of_link(link)].plane / 2];
  const double height = plane.distance(from);
  const double fall = -dot(plane.normal, motion);
  const double fraction = height / fall;
  const double apart = fraction - (inside.enter + time);
  const bool is_clear_cut = std::min(fraction, 1 - fraction) * std::abs(fall) > 0.5 * info.margin;
  if (!is_clear_cut || apart * apart * dot(motion, motion) > 0.25 * info.margin * info.margin) return false;
  hit = {HitKind::kHit, index_of_link(link), fraction, plane.normal * std::copysign(1.0, fall) + Vec3{}};
  return true;
}

}  // namespace partita
