// Separating axes for pairs of triangles.
#pragma once

#include "base/buffer.h"
#include "csg/soup.h"
#include "geom/box_index.h"

namespace partita::csg {

class Separator {
 public:
  /// Of one point along some fixed slants, rounded down.
  struct alignas(32) Heights {
    std::array<std::int16_t, 16> along;
  };

  explicit Separator(const Soup& soup);

  /// Keeps the pairs of triangles that no axis is found to separate.
  void drop_apart(std::vector<BoxIndex::Pair>& pairs) const;

 private:
  const Soup& soup_;
  Buffer<Heights> heights_;
};

}  // namespace partita::csg
