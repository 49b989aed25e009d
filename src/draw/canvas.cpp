#include "draw/canvas.h"

#include "base/parallel.h"

namespace partita::draw {
namespace {

constexpr std::size_t kBlockPolygons = 512;
// Batches start small when the picture may fill early, and grow until threads have plenty to share.
constexpr std::size_t kFirstBatch = 16;
constexpr std::size_t kLargestBatch = 4096;

}  // namespace

Canvas::Canvas(const Polygons& polygons, const Projection& projection, Overlap overlap, bool cull_back_faces,
               std::uint32_t supersampling)
    : polygons_(polygons),
      projection_(projection),
      cull_back_faces_(cull_back_faces),
      band_rows_(static_cast<int>(kMaxBandRows / supersampling * supersampling)),
      shown_(static_cast<std::size_t>(projection.width()) * projection.height()),
      depths_(overlap == Overlap::kNearestWins ? Buffer<double>(shown_.size()) : Buffer<double>()),
      bands_(block_count(projection.height(), band_rows_)),
      batch_limit_(overlap == Overlap::kFirstWins ? kFirstBatch : kLargestBatch) {
  const auto width = static_cast<std::size_t>(projection.width());
  parallel_blocks(projection.height(), band_rows_, [&](std::size_t top, std::size_t bottom) {
    const auto part_of = [&](auto& buffer) {
      const std::span all(buffer.data(), buffer.size());
      return all.empty() ? all : all.subspan(top * width, (bottom - top) * width);
    };
    const Interval rows{static_cast<int>(top), static_cast<int>(bottom)};
    bands_[top / band_rows_].emplace(polygons, projection, overlap, rows, part_of(shown_), part_of(depths_));
  });
}

bool Canvas::hides(const Box& box) const {
  Box on_screen;
  for (const Vec3& corner : corners_of(box)) {
    const Vec3 view = projection_.to_view(corner - projection_.eye());
    if (view.z < Projection::kNear) return false;
    const Vec2 point = projection_.to_screen(view);
    on_screen.add(Vec3{point.x, point.y});
  }
  constexpr double kRounding = 0.125;
  const Interval columns =
      samples_between(on_screen.min.x - kRounding, on_screen.max.x + kRounding, projection_.width());
  const Interval rows = samples_between(on_screen.min.y - kRounding, on_screen.max.y + kRounding, projection_.height());
  if (columns.empty() || rows.empty()) return true;
  for (int index = rows.begin / band_rows_; index * band_rows_ < rows.end; ++index) {
    if (!bands_[index]->is_covered(columns, rows & bands_[index]->rows())) return false;
  }
  return true;
}

bool Canvas::flush() {
  const std::size_t blocks = block_count(batch_.size(), kBlockPolygons);
  blocks_.resize(std::max(blocks_.size(), blocks));
  parallel_blocks(batch_.size(), kBlockPolygons, [&](std::size_t begin, std::size_t end) {
    blocks_[begin / kBlockPolygons].project(polygons_, std::span(batch_).subspan(begin, end - begin), projection_,
                                            cull_back_faces_, band_rows_);
  });
  parallel_each(bands_.size(), 1, [&](std::size_t index) {
    Band& band = *bands_[index];
    for (std::size_t block = 0; block < blocks && !band.is_full(); ++block) {
      blocks_[block].for_each_in_band(index, [&](const Outline& outline) { band.draw(blocks_[block], outline); });
    }
  });
  polygons_drawn_ += batch_.size();
  batch_.clear();
  batch_limit_ = std::min(batch_limit_ * 2, kLargestBatch);
  return !std::ranges::all_of(bands_, [](const std::optional<Band>& band) { return band->is_full(); });
}

}  // namespace partita::draw
