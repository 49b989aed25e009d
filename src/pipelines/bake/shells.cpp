#include "pipelines/bake/shells.h"

#include <fmt/format.h>

#include "base/distinct.h"
#include "base/groups.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "geom/box_index.h"
#include "geom/open_edges.h"
#include "tree/exact_solid.h"
#include "tree/passable.h"

namespace partita::baking {
namespace {

using Kind = Shell::Kind;

/// Groups the parts at `places` that share a corner and a label.
template <class LabelOf>
std::vector<Shell> connected(const SnappedInput& input, std::span<const std::uint32_t> places, LabelOf&& label_of) {
  struct Joint {
    GridPoint point;
    std::uint32_t label;
  };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> corners;
  for (std::uint32_t i = 0; i < places.size(); ++i) {
    for (std::uint32_t corner = 0; corner < input.parts[places[i]]->size(); ++corner) corners.emplace_back(i, corner);
  }
  const auto joints = find_distinct(corners.size(), [&](std::size_t i) {
    const PolygonPart part = input.parts[places[corners[i].first]];
    return Joint{part->ticks(corners[i].second), label_of(part->face())};
  });
  Groups groups(places.size());
  std::vector<std::uint32_t> first_users;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (joints.ids[i] == first_users.size()) first_users.push_back(corners[i].first);
    groups.join(first_users[joints.ids[i]], corners[i].first);
  }
  std::vector<Shell> shells;
  std::vector<std::size_t> shell_of_head(places.size());
  for (std::uint32_t i = 0; i < places.size(); ++i) {
    if (groups.head_of(i) == i) {
      shell_of_head[i] = shells.size();
      shells.emplace_back();
    }
    Shell& shell = shells[shell_of_head[groups.head_of(i)]];
    shell.parts.push_back(input.parts[places[i]]);
    shell.places.push_back(places[i]);
    shell.box.add(shell.parts.back()->bounds());
  }
  return shells;
}

bool repeats_an_edge(PolygonList parts) {
  std::vector<std::array<GridPoint, 2>> edges;
  for (const PolygonPart part : parts) {
    for (std::size_t i = 0; i < part->size(); ++i)
      edges.push_back({part->ticks(i), part->ticks((i + 1) % part->size())});
  }
  return find_distinct(edges.size(), [&](std::size_t i) { return edges[i]; }).values.size() < edges.size();
}

void sort_by_closure(std::span<Shell> shells) {
  parallel_each(shells.size(), 16, [&](std::size_t i) {
    Shell& shell = shells[i];
    if (shell.parts.size() < 4 || find_opening(shell.parts)) return;
    // Two sheets back to back are closed, and hold nothing but rounding.
    double area = 0;
    for (const PolygonPart part : shell.parts) area += part->area();
    const double volume = signed_volume(shell.parts);
    if (std::abs(volume) <= 4 * area) return;
    shell.kind = volume > 0 ? Kind::kSolid : Kind::kRoom;
    shell.is_branched = repeats_an_edge(shell.parts);
  });
}

/// Objects that touch stay apart if each is closed by itself.
std::vector<Shell> split_into_shells(const Mesh& mesh, const SnappedInput& input) {
  const std::vector<bool> doors = passable_objects(mesh, {.kind = TreeKind::kSolidLeaf});
  const auto object_of = [&](std::uint32_t face) { return mesh.object_of(face); };
  const auto door_of = [&](std::uint32_t face) { return is_passable(mesh, doors, face) ? object_of(face) : kNone; };
  std::vector<std::uint32_t> places(input.parts.size());
  std::iota(places.begin(), places.end(), 0U);
  std::vector<Shell> shells = connected(input, places, object_of);
  sort_by_closure(shells);
  if (mesh.objects.size() > 1) {
    places.clear();
    std::erase_if(shells, [&](const Shell& shell) {
      if (shell.kind == Kind::kSheet) places.insert(places.end(), shell.places.begin(), shell.places.end());
      return shell.kind == Kind::kSheet;
    });
    std::ranges::sort(places);
    std::vector<Shell> rest = connected(input, places, door_of);
    sort_by_closure(rest);
    std::ranges::move(rest, std::back_inserter(shells));
    std::ranges::sort(shells, {}, [](const Shell& shell) { return shell.places[0]; });
  }
  for (Shell& shell : shells) shell.door = door_of(shell.parts[0]->face());
  return shells;
}

/// For each solid, the other shells that are within its box.
std::vector<std::vector<std::uint32_t>> inner_shells(std::span<const Shell> shells) {
  std::vector<GridBox> boxes;
  for (const Shell& shell : shells) boxes.push_back(shell.box);
  const BoxIndex index(boxes);
  std::vector<std::vector<std::uint32_t>> inner(shells.size());
  parallel_each(shells.size(), 256, [&](std::size_t i) {
    if (shells[i].kind != Kind::kSolid) return;
    std::vector<std::uint32_t> near;
    index.find(boxes[i], near);
    std::ranges::copy_if(near, std::back_inserter(inner[i]), [&](std::uint32_t other) {
      return other != i && shells[other].door == shells[i].door && boxes[i].holds(boxes[other]);
    });
  });
  return inner;
}

bool is_enclosure(const Shell& shell, std::span<const Shell> shells, std::span<const std::uint32_t> inner,
                  std::size_t all_parts) {
  constexpr std::size_t kFurnished = 3;
  std::size_t held = 0;
  std::size_t held_parts = 0;
  bool holds_a_sheet = false;
  for (const std::uint32_t index : inner) {
    const Shell& other = shells[index];
    const auto is_inside = [&](PolygonPart part) {
      return shell.holds(part->center() + part->support().unit.normal, shell.tree.root());
    };
    // What stands on the floor touches the shell, so some of its faces look out of it.
    if (2 * static_cast<std::size_t>(std::ranges::count_if(other.parts, is_inside)) < other.parts.size()) continue;
    ++held;
    held_parts += other.parts.size();
    holds_a_sheet = holds_a_sheet || other.kind == Kind::kSheet;
  }
  return 2 * held_parts > all_parts - shell.parts.size() &&
         (shell.is_double_sided || holds_a_sheet || held >= kFurnished);
}

}  // namespace

