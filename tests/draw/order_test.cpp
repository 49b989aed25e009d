// Pictures drawn in tree order, against the depth-buffered picture of the source mesh.
#include <gtest/gtest.h>

#include <numbers>

#include "draw/scenes.h"
#include "support/pictures.h"

namespace partita::test {
namespace {

PictureDifference against_reference(const Image& image, const Mesh& mesh, const RenderOptions& options) {
  return compare_pictures(image, render(mesh, with_method(options, RenderMethod::kDepthBuffer)).image);
}

void expect_right_order(const Mesh& mesh, const Tree& tree, const RenderOptions& options) {
  const Image spans = render(tree, with_method(options, RenderMethod::kSpans)).image;
  EXPECT_EQ(spans, render(tree, with_method(options, RenderMethod::kPainter)).image);
  const PictureDifference difference = against_reference(spans, mesh, options);
  EXPECT_EQ(difference.wrong_pixels, 0U);
  EXPECT_LE(difference.edge_pixels, options.width * options.height / 2000);
}

std::size_t wrong_by_depth_sort(const Mesh& mesh, const RenderOptions& options) {
  return against_reference(render(mesh, with_method(options, RenderMethod::kDepthSort)).image, mesh, options)
      .wrong_pixels;
}

/// Eight tetrahedra that do not touch: a closed mesh.
Mesh random_solids(Dice& dice) {
  Mesh mesh;
  for (int i = 0; i < 8; ++i) {
    const Vec3 middle{(i & 1) != 0 ? 1.0 : -1.0, (i & 2) != 0 ? 1.0 : -1.0, (i & 4) != 0 ? 1.0 : -1.0};
    std::array<Vec3, 4> p;
    for (Vec3& corner : p) corner = middle + dice.point(0.99);
    if (dot(cross(p[1] - p[0], p[2] - p[0]), p[3] - p[0]) > 0) std::swap(p[1], p[2]);
    for (const auto& face : {std::array{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {2, 3, 0}}) {
      mesh.add_face({p[face[0]], p[face[1]], p[face[2]]});
      make_glow(mesh, dice.color(), i % 3 == 0 ? 0.5F : 1.0F);
    }
  }
  return mesh;
}

TEST(ComparePictures, ExcusesOnlyAnEdgeThatMovedByOnePixel) {
  const auto row = [](std::initializer_list<std::uint8_t> greys) {
    Image image{static_cast<std::uint32_t>(greys.size()), 1};
    for (const std::uint8_t grey : greys) image.rgb.insert(image.rgb.end(), 3, grey);
    return image;
  };
  const PictureDifference difference = compare_pictures(row({2, 90, 90, 90, 50}), row({0, 0, 0, 90, 90}));
  EXPECT_EQ(difference.edge_pixels, 1);
  EXPECT_EQ(difference.wrong_pixels, 2);
}

TEST(TreeOrder, DrawsTheExamplesRight) {
  Dice dice(1);
  for (const char* name : {"scenes/coplanar", "scenes/coplanar-flipped", "scenes/facing", "scenes/stacked",
                           "scenes/crossing", "scenes/hinged", "planks", "house"}) {
    SCOPED_TRACE(name);
    const Mesh mesh = example(name + std::string(".obj"));
    const Tree tree = build_tree(mesh);
    for (int i = 0; i < 6; ++i) expect_right_order(mesh, tree, small_view(Vec3{3, 7, 3} + dice.point(6), {2, 1, 1}));
  }
}

TEST(TreeOrder, DrawsRandomScenesRightInEveryKindOfTree) {
  for (unsigned seed = 0; seed < 32; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const auto kind = static_cast<TreeKind>(seed % 4);
    const Mesh mesh = is_solid_kind(kind) ? random_solids(dice) : random_triangles(dice, 40);
    const Tree tree = build_tree(mesh, {.kind = kind});
    for (int i = 0; i < 4; ++i) {
      RenderOptions options = small_view(dice.point(i < 2 ? 1 : 5), dice.point(0.5));
      options.cull_back_faces = dice.share() < 0.3;
      options.camera.orthographic = dice.share() < 0.3;
      expect_right_order(mesh, tree, options);
    }
  }
}

TEST(TreeOrder, DrawsTheSamePictureAtAnyScaleAndPlace) {
  Dice dice(7);
  const Mesh mesh = random_triangles(dice, 30);
  const Vec3 eye{0.3, 0.5, 1.2};
  for (const auto& [scale, shift] : {std::pair{1e-9, 0.0}, {1e9, 0.0}, {1.0, 4e5}, {1e-3, 4e5}}) {
    const auto move = [scale = scale, shift = shift](Vec3 point) {
      return (point + Vec3{shift, -shift, shift}) * scale;
    };
    Mesh moved = mesh;
    std::ranges::transform(mesh.positions, moved.positions.begin(), move);
    const Image image = render(build_tree(moved), small_view(move(eye), move({}))).image;
    EXPECT_EQ(against_reference(image, mesh, small_view(eye, {})).wrong_pixels, 0) << scale << " " << shift;
  }
}

TEST(DepthSort, PaintsAFloorOverThePanelThatStandsOnIt) {
  Mesh mesh;
  mesh.add_face({{1, 0, 0}, {9, 0, 0}, {9, 2, 0}, {1, 2, 0}});
  make_glow(mesh, {0, 1, 0});
  mesh.add_face({{6, 0, 0}, {6, 0, 1}, {6, 2, 1}, {6, 2, 0}});
  make_glow(mesh, {1, 0, 0});
  RenderOptions options = small_view({0, 1, 2}, {6, 1, 0.5}, 30);
  options.camera.up = UpAxis::kZ;
  EXPECT_EQ(pixel_at(render(mesh, with_method(options, RenderMethod::kDepthSort)).image, 48, 36), (Pixel{0, 255, 0}));
  EXPECT_EQ(pixel_at(render(build_tree(mesh), options).image, 48, 36), (Pixel{255, 0, 0}));
  expect_right_order(mesh, build_tree(mesh), options);
}

TEST(DepthSort, FailsOnTheFourPlanksButNotOnStackedSquares) {
  const Mesh planks = example("planks.obj");
  RenderOptions options = small_view({3, 3, 40}, {3, 3, 0}, 10);
  options.camera.up = UpAxis::kZ;
  EXPECT_GT(wrong_by_depth_sort(planks, options), 30);
  expect_right_order(planks, build_tree(planks), options);
  EXPECT_EQ(wrong_by_depth_sort(example("scenes/stacked.obj"), small_view({2, 2, 5}, {1, 1, 0})), 0);
  EXPECT_EQ(wrong_by_depth_sort(example("scenes/stacked.obj"), small_view({2, 2, -7}, {1, 1, 0})), 0);
}

TEST(BackToBackFaces, ShowTheOneThatFacesTheEye) {
  Mesh mesh;
  mesh.add_face({{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}});
  mesh.add_face({{-1, -1, 0}, {0, 1, 0}, {1, -1, 0}});
  mesh.materials = {{.color = {1, 0, 0, 1}}, {.color = {0, 0, 1, 1}}};
  mesh.face_materials = {0, 1};
  for (const TreeKind kind : {TreeKind::kNode, TreeKind::kLeaf}) {
    const Tree tree = build_tree(mesh, {.kind = kind});
    for (const double z : {3, -3}) {
      const RenderOptions options{.camera = {Vec3{0.3, 0.2, z}, Vec3{}}, .width = 21, .height = 21, .supersampling = 1};
      expect_right_order(mesh, tree, options);
      const Image image = render(tree, options).image;
      const std::size_t middle = image.rgb.size() / 2;
      EXPECT_EQ(image.rgb[middle - 1] > image.rgb[middle + 1], z > 0);
    }
  }
}

TEST(AFlatModel, IsNotSeenEdgeOn) {
  for (int degrees = 0; degrees < 180; degrees += 5) {
    const Vec3 along{std::cos(degrees * std::numbers::pi / 180), 0, std::sin(degrees * std::numbers::pi / 180)};
    Mesh wall;
    wall.add_face({{}, along, along + Vec3{0, 1, 0}, {0, 1, 0}});
    EXPECT_GT(render(build_tree(wall), {.width = 64, .height = 40, .supersampling = 1}).pixels_written, 100U)
        << degrees;
  }
}

class CorpusPicture : public testing::TestWithParam<std::string> {};

TEST_P(CorpusPicture, IsRightAndIsTakenFromTheRightSide) {
  const std::filesystem::path path = shared_path("corpus/mesh/" + GetParam() + ".obj");
  SKIP_WITHOUT(path);
  const Mesh mesh = read_mesh(path);
  const Tree tree = build_tree(mesh);
  RenderOptions options{.width = 320, .height = 200, .supersampling = 1};
  options.camera = render(tree, options).camera;
  expect_right_order(mesh, tree, options);

  Boxf with_eye = tree.info.box;
  with_eye.add(tree.to_local(*options.camera.eye).as<float>());
  EXPECT_EQ(with_eye == tree.info.box, GetParam() == "sponza" || GetParam() == "hotel-room");
}

INSTANTIATE_TEST_SUITE_P(Models, CorpusPicture,
                         testing::Values("sponza", "hotel-room", "house", "dungeon", "temple", "fandisk", "cheese",
                                         "goat", "boot", "hammer", "sphere", "spot-quads"),
                         [](const auto& model) { return model.param.substr(0, model.param.find('-')); });

}  // namespace
}  // namespace partita::test
