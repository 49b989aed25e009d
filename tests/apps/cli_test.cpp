// The program itself, run as a user runs it.
#include <gmock/gmock.h>

#include "partita/mesh_files.h"
#include "support/files.h"
#include "support/meshcheck.h"

namespace partita::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const std::string kHouse = source_path("examples/house.obj");
const std::string kLesson = source_path("examples/lesson.walls");

Outcome partita(std::vector<std::string> words) {
  words.insert(words.begin(), PARTITA_PROGRAM);
  return run_program(words);
}

void expect_refusal(const Outcome& outcome, int status, const std::string& cause) {
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr(cause));
}

TEST(Program, BuildsATreeThatTheOtherCommandsTake) {
  const ScratchFolder folder;
  const std::string tree = folder / "maison é.PBSP";
  EXPECT_THAT(partita({"build", kHouse, "-o", tree}).out, StartsWith("wrote "));
  EXPECT_THAT(partita({"check", tree}).out, HasSubstr("is sound"));
  const double fragments = figure(partita({"info", tree, "--json"}).out, "fragments");

  EXPECT_EQ(partita({"order", tree, "--eye", "-20,10,-1e1", "-o", folder / "a.obj", "--quiet"}).out, "");
  EXPECT_EQ(read_mesh(folder / "a.obj").face_count(), fragments);
  EXPECT_EQ(partita({"render", tree, "-o", folder / "a.png", "--size", "96x64"}).status, 0);
  EXPECT_EQ(partita({"render", kHouse, "-o", folder / "b.png", "--size", "96x64", "--threads", "1"}).status, 0);
  EXPECT_THAT(contents_of(folder / "a.png"), StartsWith("\x89PNG"));
  EXPECT_TRUE(contents_of(folder / "a.png") == contents_of(folder / "b.png"));
}

TEST(Program, AddsVisibilityToATreeAndDrawsFromIt) {
  const ScratchFolder folder;
  const std::string tree = folder / "a.pbsp";
  ASSERT_EQ(partita({"qbsp", source_path("examples/quake/cistern.map"), folder / "a.bsp"}).status, 0);
  partita({"build", folder / "a.bsp", "-o", tree});
  expect_refusal(partita({"vis", tree, "--cells", "leaves"}), 1, "--tree solid-leaf");
  partita({"build", folder / "a.bsp", "-o", tree, "--tree", "solid-leaf"});
  const auto render = [&](const std::string& name, std::vector<std::string> words) {
    words.insert(words.begin(), {"render", tree, "-o", folder / name, "--size", "96x64", "--up", "z", "--eye",
                                 "-160,-176,46", "--json"});
    return partita(words);
  };
  expect_refusal(render("a.png", {"--pvs"}), 1, "partita vis");
  expect_refusal(partita({"vis", tree, "--door", "arch=1,2,3,4"}), 2, "three or more corners");
  ASSERT_EQ(partita({"vis", tree, "--door", "arch=0,0,0,0,9,0,0,9,9"}).status, 0);
  const std::string info = partita({"info", tree, "--json"}).out;
  EXPECT_THAT(info, testing::AllOf(HasSubstr("\"arch\""), HasSubstr("\"func_door*")));
  EXPECT_EQ(figure(info, "pvs_flag_bytes"), figure(info, "pvs_leaves") * figure(info, "pvs_leaves"));

  render("whole.png", {});
  const double skipped = figure(render("open.png", {"--pvs"}).out, "faces_skipped");
  EXPECT_GT(skipped, 0);
  EXPECT_GE(figure(render("closed.png", {"--pvs", "--close", "all"}).out, "faces_skipped"), skipped);
  EXPECT_TRUE(contents_of(folder / "open.png") == contents_of(folder / "whole.png"));
  EXPECT_TRUE(contents_of(folder / "closed.png") == contents_of(folder / "whole.png"));
  expect_refusal(render("a.png", {"--pvs", "--close", "gate"}), 1, "no door \"gate\"");
  EXPECT_THAT(partita({"vis", tree}).err, HasSubstr("\"arch\" is gone"));
}

TEST(Program, ReportsCountsAndTimesAsJson) {
  const Outcome outcome = partita({"info", kLesson, "--strategy", "first", "--json"});
  for (const auto& [key, value] :
       {std::pair{"input_faces", 10}, {"fragments", 11}, {"nodes", 10}, {"leaves", 11}, {"depth", 4}}) {
    EXPECT_EQ(figure(outcome.out, key), value) << key;
  }
  EXPECT_THAT(outcome.out, testing::ContainsRegex(R"("seconds":\{"read":.*,"work":.*,"write":.*\}\})"));
  EXPECT_EQ(outcome.err, "");
}

TEST(Program, OrdersAndDrawsWalls) {
  const ScratchFolder folder;
  partita({"order", kLesson, "--strategy", "first", "--eye", "1,5", "--front-to-back", "-o", folder / "a.walls"});
  std::string names;
  for (const Wall& wall : read_walls(folder / "a.walls")) names += wall.name;
  EXPECT_EQ(names, "edcfbagjchi");
  partita({"render", kLesson, "--eye", "1,5", "--diagram", "-o", folder / "a.svg"});
  EXPECT_THAT(contents_of(folder / "a.svg"), HasSubstr("<svg"));
}

