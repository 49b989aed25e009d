// OBJ in three parallel passes: count each chunk's records, parse them into their places, then join the corners.
// Counting first is what lets a chunk resolve and check its own indices.
#include <atomic>
#include <exception>
#include <unordered_map>

#include "base/parallel.h"
#include "formats/mesh/codecs.h"
#include "formats/mesh/faces.h"
#include "formats/mesh/mtl.h"
#include "formats/mesh/obj_chunk.h"
#include "formats/text/names.h"
#include "partita/error.h"
#include "partita/figure.h"

namespace partita {
namespace {

constexpr std::size_t kChunkSize = std::size_t{256} << 10;

using Chunks = std::vector<ObjChunk>;

// Ends with a chunk of no text, so that every other has a next.
Chunks counted_chunks(const TextFile& file) {
  const std::vector<std::string_view> texts = file.chunks(kChunkSize);
  Chunks chunks(texts.size() + 1);
  parallel_each(texts.size(), 1, [&](std::size_t i) {
    chunks[i].text = texts[i];
    chunks[i + 1].before = count_records(file, texts[i]);
  });
  for (std::size_t i = 1; i < chunks.size(); ++i) {
    std::ranges::transform(chunks[i].before, chunks[i - 1].before, chunks[i].before.begin(), std::plus());
  }
  return chunks;
}

// Throws the file's first error, whichever thread finds one first.
ObjLists parse_chunks(const TextFile& file, Chunks& chunks, bool keeps_strokes) {
  const ObjCounts& totals = chunks.back().before;
  ObjLists lists{std::vector<Vec3>(totals[kObjVertex]), std::vector<Vec2f>(totals[kObjTexcoord]),
                 std::vector<Vec3f>(totals[kObjNormal]), std::vector<std::uint32_t>(totals[kObjFace] + 1),
                 keeps_strokes};
  std::vector<std::exception_ptr> errors(chunks.size());
  std::atomic<std::size_t> failed = chunks.size();
  parallel_each(chunks.size() - 1, 1, [&](std::size_t i) {
    if (i > failed) return;
    try {
      chunks[i].indices[kObjVertex].reserve(3 * (chunks[i + 1].before[kObjFace] - chunks[i].before[kObjFace]));
      parse_chunk(file, chunks[i], lists);
    } catch (const Error&) {
      errors[i] = std::current_exception();
      failed = i;
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return lists;
}

template <class T>
std::vector<T> gathered(const Chunks& chunks, std::vector<T> ObjChunk::*member) {
  std::vector<T> all;
  for (const ObjChunk& chunk : chunks) all.insert(all.end(), (chunk.*member).begin(), (chunk.*member).end());
  return all;
}

template <class T>
void look_up(const std::vector<T>& list, std::span<const std::uint32_t> indices, std::vector<T>& out, std::size_t at) {
  for (const std::uint32_t index : indices) out[at++] = index == kNone ? T{} : list[index];
}

Mesh join_corners(const Chunks& chunks, ObjLists lists) {
  std::vector<std::size_t> starts{0};
  for (const ObjChunk& chunk : chunks) starts.push_back(starts.back() + chunk.indices[kObjVertex].size());

  Mesh mesh;
  mesh.positions = std::move(lists.positions);
  mesh.face_starts = std::move(lists.face_starts);
  mesh.corners.resize(starts.back());
  if (!lists.texcoords.empty()) mesh.texcoords.resize(starts.back());
  if (!lists.normals.empty()) mesh.normals.resize(starts.back());
  parallel_each(chunks.size() - 1, 1, [&](std::size_t i) {
    const ObjChunk& chunk = chunks[i];
    std::ranges::copy(chunk.indices[kObjVertex], mesh.corners.data() + starts[i]);
    look_up(lists.texcoords, chunk.indices[kObjTexcoord], mesh.texcoords, starts[i]);
    look_up(lists.normals, chunk.indices[kObjNormal], mesh.normals, starts[i]);
    for (std::size_t face = chunk.before[kObjFace]; face < chunks[i + 1].before[kObjFace]; ++face) {
      mesh.face_starts[face + 1] += static_cast<std::uint32_t>(starts[i]);
    }
  });
  return mesh;
}

std::vector<Color> obj_vertex_colors(const Mesh& mesh, std::span<const ObjChunk::VertexColor> given) {
  std::vector<StoredColor> stored(given.empty() ? 0 : mesh.positions.size(), kNoColor);
  for (const ObjChunk::VertexColor& each : given) stored[each.vertex] = each.color;
  return from_srgb(stored);
}

// One id for each face, or none at all. `id_of` hears only of names that have faces.
template <class IdOf>
std::vector<std::uint32_t> label_faces(std::span<const ObjLabel> labels, std::size_t face_count, IdOf&& id_of) {
  std::vector<std::uint32_t> ids;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::size_t end = i + 1 < labels.size() ? labels[i + 1].face : face_count;
    if (labels[i].face == end || labels[i].name.empty() || labels[i].name == kNoName) continue;
    ids.resize(face_count, kNone);
    std::fill(ids.data() + labels[i].face, ids.data() + end, id_of(labels[i].name));
  }
  return ids;
}

// In a file of several objects, groups are only parts of them.
void add_objects(Mesh& mesh, std::vector<ObjLabel> labels) {
  const auto is_group = [](const ObjLabel& label) { return label.is_group; };
  if (std::ranges::count_if(labels, std::not_fn(is_group)) > 1) std::erase_if(labels, is_group);
  std::unordered_map<std::string_view, std::uint32_t> ids;
  mesh.face_objects = label_faces(labels, mesh.face_count(), [&](std::string_view name) {
    const auto [entry, is_new] = ids.try_emplace(name, static_cast<std::uint32_t>(mesh.objects.size()));
    if (is_new) mesh.objects.push_back(as_utf8(name));
    return entry->second;
  });
}

void place_textures(Mesh& mesh, const TextFile& file, const std::map<std::uint32_t, TexturePlacement>& placements) {
  if (mesh.texcoords.empty() || placements.empty()) return;
  for (std::size_t face = 0; face < mesh.face_materials.size(); ++face) {
    const auto found = placements.find(mesh.face_materials[face]);
    if (found == placements.end()) continue;
    const TexturePlacement& placement = found->second;
    for (Vec2f& place : std::span(mesh.texcoords).subspan(mesh.face_starts[face], mesh.face(face).size())) {
      place = Vec2f{place.x * placement.scale.x, place.y * placement.scale.y} + placement.offset;
      if (is_finite(Vec3f{place.x, place.y})) continue;
      throw Error(file.path(), "material " + in_quotes(mesh.materials[found->first].name),
                  "the scale of its image makes a texture coordinate too large");
    }
  }
}

void add_materials(Mesh& mesh, const TextFile& file, const Chunks& chunks, const Context& context) {
  const std::vector<std::string_view> library_lines = gathered(chunks, &ObjChunk::libraries);
  MaterialLibraries libraries = read_libraries(file.path(), library_lines, context);
  mesh.materials = std::move(libraries.materials);
  std::unordered_map<std::string, std::uint32_t> ids;
  // The format searches the libraries in order, so the first of a name counts.
  for (std::uint32_t i = 0; i < mesh.materials.size(); ++i) ids.try_emplace(mesh.materials[i].name, i);

  bool should_warn = libraries.all_found && !library_lines.empty();
  const std::vector<ObjLabel> labels = gathered(chunks, &ObjChunk::materials);
  mesh.face_materials = label_faces(labels, mesh.face_count(), [&](std::string_view name) {
    const auto [entry, is_new] = ids.try_emplace(as_utf8(name), static_cast<std::uint32_t>(mesh.materials.size()));
    if (is_new) mesh.materials.push_back({entry->first});
    if (is_new && std::exchange(should_warn, false)) {
      context.warn(
          located_message(file.path(), file.place_of(name.data()),
                          fmt::format("no library has the material {}, so it is grey", in_quotes(entry->first))));
    }
    return entry->second;
  });
  place_textures(mesh, file, libraries.placements);
}

void warn_of_unknown_lines(const TextFile& file, const Chunks& chunks, const Context& context) {
  const auto chunk = std::ranges::find_if(chunks, [](const ObjChunk& each) { return !each.first_unknown.empty(); });
  if (chunk == chunks.end()) return;
  context.warn(located_message(file.path(), file.place_of(chunk->first_unknown.data()),
                               in_quotes(chunk->first_unknown) + " is not an OBJ keyword; such lines are passed over"));
}

// A line has its material's colour, or else its first vertex's, or else is black. So has each point.
void add_strokes(Figure& figure, const Chunks& chunks) {
  const Mesh& mesh = figure.mesh;
  std::unordered_map<std::string, Color> material_colors;
  for (const Material& material : mesh.materials) material_colors.try_emplace(material.name, material.color);
  const std::vector<Color> own_colors = obj_vertex_colors(mesh, gathered(chunks, &ObjChunk::colors));
  std::string_view carried;
  for (const ObjChunk& chunk : chunks) {
    for (const ObjChunk::Stroke& stroke : chunk.strokes) {
      const auto material = material_colors.find(
          as_utf8(stroke.materials_before == 0 ? carried : chunk.materials[stroke.materials_before - 1].name));
      const auto color_of = [&](std::uint32_t vertex) {
        if (material != material_colors.end()) return material->second;
        return own_colors.empty() || own_colors[vertex] == Color{} ? kBlackInk : own_colors[vertex];
      };
      if (stroke.is_line && !stroke.vertices.empty()) figure.lines.push_back({{}, color_of(stroke.vertices[0])});
      for (const std::uint32_t vertex : stroke.vertices) {
        stroke.is_line ? figure.lines.back().points.push_back(mesh.positions[vertex])
                       : figure.markers.push_back({mesh.positions[vertex], color_of(vertex)});
      }
    }
    if (!chunk.materials.empty()) carried = chunk.materials.back().name;
  }
}

Figure read_obj_parts(const std::filesystem::path& path, const Context& context, bool keeps_strokes) {
  TextFile file(path);
  file.join_continued_lines();
  Chunks chunks = counted_chunks(file);
  Figure figure{join_corners(chunks, parse_chunks(file, chunks, keeps_strokes))};
  Mesh& mesh = figure.mesh;
  const bool has_strokes = std::ranges::any_of(chunks, [](const ObjChunk& chunk) { return !chunk.strokes.empty(); });
  if (mesh.face_count() == 0 && !has_strokes) return figure;

  mesh.colors = for_each_corner(obj_vertex_colors(mesh, gathered(chunks, &ObjChunk::colors)), mesh.corners);
  add_objects(mesh, gathered(chunks, &ObjChunk::objects));
  add_materials(mesh, file, chunks, context);
  if (has_strokes) add_strokes(figure, chunks);
  warn_of_unknown_lines(file, chunks, context);
  return figure;
}

}  // namespace

Mesh read_obj(const std::filesystem::path& path, const Context& context) {
  return read_obj_parts(path, context, false).mesh;
}

Figure read_obj_figure(const std::filesystem::path& path, const Context& context) {
  return read_obj_parts(path, context, true);
}

}  // namespace partita
