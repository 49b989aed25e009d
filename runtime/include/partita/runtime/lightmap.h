// Reading baked light (docs/mesh-light.md).
#pragma once

#include "partita/runtime/pbsp.h"

namespace partita {

/// Null if the face has none, or there is no such face.
[[nodiscard]] const Chart* chart_of(const LightmapView& lightmaps, std::uint32_t face) noexcept;

/// Texture coordinates in the atlas for a point of an input face, from 0, 0 at its top left to 1, 1. They are linear
/// over the face, so those of a fragment's corners can go in a vertex buffer. With no chart they are 0, 0.
[[nodiscard]] Vec2f lightmap_coords(const LightmapView& lightmaps, std::uint32_t face, Vec3 point) noexcept;

/// What the face's linear colour is multiplied by there, filtered as a GPU would. With no chart it is 1.
[[nodiscard]] Vec3f light_at(const LightmapView& lightmaps, std::uint32_t face, Vec3 point) noexcept;

/// The same at `Chart::place_of` a point.
[[nodiscard]] Vec3f light_at(const LightmapView& lightmaps, const Chart& chart, Vec2 place) noexcept;

/// Proves lightmaps safe to read. `open_pbsp` does so for those of a tree.
PbspFault check_lightmaps(const LightmapView& lightmaps, std::size_t face_count) noexcept;

[[nodiscard]] bool is_sound(const Light& light) noexcept;

}  // namespace partita