TEST(Program, KeepsTexturesReachableThroughATreeInAnotherFolder) {
  const ScratchFolder folder;
  std::filesystem::create_directories(folder / "trees/out");
  folder.write("a.mtl", "newmtl wall\nmap_Kd brick.png\n");
  folder.write("a.obj", "mtllib a.mtl\nusemtl wall\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  partita({"build", folder / "a.obj", "-o", folder / "trees/a.pbsp"});
  partita({"order", folder / "trees/a.pbsp", "--eye", "0,0,1", "-o", folder / "trees/out/b.obj"});
  EXPECT_EQ(read_mesh(folder / "trees/out/b.obj").materials.at(0).texture, "../../brick.png");
}

TEST(Program, NeverReplacesTheInputOrAnotherProgramsMaterials) {
  const ScratchFolder folder;
  const std::string library = "newmtl wall\nNs 40\nmap_Kd -clamp on -s 4 2 1 -o .5 my brick.png\n";
  folder.write("a.mtl", library);
  const std::string input =
      folder.write("b.obj", "mtllib a.mtl\nusemtl wall\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 1 1\nf 1/1 2/1 3/1\n");
  expect_refusal(partita({"order", input, "--eye", "0,0,1", "-o", input}), 2, "would replace the input");
  for (int run = 0; run < 2; ++run) partita({"order", input, "--eye", "0,0,1", "-o", folder / "a.obj"});
  EXPECT_EQ(contents_of(folder / "a.mtl"), library);
  EXPECT_THAT(contents_of(folder / "a.obj"), StartsWith("mtllib a-2.mtl\n"));
  const Mesh written = read_mesh(folder / "a.obj");
  EXPECT_EQ(written.materials.at(0).texture, "my brick.png");
  EXPECT_EQ(written.texcoords.at(0), (Vec2f{4.5, 2}));
}

TEST(Program, BadInputIsOneLineAndLeavesTheOutputWhole) {
  const ScratchFolder folder;
  const std::string output = folder.write("out.pbsp", "old");
  const auto build = [&](const std::string& name, std::string_view text, const std::string& kind = "node") {
    return partita({"build", folder.write(name, text), "-o", output, "--tree", kind});
  };
  expect_refusal(build("a.obj", "v 0 0 0\nv nan 0 0\n"), 1, "a.obj: line 2: ");
  expect_refusal(build("b.obj", "v 0 0 0\nf 1 2 3\n"), 1, "b.obj: line 2: ");
  expect_refusal(build("c.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 1 2\n", "solid-node"), 1,
                 "c.obj: face 0: a solid tree needs");
  expect_refusal(build("d.walls", "0 0 1 1\n2 2 2 2\n"), 1, "d.walls: line 2: ");
  expect_refusal(build("e.fbx", ""), 1, "e.fbx: the extension is unknown");
  expect_refusal(partita({"check", folder.write("f.pbsp", "PBSP....")}), 1, "f.pbsp: byte 8: the file is cut short");
  expect_refusal(partita({"build", folder / "absent.obj", "-o", output}), 1, "absent.obj: cannot be read");
  EXPECT_EQ(contents_of(output), "old");
}

TEST(Program, WrongUsageExitsWithTwo) {
  expect_refusal(partita({}), 2, "name a command");
  expect_refusal(partita({"rendr", kHouse, "-o", "a.png"}), 2, "\"rendr\" is no command");
  expect_refusal(partita({"build", kHouse}), 2, "--output is required");
  expect_refusal(partita({"build", kHouse, "-o", "a.obj"}), 2, "must end in .pbsp");
  expect_refusal(partita({"info", kHouse, "--strategy", "best"}), 2, "unknown strategy");
  expect_refusal(partita({"info", kHouse, "--weights", "1,2"}), 2, "give 3 numbers");
  expect_refusal(partita({"info", kHouse, "--outward-leaves"}), 2, "only for the kind");
  expect_refusal(partita({"info", kHouse, "--candidates", "9"}), 2, "only for --strategy");
  expect_refusal(partita({"render", kLesson, "-o", "a.svg", "--compare"}), 2,
                 "--compare is only for the picture of a mesh");
  expect_refusal(partita({"info", "a.pbsp", "--tree", "leaf"}), 2, "already built");
  expect_refusal(partita({"order", kHouse, "-o", "a.obj", "--eye", "1,2"}), 2, "needs X,Y,Z");
  expect_refusal(partita({"order", kHouse, "-o", "a.obj", "--eye", "1,nan,2"}), 2, "not a finite number");
  expect_refusal(partita({"render", kHouse, "-o", "a.png", "--size", "0x9"}), 2, "from 1 to");
}

TEST(Program, HelpShowsExamples) {
  for (const std::string command : {"build", "info", "check", "order", "render"}) {
    const Outcome outcome = partita({command, "--help"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Examples:\n  partita " + command));
  }
}

}  // namespace
}  // namespace partita::test
