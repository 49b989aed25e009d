#include "formats/quake/map.h"

#include <sstream>

#include "samples.h"

namespace partita::quake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kSmallMap = R"(// Game: Quake
{
"classname"	"worldspawn"
"//a key" "//0.5 1"
{ // brush 0
( 1 2 3 ) ( 4 5 6 ) ( 7 8 -2.22045e-16 ) {Fence 10 11 90 0.5 -2
(0 0 +1)(.5 0 0)(0 12345678901 0) *water [ 1 0 0 8 ] [0 -1 0 9] 45 1 2 0 134217728 0
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) {FENCE 0 0 0 1 1 //TX1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) "old brick" 0 0 0 1 1//TX2
}
"message" ""
}
; a comment
{"classname" "light" "light" "1" "light" "2"}
)";

Map map_of(std::string_view text) { return parse_map("a.map", buffer_of(text)); }

std::string map_error(std::string_view text) {
  return test::error_from([&] { return map_of(text); });
}

void expect_small_map(const Map& map) {
  ASSERT_EQ(map.entities.size(), 2);
  EXPECT_THAT(map.entities[0].pairs, ElementsAre(KeyValue{"classname", "worldspawn"}, KeyValue{"//a key", "//0.5 1"},
                                                 KeyValue{"message", ""}));
  EXPECT_EQ(map.entities[1].line, 14);
  EXPECT_EQ(map.entities[1].value_of("light"), "2");
  EXPECT_EQ(map.entities[1].value_of("style"), "");
  EXPECT_TRUE(map.brushes_of(map.entities[1]).empty());
  EXPECT_THAT(map.textures, ElementsAre("{Fence", "*water", "old brick"));

  ASSERT_EQ(map.brushes_of(map.entities[0]).size(), 1);
  EXPECT_EQ(map.brushes[0].line, 5);
  const std::span<const MapFace> faces = map.faces_of(map.brushes[0]);
  ASSERT_EQ(faces.size(), 4);
  const auto placement = [](const MapFace& face) {
    return std::tuple(face.line, face.texture, face.projection, face.offset, face.angle, face.scale);
  };
  EXPECT_THAT(faces[0].points, ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}, Vec3{7, 8, -2.22045e-16}));
  EXPECT_EQ(placement(faces[0]), std::tuple(6U, 0U, Projection::kStandard, Vec2{10, 11}, 90.0, Vec2{0.5, -2}));
  EXPECT_THAT(faces[1].points, ElementsAre(Vec3{0, 0, 1}, Vec3{0.5, 0, 0}, Vec3{0, 12345678901, 0}));
  EXPECT_THAT(faces[1].axes, ElementsAre(Vec3{1, 0, 0}, Vec3{0, -1, 0}));
  EXPECT_EQ(placement(faces[1]), std::tuple(7U, 1U, Projection::kValve220, Vec2{8, 9}, 45.0, Vec2{1, 2}));
  EXPECT_EQ(placement(faces[2]), std::tuple(8U, 0U, Projection::kQuark1, Vec2{}, 0.0, Vec2{1, 1}));
  EXPECT_EQ(faces[3].projection, Projection::kQuark2);
}

TEST(QuakeMap, ReadsEveryKindOfFaceWithAnyLineEnds) {
  for (const std::string_view line_end : {"\n", "\r\n", "\r", " \t\n"}) {
    std::string text = line_end.size() == 2 ? "\xef\xbb\xbf" : "";
    for (const char& letter : kSmallMap) text += letter == '\n' ? line_end : std::string_view(&letter, 1);
    expect_small_map(map_of(text));
  }
}

TEST(QuakeMap, TakesALineEndBetweenPoints) {
  const Map map = map_of("{{\n( 1 2 3 ) // first\n( 4 5 6 )\n( 7 8 9 ) a 0 0 0 1 1\n}}");
  ASSERT_EQ(map.faces.size(), 1);
  EXPECT_THAT(map.faces[0].points, ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}, Vec3{7, 8, 9}));
}

TEST(QuakeMap, HasRoomForTheShortestFaces) {
  std::string text = "{{";
  for (int i = 0; i < 1000; ++i) text += "(0 0 0)(0 0 0)(0 0 0)a 0 0 0 0 0\n";
  EXPECT_EQ(map_of(text + "}}").faces.size(), 1000);
}

TEST(QuakeMap, KeepsTheBytesOfValuesThroughTheEntityLump) {
  for (const std::string value : {R"(I:\Quake\new.wad)", R"(C:\wads\)", R"(say \"hi\")", R"(\"a\" or \"b\" )",
                                  R"(one\ntwo)", "one\ntwo", "\x80\xe1\x01 {}", " ; //"}) {
    for (const char* after : {"\n", " ", " // why\n"}) {
      const Map map = map_of(R"({"a" ")" + value + '"' + after + R"("b" "c"})");
      EXPECT_THAT(map.entities[0].pairs, ElementsAre(KeyValue{"a", value}, KeyValue{"b", "c"}));
      const std::string lump = format_entities(map.entities);
      EXPECT_EQ(lump, "{\n\"a\" \"" + value + "\"\n\"b\" \"c\"\n}\n");
      EXPECT_EQ(parse_entities("a.bsp", lump).at(0).pairs, map.entities[0].pairs);
    }
  }
  const Map map = map_of("{\"a\" \"one\r\ntwo\"\r\n}{}");
  EXPECT_EQ(map.entities[0].value_of("a"), "one\ntwo");
  EXPECT_EQ(map.entities[1].line, 3);
}

