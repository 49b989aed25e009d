#include "vis/occluders.h"

#include <fmt/format.h>

#include <set>

#include "base/distinct.h"
#include "base/groups.h"
#include "base/parallel.h"
#include "partita/build.h"
#include "partita/error.h"
#include "vis/hulls.h"

namespace partita {
namespace {

/// The opaque fragments on one of the tree's planes.
struct PlaneTotal {
  double area = 0;
  double facing = 0;  ///< The area that faces as the plane does, less the rest.
  Vec3 moment;        ///< Corners, weighted by area.
};

std::vector<PlaneTotal> totals_of_planes(const TreeView& tree, const std::vector<bool>& opaque) {
  std::vector<PlaneTotal> totals(tree.planes.size());
  for (std::size_t i = 0; i < tree.fragments.size(); ++i) {
    if (!opaque[i]) continue;
    const Corners corners = polygon_of(tree, tree.fragments[i]);
    const double area = area_of(corners);
    PlaneTotal& total = totals[tree.fragments[i].plane / 2];
    total.area += area;
    total.facing += tree.fragments[i].plane % 2 == 0 ? area : -area;
    total.moment = total.moment + corners[0] * area;
  }
  return totals;
}

/// Rounding gives each triangle of a slanted wall a plane of its own. This joins those that meet at a vertex.
Groups nearly_equal_planes(const TreeView& tree, const std::vector<bool>& opaque) {
  constexpr double kLeastCosine = 1 - 1e-6;
  const Distinct<Vec3f> welded = find_distinct(tree.vertices.size(), [&](std::size_t i) { return tree.vertices[i]; });
  std::vector<std::array<std::uint32_t, 3>> planes_at(welded.values.size(), {kNone, kNone, kNone});
  Groups groups(tree.planes.size());
  for (std::size_t i = 0; i < tree.fragments.size(); ++i) {
    const Fragment& fragment = tree.fragments[i];
    const std::uint32_t own = fragment.plane / 2;
    for (std::uint32_t corner = 0; corner < fragment.vertex_count && opaque[i]; ++corner) {
      for (std::uint32_t& other : planes_at[welded.ids[fragment.first_vertex + corner]]) {
        if (other == kNone) other = own;
        if (std::abs(dot(tree.planes[own].normal, tree.planes[other].normal)) < kLeastCosine) continue;
        groups.join(own, other);
        break;
      }
    }
  }
  return groups;
}

/// Planes that are taken as one.
struct Sheet {
  Plane plane;
  double area = 0;
  std::vector<Corners> pieces{};
};

/// Gives each group the mean of its planes, at the place of its head. Groups that are not flat are undone.
std::vector<Sheet> sheets_of(const TreeView& tree, const std::vector<bool>& opaque,
                             std::vector<std::uint32_t>& sheet_of_plane) {
  const std::vector<PlaneTotal> totals = totals_of_planes(tree, opaque);
  Groups groups = nearly_equal_planes(tree, opaque);
  const auto alone = [&](std::uint32_t plane) {
    return Sheet{tree.plane(2 * plane + (totals[plane].facing < 0 ? 1 : 0)), totals[plane].area};
  };
  std::vector<Sheet> sheets(totals.size());
  std::vector<Vec3> moments(totals.size());
  for (std::uint32_t plane = 0; plane < totals.size(); ++plane) {
    const std::uint32_t head = sheet_of_plane[plane] = groups.head_of(plane);
    const Vec3 normal = alone(plane).plane.normal * totals[plane].area;
    Vec3& sum = sheets[head].plane.normal;
    sum = dot(sum, normal) >= 0 ? sum + normal : (totals[plane].area > sheets[head].area ? normal - sum : sum - normal);
    sheets[head].area += totals[plane].area;
    moments[head] = moments[head] + totals[plane].moment;
  }
  std::vector<bool> is_undone(totals.size());
  for (std::uint32_t head = 0; head < totals.size(); ++head) {
    Sheet& sheet = sheets[head];
    is_undone[head] = sheet.area <= totals[head].area;
    if (!is_undone[head])
      sheet.plane = Plane::through(moments[head] * (1 / sheet.area), normalized(sheet.plane.normal));
  }
  for (std::size_t i = 0; i < tree.fragments.size(); ++i) {
    const std::uint32_t head = sheet_of_plane[tree.fragments[i].plane / 2];
    const auto strays = [&](Vec3f vertex) {
      return std::abs(sheets[head].plane.distance(vertex.as<double>())) > flatness_of(tree);
    };
    if (opaque[i] && !is_undone[head])
      is_undone[head] = std::ranges::any_of(tree.vertices_of(tree.fragments[i]), strays);
  }
  for (std::uint32_t plane = 0; plane < totals.size(); ++plane) {
    if (is_undone[sheet_of_plane[plane]]) sheets[sheet_of_plane[plane] = plane] = alone(plane);
  }
  return sheets;
}

}  // namespace

bool is_see_through(const TreeView& tree, const Fragment& fragment) {
  const std::uint32_t material = tree.face_of(fragment).material;
  if (material != kNone && tree.materials[material].is_see_through()) return true;
  return !tree.colors.empty() && std::ranges::any_of(tree.colors.subspan(fragment.first_vertex, fragment.vertex_count),
                                                     [](const Color& color) { return color.a < 1; });
}

std::vector<bool> opaque_fragments(const TreeView& tree, std::span<const std::string> see_through) {
  const std::set<std::string_view> named(see_through.begin(), see_through.end());
  std::set<std::string_view> missing = named;
  const auto is_named = [&](TextRef name) {
    missing.erase(tree.text(name));
    return named.contains(tree.text(name));
  };
  std::vector<bool> clear_materials;
  std::vector<bool> clear_objects;
  for (const MaterialRecord& material : tree.materials) clear_materials.push_back(is_named(material.name));
  for (const TextRef name : tree.objects) clear_objects.push_back(is_named(name) || is_door_name(tree.text(name)));
  if (!missing.empty())
    throw Error(fmt::format("there is no material or object \"{}\" to see through", *missing.begin()));

  std::vector<bool> opaque;
  for (const Fragment& fragment : tree.fragments) {
    const FaceRecord face = tree.face_of(fragment);
    opaque.push_back(!is_see_through(tree, fragment) && !tree.is_passable(fragment) &&
                     (face.material == kNone || !clear_materials[face.material]) &&
                     (face.object == kNone || !clear_objects[face.object]));
  }
  return opaque;
}

Corners polygon_of(const TreeView& tree, const Fragment& fragment) {
  const std::span<const Vec3f> vertices = tree.vertices_of(fragment);
  Corners corners(vertices.size());
  std::ranges::transform(vertices, corners.begin(), [](Vec3f vertex) { return vertex.as<double>(); });
  if (corners.size() > 2) return corners;
  Vec3 up{0, 0, tree.info.step * 0x1p22};
  if (dot(cross(corners[1] - corners[0], up), tree.plane(fragment.plane).normal) < 0) up = -up;
  return {corners[0] - up, corners[1] - up, corners[1] + up, corners[0] + up};
}

std::vector<FlatPatch> largest_patches(const TreeView& tree, const std::vector<bool>& opaque, std::size_t most) {
  // A hull that is mostly holes would cut cells for nothing.
  constexpr double kLooseness = 2;
  std::vector<std::uint32_t> sheet_of_plane(tree.planes.size());
  std::vector<Sheet> sheets = sheets_of(tree, opaque, sheet_of_plane);

  std::vector<std::uint32_t> largest;
  for (std::uint32_t sheet = 0; sheet < sheets.size(); ++sheet) {
    if (sheets[sheet].area > 0) largest.push_back(sheet);
  }
  const auto kept = static_cast<std::ptrdiff_t>(std::min(largest.size(), most));
  std::ranges::partial_sort(largest, largest.begin() + kept, {},
                            [&](std::uint32_t sheet) { return std::pair(-sheets[sheet].area, sheet); });
  largest.erase(largest.begin() + kept, largest.end());
  std::vector<bool> is_large(sheets.size());
  for (const std::uint32_t sheet : largest) is_large[sheet] = true;
  for (std::size_t i = 0; i < tree.fragments.size(); ++i) {
    const std::uint32_t sheet = sheet_of_plane[tree.fragments[i].plane / 2];
    if (opaque[i] && is_large[sheet]) sheets[sheet].pieces.push_back(polygon_of(tree, tree.fragments[i]));
  }

  std::vector<std::vector<FlatPatch>> blocks(largest.size());
  parallel_each(largest.size(), 16, [&](std::size_t i) {
    Sheet& sheet = sheets[largest[i]];
    for (PieceHull& hull : tight_hulls(sheet.pieces, sheet.plane, kLooseness)) {
      blocks[i].push_back({sheet.plane, std::move(hull.corners), hull.filled});
    }
  });
  std::vector<FlatPatch> patches = joined(std::move(blocks));
  std::ranges::stable_sort(patches, std::greater(), &FlatPatch::area);
  patches.resize(std::min(patches.size(), most));
  return patches;
}

}  // namespace partita
