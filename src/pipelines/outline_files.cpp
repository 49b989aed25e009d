// Outlines from walls, and to walls or SVG.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/files.h"
#include "base/paths.h"
#include "draw/svg_text.h"
#include "partita/csg_files.h"
#include "partita/error.h"
#include "partita/mesh_files.h"

namespace partita {
namespace {

constexpr std::string_view kNoWallsText = "# No walls, from partita\n";

bool holds_no_walls_text(const std::filesystem::path& path) {
  if (std::error_code ignored; std::filesystem::file_size(path, ignored) != kNoWallsText.size()) return false;
  return std::ranges::equal(read_file(path), kNoWallsText);
}

/// Where loops touch, any way on gives the same windings.
Outlines loops_of_walls(const std::filesystem::path& path, std::span<const Wall> walls) {
  std::multimap<std::pair<double, double>, std::size_t> by_start;
  for (std::size_t i = 0; i < walls.size(); ++i) by_start.emplace(std::pair(walls[i].start.x, walls[i].start.y), i);
  Outlines loops;
  while (!by_start.empty()) {
    std::vector<Vec2>& loop = loops.emplace_back();
    for (auto next = by_start.begin();;) {
      const std::size_t number = by_start.extract(next).mapped();
      const Vec2 end = walls[number].end;
      loop.push_back(walls[number].start);
      if (end == loop[0]) break;
      next = by_start.find({end.x, end.y});
      if (next != by_start.end()) continue;
      throw Error(path, fmt::format("wall {}", number + 1),
                  fmt::format("it ends at ({}, {}), and no wall goes on from there; a Boolean needs closed loops, each "
                              "running one way",
                              end.x, end.y));
    }
  }
  return loops;
}

/// With what the loops wind round backwards, which is no hole if nothing holds it.
Outlines with_backward_parts(Outlines loops) {
  const auto is_backward = [](const std::vector<Vec2>& loop) { return area_of({loop}) < 0; };
  if (std::ranges::none_of(loops, is_backward)) return loops;
  Box box;
  for (const std::vector<Vec2>& loop : loops) {
    for (const Vec2 corner : loop) box.add(Vec3{corner.x, corner.y, 0});
  }
  box = box.grown(length(box.size()) / 64);
  const Outlines all = {
      {{box.min.x, box.min.y}, {box.max.x, box.min.y}, {box.max.x, box.max.y}, {box.min.x, box.max.y}}};
  Outlines raised = loops;
  raised.push_back(all[0]);
  const Outlines backward = combine(Operation::kDifference, std::array{all, raised});
  return backward.empty() ? loops : combine(Operation::kUnion, std::array{loops, backward});
}

std::string outlines_svg(const Outlines& outlines) {
  Box box;
  std::string steps;
  for (const std::vector<Vec2>& loop : outlines) {
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const Vec3 at{loop[i].x, 0 - loop[i].y, 0};
      box.add(at);
      steps += fmt::format("{}{} {}{}", i == 0 ? 'M' : 'L', at.x, at.y, i + 1 == loop.size() ? "Z\n" : "");
    }
  }
  if (steps.empty()) box = {{0, 0, 0}, {1, 1, 0}};
  const double margin = std::max(box.size().x, box.size().y) / 40;
  const Vec3 size = box.size() + Vec3{2 * margin, 2 * margin, 0};
  const double pixel = std::max(size.x, size.y) / 800;
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{:.0f}" height="{:.0f}" viewBox="{} {} {} {}">
<path fill="#aab2ba" stroke="{}" stroke-width="{:.3g}" stroke-linejoin="round" d="{}"/>
</svg>
)",
                     size.x / pixel, size.y / pixel, box.min.x - margin, box.min.y - margin, size.x, size.y, draw::kInk,
                     1.5 * pixel, steps);
}

}  // namespace

WallLoops read_outlines(const std::filesystem::path& path) {
  if (holds_no_walls_text(path)) return {};
  Outlines loops = loops_of_walls(path, read_walls(path));
  const bool is_room = area_of(loops) > 0;
  if (!is_room) std::ranges::for_each(loops, std::ranges::reverse);
  return {with_backward_parts(std::move(loops)), is_room};
}

void write_outlines(const std::filesystem::path& path, const WallLoops& loops) {
  if (extension_of(path) == ".svg") return write_file(path, outlines_svg(loops.outlines));
  if (!is_walls_file(path)) throw Error(path, "", "cannot hold outlines: the name must end in one of .walls .txt .svg");
  std::vector<Wall> walls;
  for (std::vector<Vec2> loop : loops.outlines) {
    if (!loops.is_room) std::ranges::reverse(loop);
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const Vec2 end = loop[(i + 1) % loop.size()];
      // Far from the origin, two corners can round to one.
      if (loop[i] != end) walls.push_back({loop[i] + Vec2{}, end + Vec2{}});  // The sum turns -0 into 0.
    }
  }
  walls.empty() ? write_file(path, kNoWallsText) : write_walls(path, walls);
}

}  // namespace partita
