// Joins convex pieces that do not overlap into the rings round their union.
//
// Where two edges leave a corner in opposite senses along one line, the shorter cancels its length of the longer. That
// runs along a cut as a zip does, T-junctions and all. It never changes what is filled, so a cut that it misses costs
// only a few bytes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "partita/runtime/math.h"

namespace partita::draw {

struct Rings {
  std::vector<Vec2> points;
  /// Where each ring ends in `points`.
  std::vector<std::uint32_t> ends;
};

class RingJoiner {
 public:
  void add(std::span<const Vec2> piece);
  /// Appends the rings of the pieces added since the last call, less those too thin to see.
  void finish(Rings& rings);

 private:
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t next_out;
    std::uint32_t next_in;
    bool is_live;
  };
  struct Joint {
    Vec2 place;
    std::uint32_t first_out;
    std::uint32_t first_in;
  };

  std::uint32_t joint_at(Vec2 place);
  void link(std::uint32_t from, std::uint32_t to);
  std::uint32_t take_fold(std::uint32_t pivot, std::uint32_t far_end, bool arriving);
  void trace(Rings& rings);
  static void close_ring(Rings& rings);

  std::vector<Vec2> corners_;
  std::vector<std::uint32_t> piece_ends_;
  std::vector<std::uint32_t> slots_;
  std::vector<Joint> joints_;
  std::vector<Link> links_;
};

}  // namespace partita::draw
