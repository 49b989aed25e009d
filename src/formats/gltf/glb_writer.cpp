// All primitives share one set of vertices. Each run of one object is a node, and each run of one material in it is a
// primitive, which keeps the order of the faces.
#include <map>
#include <nlohmann/json.hpp>

#include "formats/gltf/uri.h"
#include "formats/mesh/codecs.h"
#include "formats/mesh/faces.h"
#include "formats/mesh/vertices.h"
#include "formats/text/blocks.h"
#include "partita/error.h"

namespace partita {
namespace {

using nlohmann::json;

constexpr int kFloat = 5126;
constexpr int kUnsignedInt = 5125;
constexpr int kVertexTarget = 34962;
constexpr int kIndexTarget = 34963;

float unit(float value) { return std::clamp(value, 0.0F, 1.0F); }

template <class T>
json as_json(Vector3<T> v) {
  return {v.x, v.y, v.z};
}

std::size_t append(json& list, json item) {
  list.push_back(std::move(item));
  return list.size() - 1;
}

// Floats are measured from here. A model around the origin is left where it is.
Vec3 origin_for(const Mesh& mesh) {
  Box box;
  for (const std::uint32_t corner : mesh.corners) box.add(mesh.positions[corner]);
  return length(box.center()) > length(box.size()) ? box.center() : Vec3{};
}

class GlbBuilder {
 public:
  GlbBuilder(const std::filesystem::path& path, const Mesh& triangles) : path_(path), mesh_(triangles) {
    root_["asset"] = {{"version", "2.0"}, {"generator", "partita"}};
    root_["scene"] = 0;
    root_["scenes"].push_back(json::object());
    if (mesh_.face_count() == 0) return;
    add_materials();
    add_nodes(add_vertices());
    root_["buffers"].push_back({{"byteLength", binary_.view().size()}});
  }

