#include "cell_walk.h"

#include <bit>

#include "along.h"
#include "floats4.h"
#include "partita/runtime/locate.h"

namespace partita {
namespace {

using detail::Floats4;

/// One vector in every lane.
struct Lanes3 {
  static Lanes3 all(Vec3f vector) { return {Floats4::all(vector.x), Floats4::all(vector.y), Floats4::all(vector.z)}; }

  [[nodiscard]] Floats4 along(const FourPlanes& planes) const {
    return (Floats4::at(planes.x) * x + Floats4::at(planes.y) * y) + Floats4::at(planes.z) * z;
  }
  [[nodiscard]] Floats4 heights_over(const FourPlanes& planes) const {
    return (Floats4::at(planes.x) * x + Floats4::at(planes.y) * y) +
           (Floats4::at(planes.z) * z + Floats4::at(planes.offset));
  }

  Floats4 x, y, z;
};

inline Link follow_forks(const QueryIndexView& index, Link link, const Lanes3& point, Floats4 margin) {
  while (link >= 0) {
    const Fork& fork = index.forks[static_cast<std::size_t>(link)];
    const Floats4 heights = point.heights_over(fork.planes);
    if (bits_not_over(magnitude(heights), margin) != 0) return kUnsureLink;
    link = fork.links[fork.choices >> 4 * sign_bits(heights) & 15];
  }
  return link;
}

inline bool is_in_bounds(const IndexInfo& info, Vec3 point) {
  const Box box = info.bounds.as<double>();
  const Vec3 over = point - box.min;
  const Vec3 under = box.max - point;
  return over.x >= 0 && over.y >= 0 && over.z >= 0 && under.x >= 0 && under.y >= 0 && under.z >= 0;
}

/// The point must be in bounds.
inline Link link_at(const QueryIndexView& index, Vec3f point) {
  const IndexInfo& info = index.info[0];
  const auto step_along = [&](int axis) -> std::size_t {
    const float steps = (point[axis] - info.bounds.min[axis]) * info.voxels_per_unit[axis];
    return std::min(static_cast<std::uint32_t>(static_cast<std::int32_t>(steps)), info.voxel_counts[axis] - 1);
  };
  const std::size_t voxel = (step_along(2) * info.voxel_counts.y + step_along(1)) * info.voxel_counts.x + step_along(0);
  return follow_forks(index, index.voxels[voxel], Lanes3::all(point), Floats4::all(info.margin));
}

/// A ray against four sides.
struct FourSides {
  FourSides(const FourPlanes& planes, const Lanes3& start, const Lanes3& backwards)
      : height(start.heights_over(planes)), fall(backwards.along(planes)) {}

  [[nodiscard]] Floats4 exits(Floats4 end) const { return where_positive(fall, lesser(height / fall, end), end); }
  [[nodiscard]] std::uint32_t near_at(Floats4 time, Floats4 margin) const {
    return bits_not_over(height - margin, fall * time);
  }

  Floats4 height, fall;
};

struct EightSides {
  EightSides(const SideBlock& block, const Lanes3& start, const Lanes3& backwards)
      : low(block.planes[0], start, backwards), high(block.planes[1], start, backwards) {}

  [[nodiscard]] Floats4 exits(Floats4 end) const { return lesser(low.exits(end), high.exits(end)); }
  [[nodiscard]] std::uint64_t near_at(Floats4 time, Floats4 margin) const {
    return low.near_at(time, margin) | high.near_at(time, margin) << 4;
  }

  FourSides low, high;
};

/// Returns what ends the ray, which is the outside if nothing does, and sets `time` to when.
Link cross_cells(const QueryIndexView& index, Link link, Vec3f from, Vec3f motion, float last_time, float& time) {
  const Lanes3 start = Lanes3::all(from);
  const Lanes3 backwards = Lanes3::all(-motion);
  const Floats4 end = Floats4::all(last_time);
  const Floats4 margin = Floats4::all(index.info[0].margin);
  while (kind_of_link(link) == LinkKind::kCell) {
    const SideBlock* blocks = &index.sides[index_of_link(link)];
    const EightSides first(*blocks, start, backwards);
    Floats4 exit = first.exits(end);
    for (std::uint32_t i = 1; i <= blocks->more; ++i)
      exit = lesser(exit, EightSides(blocks[i], start, backwards).exits(end));
    exit = least(exit);
    std::uint64_t near = first.near_at(exit, margin);
    for (std::uint32_t i = 1; i <= blocks->more; ++i)
      near |= EightSides(blocks[i], start, backwards).near_at(exit, margin) << SideBlock::kSides * i;

    // Each side has one time, so this ends the walk even in a damaged index.
    if (!(exit.first() > time)) return kUnsureLink;
    time = exit.first();
    if (!(time < last_time)) return near == 0 ? kOutsideLink : kUnsureLink;
    if (!std::has_single_bit(near)) return kUnsureLink;
    const auto side = static_cast<std::size_t>(std::countr_zero(near));
    const Lanes3 place{start.x - backwards.x * exit, start.y - backwards.y * exit, start.z - backwards.z * exit};
    link = follow_forks(index, blocks[side / SideBlock::kSides].links[side % SideBlock::kSides], place, margin);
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
  if (!is_clear_cut || apart * apart * dot(motion, motion) > info.margin * info.margin / 8) return false;
  hit = {HitKind::kHit, index_of_link(link), fraction, plane.normal * std::copysign(1.0, fall) + Vec3{}};
  return true;
}

}  // namespace partita
