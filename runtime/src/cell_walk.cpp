#include "cell_walk.h"

#include <bit>

#include "along.h"
#include "link_at.h"
#include "partita/runtime/locate.h"
#include "screens.h"

namespace partita::detail {
namespace {

/// `std::has_single_bit` may be a call to a library.
inline bool is_one_bit(std::uint64_t bits) { return bits != 0 && (bits & (bits - 1)) == 0; }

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

/// `link`, if that is a cell and the point is well within it.
inline Link cell_if_holding(const QueryIndexView& index, Link link, Vec3f point) {
  if (kind_of_link(link) != LinkKind::kCell) return kUnsureLink;
  const SideBlock* block = &index.sides[index_of_link(link)];
  const Lanes3 lanes = Lanes3::all(point);
  Floats4 height = lesser(lanes.heights_over(block->planes[0]), lanes.heights_over(block->planes[1]));
  for (std::uint32_t more = block->more; more > 0; --more) {
    for (const FourPlanes& planes : block[more].planes) height = lesser(height, lanes.heights_over(planes));
  }
  return bits_not_over(Floats4::all(index.info[0].margin), height) == 15 ? link : kUnsureLink;
}

/// With no branch.
inline void fetch_if_cell(const QueryIndexView& index, Link link) {
  const auto is_cell =
      static_cast<std::uint32_t>(link < 0) & static_cast<std::uint32_t>(kind_of_link(link) == LinkKind::kCell);
  fetch_soon(index.sides.data() + (index_of_link(link) & (0U - is_cell)), 3);
}

/// A ray against four sides.
struct FourSides {
  /// Not a number for a side that it is not heading for.
  [[nodiscard]] Floats4 exits() const { return only_where_positive(fall, height / fall); }
  [[nodiscard]] std::uint32_t near_at(Floats4 time, Floats4 margin) const {
    return bits_not_over(height - margin, fall * time);
  }

  Floats4 height, fall;
};

class CellWalk {
 public:
  /// `span` is at least the length of `motion`.
  CellWalk(const QueryIndexView& index, Vec3f from, Vec3f motion, float span, float last_time)
      : index_(index),
        start_(Lanes3::all(from)),
        backwards_(Lanes3::all(-motion)),
        end_(Floats4::all(last_time)),
        margin_(Floats4::all(index.info[0].margin)),
        short_while_(Floats4::all(32 * index.info[0].margin / (span + 1e-30F))) {}

  struct End {
    /// The outside if nothing stops the ray.
    Link link = kUnsureLink;
    float time = 0;
    /// The last cell that it is sure to have been in.
    const SideBlock* cell = nullptr;
  };

  [[nodiscard]] End cross_from(Link link) const {
    if (kind_of_link(link) != LinkKind::kCell) return {link == kOutsideLink ? link : kUnsureLink};
    const SideBlock* last = nullptr;
    for (Floats4 entry = Floats4::all(0);;) {
      const SideBlock* cell = &index_.sides[index_of_link(link)];
      // Whichever way it goes on, the next record is then on its way from memory.
      for (const Link next : cell->links) fetch_soon(index_.forks.data() + std::max(next, 0), 2);
      const Exit exit = cell->more == 0 ? exit_from<2>(cell, entry) : exit_from_many(cell, entry);
      // Each side has one time, so this ends the walk even in a damaged index.
      if (!(exit.time.first() > entry.first())) return {.cell = last};
      if (!(exit.time.first() < end_.first())) return {exit.near == 0 ? kOutsideLink : kUnsureLink, 0, cell};
      if (!is_one_bit(exit.near)) return {.cell = cell};
      entry = exit.time;
      last = cell;

      const Lanes3 place{start_.x - backwards_.x * entry, start_.y - backwards_.y * entry,
                         start_.z - backwards_.z * entry};
      std::uint32_t close_calls = 0;
      for (link = exit.link; link >= 0;) {
        const Fork& fork = index_.forks[static_cast<std::size_t>(link)];
        for (const Link next : std::span(fork.links).first<5>()) fetch_if_cell(index_, next);
        link = pass_fork(fork, place, margin_, close_calls);
      }
      if (kind_of_link(link) == LinkKind::kCell && close_calls == 0) continue;
      if (!index_.forks.empty()) link = find_wall(index_.forks.data(), link, place, margin_, close_calls);
      return {close_calls == 0 ? link : kUnsureLink, entry.first(), cell};
    }
  }

  /// When the ray first nears a side of a cell that it was in.
  [[nodiscard]] float clear_until(const SideBlock* cell) const {
    Floats4 time = end_;
    for (std::size_t i = 0; i < 2 * cell->more + 2; ++i) {
      const FourSides sides = against(cell, i);
      time = lesser(FourSides{sides.height - margin_, sides.fall}.exits(), time);
    }
    return std::max(least(time).first(), 0.0F);
  }

 private:
  struct Exit {
    Floats4 time;
    /// A bit for each side that the ray is near then.
    std::uint64_t near = 0;
    Link link = kUnsureLink;
  };

  [[nodiscard]] FourSides against(const SideBlock* cell, std::size_t four) const {
    const FourPlanes& planes = cell[four / 2].planes[four % 2];
    return {start_.heights_over(planes), backwards_.along(planes)};
  }

