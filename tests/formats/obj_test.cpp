#include <fmt/format.h>

#include "formats/mesh_checks.h"

namespace partita::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Obj = MeshFileTest;

constexpr const char* kVertices = "v 0 0 0\nv 1.5 0 0\nv 0 100 0\n";

std::string as_utf16(std::string_view text, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char letter : text) bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return bytes;
}

TEST_F(Obj, ReadsTheSameTriangleHoweverItWasSaved) {
  const std::string clean = kVertices + "f 1 2 3\n"s;
  for (const std::string& text : {
           clean,
           "\xef\xbb\xbf" + clean,
           as_utf16(clean, false),
           as_utf16(clean, true),
           "v 0 0 0\r\nv 1.5 0 0\r\nv 0 100 0\r\nf 1 2 3"s,
           "v 0 0 0\rv 1.5 0 0\rv 0 100 0\rf 1 2 3\r"s,
           "  V\t-0 +0. .0 1\nv +15e-1 0 0 # note\nv 0 1E2 0\n\nF +1 2 3#note\n"s,
           "# C:\\models\\\nv 0 0 \\\r\n 0\nv 1.5 0 0\nv 0 100 0\nf 1 \\\n2 \\ \n3\n"s,
           kVertices + "l 1 2\np 1\ns off\nf -3 -2 -1\nv 9 9 9\n"s,
           kVertices + "f 1/ 2// 3/1/1\n"s,
           "f 1 2 3\n"s + kVertices,
       }) {
    EXPECT_EQ(corner_points(read("mod\xc3\xa8le.OBJ", text)), (Points{{0, 0, 0}, {1.5, 0, 0}, {0, 100, 0}})) << text;
  }
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(Obj, NamesTheLineAndCauseOfAFault) {
  for (const auto& [line, message] : std::map<std::string, std::string>{
           {"v 1,5 0 0", "line 4: \"1,5\" has a decimal comma"},
           {"v 1,2,3", "line 4: \"1,2,3\" is not a number; put spaces"},
           {"v 0 nan 0", "line 4: \"nan\" is not a finite number"},
           {"v 0 0 1e999", "line 4: \"1e999\" is not a finite number"},
           {"v 0 0 1.#INF", "line 4: \"1.#INF\" is not a finite number"},
           {"v 0 0 +-1", "line 4: expected a number"},
           {"vn 0 0 1e39", "line 4: \"1e39\" is too large"},
           {"v 0 0", "line 4: expected a number, but the file ends"},
           {"f 1 2 \\\n4", "line 5: there is no vertex 4"},
           {"f 0 1 2", "line 4: there is no vertex 0"},
           {"f 1 2 -4", "line 4: there is no vertex -4"},
           {"f 1 2 18446744073709551619", "is too large"},
           {"vn 0 0 1\nf 1//1 2//1 3//2", "line 5: there is no normal 2"},
           {"f 1 2", "line 4: a face needs from 3"},
           {"f 1 2\0 3"s, "line 4: holds a zero byte"},
           {"l 1 2 3", "has no faces"},
       }) {
    EXPECT_THAT(error_of("a.obj", kVertices + line), testing::AllOf(HasSubstr("a.obj: "), HasSubstr(message)));
  }
}

TEST_F(Obj, GivesZeroForAnAttributeThatAFaceLacks) {
  const Mesh mesh = read("a.obj", kVertices + "vt 0.5\nvn 0 0 1\nf 1/1 2/1 3/-1\nf 1//1 2//1 3//1\n"s);
  EXPECT_EQ(mesh.texcoords, (std::vector<Vec2f>{{0.5, 0}, {0.5, 0}, {0.5, 0}, {}, {}, {}}));
  EXPECT_EQ(mesh.normals, (std::vector<Vec3f>{{}, {}, {}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}}));
}

TEST_F(Obj, TakesVertexColoursAsSrgbOnEitherScale) {
  for (const char* first : {"v 0 0 0 1 0.50196 0\n", "v 0 0 0 255 128 0\n"}) {
    EXPECT_THAT(read("a.obj", first + "v 1 0 0\nv 0 1 0\nf 1 2 3\n"s).colors,
                testing::Pointwise(IsNearColor(1e-4), std::vector<Color>{{1, 0.21586F, 0, 1}, {}, {}}));
  }
}

