#include "geom/open_edges.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "base/hash.h"

namespace partita {
namespace {

auto tied(const GridPoint& point) { return std::tie(point.x, point.y, point.z); }

/// The usual case, with no sorting: every edge has a partner between the same two points.
bool edges_pair_up(PolygonList originals) {
  std::uint64_t sum = 0;
  for (const PolygonPart polygon : originals) {
    std::uint64_t from = hash_bytes(polygon->ticks(polygon->size() - 1));
    for (std::size_t i = 0; i < polygon->size(); ++i) {
      const std::uint64_t to = hash_bytes(polygon->ticks(i));
      sum += mix_bits(3 * from + to) - mix_bits(3 * to + from);
      from = to;
    }
  }
  return sum == 0;
}

/// Edges on one line cancel just when, at each point of it, as many start as end.
struct EdgeEnd {
  GridPoint point;
  GridPoint direction;  ///< In lowest terms, and the same both ways. Zero for a wall, which may go on any way.
  std::uint32_t polygon;
  std::uint32_t corner;
  bool is_start;

  [[nodiscard]] auto place() const { return std::tuple_cat(tied(point), tied(direction)); }
};

std::vector<EdgeEnd> edge_ends(PolygonList originals) {
  std::vector<EdgeEnd> ends;
  for (std::uint32_t index = 0; index < originals.size(); ++index) {
    const Polygon& polygon = *originals[index].shape();
    for (std::uint32_t corner = 0; corner < (polygon.is_wall() ? 1 : polygon.size()); ++corner) {
      const GridPoint from = polygon.ticks(corner);
      const GridPoint to = polygon.ticks((corner + 1U) % polygon.size());
      const GridPoint along = tied(from) < tied(to) ? to - from : from - to;
      const std::int32_t factor = std::gcd(along.x, std::gcd(along.y, along.z));
      const GridPoint direction =
          polygon.is_wall() ? GridPoint{} : GridPoint{along.x / factor, along.y / factor, along.z / factor};
      ends.push_back({from, direction, index, corner, true});
      ends.push_back({to, direction, index, corner, false});
    }
  }
  return ends;
}

SurfaceEnd opening_at(const EdgeEnd& end, const Polygon& polygon) {
  if (!polygon.is_wall())
    return {polygon.face(), polygon.position(end.corner), polygon.position((end.corner + 1) % polygon.size())};
  const Vec3 place = polygon.position(end.is_start ? 0 : 1);
  return {polygon.face(), place, place};
}

}  // namespace

std::optional<SurfaceEnd> find_opening(PolygonList originals) {
  if (originals.empty() || (!originals[0]->is_wall() && edges_pair_up(originals))) return std::nullopt;
  std::vector<EdgeEnd> ends = edge_ends(originals);
  std::ranges::sort(ends, [](const EdgeEnd& a, const EdgeEnd& b) {
    return a.place() != b.place() ? a.place() < b.place() : a.polygon < b.polygon;
  });

  // Points come in order along each line, so the first that does not balance has the open edge just after it.
  for (auto group = ends.begin(); group != ends.end();) {
    const auto next =
        std::find_if(group, ends.end(), [&](const EdgeEnd& end) { return end.place() != group->place(); });
    const auto starts = std::count_if(group, next, [](const EdgeEnd& end) { return end.is_start; });
    if (2 * starts != next - group) {
      const bool spare_start = 2 * starts > next - group;
      const EdgeEnd& end = *std::find_if(group, next, [&](const EdgeEnd& e) { return e.is_start == spare_start; });
      SurfaceEnd opening = opening_at(end, *originals[end.polygon].shape());
      if (next - group == 2) opening.clashing_face = originals[(group + 1)->polygon]->face();
      return opening;
    }
    group = next;
  }
  return std::nullopt;
}

double signed_volume(PolygonList originals) {
  double volume = 0;
  for (const PolygonPart polygon : originals) {
    const Vec3 first = polygon->position(0);
    if (polygon->is_wall()) volume += cross(polygon->position(1), first).z / 2;
    for (std::size_t i = 2; i < polygon->size(); ++i) {
      volume += dot(first, cross(polygon->position(i - 1) - first, polygon->position(i) - first)) / 6;
    }
  }
  return volume;
}

}  // namespace partita
