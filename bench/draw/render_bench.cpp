// Pictures from a tree, beside the depth-buffered picture of the mesh itself.
#include <fmt/format.h>

#include "partita/build.h"
#include "partita/draw.h"
#include "support/bench.h"
#include "support/pictures.h"

namespace partita::bench {

void bench_pictures() {
  const Table table("Pictures of 1280x800 from the listed eye, one sample a pixel, one thread",
                    {"model", "spans, ms", "painter, ms", "depth buffer, ms", "edge pixels", "wrong pixels"});
  for (const test::CorpusModel& model : test::kCorpus) {
    const Mesh& mesh = mesh_of(model);
    const Tree tree = build_tree(mesh);
    RenderOptions options{.camera = {.eye = model.eye}, .supersampling = 1};
    options.camera = render(tree, options).camera;

    options.method = RenderMethod::kDepthBuffer;
    Image reference;
    const double buffered = milliseconds_for([&] { reference = render(mesh, options, kOneThread).image; });
    test::PictureDifference worst;
    const auto time_of = [&](RenderMethod method) {
      options.method = method;
      const test::PictureDifference difference = test::compare_pictures(render(tree, options).image, reference);
      worst = {std::max(worst.edge_pixels, difference.edge_pixels),
               std::max(worst.wrong_pixels, difference.wrong_pixels)};
      return brief(milliseconds_for([&] { static_cast<void>(render(tree, options, kOneThread)); }));
    };
    table.row({std::string(model.name), time_of(RenderMethod::kSpans), time_of(RenderMethod::kPainter), brief(buffered),
               std::to_string(worst.edge_pixels), std::to_string(worst.wrong_pixels)});
  }
}

}  // namespace partita::bench
