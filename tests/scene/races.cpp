// For ThreadSanitizer: one thread edits a scene, two rank it, and two paint whichever frame is the latest.
#include <atomic>
#include <cstdio>
#include <thread>

#include "partita/scene.h"
#include "support/shapes.h"

namespace {

using namespace partita;

constexpr std::uint64_t kFramesToOutlast = 4;
constexpr int kPaintings = 12;

/// oneTBB is not built for the sanitizer, which would take its hand-overs for races.
Context without_workers() { return {.threads = 1}; }

/// Reads every part of a frame, and says whether it is still that of its own eye.
bool is_whole(const SceneFrame& frame) {
  View view = frame.view;
  view.eye = frame.transform.inverse().point(view.eye);
  std::vector<std::uint32_t> ranks(frame.fixed->tree.fragments.size());
  rank_fragments(frame.fixed->tree, view, ranks);
  std::uint32_t next_rank = 0;
  for (const Drawn drawn : frame.list) {
    if (frame.source_of(drawn).item == ItemId::kRoot) return false;
    if (drawn.kind == Drawn::Kind::kFixed && frame.ranks[drawn.index] != next_rank++) return false;
  }
  return ranks == frame.ranks && frame.mesh().face_count() + frame.overlays.size() == frame.list.size();
}

}  // namespace

int main() try {
  std::mt19937 random(1);
  Scene scene;
  const ItemId group = scene.add_composite(ItemId::kRoot);
  scene.add_mesh(group, test::triangle_soup(random, 20, false));
  const ItemId mover = scene.add_mesh(ItemId::kRoot, test::triangle_soup(random, 5, false), {}, Motion::kMoving);
  scene.add_overlay(group, {{{0, 0, 0}}});
  scene.rank({}, without_workers());

  std::atomic<int> painters = 2;
  std::atomic<int> faults = 0;
  const auto edit = [&] {
    for (int i = 0; painters > 0; ++i) {
      const Transform turn = Transform::rotation({1, 2, 3}, i);
      scene.set_transform(std::array{mover, ItemId::kRoot, mover, group}[i % 4], turn);
      if (i % 16 == 0) scene.remove(scene.add_mesh(group, *scene.mesh_of(mover)));
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
  };
  const auto rank = [&](unsigned seed) {
    for (std::mt19937 eyes(seed); painters > 0;) scene.rank({.eye = test::random_point(eyes, 9)}, without_workers());
  };
  const auto paint = [&] {
    const RenderOptions options{.camera = {.target = Vec3{1, 1, 1}, .field_of_view = 60}, .width = 32, .height = 20};
    for (int i = 0; i < kPaintings; ++i) {
      const auto frame = scene.latest();
      const Image first = render(*frame, options, without_workers()).image;
      while (scene.latest()->number < frame->number + kFramesToOutlast) std::this_thread::yield();
      if (!is_whole(*frame) || render(*frame, options, without_workers()).image != first) ++faults;
    }
    --painters;
  };
  std::array threads = {std::thread(edit), std::thread(rank, 1), std::thread(rank, 2), std::thread(paint),
                        std::thread(paint)};
  for (std::thread& thread : threads) thread.join();
  std::printf("%d of %d frames changed while they were held\n", faults.load(), 2 * kPaintings);
  return faults == 0 ? 0 : 1;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
