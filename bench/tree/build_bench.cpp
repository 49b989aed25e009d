// From a mesh in memory to a tree in memory, beside Embree's BVH of the same triangles.
#include <fmt/format.h>

#include "partita/build.h"
#include "partita/inspect.h"
#include "support/bench.h"
#include "support/embree_scene.h"

namespace partita::bench {
namespace {

/// Default quality, on one thread. Converting the mesh and starting the device are not timed.
double embree_milliseconds(const Mesh& mesh) {
  EmbreeScene scene(mesh);
  return milliseconds_for([&] { scene.build(); });
}

double build_milliseconds(const Mesh& mesh, const BuildOptions& options, const Context& context) {
  return milliseconds_for([&] { static_cast<void>(build_tree(mesh, options, context)); });
}

std::string fragments_per_face(const Tree& tree) {
  return fmt::format("{:.2f}", static_cast<double>(tree.fragments.size()) / tree.info.input_faces);
}

}  // namespace

void bench_build() {
  const Table table("Building a node tree", {"model", "faces", "1 thread, ms", "Embree, ms", "ratio", "all threads, ms",
                                             "fragments a face", "plain builder", "depth"});
  std::vector<double> ratios;
  for (const test::CorpusModel& model : test::kCorpus) {
    const Mesh& mesh = mesh_of(model);
    const Tree tree = build_tree(mesh);
    const double ours = build_milliseconds(mesh, {}, kOneThread);
    const double embree = embree_milliseconds(mesh);
    ratios.push_back(ours / embree);
    table.row({std::string(model.name), std::to_string(mesh.face_count()), brief(ours), brief(embree),
               brief(ratios.back()), brief(build_milliseconds(mesh, {}, {})), fragments_per_face(tree),
               model.plain_fragments_per_face > 0 ? brief(model.plain_fragments_per_face) : "",
               std::to_string(tree.info.depth)});
  }
  table.row({"geometric mean", "", "", "", brief(geometric_mean(ratios))});
}

void bench_kinds() {
  const test::CorpusModel& boot = *std::ranges::find(test::kCorpus, "boot", &test::CorpusModel::name);
  const Table table("Kinds of tree and strategies, on boot",
                    {"kind, strategy", "1 thread, ms", "fragments a face", "  nodes", "mean depth", "depth"});
  const auto measure = [&](const BuildOptions& options) {
    const Tree tree = build_tree(mesh_of(boot), options);
    table.row({fmt::format("{}, {}", name_of(options.kind), name_of(options.strategy)),
               brief(build_milliseconds(mesh_of(boot), options, kOneThread)), fragments_per_face(tree),
               std::to_string(tree.nodes.size()), brief(statistics_of(tree).mean_leaf_depth),
               std::to_string(tree.info.depth)});
  };
  for (const TreeKind kind : {TreeKind::kNode, TreeKind::kSolidNode, TreeKind::kLeaf, TreeKind::kSolidLeaf})
    measure({.kind = kind});
  for (const Strategy strategy : {Strategy::kFirst, Strategy::kFewest, Strategy::kScore})
    measure({.strategy = strategy});
}

}  // namespace partita::bench
