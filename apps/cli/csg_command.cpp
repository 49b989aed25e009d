#include <fmt/format.h>

#include "partita/csg_files.h"
#include "partita/mesh_files.h"
#include "tree_input.h"

namespace partita::cli {
namespace {

Operation operation_named(std::string_view name) {
  if (name == "union") return Operation::kUnion;
  if (name == "difference") return Operation::kDifference;
  if (name == "intersection") return Operation::kIntersection;
  throw UsageError("give union, difference or intersection, and then the files");
}

/// Seen from the tip of its normal, with y up; from straight above or below, x runs to the right.
SectionPlane parse_section_plane(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw UsageError("give a plane such as z=1.5, or by its normal: 1,1,0=2");
  Vec3 normal;
  if (const std::size_t axis = std::string_view("xyzXYZ").find(text[0]); equals == 1 && axis < 6) {
    normal = std::array<Vec3, 3>{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}[axis % 3];
  } else {
    const std::vector<double> numbers = parse_numbers(text.substr(0, equals), 3, 3);
    normal = {numbers[0], numbers[1], numbers[2]};
  }
  if (length(normal) == 0) throw UsageError("the normal has no length");
  const double distance = parse_numbers(text.substr(equals + 1), 1, 1)[0] / length(normal);
  normal = normalized(normal);
  const Vec3 right = normal.x == 0 && normal.z == 0 ? Vec3{1, 0, 0} : normalized(cross(Vec3{0, 1, 0}, normal));
  return {normal * distance, right, cross(normal, right)};
}

class CsgCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"csg", "Exact union, difference or intersection of closed meshes, or of loops of walls",
            "  partita csg difference block.stl drill.stl slot.stl -o part.stl\n"
            "  partita csg union tangled.obj -o clean.glb\n"
            "  partita csg union part.stl --section z=1.5 -o slice.svg\n"
            "  partita csg union hall.walls porch.walls -o plan.walls"};
  }

  void declare(Arguments& arguments) override {
    arguments.option(
        "operation", "NAME", [this](const std::string& name) { operation_ = operation_named(name); },
        "union, difference (the first less all the others) or intersection");
    arguments.required_paths("operands", inputs_, "Meshes, or walls files. One alone is cleaned");
    arguments.required_path("-o,--output", output_,
                            "The .obj, .ply, .stl or .glb to write; for walls or a section, .walls, .txt or .svg");
    arguments.flag("--triangles", options_.triangles, "Write only triangles");
    arguments.flag(
        "--no-merge", [this] { options_.merges_faces = false; }, "Keep each face within the one that it came from");
    arguments.option(
        "--section", "PLANE", [this](const std::string& text) { plane_ = parse_section_plane(text); },
        "Write the outlines where this plane cuts the result: x=D, y=D, z=D or NX,NY,NZ=D");
  }

  void run(const Context& context, Report& report) override {
    const bool has_walls = std::ranges::any_of(inputs_, is_walls_file);
    check_usage(has_walls);
    report.count("operands", inputs_.size());
    if (has_walls) return save(combined_walls(report), report);
    const Solid solid = combined_meshes(context, report);
    if (plane_) return save({section(solid, *plane_)}, report);
    save(solid, context, report);
  }

 private:
  void check_usage(bool has_walls) const {
    for (const std::filesystem::path& input : inputs_) {
      if (std::error_code ignored; std::filesystem::equivalent(input, output_, ignored))
        throw UsageError("the output would replace an operand; give it another name");
    }
    if (has_walls && !std::ranges::all_of(inputs_, is_walls_file))
      throw UsageError("the operands must be all meshes or all walls");
    if (has_walls && plane_) throw UsageError("--section is only for meshes");
    if (!has_walls && !plane_) {
      if (is_walls_file(output_) || extension_of(output_) == ".svg")
        throw UsageError("to write the outlines of meshes, give a plane, such as --section z=0");
      return require_extension(output_, {".obj", ".ply", ".stl", ".glb"});
    }
    require_extension(output_, {".walls", ".txt", ".svg"});
    if (options_.triangles || !options_.merges_faces)
      throw UsageError("--triangles and --no-merge are only for writing a mesh");
  }

  Solid combined_meshes(const Context& context, Report& report) {
    std::vector<Mesh> meshes(inputs_.size());
    std::vector<Operand> operands;
    std::uint64_t faces = 0;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      meshes[i] = read_operand(inputs_[i], context);
      rebase_textures(meshes[i], inputs_[i], output_);
      operands.push_back({meshes[i], inputs_[i]});
      faces += meshes[i].face_count();
    }
    report.count("input_faces", faces);
    report.finished(Stage::kRead);
    if (!plane_) options_.precision = precision_of(output_);
    return combine(operation_, operands, options_, context);
  }

  WallLoops combined_walls(Report& report) const {
    std::vector<Outlines> operands;
    std::optional<bool> is_room;
    std::uint64_t walls = 0;
    for (const std::filesystem::path& input : inputs_) {
      WallLoops loops = read_outlines(input);
      if (!is_room && !loops.outlines.empty()) is_room = loops.is_room;
      walls += edge_count(loops.outlines);
      operands.push_back(std::move(loops.outlines));
    }
    report.count("input_faces", walls);
    report.finished(Stage::kRead);
    return {combine(operation_, operands), is_room.value_or(false)};
  }

  void save(const Solid& solid, const Context& context, Report& report) const {
    const double volume = solid.volume();
    const double area = solid.area();
    report.finished(Stage::kWork);
    write_mesh(output_, solid.mesh(), context);
    report.set("volume", volume);
    conclude(solid.mesh().face_count(), area,
             fmt::format("{}, volume {:.9g}", counted(solid.mesh().face_count(), "face"), volume), report);
  }

  void save(const WallLoops& loops, Report& report) const {
    report.finished(Stage::kWork);
    write_outlines(output_, loops);
    const std::uint64_t edges = edge_count(loops.outlines);
    report.count("loops", loops.outlines.size());
    conclude(edges, area_of(loops.outlines),
             fmt::format("{} in {}", counted(edges, "edge"), counted(loops.outlines.size(), "loop")), report);
  }

  void conclude(std::uint64_t faces, double area, const std::string& contents, Report& report) const {
    report.finished(Stage::kWrite);
    report.count("faces", faces);
    report.set("area", area);
    report.set("empty", faces == 0);
    report.say(faces == 0 ? fmt::format("wrote {}: the {} is empty", to_utf8(output_), plane_ ? "section" : "result")
                          : fmt::format("wrote {}: {}, area {:.9g}", to_utf8(output_), contents, area));
  }

  static std::uint64_t edge_count(const Outlines& outlines) {
    std::uint64_t count = 0;
    for (const std::vector<Vec2>& loop : outlines) count += loop.size();
    return count;
  }

  Operation operation_ = Operation::kUnion;
  std::vector<std::filesystem::path> inputs_;
  std::filesystem::path output_;
  CsgOptions options_;
  std::optional<SectionPlane> plane_;
};

}  // namespace

std::unique_ptr<Command> make_csg_command() { return std::make_unique<CsgCommand>(); }

}  // namespace partita::cli
