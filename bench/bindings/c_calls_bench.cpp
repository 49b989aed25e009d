// Each call of the C interface that does more than copy a record. All are thin over C++, so this times both.
#include <partita.h>

#include <memory>
#include <random>

#include "support/shapes.h"
#include "support/sizes.h"

namespace partita::bench {
namespace {

void must(PartitaStatus status) {
  if (status != PARTITA_OK) throw std::runtime_error(partita_last_error());
}

class CallBench {
 public:
  CallBench() { context_.threads = ray_options_.threads = 1; }

  void solids() {
    Each<PartitaSolid> knots;
    Each<PartitaSolid> moved;
    Each<PartitaSolid> results;
    const auto solid = [&](const char* name, Each<PartitaSolid>& into, auto make) {
      made(name, into, partita_solid_destroy, make);
    };
    solid("solid_from_file", knots, [&](std::size_t size, PartitaSolid** result) {
      return partita_solid_from_file(path(size, "knot.obj").c_str(), &context_, result);
    });
    solid("solid_transform", moved, [&](std::size_t size, PartitaSolid** result) {
      const PartitaTransform shift{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.1, 0.1, 0.1}};
      return partita_solid_transform(knots[size].get(), &shift, result);
    });
    solid("solid_complement", results,
          [&](std::size_t size, PartitaSolid** result) { return partita_solid_complement(knots[size].get(), result); });
    solid("solid_combine", results, [&](std::size_t size, PartitaSolid** result) {
      const std::array both = {knots[size].get(), moved[size].get()};
      return partita_solid_combine(PARTITA_UNION, both.data(), both.size(), nullptr, &context_, result);
    });
    std::array<PartitaMesh, 3> meshes{};
    PartitaSolidInfo info;
    call("solid_info", [&](std::size_t size) { return partita_solid_info(knots[size].get(), &info); });
    call("solid_mesh", [&](std::size_t size) { return partita_solid_mesh(knots[size].get(), &meshes[size]); });
    call("solid_save", [&](std::size_t size) {
      return partita_solid_save(knots[size].get(), path(size, "out.stl").c_str(), &context_);
    });
    solid("solid_from_mesh", results, [&](std::size_t size, PartitaSolid** result) {
      return partita_solid_from_mesh(&meshes[size], &context_, result);
    });
    tree("build_mesh", knots_, [&](std::size_t size, PartitaTree** result) {
      return partita_build_mesh(&meshes[size], nullptr, &context_, result);
    });
    Each<PartitaOutlines> sections;
    made("solid_section", sections, partita_outlines_destroy, [&](std::size_t size, PartitaOutlines** result) {
      return partita_solid_section(knots[size].get(), {0, 0, 0.1}, {1, 0, 0}, {0, 1, 0}, result);
    });
  }

  void trees() {
    PartitaBuildOptions solid = partita_default_build_options();
    solid.kind = PARTITA_TREE_SOLID_LEAF;
    Each<PartitaTree> plain;
    Each<PartitaTree> indexed;
    tree("build_file, a level", plain, [&](std::size_t size, PartitaTree** result) {
      return partita_build_file(path(size, "level.obj").c_str(), &solid, &context_, result);
    });
    tree("with_query_index", indexed, [&](std::size_t size, PartitaTree** result) {
      return partita_with_query_index(plain[size].get(), &context_, result);
    });
    tree("with_visibility", levels_, [&](std::size_t size, PartitaTree** result) {
      return partita_with_visibility(indexed[size].get(), nullptr, &context_, result);
    });
    tree("with_clusters", indexed, [&](std::size_t size, PartitaTree** result) {
      return partita_with_clusters(levels_[size].get(), 64, &context_, result);
    });
    tree("with_lightmaps", indexed, [&](std::size_t size, PartitaTree** result) {
      return partita_with_lightmaps(plain[size].get(), nullptr, &context_, result);
    });
    call("save", [&](std::size_t size) { return partita_save(knots_[size].get(), path(size, "knot.pbsp").c_str()); });
    tree("open", indexed,
         [&](std::size_t size, PartitaTree** result) { return partita_open(path(size, "knot.pbsp").c_str(), result); });
  }

  void orders() {
    PartitaView view = partita_default_view();
    view.eye = {5, 6, 7};
    call("order", [&](std::size_t size) {
      return partita_order(knots_[size].get(), &view, list_.data(), list_.size(), &count_);
    });
    call("ranks", [&](std::size_t size) {
      return partita_ranks(knots_[size].get(), &view, list_.data(), list_.size(), &count_);
    });
    call("walk", [&](std::size_t size) {
      return partita_walk(
          knots_[size].get(), &view, [](std::uint32_t, void*) { return true; }, nullptr);
    });
  }

