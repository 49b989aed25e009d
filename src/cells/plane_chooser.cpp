#include "cells/plane_chooser.h"

#include <cmath>

namespace partita {
namespace {

constexpr std::size_t kMostCandidates = 64;
constexpr std::size_t kLargestSample = 512;

/// In cuts. Balance matters little, except in long lists, where it keeps the depth and the time down.
float cost_of_plane(const Polygon& source, float cuts, float coplanar, float imbalance) {
  const float slant = source.support().axis() == GridPlane::kSlanted ? 0.3F : 0;
  // A large face that waits is cut again and again.
  const auto size = static_cast<float>(std::ilogb(source.area() + 1));
  return cuts - 0.2F * coplanar - 0.5F * std::sqrt(coplanar) + 0.02F * imbalance + slant - 0.15F * size;
}

}  // namespace

void PlaneChooser::propose(PolygonList parts) {
  candidates_.clear();
  keys_.clear();
  const std::size_t tries = std::min(parts.size(), kMostCandidates);
  for (std::size_t i = 0; i < tries; ++i) {
    const Polygon* polygon = parts[tries == parts.size() ? i : i * parts.size() / kMostCandidates].shape();
    // One number tells planes apart well enough: the distance to some odd point.
    const double key = std::abs(polygon->support().unit.distance({0.1234567, 0.3456789, 0.7654321}));
    if (std::ranges::find(keys_, key) != keys_.end()) continue;
    keys_.push_back(key);
    candidates_.push_back(polygon);
  }
}

const Polygon* PlaneChooser::cheapest_candidate(PolygonList parts) {
  PolygonList judged = parts;
  if (parts.size() > kLargestSample) {
    drawn_.resize(kLargestSample);
    for (std::size_t i = 0; i < kLargestSample; ++i)
      drawn_[i] = parts[(2 * i + 1) * parts.size() / (2 * kLargestSample)];
    judged = drawn_;
  }
  sample_.load(judged, slack_);
  const float weight = static_cast<float>(parts.size()) / static_cast<float>(judged.size());
  const auto scaled = [&](std::int32_t count) { return weight * static_cast<float>(std::max(count, 0)); };

  const Polygon* best = candidates_[0];
  float lowest = Boxf::kFar;
  for (std::size_t first = 0; first < candidates_.size(); first += PlaneBatch::kCapacity) {
    const auto batched =
        std::span(candidates_).subspan(first, std::min(PlaneBatch::kCapacity, candidates_.size() - first));
    PlaneBatch batch;
    for (const Polygon* candidate : batched) sample_.add_to(batch, candidate->support().unit);
    Tally tally;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    sample_.tally(batch, tally);
    for (std::size_t lane = 0; lane < batched.size(); ++lane) {
      const float cost =
          cost_of_plane(*batched[lane], scaled(tally.cut[lane]), scaled(tally.others_on_plane(lane, judged.size())),
                        scaled(std::abs(tally.front[lane] - tally.back[lane])));
      if (cost >= lowest) continue;
      lowest = cost;
      best = batched[lane];
    }
  }
  return best;
}

Splitter PlaneChooser::choose(PolygonList parts) {
  structural_.clear();
  for (const PolygonPart part : parts) {
    if (part.mark() != Mark::kDetail) structural_.push_back(part);
  }
  propose(structural_.empty() ? parts : PolygonList(structural_));
  const Polygon* best = candidates_.size() == 1 ? candidates_[0] : cheapest_candidate(parts);
  return {.plane = &best->support(), .facing = structural_.empty() ? Mark::kDetail : Mark::kUnused};
}

}  // namespace partita
