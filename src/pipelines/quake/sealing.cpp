#include "pipelines/quake/sealing.h"

#include <cmath>

#include "partita/error.h"
#include "pipelines/quake/entities.h"

namespace partita::quake {
namespace {

/// The lines of the last few brushes that a trail goes through.
std::vector<std::uint32_t> brushes_on(std::span<const Vec3> trail, const Scene& scene) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::uint32_t> lines;
  for (std::size_t end = trail.size() - 1; end > 0 && lines.size() < kMostNamed; --end) {
    GridBox box{round_to_integers(trail[end]), round_to_integers(trail[end])};
    box.add(round_to_integers(trail[end - 1]));
    std::vector<std::pair<double, std::uint32_t>> crossed;
    for (const Model& model : scene.models) {
      for (std::size_t i = 0; i < model.solids.size() && model.may_pass_for_wall; ++i) {
        if (model.kinds[i].is_hint || model.kinds[i].seals() || !box.meets(model.solids[i].box)) continue;
        const auto [enter, leave] = model.solids[i].span_along(trail[end], trail[end - 1] - trail[end]);
        if (std::max(enter, 0.0) < std::min(leave, 1.0)) crossed.emplace_back(enter, model.lines[i]);
      }
    }
    std::ranges::sort(crossed);
    for (const auto& [place, line] : crossed) {
      if (lines.size() < kMostNamed && std::ranges::find(lines, line) == lines.end()) lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace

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
    Leak leak;
    leak.classname = entity.value_of("classname");
    leak.entity_line = entity.line;
    leak.entity_origin = vector_of(entity, "origin");
    leak.is_stray = way.is_stray;
    leak.opening = grid.to_world(opening.middle);
    leak.width = opening.width * grid.step();
    if (!way.is_stray) leak.unsealing_lines = brushes_on(way.trail, scene);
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
