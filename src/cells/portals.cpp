#include "cells/portals.h"

namespace partita {

// With the tree's own slack, a cell only just thicker than that could be left with no portal.
PortalCutter::PortalCutter(const CellTree& tree, Cells cells)
    : tree_(tree), cells_(cells), slack_(tree.slack() == 0 ? 0 : std::max(1.0, tree.slack() / 4)) {}

const Polygon* PortalCutter::section(Slot node) {
  // The nearest plane on each side of each axis makes a box, which needs no cutting.
  const GridPlane& own = tree_.plane(node);
  GridBox box = tree_.space().box;
  const int own_axis = dominant_axis(own.exact.normal);
  bounds_.clear();
  for (Slot child = node; child != 0; child = tree_.node(child).parent) {
    const Slot parent = tree_.node(child).parent;
    const GridPlane& plane = tree_.plane(parent);
    const bool is_front = tree_.node(parent).front == child;
    const int axis = plane.axis();
    if (axis == GridPlane::kSlanted) {
      bounds_.emplace_back(&plane, is_front ? Side::kFront : Side::kBack);
      continue;
    }
    const bool is_above = is_front == (plane.unit.normal[axis] > 0);
    std::int32_t& limit = is_above ? box.min[axis] : box.max[axis];
    if (is_above ? plane.position() <= limit : plane.position() >= limit) continue;
    limit = plane.position();
    if (axis == own_axis) bounds_.emplace_back(&plane, is_front ? Side::kFront : Side::kBack);
  }
  if (box.min.x >= box.max.x || box.min.y >= box.max.y || box.min.z >= box.max.z) return nullptr;
  if (own.axis() == GridPlane::kSlanted) {
    for (const GridPlane& plane : tree_.space().planes) {
      if (plane.axis() == own_axis) bounds_.emplace_back(&plane, Side::kBack);
    }
  }

  const Polygon* polygon = Polygon::across(scratch_, own, box);
  for (const auto& [plane, side] : bounds_) {
    polygon = polygon->clipped(side, *plane, slack_, scratch_);
    if (polygon == nullptr) break;
  }
  return polygon;
}

void PortalCutter::sink(Piece piece, Side side, std::vector<Piece>& landed) {
  Slot Piece::*const cell = side == Side::kFront ? &Piece::front : &Piece::back;
  for (;;) {
    const Slot slot = piece.*cell;
    if (is_leaf(slot) || (cells_ == Cells::kClusters && tree_.is_within_cluster(slot))) {
      landed.push_back(piece);
      if (waiting_.empty()) return;
      piece = waiting_.back();
      waiting_.pop_back();
      continue;
    }
    const GridPlane& plane = tree_.plane(slot);
    const Node& node = tree_.node(slot);
    Side found = piece.polygon->side_of(plane, slack_);
    if (found == Side::kSpanning) {
      const Halves halves = piece.polygon->cut(plane, scratch_);
      piece.polygon = halves.back;
      piece.*cell = node.back;
      waiting_.push_back(piece);
      piece.polygon = halves.front;
    } else if (found == Side::kOn) {
      found = piece.polygon->support().faces_as(plane) == (side == Side::kFront) ? Side::kFront : Side::kBack;
    }
    piece.*cell = found == Side::kBack ? node.back : node.front;
  }
}

std::span<const PortalCutter::Piece> PortalCutter::portals_of(Slot node) {
  scratch_.clear();
  half_done_.clear();
  done_.clear();
  if (const Polygon* whole = section(node)) {
    sink({whole, tree_.node(node).front, tree_.node(node).back}, Side::kFront, half_done_);
  }
  for (const Piece& piece : half_done_) sink(piece, Side::kBack, done_);
  return done_;
}

std::span<const PortalCutter::Piece> PortalCutter::pieces_of(const Polygon& polygon, Slot top, Side side) {
  scratch_.clear();
  done_.clear();
  sink({&polygon, top, top}, side, done_);
  return done_;
}

}  // namespace partita
