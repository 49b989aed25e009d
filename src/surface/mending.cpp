#include "surface/mending.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/cancelling.h"
#include "base/groups.h"

namespace partita {
namespace {

void drop_back_to_back(std::vector<SurfaceTriangle>& triangles) {
  const auto sorted = [&](std::size_t i) {
    std::array<std::uint32_t, 3> points = triangles[i].points;
    std::ranges::sort(points);
    return points;
  };
  const auto way_of = [&](std::size_t i) {
    const auto [a, b, c] = triangles[i].points;
    return static_cast<int>(a < b) + static_cast<int>(b < c) + static_cast<int>(c < a) == 2 ? 1 : -1;
  };
  std::size_t kept = 0;
  for (const std::uint32_t i : uncancelled(triangles.size(), sorted, way_of)) triangles[kept++] = triangles[i];
  triangles.resize(kept);
}

/// The points of a triangle's edge, in rising order. Triangle k has the edges 3k to 3k + 2.
std::array<std::uint32_t, 2> ends_of(std::span<const SurfaceTriangle> triangles, std::size_t edge) {
  const auto [low, high] =
      std::minmax(triangles[edge / 3].points[edge % 3], triangles[edge / 3].points[(edge + 1) % 3]);
  return {low, high};
}

/// From one point to another, as the triangles that would close them run.
std::multimap<std::uint32_t, std::uint32_t> missing_edges(std::span<const SurfaceTriangle> triangles) {
  const auto ends = [&](std::size_t edge) { return ends_of(triangles, edge); };
  const auto start = [&](std::size_t edge) { return triangles[edge / 3].points[edge % 3]; };
  const auto way_of = [&](std::size_t edge) { return start(edge) == ends(edge)[0] ? 1 : -1; };
  std::multimap<std::uint32_t, std::uint32_t> missing;
  for (const std::uint32_t edge : uncancelled(3 * triangles.size(), ends, way_of))
    missing.emplace(triangles[edge / 3].points[(edge + 1) % 3], start(edge));
  return missing;
}

/// Takes the thinnest corner each time, which zips a slit however it bends.
bool zip(CornerRing hole, std::span<const Vec3> points, double width, std::vector<SurfaceTriangle>& triangles) {
  constexpr std::size_t kLongestSlit = 512;
  const std::size_t before = triangles.size();
  while (hole.size() >= 3 && hole.size() <= kLongestSlit) {
    std::pair<double, std::size_t> thinnest{Box::kFar, 0};
    for (std::size_t ear = 0; ear < hole.size(); ++ear) {
      const Vec3 a = points[hole[(ear + hole.size() - 1) % hole.size()]] - points[hole[ear]];
      const Vec3 b = points[hole[(ear + 1) % hole.size()]] - points[hole[ear]];
      thinnest = std::min(thinnest, {length(cross(a, b)) / std::max({length(a), length(b), length(a - b)}), ear});
    }
    if (thinnest.first > width) break;
    cut_ear(hole, thinnest.second, kNone, triangles);
  }
  if (hole.size() >= 3) triangles.resize(before);
  return hole.size() < 3;
}

}  // namespace

bool close_slits(std::vector<SurfaceTriangle>& triangles, std::span<const Vec3> points, double width) {
  std::multimap<std::uint32_t, std::uint32_t> missing = missing_edges(triangles);
  // As many edges leave each point as reach it, so a walk can always go on. It leaves a hole behind at each return.
  bool is_closed = true;
  CornerRing walk;
  std::set<std::uint32_t> visited;
  while (!missing.empty()) {
    if (walk.size() <= 1) {
      walk.assign(1, missing.begin()->first);
      visited = {walk[0]};
    }
    const std::uint32_t next = missing.extract(missing.lower_bound(walk.back())).mapped();
    if (visited.insert(next).second) {
      walk.push_back(next);
      continue;
    }
    const auto start = std::find(walk.rbegin(), walk.rend(), next).base() - 1;
    is_closed = zip(CornerRing(start, walk.end()), points, width, triangles) && is_closed;
    std::for_each(start + 1, walk.end(), [&](std::uint32_t point) { visited.erase(point); });
    walk.erase(start + 1, walk.end());
  }
  drop_back_to_back(triangles);
  return is_closed;
}

void drop_patches(std::vector<SurfaceTriangle>& triangles, std::span<const Vec3> points,
                  const std::vector<bool>& is_wanted) {
  constexpr double kNextToNothing = 1.0 / 1024;
  const auto edges = find_distinct(3 * triangles.size(), [&](std::size_t edge) { return ends_of(triangles, edge); });
  std::vector<std::uint32_t> uses(edges.values.size());
  std::vector<std::uint32_t> last_users(edges.values.size());
  for (std::uint32_t edge = 0; edge < edges.ids.size(); ++edge) {
    ++uses[edges.ids[edge]];
    last_users[edges.ids[edge]] = edge / 3;
  }
  Groups patches(triangles.size());
  for (std::uint32_t edge = 0; edge < edges.ids.size(); ++edge) {
    if (uses[edges.ids[edge]] == 2) patches.join(edge / 3, last_users[edges.ids[edge]]);
  }
  std::vector<double> worths(triangles.size());
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    if (triangles[i].source == kNone) continue;
    const auto [a, b, c] = triangles[i].points;
    const double area = length(cross(points[b] - points[a], points[c] - points[a]));
    worths[patches.head_of(i)] += is_wanted[triangles[i].source] ? area : -area * kNextToNothing;
  }
  std::size_t kept = 0;
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    if (worths[patches.head_of(i)] > 0) triangles[kept++] = triangles[i];
  }
  triangles.resize(kept);
}

}  // namespace partita
