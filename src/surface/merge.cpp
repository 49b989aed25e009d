#include "surface/merge.h"

#include <algorithm>
#include <cmath>

#include "base/distinct.h"

namespace partita {

bool FaceMerger::is_near(Point a, Point b) const {
  return std::abs(a.x - b.x) <= tolerance_ && std::abs(a.y - b.y) <= tolerance_;
}

double FaceMerger::bulge(Point a, Point b, Point c) {
  const Vec2 chord{static_cast<double>(c.x - a.x), static_cast<double>(c.y - a.y)};
  return cross(Vec2{static_cast<double>(b.x - a.x), static_cast<double>(b.y - a.y)}, chord) / (length(chord) + 1e-9);
}

FaceMerger::Outline FaceMerger::close_outline(std::size_t first) {
  const auto size = [&] { return points_.size() - first; };
  for (std::size_t at = 0, corners_in_a_row = 0; size() >= 3 && corners_in_a_row < size();) {
    at %= size();
    const Point* points = &points_[first];
    if (bulge(points[(at + size() - 1) % size()], points[at], points[(at + 1) % size()]) > 0.5 * tolerance_) {
      ++at;
      ++corners_in_a_row;
    } else {
      points_.erase(points_.begin() + static_cast<std::ptrdiff_t>(first + at));
      corners_in_a_row = 0;
    }
  }
  Outline outline{static_cast<std::uint32_t>(first), size() >= 3 ? static_cast<std::uint32_t>(size()) : 0,
                  points_[first], points_[first], nullptr};
  for (const Point point : std::span(points_).subspan(first)) {
    outline.min = {std::min(outline.min.x, point.x), std::min(outline.min.y, point.y)};
    outline.max = {std::max(outline.max.x, point.x), std::max(outline.max.y, point.y)};
  }
  return outline;
}

bool FaceMerger::join(Outline& a, Outline& b) {
  const auto at = [&](const Outline& outline, std::uint32_t corner) {
    while (corner >= outline.size) corner -= outline.size;
    return points_[outline.first + corner];
  };
  for (std::uint32_t i = 0; i < a.size; ++i) {
    for (std::uint32_t j = 0; j < b.size; ++j) {
      if (!is_near(at(a, i), at(b, j + 1)) || !is_near(at(a, i + 1), at(b, j))) continue;
      const double dent = -0.5 * tolerance_;
      if (bulge(at(a, i + a.size - 1), at(a, i), at(b, j + 2)) < dent) return false;
      if (bulge(at(b, j + b.size - 1), at(b, j), at(a, i + 2)) < dent) return false;
      const std::size_t first = points_.size();
      for (std::uint32_t k = 1; k <= a.size; ++k) points_.push_back(at(a, i + k));
      for (std::uint32_t k = 2; k < b.size; ++k) points_.push_back(at(b, j + k));
      a = close_outline(first);
      b.size = 0;
      return true;
    }
  }
  return false;
}

bool FaceMerger::join_neighbours() {
  std::erase_if(outlines_, [](const Outline& outline) { return outline.size == 0; });
  std::ranges::sort(outlines_, [](const Outline& a, const Outline& b) {
    return std::tie(a.min.x, a.min.y, a.first) < std::tie(b.min.x, b.min.y, b.first);
  });
  bool joined_any = false;
  for (auto a = outlines_.begin(); a != outlines_.end(); ++a) {
    for (auto b = a + 1; a->size > 0 && b != outlines_.end() && b->min.x <= a->max.x + tolerance_; ++b) {
      if (b->min.y > a->max.y + tolerance_ || a->min.y > b->max.y + tolerance_) continue;
      joined_any = join(*a, *b) || joined_any;
    }
  }
  return joined_any;
}

std::span<const Polygon* const> FaceMerger::merge(std::span<const Polygon* const> pieces, const GridPlane& support,
                                                  std::uint32_t face, Arena& arena) {
  if (pieces.size() == 1 && pieces[0]->support().faces_as(support)) return pieces;
  const auto [depth, right, up] = FlatAxes(support.exact.normal);

  points_.clear();
  outlines_.clear();
  for (const Polygon* piece : pieces) {
    const std::size_t first = points_.size();
    const bool is_reversed = !piece->support().faces_as(support);
    for (std::size_t i = 0; i < piece->size(); ++i) {
      const GridPoint corner = round_to_integers(piece->position(is_reversed ? piece->size() - 1 - i : i));
      points_.push_back({corner[right], corner[up]});
    }
    outlines_.push_back(close_outline(first));
    if (!is_reversed) outlines_.back().source = piece;
  }
  while (join_neighbours()) {
  }

  merged_.clear();
  for (const Outline& outline : outlines_) {
    corners_.assign(outline.source != nullptr ? 0 : outline.size, {});
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      corners_[i][depth] = support.position();
      corners_[i][right] = points_[outline.first + i].x;
      corners_[i][up] = points_[outline.first + i].y;
    }
    merged_.push_back(outline.source != nullptr ? outline.source
                                                : Polygon::from_points(arena, support, face, corners_));
  }
  return merged_;
}

std::vector<const Polygon*> merge_in_planes(std::span<const Polygon* const> polygons, std::int32_t tolerance,
                                            Arena& arena) {
  struct Sheet {
    Plane plane;
    std::uint64_t face;
  };
  const Distinct<Sheet> sheets = find_distinct(polygons.size(), [&](std::size_t i) {
    // Adding 0 turns -0 into 0.
    const Plane& plane = polygons[i]->support().unit;
    return Sheet{{plane.normal + Vec3{}, plane.offset + 0.0}, polygons[i]->face()};
  });
  std::vector<std::vector<const Polygon*>> groups(sheets.values.size());
  for (std::size_t i = 0; i < polygons.size(); ++i) groups[sheets.ids[i]].push_back(polygons[i]);
  FaceMerger merger(tolerance);
  std::vector<const Polygon*> merged;
  for (const std::vector<const Polygon*>& group : groups)
    std::ranges::copy(merger.merge(group, group[0]->support(), group[0]->face(), arena), std::back_inserter(merged));
  return merged;
}

}  // namespace partita
