#include <gmock/gmock.h>

#include "base/srgb.h"
#include "draw/png_images.h"
#include "partita/build.h"
#include "partita/draw.h"
#include "partita/lightmaps.h"
#include "partita/runtime/lightmap.h"
#include "partita/tree_files.h"
#include "support/files.h"
#include "support/process.h"
#include "support/shapes.h"

namespace partita::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

const LightmapOptions kPlainLight{.luxel_size = 0.25, .bounces = 0, .exposure = 1, .sun = 0, .sky = 0, .ambient = 0};

void add_level_square(Mesh& mesh, double half, double height, bool faces_up = true) {
  const double z = faces_up ? half : -half;
  mesh.add_face({{-half, height, -z}, {-half, height, z}, {half, height, z}, {half, height, -z}});
}

/// Face 0, from -4 to 4.
Mesh lit_floor(const std::vector<Light>& lights = {}) {
  Mesh mesh;
  add_level_square(mesh, 4, 0);
  mesh.lights = lights;
  return mesh;
}

Tree lit_by(const Mesh& mesh, const LightmapOptions& options = kPlainLight) {
  return with_lightmaps(build_tree(mesh), options);
}

double light_on_floor(const Tree& tree, double x, double z) { return light_at(tree.lightmaps, 0, {x, 0, z}).x; }

TEST(MeshLight, OfAPointIsItsCandelasOverTheSquareAndPi) {
  const Tree tree = lit_by(lit_floor({{.position = {0, 2, 0}, .intensity = {20, 0, 0}, .range = 4}}));
  for (const double x : {0.0, 0.6, 1.5, 3.0}) {
    const double expected = 20 * 2 / std::pow(std::hypot(x, 2), 3) / pi;
    EXPECT_NEAR(light_on_floor(tree, x, 0), expected, expected * 0.03) << x;
  }
  EXPECT_EQ(light_on_floor(tree, 3.8, 0), 0);
}

TEST(MeshLight, OfASpotEndsAtItsConeAndOfTheSunGoesWithTheCosine) {
  const Tree spot = lit_by(lit_floor({{{0, 2, 0}, {0, -1, 0}, {8, 8, 8}, 0.7F, 0.75F, 0, LightKind::kSpot}}));
  EXPECT_NEAR(light_on_floor(spot, 0, 0), 2 / pi, 0.02);
  EXPECT_EQ(light_on_floor(spot, 0, 2.1), 0);
  const Tree sun =
      lit_by(lit_floor({{.direction = {0.8F, -0.6F, 0}, .intensity = {5, 5, 5}, .kind = LightKind::kDirectional}}));
  EXPECT_NEAR(light_on_floor(sun, 1, 1), 3 / pi, 0.01);
}

TEST(MeshLight, OfTheSkyIsItsOptionOnOpenGround) {
  LightmapOptions options = kPlainLight;
  options.sky = 0.75;
  options.ambient = 0.25;
  EXPECT_NEAR(light_at(lit_by(lit_floor(), options).lightmaps, 0, {}).z, 1, 0.01);
}

TEST(MeshLight, OfAGlowingStripIsEvenAlongIt) {
  Mesh mesh = lit_floor();
  mesh.add_face({{-4, 0.02, 0}, {4, 0.02, 0}, {4, 0.06, 0}, {-4, 0.06, 0}});
  mesh.materials = {{.emissive = {8, 8, 8}}};
  mesh.face_materials = {kNone, 0};
  LightmapOptions options = kPlainLight;
  options.luxel_size = 0.1;
  const Tree tree = lit_by(mesh, options);
  const double middle = light_on_floor(tree, 0, 0.1);
  EXPECT_GT(middle, 0.1);
  for (int step = 1; step < 20; ++step)
    EXPECT_NEAR(light_on_floor(tree, step * 0.05, 0.1), middle, middle * 0.1) << step;
}

TEST(MeshLight, OfAGlowingSquareIsItsViewFactor) {
  Mesh mesh = lit_floor();
  add_level_square(mesh, 1, 3, false);
  mesh.materials = {{.emissive = {8, 8, 8}}};
  mesh.face_materials = {kNone, 0};
  const double sine = 1 / std::hypot(1, 3);
  const double expected = 8 * 4 / pi * sine * std::atan(sine);
  EXPECT_NEAR(light_on_floor(lit_by(mesh), 0, 0), expected, expected * 0.04);
}

TEST(MeshLight, InAClosedRoomIsTheGeometricSeriesOfItsFlux) {
  Mesh room;
  add_box(room, {0, 0, 0}, {4, 4, 4}, true);
  room.materials = {{.color = {0.5F, 0.5F, 0.5F, 1}}};
  room.face_materials.assign(6, 0);
  room.lights = {{.position = {2, 2.2, 1.9}, .intensity = {6, 6, 6}}};
  LightmapOptions options = kPlainLight;
  options.bounces = 8;
  const Tree tree = lit_by(room, options);
  double flux = 0;
  for (std::uint32_t face = 0; face < 6; ++face) {
    const auto at = [&](std::size_t corner) { return room.positions[room.face(face)[corner]]; };
    for (int across = 1; across < 32; across += 2) {
      for (int down = 1; down < 32; down += 2)
        flux +=
            light_at(tree.lightmaps, face, at(0) + ((at(1) - at(0)) * across + (at(3) - at(0)) * down) * (1 / 32.0)).x *
            pi / 16;
    }
  }
  EXPECT_NEAR(flux, 4 * pi * 6 * 2, 4 * pi * 6 * 2 * 0.04);
}

