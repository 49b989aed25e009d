#include "surface/stitch.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"
#include "base/parallel.h"
#include "geom/box_index.h"

namespace partita {
namespace {

/// Files each point under the cube that it is in, and looks in every cube that a near one could be in.
class Welder {
 public:
  Welder(std::size_t most_points, std::int32_t tolerance, std::vector<Vec3>& points)
      : tolerance_(tolerance),
        shift_(static_cast<int>(std::bit_width(static_cast<std::uint32_t>(tolerance))) + 5),
        heads_(std::bit_ceil(most_points / 2 + 1), kNone),
        points_(points) {}

  std::uint32_t add(Vec3 point) {
    const GridPoint nearest = round_to_integers(point);
    const GridBox around = cube_round(nearest, tolerance_);
    const GridPoint low = cube_of(around.min);
    const GridPoint high = cube_of(around.max);
    for (std::int32_t x = low.x; x <= high.x; ++x) {
      for (std::int32_t y = low.y; y <= high.y; ++y) {
        for (std::int32_t z = low.z; z <= high.z; ++z) {
          for (std::uint32_t other = head({x, y, z}); other != kNone; other = next_[other]) {
            const Vec3 apart = points_[other] - point;
            if (dot(apart, apart) <= 1.0 * tolerance_ * tolerance_) return other;
          }
        }
      }
    }
    const auto added = static_cast<std::uint32_t>(points_.size());
    points_.push_back(point);
    next_.push_back(std::exchange(head(cube_of(nearest)), added));
    return added;
  }

 private:
  /// The cubes are moved off the round numbers, where points gather.
  [[nodiscard]] GridPoint cube_of(GridPoint point) const {
    const std::int32_t aside = (1 << shift_) / 3;
    return {(point.x + aside) >> shift_, (point.y + aside) >> shift_, (point.z + aside) >> shift_};
  }
  std::uint32_t& head(GridPoint cube) { return heads_[hash_bytes(cube) & (heads_.size() - 1)]; }

  std::int32_t tolerance_;
  int shift_;
  std::vector<std::uint32_t> heads_;
  std::vector<std::uint32_t> next_;
  std::vector<Vec3>& points_;
};

Surface weld(std::span<const Polygon* const> polygons, std::int32_t tolerance) {
  Surface surface;
  std::size_t corner_count = 0;
  for (const Polygon* polygon : polygons) corner_count += polygon->size();
  surface.corners.reserve(corner_count);
  surface.faces.reserve(polygons.size());
  Welder welder(corner_count, tolerance, surface.points);
  for (std::uint32_t source = 0; source < polygons.size(); ++source) {
    const Polygon& polygon = *polygons[source];
    if (is_sliver(polygon, tolerance)) continue;
    const auto first = static_cast<std::uint32_t>(surface.corners.size());
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const std::uint32_t point = welder.add(polygon.position(i));
      if (std::find(surface.corners.begin() + first, surface.corners.end(), point) == surface.corners.end())
        surface.corners.push_back(point);
    }
    const auto count = static_cast<std::uint32_t>(surface.corners.size() - first);
    if (count >= 3) surface.faces.push_back({source, first, count});
  }
  return surface;
}

/// Gives faces the points that lie on their edges.
class EdgeFiller {
 public:
  EdgeFiller(const Surface& welded, const BoxIndex& index, std::int32_t tolerance)
      : welded_(welded), index_(index), tolerance_(tolerance) {}

  /// The list lasts until the next call.
  std::vector<std::uint32_t>& corners_of(const Surface::Face& face) {
    const std::span<const std::uint32_t> corners = welded_.corners_of(face);
    GridBox box;
    for (const std::uint32_t corner : corners) box.add(round_to_integers(welded_.points[corner]));
    index_.find(box.grown(tolerance_ + 1), near_);
    filled_.assign(corners.begin(), corners.end());
    if (near_.size() == corners.size()) return filled_;

    places_.clear();
    for (const std::uint32_t point : near_) {
      if (std::ranges::find(corners, point) == corners.end()) note_place(corners, point);
    }
    std::ranges::sort(places_, std::greater());
    for (const auto& [place, point] : places_)
      filled_.insert(filled_.begin() + static_cast<std::ptrdiff_t>(place) + 1, point);
    return filled_;
  }

