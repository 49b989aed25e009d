#include <nlohmann/json.hpp>
#include <set>

#include "formats/gltf/glb_scene.h"
#include "formats/gltf/uri.h"
#include "formats/mesh/faces.h"
#include "formats/mesh/vertices.h"
#include "formats/text/blocks.h"
#include "partita/error.h"

namespace partita {
namespace {

using nlohmann::json;
using Faces = std::span<const std::uint32_t>;

constexpr int kUnsignedShort = 5123;
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;
constexpr int kNearest = 9728;
constexpr int kLinear = 9729;
constexpr int kLinearMipmapLinear = 9987;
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

void add_extras(const GlbExtras& extras, json& owner) {
  for (const auto& [key, text] : extras) owner["extras"][key] = text;
}

struct GlbVertex : FullVertex {
  Vec2f lightmap_coords{};
};

// glTF wants every normal to have length 1.
FullVertex vertex_at(const Mesh& mesh, std::size_t corner) {
  FullVertex vertex = full_vertex(mesh, corner);
  if (mesh.normals.empty()) return vertex;
  vertex.normal = normalized(vertex.normal.as<double>()).as<float>();
  if (vertex.normal == Vec3f{}) vertex.normal = triangle_normal(mesh, corner / 3);
  if (vertex.normal == Vec3f{}) vertex.normal = {0, 1, 0};
  return vertex;
}

class GlbBuilder {
 public:
  GlbBuilder(const std::filesystem::path& path, const GlbScene& scene) : path_(path), scene_(scene) {
    root_["asset"] = {{"version", "2.0"}, {"generator", "partita"}};
    root_["scene"] = 0;
    root_["scenes"].push_back(json::object());
    for (const GlbImage& image : scene.images) add_image(image);
    for (const GlbMaterial& material : scene.materials) add_material(material);
    for (const GlbNode& node : scene.nodes) add_node(node);
    if (!extensions_.empty()) root_["extensionsUsed"] = extensions_;
    if (!binary_.view().empty()) root_["buffers"].push_back({{"byteLength", binary_.view().size()}});
  }

