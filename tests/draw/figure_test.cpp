#include "partita/figure.h"

#include <gmock/gmock.h>

#include <numbers>
#include <set>

#include "draw/scenes.h"
#include "partita/transform.h"
#include "support/corpus.h"
#include "support/plots.h"

namespace partita::test {
namespace {

using ShapeKind = VectorShape::Kind;
using Sources = std::vector<std::uint32_t>;

constexpr Color kRedInk{1, 0, 0, 1};
constexpr Color kBlueInk{0, 0, 1, 1};

/// From +z, with ten pixels to a unit and the origin at (100, 100).
FigureOptions head_on() {
  return {.camera = {Vec3{0, 0, 10}, Vec3{}, 90, UpAxis::kY, true}, .width = 200, .height = 200, .shading = false};
}

template <class Visit>
void for_each_side(const VectorPicture& picture, const VectorShape& shape, Visit visit) {
  for (std::uint32_t i = shape.kind == ShapeKind::kText ? 1 : 0; i < shape.path_count; ++i) {
    const std::span<const Vec2> path = picture.path(shape.first_path + i);
    for (std::size_t k = shape.kind == ShapeKind::kStroke ? 1 : 0; k < path.size(); ++k)
      visit(path[(k + path.size() - 1) % path.size()], path[k]);
  }
}

int winding_at(const VectorPicture& picture, const VectorShape& shape, Vec2 place) {
  int winding = 0;
  for_each_side(picture, shape, [&](Vec2 a, Vec2 b) {
    if ((a.y <= place.y) != (b.y <= place.y) && (cross(b - a, place - a) > 0) == (b.y > a.y))
      winding += b.y > a.y ? 1 : -1;
  });
  return winding;
}

bool is_painted_by(const VectorPicture& picture, const VectorShape& shape, Vec2 place) {
  if (shape.kind == ShapeKind::kFill) return winding_at(picture, shape, place) != 0;
  const auto is_path_end = [&](Vec2 point) {
    for (std::uint32_t i = shape.first_path; i < shape.first_path + shape.path_count; ++i) {
      if (picture.path(i).front() == point || picture.path(i).back() == point) return true;
    }
    return false;
  };
  bool is_near = false;
  for_each_side(picture, shape, [&](Vec2 a, Vec2 b) {
    const double share = a == b ? 0 : std::clamp(dot(place - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
    if (shape.has_flat_ends && (share == 0 || share == 1) && is_path_end(share == 0 ? a : b)) return;
    is_near = is_near || length(a + (b - a) * share - place) <= shape.size / 2;
  });
  return is_near;
}

/// The shapes at a place, in painting order.
std::vector<VectorShape> shapes_at(const VectorPicture& picture, Vec2 place) {
  std::vector<VectorShape> shapes;
  std::ranges::copy_if(picture.shapes, std::back_inserter(shapes),
                       [&](const VectorShape& shape) { return is_painted_by(picture, shape, place); });
  return shapes;
}

Sources sources_at(const VectorPicture& picture, Vec2 place) {
  Sources sources;
  for (const VectorShape& shape : shapes_at(picture, place)) sources.push_back(shape.source);
  return sources;
}

std::vector<ShapeKind> kinds_at(const VectorPicture& picture, Vec2 place) {
  std::vector<ShapeKind> kinds;
  for (const VectorShape& shape : shapes_at(picture, place)) kinds.push_back(shape.kind);
  return kinds;
}

double stroked_length(const VectorPicture& picture) {
  double total = 0;
  for (const VectorShape& shape : picture.shapes) {
    if (shape.kind == ShapeKind::kStroke)
      for_each_side(picture, shape, [&](Vec2 a, Vec2 b) { total += length(b - a); });
  }
  return total;
}

/// The camera's rays, worked out afresh.
struct Pinhole {
  explicit Pinhole(const VectorPicture& picture)
      : camera(picture.camera),
        middle{picture.width / 2.0, picture.height / 2.0},
        ahead(normalized(*camera.target - *camera.eye)),
        right(normalized(cross(ahead, {0, 1, 0}))),
        slope(std::tan(*camera.field_of_view * std::numbers::pi / 360) / middle.y) {}

  /// The triangles of `mesh` at a place, farthest first, from the nearest opaque one on.
  [[nodiscard]] Sources faces_at(const Mesh& mesh, Vec2 place) const {
    const Vec3 aside = (right * (place.x - middle.x) + cross(ahead, right) * (place.y - middle.y)) * slope;
    const Vec3 from = camera.orthographic ? *camera.eye + aside * length(*camera.target - *camera.eye) : *camera.eye;
    const Vec3 along = camera.orthographic ? ahead : ahead + aside;
    std::vector<std::pair<double, std::uint32_t>> hits;
    for (std::uint32_t face = 0; face < mesh.face_count(); ++face) {
      const auto corner = [&](std::size_t i) { return mesh.positions[mesh.face(face)[i % 3]] - from; };
      const auto is_left = [&](std::size_t i) { return dot(cross(corner(i), corner(i + 1)), along) > 0; };
      const Vec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0));
      const double depth = dot(normal, corner(0)) / dot(normal, along);
      if (is_left(0) == is_left(1) && is_left(1) == is_left(2) && depth > 1e-9) hits.emplace_back(depth, face);
    }
    std::ranges::sort(hits);
    Sources faces;
    for (const auto& hit : hits) {
      faces.insert(faces.begin(), hit.second);
      if (mesh.materials[mesh.face_materials[hit.second]].color.a == 1) break;
    }
    return faces;
  }

  /// In perspective.
  [[nodiscard]] Vec2 place_of(Vec3 point) const {
    const Vec3 way = point - *camera.eye;
    return middle + Vec2{dot(way, right), dot(way, cross(ahead, right))} * (1 / (dot(way, ahead) * slope));
  }

  Camera camera;
  Vec2 middle;
  Vec3 ahead;
  Vec3 right;
  double slope;
};

/// Returns how many places had a face. A place that is very near an edge is passed over.
int expect_same_faces_as_rays(const Mesh& mesh, const VectorPicture& picture, Dice& dice) {
  const Pinhole pinhole(picture);
  int covered = 0;
  for (int i = 0; i < (kIsOptimised ? 300 : 40); ++i) {
    const Vec2 place{dice.share() * picture.width, dice.share() * picture.height};
    const Sources expected = pinhole.faces_at(mesh, place);
    const Sources painted = sources_at(picture, place);
    covered += expected.empty() ? 0 : 1;
    const auto differs = [&](Vec2 step) { return pinhole.faces_at(mesh, place + step * 0.02) != expected; };
    if (painted == expected || std::ranges::any_of(std::array<Vec2, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}}, differs))
      continue;
    EXPECT_EQ(painted, expected) << "at " << place.x << ", " << place.y;
  }
  return covered;
}