  /// A ray that hugs a side may be behind a wall there, so one that is not soon clear of them all gets no time.
  template <std::size_t kMostFours>
  [[nodiscard]] Exit exit_from(const SideBlock* cell, Floats4 entry) const {
    const std::size_t count = kMostFours == 2 ? 2 : 2 * cell->more + 2;
    std::array<FourSides, kMostFours> sides;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    Exit exit{end_};
    for (std::size_t i = 0; i < count; ++i) {
      sides[i] = against(cell, i);
      exit.time = lesser(sides[i].exits(), exit.time);
    }
    exit.time = least(exit.time);
    const Floats4 soon = lesser(entry + short_while_, (entry + exit.time) * Floats4::all(0.5F));
    Floats4 clearance = margin_;
    // The next cell waits for these bits, which take less time to find than the near ones.
    std::uint64_t first = std::uint64_t{1} << (4 * count - 1);
    for (std::size_t i = 0; i < count; ++i) {
      first |= std::uint64_t{bits_not_over(sides[i].exits(), exit.time)} << 4 * i;
      exit.near |= std::uint64_t{sides[i].near_at(exit.time, margin_)} << 4 * i;
      clearance = lesser(clearance, sides[i].height - sides[i].fall * soon);
    }
    if (bits_not_over(clearance, margin_ * Floats4::all(0.25F)) != 0) [[unlikely]]
      return {entry};
    const auto side = static_cast<std::size_t>(std::countr_zero(first));
    exit.link = kMostFours == 2 ? cell->links[side] : cell[side / SideBlock::kSides].links[side % SideBlock::kSides];
    return exit;
  }

  [[nodiscard, gnu::noinline]] Exit exit_from_many(const SideBlock* cell, Floats4 entry) const {
    return exit_from<2 * SideBlock::kMostInCell>(cell, entry);
  }

  const QueryIndexView& index_;
  Lanes3 start_;
  Lanes3 backwards_;
  Floats4 end_;
  Floats4 margin_;
  Floats4 short_while_;
};

/// Where a ray is first within the index, and what is there.
struct Entry {
  Vec3f place;
  double time;
  Link link;
};

[[gnu::noinline]] Entry entry_of(const TreeView& tree, const Ray& ray) {
  const IndexInfo& info = tree.index.info[0];
  const Vec3 from = tree.to_local(ray.from);
  if (is_in_bounds(info, from)) return {from.as<float>(), 0, link_at(tree.index, from.as<float>())};
  if (!is_valid_point(ray.from) || !is_valid_point(ray.to) || is_solid(tree, ray.from)) return {{}, 0, kUnsureLink};
  Stretch inside;
  inside.keep_within(info.bounds.as<double>().grown(-2.0 * info.margin), from, ray.to - ray.from);
  if (inside.empty()) return {{}, 0, kOutsideLink};
  const Vec3 start = from + (ray.to - ray.from) * inside.enter;
  if (!is_in_bounds(info, start)) return {{}, 0, kUnsureLink};
  return {start.as<float>(), inside.enter, link_at(tree.index, start.as<float>())};
}

constexpr Hit kUnsureHit{HitKind::kInvalid, kNone, 0};

}  // namespace

ClearWay way_in_clearing(const TreeView& tree, const Body& body, Vec3 from, Vec3 motion) noexcept {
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
    near_time =
        bits_not_over(padded.height, Floats4::all(0)) != 0 ? Floats4::all(0) : lesser(padded.exits(), near_time);
    touch_time = lesser(sides[i].exits(), touch_time);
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

Hit walk_cells(const TreeView& tree, const Ray& ray, bool wants_any) noexcept {
  const IndexInfo& info = tree.index.info[0];
  const Vec3 from = tree.to_local(ray.from);
  const Vec3 motion = ray.to - ray.from;
  const float span = span_of(motion.as<float>());
  if (!(span <= kMaxCoordinate / 2)) return kUnsureHit;
  const std::size_t voxel = voxel_at(info, from.as<float>());
  // Trying the cell that holds most of the voxel spares its forks.
  const Link likely = tree.index.voxels[tree.index.voxels.size() / 2 + voxel];
  if (wants_any && !tree.index.screens.empty()) {
    fetch_if_cell(tree.index, likely);
    const Screens& screens = tree.index.screens[tree.index.voxel_screens[voxel]];
    if (hits_any(screens, from.as<float>(), motion.as<float>(), span, info.margin)) return {HitKind::kHit};
  }
  Entry entry{from.as<float>(), 0, cell_if_holding(tree.index, likely, from.as<float>())};
  if (entry.link == kUnsureLink) entry = entry_of(tree, ray);
  if (entry.link == kSolidLink) return entry.time == 0 ? Hit{HitKind::kStartSolid, kNone, 0} : kUnsureHit;

  const CellWalk walk(tree.index, entry.place, motion.as<float>(), span, static_cast<float>(1 - entry.time));
  const CellWalk::End end = walk.cross_from(entry.link);
  if (kind_of_link(end.link) == LinkKind::kWall) [[likely]] {
    // The wall is only near the side, so a ray that grazes the two may meet them far apart.
    const Plane& plane = tree.planes[tree.fragments[index_of_link(end.link)].plane / 2];
    const double fall = -dot(plane.normal, motion);
    const double fraction = plane.distance(from) / fall;
    const bool is_clear_cut = std::min(fraction, 1 - fraction) * std::abs(fall) > 0.5 * info.margin;
    if (is_clear_cut && std::abs(fraction - (entry.time + end.time)) * span <= 0.35 * info.margin)
      return {HitKind::kHit, index_of_link(end.link), fraction, plane.normal * std::copysign(1.0, fall) + Vec3{}};
  }
  if (end.link == kOutsideLink) return {};
  return end.cell == nullptr ? kUnsureHit : Hit{HitKind::kInvalid, kNone, entry.time + walk.clear_until(end.cell)};
}

}  // namespace partita::detail
