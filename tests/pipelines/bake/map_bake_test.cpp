// Maps to GLB, judged against their brushes.
#include <gmock/gmock.h>

#include "draw/png_images.h"
#include "formats/quake/wad.h"
#include "partita/runtime/locate.h"
#include "partita/runtime/slide.h"
#include "partita/visibility.h"
#include "pipelines/bake/baked.h"
#include "support/process.h"
#include "support/quake_maps.h"
#include "support/shapes.h"

namespace partita::test {
namespace {

using testing::HasSubstr;

Vec3 in_metres(Vec3 point) { return Vec3{point.x, point.z, -point.y} * (1.0 / 32); }

Baked baked_map(const Draft& draft, const BakeOptions& options = {}) {
  const ScratchFolder folder;
  return Baked(folder.write("level.map", draft.text()), options);
}

/// How far a ray goes before it is in a brush; 0 if it starts in one.
double depth_to_brushes(std::span<const DraftBrush> brushes, Vec3 from, Vec3 along) {
  double nearest = Box::kFar;
  for (const DraftBrush& brush : brushes) {
    double enter = 0;
    double leave = Box::kFar;
    for (const DraftSide& side : brush) {
      const Vec3 normal = cross(side.points[0] - side.points[1], side.points[2] - side.points[1]);
      const double depth = dot(normal, side.points[1] - from) / dot(normal, along);
      if (dot(normal, along) < 0) enter = std::max(enter, depth);
      if (dot(normal, along) > 0) leave = std::min(leave, depth);
    }
    if (enter < leave) nearest = std::min(nearest, enter);
  }
  return nearest;
}

double depth_in_tree(const Tree& tree, Vec3 from, Vec3 along, RayOptions options = {}) {
  return 100 * cast_ray(tree, {from, from + along * 100}, options).fraction;
}

TEST(BakedMap, HasTheSurfaceAndTheSolidOfItsBrushes) {
  Draft draft = cluttered_hall(2);
  const Baked baked = baked_map(draft);
  const Mesh& drawn = baked.drawn.at("worldspawn");
  const Mesh& collision = baked.collision.at("worldspawn");
  EXPECT_EQ(t_junctions_in_mesh(drawn), 0U);
  EXPECT_THAT(open_edges(collision), testing::IsEmpty());
  EXPECT_FALSE(baked.result.has_collision_tree);

  std::mt19937 random(1);
  for (int i = 0; i < (kIsOptimised ? 400 : 40); ++i) {
    Vec3 from = random_point(random, 250);
    from.z = std::abs(from.z) / 2;
    const Vec3 along = normalized(random_point(random, 1));
    const double depth = depth_to_brushes(draft.world(), from, along) / 32;
    const Vec3 eye = in_metres(from);
    const Vec3 sight = in_metres(along) * 32;
    EXPECT_EQ(is_solid(baked.tree, eye), depth == 0) << i;
    EXPECT_EQ(is_in_any(baked.convex.at("worldspawn"), eye), depth == 0) << i;
    if (depth == 0) continue;
    EXPECT_NEAR(first_hit(drawn, eye, sight).depth, depth, 0.005) << i;
    EXPECT_NEAR(first_hit(collision, eye, sight).depth, depth, 0.005) << i;
    EXPECT_NEAR(depth_in_tree(baked.tree, eye, sight), depth, 0.005) << i;
  }
  for (const Mesh* mesh : {&drawn, &collision}) {
    for (std::size_t face = 0; face < mesh->face_count(); ++face) {
      const Vec3 ahead = (center_of(*mesh, face) + normalized(area_vector(*mesh, face)) * 1e-3) * 32;
      if (length(area_vector(*mesh, face)) < 1e-3) continue;
      EXPECT_GT(depth_to_brushes(draft.world(), {ahead.x, -ahead.z, ahead.y}, {0.6, 0.48, 0.64}), 0) << face;
    }
  }
}

TEST(BakedMap, KeepsItsOutsideOnlyIfItLeaks) {
  Draft draft = room();
  EXPECT_EQ(baked_map(draft).result.triangles, 12U);
  EXPECT_NEAR(total_area(baked_map(draft, {.keep_hidden = true}).drawn.at("worldspawn")), 6 * (7 * 7 + 8 * 8), 1e-6);
  draft.world().pop_back();
  const Baked open = baked_map(draft);
  EXPECT_TRUE(open.result.leaks);
  EXPECT_THAT(open.warnings, HasSubstr("leaks"));
  EXPECT_THAT(open_edges(open.collision.at("worldspawn")), testing::IsEmpty());
  EXPECT_NEAR(first_hit(open.drawn.at("worldspawn"), {-5, 1, -2}, {1, 0, 0}).depth, 4.5, 1e-6);
  EXPECT_FALSE(is_solid(open.tree, {-5, 1, -2}));
}

TEST(BakedMap, ClosesAHairlineCrackInTheCollisionMesh) {
  Draft draft = room();
  draft.add(cuboid({64, 64, 0}, {96, 128, 16})).add(cuboid({96.125, 64, 0}, {128, 128, 16}));
  const Mesh mesh = baked_map(draft).collision.at("worldspawn");
  EXPECT_THAT(open_edges(mesh), testing::IsEmpty());
  EXPECT_NEAR(first_hit(mesh, in_metres({96.06, 90, 48}), {0, -1, 0}).depth, 1, 1e-6);
}

TEST(BakedMap, ShowsWhatIsBehindWaterAndFencesAndCollidesWithClip) {
  Draft draft = room();
  draft.add(cuboid({0, 128, 0}, {224, 224, 32}, "*water")).add(cuboid({192, 0, 0}, {224, 64, 224}, "clip"));
  draft.add("func_detail", {cuboid({96, 0, 64}, {128, 8, 96}, "{grate")});
  const Baked baked = baked_map(draft);
  const Mesh& drawn = baked.drawn.at("worldspawn");
  const auto material_at = [&](Vec3 from, Vec3 along) {
    return baked
        .json["materials"][drawn.face_materials.at(first_hit(drawn, in_metres(from), in_metres(along) * 32).face)];
  };
  EXPECT_EQ(material_at({50, 170, 100}, {0, 0, -1})["alphaMode"], "BLEND");
  EXPECT_EQ(material_at({50, 170, 20}, {0, 0, -1})["name"], "floor");
  EXPECT_EQ(material_at({100, 50, 75}, {0, -1, 0})["alphaMode"], "MASK");
  EXPECT_NEAR(total_area(drawn), 6 * 7 * 7 + 2 * (7 * 3 + 7) + 2, 1e-6);
  EXPECT_EQ(t_junctions_in_mesh(drawn), 0U);
  EXPECT_TRUE(is_in_any(baked.volumes.at("worldspawn"), in_metres({50, 170, 20})));

  const Vec3 over_water = in_metres({50, 170, 96});
  EXPECT_NEAR(depth_in_tree(baked.tree, over_water, {0, -1, 0}), 3, 1e-6);
  EXPECT_NEAR(depth_in_tree(baked.tree, over_water, {0, -1, 0}, {.hits_passable = true}), 2, 1e-6);
  const Vec3 by_clip = in_metres({160, 30, 110});
  EXPECT_NEAR(first_hit(drawn, by_clip, {1, 0, 0}).depth, 2, 1e-6);
  EXPECT_NEAR(first_hit(baked.collision.at("worldspawn"), by_clip, {1, 0, 0}).depth, 1, 1e-6);
  EXPECT_NEAR(depth_in_tree(collision_tree_of(baked.tree).value(), by_clip, {1, 0, 0}), 1, 1e-6);
}

TEST(BakedMap, MapsTexturesAsQuakeDoes) {
  const ScratchFolder folder;
  folder.write("own.wad", quake::format_wad(std::array{quake::Miptex("floor", 32, 16, std::string(512, '\1'))}));
  folder.write("palette.lmp", std::string(3, '\0') + "\x12\x34\x56" + std::string(762, '\0'));
  Draft draft = room();
  draft.entities[0].pairs = R"("wad" "own.wad")";
  const Baked baked(folder.write("level.map", draft.text()));
  EXPECT_THAT(baked.image_of("floor"), testing::AllOf(testing::StartsWith("\x89PNG"), HasSubstr("\x12\x34\x56")));
  const Mesh& drawn = baked.drawn.at("worldspawn");
  int on_floor = 0;
  for (std::size_t corner = 0; corner < drawn.corners.size(); ++corner) {
    if (drawn.normals[corner] != Vec3f{0, 1, 0}) continue;
    ++on_floor;
    EXPECT_EQ(drawn.texcoords[corner].x, corner_of(drawn, corner).x);
    EXPECT_EQ(drawn.texcoords[corner].y, corner_of(drawn, corner).z * 2);
  }
  EXPECT_EQ(on_floor, 6);
}

TEST(BakedMap, PlacesAndTurnsEntitiesAndKeepsTheirText) {
  Draft draft = room();
  draft.place("item", {32, 64, 96}, "\"angle\" \"90\"\n\"message\" \"<b>\\n\xc3\xa9\xff\"");
  draft.place("light", {32, 64, 96}, R"("mangle" "180 -90 0")").place("a/b.c", {9, 9, 9}, R"("angles" "-30 0 0")");
  draft.place("sign", {32, 64, 96}, R"("message" "a \"b\" c")");
  const Baked baked = baked_map(draft);
  EXPECT_EQ(baked.named("nodes", "sign_5")["extras"]["message"], R"(a \"b\" c)");
  const auto forward_of = [&](const char* name) {
    const std::array<double, 4> turn = baked.named("nodes", name).at("rotation");
    const Vec3 axis{turn[0], turn[1], turn[2]};
    const Vec3 ahead{0, 0, -1};
    return ahead + cross(axis, cross(axis, ahead) + ahead * turn[3]) * 2;
  };
  const Baked::Json& item = baked.named("nodes", "item_2");
  EXPECT_EQ(item["translation"], Baked::Json({1, 3, -2}));
  EXPECT_FALSE(item.contains("rotation"));
  EXPECT_EQ(item["extras"]["message"], "<b>\\n\xc3\xa9\xc3\xbf");
  EXPECT_LT(length(forward_of("info_player_start_1") - Vec3{1, 0, 0}), 1e-6);
  EXPECT_LT(length(forward_of("light_3") - Vec3{0, -1, 0}), 1e-6);
  EXPECT_LT(length(forward_of("a_b_c_4") - Vec3{std::sqrt(0.75), 0.5, 0}), 1e-6);
}

TEST(BakedMap, GivesBrushModelsNodesOfTheirOwnAndDoorsAreas) {
  Draft draft = room();
  draft.add("func_door", {cuboid({96, 0, 0}, {112, 224, 224}), cuboid({96, 0, 0}, {112, 16, 16}, "origin")});
  draft.add("trigger_once", {cuboid({128, 32, 0}, {160, 64, 32}, "trigger")});
  const Baked baked = baked_map(draft);
  const Vec3 eye = in_metres({32, 50, 70});
  EXPECT_EQ(baked.named("nodes", "func_door_2")["translation"], Baked::Json({3.25, 0.25, -0.25}));
  EXPECT_NEAR(first_hit(baked.drawn.at("func_door_2"), eye, {1, 0, 0}).depth, 2, 1e-6);
  EXPECT_NEAR(first_hit(baked.collision.at("func_door_2"), eye, {1, 0, 0}).depth, 2, 1e-6);
  EXPECT_NEAR(depth_in_tree(baked.tree, eye, {1, 0, 0}, {.hits_passable = true}), 2, 1e-6);
  EXPECT_NEAR(depth_in_tree(baked.tree, eye, {1, 0, 0}), 6, 1e-6);
  EXPECT_NE(find_door(baked.tree, "func_door_2"), kNone);
  EXPECT_NE(locate_area(baked.tree, eye), locate_area(baked.tree, in_metres({200, 50, 70})));
  EXPECT_TRUE(is_in_any(baked.volumes.at("trigger_once_3"), in_metres({140, 40, 20})));
  EXPECT_EQ(baked.drawn.at("trigger_once_3").face_count(), 0U);
  EXPECT_FALSE(baked.collision.contains("trigger_once_3"));
}

TEST(BakedMap, TakesAnyScaleAndKeepsTheAxesIfAsked) {
  Draft draft = room();
  draft.add(cuboid({200, 0, 0}, {224, 224, 224}, "clip"));
  const Baked baked = baked_map(draft, {.units_per_metre = 40, .z_is_up = false, .colliders = Colliders::kConvex});
  EXPECT_NEAR(first_hit(baked.drawn.at("worldspawn"), {1, 2, 3}, {0, 1, 0}).depth, 3.6, 1e-6);
  EXPECT_NEAR(depth_in_tree(baked.tree, {1, 2, 3}, {0, 1, 0}), 3.6, 1e-6);
  EXPECT_NEAR(depth_in_tree(collision_tree_of(baked.tree).value(), {1, 2, 3}, {1, 0, 0}), 4, 1e-6);
  EXPECT_TRUE(baked.collision.empty());
  const std::size_t mesh = baked.named("nodes", "convex_6-convcolonly").at("mesh");
  const Baked::Json& unseen =
      baked.json["materials"][baked.json["meshes"][mesh]["primitives"][0]["material"].get<std::size_t>()];
  EXPECT_EQ(unseen["alphaMode"], "MASK");
  EXPECT_EQ(unseen["pbrMetallicRoughness"]["baseColorFactor"][3], 0);
}

/// Looks around from each point entity. Returns how many clusters were culled.
int expect_tree_to_agree_with_scene(const Baked& baked) {
  std::map<std::string, std::uint32_t> clusters;
  for (std::uint32_t i = 0; i < cluster_count(baked.tree); ++i) {
    EXPECT_TRUE(baked.named("nodes", std::string(cluster_name(baked.tree, i))).contains("mesh"));
    clusters.emplace(cluster_name(baked.tree, i), i);
  }
  const Mesh& world = baked.drawn.at("worldspawn");
  std::mt19937 random(2);
  std::vector<std::uint64_t> scratch(Sight::scratch_size(baked.tree));
  int culled = 0;
  for (const Baked::Json& node : baked.json["nodes"]) {
    if (!node.contains("rotation") || !node.contains("translation")) continue;
    const Vec3 eye =
        Vec3{node["translation"][0], node["translation"][1], node["translation"][2]} + random_point(random, 0.1);
    if (is_solid(baked.tree, eye)) continue;
    const Sight sight(baked.tree, {.eye = eye}, scratch);
    for (std::uint32_t i = 0; i < clusters.size(); ++i) culled += sight.sees_cluster(i) ? 0 : 1;
    for (int i = 0; i < (kIsOptimised ? 8 : 1); ++i) {
      const Vec3 along = normalized(random_point(random, 1));
      FirstHit hit = first_hit(world, eye, along);
      if (hit.depth >= 100 || dot(area_vector(world, hit.face), along) > 0) continue;
      EXPECT_TRUE(sight.sees_cluster(clusters.at(baked.json["nodes"][world.face_objects[hit.face]]["name"])));
      for (const auto& [name, mesh] : baked.drawn) {
        if (&mesh != &world) hit.depth = std::min(hit.depth, first_hit(mesh, eye, along).depth);
      }
      EXPECT_NEAR(depth_in_tree(baked.tree, eye, along, {.hits_passable = true}), hit.depth, 0.01) << node["name"];
    }
  }
  return culled;
}

TEST(BakedMap, HasATreeOfTheSameFacesThatCullsNoClusterInSight) {
  const Baked baked(source_path("examples/quake/cistern.map"), {.max_clusters = 24});
  EXPECT_EQ(t_junctions_in_mesh(baked.drawn.at("worldspawn")), 0U);
  EXPECT_EQ(cluster_count(baked.tree), 24U);
  EXPECT_GT(expect_tree_to_agree_with_scene(baked), 0);
}

TEST(BakedMap, MayHaveNothingButABrushModel) {
  const Baked baked = baked_map(Draft().add("func_wall", {cuboid({0, 0, 0}, {32, 32, 32})}));
  EXPECT_NEAR(total_area(baked.drawn.at("func_wall_1")), 6, 1e-6);
  EXPECT_NEAR(depth_in_tree(baked.tree, {0.5, 3, -0.5}, {0, -1, 0}, {.hits_passable = true}), 2, 1e-6);
}

TEST(BakedMap, HasClosedCollisionMeshesThroughoutTheCorpus) {
  SKIP_WITHOUT(quake_corpus_path("dm4.map"));
  for (const char* name : {"lq_e0m9.map", "lqdm13.map", "q1_mountain.map", "lqdm1.map", "tcj_rabbit.map"}) {
    const Baked baked(quake_corpus_path(name),
                      {.colliders = Colliders::kMesh, .visibility = false, .query_index = false});
    for (const auto& [owner, mesh] : baked.collision) EXPECT_EQ(open_edges(mesh).size(), 0U) << name << ' ' << owner;
    if (!kIsOptimised) break;
  }
}

TEST(CompileProgram, WritesTheSameBytesOnAnyThreadsAndTheSameTreeAlone) {
  const ScratchFolder folder;
  for (const char* input : {"examples/quake/cistern.map", "examples/house.obj"}) {
    const auto compile = [&](const char* output, const char* threads) {
      return run_program({PARTITA_PROGRAM, "compile", source_path(input), "-o", folder / output, "--threads", threads,
                          "--fast", "--json"});
    };
    const Outcome outcome = compile("one.glb", "1");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(figure(outcome.out, "clusters"), cluster_count(read_tree(folder / "one.pbsp")));
    compile("many.GLB", "4");
    EXPECT_TRUE(contents_of(folder / "one.glb") == contents_of(folder / "many.GLB"));
    EXPECT_TRUE(contents_of(folder / "one.pbsp") == contents_of(folder / "many.pbsp"));
    if (!kIsOptimised) break;
    compile("alone.pbsp", "2");
    EXPECT_TRUE(contents_of(folder / "one.pbsp") == contents_of(folder / "alone.pbsp"));
    EXPECT_FALSE(std::filesystem::exists(folder / "alone.glb"));
  }
}

TEST(CompileProgram, LeavesOldFilesWholeAfterAFailure) {
  const ScratchFolder folder;
  const auto old = folder.write("out.glb", "old");
  const auto complaint = [&](const std::filesystem::path& input, const std::filesystem::path& output) {
    const Outcome outcome = run_program({PARTITA_PROGRAM, "compile", input, "-o", output});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(contents_of(old), "old");
    return outcome.err;
  };
  const auto good = folder.write("good.map", room().text());
  EXPECT_THAT(complaint(folder.write("cut.map", room().text().substr(0, 99)), old), HasSubstr("cut.map: line"));
  EXPECT_THAT(complaint(folder.write("void.map", Draft().text()), old), HasSubstr("void.map: it has no face"));
  EXPECT_THAT(complaint(old, old), HasSubstr("it is the input"));
  EXPECT_THAT(complaint(good, folder / "out.obj"), HasSubstr("use .glb or .pbsp"));
  std::filesystem::create_directory(folder / "out.pbsp");
  EXPECT_THAT(complaint(good, old), HasSubstr("out.pbsp: cannot be written"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 5);
}

TEST(BakedMap, StopsRaysAndBodiesAtFixedWallsAndAtDoorsThatAreClosed) {
  for (const bool has_clip : {false, true}) {
    Draft draft = room();
    if (has_clip) draft.add(cuboid({0, 200, 0}, {32, 224, 224}, "clip"));
    draft.add("func_illusionary", {cuboid({64, 0, 0}, {72, 224, 224})});
    draft.add("func_door", {cuboid({96, 0, 0}, {112, 224, 224})});
    draft.add("func_wall", {cuboid({160, 0, 0}, {176, 224, 224})});
    const Tree tree = baked_map(draft).tree;
    const Tree for_bodies = collision_tree_of(tree).value_or(tree);
    const std::array door = {tree.visibility.doors[find_door(tree, "func_door_3")].object};
    const RayOptions closed{.blocking_objects = door};
    const Vec3 eye = in_metres({32, 50, 70});
    const Ray path{eye, eye + Vec3{10, 0, 0}};
    const Body ball = Body::sphere(0.5);
    EXPECT_NEAR(depth_in_tree(tree, eye, {1, 0, 0}), 4, 1e-6);
    EXPECT_NEAR(depth_in_tree(tree, eye, {1, 0, 0}, closed), 2, 1e-6);
    EXPECT_NEAR(sweep(for_bodies, ball, path).fraction, 0.35, 1e-6);
    EXPECT_NEAR(sweep(for_bodies, ball, path, closed).fraction, 0.15, 1e-6);
    EXPECT_NEAR(slide(for_bodies, ball, eye, {10, 0, 0}, 1, {.blockers = closed}).position.x, 2.5, 0.05);
    EXPECT_FALSE(is_solid(for_bodies, in_metres({104, 50, 70})));
    EXPECT_TRUE(is_solid(for_bodies, in_metres({104, -4, 70})));
    EXPECT_FALSE(cast_ray(tree, {in_metres({160, 50, 70}), in_metres({130, 50, 70})}));
  }
}

TEST(BakedMap, HasAnIndexThatKnowsOfSolidsWithNoFaces) {
  Draft draft = room();
  draft.add(cuboid({96, 96, 64}, {128, 128, 128}, "skip"));
  draft.add(cuboid({32, 160, 0}, {48, 176, 224}, "skip"));
  const Tree plain = baked_map(draft, {.query_index = false}).tree;
  const Tree indexed = baked_map(draft, {.query_index = true}).tree;
  EXPECT_TRUE(is_solid(indexed, in_metres({110, 111, 100})));
  std::mt19937 random(1);
  for (int i = 0; i < 5000; ++i) {
    const Vec3 point = in_metres(Vec3{112, 112, 112} + random_point(random, 120));
    ASSERT_EQ(is_solid(indexed, point), is_solid(plain, point));
  }
}

TEST(BakedMap, HasTheLightOfItsLevelInAnAtlas) {
  const ScratchFolder folder;
  const std::filesystem::path map =
      folder.write("a.map", room({0, 0, 0}, {256, 256, 128}).place("light", {100, 60, 70}).text());
  const Baked baked(map, {.visibility = false, .light = LightmapOptions{}});
  const Baked::Json& lightmap = baked.json.at("materials").at(0).at("extensions").at("MOZ_lightmap");
  const Texture atlas = decode_png(baked.image_at(lightmap.at("index"))).value();
  EXPECT_EQ(lightmap.at("texCoord"), 1);
  int floor_corners = 0;
  for (const auto& [position, coords] : baked.lit_vertices) {
    const std::size_t luxel = static_cast<std::size_t>(1.0 * coords.y * atlas.height) * atlas.width +
                              static_cast<std::size_t>(1.0 * coords.x * atlas.width);
    // A light of 300 loses 1 for each unit, half goes with the angle, and the level stores half.
    const double distance = length(position * 32 - Vec3{100, 70, -60});
    const double expected = (300 - distance) * (1 + 70 / distance) / 4;
    floor_corners += position.y == 0 && std::abs(atlas.rgba.at(4 * luxel) - expected) < 2 ? 1 : 0;
  }
  EXPECT_GE(floor_corners, 4);
  EXPECT_THAT(error_from([&] { return Baked(map, {.light = LightmapOptions{.sun = 1}}); }), HasSubstr("worldspawn"));
}

}  // namespace
}  // namespace partita::test
