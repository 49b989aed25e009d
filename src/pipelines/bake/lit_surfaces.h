// Convex faces with materials, as the lighter sees them.
#pragma once

#include "formats/gltf/glb_scene.h"
#include "light/scene.h"

namespace partita::baking {

/// Pieces of the input faces of a tree. Each list has an entry for each piece.
struct PiecesToLight {
  /// They are convex.
  const Mesh& mesh;
  /// The mesh's materials, with their images.
  const GlbScene& looks;
  std::span<const std::uint32_t> faces;
  std::size_t face_count = 0;
  /// What moves casts no shadow.
  std::vector<bool> moves{};
  /// If empty, they are found from the corners.
  std::vector<Vec3> normals{};
};

/// What is left of an image.
struct ImageShade {
  lighting::Rgb mean;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// For a `Cutout`: 0 at each hole. Empty if it has none.
  std::string solid{};
};

struct LitSurfaces {
  /// Their coordinates are less this, to keep floats precise.
  Vec3 middle;
  double diagonal = 0;
  double area = 0;
  /// The mean, of the brightest channel.
  double albedo = 0;
  std::vector<lighting::Surface> surfaces{};
  std::vector<lighting::Rgb> glows{};
  /// The surfaces point into them.
  std::vector<ImageShade> images{};
};

LitSurfaces lit_surfaces(const PiecesToLight& pieces);

}  // namespace partita::baking
