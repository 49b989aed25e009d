// A scene of nodes, to be written as GLB.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "base/files.h"
#include "partita/mesh.h"

namespace partita {

/// Keys and their text, in any encoding: what is not UTF-8 is replaced. Of two equal keys the later counts.
using GlbExtras = std::vector<std::pair<std::string, std::string>>;

struct GlbImage {
  /// A PNG or JPEG file. If there is none, `path` leads to one from the GLB's folder.
  std::string bytes;
  std::string path{};
  /// Pixel art shows its texels as squares when they are large. An atlas has no mipmaps, which would mix its parts.
  enum Filter : std::uint8_t { kUsual, kPixelArt, kAtlas } filter = kUsual;
};

struct GlbLightmap {
  std::uint32_t image = kNone;
  float intensity = 1;
};

struct GlbMaterial {
  /// Its `texture` is not read.
  Material basis;
  std::uint32_t image = kNone;
  bool is_unlit = false;
  GlbExtras extras{};
  GlbLightmap lightmap{};
};

struct GlbNode {
  std::string name;
  /// An earlier node.
  std::uint32_t parent = kNone;
  Vec3 translation{};
  /// x, y, z, w.
  std::array<double, 4> rotation{0, 0, 0, 1};
  GlbExtras extras{};

  /// Of triangles, with the scene's numbers for materials.
  const Mesh* mesh = nullptr;
  /// In the order of drawing. Each run of one material is a primitive.
  std::vector<std::uint32_t> faces{};
  /// The mesh's positions are stored less this.
  Vec3 pivot{};
  /// Empty, or one for each corner of the mesh. Here v runs downwards.
  std::span<const Vec2f> lightmap_coords{};
};

struct GlbScene {
  std::vector<GlbNode> nodes;
  std::vector<GlbMaterial> materials;
  std::vector<GlbImage> images;
  /// All nodes have one mesh and one pivot, and their primitives share its vertices: less to store for many short runs.
  bool shares_vertices = false;
};

[[nodiscard]] bool is_png_or_jpeg(std::string_view bytes);

/// Adds the mesh's materials and their images. One in a file stays a path, and an embedded one of a kind that glTF does
/// not allow is left out.
void add_materials(const Mesh& mesh, GlbScene& scene);

/// Where to measure floats from. A model around the origin is left where it is.
[[nodiscard]] Vec3 pivot_for(const Mesh& mesh);

/// Leaves it to the caller to commit. `path` is only for messages.
void write_glb_scene(const std::filesystem::path& path, const GlbScene& scene, OutputFile& file);

}  // namespace partita
