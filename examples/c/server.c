// A server's loop. Each tick, a client is sent only the monsters that it may see and the sounds that it may hear.
//
//   partita compile examples/quake/cistern.map -o cistern.pbsp
//   cc server.c $(pkg-config --cflags --libs partita) -o server && ./server cistern.pbsp
#include "example.h"

enum { kClients = 3, kMonsters = 256, kTicks = 60, kMostDoors = 16 };

typedef struct Traffic {
  long seen;
  long only_heard;
  long dropped;
} Traffic;

static double random_between(double low, double high) { return low + (high - low) * rand() / RAND_MAX; }

static PartitaVec3 center_of(PartitaBox box) {
  return (PartitaVec3){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2, (box.min.z + box.max.z) / 2};
}

/// Stands in for the game: puts a monster anywhere in open space.
static PartitaBox place_monster(const PartitaTree* level) {
  for (;;) {
    const PartitaVec3 at = from_map(random_between(-320, 832), random_between(-320, 720), 32);
    bool is_solid = false;
    check(partita_is_solid(level, at, &is_solid));
    if (!is_solid) return (PartitaBox){{at.x - 0.1, at.y - 0.5, at.z - 0.1}, {at.x + 0.1, at.y + 0.5, at.z + 0.1}};
  }
}

static bool is_in_hall(PartitaVec3 place) { return place.z < from_map(0, 328, 0).z; }
static bool is_near_door(PartitaVec3 place) {
  return place.z > from_map(0, 344, 0).z && place.z < from_map(0, 312, 0).z;
}

/// Proves the filter right by other means. A real server needs none of this.
static void audit(const PartitaTree* level, PartitaVec3 eye, PartitaVec3 monster, bool doors_are_closed,
                  uint8_t senses) {
  PartitaRayOptions options = partita_default_ray_options();
  options.hits_passable = doors_are_closed;
  const PartitaRay line = {eye, monster};
  bool is_blocked = false;
  check(partita_is_blocked(level, &line, &options, &is_blocked));
  expect(is_blocked || senses == (PARTITA_SEEN | PARTITA_HEARD), "a monster in plain view is not sent");
  if (doors_are_closed && !is_near_door(monster) && is_in_hall(eye) != is_in_hall(monster))
    expect(senses == 0, "a monster behind closed doors is sent");
}

static Traffic serve(const PartitaTree* level, PartitaSight* sight, const uint32_t* closed_doors, size_t closed_count) {
  const PartitaVec3 eyes[kClients] = {from_map(-280, 280, 46), from_map(160, 400, 46), from_map(400, -160, 46)};
  Traffic traffic = {0};
  srand(1);
  for (int tick = 0; tick < kTicks; ++tick) {
    PartitaBox monsters[kMonsters];
    for (int i = 0; i < kMonsters; ++i) monsters[i] = place_monster(level);

    for (int client = 0; client < kClients; ++client) {
      // There is no frustum, because a client may turn before the next packet arrives.
      PartitaView view = partita_default_view();
      view.eye = eyes[client];
      uint8_t senses[kMonsters];
      check(partita_sight_update(sight, &view, closed_doors, closed_count));
      check(partita_sight_filter(sight, monsters, kMonsters, PARTITA_SEEN | PARTITA_HEARD, senses));

      for (int i = 0; i < kMonsters; ++i) {
        traffic.seen += (senses[i] & PARTITA_SEEN) != 0;
        traffic.only_heard += senses[i] == PARTITA_HEARD;
        traffic.dropped += senses[i] == 0;
        audit(level, view.eye, center_of(monsters[i]), closed_count > 0, senses[i]);
      }
    }
  }
  printf("%zu doors closed: %ld monsters sent, %ld only as sounds, %ld not at all\n", closed_count, traffic.seen,
         traffic.only_heard, traffic.dropped);
  return traffic;
}

int main(int argc, char** argv) {
  expect(argc == 2, "usage: server cistern.pbsp");
  PartitaTree* level = NULL;
  PartitaSight* sight = NULL;
  PartitaTreeInfo info;
  check(partita_open(argv[1], &level));
  check(partita_sight_create(level, &sight));
  check(partita_tree_info(level, &info));
  expect(info.doors > 0 && info.doors <= kMostDoors, "the level must have a few doors");

  uint32_t doors[kMostDoors];
  for (uint32_t door = 0; door < info.doors; ++door) doors[door] = door;
  const Traffic when_open = serve(level, sight, NULL, 0);
  const Traffic when_closed = serve(level, sight, doors, info.doors);
  expect(when_open.only_heard > 0, "walls hide nothing");
  expect(when_closed.seen < when_open.seen && when_closed.dropped > when_open.dropped, "doors hide nothing");

  partita_sight_destroy(sight);
  partita_tree_destroy(level);
  return 0;
}
