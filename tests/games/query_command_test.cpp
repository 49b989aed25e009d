// `partita query`, fed from files and through pipes.
#include <gmock/gmock.h>
#include <poll.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "partita/mesh_files.h"
#include "partita/tree_files.h"
#include "support/files.h"
#include "support/process.h"
#include "support/warren.h"

namespace partita::test {
namespace {

using testing::HasSubstr;

class QueryProgram : public testing::Test {
 protected:
  QueryProgram() {
    Mesh mesh;
    add_box(mesh, {0, 0, 0}, {4, 4, 4});
    write_mesh(cube_, mesh);
  }

  [[nodiscard]] Outcome ask(const std::string& input, std::string_view lines, const std::string& option = "") const {
    std::vector<std::string> words = {kProgram, "query", input};
    if (!option.empty()) words.push_back(option);
    return run_program(words, folder_.write("lines", lines));
  }

  static std::vector<nlohmann::json> parsed(const std::string& out) {
    std::vector<nlohmann::json> answers;
    std::istringstream lines(out);
    for (std::string line; std::getline(lines, line);) answers.push_back(nlohmann::json::parse(line));
    return answers;
  }

  ScratchFolder folder_;
  std::string cube_ = folder_ / "cube.obj";
};

TEST_F(QueryProgram, AnswersEachKindOfLine) {
  const Outcome outcome =
      ask(cube_,
          "ray 1 1 6  1 1 -2\nray 5 5 5  6 6 6\nray 1 1 1  9 9 9\n"
          "box 1 1 1  -3 2 2  1 2 2\nbox 1 1 1  2 2 2  9 2 2\n"
          "sphere 1  2 9 2  2 1 2\ncapsule 0 1 0 1  2 8 2  2 0 2\n"
          "point 2 2 2\npoint 2 2 5\nregion sphere 0.5  4 4 2\n"
          "slide box 1 1 1  2 5.5 2  1 -4 0  0.5\nslide sphere 1  2 2 6  0 0 -4  1 up 0 0 1 slope 30\n");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out, testing::StartsWith(R"({"hit": true, "fraction": 0.25, "normal": [0,0,1], "face": 5}
{"hit": false, "fraction": 1, "normal": [0,0,0], "face": null}
{"hit": true, "fraction": 0, "normal": [0,0,0], "face": null, "start_solid": true}
{"hit": true, "fraction": 0.5, "normal": [-1,0,0], "face": 0, "start_solid": false}
{"hit": true, "fraction": 0, "normal": [0,0,0], "face": null, "start_solid": true}
{"hit": true, "fraction": 0.5, "normal": [0,1,0], "face": 3, "start_solid": false}
{"hit": true, "fraction": 0.25, "normal": [0,1,0], "face": 3, "start_solid": false}
{"solid": true, "leaf": )"));
  const auto answers = parsed(outcome.out);
  ASSERT_EQ(answers.size(), 12);
  EXPECT_EQ(answers[8]["solid"], false);
  EXPECT_EQ(answers[9]["faces"].dump(), "[1,3]");
  EXPECT_NEAR(answers[10]["position"][0], 2.5, 1e-3);
  EXPECT_NEAR(answers[10]["position"][1], 5, 1e-3);
  EXPECT_EQ(answers[10]["on_ground"], true);
  EXPECT_EQ(answers[11]["ground_normal"].dump(), "[0,0,1]");
}

TEST_F(QueryProgram, ReadsLinesAsPeopleSaveThem) {
  const std::string clean = ask(cube_, "point 1000 2 2\nray 1 1 6 1 1 -2\n").out;
  ASSERT_EQ(parsed(clean).size(), 2);
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string("point 1000 2 2\r\nray 1 1 6 1 1 -2\r\n")) utf16 += {letter, '\0'};
  for (const std::string& lines :
       {std::string("\xef\xbb\xbfPOINT +1.e3\t2. .2E1\r\n\r\n# é\r\n  Ray 1 1 6 1 1 -2 # down"),
        std::string("point 1000 2 2\r\rray 1 1 6 1 1 -2\r"), utf16}) {
    EXPECT_EQ(ask(cube_, lines).out, clean);
  }
  EXPECT_EQ(ask(cube_, "").out, "");
}

TEST_F(QueryProgram, NamesEachBadLineAndGoesOn) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"point 1 2", "too few numbers"},
      {"point 1 2 3 4", "one word too many"},
      {"point 1 nan 3", "not a finite number"},
      {"point 1,5 2 3", "decimal comma"},
      {"ray 0 0 0 1e31 0 0", "larger than 1e30"},
      {"sphere -1 0 0 0 1 1 1", "negative"},
      {"slide cone 1", "box, sphere or capsule"},
      {"slide sphere 1 9 9 9 1 0 0 1 slope 200", "0 to 90"},
      {"slide sphere 1 9 9 9 1 0 0 1 jump", "up, step or slope"},
      {std::string("\"\\\xff\0", 4), "expected point"},
      {"point 1 1 1" + std::string(3 << 20, ' ') + "1", "longer than"},
  };
  std::string lines;
  for (const auto& fault : faults) lines += fault.first + "\r\n\npoint 1 1 1\n";
  const Outcome outcome = ask(cube_, lines);
  EXPECT_EQ(outcome.status, 1);
  const auto answers = parsed(outcome.out);
  ASSERT_EQ(answers.size(), 2 * faults.size());
  for (std::size_t i = 0; i < faults.size(); ++i) {
    EXPECT_THAT(answers[2 * i].value("error", ""), HasSubstr(faults[i].second));
    EXPECT_EQ(answers[2 * i].value("line", 0), 3 * i + 1);
    EXPECT_EQ(answers[2 * i + 1].value("solid", false), true);
  }
}

