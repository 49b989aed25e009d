#include "geom/polygon.h"

#include <cassert>
#include <cmath>
#include <cstring>

namespace partita {
namespace {

const GridPlane& ground_plane() {
  static const GridPlane ground = GridPlane::across_axis(2, 0);
  return ground;
}

GridPoint to_grid_point(GridPoint ticks) {
  return {ticks.x / kTicksPerStep, ticks.y / kTicksPerStep, ticks.z / kTicksPerStep};
}

}  // namespace

/// Lays a polygon out in an arena, a corner at a time.
class Polygon::Writer {
 public:
  /// An original.
  Writer(Arena& arena, const GridPlane& support, std::uint32_t face, std::size_t size)
      : polygon_(new (arena.allocate(bytes_for(size, size * sizeof(std::uint32_t))))
                     Polygon(support, face, size, false)) {}

  /// A piece of `parent`.
  Writer(Arena& arena, const Polygon& parent, std::size_t size)
      : polygon_(new (arena.allocate(bytes_for(size, (size + 1) * sizeof(Edge))))
                     Polygon(parent.support(), parent.face(), size, true)) {
    *tail<const Polygon*>() = &parent.original();
  }

  void add_labelled(Corner corner, std::uint32_t label) {
    tail<std::uint32_t>()[written_] = label;
    add(corner);
  }

  /// `edge` leaves `corner`.
  void add(Corner corner, Edge edge) {
    tail<Edge>()[written_ + 1] = edge;
    add(corner);
  }

  static const Polygon* copy(Arena& arena, const Polygon& source, std::uint32_t face) {
    const std::size_t size = source.size();
    const std::size_t bytes =
        bytes_for(size, source.is_piece_ ? (size + 1) * sizeof(Edge) : size * sizeof(std::uint32_t));
    auto* copy = static_cast<Polygon*>(std::memcpy(arena.allocate(bytes), &source, bytes));
    copy->face_ = face;
    return copy;
  }

  /// `parent` with two corners, which are the ends of `edge`, slid along the plane's axis onto the plane.
  static const Polygon* shortened(Arena& arena, const Polygon& parent, std::size_t edge, const GridPlane& plane) {
    constexpr std::size_t kSize = CornerBlock::kSize;
    Writer writer(arena, parent, kSize);
    auto& lanes = (writer.blocks()[0] = parent.blocks()[0]).axes[static_cast<std::size_t>(plane.axis())];
    lanes[edge] = lanes[(edge + 1) % kSize] = plane.position() * kTicksPerStep;
    for (std::size_t i = 0; i < kSize; ++i) writer.tail<Edge>()[i + 1] = parent.edge_at(i);
    writer.tail<Edge>()[edge + 1] = Edge(plane);
    writer.polygon_->on_grid_ = parent.on_grid_;
    return writer.polygon_;
  }

  const Polygon* finish() {
    assert(written_ == polygon_->size());
    // Filling the lanes by rule, not by loop, spares a branch that cannot be predicted.
    const std::size_t last = (written_ - 1) % CornerBlock::kSize;
    for (auto& lanes : blocks()[(written_ - 1) / CornerBlock::kSize].axes) {
      for (std::size_t lane = 1; lane < CornerBlock::kSize; ++lane) lanes[lane] = lanes[std::min(lane, last)];
    }
    polygon_->on_grid_ = on_grid_ & 0xff;
    return polygon_;
  }

 private:
  static_assert(sizeof(Polygon) == 16 && sizeof(Edge) == sizeof(void*));

  static std::size_t bytes_for(std::size_t size, std::size_t tail_bytes) {
    return sizeof(Polygon) + block_count(size) * sizeof(CornerBlock) + tail_bytes;
  }

  CornerBlock* blocks() { return reinterpret_cast<CornerBlock*>(polygon_ + 1); }

  template <class T>
  T* tail() {
    return const_cast<T*>(polygon_->tail<T>());
  }

