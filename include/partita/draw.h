// Shaded pictures of 3D trees and meshes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "partita/context.h"
#include "partita/image.h"
#include "partita/mesh.h"
#include "partita/runtime/tree_view.h"

namespace partita {

enum class UpAxis { kY, kZ };

/// In the input's coordinates. Whatever is left out is chosen to suit the model.
struct Camera {
  std::optional<Vec3> eye{};
  std::optional<Vec3> target{};
  /// From the bottom of the picture to its top, in degrees: more than 0 and less than 180.
  std::optional<double> field_of_view{};
  UpAxis up = UpAxis::kY;
  /// Parallel rays. Things as far away as the target keep the size that they have in perspective.
  bool orthographic = false;
};

/// How hidden surfaces are removed.
enum class RenderMethod {
  kSpans,        ///< A tree, front to back, writing only what is still uncovered. No depth buffer.
  kPainter,      ///< A tree, back to front. No depth buffer.
  kDepthBuffer,  ///< A tree or a mesh, comparing depths at each pixel: the reference.
  kDepthSort,    ///< A mesh's whole faces by their average depth: the baseline, which is often wrong.
};

enum class ColorBy {
  kMaterial,  ///< With vertex colours, emission, translucency and `RenderOptions::textures`.
  kFragment,  ///< For a mesh, by face.
  kLeaf,      ///< Trees only: the leaf that holds the fragment or, in a node tree, that its middle faces.
  kRank,      ///< Trees only: from blue for the farthest to yellow for the nearest.
};

inline constexpr std::uint32_t kMaxPictureSide = 16384;
inline constexpr std::uint32_t kMaxSupersampling = 8;
/// The most that width * height * supersampling^2 may be.
inline constexpr std::uint64_t kMaxPictureSamples = std::uint64_t{1} << 28;

struct RenderOptions {
  Camera camera{};
  RenderMethod method = RenderMethod::kSpans;
  ColorBy color_by = ColorBy::kMaterial;
  std::uint32_t width = 1280;
  std::uint32_t height = 800;
  /// Samples along each side of a pixel.
  std::uint32_t supersampling = 2;
  /// Its alpha is unused.
  Color background{1, 1, 1, 1};
  /// Double-sided materials are never culled.
  bool cull_back_faces = false;
  /// Skip subtrees that are out of view and, with spans, those that are hidden. It never changes the picture.
  bool cull_to_frustum = true;
  /// Draw only the leaves in the eye's potentially visible set, if the tree has one. It does not change the picture.
  bool use_visibility = false;
  /// With `use_visibility`: also leave out what lies beyond these doors.
  std::span<const std::uint32_t> closed_doors{};
  /// One for each material, in order; one that is empty or left out is not used. It repeats over the texture
  /// coordinates, and multiplies the material's colour, emission and alpha.
  std::span<const Texture> textures{};
  /// For the faces of the mesh, or the tree's input faces. If empty, a tree's own are used.
  LightmapView lightmaps{};
  /// If false, or with no lightmaps, the light is from lamps that go round with the camera.
  bool use_lightmaps = true;
};

struct Picture {
  Image image;
  /// With nothing left out. Pass it on to draw the same view another way.
  Camera camera;
  /// Fragments, or a mesh's triangles, handed to the rasteriser.
  std::uint64_t fragments_drawn = 0;
  /// Fragments that `use_visibility` ruled out, in view or not.
  std::uint64_t fragments_skipped = 0;
  /// Input faces of which it ruled out every fragment.
  std::uint64_t faces_skipped = 0;
  /// Counted in samples, once for each time that one is covered or blended.
  std::uint64_t pixels_written = 0;
};

/// Throws `Error` for a size past the limits, a camera whose eye is its target, a 2D tree, and `kDepthSort`.
[[nodiscard]] Picture render(const TreeView& tree, const RenderOptions& options = {}, const Context& context = {});

/// The same with no tree, so the method must be `kDepthBuffer` or `kDepthSort`.
[[nodiscard]] Picture render(const Mesh& mesh, const RenderOptions& options, const Context& context = {});

/// The names that the command line uses: "spans", "painter", "depth-buffer", "depth-sort"; and "material", "fragment",
/// "leaf", "rank". An unknown name throws an `Error` that lists the known ones.
[[nodiscard]] RenderMethod render_method_named(std::string_view name);
[[nodiscard]] ColorBy color_by_named(std::string_view name);
[[nodiscard]] std::string_view name_of(RenderMethod method);
[[nodiscard]] std::string_view name_of(ColorBy color_by);

}  // namespace partita
