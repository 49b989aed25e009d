#include "base/parallel.h"
#include "csg/boolean.h"
#include "csg/turns.h"
#include "geom/face_splitter.h"
#include "partita/error.h"

namespace partita {
namespace {

/// Each face keeps its first corner, and so its fan.
void turn_faces_over(Mesh& mesh) {
  const auto reverse = [&](auto& values) {
    for (std::size_t face = 0; face < mesh.face_count() && !values.empty(); ++face)
      std::reverse(values.begin() + mesh.face_starts[face] + 1, values.begin() + mesh.face_starts[face + 1]);
  };
  reverse(mesh.corners);
  reverse(mesh.normals);
  reverse(mesh.texcoords);
  reverse(mesh.colors);
}

/// Calls `visit(first corner, twice the area along the normal)` for each triangle of each face's fan.
template <class Visit>
void for_each_fan_triangle(const Mesh& mesh, Visit visit) {
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const auto at = [&](std::size_t corner) { return mesh.positions[mesh.face(face)[corner]]; };
    for (std::size_t i = 2; i < mesh.face(face).size(); ++i) visit(at(0), cross(at(i - 1) - at(0), at(i) - at(0)));
  }
}

}  // namespace

Solid::Solid(Shape shape) : shape_(std::make_shared<const Shape>(std::move(shape))) {}
Solid::Solid() : Solid(Shape{}) {}
Solid::Solid(const Mesh& mesh, const Context& context)
    : Solid(combine(Operation::kUnion, std::array{Operand{mesh}}, {}, context)) {}

const Mesh& Solid::mesh() const { return shape_->mesh; }
std::span<const FaceSource> Solid::sources() const { return shape_->sources; }
bool Solid::is_bounded() const { return !shape_->is_unbounded; }
Box Solid::bounds() const { return box_of(mesh()); }

double Solid::volume() const {
  if (!is_bounded()) return std::numeric_limits<double>::infinity();
  double sum = 0;
  for_each_fan_triangle(mesh(), [&](Vec3 corner, Vec3 normal) { sum += dot(corner - mesh().positions[0], normal); });
  return sum / 6;
}

double Solid::area() const {
  double sum = 0;
  for_each_fan_triangle(mesh(), [&](Vec3 /*corner*/, Vec3 normal) { sum += length(normal); });
  return sum / 2;
}

Solid Solid::transformed(const Transform& transform) const {
  const auto apply = [](const Transform& by, Vec3 point) {
    return by.x * point.x + by.y * point.y + by.z * point.z + by.shift;
  };
  const double growth = dot(cross(transform.x, transform.y), transform.z);
  if (growth == 0 || !std::isfinite(growth) || !is_finite(transform.shift))
    throw Error("the transform flattens the solid, or a number of it is not finite");
  const Transform for_normals{cross(transform.y, transform.z), cross(transform.z, transform.x),
                              cross(transform.x, transform.y)};
  Shape shape = *shape_;
  for (Vec3& position : shape.mesh.positions) position = apply(transform, position);
  for (Vec3f& normal : shape.mesh.normals)
    normal = (normalized(apply(for_normals, normal.as<double>())) * std::copysign(1.0, growth)).as<float>();
  if (growth < 0) turn_faces_over(shape.mesh);
  return Solid(std::move(shape));
}

Solid Solid::rotated(Vec3 axis, double degrees) const {
  if (axis == Vec3{}) throw Error("the axis of the rotation has no length");
  const Vec3 unit = normalized(axis);
  const Vec2 turn = csg::point_on_circle(degrees / 360);
  const auto turned = [&](Vec3 point) {
    const Vec3 along = unit * dot(unit, point);
    return along + (point - along) * turn.x + cross(unit, point) * turn.y;
  };
  return transformed({turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})});
}

Solid Solid::operator~() const {
  Shape shape = *shape_;
  shape.is_unbounded = !shape.is_unbounded;
  turn_faces_over(shape.mesh);
  for (Vec3f& normal : shape.mesh.normals) normal = -normal;
  return Solid(std::move(shape));
}

Solid combine(Operation operation, std::span<const Operand> operands, const CsgOptions& options,
              const Context& context) {
  return Solid(
      Solid::Shape{with_threads(context, [&] { return csg::evaluate(operation, operands, options, context); })});
}

Solid combine(Operation operation, std::span<const Solid> solids, const CsgOptions& options, const Context& context) {
  std::vector<Operand> operands;
  for (const Solid& solid : solids) operands.push_back({solid.mesh(), {}, !solid.is_bounded()});
  return combine(operation, operands, options, context);
}

Solid operator|(const Solid& a, const Solid& b) { return combine(Operation::kUnion, std::array{a, b}); }
Solid operator&(const Solid& a, const Solid& b) { return combine(Operation::kIntersection, std::array{a, b}); }
Solid operator-(const Solid& a, const Solid& b) { return combine(Operation::kDifference, std::array{a, b}); }

}  // namespace partita
