// A cluster is drawn whole from wherever any of its faces is seen, so it costs its faces times the share of places that
// see it. The cluster that gains most by it is halved, again and again: across an axis, or by what one place sees.
#include "vis/face_clusters.h"

#include <fmt/format.h>

#include <bitset>
#include <numeric>
#include <queue>

#include "base/parallel.h"
#include "partita/error.h"
#include "partita/visibility.h"
#include "tree/fragment_box.h"
#include "tree/texts.h"
#include "vis/bit_rows.h"

namespace partita {
namespace {

constexpr std::size_t kLookouts = 256;
/// Which of some cells, spread over the level, see a thing.
using Watchers = std::bitset<kLookouts>;

/// Calls `visit(column, input face)` for each fragment in each cell, in the order of the columns.
template <class Visit>
void for_each_face_in_cell(const TreeView& tree, Visit visit) {
  const VisibilityView& vis = tree.visibility;
  for (std::uint32_t column = 0; column < vis.leaves.size(); ++column) {
    const auto visit_run = [&](FragmentRun run) {
      for (std::uint32_t fragment = run.first; fragment < run.end; ++fragment)
        visit(column, tree.fragments[fragment].face);
    };
    if (vis.has_own_cells()) {
      const CellContents& cell = vis.cell_contents[column];
      std::ranges::for_each(vis.cell_runs.subspan(cell.first_run, cell.run_count), visit_run);
    } else {
      visit_run(tree.fragments_at(slot_of_leaf(vis.leaves[column].leaf)));
    }
  }
}

/// A cell is as likely to be a lookout as it is long, so that the many small cells round detail do not take them all.
std::vector<Watchers> watchers_of_cells(const TreeView& tree) {
  const VisibilityView& vis = tree.visibility;
  std::vector<double> ends;
  for (std::uint32_t column = 0; column < vis.leaves.size(); ++column) {
    Vec3 size{1, 1, 1};
    if (vis.has_own_cells()) {
      size = vis.cell_contents[column].box.size().as<double>();
    } else if (!tree.leaf_boxes.empty()) {
      size = tree.leaf_boxes[vis.leaves[column].leaf].size().as<double>();
    }
    ends.push_back((ends.empty() ? 0 : ends.back()) + length(size));
  }
  std::vector<Watchers> watchers(vis.leaves.size());
  std::vector<std::uint64_t> row(block_count(vis.leaves.size(), 64));
  for (std::size_t lookout = 0; lookout < kLookouts && !ends.empty(); ++lookout) {
    const double place = ends.back() * (static_cast<double>(lookout) + 0.5) / kLookouts;
    const VisLeaf& cell = vis.leaves[static_cast<std::size_t>(std::ranges::lower_bound(ends, place) - ends.begin())];
    static_cast<void>(
        decode_row(vis.coded_row(cell.sight_row), {reinterpret_cast<std::uint8_t*>(row.data()), vis.row_bytes()}));
    for_each_bit(row, [&](std::uint32_t column) { watchers[column][lookout] = true; });
  }
  return watchers;
}

struct Member {
  std::uint32_t face = 0;
  Boxf box;
  Watchers watchers;
};

std::vector<Member> members_of(const TreeView& tree, const std::vector<bool>& left_out) {
  std::vector<Member> members(tree.info.input_faces);
  for (std::uint32_t face = 0; face < members.size(); ++face) members[face].face = face;
  for (const Fragment& fragment : tree.fragments) members[fragment.face].box.add(box_of(tree, fragment));
  const std::vector<Watchers> watchers = watchers_of_cells(tree);
  for_each_face_in_cell(tree,
                        [&](std::uint32_t column, std::uint32_t face) { members[face].watchers |= watchers[column]; });
  if (!left_out.empty()) std::erase_if(members, [&](const Member& member) { return left_out[member.face]; });
  return members;
}

struct Bunch {
  std::size_t faces = 0;
  Boxf box;
  Watchers watchers;

  void add(const Member& member) { add(Bunch{1, member.box, member.watchers}); }
  void add(const Bunch& other) {
    faces += other.faces;
    box.add(other.box);
    watchers |= other.watchers;
  }
};

class Halver {
 public:
  explicit Halver(const TreeView& tree) : reach_(length(tree.info.box.size().as<double>()) + tree.info.step) {}

  struct Halving {
    std::span<Member> members;
    std::size_t first_half = 0;  ///< 0 if they cannot be halved.
    double gain = -1;

    bool operator<(const Halving& other) const {
      return gain != other.gain ? gain < other.gain : members.data() > other.members.data();
    }
  };

