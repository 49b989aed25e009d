#include "csg/flats.h"

#include "base/distinct.h"
#include "geom/corners.h"

namespace partita::csg {
namespace {

/// Whether the first one's material and the rest, carried on over its plane, give the second's.
bool look_alike(const Mesh& mesh, const Soup::Origin& first, const Soup::Origin& second) {
  if (mesh.material_of(first.source.face) != mesh.material_of(second.source.face)) return false;
  const auto is_even = [&](const auto& values) {
    const auto is_same = [&](std::uint32_t corner) { return values[corner] == values[first.corners[0]]; };
    return values.empty() ||
           (std::ranges::all_of(first.corners, is_same) && std::ranges::all_of(second.corners, is_same));
  };
  const auto from_first = [&](std::uint32_t corner) {
    return mesh.positions[mesh.corners[corner]] - mesh.positions[mesh.corners[first.corners[0]]];
  };
  const auto continues_texture = [&](std::uint32_t corner) {
    const auto step_to = [&](std::uint32_t other) { return mesh.texcoords[other] - mesh.texcoords[first.corners[0]]; };
    const Vec3 normal = cross(from_first(first.corners[1]), from_first(first.corners[2]));
    const auto share = [&](std::uint32_t a, std::uint32_t b) {
      return static_cast<float>(dot(cross(from_first(a), from_first(b)), normal) / dot(normal, normal));
    };
    return length(step_to(first.corners[1]) * share(corner, first.corners[2]) +
                  step_to(first.corners[2]) * share(first.corners[1], corner) - step_to(corner)) < 1e-5F;
  };
  return is_even(mesh.normals) && is_even(mesh.colors) &&
         (mesh.texcoords.empty() || std::ranges::all_of(second.corners, continues_texture));
}

/// In grid steps: half the diagonal of a cell.
constexpr double kMostSnapped = 0.87;

/// The triangles of a flat face, or one triangle of a face that is bent.
struct Facet {
  std::uint32_t first;
  std::uint32_t end;
  /// In grid steps.
  Plane plane;
  double area;
};

class FlatFinder {
 public:
  FlatFinder(const Soup& soup, std::span<const std::uint32_t> triangles)
      : soup_(soup), triangles_(triangles), flats_{std::vector<std::uint32_t>(triangles.size(), kNone), {}} {
    const auto source_of = [&](std::uint32_t i) { return soup.origins[triangles[i]].source; };
    for (std::uint32_t first = 0, end = 0; first < triangles.size(); first = end) {
      while (end < triangles.size() && source_of(end) == source_of(first)) ++end;
      const Facet face = facet_of(first, end);
      if (end == first + 1 || lies_in(face, face.plane, kSnappedBend)) {
        facets_.push_back(face);
        continue;
      }
      for (std::uint32_t i = first; i < end; ++i) facets_.push_back(facet_of(i, i + 1));
    }
  }

  Flats one_for_each_facet() && {
    for (const Facet& facet : facets_) start_flat(facet);
    return std::move(flats_);
  }

  /// The plane of a sliver says nothing, so each flat spreads from its largest facet.
  Flats spread(std::span<const Operand> operands, double blur) && {
    const std::vector<std::uint32_t> across = neighbours();
    std::ranges::stable_sort(facets_, std::greater(), &Facet::area);
    std::vector<const Facet*> facet_at(triangles_.size());
    for (const Facet& facet : facets_) std::fill_n(&facet_at[facet.first], facet.end - facet.first, &facet);
    std::vector<const Facet*> waiting;
    for (const Facet& seed : facets_) {
      if (flats_.of_triangle[seed.first] != kNone) continue;
      start_flat(seed);
      // The new corners of an earlier result are as far off as snapping moved its faces. But a face square to an axis
      // must stay so, for later cuts to be flush with it.
      const bool is_square = is_axial(seed.plane);
      const double bend = blur + (is_square ? 1.0 / 16 : kMostSnapped);
      for (waiting = {&seed}; !waiting.empty();) {
        const Facet& from = *waiting.back();
        waiting.pop_back();
        for (std::uint32_t side = 3 * from.first; side < 3 * from.end; ++side) {
          const std::uint32_t next = across[side];
          if (next != kNone && flats_.of_triangle[next] == kNone && lies_in(*facet_at[next], seed.plane, bend) &&
              look_as_one(operands, soup_, triangles_[side / 3], triangles_[next], true))
            add_to_flat(*waiting.emplace_back(facet_at[next]));
        }
      }
    }
    return std::move(flats_);
  }

