// Whether each operand encloses a space, and closing the cracks that a file's rounding leaves.
#include <fmt/format.h>

#include "base/distinct.h"
#include "base/groups.h"
#include "base/hash.h"
#include "csg/edges.h"
#include "csg/soup.h"
#include "geom/box_index.h"

namespace partita::csg {
namespace {

/// In grid steps: about a millionth of the model.
constexpr std::int32_t kCrack = 128;

/// One operand's triangles, while they are mended.
class Shell {
 public:
  Shell(const Soup& soup, std::size_t first, std::size_t end)
      : triangles(&soup.triangles[first], &soup.triangles[first] + (end - first)),
        origins(&soup.origins[first], &soup.origins[first] + (end - first)),
        points_(soup.points) {}

  [[nodiscard]] std::vector<Edge> open_edges() const {
    std::vector<Edge> edges;
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
      for (std::size_t i = 0; i < 3; ++i) edges.push_back({triangles[index][i], triangles[index][(i + 1) % 3], index});
    }
    std::vector<Edge> open;
    for (const std::uint32_t index : loose_edges(edges)) open.push_back(edges[index]);
    return open;
  }

  void weld_ends(std::span<const Edge> open) {
    std::vector<GridBox> boxes;
    for (const Edge& edge : open) boxes.push_back({points_[edge.from], points_[edge.from]});
    const BoxIndex index(boxes);
    Groups groups(points_.size());
    std::vector<std::uint32_t> near;
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (groups.head_of(open[i].from) != open[i].from) continue;
      index.find(padded(boxes[i], kCrack), near);
      for (const std::uint32_t other : near) groups.join(open[i].from, open[other].from);
    }
    for (Triple& triangle : triangles) {
      for (std::uint32_t& point : triangle) point = groups.head_of(point);
    }
  }

  /// With a sliver between each open edge and the points that all but lie on it.
  void fill_slits(std::span<const Vec3> places, double width) {
    const std::vector<Edge> open = open_edges();
    const std::vector<Junction> junctions = find_junctions(open, loose_edges(open), places, width);
    for (std::size_t i = 0; i < junctions.size(); ++i) {
      const Edge& edge = open[junctions[i].edge];
      const bool is_first = i == 0 || junctions[i - 1].edge != junctions[i].edge;
      triangles.push_back({is_first ? edge.from : junctions[i - 1].point, junctions[i].point, edge.to});
      origins.push_back(origins[edge.owner]);
    }
  }

  std::vector<Triple> triangles;
  std::vector<Soup::Origin> origins;

 private:
  std::span<const GridPoint> points_;
};

/// The usual case, with no table: every edge has a partner between the same two points.
bool edges_pair_up(std::span<const Triple> triangles) {
  std::uint64_t sum = 0;
  for (const Triple& triangle : triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint64_t from = triangle[i];
      const std::uint64_t to = triangle[(i + 1) % 3];
      sum += mix_bits(from << 32 | to) - mix_bits(to << 32 | from);
    }
  }
  return sum == 0;
}

[[noreturn]] void refuse_open(std::span<const Operand> operands, std::uint32_t operand, const Soup& soup,
                              std::vector<Edge> open) {
  Groups rims(soup.points.size());
  for (const Edge& edge : open) rims.join(edge.from, edge.to);
  const auto holes =
      find_distinct(open.size(), [&](std::size_t i) { return rims.head_of(open[i].from); }).values.size();
  const auto ends = [](const Edge& edge) { return std::pair(edge.from, edge.to); };
  std::ranges::sort(open, {}, ends);
  // Two faces that run the same way along an edge meet there, but one is reversed.
  const auto twice = std::ranges::adjacent_find(open, {}, ends);
  const Vec3 at = soup.positions[(twice != open.end() ? *twice : open[0]).from];
  refuse(operands, operand, fmt::format("near ({:.7g}, {:.7g}, {:.7g})", at.x, at.y, at.z),
         twice != open.end()
             ? "it is not a solid: faces that meet here point opposite ways, so some must be turned over"
             : fmt::format("it is not a solid: it has {}",
                           holes == 1 ? "a hole here" : fmt::format("{} holes, and one is here", holes)));
}

/// Returns the operand's new end.
std::size_t mend(std::span<const Operand> operands, std::size_t first, std::size_t end, Soup& soup) {
  std::vector<Vec3> places(soup.points.size());
  std::ranges::transform(soup.points, places.begin(), &GridPoint::as<double>);
  Shell shell(soup, first, end);
  // T-junctions first, since that moves nothing.
  shell.fill_slits(places, 1e-3);
  if (const std::vector<Edge> open = shell.open_edges(); !open.empty()) {
    shell.weld_ends(open);
    shell.fill_slits(places, kCrack);
    if (std::vector<Edge> still_open = shell.open_edges(); !still_open.empty())
      refuse_open(operands, soup.operand_of(first), soup, std::move(still_open));
  }

  std::vector<std::uint32_t> kept;
  for (std::uint32_t i = 0; i < shell.triangles.size(); ++i) {
    const auto corner = [&](std::size_t which) { return soup.points[shell.triangles[i][which]]; };
    if (triangle_normal(corner(0), corner(1), corner(2)) != GridVector{}) kept.push_back(i);
  }
  std::ranges::stable_sort(kept, {}, [&](std::uint32_t i) { return shell.origins[i].source.face; });
  const auto replace = [&](auto& all, const auto& own) {
    const auto at =
        all.erase(all.begin() + static_cast<std::ptrdiff_t>(first), all.begin() + static_cast<std::ptrdiff_t>(end));
    std::ranges::transform(kept, all.insert(at, kept.size(), {}), [&](std::uint32_t i) { return own[i]; });
  };
  replace(soup.triangles, shell.triangles);
  replace(soup.origins, shell.origins);
  return first + kept.size();
}

}  // namespace

void seal(std::span<const Operand> operands, Soup& soup) {
  for (std::size_t first = 0, end = 0; first < soup.triangles.size(); first = end) {
    const std::uint32_t operand = soup.operand_of(first);
    while (end < soup.triangles.size() && soup.operand_of(end) == operand) ++end;
    if (!edges_pair_up(std::span(soup.triangles).subspan(first, end - first))) end = mend(operands, first, end, soup);
    double volume = 0;
    double area = 0;
    for (std::size_t triangle = first; triangle < end; ++triangle) {
      const Vec3 normal = soup.normal_of(triangle).as<double>();
      volume += dot(normal, soup.points[soup.triangles[triangle][0]].as<double>()) / 6;
      area += dot(absolute(normal), Vec3{1, 1, 1}) / 2;
    }
    // Rounding can turn over what is only a few steps thick.
    if (volume < -4 * area && !operands[operand].is_unbounded)
      refuse(operands, operand, "", "it is inside out: its faces point inwards, so turn them over");
  }
}

}  // namespace partita::csg
