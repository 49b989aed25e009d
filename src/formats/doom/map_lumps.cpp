// Which lumps of a WAD make up each map.
#include <fmt/format.h>

#include <map>

#include "formats/doom/map.h"
#include "partita/error.h"

namespace partita::doom {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view other) { return same_name(name, other); });
}

bool is_binary_map_lump(std::string_view name) {
  return std::ranges::any_of(kBinaryMapLumps, [&](std::string_view other) { return same_name(name, other); });
}

/// Whether `rest` starts with the lumps of a map other than `map`.
bool is_another_map(const MapLumps& map, std::span<const Lump> rest) {
  int own_kinds = 0;
  for (const Lump& lump : rest.first(std::min(rest.size(), kBinaryMapLumps.size()))) {
    if (!is_binary_map_lump(lump.name)) break;
    if (map.find(lump.name) != nullptr) return true;
    if (is_among(lump.name, {"THINGS", "LINEDEFS"})) ++own_kinds;
  }
  return own_kinds == 2 || (!rest.empty() && same_name(rest[0].name, "TEXTMAP"));
}

bool has_hexen_sizes(const MapLumps& map) {
  return map.bytes("LINEDEFS").size() % 16 == 0 && map.bytes("THINGS").size() % 20 == 0;
}

MapLumps text_map_at(const Wad& wad, std::span<const Lump> rest) {
  MapLumps map{&wad, rest, MapFormat::kUdmf};
  for (std::size_t i = 2; i < rest.size() && !same_name(rest[i].name, "TEXTMAP"); ++i) {
    if (!same_name(rest[i].name, "ENDMAP")) continue;
    map.lumps = rest.first(i + 1);
    return map;
  }
  map.fail("TEXTMAP", "no ENDMAP follows it");
}

MapLumps binary_map_at(const Wad& wad, std::span<const Lump> rest) {
  // A lump that is farther off than this has its name by chance.
  constexpr std::size_t kMostStrangers = 3;
  MapLumps map{&wad, rest.first(1)};
  for (std::size_t i = 1; i < rest.size() && i <= map.lumps.size() + kMostStrangers; ++i) {
    const std::string& name = rest[i].name;
    if (is_among(name, {"LEAFS", "LIGHTS"}) && map.find("BLOCKMAP") == &rest[i - 1] && i + 1 < rest.size() &&
        is_among(rest[i + 1].name, {"LIGHTS", "MACROS"})) {
      map.fail(name, "this map is in the format of Doom 64, which is not supported");
    }
    if (!is_binary_map_lump(name) && is_another_map(map, rest.subspan(i + 1))) break;
    const bool is_next = i == map.lumps.size();
    const bool is_behavior = same_name(name, "BEHAVIOR");
    const bool is_extra =
        is_gl_lump(name, map.name()) || same_name(name, "DIALOGUE") || same_name(name.substr(0, 6), "SCRIPT");
    const bool belongs = is_binary_map_lump(name) ? is_next || !is_behavior || has_hexen_sizes(map)
                                                  : is_extra && (is_next || same_name(name, "GL_" + map.name()));
    if (!belongs) continue;
    if (map.find(name) != nullptr) break;
    if (is_behavior) map.format = MapFormat::kHexen;
    map.lumps = rest.first(i + 1);
  }
  return map;
}

}  // namespace

bool is_gl_lump(std::string_view name, std::string_view map) {
  return is_among(name, {"GL_LEVEL", "GL_VERT", "GL_SEGS", "GL_SSECT", "GL_NODES", "GL_PVS"}) ||
         (same_name(name.substr(0, 3), "GL_") && same_name(name.substr(3), map.substr(0, 5)));
}

const Lump* MapLumps::find(std::string_view lump) const {
  const auto found = std::find_if(lumps.begin() + 1, lumps.end(), [&](auto& l) { return same_name(l.name, lump); });
  return found == lumps.end() ? nullptr : &*found;
}

std::string_view MapLumps::bytes(std::string_view lump) const {
  const Lump* found = find(lump);
  return found == nullptr ? std::string_view() : found->bytes;
}

void MapLumps::fail(std::string_view place, std::string cause) const {
  throw Error(wad->path, fmt::format("{}{}{}", name(), place.empty() ? "" : ", ", place), std::move(cause));
}

std::vector<MapLumps> find_maps(const Wad& wad) {
  std::vector<MapLumps> maps;
  for (std::span<const Lump> rest = wad.lumps; !rest.empty();) {
    std::size_t taken = 1;
    const bool is_text = rest.size() > 1 && same_name(rest[1].name, "TEXTMAP");
    if (rest.size() > 1 && (is_text || is_binary_map_lump(rest[1].name)) && !is_binary_map_lump(rest[0].name)) {
      const MapLumps map = is_text ? text_map_at(wad, rest) : binary_map_at(wad, rest);
      // A lone lump of such a name may be anything.
      if (map.lumps.size() > 2 && (is_text || map.find("THINGS") != nullptr || map.find("LINEDEFS") != nullptr)) {
        maps.push_back(map);
        taken = map.lumps.size();
      }
    }
    rest = rest.subspan(taken);
  }
  return maps;
}

std::vector<MapLumps> maps_named(const Wad& wad, std::vector<MapLumps> maps, std::span<const std::string> names) {
  if (maps.empty()) throw Error(wad.path, "", "it holds no map");
  for (const std::string& name : names) {
    if (std::ranges::none_of(maps, [&](const MapLumps& map) { return same_name(map.name(), name); })) {
      throw Error(wad.path, "", fmt::format("it has no map {}; the first is {}", name, maps[0].name()));
    }
  }
  std::erase_if(maps, [&](const MapLumps& map) {
    return !names.empty() && std::ranges::none_of(names, [&](auto& name) { return same_name(map.name(), name); });
  });
  return maps;
}

std::vector<std::string> hidden_map_warnings(const Wad& wad, std::span<const MapLumps> maps) {
  std::vector<std::string> warnings;
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < wad.lumps.size();) {
    const std::string& name = wad.lumps[i].name;
    if (!maps.empty() && maps[0].lumps.data() == &wad.lumps[i]) {
      if (++uses[name_key(name)] == 2)
        warnings.push_back(located_message(wad.path, name, "more than one map has this name; engines load the last"));
      i += maps[0].lumps.size();
      maps = maps.subspan(1);
      continue;
    }
    if (is_among(name, {"LINEDEFS", "TEXTMAP"})) {
      warnings.push_back(
          located_message(wad.path, fmt::format("lump {}", i), name + " belongs to no map; is a marker missing?"));
    }
    ++i;
  }
  return warnings;
}

}  // namespace partita::doom
