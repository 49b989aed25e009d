#include "formats/mesh/codecs.h"
#include "formats/mesh/srgb.h"
#include "formats/mesh/vertices.h"
#include "formats/text/blocks.h"
#include "formats/text/names.h"

namespace partita {
namespace {

// PLY has no materials, so their colours go into the vertices'.
Distinct<FullVertex> ply_vertices(const Mesh& mesh) {
  if (mesh.normals.empty() && mesh.texcoords.empty() && mesh.colors.empty() && mesh.face_materials.empty()) {
    Distinct<FullVertex> plain{Buffer<FullVertex>(mesh.positions.size()), Buffer<std::uint32_t>(mesh.corners.size())};
    for (std::uint32_t i = 0; i < plain.values.size(); ++i) plain.values[i] = {.position = i};
    std::ranges::copy(mesh.corners, plain.ids.begin());
    return plain;
  }
  std::size_t face = 0;
  return find_distinct(mesh.corners.size(), [&](std::size_t corner) {
    while (corner >= mesh.face_starts[face + 1]) ++face;
    FullVertex vertex = full_vertex(mesh, corner);
    if (mesh.material_of(face) != kNone) {
      const Color& tint = mesh.materials[mesh.face_materials[face]].color;
      Color& color = vertex.color;
      color = {color.r * tint.r, color.g * tint.g, color.b * tint.b, color.a * tint.a};
    }
    return vertex;
  });
}

// Empty unless every face has the same image file.
std::string_view sole_texture(const Mesh& mesh) {
  std::string_view texture;
  for (const std::uint32_t material : mesh.face_materials) {
    if (material == kNone || mesh.materials[material].texture.empty()) return {};
    const std::string_view own = mesh.materials[material].texture;
    if (own.starts_with("data:") || (!texture.empty() && own != texture)) return {};
    texture = own;
  }
  return texture;
}

}  // namespace

void write_ply(const std::filesystem::path& path, const Mesh& mesh, const Context& /*context*/) {
  const Distinct<FullVertex> vertices = ply_vertices(mesh);
  const bool has_colors = !mesh.colors.empty() || !mesh.face_materials.empty();
  std::size_t face_count = 0;
  bool has_long_faces = false;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    if (mesh.face(face).size() >= 3) ++face_count;
    if (mesh.face(face).size() > 255) has_long_faces = true;
  }

  Block header;
  const auto declare = [&](std::string_view type, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) header.line(fmt::format("property {} {}", type, name));
  };
  header.line("ply\nformat binary_little_endian 1.0");
  if (face_count == 0) header.line("comment No faces, from partita");
  if (const std::string_view texture = sole_texture(mesh); !texture.empty() && !mesh.texcoords.empty()) {
    header.line("comment TextureFile " + one_line_name(texture));
  }
  header.line("element vertex", vertices.values.size());
  declare("double", {"x", "y", "z"});
  if (!mesh.normals.empty()) declare("float", {"nx", "ny", "nz"});
  if (!mesh.texcoords.empty()) declare("float", {"s", "t"});
  if (has_colors) declare("uchar", {"red", "green", "blue", "alpha"});
  header.line("element face", face_count);
  // MeshLab takes only some types for a list's length.
  declare(has_long_faces ? "list int uint" : "list uchar uint", {"vertex_indices"});
  header.line("end_header");

  OutputFile file(path);
  file.write(header.view());
  write_each(file, vertices.values.size(), [&](Block& block, std::size_t i) {
    const FullVertex& vertex = vertices.values[i];
    block.binary(mesh.positions[vertex.position]);
    if (!mesh.normals.empty()) block.binary(vertex.normal);
    if (!mesh.texcoords.empty()) block.binary(vertex.texcoord);
    if (!has_colors) return;
    for (const double channel : to_srgb(vertex.color))
      block.binary(static_cast<std::uint8_t>(std::lround(channel * 255)));
  });
  write_each(file, mesh.face_count(), [&](Block& block, std::size_t face) {
    const std::size_t count = mesh.face(face).size();
    if (count < 3) return;
    if (has_long_faces) {
      block.binary(static_cast<std::uint32_t>(count));
    } else {
      block.binary(static_cast<std::uint8_t>(count));
    }
    for (const std::uint32_t id : std::span(vertices.ids).subspan(mesh.face_starts[face], count)) block.binary(id);
  });
  file.commit();
}

}  // namespace partita
