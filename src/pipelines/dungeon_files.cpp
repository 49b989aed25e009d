// A dungeon as a drawing, as data and as a mesh.
#include "base/files.h"
#include "base/numbering.h"
#include "base/paths.h"
#include "draw/svg_text.h"
#include "partita/error.h"
#include "partita/mesh_files.h"
#include "pipelines/doom/map_counts.h"
#include "pipelines/doom/nodes.h"
#include "pipelines/dungeon_levels.h"

namespace partita {
namespace {

std::string dungeon_svg(const Dungeon& dungeon) {
  constexpr int kPixels = 16;
  draw::Drawing drawing{Vec2{1.0 * dungeon.width, 1.0 * dungeon.height} * kPixels};
  const auto add_box = [&](TileBox box, std::string_view looks) {
    drawing.add(R"(<rect x="{}" y="{}" width="{}" height="{}" {}/>)", box.x * kPixels,
                (dungeon.height - box.y - box.height) * kPixels, box.width * kPixels, box.height * kPixels, looks);
  };
  for (const Dungeon::Room& room : dungeon.rooms)
    add_box(room.leaf, R"(fill="#22303c" stroke="#66727d" stroke-dasharray="4")");
  for (std::size_t i = dungeon.corridors.size(); i-- > 0;) {
    for (const TileBox& leg : dungeon.corridors[i].legs)
      add_box(leg, i + 1 < dungeon.rooms.size() ? R"(fill="#9fb4c4")" : R"(fill="#e8a063")");
  }
  for (std::uint32_t i = 0; i < dungeon.rooms.size(); ++i) {
    const TileBox box = dungeon.rooms[i].floor;
    add_box(box, R"(fill="#f4efe2")");
    const std::string label = i == dungeon.exit_room ? "exit" : std::to_string(i);
    drawing.add_text(Vec2{box.x + box.width / 2.0, dungeon.height - box.y - box.height / 2.0} * kPixels,
                     i == 0 ? "start" : label);
  }
  return drawing.document();
}

std::string dungeon_json(const Dungeon& dungeon) {
  const auto box = [](TileBox b) { return fmt::format("[{}, {}, {}, {}]", b.x, b.y, b.width, b.height); };
  std::vector<std::string> rooms;
  std::vector<std::string> corridors;
  std::vector<std::string> rows;
  rooms.reserve(dungeon.rooms.size());
  corridors.reserve(dungeon.corridors.size());
  for (const Dungeon::Room& room : dungeon.rooms)
    rooms.push_back(fmt::format(R"({{"floor": {}, "leaf": {}}})", box(room.floor), box(room.leaf)));
  for (const auto& [ends, legs] : dungeon.corridors) {
    corridors.push_back(fmt::format(R"({{"rooms": [{}, {}], "legs": [{}, {}, {}]}})", ends[0], ends[1], box(legs[0]),
                                    box(legs[1]), box(legs[2])));
  }
  for (int y = 0; y < dungeon.height; ++y) {
    std::string row;
    for (int x = 0; x < dungeon.width; ++x) row += "+#."[std::min(dungeon.tile(x, y), 0) - Dungeon::kCorridor];
    rows.push_back('"' + row + '"');
  }
  return fmt::format(
      "{{\"width\": {}, \"height\": {}, \"exit_room\": {},\n\"rooms\": [\n{}],\n\"corridors\": [\n{}],\n\"tiles\": "
      "[\n{}]}}\n",
      dungeon.width, dungeon.height, dungeon.exit_room, fmt::join(rooms, ",\n"), fmt::join(corridors, ",\n"),
      fmt::join(rows, ",\n"));
}

}  // namespace

Mesh dungeon_mesh(const Dungeon& dungeon) {
  using Spot = std::array<int, 3>;
  Mesh mesh;
  mesh.materials = {
      {"floor", {0.5F, 0.45F, 0.35F, 1}}, {"wall", {0.6F, 0.6F, 0.6F, 1}}, {"ceiling", {0.3F, 0.3F, 0.35F, 1}}};
  Numbering<Spot> spots;
  const auto add_quad = [&](std::uint32_t material, const std::array<Spot, 4>& corners) {
    for (const Spot& corner : corners) mesh.corners.push_back(spots.number(corner));
    mesh.end_face();
    mesh.face_materials.push_back(material);
  };
  for (int y = 0; y < dungeon.height; ++y) {
    for (int x = 0; x < dungeon.width; ++x) {
      const int top = ceiling_over(dungeon.tile(x, y));
      if (top == 0) continue;
      const auto corner = [&](int i, int z) { return Spot{x + (i + 1) / 2 % 2, y + i / 2 % 2, z}; };
      add_quad(0, {corner(0, 0), corner(1, 0), corner(2, 0), corner(3, 0)});
      add_quad(2, {corner(3, top), corner(2, top), corner(1, top), corner(0, top)});
      const std::array beyond{dungeon.tile(x, y - 1), dungeon.tile(x + 1, y), dungeon.tile(x, y + 1),
                              dungeon.tile(x - 1, y)};
      for (int i = 0; i < 4; ++i) {
        // Walls part at the height of corridors, so that no corner lies inside an edge.
        for (int low = ceiling_over(beyond[i]); low < top;) {
          const int high = low == 0 ? kCorridorHeight : top;
          add_quad(1, {corner(i, low), corner(i, high), corner(i + 1, high), corner(i + 1, low)});
          low = high;
        }
      }
    }
  }
  for (const Spot& spot : std::move(spots).values())
    mesh.positions.push_back({2.0 * spot[0], 2.0 * spot[2] / kTileUnits, 2.0 * -spot[1]});
  return mesh;
}

void write_dungeon(const std::filesystem::path& path, const Dungeon& dungeon, const Context& context) {
  const std::string extension = extension_of(path);
  if (extension == ".svg") return write_file(path, dungeon_svg(dungeon));
  if (extension == ".json") return write_file(path, dungeon_json(dungeon));
  if (extension == ".map") return write_file(path, quake_dungeon(dungeon));
  if (extension != ".wad") return write_mesh(path, dungeon_mesh(dungeon), context);
  doom::Wad wad{.path = path, .lumps = doom::doom_format_lumps(doom_dungeon(dungeon))};
  const doom::MapCounts counts = doom::add_nodes(wad, {}, context).maps[0];
  if (!counts.over_limits.empty()) context.warn(located_message(path, counts.name, doom::port_need(counts)));
  doom::write_wad(wad, path);
}

}  // namespace partita
