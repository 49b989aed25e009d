// Exact convex polygons, and walls, which are polygons of two corners.
//
// A polygon is its support plane and a plane for each edge; corner k is where the support meets edges k - 1 and k.
// Cutting only adds the cutter to the edges, so no error builds up. Beside that definition each corner keeps a rounded
// position, which decides every side test that is not a close call.
//
//          edge 1                    A wall lies in z = 0 and its support plane is upright.
//       2 -------- 1                 Its "edge" k is a plane that ends it at corner k.
//         \        | edge 0
//   edge 2  \      |                 edge 0 |-----------| edge 1
//             \--- 0                        0           1
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/arena.h"
#include "geom/plane.h"
#include "partita/runtime/records.h"

namespace partita {

/// Rounded positions are integers in these fractions of a grid step.
inline constexpr std::int32_t kTicksPerStep = 4;
/// In grid steps: no rounded corner is this far from its true place, the rounding of a plane test included.
inline constexpr double kCornerError = 0.25;

/// Four corners, in ticks, laid out for SIMD. A polygon's last block repeats its last corner.
struct CornerBlock {
  static constexpr std::size_t kSize = 4;
  std::array<std::array<std::int32_t, kSize>, 3> axes;
};

class Polygon;

using Halves = BothSides<const Polygon*>;

/// Immutable, and lives in an arena with its corners behind it. The planes that it is given must outlive it.
class Polygon {
 public:
  /// `points` turn left at every corner, seen from the front of `support`; those not on it are moved onto it along its
  /// dominant axis. Two points at z = 0 make a wall. `labels` is empty, or has a number for each point, kept for the
  /// caller.
  static const Polygon* from_points(Arena& arena, const GridPlane& support, std::uint32_t face,
                                    std::span<const GridPoint> points, std::span<const std::uint32_t> labels = {});

  /// A polygon, or in 2D a wall, that covers all of `plane` inside the grid's cube.
  static const Polygon* covering(Arena& arena, const GridPlane& plane, int dimensions);

  /// The part of `plane` that hides `box`, seen along the plane's dominant axis. It may leave the box along that axis.
  static const Polygon* across(Arena& arena, const GridPlane& plane, const GridBox& box, std::uint32_t face = kNone);

  /// A copy that belongs to another face.
  [[nodiscard]] const Polygon* with_face(std::uint32_t face, Arena& arena) const;

  Polygon(const Polygon&) = delete;
  Polygon& operator=(const Polygon&) = delete;