 private:
  /// As it was given, which is nearer the truth than its point of the grid.
  [[nodiscard]] Vec3 corner_at(std::uint32_t place, std::size_t corner) const {
    return soup_.grid.to_steps(soup_.positions[soup_.triangles[triangles_[place]][corner]]);
  }

  [[nodiscard]] Facet facet_of(std::uint32_t first, std::uint32_t end) const {
    Vec3 given;
    Vec3 snapped;
    for (std::uint32_t i = first; i < end; ++i) {
      given = given + cross(corner_at(i, 1) - corner_at(i, 0), corner_at(i, 2) - corner_at(i, 0));
      snapped = snapped + soup_.normal_of(triangles_[i]).as<double>();
    }
    // Snapping can turn a sliver right over.
    const Vec3 normal = dot(given - snapped, given - snapped) < 1e-4 * dot(snapped, snapped) ? given : snapped;
    return {first, end, Plane::through(corner_at(first, 0), normalized(normal)), length(normal) / 2};
  }

  [[nodiscard]] bool lies_in(const Facet& facet, const Plane& plane, double bend) const {
    // A flat is filled as it is seen along this axis, and a sliver can be near the plane yet face any way.
    const int axis = dominant_axis(plane.normal);
    for (std::uint32_t i = facet.first; i < facet.end; ++i) {
      const auto height = [&](std::size_t corner) { return std::abs(plane.distance(corner_at(i, corner))); };
      if (std::max({height(0), height(1), height(2)}) > bend) return false;
      const Vec3 normal = soup_.normal_of(triangles_[i]).as<double>();
      if (dot(normal, plane.normal) <= 0 || normal[axis] * plane.normal[axis] <= 0) return false;
    }
    return true;
  }

  /// For each of a triangle's three sides, the place of the one beyond it in the same operand, or kNone.
  [[nodiscard]] std::vector<std::uint32_t> neighbours() const {
    const auto edges = find_distinct(3 * triangles_.size(), [&](std::size_t i) {
      const Triple& points = soup_.triangles[triangles_[i / 3]];
      const auto [low, high] = std::minmax(points[i % 3], points[(i + 1) % 3]);
      return Triple{low, high, soup_.operand_of(triangles_[i / 3])};
    });
    std::vector<std::uint32_t> across(edges.ids.size(), kNone);
    std::vector<std::uint32_t> latest(edges.values.size(), kNone);
    for (std::uint32_t side = 0; side < edges.ids.size(); ++side) {
      const std::uint32_t other = std::exchange(latest[edges.ids[side]], side);
      if (other == kNone) continue;
      across[side] = other / 3;
      across[other] = side / 3;
    }
    return across;
  }

  void start_flat(const Facet& facet) {
    flats_.normals.push_back(facet.plane.normal);
    add_to_flat(facet);
  }

  /// The newest.
  void add_to_flat(const Facet& facet) {
    std::fill_n(&flats_.of_triangle[facet.first], facet.end - facet.first,
                static_cast<std::uint32_t>(flats_.normals.size() - 1));
  }

  const Soup& soup_;
  std::span<const std::uint32_t> triangles_;
  std::vector<Facet> facets_;
  Flats flats_;
};

}  // namespace

bool look_as_one(std::span<const Operand> operands, const Soup& soup, std::uint32_t a, std::uint32_t b,
                 bool merges_faces) {
  const Soup::Origin& first = soup.origins[a];
  const Soup::Origin& second = soup.origins[b];
  if (first.source == second.source) return true;
  if (!merges_faces) return false;
  const Mesh& mesh = operands[first.source.operand].mesh;
  if (first.source.operand == second.source.operand) return look_alike(mesh, first, second);
  const auto is_bare = [](const Mesh& any) {
    return any.materials.empty() && any.normals.empty() && any.texcoords.empty() && any.colors.empty();
  };
  return is_bare(mesh) && is_bare(operands[second.source.operand].mesh);
}

Flats find_flats(std::span<const Operand> operands, const Soup& soup, std::span<const std::uint32_t> triangles,
                 bool merges_faces, double blur) {
  return merges_faces ? FlatFinder(soup, triangles).spread(operands, blur)
                      : FlatFinder(soup, triangles).one_for_each_facet();
}

}  // namespace partita::csg
