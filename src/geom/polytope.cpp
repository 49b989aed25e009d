#include "geom/polytope.h"

#include <cmath>

namespace partita {
namespace {

bool is_axial(const GridPlane& plane) { return plane.axis() != GridPlane::kSlanted; }
bool faces_up_its_axis(const GridPlane& plane) { return plane.unit.normal[plane.axis()] > 0; }

/// The corner of `box` that is farthest along `normal`.
GridPoint farthest_corner(const GridBox& box, Vec3 normal) {
  return {normal.x > 0 ? box.max.x : box.min.x, normal.y > 0 ? box.max.y : box.min.y,
          normal.z > 0 ? box.max.z : box.min.z};
}

/// Whether the cosine between any two normals passes a test.
template <class Test>
bool has_pair(std::span<const GridPlane> planes, Test&& test) {
  for (std::size_t i = 0; i < planes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (test(dot(planes[i].unit.normal, planes[j].unit.normal))) return true;
    }
  }
  return false;
}

}  // namespace

std::pair<double, double> Polytope::span_along(Vec3 point, Vec3 direction) const {
  double enter = -Box::kFar;
  double leave = Box::kFar;
  for (const GridPlane& plane : planes) {
    const double height = plane.unit.distance(point);
    const double rate = dot(plane.unit.normal, direction);
    if (rate < 0) enter = std::max(enter, -height / rate);
    if (rate > 0) leave = std::min(leave, -height / rate);
    if (rate == 0 && height > 0) return {1, 0};
  }
  return {enter, leave};
}

Vec3 Polytope::nearest_point(Vec3 point) const {
  Vec3 nearest{Box::kFar, 0, 0};
  double least = Box::kFar;
  const auto offer = [&](Vec3 other) {
    if (length(other - point) >= least) return;
    least = length(other - point);
    nearest = other;
  };
  for (const Polygon* face : faces) {
    if (face == nullptr) continue;
    const Plane& plane = face->support().unit;
    if (const Vec3 foot = point - plane.normal * plane.distance(point); holds(foot, 1)) offer(foot);
    for (std::size_t i = 0; i < face->size(); ++i) {
      const Vec3 start = face->position(i);
      const Vec3 edge = face->position((i + 1) % face->size()) - start;
      offer(start + edge * std::clamp(dot(point - start, edge) / (dot(edge, edge) + 1), 0.0, 1.0));
    }
  }
  return nearest;
}

bool Polytope::is_sharp() const {
  return has_pair(planes, [](double cosine) { return cosine < -0.45 && cosine > -1 + 1e-9; });
}

const Polygon* PolytopeMaker::face_on(const Polytope& solid, std::size_t index, const GridBox& box, double slack,
                                      std::uint32_t face) {
  const GridPlane& own = solid.planes[index];
  const Polygon* const whole = Polygon::across(arena_, own, box, face);
  const auto stays_on = [&](const GridPlane& plane) {
    return &plane > &own && dot(own.unit.normal, plane.unit.normal) >= 0.5;
  };
  cutters_.clear();
  const bool may_exist = solid.for_each_near_plane(*whole, slack, true, [&](std::size_t other, Side side) {
    const GridPlane& plane = solid.planes[other];
    if (side == Side::kSpanning) cutters_.emplace_back(-dot(own.unit.normal, plane.unit.normal), &plane);
    return side == Side::kSpanning || other == index || (side == Side::kOn && stays_on(plane));
  });
  if (!may_exist) return nullptr;

  // A face's neighbours are among the planes that face most like it, and after them few others cut.
  std::ranges::sort(cutters_);
  scratch_.clear();
  const Polygon* polygon = whole;
  for (const auto& [likeness, plane] : cutters_) {
    const Side side = polygon->side_of(*plane, slack);
    if (side == Side::kFront || (side == Side::kOn && !stays_on(*plane))) return nullptr;
    if (side == Side::kSpanning) polygon = polygon->half(Side::kBack, *plane, scratch_);
  }
  return polygon == whole ? whole : polygon->with_face(face, arena_);
}

