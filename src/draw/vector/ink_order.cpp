#include "draw/vector/ink_order.h"

#include <bit>
#include <numeric>
#include <optional>

#include "base/item_lists.h"

namespace partita::draw {
namespace {

/// In pixels: how far a piece of a line starts back along the piece before it.
constexpr double kStrokeLap = 0.75;
constexpr double kWidestUnseenNotch = 0.3;

/// Finds where inks of different colours may overlap, by the squares of a grid.
class InkMap {
 public:
  explicit InkMap(const Projection& projection)
      : columns_(projection.width() / kSide + 1), rows_(projection.height() / kSide + 1), inks_(columns_ * rows_) {}

  /// A *coat* counts from 1. It must be after those of other inks in the box.
  void add(const PageBox& box, std::uint32_t ink, std::uint32_t coat) {
    for_each_square(box, [&](Square& square) {
      square = {ink, std::max(square.top_coat, coat), square.ink == ink ? square.other_coat : square.top_coat};
    });
  }

  /// The last coat of any other ink in a box, or 0.
  std::uint32_t last_rival(const PageBox& box, std::uint32_t ink) {
    std::uint32_t coat = 0;
    for_each_square(box, [&](const Square& square) {
      coat = std::max(coat, square.ink == ink ? square.other_coat : square.top_coat);
    });
    return coat;
  }

 private:
  static constexpr int kSide = 4;
  struct Square {
    std::uint32_t ink;
    std::uint32_t top_coat;
    std::uint32_t other_coat;
  };

  template <class Visit>
  void for_each_square(const PageBox& box, Visit visit) {
    const auto index = [](double place, int count) {
      return static_cast<int>(std::clamp(place / kSide, 0.0, count - 1.0));
    };
    for (int y = index(box.low.y, rows_); y <= index(box.high.y, rows_); ++y) {
      for (int x = index(box.low.x, columns_); x <= index(box.high.x, columns_); ++x) visit(inks_[y * columns_ + x]);
    }
  }

  int columns_;
  int rows_;
  std::vector<Square> inks_;
};

class InkSorter {
 public:
  explicit InkSorter(InkMarks found)
      : pens_(std::move(found.pens)), marks_(std::move(found.marks)), shards_(std::move(found.shards)) {}

  Ink finish(const Projection& projection, bool has_many_colors) && {
    if (has_many_colors) find_contests(projection);
    choose_slots();
    const ItemLists coats = lay_coats(has_many_colors ? std::optional(InkMap(projection)) : std::nullopt);
    Ink ink;
    for (std::size_t coat = 1; coat < coats.size(); ++coat) {
      const InkMark& mark = marks_[coats[coat][0]];
      const VectorShape shape = pens_[mark.pen].kind == VectorShape::Kind::kStroke
                                    ? trace_strokes(coats[coat], ink.sketch.paths)
                                    : trace_spot(mark, ink.sketch.paths);
      if (ink.sketch.end_shape(shape)) ink.slots.push_back(mark.earliest);
    }
    return ink;
  }

 private:
  [[nodiscard]] std::uint32_t ink_of(const InkMark& mark) const {
    return std::bit_cast<std::uint32_t>(pens_[mark.pen].rgba);
  }

  void find_contests(const Projection& projection) {
    InkMap map(projection);
    for (const InkMark& mark : marks_) map.add(mark.box, ink_of(mark), 1);
    for (InkMark& mark : marks_) mark.is_contested = mark.is_contested || map.last_rival(mark.box, ink_of(mark)) > 0;
  }

  /// Sorts the marks into coats, each of one pen in one slot. From the farthest, a mark goes in its pen's first coat
  /// that is over the other inks where it lies.
  [[nodiscard]] ItemLists lay_coats(std::optional<InkMap> map) const {
    std::vector<std::uint32_t> order(marks_.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {}, [&](std::uint32_t i) {
      return std::tuple(marks_[i].earliest, marks_[i].is_contested ? marks_[i].nearness : -Box::kFar, i);
    });
    std::vector<std::vector<std::uint32_t>> coats_of(pens_.size());
    std::vector<std::uint32_t> coats(marks_.size());
    std::uint32_t count = 0;
    std::uint32_t slot = 0;
    std::uint32_t in_earlier_slots = 0;
    for (const std::uint32_t i : order) {
      const InkMark& mark = marks_[i];
      if (std::exchange(slot, mark.earliest) != mark.earliest) in_earlier_slots = count;
      const bool has_rivals = map && mark.is_contested;
      const std::uint32_t under = std::max(in_earlier_slots, has_rivals ? map->last_rival(mark.box, ink_of(mark)) : 0);
      std::vector<std::uint32_t>& own = coats_of[mark.pen];
      if (own.empty() || own.back() <= under) own.push_back(++count);
      coats[i] = *std::ranges::upper_bound(own, under);
      if (has_rivals) map->add(mark.box, ink_of(mark), coats[i]);
    }
    return {coats, count + 1};
  }

