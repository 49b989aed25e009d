#include "validate.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "partita/runtime/lightmap.h"

namespace partita {
namespace {

using detail::first_fault;
using detail::kNotFinite;
using detail::kWrongCount;

bool finite(Vec2f v) { return std::isfinite(v.x) && std::isfinite(v.y); }
bool finite(Vec3f v) { return is_finite(v); }
bool finite(const Color& c) { return finite(Vec3f{c.r, c.g, c.b}) && std::isfinite(c.a); }
bool finite(const Boxf& box) { return finite(box.min) && finite(box.max); }
bool finite(const Spheref& sphere) { return finite(sphere.center) && std::isfinite(sphere.radius); }

template <class Record>
PbspFault check_optional(const char* section, std::span<const Record> records, std::size_t full_count) {
  if (!records.empty() && records.size() != full_count) return {kWrongCount, section};
  return first_fault(section, records, [](const Record& r, std::size_t) { return finite(r) ? nullptr : kNotFinite; });
}

PbspFault check_info(const TreeView& tree) {
  const TreeInfo& info = tree.info;
  const auto fault = [](const char* cause) { return PbspFault{cause, kInfoSection.data()}; };
  if (info.kind > TreeKind::kSolidLeaf) return fault("the kind of tree is unknown");
  if (info.dimensions != 2 && info.dimensions != 3) return fault("the tree is neither 2D nor 3D");
  if (!is_finite(info.origin) || !finite(info.box)) return fault(kNotFinite);
  if (!(info.step > 0x1p-200 && info.step < 0x1p200)) return fault("the grid step is out of range");
  if (!(info.tolerance >= 0 && info.tolerance <= 16 * info.step)) return fault("the tolerance is out of range");
  if (tree.nodes.size() >= std::numeric_limits<Slot>::max()) return {"it has too many records", "nodes"};
  if (info.depth > tree.nodes.size()) return fault("the depth is greater than the number of nodes");
  if (tree.leaves.size() != (info.kind == TreeKind::kNode ? 0 : tree.leaf_count())) {
    return {kWrongCount, "leaves"};
  }
  if (!tree.faces.empty() && tree.faces.size() != info.input_faces) {
    return {kWrongCount, "faces"};
  }
  if (!tree.passable.empty() && tree.passable.size() != info.input_faces) return {kWrongCount, "passable"};
  return {};
}

PbspFault check_leaves(const TreeView& tree) {
  return first_fault("leaves", tree.leaves, [&](const Leaf& leaf, std::size_t) -> const char* {
    const std::uint64_t count = std::uint64_t{leaf.inward_count} + leaf.outward_count;
    if (leaf.first_fragment + count > tree.fragments.size()) return "its fragments are out of range";
    return count > 0 && !is_leaf_kind(tree.info.kind) ? "a leaf of a node tree holds fragments" : nullptr;
  });
}

/// Whether the subtree at `slot` says that its fragments start at `first`.
bool starts_at(const TreeView& tree, Slot slot, std::uint64_t first) {
  if (!is_leaf(slot)) return tree.nodes[static_cast<std::size_t>(slot)].first_fragment == first;
  return tree.leaves.empty() || tree.leaves[leaf_of(slot)].first_fragment == first;
}

/// Links that agree both ways and only lead forward make one tree, with no cycle and no shared node.
const char* judge_links(const TreeView& tree, const Node& node, Slot self) {
  for (const Slot child : {node.front, node.back}) {
    if (is_leaf(child)) {
      if (leaf_of(child) >= tree.leaf_count()) return "a child leaf is out of range";
    } else if (child <= self || static_cast<std::size_t>(child) >= tree.nodes.size()) {
      return "a child node is out of range";
    } else if (tree.nodes[static_cast<std::size_t>(child)].parent != self) {
      return "a child names another parent";
    }
  }
  if (node.front == node.back) return "both children are the same";
  if (node.depth >= tree.info.depth) return "it is deeper than the tree";
  if (self == 0) return node.parent == kNoParent && node.depth == 0 ? nullptr : "the root has a parent";
  if (node.parent < 0 || node.parent >= self) return "its parent is out of range";
  const Node& parent = tree.nodes[static_cast<std::size_t>(node.parent)];
  if (parent.front != self && parent.back != self) return "its parent does not list it";
  return node.depth == parent.depth + 1 ? nullptr : "its depth is wrong";
}

PbspFault check_nodes(const TreeView& tree) {
  if (!starts_at(tree, tree.root(), 0) || tree.subtree_count(tree.root()) != tree.fragments.size()) {
    return {"the root does not hold all fragments", "nodes"};
  }
  return first_fault("nodes", tree.nodes, [&](const Node& node, std::size_t index) -> const char* {
    if (node.plane / 2 >= tree.planes.size()) return "its plane is out of range";
    if (const char* cause = judge_links(tree, node, static_cast<Slot>(index))) return cause;
    const std::uint64_t own = std::uint64_t{node.same_count} + node.opposite_count;
    const std::uint64_t before_back = own + tree.subtree_count(node.front);
    const bool adds_up = before_back + tree.subtree_count(node.back) == node.subtree_count &&
                         starts_at(tree, node.front, node.first_fragment + own) &&
                         starts_at(tree, node.back, node.first_fragment + before_back);
    return adds_up ? nullptr : "its fragments and its children's do not add up";
  });
}

/// In tree order each subtree is one run of nodes, and no leaf is named twice. Walks and ranks rely on both.
PbspFault check_numbering(const TreeView& tree) {
  Slot next_node = 1;
  std::uint32_t next_leaf = 0;
  bool front_is_done = false;
  for (Slot at = tree.nodes.empty() ? kNoParent : 0; at != kNoParent;) {
    const Node* node = &tree.nodes[static_cast<std::size_t>(at)];
    const Slot child = front_is_done ? node->back : node->front;
    if (child != (is_leaf(child) ? slot_of_leaf(next_leaf++) : next_node++)) {
      return {"its children are not numbered in tree order", "nodes", static_cast<std::uint64_t>(at)};
    }
    front_is_done = is_leaf(child);
    if (!is_leaf(child)) at = child;
    for (Slot finished = child; front_is_done && node->back == finished;) {
      finished = std::exchange(at, node->parent);
      if (at == kNoParent) break;
      node = &tree.nodes[static_cast<std::size_t>(at)];
    }
  }
  return {};
}

PbspFault check_planes(const TreeView& tree) {
  return first_fault("planes", tree.planes, [](const Plane& plane, std::size_t) -> const char* {
    if (!std::isfinite(plane.offset)) return kNotFinite;
    return std::abs(dot(plane.normal, plane.normal) - 1) < 1e-9 ? nullptr : "its normal is not of length 1";
  });
}

PbspFault check_fragments(const TreeView& tree) {
  std::uint64_t next_vertex = 0;
  return first_fault("frags", tree.fragments, [&](const Fragment& fragment, std::size_t) -> const char* {
    if (fragment.first_vertex != next_vertex) return "its vertices do not follow the last fragment's";
    next_vertex += fragment.vertex_count;
    if (next_vertex > tree.vertices.size()) return "its vertices are out of range";
    const bool right_count = tree.info.dimensions == 2 ? fragment.vertex_count == 2 : fragment.vertex_count >= 3;
    if (!right_count) return "it has the wrong number of vertices";
    if (fragment.plane / 2 >= tree.planes.size()) return "its plane is out of range";
    return fragment.face < tree.info.input_faces ? nullptr : "its face is out of range";
  });
}

PbspFault check_arrays(const TreeView& tree) {
  const std::size_t vertices = tree.vertices.size();
  for (const PbspFault fault :
       {check_optional("vertices", tree.vertices, vertices), check_optional("normals", tree.normals, vertices),
        check_optional("texcoord", tree.texcoords, vertices), check_optional("colors", tree.colors, vertices),
        check_optional("nodebox", tree.node_boxes, tree.nodes.size()),
        check_optional("leafbox", tree.leaf_boxes, tree.leaf_count()),
        check_optional("nodeball", tree.node_spheres, tree.nodes.size()),
        check_optional("leafball", tree.leaf_spheres, tree.leaf_count())}) {
    if (fault) return fault;
  }
  return {};
}

PbspFault check_names(const TreeView& tree) {
  const auto judge_text = [&](TextRef text, std::size_t) {
    return std::uint64_t{text.first} + text.size <= tree.texts.size() ? nullptr : "its text is out of range";
  };
  const auto judge_face = [&](const FaceRecord& face, std::size_t) -> const char* {
    if (face.material != kNone && face.material >= tree.materials.size()) return "its material is out of range";
    return face.object == kNone || face.object < tree.objects.size() ? nullptr : "its object is out of range";
  };
  const auto judge_material = [&](const MaterialRecord& material, std::size_t index) -> const char* {
    if (!finite(material.color) || !finite(material.emissive) || !std::isfinite(material.alpha_cutoff))
      return kNotFinite;
    if (material.alpha_mode > AlphaMode::kBlend) return "its alpha mode is unknown";
    const char* cause = judge_text(material.name, index);
    return cause != nullptr ? cause : judge_text(material.texture, index);
  };
  if (const PbspFault fault = first_fault("faces", tree.faces, judge_face)) return fault;
  if (const PbspFault fault = first_fault("material", tree.materials, judge_material)) return fault;
  return first_fault("objects", tree.objects, judge_text);
}

PbspFault check_light(const TreeView& tree) {
  const auto judge = [](const Light& light, std::size_t) { return is_sound(light) ? nullptr : "it is no light"; };
  if (const PbspFault fault = first_fault("lights", tree.lights, judge)) return fault;
  return check_lightmaps(tree.lightmaps, tree.info.input_faces);
}

}  // namespace

PbspFault check_structure(const TreeView& tree) noexcept {
  // Each check relies on those before it.
  for (const auto check : {check_info, check_leaves, check_nodes, check_numbering, check_planes, check_fragments,
                           check_arrays, check_names, check_light, detail::check_visibility, detail::check_index}) {
    if (const PbspFault fault = check(tree)) return fault;
  }
  return {};
}

}  // namespace partita
