// Each area keeps one window: the rectangle, as the eye sees it, round every chain of doors that leads there. Windows
// only grow, so the flood ends, however many chains there are.
#include "partita/runtime/sight.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "partita/runtime/region.h"

namespace partita {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr std::array<double, 4> kWholeWindow = {kUnlimited, kUnlimited, kUnlimited, kUnlimited};
constexpr std::array<double, 4> kNoWindow = {-kUnlimited, -kUnlimited, -kUnlimited, -kUnlimited};

/// An area's scratch is its window, then a word of these flags with the next waiting area in its low half.
constexpr std::size_t kAreaWords = 5;
constexpr std::uint64_t kReached = std::uint64_t{1} << 32;
constexpr std::uint64_t kSeen = kReached << 1;
constexpr std::uint64_t kWaiting = kReached << 2;

std::size_t words_for(std::size_t bits) { return (bits + 63) / 64; }
bool has_flag(std::span<const std::uint64_t> bits, std::size_t bit) { return (bits[bit / 64] >> bit % 64 & 1) != 0; }
void set_flag(std::span<std::uint64_t> bits, std::size_t bit) { bits[bit / 64] |= std::uint64_t{1} << bit % 64; }

/// Calls `visit(word, mask)` for the flags of a run, until it returns true.
template <class Visit>
bool any_word_of(FragmentRun run, Visit visit) {
  for (std::size_t bit = run.first; bit < run.end; bit = (bit | 63) + 1) {
    const std::size_t count = std::min<std::size_t>(run.end - bit, 64);
    if (visit(bit / 64, ~std::uint64_t{0} >> (64 - count) << bit % 64)) return true;
  }
  return false;
}

std::size_t mark_count(const TreeView& tree) {
  return tree.visibility.has_own_cells() ? tree.fragments.size() : tree.nodes.size() + tree.leaf_count();
}

void expand_row(const VisibilityView& vis, std::uint32_t row, std::span<std::uint64_t> bits) {
  static_cast<void>(decode_row(vis.coded_row(row), {reinterpret_cast<std::uint8_t*>(bits.data()), vis.row_bytes()}));
}

std::span<const DoorwayRecord> doorways_from(std::uint32_t area, std::span<const DoorwayRecord> all) {
  return {std::ranges::lower_bound(all, area, {}, &DoorwayRecord::from),
          std::ranges::upper_bound(all, area, {}, &DoorwayRecord::from)};
}

}  // namespace

std::size_t Sight::scratch_size(const TreeView& tree) noexcept {
  const VisibilityView& vis = tree.visibility;
  if (vis.empty()) return 0;
  return 3 * words_for(vis.leaves.size()) + words_for(mark_count(tree)) + kAreaWords * vis.area_count() +
         words_for(vis.doors.size());
}

Sight::Sight(const TreeView& tree, const View& view, std::span<std::uint64_t> scratch,
             std::span<const std::uint32_t> closed_doors) noexcept
    : tree_(&tree), eye_(tree.to_local(view.eye)), frustum_(view.frustum, tree.info.origin) {
  if (view.direction || scratch.size() < scratch_size(tree)) return;
  const detail::Whereabouts eye = detail::whereabouts_of(tree, view.eye);
  if (eye.column == kNone) return;
  eye_area_ = eye.area;

  const VisibilityView& vis = tree.visibility;
  std::fill_n(scratch.begin(), scratch_size(tree), 0);
  const auto take = [&](std::size_t words) { return std::exchange(scratch, scratch.subspan(words)).first(words); };
  seen_ = take(words_for(vis.leaves.size()));
  heard_ = take(words_for(vis.leaves.size()));
  shown_ = take(words_for(vis.leaves.size()));
  marks_ = take(words_for(mark_count(tree)));
  areas_ = take(kAreaWords * vis.area_count());
  const std::span<std::uint64_t> closed = take(words_for(vis.doors.size()));

  expand_row(vis, vis.leaves[eye.column].sight_row, seen_);
  expand_row(vis, vis.leaves[eye.column].hearing_row, heard_);
  for (const std::uint32_t door : closed_doors) {
    if (door < vis.doors.size()) set_flag(closed, door);
  }
  choose_axes(view.frustum);
  flood(closed);
  for (std::size_t word = 0; word < seen_.size(); ++word) {
    for (std::uint64_t bits = seen_[word]; bits != 0; bits &= bits - 1) {
      const auto column = static_cast<std::uint32_t>(64 * word) + static_cast<std::uint32_t>(std::countr_zero(bits));
      if (shows_cell(column)) mark_cell(column);
    }
  }
}

