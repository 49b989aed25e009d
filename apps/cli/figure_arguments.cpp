#include "figure_arguments.h"

#include "base/naming_the_file.h"
#include "base/srgb.h"
#include "draw/mean_color.h"

namespace partita::cli {
namespace {

Edges parse_edges(const std::string& text) {
  if (text == "none") return Edges::kNoEdges;
  if (text == "features") return Edges::kFeatures;
  if (text == "all") return Edges::kAll;
  throw UsageError("use none, features or all");
}

Label parse_label(const std::string& text) {
  std::size_t start = 0;
  for (int i = 0; i < 3; ++i) {
    start = text.find(',', start) + 1;
    if (start == 0) throw UsageError("give a position and then the text, as in 1,2,3,Roof");
  }
  const std::vector<double> at = parse_numbers(std::string_view(text).substr(0, start - 1), 3, 3);
  return {{at[0], at[1], at[2]}, text.substr(start)};
}

double parse_up_to(const std::string& text, std::uint32_t most) {
  const double number = parse_numbers(text, 1, 1)[0];
  if (number < 0 || number > most) throw UsageError("give a number from 0 to " + std::to_string(most));
  return number;
}

void tint_by_texture(Color& color, const Texture& texture) {
  const draw::MeanColor mean = draw::mean_color(texture.rgba);
  if (mean.alpha == 0) return;
  const auto linear = [](double srgb) { return static_cast<float>(linear_from_srgb(srgb / 255)); };
  color = {color.r * linear(mean.srgb.x), color.g * linear(mean.srgb.y), color.b * linear(mean.srgb.z),
           color.a * static_cast<float>(mean.alpha)};
}

}  // namespace

void FigureArguments::declare(Arguments arguments) {
  const auto set_edges = [this](const std::string& text) { options_.edges = parse_edges(text); };
  const auto set_crease = [this](const std::string& text) { options_.crease_angle = parse_up_to(text, 180); };
  const auto set_width = [this](const std::string& text) { line_width_ = parse_up_to(text, kMaxPictureSide); };
  const auto set_point = [this](const std::string& text) { point_size_ = parse_up_to(text, kMaxPictureSide); };
  const auto set_font = [this](const std::string& text) { font_size_ = parse_up_to(text, kMaxPictureSide); };
  const auto add_label = [this](const std::string& text) { labels_.push_back(parse_label(text)); };
  arguments.option("--edges", "WHICH", set_edges,
                   "Outline none (default), features (borders, silhouettes, creases) or all");
  arguments.flag("--hidden-line", options_.hidden_line,
                 "Draw only the lines that can be seen, by default with the features");
  arguments.option("--crease", "DEGREES", set_crease, "The flattest fold that is a feature (30)");
  arguments.option("--line-width", "PIXELS", set_width, "Of outlines (1), and of an OBJ file's lines (1.5)");
  arguments.option("--point-size", "PIXELS", set_point, "The diameter of an OBJ file's points (6)");
  arguments.repeated_option("--label", "X,Y,Z,TEXT", add_label, "Put a text at a place in the model");
  arguments.option("--font-size", "PIXELS", set_font, "Of labels (14)");
  arguments.flag(
      "--no-shading", [this] { options_.shading = false; }, "Give each face just its own colour");
  arguments.flag(
      "--no-gradients", [this] { options_.gradients = false; }, "Give a face one colour however deep it reaches");
  arguments.flag(
      "--transparent", [this] { options_.background.a = 0; }, "Paint no background");
}

Figure FigureArguments::figure_of(const Source& source, std::span<const Texture> textures) const {
  if (const auto* tree = std::get_if<Tree>(&source.content)) {
    if (options_.edges == Edges::kAll)
      throw UsageError("--edges all would show a saved tree's cuts; draw its source, or use --edges features");
    // In the input's order, which says what is on top in one plane.
    std::vector<std::uint32_t> fragments = drawing_order(*tree, {});
    std::ranges::stable_sort(fragments, {}, [&](std::uint32_t i) { return tree->fragments[i].face; });
    return {fragments_as_mesh(*tree, fragments)};
  }
  Figure figure{std::get<Mesh>(source.content)};
  for (std::size_t i = 0; i < std::min(textures.size(), figure.mesh.materials.size()); ++i)
    tint_by_texture(figure.mesh.materials[i].color, textures[i]);
  return figure;
}

VectorPicture FigureArguments::draw(Figure figure, const std::filesystem::path& path, const RenderOptions& view,
                                    const Context& context) const {
  FigureOptions options = options_;
  options.camera = view.camera;
  options.width = view.width;
  options.height = view.height;
  options.cull_back_faces = view.cull_back_faces;
  options.edge_width = line_width_.value_or(options.edge_width);
  for (Polyline& line : figure.lines) line.width = line_width_.value_or(line.width);
  for (Marker& marker : figure.markers) marker.diameter = point_size_;
  figure.labels = labels_;
  for (Label& label : figure.labels) label.size = font_size_;
  return naming_the_file(path, [&] { return draw_figure(figure, options, context); });
}

}  // namespace partita::cli
