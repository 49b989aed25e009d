// What keeps a flow from looking where nothing new can be found. A beam's *hope* is the cells that its lines might
// still reach: those in the bounds of all the passages that they came through.
#if defined(PARTITA_VIS_HOPES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PARTITA_VIS_HOPES_INL_H
#undef PARTITA_VIS_HOPES_INL_H
#else
#define PARTITA_VIS_HOPES_INL_H
#endif

#include <hwy/highway.h>

#include "vis/first_bound.h"

HWY_BEFORE_NAMESPACE();
namespace partita::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Beams are known by number, and the source's own is 0.
class Hopes {
 public:
  using Exit = FrameGraph::Exit;

  Hopes(const FrameGraph& graph, const PassageSets& bounds)
      : graph_(graph), sets_(bounds.sets), layout_(bounds.layout), exits_(graph.most_exits() + 1) {}

  /// As for `Flow::run`.
  void start(Passage source, std::span<const std::uint64_t> granted, std::span<std::uint64_t> seen) {
    std::ranges::fill(seen, 0);
    seen_ = seen.data();
    if (sets_.empty()) return set_bit(seen_, graph_.into(source));

    const CellSet& bound = sets_[source];
    bound.add_to(seen, layout_);
    for (std::size_t i = 0; i < seen.size(); ++i) seen[i] &= granted[i];
    set_bit(seen_, graph_.into(source));
    home_ = graph_.out_of(source);

    stride_ = 0;
    for_each_bit({&bound.blocks, 1},
                 [&](std::size_t block) { places_[block] = std::exchange(stride_, stride_ + layout_.words()); });
    make_room(1);
    blocks_[0] = bound.blocks;
    std::ranges::copy(bound.stored(layout_), words_.data());
  }

  /// After `start`: gives up the cells that are known not to see the source. Sight is mutual.
  void drop_blind_cells(Passage source) {
    const std::uint32_t ahead = graph_.into(source);
    const auto looks_back = [&](Exit exit) {
      return sets_[exit.passage].has(home_, layout_) && sets_[exit.passage].has(ahead, layout_);
    };
    for_each_bit({blocks_.data(), 1}, [&](std::size_t block) {
      std::uint64_t* hope = words_.data() + places_[block];
      for_each_bit({hope, layout_.words()}, [&](std::uint32_t bit) {
        const auto cell = static_cast<std::uint32_t>(64 * layout_.words() * block) + bit;
        if (cell != ahead && std::ranges::none_of(graph_.exits(cell), looks_back))
          hope[bit / 64] &= ~(std::uint64_t{1} << bit % 64);
      });
    });
  }

  [[nodiscard]] HWY_INLINE bool is_seen(std::uint32_t cell) const { return has_bit(seen_, cell); }
  HWY_INLINE void see(std::uint32_t cell) { set_bit(seen_, cell); }

  /// Takes all that a beam might reach as seen.
  void grant(std::uint32_t beam) {
    for_each_bit({&blocks_[beam], 1}, [&](std::size_t block) {
      const std::uint64_t* hope = words_.data() + beam * stride_ + places_[block];
      for (std::size_t i = 0; i < layout_.words(); ++i) seen_[block * layout_.words() + i] |= hope[i];
    });
  }

  HWY_INLINE void make_room(std::size_t beams) {
    if (beams > blocks_.size()) blocks_.resize(2 * beams);
    if (beams * stride_ <= words_.size()) return;
    Buffer<std::uint64_t> larger(2 * beams * stride_);
    std::fill(std::copy(words_.begin(), words_.end(), larger.begin()), larger.end(), 0);
    words_ = std::move(larger);
  }

