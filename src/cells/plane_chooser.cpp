#include "cells/plane_chooser.h"

#include <cmath>
#include <cstdlib>

namespace partita {
namespace {

float tune(const char* name, float value) { const char* t = std::getenv(name); return t ? std::atof(t) : value; }
const std::size_t kMostCandidates = tune("CAND", 64);
const std::size_t kLargestSample = tune("SAMPLE", 512);
const float kOnPlane = tune("ON", 1);
const float kImbalance = tune("IMB", 0.05);
const float kSlant = tune("SLANT", 1);
const float kSlantN = tune("SLANTN", 0.0);
const float kAll = tune("ALL", 0);
const float kArea = tune("AREA", 0);

bool is_same_plane(const GridPlane& a, const GridPlane& b) {
  return std::abs(a.unit.offset) == std::abs(b.unit.offset) && (a.unit == b.unit || a.unit == b.unit.flipped());
}

}  // namespace

void PlaneChooser::propose(PolygonList parts) {
  candidates_.clear();
  const std::size_t tries = std::min(parts.size(), kMostCandidates);
  for (std::size_t i = 0; i < tries; ++i) {
    const Polygon* polygon = parts[i * parts.size() / tries].shape();
    const auto is_known = [&](const Polygon* other) { return is_same_plane(other->support(), polygon->support()); };
    if (std::ranges::none_of(candidates_, is_known)) candidates_.push_back(polygon);
  }
}

Splitter PlaneChooser::choose(PolygonList parts) {
  eligible_.clear();
  for (const PolygonPart part : parts) {
    if (!part.used()) eligible_.push_back(part);
  }
  const Mark mark = eligible_.empty() ? Mark::kDetail : Mark::kUnused;
  const PolygonList eligible = eligible_.empty() ? parts : PolygonList(eligible_);
  propose(eligible);

  const Polygon* best = candidates_[0];
  if (candidates_.size() > 1) {
    PolygonList judged = kAll > 0 ? parts : eligible;
    const std::size_t total = judged.size();
    if (judged.size() > kLargestSample) {
      drawn_.resize(kLargestSample);
      for (std::size_t i = 0; i < kLargestSample; ++i) drawn_[i] = judged[(2 * i + 1) * judged.size() / (2 * kLargestSample)];
      judged = drawn_;
    }
    sample_.load(judged, slack_);
    const float scale = static_cast<float>(total) / static_cast<float>(judged.size());
    float lowest = Boxf::kFar;
    for (std::size_t first = 0; first < candidates_.size(); first += PlaneBatch::kCapacity) {
      PlaneBatch batch;
      const std::size_t count = std::min(PlaneBatch::kCapacity, candidates_.size() - first);
      for (std::size_t lane = 0; lane < count; ++lane) sample_.add_to(batch, candidates_[first + lane]->support().unit);
      Tally tally;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      sample_.tally(batch, tally);
      for (std::size_t lane = 0; lane < count; ++lane) {
        const auto cuts = static_cast<float>(tally.cut[lane]);
        const auto on = static_cast<float>(tally.others_on_plane(lane, judged.size()));
        const auto imbalance = static_cast<float>(std::abs(tally.front[lane] - tally.back[lane]));
        const bool slanted = candidates_[first + lane]->support().axis() == GridPlane::kSlanted;
        float cost = scale * (cuts - kOnPlane * on + kImbalance * imbalance) + (slanted ? kSlant + kSlantN * total : 0);
        if (kArea > 0) cost -= kArea * std::log2(candidates_[first + lane]->area() + 1);
        if (cost < lowest) {
          lowest = cost;
          best = candidates_[first + lane];
        }
      }
    }
  }
  const auto place = std::ranges::find(parts, best, &PolygonPart::shape) - parts.begin();
  return {.plane = &best->support(), .part = static_cast<std::uint32_t>(place), .facing = mark};
}

}  // namespace partita
