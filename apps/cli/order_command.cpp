#include <fmt/format.h>

#include "base/paths.h"
#include "partita/mesh_files.h"
#include "tree_input.h"

namespace partita::cli {
namespace {

class OrderCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"order", "Write every fragment in drawing order, farthest first",
            "  partita order house.obj --eye 20,10,12 -o ordered.obj\n"
            "  partita order house.pbsp --direction 0,-1,0 --cull-back-faces -o from-above.ply\n"
            "  partita order lesson.walls --eye 1,5 --front-to-back -o ordered.walls"};
  }

  void declare(Arguments& arguments) override {
    arguments.required_path("-o,--output", output_, "The .obj, .ply, .stl or .glb to write; for walls, .walls or .txt");
    arguments.point("--eye", eye_, "Where the eye is");
    arguments.point("--direction", direction_, "In place of --eye: the way that an orthographic camera looks");
    arguments.flag("--front-to-back", view_.front_to_back, "Nearest first");
    arguments.flag("--cull-back-faces", view_.cull_back_faces, "Leave out fragments that face away");
    arguments.flag("--facing-last", view_.facing_last, "Of coplanar fragments, put those that face the eye on top");
    arguments.flag("--triangles", triangles_, "Write each fragment as triangles");
    input_.declare(arguments);
  }

  void run(const Context& context, Report& report) override {
    if (eye_.given() == direction_.given()) throw UsageError("give either --eye or --direction");
    require_extension(output_, {".obj", ".ply", ".stl", ".glb", ".walls", ".txt"});
    if (std::error_code ignored; std::filesystem::equivalent(input_.path(), output_, ignored)) {
      throw UsageError("the output would replace the input; give it another name");
    }
    const Tree tree = input_.load(context, report);
    if (is_walls_file(output_) != (tree.info.dimensions == 2)) {
      throw UsageError("walls are written as .walls or .txt, and meshes as .obj, .ply, .stl or .glb");
    }
    if (triangles_ && tree.info.dimensions == 2) throw UsageError("--triangles is only for meshes");
    view_.eye = eye_.in(tree.info.dimensions).value_or(Vec3{});
    view_.direction = direction_.in(tree.info.dimensions);
    if (view_.direction == Vec3{}) throw UsageError("--direction has no length");

    const std::vector<std::uint32_t> order = drawing_order(tree, view_);
    report.finished(Stage::kWork);
    if (tree.info.dimensions == 2) {
      write_walls(output_, fragments_as_walls(tree, order));
    } else {
      Mesh mesh = fragments_as_mesh(tree, order);
      rebase_textures(mesh, input_.path(), output_);
      triangles_ ? write_mesh(output_, triangulate(mesh), context) : write_mesh(output_, mesh, context);
    }
    report.finished(Stage::kWrite);
    report.count("fragments_written", order.size());
    report.say(fmt::format("wrote {}: {}, {} first", to_utf8(output_), counted(order.size(), "fragment"),
                           view_.front_to_back ? "nearest" : "farthest"));
  }

 private:
  TreeInput input_;
  std::filesystem::path output_;
  PointArgument eye_;
  PointArgument direction_;
  View view_;
  bool triangles_ = false;
};

}  // namespace

std::unique_ptr<Command> make_order_command() { return std::make_unique<OrderCommand>(); }

}  // namespace partita::cli
