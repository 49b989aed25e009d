#include "formats/mesh_checks.h"

namespace partita::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using Stl = MeshFileTest;
using Ply = MeshFileTest;
using Off = MeshFileTest;

constexpr const char* kFacet =
    "facet normal nan nan nan\nouter loop\nvertex 0 0 0\nvertex 0.1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";
constexpr const char* kPlyXyz = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
constexpr const char* kPlyFace = "element face 1\nproperty list uchar int vertex_indices\nend_header\n";

Points unit_triangle() { return {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}; }

TEST_F(Stl, WeldsSolidsAndKeepsTheirNamesAndDoubles) {
  const Mesh mesh =
      read("a.stl", "solid left arm\n"s + kFacet + "endsolid left arm\nsolid none\nendsolid\n" +
                        "SOLID\nFACET NORMAL 0 0 0 OUTER LOOP VERTEX -0 0 0 VERTEX 0 1 0 VERTEX 0.1 0 0 " +
                        "ENDLOOP ENDFACET ENDSOLID");
  EXPECT_EQ(mesh.positions, (Points{{0, 0, 0}, {0.1, 0, 0}, {0, 1, 0}}));
  EXPECT_THAT(mesh.corners, ElementsAre(0, 1, 2, 0, 2, 1));
  EXPECT_THAT(mesh.objects, ElementsAre("left arm", "solid 2"));
  EXPECT_THAT(mesh.face_objects, ElementsAre(0, 1));
}

TEST_F(Stl, ReadsANameInWindows1252) {
  EXPECT_THAT(read("a.stl", "solid T\xfcr\n"s + kFacet + "endsolid").objects, ElementsAre("Tür"));
}

TEST_F(Stl, SaysWhenAFileIsCutOff) {
  EXPECT_THAT(error_of("a.stl", "solid\n"s + kFacet), HasSubstr(R"(line 8: expected "facet" or "endsolid")"));
  std::string binary = "solid";
  binary.resize(84 + 50);
  binary[83] = '\x7f';
  EXPECT_THAT(error_of("a.stl", binary), HasSubstr("byte 80: the header counts 2130706432 triangles"));
}

TEST_F(Stl, ReadsFacetColoursInBothConventions) {
  std::string bytes(84 + 50, '\0');
  bytes[80] = 1;
  bytes.replace(132, 2, "\x1f\x80");
  EXPECT_EQ(read("a.stl", bytes).colors.at(2), (Color{0, 0, 1, 1}));
  bytes.replace(0, 6, "COLOR=").back() = 0;
  EXPECT_EQ(read("a.stl", bytes).colors.at(2), (Color{1, 0, 0, 1}));
}

TEST_F(Stl, WritesTrianglesInOrderAndWarnsWhenFloatsAreTooCoarse) {
  const Mesh mesh = random_painted_mesh(20);
  EXPECT_THAT(corner_points(round_trip("a.stl", mesh)),
              Pointwise(IsNearVector(2e-7), corner_points(triangulate(mesh))));
  EXPECT_THAT(warnings_, ElementsAre());
  write_mesh(folder_ / "a.stl", random_painted_mesh(20, {1e5, 0, 0}), context_);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("far from the origin")));
}

TEST_F(Ply, FindsItsPropertiesAmongUnknownOnesInAnyOrder) {
  const Mesh mesh =
      read("a.ply",
           "ply\r\nformat ascii 1.0\r\ncomment end_header comes later\r\n"
           "element face 1\r\nproperty list uint8 float texcoord\r\nproperty list uint8 int32 vertex_index\r\n"
           "property uchar red\r\nproperty uchar green\r\nproperty uchar blue\r\n"
           "element edge 1\r\nproperty list uchar int x\r\nelement vertex 3\r\nproperty float quality\r\n"
           "property double z\r\nproperty double y\r\nproperty double x\r\nend_header\r\n"
           "6 0 0 1 0 0 0.5 3 0 1 2 255 128 0\r\n2 7 7\r\nnan 0 0 0\r\n5 0 0 1\r\n5 0 1 0");
  EXPECT_EQ(corner_points(mesh), unit_triangle());
  EXPECT_EQ(mesh.texcoords, (std::vector<Vec2f>{{0, 0}, {1, 0}, {0, 0.5}}));
  EXPECT_THAT(mesh.colors, Pointwise(IsNearColor(1e-4), std::vector<Color>(3, {1, 0.21586F, 0, 1})));
}