  void add(Corner corner) {
    auto& axes = blocks()[written_ / CornerBlock::kSize].axes;
    const std::size_t lane = written_ % CornerBlock::kSize;
    axes[0][lane] = corner.ticks.x;
    axes[1][lane] = corner.ticks.y;
    axes[2][lane] = corner.ticks.z;
    on_grid_ |= (corner.on_grid ? 1U : 0U) << std::min(written_, kFlaggedCorners);
    ++written_;
  }

  Polygon* polygon_;
  std::size_t written_ = 0;
  std::uint32_t on_grid_ = 0;
};

const Polygon* Polygon::from_points(Arena& arena, const GridPlane& support, std::uint32_t face,
                                    std::span<const GridPoint> points, std::span<const std::uint32_t> labels) {
  Writer writer(arena, support, face, points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    Corner corner{points[i] * kTicksPerStep, support.exact.value_at(points[i]) == 0};
    if (!corner.on_grid) {
      const int axis = dominant_axis(support.exact.normal);
      const double shift = support.unit.distance(points[i].as<double>()) / support.unit.normal[axis];
      corner.ticks[axis] -= static_cast<std::int32_t>(round_to_integer(shift * kTicksPerStep));
    }
    writer.add_labelled(corner, labels.empty() ? 0 : labels[i]);
  }
  return writer.finish();
}

const Polygon* Polygon::covering(Arena& arena, const GridPlane& plane, int dimensions) {
  if (dimensions == 3) return across(arena, plane, cube_round({}, kGridLimit));
  const int axis = dominant_axis(plane.exact.normal);
  const std::int32_t reach = plane.exact.normal[axis] > 0 ? kGridLimit : -kGridLimit;
  std::array<GridPoint, 2> points{};
  points[0][1 - axis] = axis == 0 ? reach : -reach;
  points[1] = -points[0];
  return from_points(arena, plane, kNone, points);
}

const Polygon* Polygon::across(Arena& arena, const GridPlane& plane, const GridBox& box, std::uint32_t face) {
  const int axis = dominant_axis(plane.exact.normal);
  const int right = (axis + 1) % 3;
  const int up = (axis + 2) % 3;
  const bool mirrored = plane.exact.normal[axis] < 0;
  std::array<GridPoint, 4> points{};
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i][axis] = plane.position();
    points[i][right] = (i == 1 || i == 2) != mirrored ? box.max[right] : box.min[right];
    points[i][up] = i >= 2 ? box.max[up] : box.min[up];
  }
  return from_points(arena, plane, face, points);
}

const Polygon* Polygon::with_face(std::uint32_t face, Arena& arena) const { return Writer::copy(arena, *this, face); }

double Polygon::area() const {
  Vec3 sum;
  for (std::size_t i = 2; i < size(); ++i) sum = sum + cross(position(i - 1) - position(0), position(i) - position(0));
  return length(sum) / 2;
}

GridBox Polygon::bounds() const {
  GridBox box;
  for (const CornerBlock& block : blocks()) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto& lanes = block.axes[static_cast<std::size_t>(axis)];
      box.min[axis] = std::min({box.min[axis], lanes[0], lanes[1], lanes[2], lanes[3]});
      box.max[axis] = std::max({box.max[axis], lanes[0], lanes[1], lanes[2], lanes[3]});
    }
  }
  static_assert(kTicksPerStep == 4);
  return {{box.min.x >> 2, box.min.y >> 2, box.min.z >> 2},
          {(box.max.x + 3) >> 2, (box.max.y + 3) >> 2, (box.max.z + 3) >> 2}};
}

Vec3 Polygon::center() const {
  Vec3 sum;
  for (std::size_t i = 0; i < size(); ++i) sum = sum + position(i);
  return sum * (1.0 / static_cast<double>(size()));
}

// An original edge's plane runs along the support's dominant axis, the one coordinate that `from_points` may round.
GridVector Polygon::original_edge_normal(std::size_t edge) const {
  const int axis = dominant_axis(support_->exact.normal);
  GridVector normal;
  if (is_wall()) {
    normal[1 - axis] = 1;
    return normal;
  }
  const Polygon& whole = original();
  const GridPoint along = to_grid_point(whole.ticks(edge + 1 == whole.size() ? 0 : edge + 1) - whole.ticks(edge));
  normal[axis] = 1;
  return cross(along.as<std::int64_t>(), normal);
}

