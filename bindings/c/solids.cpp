// Solids, outlines and their Booleans.
#include <mutex>
#include <numeric>

#include "base/paths.h"
#include "boundary.h"
#include "partita/csg_files.h"

using namespace partita;
using namespace partita::c;

namespace partita::c {

/// What C's form of a mesh needs beyond the mesh itself.
struct SurfaceArrays {
  std::vector<Vec3> corner_positions;  ///< These two are empty if faces share vertices.
  std::vector<std::uint32_t> corner_numbers;
  std::vector<std::uint32_t> face_sizes;
  std::vector<PartitaMaterial> materials;
};

SurfaceArrays surface_arrays_of(const Mesh& mesh) {
  SurfaceArrays arrays;
  if (!mesh.normals.empty() || !mesh.texcoords.empty() || !mesh.colors.empty()) {
    for (const std::uint32_t vertex : mesh.corners) arrays.corner_positions.push_back(mesh.positions[vertex]);
    arrays.corner_numbers.resize(mesh.corners.size());
    std::iota(arrays.corner_numbers.begin(), arrays.corner_numbers.end(), 0U);
  }
  for (std::size_t face = 0; face < mesh.face_count(); ++face)
    arrays.face_sizes.push_back(static_cast<std::uint32_t>(mesh.face(face).size()));
  for (const Material& material : mesh.materials) {
    arrays.materials.push_back({to_c(material.name),
                                to_c(material.texture),
                                {material.color.r, material.color.g, material.color.b, material.color.a},
                                {material.emissive.x, material.emissive.y, material.emissive.z},
                                material.double_sided,
                                static_cast<std::uint32_t>(material.alpha_mode),
                                material.alpha_cutoff,
                                {}});
  }
  return arrays;
}

}  // namespace partita::c

struct PartitaSolid : Solid {
  explicit PartitaSolid(const Solid& solid) : Solid(solid) {}

  /// Made when first asked for, since most solids are only steps on the way.
  const SurfaceArrays& arrays() const {
    std::call_once(has_arrays_, [this] { arrays_ = surface_arrays_of(mesh()); });
    return arrays_;
  }

 private:
  mutable std::once_flag has_arrays_;
  mutable SurfaceArrays arrays_;
};

struct PartitaOutlines {
  explicit PartitaOutlines(const Outlines& outlines) {
    for (const std::vector<Vec2>& loop : outlines) {
      loop_sizes_.push_back(static_cast<std::uint32_t>(loop.size()));
      for (const Vec2 point : loop) points_.insert(points_.end(), {point.x, point.y});
    }
  }

  [[nodiscard]] PartitaLoops loops() const { return {points_.data(), loop_sizes_.data(), loop_sizes_.size()}; }

 private:
  std::vector<double> points_;
  std::vector<std::uint32_t> loop_sizes_;
};

namespace {

static_assert(are_numbered_as<Operation::kUnion, Operation::kDifference, Operation::kIntersection>(
    PARTITA_UNION, PARTITA_DIFFERENCE, PARTITA_INTERSECTION));

/// For a solid that `make` gives from numbers alone, so that whatever the library refuses is an argument.
template <class Make>
PartitaStatus give_solid_of_numbers(PartitaSolid** result, Make make) noexcept {
  const PartitaStatus status = give<Solid>(result, make);
  return status == PARTITA_BAD_INPUT ? PARTITA_BAD_ARGUMENT : status;
}

PartitaStatus check_boolean(std::uint32_t operation, std::size_t count) {
  PARTITA_REQUIRE(operation <= PARTITA_INTERSECTION, "`operation` is no union, difference or intersection");
  PARTITA_REQUIRE(count > 0, "a Boolean needs at least one operand");
  return PARTITA_OK;
}

PartitaStatus read_loops(const PartitaLoops* loops, Outlines& result) {
  PARTITA_REQUIRE_POINTER(loops);
  PARTITA_REQUIRE_ARRAY(loops->points, loops->loop_count);
  PARTITA_REQUIRE_ARRAY(loops->loop_sizes, loops->loop_count);
  const double* next = loops->points;
  for (const std::uint32_t size : std::span(loops->loop_sizes, loops->loop_count)) {
    for (Vec2& point : result.emplace_back(size)) {
      PARTITA_REQUIRE(is_in_range({next[0], next[1], 0}), "one of `points` is not finite, or is larger than 1e30");
      point = {next[0], next[1]};
      next += 2;
    }
  }
  return PARTITA_OK;
}

/// Null for an empty array.
template <class Number, class Values>
const Number* numbers_in(const Values& values) {
  return values.empty() ? nullptr : reinterpret_cast<const Number*>(values.data());
}

}  // namespace

