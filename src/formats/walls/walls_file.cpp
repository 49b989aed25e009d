#include "base/paths.h"
#include "formats/text/blocks.h"
#include "formats/text/names.h"
#include "formats/text/scanner.h"
#include "partita/error.h"
#include "partita/mesh_files.h"

namespace partita {
namespace {

constexpr std::string_view kNoLength = "the wall has no length: it starts where it ends";

// Unlike in OBJ, any word that starts with '#' starts a comment.
std::string_view without_comment(std::string_view name) {
  std::size_t end = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '#' && (i == 0 || Scanner::is_blank(name[i - 1]))) break;
    if (!Scanner::is_blank(name[i])) end = i + 1;
  }
  return name.substr(0, end);
}

}  // namespace

bool is_walls_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".walls" || extension == ".txt";
}

std::vector<Wall> read_walls(const std::filesystem::path& path) {
  const TextFile file(path);
  std::vector<Wall> walls;
  for (Scanner line(file); line.find_word(); line.skip_line()) {
    Wall wall{{line.number(), line.number()}, {line.number(), line.number()}};
    if (wall.start == wall.end) line.fail(std::string(kNoLength));
    wall.name = as_utf8(without_comment(line.name()));
    walls.push_back(std::move(wall));
  }
  if (walls.empty()) throw Error(path, "", "has no walls: each is a line of x1 y1 x2 y2 [name]");
  return walls;
}

void write_walls(const std::filesystem::path& path, std::span<const Wall> walls) {
  Block block;
  for (std::size_t i = 0; i < walls.size(); ++i) {
    const Wall& wall = walls[i];
    const auto fail = [&](std::string_view cause) {
      throw Error(path, fmt::format("wall {}", i + 1), std::string(cause));
    };
    for (const double value : {wall.start.x, wall.start.y, wall.end.x, wall.end.y}) {
      if (!std::isfinite(value)) fail("a coordinate is not a finite number");
    }
    if (wall.start == wall.end) fail(kNoLength);

    std::string name = ' ' + one_line_name(wall.name);
    for (std::size_t at = name.find(" #"); at != std::string::npos; at = name.find(" #", at)) name[at + 1] = '_';
    block.number(wall.start.x);
    block.numbers(wall.start.y, wall.end.x, wall.end.y);
    block.line(name == " " ? "" : name);
  }
  write_file(path, block.view());
}

}  // namespace partita
