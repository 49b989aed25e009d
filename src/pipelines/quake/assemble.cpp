#include "pipelines/quake/assemble.h"

#include "base/numbering.h"
#include "formats/quake/brush_list.h"
#include "formats/quake/face_keys.h"

namespace partita::quake {
namespace {

BspBounds bounds_of(const Box& box) { return {box.min.as<float>(), box.max.as<float>()}; }

class Assembler {
 public:
  Assembler(const Scene& scene, std::vector<std::string>& texture_names)
      : scene_(scene), texture_names_(texture_names), texinfo_of_look_(scene.looks.size(), kNone) {
    // Leaf 0 is all solid space, and edge 0 cannot be used, because it has no negative.
    bsp_.leaves.emplace_back();
    bsp_.edges.emplace_back();
    keys_.sets = scene.key_sets;
  }

  Bsp assemble(std::span<const CompiledModel> models) && {
    // Faces come first, because BSP29 has fewer bits for their planes.
    for (std::size_t i = 0; i < models.size(); ++i) add_drawn(scene_.models[i], models[i].drawn);
    for (std::size_t i = models.size(); i-- > 0;) {
      for (std::size_t hull = kHullBoxes.size(); hull-- > 0;)
        bsp_.models[i].roots[hull + 1] = add_clip(models[i].clip[hull]);
    }
    reverse_clipnodes();
    bsp_.planes = std::move(planes_).values();
    bsp_.vertices = std::move(vertices_).values();
    bsp_.texinfos = std::move(texinfos_).values();
    bsp_.entities = format_entities(scene_.entities);
    store_face_keys(bsp_, keys_);
    return std::move(bsp_);
  }

 private:
  struct PlaneUse {
    std::uint32_t plane;
    bool is_flipped;
  };

  /// Engines take it for granted that a plane faces up its axis.
  PlaneUse use_plane(const Plane& plane) {
    const Vec3f given = plane.normal.as<float>();
    const int axis = dominant_axis(given);
    const bool is_flipped = given[axis] < 0;
    const Vec3f normal = (is_flipped ? -given : given) + Vec3f{};
    const bool is_axial = normal[(axis + 1) % 3] == 0 && normal[(axis + 2) % 3] == 0;
    const float distance = static_cast<float>(is_flipped ? plane.offset : -plane.offset) + 0.0F;
    return {planes_.number({normal, distance, static_cast<std::uint32_t>(is_axial ? axis : axis + 3)}), is_flipped};
  }

  std::uint32_t use_look(std::uint32_t look) {
    if (texinfo_of_look_[look] == kNone) {
      BspTexinfo texinfo = scene_.looks[look].texinfo;
      const std::string& name = scene_.textures[texinfo.texture];
      texinfo.texture = textures_.number(texinfo.texture);
      if (texinfo.texture == texture_names_.size()) texture_names_.push_back(name);
      texinfo_of_look_[look] = texinfos_.number(texinfo);
    }
    return texinfo_of_look_[look];
  }

  void add_faces(const DrawnHull& hull, const std::vector<PlaneUse>& planes) {
    std::vector<std::uint32_t> vertex_of_point(hull.surface.points.size(), kNone);
    const auto vertex_of = [&](std::uint32_t point) {
      if (vertex_of_point[point] == kNone)
        vertex_of_point[point] =
            vertices_.number(scene_.scale.grid.to_world(hull.surface.points[point]).as<float>() + Vec3f{});
      return vertex_of_point[point];
    };
    // The edges that start at each point and have been used once, as linked lists.
    struct OpenEdge {
      std::uint32_t next;
      std::uint32_t end;
      Contents contents;
    };
    const std::size_t first_edge = bsp_.edges.size();
    std::vector<OpenEdge> open;
    std::vector<std::uint32_t> first_open(hull.surface.points.size(), kNone);
    const auto surfedge = [&](std::uint32_t from, std::uint32_t to, Contents contents) {
      for (std::uint32_t* link = &first_open[to]; *link != kNone; link = &open[*link].next) {
        if (open[*link].end == from && open[*link].contents == contents)
          return -static_cast<std::int32_t>(first_edge + std::exchange(*link, open[*link].next));
      }
      open.push_back({std::exchange(first_open[from], static_cast<std::uint32_t>(open.size())), to, contents});
      bsp_.edges.push_back({{vertex_of(from), vertex_of(to)}});
      return static_cast<std::int32_t>(bsp_.edges.size() - 1);
    };

    for (std::size_t node = 0; node < hull.nodes.size(); ++node) {
      const BspRange range = hull.nodes[node].faces;
      for (std::uint32_t i = range.first; i < range.first + range.count; ++i) {
        const DrawnHull::Face& face = hull.faces[i];
        const std::span<const std::uint32_t> corners = hull.surface.corners_of(hull.surface.faces[i]);
        bsp_.faces.push_back({.plane = planes[node].plane,
                              .side = face.is_opposite != planes[node].is_flipped ? 1U : 0U,
                              .surfedges = {static_cast<std::uint32_t>(bsp_.surfedges.size()),
                                            static_cast<std::uint32_t>(corners.size())},
                              .texinfo = use_look(face.look)});
        keys_.set_of_face.push_back(scene_.looks[face.look].keys);
        // Quake's faces run clockwise.
        for (std::size_t k = corners.size(); k > 0; --k)
          bsp_.surfedges.push_back(surfedge(corners[k % corners.size()], corners[k - 1], face.contents));
      }
    }
  }

