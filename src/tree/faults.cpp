#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "partita/inspect.h"
#include "partita/runtime/pbsp.h"

namespace partita {
namespace {

using Faults = std::vector<std::string>;

class Inspector {
 public:
  explicit Inspector(const TreeView& tree) : tree_(tree), tolerance_(tree.info.tolerance) {}

  void check_ids_and_depth(Faults& faults) const {
    std::uint32_t next_id = 0;
    std::uint32_t depth = 0;
    for (std::size_t i = 0; i < tree_.nodes.size(); ++i) {
      const Node& node = tree_.nodes[i];
      if (node.id != next_id) return faults.push_back(fmt::format("node {}: its id should be {}", i, next_id));
      next_id += std::max(node.fragment_count(), 1U);
      depth = std::max(depth, node.depth + 1);
    }
    if (depth != tree_.info.depth) faults.push_back(fmt::format("info: the depth should be {}", depth));
  }

  void check_node(Slot slot, Faults& faults) const {
    const Node& node = node_at(slot);
    const Plane plane = tree_.plane(node.plane);
    const auto fault = [&](std::string_view cause) { faults.push_back(fmt::format("{}: {}", name_of(slot), cause)); };
    for (std::uint32_t i = 0; i < node.fragment_count(); ++i) {
      if (tree_.fragments[node.first_fragment + i].plane != (i < node.same_count ? node.plane : node.plane ^ 1)) {
        fault(fmt::format("fragment {} does not have the plane of its list", node.first_fragment + i));
      }
    }
    if (!in_front(vertices_below(node.front), plane)) fault("a fragment in its front subtree reaches behind its plane");
    if (!in_front(vertices_below(node.back), plane.flipped()))
      fault("a fragment in its back subtree reaches in front of its plane");
    if (!bounds_hold(slot)) fault("its bounds do not hold its subtree");
    for (const Slot child : {node.front, node.back}) {
      if (is_leaf(child)) check_leaf(child, slot, faults);
    }
  }

  void check_leaf(Slot slot, Slot parent, Faults& faults) const {
    if (tree_.subtree_count(slot) == 0) return;
    if (!bounds_hold(slot)) faults.push_back(fmt::format("{}: its bounds do not hold its fragments", name_of(slot)));
    const Leaf& leaf = tree_.leaves[leaf_of(slot)];
    for (std::uint32_t i = 0; i < leaf.fragment_count(); ++i) {
      const Fragment& fragment = tree_.fragments[leaf.first_fragment + i];
      const Plane plane = tree_.plane(i < leaf.inward_count ? fragment.plane : fragment.plane ^ 1);
      if (on_plane_above(fragment, parent) || in_front(vertices_below(slot), plane)) continue;
      return faults.push_back(fmt::format("{}: its fragments are not a convex set", name_of(slot)));
    }
  }

  void check_fragment(std::size_t index, Faults& faults) const {
    const Fragment& fragment = tree_.fragments[index];
    const Plane plane = tree_.plane(fragment.plane);
    const std::span<const Vec3f> vertices = tree_.vertices_of(fragment);
    if (!lies_on(vertices, plane)) {
      faults.push_back(fmt::format("fragment {}: it does not lie on its plane", index));
    } else if (!turns_left(vertices, plane.normal)) {
      faults.push_back(fmt::format("fragment {}: it is not convex, or faces against its plane", index));
    }
  }

 private:
  static std::string name_of(Slot slot) {
    return is_leaf(slot) ? fmt::format("leaf {}", leaf_of(slot)) : fmt::format("node {}", slot);
  }

  [[nodiscard]] const Node& node_at(Slot slot) const { return tree_.nodes[static_cast<std::size_t>(slot)]; }

  [[nodiscard]] std::span<const Vec3f> vertices_below(Slot slot) const {
    const std::uint32_t count = tree_.subtree_count(slot);
    if (count == 0) return {};
    const std::uint32_t first =
        is_leaf(slot) ? tree_.leaves[leaf_of(slot)].first_fragment : node_at(slot).first_fragment;
    const Fragment& last = tree_.fragments[first + count - 1];
    return tree_.vertices.first(last.first_vertex + last.vertex_count).subspan(tree_.fragments[first].first_vertex);
  }

