// Exact sight takes a step for each pair of corners that see each other, and among pillars many more. In open ground
// that is nearly every pair, and the work proves next to nothing hidden. So such ground is found by sampling, and is
// not looked through: walls are put across it, and all that can see it are taken to see each other. That is safe, since
// both ends of a line that meets such a wall see open ground.
#include "vis/plan_sight.h"

#include <map>

#include "base/groups.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "vis/plan_lookout.h"

namespace partita {
namespace {

using ZoneSet = std::vector<std::uint64_t>;

/// Tries a sample of the corners. If all would take over `most_work`, adds to `open` what the costly ones have in view.
bool find_open_ground(const PlanTables& tables, std::uint64_t most_work, BitRows& seen, ZoneSet& open) {
  // A prime, so that it does not keep in step with a repeated shape.
  constexpr std::size_t kStride = 61;
  const std::size_t tangents = tables.zone_corners.size();
  const std::size_t count = tangents + tables.wall_corner_edges.size();
  const std::uint64_t allowed = most_work / kStride;
  Lookout lookout(tables, seen);
  ZoneSet in_view(open.size());
  ZoneSet wider = open;
  const auto enter = [&](std::uint32_t zone) { set_bit(in_view.data(), zone); };
  for (std::size_t i = kStride / 2; i < count && lookout.work() / 4 <= allowed; i += kStride) {
    std::ranges::fill(in_view, 0);
    const std::uint64_t before = lookout.work();
    if (i < tangents) {
      lookout.follow_tangents(tables.zone_corners[i], enter);
    } else {
      lookout.follow_lines_past(tables.wall_corner_edges[i - tangents], enter);
    }
    if (lookout.work() - before > most_work / count)
      std::ranges::transform(wider, in_view, wider.begin(), std::bit_or());
  }
  if (lookout.work() <= allowed) return false;
  open = std::move(wider);
  return true;
}

/// For each zone, a number that it shares with all that can be reached without crossing a wall.
std::vector<std::uint32_t> walled_parts(const FloorPlan& plan, std::uint32_t zone_count) {
  Groups groups(zone_count);
  for (std::uint32_t edge = 0; edge < plan.zone_of.size(); ++edge) {
    if (plan.zone_of[edge] != PlanLine::kNoRoom && plan.is_wall[edge] == 0)
      groups.join(plan.zone_of[edge], plan.zone_of[edge ^ 1]);
  }
  std::vector<std::uint32_t> parts(zone_count);
  for (std::uint32_t zone = 0; zone < zone_count; ++zone) parts[zone] = groups.head_of(zone);
  return parts;
}

void put_walls_across(const ZoneSet& open, FloorPlan& plan) {
  const auto is_in_the_open = [&](std::uint32_t edge) {
    return plan.zone_of[edge] != PlanLine::kNoRoom && has_bit(open.data(), plan.zone_of[edge]);
  };
  for (std::uint32_t edge = 0; edge < plan.zone_of.size(); ++edge) {
    if (is_in_the_open(edge) && is_in_the_open(edge ^ 1)) plan.is_wall[edge] = 1;
  }
}

void look_from_every_corner(const PlanTables& tables, BitRows& seen, Progress& progress) {
  const std::size_t corners = tables.zone_corners.size() + tables.wall_corner_edges.size();
  constexpr std::size_t kCornersAtOnce = 256;
  const auto report = [&](std::size_t done) {
    progress.advance(static_cast<double>(done) / static_cast<double>(corners + 1));
  };
  parallel_blocks(tables.first_corner.size(), 64, [&](std::size_t begin, std::size_t end) {
    Lookout lookout(tables, seen);
    std::size_t done = 0;
    for (std::size_t zone = begin; zone < end; ++zone) {
      std::uint64_t* const row = seen[zone].data();
      for (std::uint32_t at = tables.first_corner[zone]; at != kNowhere; at = tables.zone_corners[at].next) {
        lookout.follow_tangents(tables.zone_corners[at], [row](std::uint32_t other) { set_bit(row, other); });
        if (++done == kCornersAtOnce) report(std::exchange(done, 0));
      }
    }
    report(done);
  });
  parallel_blocks(tables.wall_corner_edges.size(), kCornersAtOnce, [&](std::size_t begin, std::size_t end) {
    Lookout lookout(tables, seen);
    for (std::size_t i = begin; i < end; ++i)
      lookout.follow_lines_past(tables.wall_corner_edges[i], [](std::uint32_t /*zone*/) {});
    report(end - begin);
  });
}

/// Within each part, the zones that see open ground see each other.
void join_round_open_ground(const ZoneSet& open, const std::vector<std::uint32_t>& parts, BitRows& seen) {
  std::map<std::uint32_t, ZoneSet> onlookers;
  for (std::uint32_t zone = 0; zone < parts.size(); ++zone) {
    if (std::inner_product(open.begin(), open.end(), seen[zone].begin(), std::uint64_t{0}, std::bit_or(),
                           std::bit_and()) != 0)
      set_bit(onlookers.try_emplace(parts[zone], open.size()).first->second.data(), zone);
  }
  for (const auto& entry : onlookers) {
    for_each_bit(entry.second, [&](std::uint32_t zone) {
      std::ranges::transform(seen[zone], entry.second, seen[zone].begin(), std::bit_or());
    });
  }
}

}  // namespace

std::uint64_t usual_sight_work(const FloorPlan& plan) { return 60'000'000 + 400 * std::uint64_t{plan.zone_of.size()}; }

PlanSight sight_between_rooms(FloorPlan plan, std::uint32_t room_count, std::uint64_t most_work,
                              const Context& context) {
  constexpr int kMostRounds = 8;
  const auto zone_count = static_cast<std::uint32_t>(room_count + plan.shared_zones.size());
  Progress progress(context, kPlanSightStage);
  BitRows seen(zone_count, zone_count);
  ZoneSet open(block_count(zone_count, 64));
  std::vector<std::uint32_t> parts;
  std::optional<PlanTables> tables(std::in_place, plan, zone_count);
  for (int round = 1; round <= kMostRounds && find_open_ground(*tables, most_work, seen, open); ++round) {
    progress.advance(0);
    if (round == 1) parts = walled_parts(plan, zone_count);
    if (round == kMostRounds) std::ranges::fill(open, ~std::uint64_t{0});
    put_walls_across(open, plan);
    tables.emplace(plan, zone_count);
  }
  look_from_every_corner(*tables, seen, progress);
  // A line between neighbours need never jam.
  for (std::uint32_t edge = 0; edge < plan.zone_of.size(); ++edge) {
    if (plan.zone_of[edge] != PlanLine::kNoRoom && plan.is_wall[edge] == 0)
      seen.set(plan.zone_of[edge], plan.zone_of[edge ^ 1]);
  }
  for (std::uint32_t zone = 0; zone < zone_count; ++zone) {
    seen.set(zone, zone);
    for_each_bit(seen[zone], [&](std::uint32_t other) { seen.set(other, zone); });
  }
  join_round_open_ground(open, parts, seen);
  for (std::uint32_t zone = room_count; zone < zone_count; ++zone) {
    for (const std::uint32_t room : plan.shared_zones[zone - room_count]) {
      std::ranges::transform(seen[room], seen[zone], seen[room].begin(), std::bit_or());
      seen.set(room, room);
      for_each_bit(seen[room], [&](std::uint32_t other) { seen.set(other, room); });
    }
  }
  return {std::move(seen), parts.empty()};
}

}  // namespace partita
