// The builder's rules for polygons and walls: a kind of tree, a strategy and separators, put together.
#pragma once

#include "tree/chooser.h"
#include "tree/kind_rules.h"
#include "tree/separators.h"

namespace partita {

class PolygonRules {
 public:
  using Shape = Polygon;
  struct Cell {};

  PolygonRules(const KindRules& kind, std::unique_ptr<Chooser> chooser, Separators& separators)
      : kind_(kind), chooser_(std::move(chooser)), separators_(separators.empty() ? nullptr : &separators) {}

  Splitter decide(PolygonList parts, Cell /*cell*/, std::uint32_t depth, Arena& arena, std::span<Side> sides) {
    if (parts.empty()) return {};
    if (const std::optional<Mark> facing = kind_.leaf_facing(parts)) return {.facing = *facing};
    if (separators_ != nullptr) {
      if (const GridPlane* plane = separators_->find(parts, arena, sides)) return {.plane = plane, .candidates = 1};
    }
    Splitter splitter = parts.size() == 1 ? splitter_from(parts, 0, 1) : chooser_->choose(parts, depth, arena);
    kind_.sort_sides(parts, splitter, sides);
    if (splitter.part == Splitter::kNoPart && !makes_progress(parts, sides)) {
      splitter = first_unused(parts);
      kind_.sort_sides(parts, splitter, sides);
    }
    return splitter;
  }

  [[nodiscard]] Placement place(PolygonPart part, const Splitter& splitter, bool is_splitter) const {
    return kind_.place(part, splitter, is_splitter);
  }

  static BothSides<Cell> divide(Cell /*cell*/, const Splitter& /*splitter*/, Arena& /*arena*/) { return {}; }
  static Halves cut(const Polygon& polygon, const Splitter& splitter, Arena& arena) {
    return KindRules::cut(polygon, splitter, arena);
  }

 private:
  KindRules kind_;
  std::unique_ptr<Chooser> chooser_;
  Separators* separators_;
};

}  // namespace partita
