#include <gmock/gmock.h>

#include "scenes.h"
#include "support/pictures.h"
#include "support/simd_targets.h"

namespace partita::test {
namespace {

Texture random_texture(Dice& dice, std::uint32_t width, std::uint32_t height) {
  Texture texture{width, height};
  for (std::size_t i = 0; i < std::size_t{width} * height * 4; ++i) {
    texture.rgba.push_back(i % 4 == 3 ? 255 : static_cast<std::uint8_t>(dice.share() * 256));
  }
  return texture;
}

/// A square that shows its texture's own colours, and whose texture coordinates are x and y.
void add_textured_square(Mesh& mesh, double half, double z) {
  add_square(mesh, half, z);
  make_glow(mesh, {1, 1, 1});
  for (const std::uint32_t corner : mesh.face(mesh.face_count() - 1)) {
    const Vec3f point = mesh.positions[corner].as<float>();
    mesh.texcoords.push_back({point.x, point.y});
  }
}

TEST(Textures, ShowTheTexelThatEachRayHits) {
  Dice dice(1);
  Mesh mesh;
  add_textured_square(mesh, 50, 0);
  const Tree tree = build_tree(mesh);
  for (int round = 0; round < 10; ++round) {
    const std::array textures{random_texture(dice, 5, 3)};
    const Vec3 target{dice.share() * 20 - 10, dice.share() * 20 - 10, 0};
    const Vec3 eye = target + dice.point(0.4) + Vec3{0, 0, 1};
    RenderOptions options = small_view(eye, target, 40);
    options.textures = textures;
    const Image image = render(tree, options).image;

    const Vec3 ahead = normalized(target - eye);
    const Vec3 right = normalized(cross(ahead, {0, 1, 0}));
    const double pixel = std::tan(std::acos(-1.0) / 9) / 36;
    Image traced{96, 72};
    for (int y = 0; y < 72; ++y) {
      for (int x = 0; x < 96; ++x) {
        const Vec3 ray = ahead + right * ((x - 47.5) * pixel) + cross(right, ahead) * ((35.5 - y) * pixel);
        const Vec3 hit = eye - ray * (eye.z / ray.z);
        const auto column = static_cast<std::size_t>((hit.x - std::floor(hit.x)) * 5);
        const auto row = 2 - static_cast<std::size_t>((hit.y - std::floor(hit.y)) * 3);
        std::copy_n(&textures[0].rgba[(row * 5 + column) * 4], 3, std::back_inserter(traced.rgb));
      }
    }
    const PictureDifference difference = compare_pictures(image, traced);
    EXPECT_LE(difference.wrong_pixels, 2);
    EXPECT_LT(difference.edge_pixels, 40);
  }
}

TEST(Textures, FadeToTheirMeanFarAway) {
  Mesh mesh;
  add_textured_square(mesh, 1000, 0);
  Texture chequers{64, 64};
  for (int i = 0; i < 64 * 64; ++i) {
    const std::uint8_t shade = (i + i / 64) % 2 == 0 ? 0 : 255;
    chequers.rgba.insert(chequers.rgba.end(), {shade, shade, shade, 255});
  }
  for (const double distance : {1.3, 7.0, 300.0}) {
    RenderOptions options = small_view({0, 0.01, distance}, {});
    options.textures = {&chequers, 1};
    EXPECT_THAT(render(build_tree(mesh), options).image.rgb,
                testing::Each(testing::AllOf(testing::Ge(186), testing::Le(189))));  // Half the light is 188.
  }
}

TEST(Textures, LetWhatIsBehindShowThroughHolesAndTakeNoColourFromThem) {
  Mesh mesh;
  add_textured_square(mesh, 1000, 0);
  add_textured_square(mesh, 1000, -1);
  const std::array textures{Texture{2, 1, {255, 0, 0, 255, 0, 255, 0, 0}}, Texture{1, 1, {0, 0, 255, 255}}};
  for (const RenderMethod method : {RenderMethod::kSpans, RenderMethod::kPainter, RenderMethod::kDepthBuffer}) {
    const auto picture_from = [&](double distance) {
      RenderOptions options = with_method(small_view({0.5, 0.5, distance}, {0.5, 0.5, 0}), method);
      options.textures = textures;
      return render(build_tree(mesh), options).image;
    };
    EXPECT_EQ(pixel_at(picture_from(0.5), 24, 36), (Pixel{255, 0, 0}));
    EXPECT_EQ(pixel_at(picture_from(0.5), 72, 36), (Pixel{0, 0, 255}));
    EXPECT_LE(distance_between(pixel_at(picture_from(200), 48, 36), srgb_of({0.5, 0, 0.5})), 1);
  }
}

TEST(Textures, GiveTheSameBytesOnEveryInstructionSet) {
  Dice dice(2);
  Mesh mesh = random_triangles(dice, 30);
  std::vector<Texture> textures;
  for (std::uint32_t i = 0; i < 25; ++i) textures.push_back(random_texture(dice, 3 * i, 40 - i));
  for (const Vec3& point : mesh.positions) mesh.texcoords.push_back({point.as<float>().x, point.as<float>().z});
  mesh.texcoords[4] = {3e38F, -3e38F};
  const Tree tree = build_tree(mesh);
  RenderOptions options = small_view({0.3, 0.2, 2}, {});
  const Image plain = render(tree, options).image;
  options.textures = textures;
  const Image first = render(tree, options).image;
  EXPECT_FALSE(first == plain);
  for_each_simd_target([&](const char* name) { EXPECT_TRUE(render(tree, options).image == first) << name; });
}

TEST(Textures, OfTheWrongLengthAreRefused) {
  const Texture texture{2, 2, {1, 2, 3}};
  Mesh mesh;
  add_textured_square(mesh, 1, 0);
  EXPECT_THAT(error_from([&] {
                return render(build_tree(mesh), {.textures = {&texture, 1}});
              }),
              testing::HasSubstr("2x2 pixels and 3 bytes"));
}

}  // namespace
}  // namespace partita::test
