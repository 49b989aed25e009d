#include "vis/flow.h"

#include "vis/nearest_first.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vis/flow.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "vis/beam-inl.h"

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

class BeamFlow final : public Flow {
 public:
  BeamFlow(const FrameGraph& graph, const PassageSets& bounds, FlowKind kind)
      : graph_(graph),
        bounds_(bounds),
        layout_(bounds.layout),
        is_merged_(kind == FlowKind::kMerged),
        beam_at_(graph.passage_count()) {
    std::size_t most_exits = 0;
    for (std::uint32_t cell = 0; cell < graph.cell_count(); ++cell)
      most_exits = std::max(most_exits, graph.exits(cell).size());
    branches_.resize(most_exits + 1);
    lines_.resize(most_exits + 1);
  }

  std::uint64_t run(Passage source, std::span<const std::uint64_t> granted, std::span<std::uint64_t> seen) override {
    start(source, granted, seen);
    std::uint64_t work = 1;
    for (; is_merged_ ? !queue_.empty() : !stack_.empty(); ++work) {
      std::uint32_t index = 0;
      if (is_merged_) {
        index = queue_.pop();
      } else {
        index = stack_.back();
        stack_.pop_back();
        beam_count_ = index + 1;
      }
      expand(index);
    }
    return work;
  }

 private:
  /// Regions are stored this much too large, so that rounding alone never makes one grow.
  static constexpr float kPadding = kGraze / 8;

  struct Beam {
    Lanes8 on_source;
    Lanes8 on_portal;
    /// The blocks of its hope: the cells that its lines might still reach.
    std::uint64_t blocks;
    Passage passage;
    bool is_waiting;
  };

  struct Branch {
    Lanes8 region;
    FrameGraph::Exit exit;
    std::uint32_t lines;
  };

  /// Hopes have room for each block of the source's bound.
  [[nodiscard]] std::uint64_t* hope_of(std::uint32_t beam) { return hopes_.data() + beam * hope_words_; }

  void make_room_for(std::size_t more) {
    if (beam_count_ + more > beams_.size()) beams_.resize(2 * (beam_count_ + more));
    if ((beam_count_ + more) * hope_words_ <= hopes_.size()) return;
    Buffer<std::uint64_t> larger(2 * (beam_count_ + more) * hope_words_);
    std::copy_n(hopes_.data(), beam_count_ * hope_words_, larger.data());
    hopes_ = std::move(larger);
  }

  void start(Passage source, std::span<const std::uint64_t> granted, std::span<std::uint64_t> seen) {
    const CellSet& bound = bounds_.sets[source];
    source_ = source;
    home_ = graph_.out_of(source);
    seen_ = seen.data();
    std::ranges::fill(seen, 0);
    bound.add_to(seen, layout_);
    for (std::size_t i = 0; i < seen.size(); ++i) seen[i] &= granted[i];
    set_bit(seen_, graph_.into(source));
    hope_words_ = 0;
    for_each_bit({&bound.blocks, 1}, [&](std::size_t block) {
      place_in_hope_[block] = std::exchange(hope_words_, hope_words_ + layout_.words());
    });

    beam_count_ = 0;
    make_room_for(1 + graph_.exits(graph_.into(source)).size());
    const Gate start(graph_, source, graph_.frame(source).center);
    beams_[beam_count_++] = {start.frame.whole, start.frame.whole, bound.blocks, source, false};
    std::ranges::copy(bound.stored(layout_), hope_of(0));

    // One portal bounds no beam, so all that is ahead of it is reached.
    const LaneVectors<8> from = start.in_space(Outline::of_whole(start.frame));
    for (const Branch& branch : promising_exits(0)) {
      const Gate gate(graph_, branch.exit.passage, start.frame.center);
      Outline outline = Outline::of_whole(gate.frame);
      if (faces_away(gate, from) && outline.clip(start.along(start.onward, gate.in_space(outline)), rules_)) {
        reach(0, branch.exit, start.frame.whole, outline.region(gate.frame));
      }
    }
  }

  static HWY_INLINE bool faces_away(const Gate& gate, const LaneVectors<8>& from) {
    return bits_not_over(gate.along(gate.onward, from), -kGraze) != 0;
  }

