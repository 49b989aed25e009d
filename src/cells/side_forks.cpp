#include "cells/side_forks.h"

#include <algorithm>
#include <cmath>

namespace partita {
namespace {

class SideForker {
 public:
  SideForker(Vec3 normal, std::span<const Patch> patches, double margin, ForkTree& forks)
      : patches_(patches), margin_(margin), forks_(forks) {
    const Vec3 right = perpendicular_to(normal);
    for (const Patch& patch : patches) {
      std::vector<Plane>& edges = edges_.emplace_back(sides_round(patch.corners, normal, 0));
      if (is_wider_than(patch.corners, margin)) continue;
      // The edges of a line or a point do not end it.
      for (const Vec3 inward : {right, -right, cross(normal, right), cross(right, normal)})
        edges.push_back(side_behind(patch.corners, inward, 0));
    }
  }

  /// What is left of a patch in a region.
  struct Piece {
    Corners corners;
    std::uint32_t patch;
    double area;
  };

  // NOLINTNEXTLINE(misc-no-recursion): at most kDeepest.
  Link fork(const Corners& region, std::vector<Piece> pieces, int depth) {
    drop_hidden(region, pieces);
    if (pieces.empty() || depth == kDeepest) return kUnsureLink;
    // A wall must be the first to count, but any opening will do where there is none.
    for (const Piece& piece : std::span(pieces).first(is_open(pieces[0]) ? pieces.size() : 1)) {
      if (covers(piece, region)) return patches_[piece.patch].link;
    }
    const Plane* edge = best_edge(region, pieces);

    std::array<Link, 2> links{};
    for (std::size_t side = 0; side < 2; ++side) {
      // Nothing near the fork matters, which rids both halves of slivers.
      Plane kept = side == 0 ? *edge : edge->flipped();
      kept.offset -= margin_ / 2;
      Corners half = region;
      keep_in_front(half, kept);
      std::vector<Piece> there;
      for (const Piece& piece : pieces) {
        if (std::ranges::none_of(piece.corners, [&](Vec3 corner) { return kept.distance(corner) > 0; })) continue;
        keep_in_front(there.emplace_back(piece).corners, kept);
        there.back().area = area_of(there.back().corners);
      }
      links[side] = half.empty() ? kUnsureLink : fork(half, std::move(there), depth + 1);
    }
    // A wall that is thinner than the margin is in neither half, and only a close call at the fork can find it.
    const bool may_hide_wall = !is_open(pieces[0]) && kind_of_link(links[0]) == LinkKind::kCell;
    if (links[0] == links[1] && !may_hide_wall) return links[0];
    return forks_.add(*edge, links[0], links[1], area_of(region));
  }

 private:
  static constexpr int kDeepest = 40;
  static constexpr std::size_t kMostTried = 6;
  static constexpr std::size_t kMostCounted = 32;

  [[nodiscard]] bool is_open(const Piece& piece) const {
    return kind_of_link(patches_[piece.patch].link) != LinkKind::kWall;
  }

  /// Those that lie within a larger one.
  void drop_repeated_openings(std::vector<Piece>& pieces) const {
    const auto first = std::ranges::find_if(pieces, [&](const Piece& piece) { return is_open(piece); });
    std::ranges::stable_sort(first, pieces.end(), std::greater(), &Piece::area);
    auto kept = first;
    for (auto piece = first; piece != pieces.end(); ++piece) {
      const auto holds = [&](const Piece& larger) { return covers(larger, piece->corners); };
      if (std::none_of(first, first + std::min<std::ptrdiff_t>(kMostTried, kept - first), holds))
        std::swap(*kept++, *piece);
    }
    pieces.erase(kept, pieces.end());
  }

  /// If the walls' areas add up only because they overlap, the gap is left unsure, which is safe.
  void drop_hidden(const Corners& region, std::vector<Piece>& pieces) const {
    double walled = 0;
    for (const Piece& piece : pieces) walled += is_open(piece) ? 0 : piece.area;
    drop_repeated_openings(pieces);
    if (walled > 0.9999 * area_of(region) && !pieces.empty() && !is_open(pieces[0]))
      std::erase_if(pieces, [&](const Piece& piece) { return is_open(piece); });
  }

  [[nodiscard]] bool cuts(const Plane& edge, const Corners& region) const {
    return std::ranges::any_of(region, [&](Vec3 corner) { return edge.distance(corner) < -margin_ / 8; });
  }

  [[nodiscard]] bool covers(const Piece& piece, const Corners& region) const {
    return std::ranges::none_of(edges_[piece.patch], [&](const Plane& edge) { return cuts(edge, region); });
  }

  /// The forks that a ray can expect to pass below this one.
  [[nodiscard]] double cost_of(const Plane& edge, Corners region, std::span<const Piece> pieces) const {
    const double whole = area_of(region);
    keep_in_front(region, edge);
    const std::array<double, 2> areas = {area_of(region), whole - area_of(region)};
    std::array<double, 2> openings{};
    std::array<double, 2> walls{};
    const std::size_t stride = 1 + pieces.size() / kMostCounted;
    const auto weight = static_cast<double>(stride);
    for (std::size_t i = 0; i < pieces.size(); i += stride) {
      const Piece& piece = pieces[i];
      const auto is_beyond = [&](double sign) {
        return std::ranges::any_of(piece.corners, [&](Vec3 at) { return sign * edge.distance(at) > margin_ / 2; });
      };
      (is_open(piece) ? openings : walls)[0] += is_beyond(1) ? weight : 0;
      (is_open(piece) ? openings : walls)[1] += is_beyond(-1) ? weight : 0;
    }
    // Roots stand in for logarithms, and are the same on every machine. A ray need not wait to learn which wall it is.
    const auto cost = [&](std::size_t side) {
      return areas[side] * (std::sqrt(openings[side] + std::min(walls[side], 1.0)) + std::sqrt(walls[side]) / 16);
    };
    return cost(0) + cost(1);
  }

  /// The first piece must not cover the region.
  [[nodiscard]] const Plane* best_edge(const Corners& region, std::span<const Piece> pieces) const {
    const Plane* best = nullptr;
    double least = Box::kFar;
    const auto try_edges = [&](std::span<const Piece> some) {
      const std::size_t tries = std::min(some.size(), kMostTried);
      for (std::size_t i = 0; i < tries; ++i) {
        for (const Plane& edge : edges_[some[i * some.size() / tries].patch]) {
          if (!cuts(edge, region)) continue;
          if (const double cost = cost_of(edge, region, pieces); cost < least) {
            least = cost;
            best = &edge;
          }
        }
      }
    };
    const auto first_open = std::ranges::find_if(pieces, [&](const Piece& piece) { return is_open(piece); });
    try_edges({pieces.begin(), first_open});
    try_edges({first_open, pieces.end()});
    return best;
  }

  std::span<const Patch> patches_;
  std::vector<std::vector<Plane>> edges_;
  double margin_;
  ForkTree& forks_;
};

}  // namespace

Link fork_side(const Corners& side, Vec3 normal, std::span<const Patch> patches, double margin, ForkTree& forks) {
  std::vector<SideForker::Piece> pieces;
  for (std::uint32_t patch = 0; patch < patches.size(); ++patch)
    pieces.push_back({patches[patch].corners, patch, area_of(patches[patch].corners)});
  return forks.pack(SideForker(normal, patches, margin, forks).fork(side, std::move(pieces), 0));
}

}  // namespace partita