bool Shell::holds(Vec3 point, Slot top) const {
  while (!is_leaf(top)) {
    const auto node = static_cast<std::size_t>(top);
    top = tree.planes[node].plane->unit.distance(point) >= 0 ? tree.nodes[node].front : tree.nodes[node].back;
  }
  return tree.leaves[leaf_of(top)].solid();
}

std::vector<Shell> find_shells(const Mesh& mesh, const SnappedInput& input, std::span<const Clarity> clarity,
                               const Context& context) {
  std::vector<Shell> shells = split_into_shells(mesh, input);
  for (Shell& shell : shells) {
    shell.clarity = clarity[shell.parts[0]->face()];
    for (const PolygonPart part : shell.parts) {
      if (clarity[part->face()] != shell.clarity) shell.clarity = Clarity::kUnsure;
      shell.is_double_sided = shell.is_double_sided || mesh.is_double_sided(part->face());
    }
  }
  const std::vector<std::vector<std::uint32_t>> inner = inner_shells(shells);
  for (const std::vector<std::uint32_t>& list : inner) {
    for (const std::uint32_t other : list) {
      if (shells[other].kind == Kind::kRoom) shells[other].kind = Kind::kCavity;
    }
  }

  Progress progress(context, "finding solids");
  const Context silent = progress.for_parts();
  std::vector<std::uint8_t> encloses(shells.size());
  parallel_each(shells.size(), 1, [&](std::size_t i) {
    Shell& shell = shells[i];
    if (!shell.bounds_solid()) return;
    std::vector<PolygonPart> parts = shell.parts;
    for (const std::uint32_t other : inner[i]) {
      if (shells[other].kind == Kind::kCavity)
        parts.insert(parts.end(), shells[other].parts.begin(), shells[other].parts.end());
    }
    shell.tree = build_exact_solid(parts, input.grid, shell.kind == Kind::kRoom, silent);
    encloses[i] = is_enclosure(shell, shells, inner[i], input.parts.size()) ? 1 : 0;
    progress.advance(static_cast<double>(shell.parts.size()) / static_cast<double>(input.parts.size()));
  });
  for (std::size_t i = 0; i < shells.size(); ++i) {
    if (encloses[i] == 0) continue;
    shells[i].kind = Kind::kSheet;
    context.warn(
        fmt::format("the closed shell of face {} faces outwards, but most of the model is inside it, so it is "
                    "not taken as solid",
                    shells[i].parts[0]->face()));
  }
  return shells;
}

}  // namespace partita::baking
