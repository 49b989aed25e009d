// The records of lights and lightmaps, byte for byte as a .pbsp file holds them (docs/pbsp.md).
// Their coordinates are the input's.
#pragma once

#include <cstdint>
#include <span>

#include "partita/runtime/math.h"

namespace partita {

enum class LightKind : std::uint32_t { kPoint, kSpot, kDirectional };

/// As in glTF's KHR_lights_punctual.
struct Light {
  Vec3 position{};
  /// The way that it shines.
  Vec3f direction{0, 0, -1};
  /// Linear colour times intensity: in candela, or for a directional light in lux.
  Vec3f intensity{1, 1, 1};
  /// A spot fades between these angles from its direction, in radians.
  float inner_cone = 0;
  float outer_cone = 0.7853982F;
  /// Nothing farther away is lit. 0 is no limit.
  float range = 0;
  LightKind kind = LightKind::kPoint;
};

struct LightmapInfo {
  /// Of the atlas, in luxels.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// The light that a byte of 255 stands for. Under a light of 1, a surface shows its own colour.
  float brightest = 1;
  /// About how far apart luxels are.
  float luxel_size = 1;
};

/// A rectangle of the atlas, and how the faces that share it are projected onto it.
struct Chart {
  /// A point that falls on the middle of its first luxel.
  Vec3 origin{};
  /// Luxels for each unit of length.
  Vec3f across{};
  Vec3f down{};
  std::uint32_t left = 0;
  std::uint32_t top = 0;
  std::uint32_t width = 1;
  std::uint32_t height = 1;

  /// In luxels from the middle of the first. It may be outside the chart.
  [[nodiscard]] Vec2 place_of(Vec3 point) const {
    return {dot(point - origin, across.as<double>()), dot(point - origin, down.as<double>())};
  }
};

struct LightmapView {
  /// One record, or none.
  std::span<const LightmapInfo> info{};
  /// The atlas: three sRGB bytes a luxel, row by row from the top.
  std::span<const std::uint8_t> luxels{};
  std::span<const Chart> charts{};
  /// One an input face: its chart, or kNone if it shows its own colour.
  std::span<const std::uint32_t> face_charts{};

  [[nodiscard]] bool empty() const { return info.empty(); }
};

static_assert(sizeof(Light) == 64 && sizeof(LightmapInfo) == 16 && sizeof(Chart) == 64);

}  // namespace partita
