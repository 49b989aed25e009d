#include "draw/vector/cover.h"

#include <bit>

#include "base/hash.h"
#include "base/parallel.h"

namespace partita::draw {
namespace {

constexpr std::size_t kFacetsPerTask = 2048;

/// Positive to the left.
Ramp line_through(Vec2 from, Vec2 to) { return {from.y - to.y, to.x - from.x, cross(from, to - from)}; }

/// About what a line's value changes by over one pixel.
double steepness(const Ramp& line) { return std::abs(line.per_x) + std::abs(line.per_y); }

/// Whether some edge of `a` has all of `b` outside it, but for a hair.
bool has_parting_edge(std::span<const Vec2> a, std::span<const Vec2> b) {
  Vec2 from = a.back();
  for (const Vec2& to : a) {
    const Vec2 edge = to - from;
    double deepest = -Box::kFar;
    for (const Vec2& point : b) deepest = std::max(deepest, cross(edge, point - from));
    if (deepest < kHair * (std::abs(edge.x) + std::abs(edge.y))) return true;
    from = to;
  }
  return false;
}

}  // namespace

void Shards::add(std::uint32_t owner, std::span<const Vec2> corners) {
  list.push_back({owner, {static_cast<std::uint32_t>(points.size()), static_cast<std::uint32_t>(corners.size())}});
  points.insert(points.end(), corners.begin(), corners.end());
}

bool Trimmer::trim(std::span<const Vec2> outline, const Facet& facet, const Facets& facets,
                   std::span<const std::uint32_t> candidates, std::uint32_t owner, Shards& shards) {
  gather(outline, facet, facets, candidates);
  bool is_whole = true;
  points_.assign(outline.begin(), outline.end());
  jobs_.push_back({{0, static_cast<std::uint32_t>(outline.size())}, 0, static_cast<std::uint32_t>(lists_.size())});
  while (!jobs_.empty()) {
    const Job job = jobs_.back();
    jobs_.pop_back();
    points_.resize(job.piece.first + job.piece.count);
    lists_.resize(job.end_blocker);
    const PageBox box = PageBox::around(std::span(points_).subspan(job.piece.first));
    for (std::uint32_t i = job.first_blocker; i < job.end_blocker; ++i) {
      if (const std::uint32_t blocker = lists_[i]; blockers_[blocker].box.overlaps(box)) lists_.push_back(blocker);
    }
    const auto end = static_cast<std::uint32_t>(lists_.size());
    std::uint32_t next = job.end_blocker;
    while (next < end && !take_away(blockers_[lists_[next]], job.piece, next + 1, end)) ++next;
    if (next == end) shards.add(owner, std::span(points_).subspan(job.piece.first));
    is_whole = is_whole && next == end;
  }
  return is_whole;
}

/// Large blockers come first, as they settle most. Like ones are shuffled, which keeps the pieces few (Paterson and
/// Yao).
void Trimmer::gather(std::span<const Vec2> outline, const Facet& facet, const Facets& facets,
                     std::span<const std::uint32_t> candidates) {
  blockers_.clear();
  ranking_.clear();
  for (const std::uint32_t candidate : candidates) {
    const Facet& other = facets.list[candidate];
    if (other.polygon == facet.polygon) continue;
    const Ramp lead = other.nearness + facet.nearness * -1;
    double least = Box::kFar;
    double most = -Box::kFar;
    for (const Vec2& point : outline) {
      least = std::min(least, lead.at(point.x, point.y));
      most = std::max(most, lead.at(point.x, point.y));
    }
    const double slack = kHair * steepness(lead);
    if (most <= slack && (least < -slack || other.polygon < facet.polygon)) continue;
    const std::span<const Vec2> corners = facets.outline(candidate);
    if (has_parting_edge(corners, outline) || has_parting_edge(outline, corners)) continue;

    const auto size = static_cast<float>(std::abs(cross(corners[1] - corners[0], corners[2] - corners[0])));
    const std::uint64_t smallness = ~std::bit_cast<std::uint32_t>(size) >> 23;
    ranking_.push_back(smallness << 55 | (mix_bits(candidate) >> 41) << 32 | blockers_.size());
    blockers_.push_back({PageBox::around(corners), corners, lead, least >= -slack});
  }
  std::ranges::sort(ranking_);
  lists_.clear();
  for (const std::uint64_t key : ranking_) lists_.push_back(static_cast<std::uint32_t>(key));
}

/// Makes a job of each part of the piece that is left. If the blocker misses it, does nothing and returns false.
bool Trimmer::take_away(const Blocker& blocker, PolygonRun piece, std::uint32_t first_blocker,
                        std::uint32_t end_blocker) {
  const std::size_t jobs_before = jobs_.size();
  inside_.assign(points_.begin() + piece.first, points_.end());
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
    least = std::min(least, line.at(point.x, point.y));
    most = std::max(most, line.at(point.x, point.y));
  }
  if (least >= -slack) return true;
  if (most <= slack) return false;

