// Exact Booleans of solids (docs/csg.md).
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "partita/context.h"
#include "partita/mesh.h"
#include "partita/transform.h"

namespace partita {

/// A difference takes all the other operands from the first.
enum class Operation { kUnion, kDifference, kIntersection };

/// The numbers that a result's positions must fit. It is closed, and has no face of no area, after that rounding.
enum class Precision {
  kDouble,
  kFloat,         ///< As in STL.
  kCentredFloat,  ///< As in GLB: floats, from near the middle if that is far from the origin.
};

struct CsgOptions {
  /// If false, a face that is cut becomes a few convex polygons, and any other stays as it is.
  bool triangles = false;
  /// Neighbours in one plane that are both cut, and look alike, are cut as one face, which gives fewer. If false, each
  /// face of the result lies within its source.
  bool merges_faces = true;
  /// Floats also make triangles.
  Precision precision = Precision::kDouble;
};

/// A closed mesh, to be combined. A point is inside where its faces wind round it a positive number of times, so shells
/// may overlap and cross themselves.
struct Operand {
  const Mesh& mesh;
  /// For messages. With none, they give the operand's number.
  std::filesystem::path file{};
  /// All that is far away is inside, and the faces point inwards.
  bool is_unbounded = false;
};

/// Both count from 0.
struct FaceSource {
  std::uint32_t operand = 0;
  std::uint32_t face = 0;

  friend bool operator==(const FaceSource&, const FaceSource&) = default;
};

/// A region of space. It never changes, is cheap to copy, and may be used from many threads.
class Solid {
 public:
  /// Empty.
  Solid();
  /// Cleans the mesh, as a union of it alone does.
  explicit Solid(const Mesh& mesh, const Context& context = {});

  static Solid box(Vec3 min, Vec3 max);
  /// About the origin, with `segments` edges round its equator.
  static Solid sphere(double radius, std::uint32_t segments = 32);
  /// From the origin up the z axis.
  static Solid cylinder(double radius, double height, std::uint32_t segments = 32);
  /// From z = 0 up. The outlines are as in `outlines.h`.
  static Solid extrusion(std::span<const std::vector<Vec2>> outlines, double height);

  /// Its surface: closed, with no T-junctions and no faces of no area. Materials, normals, texture coordinates and
  /// colours are kept; objects are not.
  [[nodiscard]] const Mesh& mesh() const;
  /// For each face, where it was in the operands of the last `combine`. Empty for a primitive.
  [[nodiscard]] std::span<const FaceSource> sources() const;
  [[nodiscard]] bool is_bounded() const;
  [[nodiscard]] bool empty() const { return is_bounded() && mesh().face_count() == 0; }
  /// Infinite if it is unbounded.
  [[nodiscard]] double volume() const;
  [[nodiscard]] double area() const;
  /// Of its surface.
  [[nodiscard]] Box bounds() const;

  /// Throws `Error` for a transform that flattens it, or is not finite.
  [[nodiscard]] Solid transformed(const Transform& transform) const;
  [[nodiscard]] Solid translated(Vec3 shift) const { return transformed({.shift = shift}); }
  /// About the origin. A negative factor mirrors it.
  [[nodiscard]] Solid scaled(Vec3 by) const { return transformed(Transform::scaling(by)); }
  /// Counter-clockwise, seen from the axis's tip. Quarter turns about x, y or z are exact.
  [[nodiscard]] Solid rotated(Vec3 axis, double degrees) const;

  /// The complement.
  [[nodiscard]] Solid operator~() const;

 private:
  struct Shape;
  explicit Solid(Shape shape);
  friend Solid combine(Operation operation, std::span<const Operand> operands, const CsgOptions& options,
                       const Context& context);

  std::shared_ptr<const Shape> shape_;
};

/// Any number of operands, in one pass. Throws `Error` for one that is open or inside out.
[[nodiscard]] Solid combine(Operation operation, std::span<const Operand> operands, const CsgOptions& options = {},
                            const Context& context = {});
[[nodiscard]] Solid combine(Operation operation, std::span<const Solid> solids, const CsgOptions& options = {},
                            const Context& context = {});

[[nodiscard]] Solid operator|(const Solid& a, const Solid& b);
[[nodiscard]] Solid operator&(const Solid& a, const Solid& b);
[[nodiscard]] Solid operator-(const Solid& a, const Solid& b);

/// What a file of this name holds.
[[nodiscard]] Precision precision_of(const std::filesystem::path& path);
/// As `write_mesh`, but still closed after rounding to the file's numbers. Throws `Error` if it is unbounded.
void write_solid(const std::filesystem::path& path, const Solid& solid, const Context& context = {});

}  // namespace partita
