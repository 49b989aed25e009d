// Compiling a map, and asking the level what an engine would ask.
#pragma once

#include <gmock/gmock.h>

#include <map>

#include "formats/quake/bsp.h"
#include "formats/quake/map.h"
#include "partita/quake.h"
#include "partita/quake_level.h"
#include "support/files.h"
#include "support/quake_maps.h"

namespace partita::test {

inline std::string lower_case(std::string_view name) {
  std::string result(name);
  for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

/// Counter-clockwise and convex.
struct Outline {
  std::vector<Vec3> corners;

  /// Along the normal.
  [[nodiscard]] Vec3 area() const {
    Vec3 sum;
    for (std::size_t i = 2; i < corners.size(); ++i)
      sum = sum + cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    return sum * 0.5;
  }
  [[nodiscard]] Vec3 center() const {
    Vec3 sum;
    for (const Vec3 corner : corners) sum = sum + corner;
    return sum * (1 / static_cast<double>(corners.size()));
  }
  [[nodiscard]] bool holds(Vec3 point, double margin = 0.05) const {
    const Vec3 normal = normalized(area());
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec3 edge = corners[(i + 1) % corners.size()] - corners[i];
      // Rounding leaves a very short edge no true direction.
      if (length(edge) > 0.5 && dot(normalized(cross(edge, normal)), point - corners[i]) > margin) return false;
    }
    Box box;
    for (const Vec3 corner : corners) box.add(corner);
    for (int axis = 0; axis < 3; ++axis) {
      if (point[axis] < box.min[axis] - margin || point[axis] > box.max[axis] + margin) return false;
    }
    return std::abs(dot(normal, point - corners[0])) <= margin;
  }
};

struct Level {
  quake::Bsp bsp;

  /// The part of a segment that is in one leaf, in shares of its length.
  struct Stretch {
    double from;
    double to;
    int contents;
    std::size_t leaf;  ///< Only in hull 0.
  };

  /// In order from `a`.
  [[nodiscard]] std::vector<Stretch> trace(Vec3 a, Vec3 b, std::size_t hull = 0, std::size_t model = 0) const {
    std::vector<Stretch> stretches;
    std::vector<std::tuple<int, double, double>> waiting = {{bsp.models.at(model).roots[hull], 0, 1}};
    while (!waiting.empty()) {
      const auto [node, from, to] = waiting.back();
      waiting.pop_back();
      const auto index = static_cast<std::size_t>(node < 0 ? ~node : node);
      if (node < 0) {
        stretches.push_back({from, to, hull == 0 ? bsp.leaves[index].contents : node, index});
        continue;
      }
      const quake::BspPlane& plane = bsp.planes[hull == 0 ? bsp.nodes[index].plane : bsp.clipnodes.at(index).plane];
      const std::array<int, 2> children = hull == 0 ? bsp.nodes[index].children : bsp.clipnodes[index].children;
      const double height = dot(plane.normal.as<double>(), a) - plane.distance;
      const double rise = dot(plane.normal.as<double>(), b - a);
      const std::size_t first = height + rise * from < 0 ? 1 : 0;
      const std::size_t last = height + rise * to < 0 ? 1 : 0;
      if (first != last) waiting.emplace_back(children[last], -height / rise, to);
      waiting.emplace_back(children[first], from, first != last ? -height / rise : to);
    }
    return stretches;
  }
  [[nodiscard]] int contents(Vec3 point, std::size_t hull = 0, std::size_t model = 0) const {
    return trace(point, point, hull, model)[0].contents;
  }
  [[nodiscard]] std::size_t leaf_at(Vec3 point) const { return trace(point, point)[0].leaf; }

  [[nodiscard]] Outline outline(const quake::BspFace& face) const {
    Outline result;
    for (const int edge : std::span(bsp.surfedges).subspan(face.surfedges.first, face.surfedges.count)) {
      result.corners.push_back(
          bsp.vertices[bsp.edges[static_cast<std::size_t>(std::abs(edge))].vertices[edge < 0 ? 1 : 0]].as<double>());
    }
    std::ranges::reverse(result.corners);
    return result;
  }
  [[nodiscard]] std::string texture(const quake::BspFace& face) const {
    return lower_case(bsp.textures.at(bsp.texinfos[face.texinfo].texture)->name());
  }
  [[nodiscard]] std::map<std::string, double> areas() const {
    std::map<std::string, double> sums;
    for (const quake::BspFace& face : bsp.faces) sums[texture(face)] += length(outline(face).area());
    return sums;
  }
  [[nodiscard]] double area(const std::string& name) const { return areas()[name]; }
  [[nodiscard]] std::ptrdiff_t face_count(const std::string& name) const {
    return std::ranges::count_if(bsp.faces, [&](const quake::BspFace& face) { return texture(face) == name; });
  }

  /// The texture of a face that `leaf` lists, that holds `point` and that looks against `direction`; else empty.
  [[nodiscard]] std::string listed_texture(std::size_t leaf, Vec3 point, Vec3 direction) const {
    const quake::BspRange marks = bsp.leaves[leaf].marksurfaces;
    for (const std::uint32_t face : std::span(bsp.marksurfaces).subspan(marks.first, marks.count)) {
      const Outline shape = outline(bsp.faces[face]);
      if (dot(shape.area(), direction) < 0 && shape.holds(point)) return texture(bsp.faces[face]);
    }
    return "";
  }
  /// What is drawn at `point`, for an eye a unit away along `normal`.
  [[nodiscard]] std::string seen(Vec3 point, Vec3 normal) const {
    return listed_texture(leaf_at(point + normal), point, -normal);
  }

  [[nodiscard]] std::vector<quake::Entity> entities() const { return quake::parse_entities("level", bsp.entities); }
};

struct Compiled : Level {
  explicit Compiled(std::filesystem::path source, const quake::QbspOptions& options = {}, unsigned threads = 0)
      : map(std::move(source)) {
    compile(options, threads);
  }
  explicit Compiled(const Draft& draft, const quake::QbspOptions& options = {}, std::optional<int> decimals = {})
      : map(folder.write("a.map", draft.text(decimals))) {
    compile(options, 0);
  }

  /// Of the `index`th opening brace of that kind in a draft.
  [[nodiscard]] std::uint32_t brush_line(std::size_t index) const { return line_of("\n {\n", index); }
  [[nodiscard]] std::uint32_t entity_line(std::size_t index) const { return line_of("\n{\n", index); }

  ScratchFolder folder;
  std::filesystem::path map;
  std::filesystem::path level = folder / "a.bsp";
  std::filesystem::path portals = folder / "a.prt";
  quake::QbspResult result;
  std::vector<std::string> warnings;

 private:
  void compile(const quake::QbspOptions& options, unsigned threads) {
    result = quake::qbsp(map, level, options, {.threads = threads, .on_warning = [&](std::string_view message) {
                                                 warnings.emplace_back(message);
                                               }});
    if (!result.wrote_level) return;
    bsp = quake::read_bsp(level);
    // Uncut faces are too large for most engines.
    if (options.subdivide == 0) return;
    EXPECT_EQ(quake::level_faults(level), std::vector<std::string>{});
  }

  [[nodiscard]] std::uint32_t line_of(std::string_view opening, std::size_t index) const {
    const std::string text = '\n' + contents_of(map);
    std::size_t end = 0;
    for (std::size_t i = 0; i <= index; ++i) end = text.find(opening, end) + 1;
    return static_cast<std::uint32_t>(std::ranges::count(text.substr(0, end), '\n'));
  }
};

}  // namespace partita::test