TEST(Figure, PaintsTheFacesThatRaysMeetInTheirOrder) {
  for (unsigned seed = 0; seed < (kIsOptimised ? 24 : 4); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Figure figure{random_triangles(dice, 40)};
    for (Material& material : figure.mesh.materials) material.color.a = seed % 3 == 0 ? 0.5F : material.color.a;
    // Outside, among the faces, and on one.
    const std::vector<Vec3>& corners = figure.mesh.positions;
    const std::array eyes{Vec3{3, 2, 4} + dice.point(1), dice.point(0.5),
                          (corners[3] + corners[4] + corners[5]) * (1.0 / 3), Vec3{-3, 1, 3}};
    const Camera camera{eyes[seed % 4], dice.point(0.2), 70, UpAxis::kY, seed % 4 == 3};
    const VectorPicture picture = draw_figure(figure, {.camera = camera, .width = 300, .height = 200});
    EXPECT_GT(expect_same_faces_as_rays(figure.mesh, picture, dice), 0);
  }
}

/// Its triangles, each with a material of its own.
Figure glowing_triangles(const Mesh& mesh, float alpha) {
  const Mesh triangles = triangulate(mesh);
  Figure figure;
  for (std::size_t face = 0; face < triangles.face_count(); ++face) {
    const auto corner = [&](std::size_t i) { return triangles.positions[triangles.face(face)[i]]; };
    figure.mesh.add_face({corner(0), corner(1), corner(2)});
    make_glow(figure.mesh, {1, 0, 0}, alpha);
  }
  return figure;
}

void expect_drawn_as_rays_say(const Figure& figure, const Camera& camera) {
  Dice dice(1);
  const VectorPicture picture = draw_figure(figure, {.camera = camera, .width = 400, .height = 300});
  EXPECT_GT(expect_same_faces_as_rays(figure.mesh, picture, dice), 0);
}

TEST(Figure, TranslucentSurfacesThatFoldAndCrossAreInTheOrderOfRays) {
  const std::vector<Plot> plots = example_plots(1);
  for (const std::size_t i : {1U, 5U}) {
    SCOPED_TRACE(plots[i].name);
    const Figure figure = glowing_triangles(plots[i].figure.mesh, 0.5F);
    expect_drawn_as_rays_say(figure, kPlotCamera);
    if (!kIsOptimised) continue;
    expect_drawn_as_rays_say(figure, {Vec3{0, 0, 9}, Vec3{}, 25, UpAxis::kY, true});
    expect_drawn_as_rays_say(figure, {Vec3{1.9, 0.2, 0.1}, Vec3{0, 0, 1}, 90});
  }
}

TEST(Figure, TranslucentFacesTooTangledToPeelAreInTheOrderOfRays) {
  Dice dice(2);
  expect_drawn_as_rays_say(glowing_triangles(random_triangles(dice, 150), 0.5F), {Vec3{3, 2, 4}, Vec3{}, 30});
}

TEST(Figure, AManySidedCylinderHidesJustWhatRaysSay) {
  Dice dice(4);
  for (const bool has_lid : {true, false}) {
    Mesh mesh = many_sided_cylinder(kIsOptimised ? 1000 : 400, has_lid);
    add_square(mesh, 2, -0.5);
    append(mesh, random_triangles(dice, 6));
    expect_drawn_as_rays_say(glowing_triangles(mesh, 1), {Vec3{2, 5, 3}, Vec3{}, 30});
  }
}

