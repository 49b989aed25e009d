#include "draw/vector/facets.h"

#include "draw/outlines.h"

namespace partita::draw {
namespace {

/// In pixels: enough to keep the rims of clipped faces off the page.
constexpr double kPageMargin = 3;

/// Cuts off what is past a bound. An edge is cut from its kept end, so two polygons that share it get the same point.
void clip_to_page(const Viewport& viewport, std::vector<Vec3>& corners, std::vector<Vec3>& scratch) {
  unsigned crossed = 0;
  unsigned missed = ~0U;
  for (const Vec3& corner : corners) {
    const auto clearances = viewport.clearances(corner, kPageMargin);
    unsigned outside = 0;
    for (int bound = 0; bound < Viewport::kBounds; ++bound) outside |= (clearances[bound] >= 0 ? 0U : 1U) << bound;
    crossed |= outside;
    missed &= outside;
  }
  if (missed != 0) corners.clear();
  for (int bound = 0; bound < Viewport::kBounds && crossed != 0 && !corners.empty(); ++bound) {
    const auto clearance = [&](Vec3 corner) { return viewport.clearances(corner, kPageMargin)[bound]; };
    const auto crossing = [&](Vec3 kept, Vec3 lost) {
      return kept + (lost - kept) * (clearance(kept) / (clearance(kept) - clearance(lost)));
    };
    scratch.clear();
    Vec3 previous = corners.back();
    for (const Vec3& corner : corners) {
      const bool kept = clearance(corner) >= 0;
      if (kept != (clearance(previous) >= 0))
        scratch.push_back(kept ? crossing(corner, previous) : crossing(previous, corner));
      if (kept) scratch.push_back(corner);
      previous = corner;
    }
    corners.swap(scratch);
  }
}

}  // namespace

Viewport::Viewport(const Camera& camera, const Box& model, std::uint32_t width, std::uint32_t height,
                   bool goes_by_order)
    : projection_(camera, model, width, height),
      goes_by_order_(goes_by_order),
      focal_(projection_.to_homogeneous({1, 0, 0}).x - projection_.to_homogeneous({}).x),
      page_shift_(Vec2{width / 2.0, height / 2.0} - projection_.to_screen({0, 0, 1})) {
  if (model.empty() || goes_by_order) return;
  const double middle = to_view(model.center()).z;
  nearest_ = std::max(0.0, middle - 0.5);
  farthest_ = std::max(middle + 0.5, 0.25);
  // Searches are open towards the eye, so the index should group by place more than by depth.
  steps_per_depth_ = std::max(width, height) * kIndexStepsPerPixel / 4;
}

Ramp Viewport::nearness_of(Vec3 point, Vec3 normal) const {
  const DepthField depth = projection_.depth_field(point, normal);
  return projection_.orthographic() ? depth.numerator * (-1 / depth.denominator.start)
                                    : depth.denominator * (1 / depth.numerator.start);
}

Ramp Viewport::lifted(Ramp nearness, double distance) const {
  return projection_.orthographic() ? nearness + Ramp{0, 0, distance} : nearness * (1 + distance / farthest_);
}

GridBox Viewport::index_box(const PageBox& box, double nearest, double farthest) const {
  const auto at = [&](Vec2 place, double depth) { return index_place(place, (depth - nearest_) * steps_per_depth_); };
  return {at(box.low, nearest - 16 * kOnePlane), at(box.high, farthest + 16 * kOnePlane)};
}

void Facets::reserve(std::size_t count) {
  list.reserve(count);
  boxes.reserve(count);
  points.reserve(4 * count);
}

void Facets::add(Facet facet, const GridBox& box, std::span<const Vec2> corners) {
  facet.corners = {static_cast<std::uint32_t>(points.size()), static_cast<std::uint32_t>(corners.size())};
  list.push_back(facet);
  boxes.push_back(box);
  for (const Vec2& corner : corners) points.push_back(corner);
}

Color flat_color(const Look& look) {
  if (look.colors.empty()) return look.color;
  const auto mean = [&](float Color::*channel) {
    double sum = 0;
    for (const Color& color : look.colors) sum += color.*channel;
    return static_cast<float>(sum / static_cast<double>(look.colors.size())) * look.color.*channel;
  };
  return {mean(&Color::r), mean(&Color::g), mean(&Color::b), mean(&Color::a)};
}

SortedFacets project_facets(const Polygons& polygons, const Viewport& viewport, bool cull_back_faces, bool all_opaque) {
  const Projection& projection = viewport.projection();
  const std::uint32_t count = polygons.size();
  SortedFacets facets;
  facets.opaque.reserve(count);
  std::vector<Vec3> corners;
  std::vector<Vec3> scratch;
  std::vector<Vec2> outline;
  for (std::uint32_t polygon = 0; polygon < count; ++polygon) {
    get_view_corners(polygons, polygon, projection, corners);
    const Vec3 first = corners[0];
    clip_to_page(viewport, corners, scratch);
    if (corners.size() < 3) continue;

    const Vec3 normal = projection.turn(polygons.normal(polygon));
    const double facing = projection.facing(first, normal);
    const Look look = polygons.look(polygon);
    const float alpha = all_opaque ? 1 : flat_color(look).a;
    if (alpha <= 0 || is_left_out(look, facing, cull_back_faces)) continue;

    outline.clear();
    double nearest = Box::kFar;
    double farthest = 0;
    for (const Vec3& corner : corners) {
      outline.push_back(projection.to_screen(corner));
      nearest = std::min(nearest, corner.z);
      farthest = std::max(farthest, corner.z);
    }
    if (facing > 0) std::ranges::reverse(outline);
    const double area = area_of(outline);
    if (!(area > kHair * kHair && area < Box::kFar)) continue;

    // Ties are broken by moving each plane a little, not pair by pair, which could leave a place that no face wins.
    const double lift = kOnePlane * (static_cast<double>(polygon) / count - (facing > 0 ? 0 : 1));
    const Ramp nearness = viewport.goes_by_order() ? Ramp{0, 0, static_cast<double>(polygon)}
                                                   : viewport.lifted(viewport.nearness_of(first, normal), lift);
    (alpha < 1 ? facets.translucent : facets.opaque)
        .add({polygon, {}, facing > 0, nearness}, viewport.index_box(PageBox::around(outline), nearest, farthest),
             outline);
  }
  return facets;
}

}  // namespace partita::draw
