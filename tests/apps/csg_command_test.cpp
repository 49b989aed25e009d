// `partita csg`, on boxes and squares whose results are known from their sizes.
#include <gmock/gmock.h>

#include "partita/csg_files.h"
#include "support/process.h"
#include "support/solids.h"

namespace partita::test {
namespace {

class CsgProgram : public testing::Test {
 public:
  CsgProgram() {
    // Neither is welded.
    Mesh low;
    add_box(low, {0, 0, 0}, {2, 2, 2});
    for (int i = 0; i < 6; ++i) {
      low.materials.push_back({.name = "paint " + std::to_string(i)});
      low.face_materials.push_back(i);
    }
    write_mesh(file("low.obj"), low);
    Mesh high;
    add_box(high, {1, 1, 1}, {4, 4, 4});
    write_mesh(file("high.stl"), high);
  }

  [[nodiscard]] std::filesystem::path file(std::string_view name) const { return scratch / name; }

  [[nodiscard]] Outcome run_csg(const std::string& operation, const std::vector<std::string>& operands,
                                const std::string& output, std::vector<std::string> words = {"--json"}) const {
    words.insert(words.begin(), {PARTITA_PROGRAM, "csg", operation, "-o", file(output)});
    for (const std::string& operand : operands) words.push_back(file(operand));
    return run_program(words);
  }

  ScratchFolder scratch;
};

TEST_F(CsgProgram, WritesAClosedMeshOfTheRightPoints) {
  struct Case {
    std::string operation;
    std::string output;
    double volume;
    std::array<long, 3> windings;  // In the first alone, in both, and in the second alone.
  };
  for (const Case& known : {Case{"union", "a.glb", 34, {1, 1, 1}}, Case{"difference", "a.stl", 7, {1, 0, 0}},
                            Case{"intersection", "a.obj", 1, {0, 1, 0}}}) {
    EXPECT_NEAR(figure(run_csg(known.operation, {"low.obj", "high.stl"}, known.output).out, "volume"), known.volume,
                1e-9);
    const Mesh mesh = read_mesh(file(known.output));
    EXPECT_EQ(faults_of(mesh), 0) << known.output;
    for (int i = 0; i < 3; ++i) EXPECT_EQ(winding_at(mesh, {i + 0.5, i + 0.4, i + 0.3}), known.windings[i]);
  }
}

TEST_F(CsgProgram, TakesItsOwnEmptyResultsAsOperands) {
  for (const std::string name : {"none.obj", "none.ply", "none.stl", "none.glb"}) {
    EXPECT_THAT(run_csg("difference", {"low.obj", "low.obj"}, name, {}).out, testing::HasSubstr("is empty"));
    EXPECT_NEAR(figure(run_csg("union", {name, "high.stl"}, "a.obj").out, "volume"), 27, 1e-9);
  }
  scratch.write("failed.obj", "# An export with nothing selected\n");
  EXPECT_THAT(run_csg("union", {"failed.obj", "high.stl"}, "a.obj").err, testing::HasSubstr("has no faces"));
}

TEST_F(CsgProgram, NamesAnOperandThatIsOpenOrInsideOut) {
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
  scratch.write("open.obj", corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\n");
  scratch.write("turned.obj", corners + "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n");
  const Outcome unclosed = run_csg("union", {"low.obj", "open.obj"}, "a.obj");
  EXPECT_EQ(unclosed.status, 1);
  EXPECT_THAT(unclosed.err, testing::ContainsRegex("open.obj.*a hole"));
  EXPECT_THAT(run_csg("union", {"low.obj", "turned.obj"}, "a.obj").err,
              testing::ContainsRegex("turned.obj.*inside out"));
  EXPECT_EQ(run_csg("xor", {"low.obj"}, "a.obj").status, 2);
  EXPECT_FALSE(std::filesystem::exists(file("a.obj")));
}

TEST_F(CsgProgram, NeverReplacesAnOperand) {
  const std::string before = contents_of(file("high.stl"));
  EXPECT_EQ(run_csg("union", {"low.obj", "high.stl"}, "high.stl").status, 2);
  EXPECT_EQ(contents_of(file("high.stl")), before);
}

TEST_F(CsgProgram, CombinesSectionsAndRooms) {
  ASSERT_EQ(run_csg("union", {"low.obj", "high.stl"}, "cut.walls", {"--section", "z=1.5"}).status, 0);
  EXPECT_EQ(read_walls(file("cut.walls")).size(), 8);
  EXPECT_NEAR(area_of(read_outlines(file("cut.walls")).outlines), 12, 1e-9);
  EXPECT_FALSE(read_outlines(file("cut.walls")).is_room);
  ASSERT_EQ(run_csg("union", {"low.obj"}, "slant.walls", {"--section", "1,1,0=2"}).status, 0);
  EXPECT_NEAR(area_of(read_outlines(file("slant.walls")).outlines), 4 * std::numbers::sqrt2, 1e-6);
  ASSERT_EQ(run_csg("union", {"low.obj"}, "none.walls", {"--section", "x=9"}).status, 0);

  scratch.write("room.walls", "0 0 5 0\n5 5 0 5\n5 0 5 5\n0 5 0 0\n");
  EXPECT_NEAR(figure(run_csg("difference", {"room.walls", "cut.walls", "none.walls"}, "a.walls").out, "area"), 13,
              1e-9);
  EXPECT_TRUE(read_outlines(file("a.walls")).is_room);
  scratch.write("both.walls", "0 0 2 0\n2 0 2 2\n2 2 0 2\n0 2 0 0\n5 6 6 6\n6 6 6 5\n6 5 5 5\n5 5 5 6\n");
  EXPECT_NEAR(figure(run_csg("union", {"both.walls"}, "a.walls").out, "area"), 5, 1e-9);
  scratch.write("gap.walls", "0 0 5 0\n5 0 5 5\n");
  EXPECT_THAT(run_csg("union", {"gap.walls"}, "a.svg").err, testing::HasSubstr("wall 2: it ends at (5, 5)"));
}

}  // namespace
}  // namespace partita::test
