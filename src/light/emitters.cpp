#include "light/emitters.h"

#include <map>
#include <numbers>

namespace partita::lighting {
namespace {

struct GlowingPiece {
  Vec3 middle;
  /// Towards the front, and as long as the area.
  Vec3 area;
  Rgb glow;
};

/// By a cube of space, and the way that they face.
using GlowingPieces = std::map<std::array<double, 4>, std::vector<GlowingPiece>>;

void add_pieces(const Surface& surface, Rgb glow, double spacing, GlowingPieces& pieces) {
  const int axis = dominant_axis(surface.normal);
  for (std::vector<Corners> waiting = {surface.corners}; !waiting.empty();) {
    Corners piece = std::move(waiting.back());
    waiting.pop_back();
    Box box;
    for (const Vec3 corner : piece) box.add(corner);
    if (const int longest = dominant_axis(box.size()); box.size()[longest] > spacing / 2) {
      Plane plane{{}, -box.center()[longest]};
      plane.normal[longest] = 1;
      BothSides<Corners> halves = cut_corners(std::move(piece), plane, 0);
      waiting.insert(waiting.end(), {std::move(halves.front), std::move(halves.back)});
      continue;
    }
    for (std::size_t i = 2; i < piece.size(); ++i) {
      const Vec3 middle = (piece[0] + piece[i - 1] + piece[i]) * (1 / 3.0);
      const Vec3 cube = middle * (1 / spacing);
      pieces[{std::floor(cube.x), std::floor(cube.y), std::floor(cube.z),
              std::copysign(axis + 1, surface.normal[axis])}]
          .push_back({middle, cross(piece[i - 1] - piece[0], piece[i] - piece[0]) * 0.5, glow});
    }
  }
}

/// A disc with the same flux, in front of them all.
void add_lamp_for(std::span<const GlowingPiece> pieces, Scene& scene) {
  Vec3 facing;
  Vec3 middle;
  Vec3 flux;
  double area = 0;
  for (const GlowingPiece& piece : pieces) {
    facing = facing + piece.area;
    middle = middle + piece.middle * length(piece.area);
    flux = flux + piece.glow.as<double>() * length(piece.area);
    area += length(piece.area);
  }
  if (area == 0) return;
  middle = middle * (1 / area);
  facing = normalized(facing);
  double ahead = 0;
  for (const GlowingPiece& piece : pieces) ahead = std::max(ahead, dot(piece.middle - middle, facing));
  scene.lamps.push_back({{.color = (flux * (1 / area)).as<float>(), .is_soft = true},
                         middle + facing * (ahead + scene.lift / 2),
                         Lamp::kCappedInverseSquare,
                         static_cast<float>(std::sqrt(area / std::numbers::pi)),
                         Lamp::kCosine,
                         facing});
}

}  // namespace

void add_emitters(std::span<const Rgb> glows, double least_spacing, Scene& scene) {
  constexpr double kUsualLamps = 128;
  double area = 0;
  for (std::size_t i = 0; i < glows.size(); ++i)
    area += brightest(glows[i]) > 0 ? length(normal_by_area(scene.surfaces[i].corners)) / 2 : 0;
  const double spacing = std::max(least_spacing, std::sqrt(area / kUsualLamps));
  GlowingPieces pieces;
  for (std::size_t i = 0; i < glows.size(); ++i) {
    if (brightest(glows[i]) > 0) add_pieces(scene.surfaces[i], glows[i], spacing, pieces);
  }
  for (const auto& [place, some] : pieces) add_lamp_for(some, scene);
}

}  // namespace partita::lighting