  void queries() {
    const PartitaBody box = partita_box_body({0.1, 0.1, 0.1});
    PartitaHit hit;
    PartitaSlide moved;
    bool flag = false;
    for (const Each<PartitaTree>* trees : {&knots_, &levels_}) {
      const auto ask = [&](const std::string& name, auto query) {
        thousand(name + (trees == &knots_ ? ", knot" : ", level"), *trees, query);
      };
      using Tree = const PartitaTree*;
      ask("locate_leaf", [&](Tree tree, PartitaRay ray) { return partita_locate_leaf(tree, ray.from, list_.data()); });
      ask("cast_ray", [&](Tree tree, PartitaRay ray) { return partita_cast_ray(tree, &ray, &ray_options_, &hit); });
      ask("is_blocked", [&](Tree tree, PartitaRay ray) { return partita_is_blocked(tree, &ray, nullptr, &flag); });
      ask("sweep", [&](Tree tree, PartitaRay ray) { return partita_sweep(tree, &box, &ray, nullptr, &hit); });
      ask("slide", [&](Tree tree, PartitaRay ray) {
        return partita_slide(tree, &box, ray.from, {1, -1, 1}, 0.5, nullptr, &moved);
      });
      ask("fragments_touching", [&](Tree tree, PartitaRay ray) {
        return partita_fragments_touching(tree, &box, ray.from, list_.data(), list_.size(), &count_);
      });
      ask("leaves_near", [&](Tree tree, PartitaRay ray) {
        return partita_leaves_near(tree, &box, ray.from, list_.data(), list_.size(), &count_);
      });
      if (trees == &knots_) continue;
      ask("is_solid", [&](Tree tree, PartitaRay ray) { return partita_is_solid(tree, ray.from, &flag); });
      ask("sees", [&](Tree tree, PartitaRay ray) { return partita_sees(tree, ray.from, ray.to, &flag); });
      ask("hears", [&](Tree tree, PartitaRay ray) { return partita_hears(tree, ray.from, ray.to, &flag); });
      ask("a sight and its order", [&](Tree tree, PartitaRay ray) { return order_seen(tree, ray.from); });
    }
  }

 private:
  template <class T>
  using Each = std::array<std::shared_ptr<T>, 3>;

  [[nodiscard]] std::string path(std::size_t size, const char* name) const { return sizes_.folder(size) / name; }

  void call(const std::string& name, const std::function<PartitaStatus(std::size_t)>& work) const {
    sizes_.row(name, [&](std::size_t size) { must(work(size)); });
  }

  template <class T, class Make>
  void made(const char* name, Each<T>& into, void (*destroy)(T*), Make make) const {
    call(name, [&](std::size_t size) {
      T* result = nullptr;
      const PartitaStatus status = make(size, &result);
      into[size].reset(result, destroy);
      return status;
    });
  }

  template <class Make>
  void tree(const char* name, Each<PartitaTree>& into, Make make) const {
    made(name, into, partita_tree_destroy, make);
  }

  /// Between random points of each tree's open space.
  template <class Query>
  void thousand(const std::string& name, const Each<PartitaTree>& trees, Query query) const {
    std::array<std::vector<PartitaRay>, 3> rays;
    std::mt19937 random(1);
    for (std::size_t size = 0; size < rays.size(); ++size) {
      PartitaTreeInfo info;
      must(partita_tree_info(trees[size].get(), &info));
      const auto among = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
      const auto point = [&, box = info.box] {
        PartitaVec3 at{};
        for (bool is_solid = true; is_solid;) {
          at = {among(box.min.x, box.max.x), among(box.min.y, box.max.y), among(box.min.z, box.max.z)};
          is_solid = false;
          if (&trees == &levels_) must(partita_is_solid(trees[size].get(), at, &is_solid));
        }
        return at;
      };
      while (rays[size].size() < 1000) rays[size].push_back({point(), point()});
    }
    sizes_.row("1000 of " + name, [&](std::size_t size) {
      for (const PartitaRay& ray : rays[size]) must(query(trees[size].get(), ray));
    });
  }

  PartitaStatus order_seen(const PartitaTree* tree, PartitaVec3 eye) {
    PartitaView view = partita_default_view();
    view.eye = eye;
    PartitaSight* sight = nullptr;
    must(partita_sight_create(tree, &sight));
    const std::shared_ptr<PartitaSight> owner(sight, partita_sight_destroy);
    must(partita_sight_update(sight, &view, nullptr, 0));
    return partita_sight_order(sight, list_.data(), list_.size(), &count_);
  }

  ThreeSizes sizes_{"Calls from C, one thread"};
  PartitaContext context_ = partita_default_context();
  PartitaRayOptions ray_options_ = partita_default_ray_options();
  Each<PartitaTree> knots_;
  Each<PartitaTree> levels_;
  std::vector<std::uint32_t> list_ = std::vector<std::uint32_t>(1 << 21);
  std::size_t count_ = 0;
};

}  // namespace

void bench_c_calls() {
  CallBench bench;
  bench.solids();
  bench.trees();
  bench.orders();
  bench.queries();
}

}  // namespace partita::bench
