#include <iostream>

#include "arriving_lines.h"
#include "base/parallel.h"
#include "partita/error.h"
#include "partita/quake_level.h"
#include "partita/visibility.h"
#include "query_lines.h"
#include "tree_input.h"

namespace partita::cli {
namespace {

class QueryCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"query", "Answer points, rays, sweeps and sight lines from standard input",
            "  echo 'ray 0 9 0  0 -9 0' | partita query house.obj\n"
            "  partita query level.pbsp < questions.txt > answers.jsonl\n\n"
            "Lines, each answered by one line of JSON:\n"
            "  point X Y Z\n"
            "  ray X Y Z  X Y Z           From, to\n"
            "  BODY X Y Z  X Y Z          A sweep from, to\n"
            "  slide BODY X Y Z  VX VY VZ  SECONDS [up X Y Z] [step HEIGHT] [slope DEGREES]\n"
            "  region BODY X Y Z\n"
            "  sees X Y Z  X Y Z\n"
            "BODY is box HX HY HZ (half sizes), sphere RADIUS, or capsule HX HY HZ RADIUS (half its axis)."};
  }

  void declare(Arguments& arguments) override {
    arguments.repeated_option(
        "--blocking", "NAME", [this](const std::string& name) { blocking_.push_back(name); },
        "A door or other passable object that stops rays and bodies, or all; may be repeated");
    input_.declare(arguments, TreeInput::Default::kSolidIfClosed);
  }

  void run(const Context& context, Report& report) override {
    const Tree tree = input_.load(context, report);
    QueryScene scene{QueryTrees(tree), tree, quake::is_level_file(input_.path()) ? Vec3{0, 0, 1} : Vec3{0, 1, 0}};
    const std::vector<std::uint32_t> for_rays = blocking_objects(scene.trees.main);
    const std::vector<std::uint32_t> for_bodies = blocking_objects(scene.trees.for_bodies);
    for (const std::string& name : blocking_) {
      const auto is_named = [&](TextRef object) { return tree.text(object) == name; };
      if (name != "all" && std::ranges::none_of(tree.objects, is_named))
        throw Error(input_.path(), "", "there is no object " + in_quotes(name) + " to make blocking");
    }
    const bool all_block = std::ranges::count(blocking_, "all") > 0;
    scene.ray_blockers = {all_block, for_rays};
    scene.body_blockers = {all_block, for_bodies};
    may_lack_inside_ = is_tree_file(input_.path());

    std::uint64_t queries = 0;
    std::uint64_t bad_lines = 0;
    ArrivingLines input;
    while (const std::optional<TextFile> lines = input.next()) {
      for (const Answers& answers : answer(scene, *lines, context)) {
        std::cout << answers.text;
        queries += answers.queries;
        bad_lines += answers.bad_lines;
      }
      if (!std::cout.flush()) break;
    }
    report.finished(Stage::kWork);
    report.count("queries", queries);
    report.count("bad_lines", bad_lines);
    if (bad_lines == 0) return;
    context.warn(counted(bad_lines, "line") + " of standard input could not be read; see \"error\" in the answers");
    report.fail();
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> blocking_objects(const TreeView& tree) const {
    std::vector<std::uint32_t> objects;
    for (std::uint32_t object = 0; object < tree.objects.size(); ++object) {
      if (std::ranges::count(blocking_, tree.text(tree.objects[object])) > 0) objects.push_back(object);
    }
    return objects;
  }

  std::vector<Answers> answer(QueryScene& scene, const TextFile& lines, const Context& context) {
    const std::vector<std::string_view> parts = lines.chunks(16384);
    std::vector<std::uint64_t> first_lines;
    for (const std::string_view part : parts) {
      first_lines.push_back(lines_read_);
      for (std::size_t at = 0; at != std::string_view::npos; at = part.find('\n', at + 1)) ++lines_read_;
    }
    std::vector<Answers> all(parts.size());
    const auto answer_part = [&](std::size_t i) { all[i] = answer_lines(scene, lines, parts[i], first_lines[i]); };
    const auto answer_all = [&] { with_threads(context, [&] { parallel_each(parts.size(), 1, answer_part); }); };
    answer_all();
    if (may_lack_inside_ && std::ranges::any_of(all, &Answers::asked_solidity)) check_inside(scene, context);
    if (may_lack_sight_ && std::ranges::any_of(all, &Answers::asked_sight) && add_sight(scene, context)) answer_all();
    return all;
  }

  void check_inside(const QueryScene& scene, const Context& context) {
    may_lack_inside_ = false;
    if (is_solid_kind(scene.trees.for_solidity().info.kind)) return;
    context.warn(located_message(input_.path(), "", "no point is solid in this tree; build it with --tree solid-leaf"));
  }

  /// A source gets its visibility when that is first needed.
  bool add_sight(QueryScene& scene, const Context& context) {
    may_lack_sight_ = false;
    if (!scene.for_sight.visibility.empty()) return false;
    std::string cause = "it has no visibility; run `partita vis` on it";
    try {
      if (!is_tree_file(input_.path())) {
        // Its warnings are of doors, which `sees` takes as open.
        Context quiet = context;
        quiet.on_warning = [](std::string_view /*text*/) {};
        scene.for_sight = with_visibility(scene.trees.main, {}, {}, quiet);
        return true;
      }
    } catch (const Error& error) {
      cause = error.cause();
    }
    context.warn(located_message(input_.path(), "", "all is visible and audible, because " + cause));
    return false;
  }

  TreeInput input_;
  std::vector<std::string> blocking_;
  std::uint64_t lines_read_ = 0;
  bool may_lack_inside_ = true;
  bool may_lack_sight_ = true;
};

}  // namespace

std::unique_ptr<Command> make_query_command() { return std::make_unique<QueryCommand>(); }

}  // namespace partita::cli
