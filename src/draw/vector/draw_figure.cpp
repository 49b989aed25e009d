// A figure to shapes. Each opaque face is trimmed to what can be seen of it, so those need no order. Over them go the
// translucent faces from back to front, and among those the ink.
#include "base/item_lists.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "draw/camera.h"
#include "draw/vector/compositor.h"
#include "draw/vector/figure.h"
#include "draw/vector/ink.h"
#include "draw/vector/patches.h"
#include "draw/vector/sheets.h"
#include "draw/vector/sieve.h"
#include "draw/vector/thicket.h"

namespace partita {
namespace draw {
namespace {

/// In pixels.
constexpr double kSliverWidth = 0.25;

/// For the camera to take in: the faces, and then each place of a line, marker or label as a polygon of one corner.
class FigureExtent final : public Polygons {
 public:
  FigureExtent(const Polygons& faces, const Figure& figure) : faces_(faces), count_(faces.size()), box_(faces.box()) {
    for (const Polyline& line : figure.lines) places_.insert(places_.end(), line.points.begin(), line.points.end());
    for (const Marker& marker : figure.markers) places_.push_back(marker.position);
    for (const Label& label : figure.labels) places_.push_back(label.position);
    for (const Vec3& place : places_) box_.add(place);
  }

  [[nodiscard]] std::uint32_t size() const override { return count_ + static_cast<std::uint32_t>(places_.size()); }
  [[nodiscard]] Box box() const override { return box_; }
  void get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const override {
    index < count_ ? faces_.get_corners(index, origin, corners) : corners.assign(1, places_[index - count_] - origin);
  }
  [[nodiscard]] Vec3 normal(std::uint32_t index) const override {
    return index < count_ ? faces_.normal(index) : Vec3{};
  }

 private:
  [[nodiscard]] Look own_look(std::uint32_t /*index*/) const override { return {}; }

