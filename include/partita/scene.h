// Editable, nested scenes, with moving objects and overlays in the right order (docs/scenes.md).
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "partita/build.h"
#include "partita/draw.h"
#include "partita/transform.h"

namespace partita {

/// A composite, a mesh or an overlay. A scene never gives out the same one twice.
enum class ItemId : std::uint64_t { kRoot = 0 };

enum class Motion : std::uint8_t {
  kFixed,   ///< Part of the tree, unless a composite above it moves. Editing it costs a rebuild.
  kMoving,  ///< Dropped through the tree in each frame. Editing it costs nothing more.
};

/// Something for the caller to draw, such as a marker, a line, a sprite or a label. It is never cut or culled, and is
/// ordered as the mean of its points would be.
struct Overlay {
  std::vector<Vec3> points;
  /// After all faces, and all overlays that are not.
  bool on_top = false;
};

/// An entry in a frame's list.
struct Drawn {
  enum class Kind : std::uint32_t { kFixed, kMoving, kOverlay };
  Kind kind = Kind::kFixed;
  /// Among the frame's fixed fragments, moving fragments or overlays.
  std::uint32_t index = 0;

  friend bool operator==(const Drawn&, const Drawn&) = default;
};

/// The faces of many items as one tree, in the root's coordinates.
struct SceneLayer {
  struct Part {
    ItemId item;
    /// Among the tree's input faces.
    std::uint32_t first_face;
  };

  Tree tree{};
  /// In the order in which they were added.
  std::vector<Part> parts{};
};

struct DrawnSource {
  ItemId item;
  /// Of the item's mesh; kNone for an overlay.
  std::uint32_t face;

  friend bool operator==(const DrawnSource&, const DrawnSource&) = default;
};

/// All that is needed to paint one view. No edit and no later frame changes it, and it may outlive its scene.
struct SceneFrame {
  struct PlacedOverlay {
    ItemId item;
    /// In the world's coordinates.
    Overlay overlay;
  };

  /// From 1.
  std::uint64_t number = 0;
  /// Below kFrameSlots, and no other living frame's; or kNone if all were taken.
  std::uint32_t slot = kNone;
  /// What it was ranked for, less the frustum.
  View view{};
  /// From the root's coordinates to the world's.
  Transform transform{};

  /// Never null. It is another object after each rebuild.
  std::shared_ptr<const SceneLayer> fixed{};
  /// For each fixed fragment, as from `rank_fragments`. Empty if the whole tree is outside the frustum.
  std::vector<std::uint32_t> ranks{};
  /// What is left of the moving faces after culling, cut to fit between the fixed ones.
  SceneLayer moving{};
  std::vector<PlacedOverlay> overlays{};
  /// In drawing order.
  std::vector<Drawn> list{};

  [[nodiscard]] DrawnSource source_of(Drawn drawn) const;
  /// A face for each fragment of the list, in its order and in the world's coordinates. The materials are the fixed
  /// meshes', and then the moving ones'.
  [[nodiscard]] Mesh mesh() const;
};

inline constexpr std::uint32_t kFrameSlots = 3;
/// The most composites above an item.
inline constexpr std::uint32_t kMaxSceneDepth = 1000;

struct SceneOptions {
  /// For the fixed faces. The kind must be kNode or kSolidNode.
  BuildOptions build{};
  /// Gets each new tree, and returns it with more, as `with_lightmaps` and `with_query_index` do. It must not use the
  /// scene.
  std::function<Tree(const Tree&, const Context&)> after_build{};
};

/// Any call may come from any thread. Edits and `latest` never wait for a rebuild or a ranking.
///
/// A call throws `Error`, and changes nothing, if it is given an item that was removed or is of the wrong kind, a mesh
/// that `validate` refuses, or a number that is not finite.
class Scene {
 public:
  explicit Scene(SceneOptions options = {});
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  /// `parent` is the root or another composite, and `transform` leads to its coordinates.
  ItemId add_composite(ItemId parent, const Transform& transform = {}, Motion motion = Motion::kFixed);
  ItemId add_mesh(ItemId parent, Mesh mesh, const Transform& transform = {}, Motion motion = Motion::kFixed);
  ItemId add_overlay(ItemId parent, Overlay overlay);
  /// With all that it holds.
  void remove(ItemId item);

  /// The root's leads to the world's coordinates. It never costs a rebuild, and must not flatten.
  void set_transform(ItemId item, const Transform& transform);
  void set_mesh(ItemId item, Mesh mesh);
  void set_overlay(ItemId item, Overlay overlay);
  void set_motion(ItemId item, Motion motion);
  /// The item keeps its own transform.
  void set_parent(ItemId item, ItemId parent);

  [[nodiscard]] Transform transform_of(ItemId item) const;
  [[nodiscard]] std::shared_ptr<const Mesh> mesh_of(ItemId item) const;

  /// The fixed faces, built first if an edit has made them stale. If that throws, the next call tries again.
  [[nodiscard]] std::shared_ptr<const SceneLayer> fixed(const Context& context = {});
  /// How many times they have been built.
  [[nodiscard]] std::uint64_t builds() const;

  /// Orders the scene as it is now, for a view in the world's coordinates. Double-sided materials are never culled. The
  /// frame keeps its slot for as long as it is held, or is the latest.
  std::shared_ptr<const SceneFrame> rank(const View& view, const Context& context = {});
  /// The last frame that `rank` finished; null before the first.
  [[nodiscard]] std::shared_ptr<const SceneFrame> latest() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Paints the frame's faces. The eye, and any direction, are those of its view; the options give the rest of the
/// camera. Textures go with the materials of `SceneFrame::mesh`. Throws `Error` as for a tree, and for colouring by
/// leaf or rank.
[[nodiscard]] Picture render(const SceneFrame& frame, const RenderOptions& options = {}, const Context& context = {});

}  // namespace partita