TEST_F(QueryProgram, KeepsOrderAndLineNumbersThroughALongFile) {
  constexpr int kLines = 20000;
  std::string lines;
  for (int i = 1; i < kLines; ++i)
    lines += "point 1 1 " + std::to_string(i % 7) + ".5 #" + std::string(i % 97, '-') + '\n';
  const Outcome outcome = ask(cube_, lines + "point", "--json");
  std::istringstream out(outcome.out);
  std::string answer;
  for (int i = 1; i < kLines && std::getline(out, answer); ++i)
    ASSERT_EQ(answer.starts_with(R"({"solid": true)"), i % 7 < 4) << i;
  EXPECT_EQ(figure(outcome.out, "line"), kLines);
  EXPECT_EQ(figure(outcome.out, "queries"), kLines);
}

TEST_F(QueryProgram, AnswersEachLineBeforeTheNextIsSent) {
  std::array<int, 2> questions{};
  std::array<int, 2> answers{};
  ASSERT_EQ(pipe2(questions.data(), O_CLOEXEC) | pipe2(answers.data(), O_CLOEXEC), 0);
  const pid_t child = fork();
  if (child == 0) {
    dup2(questions[0], STDIN_FILENO);
    dup2(answers[1], STDOUT_FILENO);
    execl(kProgram, kProgram, "query", "--quiet", cube_.c_str(), nullptr);
    _exit(127);
  }
  const auto reply_to = [&](std::string_view text) {
    std::array<char, 256> reply{};
    pollfd waiting{answers[0], POLLIN, 0};
    const bool is_answered = write(questions[1], text.data(), text.size()) > 0 && poll(&waiting, 1, 60000) == 1 &&
                             read(answers[0], reply.data(), reply.size() - 1) > 0;
    return std::string(is_answered ? reply.data() : "no answer");
  };
  EXPECT_THAT(reply_to("point 1 1 1\npoint 1 1 "), HasSubstr("true"));
  EXPECT_THAT(reply_to("5\r\n"), HasSubstr("false"));
  EXPECT_THAT(reply_to("\npoint\n"), HasSubstr("line 4"));
  for (const int end : {questions[0], questions[1], answers[0], answers[1]}) close(end);
  waitpid(child, nullptr, 0);
}

