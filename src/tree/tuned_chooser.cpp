// The default strategy. It scores a few batches of planes on a sample of the list: planes of faces, and separators that
// run along an axis or through an edge. A plane costs the cuts that it makes now plus those expected below it.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "base/hash.h"
#include "geom/tally.h"
#include "tree/chooser.h"
#include "tree/split_cost.h"

namespace partita {
namespace {

constexpr std::size_t kBatch = PlaneBatch::kCapacity;

/// A list of n parts is judged on this many times sqrt(n) of them, so that a plane cuts about as many in any sample.
constexpr std::size_t kSampleFactor = 8;
/// Shorter lists get no separator.
constexpr std::size_t kFewestForSeparator = 6;
constexpr float kSeparatorCost = 0.5F;
/// Keeps the square of an area within a float's range.
constexpr float kShrink = 0x1p-30F;

/// Balance is worth little until a branch would outgrow this depth, at two levels for each halving still to come.
constexpr float kUsualDepth = 38;

/// Of a batch of separators. In a short list, a plane through three corners avoids a large share of the cuts.
std::size_t axis_candidates(std::size_t parts) { return parts >= 32 ? 9 : 3; }

float imbalance_cost(std::size_t parts, std::uint32_t depth) {
  const float lateness = static_cast<float>(depth + 2 * std::bit_width(parts)) - kUsualDepth;
  return 0.05F + std::max(lateness, 0.0F) / 32;
}

class TunedChooser final : public Chooser {
 public:
  TunedChooser(double slack, bool lists_hold_used_parts)
      : slack_(slack), lists_hold_used_parts_(lists_hold_used_parts) {}

  Splitter choose(PolygonList parts, std::uint32_t depth, Arena& arena) override {
    random_ = Random(std::uint64_t{parts[0]->face()} << 32 ^ parts.size() << 8 ^ depth);
    const std::size_t count = draw_sample(parts);
    sample_.load(polygons_, slack_);
    CostModel model{static_cast<float>(count) / static_cast<float>(polygons_.size()), imbalance_cost(count, depth)};

    propose_faces();
    sample_.tally(batch_, tally_);
    Cheapest best = cheapest(tally_, batch_.size, model);
    const bool rough = correct_for_roughness(best.lane);
    if (rough) best = cheapest(tally_, batch_.size, model);
    const std::size_t face = faces_[best.lane];
    Splitter splitter = splitter_from(parts, polygons_.data() == parts.data() ? face : indices_[face], batch_.size);
    if (count < kFewestForSeparator || (count <= kBatch && tally_.cut[best.lane] == 0)) return splitter;

    // Three corners of walls, or of a flat surface, give no useful plane.
    propose_separators(polygons_[0]->is_wall() || rough ? kBatch : axis_candidates(count));
    sample_.tally(batch_, tally_);
    splitter.candidates += kBatch;
    model.separator = kSeparatorCost;
    const Cheapest separator = cheapest(tally_, kBatch, model);
    const auto plane = separator.cost < best.cost ? exact_plane(recipes_[separator.lane]) : std::nullopt;
    return plane ? Splitter{.plane = arena.keep(*plane), .candidates = splitter.candidates} : splitter;
  }

 private:
  /// A corner of the sample: four times a polygon's index, plus one of its first four corners.
  using CornerId = std::uint32_t;

  /// A separator through a corner, across an axis; or else through three corners.
  struct Recipe {
    static constexpr int kSlanted = -1;
    int axis;
    std::array<CornerId, 3> corners;
  };

  std::uint32_t random_below(std::size_t count) { return random_.below(static_cast<std::uint32_t>(count)); }

  /// Returns how many unused parts the sample stands for.
  std::size_t draw_sample(PolygonList parts) {
    std::size_t count = parts.size();
    if (lists_hold_used_parts_) {
      list_unused(parts, indices_);
      count = indices_.size();
    }
    const std::size_t size =
        std::min(count, static_cast<std::size_t>(kSampleFactor * std::sqrt(static_cast<float>(count))));
    if (size == parts.size()) {
      polygons_ = parts;
      return count;
    }

    // One from each equal stretch of the list.
    indices_.resize(std::max(size, indices_.size()));
    drawn_.resize(size);
    const std::uint64_t stride = (std::uint64_t{count} << 16) / size;
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint64_t start = i * stride >> 16;
      const auto pick = static_cast<std::uint32_t>(start + random_below(((i + 1) * stride >> 16) - start));
      indices_[i] = lists_hold_used_parts_ ? indices_[pick] : pick;
      drawn_[i] = parts[indices_[i]];
      drawn_[i]->prefetch();
    }
    polygons_ = drawn_;
    return count;
  }

  /// The largest face of each stretch of the sample: a large face that waits is cut again and again.
  void propose_faces() {
    const std::size_t size = polygons_.size();
    batch_.size = 0;
    for (std::size_t lane = 0; lane < std::min(size, kBatch); ++lane) {
      faces_[lane] = size <= kBatch ? lane : largest_between(lane * size / kBatch, (lane + 1) * size / kBatch);
      sample_.add_to(batch_, polygons_[faces_[lane]]->support().unit);
    }
  }

