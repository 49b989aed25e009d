// The rasteriser: polygons in, in order; bands of visible pieces out.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "draw/band.h"

namespace partita::draw {

/// Polygons are drawn in batches: projected in parallel by blocks, then filled in parallel by bands.
class Canvas {
 public:
  /// Each band's height is a multiple of `supersampling`.
  Canvas(const Polygons& polygons, const Projection& projection, Overlap overlap, bool cull_back_faces,
         std::uint32_t supersampling = 1);

  /// Returns false once nothing more can show.
  bool add(std::uint32_t polygon) {
    batch_.push_back(polygon);
    return batch_.size() < batch_limit_ || flush();
  }

  /// Draws what is waiting; call it after the last `add`. Returns as that does.
  bool flush();

  /// For kFirstWins: true only if what has been drawn covers all of a box, given in the input's coordinates.
  [[nodiscard]] bool hides(const Box& box) const;

  [[nodiscard]] std::size_t band_count() const { return bands_.size(); }
  [[nodiscard]] const Band& band(std::size_t index) const { return *bands_[index]; }
  [[nodiscard]] std::uint64_t polygons_drawn() const { return polygons_drawn_; }

 private:
  const Polygons& polygons_;
  const Projection& projection_;
  bool cull_back_faces_;
  int band_rows_;
  Buffer<std::uint32_t> shown_;
  Buffer<double> depths_;
  std::vector<std::optional<Band>> bands_;  // Optional so that threads can make them.
  std::vector<Outlines> blocks_;
  std::vector<std::uint32_t> batch_;
  std::size_t batch_limit_;
  std::uint64_t polygons_drawn_ = 0;
};

}  // namespace partita::draw
