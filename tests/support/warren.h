// Random tunnels in a block of cubes, with doors: a level whose sight lines and areas can be found with no tree.
#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

#include "partita/build.h"
#include "partita/visibility.h"
#include "support/shapes.h"

namespace partita::test {

struct WarrenPlan {
  unsigned seed = 0;
  std::uint32_t dimensions = 3;
  Vector3<int> size{7, 7, 2};  ///< In 2D, z must be 1.
  double solid_share = 0.4;
  /// Of the sides between empty cubes. A door is by turns a sheet, a polygon given to `with_visibility`, and a box.
  double door_share = 0.25;
  bool in_the_open = false;
  /// So that no side lies on the grid.
  bool turned = false;
  /// How far each corner strays, as it does after a trip through floats.
  double noise = 0;
};

class Warren {
 public:
  using Cube = Vector3<int>;

  explicit Warren(const WarrenPlan& plan) : plan_(plan), random_(plan.seed) {
    for (int i = 0; i < plan.size.x * plan.size.y * plan.size.z; ++i) solid_.push_back(share() < plan.solid_share);
    if (plan.dimensions == 3) solid_[0] = plan.in_the_open;
    for (int z = -1; z < plan.size.z; ++z) {
      for (int y = -1; y < plan.size.y; ++y) {
        for (int x = -1; x < plan.size.x; ++x) {
          for (int axis = 0; axis < static_cast<int>(plan.dimensions); ++axis) add_side({x, y, z}, axis);
        }
      }
    }
  }

  [[nodiscard]] Tree tree(TreeKind kind = TreeKind::kSolidLeaf) const {
    if (plan_.dimensions == 3) return build_tree(mesh_, {.kind = kind});
    return build_tree(walls_, {.kind = kind});
  }
  [[nodiscard]] const std::vector<Door>& unseen_doors() const { return unseen_doors_; }
  [[nodiscard]] const std::vector<std::string>& door_names() const { return door_names_; }

  /// A point of an empty cube, clear of its sides and doors. In the open it may be outside the block.
  std::pair<Cube, Vec3> empty_point() {
    const int spread = plan_.in_the_open ? 2 : 0;
    const auto pick = [&](int size) { return static_cast<int>(random_() % (size + 2 * spread)) - spread; };
    for (;;) {
      const Cube cube{pick(plan_.size.x), pick(plan_.size.y), plan_.dimensions == 2 ? 0 : pick(plan_.size.z)};
      if (!is_solid(cube)) return {cube, place(cube.as<double>() + Vec3{0.5, 0.5, 0.5} + random_point(random_, 0.39))};
    }
  }

  /// Whether a segment gets past every wall, and every door that is flagged in `closed`.
  [[nodiscard]] bool is_clear(Vec3 from, Vec3 to, const std::vector<bool>& closed) const {
    const Vec3 start = unplace(from);
    const Vec3 way = unplace(to) - start;
    return std::ranges::none_of(sides_, [&](const Side& side) {
      if (side.door != kNone && !closed[side.door]) return false;
      const double part = (side.box.min[side.axis] - start[side.axis]) / way[side.axis];
      const Vec3 hit = start + way * part;
      const auto is_within = [&](int axis) {
        return hit[axis] > side.box.min[axis] - 1e-4 && hit[axis] < side.box.max[axis] + 1e-4;
      };
      return part > 0 && part < 1 && is_within((side.axis + 1) % 3) && is_within((side.axis + 2) % 3);
    });
  }