void partita_solid_destroy(PartitaSolid* solid) { delete solid; }

void partita_outlines_destroy(PartitaOutlines* outlines) { delete outlines; }

PartitaStatus partita_solid_from_mesh(const PartitaMesh* mesh, const PartitaContext* context, PartitaSolid** result) {
  return give<Solid>(result, [&](Solid& made) -> PartitaStatus {
    PARTITA_REQUIRE_SEAL(context);
    Mesh surface;
    PARTITA_TRY(read_arrays(mesh, surface));
    made = Solid(surface, from_c(context));
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_from_file(const char* path, const PartitaContext* context, PartitaSolid** result) {
  return give<Solid>(result, [&](Solid& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(path);
    PARTITA_REQUIRE_SEAL(context);
    const Mesh surface = read_operand(from_utf8(path), from_c(context));
    made = combine(Operation::kUnion, std::array{Operand{surface, from_utf8(path)}}, {}, from_c(context));
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_box(PartitaVec3 min, PartitaVec3 max, PartitaSolid** result) {
  return give_solid_of_numbers(result, [&](Solid& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINT(min);
    PARTITA_REQUIRE_POINT(max);
    made = Solid::box(from_c(min), from_c(max));
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_sphere(double radius, uint32_t segments, PartitaSolid** result) {
  return give_solid_of_numbers(result, [&](Solid& made) -> PartitaStatus {
    made = Solid::sphere(radius, segments);
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_cylinder(double radius, double height, uint32_t segments, PartitaSolid** result) {
  return give_solid_of_numbers(result, [&](Solid& made) -> PartitaStatus {
    made = Solid::cylinder(radius, height, segments);
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_extrusion(const PartitaLoops* loops, double height, PartitaSolid** result) {
  return give<Solid>(result, [&](Solid& made) -> PartitaStatus {
    PARTITA_REQUIRE(height > 0 && std::isfinite(height), "`height` must be a positive number");
    Outlines outlines;
    PARTITA_TRY(read_loops(loops, outlines));
    made = Solid::extrusion(outlines, height);
    return PARTITA_OK;
  });
}

PartitaCsgOptions partita_default_csg_options() {
  auto options = sealed<PartitaCsgOptions>();
  options.merges_faces = CsgOptions{}.merges_faces;
  return options;
}

PartitaStatus partita_solid_combine(uint32_t operation, PartitaSolid* const* solids, size_t count,
                                    const PartitaCsgOptions* options, const PartitaContext* context,
                                    PartitaSolid** result) {
  return give<Solid>(result, [&](Solid& made) -> PartitaStatus {
    PARTITA_TRY(check_boolean(operation, count));
    PARTITA_REQUIRE_POINTER(solids);
    PARTITA_REQUIRE_SEAL(options);
    PARTITA_REQUIRE_SEAL(context);
    std::vector<Solid> operands;
    for (const Solid* solid : std::span(solids, count)) {
      PARTITA_REQUIRE(solid != nullptr, "one of `solids` is null");
      operands.push_back(*solid);
    }
    const CsgOptions chosen = options == nullptr ? CsgOptions{} : CsgOptions{options->triangles, options->merges_faces};
    made = combine(static_cast<Operation>(operation), operands, chosen, from_c(context));
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_complement(const PartitaSolid* solid, PartitaSolid** result) {
  return give<Solid>(result, [&](Solid& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(solid);
    made = ~*solid;
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_transform(const PartitaSolid* solid, const PartitaTransform* transform,
                                      PartitaSolid** result) {
  return give_solid_of_numbers(result, [&](Solid& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(solid);
    PARTITA_REQUIRE_POINTER(transform);
    made = solid->transformed(
        {from_c(transform->x), from_c(transform->y), from_c(transform->z), from_c(transform->shift)});
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_info(const PartitaSolid* solid, PartitaSolidInfo* info) {
  PARTITA_REQUIRE_POINTER(solid);
  PARTITA_REQUIRE_POINTER(info);
  return guarded([&]() -> PartitaStatus {
    const Box box = solid->bounds();
    *info = {solid->is_bounded(),
             solid->volume(),
             solid->area(),
             {to_c(box.min), to_c(box.max)},
             numbers_in<std::uint32_t>(solid->sources()),
             {}};
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_mesh(const PartitaSolid* solid, PartitaMesh* mesh) {
  PARTITA_REQUIRE_POINTER(solid);
  PARTITA_REQUIRE_POINTER(mesh);
  return guarded([&]() -> PartitaStatus {
    const Mesh& surface = solid->mesh();
    const SurfaceArrays& arrays = solid->arrays();
    const bool is_shared = arrays.corner_positions.empty();
    const std::vector<Vec3>& positions = is_shared ? surface.positions : arrays.corner_positions;
    *mesh = partita_default_mesh();
    mesh->vertex_count = positions.size();
    mesh->positions_as_doubles = numbers_in<double>(positions);
    mesh->normals = numbers_in<float>(surface.normals);
    mesh->texcoords = numbers_in<float>(surface.texcoords);
    mesh->colors = numbers_in<float>(surface.colors);
    mesh->indices = (is_shared ? surface.corners : arrays.corner_numbers).data();
    mesh->index_count = surface.corners.size();
    mesh->face_sizes = arrays.face_sizes.data();
    mesh->face_count = surface.face_count();
    mesh->face_materials = numbers_in<std::uint32_t>(surface.face_materials);
    mesh->materials = arrays.materials.data();
    mesh->material_count = arrays.materials.size();
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_save(const PartitaSolid* solid, const char* path, const PartitaContext* context) {
  PARTITA_REQUIRE_POINTER(solid);
  PARTITA_REQUIRE_POINTER(path);
  PARTITA_REQUIRE_SEAL(context);
  return guarded([&]() -> PartitaStatus {
    write_solid(from_utf8(path), *solid, from_c(context));
    return PARTITA_OK;
  });
}

PartitaStatus partita_solid_section(const PartitaSolid* solid, PartitaVec3 origin, PartitaVec3 x, PartitaVec3 y,
                                    PartitaOutlines** result) {
  const PartitaStatus outcome = give<Outlines>(result, [&](Outlines& made) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(solid);
    PARTITA_REQUIRE_POINT(origin);
    made = section(*solid, {from_c(origin), from_c(x), from_c(y)});
    return PARTITA_OK;
  });
  // Of a bounded solid, only the axes can be refused.
  return outcome == PARTITA_BAD_INPUT && solid->is_bounded() ? PARTITA_BAD_ARGUMENT : outcome;
}

PartitaStatus partita_loops_combine(uint32_t operation, const PartitaLoops* operands, size_t count,
                                    PartitaOutlines** result) {
  return give<Outlines>(result, [&](Outlines& made) -> PartitaStatus {
    PARTITA_TRY(check_boolean(operation, count));
    PARTITA_REQUIRE_POINTER(operands);
    std::vector<Outlines> all(count);
    for (std::size_t i = 0; i < count; ++i) PARTITA_TRY(read_loops(&operands[i], all[i]));
    made = combine(static_cast<Operation>(operation), all);
    return PARTITA_OK;
  });
}

PartitaStatus partita_outlines_loops(const PartitaOutlines* outlines, PartitaLoops* loops) {
  PARTITA_REQUIRE_POINTER(outlines);
  PARTITA_REQUIRE_POINTER(loops);
  *loops = outlines->loops();
  return PARTITA_OK;
}