  /// Whether a cell that is not yet seen is both in the hope and in the set.
  HWY_INLINE bool has_news(const std::uint64_t* hope, std::uint64_t blocks, const CellSet& set) const {
    const hn::CappedTag<std::uint64_t, BlockLayout::kFewestWords> tag;
    auto news = hn::Zero(tag);
    for (blocks &= set.blocks; blocks != 0; blocks &= blocks - 1) {
      const auto block = static_cast<std::size_t>(std::countr_zero(blocks));
      const std::uint64_t* beyond = set.block(block, layout_);
      for (std::size_t i = 0; i < layout_.words(); i += hn::Lanes(tag)) {
        const auto both = hn::And(hn::Load(tag, hope + place_in_hope_[block] + i), hn::Load(tag, beyond + i));
        news = hn::Or(news, hn::AndNot(hn::LoadU(tag, seen_ + block * layout_.words() + i), both));
      }
    }
    return !hn::AllTrue(tag, hn::Eq(news, hn::Zero(tag)));
  }

  HWY_INLINE std::span<Branch> promising_exits(std::uint32_t index) {
    const Beam& beam = beams_[index];
    const std::uint64_t* hope = hope_of(index);
    std::size_t count = 0;
    for (const FrameGraph::Exit exit : graph_.exits(graph_.into(beam.passage))) {
      const std::size_t block = layout_.block_of(exit.into);
      const bool is_stored = (beam.blocks >> block & 1) != 0;
      const bool is_hoped =
          has_bit(hope + (is_stored ? place_in_hope_[block] : 0), exit.into & (64 * layout_.words() - 1));
      // A passage that cannot look back into the source's cell is not seen from there either.
      const bool looks_back = bounds_.sets[exit.passage ^ 1].has(home_, layout_);
      branches_[count].exit = exit;
      count += static_cast<std::size_t>(is_stored & is_hoped & looks_back & (exit.passage != (beam.passage ^ 1)));
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      branches_[kept].exit = branches_[i].exit;
      __builtin_prefetch(&graph_.frame(branches_[i].exit.passage).center);
      __builtin_prefetch(&graph_.frame(branches_[i].exit.passage).x);
      kept += static_cast<std::size_t>(has_news(hope, beam.blocks, bounds_.sets[branches_[i].exit.passage]));
    }
    return {branches_.data(), kept};
  }

  void expand(std::uint32_t index) {
    beams_[index].is_waiting = false;
    const std::span<Branch> branches = promising_exits(index);
    if (branches.empty()) return;
    make_room_for(branches.size());

    const Beam& beam = beams_[index];
    const Vec3f origin = graph_.frame(source_).center;
    const Gate start(graph_, source_, origin);
    const Gate pass(graph_, beam.passage, origin);
    Lanes8 on_source = beam.on_source;
    Outline source = Outline::of_region(start.frame, on_source);
    LaneVectors<8> from = start.in_space(source);
    if (bits_over(pass.along(pass.onward, from), kGraze) != 0) {
      // Lines come only from the part of the source that is behind the portal.
      Outline whole = Outline::of_whole(start.frame);
      whole.clip(pass.along(-pass.onward, start.in_space(whole)), rules_);
      source.clip(pass.along(-pass.onward, from), rules_);
      on_source = lesser(source.region(start.frame), whole.region(start.frame));
      source = Outline::of_region(start.frame, on_source);
      from = start.in_space(source);
    }
    const Outline portal = Outline::of_region(pass.frame, beam.on_portal);
    Separators separators;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    separators.set<0>(start, on_source, source, pass.in_space(portal));
    separators.set<8>(pass, beam.on_portal, portal, from);

    // Each step is a loop of its own, so that the processor can overlap the branches' work.
    std::size_t met = 0;
    for (const Branch& branch : branches) {
      const Gate gate(graph_, branch.exit.passage, origin);
      branches[met].exit = branch.exit;
      bool is_met = separators.meet(gate, lines_[met]) & faces_away(gate, from);
      if (!graph_.cells_are_convex())
        is_met &= bits_over(pass.along(pass.onward, gate.in_space(Outline::of_whole(gate.frame))), kGraze) != 0;
      met += static_cast<std::size_t>(is_met);
    }
    std::size_t reached = 0;
    for (std::size_t i = 0; i < met; ++i) {
      const Frame& frame = graph_.frame(branches[i].exit.passage);
      const Separators::Lines& lines = lines_[i];
      Outline outline = Outline::of_whole(frame);
      bool is_left = true;
      for (std::uint32_t cutting = lines.cutting; cutting != 0; cutting &= cutting - 1) {
        const auto line = static_cast<std::size_t>(std::countr_zero(cutting));
        is_left &= outline.clip(outline.x * lines.x[line] + (outline.y * lines.y[line] + lines.offset[line]), rules_);
      }
      branches[i].region = outline.region(frame);
      branches[reached].lines = static_cast<std::uint32_t>(i);
      reached += static_cast<std::size_t>(is_left);
    }
    for (std::size_t i = 0; i < reached; ++i) {
      const Branch& branch = branches[branches[i].lines];
      reach(index, branch.exit, on_source, branch.region);
    }
  }

