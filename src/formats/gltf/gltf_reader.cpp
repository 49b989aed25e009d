#include <fmt/format.h>

#include <optional>

#include "formats/gltf/accessor.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/scene.h"
#include "formats/mesh/codecs.h"
#include "formats/mesh/vertices.h"

namespace partita {
namespace {

Vec3 as_vector(const GltfAccessor::Element& element) { return {element[0], element[1], element[2]}; }

// 0 for points and lines.
std::size_t triangle_count(const GltfDocument& document, const tinygltf::Primitive& primitive) {
  const auto positions = primitive.attributes.find("POSITION");
  if (positions == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) return 0;
  const int counted = primitive.indices != -1 ? primitive.indices : positions->second;
  const std::size_t count = GltfAccessor(document, counted, 1).size();
  if (primitive.mode != TINYGLTF_MODE_TRIANGLES) return std::max<std::size_t>(count, 2) - 2;
  if (count % 3 != 0) document.fail("accessors", counted, fmt::format("{} corners do not make whole triangles", count));
  return count / 3;
}

std::array<std::size_t, 3> corners_of(int mode, std::size_t i) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return {3 * i, 3 * i + 1, 3 * i + 2};
  if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return {i, i + 1 + i % 2, i + 2 - i % 2};
  return {i + 1, i + 2, 0};
}

class SceneReader {
 public:
  SceneReader(const GltfDocument& document, const Context& context)
      : document_(document), materials_(read_materials(document, context)) {}

  Mesh read() {
    const std::vector<GltfInstance> instances = scene_instances(document_, mesh_.lights);
    corner_count_ = 3 * count_triangles(instances);
    points_.reserve(corner_count_);
    for (const GltfInstance& instance : instances) {
      for (const tinygltf::Primitive& primitive : instance.mesh->primitives) add_primitive(primitive, instance);
      if (mesh_.face_objects.size() == mesh_.face_count()) continue;
      mesh_.face_objects.resize(mesh_.face_count(), static_cast<std::uint32_t>(mesh_.objects.size()));
      mesh_.objects.push_back(name_of(instance));
    }
    if (materials_.materials.empty()) mesh_.face_materials.clear();
    mesh_.materials = std::move(materials_.materials);
    weld_corners(mesh_, points_);
    return std::move(mesh_);
  }

 private:
  // An empty primitive counts as a triangle, so that the limit bounds the time too.
  [[nodiscard]] std::size_t count_triangles(std::span<const GltfInstance> instances) const {
    std::size_t total = 0;
    std::size_t empty = 0;
    for (const GltfInstance& instance : instances) {
      for (const tinygltf::Primitive& primitive : instance.mesh->primitives) {
        const std::size_t count = std::min(triangle_count(document_, primitive), kMaxGltfTriangles + 1);
        total += count;
        if (count == 0) ++empty;
        if (total + empty > kMaxGltfTriangles) {
          throw Error(document_.path, "", fmt::format("the scene has over {} triangles", kMaxGltfTriangles));
        }
      }
    }
    return total;
  }

  [[nodiscard]] std::string name_of(const GltfInstance& instance) const {
    std::string name = instance.node == -1 ? "" : document_.item(document_.model.nodes, "nodes", instance.node).name;
    if (name.empty()) name = instance.mesh->name;
    return name.empty() ? fmt::format("object {}", mesh_.objects.size() + 1) : name;
  }

  // The vertex of each corner.
  [[nodiscard]] std::vector<std::size_t> vertices_of(const tinygltf::Primitive& primitive, bool mirrored) const {
    const std::size_t count = triangle_count(document_, primitive);
    std::vector<std::size_t> vertices;
    vertices.reserve(3 * count);
    for (std::size_t i = 0; i < count; ++i) {
      const auto [a, b, c] = corners_of(primitive.mode, i);
      vertices.insert(vertices.end(), {a, mirrored ? c : b, mirrored ? b : c});
    }
    if (primitive.indices != -1 && count > 0) {
      const GltfAccessor indices(document_, primitive.indices, 1);
      for (std::size_t& vertex : vertices) {
        vertex = static_cast<std::size_t>(std::min(std::abs(indices.at(vertex)[0]), 1e18));
      }
    }
    return vertices;
  }

  void add_primitive(const tinygltf::Primitive& primitive, const GltfInstance& instance) {
    const std::vector<std::size_t> vertices = vertices_of(primitive, instance.transform.growth() < 0);
    if (vertices.empty()) return;
    const GltfSurface surface =
        primitive.material == -1 ? GltfSurface() : document_.item(materials_.surfaces, "materials", primitive.material);
    const auto check_finite = [&](Vec3 value) {
      if (!is_finite(value)) document_.fail("nodes", instance.node, "a transform gives a number that is not finite");
      return value;
    };
    const auto add_attribute = [&](const std::string& name, std::size_t width, auto& out, auto&& convert) {
      const auto found = primitive.attributes.find(name);
      if (found == primitive.attributes.end()) return;
      const GltfAccessor accessor(document_, found->second, width);
      out.resize(corner_count_);
      std::size_t corner = mesh_.face_starts.back();
      for (const std::size_t vertex : vertices) out[corner++] = convert(accessor.at(vertex));
    };

    add_attribute("POSITION", 3, points_, [&](const GltfAccessor::Element& value) {
      return check_finite(instance.transform.point(as_vector(value)));
    });
    add_attribute("NORMAL", 3, mesh_.normals, [&](const GltfAccessor::Element& value) {
      return check_finite(instance.transform.normal(as_vector(value))).as<float>();
    });
    add_attribute(surface.texcoord_attribute, 2, mesh_.texcoords, [&](const GltfAccessor::Element& value) {
      const Vec2 moved = surface.u_axis * value[0] + surface.v_axis * value[1] + surface.offset;
      const Vec2f upwards{static_cast<float>(moved.x), static_cast<float>(1 - moved.y)};
      check_finite({upwards.x, upwards.y, 0});
      return upwards;
    });
    add_attribute("COLOR_0", 3, mesh_.colors, [&](const GltfAccessor::Element& value) {
      const auto channel = [&](std::size_t i) { return static_cast<float>(std::clamp(value[i], 0.0, 1.0)); };
      return Color{channel(0), channel(1), channel(2), surface.blends ? channel(3) : 1};
    });

    for (std::size_t i = 0; i < vertices.size(); i += 3) mesh_.face_starts.push_back(mesh_.face_starts.back() + 3);
    mesh_.face_materials.resize(mesh_.face_count(),
                                primitive.material == -1 ? kNone : static_cast<std::uint32_t>(primitive.material));
  }

  const GltfDocument& document_;
  GltfMaterials materials_;
  std::size_t corner_count_ = 0;
  std::vector<Vec3> points_;
  Mesh mesh_;
};

}  // namespace

Mesh read_gltf(const std::filesystem::path& path, const Context& context) {
  const GltfDocument document = load_gltf(path);
  return SceneReader(document, context).read();
}

}  // namespace partita
