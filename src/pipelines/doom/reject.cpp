#include "pipelines/doom/reject.h"

#include "vis/plan_sight.h"

namespace partita::doom {

Reject build_reject(const Map& map, NodeStrategy strategy, const Context& context) {
  static_assert(kNoIndex == PlanLine::kNoRoom);
  std::vector<PlanLine> lines;
  lines.reserve(map.lines.size());
  for (const Linedef& line : map.lines) {
    const Point from = map.vertices[line.vertices[0]];
    const Point to = map.vertices[line.vertices[1]];
    // Engines go by the flag, whatever the sides.
    const bool is_wall = (line.flags & Linedef::kTwoSided) == 0;
    lines.push_back({{from.x, from.y}, {to.x, to.y}, map.sector_of(line, 1), map.sector_of(line, 0), is_wall});
  }
  const std::size_t count = map.sectors.size();
  Reject reject{std::string(map.reject_size(), '\0')};
  std::optional<FloorPlan> plan = make_floor_plan(lines, static_cast<std::uint32_t>(count));
  if (!plan) {
    reject.warning = "lines cross too often to work out sight, so REJECT is all zeros";
    return reject;
  }

  const bool is_patient = strategy == NodeStrategy::kBest;
  const std::uint64_t most_work = usual_sight_work(*plan) * (is_patient ? 100 : 1);
  const auto [seen, is_exact] =
      sight_between_rooms(std::move(*plan), static_cast<std::uint32_t>(count), most_work, context);
  if (!is_exact) {
    reject.warning =
        "exact sight across its open ground would be slow, so REJECT lets the sectors in and around it all see each "
        "other, which is safe";
    if (!is_patient) reject.warning += "; --strategy best waits longer";
  }
  // Rows do not start on whole bytes.
  auto out = reject.table.begin();
  std::uint64_t held = 0;
  std::size_t held_count = 0;
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < count; column += 32) {
      const std::size_t taken = std::min<std::size_t>(32, count - column);
      held |= (~seen[row][column / 64] >> column % 64 & ((std::uint64_t{1} << taken) - 1)) << held_count;
      for (held_count += taken; held_count >= 8; held_count -= 8, held >>= 8) *out++ = static_cast<char>(held);
    }
  }
  if (held_count > 0) *out = static_cast<char>(held);
  return reject;
}

}  // namespace partita::doom
