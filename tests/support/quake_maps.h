// Quake maps for tests and benchmarks: the outside corpus, and a way to write small ones.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "partita/runtime/math.h"
#include "support/places.h"

namespace partita::test {

/// The small ones come first.
inline constexpr std::array<const char*, 18> kQuakeCorpus = {
    "lq_e0m9", "dm4",        "lqdm13",       "lqdm1",      "lq_e0m1",     "spirit1dm1", "e1m1",    "e1m4",
    "e3m5",    "mcj_rabbit", "sm231_rabbit", "tcj_rabbit", "q1_mountain", "lq_e1m1",    "lq_e3m4", "lq_e1m1_nodetail",
    "hills20", "hills32"};

inline std::filesystem::path quake_corpus_path(const std::string& file) {
  return std::filesystem::path(PARTITA_SOURCE_DIR) / "../shared/corpus/quake" / file;
}

/// Turns about x, y and z in that order, in radians, and then shifts.
struct Motion {
  Vec3 angles{};
  Vec3 shift{};

  Vec3 operator()(Vec3 point) const {
    for (int axis = 0; axis < 3; ++axis) {
      const double u = point[(axis + 1) % 3];
      const double v = point[(axis + 2) % 3];
      point[(axis + 1) % 3] = u * std::cos(angles[axis]) - v * std::sin(angles[axis]);
      point[(axis + 2) % 3] = u * std::sin(angles[axis]) + v * std::cos(angles[axis]);
    }
    return point + shift;
  }
};

struct DraftSide {
  /// Clockwise, seen from outside.
  std::array<Vec3, 3> points;
  std::string texture;
};
using DraftBrush = std::vector<DraftSide>;

/// `outline` is convex and counter-clockwise. The top and the bottom are the first two sides.
inline DraftBrush prism(const std::vector<Vec2>& outline, double bottom, double top,
                        const std::string& texture = "wall") {
  DraftBrush brush = {{{{{0, 64, top}, {64, 0, top}, {0, 0, top}}}, texture},
                      {{{{0, 0, bottom}, {64, 0, bottom}, {0, 64, bottom}}}, texture}};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 a = outline[i];
    const Vec2 b = outline[(i + 1) % outline.size()];
    brush.push_back({{{{b.x, b.y, bottom}, {a.x, a.y, bottom}, {a.x, a.y, top}}}, texture});
  }
  return brush;
}

inline DraftBrush cuboid(Vec3 min, Vec3 max, const std::string& texture = "wall") {
  return prism({{min.x, min.y}, {max.x, min.y}, {max.x, max.y}, {min.x, max.y}}, min.z, max.z, texture);
}

inline DraftBrush moved(DraftBrush brush, const Motion& motion) {
  for (DraftSide& side : brush) std::ranges::transform(side.points, side.points.begin(), motion);
  return brush;
}

struct DraftEntity {
  std::string classname;
  std::vector<DraftBrush> brushes{};
  std::optional<Vec3> origin{};
  /// As in the file.
  std::string pairs{};
};

struct Draft {
  std::vector<DraftEntity> entities = {{"worldspawn"}};

  std::vector<DraftBrush>& world() { return entities[0].brushes; }
  Draft& add(const DraftBrush& brush) {
    world().push_back(brush);
    return *this;
  }
  Draft& add(const std::string& classname, const std::vector<DraftBrush>& brushes, const std::string& pairs = "") {
    entities.push_back({classname, brushes, {}, pairs});
    return *this;
  }
  Draft& place(const std::string& classname, Vec3 origin, const std::string& pairs = "") {
    entities.push_back({classname, {}, origin, pairs});
    return *this;
  }
  Draft& move(const Motion& motion) {
    for (DraftEntity& entity : entities) {
      for (DraftBrush& brush : entity.brushes) brush = moved(brush, motion);
      if (entity.origin) entity.origin = motion(*entity.origin);
    }
    return *this;
  }

  /// Numbers are in full, unless `decimals` is given. Only a brush's braces are indented.
  [[nodiscard]] std::string text(std::optional<int> decimals = {}) const {
    const auto words = [&](Vec3 p) {
      return decimals ? fmt::format("{0:.{3}f} {1:.{3}f} {2:.{3}f}", p.x, p.y, p.z, *decimals)
                      : fmt::format("{} {} {}", p.x, p.y, p.z);
    };
    std::string text;
    for (const DraftEntity& entity : entities) {
      text += "{\n\"classname\" \"" + entity.classname + "\"\n" + entity.pairs + "\n";
      if (entity.origin) text += R"("origin" ")" + words(*entity.origin) + "\"\n";
      for (const DraftBrush& brush : entity.brushes) {
        text += " {\n";
        for (const DraftSide& side : brush) {
          for (const Vec3 point : side.points) text += "( " + words(point) + " ) ";
          text += side.texture + " 0 0 0 1 1\n";
        }
        text += " }\n";
      }
      text += "}\n";
    }
    return text;
  }
};

/// Walls 16 thick around a space, in the order -x, +x, -y, +y, floor, ceiling, and a player in its lowest corner.
inline Draft room(Vec3 min = {0, 0, 0}, Vec3 max = {224, 224, 224}) {
  Draft draft;
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    Box wall{min - Vec3{16, 16, 16}, max + Vec3{16, 16, 16}};
    (side % 2 == 0 ? wall.max : wall.min)[axis] = (side % 2 == 0 ? min : max)[axis];
    draft.add(cuboid(wall.min, wall.max, side == 4 ? "floor" : "wall"));
  }
  draft.place("info_player_start", min + Vec3{40, 40, 32});
  return draft;
}

/// Under 128 units from `center`: a box, a wedge or a pillar. It is on the grid, turned about z, or turned any way.
inline DraftBrush random_brush(std::mt19937& random, Vec3 center, const std::string& texture) {
  const auto pick = [&](unsigned count) { return static_cast<double>(random() % count); };
  const Vec3 half = Vec3{1 + pick(8), 1 + pick(8), 1 + pick(8)} * 8;
  const std::array<std::vector<Vec2>, 3> outlines = {{
      {{-half.x, -half.y}, {half.x, -half.y}, {half.x, half.y}, {-half.x, half.y}},
      {{-half.x, -half.y}, {half.x, -half.y}, {-half.x, half.y}},
      {{-half.x, 0}, {-4, -half.y}, {4, -half.y}, {half.x, 0}, {4, half.y}, {-4, half.y}},
  }};
  Motion motion{{pick(6283) / 1000, pick(6283) / 1000, pick(6283) / 1000}, center};
  const double freedom = pick(3);
  if (freedom < 2) motion.angles = {0, 0, freedom * motion.angles.z};
  return moved(prism(outlines[random() % 3], -half.z, half.z, texture), motion);
}

/// A hall of bays 256 units wide, each with a light and with ten brushes that overlap.
inline Draft cluttered_hall(int bays_a_side) {
  std::mt19937 random(1);
  const double half = 128.0 * bays_a_side;
  Draft draft = room({-half, -half, 0}, {half, half, 384});
  for (int row = 0; row < bays_a_side; ++row) {
    for (int column = 0; column < bays_a_side; ++column) {
      const Vec3 middle{256.0 * row + 128 - half, 256.0 * column + 128 - half, 0};
      draft.place("light", middle + Vec3{0, 0, 300});
      const auto step = [&] { return 16.0 * static_cast<double>(random() % 7); };
      for (int i = 0; i < 10; ++i)
        draft.add(random_brush(random, middle + Vec3{step() - 48, step() - 48, step()}, "rock"));
    }
  }
  return draft;
}

}  // namespace partita::test