  /// The ways on from a beam at `passage` that might lead to a cell not yet seen. They last until the next call.
  HWY_INLINE std::span<Exit> promising_exits(std::uint32_t beam, Passage passage) {
    if (sets_.empty()) {
      const auto is_onward = [passage](Exit exit) { return exit.passage != (passage ^ 1); };
      return {exits_.begin(), std::ranges::copy_if(graph_.exits(graph_.into(passage)), exits_.begin(), is_onward).out};
    }
    const std::uint64_t* hope = words_.data() + beam * stride_;
    const std::uint64_t blocks = blocks_[beam];
    const BlockLayout layout = layout_;
    Exit* const exits = exits_.data();
    std::size_t count = 0;
    for (const Exit exit : graph_.exits(graph_.into(passage))) {
      const std::size_t block = layout.block_of(exit.into);
      const std::uint64_t is_stored = blocks >> block & 1;
      const bool is_hoped = has_bit(hope + places_[block] * is_stored, exit.into & (64 * layout.words() - 1));
      // A passage that cannot look back into the source's cell is not seen from there either.
      const bool looks_back = sets_[exit.passage ^ 1].has(home_, layout);
      __builtin_prefetch(sets_[exit.passage].words);
      exits[count] = exit;
      count += is_stored & (is_hoped ? 1U : 0U) & (looks_back ? 1U : 0U) & (exit.passage != (passage ^ 1) ? 1U : 0U);
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Exit exit = exits[kept] = exits[i];
      __builtin_prefetch(&graph_.frame(exit.passage).center);
      __builtin_prefetch(&graph_.frame(exit.passage).x);
      kept += has_news(hope, blocks, sets_[exit.passage]) ? 1U : 0U;
    }
    return {exits, kept};
  }

  /// Notes that the lines of `parent` go through `exit` as `beam`, which may have other lines already. Returns whether
  /// its hope grew.
  HWY_INLINE bool pass_on(std::uint32_t parent, Exit exit, std::uint32_t beam, bool is_new) {
    if (sets_.empty()) return is_new;
    const CellSet set = sets_[exit.passage];
    const BlockLayout layout = layout_;
    auto growth = hn::Zero(Tag());
    std::uint64_t held = is_new ? 0 : blocks_[beam];
    for (std::uint64_t blocks = blocks_[parent] & set.blocks; blocks != 0; blocks &= blocks - 1) {
      const auto block = static_cast<std::size_t>(std::countr_zero(blocks));
      const std::uint64_t* beyond = set.block(block, layout);
      const std::uint64_t* before = words_.data() + parent * stride_ + places_[block];
      std::uint64_t* hope = words_.data() + beam * stride_ + places_[block];
      const auto is_held = hn::Set(Tag(), -(held >> block & 1));
      auto any = hn::Zero(Tag());
      for (std::size_t i = 0; i < layout.words(); i += hn::Lanes(Tag())) {
        const auto old = hn::And(hn::Load(Tag(), hope + i), is_held);
        const auto both = hn::And(hn::Load(Tag(), before + i), hn::Load(Tag(), beyond + i));
        growth = hn::Or(growth, hn::AndNot(old, both));
        any = hn::Or(any, both);
        hn::Store(hn::Or(old, both), Tag(), hope + i);
      }
      held |= std::uint64_t{is_empty(any) ? 0U : 1U} << block;
    }
    blocks_[beam] = held;
    return !is_empty(growth);
  }

 private:
  using Tag = hn::CappedTag<std::uint64_t, BlockLayout::kFewestWords>;

  static HWY_INLINE bool is_empty(hn::Vec<Tag> bits) { return hn::AllTrue(Tag(), hn::Eq(bits, hn::Zero(Tag()))); }

  [[nodiscard]] HWY_INLINE bool has_news(const std::uint64_t* hope, std::uint64_t blocks, CellSet set) const {
    auto news = hn::Zero(Tag());
    for (blocks &= set.blocks; blocks != 0; blocks &= blocks - 1) {
      const auto block = static_cast<std::size_t>(std::countr_zero(blocks));
      const std::uint64_t* beyond = set.block(block, layout_);
      for (std::size_t i = 0; i < layout_.words(); i += hn::Lanes(Tag())) {
        const auto both = hn::And(hn::Load(Tag(), hope + places_[block] + i), hn::Load(Tag(), beyond + i));
        news = hn::Or(news, hn::AndNot(hn::LoadU(Tag(), seen_ + block * layout_.words() + i), both));
      }
    }
    return !is_empty(news);
  }

  const FrameGraph& graph_;
  std::span<const CellSet> sets_;
  BlockLayout layout_;
  std::uint32_t home_ = 0;
  std::uint64_t* seen_ = nullptr;

  /// For each beam, a bit for each block that has any hope; and room for each block of the source's bound.
  std::vector<std::uint64_t> blocks_;
  Buffer<std::uint64_t> words_;
  std::size_t stride_ = 0;
  std::array<std::size_t, 64> places_{};
  std::vector<Exit> exits_;
};

}  // namespace partita::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