  void write(OutputFile& file) const {
    std::string text = root_.dump(-1, ' ', false, json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::string_view binary = binary_.view();
    const std::uint64_t size = 20 + text.size() + (binary.empty() ? 0 : 8 + binary.size());
    if (size > UINT32_MAX) throw Error(path_, "", "it needs more than the 4 GiB that GLB can hold");

    Block start;
    start.text("glTF");
    start.binary(std::array{2U, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(text.size())});
    start.text("JSON" + text);
    if (!binary.empty()) {
      start.binary(static_cast<std::uint32_t>(binary.size()));
      start.text({"BIN\0", 4});
    }
    file.write(start.view());
    file.write(binary);
  }

 private:
  template <class Values>
  std::size_t add_view(const Values& values, int target) {
    const std::size_t size = values.size() * sizeof values[0];
    json view;
    view["buffer"] = 0;
    view["byteOffset"] = binary_.view().size();
    view["byteLength"] = size;
    if (target != 0) view["target"] = target;
    binary_.text({reinterpret_cast<const char*>(values.data()), size});
    while (binary_.view().size() % 4 != 0) binary_.text('\0');
    return append(root_["bufferViews"], std::move(view));
  }

  template <class Values>
  json& add_accessor(const Values& values, int target, int component, const char* type) {
    json& accessor = root_["accessors"].emplace_back();
    accessor["bufferView"] = add_view(values, target);
    accessor["componentType"] = component;
    accessor["count"] = values.size();
    accessor["type"] = type;
    return accessor;
  }

  template <class ValueOf>
  json& add_attribute(const char* name, const char* type, ValueOf&& value_of) {
    std::vector<decltype(value_of(vertices_.values[0]))> values(vertices_.values.size());
    std::ranges::transform(vertices_.values, values.begin(), value_of);
    attributes_[name] = root_["accessors"].size();
    return add_accessor(values, kVertexTarget, kFloat, type);
  }

  /// `corner_of` gives each of `count` corners of the node's mesh.
  template <class CornerOf>
  void add_vertices(const GlbNode& node, std::size_t count, CornerOf&& corner_of) {
    const Mesh& mesh = *node.mesh;
    vertices_ = find_distinct(count, [&](std::size_t i) {
      const std::size_t corner = corner_of(i);
      return GlbVertex{vertex_at(mesh, corner), node.lightmap_coords.empty() ? Vec2f{} : node.lightmap_coords[corner]};
    });
    attributes_ = {};
    Boxf box;
    json& positions = add_attribute("POSITION", "VEC3", [&](const FullVertex& vertex) {
      const Vec3f position = (mesh.positions[vertex.position] - node.pivot).as<float>();
      if (!is_finite(position)) throw Error(path_, "", "the model is too large for GLB; write .obj or .ply");
      box.add(position);
      return position;
    });
    positions["min"] = as_json(box.min);
    positions["max"] = as_json(box.max);
    if (!mesh.normals.empty()) add_attribute("NORMAL", "VEC3", [](const FullVertex& v) { return v.normal; });
    if (!mesh.texcoords.empty())
      add_attribute("TEXCOORD_0", "VEC2", [](const FullVertex& v) { return Vec2f{v.texcoord.x, 1 - v.texcoord.y}; });
    if (!node.lightmap_coords.empty()) {
      add_attribute("TEXCOORD_1", "VEC2", [](const GlbVertex& v) { return v.lightmap_coords; });
      // glTF allows no second set without a first.
      if (mesh.texcoords.empty()) attributes_["TEXCOORD_0"] = root_["accessors"].size() - 1;
    }
    if (!mesh.colors.empty()) {
      add_attribute("COLOR_0", "VEC4", [](const FullVertex& v) {
        return Color{unit(v.color.r), unit(v.color.g), unit(v.color.b), unit(v.color.a)};
      });
    }
  }

  void add_image(const GlbImage& image) {
    json source;
    if (image.bytes.empty()) {
      source["uri"] = percent_encoded(image.path);
    } else {
      source["bufferView"] = add_view(image.bytes, 0);
      source["mimeType"] = image.bytes[1] == 'P' ? "image/png" : "image/jpeg";
    }
    json texture{{"source", append(root_["images"], std::move(source))}};
    if (image.filter != GlbImage::kUsual) {
      const bool is_atlas = image.filter == GlbImage::kAtlas;
      const json sampler{{"magFilter", is_atlas ? kLinear : kNearest},
                         {"minFilter", is_atlas ? kLinear : kLinearMipmapLinear}};
      json& samplers = root_["samplers"];
      if (samplers.empty() || samplers.back() != sampler) samplers.push_back(sampler);
      texture["sampler"] = samplers.size() - 1;
    }
    root_["textures"].push_back(std::move(texture));
  }

  json& add_extension(const char* name, json& owner) {
    extensions_.insert(name);
    return owner["extensions"][name] = json::object();
  }

  void add_material(const GlbMaterial& material) {
    const Color& color = material.basis.color;
    json surface{{"baseColorFactor", {unit(color.r), unit(color.g), unit(color.b), unit(color.a)}},
                 {"metallicFactor", 0}};
    if (material.image != kNone) surface["baseColorTexture"]["index"] = material.image;
    const Vec3f& glow = material.basis.emissive;
    const float strength = std::max({1.0F, glow.x, glow.y, glow.z});
    json out{{"name", material.basis.name},
             {"pbrMetallicRoughness", std::move(surface)},
             {"emissiveFactor", {unit(glow.x / strength), unit(glow.y / strength), unit(glow.z / strength)}},
             {"alphaMode", color.a < 1 || material.basis.alpha_mode == AlphaMode::kBlend ? "BLEND" : "OPAQUE"},
             {"doubleSided", material.basis.double_sided}};
    if (material.basis.alpha_mode == AlphaMode::kMask) {
      out["alphaMode"] = "MASK";
      out["alphaCutoff"] = unit(material.basis.alpha_cutoff);
    }
    if (material.is_unlit) add_extension("KHR_materials_unlit", out);
    if (strength > 1) add_extension("KHR_materials_emissive_strength", out)["emissiveStrength"] = strength;
    if (const auto [image, intensity] = material.lightmap; image != kNone)
      add_extension("MOZ_lightmap", out) = {{"index", image}, {"texCoord", 1}, {"intensity", intensity}};
    add_extras(material.extras, out);
    root_["materials"].push_back(std::move(out));
  }

  std::size_t add_indices(const GlbNode& node, Faces faces) {
    const auto corner_of = [&](std::size_t i) { return 3 * std::size_t{faces[i / 3]} + i % 3; };
    if (!scene_.shares_vertices) {
      add_vertices(node, 3 * faces.size(), corner_of);
    } else if (attributes_.is_null()) {
      add_vertices(node, node.mesh->corners.size(), std::identity());
    }
    std::vector<std::uint32_t> indices(3 * faces.size());
    for (std::size_t i = 0; i < indices.size(); ++i)
      indices[i] = vertices_.ids[scene_.shares_vertices ? corner_of(i) : i];
    // The largest number of each size restarts a strip, so it is no index.
    if (vertices_.values.size() <= UINT16_MAX) {
      add_accessor(std::vector<std::uint16_t>(indices.begin(), indices.end()), kIndexTarget, kUnsignedShort, "SCALAR");
    } else {
      add_accessor(indices, kIndexTarget, kUnsignedInt, "SCALAR");
    }
    return root_["accessors"].size() - 1;
  }

  json primitive(const GlbNode& node, Faces faces, std::size_t material) {
    json result;
    result["indices"] = add_indices(node, faces);
    result["attributes"] = attributes_;
    const auto is_translucent = [&](std::size_t face) {
      const Color* colors = &node.mesh->colors[3 * face];
      return std::min({colors[0].a, colors[1].a, colors[2].a}) < 1;
    };
    // The alpha of a vertex counts only under a material that blends.
    if (!node.mesh->colors.empty() && std::ranges::any_of(faces, is_translucent)) {
      if (material == kNone) material = scene_.materials.size();
      root_["materials"][material]["alphaMode"] = "BLEND";
      root_["materials"][material].erase("alphaCutoff");
      root_["materials"][material]["pbrMetallicRoughness"]["metallicFactor"] = 0;
    }
    if (material != kNone) result["material"] = material;
    return result;
  }

  std::size_t add_mesh(const GlbNode& node) {
    json mesh;
    for (auto begin = node.faces.begin(); begin != node.faces.end();) {
      const std::uint32_t material = node.mesh->material_of(*begin);
      const auto end = std::find_if(begin, node.faces.end(),
                                    [&](std::uint32_t face) { return node.mesh->material_of(face) != material; });
      mesh["primitives"].push_back(primitive(node, Faces(begin, end), material));
      begin = end;
    }
    return append(root_["meshes"], std::move(mesh));
  }

  void add_node(const GlbNode& node) {
    json out = json::object();
    if (!node.name.empty()) out["name"] = node.name;
    if (node.translation != Vec3{}) out["translation"] = as_json(node.translation);
    if (node.rotation != GlbNode().rotation) out["rotation"] = node.rotation;
    if (!node.faces.empty()) out["mesh"] = add_mesh(node);
    add_extras(node.extras, out);
    const std::size_t number = append(root_["nodes"], std::move(out));
    (node.parent == kNone ? root_["scenes"][0]["nodes"] : root_["nodes"][node.parent]["children"]).push_back(number);
  }

  const std::filesystem::path& path_;
  const GlbScene& scene_;
  json root_;
  std::set<std::string> extensions_;
  Block binary_;
  /// The last that were added.
  Distinct<GlbVertex> vertices_;
  json attributes_;
};

}  // namespace

void write_glb_scene(const std::filesystem::path& path, const GlbScene& scene, OutputFile& file) {
  GlbBuilder(path, scene).write(file);
}

}  // namespace partita
