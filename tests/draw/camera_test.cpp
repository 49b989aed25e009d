#include <gtest/gtest.h>

#include "draw/scenes.h"

namespace partita::test {
namespace {

constexpr Pixel kWhite{255, 255, 255};

Picture picture_of(const Mesh& mesh, const Camera& camera, std::uint32_t width = 160, std::uint32_t height = 100) {
  return render(build_tree(mesh), {.camera = camera, .width = width, .height = height, .supersampling = 1});
}

/// The share of the picture's width or height, whichever is more, that the model spans; 0 if it touches a border.
double framed_share(const Image& image) {
  Box seen;
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x) {
      if (pixel_at(image, x, y) != kWhite) seen.add(Vec3{x / (image.width - 1.0), y / (image.height - 1.0), 0});
    }
  }
  const bool touches = std::min(seen.min.x, seen.min.y) == 0 || std::max(seen.max.x, seen.max.y) == 1;
  return touches ? 0 : std::max(seen.size().x, seen.size().y);
}

/// A closed box from -4 to 4 that faces inwards, with triangles in it.
Mesh cluttered_room() {
  Dice dice(2);
  Mesh room = random_triangles(dice, 30);
  room.materials.clear();
  room.face_materials.clear();
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-4.0, 4.0}) {
      Vec3 middle;
      Vec3 u;
      Vec3 v;
      middle[axis] = side;
      u[(axis + 1) % 3] = 4;
      v[(axis + 2) % 3] = -side;
      room.add_face({middle - u - v, middle + u - v, middle + u + v, middle - u + v});
    }
  }
  return room;
}

TEST(ChosenCamera, ShowsAnObjectWholeAndLarge) {
  for (const char* name : {"house.obj", "planks.obj", "scenes/coplanar.obj", "scenes/hinged.obj"}) {
    for (const Camera& camera : {Camera{}, Camera{.up = UpAxis::kZ}, Camera{.orthographic = true}}) {
      EXPECT_GT(framed_share(picture_of(example(name), camera).image), 0.8) << name;
      EXPECT_GT(framed_share(picture_of(example(name), camera, 60, 150).image), 0.8) << name;
    }
  }
}

TEST(ChosenCamera, LooksDownOnTheOpenSideOfTheHouse) {
  const Vec3 eye = *picture_of(example("house.obj"), {}).camera.eye;
  EXPECT_TRUE(eye.x > 10 && eye.y > 5 && eye.z > 7);
}

TEST(ChosenCamera, GoesInsideARoom) {
  const Vec3 eye = *picture_of(cluttered_room(), {}).camera.eye;
  EXPECT_LT(std::abs(eye[dominant_axis(eye)]), 4);
}

TEST(ChosenCamera, KeepsWhatItIsGiven) {
  const Mesh house = example("house.obj");
  const Picture from_afar = picture_of(house, {.eye = Vec3{-40, 90, 70}});
  EXPECT_EQ(from_afar.camera.eye, (Vec3{-40, 90, 70}));
  EXPECT_GT(framed_share(from_afar.image), 0.6);

  const Picture aimed = picture_of(house, {.target = Vec3{3, 1, 2}, .field_of_view = 45});
  EXPECT_EQ(aimed.camera.target, (Vec3{3, 1, 2}));
  EXPECT_EQ(aimed.camera.field_of_view, 45);
  EXPECT_GT(framed_share(aimed.image), 0.5);
  EXPECT_EQ(picture_of(house, aimed.camera).image, aimed.image);
}

TEST(ChosenCamera, TurnsAnEyeIndoorsAwayFromTheWall) {
  const Vec3 eye{3.9, 0, 3.9};
  const Camera camera = picture_of(cluttered_room(), {.eye = eye}).camera;
  EXPECT_GT(dot(normalized(*camera.target - eye), normalized(-eye)), 0.7);
  EXPECT_NE(picture_of(cluttered_room(), {.eye = Vec3{}}).camera.target, Vec3{});
}

TEST(ChosenCamera, AnEmptyModelGivesTheBackground) {
  for (const Camera& camera : {Camera{}, Camera{.eye = Vec3{}}, Camera{.target = Vec3{5, 5, 5}}}) {
    const Picture picture = picture_of({}, camera);
    EXPECT_TRUE(is_finite(*picture.camera.eye) && is_finite(*picture.camera.target));
    EXPECT_EQ(std::ranges::min(picture.image.rgb), 255);
  }
}

TEST(Camera, LookingStraightDownPutsXOnTheRight) {
  Mesh floor;
  floor.add_face({{0, 0, 0}, {1, 0, 0}, {1, 0, -1}, {0, 0, -1}});
  const Image image = picture_of(floor, {Vec3{0, 1, 0}, Vec3{}, 90}).image;
  EXPECT_NE(pixel_at(image, 100, 30), kWhite);
  EXPECT_EQ(pixel_at(image, 60, 30), kWhite);
  EXPECT_EQ(pixel_at(image, 100, 70), kWhite);
}

}  // namespace
}  // namespace partita::test
