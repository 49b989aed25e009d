#include "draw/vector/ink_order.h"

#include <bit>

namespace partita::draw {
namespace {

/// Finds where inks of different colours may overlap, by the squares of a grid.
class InkMap {
 public:
  explicit InkMap(const Projection& projection)
      : columns_(projection.width() / kSide + 1), rows_(projection.height() / kSide + 1), inks_(columns_ * rows_) {}

  void add(const PageBox& box, std::uint32_t ink) {
    for_each_square(box, [&](Square& square) {
      square = {ink, true, square.is_mixed || (square.is_used && square.ink != ink)};
    });
  }

  bool is_mixed(const PageBox& box) {
    bool mixed = false;
    for_each_square(box, [&](const Square& square) { mixed = mixed || square.is_mixed; });
    return mixed;
  }

 private:
  static constexpr int kSide = 4;
  struct Square {
    std::uint32_t ink;
    bool is_used;
    bool is_mixed;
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
    std::vector<std::uint32_t> order(marks_.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
    std::ranges::sort(order, {}, [&](std::uint32_t i) {
      return std::tuple(marks_[i].earliest, marks_[i].is_contested ? marks_[i].nearness : -Box::kFar, i);
    });
    Ink ink;
    for (auto first = order.begin(); first != order.end();) {
      const InkMark& mark = marks_[*first];
      const auto last = std::find_if(first, order.end(), [&](std::uint32_t i) {
        return marks_[i].pen != mark.pen || marks_[i].earliest != mark.earliest;
      });
      std::sort(first, last);
      const VectorShape shape = pens_[mark.pen].kind == VectorShape::Kind::kStroke
                                    ? trace_strokes({first, last}, ink.sketch.paths)
                                    : trace_spot(mark, ink.sketch.paths);
      if (ink.sketch.end_shape(shape)) ink.slots.push_back(mark.earliest);
      first = last;
    }
    return ink;
  }

 private:
  void find_contests(const Projection& projection) {
    InkMap map(projection);
    for (const InkMark& mark : marks_) map.add(mark.box, std::bit_cast<std::uint32_t>(pens_[mark.pen].rgba));
    for (InkMark& mark : marks_) mark.is_contested = mark.is_contested || map.is_mixed(mark.box);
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

  VectorShape trace_strokes(std::span<const std::uint32_t> bits, Rings& paths) const {
    std::vector<Vec2>& points = paths.points;
    for (std::size_t i = 0; i < bits.size(); ++i) {
      const Dash& dash = marks_[bits[i]].dash;
      if (i == 0 || length(points.back() - dash.from) > kHair) {
        points.push_back(dash.from);
        paths.ends.push_back(0);
      } else {
        const Vec2 so_far = dash.from - points[points.size() - 2];
        const Vec2 next = dash.to - dash.from;
        if (dot(so_far, next) > 0 && std::abs(cross(so_far, next)) <= kHair * length(next)) points.pop_back();
      }
      points.push_back(dash.to);
      paths.ends.back() = static_cast<std::uint32_t>(points.size());
    }
    return pens_[marks_[bits[0]].pen];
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