  void write() const {
    std::string text = root_.dump(-1, ' ', false, json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::string_view binary = binary_.view();
    const std::uint64_t size = 20 + text.size() + (binary.empty() ? 0 : 8 + binary.size());
    if (size > UINT32_MAX) throw Error(path_, "", "the mesh needs more than the 4 GiB that GLB can hold");

    Block start;
    start.text("glTF");
    start.binary(std::array{2U, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(text.size())});
    start.text("JSON" + text);
    if (!binary.empty()) {
      start.binary(static_cast<std::uint32_t>(binary.size()));
      start.text({"BIN\0", 4});
    }
    OutputFile file(path_);
    file.write(start.view());
    file.write(binary);
    file.commit();
  }

 private:
  template <class Values>
  std::size_t add_view(const Values& values, int target) {
    const std::size_t size = values.size() * sizeof values[0];
    json view{{"buffer", 0}, {"byteOffset", binary_.view().size()}, {"byteLength", size}};
    if (target != 0) view["target"] = target;
    binary_.text({reinterpret_cast<const char*>(values.data()), size});
    while (binary_.view().size() % 4 != 0) binary_.text('\0');
    return append(root_["bufferViews"], std::move(view));
  }

  template <class ValueOf>
  json& add_attribute(const char* name, const Buffer<FullVertex>& vertices, ValueOf&& value_of) {
    std::vector<decltype(value_of(vertices[0]))> values(vertices.size());
    std::ranges::transform(vertices, values.begin(), value_of);
    attributes_[name] = append(root_["accessors"], {{"bufferView", add_view(values, kVertexTarget)},
                                                    {"componentType", kFloat},
                                                    {"count", values.size()},
                                                    {"type", fmt::format("VEC{}", sizeof(values[0]) / sizeof(float))}});
    return root_["accessors"].back();
  }

  // glTF wants every normal to have length 1.
  [[nodiscard]] FullVertex vertex_at(std::size_t corner) const {
    FullVertex vertex = full_vertex(mesh_, corner);
    if (mesh_.normals.empty()) return vertex;
    vertex.normal = normalized(vertex.normal.as<double>()).as<float>();
    if (vertex.normal == Vec3f{}) vertex.normal = triangle_normal(mesh_, corner / 3);
    if (vertex.normal == Vec3f{}) vertex.normal = {0, 1, 0};
    return vertex;
  }

  // Returns the view of the indices.
  std::size_t add_vertices() {
    const auto vertices = find_distinct(mesh_.corners.size(), [&](std::size_t corner) { return vertex_at(corner); });
    Boxf box;
    json& positions = add_attribute("POSITION", vertices.values, [&](const FullVertex& vertex) {
      const Vec3f position = (mesh_.positions[vertex.position] - origin_).as<float>();
      if (!is_finite(position)) throw Error(path_, "", "the model is too large for GLB; write .obj or .ply");
      box.add(position);
      return position;
    });
    positions["min"] = as_json(box.min);
    positions["max"] = as_json(box.max);
    if (!mesh_.normals.empty()) add_attribute("NORMAL", vertices.values, [](const FullVertex& v) { return v.normal; });
    if (!mesh_.texcoords.empty()) {
      add_attribute("TEXCOORD_0", vertices.values, [](const FullVertex& v) {
        return Vec2f{v.texcoord.x, 1 - v.texcoord.y};
      });
    }
    if (!mesh_.colors.empty()) {
      add_attribute("COLOR_0", vertices.values, [](const FullVertex& v) {
        return Color{unit(v.color.r), unit(v.color.g), unit(v.color.b), unit(v.color.a)};
      });
    }
    return add_view(vertices.ids, kIndexTarget);
  }

  // Null for an embedded image of a kind that glTF does not allow.
  json add_texture(const std::string& texture) {
    json image;
    if (texture.starts_with("data:")) {
      const Bytes bytes = from_data_uri(texture).value_or(Bytes());
      if (bytes.size() < 2 || (bytes[1] != 'P' && bytes[1] != 0xd8)) return nullptr;
      image = {{"bufferView", add_view(bytes, 0)}, {"mimeType", bytes[1] == 'P' ? "image/png" : "image/jpeg"}};
    } else {
      image = {{"uri", percent_encoded(texture)}};
    }
    return {{"index", append(root_["textures"], {{"source", append(root_["images"], std::move(image))}})}};
  }

  void add_materials() {
    std::map<std::string_view, json> textures;
    for (const Material& material : mesh_.materials) {
      const Color& color = material.color;
      json surface{{"baseColorFactor", {unit(color.r), unit(color.g), unit(color.b), unit(color.a)}},
                   {"metallicFactor", 0}};
      if (!material.texture.empty() && !mesh_.texcoords.empty()) {
        const auto [texture, is_new] = textures.try_emplace(material.texture);
        if (is_new) texture->second = add_texture(material.texture);
        if (!texture->second.is_null()) surface["baseColorTexture"] = texture->second;
      }
      const Vec3f& glow = material.emissive;
      const float strength = std::max({1.0F, glow.x, glow.y, glow.z});
      json out{{"name", material.name},
               {"pbrMetallicRoughness", std::move(surface)},
               {"emissiveFactor", {unit(glow.x / strength), unit(glow.y / strength), unit(glow.z / strength)}},
               {"alphaMode", color.a < 1 ? "BLEND" : "OPAQUE"},
               {"doubleSided", material.double_sided}};
      if (strength > 1) {
        root_["extensionsUsed"] = json::array({"KHR_materials_emissive_strength"});
        out["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = strength;
      }
      root_["materials"].push_back(std::move(out));
    }
  }

  static std::uint32_t label(const std::vector<std::uint32_t>& of_faces, std::size_t face) {
    return of_faces.empty() ? kNone : of_faces[face];
  }

  static std::size_t end_of_run(const std::vector<std::uint32_t>& of_faces, std::size_t begin, std::size_t limit) {
    std::size_t end = begin;
    while (end < limit && label(of_faces, end) == label(of_faces, begin)) ++end;
    return end;
  }

  json primitive(std::size_t index_view, std::size_t begin, std::size_t end) {
    json result{{"attributes", attributes_}};
    result["indices"] = append(root_["accessors"], {{"bufferView", index_view},
                                                    {"byteOffset", 3 * begin * sizeof(std::uint32_t)},
                                                    {"componentType", kUnsignedInt},
                                                    {"count", 3 * (end - begin)},
                                                    {"type", "SCALAR"}});
    std::size_t material = label(mesh_.face_materials, begin);
    // The alpha of a vertex counts only under a material that blends.
    if (!mesh_.colors.empty() && std::any_of(mesh_.colors.data() + 3 * begin, mesh_.colors.data() + 3 * end,
                                             [](const Color& color) { return color.a < 1; })) {
      if (material == kNone) material = mesh_.materials.size();
      root_["materials"][material]["alphaMode"] = "BLEND";
      root_["materials"][material]["pbrMetallicRoughness"]["metallicFactor"] = 0;
    }
    if (material != kNone) result["material"] = material;
    return result;
  }

  void add_nodes(std::size_t index_view) {
    for (std::size_t face = 0; face < mesh_.face_count();) {
      json node;
      if (const std::uint32_t object = label(mesh_.face_objects, face); object != kNone)
        node["name"] = mesh_.objects[object];
      if (origin_ != Vec3{}) node["translation"] = as_json(origin_);
      json mesh;
      for (const std::size_t end = end_of_run(mesh_.face_objects, face, mesh_.face_count()); face < end;) {
        const std::size_t begin = std::exchange(face, end_of_run(mesh_.face_materials, face, end));
        mesh["primitives"].push_back(primitive(index_view, begin, face));
      }
      node["mesh"] = append(root_["meshes"], std::move(mesh));
      root_["scenes"][0]["nodes"].push_back(append(root_["nodes"], std::move(node)));
    }
  }

  const std::filesystem::path& path_;
  const Mesh& mesh_;
  Vec3 origin_ = origin_for(mesh_);
  json root_;
  json attributes_;
  Block binary_;
};

}  // namespace

void write_glb(const std::filesystem::path& path, const Mesh& mesh, const Context& /*context*/) {
  const Mesh triangles = triangulate(mesh);
  GlbBuilder(path, triangles).write();
}

}  // namespace partita
