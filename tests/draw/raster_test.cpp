#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <numbers>

#include "draw/scenes.h"
#include "support/pictures.h"

namespace partita::test {
namespace {

using testing::HasSubstr;

constexpr std::array kTreeMethods{RenderMethod::kSpans, RenderMethod::kPainter, RenderMethod::kDepthBuffer};

/// What a ray through a point of the picture sees of glowing triangles, by trying them all.
Pixel cast_ray(const Mesh& mesh, const RenderOptions& options, double x, double y) {
  const Camera& camera = options.camera;
  const Vec3 ahead = normalized(*camera.target - *camera.eye);
  const Vec3 right = normalized(cross(ahead, Vec3{0, 1, 0}));
  const double pixel = 2 * std::tan(*camera.field_of_view * std::numbers::pi / 360) / options.height;
  const Vec3 aside = (right * (x - options.width / 2.0) + cross(right, ahead) * (options.height / 2.0 - y)) * pixel;
  const Vec3 from = *camera.eye + aside * (camera.orthographic ? length(*camera.target - *camera.eye) : 0);
  const Vec3 along = camera.orthographic ? ahead : ahead + aside;

  std::vector<std::pair<double, std::size_t>> hits;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const Vec3 a = mesh.positions[face * 3] - from;
    const Vec3 b = mesh.positions[face * 3 + 1] - from;
    const Vec3 c = mesh.positions[face * 3 + 2] - from;
    const Vec3 normal = cross(b - a, c - a);
    const auto [least, most] = std::minmax({dot(along, cross(a, b)), dot(along, cross(b, c)), dot(along, cross(c, a))});
    const double distance = dot(normal, a) / dot(normal, along);
    const bool culled = options.cull_back_faces && dot(normal, along) > 0;
    if (least * most > 0 && distance > 0 && !culled) hits.emplace_back(distance, face);
  }
  std::ranges::sort(hits, std::greater{});
  Vec3f color{1, 1, 1};
  for (const auto& hit : hits) {
    const Material& material = mesh.materials[hit.second];
    color = material.emissive * material.color.a + color * (1 - material.color.a);
  }
  return srgb_of(color);
}

/// A pixel is right if a ray within a fiftieth of a pixel of its middle sees its colour.
int count_wrong_pixels(const Image& image, const Mesh& mesh, const RenderOptions& options) {
  int wrong = 0;
  for (std::uint32_t y = 0; y < image.height; ++y) {
    for (std::uint32_t x = 0; x < image.width; ++x) {
      bool right = false;
      for (int i = 0; i < 25 && !right; ++i) {
        const int column = (i + 2) % 5;
        const int row = (i / 5 + 2) % 5;
        const Pixel seen = cast_ray(mesh, options, x + 0.48 + column * 0.01, y + 0.48 + row * 0.01);
        right = distance_between(seen, pixel_at(image, x, y)) <= 1;
      }
      wrong += right ? 0 : 1;
    }
  }
  return wrong;
}

TEST(Rasteriser, AgreesWithRayCasting) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const Mesh mesh = random_triangles(dice, 24);
    RenderOptions options = small_view(dice.point(seed % 2 == 0 ? 0.8 : 4), dice.point(0.3), 40 + 80 * dice.share());
    options.camera.orthographic = seed % 3 == 0;
    options.cull_back_faces = seed >= 8;
    const Image reference = render(mesh, with_method(options, RenderMethod::kDepthBuffer)).image;
    EXPECT_EQ(count_wrong_pixels(reference, mesh, options), 0) << "seed " << seed;
    EXPECT_EQ(count_wrong_pixels(render(build_tree(mesh), options).image, mesh, options), 0) << "seed " << seed;
  }
}

TEST(Rasteriser, CoversEachSampleOfATiledFloorOnce) {
  Mesh floor;
  for (int row = -8; row < 8; ++row) {
    for (int column = -8; column < 8; ++column) {
      const double x = column;
      const double z = row;
      floor.add_face({{x, 0, z}, {x, 0, z + 1}, {x + 1, 0, z + 1}, {x + 1, 0, z}});
    }
  }
  for (const Vec3 target : {Vec3{0, 0, 0}, Vec3{1, 0, 1}, Vec3{0.3, 0, -1.1}}) {
    const RenderOptions options = with_method(small_view({0, 2, 0}, target), RenderMethod::kDepthSort);
    EXPECT_EQ(render(floor, options).pixels_written, options.width * options.height);
  }
}

TEST(Rasteriser, AFaceThatHoldsTheEyeHidesNothing) {
  Mesh mesh;
  add_square(mesh, 50, -3);
  make_glow(mesh, {0, 0, 1});
  mesh.add_face({{-1, -0.1, 1}, {2, 0.2, 1}, {0, 0, -2}});
  make_glow(mesh, {1, 0, 0});
  const Image image = render(build_tree(mesh), small_view({0.3, 0.03, 0.1}, {0, 0, -3})).image;
  for (std::size_t i = 0; i < image.rgb.size(); i += 3) ASSERT_EQ(image.rgb[i], 0);
}