  [[nodiscard]] bool in_front(std::span<const Vec3f> vertices, const Plane& plane) const {
    return std::ranges::all_of(vertices,
                               [&](Vec3f vertex) { return plane.distance(vertex.as<double>()) >= -tolerance_; });
  }

  [[nodiscard]] bool lies_on(std::span<const Vec3f> vertices, const Plane& plane) const {
    return in_front(vertices, plane) && in_front(vertices, plane.flipped());
  }

  /// A fragment on the border of its cell has the whole leaf on one side, however badly a sliver's own plane fits.
  [[nodiscard]] bool on_plane_above(const Fragment& fragment, Slot node) const {
    for (; node != kNoParent; node = node_at(node).parent) {
      if (lies_on(tree_.vertices_of(fragment), tree_.plane(node_at(node).plane))) return true;
    }
    return false;
  }

  [[nodiscard]] bool turns_left(std::span<const Vec3f> vertices, Vec3 normal) const {
    const auto edge = [&](std::size_t from) {
      return vertices[(from + 1) % vertices.size()].as<double>() - vertices[from % vertices.size()].as<double>();
    };
    if (vertices.size() == 2) return cross(edge(0), normal).z >= -2 * tolerance_;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      const double turn = dot(cross(edge(i), edge(i + 1)), normal);
      if (turn < 0 && turn < -2 * tolerance_ * (length(edge(i)) + length(edge(i + 1)))) return false;
    }
    return true;
  }

  [[nodiscard]] bool bounds_hold(Slot slot) const {
    const std::size_t index = is_leaf(slot) ? leaf_of(slot) : static_cast<std::size_t>(slot);
    const auto boxes = is_leaf(slot) ? tree_.leaf_boxes : tree_.node_boxes;
    const auto spheres = is_leaf(slot) ? tree_.leaf_spheres : tree_.node_spheres;
    Boxf box = boxes.empty() ? Boxf{} : boxes[index];
    for (const Vec3f vertex : vertices_below(slot)) {
      box.add(vertex);
      if (!spheres.empty() &&
          length(vertex.as<double>() - spheres[index].center.as<double>()) > spheres[index].radius) {
        return false;
      }
    }
    return boxes.empty() || box == boxes[index];
  }

  const TreeView& tree_;
  double tolerance_;
};

/// Appends in index order, whatever the threads do.
template <class Check>
void check_each(std::size_t count, std::size_t max_faults, Faults& faults, Check check) {
  constexpr std::size_t kBlock = 1024;
  std::vector<Faults> blocks(block_count(count, kBlock));
  parallel_each(count, kBlock, [&](std::size_t i) {
    if (blocks[i / kBlock].size() < max_faults) check(i, blocks[i / kBlock]);
  });
  for (const Faults& block : blocks) faults.insert(faults.end(), block.begin(), block.end());
}

}  // namespace

std::vector<std::string> find_faults(const TreeView& tree, std::size_t max_faults, const Context& context) {
  if (const PbspFault fault = check_structure(tree)) {
    return {fmt::format("{} {}: {}", fault.section, fault.position.value_or(0), fault.cause)};
  }
  const Inspector inspector(tree);
  Faults faults;
  inspector.check_ids_and_depth(faults);
  if (tree.nodes.empty()) inspector.check_leaf(tree.root(), kNoParent, faults);
  with_threads(context, [&] {
    check_each(tree.fragments.size(), max_faults, faults,
               [&](std::size_t i, Faults& found) { inspector.check_fragment(i, found); });
    check_each(tree.nodes.size(), max_faults, faults,
               [&](std::size_t i, Faults& found) { inspector.check_node(static_cast<Slot>(i), found); });
  });
  faults.resize(std::min(faults.size(), max_faults));
  return faults;
}

}  // namespace partita
