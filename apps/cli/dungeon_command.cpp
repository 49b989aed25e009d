#include <fmt/format.h>

#include "base/paths.h"
#include "partita/dungeon.h"
#include "partita/error.h"
#include "tree_input.h"

namespace partita::cli {
namespace {

class DungeonCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"dungeon", "Generate rooms and corridors, as a Quake or Doom level, a mesh, a drawing or data",
            "  partita dungeon --seed 7 -o dungeon.svg\n"
            "  partita dungeon --size 80x60 --room-size 3,8 --loops 10 -o dungeon.wad\n"
            "  partita dungeon -o dungeon.map"};
  }

  void declare(Arguments& arguments) override {
    const auto pair = [](std::uint32_t& first, std::uint32_t& second, char separator) {
      return [&first, &second, separator](std::string text) {
        std::ranges::replace(text, 'X', 'x');
        const std::vector<double> numbers = parse_numbers(text, 2, 2, separator);
        first = whole_number(numbers[0], DungeonOptions::kSmallestRoom, DungeonOptions::kLargestSide);
        second = whole_number(numbers[1], DungeonOptions::kSmallestRoom, DungeonOptions::kLargestSide);
      };
    };
    arguments.required_path("-o,--output", output_, "The .map, .wad, .svg, .json, .obj, .ply, .stl or .glb to write");
    arguments.number("--seed", seed_, 0, ~0U, "The same seed gives the same dungeon (1)");
    arguments.option("--size", "WxH", pair(options_.width, options_.height, 'x'), "In tiles (48x36)");
    arguments.option("--room-size", "LEAST,MOST", pair(options_.smallest_room, options_.largest_room, ','),
                     "The sides of a room, in tiles (4,10)");
    arguments.number("--loops", options_.loops, 0, 100000, "Corridors beyond those that join all rooms (2)");
  }

  void run(const Context& context, Report& report) override {
    require_extension(output_, {".map", ".wad", ".svg", ".json", ".obj", ".ply", ".stl", ".glb"});
    options_.seed = seed_;
    Dungeon dungeon;
    try {
      dungeon = make_dungeon(options_);
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
    report.finished(Stage::kWork);
    write_dungeon(output_, dungeon, context);
    report.finished(Stage::kWrite);
    report.count("rooms", dungeon.rooms.size());
    report.count("corridors", dungeon.corridors.size());
    report.say(fmt::format("wrote {}: {}, {}", to_utf8(output_), counted(dungeon.rooms.size(), "room"),
                           counted(dungeon.corridors.size(), "corridor")));
  }

 private:
  std::filesystem::path output_;
  DungeonOptions options_;
  std::uint32_t seed_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_dungeon_command() { return std::make_unique<DungeonCommand>(); }

}  // namespace partita::cli
