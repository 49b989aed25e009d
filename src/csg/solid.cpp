#include "base/parallel.h"
#include "csg/boolean.h"
#include "geom/mesh_box.h"
#include "partita/error.h"

namespace partita {
namespace {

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
  if (transform.growth() == 0 || !std::isfinite(transform.growth()) || !is_finite(transform.shift))
    throw Error("the transform flattens the solid, or a number of it is not finite");
  Shape shape = *shape_;
  shape.mesh = partita::transformed(std::move(shape.mesh), transform);
  return Solid(std::move(shape));
}

Solid Solid::rotated(Vec3 axis, double degrees) const { return transformed(Transform::rotation(axis, degrees)); }

Solid Solid::operator~() const {
  Shape shape = *shape_;
  shape.is_unbounded = !shape.is_unbounded;
  shape.mesh = turned_over(std::move(shape.mesh));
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
