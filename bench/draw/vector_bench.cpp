// Vector pictures: whole processes beside gl2ps, and what two viewers make of the files.
#include "base/files.h"
#include "draw/png_images.h"
#include "partita/figure.h"
#include "partita/mesh_files.h"
#include "support/bench.h"
#include "support/plots.h"
#include "support/processes.h"

namespace partita::bench {
namespace {

constexpr std::uint32_t kViewedWidth = 640;
constexpr std::uint32_t kViewedHeight = 480;
constexpr int kZoom = 4;
/// Out of 255. A shape of one colour stands for colours that differ by three levels.
constexpr int kViewedTolerance = 4;
constexpr float kPlotAlpha = 0.6F;

double least_milliseconds(const Command& command, const std::filesystem::path& output, int rounds) {
  double least = std::numeric_limits<double>::infinity();
  for (int round = 0; round < rounds; ++round) {
    std::filesystem::remove(output);
    const Measured run = measure(command);
    if (run.outcome.status != 0) throw std::runtime_error(command[0] + " failed: " + run.outcome.err);
    least = std::min(least, run.milliseconds);
  }
  return least;
}

double occurrences(const std::string& text, std::string_view word) {
  double count = 0;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

/// The darkest and the lightest value of each channel near each sample of a reference picture.
class NearbyRange {
 public:
  NearbyRange(const Image& reference, int reach) : width_(reference.width), low_(reference.rgb), high_(reference.rgb) {
    for (const std::size_t step : {std::size_t{3}, 3 * width_}) {
      for (int round = 0; round < reach; ++round) {
        spread(low_, step, [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
        spread(high_, step, [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
      }
    }
  }

  /// How many pixels of a picture, each of `scale` samples a side, are no blend of what is near them.
  [[nodiscard]] std::size_t strays_in(const Texture& picture, std::size_t scale) const {
    const std::size_t height = low_.size() / 3 / width_;
    if (picture.width * scale < width_ || picture.height * scale < height)
      throw std::runtime_error("the viewer's picture is too small");
    std::size_t strays = 0;
    for (std::size_t y = 0; y < height / scale; ++y) {
      for (std::size_t x = 0; x < width_ / scale; ++x) {
        const std::size_t sample = 3 * ((y * scale + scale / 2) * width_ + x * scale + scale / 2);
        bool is_stray = false;
        for (std::size_t channel = 0; channel < 3; ++channel) {
          const int value = picture.rgba[4 * (y * picture.width + x) + channel];
          is_stray = is_stray || value < low_[sample + channel] - kViewedTolerance ||
                     value > high_[sample + channel] + kViewedTolerance;
        }
        strays += is_stray ? 1 : 0;
      }
    }
    return strays;
  }

 private:
  template <class Pick>
  static void spread(std::vector<std::uint8_t>& values, std::size_t step, Pick pick) {
    const std::vector<std::uint8_t> old = values;
    std::transform(old.begin() + step, old.end(), values.begin(), values.begin(), pick);
    std::transform(old.begin(), old.end() - step, values.begin() + step, values.begin() + step, pick);
  }

  std::size_t width_;
  std::vector<std::uint8_t> low_;
  std::vector<std::uint8_t> high_;
};

Texture viewed(const Command& viewer, const std::filesystem::path& png) {
  std::filesystem::remove(png);
  const test::Outcome outcome = test::run_program(viewer);
  std::optional<Texture> picture = decode_png(test::contents_of(png));
  if (!picture) throw std::runtime_error(viewer[0] + " made no picture: " + outcome.err);
  return std::move(*picture);
}

/// Paints each sample's middle with the fills that hold it, blending as a viewer does. They must have no gradients.
Image point_sampled(const VectorPicture& picture) {
  Image image{kZoom * picture.width, kZoom * picture.height, {}};
  image.rgb.assign(std::size_t{3} * image.width * image.height, 255);
  std::vector<std::pair<int, int>> crossings;
  const auto sample_at = [](double place, std::uint32_t count) {
    return static_cast<int>(std::clamp(std::ceil(kZoom * place - 0.5), 0.0, 1.0 * count));
  };
  for (const VectorShape& shape : picture.shapes) {
    crossings.clear();
    for (std::uint32_t i = 0; i < shape.path_count; ++i) {
      Vec2 from = picture.path(shape.first_path + i).back();
      for (const Vec2& to : picture.path(shape.first_path + i)) {
        const int end = sample_at(std::max(from.y, to.y), image.height);
        for (int row = sample_at(std::min(from.y, to.y), image.height); row < end; ++row) {
          const double share = ((row + 0.5) / kZoom - from.y) / (to.y - from.y);
          crossings.emplace_back(row, sample_at(std::lerp(from.x, to.x, share), image.width));
        }
        from = to;
      }
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i < crossings.size(); i += 2) {
      std::uint8_t* const row = &image.rgb[std::size_t{3} * image.width * crossings[i].first];
      for (int at = 3 * crossings[i].second; at < 3 * crossings[i + 1].second; ++at)
        row[at] = static_cast<std::uint8_t>(std::lround(std::lerp(row[at], shape.rgba[at % 3], shape.rgba[3] / 255.0)));
    }
  }
  return image;
}

/// On one thread, with the writing of the SVG.
double drawing_milliseconds(const Figure& figure, const FigureOptions& options) {
  return milliseconds_for([&] { static_cast<void>(encode_svg(draw_figure(figure, options, {.threads = 1}))); });
}

void print_plots() {
  const Table table("Plots at 800x600: shapes a face, and the time on one thread",
                    {"plot", "faces", "opaque", "outlined", "translucent", "both", "opaque, ms", "both, ms"});
  const std::vector<test::Plot> opaque = test::example_plots(1);
  const std::vector<test::Plot> translucent = test::example_plots(kPlotAlpha);
  const FigureOptions plain{.camera = test::kPlotCamera, .width = 800, .height = 600};
  FigureOptions outlined = plain;
  outlined.edges = Edges::kAll;
  for (std::size_t i = 0; i < opaque.size(); ++i) {
    const auto faces = static_cast<double>(opaque[i].figure.mesh.face_count());
    const auto shapes = [&](const test::Plot& plot, const FigureOptions& options) {
      return brief(static_cast<double>(draw_figure(plot.figure, options).shapes.size()) / faces);
    };
    table.row({opaque[i].name, fmt::format("{}", faces), shapes(opaque[i], plain), shapes(opaque[i], outlined),
               shapes(translucent[i], plain), shapes(translucent[i], outlined),
               brief(drawing_milliseconds(opaque[i].figure, plain)),
               brief(drawing_milliseconds(translucent[i].figure, outlined))});
  }
}

void print_cylinders() {
  const Table table("A cylinder at 1280x800, ms on one thread",
                    {"sides", "closed", "with no lid", "outlined", "all edges", "translucent", "both"});
  const Camera camera{.eye = Vec3{3, 3, 4}};
  for (const std::uint32_t sides : {1000, 4000, 16000}) {
    const Figure closed{test::many_sided_cylinder(sides)};
    Figure glass;
    glass.add(closed.mesh, std::array{Color{0, 0, 1, kPlotAlpha}});
    table.row({std::to_string(sides), brief(drawing_milliseconds(closed, {.camera = camera})),
               brief(drawing_milliseconds({test::many_sided_cylinder(sides, false)}, {.camera = camera})),
               brief(drawing_milliseconds(closed, {.camera = camera, .edges = Edges::kFeatures})),
               brief(drawing_milliseconds(closed, {.camera = camera, .edges = Edges::kAll})),
               brief(drawing_milliseconds(glass, {.camera = camera})),
               brief(drawing_milliseconds(glass, {.camera = camera, .edges = Edges::kAll}))});
  }
}

}  // namespace

void bench_vector() {
  const char* peer =
      find_peer("PARTITA_GL2PS", "program gl2ps_render, which is built if gl2ps and OSMesa are installed");
  const test::ScratchFolder folder;
  const Table table("SVG of 1024x1024 from the listed eye, whole process, one thread",
                    {"model", "faces", "ms", "gl2ps, ms", "times faster", "shapes a face", "gl2ps's", "kB", "gl2ps, kB",
                     "PDF, ms", "PDF, kB"});
  std::vector<double> speed_ups;
  for (const test::CorpusModel& model : test::kCorpus) {
    const auto ours = [&](const std::string& output) {
      const std::string eye = fmt::format("{},{},{}", model.eye.x, model.eye.y, model.eye.z);
      return Command{PARTITA_PROGRAM, "render",    model.path(), "-o", folder / output, "--eye", eye,
                     "--size",        "1024x1024", "--threads",  "1"};
    };
    const auto kilobytes = [&](const std::string& name) {
      return brief(static_cast<double>(std::filesystem::file_size(folder / name)) / 1000);
    };
    const Figure figure{mesh_of(model)};
    const auto faces = static_cast<double>(figure.mesh.face_count());
    const VectorPicture picture = draw_figure(figure, {.camera = {.eye = model.eye}, .width = 1024, .height = 1024});
    const int rounds = faces > 90'000 ? 2 : 5;
    const double time = least_milliseconds(ours("a.svg"), folder / "a.svg", rounds);
    const double pdf_time = least_milliseconds(ours("a.pdf"), folder / "a.pdf", rounds);
    std::vector<std::string> row{std::string(model.name),
                                 fmt::format("{}", faces),
                                 brief(time),
                                 "",
                                 "",
                                 brief(static_cast<double>(picture.shapes.size()) / faces),
                                 "",
                                 kilobytes("a.svg"),
                                 "",
                                 brief(pdf_time),
                                 kilobytes("a.pdf")};

    constexpr std::array<std::string_view, 5> kCompared{"goat", "dungeon", "fandisk", "house", "sponza"};
    if (peer != nullptr && std::ranges::find(kCompared, model.name) != kCompared.end()) {
      Command command{peer, model.path(), folder / "peer.svg", "1024",
                      fmt::format("{}", *picture.camera.field_of_view)};
      for (const Vec3 point : {*picture.camera.eye, *picture.camera.target}) {
        for (int axis = 0; axis < 3; ++axis) command.push_back(fmt::format("{}", point[axis]));
      }
      const double peer_time = least_milliseconds(command, folder / "peer.svg", rounds);
      speed_ups.push_back(peer_time / time);
      row[3] = brief(peer_time);
      row[4] = brief(speed_ups.back());
      row[6] = brief(occurrences(test::contents_of(folder / "peer.svg"), "<polygon") / faces);
      row[8] = kilobytes("peer.svg");
    }
    table.row(row);
  }
  if (peer != nullptr)
    table.row({"geometric mean", "", "", "", brief(geometric_mean(speed_ups)), "", "", "", "", "", ""});
  print_plots();
  print_cylinders();
}

void bench_vector_viewers() {
  const char* chromium = find_peer("PARTITA_CHROMIUM", "program of Chromium");
  const char* pdftoppm = find_peer("PARTITA_PDFTOPPM", "program pdftoppm");
  if (chromium == nullptr || pdftoppm == nullptr) return;
  const test::ScratchFolder folder;
  const Table table("Pixels that differ from the depth buffer's, other than at edges; 640x480",
                    {"model", "Chromium", "pdftoppm", "Chromium at 4x", "pdftoppm at 4x"});
  const auto compare = [&](std::string_view name, const VectorPicture& picture, const Image& reference) {
    write_vector_picture(folder / "a.svg", picture);
    write_vector_picture(folder / "a.pdf", picture);
    // One page has both sizes, since the browser is slow to start. Its window's frame takes some of the height.
    write_file(
        folder / "a.html",
        fmt::format(R"(<body style="margin:0"><img src="a.svg" style="display:block" width="{}"><img src="a.svg">)",
                    kZoom * kViewedWidth));
    const Texture browsed =
        viewed({chromium, "--headless", "--no-sandbox", "--disable-gpu", "--hide-scrollbars",
                "--disable-background-networking", "--user-data-dir=" + (folder / "profile").string(),
                "--screenshot=" + (folder / "a.png").string(),
                fmt::format("--window-size={},{}", kZoom * kViewedWidth, (kZoom + 1) * kViewedHeight + 200),
                folder / "a.html"},
               folder / "a.png");
    const Texture below{
        browsed.width,
        browsed.height - reference.height,
        {browsed.rgba.begin() + std::ptrdiff_t{4} * browsed.width * reference.height, browsed.rgba.end()}};
    const auto printed = [&](int zoom) {
      return viewed({pdftoppm, "-r", std::to_string(72 * zoom), "-png", "-singlefile", folder / "a.pdf", folder / "a"},
                    folder / "a.png");
    };
    const NearbyRange within_pixel(reference, kZoom + kZoom / 2);
    const NearbyRange within_two_samples(reference, 2);
    table.row({std::string(name), std::to_string(within_pixel.strays_in(below, kZoom)),
               std::to_string(within_pixel.strays_in(printed(1), kZoom)),
               std::to_string(within_two_samples.strays_in(browsed, 1)),
               std::to_string(within_two_samples.strays_in(printed(kZoom), 1))});
  };
  const auto compare_with_depth_buffer = [&](std::string_view name, const Figure& figure, const Camera& camera) {
    const VectorPicture picture =
        draw_figure(figure, {.camera = camera, .width = kViewedWidth, .height = kViewedHeight});
    compare(name, picture,
            render(figure.mesh, {.camera = picture.camera,
                                 .method = RenderMethod::kDepthBuffer,
                                 .width = kZoom * kViewedWidth,
                                 .height = kZoom * kViewedHeight,
                                 .supersampling = 1})
                .image);
  };
  compare_with_depth_buffer("planks", read_figure(std::string(test::kSourceFolder) + "/examples/planks.obj"), {});
  for (const test::CorpusModel& model : test::kCorpus)
    compare_with_depth_buffer(model.name, {mesh_of(model)}, {.eye = model.eye});
  // The depth buffer blends in linear light, so it is no reference for these.
  for (const test::Plot& plot : test::example_plots(kPlotAlpha)) {
    const VectorPicture picture =
        draw_figure({plot.figure.mesh},
                    {.camera = test::kPlotCamera, .width = kViewedWidth, .height = kViewedHeight, .gradients = false});
    compare(plot.name.substr(0, plot.name.find(" and ")) + ", translucent", picture, point_sampled(picture));
  }
}

}  // namespace partita::bench
