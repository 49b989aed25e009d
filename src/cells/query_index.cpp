// A tree to the same with a query index: boxes; and voxels that lead to cells, whose sides lead to cells or walls, or
// that lead into the tree. A query trusts it only beyond a margin from every plane, so all of this can work in doubles,
// well within that.
#include "partita/query_index.h"

#include <numeric>
#include <tuple>

#include "base/buffer.h"
#include "base/distinct.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "cells/box_groups.h"
#include "cells/clearings.h"
#include "cells/screens.h"
#include "cells/side_forks.h"
#include "cells/voxel_starts.h"
#include "cells/voxels.h"
#include "geom/grid.h"
#include "partita/runtime/locate.h"

namespace partita {
namespace {

struct IndexArrays {
  Tree tree;
  IndexInfo info{};
  std::vector<Link> voxels{};
  std::vector<Fork> forks{};
  std::vector<SideBlock> sides{};
  std::vector<BoxGroup> boxes{};
  Buffer<Slot> starts{};
  VoxelScreens screens{};

  [[nodiscard]] TreeView view() const {
    TreeView whole = tree;  // NOLINT(cppcoreguidelines-slicing): `tree` keeps the rest.
    const std::span<const IndexInfo> own_info(&info, voxels.empty() && starts.empty() ? 0 : 1);
    whole.index = {own_info, voxels, forks, sides, boxes, starts, screens.all, screens.of_voxel};
    return whole;
  }
};

/// The share of the faces' area that is square to the three commonest directions, however the model is turned.
double share_of_square_area(const TreeView& tree) {
  const auto directions = find_distinct(tree.fragments.size(), [&](std::size_t i) {
    const Vec3 normal = tree.planes[tree.fragments[i].plane / 2].normal;
    return round_to_integers(normal * std::copysign(256, normal[dominant_axis(normal)]));
  });
  std::vector<double> areas(std::max<std::size_t>(directions.values.size(), 3));
  Corners corners;
  for (std::size_t i = 0; i < tree.fragments.size(); ++i) {
    corners.clear();
    for (const Vec3f corner : tree.vertices_of(tree.fragments[i])) corners.push_back(corner.as<double>());
    areas[directions.ids[i]] += area_of(corners);
  }
  std::ranges::partial_sort(areas, areas.begin() + 3, std::greater());
  return (areas[0] + areas[1] + areas[2]) / std::accumulate(areas.begin(), areas.end(), 1e-300);
}

/// Round a curved object, in a cave, or on both sides of faces, they take up to hundreds of times as long as the tree
/// and gain little.
bool suits_clearings(const TreeView& tree) {
  constexpr std::size_t kMostOfAnyShape = 2'000;
  constexpr std::size_t kMostOfARoom = 100'000;
  const std::size_t count = tree.fragments.size();
  if (count <= kMostOfAnyShape) return true;
  if (!is_solid_kind(tree.info.kind)) return false;
  const auto is_square = [&](const Fragment& fragment) { return is_axial(tree.plane(fragment.plane)); };
  if (2 * static_cast<std::size_t>(std::ranges::count_if(tree.fragments, is_square)) >= count) return true;
  const bool is_room = is_solid(tree, tree.to_world(tree.info.box.max + tree.info.box.size()));
  return is_room && count <= kMostOfARoom && share_of_square_area(tree) >= 0.25;
}

class Indexer {
 public:
  Indexer(const TreeView& tree, const IndexInfo& info)
      : tree_(tree),
        margin_(info.margin),
        near_(margin_ / 8),
        bounds_(info.bounds.as<double>()),
        thick_(thick_cells(tree, bounds_, near_ / 2)),
        finder_(tree),
        clearings_(find_clearings(tree, finder_, thick_, bounds_, near_)) {
    for (const std::vector<Plane>& sides : clearings_.sides) {
      const std::size_t blocks = block_count(sides.size(), SideBlock::kSides);
      const bool is_listed = blocks > 0 && blocks <= SideBlock::kMostInCell;
      const auto first = static_cast<std::uint32_t>(clearing_at_.size());
      if (is_listed) clearing_at_.resize(first + blocks, static_cast<std::uint32_t>(links_.size()));
      links_.push_back(is_listed ? make_link(LinkKind::kCell, first) : kUnsureLink);
    }
  }

  [[nodiscard]] std::size_t cell_count() const { return links_.size(); }
  [[nodiscard]] std::size_t side_block_count() const { return clearing_at_.size(); }