  [[nodiscard]] BspBounds bounds_of_model(const Model& model) const {
    GridBox all;
    for (std::size_t i = 0; i < model.solids.size(); ++i) {
      if (!model.kinds[i].is_hint) all.add(model.solids[i].box);
    }
    Box box = scene_.scale.to_world(all);
    if (model.rotates) {
      const Vec3 farthest{std::max(-box.min.x, box.max.x), std::max(-box.min.y, box.max.y),
                          std::max(-box.min.z, box.max.z)};
      box = {Vec3{-1, -1, -1} * farthest[dominant_axis(farthest)], Vec3{1, 1, 1} * farthest[dominant_axis(farthest)]};
    }
    // The engine adds a unit on every side, and doors move by their size.
    return bounds_of({box.min + Vec3{1, 1, 1}, box.max - Vec3{1, 1, 1}});
  }

  void add_drawn(const Model& model, const DrawnHull& hull) {
    const auto first_node = static_cast<Slot>(bsp_.nodes.size());
    const auto first_leaf = static_cast<Slot>(bsp_.leaves.size());
    const auto first_face = static_cast<std::uint32_t>(bsp_.faces.size());
    bsp_.models.push_back({.bounds = bounds_of_model(model),
                           .origin = {},
                           .roots = {first_node},
                           .leaf_count = static_cast<std::uint32_t>(hull.leaves.size()),
                           .faces = {first_face, static_cast<std::uint32_t>(hull.faces.size())}});
    const auto renumbered = [&](Slot child) {
      if (child == DrawnHull::kSolidChild) return slot_of_leaf(0);
      return is_leaf(child) ? child - first_leaf : child + first_node;
    };
    std::vector<PlaneUse> planes;
    for (const DrawnHull::Node& node : hull.nodes) {
      const PlaneUse use = planes.emplace_back(use_plane(node.plane));
      bsp_.nodes.push_back(
          {use.plane,
           {renumbered(node.children[use.is_flipped ? 1 : 0]), renumbered(node.children[use.is_flipped ? 0 : 1])},
           bounds_of(scene_.scale.to_world(node.box)),
           {first_face + node.faces.first, node.faces.count}});
    }
    for (const DrawnHull::Leaf& leaf : hull.leaves) {
      bsp_.leaves.push_back({.contents = leaf.contents,
                             .bounds = bounds_of(scene_.scale.to_world(leaf.box)),
                             .marksurfaces = {static_cast<std::uint32_t>(bsp_.marksurfaces.size()),
                                              static_cast<std::uint32_t>(leaf.faces.size())}});
      for (const std::uint32_t face : leaf.faces) bsp_.marksurfaces.push_back(first_face + face);
    }
    add_faces(hull, planes);
  }

  /// Equal subtrees are stored once. Returns the root.
  std::int32_t add_clip(const ClipHull& hull) {
    std::vector<std::int32_t> numbers;
    const auto renumbered = [&](std::int32_t child) {
      return child < 0 ? child : numbers[static_cast<std::size_t>(child)];
    };
    const auto add = [&](const Plane& plane, std::int32_t front, std::int32_t back) {
      const PlaneUse use = use_plane(plane);
      return static_cast<std::int32_t>(
          clipnodes_.number({use.plane, {use.is_flipped ? back : front, use.is_flipped ? front : back}}));
    };
    for (const ClipHull::Node& node : hull.nodes) {
      const std::int32_t front = renumbered(node.children[0]);
      const std::int32_t back = renumbered(node.children[1]);
      numbers.push_back(front == back ? front : add(node.plane, front, back));
    }
    const std::int32_t root = renumbered(hull.root);
    return root >= 0 ? root : add({{0, 0, 1}, 0}, root, root);
  }

  /// Engines refuse a clipnode that is numbered below its hull's root.
  void reverse_clipnodes() {
    bsp_.clipnodes = std::move(clipnodes_).values();
    std::ranges::reverse(bsp_.clipnodes);
    const auto reverse = [last = static_cast<std::int32_t>(bsp_.clipnodes.size()) - 1](std::int32_t& node) {
      if (node >= 0) node = last - node;
    };
    for (BspClipnode& node : bsp_.clipnodes) std::ranges::for_each(node.children, reverse);
    for (BspModel& model : bsp_.models)
      std::ranges::for_each(std::span(model.roots).subspan(1, kHullBoxes.size()), reverse);
  }

  const Scene& scene_;
  std::vector<std::string>& texture_names_;
  Bsp bsp_;
  FaceKeys keys_;
  Numbering<BspPlane> planes_;
  Numbering<Vec3f> vertices_;
  Numbering<BspTexinfo> texinfos_;
  Numbering<std::uint32_t> textures_;
  Numbering<BspClipnode> clipnodes_;
  std::vector<std::uint32_t> texinfo_of_look_;
};

}  // namespace

Bsp assemble(const Scene& scene, std::span<const CompiledModel> models, std::vector<std::string>& texture_names) {
  return Assembler(scene, texture_names).assemble(models);
}

void list_brushes(const Scene& scene, Bsp& bsp) {
  std::vector<std::vector<ListedBrush>> lists;
  for (const Model& model : scene.models) {
    std::vector<ListedBrush>& list = lists.emplace_back();
    for (std::size_t i = 0; i < model.solids.size(); ++i) {
      const BrushKind& kind = model.kinds[i];
      const std::int32_t contents = kind.fill == kNoFill && kind.collides ? kClipContents : contents_of(kind.fill);
      if (contents == kEmpty) continue;
      ListedBrush& brush = list.emplace_back(ListedBrush{scene.scale.to_world(model.solids[i].box), contents, {}});
      for (const GridPlane& plane : model.solids[i].planes) brush.planes.push_back(scene.scale.to_world(plane.unit));
    }
  }
  store_brush_list(bsp, lists);
}

}  // namespace partita::quake
