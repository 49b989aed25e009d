// One beam for each portal, however many chains reach it. Merging only widens beams, so nothing seen is lost.
#include "vis/flow.h"
#include "vis/nearest_first.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vis/merged_flow.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "vis/beam-inl.h"
#include "vis/hopes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

class MergedFlow final : public Flow {
 public:
  MergedFlow(const FrameGraph& graph, const PassageSets& bounds, bool is_rough)
      : graph_(graph),
        is_rough_(is_rough),
        most_steps_(bounds.sets.empty() ? FrameGraph::kNoLimit : graph.most_steps()),
        hopes_(graph, bounds),
        cutter_(graph),
        beam_at_(graph.passage_count()) {}

  void run(Passage passage, std::span<const std::uint64_t> granted, std::span<std::uint64_t> seen) override {
    const Gate source(graph_, passage, graph_.frame(passage).center);
    hopes_.start(passage, granted, seen);
    beams_.assign(1, {source.frame.whole, source.frame.whole, passage, false});
    pass_on(source, 0, source.frame.whole, cutter_.ahead_of(source, hopes_.promising_exits(0, passage)));
    // The nearest beam has most likely got all its lines, so few are expanded twice.
    for (std::size_t steps = 0; !queue_.empty();) {
      while (!queue_.empty()) ++steps <= most_steps_ ? expand(source, queue_.pop()) : hopes_.grant(queue_.pop());
      for (const auto& [index, distance] : next_sweep_) queue_.push(index, distance);
      next_sweep_.clear();
    }
  }

 private:
  /// Regions are stored this much too large, so that rounding alone never makes one grow.
  static constexpr float kPadding = kGraze / 8;

  struct Beam {
    Lanes8 on_source;
    Lanes8 on_portal;
    Passage passage;
    bool is_waiting;
  };

  HWY_INLINE void expand(const Gate& source, std::uint32_t index) {
    Beam& beam = beams_[index];
    beam.is_waiting = is_rough_;
    const std::span<FrameGraph::Exit> exits = hopes_.promising_exits(index, beam.passage);
    if (exits.empty()) return;

    const Gate pass(graph_, beam.passage, source.frame.center);
    Window in_source = Window::of_region(source.frame, beam.on_source);
    if (bits_over(pass.heights_of(source.in_space(in_source.outline)), kGraze) != 0) {
      // Lines come only from the part of the source that is behind the portal. The whole has fewer corners to clip.
      const auto behind = [&](Outline outline) HWY_ATTR {
        outline.clip(pass.along(-pass.onward, source.in_space(outline)), cutter_.rules());
        return outline.region(source.frame);
      };
      in_source =
          Window::of_region(source.frame, lesser(behind(in_source.outline), behind(Outline::of_whole(source.frame))));
    }
    pass_on(source, index, in_source.reach,
            cutter_.beyond(source, in_source, pass, Window::of_region(pass.frame, beam.on_portal), exits));
  }

  HWY_INLINE void pass_on(const Gate& source, std::uint32_t parent, const Lanes8& on_source,
                          std::span<const ExitCutter::Reached> all) {
    hopes_.make_room(beams_.size() + all.size());
    for (const ExitCutter::Reached& reached : all) {
      const Frame& frame = graph_.frame(reached.exit.passage);
      const Lanes8 region = lesser(reached.outline.region(frame), frame.whole);
      const Lanes8 padded = lesser(region + kPadding, frame.whole);
      std::uint32_t& index = beam_at_[reached.exit.passage];
      const bool is_new = index >= beams_.size() || beams_[index].passage != reached.exit.passage;
      if (is_new) {
        index = static_cast<std::uint32_t>(beams_.size());
        beams_.push_back({on_source, padded, reached.exit.passage, false});
      }
      Beam& beam = beams_[index];
      hopes_.see(reached.exit.into);
      bool grew = hopes_.pass_on(parent, reached.exit, index, is_new);
      grew |= (bits_over(on_source, beam.on_source) | bits_over(region, beam.on_portal)) != 0;
      if (!grew) continue;
      beam.on_source = greater(beam.on_source, on_source);
      beam.on_portal = greater(beam.on_portal, padded);
      const Vec3f apart = frame.center - source.frame.center;
      if (std::exchange(beam.is_waiting, true)) continue;
      // Among clusters, beams go round in circles, and each turn would start another cascade.
      if (is_new || graph_.cells_are_convex()) {
        queue_.push(index, dot(apart, apart));
      } else {
        next_sweep_.emplace_back(index, dot(apart, apart));
      }
    }
  }

  const FrameGraph& graph_;
  bool is_rough_;
  std::size_t most_steps_;
  Hopes hopes_;
  ExitCutter cutter_;
  std::vector<Beam> beams_;
  /// For each passage: its beam, if that beam agrees.
  std::vector<std::uint32_t> beam_at_;
  NearestFirst queue_;
  std::vector<std::pair<std::uint32_t, float>> next_sweep_;
};

std::unique_ptr<Flow> new_merged_flow(const FrameGraph& graph, const PassageSets& bounds, bool is_rough) {
  return std::make_unique<MergedFlow>(graph, bounds, is_rough);
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(new_merged_flow);

std::unique_ptr<Flow> make_merged_flow(const FrameGraph& graph, const PassageSets& bounds) {
  return HWY_DYNAMIC_DISPATCH(new_merged_flow)(graph, bounds, false);
}

std::unique_ptr<Flow> make_rough_flow(const FrameGraph& graph, const PassageSets& bounds) {
  return HWY_DYNAMIC_DISPATCH(new_merged_flow)(graph, bounds, true);
}

}  // namespace partita
#endif
