#include "partita/svg.h"

#include <gmock/gmock.h>

#include <map>

#include "draw/scenes.h"
#include "draw/xml.h"

namespace partita::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

Tree first_tree(const std::vector<Wall>& walls, TreeKind kind = TreeKind::kNode) {
  return build_tree(walls, {.kind = kind, .strategy = Strategy::kFirst});
}

Tree lesson_tree() { return first_tree(read_walls(source_path("examples/lesson.walls"))); }

TEST(MapSvg, NumbersTheLessonWallsInPaintingOrder) {
  const Elements map = parse(map_svg(lesson_tree(), {.eye = Vec2{1, 5}, .area = Rectangle{{0, 0}, {8, 8}}}));
  EXPECT_EQ(std::ranges::count(map, "polygon", &Element::tag), 11);
  const Elements names = having(map, "class", "name");
  std::vector<std::string> order(names.size());
  for (const Element& number : having(map, "class", "order")) {
    const auto distance = [&](const Element& name) { return length(name.place() - number.place()); };
    order.at(std::stoul(number.text) - 1) = std::ranges::min(names, {}, distance).text;
  }
  EXPECT_THAT(order, ElementsAre("i", "h", "c1", "j", "g", "a", "b", "f", "c2", "d", "e"));
}

TEST(MapSvg, DropsLabelsFromACrowdedMap) {
  Dice dice(1);
  std::vector<Wall> walls;
  for (int i = 0; i < 3000; ++i) {
    const Vec3 start = dice.point(100);
    const Vec3 end = start + dice.point(5);
    walls.push_back({{start.x, start.y}, {end.x, end.y}});
  }
  const Tree tree = build_tree(walls);
  const Elements names = having(parse(map_svg(tree, {.width = 1600, .height = 1600})), "class", "name");
  EXPECT_GT(names.size(), 10);
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t k = 0; k < i; ++k) ASSERT_GE(length(names[i].place() - names[k].place()), 9);
  }
  EXPECT_THAT(error_from([&] { return diagram_svg(tree); }), HasSubstr("at most 255"));
}

TEST(MapSvg, RefusesWhatItCannotDraw) {
  EXPECT_THAT(error_from([] { return map_svg(build_tree(example("planks.obj"))); }), HasSubstr("2D"));
  EXPECT_THAT(error_from([] { return map_svg(lesson_tree(), {.width = 0}); }), HasSubstr("from 64"));
  EXPECT_THAT(error_from([] { return map_svg(lesson_tree(), {.area = Rectangle{}}); }), HasSubstr("area"));
  EXPECT_THAT(error_from([] { return map_svg(lesson_tree(), {.eye = Vec2{NAN, 0}}); }), HasSubstr("finite"));
  EXPECT_THAT(error_from([] { return render(lesson_tree()); }), HasSubstr("SVG"));
}

TEST(DiagramSvg, ShowsEveryNodeAndLabelsItsEdges) {
  const Elements diagram = parse(diagram_svg(lesson_tree()));
  EXPECT_THAT(texts_of(having(diagram, "class", "node")),
              UnorderedElementsAre("a, b", "c1", "c2", "d", "e", "f", "g", "h", "i", "j"));
  EXPECT_EQ(std::ranges::count(diagram, "front", &Element::text), 10);
  EXPECT_EQ(std::ranges::count(diagram, "back", &Element::text), 10);
  const Tree crossing = build_tree(example("scenes/crossing.obj"), {.strategy = Strategy::kFirst});
  EXPECT_THAT(texts_of(having(parse(diagram_svg(crossing)), "class", "node")), UnorderedElementsAre("P", "Q1", "Q2"));
  EXPECT_THAT(texts_of(parse(diagram_svg(first_tree({})))), Contains("L0"));
}

TEST(DiagramSvg, ShowsSolidLeavesLeafContentsAndSeparators) {
  const std::vector<Wall> room{{{4, 4}, {4, 8}, "b"}, {{4, 8}, {0, 8}, "a"}, {{0, 8}, {0, 0}, "f"},
                               {{8, 4}, {4, 4}, "c"}, {{8, 0}, {8, 4}, "d"}, {{0, 0}, {8, 0}, "e"}};
  const Elements diagram = parse(diagram_svg(first_tree(room, TreeKind::kSolidLeaf)));
  EXPECT_EQ(std::ranges::count(diagram, "solid", &Element::text), 6);
  EXPECT_THAT(texts_of(diagram), Contains("c, d, e2"));
  EXPECT_THAT(texts_of(diagram), Contains("on b"));

  const std::vector<Wall> apart{{{0, 0}, {2, 0}}, {{4, -1}, {4, 2}}};
  const Tree separated = build_tree(apart, {.separators = {Plane{{1, 0, 0}, -3}}});
  EXPECT_THAT(texts_of(having(parse(diagram_svg(separated)), "class", "node")),
              UnorderedElementsAre("separator", "a", "b"));
}

TEST(Svg, NamesStayTextWhateverBytesTheyHold) {
  const auto shown_as = [](const std::string& name) {
    return having(parse(diagram_svg(first_tree({{{0, 0}, {1, 0}, name}}))), "class", "node").at(0).text;
  };
  for (const char* name : {"</text><script/>", "a&amp;b]]>\"'", "{0} %s <!--", "mur é 壁"})
    EXPECT_EQ(shown_as(name), name);
  EXPECT_EQ(shown_as(std::string("a\0\x1b\xff\xef\xbf\xbf\xe5", 8)), "a\ufffd\ufffd\ufffd\ufffd\ufffd");
  EXPECT_EQ(shown_as(std::string(5000, 'x')), "xxxxxxxxxxxxxxxxxxxxxxxxxxx\u2026");
  std::mt19937 engine(1);
  for (int i = 0; i < 200; ++i) {
    std::string name(1 + engine() % 150, ' ');
    std::ranges::generate(name, [&] { return static_cast<char>(engine()); });
    EXPECT_FALSE(shown_as(name).empty());
  }
}

}  // namespace
}  // namespace partita::test