TEST(QuakeMap, RefusesWhatAnEntityLumpCannotHold) {
  const std::vector<Entity> entities{{}, {{{"message", "a \" b"}}}};
  EXPECT_THAT(test::error_from([&] { return format_entities(entities); }), HasSubstr("entity 1: the key \"message\""));
  EXPECT_THAT(test::error_from([] { return parse_entities("a.bsp", "{\n {"); }),
              HasSubstr("a.bsp: entities, line 2, column 2: expected a key"));
}

TEST(QuakeMap, NamesTheLineAndColumnOfAFault) {
  const std::string face = "{\n{\n( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) ";
  EXPECT_EQ(map_error(face + "a 0 0 0 1\n}}"), "a.map: line 3, column 40: expected a number, but the line ends");
  EXPECT_THAT(map_error(face + "a 0 0,5 0 1 1\n}}"), HasSubstr("line 3, column 35: \"0,5\" has a comma"));
  EXPECT_THAT(map_error(face + "a nan 0 0 1 1\n}}"), HasSubstr("column 33: \"nan\" is not a finite number"));
  EXPECT_THAT(map_error(face + "a 1.#INF 0 0 1 1\n}}"), HasSubstr("column 33: expected a number, found \"1.#INF\""));
  EXPECT_THAT(map_error(face + "a [ 1 0 0 0 0 ]"), HasSubstr("column 43: expected \"]\", found \"0\""));
  EXPECT_THAT(map_error(face + "\n}}"), HasSubstr("line 3, column 31: expected a texture's name"));
  EXPECT_THAT(map_error(face + "a 0 0 0 1 1\n"), HasSubstr("ends the brush of line 2, but the text ends"));
  EXPECT_THAT(map_error("{\n\"a\" \"b\n\"c\" \"d\"\n}"), HasSubstr("line 2, column 5: this quote is never closed"));
  EXPECT_THAT(map_error("{\n\"a\"\n\"c\" \"d\"\n}"), HasSubstr("line 2, column 4: expected a value in quotes"));
  EXPECT_THAT(map_error("{\n{\n brushDef\n{"), HasSubstr("line 3, column 2: \"brushDef\" is not supported"));
  EXPECT_THAT(map_error("{}}"), HasSubstr("line 1, column 3: expected \"{\" to start an entity"));
  EXPECT_THAT(map_error("// nothing"), HasSubstr("has no entities"));
}

TEST(QuakeMap, GivesOnlyErrorsForDamagedText) {
  expect_only_errors_from_damage(std::string(kSmallMap), [](Buffer<char> bytes) {
    const Map map = parse_map("a.map", std::move(bytes));
    for (const MapFace& face : map.faces) EXPECT_LT(face.texture, map.textures.size());
  });
}

void expect_face_as_on_line(const Map& map, const MapFace& face, const std::string& line) {
  std::istringstream stream(line);
  std::vector<double> numbers;
  std::string name;
  for (std::string word; stream >> word;) {
    if (word == "(" || word == ")" || word == "[" || word == "]") continue;
    if (numbers.size() == 9 && name.empty()) {
      name = word;
    } else {
      numbers.push_back(std::strtod(word.c_str(), nullptr));
    }
  }
  std::vector<double> read;
  for (const Vec3& point : face.points) read.insert(read.end(), {point.x, point.y, point.z});
  for (std::size_t i = 0; i < 2; ++i) {
    const Vec3 axis = face.axes[i];
    if (face.projection == Projection::kValve220) read.insert(read.end(), {axis.x, axis.y, axis.z});
    read.push_back(i == 0 ? face.offset.x : face.offset.y);
  }
  read.insert(read.end(), {face.angle, face.scale.x, face.scale.y});
  EXPECT_EQ(read, numbers) << line;
  EXPECT_STRCASEEQ(map.textures[face.texture].c_str(), name.c_str());
}

// Editors put each brace, pair and face on a line of its own, so a line's first letter tells what it is.
TEST(QuakeMap, AgreesWithALineByLineReadingOfRealMaps) {
  SKIP_WITHOUT(quake_corpus());
  for (const std::filesystem::path& path : corpus_files("", ".map")) {
    SCOPED_TRACE(path);
    const Map map = read_map(path);
    std::array<std::vector<std::uint32_t>, 2> openings;
    std::size_t depth = 0;
    std::size_t pairs = 0;
    std::size_t faces = 0;
    std::uint32_t number = 1;
    std::istringstream text(bytes_in(path));
    for (std::string line; std::getline(text, line); ++number) {
      line.erase(0, line.find_first_not_of(" \t"));
      if (line.starts_with('{')) openings.at(depth++).push_back(number);
      if (line.starts_with('}')) --depth;
      if (line.starts_with('"')) ++pairs;
      if (!line.starts_with('(')) continue;
      ASSERT_LT(faces, map.faces.size());
      ASSERT_EQ(map.faces[faces].line, number);
      if (faces % 7 == 0) expect_face_as_on_line(map, map.faces[faces], line);
      ++faces;
    }
    std::array<std::vector<std::uint32_t>, 2> lines;
    for (const Entity& entity : map.entities) {
      lines[0].push_back(entity.line);
      pairs -= entity.pairs.size();
      for (const Brush& brush : map.brushes_of(entity)) {
        lines[1].push_back(brush.line);
        faces -= brush.face_count;
      }
    }
    EXPECT_EQ(lines, openings);
    EXPECT_EQ(pairs, 0);
    EXPECT_EQ(faces, 0);
  }
}

}  // namespace
}  // namespace partita::quake
