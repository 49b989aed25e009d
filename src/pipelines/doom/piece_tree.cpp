#include "pipelines/doom/piece_tree.h"

#include <cmath>
#include <map>
#include <memory>

#include "pipelines/doom/partition_chooser.h"
#include "tree/builder.h"

namespace partita::doom {
namespace {

/// Proving a list convex takes the square of its size, so a longer one is divided first.
constexpr std::size_t kLargestSubsector = 256;

/// An open piece that has a second side, or something behind it. With none, the list is convex.
const LinePiece* first_dividing_piece(PieceList pieces) {
  for (const PiecePart part : pieces) {
    if (part->is_two_sided()) return part.shape();
  }
  const Divider* cleared = nullptr;
  for (const PiecePart part : pieces) {
    const Divider& line = *part->carrier;
    if (!is_open(part) || (cleared != nullptr && cleared->holds(line))) continue;
    cleared = &line;
    for (const PiecePart other : pieces) {
      const Side side = other->side_of(line);
      if (side >= Side::kBack || (side == Side::kOn && !line.runs_as(*other->carrier))) return part.shape();
    }
  }
  return nullptr;
}

/// False if the proposal would get the build no further.
bool sort_pieces(PieceList pieces, const Proposal& proposal, std::span<Side> sides) {
  const Divider divider = proposal.divider;
  unsigned seen = 0;
  bool closes_piece = false;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const LinePiece& piece = *pieces[i].shape();
    Side side = piece.side_of(divider);
    if (side == Side::kOn) {
      closes_piece |= is_open(pieces[i]);
      if (piece.is_two_sided())
        side = Side::kSpanning;
      else
        seen |= 1U << static_cast<unsigned>(divider.runs_as(*piece.carrier) ? Side::kFront : Side::kBack);
    }
    seen |= 1U << static_cast<unsigned>(side);
    sides[i] = side;
  }
  return (seen & 0b0110) == 0b0110 || (closes_piece && (seen & 0b1000) != 0);
}

bool pieces_overlap(const LinePiece& a, const LinePiece& b) {
  if (a.rough_line.nx * b.rough_line.nx + a.rough_line.ny * b.rough_line.ny < 0.999F) return false;
  const Divider& line = *a.carrier;
  return line.progress_of(a.ends[0].at) < line.progress_of(b.ends[1].at) &&
         line.progress_of(b.ends[0].at) < line.progress_of(a.ends[1].at) && line.holds(*b.carrier);
}

struct PieceCell {
  /// Once the list is known to be convex, the sector that its leaf will have.
  std::uint32_t sector = kNoIndex;
};

template <bool kLooksAhead>
class PieceRules {
 public:
  using Shape = LinePiece;
  using Cell = PieceCell;

  /// The root takes `first`, if that is given.
  PieceRules(const MapPieces& map, std::shared_ptr<PartitionChooser> chooser, const Proposal* first = nullptr)
      : map_(map), chooser_(std::move(chooser)), first_(first) {}

  Splitter decide(PieceList pieces, const Cell& cell, std::uint32_t depth, Arena& arena, std::span<Side> sides) {
    if (cell.sector != kNoIndex) return set_aside(pieces, cell.sector, arena, sides);
    const auto along = [&](const Divider& line) { return Splitter{.plane = arena.keep(Partition(line, false))}; };
    if (depth == 0 && first_ != nullptr && sort_pieces(pieces, *first_, sides)) return along(first_->divider);
    const bool is_short = pieces.size() <= kLargestSubsector;
    const LinePiece* dividing = is_short ? first_dividing_piece(pieces) : nullptr;
    if (dividing != nullptr || !is_short) {
      if constexpr (kLooksAhead) {
        const std::optional<Proposal> proposal = best_on_trial(pieces);
        if (proposal && sort_pieces(pieces, *proposal, sides)) return along(proposal->divider);
      }
      chooser_->rank(pieces);
      while (const std::optional<Proposal> proposal = chooser_->take_cheapest()) {
        if (sort_pieces(pieces, *proposal, sides)) return along(proposal->divider);
      }
      if (!is_short) dividing = first_dividing_piece(pieces);
    }
    if (dividing != nullptr) {
      sort_pieces(pieces, {*dividing->carrier}, sides);
      return along(*dividing->carrier);
    }
    return pieces.size() == 1 ? Splitter{} : set_aside(pieces, likeliest_sector(pieces), arena, sides);
  }

  static BothSides<Cell> divide(const Cell& /*cell*/, const Splitter& splitter, Arena& /*arena*/) {
    return {{static_cast<const Partition&>(*splitter.plane).is_aside ? splitter.contents : kNoIndex}, {}};
  }

  static Placement place(PiecePart part, const Splitter& splitter, bool /*is_splitter*/) {
    const auto& partition = static_cast<const Partition&>(*splitter.plane);
    const bool in_front = !partition.is_aside && partition.divider.runs_as(*part->carrier);
    return {in_front ? Placement::Route::kFront : Placement::Route::kBack, Mark::kInward};
  }