  /// Keeps a line in one slot for as long as one will do. Each mark's is left in `earliest`.
  void choose_slots() {
    for (auto first = marks_.begin(); first != marks_.end();) {
      std::uint32_t earliest = first->earliest;
      std::uint32_t latest = first->latest;
      auto last = first + 1;
      for (; last != marks_.end() && last->pen == first->pen && !first->is_contested && !last->is_contested; ++last) {
        if (std::max(earliest, last->earliest) > std::min(latest, last->latest)) break;
        earliest = std::max(earliest, last->earliest);
        latest = std::min(latest, last->latest);
      }
      for (; first != last; ++first) first->earliest = earliest;
    }
  }

  /// Starts a flat-ended path, a little early if another shape has the bit before. That closes the seam, and the notch
  /// at a bend. Translucent ink would be blended twice there, so it laps only at a notch that would show.
  void start_flat(std::uint32_t bit, std::vector<Vec2>& points) const {
    const Dash& dash = marks_[bit].dash;
    points.push_back(dash.from);
    if (bit == 0 || marks_[bit - 1].pen != marks_[bit].pen) return;
    const VectorShape& pen = pens_[marks_[bit].pen];
    const Dash& before = marks_[bit - 1].dash;
    const double size_before = length(before.to - before.from);
    const double size = length(dash.to - dash.from);
    if (length(before.to - dash.from) > kHair || std::min(size_before, size) < kHair) return;
    const Vec2 heading = (before.to - before.from) * (1 / size_before);
    const bool has_notch = length(heading - (dash.to - dash.from) * (1 / size)) * pen.size / 2 > kWidestUnseenNotch;
    if (has_notch || pen.rgba[3] == 255) points.back() = dash.from - heading * std::min(kStrokeLap, pen.size / 2.0);
    if (has_notch) points.push_back(dash.from);
  }

  VectorShape trace_strokes(std::span<const std::uint32_t> bits, Rings& paths) const {
    const std::uint32_t pen = marks_[bits[0]].pen;
    const auto has_pen = [&](std::size_t bit) { return bit < marks_.size() && marks_[bit].pen == pen; };
    const bool is_part =
        (bits[0] > 0 && has_pen(bits[0] - 1)) || has_pen(bits.back() + 1) || bits.back() - bits[0] >= bits.size();
    VectorShape shape = pens_[pen];
    // Opaque outlines keep round ends, which make the corners where they meet.
    if (is_part && (shape.source != kNone || shape.rgba[3] < 255)) shape.has_flat_ends = true;
    std::vector<Vec2>& points = paths.points;
    for (std::size_t i = 0; i < bits.size(); ++i) {
      const Dash& dash = marks_[bits[i]].dash;
      if (i == 0 || length(points.back() - dash.from) > kHair) {
        shape.has_flat_ends ? start_flat(bits[i], points) : points.push_back(dash.from);
        paths.ends.push_back(0);
      } else {
        const Vec2 so_far = dash.from - points[points.size() - 2];
        const Vec2 next = dash.to - dash.from;
        if (dot(so_far, next) > 0 && std::abs(cross(so_far, next)) <= kHair * length(next)) points.pop_back();
      }
      points.push_back(dash.to);
      paths.ends.back() = static_cast<std::uint32_t>(points.size());
    }
    return shape;
  }

  VectorShape trace_spot(const InkMark& mark, Rings& paths) {
    VectorShape shape = pens_[mark.pen];
    if (mark.shards.count == 0 || shape.kind == VectorShape::Kind::kText) {
      paths.points.push_back(mark.dash.from);
      paths.ends.push_back(static_cast<std::uint32_t>(paths.points.size()));
    } else {
      shape = {.rgba = shape.rgba, .source = shape.source};
    }
    for (std::uint32_t i = 0; i < mark.shards.count; ++i)
      joiner_.add(shards_.outline(shards_.list[mark.shards.first + i]));
    if (mark.shards.count > 0) joiner_.finish(paths);
    return shape;
  }

  std::vector<VectorShape> pens_;
  std::vector<InkMark> marks_;
  Shards shards_;
  RingJoiner joiner_;
};

}  // namespace

Ink order_marks(InkMarks found, const Projection& projection, bool has_many_colors) {
  return InkSorter(std::move(found)).finish(projection, has_many_colors);
}

}  // namespace partita::draw
