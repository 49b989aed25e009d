#include "pipelines/bake/exposed.h"

#include "base/parallel.h"
#include "geom/box_index.h"
#include "surface/merge.h"

namespace partita::baking {
namespace {

using Kind = Shell::Kind;

/// Which places on a face a solid takes away, by the sides of the face that it fills there.
struct Taking {
  bool inside = false;
  bool against = false;  ///< It fills only the front.
  bool along = false;    ///< It fills only the back.
};

/// Keeps its scratch memory between faces.
class Clipper {
 public:
  explicit Clipper(Arena& arena) : arena_(arena) {}

  /// Appends what is left of `polygon`. A cut is undone if nothing beyond it is taken.
  void subtract(const Polygon& polygon, const ExactTree<Polygon>& tree, Taking taking,
                std::vector<const Polygon*>& kept) {
    std::size_t taken = 0;
    steps_.assign(1, {&polygon, tree.root()});
    while (!steps_.empty()) {
      Step step = steps_.back();
      steps_.pop_back();
      if (step.kept_before != kNone) {
        if (taken != step.taken_before) continue;
        kept.resize(step.kept_before);
        kept.push_back(step.polygon);
      } else if (!is_leaf(step.slot)) {
        descend(step, tree, static_cast<std::uint32_t>(kept.size()), taken);
      } else if (step.behind && !step.front_is_solid) {
        steps_.push_back({step.polygon, *step.behind, step.behind, tree.leaves[leaf_of(step.slot)].solid()});
      } else if (is_taken(taking, step.front_is_solid, tree.leaves[leaf_of(step.slot)].solid())) {
        ++taken;
      } else {
        kept.push_back(step.polygon);
      }
    }
  }

 private:
  /// A piece goes down the tree to what is in front of it. If it lay on a plane, it then goes down behind that.
  struct Step {
    const Polygon* polygon;
    Slot slot;
    std::optional<Slot> behind{};
    std::optional<bool> front_is_solid{};
    /// Set in a step that waits for both halves of a cut.
    std::uint32_t kept_before = kNone;
    std::size_t taken_before = 0;
  };

  static bool is_taken(Taking taking, std::optional<bool> front_is_solid, bool back_is_solid) {
    if (!front_is_solid.value_or(back_is_solid)) return back_is_solid && taking.along;
    return back_is_solid ? taking.inside : taking.against;
  }

  void descend(Step step, const ExactTree<Polygon>& tree, std::uint32_t kept, std::size_t taken) {
    Side side = Side::kOn;
    const Node* node = nullptr;
    const GridPlane* plane = nullptr;
    while (!is_leaf(step.slot)) {
      node = &tree.nodes[static_cast<std::size_t>(step.slot)];
      plane = tree.planes[static_cast<std::size_t>(step.slot)].plane;
      side = step.polygon->side_of(*plane, 0);
      if (side == Side::kSpanning) break;
      if (side == Side::kOn) {
        side = step.polygon->support().faces_as(*plane) != step.front_is_solid.has_value() ? Side::kFront : Side::kBack;
        if (!step.behind) step.behind = side == Side::kFront ? node->back : node->front;
      }
      step.slot = side == Side::kFront ? node->front : node->back;
    }
    if (side != Side::kSpanning) return steps_.push_back(step);
    const Halves halves = step.polygon->cut(*plane, arena_);
    steps_.push_back({step.polygon, 0, {}, {}, kept, taken});
    steps_.push_back({halves.back, node->back, step.behind, step.front_is_solid});
    steps_.push_back({halves.front, node->front, step.behind, step.front_is_solid});
  }

  Arena& arena_;
  std::vector<Step> steps_;
};

class Hiders {
 public:
  Hiders(std::span<const Shell> shells, ExposedTo sense) : shells_(shells), sense_(sense) {
    std::vector<GridBox> boxes;
    const bool has_one_room = std::ranges::count(shells, Kind::kRoom, &Shell::kind) == 1;
    for (std::uint32_t i = 0; i < shells.size(); ++i) {
      if (!hides(shells[i]) || (shells[i].kind == Kind::kRoom && !has_one_room)) continue;
      numbers_.push_back(i);
      boxes.push_back(shells[i].kind == Kind::kRoom ? cube_round({}, kGridLimit) : shells[i].box);
    }
    index_ = BoxIndex(boxes);
  }

