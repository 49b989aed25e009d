// What a level with a valid structure can still hold that stops an engine, or makes it draw wrongly.
#include <fmt/format.h>

#include <bit>

#include "formats/quake/level_parts.h"
#include "formats/text/scanner.h"
#include "partita/error.h"
#include "partita/quake_level.h"

namespace partita::quake {
namespace {

constexpr double kMaxSurfaceExtent = 256;
/// In units. Compilers take a corner within 0.1 of a plane to be on it.
constexpr double kPlaceTolerance = 0.25;

/// For each node, the lowest number at or below it. Nodes may be shared, but form no loop.
template <class Node>
std::vector<std::int32_t> lowest_reached(const std::vector<Node>& nodes) {
  std::vector<std::int32_t> lowest(nodes.size(), -1);
  std::vector<std::int32_t> open;
  for (std::int32_t root = 0; root < std::ssize(nodes); ++root) {
    for (open.push_back(root); !open.empty();) {
      const std::int32_t node = open.back();
      std::int32_t least = node;
      for (const std::int32_t child : nodes[node].children) {
        if (child < 0) continue;
        if (lowest[child] < 0) open.push_back(child);
        least = std::min(least, lowest[child]);
      }
      lowest[node] = least;
      if (least >= 0) open.pop_back();
    }
  }
  return lowest;
}

class LevelChecker {
 public:
  LevelChecker(const Bsp& bsp, std::size_t max_faults)
      : bsp_(bsp), max_faults_(max_faults), placed_(bsp.faces.size()) {}

  std::vector<std::string> faults() && {
    check_entities();
    check_animations();
    check_hulls();
    for (std::size_t i = 0; i < bsp_.faces.size(); ++i) check_face(i);
    check_nodes();
    return std::move(faults_);
  }

 private:
  void check_entities() {
    try {
      for (const Entity& entity : parse_entities({}, bsp_.entities)) {
        if (!entity.value_of("model").starts_with('*') || brush_model_of(bsp_, entity) != 0) continue;
        add("entities, line {}: {} names the model {}, but the level has {} besides the world", entity.line,
            in_quotes(entity.value_of("classname")), in_quotes(entity.value_of("model")), bsp_.models.size() - 1);
      }
    } catch (const Error& error) {
      add("{}", error.what());
    }
  }

  // Engines take a frame's letter in either case, but match the rest of its name exactly.
  void check_animations() {
    std::map<std::pair<std::string_view, char>, unsigned> frames;
    for (const std::optional<Miptex>& texture : bsp_.textures) {
      if (!texture || !texture->name().starts_with('+')) continue;
      const char frame = texture_key(texture->name())[1];
      const char first = frame >= 'a' ? 'a' : '0';
      if (frame >= first && frame < first + 10) {
        frames[{texture->name().substr(2), first}] |= 1U << (frame - first);
      } else {
        add("texture {}: after + must come a frame, 0 to 9 or a to j", in_quotes(texture->name()));
      }
    }
    for (const auto& [sequence, present] : frames) {
      if (std::has_single_bit(present + 1)) continue;
      const auto missing = static_cast<char>(sequence.second + std::countr_one(present));
      add("texture {}: this frame is missing, but a later one is there",
          in_quotes(fmt::format("+{}{}", missing, sequence.first)));
    }
  }

  void check_hulls() {
    const std::array lowest{lowest_reached(bsp_.nodes), lowest_reached(bsp_.clipnodes)};
    for (std::size_t model = 0; model < bsp_.models.size(); ++model) {
      for (std::size_t hull = 0; hull < 3; ++hull) {
        const std::vector<std::int32_t>& reached = lowest[hull == 0 ? 0 : 1];
        const std::int32_t root = bsp_.models[model].roots[hull];
        if (root < 0 || root >= std::ssize(reached) || reached[root] == root) continue;
        add("model {}: hull {} holds {} {}, below its root {}; engines stop with \"bad node number\"", model, hull,
            hull == 0 ? "node" : "clipnode", reached[root], root);
      }
    }
  }

