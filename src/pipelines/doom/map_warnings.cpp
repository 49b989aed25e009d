#include "pipelines/doom/map_warnings.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/hash.h"
#include "pipelines/doom/divider.h"

namespace partita::doom {
namespace {

/// Two numbers for a message.
using Flaw = std::pair<std::uint32_t, std::uint32_t>;

struct LineClashes {
  std::set<Flaw> crossing;
  std::set<Flaw> overlapping;
  bool is_partial = false;

  void test(const Divider& a, const Divider& b, Flaw lines) {
    const int from = sign_of(a.height_of(b.from));
    const int to = sign_of(a.height_of(b.to()));
    if (from * to < 0) {
      if (sign_of(b.height_of(a.from)) * sign_of(b.height_of(a.to())) < 0) crossing.insert(lines);
    } else if (from == 0 && to == 0) {
      const auto [low, high] = std::minmax({a.progress_of(b.from), a.progress_of(b.to())});
      if (std::max(low, a.progress_of(a.from)) < std::min(high, a.progress_of(a.to()))) overlapping.insert(lines);
    }
  }
};

/// 1 if two ranges overlap by more than their ends, or are the same point; else 0. It has no branch to guess wrong.
int share_a_stretch(std::int32_t low, std::int32_t high, std::int32_t other_low, std::int32_t other_high) {
  return (static_cast<int>(low < other_high) & static_cast<int>(other_low < high)) |
         static_cast<int>(((low ^ other_high) | (other_low ^ high)) == 0);
}

LineClashes find_clashes(const std::vector<Divider>& lines, const BlockGrid& grid) {
  // Only a heap of lines comes near these, and it has been warned of by then.
  constexpr std::size_t kMostClashes = 10'000;
  constexpr std::size_t kMostNeighbours = 1024;
  struct Extent {
    std::int32_t left, right, bottom, top;
    std::uint32_t line;
  };
  LineClashes clashes;
  std::vector<Extent> extents;
  for (std::size_t cell = 0; cell < std::size_t{grid.columns()} * grid.rows(); ++cell) {
    if (grid.lines_in(cell).size() < 2) continue;
    extents.clear();
    for (const std::uint32_t line : grid.lines_in(cell)) {
      const FixedPoint a = lines[line].from;
      const FixedPoint b = lines[line].to();
      const Extent own{std::min(a.x, b.x), std::max(a.x, b.x), std::min(a.y, b.y), std::max(a.y, b.y), line};
      for (const Extent& other : std::span(extents).last(std::min(extents.size(), kMostNeighbours))) {
        const int across = share_a_stretch(own.left, own.right, other.left, other.right);
        const int up = share_a_stretch(own.bottom, own.top, other.bottom, other.top);
        if (across + up == 2) clashes.test(lines[other.line], lines[line], {other.line, line});
      }
      extents.push_back(own);
      clashes.is_partial |= extents.size() > kMostNeighbours + 1;
      if (clashes.crossing.size() + clashes.overlapping.size() > kMostClashes) {
        clashes.is_partial = true;
        return clashes;
      }
    }
  }
  return clashes;
}

/// Each sector whose sides do not leave every point as often as they reach it, and a line at such a point.
std::set<Flaw> unclosed_sectors(const Map& map, const std::vector<Divider>& lines) {
  const auto each_end = [&](auto visit) {
    for (std::uint32_t i = 0; i < lines.size(); ++i) {
      const std::array places = {hash_bytes(lines[i].from), hash_bytes(lines[i].to())};
      for (const unsigned side : {0U, 1U}) {
        const std::uint32_t sector = map.sector_of(map.lines[i], side);
        if (sector == kNoIndex) continue;
        visit(sector, i, places[side], 1);
        visit(sector, i, places[1 - side], -1);
      }
    }
  };
  // The hashes of a closed sector's ends cancel out.
  std::vector<std::uint64_t> sums(map.sectors.size());
  each_end([&](auto sector, auto /*line*/, auto place, int sign) { sums[sector] += sign > 0 ? place : -place; });
  if (std::ranges::all_of(sums, [](std::uint64_t sum) { return sum == 0; })) return {};

  std::map<std::pair<std::uint32_t, std::uint64_t>, int> surplus;
  each_end([&](auto sector, auto /*line*/, auto place, int sign) {
    if (sums[sector] != 0) surplus[{sector, place}] += sign;
  });
  std::set<Flaw> flaws;
  each_end([&](auto sector, auto line, auto place, int sign) {
    if (sums[sector] == 0 || surplus[{sector, place}] * sign <= 0) return;
    flaws.emplace(sector, line);
    sums[sector] = 0;
  });
  return flaws;
}

}  // namespace

std::vector<std::string> map_warnings(const Map& map, const BlockGrid& grid) {
  std::vector<std::string> warnings;
  const auto warn = [&](const std::set<Flaw>& flaws, std::string_view pattern, bool is_partial = false) {
    constexpr std::size_t kMostNamed = 5;
    std::string text;
    auto flaw = flaws.begin();
    for (std::size_t i = 0; i < std::min(flaws.size(), kMostNamed); ++i, ++flaw) {
      text += (i > 0 ? "; " : "") + fmt::format(fmt::runtime(pattern), flaw->first, flaw->second);
    }
    if (flaws.size() > kMostNamed)
      text += fmt::format("; and {}{} more", is_partial ? "at least " : "", flaws.size() - kMostNamed);
    if (!text.empty()) warnings.push_back(text);
  };

  std::vector<Divider> lines;
  lines.reserve(map.lines.size());
  std::set<Flaw> pointlike;
  std::set<Flaw> faceless;
  std::set<Flaw> backless;
  std::set<Flaw> overlong;
  for (std::uint32_t i = 0; i < map.lines.size(); ++i) {
    lines.push_back(divider_of(map, map.lines[i]));
    if (lines[i].dx == 0 && lines[i].dy == 0) pointlike.emplace(i, 0);
    if (map.lines[i].sides[0] == kNoIndex) faceless.emplace(i, 0);
    if (map.lines[i].sides[1] == kNoIndex && (map.lines[i].flags & Linedef::kTwoSided) != 0) backless.emplace(i, 0);
    const std::int64_t across = lines[i].dx / kFixedUnit;
    const std::int64_t up = lines[i].dy / kFixedUnit;
    if (map.format != MapFormat::kUdmf && across * across + up * up > 32767L * 32767) overlong.emplace(i, 0);
  }
  const LineClashes clashes = find_clashes(lines, grid);
  for (const std::string_view lump : map.ragged_lumps)
    warnings.push_back(fmt::format("{} ends with part of a record, which is passed over", lump));
  warn(pointlike, "line {} has no length");
  warn(faceless, "line {} has no front side");
  warn(backless, "line {} is flagged two-sided but has no back side");
  warn(overlong, "line {} is longer than engines can measure");
  warn(clashes.crossing, "lines {} and {} cross", clashes.is_partial);
  warn(clashes.overlapping, "lines {} and {} overlap", clashes.is_partial);
  warn(unclosed_sectors(map, lines), "sector {} is not closed at line {}");
  return warnings;
}

}  // namespace partita::doom