/// All that is in front of the planes through the eye is ahead along the sum of their normals.
void Sight::choose_axes(std::span<const Plane> frustum) {
  Vec3 sum;
  Vec3 first;
  for (std::size_t i = 0; i < std::min(frustum.size(), Frustum::kMaxPlanes); ++i) {
    const double distance = frustum[i].distance(eye_ + tree_->info.origin);
    if (!(std::abs(distance) < tree_->info.step * length(frustum[i].normal))) continue;
    if (tree_->info.dimensions == 2 && frustum[i].normal.z != 0) continue;
    if (sides_ == 0) first = normalized(frustum[i].normal);
    sides_ |= Frustum::Mask{1} << i;
    sum = sum + normalized(frustum[i].normal);
  }
  if (length(sum) < 0x1p-20) return;
  ahead_ = normalized(sum);
  Vec3 across = cross(first, ahead_);
  if (length(across) < 0x1p-20) across = cross(dominant_axis(ahead_) == 0 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}, ahead_);
  up_ = normalized(across);
  right_ = cross(ahead_, up_);
}

Sight::Window Sight::window_of(std::uint32_t area) const {
  if ((areas_[kAreaWords * area + 4] & kSeen) == 0) return kNoWindow;
  Window window;
  for (std::size_t side = 0; side < 4; ++side) window[side] = std::bit_cast<double>(areas_[kAreaWords * area + side]);
  return window;
}

Sight::Window Sight::window_round(const DoorwayRecord& doorway) const {
  const double margin = detail::sight_margin(*tree_);
  const auto corners = tree_->visibility.doorway_corners.subspan(doorway.first_corner, doorway.corner_count);
  Box box;
  for (const Vec3 corner : corners) box.add(corner);
  if (Frustum::Mask untested = sides_; !frustum_.may_touch(box.grown(4 * margin).as<float>(), untested))
    return kNoWindow;
  if (ahead_ == Vec3{} || std::abs(doorway.plane.distance(eye_)) < 4 * margin) return kWholeWindow;

  const auto in_view_space = [&](Vec3 point) {
    return Vec3{dot(point - eye_, right_), dot(point - eye_, up_), dot(point - eye_, ahead_)};
  };
  Window window = kNoWindow;
  const auto include = [&](Vec3 point) {
    const Window offsets = {point.x, -point.x, point.y, -point.y};
    for (std::size_t side = 0; side < 4; ++side) {
      const double offset = offsets[side] + margin;
      const double level_with_eye = offset >= 0 ? kUnlimited : -kUnlimited;
      window[side] = std::max(window[side], point.z > 0 ? offset / point.z : level_with_eye);
    }
  };
  Vec3 last = in_view_space(corners.back());
  for (const Vec3 corner : corners) {
    const Vec3 next = in_view_space(corner);
    if (next.z > 0) include(next);
    if ((next.z > 0) != (last.z > 0)) {
      const Vec3 crossing = last + (next - last) * (last.z / (last.z - next.z));
      include({crossing.x, crossing.y, 0});
    }
    last = next;
  }
  if (tree_->info.dimensions == 2 && window != kNoWindow) window[2] = window[3] = kUnlimited;
  return window;
}