TEST_F(Ply, StartsBinaryDataAfterExactlyOneLineEnding) {
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    std::string bytes;
    for (const char* line :
         {"ply", "format binary_big_endian 1.0", "element vertex 3", "property char x", "property char y",
          "property short z", "element face 1", "property list char char vertex_indices", "end_header"}) {
      bytes += line + ending;
    }
    EXPECT_EQ(corner_points(read("a.ply", bytes + "\n\r\1\0"s + "\1\0\0\0"s + "\0\xff\0\0"s + "\3\0\1\2"s)),
              (Points{{10, 13, 256}, {1, 0, 0}, {0, -1, 0}}));
  }
}

TEST_F(Ply, TurnsStripsIntoTrianglesOfOneWinding) {
  const Mesh mesh = read("a.ply", "ply\nformat ascii 1.0\n"s + kPlyXyz +
                                      "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
                                      "0 0 0\n1 0 0\n0 1 0\n8 0 1 2 0 -1 2 1 0\n");
  EXPECT_THAT(mesh.corners, ElementsAre(0, 1, 2, 2, 1, 0, 2, 1, 0));
}

TEST_F(Ply, PassesOverPointsLinesAndTheJointsOfStrips) {
  const Mesh mesh = read("a.ply", "ply\nformat ascii 1.0\nobj_info 1\n"s + kPlyXyz +
                                      "element face 3\nproperty list uchar int vertex_indices\n"
                                      "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
                                      "0 0 0\n1 0 0\n0 1 0\n0\n1 0\n2 0 1\n6 0 1 2 2 1 0\n");
  EXPECT_THAT(mesh.corners, ElementsAre(0, 1, 2, 1, 2, 0));
}

TEST_F(Ply, GivesEachFaceTheImageOfItsNumber) {
  const Mesh mesh =
      read("a.ply", "ply\nformat ascii 1.0\ncomment TextureFile a b.png\ncomment TextureFile \xe9.png\n"s + kPlyXyz +
                        "element face 3\nproperty list uchar int vertex_indices\n"
                        "property int texnumber\nend_header\n"
                        "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 1\n3 0 1 2 -1\n3 0 1 2 0\n");
  EXPECT_THAT(mesh.face_materials, ElementsAre(1, kNone, 0));
  EXPECT_EQ(mesh.materials.at(0).texture, "a b.png");
  EXPECT_EQ(mesh.materials.at(1).texture, "é.png");
}

TEST_F(Ply, NamesTheImageOnlyIfEveryFaceHasIt) {
  const Mesh back = round_trip("a.ply", random_painted_mesh(1));
  EXPECT_EQ(back.materials.at(back.face_materials.at(0)).texture, "maps/red brick.png");
  EXPECT_THAT(round_trip("a.ply", random_painted_mesh(2)).materials, ElementsAre());
}

TEST_F(Ply, NamesThePlaceAndCauseOfAFault) {
  const std::string text = "ply\nformat ascii 1.0\n"s + kPlyXyz;
  const std::string rows = "0 0 0\n1 0 0\n0 1 0\n";
  const std::string binary = "ply\nformat binary_little_endian 1.0\n"s + kPlyXyz + kPlyFace;
  EXPECT_THAT(error_of("a.ply", text + "end_header\n" + rows), HasSubstr("has no faces"));
  EXPECT_THAT(error_of("a.ply", text + kPlyFace + rows + "3 0 1 3\n"), HasSubstr("line 13: there is no vertex 3"));
  EXPECT_THAT(error_of("a.ply", text + kPlyFace + rows + "3 0 1 2\n3 0 1 2\n"), HasSubstr("line 14: the file goes on"));
  EXPECT_THAT(error_of("a.ply", binary + "short"), HasSubstr("too short for its 3 \"vertex\" elements"));
  EXPECT_THAT(error_of("a.ply", binary + std::string(49, '\xff')), HasSubstr("is not a finite number"));
}

