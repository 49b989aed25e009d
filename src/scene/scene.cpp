#include "partita/scene.h"

#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "partita/error.h"
#include "scene/draw_list.h"
#include "scene/frame_slots.h"
#include "scene/items.h"

namespace partita {

// A thread that wants both locks takes `ranking` first.
struct Scene::State {
  SceneOptions options;

  std::mutex editing;
  scene::Items items;
  std::shared_ptr<const SceneFrame> latest;

  std::mutex ranking;
  std::shared_ptr<const SceneLayer> fixed;
  std::uint64_t built_version = 0;
  std::uint64_t frames = 0;
  std::shared_ptr<scene::FrameSlots> slots = std::make_shared<scene::FrameSlots>();

  std::atomic<std::uint64_t> builds = 0;

  template <class Use>
  auto with_items(Use use) {
    const std::lock_guard lock(editing);
    return use(items);
  }

  /// A thread that waits for tasks under this lock must not pick up one of its caller's, which may want the lock too.
  template <class Work>
  auto while_ranking(Work work) {
    const std::lock_guard lock(ranking);
    return tbb::this_task_arena::isolate(work);
  }

  /// Brings `fixed` up to date, and calls `read(items)` for the same moment. The caller holds `ranking`.
  template <class Read>
  void catch_up(const Context& context, Read read) {
    std::unique_lock lock(editing);
    read(items);
    const std::uint64_t version = items.version();
    if (version == built_version) return;
    const std::vector<scene::PlacedMesh> meshes = items.meshes(Motion::kFixed);
    lock.unlock();

    SceneLayer layer;
    layer.tree = build_tree(scene::join_meshes(meshes, {}, layer.parts), options.build, context);
    if (options.after_build) {
      const std::size_t fragments = layer.tree.fragments.size();
      layer.tree = options.after_build(layer.tree, context);
      if (layer.tree.fragments.size() != fragments || layer.tree.info.kind != options.build.kind) {
        throw Error("after_build must keep the tree's kind and its fragments");
      }
    }
    fixed = std::make_shared<const SceneLayer>(std::move(layer));
    built_version = version;
    ++builds;
  }
};

Scene::Scene(SceneOptions options) : state_(std::make_unique<State>()) {
  validate(options.build);
  if (is_leaf_kind(options.build.kind)) throw Error("a scene needs a node tree or a solid node tree");
  state_->options = std::move(options);
}

Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

ItemId Scene::add_composite(ItemId parent, const Transform& transform, Motion motion) {
  return state_->with_items(
      [&](auto& items) { return items.add(parent, scene::Items::Children{}, transform, motion); });
}

ItemId Scene::add_mesh(ItemId parent, Mesh mesh, const Transform& transform, Motion motion) {
  const scene::SharedMesh shared = scene::share_mesh(std::move(mesh));
  return state_->with_items([&](auto& items) { return items.add(parent, shared, transform, motion); });
}

ItemId Scene::add_overlay(ItemId parent, Overlay overlay) {
  return state_->with_items([&](auto& items) { return items.add(parent, std::move(overlay), {}, Motion::kMoving); });
}

void Scene::remove(ItemId item) {
  state_->with_items([&](auto& items) { items.remove(item); });
}

void Scene::set_transform(ItemId item, const Transform& transform) {
  state_->with_items([&](auto& items) { items.set_transform(item, transform); });
}

void Scene::set_mesh(ItemId item, Mesh mesh) {
  const scene::SharedMesh shared = scene::share_mesh(std::move(mesh));
  state_->with_items([&](auto& items) { items.set_content(item, shared); });
}

void Scene::set_overlay(ItemId item, Overlay overlay) {
  state_->with_items([&](auto& items) { items.set_content(item, std::move(overlay)); });
}

void Scene::set_motion(ItemId item, Motion motion) {
  state_->with_items([&](auto& items) { items.set_motion(item, motion); });
}

void Scene::set_parent(ItemId item, ItemId parent) {
  state_->with_items([&](auto& items) { items.set_parent(item, parent); });
}

Transform Scene::transform_of(ItemId item) const {
  return state_->with_items([&](auto& items) { return items.transform_of(item); });
}

std::shared_ptr<const Mesh> Scene::mesh_of(ItemId item) const {
  const scene::SharedMesh shared = state_->with_items([&](auto& items) { return items.mesh_of(item); });
  return {shared, &shared->mesh};
}

std::shared_ptr<const SceneLayer> Scene::fixed(const Context& context) {
  return state_->while_ranking([&] {
    state_->catch_up(context, [](const scene::Items& /*items*/) {});
    return state_->fixed;
  });
}

std::uint64_t Scene::builds() const { return state_->builds; }

std::shared_ptr<const SceneFrame> Scene::rank(const View& view, const Context& context) {
  scene::require_sound(view);
  return state_->while_ranking([&] {
    std::shared_ptr<SceneFrame> frame = state_->slots->take();
    std::vector<scene::PlacedMesh> moving;
    state_->catch_up(context, [&](const scene::Items& items) {
      frame->transform = items.transform_of(ItemId::kRoot);
      frame->overlays = items.overlays();
      moving = items.meshes(Motion::kMoving);
    });
    frame->fixed = state_->fixed;
    scene::fill_frame(*frame, view, moving, context);
    frame->number = ++state_->frames;

    // The older frame may hold the last claim on a large tree, so it is let go outside the lock.
    const auto older = state_->with_items([&](auto& /*items*/) { return std::exchange(state_->latest, frame); });
    return frame;
  });
}

std::shared_ptr<const SceneFrame> Scene::latest() const {
  const std::lock_guard lock(state_->editing);
  return state_->latest;
}

}  // namespace partita