TEST(Figure, AManySidedCylinderShowsAllOfEachEdgeOfAFaceThatLooksAtTheEye) {
  const Mesh mesh = many_sided_cylinder(kIsOptimised ? 4000 : 1000);
  const Vec3 eye{3, 3, 4};
  const VectorPicture picture =
      draw_figure({mesh}, {.camera = {eye, Vec3{}, 36}, .edges = Edges::kAll, .hidden_line = true});
  std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (std::size_t index = 0; index < mesh.face_count(); ++index) {
    const std::span<const std::uint32_t> face = mesh.face(index);
    const auto corner = [&](std::size_t third) { return mesh.positions[face[third * face.size() / 3]]; };
    if (dot(cross(corner(1) - corner(0), corner(2) - corner(0)), eye - corner(0)) < 0) continue;
    for (std::size_t i = 0; i < face.size(); ++i) edges.insert(std::minmax(face[i], face[(i + 1) % face.size()]));
  }
  const Pinhole pinhole(picture);
  const auto length_of = [&](std::uint32_t from, std::uint32_t to) {
    return length(pinhole.place_of(mesh.positions[to]) - pinhole.place_of(mesh.positions[from]));
  };
  double expected = 0;
  for (const auto& [from, to] : edges) expected += length_of(from, to);
  // An edge just past either silhouette is too near to call.
  EXPECT_GT(stroked_length(picture), expected - 1);
  EXPECT_LT(stroked_length(picture), expected + 4 * length_of(0, 1));
}

TEST(Figure, AManySidedCylinderKeepsBothSilhouettes) {
  for (const std::uint32_t sides : {300U, 1000U, kIsOptimised ? 16000U : 2000U}) {
    for (const double y : {0.0, 3.0}) {
      const VectorPicture picture =
          draw_figure({many_sided_cylinder(sides)}, {.camera = {Vec3{3, y, 4}, Vec3{}, 36}, .hidden_line = true});
      // The tangents to a circle of radius 1 from a point 5 away.
      for (const double way : {-1, 1}) {
        const double angle = std::atan2(4, 3) + way * std::acos(0.2);
        const Vec2 place = Pinhole(picture).place_of({std::cos(angle), 0.1, std::sin(angle)});
        EXPECT_EQ(shapes_at(picture, place).size(), 1U) << sides << " sides, from " << y;
      }
    }
  }
}

std::ptrdiff_t count_before(const Mesh& triangles, Vec3 eye, Vec3 point) {
  std::ptrdiff_t count = 0;
  for (std::size_t face = 0; face < triangles.face_count(); ++face) {
    const auto corner = [&](std::size_t i) { return triangles.positions[triangles.face(face)[i % 3]] - eye; };
    const auto is_left = [&](std::size_t i) { return dot(cross(corner(i), corner(i + 1)), point - eye) > 0; };
    const Vec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0));
    const double share = dot(normal, corner(0)) / dot(normal, point - eye);
    count += is_left(0) == is_left(1) && is_left(1) == is_left(2) && share > 0 && share < 1 ? 1 : 0;
  }
  return count;
}

/// A line shows where no opaque face is before it, and is painted under as many translucent ones as are.
void expect_lines_as_rays_say(const Figure& figure, bool is_opaque) {
  const Vec3 eye{2, 5, 3};
  const VectorPicture picture = draw_figure(figure, {.camera = {eye, Vec3{}, 50}, .width = 800, .height = 800});
  std::array<int, 2> counts{};
  for (std::uint32_t line = 0; line < figure.lines.size(); ++line) {
    const std::vector<Vec3>& ends = figure.lines[line].points;
    const auto is_the_line = [&](const VectorShape& shape) {
      return shape.kind == ShapeKind::kStroke && shape.source == line;
    };
    for (int step = 1; step < 12; ++step) {
      const Vec3 point = ends[0] + (ends[1] - ends[0]) * (step / 12.0);
      const std::ptrdiff_t before = count_before(figure.mesh, eye, point);
      // A line is lifted towards the eye by half a pixel.
      if (before != count_before(figure.mesh, eye, point + normalized(eye - point) * 0.01)) continue;
      const std::vector<VectorShape> shapes = shapes_at(picture, Pinhole(picture).place_of(point));
      const auto stroke = std::ranges::find_if(shapes, is_the_line);
      EXPECT_EQ(stroke == shapes.end(), is_opaque && before > 0) << line << ", " << step;
      EXPECT_EQ(std::ranges::count(stroke, shapes.end(), ShapeKind::kFill, &VectorShape::kind), is_opaque ? 0 : before)
          << line << ", " << step;
      ++counts[before > 0 ? 1 : 0];
    }
  }
  EXPECT_GT(std::ranges::min(counts), 0);
}

TEST(Figure, LinesThroughAManySidedCylinderAreUnderJustWhatRaysSay) {
  Dice dice(5);
  for (const float alpha : {1.0F, 0.5F}) {
    for (const bool has_lid : {true, false}) {
      Mesh mesh = many_sided_cylinder(kIsOptimised ? 1000 : 400, has_lid);
      append(mesh, random_triangles(dice, 3));
      Figure figure = glowing_triangles(mesh, alpha);
      // Lines of two colours are cut into bits, and those of one are not.
      for (int i = 0; i < (kIsOptimised ? 20 : 4); ++i)
        figure.lines.push_back({{dice.point(1.5), dice.point(1.5)}, has_lid && i == 0 ? kRedInk : kBlueInk, 0.1});
      expect_lines_as_rays_say(figure, alpha == 1);
    }
  }
}

TEST(Figure, APlotHasLittleMoreThanAShapeAFace) {
  for (const float alpha : {1.0F, 0.6F}) {
    for (const Plot& plot : example_plots(alpha)) {
      const VectorPicture picture =
          draw_figure(plot.figure, {.camera = kPlotCamera, .width = 400, .height = 300, .edges = Edges::kAll});
      EXPECT_LE(10 * picture.shapes.size(), 11 * plot.figure.mesh.face_count()) << plot.name << ", alpha " << alpha;
      if (!kIsOptimised) break;
    }
  }
}