TEST_F(Ply, KeepsPolygonsAndDoublesAndBakesMaterialColours) {
  Mesh mesh = random_painted_mesh(30, {1e9, 0, 0});
  mesh.colors.clear();
  const Mesh back = round_trip("a.ply", mesh);
  EXPECT_EQ(corner_points(back), corner_points(mesh));
  EXPECT_EQ(back.face_starts, mesh.face_starts);
  EXPECT_EQ(back.normals, mesh.normals);
  EXPECT_EQ(back.texcoords, mesh.texcoords);
  EXPECT_THAT((std::vector{back.colors.at(0), back.colors.at(3), back.colors.at(7)}),
              Pointwise(IsNearColor(0.005), std::vector{mesh.materials[0].color, mesh.materials[1].color, Color{}}));
}

TEST_F(Ply, WritesAFaceOfMoreThan255Corners) {
  Mesh mesh;
  for (std::uint32_t i = 0; i < 300; ++i) {
    mesh.positions.push_back({std::cos(i * 0.02), std::sin(i * 0.02), 0});
    mesh.corners.push_back(i);
  }
  mesh.end_face();
  EXPECT_EQ(corner_points(round_trip("a.ply", mesh)), mesh.positions);
  EXPECT_THAT(contents_of(folder_ / "a.ply"), HasSubstr("list int uint"));
}

TEST_F(Off, TakesEveryFormOfHeader) {
  for (const char* header :
       {"OFF\n3 1 0\n", "# made by hand\n\nOFF # keyword\n3 1\n", "3 1 99\n", "OFF3 1 0\n", "off 3 1 0\n"}) {
    EXPECT_EQ(corner_points(read("a.off", header + "0 0 0\n\n1 0 0\n0 1 0\n3 0 1 2 7"s)), unit_triangle()) << header;
  }
}

TEST_F(Off, ReadsWhatTrailsVerticesAndFaces) {
  const Mesh full = read("a.off", "STCNOFF\n1 1 0\n0 0 0  0 0 1  255 0 0 51  0.5 1\n3 0 0 0\n");
  EXPECT_EQ(full.normals.at(0), (Vec3f{0, 0, 1}));
  EXPECT_EQ(full.colors.at(0), (Color{1, 0, 0, 0.2F}));
  EXPECT_EQ(full.texcoords.at(0), (Vec2f{0.5, 1}));
  const Mesh faces = read("a.off", "OFF\n1 2 0\n0 0 0\n3 0 0 0\n3 0 0 0 0.0 1.0 0.0\n");
  EXPECT_EQ(faces.colors.at(2), Color{});
  EXPECT_EQ(faces.colors.at(3), (Color{0, 1, 0, 1}));
}

TEST_F(Off, PassesOverPointsAndLines) {
  const Mesh mesh = read("a.off", "OFF\n2 4 0\n0 0 0\n1 0 0\n2 0 1 255 0 0\n3 0 1 0 0 255 0\n1 0\n1 1");
  EXPECT_THAT(mesh.corners, testing::ElementsAre(0, 1, 0));
  EXPECT_EQ(mesh.colors, std::vector<Color>(3, {0, 1, 0, 1}));
}

TEST_F(Off, NamesTheLineAndCauseOfAFault) {
  EXPECT_THAT(error_of("a.off", "OFF\n99999999999 1 0\n0 0 0\n"), HasSubstr("line 2: the file is too short"));
  EXPECT_THAT(error_of("a.off", "OFF\n1 1 0\n0 0 0\n3 0 0 1\n"), HasSubstr("line 4: there is no vertex 1"));
  EXPECT_THAT(error_of("a.off", "4OFF\n1 1 0\n"), HasSubstr("three dimensions"));
}

}  // namespace
}  // namespace partita::test
