#include <fmt/format.h>

#include <numeric>

#include "base/enum_names.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "draw/camera.h"
#include "draw/canvas.h"
#include "draw/develop.h"
#include "draw/frame_polygons.h"
#include "draw/tints.h"
#include "partita/draw.h"
#include "partita/runtime/lightmap.h"
#include "partita/runtime/sight.h"

namespace partita {
namespace {

using namespace draw;

constexpr std::uint32_t kWorthABoxTest = 32;

constexpr std::array<std::string_view, 4> kMethodNames{"spans", "painter", "depth-buffer", "depth-sort"};
constexpr std::array<std::string_view, 4> kColorByNames{"material", "fragment", "leaf", "rank"};

void check_size(const RenderOptions& options) {
  if (std::min(options.width, options.height) < 1 || std::max(options.width, options.height) > kMaxPictureSide) {
    throw Error(fmt::format("cannot draw {}x{} pixels; each side must be from 1 to {}", options.width, options.height,
                            kMaxPictureSide));
  }
  if (options.supersampling < 1 || options.supersampling > kMaxSupersampling) {
    throw Error(fmt::format("supersampling must be from 1 to {}, not {}", kMaxSupersampling, options.supersampling));
  }
  const std::uint64_t samples =
      std::uint64_t{options.width} * options.height * options.supersampling * options.supersampling;
  if (samples > kMaxPictureSamples) {
    throw Error(fmt::format("{}x{} pixels with supersampling {} are more than {} samples; lower one or the other",
                            options.width, options.height, options.supersampling, kMaxPictureSamples));
  }
}

Overlap overlap_of(RenderMethod method) {
  if (method == RenderMethod::kSpans) return Overlap::kFirstWins;
  return method == RenderMethod::kDepthBuffer ? Overlap::kNearestWins : Overlap::kLastWins;
}

void apply_lightmaps(const LightmapView& lightmaps, std::size_t face_count, const RenderOptions& options,
                     Polygons& polygons) {
  if (lightmaps.empty() || !options.use_lightmaps) return;
  if (const PbspFault fault = check_lightmaps(lightmaps, face_count))
    throw Error(fmt::format("the lightmaps do not fit, in \"{}\": {}", fault.section, fault.cause));
  polygons.set_lightmaps(lightmaps);
}

/// `add_polygons(projection, canvas)` gives the order.
template <class AddPolygons>
Picture render_polygons(Polygons& polygons, const RenderOptions& options, const Context& context,
                        AddPolygons add_polygons) {
  return with_threads(context, [&] {
    Progress progress(context, "drawing");
    Picture picture;
    picture.camera = complete_camera(polygons, options.camera, static_cast<double>(options.width) / options.height);
    if (options.color_by == ColorBy::kMaterial) polygons.set_textures(options.textures);
    progress.advance(0.25);

    const Projection projection(picture.camera, polygons.box(), options.width * options.supersampling,
                                options.height * options.supersampling);
    Canvas canvas(polygons, projection, overlap_of(options.method), options.cull_back_faces, options.supersampling);
    add_polygons(projection, canvas);
    canvas.flush();
    progress.advance(0.5);

    const Lighting lighting(projection, polygons.box(), picture.camera.up);
    picture.image = {options.width, options.height};
    picture.image.rgb.resize(std::size_t{options.width} * options.height * 3);
    parallel_each(canvas.band_count(), 1, [&](std::size_t i) {
      develop(canvas.band(i), polygons, projection, lighting, options.background, picture.image);
    });
    picture.fragments_drawn = canvas.polygons_drawn();
    for (std::size_t i = 0; i < canvas.band_count(); ++i) picture.pixels_written += canvas.band(i).samples_written();
    progress.advance(0.25);
    return picture;
  });
}

/// Farthest first, keeping the triangles of a face together.
void sort_by_average_depth(std::span<std::uint32_t> triangles, const Mesh& mesh, const MeshPolygons& polygons,
                           const Projection& projection) {
  std::vector<double> depths(mesh.face_count());
  for (std::size_t face = 0; face < depths.size(); ++face) {
    for (const std::uint32_t corner : mesh.face(face)) {
      const double depth = dot(mesh.positions[corner] - projection.eye(), projection.ahead());
      depths[face] += depth / static_cast<double>(mesh.face(face).size());
    }
  }
  std::ranges::stable_sort(triangles, std::greater{}, [&](std::uint32_t i) { return depths[polygons.source_face(i)]; });
}

struct Skipped {
  std::uint64_t fragments = 0;
  std::uint64_t faces = 0;
};

Skipped skipped_by(const Sight& sight, const TreeView& tree) {
  if (sight.sees_everything()) return {};
  Skipped skipped{.fragments = tree.fragments.size()};
  std::vector<bool> is_lost(tree.info.input_faces);
  for (const Fragment& fragment : tree.fragments) is_lost[fragment.face] = true;
  walk_visible(tree, {}, sight, [&](std::uint32_t fragment) {
    --skipped.fragments;
    is_lost[tree.fragments[fragment].face] = false;
  });
  skipped.faces = static_cast<std::uint64_t>(std::count(is_lost.begin(), is_lost.end(), true));
  return skipped;
}

}  // namespace

Picture render(const TreeView& tree, const RenderOptions& options, const Context& context) {
  check_size(options);
  if (tree.info.dimensions != 3) throw Error("a 2D tree has no shaded picture; draw it as SVG");
  if (options.method == RenderMethod::kDepthSort) throw Error("depth-sort draws the faces of a mesh, not a tree");

  TreePolygons polygons(tree);
  apply_lightmaps(options.lightmaps.empty() ? tree.lightmaps : options.lightmaps, tree.info.input_faces, options,
                  polygons);
  Skipped skipped;
  Picture picture = render_polygons(polygons, options, context, [&](const Projection& projection, Canvas& canvas) {
    const std::array<Plane, 5> frustum = projection.frustum();
    const bool one_sided = std::ranges::none_of(tree.materials, &MaterialRecord::double_sided);
    View view{.eye = projection.eye(),
              .front_to_back = options.method == RenderMethod::kSpans,
              .cull_back_faces = options.cull_back_faces && one_sided,
              .facing_last = true};
    if (projection.orthographic()) view.direction = projection.ahead();
    if (options.cull_to_frustum) view.frustum = frustum;
    polygons.set_tints(fragment_tints(tree, view, options.color_by));
    const auto add = [&](std::uint32_t fragment) { return canvas.add(fragment); };
    const auto unless_hidden = [&](std::uint32_t node, bool /*inside_frustum*/) {
      const Boxf& box = tree.node_boxes[node];
      const bool hidden = tree.nodes[node].subtree_count >= kWorthABoxTest &&
                          canvas.hides({tree.to_world(box.min), tree.to_world(box.max)});
      return hidden ? Descent::kSkip : Descent::kEnter;
    };
    const bool skips_hidden = view.front_to_back && options.cull_to_frustum && !tree.node_boxes.empty();
    std::vector<std::uint64_t> scratch(options.use_visibility ? Sight::scratch_size(tree) : 0);
    const Sight sight(tree, view, scratch, options.closed_doors);
    skips_hidden ? walk_visible(tree, view, sight, add, unless_hidden) : walk_visible(tree, view, sight, add);
    skipped = skipped_by(sight, tree);
  });
  picture.fragments_skipped = skipped.fragments;
  picture.faces_skipped = skipped.faces;
  return picture;
}

Picture render(const Mesh& mesh, const RenderOptions& options, const Context& context) {
  check_size(options);
  if (options.method == RenderMethod::kSpans || options.method == RenderMethod::kPainter) {
    throw Error(fmt::format("the {} method needs a tree; build one from the mesh", name_of(options.method)));
  }
  if (options.color_by == ColorBy::kLeaf || options.color_by == ColorBy::kRank) {
    throw Error(fmt::format("colouring by {} needs a tree; build one from the mesh", name_of(options.color_by)));
  }
  validate(mesh);

  MeshPolygons polygons(mesh);
  apply_lightmaps(options.lightmaps, mesh.face_count(), options, polygons);
  std::vector<std::uint32_t> order(polygons.size());
  std::iota(order.begin(), order.end(), 0U);
  if (options.color_by == ColorBy::kFragment) {
    std::vector<Color> tints(order.size());
    std::ranges::transform(order, tints.begin(), [&](std::uint32_t i) { return tint_of(polygons.source_face(i)); });
    polygons.set_tints(std::move(tints));
  }
  return render_polygons(polygons, options, context, [&](const Projection& projection, Canvas& canvas) {
    if (options.method == RenderMethod::kDepthSort) sort_by_average_depth(order, mesh, polygons, projection);
    for (const std::uint32_t triangle : order) canvas.add(triangle);
  });
}

Picture render(const SceneFrame& frame, const RenderOptions& options, const Context& context) {
  check_size(options);
  if (options.method == RenderMethod::kDepthSort) throw Error("depth-sort draws the faces of a mesh, not a frame");
  if (options.color_by == ColorBy::kLeaf || options.color_by == ColorBy::kRank) {
    throw Error(fmt::format("colouring by {} needs one tree, and a frame has two", name_of(options.color_by)));
  }

  FramePolygons polygons(frame, options);
  if (options.color_by == ColorBy::kFragment) {
    std::vector<Color> tints(polygons.size());
    for (std::uint32_t i = 0; i < tints.size(); ++i) tints[i] = tint_of(i);
    polygons.set_tints(std::move(tints));
  }
  RenderOptions from_the_eye = options;
  from_the_eye.textures = {};
  Camera& camera = from_the_eye.camera;
  camera.eye = frame.view.eye;
  camera.orthographic = frame.view.direction.has_value();
  if (camera.orthographic) {
    const double distance = length(camera.target.value_or(polygons.box().center()) - frame.view.eye);
    camera.target = frame.view.eye + normalized(*frame.view.direction) * distance;
  }
  return render_polygons(polygons, from_the_eye, context, [&](const Projection& /*projection*/, Canvas& canvas) {
    const bool reversed = frame.view.front_to_back != (options.method == RenderMethod::kSpans);
    for (std::size_t i = 0; i < frame.list.size(); ++i) {
      const Drawn drawn = frame.list[reversed ? frame.list.size() - 1 - i : i];
      if (drawn.kind != Drawn::Kind::kOverlay && !canvas.add(polygons.index_of(drawn))) break;
    }
  });
}

RenderMethod render_method_named(std::string_view name) {
  return value_named<RenderMethod>(kMethodNames, name, "method");
}
ColorBy color_by_named(std::string_view name) { return value_named<ColorBy>(kColorByNames, name, "colouring"); }
std::string_view name_of(RenderMethod method) { return kMethodNames[static_cast<std::size_t>(method)]; }
std::string_view name_of(ColorBy color_by) { return kColorByNames[static_cast<std::size_t>(color_by)]; }

}  // namespace partita
