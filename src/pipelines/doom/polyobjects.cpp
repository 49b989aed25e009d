#include "pipelines/doom/polyobjects.h"

#include <limits>
#include <map>

#include "base/groups.h"

namespace partita::doom {
namespace {

constexpr std::int32_t kPolyobjectStartLine = 1;
constexpr std::int32_t kPolyobjectExplicitLine = 5;

bool has_hexen_specials(const Map& map) {
  if (map.format != MapFormat::kUdmf) return map.format == MapFormat::kHexen;
  return std::ranges::none_of(std::array{"doom", "heretic", "strife", "zdoomtranslated"},
                              [&](const char* name) { return same_name(map.udmf_namespace, name); });
}

/// The lines of each polyobject, by its number.
std::map<std::int32_t, std::vector<std::uint32_t>> polyobject_lines(const Map& map) {
  std::map<std::int32_t, std::vector<std::uint32_t>> bodies;
  std::vector<std::uint32_t> line_from;
  for (std::uint32_t first = 0; first < map.lines.size(); ++first) {
    const Linedef& line = map.lines[first];
    if (line.special == kPolyobjectExplicitLine) bodies[line.tag].push_back(first);
    if (line.special != kPolyobjectStartLine) continue;
    if (line_from.empty()) {
      line_from.resize(map.vertices.size(), kNoIndex);
      for (std::uint32_t i = 0; i < map.lines.size(); ++i) line_from[map.lines[i].vertices[0]] = i;
    }
    for (std::uint32_t at = first; at != kNoIndex; at = line_from[map.lines[at].vertices[1]]) {
      bodies[line.tag].push_back(at);
      line_from[map.lines[at].vertices[0]] = kNoIndex;
    }
  }
  return bodies;
}

/// The nearest side to the east that is not a polyobject's.
std::uint32_t side_facing(const Map& map, const Polyobjects& found, Point at) {
  std::uint32_t side = kNoIndex;
  double nearest = std::numeric_limits<double>::infinity();
  for (std::uint32_t i = 0; i < map.lines.size(); ++i) {
    const Point a = map.vertices[map.lines[i].vertices[0]];
    const Point b = map.vertices[map.lines[i].vertices[1]];
    if ((a.y > at.y) == (b.y > at.y) || found.moves(i)) continue;
    const double distance = a.x + (b.x - a.x) * (at.y - a.y) / (b.y - a.y) - at.x;
    if (distance < 0 || distance >= nearest) continue;
    nearest = distance;
    side = 2 * i + (a.y > b.y ? 0 : 1);
  }
  return side;
}

/// Sides that face one sector and share a vertex are of one loop.
Groups loops_of_sides(const Map& map) {
  Groups loops(2 * map.lines.size());
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> first_side_at;
  for (std::uint32_t side = 0; side < 2 * map.lines.size(); ++side) {
    const Linedef& line = map.lines[side / 2];
    if (line.sides[side % 2] == kNoIndex) continue;
    for (const std::uint32_t vertex : line.vertices) {
      loops.join(side, first_side_at.try_emplace({vertex, map.sector_of(line, side % 2)}, side).first->second);
    }
  }
  return loops;
}

}  // namespace

Polyobjects find_polyobjects(const Map& map) {
  if (!has_hexen_specials(map)) return {};
  const auto bodies = polyobject_lines(map);
  if (bodies.empty()) return {};
  Polyobjects found;
  found.moving_lines.resize(map.lines.size());
  for (const auto& body : bodies) {
    for (const std::uint32_t line : body.second) found.moving_lines[line] = true;
  }

  // Things 3001 and 3002 are monsters in Doom, where anchors are 9300.
  const bool is_hexen = std::ranges::any_of(map.things, [](const Thing& thing) { return thing.type == 3000; });
  std::map<std::int32_t, Point> anchors;
  for (const Thing& thing : map.things) {
    if (thing.type == 3000 || thing.type == 9300) anchors[thing.angle] = thing.at;
  }

  Groups loops = loops_of_sides(map);
  found.room_of_side.resize(2 * map.lines.size(), kNoIndex);
  for (const Thing& spot : map.things) {
    const bool is_spot =
        (spot.type >= 9301 && spot.type <= 9303) || (is_hexen && (spot.type == 3001 || spot.type == 3002));
    if (!is_spot || !bodies.contains(spot.angle) || !anchors.contains(spot.angle)) continue;
    const Point anchor = anchors[spot.angle];
    std::vector<RoughPoint> corners;
    Point sum;
    for (const std::uint32_t line : bodies.at(spot.angle)) {
      const Point drawn = map.vertices[map.lines[line].vertices[0]];
      const Point placed{drawn.x - anchor.x + spot.at.x, drawn.y - anchor.y + spot.at.y};
      corners.push_back({static_cast<float>(placed.x), static_cast<float>(placed.y)});
      sum = {sum.x + placed.x, sum.y + placed.y};
    }
    const auto count = static_cast<double>(corners.size());
    const std::uint32_t side = side_facing(map, found, {sum.x / count, sum.y / count});
    if (side == kNoIndex) continue;
    std::uint32_t& room = found.room_of_side[loops.head_of(side)];
    if (room == kNoIndex) room = static_cast<std::uint32_t>(found.rooms.size());
    found.rooms.resize(std::max<std::size_t>(found.rooms.size(), room + 1));
    found.rooms[room].bodies.push_back(std::move(corners));
  }
  for (std::uint32_t side = 0; side < found.room_of_side.size(); ++side) {
    found.room_of_side[side] = found.room_of_side[loops.head_of(side)];
  }
  return found;
}

}  // namespace partita::doom
