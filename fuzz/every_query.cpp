#include "every_query.h"

#include <random>

#include "partita/runtime/lightmap.h"
#include "partita/runtime/region.h"
#include "partita/runtime/sight.h"
#include "partita/runtime/slide.h"

namespace partita::fuzz {
namespace {

class Round {
 public:
  Round(const TreeView& tree, std::uint64_t seed, Tally& tally)
      : tree_(tree), random_(static_cast<std::uint32_t>(seed)), tally_(tally) {}

  void read_records() {
    if (tree_.fragments.empty()) return;
    const Fragment& fragment = tree_.fragments[random_() % tree_.fragments.size()];
    const Vec3f light = light_at(tree_.lightmaps, any_index(tree_.info.input_faces), place());
    tally_.hits += light.x > lightmap_coords(tree_.lightmaps, fragment.face, place()).x ? 1 : 0;
    const FaceRecord face = tree_.face_of(fragment);
    if (face.object != kNone) read(tree_.text(tree_.objects[face.object]));
    if (face.material == kNone) return;
    read(tree_.text(tree_.materials[face.material].name));
    read(tree_.text(tree_.materials[face.material].texture));
  }

  void draw(std::span<std::uint32_t> ranks) {
    const View view = any_view();
    walk(tree_, view, [&](std::uint32_t fragment) { visit(fragment, tree_.fragments.size()); });
    rank_fragments(tree_, view, ranks);
    for (const std::uint32_t rank : ranks) expect(rank < ranks.size());
  }

  void cast() {
    const std::array<Ray, 3> rays = {Ray{place(), place()}, Ray{place(), place()}, Ray{place(), place()}};
    const RayOptions options{.hits_passable = chance(4)};
    std::array<Hit, 3> hits;
    std::array<bool, 3> blocked{};
    cast_rays(tree_, rays, hits, options);
    find_blocked(tree_, rays, blocked, options);
    for (const Hit& hit : hits) count(hit);
    count(cast_ray(tree_, rays[0], options));
    tally_.hits += is_blocked(tree_, rays[1], options) ? 1 : 0;
    tally_.solid += is_solid(tree_, rays[0].from) ? 1 : 0;
    visit(locate_leaf(tree_, rays[0].to), tree_.leaf_count());
  }

  void move() {
    const Vec3 half = Vec3{share(), share(), share()} * (size_ * (chance(8) ? 1 : 0.03));
    for (const Body& body : {Body::box(half), Body::sphere(half.x), Body::capsule(half, half.y)}) {
      const Ray path{place(), place()};
      count(sweep(tree_, body, path));
      const SlideOptions options{.up = chance(2) ? Vec3{0, 1, 0} : Vec3{0, 0, 1}, .step_height = half.z};
      tally_.hits += slide(tree_, body, path.from, path.to - path.from, share(), options).on_ground ? 1 : 0;
      for_each_leaf_near(tree_, body, path.to, [&](std::uint32_t leaf) { visit(leaf, tree_.leaf_count()); });
      for_each_fragment_touching(tree_, body, path.to, [&](std::uint32_t one) { visit(one, tree_.fragments.size()); });
    }
  }

  void look(std::span<std::uint64_t> scratch) {
    const View view = any_view();
    const std::array closed = {any_index(tree_.visibility.doors.size()), any_index(tree_.visibility.doors.size())};
    const Sight sight(tree_, view, scratch, closed);
    walk_visible(tree_, view, sight, [&](std::uint32_t fragment) { visit(fragment, tree_.fragments.size()); });
    walk_leaves(tree_, view, sight, [&](std::uint32_t leaf) { visit(leaf, tree_.leaf_count()); });
    for_each_visible_cluster(tree_, sight, [&](std::uint32_t cluster) { read(cluster_name(tree_, cluster)); });
    const std::uint32_t cluster = cluster_of_face(tree_, any_index(tree_.info.input_faces));
    expect(cluster == kNone || cluster < cluster_count(tree_));

    const Vec3 point = place();
    const Box box = Box{point, point}.grown(size_ * share() / 16);
    const std::uint32_t area = locate_area(tree_, point);
    const std::uint32_t leaf = any_index(tree_.leaf_count());
    const std::uint32_t other = any_index(tree_.leaf_count());
    expect(area == kNone || area < tree_.visibility.area_count());
    for (const bool is_sensed : {sight.sees(box), sight.hears(box), sight.reaches(area), sight.sees_area(area),
                                 sight.frustum_into(area)[0].distance(point) >= 0, sees(tree_, view.eye, point),
                                 hears(tree_, view.eye, point), sees(tree_, leaf, other), hears(tree_, leaf, other)}) {
      tally_.hidden += is_sensed ? 0 : 1;
    }
    if (closed[0] < tree_.visibility.doors.size()) expect(find_door(tree_, door_name(tree_, closed[0])) <= closed[0]);
  }

 private:
  bool chance(unsigned one_in) { return random_() % one_in == 0; }
  double share() { return static_cast<double>(random_() % 4096) / 4096; }
  /// One past the end too.
  std::uint32_t any_index(std::size_t count) { return static_cast<std::uint32_t>(random_() % (count + 1)); }

  Vec3 place() {
    if (chance(64)) return {std::numeric_limits<double>::quiet_NaN(), 0, std::numeric_limits<double>::infinity()};
    if (chance(32)) return Vec3{share() - 0.5, share() - 0.5, share() - 0.5} * kMaxCoordinate;
    if (chance(4) && !tree_.vertices.empty()) return tree_.to_world(tree_.vertices[random_() % tree_.vertices.size()]);
    Vec3 point = tree_.to_world(tree_.info.box.center());
    for (int axis = 0; axis < 3; ++axis) point[axis] += (share() - 0.5) * 1.2 * tree_.info.box.size()[axis];
    return point;
  }

  View any_view() {
    View view{.eye = place(), .front_to_back = chance(2), .cull_back_faces = chance(2), .facing_last = chance(2)};
    if (chance(8)) view.direction = place() - view.eye;
    frustum_ = perspective_frustum(view.eye, place() - view.eye, {0, 0, 1}, 1.5, 1.3, size_ / 1000);
    if (chance(2)) view.frustum = frustum_;
    return view;
  }

  void expect(bool holds) { tally_.faults += holds ? 0 : 1; }
  void read(std::string_view text) { tally_.visited += static_cast<std::uint64_t>(std::ranges::count(text, 'e')); }

  void visit(std::uint32_t index, std::size_t count) {
    ++tally_.visited;
    expect(index < count);
  }

  void count(const Hit& hit) {
    expect(hit.kind == HitKind::kHit ? hit.fragment < tree_.fragments.size() : hit.fragment == kNone);
    tally_.hits += hit.kind == HitKind::kHit ? 1 : 0;
  }

  const TreeView& tree_;
  std::minstd_rand random_;
  Tally& tally_;
  double size_ = length(tree_.info.box.size().as<double>());
  std::array<Plane, 5> frustum_;
};

}  // namespace

EveryQuery::EveryQuery(const TreeView& tree)
    : tree_(tree), scratch_(Sight::scratch_size(tree)), ranks_(tree.fragments.size()) {}

Tally EveryQuery::run(std::uint64_t seed, int rounds) {
  Tally tally;
  Round round(tree_, seed, tally);
  for (int i = 0; i < rounds; ++i) {
    round.read_records();
    round.draw(ranks_);
    round.cast();
    round.move();
    round.look(scratch_);
  }
  return tally;
}

}  // namespace partita::fuzz
