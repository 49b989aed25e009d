#include "formats/doom/map.h"

#include <fmt/format.h>

#include <cmath>

#include "formats/doom/fields.h"
#include "formats/doom/udmf.h"

namespace partita::doom {
namespace {

/// Engines pass over a last record that is not whole, and so does this.
template <class Record, class Read>
void read_records(const MapLumps& lumps, Map& map, std::string_view name, std::size_t size, std::vector<Record>& all,
                  Read read) {
  if (lumps.find(name) == nullptr) lumps.fail(name, "the lump is missing");
  const std::string_view bytes = lumps.bytes(name);
  if (bytes.size() % size != 0) map.ragged_lumps.push_back(name);
  all.reserve(bytes.size() / size);
  for (std::size_t at = 0; at + size <= bytes.size(); at += size) {
    FieldReader in({bytes.data() + at, size});
    all.push_back(read(in));
  }
}

void read_binary_map(const MapLumps& lumps, Map& map) {
  const bool is_hexen = lumps.format == MapFormat::kHexen;
  const auto point = [](FieldReader& in) { return Point{1.0 * in.i16(), 1.0 * in.i16()}; };
  read_records(lumps, map, "VERTEXES", 4, map.vertices, point);
  read_records(lumps, map, "LINEDEFS", is_hexen ? 16 : 14, map.lines, [&](FieldReader& in) {
    Linedef line{.vertices = {in.index(), in.index()}, .flags = in.get<std::uint16_t>()};
    line.special = is_hexen ? in.get<std::uint8_t>() : in.get<std::uint16_t>();
    line.tag = is_hexen ? static_cast<std::uint8_t>(in.bytes(5)[0]) : in.get<std::uint16_t>();
    line.sides = {in.index_or_none(), in.index_or_none()};
    return line;
  });
  read_records(lumps, map, "SIDEDEFS", 30, map.sides, [](FieldReader& in) {
    return Sidedef{in.i16(), in.i16(), in.name(), in.name(), in.name(), in.index()};
  });
  read_records(lumps, map, "SECTORS", 26, map.sectors, [](FieldReader& in) {
    return Sector{in.i16(), in.i16(), in.name(), in.name(), in.i16(), in.i16(), in.i16()};
  });
  if (map.sectors.size() > 0x10000) {
    lumps.fail("SECTORS", fmt::format("it has {} sectors, but sidedefs can name only 65536", map.sectors.size()));
  }
  read_records(lumps, map, "THINGS", is_hexen ? 20 : 10, map.things, [&](FieldReader& in) {
    if (is_hexen) in.i16();
    const Point at = point(in);
    if (is_hexen) in.i16();
    return Thing{at, in.i16(), in.i16(), in.get<std::uint16_t>()};
  });
}

void require_indices(const MapLumps& lumps, const Map& map) {
  const auto require = [&](const char* lump, const char* owner, std::size_t number, const char* kind,
                           std::uint32_t index, std::size_t count) {
    if (index < count) return;
    lumps.fail(map.format == MapFormat::kUdmf ? "TEXTMAP" : lump,
               fmt::format("{} {} uses {} {}, but the map has only {}", owner, number, kind, index, count));
  };
  // In TEXTMAP, a line is one of text.
  const char* line_word = map.format == MapFormat::kUdmf ? "linedef" : "line";
  for (std::size_t i = 0; i < map.lines.size(); ++i) {
    for (const std::uint32_t vertex : map.lines[i].vertices) {
      require("LINEDEFS", line_word, i, "vertex", vertex, map.vertices.size());
    }
    for (const std::uint32_t side : map.lines[i].sides) {
      if (side == kNoIndex) continue;
      require("LINEDEFS", line_word, i, "sidedef", side, map.sides.size());
      require("SIDEDEFS", "sidedef", side, "sector", map.sides[side].sector, map.sectors.size());
    }
  }
}

}  // namespace

Map read_map(const MapLumps& lumps) {
  Map map{.name = lumps.name(), .format = lumps.format};
  if (lumps.format == MapFormat::kUdmf) {
    read_text_map(lumps, map);
  } else {
    read_binary_map(lumps, map);
  }
  require_indices(lumps, map);
  return map;
}

std::vector<Lump> doom_format_lumps(const Map& map) {
  if (std::max({map.vertices.size(), map.lines.size(), map.sides.size(), map.sectors.size()}) > 0xFFFF) {
    throw Error("the Doom format holds at most 65,535 vertices, lines, sidedefs and sectors");
  }
  const auto lump_of = [](const char* name, const auto& records, auto write) {
    std::string bytes;
    for (const auto& record : records) write(bytes, record);
    return make_lump(name, std::move(bytes));
  };
  const auto put_point = [](std::string& out, Point at) {
    if (std::min(at.x, at.y) < -32768 || std::max(at.x, at.y) > 32767) {
      throw Error("the Doom format holds coordinates from -32,768 to 32,767 only");
    }
    put_words(out, std::lround(at.x), std::lround(at.y));
  };
  const auto put_thing = [&](std::string& out, const Thing& thing) {
    put_point(out, thing.at);
    put_words(out, thing.angle, thing.type, thing.flags);
  };
  const auto put_line = [](std::string& out, const Linedef& line) {
    put_words(out, line.vertices[0], line.vertices[1], line.flags, line.special, line.tag, line.sides[0],
              line.sides[1]);
  };
  const auto put_side = [](std::string& out, const Sidedef& side) {
    put_words(out, side.x_offset, side.y_offset);
    for (const std::string_view name : {side.upper, side.lower, side.middle}) put_name(out, name);
    put_words(out, side.sector);
  };
  const auto put_sector = [](std::string& out, const Sector& sector) {
    put_words(out, sector.floor, sector.ceiling);
    for (const std::string_view name : {sector.floor_flat, sector.ceiling_flat}) put_name(out, name);
    put_words(out, sector.light, sector.special, sector.tag);
  };
  return {make_lump(map.name),
          lump_of("THINGS", map.things, put_thing),
          lump_of("LINEDEFS", map.lines, put_line),
          lump_of("SIDEDEFS", map.sides, put_side),
          lump_of("VERTEXES", map.vertices, put_point),
          lump_of("SECTORS", map.sectors, put_sector)};
}

}  // namespace partita::doom