  [[nodiscard]] std::size_t largest_between(std::size_t begin, std::size_t end) const {
    // A float that is not negative sorts as its bits do, so one integer can carry a size and an index.
    std::uint64_t largest = 0;
    for (std::size_t i = begin; i < end; ++i) {
      const PolygonSample::Block& block = sample_.first_block(i);
      const Vec3f area = cross(block.corner(2) - block.corner(0), block.corner(3) - block.corner(1)) * kShrink;
      largest = std::max(largest, std::uint64_t{std::bit_cast<std::uint32_t>(dot(area, area))} << 32 | i);
    }
    return static_cast<std::uint32_t>(largest);
  }

  /// Replaces a face's counts by exact ones, and returns how many more cuts that shows.
  std::int32_t recount(std::size_t lane) {
    sides_.resize(polygons_.size());
    classify(polygons_, polygons_[faces_[lane]]->support(), 0, sides_);
    const auto count = [&](Side side) { return static_cast<std::int32_t>(std::ranges::count(sides_, side)); };
    const std::int32_t estimated_cuts = std::exchange(tally_.cut[lane], count(Side::kSpanning));
    tally_.front[lane] = count(Side::kFront);
    tally_.back[lane] = count(Side::kBack);
    return tally_.cut[lane] - estimated_cuts;
  }

  /// Snapping roughens a slanted flat surface: floats see its faces as coplanar, but an exact tree cuts them. If that
  /// is why the best face looked cheap, this corrects the whole tally.
  bool correct_for_roughness(std::size_t best_lane) {
    if (slack_ > 0 || tally_.others_on_plane(best_lane, sample_.size()) <= 0 || recount(best_lane) <= 0) return false;
    for (std::size_t lane = 0; lane < batch_.size; ++lane) {
      if (lane == best_lane || tally_.others_on_plane(lane, sample_.size()) <= 0) continue;
      if (polygons_.size() <= kBatch) {
        recount(lane);
      } else {
        tally_.cut[lane] += tally_.others_on_plane(lane, sample_.size());
      }
    }
    return true;
  }

  [[nodiscard]] Vec3f corner(CornerId id) const { return sample_.first_block(id / 4).corner(id % 4); }

  void propose_separators(std::size_t across_axes) {
    batch_.size = 0;
    const std::size_t corners = 4 * polygons_.size();
    int axis = dominant_axis(sample_.box().size());
    const int last_axis = polygons_[0]->is_wall() ? 1 : 2;
    for (std::size_t lane = 0; lane < across_axes; ++lane, axis = axis == last_axis ? 0 : axis + 1) {
      recipes_[lane] = {axis, {random_below(corners)}};
      Vec3f normal;
      normal[axis] = 1;
      batch_.add(normal, corner(recipes_[lane].corners[0])[axis]);
    }
    for (std::size_t lane = across_axes; lane < kBatch; ++lane) {
      const std::uint32_t edge = random_below(3 * polygons_.size());
      const CornerId start = edge / 3 * 4 + edge % 3;
      const CornerId end = edge % 3 == 2 ? start - 2 : start + 1;
      recipes_[lane] = {Recipe::kSlanted, {start, end, random_below(corners)}};
      const Vec3f a = corner(start);
      const Vec3f normal = normalized(cross(corner(end) - a, corner(recipes_[lane].corners[2]) - a) * kShrink);
      batch_.add(normal, dot(normal, a));
    }
  }

  [[nodiscard]] std::optional<GridPlane> exact_plane(const Recipe& recipe) const {
    const auto point = [&](std::size_t i) {
      return round_to_integers(polygons_[recipe.corners[i] / 4]->position(recipe.corners[i] % 4));
    };
    if (recipe.axis != Recipe::kSlanted) return GridPlane::across_axis(recipe.axis, point(0)[recipe.axis]);
    const GridVector normal = triangle_normal(point(0), point(1), point(2));
    if (normal == GridVector{}) return std::nullopt;
    return GridPlane(PlaneEquation::through(point(0), normal));
  }

  double slack_;
  bool lists_hold_used_parts_;
  Random random_{0};
  PolygonList polygons_;
  std::vector<PolygonPart> drawn_;
  std::vector<std::uint32_t> indices_;  // Of `drawn_`, in the node's list.
  std::vector<Side> sides_;
  PolygonSample sample_;
  PlaneBatch batch_;
  Tally tally_{};
  std::array<std::size_t, kBatch> faces_{};
  std::array<Recipe, kBatch> recipes_{};
};

}  // namespace

std::unique_ptr<Chooser> make_tuned_chooser(double slack, bool lists_hold_used_parts) {
  return std::make_unique<TunedChooser>(slack, lists_hold_used_parts);
}

}  // namespace partita
