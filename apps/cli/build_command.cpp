#include <fmt/format.h>

#include "base/paths.h"
#include "partita/mesh_files.h"
#include "partita/query_index.h"
#include "partita/tree_files.h"
#include "tree_input.h"

namespace partita::cli {
namespace {

class BuildCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"build", "Build a tree and save it",
            "  partita build house.obj -o house.pbsp\n"
            "  partita build part.stl -o part.pbsp --tree solid-leaf\n"
            "  partita build lesson.walls -o lesson.pbsp --weights 1,8,-1\n"
            "  partita build level.glb -o level.pbsp --collision hull.obj"};
  }

  void declare(Arguments& arguments) override {
    arguments.required_path("-o,--output", output_, "The .pbsp to write");
    const auto set_collision = [this](const std::string& text) { collision_ = from_utf8(text); };
    arguments.option("--collision", "FILE", set_collision, "Also store a solid tree of this simpler, closed mesh");
    input_.declare(arguments);
  }

  void run(const Context& context, Report& report) override {
    require_extension(output_, {".pbsp"});
    Tree tree = build(context, report);
    if (collision_) {
      Tree collision = load_tree(*collision_, {.kind = TreeKind::kSolidNode}, context);
      if (collision.info.dimensions != tree.info.dimensions)
        throw UsageError("--collision must be a mesh for a mesh, and walls for walls");
      if (!tree.index.empty()) collision = with_query_index(collision, context);
      tree = with_collision_tree(tree, collision);
      report.finished(Stage::kWork);
    }
    write_tree(output_, tree);
    report.finished(Stage::kWrite);
    report.say(fmt::format("wrote {}: {}", to_utf8(output_), summary_of(tree)));
  }

 private:
  Tree build(const Context& context, Report& report) const {
    Source source = input_.read(context, report);
    if (auto* mesh = std::get_if<Mesh>(&source.content)) rebase_textures(*mesh, source.path, output_);
    return input_.build(source, context, report);
  }

  TreeInput input_;
  std::filesystem::path output_;
  std::optional<std::filesystem::path> collision_;
};

}  // namespace

std::unique_ptr<Command> make_build_command() { return std::make_unique<BuildCommand>(); }

}  // namespace partita::cli
