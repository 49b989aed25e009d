#include "pipelines/quake/entities.h"

#include <algorithm>
#include <map>

#include "formats/text/scanner.h"

namespace partita::quake {

EntityRole role_of(const Entity& entity) {
  constexpr std::array<std::pair<std::string_view, EntityRole>, 7> kRoles = {{
      {"worldspawn", EntityRole::kWorld},
      {"func_group", EntityRole::kWorld},
      {"func_detail", EntityRole::kDetail},
      {"func_detail_wall", EntityRole::kDetailWall},
      {"func_detail_fence", EntityRole::kDetailFence},
      {"func_detail_illusionary", EntityRole::kDetailIllusionary},
      {"func_illusionary_visblocker", EntityRole::kBlocker},
  }};
  const std::string_view classname = entity.value_of("classname");
  for (const auto& [name, role] : kRoles) {
    if (is_keyword(classname, name)) return role;
  }
  return entity.brush_count > 0 && number_of(entity, "_omitbrushes").value_or(0) == 0 ? EntityRole::kModel
                                                                                      : EntityRole::kPoint;
}

bool class_starts_with(const Entity& entity, std::string_view prefix) {
  return texture_key(entity.value_of("classname")).starts_with(prefix);
}

std::optional<double> number_of(const Entity& entity, std::string_view key) {
  if (entity.value_of(key).empty()) return std::nullopt;
  return vector_of(entity, key).x;
}

std::optional<Vec3> pivot_of(const Entity& entity, const Map& map) {
  const std::string target = texture_key(entity.value_of("target"));
  for (const Entity& other : map.entities) {
    if (!target.empty() && texture_key(other.value_of("targetname")) == target) return vector_of(other, "origin");
  }
  return std::nullopt;
}

BrushKind kind_of(const TextureRole& texture, EntityRole role, const Entity& entity, bool see_through_liquids) {
  using Tool = TextureRole::Tool;
  if (texture.tool == Tool::kHint || texture.tool == Tool::kHintSkip) return {.is_structural = true, .is_hint = true};
  if (texture.tool == Tool::kClip) return {.collides = role != EntityRole::kDetailIllusionary};

  Fill fill = texture.fill;
  if (fill == kSolidFill && role == EntityRole::kDetailWall) fill = kWallFill;
  if (fill == kSolidFill && role == EntityRole::kDetailFence) fill = kFenceFill;
  if (fill <= kSkyFill && role == EntityRole::kDetailIllusionary) fill = kMistFill;
  if (role == EntityRole::kModel) fill = kFenceFill;
  if (role == EntityRole::kBlocker) fill = kBlockerFill;
  const bool is_liquid = (fill & kLiquidFills) != 0;
  const bool is_opaque = (fill & kOpaqueFills) != 0;
  const double mirrors = number_of(entity, "_mirrorinside").value_or(is_liquid || fill == kBlockerFill ? 1 : 0);
  return {.fill = fill,
          .is_structural = is_liquid ? !see_through_liquids
                                     : fill == kSkyFill || fill == kBlockerFill || (is_opaque && !is_detail(role)),
          .collides = fill <= kFenceFill,
          .is_mirrored = mirrors != 0 && !is_opaque,
          .keeps_inner_faces = number_of(entity, "_noclipfaces").value_or(0) != 0};
}

Entity for_level(const Entity& entity) {
  Entity copy = entity;
  std::erase_if(copy.pairs, [](const KeyValue& pair) { return pair.key.starts_with("_tb_"); });
  return copy;
}

void keep_light_styles(std::span<const Entity> old, std::span<Entity> entities) {
  constexpr double kFirstSwitchableStyle = 32;
  std::map<std::string_view, std::string_view> styles;
  for (const Entity& light : old) {
    if (class_starts_with(light, "light") && number_of(light, "style") >= kFirstSwitchableStyle)
      styles.emplace(light.value_of("targetname"), light.value_of("style"));
  }
  styles.erase("");
  for (Entity& light : entities) {
    const auto style = styles.find(light.value_of("targetname"));
    if (style != styles.end() && class_starts_with(light, "light"))
      set_value(light, "style", std::string(style->second));
  }
}

void set_value(Entity& entity, std::string_view key, std::string value) {
  std::erase_if(entity.pairs, [&](const KeyValue& pair) { return pair.key == key; });
  entity.pairs.push_back({std::string(key), std::move(value)});
}

}  // namespace partita::quake
