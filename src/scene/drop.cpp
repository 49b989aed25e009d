// This is one more build. While its list is above the fixed tree's leaves it borrows that tree's planes; within a leaf,
// where no fixed face can come between, it chooses its own. The faces have a grid of their own, so they may be
// anywhere.
#include "scene/drop.h"

#include "scene/places.h"
#include "tree/builder.h"
#include "tree/flatten.h"
#include "tree/limits.h"
#include "tree/polygon_rules.h"

namespace partita::scene {
namespace {

/// In grid steps. It keeps every borrowed plane within reach of the grid, however small the moving faces are.
constexpr double kWidestSlack = 0x1p20;

struct PlacedPlane : GridPlane {
  NodePlaces places;
};

class DropRules {
 public:
  using Shape = Polygon;
  using Cell = TreePlace;

  /// `slack` is for the fixed planes.
  DropRules(const TreeView& fixed, const Viewpoint& eye, const Grid& grid, double slack, Separators& separators)
      : fixed_(fixed),
        eye_(eye),
        grid_(grid),
        slack_(slack),
        own_(KindRules({}, kDrawingSlack), make_tuned_chooser(kDrawingSlack, false), separators) {}

  Splitter decide(PolygonList parts, TreePlace place, std::uint32_t depth, Arena& arena, std::span<Side> sides) {
    if (parts.empty()) return {};
    const Box box = is_leaf(place.slot) ? Box{} : box_around(parts);
    while (!is_leaf(place.slot)) {
      const NodePlaces below = places_below(fixed_, eye_, place);
      const Plane plane = plane_in_steps(place.slot);
      const double height = plane.distance(box.center());
      bool in_front = height > 0;
      if (std::abs(height) <= dot(absolute(plane.normal), box.size()) / 2 + slack_) {
        const GridPlane exact = GridPlane::nearest_to(plane);
        classify(parts, exact, slack_, sides);
        const auto all_are = [&](Side side) { return std::ranges::count(sides, side) == std::ssize(sides); };
        in_front = all_are(Side::kFront);
        if (!in_front && !all_are(Side::kBack)) return {.plane = arena.keep(PlacedPlane{exact, below})};
      }
      place = in_front ? below.children.front : below.children.back;
    }
    Splitter splitter = own_.decide(parts, {}, depth, arena, sides);
    splitter.plane = arena.keep(PlacedPlane{*splitter.plane, {{place, place}, place.rank, false}});
    return splitter;
  }

  [[nodiscard]] Placement place(PolygonPart part, const Splitter& splitter, bool is_splitter) const {
    return own_.place(part, splitter, is_splitter);
  }

  static BothSides<TreePlace> divide(TreePlace /*place*/, const Splitter& splitter, Arena& /*arena*/) {
    return places_of(*splitter.plane).children;
  }
  static Halves cut(const Polygon& polygon, const Splitter& splitter, Arena& arena) {
    return PolygonRules::cut(polygon, splitter, arena);
  }

  /// For a plane that `decide` gave.
  static const NodePlaces& places_of(const GridPlane& plane) { return static_cast<const PlacedPlane&>(plane).places; }

 private:
  static Box box_around(PolygonList parts) {
    GridBox box;
    for (const PolygonPart part : parts) box.add(part->bounds());
    return box.as<double>();
  }

  [[nodiscard]] Plane plane_in_steps(Slot node) const {
    const Plane plane = fixed_.plane(fixed_.nodes[static_cast<std::size_t>(node)].plane);
    return {plane.normal, plane.distance(fixed_.to_local(grid_.origin())) / grid_.step()};
  }

  const TreeView& fixed_;
  Viewpoint eye_;
  Grid grid_;
  double slack_;
  PolygonRules own_;
};

/// Before the build, which then has less to cut. The fixed tree's faces are culled by its walk.
void cull_back_faces(SnappedInput& input, const Mesh& mesh, const View& view) {
  const Vec3 eye = input.grid.to_steps(view.eye);
  std::erase_if(input.parts, [&](PolygonPart part) {
    if (mesh.is_double_sided(part->face())) return false;
    const Plane& plane = part->support().unit;
    return view.direction ? dot(plane.normal, *view.direction) > 0 : plane.distance(eye) < 0;
  });
}

}  // namespace

Dropped drop_through(const TreeView& fixed, const Mesh& mesh, const View& view, const Context& context) {
  return with_threads(context, [&] {
    SnappedInput input = snap_faces(mesh, {.slack = kDrawingSlack});
    if (view.cull_back_faces) cull_back_faces(input, mesh, view);

    // What rests on a fixed face lies on its plane only as nearly as the fixed tree's own faces do.
    const double slack = std::clamp(fixed.info.tolerance / input.grid.step(), kDrawingSlack, kWidestSlack);
    Separators separators({}, {}, input.grid, slack);
    Progress progress(context, "ranking");
    TreeBuilder<DropRules> builder(
        [&] { return DropRules(fixed, view.viewpoint(fixed), input.grid, slack, separators); },
        {false, max_cuts_for(input.parts.size() + fixed.fragments.size())}, progress);
    ExactTree<Polygon> tree = std::move(builder).build(input.parts, {fixed.root(), 0});

    Dropped dropped{.fixed_ranks = std::vector<std::uint32_t>(tree.parts.size())};
    for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
      std::fill_n(dropped.fixed_ranks.begin() + tree.nodes[i].first_fragment, tree.nodes[i].fragment_count(),
                  DropRules::places_of(*tree.planes[i].plane).on_plane);
    }
    dropped.tree = flatten(std::move(tree), input, mesh, {}, slack);
    return dropped;
  });
}

}  // namespace partita::scene