  /// Moves the first half to the front.
  [[nodiscard]] Halving halve(std::span<Member> members) const {
    constexpr std::size_t kSlices = 32;
    constexpr std::size_t kLookoutsTried = 16;
    Bunch whole;
    Boxf centers;
    Watchers see_all = ~Watchers{};
    for (const Member& member : members) {
      whole.add(member);
      if (!member.box.empty()) centers.add(member.box.center());
      see_all &= member.watchers;
    }
    // Tests 0 to 2 slice along an axis. The others have two slices: what a lookout does not see, and what it does.
    std::vector<std::size_t> lookouts;
    for (std::size_t lookout = 0; lookout < kLookouts; ++lookout) {
      if (whole.watchers[lookout] && !see_all[lookout]) lookouts.push_back(lookout);
    }
    const std::size_t tried = std::min(lookouts.size(), kLookoutsTried);
    const auto slice_of = [&](const Member& member, std::size_t test) -> std::size_t {
      if (test >= 3) return member.watchers[lookouts[(test - 3) * lookouts.size() / tried]] ? 1 : 0;
      const auto axis = static_cast<int>(test);
      if (member.box.empty() || centers.size()[axis] == 0) return 0;
      const float share = (member.box.center()[axis] - centers.min[axis]) / centers.size()[axis];
      return share < 1 ? static_cast<std::size_t>(share * kSlices) : kSlices - 1;
    };

    std::vector<std::pair<double, std::size_t>> best(3 + tried, {-1, 0});
    parallel_each(best.size(), members.size() < 4096 ? best.size() : 1, [&](std::size_t test) {
      std::array<Bunch, kSlices> slices;
      for (const Member& member : members) slices[slice_of(member, test)].add(member);
      std::array<Bunch, kSlices> from = slices;
      for (std::size_t i = kSlices - 1; i-- > 0;) from[i].add(from[i + 1]);
      Bunch before;
      for (std::size_t i = 1; i < kSlices; ++i) {
        before.add(slices[i - 1]);
        if (before.box.empty() || from[i].box.empty()) continue;
        best[test] = std::max(best[test], {cost(whole) - cost(before) - cost(from[i]), i});
      }
    });
    const auto test = static_cast<std::size_t>(std::ranges::max_element(best) - best.begin());
    if (best[test].second == 0) return {members};
    const auto rest = std::stable_partition(members.begin(), members.end(), [&](const Member& member) {
      return slice_of(member, test) < best[test].second;
    });
    return {members, static_cast<std::size_t>(rest - members.begin()), best[test].first};
  }

 private:
  /// A smaller cluster is also more often outside the frustum.
  [[nodiscard]] double cost(const Bunch& bunch) const {
    const double seen = (static_cast<double>(bunch.watchers.count()) + 1) / kLookouts;
    return static_cast<double>(bunch.faces) * seen * (0.25 + length(bunch.box.size().as<double>()) / reach_);
  }

  double reach_;
};

struct ClusterArrays {
  Tree tree;
  std::vector<ClusterRecord> records{};
  std::string texts{};
  std::vector<std::uint32_t> of_face{};
  std::vector<std::uint32_t> cells{};
};

Tree with_cells_listed(ClusterArrays named) {
  const auto arrays = std::make_shared<ClusterArrays>(std::move(named));
  std::vector<std::vector<std::uint32_t>> lists(arrays->records.size());
  for_each_face_in_cell(arrays->tree, [&](std::uint32_t column, std::uint32_t face) {
    if (arrays->of_face[face] == kNone) return;
    std::vector<std::uint32_t>& list = lists[arrays->of_face[face]];
    if (list.empty() || list.back() != column) list.push_back(column);
  });
  for (std::uint32_t first = 0, cluster = 0; cluster < lists.size(); ++cluster) {
    arrays->records[cluster].first_cell = first;
    first += arrays->records[cluster].cell_count = static_cast<std::uint32_t>(lists[cluster].size());
  }
  arrays->cells = joined(std::move(lists));
  if (arrays->records.empty()) arrays->of_face.clear();

  TreeView view = arrays->tree;  // NOLINT(cppcoreguidelines-slicing): `arrays` keeps the rest.
  view.visibility.clusters = arrays->records;
  view.visibility.cluster_texts = arrays->texts;
  view.visibility.cluster_cells = arrays->cells;
  view.visibility.face_clusters = arrays->of_face;
  return {view, arrays};
}

}  // namespace

Tree with_clusters_of(const VisibilityView& old, const Tree& tree) {
  if (old.clusters.empty()) return tree;
  return with_cells_listed({tree,
                            {old.clusters.begin(), old.clusters.end()},
                            {old.cluster_texts.begin(), old.cluster_texts.end()},
                            {old.face_clusters.begin(), old.face_clusters.end()}});
}

Tree with_clusters(const Tree& tree, const ClusterOptions& options, const Context& context) {
  if (tree.visibility.empty()) throw Error("clusters need a tree with visibility");
  if (options.count == 0) throw Error("the number of clusters must be at least 1");
  if (!options.left_out.empty() && options.left_out.size() != tree.info.input_faces) {
    throw Error(fmt::format("there are {} flags of faces to leave out, for {} faces", options.left_out.size(),
                            tree.info.input_faces));
  }
  std::vector<Member> members = members_of(tree, options.left_out);
  const Halver halver(tree);
  std::priority_queue<Halver::Halving> halvings;
  with_threads(context, [&] {
    if (!members.empty()) halvings.push(halver.halve(members));
    while (!halvings.empty() && halvings.size() < options.count && halvings.top().first_half > 0) {
      const Halver::Halving best = halvings.top();
      halvings.pop();
      halvings.push(halver.halve(best.members.first(best.first_half)));
      halvings.push(halver.halve(best.members.subspan(best.first_half)));
    }
  });

  ClusterArrays arrays{.tree = tree, .of_face = std::vector(tree.info.input_faces, kNone)};
  for (std::uint32_t cluster = 0; !halvings.empty(); halvings.pop(), ++cluster) {
    for (const Member& member : halvings.top().members) arrays.of_face[member.face] = cluster;
    arrays.records.push_back({keep_text(arrays.texts, options.name_prefix + std::to_string(cluster))});
  }
  return with_cells_listed(std::move(arrays));
}

}  // namespace partita
