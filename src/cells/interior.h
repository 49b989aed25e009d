// The space that some walls enclose around some points: what a level keeps when its outside is filled.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cells/cell_graph.h"
#include "cells/leaks.h"

namespace partita {

class Interior {
 public:
  /// Lengths are in grid steps. A gap between walls that is no wider than `hairline` is closed. A seed that is in a
  /// wall counts for nothing.
  ///
  /// The first try is quick, works to within `slack`, and errs only towards a leak. If it finds one, every wall is
  /// grown by half of `hairline` and all is done again exactly, so that no rounding can open a leak.
  static std::unique_ptr<Interior> find(const SolidSet& walls, std::span<const Vec3> seeds, std::int32_t hairline,
                                        double slack, const Context& context);

  /// One try of `find`, which is the exact one if `slack` is 0.
  Interior(const SolidSet& walls, std::span<const Vec3> seeds, std::int32_t hairline, double slack,
           const Context& context);

  [[nodiscard]] bool has_seed() const { return !seeds_.empty(); }
  [[nodiscard]] bool leaks() const { return reached_.back(); }

  /// For a point that is in no wall.
  [[nodiscard]] bool holds(Vec3 point) const;
  /// Whether any of it lies just in front of `polygon`.
  [[nodiscard]] bool is_in_front_of(const Polygon& polygon) const;

  /// At most `most` ways out, each through another hole. `walls` are those that it was made of.
  [[nodiscard]] std::vector<WayOut> ways_out(const SolidSet& walls, std::size_t most) const;

 private:
  enum Reach : std::uint8_t { kSome = 1, kNotAll = 2 };
  [[nodiscard]] std::uint8_t reach_of(Slot slot) const;

  std::int32_t hairline_;
  std::vector<Arena> storage_;
  Boundary boundary_;
  CellTree tree_;
  CellGraph graph_;
  std::vector<std::uint32_t> is_wall_;
  std::vector<Seed> seeds_;
  std::vector<bool> reached_;
  std::vector<std::uint8_t> node_reach_;
};

}  // namespace partita