TEST_F(Obj, ReadsMaterialsFromEveryLibrary) {
  std::filesystem::create_directory(folder_ / "my parts");
  folder_.write("my parts/a.mtl",
                "newmtl Material #25\nKd 0.5 0.25 0\nd 0.5\nTr 0.9\nmap_Kd -s 2 2 1 -clamp on img\\a b.png\n");
  folder_.write("b.mtl", "newmtl lamp\r\nkd 0.5\r\nKe 3 2 1\r\nTr 0.25\r\n");
  const Mesh mesh = read("a.obj", "mtllib my parts\\a.mtl\nmtllib C:\\work\\b.mtl\n"s + kVertices +
                                      "f 1 2 3\nusemtl lamp # bright\nf 1 2 3\nusemtl Material #25\nf 1 2 3\n");
  EXPECT_THAT(mesh.materials, ElementsAre(Material{"Material #25", {0.5, 0.25, 0, 0.5}, {}, "my parts/img/a b.png"},
                                          Material{"lamp", {0.5, 0.5, 0.5, 0.75}, {3, 2, 1}}));
  EXPECT_THAT(mesh.face_materials, ElementsAre(kNone, 1, 0));
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(Obj, TakesAMaterialFromTheFirstLibraryThatHasIt) {
  folder_.write("a.mtl", "newmtl x\nKd 1 0 0\n");
  folder_.write("b.mtl", "newmtl x\nKd 0 1 0\n");
  const Mesh mesh = read("a.obj", "mtllib b.mtl a.mtl\nusemtl x\n"s + kVertices + "f 1 2 3\n");
  EXPECT_EQ(mesh.materials.at(mesh.face_materials.at(0)).color, (Color{0, 1, 0, 1}));
}

TEST_F(Obj, TakesTheNamesOfFilesInQuotes) {
  folder_.write("a b.mtl", "newmtl a\nmap_Kd \"c d.png\"\n");
  EXPECT_EQ(read("a.obj", "mtllib \"a b.mtl\"\n"s + kVertices + "f 1 2 3\n").materials.at(0).texture, "c d.png");
}

TEST_F(Obj, TellsAnImagesOptionsFromItsName) {
  for (const auto& [line, name] : std::map<std::string, std::string>{
           {"-s 2 3 1 01 wall.png", "01 wall.png"},
           {"-s 2 3 -mm 0 1 2024 wall.png", "2024 wall.png"},
           {"-s 2 3 -clamp on 1 a.png", "1 a.png"},
           {"-t 1 1 1 -s 2 3 e a.png", "e a.png"},
           {"-s 2 3 -wall.png", "-wall.png"},
           {"-s +2 3 7", "7"},
       }) {
    folder_.write("a.mtl", "newmtl a\nmap_Kd " + line + "\n");
    const Mesh mesh = read("a.obj", fmt::format("mtllib a.mtl\nusemtl a\nvt 1 1\n{}f 1/1 2/1 3/1\n", kVertices));
    EXPECT_EQ(mesh.materials.at(0).texture, name);
    EXPECT_EQ(mesh.texcoords.at(0), (Vec2f{2, 3})) << line;
  }
}

TEST_F(Obj, ReadsCieColoursAndWhatExportersMean) {
  folder_.write("a.mtl",
                "newmtl grey\nKd xyz 0.5\nTr 1.000000\nKe 1 1 1\nmap_Ke glow.png\n"
                "newmtl red\nKd xyz 0.4339 0.2126 0.0177\nmap_Ke glow.png\nKe 1 1 1\nnewmtl lamp\nKe 2\n");
  const std::vector<Material> all = read("a.obj", "mtllib a.mtl\n"s + kVertices + "f 1 2 3\n").materials;
  EXPECT_THAT((std::vector{all.at(0).color, all.at(1).color}),
              testing::Pointwise(IsNearColor(0.002), std::vector<Color>{{0.5, 0.5, 0.5, 1}, {1, 0, 0, 1}}));
  EXPECT_THAT((std::vector{all[0].emissive, all[1].emissive, all.at(2).emissive}),
              ElementsAre(Vec3f{}, Vec3f{}, Vec3f{2, 2, 2}));
}

TEST_F(Obj, ReadsNamesInWindows1252AndFindsFilesInAnyLetterCase) {
  folder_.write("küche.mtl", "newmtl Gr\xfcn \x80\nKd 0 1 0\nmap_Kd GR\xfcN.PNG\nnewmtl blåÿ\nKd 0 0 1\n");
  folder_.write("grün.png", "pixels");
  const Mesh mesh = read("a.obj",
                         "mtllib K\xfc"
                         "che.MTL\no \x8c\x9fuvre\xe9\nusemtl Grün €\n"s +
                             kVertices + "f 1 2 3\nusemtl bl\xe5\xff\nf 1 2 3\n");
  EXPECT_THAT(mesh.materials,
              ElementsAre(Material{"Grün €", {0, 1, 0, 1}, {}, "grün.png"}, Material{"blåÿ", {0, 0, 1, 1}}));
  EXPECT_THAT(mesh.face_materials, ElementsAre(0, 1));
  EXPECT_THAT(mesh.objects, ElementsAre("ŒŸuvreé"));
  EXPECT_THAT(warnings_, ElementsAre());
}

#ifdef __linux__
TEST_F(Obj, FindsFilesWhoseOwnNamesAreNotUtf8) {
  folder_.write("\xe9.mtl", "newmtl a\nmap_Kd \xe9.png\n");
  folder_.write("\xe9.png", "pixels");
  const Mesh mesh = read("a.obj", "mtllib \xe9.mtl\n"s + kVertices + "f 1 2 3\n");
  EXPECT_EQ(mesh.materials.at(0).texture, "\xe9.png");
  EXPECT_EQ(round_trip("b.obj", mesh).materials, mesh.materials);
}
#endif

TEST_F(Obj, RefusesAScaleThatOverflowsTextureCoordinates) {
  folder_.write("a.mtl", "newmtl a\nmap_Kd -s 3e38 a.png\n");
  EXPECT_THAT(error_of("a.obj", "mtllib a.mtl\nusemtl a\nvt 9 9\n"s + kVertices + "f 1/1 2/1 3/1\n"),
              HasSubstr("a.obj: material \"a\": the scale"));
}

TEST_F(Obj, WarnsOnceOfMissingLibraries) {
  const Mesh mesh = read("a.obj", "mtllib a.mtl\nmtllib b.mtl\nusemtl x\n"s + kVertices + "f 1 2 3\n");
  EXPECT_THAT(mesh.materials, ElementsAre(Material{"x"}));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("\"a.mtl\" is missing")));
}

