// The editable source of a scene: composites, meshes and overlays, and which of them the tree depends on.
#pragma once

#include <set>
#include <unordered_map>
#include <variant>

#include "partita/error.h"
#include "partita/scene.h"

namespace partita::scene {

[[nodiscard]] Error item_error(ItemId id, std::string cause);

/// Never changed once made, so that frames and builds can share it.
struct BoxedMesh {
  Mesh mesh;
  Box box;
};

using SharedMesh = std::shared_ptr<const BoxedMesh>;

/// Throws `Error` for a mesh that `validate` refuses.
[[nodiscard]] SharedMesh share_mesh(Mesh mesh);

struct PlacedMesh {
  ItemId item;
  SharedMesh shared;
  /// To the root's coordinates.
  Transform transform;
};

/// For one thread at a time.
class Items {
 public:
  using Children = std::set<ItemId>;
  using Content = std::variant<Children, SharedMesh, Overlay>;

  Items();

  ItemId add(ItemId parent, Content content, const Transform& transform, Motion motion);
  void remove(ItemId id);
  void set_transform(ItemId id, const Transform& transform);
  /// A mesh for a mesh, or an overlay for an overlay.
  void set_content(ItemId id, Content content);
  void set_motion(ItemId id, Motion motion);
  void set_parent(ItemId id, ItemId parent);

  [[nodiscard]] Transform transform_of(ItemId id) const { return find(id).transform; }
  [[nodiscard]] SharedMesh mesh_of(ItemId id) const;

  /// Rises whenever `meshes(Motion::kFixed)` changes.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  /// These two are in the order of adding, and in the root's coordinates.
  [[nodiscard]] std::vector<PlacedMesh> meshes(Motion motion) const;
  [[nodiscard]] std::vector<SceneFrame::PlacedOverlay> overlays() const;

 private:
  struct Item {
    ItemId parent;
    Content content;
    Transform transform;
    Motion motion;
    // These follow from what is above it.
    bool moves = false;
    std::uint32_t depth = 0;
  };

  [[nodiscard]] const Item& find(ItemId id) const;
  [[nodiscard]] Item& find(ItemId id);
  [[nodiscard]] Item& find_below_root(ItemId id);
  [[nodiscard]] Item& find_like(ItemId id, const Content& content);
  /// For a child that has `levels` more below it.
  [[nodiscard]] Children& room_in(ItemId parent, std::uint32_t levels);
  /// Parents come before their children.
  [[nodiscard]] std::vector<ItemId> family_of(ItemId id) const;
  [[nodiscard]] Transform to_root(ItemId id) const;
  /// Works out again, for an item and all below it, what follows from the composites above.
  void settle(ItemId id);
  void touch(ItemId id);

  std::unordered_map<ItemId, Item> items_;
  std::set<ItemId> fixed_;
  std::set<ItemId> moving_;
  std::set<ItemId> overlays_;
  std::uint64_t last_id_ = 0;
  std::uint64_t version_ = 1;
};

}  // namespace partita::scene
