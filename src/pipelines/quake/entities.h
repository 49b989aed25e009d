// What the compiler reads from a map's entities, and what it leaves of them in the level.
#pragma once

#include <optional>
#include <string_view>

#include "formats/quake/map.h"
#include "pipelines/quake/contents.h"

namespace partita::quake {

/// Where an entity's brushes go.
enum class EntityRole { kPoint, kModel, kWorld, kDetail, kDetailWall, kDetailFence, kDetailIllusionary, kBlocker };

EntityRole role_of(const Entity& entity);
constexpr bool joins_world(EntityRole role) { return role >= EntityRole::kWorld; }
constexpr bool is_detail(EntityRole role) { return role >= EntityRole::kDetail && role != EntityRole::kBlocker; }

bool class_starts_with(const Entity& entity, std::string_view prefix);

/// Read as `vector_of` does.
std::optional<double> number_of(const Entity& entity, std::string_view key);

/// The position of the entity that a `rotate_*` entity targets.
std::optional<Vec3> pivot_of(const Entity& entity, const Map& map);

/// The kind of a brush whose first face has `texture`.
BrushKind kind_of(const TextureRole& texture, EntityRole role, const Entity& entity, bool see_through_liquids);

/// A copy without the editor's keys.
Entity for_level(const Entity& entity);
/// Gives each switchable light the style that its lightmaps were stored under in a level with `old` entities.
void keep_light_styles(std::span<const Entity> old, std::span<Entity> entities);
void set_value(Entity& entity, std::string_view key, std::string value);

}  // namespace partita::quake