TEST(MeshLight, NeitherLeaksUnderAWallNorLeavesAFringeBesideIt) {
  Mesh mesh = lit_floor({{.position = {2, 2, 0}, .intensity = {10, 10, 10}}});
  add_box(mesh, {-0.7, -1, -50}, {0.3, 9, 50});
  LightmapOptions options = kPlainLight;
  options.luxel_size = 0.5;
  EXPECT_NEAR(light_on_floor(lit_by(mesh, options), 0.3, 0), 20 / std::pow(std::hypot(1.7, 2), 3) / pi, 0.04);
  options.bounces = 1;
  const Tree tree = lit_by(mesh, options);
  for (const double x : {-0.7, -1.0, -1.5, -2.0}) EXPECT_EQ(light_on_floor(tree, x, 0.2), 0) << x;
}

TEST(MeshLight, PassesGlassAndTheHolesOfAMask) {
  const ScratchFolder folder;
  folder.write("mask.png", encode_indexed_png(2, 2, {"\0\1\1\1", 4}, std::array{Rgba{}, Rgba{9, 9, 9, 255}}));
  Mesh mesh = lit_floor({{.direction = {0, -1, 0}, .intensity = {3, 3, 3}, .kind = LightKind::kDirectional}});
  add_level_square(mesh, 4, 1);
  add_level_square(mesh, 4, 2);
  mesh.materials = {{.texture = "mask.png"}, {.color = {1, 1, 1, 0.5F}}};
  mesh.face_materials = {kNone, 0, 1};
  for (const Vec3 at : mesh.positions) mesh.texcoords.push_back({at.x > 0 ? 1.0F : 0.0F, at.z > 0 ? 1.0F : 0.0F});
  LightmapOptions options = kPlainLight;
  options.image_folder = folder.path();
  const Tree tree = lit_by(mesh, options);
  EXPECT_NEAR(light_on_floor(tree, -2, 2), 3 / pi, 0.01);
  EXPECT_EQ(light_on_floor(tree, 2, 2) + light_on_floor(tree, -2, -2) + light_on_floor(tree, 2, -2), 0);
}

TEST(MeshLight, KeepsAWindingRampApartFromItsOwnFoot) {
  Mesh ramp;
  const auto at = [](int step, double radius) {
    return Vec3{radius * std::cos(step * pi / 8), step * 0.08, -radius * std::sin(step * pi / 8)};
  };
  for (int step = 0; step < 24; ++step) {
    ramp.add_face({at(step, 2), at(step, 4), at(step + 1, 4)});
    ramp.add_face({at(step, 2), at(step + 1, 4), at(step + 1, 2)});
  }
  ramp.normals.assign(ramp.corners.size(), {0, 1, 0});
  ramp.lights = {{.direction = {0, -1, 0}, .intensity = {3, 3, 3}, .kind = LightKind::kDirectional}};
  const Tree tree = lit_by(ramp);
  EXPECT_LT(tree.lightmaps.charts.size(), 5);
  for (int step = 1; step < 7; ++step) {
    EXPECT_EQ(light_at(tree.lightmaps, 2 * step, at(step, 3)).x, 0) << step;
    EXPECT_NEAR(light_at(tree.lightmaps, 2 * step + 32, at(step + 16, 3)).x, 3 / pi, 0.01) << step;
  }
}

/// As a GPU filters it, knowing nothing of charts.
double filtered_red(const LightmapView& lightmaps, Vec2f coords) {
  const LightmapInfo& info = lightmaps.info[0];
  const Vec2 place{1.0 * coords.x * info.width - 0.5, 1.0 * coords.y * info.height - 0.5};
  double sum = 0;
  for (const double y : {std::floor(place.y), std::floor(place.y) + 1}) {
    for (const double x : {std::floor(place.x), std::floor(place.x) + 1}) {
      sum += linear_from_srgb(lightmaps.luxels[static_cast<std::size_t>(3 * (y * info.width + x))] / 255.0) *
             (1 - std::abs(place.x - x)) * (1 - std::abs(place.y - y));
    }
  }
  return sum * info.brightest;
}

Tree crossing_shapes(TreeKind kind = TreeKind::kNode) {
  std::mt19937 random(5);
  Mesh mesh = triangle_soup(random, 25, false);
  add_box(mesh, {-2, -2, -2}, {2, 1, 2});
  return build_tree(triangulate(mesh), {.kind = kind});
}

const LightmapOptions kRoughLight{.luxel_size = 0.4, .draft = true};

