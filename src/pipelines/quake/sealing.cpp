#include "pipelines/quake/sealing.h"

#include <cmath>

#include "partita/error.h"

namespace partita::quake {

Sealing seal(const std::filesystem::path& path, const Scene& scene, const Context& context) {
  constexpr std::size_t kMostLeaks = 10;
  const Model& world = scene.models[0];
  std::vector<Polytope> solids;
  std::vector<std::uint32_t> lines;
  for (std::size_t i = 0; i < world.solids.size(); ++i) {
    if (!world.kinds[i].seals()) continue;
    solids.push_back(world.solids[i]);
    lines.push_back(world.lines[i]);
  }
  std::vector<Vec3> seeds;
  for (const Occupant& occupant : scene.occupants) seeds.push_back(occupant.origin);

  const SolidSet walls(std::move(solids));
  std::unique_ptr<Interior> interior = Interior::find(walls, seeds, scene.scale.hairline, scene.scale.slack, context);
  if (!interior->has_seed()) {
    context.warn(located_message(
        path, "", "no entity is in open space, so the outside is not filled and there are no portals for vis"));
    return {};
  }
  if (!interior->leaks()) return {std::move(interior), {}};

  Sealing sealing;
  const Grid& grid = scene.scale.grid;
  for (const WayOut& way : interior->ways_out(walls, kMostLeaks)) {
    const Entity& entity = scene.entities[scene.occupants[way.seed].entity];
    const Opening opening = way.narrowest.value_or(Opening{seeds[way.seed]});
    Leak leak{std::string(entity.value_of("classname")),
              entity.line,
              grid.to_world(seeds[way.seed]),
              grid.to_world(opening.middle),
              opening.width * grid.step(),
              {},
              {}};
    for (const std::uint32_t wall : opening.walls) leak.brush_lines.push_back(lines[wall]);
    std::ranges::sort(leak.brush_lines);
    for (const Vec3 point : way.trail) leak.trail.push_back(grid.to_world(point));
    sealing.leaks.push_back(std::move(leak));
  }
  return sealing;
}

std::vector<Vec3> dotted(std::span<const Vec3> trail) {
  // The original engine has some 2,000 particles.
  constexpr double kMostPoints = 2000;
  double total = 0;
  for (std::size_t i = 1; i < trail.size(); ++i) total += length(trail[i] - trail[i - 1]);
  const double spacing = std::max(4.0, total / kMostPoints);
  std::vector<Vec3> points(trail.begin(), trail.begin() + 1);
  for (std::size_t i = 1; i < trail.size(); ++i) {
    const Vec3 leg = trail[i] - trail[i - 1];
    const int count = static_cast<int>(std::ceil(length(leg) / spacing));
    for (int k = 1; k <= count; ++k) points.push_back(trail[i - 1] + leg * (1.0 * k / count));
  }
  return points;
}

}  // namespace partita::quake
