// How many times each operand winds round the two sides of a face, and what that makes of the face.
#pragma once

#include "csg/contacts.h"

namespace partita::csg {

/// What crossing something adds.
struct Change {
  std::uint32_t operand;
  std::int32_t front;
  std::int32_t back;
  /// Faces in the same place that come earlier. The earliest stands for them all.
  std::int32_t earlier = 0;
};

/// Which way a part of a face points in the result, if it is there at all.
enum class Fate : std::uint8_t { kDropped, kKept, kFlipped };

class Windings {
 public:
  /// As they are far away. With `is_section`, a face is kept wherever the result is in front of it.
  Windings(Operation operation, std::span<const Operand> operands, bool is_section = false)
      : operation_(operation), is_section_(is_section), counts_(operands.size()) {
    for (std::uint32_t operand = 0; operand < operands.size(); ++operand) {
      if (operands[operand].is_unbounded) add({operand, 1, 1}, 1);
    }
  }

  void add(const Change& change, std::int32_t times) {
    std::array<std::int32_t, 2>& counts = counts_[change.operand];
    const std::array<std::int32_t, 2> after = {counts[0] + change.front * times, counts[1] + change.back * times};
    for (std::size_t side = 0; side < 2; ++side)
      inside_of_[side] += static_cast<int>(after[side] > 0) - static_cast<int>(counts[side] > 0);
    counts = after;
    earlier_ += change.earlier * times;
  }
  void add(std::span<const Change> changes, std::int32_t times) {
    for (const Change& change : changes) add(change, times);
  }

  [[nodiscard]] bool is_solid_in_front() const { return is_solid(0); }

  [[nodiscard]] Fate fate() const {
    if (is_section_) return is_solid(0) ? Fate::kKept : Fate::kDropped;
    if (earlier_ != 0 || is_solid(0) == is_solid(1)) return Fate::kDropped;
    return is_solid(1) ? Fate::kKept : Fate::kFlipped;
  }

  /// As if the change had been crossed in the direction that makes the result more solid, and the face more covered.
  void add_solidity(const Change& change, std::int32_t times) {
    const std::int32_t way = operation_ == Operation::kDifference && change.operand != 0 ? -1 : 1;
    add({change.operand, way * std::abs(change.front), way * std::abs(change.back), std::abs(change.earlier)}, times);
  }
  [[nodiscard]] bool is_buried() const { return (is_solid(0) && is_solid(1)) || (earlier_ > 0 && !is_section_); }
  [[nodiscard]] bool is_in_the_open() const { return !is_solid(0) && !is_solid(1); }

  Fate fate_after(std::span<const Change> changes) {
    add(changes, 1);
    const Fate found = fate();
    add(changes, -1);
    return found;
  }

 private:
  [[nodiscard]] bool is_solid(std::size_t side) const {
    if (operation_ == Operation::kUnion) return inside_of_[side] > 0;
    if (operation_ == Operation::kIntersection) return inside_of_[side] == static_cast<int>(counts_.size());
    return inside_of_[side] == 1 && counts_[0][side] > 0;
  }

  Operation operation_;
  bool is_section_;
  /// For each operand, in front and behind.
  std::vector<std::array<std::int32_t, 2>> counts_;
  /// How many of those are positive.
  std::array<int, 2> inside_of_{};
  std::int32_t earlier_ = 0;
};

/// The first is not the tip of a needle, which may be shared by a whole fan: a ray from there would meet it all.
std::array<GridPoint, 3> corners_from_blunt_end(const Soup& soup, std::uint32_t triangle);

/// Finds them by one exact ray. Each thread needs its own.
class WindingFinder {
 public:
  WindingFinder(const Soup& soup, const Contacts& contacts) : soup_(soup), contacts_(contacts) {}

  /// From far away to the first of those corners: a hair along the first edge, and far less into the triangle. The list
  /// lasts until the next call.
  std::span<const Change> at_start_of(std::uint32_t triangle);

 private:
  const Soup& soup_;
  const Contacts& contacts_;
  GridBox last_ray_;
  /// The triangles that it meets.
  std::vector<std::uint32_t> near_;
  std::vector<Change> changes_;
};

/// Leaves one for each operand that has any.
void sum_by_operand(std::vector<Change>& changes);

}  // namespace partita::csg
