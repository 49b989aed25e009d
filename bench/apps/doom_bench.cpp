// REJECT beside ZokumBSP, if PARTITA_ZOKUMBSP names it; and dungeons.
#include <bit>

#include "base/parallel.h"
#include "pipelines/doom/reject.h"
#include "support/bench.h"
#include "support/doom_maps.h"
#include "support/dungeons.h"
#include "support/processes.h"

namespace partita::bench {
namespace {

void bench_reject_growth() {
  const Table table("Doom REJECT in open ground, one thread", {"lines", "sectors", "ms", "exact", "rejected, %"});
  for (const int bays : {20, 30, 40, 80, 126}) {
    const doom::Map map = test::pillared_field(bays).map;
    doom::Reject reject;
    const double time = milliseconds_for([&] { with_threads(kOneThread, [&] { reject = doom::build_reject(map); }); });
    double bits = 0;
    for (const char byte : reject.table) bits += std::popcount(static_cast<std::uint8_t>(byte));
    table.row({std::to_string(map.lines.size()), std::to_string(map.sectors.size()), brief(time),
               reject.warning.empty() ? "yes" : "no",
               fmt::format("{:.3f}", 100 * bits / std::pow(map.sectors.size(), 2))});
  }
}

}  // namespace

void bench_reject() {
  const char* peer = find_peer("PARTITA_ZOKUMBSP", "program of ZokumBSP");
  const test::ScratchFolder folder;
  const Table table("Doom REJECT, one thread", {"WAD", "alone, ms", "all of nodes, ms", "ZokumBSP, ms", "speed-up",
                                                "rejected, %", "ceiling, %", "wrong pairs"});
  for (const std::filesystem::path& path : test::doom_corpus()) {
    if (!std::filesystem::exists(path) || !std::filesystem::exists(test::kWadcheck)) continue;
    const doom::Wad wad = doom::read_wad(path);
    const std::vector<doom::MapLumps> maps = doom::find_maps(wad);
    if (maps[0].format == doom::MapFormat::kUdmf || path.stem() == "attic-huge-twice") continue;
    const double alone = milliseconds_for([&] {
      with_threads(kOneThread, [&] {
        for (const doom::MapLumps& map : maps) static_cast<void>(doom::build_reject(doom::read_map(map)));
      });
    });
    const double whole =
        measure({PARTITA_PROGRAM, "nodes", path, "-o", folder / "ours.wad", "--threads", "1"}).milliseconds;
    const std::string verdict = test::run_program({test::kWadcheck, folder / "ours.wad"}).out;
    double theirs = 0;
    for (std::size_t i = 0; peer != nullptr && i < maps.size(); ++i) {
      doom::write_wad({.lumps = {maps[i].lumps.begin(), maps[i].lumps.end()}}, folder / "in.wad");
      theirs += measure({peer, "-n-", "-b-", "-rf", folder / "in.wad", "-o", folder / "out.wad"}).milliseconds;
      std::filesystem::remove(folder / "out.wad");
    }
    table.row({path.stem(), brief(alone), brief(whole), brief(theirs), brief(theirs / alone),
               brief(100 * test::figure(verdict, "rejected_share")),
               brief(100 - 100 * test::figure(verdict, "sighted_share")),
               fmt::format("{}", test::figure(verdict, "wrongly_rejected_pairs"))});
  }
  bench_reject_growth();
}

void bench_dungeons() {
  std::array<std::size_t, 4> counts{};
  for (std::uint32_t seed = 0; seed < 1000; ++seed) {
    const Dungeon dungeon = make_dungeon(test::varied_dungeon(seed));
    counts[0] += dungeon.rooms.size();
    counts[1] += test::rooms_overlap(dungeon) ? 1 : 0;
    counts[2] += test::all_rooms_are_reachable(dungeon) ? 0 : 1;
    counts[3] += test::is_sealed_in_quake(dungeon) ? 0 : 1;
  }
  const Table table("1,000 dungeons", {"rooms", "with overlaps", "with a room cut off", "that leak"});
  table.row(
      {std::to_string(counts[0]), std::to_string(counts[1]), std::to_string(counts[2]), std::to_string(counts[3])});
}

}  // namespace partita::bench
