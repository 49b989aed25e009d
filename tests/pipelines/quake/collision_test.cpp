#include <gtest/gtest.h>

#include "partita/quake_level.h"
#include "partita/query_index.h"
#include "partita/source.h"
#include "pipelines/quake/world_tree.h"
#include "support/files.h"
#include "support/level_walk.h"
#include "support/quake_maps.h"
#include "support/shapes.h"

namespace partita::quake {
namespace {

TEST(MapCollision, APlayerIsNeverInABrushAndNeverSnags) {
  const test::CollisionLevel level(test::source_path("examples/quake/cistern.map"));
  test::WalkTally tally;
  test::wander(level, test::kPlayerBox, 3000, tally);
  test::wander(level, Body::capsule({0, 0, 12}, 16), 200, tally);
  EXPECT_EQ(tally.in_solid, 0);
  EXPECT_EQ(tally.snags, 0);
  EXPECT_GT(tally.clear_moves, 500);
  EXPECT_GT(tally.steps, 0);
}

TEST(MapCollision, ClipBrushesStopBodiesAndWaterStopsNothing) {
  const test::ScratchFolder folder;
  test::Draft draft = test::room({0, 0, 0}, {512, 128, 128});
  draft.add(test::cuboid({128, 0, 0}, {192, 128, 128}, "*water"));
  draft.add(test::cuboid({384, 32, 0}, {400, 96, 128}, "clip"));
  const auto map = folder.write("pool.map", draft.place("light", {40, 40, 64}).text());
  const Ray along{{0 + 64, 64, 64}, {1024 + 64, 64, 64}};
  const test::CollisionLevel level(map);
  EXPECT_DOUBLE_EQ(sweep(level.tree(), test::kPlayerBox, along).point_on(along).x, 384 - 16);
  EXPECT_TRUE(is_solid(level.tree(), {-900, 64, 64}));

  qbsp(map, folder / "pool.bsp");
  const Tree drawn = with_query_index(load_tree(folder / "pool.bsp", {.kind = TreeKind::kSolidLeaf}));
  EXPECT_DOUBLE_EQ(cast_ray(drawn, along).point_on(along).x, 512);
  EXPECT_DOUBLE_EQ(cast_ray(drawn, along, {.hits_passable = true}).point_on(along).x, 128);
}

TEST(MapCollision, ATreeOfACompiledLevelIsSolidWhereTheLevelIs) {
  const auto path = test::quake_corpus_path("reference/e1m1.bsp");
  SKIP_WITHOUT(path);
  const Bsp bsp = read_bsp(path);
  const WorldTree world(path, bsp);
  const Tree tree = load_tree(path, {.kind = TreeKind::kSolidLeaf});
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  for (int i = 0; i < 20000; ++i) {
    const Vec3 point = tree.to_world(tree.info.box.center()) + test::random_point(random, 1500);
    const std::uint32_t leaf = world.leaf_at(point, 0, 0.25);
    if (leaf == kNone) continue;
    ASSERT_EQ(is_solid(tree, point), leaf == 0 || bsp.leaves[leaf].contents == kSky) << i;
  }
}

}  // namespace
}  // namespace partita::quake