 private:
  void note_place(std::span<const std::uint32_t> corners, std::uint32_t point) {
    double nearest = 1.0 * tolerance_ * tolerance_;
    double place = -1;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec3 start = welded_.points[corners[i]];
      const Vec3 edge = welded_.points[corners[i + 1 == corners.size() ? 0 : i + 1]] - start;
      const Vec3 offset = welded_.points[point] - start;
      const double along = dot(offset, edge);
      const double squared_length = dot(edge, edge);
      const Vec3 across = cross(offset, edge);
      if (along <= 0 || along >= squared_length || dot(across, across) > nearest * squared_length) continue;
      nearest = dot(across, across) / squared_length;
      place = static_cast<double>(i) + std::min(along / squared_length, 1 - 1e-9);
    }
    if (place >= 0) places_.emplace_back(place, point);
  }

  const Surface& welded_;
  const BoxIndex& index_;
  std::int32_t tolerance_;
  std::vector<std::uint32_t> near_;
  /// An edge's number plus the share of the way along it, and a point.
  std::vector<std::pair<double, std::uint32_t>> places_;
  std::vector<std::uint32_t> filled_;
};

/// Cuts off `count` corners, at the place where they have an area nearest to half of the whole.
std::vector<std::uint32_t> cut_off(std::vector<std::uint32_t>& corners, std::size_t count,
                                   std::span<const Vec3> points) {
  const auto area = [&](std::size_t first, std::size_t size) {
    const auto at = [&](std::size_t i) { return points[corners[(first + i) % corners.size()]]; };
    Vec3 sum;
    for (std::size_t i = 2; i < size; ++i) sum = sum + cross(at(i - 1) - at(0), at(i) - at(0));
    return length(sum);
  };
  const double half = area(0, corners.size()) / 2;
  std::size_t best = 0;
  for (std::size_t first = 1; first < corners.size(); ++first) {
    if (std::abs(area(first, count) - half) < std::abs(area(best, count) - half)) best = first;
  }
  std::rotate(corners.begin(), corners.begin() + static_cast<std::ptrdiff_t>(best), corners.end());
  const auto end = corners.begin() + static_cast<std::ptrdiff_t>(count);
  std::vector<std::uint32_t> part(corners.begin(), end);
  corners.erase(corners.begin() + 1, end - 1);
  return part;
}

}  // namespace

bool is_sliver(const Polygon& polygon, std::int32_t tolerance) {
  return 2 * polygon.area() < tolerance * length(polygon.bounds().size().as<double>());
}

Surface stitch(std::span<const Polygon* const> polygons, std::int32_t tolerance, std::size_t most_corners) {
  Surface welded = weld(polygons, tolerance);
  std::vector<GridBox> boxes;
  boxes.reserve(welded.points.size());
  for (const Vec3 point : welded.points) boxes.push_back({round_to_integers(point), round_to_integers(point)});
  const BoxIndex index(boxes);

  constexpr std::size_t kFacesAtOnce = 1024;
  std::vector<std::vector<Surface::Face>> faces(block_count(welded.faces.size(), kFacesAtOnce));
  std::vector<std::vector<std::uint32_t>> corners(faces.size());
  parallel_blocks(welded.faces.size(), kFacesAtOnce, [&](std::size_t begin, std::size_t end) {
    EdgeFiller filler(welded, index, tolerance);
    const std::size_t block = begin / kFacesAtOnce;
    for (const Surface::Face& face : std::span(welded.faces).subspan(begin, end - begin)) {
      const auto add = [&](std::span<const std::uint32_t> outline) {
        faces[block].push_back({face.source, 0, static_cast<std::uint32_t>(outline.size())});
        corners[block].insert(corners[block].end(), outline.begin(), outline.end());
      };
      std::vector<std::uint32_t>& outline = filler.corners_of(face);
      while (outline.size() > most_corners)
        add(cut_off(outline, std::min(most_corners, outline.size() / 2 + 1), welded.points));
      add(outline);
    }
  });

  Surface surface{std::move(welded.points), joined(std::move(corners)), joined(std::move(faces))};
  std::uint32_t first = 0;
  for (Surface::Face& face : surface.faces) face.first_corner = std::exchange(first, first + face.corner_count);
  return surface;
}

}  // namespace partita