  /// Whether empty cubes lead from one to the other through no door that is flagged in `closed`.
  [[nodiscard]] bool is_joined(Cube from, Cube to, const std::vector<bool>& closed) const {
    std::vector<Cube> found{from};
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const Passage& passage : passages_) {
        if ((passage.door != kNone && closed[passage.door]) || (passage.low != found[i] && passage.high != found[i]))
          continue;
        const Cube other = passage.low == found[i] ? passage.high : passage.low;
        if (std::ranges::find(found, other) == found.end()) found.push_back(other);
      }
    }
    return std::ranges::find(found, to) != found.end();
  }

 private:
  struct Side {
    Box box;
    int axis;
    std::uint32_t door;
  };
  struct Passage {
    Cube low;
    Cube high;
    std::uint32_t door;
  };

  double share() { return static_cast<double>(random_() % 1000) / 1000; }

  [[nodiscard]] bool is_inside(Cube c) const {
    return c.x >= 0 && c.y >= 0 && c.z >= 0 && c.x < plan_.size.x && c.y < plan_.size.y && c.z < plan_.size.z;
  }
  [[nodiscard]] bool is_solid(Cube c) const {
    return is_inside(c) ? solid_[c.x + plan_.size.x * (c.y + plan_.size.y * c.z)] : !plan_.in_the_open;
  }

  [[nodiscard]] std::array<Vec3, 3> axes() const {
    if (!plan_.turned) return {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
    const double tilt = plan_.dimensions == 2 ? 0 : 0.3;
    const Vec3 u = normalized(Vec3{3, 1.7, tilt});
    const Vec3 v = normalized(cross({tilt, 0, 1}, u));
    return {u, v, cross(u, v)};
  }

  [[nodiscard]] Vec3 place(Vec3 point) const {
    const std::array<Vec3, 3> to = axes();
    std::minstd_rand stray(static_cast<unsigned>(std::lround(1e6 + dot(point, {7910, 104730, 1299710}))));
    stray.discard(2);
    Vec3 placed = to[0] * point.x + to[1] * point.y + to[2] * point.z + kOrigin;
    for (int axis = 0; axis < 3; ++axis) placed[axis] += stray() % 4 == 0 ? plan_.noise : 0;
    return {placed.x, placed.y, plan_.dimensions == 2 ? 0 : placed.z};
  }

  [[nodiscard]] Vec3 unplace(Vec3 point) const {
    const std::array<Vec3, 3> to = axes();
    return {dot(point - kOrigin, to[0]), dot(point - kOrigin, to[1]),
            plan_.dimensions == 2 ? 0.5 : dot(point - kOrigin, to[2])};
  }

  /// `box` is flat along `axis`. In 2D it gives the two ends.
  [[nodiscard]] std::vector<Vec3> corners_of(const Box& box, int axis, bool faces_up) const {
    std::vector<Vec3> corners{box.min, box.min, box.max, box.min};
    corners[1][(axis + 1) % 3] = box.max[(axis + 1) % 3];
    corners[3][(axis + 2) % 3] = box.max[(axis + 2) % 3];
    if (plan_.dimensions == 2) {
      corners = {{box.min.x, box.min.y, 0}, {box.max.x, box.max.y, 0}};
      if (axis == 0) std::ranges::reverse(corners);
    }
    if (!faces_up) std::ranges::reverse(corners);
    for (Vec3& corner : corners) corner = place(corner);
    return corners;
  }

  void add_face(const Box& box, int axis, bool faces_up, std::uint32_t door) {
    sides_.push_back({box, axis, door});
    const std::vector<Vec3> c = corners_of(box, axis, faces_up);
    if (plan_.dimensions == 2) {
      walls_.push_back({{c[0].x, c[0].y}, {c[1].x, c[1].y}, door == kNone ? "wall" : door_names_[door]});
      return;
    }
    mesh_.add_face({c[0], c[1], c[2], c[3]});
    mesh_.face_objects.push_back(door);
  }

  std::uint32_t add_door(Box box, int axis) {
    const auto door = static_cast<std::uint32_t>(door_names_.size());
    door_names_.push_back("door" + std::to_string(door));
    mesh_.objects.push_back(door % 3 == 1 ? "unused" : door_names_.back());
    if (door % 3 == 0) {
      add_face(box, axis, true, door);
    } else if (door % 3 == 1) {
      sides_.push_back({box, axis, door});
      unseen_doors_.push_back({door_names_.back(), corners_of(box, axis, true)});
    } else {
      box.max[axis] += 0.1;
      for (int side = 0; side < 2 * static_cast<int>(plan_.dimensions); ++side) {
        Box flat = box;
        flat.min[side / 2] = flat.max[side / 2] = (side % 2 == 0 ? box.min : box.max)[side / 2];
        add_face(flat, side / 2, side % 2 == 1, door);
      }
    }
    return door;
  }

  void add_side(Cube low, int axis) {
    Cube high = low;
    ++high[axis];
    if (!is_inside(low) && !is_inside(high)) return;
    Box box{high.as<double>(), (low + Cube{1, 1, 1}).as<double>()};
    if (is_solid(low) != is_solid(high)) return add_face(box, axis, is_solid(low), kNone);
    if (!is_solid(low)) passages_.push_back({low, high, share() < plan_.door_share ? add_door(box, axis) : kNone});
  }

  static constexpr Vec3 kOrigin{1000.1, -20.3, 5.7};

  WarrenPlan plan_;
  std::mt19937 random_;
  std::vector<bool> solid_;
  Mesh mesh_;
  std::vector<Wall> walls_;
  std::vector<Door> unseen_doors_;
  std::vector<std::string> door_names_;
  std::vector<Side> sides_;
  std::vector<Passage> passages_;
};

}  // namespace partita::test
