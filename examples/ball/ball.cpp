// A ball rolls through a house. One thread moves it and ranks each frame, while another paints the frame before.
// Usage: partita_example_ball [FOLDER [FRAMES [MESH]]]    In the mesh, Y is up.
#include <partita/error.h>
#include <partita/mesh_files.h>
#include <partita/runtime/slide.h>
#include <partita/scene.h>
#include <partita/solid.h>

#include <cstdio>
#include <future>
#include <numbers>

using namespace partita;

namespace {

constexpr Vec3 kUp{0, 1, 0};
/// In radii a frame.
constexpr double kSpeed = 0.6;

Mesh striped_ball(double radius) {
  Mesh ball = Solid::sphere(radius, 24).mesh();
  ball.materials = {{.name = "red", .color = {0.8F, 0.03F, 0.02F, 1}}, {.name = "white", .color = {1, 1, 0.9F, 1}}};
  ball.face_materials.clear();
  for (std::size_t face = 0; face < ball.face_count(); ++face) {
    Vec3 sum;
    for (const std::uint32_t corner : ball.face(face)) sum = sum + ball.positions[corner];
    ball.face_materials.push_back(static_cast<std::uint32_t>(3 * (std::atan2(sum.y, sum.x) / std::numbers::pi + 1)) %
                                  2);
  }
  return ball;
}

struct Ball {
  double radius;
  Vec3 position{};
  Vec3 heading{1, 0, 0};
  Transform spin{};

  void roll(const Tree& house) {
    const Vec3 velocity = (heading * kSpeed - kUp * 0.2) * radius;
    const Slide moved = slide(house, Body::sphere(radius), position, velocity, 1, {.step_height = radius / 2});
    const double turn = length(cross(kUp, moved.position - position)) / radius;
    spin = Transform::rotation(cross(kUp, heading), turn * 180 / std::numbers::pi) * spin;
    position = moved.position;
    const Vec3 wall = normalized(Vec3{moved.wall_normal.x, 0, moved.wall_normal.z});
    if (dot(heading, wall) < 0) heading = heading - wall * (2 * dot(heading, wall));
  }
};

/// At the start of the longest clear run that has a wall at each end, which tends to lead through doorways.
Ball placed_in(const Tree& house) {
  const Vec3 low = house.to_world(house.info.box.min);
  const Vec3 size = house.info.box.size().as<double>();
  Ball ball{length(size) / 110, low + size * 0.5};
  const Body body = Body::sphere(ball.radius);
  double longest = 0;
  for (int i = 0; i < 20 * 20; ++i) {
    const int row = i / 20;
    const Vec3 above = low + Vec3{size.x * (i % 20 + 0.5) / 20, size.y / 4, size.z * (row + 0.5) / 20};
    const Ray fall{above, above - kUp * size.y};
    const Hit floor = sweep(house, body, fall);
    if (floor.kind != HitKind::kHit || floor.normal.y < 0.99) continue;
    const Vec3 middle = floor.point_on(fall) + kUp * (ball.radius / 4);
    for (int degrees = 5; degrees < 180; degrees += 10) {
      const Vec3 reach = Transform::rotation(kUp, degrees).x * length(size);
      const Hit ahead = sweep(house, body, {middle, middle + reach});
      const Hit behind = sweep(house, body, {middle, middle - reach});
      if (ahead.kind != HitKind::kHit || behind.kind != HitKind::kHit || ahead.fraction + behind.fraction <= longest)
        continue;
      longest = ahead.fraction + behind.fraction;
      ball.position = middle - reach * (0.7 * behind.fraction);
      ball.heading = normalized(reach);
    }
  }
  return ball;
}

/// Behind the ball and above the furniture, but short of any wall.
Vec3 eye_behind(const Ball& ball, Vec3 heading, const Tree& house) {
  const Vec3 above = ball.position + kUp * (7 * ball.radius);
  const Ray back{above, above - heading * (14 * ball.radius)};
  return back.from + (cast_ray(house, back).point_on(back) - back.from) * 0.9;
}

void write_frames(const std::filesystem::path& folder, int count, const std::filesystem::path& mesh) {
  Scene scene;
  scene.add_mesh(ItemId::kRoot, read_mesh(mesh));
  const Tree house = scene.fixed()->tree;
  std::printf("%u faces make %zu fragments, in a tree %u deep\n", house.info.input_faces, house.fragments.size(),
              house.info.depth);

  Ball ball = placed_in(house);
  const ItemId item = scene.add_mesh(ItemId::kRoot, striped_ball(ball.radius), {}, Motion::kMoving);
  std::filesystem::create_directories(folder);
  std::future<void> painting = std::async(std::launch::deferred, [] {});
  Vec3 camera_heading = ball.heading;
  for (int i = 0; i < count; ++i) {
    ball.roll(house);
    scene.set_transform(item, Transform{.shift = ball.position} * ball.spin);
    camera_heading = Transform::rotation(kUp, 6 * cross(camera_heading, ball.heading).y).direction(camera_heading);
    const auto frame = scene.rank({.eye = eye_behind(ball, camera_heading, house), .facing_last = true});

    painting.get();
    painting = std::async(std::launch::async, [frame, target = ball.position + kUp * ball.radius, &folder] {
      const RenderOptions options{.camera = {.target = target, .field_of_view = 60}, .width = 640, .height = 400};
      write_png(folder / ("ball-" + std::to_string(100000 + frame->number).substr(1) + ".png"),
                render(*frame, options).image);
    });
  }
  painting.get();
  std::printf("wrote %d frames to %s, with %d build\n", count, folder.string().c_str(),
              static_cast<int>(scene.builds()));
}

}  // namespace

int main(int argc, char** argv) try {
  const long count = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 120;
  if (argc > 4 || count < 1 || count > 99999 || (argc > 1 && argv[1][0] == '-')) {
    throw Error("usage: partita_example_ball [FOLDER [FRAMES [MESH]]], with 1 to 99999 frames");
  }
  write_frames(argc > 1 ? argv[1] : "out/ball", static_cast<int>(count), argc > 3 ? argv[3] : HOUSE_PATH);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