  /// Adds to a beam's hope what is both in its parent's and in the passage's bound. Returns whether that is news.
  HWY_INLINE bool add_hope(std::uint32_t index, std::uint32_t parent) {
    const hn::CappedTag<std::uint64_t, BlockLayout::kFewestWords> tag;
    Beam& beam = beams_[index];
    const CellSet& set = bounds_.sets[beam.passage];
    auto news = hn::Zero(tag);
    std::uint64_t held = beam.blocks;
    for (std::uint64_t blocks = beams_[parent].blocks & set.blocks; blocks != 0; blocks &= blocks - 1) {
      const auto block = static_cast<std::size_t>(std::countr_zero(blocks));
      const std::uint64_t* beyond = set.block(block, layout_);
      const std::uint64_t* before = hope_of(parent) + place_in_hope_[block];
      std::uint64_t* hope = hope_of(index) + place_in_hope_[block];
      const auto is_held = hn::Set(tag, -(held >> block & 1));
      auto any = hn::Zero(tag);
      for (std::size_t i = 0; i < layout_.words(); i += hn::Lanes(tag)) {
        const auto old = hn::And(hn::Load(tag, hope + i), is_held);
        const auto both = hn::And(hn::Load(tag, before + i), hn::Load(tag, beyond + i));
        news = hn::Or(news, hn::AndNot(old, both));
        any = hn::Or(any, both);
        hn::Store(hn::Or(old, both), tag, hope + i);
      }
      held |= std::uint64_t{hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag))) ? 0U : 1U} << block;
    }
    beam.blocks = held;
    return !hn::AllTrue(tag, hn::Eq(news, hn::Zero(tag)));
  }

  HWY_INLINE void reach(std::uint32_t parent, FrameGraph::Exit exit, const Lanes8& on_source, const Lanes8& region) {
    set_bit(seen_, exit.into);
    const Frame& frame = graph_.frame(exit.passage);
    const Lanes8 on_portal = lesser(region, frame.whole);
    std::uint32_t& index = beam_at_[exit.passage];
    if (!is_merged_ || index >= beam_count_ || beams_[index].passage != exit.passage) {
      index = beam_count_++;
      beams_[index] = {on_source, lesser(region + kPadding, frame.whole), 0, exit.passage, false};
      add_hope(index, parent);
    } else {
      Beam& beam = beams_[index];
      const bool grew = (bits_over(on_source, beam.on_source) | bits_over(on_portal, beam.on_portal)) != 0;
      if (!(add_hope(index, parent) | grew)) return;
      beam.on_source = greater(beam.on_source, on_source);
      beam.on_portal = greater(beam.on_portal, lesser(region + kPadding, frame.whole));
    }
    if (std::exchange(beams_[index].is_waiting, true)) return;
    const Vec3f apart = frame.center - graph_.frame(source_).center;
    is_merged_ ? queue_.push(index, dot(apart, apart)) : stack_.push_back(index);
  }

  const FrameGraph& graph_;
  const PassageSets& bounds_;
  const BlockLayout layout_;
  const bool is_merged_;
  const ClipRules rules_;

  Passage source_ = 0;
  std::uint32_t home_ = 0;
  std::uint64_t* seen_ = nullptr;
  std::vector<Beam> beams_;
  std::uint32_t beam_count_ = 0;
  /// For each passage: its beam, if that beam agrees.
  std::vector<std::uint32_t> beam_at_;
  Buffer<std::uint64_t> hopes_;
  std::size_t hope_words_ = 0;
  std::array<std::size_t, 64> place_in_hope_{};
  NearestFirst queue_;
  std::vector<std::uint32_t> stack_;
  std::vector<Branch> branches_;
  std::vector<Separators::Lines> lines_;
};

std::unique_ptr<Flow> make_beam_flow(const FrameGraph& graph, const PassageSets& bounds, FlowKind kind) {
  return std::make_unique<BeamFlow>(graph, bounds, kind);
}

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace partita {

HWY_EXPORT(make_beam_flow);

std::unique_ptr<Flow> Flow::make(const FrameGraph& graph, const PassageSets& bounds, FlowKind kind) {
  return HWY_DYNAMIC_DISPATCH(make_beam_flow)(graph, bounds, kind);
}

}  // namespace partita
#endif