TEST(Figure, ABentFaceIsLitAsOneIfAskedOrIfShapesWouldOutnumberFaces) {
  Figure figure;
  figure.mesh.add_face({{-3, -3, 1}, {3, -3, -1}, {3, 3, 1}, {-3, 3, -1}});
  FigureOptions options = head_on();
  options.shading = true;
  EXPECT_EQ(draw_figure(figure, options).shapes.size(), 1U);
  add_square(figure.mesh, 1, -2);
  EXPECT_EQ(draw_figure(figure, options).shapes.size(), 2U);
  options.lights_faces_whole = true;
  EXPECT_EQ(draw_figure(figure, options).shapes.size(), 1U);
}

TEST(Figure, ASheetsRingsHoldItsShapesAndThoseDoNotOverlap) {
  const VectorPicture picture =
      draw_figure(example_plots(0.5F)[1].figure, {.camera = kPlotCamera, .width = 400, .height = 300});
  ASSERT_FALSE(picture.sheets.empty());
  EXPECT_LE(picture.sheets.size(), 12U);
  Dice dice(6);
  for (int i = 0; i < 100; ++i) {
    const Vec2 place{100 + 200 * dice.share(), 75 + 150 * dice.share()};
    for (const VectorSheet& sheet : picture.sheets) {
      const auto is_here = [&](const VectorShape& shape) { return is_painted_by(picture, shape, place); };
      EXPECT_EQ(std::ranges::count_if(std::span(picture.shapes).subspan(sheet.first_shape, sheet.shape_count), is_here),
                is_here({.first_path = sheet.first_path, .path_count = sheet.path_count}) ? 1 : 0);
    }
  }
}

TEST(Figure, AWallBehindManySpecksIsOneShapeWithHoles) {
  Dice dice(5);
  Figure figure;
  figure.mesh.add_face({{-30, -20, -1}, {30, -20, -1}, {0, 30, -1}});
  make_glow(figure.mesh, {1, 0, 0});
  for (int i = 0; i < 400; ++i) {
    const Vec3 middle{20 * dice.share() - 10, 20 * dice.share() - 10, 1};
    figure.mesh.add_face({middle + dice.point(0.7), middle + dice.point(0.7), middle + dice.point(0.7)});
    make_glow(figure.mesh, dice.color());
  }
  const VectorPicture picture = draw_figure(figure, head_on());
  EXPECT_EQ(std::ranges::count(picture.shapes, 0U, &VectorShape::source), 1);
  EXPECT_LE(picture.shapes.size(), figure.mesh.face_count());
  expect_same_faces_as_rays(figure.mesh, picture, dice);
}

/// In the picture's shape that is on top at a place.
Pixel color_on_top(const VectorPicture& picture, Vec2 place) {
  const std::vector<VectorShape> shapes = shapes_at(picture, place);
  if (shapes.empty()) return {255, 255, 255};
  const VectorShape& top = shapes.back();
  if (top.gradient == kNone) return {top.rgba[0], top.rgba[1], top.rgba[2]};
  const VectorGradient& gradient = picture.gradients[top.gradient];
  const Vec2 along = gradient.to - gradient.from;
  const double share = std::clamp(dot(place - gradient.from, along) / dot(along, along), 0.0, 1.0);
  const auto after = std::find_if(gradient.stops.begin() + 1, gradient.stops.end(),
                                  [&](const auto& stop) { return stop.share >= share; });
  const auto before = after - 1;
  const auto mix = [&](std::size_t i) {
    return static_cast<int>(std::lround(
        std::lerp(before->rgba[i], after->rgba[i], (share - before->share) / (after->share - before->share))));
  };
  return {mix(0), mix(1), mix(2)};
}

void expect_colors_of_depth_buffer(const Mesh& mesh, const Camera& camera) {
  const VectorPicture picture = draw_figure({mesh}, {.camera = camera, .width = 96, .height = 72});
  const Image image = render(mesh, {.camera = picture.camera,
                                    .method = RenderMethod::kDepthBuffer,
                                    .width = 96,
                                    .height = 72,
                                    .supersampling = 1})
                          .image;
  int different = 0;
  for (std::uint32_t i = 0; i < 96 * 72; i += kIsOptimised ? 5 : 61) {
    const std::uint32_t y = i / 96;
    // Where the rasteriser takes its sample.
    const Vec2 place{i % 96 + 0.5113, y + 0.5071};
    different += distance_between(color_on_top(picture, place), pixel_at(image, i % 96, y)) > 3 ? 1 : 0;
  }
  EXPECT_LE(different, 2);
  EXPECT_LE(picture.shapes.size(), mesh.face_count());
}

TEST(Figure, HasTheColoursOfTheDepthBuffer) {
  Mesh house = example("house.obj");
  house.normals.clear();
  for (Material& material : house.materials) material.color.a = 1;
  expect_colors_of_depth_buffer(house, {});
  expect_colors_of_depth_buffer(house, {.orthographic = true});
  expect_colors_of_depth_buffer(house, {Vec3{2, 1.5, 2}, Vec3{9, 1, 6}, 80});
  expect_colors_of_depth_buffer(example("planks.obj"), {});
  expect_colors_of_depth_buffer(example("scenes/coplanar.obj"), {});
  expect_colors_of_depth_buffer(example("scenes/coplanar-flipped.obj"), {});
}