TEST(Translucency, BlendsInLinearLightFromBackToFront) {
  Mesh mesh;
  add_square(mesh, 9, 1);
  make_glow(mesh, {1, 0, 0}, 0.25F);
  add_square(mesh, 9, -2);
  make_glow(mesh, {1, 1, 1}, 0.5F);
  add_square(mesh, 9, -1);
  make_glow(mesh, {0, 0, 1});
  add_square(mesh, 9, 0);
  make_glow(mesh, {0, 1, 0}, 0.5F);
  const Pixel expected = srgb_of({0.25F, 0.75F * 0.5F, 0.75F * 0.5F});
  for (const RenderMethod method : kTreeMethods) {
    const Image image = render(build_tree(mesh), with_method(small_view({0, 0, 4}, {}), method)).image;
    EXPECT_LE(distance_between(pixel_at(image, 20, 30), expected), 1) << name_of(method);
  }
}

TEST(Translucency, ALaterCoplanarFaceLiesOnTop) {
  Mesh mesh;
  add_square(mesh, 9, 0);
  make_glow(mesh, {0, 0, 1});
  add_square(mesh, 5, 0);
  make_glow(mesh, {0, 1, 0}, 0.5F);
  add_square(mesh, 3, 0);
  make_glow(mesh, {1, 0, 0}, 0.5F);
  for (const RenderMethod method : kTreeMethods) {
    const Image image = render(build_tree(mesh), with_method(small_view({1, 2, 4}, {}), method)).image;
    EXPECT_LE(distance_between(pixel_at(image, 48, 36), srgb_of({0.5F, 0.25F, 0.25F})), 1) << name_of(method);
  }
}

TEST(Supersampling, AveragesInLinearLight) {
  Mesh mesh;
  mesh.add_face({{0, -9, 0}, {9, -9, 0}, {9, 9, 0}, {0, 9, 0}});
  make_glow(mesh, {0, 0, 0});
  RenderOptions options = small_view({0, 0, 4}, {});
  options.width = 9;
  options.supersampling = 6;
  const Image image = render(build_tree(mesh), options).image;
  EXPECT_LE(distance_between(pixel_at(image, 4, 70), srgb_of({0.5F, 0.5F, 0.5F})), 1);
}

TEST(Shading, NormalsAndVertexColoursLeaveNoSeamAtCuts) {
  Dice dice(5);
  Mesh mesh = random_triangles(dice, 20);
  mesh.materials.clear();
  mesh.face_materials.clear();
  for (const Vec3& position : mesh.positions) {
    const Vec3f color = dice.color();
    mesh.normals.push_back(normalized(position + Vec3{0, 0, 3}).as<float>());
    mesh.colors.push_back({color.x, color.y, color.z, 1});
  }
  const Tree tree = build_tree(mesh);
  ASSERT_GT(tree.info.cuts, 5);
  const RenderOptions options = small_view({0.2, 0.1, 1.5}, {});
  const Image reference = render(mesh, with_method(options, RenderMethod::kDepthBuffer)).image;
  EXPECT_EQ(compare_pictures(render(tree, options).image, reference).wrong_pixels, 0);
}

TEST(Shading, VertexColoursAreBlendedInPerspective) {
  Mesh road;
  road.add_face({{-9, 0, 0}, {9, 0, 0}, {9, 0, -8}, {-9, 0, -8}});
  road.colors = {{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0, 1}};
  RenderOptions options = small_view({0, 1, 1}, {0, 0, -2});
  options.width = options.height = 101;
  const Image image = render(build_tree(road), options).image;
  EXPECT_LE(distance_between(pixel_at(image, 50, 50), srgb_of({0.75F, 0.75F, 0.75F})), 1);
}

TEST(Spans, WriteEachPixelOnceAndStopWhenThePictureIsFull) {
  Mesh mesh;
  for (int i = 0; i < 500; ++i) add_square(mesh, 1 + i, -0.01 * i);
  const Tree tree = build_tree(mesh);
  const RenderOptions options = small_view({0, 0, 4}, {});
  const Picture spans = render(tree, options);
  const Picture painted = render(tree, with_method(options, RenderMethod::kPainter));
  EXPECT_EQ(spans.image, painted.image);
  EXPECT_EQ(spans.pixels_written, options.width * options.height);
  EXPECT_LT(spans.fragments_drawn, 50);
  EXPECT_EQ(painted.fragments_drawn, 500);
  EXPECT_GT(painted.pixels_written, 400 * spans.pixels_written);
}

