// Baked light for the tree of a mesh (docs/mesh-light.md). partita/runtime/lightmap.h reads it.
#pragma once

#include <filesystem>
#include <optional>

#include "partita/context.h"
#include "partita/tree.h"

namespace partita {

struct LightmapOptions {
  /// The distance between luxels. 0 chooses by the area and the number of faces.
  double luxel_size = 0;
  /// Up to 100.
  std::uint32_t bounces = 3;
  /// All light is multiplied by this. 0 chooses one that makes the well-lit faces show their own colours.
  double exposure = 0;
  /// Each is how bright it makes a white face that is turned to it, before the exposure. Those not given are 0 if the
  /// model has lights, and otherwise make a fine day. Ambient light reaches everywhere, but less in corners.
  std::optional<double> sun{};
  std::optional<double> sky{};
  std::optional<double> ambient{};
  /// Unless given, the sun is high in the sky.
  std::optional<Vec3> towards_sun{};
  /// Where the sky is. Otherwise y is up.
  bool z_is_up = false;
  /// Larger luxels and fewer rays.
  bool draft = false;
  /// Where the paths of the materials' images start.
  std::filesystem::path image_folder{};
};

/// Lights a 3D tree by its `lights`, its emissive materials and the options, in place of any light that it had. Throws
/// `Error` if an option is out of range, or the luxels would not fit in an atlas.
[[nodiscard]] Tree with_lightmaps(const Tree& tree, const LightmapOptions& options = {}, const Context& context = {});

/// The arrays of a `LightmapView`.
struct Lightmaps {
  LightmapInfo info{};
  std::vector<std::uint8_t> luxels{};
  std::vector<Chart> charts{};
  std::vector<std::uint32_t> face_charts{};

  [[nodiscard]] LightmapView view() const { return {{&info, luxels.empty() ? 0U : 1U}, luxels, charts, face_charts}; }
};

}  // namespace partita