  /// Returns the blocks that it wrote, whose links are to `forks`.
  std::span<SideBlock> write_cell(std::size_t index, std::span<SideBlock> all, ForkTree& forks) const {
    if (links_[index] == kUnsureLink) return {};
    const std::vector<Plane>& sides = clearings_.sides[index];
    const auto blocks = all.subspan(index_of_link(links_[index]), block_count(sides.size(), SideBlock::kSides));
    for (SideBlock& block : blocks) block.links.fill(kUnsureLink);
    blocks[0].more = static_cast<std::uint32_t>(blocks.size() - 1);
    const ConvexShape shape = ConvexShape(bounds_.grown(margin_)).cut_by(sides);
    for (std::size_t i = 0; i < sides.size(); ++i) {
      SideBlock& block = blocks[i / SideBlock::kSides];
      const std::size_t lane = i % SideBlock::kSides;
      block.planes[lane / 4].set(lane % 4, sides[i]);
      const auto face = std::ranges::find(shape.faces(), sides[i], &ConvexShape::Face::plane);
      if (face == shape.faces().end()) continue;
      bool is_flush = false;
      block.links[lane] = link_beyond(*face, sides, forks, is_flush);
      block.flush |= (is_flush ? 1U : 0U) << lane;
    }
    return blocks;
  }

  /// Returns what is at each point of a voxel, and sets `likely` to the clearing that holds the most of it, if any.
  Link fork_voxel(const Box& box, ForkTree& forks, Link& likely) const {
    double most = 0;
    likely = kUnsureLink;
    const auto consider = [&](Link link) {
      if (kind_of_link(link) != LinkKind::kCell || link == likely) return;
      const double share = share_held(link, box);
      if (share > most) likely = link;
      most = std::max(most, share);
    };
    return forks.pack(prune(root(), box, forks, consider));
  }

 private:
  [[nodiscard]] Slot root() const { return thick_.root(); }

  /// The tree below `slot`, less the planes that miss `box`. `consider` gets each leaf's link.
  template <class Visitor>
  // NOLINTNEXTLINE(misc-no-recursion): at most kDeepest.
  Link prune(Slot slot, const Box& box, ForkTree& forks, Visitor& consider, int depth = 0) const {
    constexpr int kDeepest = 200;
    while (!is_leaf(slot)) {
      const ThickCells::Node& node = thick_.node(slot);
      const double height = node.plane.distance(box.center());
      if (std::abs(height) > dot(absolute(node.plane.normal), box.size()) / 2 + margin_) {
        slot = node.children[height > 0 ? 0 : 1];
        continue;
      }
      if (depth == kDeepest) return kUnsureLink;
      const Link front = prune(node.children[0], part_in_front(box, node.plane), forks, consider, depth + 1);
      const Link back = prune(node.children[1], part_in_front(box, node.plane.flipped()), forks, consider, depth + 1);
      if (front == back) return front;
      for (const Link link : {front, back}) {
        if (holds(link, box)) return link;
      }
      return forks.add(node.plane, front, back, box.size().x * box.size().y * box.size().z);
    }
    consider(link_of(slot));
    return link_of(slot);
  }

  /// Roughly.
  [[nodiscard]] double share_held(Link cell, const Box& box) const {
    double share = 1;
    for (const Plane& side : clearings_.sides[clearing_at_[index_of_link(cell)]])
      share *= std::clamp(0.5 + side.distance(box.center()) / dot(absolute(side.normal), box.size()), 0.0, 1.0);
    return share;
  }

  [[nodiscard]] bool holds(Link link, const Box& box) const {
    if (link >= 0 || kind_of_link(link) != LinkKind::kCell) return false;
    return std::ranges::all_of(clearings_.sides[clearing_at_[index_of_link(link)]], [&](const Plane& side) {
      return side.distance(box.center()) - dot(absolute(side.normal), box.size()) / 2 > -near_;
    });
  }

  [[nodiscard]] Link link_of(Slot leaf) const {
    const std::uint32_t clearing = clearings_.of_cell[leaf_of(leaf)];
    return clearing == kNone ? kSolidLink : links_[clearing];
  }