TEST(Figure, HasTheColoursOfTheDepthBufferOnRealModels) {
  if (!kIsOptimised) GTEST_SKIP() << "it is left to the optimised build";
  for (const CorpusModel& model : kCorpus) {
    if (model.name != "dungeon" && model.name != "house" && model.name != "goat") continue;
    SKIP_WITHOUT(model.path());
    SCOPED_TRACE(model.name);
    expect_colors_of_depth_buffer(read_mesh(model.path()), {.eye = model.eye});
  }
}

TEST(Figure, JoinsAFlatGridIntoOneRectangleAndDropsWhatItHides) {
  Figure figure;
  add_square(figure.mesh, 1, -1);
  for (int i = 0; i < 36; ++i) {
    const int row = i / 6;
    const Vec3 low{i % 6 - 3.0, row - 3.0, 0};
    figure.mesh.add_face({low, low + Vec3{1, 0, 0}, low + Vec3{1, 1, 0}, low + Vec3{0, 1, 0}});
  }
  const VectorPicture picture = draw_figure(figure, head_on());
  ASSERT_EQ(picture.shapes.size(), 1U);
  EXPECT_EQ(picture.shapes[0].source, 1U);
  ASSERT_EQ(picture.points.size(), 4U);
  for (const Vec2& point : picture.points) EXPECT_NEAR(std::abs(point.x - 100) + std::abs(point.y - 100), 60, 0.01);
}

TEST(Figure, CutsTranslucentFacesOnlyWhereOrderNeedsIt) {
  Figure figure;
  for (const double z : {-6.0, -5.0, 5.0}) add_square(figure.mesh, 4, z);
  figure.mesh.add_face({{-3, -3, -1}, {3, -3, 1}, {3, 3, 1}, {-3, 3, -1}});
  figure.mesh.add_face({{-3, -2, 1}, {3, -2, -1}, {3, 2, -1}, {-3, 2, 1}});
  for (int face = 0; face < 5; ++face) make_glow(figure.mesh, {1, 0, 0}, 0.5F);
  const VectorPicture picture = draw_figure(figure, head_on());
  EXPECT_EQ(sources_at(picture, {80, 100}), (Sources{0, 1, 3, 4, 2}));
  EXPECT_EQ(sources_at(picture, {120, 100}), (Sources{0, 1, 4, 3, 2}));
  EXPECT_LE(picture.shapes.size(), 7U);
  for (const std::uint32_t face : {0U, 1U, 2U})
    EXPECT_EQ(std::ranges::count(picture.shapes, face, &VectorShape::source), 1);
}

TEST(Figure, TranslucentFacesInOnePlaneAreEachBlended) {
  Mesh squares;
  add_square(squares, 4, 0);
  add_square(squares, 2, 0);
  Figure figure;
  figure.add(squares, std::array{Color{1, 0, 0, 0.5F}});
  EXPECT_EQ(shapes_at(draw_figure(figure, head_on()), {105, 101}).size(), 2U);
}

TEST(Figure, InOrderTheLaterFaceIsOnTopWhateverItsDepth) {
  Mesh mesh;
  add_square(mesh, 4, 1);
  make_glow(mesh, {1, 0, 0});
  add_square(mesh, 2, 0);
  make_glow(mesh, {0, 1, 0});
  add_square(mesh, 1, -1);
  make_glow(mesh, {0, 0, 1}, 0.5F);
  EXPECT_EQ(sources_at(draw_in_order(mesh, head_on()), {105, 101}), (Sources{1, 2}));
  EXPECT_THROW(static_cast<void>(draw_in_order(mesh)), Error);
  EXPECT_EQ(sources_at(draw_figure({mesh}, head_on()), {105, 101}), Sources{0});
}

/// With a side of 2, each face as two triangles.
Mesh cube_of_triangles() {
  Mesh cube;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-1.0, 1.0}) {
      const auto at = [&](double u, double v) {
        Vec3 corner;
        corner[axis] = side;
        corner[(axis + 1) % 3] = u * side;
        corner[(axis + 2) % 3] = v;
        return corner;
      };
      cube.add_face({at(-1, -1), at(1, -1), at(1, 1)});
      cube.add_face({at(-1, -1), at(1, 1), at(-1, 1)});
    }
  }
  return cube;
}

TEST(Figure, HiddenLineCubeHasNineEdgesAndNoFaces) {
  FigureOptions options = head_on();
  options.camera.eye = normalized(Vec3{1, 1, 1}) * 10;
  options.hidden_line = true;
  const double edge = 20 * std::sqrt(2.0 / 3);
  const VectorPicture picture = draw_figure({cube_of_triangles()}, options);
  ASSERT_EQ(picture.shapes.size(), 1U);
  EXPECT_EQ(picture.background[3], 0);
  EXPECT_NEAR(stroked_length(picture), 9 * edge, 0.05);

  options.crease_angle = 100;
  EXPECT_NEAR(stroked_length(draw_figure({cube_of_triangles()}, options)), 6 * edge, 0.05);
  options.edges = Edges::kAll;
  EXPECT_GT(stroked_length(draw_figure({cube_of_triangles()}, options)), 11.9 * edge);
}

