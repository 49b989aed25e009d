// Every chain of portals by itself, depth first, with exact outlines (Teller 1992, as in Quake's own vis).
#include "vis/flow.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vis/chain_flow.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "vis/beam-inl.h"
#include "vis/hopes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

class ChainFlow final : public Flow {
 public:
  ChainFlow(const FrameGraph& graph, const PassageSets& bounds)
      : graph_(graph), hopes_(graph, bounds), cutter_(graph), is_on_chain_(graph.passage_count()) {}

  void run(Passage passage, std::span<const std::uint64_t> granted, std::span<std::uint64_t> seen) override {
    const Gate source(graph_, passage, graph_.frame(passage).center);
    const Outline whole = Outline::of_whole(source.frame);
    hopes_.start(passage, granted, seen);
    beams_.assign(1, {whole, whole, passage, true});
    for (const ExitCutter::Reached& reached : cutter_.ahead_of(source, hopes_.promising_exits(0, passage)))
      pass_on(source, 0, whole, reached);
    while (!beams_.empty()) {
      Beam& beam = beams_.back();
      is_on_chain_[beam.passage] = beam.is_expanded ? 0 : 1;
      if (std::exchange(beam.is_expanded, true)) {
        beams_.pop_back();
      } else {
        expand(source, static_cast<std::uint32_t>(beams_.size() - 1));
      }
    }
  }

 private:
  struct Beam {
    Outline on_source;
    Outline on_portal;
    Passage passage;
    bool is_expanded;
  };

  HWY_INLINE void expand(const Gate& source, std::uint32_t index) {
    const Passage passage = beams_[index].passage;
    const std::span<FrameGraph::Exit> exits = hopes_.promising_exits(index, passage);
    if (exits.empty()) return;

    const Vec3f origin = source.frame.center;
    const Gate pass(graph_, passage, origin);
    const Window in_source = Window::of_outline(source.frame, beams_[index].on_source);
    const Window in_pass = Window::of_outline(pass.frame, beams_[index].on_portal);
    for (const ExitCutter::Reached& reached : cutter_.beyond(source, in_source, pass, in_pass, exits)) {
      // No line passes a portal twice, but a beam around a corner of clusters might.
      if (is_on_chain_[reached.exit.passage] != 0) continue;
      // Looking back through the two narrows the source too.
      const Gate back(graph_, reached.exit.passage ^ 1, origin);
      const Separators separators(back, Window::of_outline(back.frame, reached.outline),
                                  Gate(graph_, passage ^ 1, origin), in_pass);
      Separators::Lines lines;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      Outline on_source = in_source.outline;
      if (separators.meet(source, lines) && lines.clip(on_source, cutter_.rules()))
        pass_on(source, index, on_source, reached);
    }
  }

  HWY_INLINE void pass_on(const Gate& source, std::uint32_t parent, const Outline& so_far,
                          const ExitCutter::Reached& reached) {
    const Gate back(graph_, reached.exit.passage ^ 1, source.frame.center);
    Outline on_source = so_far;
    if (!on_source.clip(back.heights_of(source.in_space(on_source)), cutter_.rules())) return;
    hopes_.make_room(beams_.size() + 1);
    hopes_.pass_on(parent, reached.exit, static_cast<std::uint32_t>(beams_.size()), true);
    beams_.push_back({on_source, reached.outline, reached.exit.passage, false});
  }

  const FrameGraph& graph_;
  Hopes hopes_;
  ExitCutter cutter_;
  /// The chain so far, with each beam's waiting branches above it.
  std::vector<Beam> beams_;
  std::vector<std::uint8_t> is_on_chain_;
};

std::unique_ptr<Flow> new_chain_flow(const FrameGraph& graph, const PassageSets& bounds) {
  return std::make_unique<ChainFlow>(graph, bounds);
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(new_chain_flow);

std::unique_ptr<Flow> make_chain_flow(const FrameGraph& graph, const PassageSets& bounds) {
  return HWY_DYNAMIC_DISPATCH(new_chain_flow)(graph, bounds);
}

}  // namespace partita
#endif
