// The visibility chapter: the portals, the row of the eye's leaf, the flood through a door, and what is left to draw.
#include "lesson_board.h"
#include "partita/visibility.h"
#include "vis/tree_portals.h"

namespace partita::viewer {
namespace {

/// From the middle outwards.
std::vector<Vec2> places_in(std::span<const Vec2> region) {
  Vec2 middle;
  for (const Vec2 corner : region) middle = middle + corner * (1.0 / static_cast<double>(region.size()));
  std::vector<Vec2> places{middle};
  for (const double share : {0.4, 0.7, 0.9, 0.99}) {
    for (const Vec2 corner : region) places.push_back(middle + (corner - middle) * share);
  }
  return places;
}

/// A clear line from one leaf into another, to show why a bit is set. It starts at the eye if it can.
Json line_of_sight(const Board& board, Vec2 eye, std::uint32_t eye_leaf, std::uint32_t leaf) {
  std::vector<Vec2> starts = places_in(board.regions[eye_leaf]);
  starts.insert(starts.begin(), eye);
  const std::vector<Vec2> ends = places_in(board.regions[leaf]);
  for (const Vec2 from : starts) {
    for (const Vec2 to : ends) {
      if (!is_blocked(board.tree, {in_space(from), in_space(to)})) return Segment{from, to};
    }
  }
  return nullptr;
}

/// Each other leaf, nearest first, with the portals on the way to it.
void tell_of_row(Board& board, const TreeView& sighted, const PortalGraph& graph, Vec2 eye, std::uint32_t eye_leaf) {
  struct Way {
    std::uint32_t leaf;
    std::vector<std::size_t> portals;
  };
  std::vector<Way> ways{{eye_leaf, {}}};
  for (std::size_t next = 0; next < ways.size(); ++next) {
    for (std::size_t i = 0; i < graph.portals.size(); ++i) {
      const PortalGraph::Portal portal = graph.portals[i];
      if (portal.front != ways[next].leaf && portal.back != ways[next].leaf) continue;
      Way way{portal.front == ways[next].leaf ? portal.back : portal.front, ways[next].portals};
      if (std::ranges::count(ways, way.leaf, &Way::leaf) > 0) continue;
      way.portals.push_back(i);
      const bool is_seen = sees(sighted, eye_leaf, way.leaf);
      board.json["story"].push_back({{"type", "peek"},
                                     {"slot", slot_of_leaf(way.leaf)},
                                     {"portals", way.portals},
                                     {"isSeen", is_seen},
                                     {"line", is_seen ? line_of_sight(board, eye, eye_leaf, way.leaf) : Json()}});
      ways.push_back(std::move(way));
    }
  }
}

}  // namespace

void add_sight(Board& board, const View& view, const Segment& door, bool is_closed) {
  const std::array doors{Door{"door", {in_space(door[0]), in_space(door[1])}}};
  const Tree tree =
      with_visibility(board.tree, {.mode = VisMode::kTight, .cells = VisCells::kLeaves}, doors, {.threads = 1});
  const VisibilityView& vis = tree.visibility;
  const std::vector<std::uint32_t> closed(is_closed ? 1 : 0, find_door(tree, "door"));
  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
  const Sight sight(tree, view, scratch, closed);

  Json& story = board.json["story"] = Json::array();
  Json& json = board.json["sight"] = {{"seen", Json::array()}, {"rows", Json::array()}, {"portals", Json::array()}};
  walk_leaves(tree, view, sight, [&](std::uint32_t leaf) { json["seen"].push_back(leaf); });
  Json cut_off = Json::array();
  for (const VisLeaf& cell : vis.leaves) {
    Json seen = Json::array();
    for (const VisLeaf& other : vis.leaves) seen.push_back(sees(tree, cell.leaf, other.leaf));
    json["rows"].push_back({{"leaf", cell.leaf}, {"sees", std::move(seen)}});
    const auto is_reached = [&](std::uint32_t area) { return sight.reaches(area); };
    if (std::ranges::none_of(vis.leaf_areas.subspan(cell.first_area, cell.area_count), is_reached))
      cut_off.push_back(cell.leaf);
  }
  const PortalGraph graph = portals_between_leaves(tree, vis.info[0].bounds);
  for (const PortalGraph::Portal& portal : graph.portals) {
    const std::span<const Vec3> ends = graph.corners_of(portal);
    json["portals"].push_back({on_map(tree.info.origin + ends[0]), on_map(tree.info.origin + ends[1])});
    story.push_back({{"type", "portal"}, {"portal", story.size()}, {"leaves", {portal.front, portal.back}}});
  }

  const std::uint32_t eye_leaf = locate_leaf(tree, view.eye);
  story.push_back({{"type", "locate"}, {"slot", slot_of_leaf(eye_leaf)}});
  if (sight.sees_everything()) return;
  tell_of_row(board, tree, graph, on_map(view.eye), eye_leaf);
  story.push_back({{"type", "flood"}, {"isClosed", is_closed}, {"cutOff", std::move(cut_off)}});
  for (const std::uint32_t leaf : json["seen"]) story.push_back({{"type", "draw"}, {"slot", slot_of_leaf(leaf)}});
}

}  // namespace partita::viewer