Polytope PolytopeMaker::from_planes(std::span<const GridPlane> planes, std::uint32_t first_face) {
  GridBox limits = cube_round({}, kGridLimit);
  for (const GridPlane& plane : planes) {
    if (!is_axial(plane)) continue;
    const int axis = plane.axis();
    if (faces_up_its_axis(plane)) {
      limits.max[axis] = std::min(limits.max[axis], plane.position());
    } else {
      limits.min[axis] = std::max(limits.min[axis], plane.position());
    }
  }
  if (limits.min.x >= limits.max.x || limits.min.y >= limits.max.y || limits.min.z >= limits.max.z) return {};

  Polytope solid;
  solid.planes = arena_.keep_all(planes);
  solid.blocks = plane_blocks(planes, arena_);
  // Between two planes that are nearly one, a slack is a wide band, which both their faces might give up.
  const double slack = has_pair(planes, [](double cosine) { return cosine > 0.998; }) ? 0 : slack_;
  faces_.clear();
  for (std::size_t i = 0; i < planes.size(); ++i) {
    faces_.push_back(face_on(solid, i, limits, slack, first_face + static_cast<std::uint32_t>(i)));
    if (faces_.back() != nullptr) solid.box.add(faces_.back()->bounds());
  }
  solid.faces = arena_.keep_all(std::span<const Polygon* const>(faces_));
  return solid;
}

void PolytopeMaker::start_with(const GridBox& box) {
  planes_.clear();
  for (int axis = 0; axis < 3; ++axis) {
    planes_.push_back(GridPlane::across_axis(axis, box.max[axis]));
    planes_.push_back(GridPlane::across_axis(axis, box.min[axis]).flipped());
  }
}

Polytope PolytopeMaker::from_box(const GridBox& box) {
  start_with(box);
  return from_planes(planes_, 0);
}

Polytope PolytopeMaker::grown(const Polytope& solid, const GridBox& box, bool bevel_edges) {
  start_with({solid.box.min + box.min, solid.box.max + box.max});
  for (std::size_t i = 0; i < solid.planes.size(); ++i) {
    if (solid.faces[i] == nullptr || is_axial(solid.planes[i])) continue;
    PlaneEquation moved = solid.planes[i].exact;
    moved.offset -= wide_dot(moved.normal, farthest_corner(box, solid.planes[i].unit.normal).as<std::int64_t>());
    planes_.emplace_back(moved);
  }
  if (bevel_edges && planes_.size() > 6) add_edge_bevels(solid, box);
  return from_planes(planes_, 0);
}

// Seen along an axis, each edge of the solid's outline sweeps out a face with the box's edge along that axis.
void PolytopeMaker::add_edge_bevels(const Polytope& solid, const GridBox& box) {
  corners_.clear();
  for (const Polygon* face : solid.faces) {
    for (std::size_t i = 0; face != nullptr && i < face->size(); ++i) {
      if (std::ranges::find(corners_, face->position(i)) == corners_.end()) corners_.push_back(face->position(i));
    }
  }
  const double tolerance = std::max(slack_, 1.0);
  const auto add_bevel = [&](Vec3 normal, Vec3 point) {
    const auto is_known = [&](const GridPlane& plane) { return dot(plane.unit.normal, normal) > 1 - 1e-10; };
    if (std::ranges::any_of(planes_, is_known)) return;
    double reach = dot(normal, point);
    const double limit = reach + tolerance;
    for (const Vec3 corner : corners_) {
      reach = std::max(reach, dot(normal, corner));
      if (reach > limit) return;
    }
    planes_.push_back(GridPlane::nearest_to({normal, -reach - dot(normal, farthest_corner(box, normal).as<double>())}));
  };
  for (const Polygon* face : solid.faces) {
    // Every edge that needs a bevel lies on a slanted face.
    if (face == nullptr || is_axial(face->support())) continue;
    const Vec3 own = face->support().unit.normal;
    for (std::size_t i = 0; i < face->size(); ++i) {
      // Planes give the direction more exactly than the two ends do.
      const Vec3 along = normalized(cross(own, face->edge_plane(i).normal.as<double>()));
      for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        const Vec3 across = cross(along, axis);
        if (dot(across, across) < 1e-12) continue;
        const Vec3 normal = normalized(across);
        add_bevel(normal, face->position(i));
        add_bevel(-normal, face->position(i));
      }
    }
  }
}

}  // namespace partita
