// A tree to and from bytes, and what it holds.
#include "base/buffer.h"
#include "base/paths.h"
#include "boundary.h"
#include "partita/runtime/visibility.h"

using namespace partita;
using namespace partita::c;

namespace {

template <class Record>
const float* floats_of(std::span<const Record> records) {
  return records.empty() ? nullptr : reinterpret_cast<const float*>(records.data());
}

template <class Records>
std::uint32_t count_of(const Records& records) {
  return static_cast<std::uint32_t>(records.size());
}

}  // namespace

PartitaStatus partita_open(const char* path, PartitaTree** tree) {
  return give_tree(tree, [&](Tree& opened) -> PartitaStatus {
    PARTITA_REQUIRE_POINTER(path);
    opened = read_tree(from_utf8(path));
    return PARTITA_OK;
  });
}

PartitaStatus partita_open_bytes(const void* bytes, size_t size, PartitaTree** tree) {
  return give_tree(tree, [&](Tree& opened) -> PartitaStatus {
    PARTITA_REQUIRE_ARRAY(bytes, size);
    const auto copy = std::make_shared<Buffer<std::byte>>(size);
    std::copy_n(static_cast<const std::byte*>(bytes), size, copy->data());
    opened = open_tree(*copy, copy);
    return PARTITA_OK;
  });
}

PartitaStatus partita_open_in_place(const void* bytes, size_t size, PartitaTree** tree) {
  return give_tree(tree, [&](Tree& opened) -> PartitaStatus {
    PARTITA_REQUIRE_ARRAY(bytes, size);
    PARTITA_REQUIRE(reinterpret_cast<std::uintptr_t>(bytes) % 8 == 0, "`bytes` does not start at a multiple of 8");
    opened = open_tree({static_cast<const std::byte*>(bytes), size});
    return PARTITA_OK;
  });
}

PartitaStatus partita_save(const PartitaTree* tree, const char* path) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(path);
  return guarded([&] {
    write_tree(from_utf8(path), tree->main);
    return PARTITA_OK;
  });
}

PartitaStatus partita_to_bytes(const PartitaTree* tree, void* bytes, size_t capacity, size_t* count) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(count);
  PARTITA_REQUIRE_ARRAY(bytes, capacity);
  return guarded([&]() -> PartitaStatus {
    *count = pbsp_size(tree->main);
    copy_pbsp(tree->main, {static_cast<std::byte*>(bytes), capacity});
    return *count <= capacity ? PARTITA_OK : fail(PARTITA_TOO_SMALL, "the buffer is too small");
  });
}

PartitaStatus partita_tree_info(const PartitaTree* tree, PartitaTreeInfo* info) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(info);
  const TreeView& view = tree->main;
  *info = {.kind = static_cast<std::uint32_t>(view.info.kind),
           .dimensions = view.info.dimensions,
           .input_faces = view.info.input_faces,
           .dropped_faces = view.info.dropped_faces,
           .fragments = count_of(view.fragments),
           .cuts = view.info.cuts,
           .nodes = count_of(view.nodes),
           .leaves = view.leaf_count(),
           .depth = view.info.depth,
           .materials = count_of(view.materials),
           .objects = count_of(view.objects),
           .areas = view.visibility.area_count(),
           .doors = count_of(view.visibility.doors),
           .clusters = cluster_count(view),
           .has_visibility = !view.visibility.empty(),
           .has_query_index = !view.index.empty(),
           .has_collision_tree = !view.collision.empty(),
           .box = {to_c(view.to_world(view.info.box.min)), to_c(view.to_world(view.info.box.max))},
           .grid_step = view.info.step,
           .reserved = {}};
  return PARTITA_OK;
}

PartitaStatus partita_fragment(const PartitaTree* tree, uint32_t index, PartitaFragment* fragment) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(fragment);
  const TreeView& view = tree->main;
  PARTITA_REQUIRE(index < view.fragments.size(), "there is no such fragment");
  const Fragment& record = view.fragments[index];
  const FaceRecord face = view.face_of(record);
  const Plane local = view.plane(record.plane);
  *fragment = {.first_vertex = record.first_vertex,
               .vertex_count = record.vertex_count,
               .face = record.face,
               .material = face.material,
               .object = face.object,
               .is_passable = view.is_passable(record),
               .plane = {to_c(local.normal), local.distance(view.to_local({}))},
               .spare = {}};
  return PARTITA_OK;
}

PartitaStatus partita_vertices(const PartitaTree* tree, PartitaVertices* vertices) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(vertices);
  const TreeView& view = tree->main;
  *vertices = {.count = view.vertices.size(),
               .origin = to_c(view.info.origin),
               .positions = floats_of(view.vertices),
               .normals = floats_of(view.normals),
               .texcoords = floats_of(view.texcoords),
               .colors = floats_of(view.colors),
               .reserved = {}};
  return PARTITA_OK;
}

PartitaStatus partita_material(const PartitaTree* tree, uint32_t index, PartitaMaterial* material) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(material);
  PARTITA_REQUIRE(index < tree->main.materials.size(), "there is no such material");
  const MaterialRecord& record = tree->main.materials[index];
  *material = {.name = to_c(tree->main.text(record.name)),
               .texture = to_c(tree->main.text(record.texture)),
               .color = {record.color.r, record.color.g, record.color.b, record.color.a},
               .emissive = {record.emissive.x, record.emissive.y, record.emissive.z},
               .double_sided = record.double_sided != 0,
               .alpha_mode = static_cast<std::uint32_t>(record.alpha_mode),
               .alpha_cutoff = record.alpha_cutoff,
               .spare = {}};
  return PARTITA_OK;
}

PartitaStatus partita_object_name(const PartitaTree* tree, uint32_t index, PartitaText* name) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(name);
  PARTITA_REQUIRE(index < tree->main.objects.size(), "there is no such object");
  *name = to_c(tree->main.text(tree->main.objects[index]));
  return PARTITA_OK;
}

PartitaStatus partita_door(const PartitaTree* tree, uint32_t index, PartitaDoorInfo* door) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(door);
  PARTITA_REQUIRE(index < tree->main.visibility.doors.size(), "there is no such door");
  *door = {to_c(door_name(tree->main, index)), tree->main.visibility.doors[index].object, {}};
  return PARTITA_OK;
}

PartitaStatus partita_find_door(const PartitaTree* tree, const char* name, uint32_t* door) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(name);
  PARTITA_REQUIRE_POINTER(door);
  *door = find_door(tree->main, name);
  return PARTITA_OK;
}

PartitaStatus partita_cluster_name(const PartitaTree* tree, uint32_t index, PartitaText* name) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(name);
  PARTITA_REQUIRE(index < cluster_count(tree->main), "there is no such cluster");
  *name = to_c(cluster_name(tree->main, index));
  return PARTITA_OK;
}

PartitaStatus partita_cluster_of_face(const PartitaTree* tree, uint32_t face, uint32_t* cluster) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(cluster);
  PARTITA_REQUIRE(face < tree->main.info.input_faces, "there is no such face");
  *cluster = cluster_of_face(tree->main, face);
  return PARTITA_OK;
}
