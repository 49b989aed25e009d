#include "cell_walk.h"

#include <bit>

#include "along.h"
#include "floats4.h"
#include "partita/runtime/locate.h"

namespace partita {
namespace {

using detail::Floats4;

/// `std::has_single_bit` may be a call to a library.
inline bool is_one_bit(std::uint64_t bits) { return bits != 0 && (bits & (bits - 1)) == 0; }

/// One vector in every lane.
struct Lanes3 {
  static Lanes3 all(Vec3f vector) { return {Floats4::all(vector.x), Floats4::all(vector.y), Floats4::all(vector.z)}; }

  [[nodiscard]] Floats4 along(const FourPlanes& planes) const {
    return (Floats4::at(planes.x) * x + Floats4::at(planes.y) * y) + Floats4::at(planes.z) * z;
  }
  /// How far a box of these half sizes reaches.
  [[nodiscard]] Floats4 spread_along(const FourPlanes& planes) const {
    return magnitude(Floats4::at(planes.x)) * x + magnitude(Floats4::at(planes.y)) * y +
           magnitude(Floats4::at(planes.z)) * z;
  }
  [[nodiscard]] Floats4 heights_over(const FourPlanes& planes) const {
    return (Floats4::at(planes.x) * x + Floats4::at(planes.y) * y) +
           (Floats4::at(planes.z) * z + Floats4::at(planes.offset));
  }

  Floats4 x, y, z;
};

/// Adds to `close_calls` if the point is near any of the planes.
inline Link pass_fork(const Fork& fork, const Lanes3& point, Floats4 margin, std::uint32_t& close_calls) {
  const Floats4 heights = point.heights_over(fork.planes);
  close_calls |= bits_not_over(magnitude(heights), margin);
  return fork.links[fork.choices >> 4 * sign_bits(heights) & 15];
}

inline Link follow_forks(const Fork* forks, Link link, const Lanes3& point, Floats4 margin,
                         std::uint32_t& close_calls) {
  while (link >= 0) link = pass_fork(forks[link], point, margin, close_calls);
  return link;
}

/// The first steps have no branch, so the processor can get on with what follows while it waits for them.
inline Link find_wall(const Fork* forks, Link link, const Lanes3& point, Floats4 margin, std::uint32_t& close_calls) {
  const auto blend = [](Link mask, Link then, Link otherwise) { return (mask & then) | (~mask & otherwise); };
  link =
      blend(-static_cast<Link>(kind_of_link(link) == LinkKind::kWalls), static_cast<Link>(index_of_link(link)), link);
  for (int step = 0; step < 2; ++step) {
    const Link is_done = link >> 31;
    std::uint32_t near = 0;
    link = blend(is_done, link, pass_fork(forks[link & ~is_done], point, margin, near));
    close_calls |= near & ~static_cast<std::uint32_t>(is_done);
  }
  return follow_forks(forks, link, point, margin, close_calls);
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
  std::uint32_t close_calls = 0;
  const Link link =
      follow_forks(index.forks.data(), index.voxels[voxel], Lanes3::all(point), Floats4::all(info.margin), close_calls);
  return close_calls == 0 ? link : kUnsureLink;
}

/// A ray against four sides.
struct FourSides {
  [[nodiscard]] Floats4 exits(Floats4 end) const { return where_positive(fall, lesser(height / fall, end), end); }
  [[nodiscard]] std::uint32_t near_at(Floats4 time, Floats4 margin) const {
    return bits_not_over(height - margin, fall * time);
  }

  Floats4 height, fall;
};

class CellWalk {
 public:
  CellWalk(const QueryIndexView& index, Vec3f from, Vec3f motion, float last_time)
      : index_(index),
        start_(Lanes3::all(from)),
        backwards_(Lanes3::all(-motion)),
        end_(Floats4::all(last_time)),
        margin_(Floats4::all(index.info[0].margin)),
        short_while_(Floats4::all(32 * index.info[0].margin / (dot(absolute(motion), Vec3f{1, 1, 1}) + 1e-30F))) {}

  /// Returns what ends the ray, which is the outside if nothing does, and sets `time` to when.
  Link cross_from(Link link, float& time) const {
    if (kind_of_link(link) != LinkKind::kCell) return kUnsureLink;
    std::uint32_t close_calls = 0;
    for (Floats4 entry = Floats4::all(0);;) {
      const SideBlock* blocks = &index_.sides[index_of_link(link)];
      const Exit exit = blocks->more == 0 ? exit_from<2>(blocks, entry) : exit_from_many(blocks, entry);
      // Each side has one time, so this ends the walk even in a damaged index.
      if (!(exit.time.first() > entry.first())) return kUnsureLink;
      if (!(exit.time.first() < end_.first())) return (exit.near | close_calls) == 0 ? kOutsideLink : kUnsureLink;
      if (!is_one_bit(exit.near)) return kUnsureLink;
      entry = exit.time;

      const auto side = static_cast<std::size_t>(std::countr_zero(exit.near));
      const Lanes3 place{start_.x - backwards_.x * entry, start_.y - backwards_.y * entry,
                         start_.z - backwards_.z * entry};
      link = blocks[side / SideBlock::kSides].links[side % SideBlock::kSides];
      link = follow_forks(index_.forks.data(), link, place, margin_, close_calls);
      if (kind_of_link(link) == LinkKind::kCell) continue;
      time = entry.first();
      if (!index_.forks.empty()) link = find_wall(index_.forks.data(), link, place, margin_, close_calls);
      return close_calls == 0 ? link : kUnsureLink;
    }
  }

