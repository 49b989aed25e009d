#include "formats/gltf/scene.h"

#include <fmt/format.h>

#include <array>
#include <optional>

#include "formats/gltf/accessor.h"
#include "partita/runtime/lightmap.h"

namespace partita {
namespace {

constexpr std::size_t kMaxInstances = 5'000'000;
constexpr const char* kInstancing = "EXT_mesh_gpu_instancing";

using Element = GltfAccessor::Element;
constexpr std::array<Element, 3> kNoMove{{{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 1}}};

// From translation, rotation and scale.
Transform compose(const std::array<Element, 3>& parts) {
  const auto& [move, turn, scale] = parts;
  const Vec3 axis{turn[0], turn[1], turn[2]};
  // Files round their quaternions, so the length is not quite 1.
  const double norm = dot(axis, axis) + turn[3] * turn[3];
  const auto turned = [&, w = turn[3]](Vec3 v) {
    return v + cross(axis, cross(axis, v) + v * w) * (norm > 0 ? 2 / norm : 0);
  };
  return {turned({1, 0, 0}) * scale[0],
          turned({0, 1, 0}) * scale[1],
          turned({0, 0, 1}) * scale[2],
          {move[0], move[1], move[2]}};
}

Transform transform_of(const tinygltf::Node& node) {
  if (const std::vector<double>& m = node.matrix; !m.empty()) {
    return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
  }
  std::array<Element, 3> parts = kNoMove;
  std::ranges::copy(node.translation, parts[0].begin());
  std::ranges::copy(node.rotation, parts[1].begin());
  std::ranges::copy(node.scale, parts[2].begin());
  return compose(parts);
}

// Each with the part of a transform that it gives.
using InstanceAccessors = std::vector<std::pair<std::size_t, GltfAccessor>>;

InstanceAccessors instance_accessors(const GltfDocument& document, const GltfInstance& placed) {
  constexpr std::array kNames{"TRANSLATION", "ROTATION", "SCALE"};
  const tinygltf::Node& node = document.item(document.model.nodes, "nodes", placed.node);
  InstanceAccessors given;
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    const tinygltf::Value& index = extension_value(node.extensions, kInstancing, {"attributes", kNames[i]});
    if (index.IsInt()) given.emplace_back(i, GltfAccessor(document, index.GetNumberAsInt(), 3));
  }
  return given;
}

std::size_t copies_in(const InstanceAccessors& given) { return given.empty() ? 1 : given[0].second.size(); }

// All are counted before room is made for any.
std::vector<GltfInstance> with_gpu_instances(const GltfDocument& document, std::span<const GltfInstance> of_nodes) {
  std::size_t total = 0;
  for (const GltfInstance& placed : of_nodes) {
    const std::size_t count = copies_in(instance_accessors(document, placed));
    if (count > kMaxInstances - total) {
      document.fail("nodes", placed.node, fmt::format("the scene has over {} instances of meshes", kMaxInstances));
    }
    total += count;
  }
  std::vector<GltfInstance> instances;
  instances.reserve(total);
  for (const GltfInstance& placed : of_nodes) {
    const InstanceAccessors given = instance_accessors(document, placed);
    for (std::size_t copy = 0; copy < copies_in(given); ++copy) {
      std::array<Element, 3> parts = kNoMove;
      for (const auto& [part, accessor] : given) parts[part] = accessor.at(copy);
      instances.push_back({placed.mesh, placed.node, placed.transform * compose(parts)});
    }
  }
  return instances;
}

// With no scene, every node that has no parent.
std::vector<int> root_nodes(const GltfDocument& document) {
  const tinygltf::Model& model = document.model;
  if (!model.scenes.empty()) return document.item(model.scenes, "scenes", std::max(model.defaultScene, 0)).nodes;
  std::vector<bool> has_parent(model.nodes.size());
  for (const tinygltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      if (child >= 0 && child < std::ssize(has_parent)) has_parent[static_cast<std::size_t>(child)] = true;
    }
  }
  std::vector<int> roots;
  for (std::size_t i = 0; i < has_parent.size(); ++i) {
    if (!has_parent[i]) roots.push_back(static_cast<int>(i));
  }
  return roots;
}

}  // namespace

std::vector<GltfInstance> scene_instances(const GltfDocument& document, std::vector<Light>& lights) {
  const tinygltf::Model& model = document.model;
  std::vector<GltfInstance> instances;
  if (model.nodes.empty()) {
    for (const tinygltf::Mesh& mesh : model.meshes) instances.push_back({&mesh, -1, {}});
  }

  std::vector<std::pair<int, Transform>> waiting;
  const auto push = [&](const std::vector<int>& nodes, const Transform& parent) {
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) waiting.emplace_back(*node, parent);
  };
  std::vector<bool> reached(model.nodes.size());
  for (push(root_nodes(document), {}); !waiting.empty();) {
    const auto [index, parent] = waiting.back();
    waiting.pop_back();
    const tinygltf::Node& node = document.item(model.nodes, "nodes", index);
    if (reached[static_cast<std::size_t>(index)])
      document.fail("nodes", index, "is its own ancestor, or has two parents");
    reached[static_cast<std::size_t>(index)] = true;

    const Transform transform = parent * transform_of(node);
    if (node.mesh != -1) instances.push_back({&document.item(model.meshes, "meshes", node.mesh), index, transform});
    if (const tinygltf::Value& number = extension_value(node.extensions, "KHR_lights_punctual", {"light"});
        number.IsInt()) {
      Light& light = lights.emplace_back(document.item(document.lights, "lights", number.GetNumberAsInt()));
      light.position = transform.shift;
      light.direction = normalized(-transform.z).as<float>();
      if (!is_sound(light)) document.fail("nodes", index, "a transform gives a number that is not finite");
    }
    push(node.children, transform);
  }
  return model.nodes.empty() ? instances : with_gpu_instances(document, instances);
}

}  // namespace partita
