// Doom maps for tests and benchmarks: drawn by hand, generated, and real.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "base/hash.h"
#include "formats/doom/map.h"
#include "support/places.h"

namespace partita::test {

/// Debian's three games, then the outside corpus.
inline std::vector<std::filesystem::path> doom_corpus() {
  std::vector<std::filesystem::path> wads;
  for (const char* game : {"freedoom1", "freedoom2", "freedm"})
    wads.emplace_back(fmt::format("/usr/share/games/doom/{}.wad", game));
  for (const char* name : {"attic-huge", "attic-huge-twice", "blasphemer-e2m8", "attic-hexen", "scoot-udmf",
                           "scoot-polyobj", "eagle-udmf"}) {
    wads.emplace_back(fmt::format("{}/../shared/corpus/doom/{}.wad", kSourceFolder, name));
  }
  return wads;
}

struct DoomSketch {
  doom::Map map{.name = "MAP01"};

  /// Each line gets two vertices of its own.
  void line(doom::Point from, doom::Point to, std::uint32_t front, std::uint32_t back = doom::kNoIndex) {
    const auto first = static_cast<std::uint32_t>(map.vertices.size());
    map.vertices.insert(map.vertices.end(), {from, to});
    map.lines.push_back(
        {{first, first + 1}, {side(front), side(back)}, static_cast<std::uint16_t>(back == doom::kNoIndex ? 1 : 4)});
  }

  /// Clockwise, the front is inside.
  void loop(const std::vector<doom::Point>& corners, std::uint32_t front, std::uint32_t back = doom::kNoIndex) {
    const std::size_t first = map.lines.size();
    for (std::size_t i = 0; i < corners.size(); ++i) line(corners[i], corners[(i + 1) % corners.size()], front, back);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      map.lines[first + i].vertices[1] = map.lines[first + (i + 1) % corners.size()].vertices[0];
    }
  }

  void box(doom::Point low, doom::Point high, std::uint32_t front, std::uint32_t back = doom::kNoIndex) {
    loop({low, {low.x, high.y}, high, {high.x, low.y}}, front, back);
  }

  /// There is one sidedef for each sector.
  std::uint32_t side(std::uint32_t sector) {
    while (sector != doom::kNoIndex && map.sectors.size() <= sector) {
      map.sides.push_back({.sector = static_cast<std::uint32_t>(map.sectors.size())});
      map.sectors.emplace_back();
    }
    return sector;
  }

  [[nodiscard]] doom::Wad wad() const { return {.lumps = doom::doom_format_lumps(map)}; }

  [[nodiscard]] std::string text() const {
    std::string all = "namespace = \"zdoom\";\n";
    for (const doom::Point at : map.vertices) all += fmt::format("vertex\n{{\nx = {};\ny = {};\n}}\n", at.x, at.y);
    for (const doom::Linedef& one : map.lines) {
      all += fmt::format("linedef {{ v1 = {}; v2 = {}; sidefront = {}; sideback = {}; }}\n", one.vertices[0],
                         one.vertices[1], static_cast<std::int32_t>(one.sides[0]),
                         static_cast<std::int32_t>(one.sides[1]));
    }
    for (const doom::Sidedef& one : map.sides)
      all += fmt::format("sidedef {{ sector = {}; }}\nsector {{ }}\n", one.sector);
    return all;
  }
};

inline doom::Wad udmf_wad(std::string text) {
  return {.lumps = {doom::make_lump("MAP01"), doom::make_lump("TEXTMAP", std::move(text)), doom::make_lump("ENDMAP")}};
}

/// A hall, sector 0, of `bays` by `bays` squares of 128 units. Each has a jagged platform of its own sector, whose
/// corners are multiples of `step`.
inline DoomSketch platform_hall(int bays, std::uint64_t seed, double step = 1) {
  DoomSketch hall;
  Random random(seed);
  hall.box({0, 0}, {128.0 * bays, 128.0 * bays}, 0);
  for (int bay = 0; bay < bays * bays; ++bay) {
    const int row = bay / bays;
    std::vector<doom::Point> corners;
    for (int i = 0; i < 6; ++i) {
      const double radius = 20 + random.below(4000) / 100.0;
      const double angle = -(i + random.below(50) / 100.0) * 1.047;
      corners.push_back({128.0 * (bay % bays) + 64 + step * std::round(radius * std::cos(angle) / step),
                         128.0 * row + 64 + step * std::round(radius * std::sin(angle) / step)});
    }
    hall.loop(corners, static_cast<std::uint32_t>(bay) + 1, 0);
  }
  return hall;
}

/// A field, sector 0, of `bays` by `bays` squares of 256 units. By turns they hold a thin pillar and a small platform.
inline DoomSketch pillared_field(int bays) {
  DoomSketch field;
  Random random(1);
  field.box({0, 0}, {256.0 * bays, 256.0 * bays}, 0);
  for (int bay = 0; bay < bays * bays; ++bay) {
    const int row = bay / bays;
    const double x = 256.0 * (bay % bays) + 8 + random.below(192);
    const double y = 256.0 * row + 8 + random.below(192);
    if (bay % 2 == 0) {
      field.box({x, y}, {x + 40, y + 40}, static_cast<std::uint32_t>(bay) / 2 + 1, 0);
    } else {
      field.loop({{x, y}, {x + 8, y}, {x + 8, y + 8}, {x, y + 8}}, 0);
    }
  }
  return field;
}

}  // namespace partita::test
