#include "pipelines/quake/contents.h"

namespace partita::quake {

Contents contents_of(std::uint32_t fills) {
  if ((fills & kSolidFill) != 0) return kSolid;
  if ((fills & kSkyFill) != 0) return kSky;
  if ((fills & (kWallFill | kFenceFill)) != 0) return kSolid;
  if ((fills & kLavaFill) != 0) return kLava;
  if ((fills & kSlimeFill) != 0) return kSlime;
  return (fills & kWaterFill) != 0 ? kWater : kEmpty;
}

TextureRole::TextureRole(std::string_view name) {
  const std::string key = texture_key(name.substr(name.find_last_of("/\\") + 1));
  if (key == "clip") tool = Tool::kClip;
  if (key == "origin") tool = Tool::kOrigin;
  if (key == "hint") tool = Tool::kHint;
  if (key == "hintskip") tool = Tool::kHintSkip;
  if (key.starts_with("sky")) fill = kSkyFill;
  if (key.starts_with('*')) fill = kWaterFill;
  if (key.starts_with("*lava")) fill = kLavaFill;
  if (key.starts_with("*slime")) fill = kSlimeFill;
  for (const std::string_view hidden :
       {"skip", "*waterskip", "*slimeskip", "*lavaskip", "null", "bevel", "hint", "hintskip"}) {
    is_drawn = is_drawn && key != hidden;
  }
}

Cover cover_of(const BrushKind& own, const BrushKind& other, bool other_is_later) {
  if (other.fill == kNoFill) return {};
  if (own.is_hint) return {other.seals(), other.seals(), other.seals()};
  if (own.fill == other.fill) {
    const bool joins = (own.fill & kOpaqueFills) != 0 || !(own.keeps_inner_faces || other.keeps_inner_faces);
    return {joins, joins, other_is_later};
  }
  const bool is_opaque = (other.fill & kOpaqueFills) != 0;
  if (other.fill < own.fill) return {is_opaque, other.fill != kFenceFill, true};
  return {is_opaque, is_opaque, false};
}

}  // namespace partita::quake
