#include <optional>

#include "base/floats.h"
#include "formats/binary.h"
#include "formats/mesh/codecs.h"
#include "formats/mesh/faces.h"
#include "formats/mesh/srgb.h"
#include "formats/mesh/vertices.h"
#include "formats/text/blocks.h"
#include "formats/text/names.h"
#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita {
namespace {

constexpr std::size_t kTitleSize = 80;
constexpr std::size_t kHeaderSize = 84;
constexpr std::size_t kFacetSize = 50;

std::uint64_t binary_size(std::string_view bytes) {
  return kHeaderSize + std::uint64_t{kFacetSize} * load<std::uint32_t>(&bytes[kTitleSize]);
}

// A binary file may start with "solid" too. One of the wrong size still has a zero byte in its count.
bool is_binary(std::string_view bytes) {
  if (bytes.size() >= kHeaderSize && binary_size(bytes) == bytes.size()) return true;
  return !is_utf16(bytes) && bytes.substr(0, kHeaderSize).find('\0') != std::string_view::npos;
}

// Five bits a channel. Magics, which writes "COLOR=" in the title, has the flag and the order the other way round.
std::optional<Color> facet_color(unsigned bits, bool is_magics) {
  if ((bits >> 15 == 1) == is_magics) return std::nullopt;
  const auto channel = [&](int shift) { return static_cast<double>(bits >> shift & 31); };
  return from_srgb({channel(is_magics ? 0 : 10), channel(5), channel(is_magics ? 10 : 0), 31}, 31);
}

Mesh read_binary(const std::filesystem::path& path, std::string_view bytes) {
  if (bytes.size() < kHeaderSize) throw Error(path, fmt::format("byte {}", bytes.size()), "the header is cut off");
  const std::size_t count = load<std::uint32_t>(&bytes[kTitleSize]);
  const std::uint64_t size = binary_size(bytes);
  if (size > bytes.size() || bytes.find_first_not_of('\0', size + kFacetSize - 1) != std::string_view::npos) {
    throw Error(path, fmt::format("byte {}", kTitleSize),
                fmt::format("the header counts {} triangles, but the file holds {}", count,
                            (bytes.size() - kHeaderSize) / kFacetSize));
  }

  const bool is_magics = bytes.substr(0, kTitleSize).find("COLOR=") != std::string_view::npos;
  Mesh mesh;
  mesh.face_starts.reserve(count + 1);
  std::vector<Vec3f> points(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const char* facet = &bytes[kHeaderSize + i * kFacetSize];
    for (std::size_t k = 0; k < 3; ++k) {
      points[3 * i + k] = load<Vec3f>(facet + (k + 1) * sizeof(Vec3f));
      if (!is_finite(points[3 * i + k])) {
        throw Error(path, fmt::format("triangle {}", i + 1), "a coordinate is not a finite number");
      }
    }
    if (const auto color = facet_color(load<std::uint16_t>(facet + 4 * sizeof(Vec3f)), is_magics)) {
      mesh.colors.resize(points.size());
      std::fill_n(&mesh.colors[3 * i], 3, *color);
    }
    mesh.face_starts.push_back(static_cast<std::uint32_t>(3 * (i + 1)));
  }
  weld_corners(mesh, points);
  return mesh;
}

bool take_keyword(Scanner& text, std::string_view keyword) {
  text.find_word();
  return text.take_word(keyword);
}

void expect(Scanner& text, std::string_view keyword) {
  if (!take_keyword(text, keyword)) text.fail_expecting(in_quotes(keyword));
}

void read_facet(Scanner& text, std::vector<Vec3>& points) {
  // The normal is not used, and may well be "nan".
  if (take_keyword(text, "normal")) {
    for (int i = 0; i < 3; ++i) text.word();
  }
  expect(text, "outer");
  expect(text, "loop");
  std::int64_t count = 0;
  for (; take_keyword(text, "vertex"); ++count) points.push_back(text.vector());
  expect(text, "endloop");
  check_corner_count(text, count);
  expect(text, "endfacet");
}

Mesh read_text(const TextFile& file) {
  Mesh mesh;
  std::vector<Vec3> points;
  for (Scanner text(file); text.find_word(); text.skip_line()) {
    expect(text, "solid");
    const std::string_view name = text.name();
    if (take_keyword(text, "color")) text.skip_line();
    while (take_keyword(text, "facet")) {
      read_facet(text, points);
      mesh.face_starts.push_back(static_cast<std::uint32_t>(points.size()));
    }
    if (!take_keyword(text, "endsolid")) text.fail_expecting(R"("facet" or "endsolid")");
    if (mesh.face_objects.size() == mesh.face_count()) continue;
    mesh.face_objects.resize(mesh.face_count(), static_cast<std::uint32_t>(mesh.objects.size()));
    mesh.objects.push_back(name.empty() ? fmt::format("solid {}", mesh.objects.size() + 1) : as_utf8(name));
  }
  weld_corners(mesh, points);
  return mesh;
}

void check_fits_floats(const std::filesystem::path& path, const Mesh& mesh, const Context& context) {
  Box box;
  double rounding = 0;
  for (const std::uint32_t corner : mesh.corners) {
    const Vec3& position = mesh.positions[corner];
    box.add(position);
    rounding = std::max(rounding, length(position - rounded_to_floats(position)));
  }
  if (!std::isfinite(rounding)) throw Error(path, "", "a coordinate is too large for STL; write .obj or .ply");
  if (rounding > 1e-6 * length(box.size())) {
    context.warn(located_message(path, "",
                                 fmt::format("so far from the origin, STL's precision moves corners by up to {:.2g}; "
                                             ".obj, .ply and .glb do better",
                                             rounding)));
  }
}

}  // namespace

Mesh read_stl(const std::filesystem::path& path, const Context& /*context*/) {
  Buffer<char> bytes = read_file(path);
  const std::string_view view(bytes.data(), bytes.size());
  return is_binary(view) ? read_binary(path, view) : read_text(TextFile(path, std::move(bytes)));
}

void write_stl(const std::filesystem::path& path, const Mesh& mesh, const Context& context) {
  check_fits_floats(path, mesh, context);
  const Mesh triangles = triangulate(mesh);
  Block header;
  header.text(fmt::format("{:{}}", "Binary STL from partita", kTitleSize));
  header.binary(static_cast<std::uint32_t>(triangles.face_count()));

  OutputFile file(path);
  file.write(header.view());
  write_each(file, triangles.face_count(), [&](Block& block, std::size_t face) {
    block.binary(triangle_normal(triangles, face));
    for (const std::uint32_t corner : triangles.face(face)) block.binary(triangles.positions[corner].as<float>());
    block.binary(std::uint16_t{0});
  });
  file.commit();
}

}  // namespace partita