  void find(const GridBox& box, std::vector<std::uint32_t>& found) const {
    index_.find(box, found);
    for (std::uint32_t& entry : found) entry = numbers_[entry];
  }

  [[nodiscard]] std::optional<Taking> taking(std::uint32_t own, std::uint32_t other) const {
    const Shell& shell = shells_[own];
    if (shell.door != shells_[other].door || (own == other && !shell.is_branched)) return std::nullopt;
    // A room is looked into from outside, through the backs of its faces.
    if (shells_[other].kind == Kind::kRoom) {
      const GridBox& room = shells_[other].box;
      const bool is_furniture = shell.kind == Kind::kSolid && shell.box.meets(room) &&
                                length(shell.box.size().as<double>()) < length(room.size().as<double>());
      if (!is_furniture && own != other) return std::nullopt;
      return Taking{sense_ == ExposedTo::kTouch, true, sense_ == ExposedTo::kTouch && own != other};
    }
    // A sheet may be seen from behind.
    if (shell.kind == Kind::kSheet) return Taking{true, sense_ == ExposedTo::kTouch, sense_ == ExposedTo::kTouch};
    return Taking{true, true, shell.kind == Kind::kSolid && hides(shell) && other > own};
  }

 private:
  [[nodiscard]] bool hides(const Shell& shell) const {
    return shell.bounds_solid() && (shell.clarity == Clarity::kOpaque || sense_ == ExposedTo::kTouch);
  }

  std::span<const Shell> shells_;
  ExposedTo sense_;
  std::vector<std::uint32_t> numbers_;
  BoxIndex index_;
};

/// A floor under many small things would be shattered, to save few pixels.
bool is_worth_cutting(const Polygon& whole, std::span<const Polygon* const> rest) {
  constexpr std::size_t kFewPieces = 16;
  if (rest.size() <= kFewPieces) return true;
  double area = 0;
  for (const Polygon* piece : rest) area += piece->area();
  return 2 * area < whole.area();
}

}  // namespace

ExposedPieces exposed_pieces(const SnappedInput& input, std::span<const Shell> shells, ExposedTo sense,
                             std::int32_t weld) {
  constexpr std::size_t kPartsAtOnce = 512;
  std::vector<std::uint32_t> shell_of_part(input.parts.size());
  for (std::uint32_t i = 0; i < shells.size(); ++i) {
    for (const std::uint32_t place : shells[i].places) shell_of_part[place] = i;
  }
  const Hiders hiders(shells, sense);
  std::vector<Arena> storage(block_count(input.parts.size(), kPartsAtOnce));
  std::vector<std::vector<const Polygon*>> polygons(storage.size());
  std::vector<std::vector<std::uint32_t>> places(storage.size());
  parallel_blocks(input.parts.size(), kPartsAtOnce, [&](std::size_t begin, std::size_t end) {
    const std::size_t block = begin / kPartsAtOnce;
    Arena scratch;
    Clipper clipper(scratch);
    FaceMerger merger(weld);
    std::vector<std::uint32_t> near;
    std::vector<const Polygon*> pieces;
    std::vector<const Polygon*> left_over;
    for (std::size_t place = begin; place < end; ++place) {
      const Polygon& whole = *input.parts[place].shape();
      scratch.clear();
      pieces.assign(1, &whole);
      if (!shells.empty()) hiders.find(whole.bounds(), near);
      for (const std::uint32_t other : near) {
        const std::optional<Taking> taking = hiders.taking(shell_of_part[place], other);
        if (!taking) continue;
        left_over.clear();
        for (const Polygon* piece : pieces) {
          if (shells[other].kind == Kind::kRoom || piece->bounds().grown(1).meets(shells[other].box)) {
            clipper.subtract(*piece, shells[other].tree, *taking, left_over);
          } else {
            left_over.push_back(piece);
          }
        }
        std::swap(pieces, left_over);
      }
      std::span<const Polygon* const> rest = merger.merge(pieces, whole.support(), whole.face(), scratch);
      const Polygon* const uncut = &whole;
      if (sense == ExposedTo::kSight && !is_worth_cutting(whole, rest)) rest = {&uncut, 1};
      for (const Polygon* piece : rest) {
        polygons[block].push_back(piece == &whole ? piece : piece->with_face(whole.face(), storage[block]));
        places[block].push_back(static_cast<std::uint32_t>(place));
      }
    }
  });
  return {joined(std::move(polygons)), joined(std::move(places)), std::move(storage)};
}

}  // namespace partita::baking
