// Inputs of three sizes, which nothing was tuned to, and a table of how time grows over them.
#pragma once

#include "support/bench.h"
#include "support/scratch.h"

namespace partita::bench {

/// Each folder has knot.obj, a bumpy trefoil; moved.obj, the same shifted a little; cave.obj, the same inside out;
/// ring.walls; and a dungeon as level.map, level.wad and level.obj.
class ThreeSizes {
 public:
  static constexpr std::array<const char*, 3> kTiles = {"16x16", "81x81", "256x256"};

  explicit ThreeSizes(const std::string& title);

  [[nodiscard]] std::filesystem::path folder(std::size_t size) const { return folder_ / std::to_string(size); }

  /// Prints the best time of `work(size)` for each size.
  void row(const std::string& name, const std::function<void(std::size_t)>& work) const;
  void row(const std::string& name, const std::array<double, 3>& milliseconds) const;

 private:
  test::ScratchFolder folder_;
  Table table_;
};

}  // namespace partita::bench