void Sight::flood(std::span<const std::uint64_t> closed) {
  const auto state_of = [&](std::uint32_t area) -> std::uint64_t& { return areas_[kAreaWords * area + 4]; };
  // First in, first out: an area is then visited a few times, where a stack could follow every chain.
  std::uint32_t first_waiting = kNone;
  std::uint32_t last_waiting = kNone;
  const auto enter = [&](std::uint32_t area, const Window& window) {
    std::uint64_t& state = state_of(area);
    bool changed = (state & kReached) == 0;
    state |= kReached;
    if (window[0] >= -window[1] && window[2] >= -window[3]) {
      const Window old = window_of(area);
      state |= kSeen;
      for (std::size_t side = 0; side < 4; ++side) {
        changed = changed || window[side] > old[side];
        areas_[kAreaWords * area + side] = std::bit_cast<std::uint64_t>(std::max(old[side], window[side]));
      }
    }
    if (!changed || (state & kWaiting) != 0) return;
    state |= kWaiting | kNone;
    if (first_waiting == kNone) {
      first_waiting = area;
    } else {
      state_of(last_waiting) ^= kNone ^ area;
    }
    last_waiting = area;
  };

  enter(eye_area_, kWholeWindow);
  while (first_waiting != kNone) {
    const std::uint32_t area = first_waiting;
    first_waiting = static_cast<std::uint32_t>(state_of(area));
    state_of(area) &= ~kWaiting;
    const Window own = window_of(area);
    for (const DoorwayRecord& doorway : doorways_from(area, tree_->visibility.doorways)) {
      if (has_flag(closed, doorway.door)) continue;
      Window beyond = own == kNoWindow ? kNoWindow : window_round(doorway);
      for (std::size_t side = 0; side < 4; ++side) beyond[side] = std::min(beyond[side], own[side]);
      enter(doorway.to, beyond);
    }
  }
}

Vec3 Sight::inward_normal(const Window& window, std::size_t side) const {
  if (!std::isfinite(window[side])) return {};
  return ahead_ * window[side] - (side < 2 ? right_ : up_) * (side % 2 == 0 ? 1 : -1);
}

bool Sight::shows(std::uint32_t area, const Box& local) const {
  const Window window = window_of(area);
  if (window == kWholeWindow || window == kNoWindow) return window == kWholeWindow;
  for (std::size_t side = 0; side < 4; ++side) {
    const Vec3 normal = inward_normal(window, side);
    if (dot(normal, local.center() - eye_) + dot(absolute(normal), local.size() * 0.5) < 0) return false;
  }
  return true;
}

bool Sight::shows_cell(std::uint32_t column) const {
  const TreeView& tree = *tree_;
  const VisibilityView& vis = tree.visibility;
  const VisLeaf& leaf = vis.leaves[column];
  return std::ranges::any_of(vis.leaf_areas.subspan(leaf.first_area, leaf.area_count), [&](std::uint32_t area) {
    if (sides_ == 0 || (!vis.has_own_cells() && tree.leaf_boxes.empty())) return sees_area(area);
    const Boxf& box = vis.has_own_cells() ? vis.cell_contents[column].box : tree.leaf_boxes[leaf.leaf];
    return box.empty() ? sees_area(area) : shows(area, box.as<double>().grown(detail::sight_margin(tree)));
  });
}

void Sight::mark_cell(std::uint32_t column) {
  const VisibilityView& vis = tree_->visibility;
  set_flag(shown_, column);
  if (vis.has_own_cells()) {
    const CellContents& contents = vis.cell_contents[column];
    for (const FragmentRun run : vis.cell_runs.subspan(contents.first_run, contents.run_count)) {
      any_word_of(run, [&](std::size_t word, std::uint64_t mask) {
        marks_[word] |= mask;
        return false;
      });
    }
    return;
  }
  const VisLeaf& leaf = vis.leaves[column];
  set_flag(marks_, mark_of(slot_of_leaf(leaf.leaf)));
  for (Slot node = leaf.parent; node != kNoParent && !is_marked(mark_of(node));) {
    set_flag(marks_, mark_of(node));
    node = tree_->nodes[mark_of(node)].parent;
  }
}