TEST_F(Obj, WarnsOfAMaterialThatAnEmptyLibraryLacks) {
  folder_.write("a.mtl", "");
  read("a.obj", "mtllib a.mtl\nusemtl x\n"s + kVertices + "f 1 2 3\n");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("line 2: no library has the material \"x\"")));
}

TEST_F(Obj, TakesGroupsAsObjectsUnlessThereAreSeveralObjects) {
  const Mesh groups = read("a.obj", kVertices + "o all\ng a\nf 1 2 3\ng b\nf 1 2 3\ng a\nf 1 2 3\n"s);
  EXPECT_THAT(groups.objects, ElementsAre("a", "b"));
  EXPECT_THAT(groups.face_objects, ElementsAre(0, 1, 0));
  EXPECT_THAT(read("a.obj", kVertices + "o a\ng x\nf 1 2 3\no b\ng x\nf 1 2 3\n"s).objects, ElementsAre("a", "b"));
}

TEST_F(Obj, CarriesIndicesAndErrorsAcrossChunks) {
  std::string text;
  Points expected;
  for (int i = 0; i < 30000; ++i) {
    text += fmt::format("v {0} 0 0\nv {0} 1 0\nv {0} \\\n0 1\nf -3 -2 -1\n", i);
    const double x = i;
    expected.insert(expected.end(), {{x, 0, 0}, {x, 1, 0}, {x, 0, 1}});
  }
  EXPECT_TRUE(corner_points(read("a.obj", text)) == expected);
  EXPECT_THAT(error_of("a.obj", text + "v x\n" + text + "v y\n"), HasSubstr("line 150001: "));
}

TEST_F(Obj, KeepsEverythingThroughARoundTrip) {
  const Mesh mesh = random_painted_mesh(9000, {1e9, -1e-9, 0});
  const Mesh back = round_trip("two words.obj", mesh);
  EXPECT_TRUE(corner_points(back) == corner_points(mesh));
  EXPECT_EQ(back.face_starts, mesh.face_starts);
  EXPECT_EQ(back.normals, mesh.normals);
  EXPECT_EQ(back.texcoords, mesh.texcoords);
  EXPECT_THAT(back.colors, testing::Pointwise(IsNearColor(1e-6), mesh.colors));
  EXPECT_EQ(back.materials, mesh.materials);
  EXPECT_EQ(back.face_materials, mesh.face_materials);
  EXPECT_EQ(back.objects, mesh.objects);
  EXPECT_EQ(back.face_objects, mesh.face_objects);
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(Obj, KeepsOddAndEqualNamesApartAndOutOfTheGeometry) {
  Mesh mesh;
  mesh.objects = {"a\nf 1 2 3", "b\\", "", "", "c # d", "c # e", "\xff\xc3", "same", "same", "same_2", "(null)"};
  for (const std::string& name : mesh.objects) {
    mesh.face_objects.push_back(static_cast<std::uint32_t>(mesh.materials.size()));
    mesh.materials.push_back({.name = name, .texture = "x\nnewmtl y"});
    mesh.add_face({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  }
  mesh.face_materials = mesh.face_objects;
  const Mesh back = round_trip("a.obj", mesh);
  EXPECT_EQ(back.face_objects, mesh.face_objects);
  EXPECT_EQ(back.face_materials, mesh.face_materials);
  EXPECT_EQ(back.materials.size(), mesh.materials.size());
}

}  // namespace
}  // namespace partita::test
