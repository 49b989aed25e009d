#include "scene/items.h"

#include <string>
#include <utility>

#include "geom/mesh_box.h"
#include "partita/error.h"

namespace partita::scene {
namespace {

void require_finite(const Transform& transform) {
  if (!is_finite(transform)) throw Error("a number of the transform is not finite");
}

void require_sound(const Items::Content& content) {
  const auto* overlay = std::get_if<Overlay>(&content);
  if (overlay == nullptr) return;
  if (overlay->points.empty()) throw Error("an overlay needs at least one point");
  for (std::size_t i = 0; i < overlay->points.size(); ++i) {
    if (!is_finite(overlay->points[i])) throw Error({}, "points[" + std::to_string(i) + "]", "a number is not finite");
  }
}

}  // namespace

Error item_error(ItemId id, std::string cause) {
  return {{}, "item " + std::to_string(static_cast<std::uint64_t>(id)), std::move(cause)};
}

SharedMesh share_mesh(Mesh mesh) {
  validate(mesh);
  const Box box = box_of(mesh);
  return std::make_shared<const BoxedMesh>(BoxedMesh{std::move(mesh), box});
}

Items::Items() { items_.emplace(ItemId::kRoot, Item{ItemId::kRoot, Children{}, {}, Motion::kFixed}); }

ItemId Items::add(ItemId parent, Content content, const Transform& transform, Motion motion) {
  require_finite(transform);
  require_sound(content);
  Children& siblings = room_in(parent, 0);
  const ItemId id{++last_id_};
  items_.emplace(id, Item{parent, std::move(content), transform, motion});
  siblings.insert(id);
  settle(id);
  return id;
}

void Items::remove(ItemId id) {
  std::get<Children>(find(find_below_root(id).parent).content).erase(id);
  for (const ItemId member : family_of(id)) {
    version_ += fixed_.erase(member);
    moving_.erase(member);
    overlays_.erase(member);
    items_.erase(member);
  }
}

void Items::set_transform(ItemId id, const Transform& transform) {
  require_finite(transform);
  if (id == ItemId::kRoot && !(std::isnormal(transform.growth()) && is_finite(transform.inverse()))) {
    throw Error("the root's transform flattens the scene");
  }
  if (std::exchange(find(id).transform, transform) != transform && id != ItemId::kRoot) touch(id);
}

void Items::set_content(ItemId id, Content content) {
  require_sound(content);
  Item& item = find_like(id, content);
  item.content = std::move(content);
  touch(id);
}

void Items::set_motion(ItemId id, Motion motion) {
  find_below_root(id).motion = motion;
  settle(id);
}

void Items::set_parent(ItemId id, ItemId parent) {
  Item& item = find_below_root(id);
  if (item.parent == parent) return;
  const std::vector<ItemId> family = family_of(id);
  if (std::ranges::find(family, parent) != family.end())
    throw item_error(id, "a composite cannot be put inside itself");
  room_in(parent, find(family.back()).depth - item.depth).insert(id);
  std::get<Children>(find(std::exchange(item.parent, parent)).content).erase(id);
  settle(id);
  touch(id);
}

SharedMesh Items::mesh_of(ItemId id) const {
  const auto* mesh = std::get_if<SharedMesh>(&find(id).content);
  if (mesh == nullptr) throw item_error(id, "it is not a mesh");
  return *mesh;
}

std::vector<PlacedMesh> Items::meshes(Motion motion) const {
  std::vector<PlacedMesh> placed;
  for (const ItemId id : motion == Motion::kFixed ? fixed_ : moving_) placed.push_back({id, mesh_of(id), to_root(id)});
  return placed;
}

std::vector<SceneFrame::PlacedOverlay> Items::overlays() const {
  std::vector<SceneFrame::PlacedOverlay> placed;
  for (const ItemId id : overlays_) {
    placed.push_back({id, std::get<Overlay>(find(id).content)});
    const Transform transform = to_root(id);
    for (Vec3& point : placed.back().overlay.points) point = transform.point(point);
  }
  return placed;
}

const Items::Item& Items::find(ItemId id) const {
  const auto found = items_.find(id);
  if (found == items_.end()) throw item_error(id, "it was removed, or is not of this scene");
  return found->second;
}

Items::Item& Items::find(ItemId id) { return const_cast<Item&>(std::as_const(*this).find(id)); }

Items::Item& Items::find_below_root(ItemId id) {
  if (id == ItemId::kRoot) throw Error("of the root, only the transform can be changed");
  return find(id);
}

Items::Item& Items::find_like(ItemId id, const Content& content) {
  Item& item = find(id);
  if (item.content.index() == content.index()) return item;
  throw item_error(id, std::holds_alternative<Overlay>(content) ? "it is not an overlay" : "it is not a mesh");
}

Items::Children& Items::room_in(ItemId parent, std::uint32_t levels) {
  Item& item = find(parent);
  auto* children = std::get_if<Children>(&item.content);
  if (children == nullptr) throw item_error(parent, "it is not a composite, so it cannot hold other items");
  if (item.depth + levels >= kMaxSceneDepth) {
    throw item_error(parent, "composites would nest over " + std::to_string(kMaxSceneDepth) + " deep");
  }
  return *children;
}

std::vector<ItemId> Items::family_of(ItemId id) const {
  std::vector<ItemId> family = {id};
  for (std::size_t i = 0; i < family.size(); ++i) {
    const auto* children = std::get_if<Children>(&find(family[i]).content);
    if (children != nullptr) family.insert(family.end(), children->begin(), children->end());
  }
  return family;
}

Transform Items::to_root(ItemId id) const {
  Transform transform;
  for (ItemId at = id; at != ItemId::kRoot;) {
    const Item& item = find(at);
    transform = item.transform * transform;
    at = item.parent;
  }
  if (!is_finite(transform)) throw item_error(id, "the transforms above it multiply to a number that is not finite");
  return transform;
}

void Items::settle(ItemId id) {
  for (const ItemId member : family_of(id)) {
    Item& item = find(member);
    const Item& parent = find(item.parent);
    item.moves = item.motion == Motion::kMoving || parent.moves;
    item.depth = parent.depth + 1;
    if (std::holds_alternative<Overlay>(item.content)) overlays_.insert(member);
    if (!std::holds_alternative<SharedMesh>(item.content)) continue;
    if (item.moves) {
      version_ += fixed_.erase(member);
      moving_.insert(member);
    } else {
      version_ += fixed_.insert(member).second ? 1 : 0;
      moving_.erase(member);
    }
  }
}

void Items::touch(ItemId id) {
  const auto is_fixed = [&](ItemId member) { return fixed_.contains(member); };
  if (!find(id).moves && std::ranges::any_of(family_of(id), is_fixed)) ++version_;
}

}  // namespace partita::scene
