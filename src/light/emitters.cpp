#include "light/emitters.h"

#include <map>
#include <numbers>

#include "light/outlines.h"

namespace partita::lighting {
namespace {

struct GlowingPiece {
  Vec3 middle;
  /// Towards the front, and as long as the area.
  Vec3 area;
  Rgb glow;
  std::array<Vec3, 3> corners;
};

/// By a cube of space, and the way that they face.
using GlowingPieces = std::map<std::array<double, 4>, std::vector<GlowingPiece>>;

void add_pieces(const Surface& surface, Rgb glow, double spacing, GlowingPieces& pieces) {
  const int axis = dominant_axis(surface.normal);
  const auto halve = [&](const Box& box) {
    const int longest = dominant_axis(box.size());
    return box.size()[longest] > spacing / 2 ? std::optional(AxialCut{longest, box.center()[longest]}) : std::nullopt;
  };
  for (const Corners& piece : diced(surface.corners, halve)) {
    for (std::size_t i = 2; i < piece.size(); ++i) {
      const Vec3 middle = (piece[0] + piece[i - 1] + piece[i]) * (1 / 3.0);
      const Vec3 cube = middle * (1 / spacing);
      pieces[{std::floor(cube.x), std::floor(cube.y), std::floor(cube.z),
              std::copysign(axis + 1, surface.normal[axis])}]
          .push_back({middle,
                      cross(piece[i - 1] - piece[0], piece[i] - piece[0]) * 0.5,
                      glow,
                      {piece[0], piece[i - 1], piece[i]}});
    }
  }
}

/// From the middle to one end of the rod that is as spread out as they are.
Vec3 half_length_of(std::span<const GlowingPiece> pieces, Vec3 middle, double area) {
  const auto distance = [&](const GlowingPiece& piece) { return length(piece.corners[0] - middle); };
  Vec3 along = normalized(std::ranges::max_element(pieces, {}, distance)->corners[0] - middle);
  Vec3 moment;
  // A few powers of their covariance turn it to their longest axis.
  for (int round = 0; round < 3; ++round, along = normalized(moment)) {
    moment = {};
    for (const GlowingPiece& piece : pieces) {
      const auto pull = [&](Vec3 at) { return (at - middle) * (dot(at - middle, along) * length(piece.area) / 12); };
      moment =
          moment + pull(piece.corners[0]) + pull(piece.corners[1]) + pull(piece.corners[2]) + pull(piece.middle) * 9;
    }
  }
  return along * std::sqrt(3 * length(moment) / area);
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
  // Beside a strip, the discs would show as beads.
  const Vec3 half = half_length_of(pieces, middle, area);
  if (const double aspect = 4 * dot(half, half) / area; aspect >= 2) {
    scene.lamps.back().parts = static_cast<std::uint32_t>(std::min(2 * aspect, 12.0));
    scene.lamps.back().half_length = (half - facing * dot(half, facing)).as<float>();
  }
}

}  // namespace

void add_emitters(std::span<const Rgb> glows, double least_spacing, Scene& scene) {
  constexpr double kUsualLamps = 128;
  double area = 0;
  for (std::size_t i = 0; i < glows.size(); ++i)
    area += brightest(glows[i]) > 0 ? area_of(scene.surfaces[i].corners) : 0;
  const double spacing = std::max(least_spacing, std::sqrt(area / kUsualLamps));
  GlowingPieces pieces;
  for (std::size_t i = 0; i < glows.size(); ++i) {
    if (brightest(glows[i]) > 0) add_pieces(scene.surfaces[i], glows[i], spacing, pieces);
  }
  for (const auto& [place, some] : pieces) add_lamp_for(some, scene);
}

}  // namespace partita::lighting