  const Polygons& faces_;
  std::uint32_t count_;
  Box box_;
  std::vector<Vec3> places_;
};

bool is_sliver(std::span<const Vec2> outline) {
  const PageBox box = PageBox::around(outline);
  return area_of(outline) < kSliverWidth * length(box.high - box.low);
}

/// The triangles of a bent face are each lit on their own, as in a PNG, unless that makes more shapes than faces.
std::vector<std::uint32_t> group_opaque(const Facets& facets, const Shards& shards, std::size_t face_count,
                                        bool lights_whole, Patches& patches) {
  std::vector<std::uint32_t> patch_of = patches.group(facets, shards, lights_whole);
  if (lights_whole || patches.size() <= face_count) return patch_of;
  patches.clear();
  return patches.group(facets, shards, true);
}

std::size_t count_faces(const Facets& in_order, const MeshPolygons& triangles) {
  std::size_t count = 0;
  std::uint32_t last = kNone;
  for (const Facet& facet : in_order.list) {
    const std::uint32_t face = triangles.source_face(facet.polygon);
    count += std::exchange(last, face) != face ? 1 : 0;
  }
  return count;
}

/// The order matters only to the rims. Slivers go first, so that theirs are painted over and do not show as hairlines.
/// Then the farthest, so that a rim does not eat into something thin that is in front of it.
void add_opaque_faces(const Shards& shards, std::span<const std::uint32_t> patch_of, const Patches& patches,
                      Compositor& compositor) {
  const ItemLists shards_of(shards.list.size(), patches.size(),
                            [&](std::size_t i) { return patch_of[shards.list[i].owner]; });
  std::vector<std::tuple<bool, double, std::uint32_t>> order(patches.size());
  for (std::uint32_t patch = 0; patch < order.size(); ++patch) {
    const auto is_broad = [&](std::uint32_t shard) { return !is_sliver(shards.outline(shards.list[shard])); };
    order[patch] = {std::ranges::any_of(shards_of[patch], is_broad), patches.far_end(patch), patch};
  }
  std::ranges::sort(order);
  for (const auto& entry : order)
    compositor.add_opaque(patches, std::get<2>(entry), shards, shards_of[std::get<2>(entry)]);
}

Layers visible_sheets(const Facets& translucent, const Cover& opaque, Patches& patches, const MeshPolygons& triangles,
                      const Viewport& viewport, Progress& progress) {
  std::vector<std::uint32_t> patch_of =
      patches.group(translucent, visible_shards(translucent, opaque, progress, 0.05), true);
  Facets seen;
  for (std::uint32_t i = 0; i < translucent.size(); ++i) {
    if (patch_of[i] != kNone) seen.add(translucent, i);
  }
  std::erase(patch_of, kNone);
  return sort_into_sheets(seen, count_faces(translucent, triangles), patch_of, patches, triangles, viewport, progress);
}

VectorPicture compose(const Mesh& mesh, const Figure& figure, const FigureOptions& options, bool goes_by_order,
                      const Context& context) {
  Progress progress(context, "drawing");
  const MeshPolygons triangles(mesh);
  const FigureExtent extent(triangles, figure);
  VectorPicture picture{options.width, options.height, srgb_bytes(options.background),
                        complete_camera(extent, options.camera, static_cast<double>(options.width) / options.height,
                                        options.may_go_inside)};
  // A plotter would trace it.
  if (options.hidden_line) picture.background[3] = 0;
  const Viewport viewport(picture.camera, extent.box(), options.width, options.height, goes_by_order);
  const Lighting lighting(viewport.projection(), extent.box(), picture.camera.up);
  SortedFacets facets = project_facets(triangles, viewport, options.cull_back_faces, false);
  std::optional<Shards> seen;
  const bool has_thicket = is_thicket(facets.opaque, viewport);
  if (has_thicket) {
    seen = clear_thicket(facets.opaque, viewport, progress);
  } else {
    drop_hidden(facets.opaque, progress);
  }
  const Cover opaque(facets.opaque);
  progress.advance(0.45);

  Patches patches(mesh, triangles, viewport, lighting, options);
  Compositor compositor(mesh, figure, viewport, picture);
  Layers layers;
  if (!options.hidden_line) {
    progress.advance(seen ? 0.3 : 0);
    if (!seen) seen = visible_shards(facets.opaque, opaque, progress, 0.3);
    const std::size_t face_count = mesh.face_count() - count_faces(facets.translucent, triangles);
    add_opaque_faces(*seen, group_opaque(facets.opaque, *seen, face_count, options.lights_faces_whole, patches),
                     patches, compositor);
    layers = visible_sheets(facets.translucent, opaque, patches, triangles, viewport, progress);
  }
  progress.advance(options.hidden_line ? 0.4 : 0.05);

  const Edges edges = options.edges.value_or(options.hidden_line ? Edges::kFeatures : Edges::kNoEdges);
  const Ink ink = draw_ink(figure, outlined_edges(triangles, viewport, edges, options, progress), opaque, has_thicket,
                           layers, viewport, options, progress);
  const Shards shards = visible_shards(layers.facets, opaque, progress, 0.05);
  const ItemLists shards_of(shards.list.size(), layers.count,
                            [&](std::size_t i) { return layers.layer_of[shards.list[i].owner]; });
  for (std::size_t layer = 0; layer < shards_of.size(); ++layer) {
    compositor.add_ink(ink, layer);
    compositor.add_sheet(patches, layers.sources, shards, shards_of[layer]);
  }
  compositor.add_ink(ink, shards_of.size());
  progress.advance(1);
  return picture;
}

VectorPicture check_and_compose(const Mesh& mesh, const Figure& figure, const FigureOptions& options,
                                bool goes_by_order, const Context& context) {
  check_figure(mesh, figure, options);
  return with_threads(context, [&] { return compose(mesh, figure, options, goes_by_order, context); });
}

}  // namespace
}  // namespace draw

VectorPicture draw_figure(const Figure& figure, const FigureOptions& options, const Context& context) {
  return draw::check_and_compose(figure.mesh, figure, options, false, context);
}

VectorPicture draw_in_order(const Mesh& faces, const FigureOptions& options, const Context& context) {
  if (!options.camera.eye) throw Error("faces that are already in order need the eye that they were ordered for");
  return draw::check_and_compose(faces, {}, options, true, context);
}

}  // namespace partita