 private:
  struct Exit {
    Floats4 time;
    /// A bit for each side that the ray is near then.
    std::uint64_t near;
  };

  [[nodiscard]] FourSides against(const SideBlock* blocks, std::size_t four) const {
    const FourPlanes& planes = blocks[four / 2].planes[four % 2];
    return {start_.heights_over(planes), backwards_.along(planes)};
  }

  /// A ray that hugs a side may be behind a wall there, so one that is not soon clear of them all gets no time.
  template <std::size_t kMostFours>
  [[nodiscard]] Exit exit_from(const SideBlock* blocks, Floats4 entry) const {
    const std::size_t count = kMostFours == 2 ? 2 : 2 * blocks->more + 2;
    std::array<FourSides, kMostFours> sides;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (std::size_t i = 0; i < count; ++i) sides[i] = against(blocks, i);
    Exit exit{sides[0].exits(end_), 0};
    for (std::size_t i = 1; i < count; ++i) exit.time = lesser(exit.time, sides[i].exits(end_));
    exit.time = least(exit.time);
    const Floats4 soon = lesser(entry + short_while_, (entry + exit.time) * Floats4::all(0.5F));
    Floats4 clearance = margin_;
    for (std::size_t i = 0; i < count; ++i) {
      exit.near |= std::uint64_t{sides[i].near_at(exit.time, margin_)} << 4 * i;
      clearance = lesser(clearance, sides[i].height - sides[i].fall * soon);
    }
    if (bits_not_over(clearance, margin_ * Floats4::all(0.25F)) != 0) [[unlikely]]
      return {entry, 0};
    return exit;
  }

  [[nodiscard, gnu::noinline]] Exit exit_from_many(const SideBlock* blocks, Floats4 entry) const {
    return exit_from<2 * SideBlock::kMostInCell>(blocks, entry);
  }

  const QueryIndexView& index_;
  Lanes3 start_;
  Lanes3 backwards_;
  Floats4 end_;
  Floats4 margin_;
  Floats4 short_while_;
};

}  // namespace

bool is_solid(const TreeView& tree, Vec3 point) noexcept {
  if (!is_solid_kind(tree.info.kind)) return false;
  if (const Vec3 local = tree.to_local(point); !tree.index.empty() && is_in_bounds(tree.index.info[0], local)) {
    if (const Link link = link_at(tree.index, local.as<float>()); link != kUnsureLink) return link == kSolidLink;
  }
  return tree.leaves[locate_leaf(tree, point)].solid();
}

detail::ClearWay detail::way_in_clearing(const TreeView& tree, const Body& body, Vec3 from, Vec3 motion) noexcept {
  const QueryIndexView& index = tree.index;
  const Link cell = is_in_bounds(index.info[0], from) ? link_at(index, from.as<float>()) : kUnsureLink;
  if (kind_of_link(cell) != LinkKind::kCell) return {};
  const Lanes3 start = Lanes3::all(from.as<float>());
  const Lanes3 backwards = Lanes3::all(-motion.as<float>());
  const Lanes3 half = Lanes3::all(body.half.as<float>());
  const float padding = index.info[0].margin / 4;
  const SideBlock* blocks = &index.sides[index_of_link(cell)];
  const std::size_t count = 2 * blocks->more + 2;
  const Floats4 end = Floats4::all(1);
  std::array<FourSides, 2 * SideBlock::kMostInCell> sides;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  Floats4 near_time = end;
  Floats4 touch_time = end;
  for (std::size_t i = 0; i < count; ++i) {
    const FourPlanes& planes = blocks[i / 2].planes[i % 2];
    const Floats4 reach = body.is_round ? magnitude(half.along(planes)) : half.spread_along(planes);
    sides[i] = {start.heights_over(planes) - reach - Floats4::all(static_cast<float>(body.radius)),
                backwards.along(planes)};
    const FourSides padded{sides[i].height - Floats4::all(padding), sides[i].fall};
    near_time = lesser(near_time, where_positive(padded.height, padded.exits(end), Floats4::all(0)));
    touch_time = lesser(touch_time, sides[i].exits(end));
  }
  ClearWay way{least(near_time).first()};
  touch_time = least(touch_time);
  if (way.until == 0 || !(touch_time.first() < 1)) return way;

  std::uint64_t near = 0;
  for (std::size_t i = 0; i < count; ++i)
    near |= std::uint64_t{sides[i].near_at(touch_time, Floats4::all(padding))} << 4 * i;
  if (!is_one_bit(near)) return way;
  const auto side = static_cast<std::size_t>(std::countr_zero(near));
  const SideBlock& block = blocks[side / SideBlock::kSides];
  if ((block.flush >> side % SideBlock::kSides & 1) == 0) return way;
  const FourPlanes& planes = block.planes[side / 4 % 2];
  const Vec3 normal{planes.x[side % 4], planes.y[side % 4], planes.z[side % 4]};
  const Lanes3 place = Lanes3::all((from + motion * touch_time.first() + body.farthest_along(-normal)).as<float>());
  std::uint32_t close_calls = 0;  // They do not matter, since the caller tests the wall.
  Link link = follow_forks(index.forks.data(), block.links[side % SideBlock::kSides], place, end, close_calls);
  if (kind_of_link(link) == LinkKind::kWalls) link = find_wall(index.forks.data(), link, place, end, close_calls);
  if (kind_of_link(link) == LinkKind::kWall) way.wall = index_of_link(link);
  return way;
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
  link = CellWalk(tree.index, start.as<float>(), motion.as<float>(), static_cast<float>(1 - inside.enter))
             .cross_from(link, time);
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
