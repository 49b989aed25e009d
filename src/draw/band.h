// Some rows of a picture, which one thread draws at a time.
//
// Drawing settles only which opaque piece shows at each sample, and which translucent ones lie over it. Colours are
// worked out afterwards, so nothing hidden is ever shaded.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "draw/outlines.h"

namespace partita::draw {

/// What happens when two pieces cover one sample.
enum class Overlap { kLastWins, kFirstWins, kNearestWins };

/// A span of a translucent piece.
struct Layer {
  std::uint32_t piece;
  Interval columns;
};

class Band {
 public:
  /// Piece 0, which is what an uncovered sample shows.
  static constexpr std::uint32_t kBackground = 0;

  /// `shown` and, for kNearestWins, `depths` have an entry for each sample of `rows`; they need not be initialised.
  Band(const Polygons& polygons, const Projection& projection, Overlap overlap, Interval rows,
       std::span<std::uint32_t> shown, std::span<double> depths);

  void draw(const Outlines& outlines, const Outline& outline);

  /// Whether nothing drawn from now on can show.
  [[nodiscard]] bool is_full() const { return uncovered_ == 0; }
  /// For kFirstWins: the same of a rectangle, whose rows are among the band's.
  [[nodiscard]] bool is_covered(Interval columns, Interval rows) const;
  [[nodiscard]] std::uint64_t samples_written() const { return samples_written_; }
  [[nodiscard]] Interval rows() const { return rows_; }
  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }

  /// The opaque piece at each sample of a row.
  [[nodiscard]] std::span<const std::uint32_t> shown(int y) const { return shown_.subspan(row_start(y), width_); }
  /// For kNearestWins: how far away those are.
  [[nodiscard]] std::span<const double> depths(int y) const { return depths_.subspan(row_start(y), width_); }
  /// Replaces `layers` by the parts of a row's translucent spans that are not hidden, from back to front.
  void get_layers(int y, std::vector<Layer>& layers) const;

 private:
  [[nodiscard]] std::size_t row_start(int y) const { return static_cast<std::size_t>(y - rows_.begin) * width_; }
  void write(int y, const Layer& span, bool translucent);
  void write_uncovered(int y, const Layer& span, bool translucent);
  void write_nearer(int y, const Layer& span);
  void get_layers_by_depth(int y, std::vector<Layer>& layers) const;

  const Polygons* polygons_;
  const Projection* projection_;
  Overlap overlap_;
  Interval rows_;
  std::size_t width_;
  std::size_t row_words_;
  std::span<std::uint32_t> shown_;
  std::span<double> depths_;
  std::vector<std::uint64_t> covered_;  // For kFirstWins: a bit a sample.
  std::vector<Piece> pieces_{Piece{}};
  std::vector<DepthField> depth_fields_{DepthField{}};  // For kNearestWins: one a piece.
  std::vector<std::vector<Layer>> layers_;              // For each row, in the order drawn.
  std::vector<Vec3> corners_;
  std::size_t uncovered_;
  std::uint64_t samples_written_ = 0;
};

}  // namespace partita::draw
