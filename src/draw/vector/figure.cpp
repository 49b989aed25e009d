#include "draw/vector/figure.h"

#include <string>

#include "partita/error.h"
#include "partita/runtime/ray.h"
#include "partita/transform.h"

namespace partita {
namespace {

bool is_finite_color(Color color) { return is_finite(Vec3f{color.r, color.g, color.b}) && std::isfinite(color.a); }

std::string item_name(std::string_view list, std::size_t index) {
  return std::string(list) + '[' + std::to_string(index) + ']';
}

/// What is wrong with something to draw, or nothing.
std::string fault_of_ink(std::span<const Vec3> places, Color color, double size, std::string_view size_name) {
  const auto bad = std::ranges::find_if_not(places, is_valid_point);
  if (bad != places.end()) {
    return (places.size() > 1 ? "point " + std::to_string(bad - places.begin()) : "its position") +
           " has a number that is not finite, or is over 1e30";
  }
  if (!is_finite_color(color)) return "its colour has a number that is not finite";
  if (size >= 0 && size <= kMaxPictureSide) return {};
  return "its " + std::string(size_name) + " must be from 0 to " + std::to_string(kMaxPictureSide) + " pixels";
}

void paint_faces(Mesh& mesh, std::span<const Color> colors) {
  if (colors.size() != 1 && colors.size() != mesh.face_count()) {
    throw Error({}, "face_colors",
                "it has " + std::to_string(colors.size()) + " entries, not 1 or " + std::to_string(mesh.face_count()));
  }
  const auto bad = std::ranges::find_if_not(colors, is_finite_color);
  if (bad != colors.end()) throw Error({}, item_name("face_colors", bad - colors.begin()), "a number is not finite");
  const auto plain = static_cast<std::uint32_t>(mesh.materials.size());
  mesh.materials.emplace_back();
  for (Material& material : mesh.materials) {
    material = {.name = material.name,
                .color = colors.size() == 1 ? colors[0] : Color{},
                .double_sided = material.double_sided};
  }
  mesh.face_materials.resize(mesh.face_count(), kNone);
  std::ranges::replace(mesh.face_materials, kNone, plain);
  mesh.colors.clear();
  for (std::size_t face = 0; face < mesh.face_count() && colors.size() > 1; ++face)
    mesh.colors.resize(mesh.face_starts[face + 1], colors[face]);
}

}  // namespace

void Figure::add(const Mesh& faces, std::span<const Color> face_colors) {
  validate(faces);
  Mesh more = faces;
  if (!face_colors.empty()) paint_faces(more, face_colors);
  append(mesh, more);
}

void draw::check_figure(const Mesh& faces, const Figure& figure, const FigureOptions& options) {
  if (std::min(options.width, options.height) < 1 || std::max(options.width, options.height) > kMaxPictureSide) {
    throw Error("cannot draw " + std::to_string(options.width) + 'x' + std::to_string(options.height) +
                " pixels; each side must be from 1 to " + std::to_string(kMaxPictureSide));
  }
  if (!(options.crease_angle >= 0 && options.crease_angle <= 180))
    throw Error("the crease angle must be from 0 to 180 degrees");
  if (!is_finite_color(options.background)) throw Error({}, "background", "a number is not finite");
  const std::string outline_fault = fault_of_ink({}, options.edge_color, options.edge_width, "width");
  if (!outline_fault.empty()) throw Error({}, "the outline", outline_fault);

  validate(faces);
  const auto check_each = [](std::string_view name, const auto& items, auto fault_of) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (const std::string fault = fault_of(items[i]); !fault.empty()) throw Error({}, item_name(name, i), fault);
    }
  };
  const auto far = std::ranges::find_if_not(faces.positions, is_valid_point);
  if (far != faces.positions.end())
    throw Error({}, item_name("positions", far - faces.positions.begin()), "a number is over 1e30");
  check_each("lines", figure.lines,
             [](const Polyline& line) { return fault_of_ink(line.points, line.color, line.width, "width"); });
  check_each("markers", figure.markers, [](const Marker& marker) {
    return fault_of_ink({&marker.position, 1}, marker.color, marker.diameter, "diameter");
  });
  check_each("labels", figure.labels, [](const Label& label) -> std::string {
    if (!is_valid_point({label.offset.x, label.offset.y, 0})) return "its offset has a number that is not finite";
    return fault_of_ink({&label.position, 1}, label.color, label.size, "size");
  });
}

}  // namespace partita