  /// A two-sided piece on the partition is parted into its sides.
  BothSides<const LinePiece*> cut(const LinePiece& piece, const Splitter& splitter, Arena& arena) const {
    const Divider& divider = static_cast<const Partition&>(*splitter.plane).divider;
    const Side start = divider.side_of(piece.ends[0], *piece.carrier);
    const LinePiece* first = nullptr;
    const LinePiece* second = nullptr;
    if (start == Side::kOn) {
      LinePiece side = piece;
      side.need = 0;
      side.cut_cost /= 2;
      side.is_parted = true;
      first = arena.keep(side);
      side.side ^= 1;
      side.carrier = &map_.sides[side.side];
      side.rough_line = {-side.rough_line.nx, -side.rough_line.ny, -side.rough_line.offset};
      side.ends = {piece.ends[1], piece.ends[0]};
      second = arena.keep(side);
    } else {
      const CutPoint middle = divider.cut(*piece.carrier);
      first = arena.keep(part_of(piece, piece.ends[0], middle));
      second = arena.keep(part_of(piece, middle, piece.ends[1]));
    }
    const bool first_in_front = start == Side::kOn ? divider.runs_as(*piece.carrier) : start == Side::kFront;
    return first_in_front ? BothSides<const LinePiece*>{first, second} : BothSides<const LinePiece*>{second, first};
  }

 private:
  /// Builds the whole subtree under each of the likeliest partitions. Most cuts are made in short lists.
  std::optional<Proposal> best_on_trial(PieceList pieces) {
    constexpr std::size_t kMostPieces = 20;
    constexpr std::size_t kMostTrials = 3;
    if (pieces.size() > kMostPieces || pieces.size() < 4) return {};
    chooser_->rank(pieces);
    std::vector<Proposal> proposals;
    while (proposals.size() < kMostTrials) {
      const std::optional<Proposal> proposal = chooser_->take_cheapest();
      if (!proposal || (!proposals.empty() && proposal->cost > proposals[0].cost + 1)) break;
      proposals.push_back(*proposal);
    }
    if (proposals.size() < 2) return proposals.empty() ? std::nullopt : std::optional(proposals[0]);

    const auto two_sided = std::ranges::count_if(pieces, [](PiecePart part) { return part->is_two_sided(); });
    const std::size_t fewest_segs = pieces.size() + static_cast<std::size_t>(two_sided);
    Proposal tried = proposals[0];
    Proposal best = tried;
    float least = kUselessPartition;
    SubtreeBuilder trial(PieceRules<false>(map_, chooser_, &tried), true);
    for (const Proposal& proposal : proposals) {
      tried = proposal;
      trial.start(pieces, {}, 0);
      for (NoObserver unobserved; !trial.done();) trial.step(unobserved);
      const std::size_t added_segs = trial.tree().parts.size() - fewest_segs;
      const float cost =
          static_cast<float>(added_segs) + 0.3F * static_cast<float>(trial.tree().leaf_count) + 0.1F * proposal.cost;
      if (cost < least) best = proposal;
      least = std::min(least, cost);
      if (added_segs == 0) break;
    }
    return best;
  }

  /// The sector that a convex set really lies in. A line with one sector on both sides is weak evidence: a
  /// self-referencing sector names itself on its outer side too.
  [[nodiscard]] std::uint32_t likeliest_sector(PieceList pieces) const {
    const std::uint32_t first = map_.sector_of(pieces[0]->side);
    if (std::ranges::all_of(pieces, [&](PiecePart part) { return map_.sector_of(part->side) == first; })) return first;
    std::map<std::uint32_t, double> evidence;
    for (const PiecePart part : pieces) {
      const std::uint32_t sector = map_.sector_of(part->side);
      evidence[sector] += part->weight * (map_.sector_of(part->side ^ 1) == sector ? 0x1p-20 : 1);
    }
    return std::ranges::max_element(evidence, {}, [](const auto& entry) { return entry.second; })->first;
  }

  /// Engines give a subsector one sector, and a GL loop cannot run over a stretch twice. A piece of a convex set that
  /// breaks either rule goes behind a partition along it. With none, the set is a leaf.
  Splitter set_aside(PieceList pieces, std::uint32_t sector, Arena& arena, std::span<Side> sides) const {
    const auto choose = [&](std::size_t stranger) {
      std::ranges::fill(sides, Side::kFront);
      sides[stranger] = Side::kOn;
      return Splitter{.plane = arena.keep(Partition(*pieces[stranger]->carrier, true)), .contents = sector};
    };
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (map_.sector_of(pieces[i]->side) != sector) return choose(i);
      for (std::size_t k = 0; k < i; ++k) {
        if (pieces_overlap(*pieces[k].shape(), *pieces[i].shape())) return choose(i);
      }
    }
    return {};
  }

  const MapPieces& map_;
  std::shared_ptr<PartitionChooser> chooser_;
  const Proposal* first_;
};

template <bool kLooksAhead>
PieceTree build_with_effort(const MapPieces& map, SearchEffort effort, const Context& context) {
  std::vector<PiecePart> parts;
  parts.reserve(map.pieces.size());
  for (const LinePiece& piece : map.pieces) parts.emplace_back(&piece);
  const auto make_rules = [&] { return PieceRules<kLooksAhead>(map, std::make_shared<PartitionChooser>(map, effort)); };
  Progress progress(context, "nodes");
  const BuildLimits limits{.max_cuts = 4'000'000 + 4 * parts.size()};
  return TreeBuilder<PieceRules<kLooksAhead>>(make_rules, limits, progress).build(parts, {});
}

}  // namespace

PieceTree build_piece_tree(const MapPieces& map, NodeStrategy strategy, const Context& context) {
  constexpr SearchEffort kQuick{64, 32, 1, 6, 0.25F};
  constexpr SearchEffort kThorough{192, 128, 3, 5, 0.22F};
  if (strategy == NodeStrategy::kBest) return build_with_effort<true>(map, kThorough, context);
  return build_with_effort<false>(map, kQuick, context);
}

}  // namespace partita::doom