  [[nodiscard]] const GridPlane& support() const { return *support_; }
  [[nodiscard]] std::uint32_t face() const { return face_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_wall() const { return size_ == 2; }

  [[nodiscard]] std::span<const CornerBlock> blocks() const {
    return {reinterpret_cast<const CornerBlock*>(this + 1), block_count(size_)};
  }

  /// Asks the cache for the first corners, and reads nothing.
  void prefetch() const {
    __builtin_prefetch(this);
    __builtin_prefetch(reinterpret_cast<const char*>(this + 1) + sizeof(CornerBlock) - 1);
  }

  [[nodiscard]] GridPoint ticks(std::size_t corner) const {
    const auto& axes = blocks()[corner / CornerBlock::kSize].axes;
    const std::size_t lane = corner % CornerBlock::kSize;
    return {axes[0][lane], axes[1][lane], axes[2][lane]};
  }

  /// In grid steps, within kCornerError.
  [[nodiscard]] Vec3 position(std::size_t corner) const { return ticks(corner).as<double>() * (1.0 / kTicksPerStep); }
  [[nodiscard]] Vec3 center() const;
  /// In square grid steps.
  [[nodiscard]] double area() const;
  /// Around the rounded corners.
  [[nodiscard]] GridBox bounds() const;

  /// The least and the greatest distance of a rounded corner in front of `plane`.
  struct Heights {
    double low;
    double high;

    [[nodiscard]] Side side(double slack) const {
      return static_cast<Side>(static_cast<int>(high > slack) + 2 * static_cast<int>(low < -slack));
    }
  };
  [[nodiscard]] Heights heights_over(const GridPlane& plane) const;

  /// The polygon that this was cut from in the first place, or else itself.
  [[nodiscard]] const Polygon& original() const { return is_piece_ ? **tail<const Polygon*>() : *this; }
  /// What `from_points` was given for a corner. Only for an original.
  [[nodiscard]] std::uint32_t label(std::size_t corner) const { return tail<std::uint32_t>()[corner]; }

  /// The plane of an edge, facing either way.
  [[nodiscard]] PlaneEquation edge_plane(std::size_t edge) const { return equation_of(edge_at(edge)); }

  [[nodiscard]] Side side_of_corner(std::size_t corner, const GridPlane& plane) const {
    const double distance = plane.unit.distance(position(corner));
    if (std::abs(distance) <= kCornerError) return exact_side_of_corner(corner, plane);
    return distance > 0 ? Side::kFront : Side::kBack;
  }

  /// Exact. Touching the plane is not spanning it.
  [[nodiscard]] Side side_of(const GridPlane& plane) const;

  /// A corner within `slack` grid steps counts as on the plane. `slack` is 0, which is exact, or at least 1.
  [[nodiscard]] Side side_of(const GridPlane& plane, double slack) const {
    const Heights heights = heights_over(plane);
    if (slack > 0) return heights.side(slack);
    const Side sure = heights.side(kCornerError);
    const bool is_clear = sure == Side::kSpanning || heights.low > kCornerError || heights.high < -kCornerError;
    return is_clear || (plane.axis() != GridPlane::kSlanted && is_on_grid()) ? sure : side_of(plane);
  }

  /// The part on one `side` of the plane, or null if there is none. A polygon on the plane is on neither side.
  [[nodiscard]] const Polygon* clipped(Side side, const GridPlane& plane, double slack, Arena& arena) const {
    const Side found = side_of(plane, slack);
    if (found == Side::kSpanning) return half(side, plane, arena);
    return found == side ? this : nullptr;
  }
  /// One half of `cut`.
  [[nodiscard]] const Polygon* half(Side side, const GridPlane& plane, Arena& arena) const;

  /// Exact. The polygon must span `plane`. Corners on the plane go to both halves.
  [[nodiscard]] Halves cut(const GridPlane& plane, Arena& arena) const;
  Halves cut(GridPlane&& plane, Arena& arena) const = delete;

 private:
  /// A plane that cut the polygon, or an edge of the original, whose plane is made only when a close call needs it.
  class Edge {
   public:
    Edge() = default;
    explicit Edge(const GridPlane& cutter) : bits_(reinterpret_cast<std::uintptr_t>(&cutter)) {}
    explicit Edge(std::size_t original_edge) : bits_(2 * original_edge + 1) {}

    [[nodiscard]] bool is_original() const { return bits_ % 2 == 1; }
    [[nodiscard]] std::size_t original_edge() const { return bits_ / 2; }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    [[nodiscard]] const GridPlane& cutter() const { return *reinterpret_cast<const GridPlane*>(bits_); }

   private:
    std::uintptr_t bits_;
  };

  struct Corner {
    GridPoint ticks;
    bool on_grid;
  };

  class Writer;

  static constexpr std::size_t kFlaggedCorners = 8;

  static constexpr std::size_t block_count(std::size_t size) {
    return (size + CornerBlock::kSize - 1) / CornerBlock::kSize;
  }

  Polygon(const GridPlane& support, std::uint32_t face, std::size_t size, bool is_piece)
      : support_(&support), face_(face), size_(size & 0x7fffff), is_piece_(is_piece ? 1 : 0) {}

  /// After the corners, an original has its labels, and a piece has its original and then its edges.
  template <class T>
  [[nodiscard]] const T* tail() const {
    return reinterpret_cast<const T*>(blocks().data() + blocks().size());
  }

  [[nodiscard]] Edge edge_at(std::size_t edge) const { return is_piece_ ? tail<Edge>()[edge + 1] : Edge(edge); }
  [[nodiscard]] bool on_grid(std::size_t corner) const {
    return corner < kFlaggedCorners && (on_grid_ >> corner) % 2 != 0;
  }
  [[nodiscard]] bool is_on_grid() const { return size_ <= kFlaggedCorners && on_grid_ + 1U == 1U << size_; }
  [[nodiscard]] Corner corner_at(std::size_t corner) const { return {ticks(corner), on_grid(corner)}; }

  [[nodiscard]] GridVector original_edge_normal(std::size_t edge) const;
  [[nodiscard]] PlaneEquation equation_of(Edge edge) const;
  [[nodiscard]] bool lies_in(Edge edge, const GridPlane& plane) const;
  [[nodiscard]] Side exact_side_of_corner(std::size_t corner, const GridPlane& plane) const;
  [[nodiscard]] Corner crossing(Edge edge, const GridPlane& plane) const;
  /// Two nulls, unless this is a rectangle on the grid and the plane is square to two of its edges.
  [[nodiscard]] Halves cut_rectangle(const GridPlane& plane, Side wanted, Arena& arena) const;
  /// Makes only the halves that are `wanted`.
  [[nodiscard]] Halves cut(const GridPlane& plane, Side wanted, Arena& arena) const;
  [[nodiscard]] Halves cut_wall(const GridPlane& plane, Arena& arena) const;

  const GridPlane* support_;
  std::uint32_t face_;
  std::uint32_t size_ : 23;
  std::uint32_t is_piece_ : 1;
  /// A bit for each early corner that is exactly a grid point, which makes its close calls cheap.
  std::uint32_t on_grid_ : kFlaggedCorners = 0;
};

inline Polygon::Heights Polygon::heights_over(const GridPlane& plane) const {
  const Vec3 normal = plane.unit.normal;
  double low = Box::kFar;
  double high = -Box::kFar;
  if (plane.axis() != GridPlane::kSlanted) {
    GridPoint range{GridBox::kFar, -GridBox::kFar, 0};
    for (const CornerBlock& block : blocks()) {
      const auto& lanes = block.axes[static_cast<std::size_t>(plane.axis())];
      range.x = std::min({range.x, lanes[0], lanes[1], lanes[2], lanes[3]});
      range.y = std::max({range.y, lanes[0], lanes[1], lanes[2], lanes[3]});
    }
    const double sign = normal.x + normal.y + normal.z;
    low = std::min(range.x * sign, range.y * sign);
    high = std::max(range.x * sign, range.y * sign);
  } else {
    for (const CornerBlock& block : blocks()) {
      std::array<double, CornerBlock::kSize> heights{};
      for (std::size_t lane = 0; lane < CornerBlock::kSize; ++lane) {
        heights[lane] =
            block.axes[0][lane] * normal.x + block.axes[1][lane] * normal.y + block.axes[2][lane] * normal.z;
      }
      low = std::min(low, std::min(std::min(heights[0], heights[2]), std::min(heights[1], heights[3])));
      high = std::max(high, std::max(std::max(heights[0], heights[2]), std::max(heights[1], heights[3])));
    }
  }
  return {low * (1.0 / kTicksPerStep) + plane.unit.offset, high * (1.0 / kTicksPerStep) + plane.unit.offset};
}

}  // namespace partita