  Link link_beyond(const ConvexShape::Face& face, std::span<const Plane> sides, ForkTree& forks, bool& is_flush) const {
    const Plane& plane = face.plane;
    if (plane.distance(bounds_.center()) > dot(absolute(plane.normal), bounds_.size()) / 2 - near_) return kOutsideLink;
    Corners region = face.corners;
    for (const Plane& other : sides) {
      if (other != plane) keep_in_front(region, {other.normal, other.offset - near_});
    }
    if (region.empty()) return kUnsureLink;
    std::vector<Patch> patches = walls_on(region, plane, is_flush);
    for (const Plane& other : sides) {
      if (other != plane) keep_in_front(region, {other.normal, other.offset - margin_ / 2});
    }
    if (region.empty()) return kUnsureLink;
    Corners just_beyond = region;
    for (Vec3& corner : just_beyond) corner = corner - plane.normal * near_;
    add_openings(just_beyond, patches);
    return fork_side(region, plane.normal, patches, margin_, forks);
  }

  /// Those that face into the cell come first, and then the earliest, as a search of the tree has it.
  [[nodiscard]] std::vector<Patch> walls_on(const Corners& region, const Plane& plane, bool& is_flush) const {
    std::vector<Plane> prism = sides_round(region, plane.normal, 0);
    prism.insert(prism.end(), {{plane.normal, plane.offset + near_}, {-plane.normal, near_ - plane.offset}});
    std::array<std::vector<Patch>, 2> walls;
    CornerCloud cloud;
    cloud.add(region);
    is_flush = true;
    const double exactly = tree_.info.tolerance / 4;
    finder_.visit_near(cloud, 2 * near_, [&](std::uint32_t index) {
      const Fragment& fragment = tree_.fragments[index];
      Corners corners = part_within(tree_.vertices_of(fragment), prism);
      const Plane own = tree_.plane(fragment.plane);
      const double facing = dot(own.normal, plane.normal);
      const bool is_wall = std::abs(facing) > 0.9;
      if (!is_wall || (own != plane && own != plane.flipped())) {
        const auto is_aside = [&](Vec3 corner) {
          return plane.distance(corner) > exactly || (is_wall && plane.distance(corner) < -exactly);
        };
        is_flush = is_flush && std::ranges::none_of(corners, is_aside);
      }
      if (!is_wall || corners.empty()) return true;
      if (facing < 0) std::ranges::reverse(corners);
      walls[facing > 0 ? 0 : 1].push_back({std::move(corners), make_link(LinkKind::kWall, index)});
      return true;
    });
    walls[0].insert(walls[0].end(), walls[1].begin(), walls[1].end());
    return std::move(walls[0]);
  }