  const auto first = static_cast<std::uint32_t>(points_.size());
  next_inside_.clear();
  Vec2 previous = inside_.back();
  double before = line.at(previous.x, previous.y);
  for (const Vec2& point : inside_) {
    const double value = line.at(point.x, point.y);
    // A corner that is nearly on the line is still cut off: moving the cut to it would bend a long, thin piece.
    if ((value > 0 && before < 0) || (value < 0 && before > 0)) {
      const Vec2 crossing = previous + (point - previous) * (before / (before - value));
      next_inside_.push_back(crossing);
      if (keeps_outside) points_.push_back(crossing);
    }
    if (value >= 0) next_inside_.push_back(point);
    if (value <= 0 && keeps_outside) points_.push_back(point);
    previous = point;
    before = value;
  }
  inside_.swap(next_inside_);
  if (keeps_outside) jobs_.push_back({{first, static_cast<std::uint32_t>(points_.size()) - first}, 0, 0});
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
  if (has_parting_edge(a, b) || has_parting_edge(b, a)) return {};
  inside_.assign(a.begin(), a.end());
  if (!split_by_edges(b, false)) return {};
  return inside_;
}

Shards visible_shards(const Facets& facets, const Cover& cover) {
  std::vector<Shards> blocks(block_count(facets.size(), kFacetsPerTask));
  parallel_blocks(facets.size(), kFacetsPerTask, [&](std::size_t begin, std::size_t end) {
    Trimmer trimmer;
    std::vector<std::uint32_t> candidates;
    for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) {
      GridBox before = facets.boxes[i];
      before.min.z = 0;
      cover.index.find(before, candidates);
      trimmer.trim(facets.outline(i), facets.list[i], cover.facets, candidates, i, blocks[begin / kFacetsPerTask]);
    }
  });
  Shards all;
  for (const Shards& block : blocks) {
    for (const Shards::Shard& shard : block.list) all.add(shard.owner, block.outline(shard));
  }
  return all;
}

Stretch stretch_under(const Dash& dash, const Facets& facets, std::uint32_t facet, double reach, double side) {
  Stretch stretch;
  const auto keep_positive = [&](double at_start, double at_end) {
    if (at_start <= 0 && at_end <= 0) stretch.end = -1;
    if (at_start < 0 && at_end > 0) stretch.begin = std::max(stretch.begin, at_start / (at_start - at_end));
    if (at_start > 0 && at_end < 0) stretch.end = std::min(stretch.end, at_start / (at_start - at_end));
  };
  const Ramp& nearness = facets.list[facet].nearness;
  keep_positive(side * (nearness.at(dash.from.x, dash.from.y) - dash.from_nearness),
                side * (nearness.at(dash.to.x, dash.to.y) - dash.to_nearness));
  const std::span<const Vec2> outline = facets.outline(facet);
  Vec2 from = outline.back();
  for (std::size_t i = 0; i < outline.size() && !stretch.empty(); from = outline[i++]) {
    if (from == outline[i]) continue;
    const Ramp line = line_through(from, outline[i]);
    const double slack = reach * steepness(line);
    keep_positive(line.at(dash.from.x, dash.from.y) + slack, line.at(dash.to.x, dash.to.y) + slack);
  }
  return stretch;
}

}  // namespace partita::draw
