// What a hull should hold, by separating axes in plain doubles. It shares only the map reader with the compiler.
#pragma once

#include <sstream>

#include "pipelines/quake/compiled.h"

namespace partita::test {

inline constexpr std::array<Box, 3> kHullSizes = {
    {{{0, 0, 0}, {0, 0, 0}}, {{-16, -16, -24}, {16, 16, 32}}, {{-32, -32, -24}, {32, 32, 64}}}};

/// Every point where three planes meet behind all the others.
inline std::vector<Vec3> corners_behind(const std::vector<Plane>& planes) {
  std::vector<Vec3> corners;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k) {
        const Plane &a = planes[i], &b = planes[j], &c = planes[k];  // NOLINT(readability-isolate-declaration)
        const double volume = dot(a.normal, cross(b.normal, c.normal));
        if (std::abs(volume) < 1e-9) continue;
        const Vec3 point = (cross(b.normal, c.normal) * a.offset + cross(c.normal, a.normal) * b.offset +
                            cross(a.normal, b.normal) * c.offset) *
                           (-1 / volume);
        if (std::ranges::all_of(planes, [&](const Plane& plane) { return plane.distance(point) < 1e-6; }))
          corners.push_back(point);
      }
    }
  }
  return corners;
}

/// The places where a box meets a brush.
struct Obstacle {
  /// The greatest rank decides what fills a place.
  enum Rank { kNothing, kWater, kSlime, kLava, kSeeThrough, kSky, kSolid };

  Obstacle(const std::vector<Plane>& sides, const Box& box, Rank its_rank) : rank(its_rank) {
    const std::vector<Vec3> corners = corners_behind(sides);
    for (const Vec3 corner : corners) bounds.add(Box{corner - box.max, corner - box.min});
    const auto add_axis = [&](Vec3 axis) {
      if (length(axis) < 1e-9) return;
      for (const Vec3 normal : {normalized(axis), -normalized(axis)}) {
        double reach = -Box::kFar;
        for (const Vec3 corner : corners) reach = std::max(reach, dot(normal, corner));
        for (int k = 0; k < 3; ++k) reach -= std::min(normal[k] * box.min[k], normal[k] * box.max[k]);
        planes.push_back({normal, -reach});
      }
    };
    const std::array<Vec3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    std::ranges::for_each(axes, add_axis);
    for (std::size_t i = 0; i < sides.size(); ++i) {
      add_axis(sides[i].normal);
      for (std::size_t j = 0; j < i; ++j) {
        const auto is_shared = [&](Vec3 p) { return sides[i].distance(p) > -1e-4 && sides[j].distance(p) > -1e-4; };
        if (std::ranges::none_of(corners, is_shared)) continue;
        for (const Vec3 axis : axes) add_axis(cross(cross(sides[i].normal, sides[j].normal), axis));
      }
    }
  }

  /// The share of a segment that comes before it is within `margin`; 1 if it never is.
  [[nodiscard]] double entry(Vec3 a, Vec3 b, double margin) const {
    double enter = 0;
    double leave = 1;
    for (const Plane& plane : planes) {
      const double from = plane.distance(a) - margin;
      const double to = plane.distance(b) - margin;
      if (from > 0 && to > 0) return 1;
      if (from > 0) enter = std::max(enter, from / (from - to));
      if (to > 0) leave = std::min(leave, from / (from - to));
    }
    return enter <= leave ? enter : 1;
  }

  Rank rank;
  Box bounds;
  std::vector<Plane> planes;
};

inline Vec3 origin_of(const quake::Entity& entity) {
  Vec3 origin;
  std::istringstream(std::string(entity.value_of("origin"))) >> origin.x >> origin.y >> origin.z;
  return origin;
}

class BruteHull {
 public:
  /// Nothing is asked of points that are closer to a surface.
  static constexpr double kMargin = 0.02;

  BruteHull(const quake::Map& map, std::size_t hull, std::size_t model = 0) {
    std::size_t models = 0;
    for (const quake::Entity& entity : map.entities) {
      const std::string_view name = entity.value_of("classname");
      const bool is_world = name == "worldspawn" || name == "func_group" || name.starts_with("func_detail");
      if (entity.brush_count == 0) {
        // The game lifts these off the floor.
        const double lift = hull > 0 && (name.starts_with("info_player_") || name.starts_with("monster_")) ? 1 : 0;
        if (model == 0 && origin_of(entity) != Vec3{}) starts.push_back(origin_of(entity) + Vec3{0, 0, lift});
      } else if ((is_world ? 0 : ++models) == model) {
        for (const quake::Brush& brush : map.brushes_of(entity)) add(map, brush, name, hull, is_world);
      }
    }
    if (model > 0) {
      for (const Obstacle& obstacle : obstacles_)
        starts.insert(starts.end(), {obstacle.bounds.min - Vec3{1, 1, 1}, obstacle.bounds.max + Vec3{1, 1, 1}});
    }
    std::erase_if(starts, [&](Vec3 start) { return clear_share(start, start, 0.25) < 1; });
  }

