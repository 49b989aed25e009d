#include "pipelines/doom/blockmap.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

namespace partita::doom {
namespace {

/// Equal lists are stored once. Each group of `wide` by `high` cells has one list, which is still right, as engines
/// test every line that they find. Empty if it takes more than `most` words.
std::vector<std::uint16_t> blockmap_words(const BlockGrid& grid, std::uint32_t wide, std::uint32_t high,
                                          std::size_t most) {
  constexpr std::uint16_t kEndOfList = 0xFFFF;
  const std::size_t cells = std::size_t{grid.columns()} * grid.rows();
  const auto word = [](auto value) { return static_cast<std::uint16_t>(static_cast<std::int32_t>(value)); };
  std::vector<std::uint16_t> words = {word(grid.origin().x), word(grid.origin().y), word(grid.columns()),
                                      word(grid.rows())};
  const std::uint16_t empty_list = word(4 + cells);
  words.resize(4 + cells, empty_list);
  words.insert(words.end(), {0, kEndOfList});

  std::vector<std::uint16_t> known(std::bit_ceil(2 * cells));
  for (std::uint32_t row = 0; row < grid.rows(); row += high) {
    for (std::uint32_t column = 0; column < grid.columns(); column += wide) {
      const auto each_cell = [&](auto visit) {
        for (std::size_t y = row; y < std::min(row + high, grid.rows()); ++y) {
          for (std::size_t x = column; x < std::min(column + wide, grid.columns()); ++x) visit(y * grid.columns() + x);
        }
      };
      std::size_t start = words.size();
      std::size_t lines = 0;
      each_cell([&](std::size_t cell) { lines += grid.lines_in(cell).size(); });
      if (lines == 0) continue;
      // The original engine takes this for line 0, and Boom skips it unread.
      words.push_back(0);
      each_cell([&](std::size_t cell) {
        for (const std::uint32_t line : grid.lines_in(cell)) words.push_back(word(line));
      });
      const auto list = words.begin() + static_cast<std::ptrdiff_t>(start) + 1;
      if (wide * high > 1) {
        std::sort(list, words.end());
        words.erase(std::unique(list, words.end()), words.end());
      }
      std::size_t slot =
          std::accumulate(list, words.end(), 0U, [](auto hash, auto line) { return (hash + line + 1) * 0x9e3779b1; }) >>
          12;
      words.push_back(kEndOfList);
      const std::span<const std::uint16_t> mine(&words[start], words.size() - start);
      for (;; ++slot) {
        std::uint16_t& other = known[slot & (known.size() - 1)];
        if (other == 0) {
          other = word(start);
          break;
        }
        if (std::ranges::equal(mine, std::span(&words[other], mine.size()))) {
          words.resize(std::exchange(start, other));
          break;
        }
      }
      if (words.size() > most) return {};
      each_cell([&](std::size_t cell) {
        if (!grid.lines_in(cell).empty()) words[4 + cell] = word(start);
      });
    }
  }
  return words;
}

}  // namespace

BlockGrid::BlockGrid(const Map& map) {
  Point low = map.lines.empty() ? Point{} : map.vertices[map.lines[0].vertices[0]];
  Point high = low;
  for (const Linedef& line : map.lines) {
    for (const std::uint32_t vertex : line.vertices) {
      const Point at = map.vertices[vertex];
      low = {std::min(low.x, at.x), std::min(low.y, at.y)};
      high = {std::max(high.x, at.x), std::max(high.y, at.y)};
    }
  }
  origin_ = {std::floor(low.x), std::floor(low.y)};
  const auto cell_of = [](double distance) { return static_cast<std::uint32_t>(distance) / kCellSize; };
  columns_ = cell_of(high.x - origin_.x) + 1;
  rows_ = cell_of(high.y - origin_.y) + 1;

  struct Entry {
    std::uint32_t cell;
    std::uint32_t line;
  };
  std::vector<Entry> entries;
  entries.reserve(2 * map.lines.size());
  for (std::uint32_t line = 0; line < map.lines.size(); ++line) {
    const auto end_of = [&](unsigned end) {
      const Point at = map.vertices[map.lines[line].vertices[end]];
      return Point{at.x - origin_.x, at.y - origin_.y};
    };
    Point a = end_of(0);
    Point b = end_of(1);
    if (a.y > b.y) std::swap(a, b);
    std::uint32_t entered = cell_of(a.x);
    for (std::uint32_t row = cell_of(a.y), last = cell_of(b.y); row <= last; ++row) {
      // With whole numbers the product is exact, so the quotient lands in the right cell.
      const double rise = (row + 1.0) * kCellSize - a.y;
      const double x = row == last ? b.x : a.x + (b.x - a.x) * rise / (b.y - a.y);
      const std::uint32_t left = std::min(cell_of(std::max(x, 0.0)), columns_ - 1);
      for (std::uint32_t column = std::min(entered, left); column <= std::max(entered, left); ++column)
        entries.push_back({row * columns_ + column, line});
      entered = left;
    }
  }
  lines_ = {entries.size(), std::size_t{columns_} * rows_, [&](std::size_t i) { return entries[i].cell; },
            [&](std::size_t i) { return entries[i].line; }};
}

std::string blockmap_lump(const Map& map, const BlockGrid& grid) {
  constexpr std::array<std::array<std::uint32_t, 2>, 5> kGroups = {{{1, 1}, {2, 1}, {2, 2}, {4, 2}, {4, 4}}};
  const std::size_t fewest = 6 + std::size_t{grid.columns()} * grid.rows() + map.lines.size();
  const bool may_be_vanilla = map.sides.size() < 0x8000;
  // Ports rebuild a lump of 128 KiB or more.
  for (const std::size_t most : {may_be_vanilla ? kMostVanillaBlockmapBytes / 2 : 0, std::size_t{0xFFFF}}) {
    for (std::size_t i = 0; i < kGroups.size() && fewest <= most; ++i) {
      const std::vector<std::uint16_t> words = blockmap_words(grid, kGroups[i][0], kGroups[i][1], most);
      if (!words.empty()) return {reinterpret_cast<const char*>(words.data()), 2 * words.size()};
    }
  }
  return {};
}

}  // namespace partita::doom