  /// Each clearing that a ray may come out in, with all that it holds of the region. The largest is first.
  void add_openings(const Corners& region, std::vector<Patch>& patches) const {
    std::vector<std::uint32_t> found;
    for (std::vector<std::pair<Slot, Corners>> waiting = {{root(), region}}; !waiting.empty();) {
      std::pair<Slot, Corners> next = std::move(waiting.back());
      waiting.pop_back();
      if (is_leaf(next.first)) {
        if (kind_of_link(link_of(next.first)) == LinkKind::kCell)
          found.push_back(clearings_.of_cell[leaf_of(next.first)]);
        continue;
      }
      const ThickCells::Node& node = thick_.node(next.first);
      BothSides<Corners> halves = cut_corners(std::move(next.second), node.plane, 0x1p-20 * margin_);
      if (!halves.back.empty()) waiting.emplace_back(node.children[1], std::move(halves.back));
      if (!halves.front.empty()) waiting.emplace_back(node.children[0], std::move(halves.front));
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    const auto first = static_cast<std::ptrdiff_t>(patches.size());
    for (const std::uint32_t clearing : found) {
      Corners part = region;
      for (const Plane& side : clearings_.sides[clearing]) keep_in_front(part, side);
      if (!part.empty()) patches.push_back({std::move(part), links_[clearing]});
    }
    std::ranges::stable_sort(patches.begin() + first, patches.end(), std::greater(),
                             [](const Patch& patch) { return length(normal_by_area(patch.corners)); });
  }

  const TreeView& tree_;
  double margin_;
  /// A face that is this near to a side is a wall of it.
  double near_;
  Box bounds_;
  ThickCells thick_;
  FragmentFinder finder_;
  Clearings clearings_;
  std::vector<Link> links_;                 // For each clearing.
  std::vector<std::uint32_t> clearing_at_;  // For each block.
};

void add_clearings(IndexArrays& index, const Context& context) {
  constexpr std::size_t kCellsAtOnce = 256;
  constexpr std::size_t kVoxelsAtOnce = 4096;
  Progress progress(context, "indexing");
  const Indexer indexer(index.tree, index.info);
  const std::size_t voxels =
      divide_into_voxels(index.info, std::clamp<std::size_t>(24 * indexer.cell_count(), 4096, 1 << 21));
  index.voxels.resize(2 * voxels);
  index.sides.resize(indexer.side_block_count());

  const std::size_t voxel_batches = block_count(voxels, kVoxelsAtOnce);
  std::vector<ForkTree> batches(voxel_batches + block_count(indexer.cell_count(), kCellsAtOnce));
  parallel_blocks(voxels, kVoxelsAtOnce, [&](std::size_t begin, std::size_t end) {
    ForkTree& batch = batches[begin / kVoxelsAtOnce];
    for (std::size_t voxel = begin; voxel < end; ++voxel) {
      const VoxelPlace place = place_of_voxel(index.info.voxel_counts, voxel);
      const Box box = box_of_voxels(index.info, place, place + VoxelPlace{1, 1, 1});
      index.voxels[voxel] = indexer.fork_voxel(box, batch, index.voxels[voxels + voxel]);
    }
    batch.entries.push_back(std::span(index.voxels).subspan(begin, end - begin));
    progress.advance(1.0 / static_cast<double>(batches.size()));
  });
  parallel_blocks(indexer.cell_count(), kCellsAtOnce, [&](std::size_t begin, std::size_t end) {
    ForkTree& batch = batches[voxel_batches + begin / kCellsAtOnce];
    for (std::size_t cell = begin; cell < end; ++cell) {
      for (SideBlock& block : indexer.write_cell(cell, index.sides, batch)) batch.entries.emplace_back(block.links);
    }
    progress.advance(1.0 / static_cast<double>(batches.size()));
  });
  index.forks = shared_forks(std::move(batches));
}

void add_starts(IndexArrays& index) {
  const std::size_t wanted = std::clamp<std::size_t>(16 * index.tree.fragments.size(), 4096, 1 << 19);
  index.starts = Buffer<Slot>(divide_into_voxels(index.info, wanted));
  find_voxel_starts(index.tree, index.info, index.starts);
}

/// As one block it gets huge pages, and each array starts a cache line.
Tree with_index_in_one_block(const IndexArrays& arrays) {
  constexpr std::size_t kLine = 64;
  TreeView view = arrays.view();
  QueryIndexView& index = view.index;
  const auto each = std::tie(index.info, index.voxels, index.voxel_screens, index.screens, index.sides, index.forks,
                             index.starts, index.boxes);
  const auto room_for = [&](auto array) { return block_count(array.size_bytes(), kLine) * kLine; };
  const std::size_t size = std::apply([&](auto... array) { return (room_for(array) + ...); }, each);
  const auto kept = std::make_shared<std::pair<Tree, Buffer<std::byte>>>(arrays.tree, size);
  std::byte* next = kept->second.data();
  const auto move_in = [&]<class Record>(std::span<const Record>& array) {
    std::ranges::copy(std::as_bytes(array), next);
    array = {reinterpret_cast<const Record*>(next), array.size()};
    next += room_for(array);
  };
  std::apply([&](auto&... array) { (move_in(array), ...); }, each);
  return {view, kept};
}

}  // namespace

Tree with_query_index(const Tree& tree, const Context& context) {
  // A link has 29 bits for a fragment or a block.
  constexpr std::size_t kMostFragments = 1 << 26;
  if (tree.info.dimensions == 2 || tree.fragments.empty() ||
      std::max(tree.fragments.size(), tree.nodes.size()) > kMostFragments)
    return tree;
  IndexArrays index{tree, bounds_and_margin(tree)};
  // Only a damaged file has no room for voxels.
  const Vec3f size = index.info.bounds.size();
  const bool has_room = is_finite(size) && std::min({size.x, size.y, size.z, index.info.margin}) > 1e-30F;
  with_threads(context, [&] {
    index.boxes = box_groups_of(tree);
    if (!has_room) return;
    if (tree.info.kind != TreeKind::kLeaf && suits_clearings(tree)) {
      add_clearings(index, context);
      index.screens = choose_screens(index.view(), context);
    } else if (is_solid_kind(tree.info.kind)) {
      add_starts(index);
    }
  });
  return with_index_in_one_block(index);
}

}  // namespace partita