PlaneEquation Polygon::equation_of(Edge edge) const {
  if (!edge.is_original()) return edge.cutter().exact;
  const std::size_t index = edge.original_edge();
  return PlaneEquation::through(to_grid_point(original().ticks(index)), original_edge_normal(index));
}

// True only where that is cheap to see: the plane made the edge, or belongs to the neighbour that shares it.
bool Polygon::lies_in(Edge edge, const GridPlane& plane) const {
  if (!edge.is_original()) return &edge.cutter() == &plane;
  const Polygon& whole = original();
  const auto is_on_plane = [&](std::size_t corner) {
    return whole.on_grid(corner) && plane.exact.value_at(to_grid_point(whole.ticks(corner))) == 0;
  };
  const std::size_t start = edge.original_edge();
  return is_on_plane(start) && is_on_plane(start + 1 == whole.size() ? 0 : start + 1);
}

Side Polygon::exact_side_of_corner(std::size_t corner, const GridPlane& plane) const {
  if (on_grid(corner)) return plane.exact.side_of(to_grid_point(ticks(corner)));
  const Edge before = is_wall() ? Edge(ground_plane()) : edge_at((corner == 0 ? size() : corner) - 1);
  const Edge after = edge_at(corner);
  if (support_ == &plane || lies_in(before, plane) || lies_in(after, plane)) return Side::kOn;
  return Meeting(support_->exact, equation_of(before), equation_of(after)).side_of(plane.exact);
}

Side Polygon::side_of(const GridPlane& plane) const {
  Side side = Side::kOn;
  if (support_ == &plane) return side;
  for (std::size_t i = 0; i < size() && side != Side::kSpanning; ++i) side = side | side_of_corner(i, plane);
  return side;
}

Polygon::Corner Polygon::crossing(Edge edge, const GridPlane& plane) const {
  Plane bound;
  if (edge.is_original()) {
    const std::size_t index = edge.original_edge();
    bound = Plane::through(original().position(index), original_edge_normal(index).as<double>());
  } else {
    bound = edge.cutter().unit;
  }

  // Cramer's rule errs by under 2^-17 steps over the determinant of unit normals, which leaves room in kCornerError.
  const Plane& support = support_->unit;
  const Vec3 line = cross(support.normal, plane.unit.normal);
  const double determinant = dot(bound.normal, line);
  Vec3 place;
  if (determinant * determinant >= 0x1p-22 * dot(bound.normal, bound.normal)) {
    const Vec3 mixed = plane.unit.normal * support.offset - support.normal * plane.unit.offset;
    place = (line * bound.offset + cross(mixed, bound.normal)) * (-1 / determinant);
  } else {
    place = Meeting(support_->exact, equation_of(edge), plane.exact).position();
  }

  Corner corner{round_to_integers(place * kTicksPerStep), false};
  if ((corner.ticks.x | corner.ticks.y | corner.ticks.z) % kTicksPerStep == 0) {
    const GridPoint point = to_grid_point(corner.ticks);
    corner.on_grid = plane.exact.value_at(point) == 0 && support_->exact.value_at(point) == 0 &&
                     equation_of(edge).value_at(point) == 0;
  }
  return corner;
}