TEST(Figure, NeverOutlinesACut) {
  FigureOptions options{
      .camera = {Vec3{18, 12, 22}, Vec3{6, 0, 5}, 30}, .width = 400, .height = 300, .hidden_line = true};
  const Mesh house = example("house.obj");
  const Tree tree = build_tree(house, {.strategy = Strategy::kFirst});
  ASSERT_GT(tree.info.cuts, 100U);
  const VectorPicture whole = draw_figure({house}, options);
  const VectorPicture cut = draw_figure({fragments_as_mesh(tree, drawing_order(tree, {}))}, options);
  for_each_side(cut, cut.shapes.at(0), [&](Vec2 a, Vec2 b) {
    if (!kIsOptimised && length(b - a) < 10) return;
    EXPECT_FALSE(shapes_at(whole, (a + b) * 0.5).empty()) << a.x << ", " << a.y << " to " << b.x << ", " << b.y;
  });
  EXPECT_NEAR(stroked_length(cut) / stroked_length(whole), 1, 0.05);

  Figure concave;
  concave.mesh.add_face({{0, 0, 0}, {4, 0, 0}, {4, 1, 0}, {1, 1, 0}, {1, 4, 0}, {0, 4, 0}});
  options = head_on();
  options.edges = Edges::kAll;
  EXPECT_NEAR(stroked_length(draw_figure(concave, options)), 160, 0.01);
}

TEST(Figure, ALineIsHiddenJustWhereRaysSayItIs) {
  for (unsigned seed = 0; seed < (kIsOptimised ? 8 : 2); ++seed) {
    Dice dice(seed);
    Figure figure{random_triangles(dice, 12)};
    const Vec3 from = dice.point(2);
    const Vec3 to = dice.point(2);
    figure.lines.push_back({{from, to}, kRedInk, 0.02});
    FigureOptions options = head_on();
    options.width = options.height = 10000;
    const VectorPicture picture = draw_figure(figure, options);
    const Pinhole pinhole(picture);
    for (int i = 1; i < 100; ++i) {
      // A speck at the line's place stands in for it.
      const Vec3 at = from + (to - from) * (i / 100.0);
      const Vec2 place{5000 + 500 * at.x, 5000 - 500 * at.y};
      Mesh with_speck = figure.mesh;
      with_speck.add_face({at + Vec3{-1, -1, 0}, at + Vec3{1, -1, 0}, at + Vec3{0, 1, 0}});
      make_glow(with_speck, {}, 0.5F);
      Sources painted;
      for (const VectorShape& shape : shapes_at(picture, place))
        painted.push_back(shape.kind == ShapeKind::kStroke ? 12 : shape.source);
      painted.erase(std::unique(painted.begin(), painted.end()), painted.end());
      EXPECT_EQ(painted, pinhole.faces_at(with_speck, place)) << "seed " << seed << ", step " << i;
    }
  }
}

TEST(Figure, ALineOnASurfaceKeepsItsWidth) {
  Figure figure;
  figure.mesh.add_face({{-5, -5, -4}, {5, -5, -4}, {5, 5, 4}, {-5, 5, 4}});
  figure.lines.push_back({{{-4, 0, 0}, {4, 0, 0}}, kRedInk, 6});
  const VectorPicture picture = draw_figure(figure, head_on());
  for (const double y : {97.5, 102.5})
    EXPECT_EQ(kinds_at(picture, {100, y}), (std::vector{ShapeKind::kFill, ShapeKind::kStroke}));
}

TEST(Figure, OfTwoLinesTheNearerIsOnTopAtEachCrossing) {
  Figure figure;
  figure.lines.push_back({{{-8, 0, 0}, {8, 0, 0}}, kRedInk, 3});
  figure.lines.push_back({{{-6, -2, 1}, {-4, 2, 1}, {4, 2, -1}, {6, -2, -1}}, kBlueInk, 3});
  figure.markers = {{{0, 0, 2}, kBlueInk}, {{2, 0, -2}, kBlueInk}};
  const VectorPicture picture = draw_figure(figure, head_on());
  EXPECT_EQ(color_on_top(picture, {50, 100}), (Pixel{0, 0, 255}));
  EXPECT_EQ(color_on_top(picture, {150, 100}), (Pixel{255, 0, 0}));
  EXPECT_EQ(color_on_top(picture, {100, 100}), (Pixel{0, 0, 255}));
  EXPECT_EQ(color_on_top(picture, {120, 100}), (Pixel{255, 0, 0}));
}

TEST(Figure, FacesHideMarkersAndLabelsWhollyOrInPart) {
  Figure figure;
  add_square(figure.mesh, 3, 0);
  figure.markers = {{{0, 0, -2}}, {{1, 1, 0}}, {{3, -2, -2}, kRedInk, 10}};
  figure.labels = {{{0, 0, -2}, "behind"},
                   {{0, 0, 0}, "on"},
                   {{-4, 0, -2}, "partly"},
                   {.position = {0, 1, -2}, .text = "top", .on_top = true}};
  const VectorPicture picture = draw_figure(figure, head_on());
  EXPECT_THAT(picture.texts, testing::UnorderedElementsAre("on", "partly", "top"));
  EXPECT_EQ(std::ranges::count(picture.shapes, ShapeKind::kDisc, &VectorShape::kind), 1);
  EXPECT_EQ(kinds_at(picture, {110, 90}).back(), ShapeKind::kDisc);
  EXPECT_EQ(sources_at(picture, {132, 120}), Sources{2});
  EXPECT_EQ(sources_at(picture, {128, 120}), Sources{0});
  for (const VectorShape& shape : picture.shapes) {
    if (shape.kind != ShapeKind::kText) continue;
    EXPECT_EQ(shape.path_count > 1, shape.source == 2);
    EXPECT_EQ(winding_at(picture, shape, {65, 95}) != 0, shape.source == 2);
    EXPECT_EQ(winding_at(picture, shape, {75, 95}), 0);
  }
}

