#include "light/seams.h"

#include "base/hash.h"

namespace partita::lighting {
namespace {

/// From a corner to the next.
struct SurfaceEdge {
  std::uint32_t surface;
  std::uint32_t corner;
};

using Seam = std::array<SurfaceEdge, 2>;

Vec3 end_of(const Scene& scene, SurfaceEdge edge, std::size_t end) {
  const Corners& corners = scene.surfaces[edge.surface].corners;
  return corners[(edge.corner + end) % corners.size()];
}

/// Whether a step in the light there would be a fault.
bool should_match(const Scene& scene, const Seam& seam) {
  const auto rules = [&](std::size_t side) {
    const Surface& own = scene.surfaces[seam[side].surface];
    return std::tie(own.group, own.channels, own.is_two_sided, own.takes_dirt, own.takes_light, own.minimum);
  };
  const auto normal = [&](std::size_t side, std::size_t end) {
    const Surface& own = scene.surfaces[seam[side].surface];
    return own.corner_normals.empty() ? own.normal : own.corner_normals[(seam[side].corner + end) % own.corners.size()];
  };
  const auto meets = [&](std::size_t end) {
    return dot(normal(0, end), normal(1, 1 - end)) > 0.999 &&
           end_of(scene, seam[0], end) == end_of(scene, seam[1], 1 - end);
  };
  return meets(0) && meets(1) && rules(0) == rules(1);
}

std::vector<Seam> find_seams(const Scene& scene, std::size_t surface_count) {
  std::vector<std::pair<std::uint64_t, SurfaceEdge>> edges;
  for (std::uint32_t index = 0; index < surface_count; ++index) {
    const Surface& surface = scene.surfaces[index];
    for (SurfaceEdge edge{index, 0}; surface.grid.size() > 1 && edge.corner < surface.corners.size(); ++edge.corner)
      edges.emplace_back(hash_bytes(end_of(scene, edge, 0) + end_of(scene, edge, 1) + Vec3{}), edge);
  }
  std::ranges::stable_sort(edges, {}, [](const auto& edge) { return edge.first; });
  constexpr std::size_t kMostAtAnEdge = 8;
  std::vector<Seam> seams;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (std::size_t j = i + 1; j < std::min(edges.size(), i + kMostAtAnEdge) && edges[j].first == edges[i].first;
         ++j) {
      const Seam seam{edges[i].second, edges[j].second};
      if (seam[0].surface != seam[1].surface && should_match(scene, seam)) seams.push_back(seam);
    }
  }
  std::ranges::stable_sort(seams, {}, [](const Seam& seam) { return seam[0].surface; });
  return seams;
}

/// What bilinear filtering reads at a place.
struct Tap {
  Tap(const LuxelGrid& grid, Vec2 place) {
    const double x = std::clamp(place.x, 0.0, grid.width - 1.0);
    const double y = std::clamp(place.y, 0.0, grid.height - 1.0);
    const auto column = static_cast<std::uint32_t>(x);
    const auto row = static_cast<std::uint32_t>(y);
    const std::uint32_t first = row * grid.width + column;
    const std::uint32_t next = column + 1 < grid.width ? 1 : 0;
    const std::uint32_t below = row + 1 < grid.height ? grid.width : 0;
    const auto right = static_cast<float>(x - column);
    const auto down = static_cast<float>(y - row);
    luxels = {first, first + next, first + below, first + below + next};
    weights = {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down};
  }

  [[nodiscard]] Rgb read(Lightmap& lightmap, Style style) const {
    const auto layer = std::ranges::find(lightmap.layers, style, &Layer::style);
    Rgb sum;
    for (std::size_t i = 0; i < 4 && layer != lightmap.layers.end(); ++i)
      sum = sum + layer->luxels[luxels[i]] * weights[i];
    return sum;
  }

  std::array<std::uint32_t, 4> luxels{};
  std::array<float, 4> weights{};
};

class Stitcher {
 public:
  Stitcher(const Scene& scene, float tolerance, std::size_t most_layers, std::span<Lightmap> lightmaps)
      : scene_(scene),
        tolerance_(tolerance),
        most_layers_(most_layers),
        lightmaps_(lightmaps),
        sides_(lightmaps.size()) {}

