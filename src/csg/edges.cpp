#include "csg/edges.h"

#include "base/cancelling.h"
#include "geom/box_index.h"

namespace partita::csg {

std::vector<std::uint32_t> loose_edges(std::span<const Edge> edges, std::span<const std::uint32_t> groups) {
  const auto line_of = [&](std::size_t i) {
    return std::array{std::min(edges[i].from, edges[i].to), std::max(edges[i].from, edges[i].to),
                      groups.empty() ? 0 : groups[i]};
  };
  const auto way_of = [&](std::size_t i) {
    return (edges[i].from < edges[i].to ? 1 : 0) - (edges[i].from > edges[i].to ? 1 : 0);
  };
  return uncancelled(edges.size(), line_of, way_of);
}

std::vector<Junction> find_junctions(std::span<const Edge> edges, std::span<const std::uint32_t> loose,
                                     std::span<const Vec3> points, double tolerance) {
  if (loose.empty()) return {};
  // Loose edges make loops, so each point of them starts one.
  const auto ends = find_distinct(loose.size(), [&](std::size_t i) { return edges[loose[i]].from; }).values;
  Box all;
  for (const std::uint32_t end : ends) all.add(points[end]);
  const double scale = kGridLimit / (length(all.size()) + tolerance);
  const auto box_round = [&](Vec3 a, Vec3 b, double margin) {
    Box box;
    box.add((a - all.min) * scale);
    box.add((b - all.min) * scale);
    return box.grown(margin * scale + 1).as<std::int32_t>();
  };
  std::vector<GridBox> boxes;
  for (const std::uint32_t end : ends) boxes.push_back(box_round(points[end], points[end], 0));
  const BoxIndex index(boxes);

  std::vector<Junction> junctions;
  std::vector<std::uint32_t> near;
  std::vector<std::pair<double, std::uint32_t>> stops;
  for (const std::uint32_t edge : loose) {
    const Vec3 from = points[edges[edge].from];
    const Vec3 along = points[edges[edge].to] - from;
    index.find(box_round(from, from + along, tolerance), near);
    stops.clear();
    for (const std::uint32_t place : near) {
      const Vec3 offset = points[ends[place]] - from;
      const Vec3 aside = cross(offset, along);
      if (dot(aside, aside) <= tolerance * tolerance * dot(along, along) && dot(offset, along) > 0 &&
          dot(along - offset, along) > 0)
        stops.emplace_back(dot(offset, along), ends[place]);
    }
    std::ranges::sort(stops);
    for (const auto& stop : stops) junctions.push_back({edge, stop.second});
  }
  return junctions;
}

std::vector<Edge> split_at(std::span<const Edge> edges, std::span<const Junction> junctions) {
  std::vector<Edge> pieces;
  pieces.reserve(edges.size() + junctions.size());
  auto junction = junctions.begin();
  for (std::size_t index = 0; index < edges.size(); ++index) {
    Edge rest = edges[index];
    for (; junction != junctions.end() && junction->edge == index; ++junction)
      pieces.push_back({std::exchange(rest.from, junction->point), junction->point, rest.owner});
    pieces.push_back(rest);
  }
  return pieces;
}

}  // namespace partita::csg
