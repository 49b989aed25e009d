#include "partita/mesh_files.h"

#include <fmt/format.h>

#include <array>

#include "base/files.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "formats/mesh/codecs.h"
#include "formats/mesh/texture_paths.h"
#include "partita/csg_files.h"
#include "partita/error.h"
#include "partita/figure.h"

namespace partita {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view extension;
  Mesh (*read)(const fs::path&, const Context&);
  void (*write)(const fs::path&, const Mesh&, const Context&);
};

constexpr std::array kFormats{
    Format{".obj", read_obj, write_obj}, Format{".stl", read_stl, write_stl}, Format{".ply", read_ply, write_ply},
    Format{".off", read_off, nullptr},   Format{".gltf", read_gltf, nullptr}, Format{".glb", read_gltf, write_glb},
};

// `job` is &Format::read or &Format::write. Null if the format cannot do it.
template <class Job>
Job find_job(const fs::path& path, Job Format::*job) {
  const auto format = std::ranges::find(kFormats, extension_of(path), &Format::extension);
  return format == kFormats.end() ? nullptr : (*format).*job;
}

template <class Job>
Job require_job(const fs::path& path, Job Format::*job, std::string_view verb) {
  if (const Job found = find_job(path, job)) return found;
  std::vector<std::string_view> extensions;
  for (const Format& format : kFormats) {
    if (format.*job != nullptr) extensions.push_back(format.extension);
  }
  throw Error(path, "",
              fmt::format("cannot be {} as a mesh: the name must end in one of {}", verb, fmt::join(extensions, " ")));
}

void finish_reading(Mesh& mesh, const fs::path& path, const Context& context) {
  if (std::max(mesh.corners.size(), mesh.positions.size()) >= kNone) {
    throw Error(path, "", fmt::format("has more than {} corners or vertices", kNone - 1));
  }
  make_textures_relative(mesh, path, context);
}

// Each writer names the program in a file of no faces. Any other such file is more likely a failed export.
bool is_own_empty_file(const fs::path& path) {
  if (std::error_code ignored; fs::file_size(path, ignored) > 512) return false;
  const Buffer<char> bytes = read_file(path);
  const std::string_view text(bytes.data(), bytes.size());
  return text.find("from partita") != std::string_view::npos || text.find(R"("partita")") != std::string_view::npos;
}

Mesh read_any_format(const fs::path& path, bool takes_own_empty_file, const Context& context) {
  const auto read = require_job(path, &Format::read, "read");
  Mesh mesh = with_threads(context, [&] { return read(path, context); });
  if (mesh.face_count() == 0 && !(takes_own_empty_file && is_own_empty_file(path)))
    throw Error(path, "", "has no faces (points and lines do not count)");
  finish_reading(mesh, path, context);
  return mesh;
}

}  // namespace

Mesh read_mesh(const fs::path& path, const Context& context) { return read_any_format(path, false, context); }
Mesh read_operand(const fs::path& path, const Context& context) { return read_any_format(path, true, context); }

Figure read_figure(const fs::path& path, const Context& context) {
  if (extension_of(path) != ".obj") return {read_mesh(path, context)};
  Figure figure = with_threads(context, [&] { return read_obj_figure(path, context); });
  if (figure.mesh.face_count() == 0 && figure.lines.empty() && figure.markers.empty())
    throw Error(path, "", "has no faces, lines or points");
  finish_reading(figure.mesh, path, context);
  return figure;
}

void write_mesh(const fs::path& path, const Mesh& mesh, const Context& context) {
  const auto write = require_job(path, &Format::write, "written");
  validate(mesh);
  with_threads(context, [&] { write(path, mesh, context); });
}

bool is_readable_mesh(const fs::path& path) { return find_job(path, &Format::read) != nullptr; }
bool is_writable_mesh(const fs::path& path) { return find_job(path, &Format::write) != nullptr; }
void require_writable_mesh(const fs::path& path) { require_job(path, &Format::write, "written"); }

}  // namespace partita
