// The voxels of one clearing share their screens, which are chosen greedily to stop the most of some random rays.
#include "cells/screens.h"

#include <bitset>
#include <limits>

#include "base/hash.h"
#include "base/item_lists.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "cells/plane_rims.h"
#include "cells/voxels.h"
#include "partita/runtime/ray.h"

namespace partita {
namespace {

using Voxels = std::span<const std::uint32_t>;

constexpr std::size_t kMostTrialRays = 256;

std::size_t trial_ray_count(Voxels voxels) { return std::min(16 + 8 * voxels.size(), kMostTrialRays); }

/// `ray` is in the tree's coordinates.
bool goes_through(const Ray& ray, const Box& rectangle, int flat) {
  const Vec3 motion = ray.to - ray.from;
  const double fraction = (rectangle.min[flat] - ray.from[flat]) / motion[flat];
  Vec3 point = ray.from + motion * fraction;
  point[flat] = rectangle.min[flat];
  return fraction > 0 && fraction < 1 && rectangle.holds({point, point});
}

class ScreenChooser {
 public:
  ScreenChooser(const TreeView& tree, Voxels open_voxels)
      : tree_(tree), info_(tree.index.info[0]), open_voxels_(open_voxels), rims_(tree, info_.margin) {}

  [[nodiscard]] Screens screens_for(Voxels voxels) const {
    const std::vector<Ray> rays = trial_rays(voxels);
    std::vector<Candidate> candidates = candidates_for(rays);
    Screens screens{};
    std::array<std::size_t, 3> counts{};
    std::bitset<kMostTrialRays> stopped;
    const auto gain = [&](const Candidate& candidate) {
      return counts[static_cast<std::size_t>(candidate.flat)] < 4 ? (candidate.stops & ~stopped).count() : 0;
    };
    while (!candidates.empty()) {
      const Candidate& best = *std::ranges::max_element(candidates, {}, gain);
      if (gain(best) == 0) break;
      stopped |= best.stops;
      FourScreens& four = screens[static_cast<std::size_t>(best.flat)];
      const std::size_t lane = counts[static_cast<std::size_t>(best.flat)]++;
      four.place[lane] = static_cast<float>(best.rectangle.min[best.flat]);
      for (std::size_t way = 0; way < 2; ++way) {
        const int axis = (best.flat + 1 + static_cast<int>(way)) % 3;
        four.middle[way][lane] = static_cast<float>(best.rectangle.center()[axis]);
        four.half_size[way][lane] = static_cast<float>(best.rectangle.size()[axis] / 2);
      }
    }
    return screens;
  }

 private:
  struct Candidate {
    Box rectangle;
    int flat;
    std::bitset<kMostTrialRays> stops;
  };

  /// Half are lines of sight to anywhere open, and half go on for good in any direction.
  [[nodiscard]] std::vector<Ray> trial_rays(Voxels voxels) const {
    Random random(voxels[0]);
    const auto share = [&] { return (random.below(1024) + 0.5) / 1024; };
    const auto point_in = [&](Voxels some) {
      const VoxelPlace place =
          place_of_voxel(info_.voxel_counts, some[random.below(static_cast<std::uint32_t>(some.size()))]);
      const Box box = box_of_voxels(info_, place, place + VoxelPlace{1, 1, 1});
      return box.min + Vec3{box.size().x * share(), box.size().y * share(), box.size().z * share()};
    };
    const double far = length(info_.bounds.as<double>().size());
    std::vector<Ray> rays(trial_ray_count(voxels));
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const Vec3 from = point_in(voxels);
      rays[i] = {from, i % 2 == 0 ? point_in(open_voxels_)
                                  : from + normalized(Vec3{share() - 0.5, share() - 0.5, share() - 0.5}) * far};
    }
    return rays;
  }

  /// One round the first hit of each ray that no earlier one stops.
  [[nodiscard]] std::vector<Candidate> candidates_for(std::span<const Ray> rays) const {
    // In a vast level, a larger rectangle would have too many rims to look at.
    const double reach = 48 / info_.voxels_per_unit.x;
    std::vector<Candidate> candidates;
    std::bitset<kMostTrialRays> stopped;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      if (stopped[i]) continue;
      const Hit hit = cast_ray(tree_, {rays[i].from + tree_.info.origin, rays[i].to + tree_.info.origin});
      if (hit.kind != HitKind::kHit) continue;
      const std::optional<Box> rectangle = rims_.rectangle_round(hit.fragment, hit.point_on(rays[i]), reach);
      if (!rectangle) continue;
      Candidate& added = candidates.emplace_back(Candidate{*rectangle, dominant_axis(hit.normal), {}});
      for (std::size_t other = 0; other < rays.size(); ++other)
        added.stops[other] = goes_through(rays[other], added.rectangle, added.flat);
      stopped |= added.stops;
    }
    return candidates;
  }

  const TreeView& tree_;
  const IndexInfo& info_;
  Voxels open_voxels_;
  PlaneRims rims_;
};

/// As many as a budget of rays allows. Without one, a hall full of small things would take most of the index's time.
std::vector<Voxels> largest_groups(const ItemLists& voxels_in, const TreeView& tree) {
  std::vector<Voxels> groups;
  for (std::size_t cell = 0; cell < tree.index.sides.size(); ++cell) {
    if (!voxels_in[cell].empty()) groups.push_back(voxels_in[cell]);
  }
  std::ranges::stable_sort(groups, std::greater(), &Voxels::size);
  groups.resize(std::min<std::size_t>(groups.size(), std::numeric_limits<std::uint16_t>::max()));
  const std::size_t budget = (1 << 16) + tree.fragments.size();
  std::size_t count = 0;
  for (std::size_t rays = 0; count < groups.size() && rays < budget; ++count) rays += trial_ray_count(groups[count]);
  groups.resize(count);
  return groups;
}

}  // namespace

VoxelScreens choose_screens(const TreeView& tree, const Context& context) {
  constexpr std::size_t kGroupsAtOnce = 64;
  Progress progress(context, "choosing screens");
  const std::span<const Link> likely = tree.index.voxels.last(tree.index.voxels.size() / 2);
  std::vector<std::uint32_t> open;
  for (std::uint32_t voxel = 0; voxel < likely.size(); ++voxel) {
    if (kind_of_link(likely[voxel]) == LinkKind::kCell) open.push_back(voxel);
  }
  const ItemLists voxels_in(
      open.size(), tree.index.sides.size(), [&](std::size_t i) { return index_of_link(likely[open[i]]); },
      [&](std::size_t i) { return open[i]; });
  const std::vector<Voxels> groups = largest_groups(voxels_in, tree);

  // The other voxels keep the first record, which is empty.
  VoxelScreens screens{std::vector<Screens>(groups.size() + 1), std::vector<std::uint16_t>(likely.size())};
  const ScreenChooser chooser(tree, open);
  parallel_blocks(groups.size(), kGroupsAtOnce, [&](std::size_t begin, std::size_t end) {
    for (std::size_t group = begin; group < end; ++group) {
      screens.all[group + 1] = chooser.screens_for(groups[group]);
      for (const std::uint32_t voxel : groups[group]) screens.of_voxel[voxel] = static_cast<std::uint16_t>(group + 1);
    }
    progress.advance(static_cast<double>(end - begin) / static_cast<double>(groups.size()));
  });
  const auto is_used = [](const FourScreens& four) { return four.half_size[0][0] > 0; };
  const auto has_any = [&](const Screens& some) { return std::ranges::any_of(some, is_used); };
  if (std::ranges::none_of(screens.all, has_any)) return {};
  return screens;
}

}  // namespace partita
