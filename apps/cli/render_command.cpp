#include <fmt/format.h>

#include "base/files.h"
#include "base/paths.h"
#include "figure_arguments.h"
#include "partita/doom_pictures.h"
#include "partita/draw.h"
#include "partita/error.h"
#include "partita/mesh_files.h"
#include "partita/quake_level.h"
#include "partita/runtime/visibility.h"
#include "partita/svg.h"
#include "tree_input.h"

namespace partita::cli {
namespace {

std::vector<double> coordinates(Vec3 point) { return {point.x, point.y, point.z}; }

class RenderCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"render",
            "Draw a mesh or a level to PNG with no depth buffer, or as vectors to SVG or PDF; or maps and small trees",
            "  partita render house.obj -o house.png\n"
            "  partita render house.obj -o both.png --compare\n"
            "  partita render house.obj -o house.svg --edges features --label 0,6,0,Roof\n"
            "  partita render part.stl -o part.pdf --hidden-line --orthographic\n"
            "  partita render maps/start.bsp -o start.png --palette id1/pak0.pak\n"
            "  partita render house.pbsp -o cuts.png --eye 20,10,12 --target 0,1,0 --color fragment\n"
            "  partita render level.pbsp -o hall.png --eye 2,1.7,3 --pvs --close door_east\n"
            "  partita render level.wad -o start.png --iwad freedoom2.wad --map MAP02\n"
            "  partita render lesson.walls -o lesson.svg --eye 1,5 --strategy first\n"
            "  partita render planks.obj -o tree.svg --diagram"};
  }

  void declare(Arguments& arguments) override {
    arguments.required_path("-o,--output", output_,
                            "The .png, .svg or .pdf to write; for walls or --diagram, the .svg");
    arguments.point("--eye", eye_, "Where the eye is. For walls, it numbers them in drawing order");
    arguments.option(
        "--size", "WxH", [this](const std::string& text) { set_size(text); },
        "In pixels (1280x800; a map fits in 800x800)");
    arguments.flag("--diagram", diagram_,
                   fmt::format("Draw the tree itself, if it has at most {} nodes", kMaxDiagramNodes));
    declare_camera(arguments.under("Camera, for a mesh (what is left out is chosen to suit it)", &picture_option_));
    declare_picture(arguments.under("Picture of a mesh", &picture_option_));
    declare_pixels(arguments.under("Picture of a mesh, to .png", &pixel_option_));
    figure_.declare(arguments.under("Picture of a mesh, to .svg or .pdf", &vector_option_));
    Arguments for_wad = arguments.under("For a Doom WAD", &wad_option_);
    for_wad.option(
        "--map", "NAME", [this](const std::string& name) { doom_.map = name; }, "Which map (the first)");
    for_wad.path("--iwad", "FILE", doom_.iwad, "The game's WAD, for its textures");
    input_.declare_with_wads(arguments);
  }

  void run(const Context& context, Report& report) override {
    require_extension(output_, {".png", ".svg", ".pdf"});
    if (!pixel_option_.empty()) picture_option_ = pixel_option_;
    const bool is_vector =
        extension_of(output_) != ".png" && !diagram_ && !input_.is_wad() && !is_walls_file(input_.path());
    if (!is_vector && !vector_option_.empty())
      throw UsageError(vector_option_ + " is only for the .svg or .pdf picture of a mesh");
    if (input_.is_wad()) return write_doom_picture(context, report);
    if (!wad_option_.empty()) throw UsageError(wad_option_ + " is only for a Doom WAD");
    const bool is_level = quake::is_level_file(input_.path());
    if (!is_level && !palette_.empty()) throw UsageError("--palette is only for a Quake level");
    if (is_vector && is_readable_mesh(input_.path())) {
      require_vector_options();
      Figure figure = read_figure(input_.path(), context);
      report.finished(Stage::kRead);
      return write_figure(std::move(figure), context, report);
    }
    if (is_vector) options_.use_lightmaps = false;
    const Source source = is_level && !diagram_ ? read_level(context, report) : input_.read(context, report);
    const auto* saved = std::get_if<Tree>(&source.content);
    if (is_vector && (saved == nullptr || saved->info.dimensions == 3)) {
      require_vector_options();
      return write_figure(figure_.figure_of(source, textures_), context, report);
    }
    if (!vector_option_.empty()) throw UsageError(vector_option_ + " is not for walls");
    const Tree tree = input_.build(source, context, report);
    const bool is_drawing = diagram_ || tree.info.dimensions == 2;
    require_fitting_options(tree, is_drawing);
    is_drawing ? write_drawing(tree, report) : write_picture(source, tree, context, report);
    report.finished(Stage::kWrite);
  }

 private:
  void write_doom_picture(const Context& context, Report& report) {
    require_extension(output_, {".png", ".svg"});
    if (diagram_ || (!picture_option_.empty() && picture_option_ != "--target"))
      throw UsageError((diagram_ ? "--diagram" : picture_option_) + " is not for a Doom WAD");
    if (const std::optional<Vec3> eye = eye_.in(2)) doom_.eye = Vec2{eye->x, eye->y};
    if (const std::optional<Vec3> target = target_.in(2)) doom_.target = Vec2{target->x, target->y};
    if (eye_.numbers.size() == 3) doom_.eye_height = eye_.numbers[2];
    doom_.width = options_.width;
    doom_.height = options_.height;
    const std::string bytes = extension_of(output_) == ".svg"
                                  ? doom::plan_svg(input_.path(), doom_, context)
                                  : encode_png(doom::first_person_view(input_.path(), doom_, context));
    report.finished(Stage::kWork);
    write_file(output_, bytes);
    report.finished(Stage::kWrite);
    report.say("wrote " + to_utf8(output_));
  }

  Source read_level(const Context& context, Report& report) {
    quake::LevelScene scene = quake::level_scene(input_.path(), palette_, context,
                                                 options_.use_lightmaps && options_.color_by == ColorBy::kMaterial);
    report.finished(Stage::kRead);
    textures_ = std::move(scene.textures);
    options_.textures = textures_;
    lightmaps_ = std::move(scene.lightmaps);
    options_.lightmaps = lightmaps_.view();
    options_.cull_back_faces = true;
    Camera& camera = options_.camera;
    camera.up = scene.camera.up;
    if (!eye_.given() && !target_.given() && !camera.orthographic) {
      camera.eye = scene.camera.eye;
      camera.target = scene.camera.target;
      if (!camera.field_of_view) camera.field_of_view = scene.camera.field_of_view;
    }
    return {input_.path(), std::move(scene.mesh)};
  }

  void require_vector_options() const {
    if (!pixel_option_.empty()) throw UsageError(pixel_option_ + " is only for a .png");
    if (!input_.building_option().empty())
      throw UsageError(input_.building_option() + " does not change a vector picture; it is for a .png or --diagram");
  }

  void require_fitting_options(const Tree& tree, bool is_drawing) const {
    if (is_drawing && extension_of(output_) != ".svg") throw UsageError("walls and diagrams are drawn to .svg");
    if (is_drawing && !picture_option_.empty())
      throw UsageError(picture_option_ + " is only for the picture of a mesh");
    if (diagram_ && tree.info.dimensions == 3 && eye_.given()) throw UsageError("the diagram of a mesh has no --eye");
    if (!closed_names_.empty() && !options_.use_visibility) throw UsageError("--close is only for --pvs");
    if (options_.use_visibility && options_.method == RenderMethod::kDepthSort)
      throw UsageError("a depth sort has no leaves for --pvs to skip");
    if (options_.use_visibility && tree.visibility.empty()) {
      throw Error(input_.path(), "", "--pvs needs a .pbsp with visibility; build one, then run `partita vis` on it");
    }
    if (sorts_by_depth() && (options_.color_by == ColorBy::kLeaf || options_.color_by == ColorBy::kRank)) {
      throw UsageError("a depth sort has no leaves or ranks to colour by");
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> closed_doors(const Tree& tree) const {
    std::vector<std::string_view> names;
    for (std::uint32_t door = 0; door < tree.visibility.doors.size(); ++door) names.push_back(door_name(tree, door));
    std::vector<std::uint32_t> closed;
    for (const std::string& name : closed_names_) {
      const std::size_t before = closed.size();
      for (std::uint32_t door = 0; door < names.size(); ++door) {
        if (name == "all" || name == names[door]) closed.push_back(door);
      }
      if (closed.size() > before || name == "all") continue;
      throw Error(input_.path(), "", fmt::format("there is no door \"{}\"; `partita info` lists the doors", name));
    }
    return closed;
  }

  static void report_skipped(const Tree& tree, const Picture& picture, const Context& context, Report& report) {
    if (picture.camera.orthographic || locate_area(tree, picture.camera.eye.value()) == kNone) {
      context.warn("--pvs skips nothing when the eye is in solid space or far outside, or the view is orthographic");
    }
    report.count("faces_skipped", picture.faces_skipped);
    report.count("fragments_skipped", picture.fragments_skipped);
    report.say(fmt::format("skipped {} of {}, {} of {}", picture.faces_skipped, counted(tree.info.input_faces, "face"),
                           picture.fragments_skipped, counted(tree.fragments.size(), "fragment")));
  }

  [[nodiscard]] bool sorts_by_depth() const { return compare_ || options_.method == RenderMethod::kDepthSort; }

  void declare_camera(Arguments arguments) {
    Camera& camera = options_.camera;
    const auto set_field = [&camera](const std::string& text) {
      camera.field_of_view = parse_numbers(text, 1, 1)[0];
      if (camera.field_of_view <= 0 || camera.field_of_view >= 180)
        throw UsageError("give more than 0 and less than 180");
    };
    arguments.point("--target", target_, "What it looks at");
    arguments.option("--fov", "DEGREES", set_field, "The vertical field of view");
    arguments.option(
        "--up", "AXIS", [this](const std::string& text) { up_ = is_z_up(text) ? UpAxis::kZ : UpAxis::kY; },
        "y or z (y; for a Quake level, z)");
    arguments.flag("--orthographic", camera.orthographic, "Parallel rays");
  }

  void set_size(std::string text) {
    std::ranges::replace(text, 'X', 'x');
    const std::vector<double> size = parse_numbers(text, 2, 2, 'x');
    options_.width = map_.width = whole_number(size[0], 1, kMaxPictureSide);
    options_.height = map_.height = whole_number(size[1], 1, kMaxPictureSide);
  }

  void declare_picture(Arguments arguments) {
    arguments.flag("--cull-back-faces", options_.cull_back_faces, "Leave out faces that look away");
    arguments.path("--palette", "FILE", palette_,
                   "For a Quake level: palette.lmp, or the .pak that holds it (sought above the level)");
  }

  void declare_pixels(Arguments arguments) {
    const auto set_method = [this](const std::string& text) { options_.method = render_method_named(text); };
    const auto set_color = [this](const std::string& text) { options_.color_by = color_by_named(text); };
    arguments.option("--method", "NAME", set_method, "spans (default), painter, depth-buffer or depth-sort");
    arguments.option("--color,--colour", "BY", set_color, "material (default), fragment, leaf or rank");
    arguments.number("--supersample", options_.supersampling, 1, kMaxSupersampling,
                     "Samples along each side of a pixel (2)");
    arguments.flag(
        "--no-lightmaps", [this] { options_.use_lightmaps = false; }, "Pass over any baked light");
    arguments.flag(
        "--no-frustum-culling", [this] { options_.cull_to_frustum = false; },
        "Walk the whole tree; the picture is the same");
    arguments.flag("--pvs", options_.use_visibility,
                   "Skip what `partita vis` found hidden from the eye; the picture is the same");
    arguments.repeated_option(
        "--close", "DOOR", [this](const std::string& name) { closed_names_.push_back(name); },
        "With --pvs: also skip what lies beyond this door, or beyond `all`");
    arguments.flag("--compare", compare_, "Put depth sort, on the left, beside the tree's order");
  }

  void write_drawing(const Tree& tree, Report& report) {
    if (const std::optional<Vec3> eye = eye_.in(tree.info.dimensions)) map_.eye = Vec2{eye->x, eye->y};
    const std::string svg = diagram_ ? diagram_svg(tree, map_) : map_svg(tree, map_);
    report.finished(Stage::kWork);
    write_file(output_, svg);
    report.say(fmt::format("wrote {}: {}", to_utf8(output_), summary_of(tree)));
  }

  static Picture depth_sorted(const Source& source, const Tree& tree, RenderOptions options, const Context& context) {
    options.method = RenderMethod::kDepthSort;
    if (const auto* mesh = std::get_if<Mesh>(&source.content)) return render(*mesh, options, context);
    context.warn("a saved tree has only its fragments to sort by depth, which errs less than whole faces would");
    const std::vector<std::uint32_t> order = drawing_order(tree, {});
    std::vector<std::uint32_t> charts;
    for (std::size_t i = 0; i < order.size() && !tree.lightmaps.empty(); ++i)
      charts.push_back(tree.lightmaps.face_charts[tree.fragments[order[i]].face]);
    options.lightmaps = tree.lightmaps;
    options.lightmaps.face_charts = charts;
    return render(fragments_as_mesh(tree, order), options, context);
  }

  void aim_camera() {
    if (eye_.given()) options_.camera.eye = eye_.in(3);
    if (target_.given()) options_.camera.target = target_.in(3);
    options_.camera.up = up_.value_or(options_.camera.up);
  }

  static void report_camera(const Camera& camera, Report& report) {
    const Vec3 eye = camera.eye.value();
    const Vec3 target = camera.target.value();
    report.set("eye", coordinates(eye));
    report.set("target", coordinates(target));
    report.set("fov", camera.field_of_view.value());
    report.say(fmt::format("camera: --eye {:.12g} --target {:.12g} --fov {:g}{}{}", fmt::join(coordinates(eye), ","),
                           fmt::join(coordinates(target), ","), camera.field_of_view.value(),
                           camera.up == UpAxis::kZ ? " --up z" : "", camera.orthographic ? " --orthographic" : ""));
  }

  void write_figure(Figure figure, const Context& context, Report& report) {
    aim_camera();
    const std::size_t faces = figure.mesh.face_count();
    const VectorPicture picture = figure_.draw(std::move(figure), input_.path(), options_, context);
    report.finished(Stage::kWork);
    write_vector_picture(output_, picture);
    report.finished(Stage::kWrite);
    report.count("input_faces", faces);
    report.count("shapes", picture.shapes.size());
    report.say(fmt::format("wrote {}: {} as {}", to_utf8(output_), counted(faces, "face"),
                           counted(picture.shapes.size(), "shape")));
    report_camera(picture.camera, report);
  }

  void write_picture(const Source& source, const Tree& tree, const Context& context, Report& report) {
    aim_camera();
    const std::vector<std::uint32_t> closed = closed_doors(tree);
    options_.closed_doors = closed;
    Picture picture = options_.method == RenderMethod::kDepthSort ? depth_sorted(source, tree, options_, context)
                                                                  : render(tree, options_, context);
    if (compare_) {
      options_.camera = picture.camera;
      picture.image = side_by_side(depth_sorted(source, tree, options_, context).image, picture.image);
    }
    report.finished(Stage::kWork);
    write_png(output_, picture.image);

    report.count("fragments_drawn", picture.fragments_drawn);
    report.count("samples_written", picture.pixels_written);
    report.say(fmt::format("wrote {}: {}", to_utf8(output_), summary_of(tree)));
    if (options_.use_visibility) report_skipped(tree, picture, context, report);
    report_camera(picture.camera, report);
  }

  TreeInput input_;
  std::filesystem::path output_;
  PointArgument eye_;
  PointArgument target_;
  std::optional<UpAxis> up_;
  std::filesystem::path palette_;
  std::vector<Texture> textures_;
  Lightmaps lightmaps_;
  RenderOptions options_;
  MapOptions map_;
  doom::PictureOptions doom_;
  std::string wad_option_;
  std::vector<std::string> closed_names_;
  std::string picture_option_;
  std::string pixel_option_;
  std::string vector_option_;
  FigureArguments figure_;
  bool compare_ = false;
  bool diagram_ = false;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace partita::cli