TEST(Render, FrustumCullingAndThreadsChangeNoByte) {
  const Tree tree = build_tree(example("house.obj"));
  Dice dice(3);
  for (int i = 0; i < 12; ++i) {
    RenderOptions options = small_view(Vec3{5, 2, 4} + dice.point(1.5), Vec3{5, 0, 4} + dice.point(3), 40);
    options.method = kTreeMethods[i % 3];
    options.camera.orthographic = i % 4 == 0;
    options.supersampling = 1 + i % 3;
    const Picture culled = render(tree, options);
    options.cull_to_frustum = false;
    const Picture whole = render(tree, options, {.threads = 1});
    EXPECT_EQ(culled.image, whole.image) << "view " << i;
    if (options.method != RenderMethod::kSpans) {
      EXPECT_LT(culled.fragments_drawn, whole.fragments_drawn);
    }
  }
}

TEST(Render, EveryInstructionSetGivesTheSameBytes) {
  const Tree tree = build_tree(example("house.obj"));
  const RenderOptions options{.method = RenderMethod::kDepthBuffer, .width = 203, .height = 131};
  const Image expected = render(tree, options).image;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(render(tree, options).image, expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Render, CullingSparesDoubleSidedMaterials) {
  Mesh mesh;
  add_square(mesh, 9, 0);
  make_glow(mesh, {1, 0, 0});
  RenderOptions options = small_view({0, 0, -4}, {});
  options.cull_back_faces = true;
  options.background = {0, 1, 0};
  EXPECT_EQ(pixel_at(render(build_tree(mesh), options).image, 9, 9), (Pixel{0, 255, 0}));
  mesh.materials[0].double_sided = true;
  EXPECT_EQ(pixel_at(render(build_tree(mesh), options).image, 9, 9), (Pixel{255, 0, 0}));
}

TEST(Render, ColoursByFragmentLeafAndRank) {
  const Mesh mesh = example("scenes/crossing.obj");
  const Tree tree = build_tree(mesh, {.strategy = Strategy::kFirst});
  // P cuts Q in two. The eye is above P, and sees the lower piece past its edge.
  const auto seen_at = [&](Vec3 target, ColorBy color_by) {
    RenderOptions options = small_view({9, 1, 0.5}, target, 1);
    options.color_by = color_by;
    return pixel_at(render(tree, options).image, 48, 36);
  };
  const Vec3 near_piece{1, 1, 0.5};
  const Vec3 far_piece{1, 1, -0.5};
  EXPECT_LE(distance_between(seen_at(near_piece, ColorBy::kMaterial), seen_at(far_piece, ColorBy::kMaterial)), 15);
  for (const ColorBy color_by : {ColorBy::kFragment, ColorBy::kLeaf, ColorBy::kRank}) {
    EXPECT_GT(distance_between(seen_at(near_piece, color_by), seen_at(far_piece, color_by)), 20) << name_of(color_by);
  }
  EXPECT_GT(seen_at(near_piece, ColorBy::kRank)[0], seen_at(far_piece, ColorBy::kRank)[0]);
}

TEST(Render, RefusesWhatItCannotDraw) {
  const Mesh mesh = example("planks.obj");
  const Tree tree = build_tree(mesh);
  const auto error_with = [&](const RenderOptions& options) {
    return error_from([&] { return render(tree, options); });
  };
  EXPECT_THAT(error_with({.width = 0}), HasSubstr("from 1 to 16384"));
  EXPECT_THAT(error_with({.height = 4000000000}), HasSubstr("from 1 to 16384"));
  EXPECT_THAT(error_with({.supersampling = 0}), HasSubstr("supersampling"));
  EXPECT_THAT(error_with({.width = 16384, .height = 16384}), HasSubstr("samples"));
  EXPECT_THAT(error_with({.method = RenderMethod::kDepthSort}), HasSubstr("mesh"));
  EXPECT_THAT(error_with(small_view({1, 2, 3}, {1, 2, 3})), HasSubstr("same point"));
  EXPECT_THAT(error_with(small_view({NAN, 2, 3}, {})), HasSubstr("finite"));
  EXPECT_THAT(error_with(small_view({1e200, 2, 3}, {})), HasSubstr("size"));
  EXPECT_THAT(error_with(small_view({1, 2, 3}, {}, 180)), HasSubstr("field of view"));
  EXPECT_THAT(error_from([&] { return render(mesh, {}); }), HasSubstr("needs a tree"));
  EXPECT_THAT(error_from([] { return render_method_named("zbuffer"); }), HasSubstr("spans, painter, depth-buffer"));
  const Context stop{.on_progress = [](std::string_view, double) { return false; }};
  EXPECT_THROW(static_cast<void>(render(tree, {}, stop)), Cancelled);
}

}  // namespace
}  // namespace partita::test