  /// How much of a segment stays `margin` away from all that blocks it.
  [[nodiscard]] double clear_share(Vec3 a, Vec3 b, double margin = kMargin) const {
    double share = 1;
    for_each_near(a, b, [&](const Obstacle& obstacle) {
      if (obstacle.rank >= Obstacle::kSeeThrough) share = std::min(share, obstacle.entry(a, b, margin));
    });
    return share;
  }

  /// None if the point is too close to call.
  [[nodiscard]] std::optional<int> contents(Vec3 point) const {
    constexpr std::array<int, 7> kContents = {quake::kEmpty, quake::kWater, quake::kSlime, quake::kLava,
                                              quake::kSolid, quake::kSky,   quake::kSolid};
    Obstacle::Rank sure = Obstacle::kNothing;
    Obstacle::Rank possible = Obstacle::kNothing;
    for_each_near(point, point, [&](const Obstacle& obstacle) {
      if (obstacle.entry(point, point, kMargin) < 1) possible = std::max(possible, obstacle.rank);
      if (obstacle.entry(point, point, -kMargin) < 1) sure = std::max(sure, obstacle.rank);
    });
    return sure == possible ? std::optional(kContents[sure]) : std::nullopt;
  }

  /// Calls `visit(from, to, is_stopped)` for clear segments that can be reached from `starts`.
  template <class Visit>
  void wander(int count, double margin, Visit visit) const {
    std::mt19937 random(7);
    std::normal_distribution<double> normal;
    std::vector<Vec3> reached = starts;
    for (int i = 0; i < count && !reached.empty(); ++i) {
      const Vec3 from = reached[random() % reached.size()];
      const Vec3 way = normalized(Vec3{normal(random), normal(random), normal(random)}) * 512;
      const double share = clear_share(from, from + way, margin);
      if (share < 1e-6) continue;
      visit(from, from + way * share, share < 1);
      // From close to a wall, segments graze it and get into corners.
      reached.push_back(from + way * (share * (i % 2 == 0 ? 0.5 : 0.98)));
    }
  }

  /// Open places: the world's entities, or points around a brush model.
  std::vector<Vec3> starts;

 private:
  static Obstacle::Rank rank_of(const std::string& texture, std::string_view classname, std::size_t hull,
                                bool is_world) {
    const bool is_illusion = classname == "func_detail_illusionary";
    if (texture == "origin" || (hull > 0 && is_illusion)) return Obstacle::kNothing;
    if (texture == "clip") return hull > 0 ? Obstacle::kSolid : Obstacle::kNothing;
    if (!is_world) return Obstacle::kSolid;
    if (is_illusion && texture.starts_with("sky")) return Obstacle::kNothing;
    if (texture.starts_with("sky")) return hull > 0 ? Obstacle::kSolid : Obstacle::kSky;
    if (texture.starts_with('*') && hull > 0) return Obstacle::kNothing;
    if (texture.starts_with("*lava")) return Obstacle::kLava;
    if (texture.starts_with('*')) return texture.starts_with("*slime") ? Obstacle::kSlime : Obstacle::kWater;
    if (is_illusion) return Obstacle::kNothing;
    return classname.starts_with("func_detail_") ? Obstacle::kSeeThrough : Obstacle::kSolid;
  }

  void add(const quake::Map& map, const quake::Brush& brush, std::string_view classname, std::size_t hull,
           bool is_world) {
    std::vector<Plane> sides;
    Obstacle::Rank rank = Obstacle::kNothing;
    for (const quake::MapFace& face : map.faces_of(brush)) {
      const std::string texture = lower_case(map.textures[face.texture]);
      if (texture == "hint" || texture == "hintskip") return;
      if (sides.empty()) rank = rank_of(texture, classname, hull, is_world);
      const auto& [a, b, c] = face.points;
      sides.push_back(Plane::through(b, normalized(cross(a - b, c - b))));
    }
    if (rank != Obstacle::kNothing) obstacles_.emplace_back(sides, kHullSizes[hull], rank);
  }

  template <class Visit>
  void for_each_near(Vec3 a, Vec3 b, Visit visit) const {
    Box box;
    for (const Vec3 end : {a, b}) box.add(Box{end - Vec3{1, 1, 1}, end + Vec3{1, 1, 1}});
    for (const Obstacle& obstacle : obstacles_) {
      const Box& other = obstacle.bounds;
      if (other.min.x < box.max.x && box.min.x < other.max.x && other.min.y < box.max.y && box.min.y < other.max.y &&
          other.min.z < box.max.z && box.min.z < other.max.z) {
        visit(obstacle);
      }
    }
  }

  std::vector<Obstacle> obstacles_;
};

}  // namespace partita::test