/// The fragments at and below a slot are one run.
bool Sight::has_marked_fragment(Slot slot) const noexcept {
  const std::uint32_t first = tree_->fragments_at(slot).first;
  return any_word_of({first, first + tree_->subtree_count(slot)},
                     [&](std::size_t word, std::uint64_t mask) { return (marks_[word] & mask) != 0; });
}

bool Sight::sees_cluster(std::uint32_t cluster) const noexcept {
  const VisibilityView& vis = tree_->visibility;
  if (sees_everything() || cluster >= vis.clusters.size()) return true;
  const ClusterRecord& record = vis.clusters[cluster];
  return std::ranges::any_of(vis.cluster_cells.subspan(record.first_cell, record.cell_count),
                             [&](std::uint32_t column) { return has_flag(shown_, column); });
}

template <class Test>
bool Sight::touches_leaf(const Box& local, std::span<const std::uint64_t> row, Test passes_in_area) const {
  const TreeView& tree = *tree_;
  if (!detail::is_within_bounds(tree, local.min) || !detail::is_within_bounds(tree, local.max)) return true;
  const Vec3 center = local.center();
  const Vec3 half = local.size() * 0.5;
  const double margin = detail::sight_margin(tree);
  const auto reaches_front = [&](const Plane& plane) {
    return plane.distance(center) + dot(absolute(plane.normal), half) >= -margin;
  };
  const auto passes_in_leaf = [&](const VisLeaf& leaf) {
    Slot slot = leaf.areas_root;
    while (!is_leaf(slot)) {
      const AreaNode& node = tree.visibility.area_nodes[static_cast<std::size_t>(slot)];
      const bool in_front = reaches_front(node.plane);
      if (in_front && reaches_front(node.plane.flipped())) {
        return std::ranges::any_of(tree.visibility.leaf_areas.subspan(leaf.first_area, leaf.area_count),
                                   passes_in_area);
      }
      slot = in_front ? node.front : node.back;
    }
    return passes_in_area(leaf_of(slot));
  };

  bool wholly_solid = true;
  const auto fails = [&](Slot slot) {
    const std::uint32_t column = is_leaf(slot) ? tree.visibility.columns[leaf_of(slot)] : kNone;
    if (column == kNone) return true;
    wholly_solid = false;
    return !has_flag(row, column) || !passes_in_leaf(tree.visibility.leaves[column]);
  };
  const auto all_fail = [&](const TreeView& cells) { return detail::walk_region(cells, reaches_front, fails); };
  return !detail::with_cell_tree(tree, all_fail) || wholly_solid;
}

bool Sight::sees(const Box& box) const noexcept {
  if (sees_everything()) return true;
  const Box local = Box{tree_->to_local(box.min), tree_->to_local(box.max)}.grown(detail::sight_margin(*tree_));
  if (Frustum::Mask untested = frustum_.all_planes(); !frustum_.may_touch(local.as<float>(), untested)) return false;
  return touches_leaf(local, seen_, [&](std::uint32_t area) { return shows(area, local); });
}

bool Sight::hears(const Box& box) const noexcept {
  const Box local{tree_->to_local(box.min), tree_->to_local(box.max)};
  return sees_everything() || touches_leaf(local, heard_, [&](std::uint32_t area) { return reaches(area); });
}

bool Sight::reaches(std::uint32_t area) const noexcept {
  return sees_everything() || area >= tree_->visibility.area_count() || (areas_[kAreaWords * area + 4] & kReached) != 0;
}

bool Sight::sees_area(std::uint32_t area) const noexcept {
  return sees_everything() || area >= tree_->visibility.area_count() || (areas_[kAreaWords * area + 4] & kSeen) != 0;
}

std::array<Plane, 4> Sight::frustum_into(std::uint32_t area) const noexcept {
  std::array<Plane, 4> planes{};
  if (sees_everything() || area >= tree_->visibility.area_count()) return planes;
  for (std::size_t side = 0; side < 4; ++side) {
    planes[side] = Plane::through(eye_ + tree_->info.origin, normalized(inward_normal(window_of(area), side)));
  }
  return planes;
}

}  // namespace partita