TEST(MeshLight, IsTheSameOnBothSidesOfEachCutAndBleedsFromNoOtherChart) {
  for (const TreeKind kind : {TreeKind::kNode, TreeKind::kLeaf}) {
    const Tree tree = with_lightmaps(crossing_shapes(kind), kRoughLight);
    std::map<std::tuple<PlaneRef, float, float, float>, double> seen;
    int shared = 0;
    for (const Fragment& fragment : tree.fragments) {
      for (const Vec3f corner : tree.vertices_of(fragment)) {
        const Vec3 point = tree.to_world(corner);
        const double red = filtered_red(tree.lightmaps, lightmap_coords(tree.lightmaps, fragment.face, point));
        ASSERT_NEAR(red, light_at(tree.lightmaps, fragment.face, point).x, 1e-3);
        const auto [first, is_new] = seen.try_emplace({fragment.plane, corner.x, corner.y, corner.z}, red);
        ASSERT_EQ(red, first->second);
        shared += is_new ? 0 : 1;
      }
    }
    EXPECT_GT(shared, 100);
  }
}

TEST(MeshLight, IsTheSameBytesOnOneThreadAndWhenLitAgain) {
  const Tree lit = with_lightmaps(crossing_shapes(), {.luxel_size = 0.4});
  const std::vector<std::byte> bytes = pbsp_bytes(lit);
  EXPECT_TRUE(bytes == pbsp_bytes(with_lightmaps(open_tree(bytes), {.luxel_size = 0.4}, {.threads = 1})));
}

TEST(MeshLight, IsDrawnAsTheColourTimesTheLight) {
  const Tree tree = lit_by(lit_floor({{.position = {1, 2, 0}, .intensity = {10, 10, 10}}}));
  RenderOptions options{.camera = {Vec3{3, 5, 4}, Vec3{2, 0, -1}}, .width = 9, .height = 9, .supersampling = 1};
  const auto middle = [&] { return render(tree, options).image.rgb[std::size_t{3} * 40]; };
  const int lit = middle();
  EXPECT_NEAR(lit, 255 * srgb_from_linear(0.8 * light_on_floor(tree, 2, -1)), 1);
  options.use_lightmaps = false;
  EXPECT_NE(middle(), lit);
}

TEST(MeshLight, RefusesWhatCannotBeLit) {
  const auto error_for = [](const LightmapOptions& options) {
    return error_from([&] { return lit_by(lit_floor(), options); });
  };
  EXPECT_THAT(error_for({.luxel_size = 1e-4}), HasSubstr("larger luxel size"));
  EXPECT_THAT(error_for({.exposure = std::nan("")}), HasSubstr("exposure"));
  EXPECT_THAT(error_for({.towards_sun = Vec3{}}), HasSubstr("direction of the sun"));
}

TEST(MeshLight, IsRefusedInAFileIfAChartLeavesItsAtlas) {
  const Tree tree = lit_by(lit_floor({{}}));
  TreeView damaged = tree;  // NOLINT(cppcoreguidelines-slicing): `tree` outlives it.
  Chart chart = tree.lightmaps.charts[0];
  chart.left = kNone;
  damaged.lightmaps.charts = {&chart, 1};
  EXPECT_THAT(error_from([&] { return open_tree(pbsp_bytes(damaged)); }), HasSubstr("not within the atlas"));
}

TEST(MeshLight, ComesFromAGltfFileThroughTheCommands) {
  const ScratchFolder folder;
  const std::array<float, 9> corners = {-4, 0, 4, 4, 0, 4, 0, 0, -4};
  folder.write("a.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
  // The spot looks down from 2 above the origin, once its parent has turned and scaled it.
  const std::string input = folder.write("a.gltf", R"({"asset": {"version": "2.0"},
    "buffers": [{"uri": "a.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 8, "color": [1, 0.5, 0],
      "spot": {"innerConeAngle": 0.3, "outerConeAngle": 0.4}}]}},
    "nodes": [{"mesh": 0}, {"rotation": [-0.7071068, 0, 0, 0.7071068], "scale": [2, 2, 2], "children": [2]},
      {"translation": [0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}}]})");
  const std::string output = folder / "a.pbsp";
  const auto expect_lit = [&](const std::vector<std::string>& words) {
    const Outcome outcome = run_program(words);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Tree tree = read_tree(output);
    EXPECT_LT(length(light_at(tree.lightmaps, 0, {}).as<double>() - Vec3{2, 1, 0} * (1 / pi)), 0.02);
    EXPECT_EQ(light_on_floor(tree, 0, 2), 0);
  };
  run_program({PARTITA_PROGRAM, "build", input, "-o", output});
  expect_lit({PARTITA_PROGRAM, "light", output, "--exposure", "1", "--luxel-size", "0.2"});
  expect_lit({PARTITA_PROGRAM, "compile", input, "-o", output, "--light", "--exposure", "1", "--luxel-size", "0.05",
              "--units-per-metre", "4", "--no-vis"});
  EXPECT_THAT(run_program({PARTITA_PROGRAM, "light", output, "-extra"}).err, HasSubstr("only for a Quake level"));
}

}  // namespace
}  // namespace partita::test