TEST_F(QueryProgram, SaysWhenATreeHasNoInside) {
  const Outcome open = ask(source_path("examples/lesson.walls"), "ray 1 5 7  1 3 -7\npoint 1 1 1\n");
  EXPECT_EQ(open.status, 0);
  EXPECT_THAT(open.err, HasSubstr("using a node tree"));
  EXPECT_THAT(open.out, testing::StartsWith(R"({"hit": true, "fraction": 0.5, "normal": [0,1,0], "face": 0})"));

  const std::string tree = folder_ / "cube.pbsp";
  run_program({kProgram, "build", cube_, "-o", tree});
  EXPECT_EQ(ask(tree, "ray 1 1 6 1 1 -2").err, "");
  EXPECT_THAT(ask(tree, "point 1 1 1").err, HasSubstr("no point is solid"));
  EXPECT_THAT(ask(tree, "sees 1 1 1 2 2 2").err, HasSubstr("no visibility"));
}

TEST_F(QueryProgram, UsesTheCollisionTreeForAllButRays) {
  const std::string tree = folder_ / "both.pbsp";
  const std::string far = folder_.write("far.obj", "v 50 0 0\nv 50 1 0\nv 50 0 1\nf 1 2 3\n");
  run_program({kProgram, "build", far, "-o", tree, "--collision", cube_});
  const auto answers = parsed(ask(tree, "point 1 1 1\nsphere 1 2 9 2 2 1 2\nray 2 9 2 2 1 2").out);
  ASSERT_EQ(answers.size(), 3);
  EXPECT_EQ(answers[0]["solid"], true);
  EXPECT_EQ(answers[1]["face"], 3);
  EXPECT_EQ(answers[2]["hit"], false);
}

TEST_F(QueryProgram, WorksOutVisibilityForASource) {
  Mesh rooms;
  add_box(rooms, {0, 0, 0}, {4, 4, 4}, true);
  add_box(rooms, {6, 0, 0}, {9, 4, 4}, true);
  write_mesh(folder_ / "rooms.obj", rooms);
  EXPECT_EQ(ask(folder_ / "rooms.obj", "sees 1 1 1 3 3 3\nsees 1 1 1 7 1 1").out,
            "{\"visible\": true, \"audible\": true}\n{\"visible\": false, \"audible\": false}\n");
}

TEST_F(QueryProgram, AnIndexIsSavedAndShownAndChangesNoAnswer) {
  const std::string tree = folder_ / "cube.pbsp";
  run_program({kProgram, "build", cube_, "-o", tree, "--tree", "solid-leaf"});
  EXPECT_THAT(run_program({kProgram, "info", tree, "--json"}).out, HasSubstr(R"("has_query_index":false)"));
  run_program({kProgram, "build", tree, "-o", tree, "--query-index"});
  EXPECT_GT(figure(run_program({kProgram, "info", tree, "--json"}).out, "query_index_bytes"), 0);
  const std::string lines = "point 1 1 1\nray 1 1 6 1 1 -2\nray 5 5 5 6 6 6\n";
  EXPECT_EQ(ask(tree, lines).out, ask(cube_, lines).out);
}

TEST_F(QueryProgram, StopsAtDoorsThatAreNamedAndFindsSolidWhereBodiesDo) {
  Mesh mesh;
  add_box(mesh, {0, 0, 0}, {8, 2, 2}, true);
  add_box(mesh, {3, -1, -1}, {4, 3, 3});
  mesh.objects = {"hall", "door"};
  for (std::uint32_t face = 0; face < 12; ++face) mesh.face_objects.push_back(face / 6);
  const std::string hall = folder_ / "hall.obj";
  write_mesh(hall, mesh);
  const auto answers = parsed(ask(hall, "ray 1 1 1  5 1 1\nsphere 0.5  1 1 1  5 1 1\n", "--blocking=door").out);
  EXPECT_EQ(answers.at(0)["fraction"], 0.5);
  EXPECT_EQ(answers.at(1)["fraction"], 0.375);
  EXPECT_THAT(ask(hall, "", "--blocking=gate").err, HasSubstr("no object"));

  const std::string both = folder_ / "both.pbsp";
  EXPECT_EQ(run_program({kProgram, "build", hall, "--tree=solid-leaf", "--collision", cube_, "-o", both}).status, 0);
  for (const auto& answer : parsed(ask(both, "point 1 1 1\nregion sphere 0.1  1 1 1\n").out))
    EXPECT_EQ(answer["solid"], true);
}

}  // namespace
}  // namespace partita::test
