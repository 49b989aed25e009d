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
    hopes_.drop_blind_cells(passage);
    enter(passage, whole, Window::of_outline(source.frame, whole));
    branch(0, cutter_.ahead_of(source, hopes_.promising_exits(0, passage)));
    while (!branches_.empty()) {
      const Branch next = branches_.back();
      branches_.pop_back();
      follow(source, next);
    }
    leave_from(0);
  }

 private:
  /// The lines that have come through the chain as far as one of its portals.
  struct Link {
    Outline on_source;
    Window in_portal;
    Passage passage;
  };

  /// A way on from a link, which is yet to be followed.
  struct Branch {
    ExitCutter::Reached reached;
    std::uint32_t link;
  };

  HWY_INLINE void follow(const Gate& source, const Branch& next) {
    const FrameGraph::Exit exit = next.reached.exit;
    const std::uint32_t depth = next.link + 1;
    leave_from(depth);
    // No line passes a portal twice, but a beam around a corner of clusters might.
    if (is_on_chain_[exit.passage] != 0) return;
    // Sets are cheaper than geometry, so they go first.
    hopes_.make_room(depth + 1);
    hopes_.pass_on(next.link, exit, depth, true);
    const std::span<FrameGraph::Exit> exits = hopes_.promising_exits(depth, exit.passage);
    if (exits.empty() && hopes_.is_seen(exit.into)) return;

    const Gate pass(graph_, exit.passage, source.frame.center);
    const Window in_pass = Window::of_outline(pass.frame, next.reached.outline);
    Outline on_source = chain_[next.link].on_source;
    if (!look_back(source, next, in_pass, on_source)) return;
    hopes_.see(exit.into);
    if (exits.empty()) return;
    enter(exit.passage, on_source, in_pass);
    branch(depth, cutter_.beyond(source, Window::of_outline(source.frame, on_source), pass, in_pass, exits));
  }

  /// Narrows the source to what can be seen of it through a branch and its link. Returns whether there is any.
  HWY_INLINE bool look_back(const Gate& source, const Branch& next, const Window& in_branch, Outline& on_source) {
    const Gate back(graph_, next.reached.exit.passage ^ 1, source.frame.center);
    if (next.link > 0) {
      const Link& link = chain_[next.link];
      const Separators separators(back, in_branch, Gate(graph_, link.passage ^ 1, source.frame.center), link.in_portal);
      Separators::Lines lines;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      if (!separators.meet(source, lines) || !lines.clip(on_source, cutter_.rules())) return false;
    }
    return on_source.clip(back.heights_of(source.in_space(on_source)), cutter_.rules());
  }

  HWY_INLINE void branch(std::uint32_t link, std::span<const ExitCutter::Reached> all) {
    for (const ExitCutter::Reached& reached : all) branches_.push_back({reached, link});
  }

  HWY_INLINE void enter(Passage passage, const Outline& on_source, const Window& in_portal) {
    chain_.push_back({on_source, in_portal, passage});
    is_on_chain_[passage] = 1;
  }

  HWY_INLINE void leave_from(std::uint32_t depth) {
    for (; chain_.size() > depth; chain_.pop_back()) is_on_chain_[chain_.back().passage] = 0;
  }

  const FrameGraph& graph_;
  Hopes hopes_;
  ExitCutter cutter_;
  std::vector<Link> chain_;
  std::vector<Branch> branches_;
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
