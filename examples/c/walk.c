// Walks a player through the example level: over a kerb, down into the pool, into its wall, out, and up the hall.
//
//   partita compile examples/quake/cistern.map -o cistern.pbsp
//   cc walk.c $(pkg-config --cflags --libs partita) -lm -o walk && ./walk cistern.pbsp
#include <math.h>

#include "example.h"

static const double kTick = 1.0 / 60;
static const double kSpeed = 5;
static const double kGravity = 20;
static const PartitaVec3 kHalfSize = {0.5, 0.875, 0.5};

typedef struct Player {
  PartitaVec3 position;
  PartitaVec3 velocity;
  bool on_ground;
} Player;

/// One tick towards `goal`. Returns how far the player got, seen from above.
static double advance(const PartitaTree* level, Player* player, PartitaVec3 goal) {
  const PartitaVec3 from = player->position;
  const double distance = hypot(goal.x - from.x, goal.z - from.z);
  const double pace = distance > kSpeed * kTick ? kSpeed / distance : 1 / kTick;
  const PartitaVec3 velocity = {(goal.x - from.x) * pace, player->velocity.y - kGravity * kTick,
                                (goal.z - from.z) * pace};

  const PartitaBody body = partita_box_body(kHalfSize);
  PartitaSlideOptions options = partita_default_slide_options();
  options.step_height = 0.8;
  PartitaSlide moved;
  check(partita_slide(level, &body, from, velocity, kTick, &options, &moved));
  expect(moved.kind != PARTITA_START_SOLID, "the player is stuck in a wall");

  *player = (Player){moved.position, moved.velocity, moved.on_ground};
  return hypot(moved.position.x - from.x, moved.position.z - from.z);
}

/// Walks until the player stands still, and checks that the feet are then at `expected`.
static void walk_to(const PartitaTree* level, Player* player, const char* name, PartitaVec3 goal,
                    PartitaVec3 expected) {
  int ticks = 0;
  while (advance(level, player, goal) > 1e-4 || !player->on_ground) expect(++ticks < 600, "the player never arrives");

  const PartitaVec3 feet = {player->position.x, player->position.y - kHalfSize.y, player->position.z};
  printf("%-22s after %.2f s, feet at %6.2f %5.2f %6.2f\n", name, ticks * kTick, feet.x, feet.y, feet.z);
  expect(fabs(feet.x - expected.x) + fabs(feet.y - expected.y) + fabs(feet.z - expected.z) < 0.01, name);
}

static void reach(const PartitaTree* level, Player* player, const char* name, PartitaVec3 goal) {
  walk_to(level, player, name, goal, goal);
}

int main(int argc, char** argv) {
  expect(argc == 2, "usage: walk cistern.pbsp");
  PartitaTree* level = NULL;
  check(partita_open(argv[1], &level));

  Player player = {.position = from_map(-160, -176, 40)};
  reach(level, &player, "the pool's steps", from_map(0, -176, 0));
  reach(level, &player, "the bottom of the pool", from_map(0, 0, -64));
  // The wall is too high to climb, so the player slides along it until level with the goal.
  walk_to(level, &player, "its far wall", from_map(16, 140, 0), from_map(16, 112, -64));
  reach(level, &player, "the steps again", from_map(0, -168, 0));
  reach(level, &player, "one corner", from_map(168, -168, 0));
  reach(level, &player, "the next", from_map(168, 168, 0));
  reach(level, &player, "the way to the hall", from_map(0, 168, 0));
  // A door is no part of the level's solid: a game moves it as a body of its own.
  reach(level, &player, "the dais", from_map(0, 688, 16));

  const PartitaRay shot = {player.position, {player.position.x, player.position.y, player.position.z - 100}};
  PartitaHit hit;
  check(partita_cast_ray(level, &shot, NULL, &hit));
  printf("a shot hits face %u after %.2f m\n", (unsigned)hit.face, 100 * hit.fraction);
  expect(hit.kind == PARTITA_HIT && fabs(100 * hit.fraction - 1) < 0.01 && hit.normal.z == 1,
         "the shot misses the wall");

  partita_tree_destroy(level);
  return 0;
}
