#include <fmt/format.h>

#include "base/paths.h"
#include "base/saves.h"
#include "partita/bake.h"
#include "partita/error.h"
#include "quake_steps.h"
#include "tree_light.h"
#include "tree_vis.h"

namespace partita::cli {
namespace {

Colliders colliders_named(const std::string& name) {
  if (name == "both") return Colliders::kBoth;
  if (name == "mesh") return Colliders::kMesh;
  if (name == "convex") return Colliders::kConvex;
  if (name == "none") return Colliders::kOmitted;
  throw UsageError("use both, mesh, convex or none");
}

class CompileCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"compile", "Compile and light a Quake level; or bake a map or a mesh for any engine",
            "  partita compile cistern.map -o cistern.bsp --draft --watch\n"
            "  partita compile cistern.map -o cistern.glb\n"
            "  partita compile house.obj -o house.glb --light --colliders convex\n"
            "  partita compile plant.stl -o plant.pbsp --up z --units-per-metre 1000"};
  }

  void declare(Arguments& arguments) override {
    arguments.required_path("input", input_, "A .map, or a mesh");
    arguments.required_path("-o,--output", output_, "A .bsp; a .glb, which gets a .pbsp beside it; or a .pbsp alone");
    arguments.flag("--draft", is_draft_, "Take a quick look: fast visibility, and rougher light");
    arguments.flag("--watch", is_watching_, "Compile again each time that the input is saved");
    Arguments baked = arguments.under("A .glb or a .pbsp", &bake_option_);
    const auto set_units = [this](const std::string& text) {
      options_.units_per_metre = parse_numbers(text, 1, 1)[0];
      if (options_.units_per_metre < 1e-6 || options_.units_per_metre > 1e6) throw UsageError("use 1e-6 to 1e6");
    };
    const auto set_up = [this](const std::string& text) { options_.z_is_up = is_z_up(text); };
    baked.option("--units-per-metre", "N", set_units, "The input's scale; 32 for a map and 1 for a mesh by default");
    baked.option("--up", "y|z", set_up, "The input's axis that becomes y; z for a map and y for a mesh by default");
    baked.flag("--light", is_lit_, "Bake lightmaps too");
    baked.flag("--keep-hidden", options_.keep_hidden, "Keep a map's outside, and a mesh's buried faces");
    baked.option(
        "--colliders", "KIND", [this](const std::string& text) { options_.colliders = colliders_named(text); },
        "mesh, convex, both (the default) or none");
    baked.number(
        "--max-convex", options_.max_convex, 1, 1 << 20,
        "Refine a mesh's convex colliders up to this many; by default 1024, or more if a closed room needs them");
    baked.flag(
        "--query-index", [this] { options_.query_index = true; }, "Index the trees for queries, which is the default");
    baked.flag(
        "--no-query-index", [this] { options_.query_index = false; }, "Index no tree, which saves time and space");

    Arguments sight = arguments.under("Visibility");
    baked.number("--clusters", options_.max_clusters, 1, 1 << 16, "The most nodes to divide the still faces among");
    sight.number("--max-cells", max_cells_, 1, UINT32_MAX,
                 "Merge cells down to this many; 1024 by default, but for a .bsp");
    TreeVis::declare_cells(baked, options_.vis);
    sight.flag("--fast", fast_, "Take less time, and keep more that cannot be seen");
    sight.flag("--tight", tight_, "Take more time, and keep less that cannot be seen");
    baked.flag(
        "--no-vis", [this] { options_.visibility = false; }, "Store no visibility, areas or clusters");

    Arguments maps = arguments.under("Maps", &map_option_);
    maps.folders("--wad-folder", options_.wad_folders, "Look here first for WADs; may be repeated");
    maps.path("--palette", "FILE", options_.palette, "palette.lmp, or the .pak that holds it (sought above the map)");
    lightmaps_.declare(arguments.under("With --light, in the output's axes and units", &lightmap_option_));
    Arguments level = arguments.under("A .bsp", &light_option_);
    level.flag("--bsp2", qbsp_.bsp2, "Write BSP2, even if the level fits BSP29");
    level.flag("--stop-at-leak", qbsp_.stop_at_leak, "At a leak, write no level and exit with 1");
    light_.declare(level);
  }

  void run(const Context& context, Report& report) override {
    if (fast_ && tight_) throw UsageError("choose one of --fast and --tight");
    if (!map_option_.empty() && extension_of(input_) != ".map") throw UsageError(map_option_ + " is only for a map");
    if (!lightmap_option_.empty() && !is_lit_) throw UsageError(lightmap_option_ + " is only for --light");
    saved_ = time_saved(input_);
    if (extension_of(output_) == ".bsp") return compile_level(context, report);
    if (!light_option_.empty()) throw UsageError(light_option_ + " is only for a .bsp");
    if (fast_ || is_draft_) options_.vis.mode = VisMode::kFast;
    if (tight_) options_.vis.mode = VisMode::kTight;
    if (max_cells_ > 0) options_.vis.max_cells = max_cells_;
    if (is_lit_) options_.light = lightmaps_.options(is_draft_);
    const BakeResult result = bake(input_, output_, options_, context);
    report.finished_call(result.read_seconds, result.write_seconds);
    report.count("input_faces", result.input_faces);
    report.set("leaks", result.leaks);
    if (result.wrote_scene) tell_scene(result, report);
    tell_tree(result, report);
    tell_atlas(output_, result.atlas, report);
  }

  [[nodiscard]] bool is_watching() const override { return is_watching_; }

  void wait_for_change() override { wait_for_save(input_, saved_); }

 private:
  void compile_level(const Context& context, Report& report) const {
    if (!bake_option_.empty()) throw UsageError(bake_option_ + " is not for a .bsp");
    if (extension_of(input_) != ".map") throw UsageError("only a .map can become a .bsp");
    quake::CompileOptions options{.qbsp = qbsp_, .light = light_.options(is_draft_, context)};
    options.qbsp.wad_folders = options_.wad_folders;
    options.light.palette = options_.palette;
    if (is_draft_) options.make_draft();
    if (fast_ || tight_) options.vis.visibility.mode = fast_ ? VisMode::kFast : VisMode::kTight;
    options.vis.visibility.max_cells = max_cells_;
    const quake::CompileResult result = quake::compile(input_, output_, options, context);
    report.finished_call(result.qbsp.read_seconds, result.qbsp.write_seconds);
    tell_qbsp(input_, output_, result.qbsp, report);
    if (!result.qbsp.wrote_level) return;
    if (result.vis) {
      report.set("average_visible", result.vis->average_visible);
      report.say(fmt::format("a leaf sees {:.1f} of {} on average", result.vis->average_visible,
                             counted(result.vis->leaves, "leaf", "leaves")));
    }
    tell_light(output_, result.light, report);
    report.set("qbsp_seconds", result.qbsp_seconds);
    report.set("vis_seconds", result.vis_seconds);
    report.set("light_seconds", result.light_seconds);
    report.say(fmt::format("qbsp took {:.2f} s, vis {:.2f} s and light {:.2f} s", result.qbsp_seconds,
                           result.vis_seconds, result.light_seconds));
  }

  void tell_scene(const BakeResult& result, Report& report) const {
    report.set("scene_file", to_utf8(output_));
    report.count("triangles", result.triangles);
    report.count("materials", result.materials);
    report.count("entities", result.entities);
    report.count("collision_triangles", result.collision_triangles);
    report.count("convex_colliders", result.convex_colliders);
    report.set("convex_error", result.convex_error);
    report.say(fmt::format("wrote {}: {}, {}, {}, {}, {}{}", to_utf8(output_), counted(result.triangles, "triangle"),
                           counted(result.materials, "material"), counted(result.entities, "entity", "entities"),
                           counted(result.collision_triangles, "collision triangle"),
                           counted(result.convex_colliders, "convex collider"),
                           result.convex_error > 0 ? fmt::format(" (up to {:.3g} m off)", result.convex_error) : ""));
  }

  static void tell_tree(const BakeResult& result, Report& report) {
    report.set("tree_file", to_utf8(result.tree_file));
    report.count("clusters", result.clusters);
    report.count("areas", result.areas);
    report.count("doors", result.doors);
    report.set("has_collision_tree", result.has_collision_tree);
    report.set("has_query_index", result.has_query_index);
    report.say(fmt::format("wrote {}: {}, {}, {}, {}{}", to_utf8(result.tree_file), counted(result.clusters, "cluster"),
                           counted(result.areas, "area"), counted(result.doors, "door"),
                           result.has_query_index ? "a query index" : "no query index",
                           result.has_collision_tree ? ", and a collision tree" : ""));
  }

  std::filesystem::path input_;
  std::filesystem::path output_;
  BakeOptions options_;
  quake::QbspOptions qbsp_;
  LightArguments light_;
  LightmapArguments lightmaps_;
  std::string lightmap_option_;
  std::string map_option_;
  std::string bake_option_;
  std::string light_option_;
  std::filesystem::file_time_type saved_;
  std::uint32_t max_cells_ = 0;
  bool is_draft_ = false;
  bool is_lit_ = false;
  bool is_watching_ = false;
  bool fast_ = false;
  bool tight_ = false;
};

}  // namespace

std::unique_ptr<Command> make_compile_command() { return std::make_unique<CompileCommand>(); }

}  // namespace partita::cli
