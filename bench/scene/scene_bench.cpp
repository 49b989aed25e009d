// A frame of a scene with moving balls, beside building everything again.
#include <random>

#include "partita/scene.h"
#include "partita/solid.h"
#include "support/bench.h"
#include "support/shapes.h"

namespace partita::bench {
namespace {

/// The balls are strewn through the model's box, so many of them pass through its faces.
void add_scene_row(const Table& table, const test::CorpusModel& model, int copies, int balls) {
  Scene scene;
  Box box;
  for (const Vec3& position : mesh_of(model).positions) box.add(position);
  const auto copy_at = [&](int copy) { return Vec3{box.size().x * 1.1 * copy, 0, 0}; };
  Mesh all;
  for (int copy = 0; copy < copies; ++copy) {
    scene.add_mesh(ItemId::kRoot, mesh_of(model), {.shift = copy_at(copy)});
    append(all, transformed(mesh_of(model), {.shift = copy_at(copy)}));
  }
  std::mt19937 random(1);
  const Mesh ball = Solid::sphere(length(box.size()) / 90, 24).mesh();
  for (int i = 0; i < balls; ++i) {
    const Vec3 within = Transform::scaling(box.size()).point(test::random_point(random, 0.5));
    const Transform place{.shift = box.center() + within + copy_at(i % copies)};
    scene.add_mesh(ItemId::kRoot, ball, place, Motion::kMoving);
    append(all, transformed(ball, place));
  }

  const auto rank = [&] { return scene.rank({.eye = model.eye + test::random_point(random, 1)}, kOneThread); };
  const TreeInfo moving = rank()->moving.tree.info;
  const double frame = milliseconds_for(rank);
  const double rebuild = milliseconds_for([&] { static_cast<void>(build_tree(all, {}, kOneThread)); });
  table.row(
      {std::string(model.name) + (copies > 1 ? ", 10x" : ""), std::to_string(scene.latest()->ranks.size()),
       std::to_string(balls * ball.face_count()),
       balls == 0 ? "" : brief(static_cast<double>(scene.latest()->moving.tree.fragments.size()) / moving.input_faces),
       brief(frame), brief(rebuild), brief(rebuild / frame)});
}

}  // namespace

void bench_scenes() {
  const Table table("A frame of a scene, one thread",
                    {"model", "fixed fragments", "moving faces", "pieces a moving face", "frame, ms",
                     "build of all, ms", "times faster"});
  for (const int balls : {0, 1, 10, 100}) add_scene_row(table, test::kCorpus[2], 1, balls);
  for (const int balls : {1, 100}) add_scene_row(table, test::kCorpus[2], 10, balls);
}

}  // namespace partita::bench