TEST(Figure, AMarkerIsWholeOnASlopeButNotBehindOne) {
  Figure figure;
  figure.mesh.add_face({{-2, -1, 5}, {2, -1, 5}, {2, 1, -5}, {-2, 1, -5}});
  figure.mesh.add_face({{5.1, -1, 6}, {5.3, -1, 9}, {5.3, 1, 9}, {5.1, 1, 6}});
  figure.markers = {{{0, 0, 0}, kRedInk, 10}, {{4.8, 0, 1}, kRedInk, 10}};
  const VectorPicture picture = draw_figure(figure, head_on());
  EXPECT_EQ(color_on_top(picture, {100, 104}), (Pixel{255, 0, 0}));
  EXPECT_EQ(color_on_top(picture, {150, 100}), (Pixel{255, 0, 0}));
  EXPECT_NE(color_on_top(picture, {152, 100}), (Pixel{255, 0, 0}));
}

TEST(Figure, GlassCoversAMarkerOrLabelWhoseMiddleIsBesideIt) {
  Mesh pane;
  add_square(pane, 3, 0);
  Figure figure{.markers = {{{3.5, 0, -4}, kRedInk, 30}, {{3.5, 2, 4}, kRedInk, 30}},
                .labels = {{{-4, 0, -2}, "behind"}}};
  figure.add(pane, std::array{Color{0, 0, 1, 0.5F}});
  const VectorPicture picture = draw_figure(figure, head_on());
  EXPECT_EQ(kinds_at(picture, {125, 105}), (std::vector{ShapeKind::kDisc, ShapeKind::kFill}));
  EXPECT_EQ(kinds_at(picture, {125, 75}), (std::vector{ShapeKind::kFill, ShapeKind::kDisc}));
  EXPECT_LT(std::ranges::find(picture.shapes, ShapeKind::kText, &VectorShape::kind),
            std::ranges::find(picture.shapes, ShapeKind::kFill, &VectorShape::kind));
}

TEST(Figure, AWideLineEndsWhereItGoesBehindAFace) {
  Mesh pane;
  add_square(pane, 3, 0);
  for (const float alpha : {1.0F, 0.5F}) {
    Figure figure{.lines = {{{{-8, 0, -4}, {8, 0, -4}}, kRedInk, 20}, {{{-8, 6, 0}, {8, 6, 0}}, kRedInk, 20}}};
    figure.add(pane, std::array{Color{0, 0, 1, alpha}});
    const VectorPicture picture = draw_figure(figure, head_on());
    EXPECT_EQ(kinds_at(picture, {68, 101}), std::vector{ShapeKind::kStroke});
    EXPECT_EQ(kinds_at(picture, {72, 101}).back(), ShapeKind::kFill);
    EXPECT_EQ(kinds_at(picture, {15, 40}), std::vector{ShapeKind::kStroke}) << "a whole line keeps its round ends";
  }
}

TEST(Figure, TranslucentLinesThatCrossAreEachBlendedOnce) {
  const Figure figure{
      .lines = {{{{-8, 0, -1}, {8, 0, 1}}, {1, 0, 0, 0.4F}, 14}, {{{-8, 0.2, 1}, {8, -0.2, -1}}, {0, 0, 1, 0.4F}, 14}}};
  const VectorPicture picture = draw_figure(figure, head_on());
  for (int x = 25; x < 175; ++x)
    EXPECT_THAT(sources_at(picture, {x + 0.37, 101}), testing::UnorderedElementsAre(0, 1)) << x;
  EXPECT_THAT(encode_svg(picture), testing::HasSubstr(R"(stroke-linecap="butt")"));
}

TEST(Figure, AVastFloorDoesNotBringOutHiddenEdges) {
  const FigureOptions options{.camera = {Vec3{9, 7, 8}, Vec3{}, 30}, .width = 200, .height = 200, .hidden_line = true};
  Figure figure{cube_of_triangles()};
  const double alone = stroked_length(draw_figure(figure, options));
  add_square(figure.mesh, 1e5, -2);
  EXPECT_NEAR(stroked_length(draw_figure(figure, options)), alone, 10);
}

TEST(Figure, ManySliversHideJustWhatRaysSay) {
  constexpr int kSides = 150;
  const auto rim = [](int i, double y) {
    return Vec3{std::cos(2 * std::numbers::pi * (i % kSides) / kSides), y,
                std::sin(2 * std::numbers::pi * (i % kSides) / kSides)};
  };
  Dice dice(3);
  Figure figure;
  for (int i = 0; i < kSides; ++i) {
    figure.mesh.add_face({rim(i, -1), rim(i + 1, -1), rim(i, 0.9)});
    make_glow(figure.mesh, dice.color());
    if (i % 10 == 0 || i == kSides - 1) continue;
    figure.mesh.add_face({rim(0, 1), rim(i, 1), rim(i + 1, 1)});
    make_glow(figure.mesh, dice.color());
  }
  const VectorPicture picture =
      draw_figure(figure, {.camera = {Vec3{2, 4, 2}, Vec3{}, 30}, .width = 300, .height = 300});
  EXPECT_GT(expect_same_faces_as_rays(figure.mesh, picture, dice), 0);
}

