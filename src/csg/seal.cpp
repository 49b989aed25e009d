#include "csg/seal.h"

#include <fmt/format.h>

#include "base/distinct.h"
#include "base/groups.h"
#include "csg/blur.h"
#include "csg/edges.h"
#include "csg/refusals.h"
#include "geom/box_index.h"

namespace partita::csg {
namespace {

/// One operand's triangles, with points of their own, while they are mended.
class Shell {
 public:
  Shell(const Soup& soup, std::size_t first, std::size_t end)
      : triangles(end - first), origins(&soup.origins[first], &soup.origins[first] + (end - first)) {
    const auto own =
        find_distinct(3 * triangles.size(), [&](std::size_t i) { return soup.triangles[first + i / 3][i % 3]; });
    for (std::size_t i = 0; i < own.ids.size(); ++i) triangles[i / 3][i % 3] = own.ids[i];
    in_soup.assign(own.values.begin(), own.values.end());
    for (const std::uint32_t point : in_soup) points_.push_back(soup.points[point].as<double>());
  }

  [[nodiscard]] std::vector<Edge> open_edges() const {
    std::vector<Edge> edges;
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
      for (std::size_t i = 0; i < 3; ++i) edges.push_back({triangles[index][i], triangles[index][(i + 1) % 3], index});
    }
    std::vector<Edge> open;
    for (const std::uint32_t index : loose_edges(edges)) open.push_back(edges[index]);
    return open;
  }

  void weld_ends(std::span<const Edge> open, double width) {
    std::vector<GridBox> boxes;
    for (const Edge& edge : open) boxes.emplace_back().add(points_[edge.from].as<std::int32_t>());
    const BoxIndex index(boxes);
    Groups groups(points_.size());
    std::vector<std::uint32_t> near;
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (groups.head_of(open[i].from) != open[i].from) continue;
      index.find(boxes[i].grown(static_cast<std::int32_t>(width)), near);
      for (const std::uint32_t other : near) groups.join(open[i].from, open[other].from);
    }
    for (Triple& triangle : triangles) {
      for (std::uint32_t& point : triangle) point = groups.head_of(point);
    }
  }

  /// With a sliver between each open edge and the points that all but lie on it.
  void fill_slits(double width) {
    const std::vector<Edge> open = open_edges();
    const std::vector<Junction> junctions = find_junctions(open, loose_edges(open), points_, width);
    for (std::size_t i = 0; i < junctions.size(); ++i) {
      const Edge& edge = open[junctions[i].edge];
      const bool is_first = i == 0 || junctions[i - 1].edge != junctions[i].edge;
      triangles.push_back({is_first ? edge.from : junctions[i - 1].point, junctions[i].point, edge.to});
      origins.push_back(origins[edge.owner]);
    }
  }

  std::vector<Triple> triangles;
  std::vector<Soup::Origin> origins;
  std::vector<std::uint32_t> in_soup;

 private:
  std::vector<Vec3> points_;
};

/// The usual case, with no table: every edge has a partner between the same two points.
bool edges_pair_up(std::span<const Triple> triangles) {
  std::uint64_t sum = 0;
  for (const Triple& triangle : triangles) {
    for (std::size_t i = 0; i < 3; ++i) sum += imbalance_of(triangle[i], triangle[(i + 1) % 3]);
  }
  return sum == 0;
}

/// Then none is the rim of a hole.
bool each_has_a_face_against_it(std::span<const Edge> open, const Soup& soup, std::uint32_t operand) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (std::size_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
    for (std::size_t i = 0; i < 3 && soup.operand_of(triangle) == operand; ++i)
      edges.emplace_back(soup.triangles[triangle][i], soup.triangles[triangle][(i + 1) % 3]);
  }
  std::ranges::sort(edges);
  return std::ranges::all_of(
      open, [&](const Edge& edge) { return std::ranges::binary_search(edges, std::pair(edge.to, edge.from)); });
}

[[noreturn]] void refuse_open(std::span<const Operand> operands, std::uint32_t operand, const Soup& soup,
                              std::vector<Edge> open) {
  const auto ends = [](const Edge& edge) { return std::pair(edge.from, edge.to); };
  std::ranges::sort(open, {}, ends);
  const auto refuse_at = [&](const Edge& edge, const std::string& cause) {
    refuse(operands, operand, place_near(soup.positions[edge.from]), "it is not a solid: " + cause);
  };
  if (each_has_a_face_against_it(open, soup, operand))
    refuse_at(open[0], "an edge here has a face too many, such as a doubled face or an inner wall");
  // Two faces that run the same way along an edge meet there, but one is reversed.
  if (const auto twice = std::ranges::adjacent_find(open, {}, ends); twice != open.end())
    refuse_at(*twice, "faces that meet here point opposite ways, so some must be turned over");
  Groups rims(soup.points.size());
  for (const Edge& edge : open) rims.join(edge.from, edge.to);
  const auto holes =
      find_distinct(open.size(), [&](std::size_t i) { return rims.head_of(open[i].from); }).values.size();
  refuse(operands, operand, place_near(soup.positions[open[0].from]),
         "it is not a solid: it has " + (holes == 1 ? "a hole here" : fmt::format("{} holes, and one is here", holes)));
}

/// Appends the triangles that take the place of these.
void mend(std::span<const Operand> operands, const Soup& soup, std::size_t first, std::size_t end, Soup& mended) {
  Shell shell(soup, first, end);
  // T-junctions first, since that moves nothing.
  constexpr double kHairline = 1e-3;
  shell.fill_slits(kHairline);
  if (const std::vector<Edge> open = shell.open_edges(); !open.empty()) {
    const double crack = Blur(operands[soup.operand_of(first)].mesh, soup.grid).crack;
    shell.weld_ends(open, crack);
    shell.fill_slits(crack);
    std::vector<Edge> still_open = shell.open_edges();
    for (Edge& edge : still_open) edge = {shell.in_soup[edge.from], shell.in_soup[edge.to], edge.owner};
    if (!still_open.empty()) refuse_open(operands, soup.operand_of(first), soup, std::move(still_open));
  }

  std::vector<std::uint32_t> kept;
  for (std::uint32_t i = 0; i < shell.triangles.size(); ++i) {
    for (std::uint32_t& point : shell.triangles[i]) point = shell.in_soup[point];
    const auto corner = [&](std::size_t which) { return soup.points[shell.triangles[i][which]]; };
    if (triangle_normal(corner(0), corner(1), corner(2)) != GridVector{}) kept.push_back(i);
  }
  std::ranges::stable_sort(kept, {}, [&](std::uint32_t i) { return shell.origins[i].source.face; });
  for (const std::uint32_t i : kept) {
    mended.triangles.push_back(shell.triangles[i]);
    mended.origins.push_back(shell.origins[i]);
  }
}

}  // namespace

void seal(std::span<const Operand> operands, Soup& soup) {
  Soup mended{soup.grid};
  std::size_t done = 0;
  const auto copy_up_to = [&](std::size_t end) {
    for (; done < end; ++done) {
      mended.triangles.push_back(soup.triangles[done]);
      mended.origins.push_back(soup.origins[done]);
    }
  };
  for_each_operand(soup, [&](std::size_t first, std::size_t end) {
    if (edges_pair_up(std::span(soup.triangles).subspan(first, end - first))) return;
    copy_up_to(first);
    mend(operands, soup, first, end, mended);
    done = end;
  });
  if (done == 0) return;
  copy_up_to(soup.triangles.size());
  soup.triangles = std::move(mended.triangles);
  soup.origins = std::move(mended.origins);
}

}  // namespace partita::csg