  /// Returns whether it changed anything.
  bool stitch(const Seam& seam) {
    const Vec3 from = end_of(scene_, seam[0], 0);
    const Vec3 to = end_of(scene_, seam[0], 1);
    const std::array<const LuxelGrid*, 2> grids = {&surface(seam, 0).grid, &surface(seam, 1).grid};
    const std::array<Vec2, 2> starts = {grids[0]->place_of(from), grids[1]->place_of(from)};
    const std::array<Vec2, 2> ways = {grids[0]->place_of(to) - starts[0], grids[1]->place_of(to) - starts[1]};
    const double luxels = std::sqrt(std::max(dot(ways[0], ways[0]), dot(ways[1], ways[1])));
    const int count = luxels < 1e4 ? static_cast<int>(luxels * 2) + 1 : 0;
    styles_.clear();
    for (const SurfaceEdge edge : seam) {
      for (const Layer& layer : lightmaps_[edge.surface].layers) {
        if (std::ranges::find(styles_, layer.style) == styles_.end()) styles_.push_back(layer.style);
      }
    }
    bool has_changed = false;
    for (int i = 0; i < count && !styles_.empty(); ++i) {
      const double share = (i + 0.5) / count;
      const std::array<Tap, 2> taps = {Tap(*grids[0], starts[0] + ways[0] * share),
                                       Tap(*grids[1], starts[1] + ways[1] * share)};
      for (const Style style : styles_) {
        const Rgb step =
            taps[1].read(lightmaps_[seam[1].surface], style) - taps[0].read(lightmaps_[seam[0].surface], style);
        const float size = brightest(absolute(step));
        if (size <= tolerance_ || (size > 4 * tolerance_ && is_covered(seam, from + (to - from) * share))) continue;
        has_changed |= level(seam, taps, style, step);
      }
    }
    return has_changed;
  }

 private:
  [[nodiscard]] const Surface& surface(const Seam& seam, std::size_t side) const {
    return scene_.surfaces[seam[side].surface];
  }

  /// Something stands on the edge, so the two sides are not seen together.
  [[nodiscard]] bool is_covered(const Seam& seam, Vec3 point) const {
    return scene_.is_buried && scene_.is_buried(surface(seam, 0), point + surface(seam, 0).normal * scene_.lift);
  }

  /// A luxel inside its surface was measured where it shows, so it is the last to move.
  float freedom_of(std::uint32_t index, std::uint32_t luxel) {
    const Surface& own = scene_.surfaces[index];
    if (sides_[index].empty()) sides_[index] = sides_round(own.corners, own.normal, -scene_.lift / 2);
    const std::uint32_t row = luxel / own.grid.width;
    const Vec3 place = own.grid.at(luxel % own.grid.width, row);
    const auto is_behind = [&](const Plane& side) { return side.normal != Vec3{} && side.distance(place) < 0; };
    return std::ranges::any_of(sides_[index], is_behind) ? 1 : 0.05F;
  }

  /// The least change that removes the step, but with no luxel brighter or darker than all of the eight.
  bool level(const Seam& seam, const std::array<Tap, 2>& taps, Style style, Rgb step) {
    for (const SurfaceEdge edge : seam) {
      const std::vector<Layer>& layers = lightmaps_[edge.surface].layers;
      if (layers.size() >= most_layers_ && std::ranges::find(layers, style, &Layer::style) == layers.end())
        return false;
    }
    std::array<Rgb*, 8> luxels{};
    std::array<float, 8> pulls{};
    float total = 0;
    BasicBox<float> range;
    for (std::size_t i = 0; i < 8; ++i) {
      const std::uint32_t index = seam[i / 4].surface;
      const std::uint32_t luxel = taps[i / 4].luxels[i % 4];
      const float weight = taps[i / 4].weights[i % 4];
      luxels[i] = &lightmaps_[index].luxels_of(style, scene_.surfaces[index].grid.size())[luxel];
      range.add(*luxels[i]);
      pulls[i] = weight == 0 ? 0 : weight * freedom_of(index, luxel);
      total += pulls[i] * weight;
    }
    for (std::size_t i = 0; i < 8; ++i) {
      const Rgb moved = *luxels[i] + step * ((i < 4 ? pulls[i] : -pulls[i]) / total);
      *luxels[i] = brighter_of(range.min, -brighter_of(-range.max, -moved));
    }
    return true;
  }

  const Scene& scene_;
  float tolerance_;
  std::size_t most_layers_;
  std::span<Lightmap> lightmaps_;
  std::vector<std::vector<Plane>> sides_;
  std::vector<Style> styles_;
};

}  // namespace

// Kaczmarz's method. After the first round, only the seams of a surface that has just changed are looked at.
void stitch_seams(const Scene& scene, float tolerance, std::size_t most_layers, std::span<Lightmap> lightmaps) {
  constexpr int kRounds = 4;
  const std::vector<Seam> seams = find_seams(scene, lightmaps.size());
  Stitcher stitcher(scene, tolerance, most_layers, lightmaps);
  std::vector<int> last_due(lightmaps.size());
  for (int round = 0; round < kRounds; ++round) {
    for (const Seam& seam : seams) {
      int& first = last_due[seam[0].surface];
      int& second = last_due[seam[1].surface];
      if (std::max(first, second) >= round && stitcher.stitch(seam)) first = second = round + 1;
    }
  }
}

}  // namespace partita::lighting
