// What the viewer asks about an exhibit. Points are in the tree's local coordinates.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "pipelines/exhibit/drawable.h"
#include "pipelines/exhibit/walking.h"

namespace partita::exhibit {

struct Gaze {
  Vec3 eye;
  Vec3 forward;
  /// Vertical, in radians.
  double field_of_view = 1;
  double aspect = 1;
  bool uses_visibility = false;
  bool closes_doors = false;
  bool culls_back_faces = false;
};

struct Sighting {
  static constexpr std::uint32_t kHidden = 0;
  static constexpr std::uint32_t kNotDrawn = 1;
  static constexpr std::uint32_t kFirstDrawn = 2;

  /// For each fragment: outside the PVS; in it but culled; or kFirstDrawn plus its place in the order, farthest first.
  std::vector<std::uint32_t> states;
  std::uint32_t in_pvs = 0;
  std::uint32_t drawn = 0;
  /// Round the eye and the PVS.
  Boxf box{};
  Slot eye_leaf = 0;
  bool sees_everything = true;
};

struct Cell {
  Overlay walls;
  /// Where a node's plane crosses it.
  Overlay section;
};

struct VisibilityProgress {
  /// Empty while none is being worked out.
  std::string stage;
  double done = 0;
};

/// Safe to use from many threads. What takes long is worked out when it is first needed.
class Inspection {
 public:
  Inspection(Exhibit exhibit, unsigned threads);

  [[nodiscard]] const Exhibit& exhibit() const { return exhibit_; }
  [[nodiscard]] Walking& walking() { return walking_; }

  /// From the root down to `slot`, which is last. Throws `Error` if there is no such slot.
  [[nodiscard]] std::vector<Slot> path_to(Slot slot) const;
  /// The node or leaf that holds a fragment; for one that is in none, the leaf that it faces.
  [[nodiscard]] Slot holder_of(std::uint32_t fragment) const;
  /// Inside the tree's box, with a margin.
  [[nodiscard]] Cell cell_at(std::span<const Slot> path) const;
  /// For each fragment, the leaf that holds it or that it faces.
  [[nodiscard]] std::vector<std::uint32_t> leaves_of_fragments() const;

  [[nodiscard]] Sighting look(const Gaze& gaze);
  /// For each fragment, the fragments in the PVS of the place just before it; 0 if that is solid or outside.
  [[nodiscard]] std::vector<std::uint32_t> heat();
  /// A place a little way out from a fragment, whose PVS is the one that `heat` counts.
  [[nodiscard]] Vec3 viewpoint_before(std::uint32_t fragment);
  [[nodiscard]] Overlay portals();
  [[nodiscard]] VisibilityProgress visibility_progress();
  /// The calls that are now waiting for visibility throw `Cancelled`. A later one starts it again.
  void stop_visibility() { ++stops_; }

 private:
  const Tree& sighted();

  Exhibit exhibit_;
  Context context_;
  std::vector<Slot> leaf_parents_;
  std::mutex sighted_mutex_;
  std::optional<Tree> sighted_;
  std::atomic<unsigned> stops_ = 0;
  std::mutex progress_mutex_;
  VisibilityProgress progress_;
  Walking walking_{exhibit_, context_};
};

}  // namespace partita::exhibit
