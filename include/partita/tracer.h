// Watching a tree being built. A walk's tracer is in runtime/steps.h.
#pragma once

#include <cstdint>
#include <span>

#include "partita/runtime/records.h"

namespace partita {

/// Where a point, a face or a child lies against a plane. The values are bits: kSpanning is kFront | kBack.
enum class Side : std::uint8_t { kOn = 0, kFront = 1, kBack = 2, kSpanning = 3 };

/// An input face or wall, or a piece of one. `corners` are in the input's coordinates, and last as long as the event.
struct TracedPart {
  std::uint32_t face = kNone;
  std::span<const Vec3> corners;
};

struct SplitterEvent {
  std::uint32_t node;
  std::uint32_t depth;
  std::int32_t parent;  ///< kNoParent at the root.
  Side side;            ///< Of the parent; kOn at the root.
  Plane plane;
  TracedPart splitter;  ///< Empty for a separator.
  std::uint32_t candidates;
  std::uint32_t cuts;
};

struct ClassifyEvent {
  std::uint32_t node;
  TracedPart part;
  Side side;
};

struct LeafEvent {
  std::uint32_t leaf;
  std::uint32_t depth;
  std::int32_t parent;
  Side side;
};

/// For each node: `splitter`, a `classify` for every other part, the front subtree, then the back subtree.
class BuildTracer {
 public:
  virtual ~BuildTracer() = default;
  virtual void splitter(const SplitterEvent& /*event*/) {}
  virtual void classify(const ClassifyEvent& /*event*/) {}
  virtual void leaf(const LeafEvent& /*event*/) {}
};

}  // namespace partita
