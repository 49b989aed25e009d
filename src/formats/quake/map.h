// Quake's .map source files, and the entity lump of a level, which is a map with no brushes.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "partita/runtime/math.h"

namespace partita::quake {

/// How a face places its texture.
enum class Projection : std::uint8_t {
  /// The axes follow from the face's normal and `angle`.
  kStandard,
  /// The axes are given, and `angle` is already in them.
  kValve220,
  /// Standard numbers, then QuArK's `//TX1` or `//TX2`: the three points place the texture.
  kQuark1,
  kQuark2,
};

/// As written: nothing is repaired, so a scale may be 0 and the points may lie on a line. Every number is finite.
struct MapFace {
  /// For points a, b and c, the outward normal is (a - b) x (c - b).
  std::array<Vec3, 3> points;
  /// Zero unless the projection is Valve 220.
  std::array<Vec3, 2> axes;
  Vec2 offset;
  Vec2 scale;
  /// In degrees.
  double angle = 0;
  /// An index into `Map::textures`.
  std::uint32_t texture = 0;
  std::uint32_t line = 0;
  Projection projection = Projection::kStandard;
};

/// It may have any number of faces, even none.
struct Brush {
  std::uint32_t first_face = 0;
  std::uint32_t face_count = 0;
  /// Of its opening brace, counted from 1.
  std::uint32_t line = 0;
};

/// The bytes between the quotes, in no particular encoding. Backslashes stay, also in `\n` and `\"`.
struct KeyValue {
  std::string key;
  std::string value;

  friend bool operator==(const KeyValue&, const KeyValue&) = default;
};

struct Entity {
  /// In file order. A key may repeat.
  std::vector<KeyValue> pairs;
  std::uint32_t first_brush = 0;
  std::uint32_t brush_count = 0;
  /// Of its opening brace, counted from 1.
  std::uint32_t line = 0;

  /// The last value of `key`, which is the one that the game keeps. Empty if there is none.
  [[nodiscard]] std::string_view value_of(std::string_view key) const;
};

/// Read as the game does: what is not a number is 0.
Vec3 vector_of(const Entity& entity, std::string_view key);

/// Everything is in file order.
struct Map {
  /// At least one.
  std::vector<Entity> entities;
  std::vector<Brush> brushes;
  Buffer<MapFace> faces;
  /// Names that differ only in letter case are one texture, spelled as it first was.
  std::vector<std::string> textures;

  [[nodiscard]] std::span<const Brush> brushes_of(const Entity& entity) const {
    return std::span(brushes).subspan(entity.first_brush, entity.brush_count);
  }
  [[nodiscard]] std::span<const MapFace> faces_of(const Brush& brush) const {
    return std::span(faces.data(), faces.size()).subspan(brush.first_face, brush.face_count);
  }
};

/// Reads Standard and Valve 220 faces, in any mix, and drops Quake 2's flags. A line end of any kind inside a value
/// becomes '\n'. Throws an `Error` with the line and column; `path` is only for that.
[[nodiscard]] Map parse_map(const std::filesystem::path& path, Buffer<char> bytes);
[[nodiscard]] Map read_map(const std::filesystem::path& path);

/// Reads `Bsp::entities`. Throws an `Error` with the line and column; `path` is only for that.
[[nodiscard]] std::vector<Entity> parse_entities(const std::filesystem::path& path, std::string_view lump);

/// The text for `Bsp::entities`: every pair, and no brushes. Throws `Error` for a key or value that holds a zero byte,
/// or a quote with no backslash before it.
[[nodiscard]] std::string format_entities(std::span<const Entity> entities);

}  // namespace partita::quake
