#include "draw/vector/cover.h"

#include <bit>
#include <numeric>
#include <utility>

#include "base/hash.h"
#include "base/parallel.h"
#include "draw/vector/heartbeat.h"

namespace partita::draw {
namespace {

constexpr std::size_t kFacetsPerTask = 512;
/// Past this many tests of points, `trim` is the quicker way.
constexpr std::size_t kMostQuestions = 4096;
/// A longer list of blockers is thinned by their edges too, since the box of a slanted sliver says little.
constexpr std::uint32_t kFewBlockers = 32;

/// About what a line's value changes by over one pixel.
double steepness(const Ramp& line) { return std::abs(line.per_x) + std::abs(line.per_y); }

/// Whether some edge of `a` has all of `b` outside it, but for a hair.
template <class Corners>
inline bool has_parting_edge(Corners a, Corners b) {
  double most_apart = -Box::kFar;
  Vec2 from = a.back();
  for (const Vec2& to : a) {
    const Vec2 edge = to - from;
    double deepest = -Box::kFar;
    for (const Vec2& point : b) deepest = std::max(deepest, cross(edge, point - from));
    most_apart = std::max(most_apart, kHair * (std::abs(edge.x) + std::abs(edge.y)) - deepest);
    from = to;
  }
  return most_apart > 0;
}

/// Whether some edge of `outline` has all of `piece` outside it, by more than a hair.
bool is_clear_of(std::span<const Vec2> outline, std::span<const Vec2> piece) {
  Vec2 from = outline.back();
  for (const Vec2& to : outline) {
    const Vec2 edge = to - from;
    double deepest = -Box::kFar;
    for (const Vec2& point : piece) deepest = std::max(deepest, cross(edge, point - from));
    if (deepest < -kHair * (std::abs(edge.x) + std::abs(edge.y))) return true;
    from = to;
  }
  return false;
}

bool are_parted(std::span<const Vec2> a, std::span<const Vec2> b) {
  const auto either_way = [](auto one, auto other) {
    return has_parting_edge(one, other) || has_parting_edge(other, one);
  };
  // The usual case, unrolled.
  return a.size() == 3 && b.size() == 3 ? either_way(a.first<3>(), b.first<3>()) : either_way(a, b);
}

}  // namespace

void Shards::add(std::uint32_t owner, std::span<const Vec2> corners) {
  list.push_back({owner, {static_cast<std::uint32_t>(points.size()), static_cast<std::uint32_t>(corners.size())}});
  points.insert(points.end(), corners.begin(), corners.end());
}

bool Trimmer::trim(std::span<const Vec2> outline, const Facet& facet, const Facets& facets,
                   std::span<const std::uint32_t> candidates, std::uint32_t owner, Shards& shards) {
  gather(outline, facet, facets, candidates);
  bool is_whole = false;
  for (std::span<const Vec2> shard = next_shard(); !shard.empty(); shard = next_shard()) {
    shards.add(owner, shard);
    is_whole = shard.data() == points_.data();
  }
  return is_whole;
}

bool Trimmer::hides(std::span<const Vec2> outline, const Facet& facet, const Facets& facets,
                    std::span<const std::uint32_t> candidates) {
  // Something must hide the middle of each piece, and asking about one point is quick.
  points_.assign(outline.begin(), outline.end());
  jobs_.assign(1, {{0, static_cast<std::uint32_t>(outline.size())}, 0, 0});
  for (std::size_t asked = 0; !jobs_.empty(); asked += candidates.size()) {
    if (asked > candidates.size() + kMostQuestions) return false;
    const PolygonRun piece = jobs_.back().piece;
    jobs_.pop_back();
    points_.resize(piece.first + piece.count);
    const Vec2 middle = std::accumulate(points_.begin() + piece.first, points_.end(), Vec2{}) * (1.0 / piece.count);
    const GridPoint place = Viewport::index_place(middle);
    const auto takes_middle = [&](std::uint32_t candidate) {
      const GridBox& box = facets.boxes[candidate];
      const bool is_off =
          ((place.x - box.min.x) | (box.max.x - place.x) | (place.y - box.min.y) | (box.max.y - place.y)) < 0;
      if (is_off || !holds(facets.outline(candidate), middle)) return false;
      const Ramp lead = facets.list[candidate].nearness + facet.nearness * -1;
      return lead.at(middle.x, middle.y) > 0 && take_away({{}, facets.outline(candidate), lead, false}, piece, 0, 0);
    };
    if (std::ranges::none_of(candidates, takes_middle)) return false;
  }
  return true;
}

/// Works until it finds a piece that no blocker overlaps. Empty if there are no more.
std::span<const Vec2> Trimmer::next_shard() {
  while (!jobs_.empty()) {
    const Job job = jobs_.back();
    jobs_.pop_back();
    points_.resize(job.piece.first + job.piece.count);
    lists_.resize(job.end_blocker);
    const std::span<const Vec2> piece = std::span(points_).subspan(job.piece.first);
    const PageBox box = PageBox::around(piece);
    const bool has_many = job.first_blocker > 0 && job.end_blocker - job.first_blocker > kFewBlockers;
    for (std::uint32_t i = job.first_blocker; i < job.end_blocker; ++i) {
      const std::uint32_t blocker = lists_[i];
      if (blockers_[blocker].box.overlaps(box) && !(has_many && is_clear_of(blockers_[blocker].outline, piece)))
        lists_.push_back(blocker);
    }
    const auto end = static_cast<std::uint32_t>(lists_.size());
    std::uint32_t next = job.end_blocker;
    while (next < end && !take_away(blockers_[lists_[next]], job.piece, next + 1, end)) ++next;
    if (next == end) return std::span(points_).subspan(job.piece.first);
  }
  return {};
}

/// Large blockers come first, as they settle most. Like ones are shuffled, which keeps the pieces few (Paterson and
/// Yao).
void Trimmer::gather(std::span<const Vec2> outline, const Facet& facet, const Facets& facets,
                     std::span<const std::uint32_t> candidates) {
  blockers_.clear();
  ranking_.clear();
  for (const std::uint32_t candidate : candidates) {
    const Facet& other = facets.list[candidate];
    const std::span<const Vec2> corners = facets.outline(candidate);
    if (other.polygon == facet.polygon || are_parted(outline, corners)) continue;
    const Ramp lead = other.nearness + facet.nearness * -1;
    double least = Box::kFar;
    double most = -Box::kFar;
    for (const Vec2& point : outline) {
      least = std::min(least, lead.at(point.x, point.y));
      most = std::max(most, lead.at(point.x, point.y));
    }
    const double slack = kHair * steepness(lead);
    if (most <= slack && (least < -slack || other.polygon < facet.polygon)) continue;

    const auto size = static_cast<float>(std::abs(cross(corners[1] - corners[0], corners[2] - corners[0])));
    const std::uint64_t smallness = ~std::bit_cast<std::uint32_t>(size) >> 23;
    ranking_.push_back(smallness << 55 | (mix_bits(candidate) >> 41) << 32 | blockers_.size());
    blockers_.push_back({PageBox::around(corners), corners, lead, least >= -slack});
  }
  std::ranges::sort(ranking_);
  lists_.clear();
  for (const std::uint64_t key : ranking_) lists_.push_back(static_cast<std::uint32_t>(key));
  points_.assign(outline.begin(), outline.end());
  jobs_.assign(1, {{0, static_cast<std::uint32_t>(outline.size())}, 0, static_cast<std::uint32_t>(lists_.size())});
}

/// Makes a job of each part of the piece that is left. If the blocker misses it, does nothing and returns false.
bool Trimmer::take_away(const Blocker& blocker, PolygonRun piece, std::uint32_t first_blocker,
                        std::uint32_t end_blocker) {
  const std::size_t jobs_before = jobs_.size();
  inside_ = std::span(points_).subspan(piece.first);
  if (split_by_edges(blocker.outline, true) && (blocker.leads_everywhere || split(blocker.lead, true))) {
    for (std::size_t i = jobs_before; i < jobs_.size(); ++i) jobs_[i] = {jobs_[i].piece, first_blocker, end_blocker};
    return true;
  }
  jobs_.resize(jobs_before);
  points_.resize(piece.first + piece.count);
  return false;
}

/// Leaves in `inside_` the part on the line's positive side, and returns whether there is one.
bool Trimmer::split(const Ramp& line, bool keeps_outside) {
  const double slack = kHair * steepness(line);
  double least = Box::kFar;
  double most = -Box::kFar;
  for (const Vec2& point : inside_) {
    const double value = line.at(point.x, point.y);
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (least >= -slack) return true;
  if (most <= slack) return false;

  // Every point is written, and counted only if it belongs, since which do cannot be foreseen. A corner that is nearly
  // on the line is still cut off: moving the cut to it would bend a long, thin piece.
  const std::size_t room = 2 * inside_.size() + 1;
  std::vector<Vec2>& halves = halves_[inside_.data() == halves_[0].data() ? 1 : 0];
  if (halves.size() < 2 * room) halves.resize(2 * room);
  Vec2* const kept = halves.data();
  Vec2* const lost = kept + room;
  std::size_t kept_count = 0;
  std::size_t lost_count = 0;
  Vec2 previous = inside_.back();
  double before = line.at(previous.x, previous.y);
  for (const Vec2& point : inside_) {
    const double value = line.at(point.x, point.y);
    const auto crosses = static_cast<std::size_t>(value * before < 0);
    kept[kept_count] = lost[lost_count] = previous + (point - previous) * (before / (before - value));
    kept[kept_count += crosses] = lost[lost_count += crosses] = point;
    kept_count += static_cast<std::size_t>(value >= 0);
    lost_count += static_cast<std::size_t>(value <= 0);
    previous = point;
    before = value;
  }
  inside_ = {kept, kept_count};
  if (!keeps_outside) return true;
  jobs_.push_back({{static_cast<std::uint32_t>(points_.size()), static_cast<std::uint32_t>(lost_count)}, 0, 0});
  for (std::size_t i = 0; i < lost_count; ++i) points_.push_back(lost[i]);
  return true;
}

bool Trimmer::split_by_edges(std::span<const Vec2> outline, bool keeps_outside) {
  Vec2 from = outline.back();
  for (const Vec2& to : outline) {
    if (!split(line_through(from, to), keeps_outside)) return false;
    from = to;
  }
  return true;
}

std::span<const Vec2> Trimmer::overlap(std::span<const Vec2> a, std::span<const Vec2> b) {
  if (are_parted(a, b)) return {};
  inside_ = a;
  if (!split_by_edges(b, false)) return {};
  return inside_;
}

std::array<std::span<const Vec2>, 2> Trimmer::halves(std::span<const Vec2> outline, const Ramp& line) {
  inside_ = outline;
  points_.clear();
  jobs_.clear();
  split(line, true);
  return {inside_, points_};
}

bool hides_all_of(const Facets& facets, std::uint32_t front, std::uint32_t back) {
  const std::span<const Vec2> outline = facets.outline(back);
  double least = Box::kFar;
  const auto measure = [&](const Ramp& line) {
    for (const Vec2& point : outline) least = std::min(least, line.at(point.x, point.y));
  };
  measure(facets.list[front].nearness + facets.list[back].nearness * -1);
  Vec2 from = facets.outline(front).back();
  for (const Vec2& to : facets.outline(front)) measure(line_through(std::exchange(from, to), to));
  return least > 0;
}

Shards shards_in_blocks(std::uint32_t count, const std::function<void(std::uint32_t, std::uint32_t, Shards&)>& add) {
  std::vector<Shards> blocks(block_count(count, kFacetsPerTask));
  parallel_blocks(count, kFacetsPerTask, [&](std::size_t begin, std::size_t end) {
    add(static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end), blocks[begin / kFacetsPerTask]);
  });
  Shards all;
  for (const Shards& block : blocks) {
    for (const Shards::Shard& shard : block.list) all.add(shard.owner, block.outline(shard));
  }
  return all;
}

Shards visible_shards(const Facets& facets, const Cover& cover, Progress& progress, double share) {
  if (facets.list.empty()) progress.advance(share);
  return shards_in_blocks(facets.size(), [&](std::uint32_t begin, std::uint32_t end, Shards& shards) {
    Trimmer trimmer;
    Heartbeat heartbeat(progress);
    std::vector<std::uint32_t> candidates;
    for (std::uint32_t i = begin; i < end; ++i) {
      cover.find_before(facets.boxes[i], candidates);
      heartbeat.step(candidates.size());
      trimmer.trim(facets.outline(i), facets.list[i], cover.facets, candidates, i, shards);
    }
    progress.advance(share * (end - begin) / facets.size());
  });
}

Stretch stretch_under(const Dash& dash, const Facets& facets, std::uint32_t facet, double reach, double side) {
  Stretch stretch;
  const Ramp& nearness = facets.list[facet].nearness;
  stretch.keep_positive(side * (nearness.at(dash.from.x, dash.from.y) - dash.from_nearness),
                        side * (nearness.at(dash.to.x, dash.to.y) - dash.to_nearness));
  const std::span<const Vec2> outline = facets.outline(facet);
  Vec2 from = outline.back();
  for (std::size_t i = 0; i < outline.size() && !stretch.empty(); from = outline[i++]) {
    if (from == outline[i]) continue;
    const Ramp line = line_through(from, outline[i]);
    const double slack = reach * steepness(line);
    stretch.keep_positive(line.at(dash.from.x, dash.from.y) + slack, line.at(dash.to.x, dash.to.y) + slack);
  }
  return stretch;
}

std::array<Stretch, 2> stretches_hidden(const Dash& dash, const Facets& facets, std::uint32_t facet, double reach) {
  constexpr double kRounding = 1e-8;
  const Stretch all = stretch_under(dash, facets, facet, reach);
  if (all.empty()) return {all, all};
  // A dash is deep behind the facet if that is by more than the facet's depth changes over a pixel.
  const double lift = steepness(facets.list[facet].nearness);
  const Stretch deep =
      stretch_under({dash.from, dash.to, dash.from_nearness + lift, dash.to_nearness + lift}, facets, facet, reach);
  return {deep == all ? Stretch{0, 0} : stretch_under(dash, facets, facet, kRounding), deep};
}

}  // namespace partita::draw
