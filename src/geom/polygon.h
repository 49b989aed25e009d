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
  /// dominant axis. Two points at z = 0 make a wall. `labels` has a number for each point, kept for the caller.
  static const Polygon* from_points(Arena& arena, const GridPlane& support, std::uint32_t face,
                                    std::span<const GridPoint> points, std::span<const std::uint32_t> labels);

  /// A polygon, or in 2D a wall, that covers all of `plane` inside the grid's cube.
  static const Polygon* covering(Arena& arena, const GridPlane& plane, int dimensions);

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
  [[nodiscard]] Corner corner_at(std::size_t corner) const { return {ticks(corner), on_grid(corner)}; }

  [[nodiscard]] GridVector original_edge_normal(std::size_t edge) const;
  [[nodiscard]] PlaneEquation equation_of(Edge edge) const;
  [[nodiscard]] bool lies_in(Edge edge, const GridPlane& plane) const;
  [[nodiscard]] Side exact_side_of_corner(std::size_t corner, const GridPlane& plane) const;
  [[nodiscard]] Corner crossing(Edge edge, const GridPlane& plane) const;
  [[nodiscard]] Halves cut_wall(const GridPlane& plane, Arena& arena) const;

  const GridPlane* support_;
  std::uint32_t face_;
  std::uint32_t size_ : 23;
  std::uint32_t is_piece_ : 1;
  /// A bit for each early corner that is exactly a grid point, which makes its close calls cheap.
  std::uint32_t on_grid_ : kFlaggedCorners = 0;
};

}  // namespace partita
