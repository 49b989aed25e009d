#include "draw/vector/thicket.h"

#include "draw/vector/heartbeat.h"

namespace partita::draw {
namespace {

/// A sliver's length is at least this many times its mean width.
constexpr double kSliverAspect = 32;
/// Peeling a facet costs about as much as comparing it with this many.
constexpr double kPairsPerPeel = 50;
/// With more cuts than this, trimming is quicker, since it stops cutting what it knows to be hidden.
constexpr std::size_t kMostPeelCuts = 32;
/// In pixels: wider than the seams within a surface. A sliver that grew by a whole hair would reach far past its tip.
constexpr double kSeamWidth = kHair / 100;

}  // namespace

bool is_thicket(const Facets& facets, const Viewport& viewport) {
  double count = 0;
  double box_areas = 0;
  GridBox all;
  const auto area_of_box = [](const GridBox& box) { return (1.0 + box.size().x) * (1.0 + box.size().y); };
  for (std::uint32_t i = 0; i < facets.size(); ++i) {
    const GridPoint size = facets.boxes[i].size();
    const double span = std::max(size.x, size.y) / Viewport::kIndexStepsPerPixel;
    if (span < kSliverAspect || area_of(facets.outline(i)) * kSliverAspect > span * span) continue;
    ++count;
    box_areas += area_of_box(facets.boxes[i]);
    all.add(facets.boxes[i]);
  }
  return !viewport.goes_by_order() && count > 0 && count * box_areas / area_of_box(all) > kPairsPerPeel * facets.size();
}

Shards clear_thicket(Facets& facets, const Viewport& viewport, Progress& progress) {
  const Surfaces surfaces(facets, viewport);
  const PeelIndex index(facets, surfaces);
  Shards all = shards_in_blocks(facets.size(), [&](std::uint32_t begin, std::uint32_t end, Shards& shards) {
    Peeler peeler(index, viewport);
    Trimmer trimmer;
    Heartbeat heartbeat(progress);
    for (std::uint32_t i = begin; i < end; ++i) {
      heartbeat.step(kMostPeelCuts);
      if (peeler.start(i) > kMostPeelCuts) {
        const std::span<const std::uint32_t> blockers = peeler.blockers();
        heartbeat.step(blockers.size());
        trimmer.trim(facets.outline(i), facets.list[i], facets, blockers, i, shards);
        continue;
      }
      for (std::span<const Vec2> piece = peeler.next_piece(); !piece.empty(); piece = peeler.next_piece()) {
        if (peeler.in_front_of(piece).empty()) shards.add(i, piece);
      }
    }
  });
  Facets seen;
  std::uint32_t last = kNone;
  for (Shards::Shard& shard : all.list) {
    if (std::exchange(last, shard.owner) != shard.owner) seen.add(facets, shard.owner);
    shard.owner = seen.size() - 1;
  }
  facets = std::move(seen);
  return all;
}

std::span<const std::uint32_t> ThicketCover::bordering(const Dash& dash) {
  constexpr double kAllowance = 2 * kHair;
  const double size = length(dash.to - dash.from);
  const bool has_heading = size > kHair;
  const Vec2 heading = has_heading ? (dash.to - dash.from) * (1 / size) : Vec2{1, 0};
  const Ramp along{heading.x, heading.y, -dot(heading, dash.from)};
  const Ramp aside{-heading.y, heading.x, -cross(heading, dash.from)};
  const std::array sides{along + Ramp{0, 0, kAllowance}, along * -1 + Ramp{0, 0, size + kAllowance},
                         aside + Ramp{0, 0, kAllowance}, aside * -1 + Ramp{0, 0, kAllowance}};
  const auto plane_at = [&](double level, double lift) {
    const Ramp sloping = along * ((dash.to_nearness - dash.from_nearness) / std::max(size, kHair));
    return viewport_.lifted(has_heading ? sloping + Ramp{0, 0, dash.from_nearness} : Ramp{0, 0, level}, lift);
  };
  const Ramp behind = plane_at(std::min(dash.from_nearness, dash.to_nearness), -kWidestTie);
  const Ramp before = plane_at(std::max(dash.from_nearness, dash.to_nearness), kWidestTie);
  const PageBox box = PageBox::around(std::array{dash.from, dash.to}).grown(kAllowance);
  index_.of_facets.find({box, sides, behind, &before}, found_);
  index_.of_contours.find({box, sides, behind}, contours_);
  for (const std::uint32_t contour : contours_) found_.push_back(surfaces_.contour_facets[contour]);
  return found_;
}

std::span<const std::uint32_t> ThicketCover::over(const Dash& dash, double share) {
  const Dash spot = dash.part(share, share);
  index_.of_facets.find_at(spot.from, {0, 0, spot.from_nearness}, found_);
  std::erase_if(found_, [&](std::uint32_t i) {
    return std::ranges::all_of(stretches_hidden(spot, index_.facets, i, kSeamWidth), &Stretch::empty);
  });
  return found_;
}

}  // namespace partita::draw
