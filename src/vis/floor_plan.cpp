#include "vis/floor_plan.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace partita {
namespace {

/// Scaled by a power of two, so that whole coordinates stay exact.
std::vector<WholePoint> whole_ends(std::span<const PlanLine> lines) {
  double reach = 1;
  for (const PlanLine& line : lines)
    reach = std::max({reach, std::abs(line.from.x), std::abs(line.from.y), std::abs(line.to.x), std::abs(line.to.y)});
  const double scale = std::ldexp(WholePoint::kReach, -1 - std::ilogb(reach));
  std::vector<WholePoint> ends;
  ends.reserve(2 * lines.size());
  for (const PlanLine& line : lines) {
    for (const Vec2 end : {line.from, line.to})
      ends.push_back({static_cast<std::int32_t>(end.x * scale), static_cast<std::int32_t>(end.y * scale)});
  }
  return ends;
}

}  // namespace

std::optional<FloorPlan> make_floor_plan(std::span<const PlanLine> lines, std::uint32_t room_count) {
  std::optional<Triangulation> made = triangulate(whole_ends(lines), 20000 + lines.size());
  if (!made) return std::nullopt;
  const std::size_t edge_count = made->edges.size();
  FloorPlan plan{
      std::move(*made), std::vector(edge_count, PlanLine::kNoRoom), std::vector<std::uint8_t>(edge_count), {}};
  const Triangulation& triangles = plan.triangles;
  std::fill_n(plan.is_wall.begin(), Triangulation::kFrameEdges, 1);

  std::vector<std::uint8_t> is_reached(edge_count);
  std::vector<std::uint32_t> enclosed;
  const auto reach = [&](std::uint32_t edge) {
    for (; is_reached[edge] == 0; edge = triangles.next(edge)) {
      is_reached[edge] = 1;
      enclosed.push_back(edge);
    }
  };
  std::map<std::vector<std::uint32_t>, std::uint32_t> zone_of_rooms;
  std::vector<std::uint32_t> rooms;
  for (std::uint32_t first = Triangulation::kFrameEdges; first < edge_count; ++first) {
    if (is_reached[first] != 0) continue;
    enclosed.clear();
    rooms.clear();
    reach(first);
    for (std::size_t done = 0; done < enclosed.size();) {
      const std::uint32_t edge = enclosed[done++];
      std::uint32_t cover = triangles.edges[edge].cover;
      if (cover == Triangulation::kNone && edge >= Triangulation::kFrameEdges) reach(edge ^ 1);
      for (; cover != Triangulation::kNone; cover = triangles.covers[cover].next) {
        const std::uint32_t side = triangles.covers[cover].side;
        const PlanLine& line = lines[side / 2];
        const std::uint32_t room = side % 2 == 0 ? line.left_room : line.right_room;
        if (room != PlanLine::kNoRoom && (rooms.empty() || rooms.back() != room)) rooms.push_back(room);
        if (line.is_wall || std::max(line.left_room, line.right_room) == PlanLine::kNoRoom) plan.is_wall[edge] = 1;
      }
    }
    if (rooms.empty()) continue;
    std::uint32_t zone = rooms[0];
    if (rooms.size() > 1) {
      std::ranges::sort(rooms);
      rooms.erase(std::unique(rooms.begin(), rooms.end()), rooms.end());
      const auto [entry, is_new] = zone_of_rooms.try_emplace(rooms, room_count + plan.shared_zones.size());
      if (is_new) plan.shared_zones.push_back(rooms);
      zone = entry->second;
    }
    for (const std::uint32_t edge : enclosed) plan.zone_of[edge] = zone;
  }
  return plan;
}

}  // namespace partita
