#include "draw/vector/peeler.h"

#include <utility>

#include "base/hash.h"

namespace partita::draw {
namespace {

/// In pixels: a facet that only touches another, as those of a fan all do, is not over it.
constexpr double kTouch = 1e-7;
/// In pixels: where two surfaces cross steeply, the lifts leave gaps in the line that are far shorter than this.
constexpr double kShortestLevelEdge = 0.02;

Ramp in_pixels(const Ramp& line) {
  const double slope = length(Vec2{line.per_x, line.per_y});
  return slope > 0 ? line * (1 / slope) : Ramp{0, 0, 1};
}

}  // namespace

std::size_t Peeler::start(std::uint32_t facet) {
  facet_ = facet;
  const std::span<const Vec2> outline = facets_.outline(facet);
  sides_.clear();
  Vec2 from = outline.back();
  for (const Vec2& to : outline)
    sides_.push_back(in_pixels(line_through(std::exchange(from, to), to)) + Ramp{0, 0, -kTouch});
  behind_ = viewport_.lifted(facets_.list[facet].nearness, -kWidestTie);
  before_ = viewport_.lifted(facets_.list[facet].nearness, kWidestTie);

  cuts_.clear();
  const PageBox box = PageBox::around(outline);
  index_.of_contours.find({box, sides_, behind_}, found_);
  for (const std::uint32_t contour : found_) {
    const std::span<const Vec2> ends = index_.contours.outline(contour);
    Stretch kept;
    kept.keep_positive(index_.contours.list[contour].nearness + behind_ * -1, ends[0], ends[1]);
    add_cut(ends[0], ends[1], line_through(ends[0], ends[1]), kept);
  }
  index_.of_facets.find({box, sides_, behind_, &before_}, found_);
  for (const std::uint32_t other : found_) {
    if (other != facet) add_crossing_of(other);
  }
  // Shuffled, they make few pieces (Paterson and Yao).
  for (std::size_t i = 1; i < cuts_.size(); ++i) std::swap(cuts_[i], cuts_[mix_bits(i) % (i + 1)]);
  points_.assign(outline.begin(), outline.end());
  jobs_.assign(1, {{0, static_cast<std::uint32_t>(outline.size())}, 0, static_cast<std::uint32_t>(cuts_.size())});
  return cuts_.size();
}

void Peeler::add_crossing_of(std::uint32_t other) {
  const Facet& facet = facets_.list[other];
  const std::span<const Vec2> outline = facets_.outline(other);
  const Ramp lead = facet.nearness + facets_.list[facet_].nearness * -1;
  const Ramp is_not_behind = facet.nearness + behind_ * -1;
  const Ramp is_not_before = before_ + facet.nearness * -1;
  std::array<Vec2, 2> crossings;
  std::size_t crossing_count = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 from = outline[i];
    const Vec2 to = outline[i + 1 < outline.size() ? i + 1 : 0];
    const double at_start = lead.at(from.x, from.y);
    const double at_end = lead.at(to.x, to.y);
    if ((at_start > 0) != (at_end > 0))
      crossings[crossing_count++ % 2] = from + (to - from) * (at_start / (at_start - at_end));

    // Any edge counts where it lies in this facet's plane, since its two facets may be lifted to either side.
    Stretch level;
    level.keep_positive(is_not_behind, from, to);
    level.keep_positive(is_not_before, from, to);
    if (!level.empty() && (level.end - level.begin) * length(to - from) > kShortestLevelEdge)
      add_cut(from, to, line_through(from, to), level);
  }
  if (crossing_count >= 2) add_cut(crossings[0], crossings[1], lead, {});
}

void Peeler::add_cut(Vec2 from, Vec2 to, const Ramp& line, Stretch kept) {
  for (const Ramp& side : sides_) kept.keep_positive(side, from, to);
  if (!kept.empty()) cuts_.push_back({from + (to - from) * kept.begin, from + (to - from) * kept.end, in_pixels(line)});
}

std::span<const Vec2> Peeler::next_piece() {
  while (!jobs_.empty()) {
    const Job job = jobs_.back();
    jobs_.pop_back();
    points_.resize(job.piece.first + job.piece.count);
    cuts_.resize(job.end_cut);
    const std::span<const Vec2> piece = std::span(points_).subspan(job.piece.first);
    std::uint32_t next = job.first_cut;
    std::array<std::span<const Vec2>, 2> halves;
    while (next < job.end_cut && halves[1].empty()) halves = trimmer_.halves(piece, cuts_[next++].line);
    if (halves[1].empty()) return piece;
    const Ramp line = cuts_[next - 1].line;
    add_job(halves[0], next, job.end_cut, line);
    add_job(halves[1], next, job.end_cut, line * -1);
  }
  return {};
}

/// The job gets what lies on the positive side of those cuts.
void Peeler::add_job(std::span<const Vec2> piece, std::uint32_t first_cut, std::uint32_t end_cut, const Ramp& side) {
  Job job{{static_cast<std::uint32_t>(points_.size()), static_cast<std::uint32_t>(piece.size())},
          static_cast<std::uint32_t>(cuts_.size()),
          0};
  points_.insert(points_.end(), piece.begin(), piece.end());
  for (std::uint32_t i = first_cut; i < end_cut; ++i) {
    const Cut cut = cuts_[i];
    Stretch kept;
    kept.keep_positive(side + Ramp{0, 0, -kTouch}, cut.from, cut.to);
    const Vec2 along = cut.to - cut.from;
    if (!kept.empty()) cuts_.push_back({cut.from + along * kept.begin, cut.from + along * kept.end, cut.line});
  }
  job.end_cut = static_cast<std::uint32_t>(cuts_.size());
  jobs_.push_back(job);
}

std::span<const std::uint32_t> Peeler::in_front_of(std::span<const Vec2> piece) {
  // Near the middle, but off it: in a symmetrical figure that is often on an edge of other facets.
  Vec2 sum;
  double total = 0;
  double weight = 1;
  for (const Vec2& corner : piece) {
    weight = weight * 1.0837 - (weight > 1.3 ? 0.4121 : 0);
    sum = sum + corner * weight;
    total += weight;
  }
  const Vec2 place = sum * (1 / total);
  index_.of_facets.find_at(place, behind_, found_);
  std::erase_if(found_, [&](std::uint32_t other) {
    if (other == facet_ || !holds(facets_.outline(other), place)) return true;
    const double lead = (facets_.list[other].nearness + facets_.list[facet_].nearness * -1).at(place.x, place.y);
    return lead < 0 || (lead == 0 && facets_.list[other].polygon < facets_.list[facet_].polygon);
  });
  return found_;
}

std::span<const std::uint32_t> Peeler::blockers() {
  index_.of_facets.find({PageBox::around(facets_.outline(facet_)), sides_, behind_}, found_);
  return found_;
}

}  // namespace partita::draw