TEST(Figure, AddKeepsAMaterialsNameAndBothItsSides) {
  Mesh away;
  away.add_face({{0, 0, 0}, {0, 4, 0}, {4, 0, 0}});
  away.materials = {{.name = "leaf", .double_sided = true}};
  away.face_materials = {0};
  Figure figure;
  figure.add(away, std::array{kRedInk});
  FigureOptions options = head_on();
  options.cull_back_faces = true;
  const VectorPicture picture = draw_figure(figure, options);
  EXPECT_EQ(color_on_top(picture, {110, 90}), (Pixel{255, 0, 0}));
  EXPECT_THAT(picture.texts, testing::ElementsAre("leaf"));
}

TEST(Figure, AsksWhetherToStopWhileItOrdersADeepStack) {
  Mesh stack;
  for (int i = 0; i < 400; ++i) add_square(stack, 3, i / 200.0);
  Figure figure;
  figure.add(stack, std::array{Color{0, 0, 1, 0.1F}});
  int asked = 0;
  const auto count = [&](std::string_view /*stage*/, double done) {
    asked += done > 0.79 && done < 0.81 ? 1 : 0;
    return asked < 5;
  };
  EXPECT_THROW(static_cast<void>(draw_figure(figure, head_on(), {.on_progress = count})), Cancelled);
}

TEST(Figure, FramesLinesAloneAndDrawsNothingAtAll) {
  const VectorPicture picture = draw_figure({.lines = {{{{0, 0, 0}, {1, 2, 3}, {5, 0, 0}}}}, .markers = {{{9, 9, 9}}}});
  ASSERT_EQ(picture.points.size(), 4U);
  for (const Vec2& point : picture.points) EXPECT_TRUE(point.x > 0 && point.x < 1280 && point.y > 0 && point.y < 800);
  EXPECT_EQ(draw_figure({.markers = {{{1, 2, 3}}}}).shapes.size(), 1U);
  EXPECT_TRUE(draw_figure({}, {.hidden_line = true}).shapes.empty());
}

TEST(Figure, AddKeepsEachMeshsColours) {
  Mesh two;
  two.add_face({{-4, 0, 0}, {-2, 0, 0}, {-3, 2, 0}});
  two.add_face({{2, 0, 0}, {4, 0, 0}, {3, 2, 0}});
  Mesh glowing;
  add_square(glowing, 1, 0);
  make_glow(glowing, {0, 1, 0});
  Figure figure;
  figure.add(glowing);
  figure.add(two, std::array{kRedInk, kBlueInk});
  const VectorPicture picture = draw_figure(figure, head_on());
  EXPECT_EQ(color_on_top(picture, {70, 95}), (Pixel{255, 0, 0}));
  EXPECT_EQ(color_on_top(picture, {130, 95}), (Pixel{0, 0, 255}));
  EXPECT_EQ(color_on_top(picture, {101, 95}), (Pixel{0, 255, 0}));
  EXPECT_THROW(figure.add(two, std::array{kRedInk, kRedInk, kRedInk}), Error);
}

TEST(Figure, NamesTheItemThatIsWrong) {
  const double nan = std::nan("");
  const auto refusal = [](const Figure& figure, const FigureOptions& options = {}) {
    return error_from([&] { return draw_figure(figure, options); });
  };
  using testing::StartsWith;
  EXPECT_THAT(refusal({.lines = {{}, {{{0, 0, 0}, {nan, 0, 0}}}}}), StartsWith("lines[1]: point 1 "));
  EXPECT_THAT(refusal({.markers = {{{}, kRedInk, -1}}}), StartsWith("markers[0]: its diameter"));
  EXPECT_THAT(refusal({.labels = {{.position = {}, .offset = {nan, 0}}}}), StartsWith("labels[0]: its offset"));
  EXPECT_THAT(refusal({}, {.width = 0}), StartsWith("cannot draw 0x800"));
  EXPECT_THAT(refusal({}, {.crease_angle = nan}), StartsWith("the crease angle"));
}

TEST(Figure, CanBeCancelled) {
  const Context stop{.on_progress = [](std::string_view /*stage*/, double done) { return done < 0.5; }};
  EXPECT_THROW(static_cast<void>(draw_figure({cube_of_triangles()}, {}, stop)), Cancelled);
}

TEST(Figure, IsTheSameOnAnyThreadsAndSurvivesOddCameras) {
  Dice dice(9);
  Figure figure{example("house.obj")};
  figure.add(random_triangles(dice, 30));
  figure.lines.push_back({{{0, 0, 0}, {0, 0, 0}, {9, 3, 9}}, kRedInk});
  figure.labels.push_back({{1, 1, 1}, "a"});
  const FigureOptions options{.camera = {Vec3{18, 12, 22}, Vec3{6, 0, 5}}, .edges = Edges::kFeatures};
  EXPECT_EQ(encode_svg(draw_figure(figure, options, {.threads = 1})), encode_svg(draw_figure(figure, options)));
  for (const Camera& camera : {Camera{Vec3{}, Vec3{9, 3, 9}, 179.999}, Camera{Vec3{1e9, 0, 0}, Vec3{}, 1e-7},
                               Camera{Vec3{1, 1, 1}, Vec3{}, 1e-300}}) {
    const VectorPicture picture =
        draw_figure(figure, {.camera = camera, .width = 64, .height = 64, .edges = Edges::kAll});
    for (const Vec2& point : picture.points) ASSERT_LT(length(point), 1e6);
  }
}

}  // namespace
}  // namespace partita::test
