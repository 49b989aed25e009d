// What a brush is made of, and whose face shows where two brushes meet.
#pragma once

#include <cstdint>
#include <string_view>

#include "cells/boundary.h"
#include "formats/quake/bsp.h"

namespace partita::quake {

/// Flags of what fills a place. Where several end at one surface, the lowest shows its face.
enum Fill : std::uint32_t {
  kNoFill = 0,
  kSolidFill = 1,
  kSkyFill = 2,
  kWallFill = 4,      ///< func_detail_wall
  kFenceFill = 8,     ///< func_detail_fence, and every brush of a brush model
  kBlockerFill = 16,  ///< func_illusionary_visblocker
  kLavaFill = 32,
  kSlimeFill = 64,
  kWaterFill = 128,
  kMistFill = 256,  ///< func_detail_illusionary
};
/// No eye is ever in these.
inline constexpr std::uint32_t kOpaqueFills = kSolidFill | kSkyFill;
inline constexpr std::uint32_t kLiquidFills = kLavaFill | kSlimeFill | kWaterFill;

Contents contents_of(std::uint32_t fills);

/// What a texture's name means to the compiler.
struct TextureRole {
  enum class Tool : std::uint8_t { kNone, kClip, kOrigin, kHint, kHintSkip };

  explicit TextureRole(std::string_view name);

  Fill fill = kSolidFill;
  Tool tool = Tool::kNone;
  bool is_drawn = true;
};

struct BrushKind {
  /// None for clip and hint brushes.
  Fill fill = kNoFill;
  /// Its faces divide space into clusters for visibility.
  bool is_structural = false;
  bool is_hint = false;
  bool collides = false;
  /// Its faces show from inside too.
  bool is_mirrored = false;
  /// Its faces stay where it meets a brush of the same fill.
  bool keeps_inner_faces = false;

  [[nodiscard]] bool seals() const { return is_structural && (fill & kOpaqueFills) != 0; }
};

/// What `other` hides of the faces of `own`.
Cover cover_of(const BrushKind& own, const BrushKind& other, bool other_is_later);

}  // namespace partita::quake