// Levels are mostly boxes, where a cut along an axis only slides two corners.
Halves Polygon::cut_rectangle(const GridPlane& plane, Side wanted, Arena& arena) const {
  if (plane.axis() == GridPlane::kSlanted || size() != CornerBlock::kSize || !is_on_grid()) return {};
  const auto& axes = blocks()[0].axes;
  const auto& along = axes[static_cast<std::size_t>(plane.axis())];
  const std::size_t a = along[0] == along[1] ? 0 : 1;
  const std::size_t b = a + 1;
  const std::size_t c = a + 2;
  const std::size_t d = (a + 3) % 4;
  const auto& right = axes[static_cast<std::size_t>(plane.axis() + 1) % 3];
  const auto& up = axes[static_cast<std::size_t>(plane.axis() + 2) % 3];
  if (((along[a] ^ along[b]) | (along[c] ^ along[d]) | (right[b] ^ right[c]) | (right[d] ^ right[a]) | (up[b] ^ up[c]) |
       (up[d] ^ up[a])) != 0)
    return {};
  const bool a_is_in_front = (along[a] > along[c]) == (plane.unit.normal[plane.axis()] > 0);
  return {wanted != Side::kBack ? Writer::shortened(arena, *this, a_is_in_front ? c : a, plane) : nullptr,
          wanted != Side::kFront ? Writer::shortened(arena, *this, a_is_in_front ? a : c, plane) : nullptr};
}

Halves Polygon::cut_wall(const GridPlane& plane, Arena& arena) const {
  const Corner middle = crossing(Edge(ground_plane()), plane);
  Writer start(arena, *this, 2);
  start.add(corner_at(0), edge_at(0));
  start.add(middle, Edge(plane));
  Writer end(arena, *this, 2);
  end.add(middle, Edge(plane));
  end.add(corner_at(1), edge_at(1));
  if (side_of_corner(0, plane) == Side::kFront) return {start.finish(), end.finish()};
  return {end.finish(), start.finish()};
}

Halves Polygon::cut(const GridPlane& plane, Arena& arena) const { return cut(plane, Side::kSpanning, arena); }

const Polygon* Polygon::half(Side side, const GridPlane& plane, Arena& arena) const {
  const Halves halves = cut(plane, side, arena);
  return side == Side::kFront ? halves.front : halves.back;
}

Halves Polygon::cut(const GridPlane& plane, Side wanted, Arena& arena) const {
  if (is_wall()) return cut_wall(plane, arena);
  if (const Halves halves = cut_rectangle(plane, wanted, arena); halves.front != halves.back) return halves;
  const std::size_t count = size();
  const auto next = [count](std::size_t corner) { return corner + 1 == count ? 0 : corner + 1; };

  // The corners in front are one run, and so are those behind; at most one corner on the plane lies at each join.
  struct Run {
    std::size_t first = 0;
    std::size_t size = 0;
  };
  Run front;
  Run back;
  Side previous = side_of_corner(count - 1, plane);
  for (std::size_t i = 0; i < count; ++i) {
    const Side side = side_of_corner(i, plane);
    front.size += side == Side::kFront ? 1 : 0;
    back.size += side == Side::kBack ? 1 : 0;
    front.first += side == Side::kFront && previous != side ? i : 0;
    back.first += side == Side::kBack && previous != side ? i : 0;
    previous = side;
  }
  assert(front.size > 0 && back.size > 0);

  // Where the outline leaves one run for the other, and the edge that carries on from there.
  struct Join {
    Corner corner;
    Edge onward;
  };
  const auto join = [&](Run from, Run to) {
    const std::size_t unwrapped = from.first + from.size - 1;
    const std::size_t last = unwrapped < count ? unwrapped : unwrapped - count;
    if (next(last) == to.first) return Join{crossing(edge_at(last), plane), edge_at(last)};
    return Join{corner_at(next(last)), edge_at(next(last))};
  };
  const auto piece = [&](Join entry, Run run, Join exit) {
    Writer writer(arena, *this, run.size + 2);
    writer.add(entry.corner, entry.onward);
    for (std::size_t i = 0, corner = run.first; i < run.size; ++i, corner = next(corner)) {
      writer.add(corner_at(corner), edge_at(corner));
    }
    writer.add(exit.corner, Edge(plane));
    return writer.finish();
  };
  const Join into_back = join(front, back);
  const Join into_front = join(back, front);
  return {wanted != Side::kBack ? piece(into_front, front, into_back) : nullptr,
          wanted != Side::kFront ? piece(into_back, back, into_front) : nullptr};
}

}  // namespace partita
