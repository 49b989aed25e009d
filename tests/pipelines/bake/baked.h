// A baked GLB, read back with none of the product's glTF code, and what can be asked of its triangles by brute force.
#pragma once

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "partita/bake.h"
#include "partita/tree_files.h"
#include "support/brute_force.h"
#include "support/files.h"

namespace partita::test {

struct Baked {
  using Json = nlohmann::json;

  explicit Baked(const std::filesystem::path& input, const BakeOptions& options = {}) {
    const ScratchFolder folder;
    result = bake(input, folder / "out.glb", options,
                  {.on_warning = [&](std::string_view text) { warnings += std::string(text) + '\n'; }});
    tree = read_tree(folder / "out.pbsp");
    const std::string file = contents_of(folder / "out.glb");
    std::uint32_t size = 0;
    std::memcpy(&size, &file[12], sizeof size);
    json = Json::parse(file.substr(20, size));
    binary = file.substr(28 + size);
    for (const std::size_t root : json["scenes"][0]["nodes"]) add_node(root, {}, json["nodes"][root]["name"]);
  }

  [[nodiscard]] const Json& named(const char* list, const std::string& name) const {
    for (const Json& item : json.at(list)) {
      if (item.value("name", "") == name) return item;
    }
    throw std::runtime_error("there is no " + name);
  }

  [[nodiscard]] std::string image_of(const std::string& material) const {
    const std::size_t texture =
        named("materials", material).at("pbrMetallicRoughness").at("baseColorTexture").at("index");
    return image_at(texture);
  }

  [[nodiscard]] std::string image_at(std::size_t texture) const {
    const Json& image = json.at("images").at(json.at("textures").at(texture).at("source").get<std::size_t>());
    return bytes_of(image.at("bufferView"));
  }

  BakeResult result;
  std::string warnings;
  Tree tree;
  Json json;
  std::string binary;
  /// By the name of the node at the top, in the scene's coordinates. A drawn face's object is its node.
  std::map<std::string, Mesh> drawn, collision;
  std::map<std::string, std::vector<Mesh>> convex, volumes;
  /// Each vertex that has a second set of texture coordinates.
  std::vector<std::pair<Vec3, Vec2f>> lit_vertices;

 private:
  [[nodiscard]] std::string bytes_of(std::size_t number) const {
    const Json& view = json.at("bufferViews").at(number);
    return binary.substr(view.at("byteOffset"), view.at("byteLength"));
  }

  template <class T>
  [[nodiscard]] std::vector<T> values_of(const Json& owner, const char* key) const {
    if (!owner.contains(key)) return {};
    const Json& accessor = json.at("accessors").at(owner.at(key).get<std::size_t>());
    const std::string bytes = bytes_of(accessor.at("bufferView"));
    std::vector<T> values(accessor.at("count").get<std::size_t>());
    if (bytes.size() != values.size() * sizeof(T)) throw std::runtime_error("an accessor does not fill its view");
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  void add_primitive(const Json& primitive, Vec3 place, std::uint32_t node, Mesh& mesh) {
    const Json& attributes = primitive.at("attributes");
    const auto normals = values_of<Vec3f>(attributes, "NORMAL");
    const auto texcoords = values_of<Vec2f>(attributes, "TEXCOORD_0");
    const auto colors = values_of<Color>(attributes, "COLOR_0");
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (const Vec3f point : values_of<Vec3f>(attributes, "POSITION"))
      mesh.positions.push_back(place + point.as<double>());
    for (std::size_t i = first; const Vec2f coords : values_of<Vec2f>(attributes, "TEXCOORD_1"))
      lit_vertices.emplace_back(mesh.positions.at(i++), coords);
    for (const std::uint16_t index : values_of<std::uint16_t>(primitive, "indices")) {
      mesh.corners.push_back(first + index);
      if (!normals.empty()) mesh.normals.push_back(normals.at(index));
      if (!texcoords.empty()) mesh.texcoords.push_back(texcoords.at(index));
      if (!colors.empty()) mesh.colors.push_back(colors.at(index));
      if (mesh.corners.size() % 3 != 0) continue;
      mesh.end_face();
      mesh.face_materials.push_back(primitive.value("material", kNone));
      mesh.face_objects.push_back(node);
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): scenes are three nodes deep.
  void add_node(std::size_t number, Vec3 place, const std::string& top) {
    const Json& node = json.at("nodes").at(number);
    const auto shift = node.value("translation", std::array<double, 3>{});
    place = place + Vec3{shift[0], shift[1], shift[2]};
    for (const std::size_t child : node.value("children", Json::array())) add_node(child, place, top);
    if (!node.contains("mesh")) return;
    const std::string kind = node.value("extras", Json::object()).value("partita_collider", "");
    Mesh* mesh = kind == "mesh" ? &collision[top] : &drawn[top];
    if (kind == "convex" || kind == "volume") mesh = &(kind == "convex" ? convex : volumes)[top].emplace_back();
    for (const Json& primitive : json.at("meshes").at(node.at("mesh").get<std::size_t>()).at("primitives"))
      add_primitive(primitive, place, static_cast<std::uint32_t>(number), *mesh);
  }
};

inline Vec3 corner_of(const Mesh& mesh, std::size_t corner) { return mesh.positions[mesh.corners[corner]]; }
inline Vec3 center_of(const Mesh& mesh, std::size_t triangle) {
  return (corner_of(mesh, 3 * triangle) + corner_of(mesh, 3 * triangle + 1) + corner_of(mesh, 3 * triangle + 2)) *
         (1.0 / 3);
}

/// Those with no partner that runs back between the very same places.
inline std::vector<std::pair<Vec3, Vec3>> open_edges(const Mesh& triangles) {
  std::map<std::array<double, 6>, int> balances;
  for (std::size_t i = 0; i < triangles.corners.size(); ++i) {
    const Vec3 a = corner_of(triangles, i);
    const Vec3 b = corner_of(triangles, i / 3 * 3 + (i + 1) % 3);
    ++balances[{a.x, a.y, a.z, b.x, b.y, b.z}];
    --balances[{b.x, b.y, b.z, a.x, a.y, a.z}];
  }
  std::vector<std::pair<Vec3, Vec3>> edges;
  for (const auto& [ends, balance] : balances) {
    if (balance > 0) edges.push_back({{ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]}});
  }
  return edges;
}

inline std::size_t t_junctions_in_mesh(const Mesh& triangles) {
  std::size_t count = 0;
  for (const std::pair<Vec3, Vec3>& edge : open_edges(triangles)) {
    const Vec3 along = normalized(edge.second - edge.first);
    count += static_cast<std::size_t>(std::ranges::count_if(triangles.positions, [&](Vec3 point) {
      return dot(point - edge.first, along) > 1e-4 && dot(edge.second - point, along) > 1e-4 &&
             length(cross(point - edge.first, along)) < 1e-6;
    }));
  }
  return count;
}

struct FirstHit {
  double depth = Box::kFar;
  std::size_t face = kNone;
};

inline FirstHit first_hit(const Mesh& mesh, Vec3 from, Vec3 along) {
  FirstHit first;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const double depth = clean_hit(mesh, face, from, along, 0).value_or(Box::kFar);
    if (depth < first.depth) first = {depth, face};
  }
  return first;
}

/// Behind every face.
inline bool is_in_any(std::span<const Mesh> convex, Vec3 point) {
  return std::ranges::any_of(convex, [&](const Mesh& mesh) {
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
      if (dot(normalized(area_vector(mesh, face)), point - corner_of(mesh, 3 * face)) > 1e-4) return false;
    }
    return true;
  });
}

}  // namespace partita::test
