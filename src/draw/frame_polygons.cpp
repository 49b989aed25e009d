#include "draw/frame_polygons.h"

namespace partita::draw {

FramePolygons::Layer::Layer(const TreeView& source, const Transform& transform) : tree(source) {
  if (transform == Transform{}) return;
  // The length that a cut gave a normal weighs it in the blend.
  for (const Vec3f given : source.normals) {
    normals.push_back(transform.normal(given.as<double>()).as<float>() * length(given));
  }
  const Transform back = transform.inverse();
  const auto gradient = [&](Vec3f given) { return back.plane_before({given.as<double>()}).normal.as<float>(); };
  for (Chart chart : source.lightmaps.charts) {
    chart.origin = transform.point(chart.origin);
    chart.across = gradient(chart.across);
    chart.down = gradient(chart.down);
    charts.push_back(chart);
  }
  tree.normals = normals;
  tree.lightmaps.charts = charts;
}

FramePolygons::FramePolygons(const SceneFrame& frame, const RenderOptions& options)
    : transform_(frame.transform), fixed_(frame.fixed->tree, transform_), moving_(frame.moving.tree, transform_) {
  if (options.use_lightmaps && !fixed_.tree.lightmaps.empty()) fixed_.polygons.set_lightmaps(fixed_.tree.lightmaps);
  if (options.color_by != ColorBy::kMaterial) return;
  const std::size_t fixed_textures = std::min(options.textures.size(), fixed_.tree.materials.size());
  fixed_.polygons.set_textures(options.textures.first(fixed_textures));
  moving_.polygons.set_textures(options.textures.subspan(fixed_textures));
}

Box FramePolygons::box() const {
  Box box = fixed_.polygons.box();
  box.add(moving_.polygons.box());
  return transform_ == Transform{} ? box : transform_.box(box);
}

void FramePolygons::get_corners(std::uint32_t index, const Vec3& origin, std::vector<Vec3>& corners) const {
  const TreePolygons& holder = holder_of(index);
  holder.get_corners(index, {}, corners);
  for (Vec3& corner : corners) corner = transform_.point(corner) - origin;
}

Vec3 FramePolygons::normal(std::uint32_t index) const {
  const TreePolygons& holder = holder_of(index);
  return transform_.normal(holder.normal(index));
}

Look FramePolygons::own_look(std::uint32_t index) const {
  const TreePolygons& holder = holder_of(index);
  return holder.look(index);
}

const TreePolygons& FramePolygons::holder_of(std::uint32_t& index) const {
  if (index < fixed_.polygons.size()) return fixed_.polygons;
  index -= fixed_.polygons.size();
  return moving_.polygons;
}

}  // namespace partita::draw