  void check_face(std::size_t index) {
    const BspFace& face = bsp_.faces[index];
    Box& box = face_boxes_.emplace_back();
    if (face.surfedges.count == 0) return;
    const BspTexinfo& texinfo = bsp_.texinfos[face.texinfo];
    for (std::uint32_t corner = 0; corner < face.surfedges.count; ++corner) box.add(corner_of(bsp_, face, corner));
    const double off_plane = farthest_corner(face, face.plane);
    if (off_plane > kPlaceTolerance) add("{}: a corner is {:.3g} units off its plane", face_place(index), off_plane);

    const Vec3 extent = luxel_bounds(bsp_, face).size() * 16;
    if ((texinfo.flags & 1) == 0 && std::max(extent.x, extent.y) > kMaxSurfaceExtent) {
      add("{}: bad surface extents: it is lit and spans {:g} by {:g} texels, more than {:g}", face_place(index),
          extent.x, extent.y, kMaxSurfaceExtent);
    }
  }

  // An engine passes over a whole subtree when its bounds are out of view, so they must hold every face below.
  void check_nodes() {
    std::vector<bool> seen(bsp_.nodes.size());
    std::vector<std::pair<std::int32_t, Box>> open;
    for (const BspModel& model : bsp_.models) {
      const Vec3 far{Box::kFar, Box::kFar, Box::kFar};
      for (open.emplace_back(model.roots[0], Box{-far, far}); !open.empty();) {
        auto [index, bounds] = open.back();
        open.pop_back();
        if (index < 0 || seen[index]) continue;
        seen[index] = true;
        const BspNode& node = bsp_.nodes[index];
        for (int axis = 0; axis < 3; ++axis) {
          bounds.min[axis] = std::max(bounds.min[axis], node.bounds.min[axis] - kPlaceTolerance);
          bounds.max[axis] = std::min(bounds.max[axis], node.bounds.max[axis] + kPlaceTolerance);
        }
        for (std::uint32_t i = 0; i < node.faces.count; ++i) check_face_of_node(node.faces.first + i, index, bounds);
        for (const std::int32_t child : node.children) open.emplace_back(child, bounds);
      }
    }
  }

  void check_face_of_node(std::size_t face, std::size_t node, const Box& bounds) {
    if (placed_[face]) return;
    placed_[face] = true;
    // Planes are not compared, because a sliver may keep one of its own.
    if (farthest_corner(bsp_.faces[face], bsp_.nodes[node].plane) > kPlaceTolerance) {
      add("{}: it is not on the plane of its node, {}", face_place(face), node);
    }
    Box both = bounds;
    both.add(face_boxes_[face]);
    if (both != bounds) add("{}: it is outside the bounds of its node, {}, or of one above", face_place(face), node);
  }

  [[nodiscard]] double farthest_corner(const BspFace& face, std::size_t from_plane) const {
    const BspPlane& plane = bsp_.planes[from_plane];
    double farthest = 0;
    for (std::uint32_t i = 0; i < face.surfedges.count; ++i) {
      farthest =
          std::max(farthest, std::abs(dot(corner_of(bsp_, face, i), plane.normal.as<double>()) - plane.distance));
    }
    return farthest;
  }

  [[nodiscard]] std::string face_place(std::size_t face) const {
    const Vec3 middle = face_boxes_[face].center();
    return fmt::format("face {} at ({:.0f} {:.0f} {:.0f})", face, middle.x, middle.y, middle.z);
  }

  template <class... Values>
  void add(fmt::format_string<Values...> text, Values&&... values) {
    if (faults_.size() < max_faults_) faults_.push_back(fmt::format(text, std::forward<Values>(values)...));
  }

  const Bsp& bsp_;
  std::size_t max_faults_;
  std::vector<bool> placed_;
  std::vector<Box> face_boxes_;
  std::vector<std::string> faults_;
};

}  // namespace

std::vector<std::string> level_faults(const std::filesystem::path& path, std::size_t max_faults) {
  try {
    return LevelChecker(read_bsp(path), max_faults).faults();
  } catch (const Error& error) {
    // With no place, the file is absent or is no Quake level at all.
    if (error.place().empty()) throw;
    return {located_message({}, error.place(), error.cause())};
  }
}

}  // namespace partita::quake
