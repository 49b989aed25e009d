#include "draw/vector/sieve.h"

#include <bit>
#include <limits>

#include "base/buffer.h"
#include "base/item_lists.h"
#include "base/parallel.h"
#include "draw/outlines.h"
#include "draw/vector/cover.h"
#include "draw/vector/heartbeat.h"

namespace partita::draw {
namespace {

constexpr double kSamplesPerFacet = 4;
/// Large facets, many deep, get fewer samples, so that none is written more often than this on average.
constexpr double kWritesPerFacet = 48;
constexpr std::size_t kFacetsPerSieve = 2048;

/// The nearest facet at each point of a grid that just holds them all.
class NearestFacets {
 public:
  explicit NearestFacets(const Facets& facets) : box_(PageBox::around(facets.points).grown(1)) {
    double area = 0;
    for (std::uint32_t i = 0; i < facets.size(); ++i) area += area_of(facets.outline(i));
    const Vec2 size = box_.high - box_.low;
    scale_ = std::sqrt(facets.size() / std::max(size.x * size.y / kSamplesPerFacet, area / kWritesPerFacet));
    columns_ = static_cast<int>(size.x * scale_) + 2;
    rows_ = static_cast<int>(size.y * scale_) + 2;
    const std::size_t count = static_cast<std::size_t>(columns_) * rows_;
    nearest_ = Buffer<std::uint32_t>(count);
    std::ranges::fill(nearest_, kNone);
    Buffer<float> nearness(count);
    std::ranges::fill(nearness, std::numeric_limits<float>::lowest());
    for (std::uint32_t i = 0; i < facets.size(); ++i) draw(facets, i, nearness);
  }

  [[nodiscard]] std::span<const std::uint32_t> all() const { return {nearest_.data(), nearest_.size()}; }

  [[nodiscard]] std::uint32_t near(Vec2 place) const {
    const Vec2 at = (place - box_.low) * scale_;
    return nearest_[static_cast<std::size_t>(round_to_integer(at.y) * columns_ + round_to_integer(at.x))];
  }

 private:
  void draw(const Facets& facets, std::uint32_t facet, Buffer<float>& nearness) {
    const PageBox box = PageBox::around(facets.outline(facet));
    const Vec2 low = (box.low - box_.low) * scale_;
    const Vec2 high = (box.high - box_.low) * scale_;
    const Interval rows = samples_between(low.y, high.y, rows_);
    if (rows.empty() || samples_between(low.x, high.x, columns_).empty()) return;
    corners_.clear();
    for (const Vec2& corner : facets.outline(facet)) corners_.push_back((corner - box_.low) * scale_);
    const Ramp& given = facets.list[facet].nearness;
    const Ramp ramp{given.per_x / scale_, given.per_y / scale_, given.at(box_.low.x, box_.low.y)};
    const auto step = static_cast<float>(ramp.per_x);
    for (int top = rows.begin; top < rows.end; top += kMaxBandRows) {
      const Interval band{top, std::min(rows.end, top + kMaxBandRows)};
      find_spans(corners_, band, columns_, begins_, ends_);
      for (int row = 0; row < band.size(); ++row) {
        const int begin = begins_[row];
        const int count = ends_[row] - begin;
        const std::size_t start = static_cast<std::size_t>(top + row) * columns_ + begin;
        float* const values = nearness.data() + start;
        std::uint32_t* const owners = nearest_.data() + start;
        const auto first = static_cast<float>(ramp.at(begin, top + row));
        for (int x = 0; x < count; ++x) {
          const float value = first + step * static_cast<float>(x);
          const std::uint32_t stays = value < values[x] ? ~0U : 0U;
          owners[x] = (owners[x] & stays) | (facet & ~stays);
          values[x] = value < values[x] ? values[x] : value;
        }
      }
    }
  }

  PageBox box_;
  double scale_;
  int columns_;
  int rows_;
  Buffer<std::uint32_t> nearest_;
  std::vector<Vec2> corners_;
  std::array<int, kMaxBandRows> begins_{};
  std::array<int, kMaxBandRows> ends_{};
};

/// Neighbours on the page become neighbours in memory.
std::vector<std::uint32_t> in_tiles(const Facets& facets, std::span<const std::uint32_t> chosen) {
  constexpr std::int64_t kTilesAcross = 64;
  GridBox all;
  for (const std::uint32_t facet : chosen) all.add(facets.boxes[facet]);
  const int shift =
      static_cast<int>(std::bit_width(static_cast<std::uint32_t>(std::max(all.size().x, all.size().y) / kTilesAcross)));
  const auto tile_of = [&](std::size_t i) {
    const GridPoint place = facets.boxes[chosen[i]].min - all.min;
    return static_cast<std::size_t>((place.y >> shift) * kTilesAcross + (place.x >> shift));
  };
  const ItemLists tiles(chosen.size(), kTilesAcross * kTilesAcross, tile_of, [&](std::size_t i) { return chosen[i]; });
  return {tiles.all().begin(), tiles.all().end()};
}

/// Those of `doubtful` that the blockers are not shown to hide.
std::vector<std::uint32_t> left_in_doubt(const Facets& facets, std::span<const std::uint32_t> doubtful,
                                         const Facets& blockers, Progress& progress) {
  const Cover cover(blockers);
  std::vector<std::vector<std::uint32_t>> blocks(block_count(doubtful.size(), kFacetsPerSieve));
  parallel_blocks(doubtful.size(), kFacetsPerSieve, [&](std::size_t begin, std::size_t end) {
    Trimmer trimmer;
    Heartbeat heartbeat(progress);
    std::vector<std::uint32_t> candidates;
    for (const std::uint32_t i : doubtful.subspan(begin, end - begin)) {
      cover.find_before(facets.boxes[i], candidates);
      heartbeat.step(candidates.size());
      if (!trimmer.hides(facets.outline(i), facets.list[i], blockers, candidates))
        blocks[begin / kFacetsPerSieve].push_back(i);
    }
  });
  return joined(std::move(blocks));
}

}  // namespace

void drop_hidden(Facets& facets, Progress& progress) {
  if (facets.list.empty()) return;
  const NearestFacets nearest(facets);
  std::vector<std::uint8_t> is_seen(facets.size() + 1);
  for (const std::uint32_t facet : nearest.all()) is_seen[std::min(facet, facets.size())] = 1;
  std::vector<std::uint32_t> seen;
  std::vector<std::uint32_t> doubtful;
  for (std::uint32_t i = 0; i < facets.size(); ++i) {
    const std::uint32_t suspect = nearest.near(facets.outline(i)[0]);
    if (is_seen[i] != 0) {
      seen.push_back(i);
    } else if (suspect == kNone || !hides_all_of(facets, suspect, i)) {
      doubtful.push_back(i);
    }
  }
  const auto with_seen = [&](std::vector<std::uint32_t> more) {
    more.insert(more.end(), seen.begin(), seen.end());
    Facets kept;
    kept.reserve(more.size());
    for (const std::uint32_t facet : in_tiles(facets, more)) kept.add(facets, facet);
    return kept;
  };
  // The samples miss small facets, which leaves gaps in the first cover. The second has none.
  doubtful = left_in_doubt(facets, in_tiles(facets, doubtful), with_seen({}), progress);
  doubtful = left_in_doubt(facets, doubtful, with_seen(doubtful), progress);
  facets = with_seen(doubtful);
}

}  // namespace partita::draw
