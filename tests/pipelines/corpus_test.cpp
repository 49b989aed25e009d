// Real meshes, judged by the outside checker.
#include "support/corpus.h"

#include <gmock/gmock.h>

#include "geom/mesh_box.h"
#include "partita/inspect.h"
#include "partita/source.h"
#include "support/brute_force.h"
#include "support/files.h"
#include "support/meshcheck.h"

namespace partita::test {
namespace {

constexpr int kRays = 4000;
constexpr std::size_t kMostFacesWhenSlow = 15000;

void expect_no_faults(const OrderFaults& faults) {
  EXPECT_EQ(faults.wrong_rays, 0);
  EXPECT_EQ(faults.unmatched_hits, 0);
  EXPECT_LT(faults.area_error, 1e-5);
}

TEST(Corpus, GivesSmallShallowSoundTreesInTheRightOrder) {
  if (*kMeshcheck == 0) GTEST_SKIP() << "../shared/checks/meshcheck.cpp is absent";
  std::mt19937 random(1);
  for (const CorpusModel& model : kCorpus) {
    SCOPED_TRACE(model.name);
    const Mesh mesh = read_mesh(model.path());
    if (!kIsOptimised && mesh.face_count() > kMostFacesWhenSlow) continue;
    const Tree tree = build_tree(mesh);
    const double fragments_per_face = static_cast<double>(tree.fragments.size()) / tree.info.input_faces;
    EXPECT_TRUE(model.plain_fragments_per_face == 0 || fragments_per_face <= model.plain_fragments_per_face)
        << fragments_per_face;
    EXPECT_LE(tree.info.depth, 100U);
    EXPECT_THAT(find_faults(tree), testing::IsEmpty());
    expect_no_faults(check_order(model.path(), tree, model.eye, kRays));
    expect_no_faults(check_order(model.path(), tree, random_eye(mesh, random), kRays));
  }
}

TEST(Corpus, StaysInOrderWhenScaledOrMovedFarAway) {
  if (*kMeshcheck == 0) GTEST_SKIP() << "../shared/checks/meshcheck.cpp is absent";
  const CorpusModel& house = kCorpus[2];
  const ScratchFolder folder;
  for (const Displacement& displacement : kDisplacements) {
    Mesh mesh = read_mesh(house.path());
    const Vec3 eye = displacement.apply(mesh, house.eye);
    write_mesh(folder / "moved.obj", mesh);
    expect_no_faults(check_order(folder / "moved.obj", load_tree(folder / "moved.obj"), eye, kRays));
  }
}

TEST(Corpus, ClosedModelsAreSolidWhereTheyAreWoundAndOpenOnesAreRefused) {
  SKIP_WITHOUT(kCorpus[0].path());
  std::mt19937 random(2);
  for (const CorpusModel& model : kCorpus) {
    SCOPED_TRACE(model.name);
    const Source source = read_source(model.path());
    const Mesh& mesh = std::get<Mesh>(source.content);
    if (mesh.face_count() > (kIsOptimised ? 50000 : kMostFacesWhenSlow)) continue;
    const auto build = [&] { return tree_of(source, {.kind = TreeKind::kSolidLeaf}); };
    if (!model.closed) {
      EXPECT_THAT(error_from(build), testing::ContainsRegex(R"(\.obj: face [0-9]+: .*open edge from)"));
      continue;
    }
    const Tree tree = build();
    EXPECT_THAT(find_faults(tree), testing::IsEmpty());
    for (int i = 0; i < 40; ++i) {
      const Vec3 center = box_of(mesh).center();
      const Vec3 point = center + (random_eye(mesh, random) - center) * 0.4;
      EXPECT_EQ(is_solid(tree, point), winding_number(mesh, point) > 0);
    }
  }
}

}  // namespace
}  // namespace partita::test
