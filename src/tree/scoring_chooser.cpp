// The classic strategies: the first face, or the face with the best dry run.
#include <cstdlib>
#include <limits>

#include "geom/tally.h"
#include "tree/chooser.h"

namespace partita {
namespace {

class FirstChooser final : public Chooser {
 public:
  Splitter choose(PolygonList parts, std::uint32_t /*depth*/, Arena& /*arena*/) override { return first_unused(parts); }
};

class ScoringChooser final : public Chooser {
 public:
  ScoringChooser(Weights weights, std::uint32_t max_candidates, double slack)
      : weights_(weights), max_candidates_(max_candidates), slack_(slack) {}

  Splitter choose(PolygonList parts, std::uint32_t /*depth*/, Arena& /*arena*/) override {
    list_candidates(parts);
    sample_.load(parts, slack_);
    const bool zero_is_best = weights_.balance >= 0 && weights_.cuts >= 0 && weights_.coplanar >= 0;
    std::size_t best = candidates_[0];
    double best_score = std::numeric_limits<double>::infinity();
    for (std::size_t next = 0; next < candidates_.size() && !(zero_is_best && best_score == 0);) {
      PlaneBatch batch;
      const std::size_t first = next;
      for (; next < candidates_.size() && batch.size < PlaneBatch::kCapacity; ++next) {
        sample_.add_to(batch, parts[candidates_[next]]->support().unit);
      }
      sample_.tally(batch, tally_);
      for (std::size_t lane = 0; lane < batch.size; ++lane) {
        if (score_of(lane) >= best_score) continue;
        best_score = score_of(lane);
        best = candidates_[first + lane];
      }
    }
    return splitter_from(parts, best, candidates_.size());
  }

 private:
  void list_candidates(PolygonList parts) {
    list_unused(parts, candidates_);
    const std::size_t unused = candidates_.size();
    if (max_candidates_ == 0 || unused <= max_candidates_) return;
    for (std::size_t i = 0; i < max_candidates_; ++i) candidates_[i] = candidates_[i * unused / max_candidates_];
    candidates_.resize(max_candidates_);
  }

  [[nodiscard]] double score_of(std::size_t lane) const {
    return weights_.balance * std::abs(tally_.front[lane] - tally_.back[lane]) + weights_.cuts * tally_.cut[lane] +
           weights_.coplanar * tally_.others_on_plane(lane, sample_.size());
  }

  Weights weights_;
  std::uint32_t max_candidates_;
  double slack_;
  std::vector<std::uint32_t> candidates_;
  PolygonSample sample_;
  Tally tally_{};
};

}  // namespace

std::unique_ptr<Chooser> make_first_chooser() { return std::make_unique<FirstChooser>(); }

std::unique_ptr<Chooser> make_scoring_chooser(Weights weights, std::uint32_t max_candidates, double slack) {
  return std::make_unique<ScoringChooser>(weights, max_candidates, slack);
}

}  // namespace partita
