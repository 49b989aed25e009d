#include "pipelines/doom/nodes.h"

#include <exception>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/stopwatch.h"
#include "pipelines/doom/map_rebuild.h"
#include "vis/plan_sight.h"

namespace partita::doom {
namespace {

std::vector<RebuiltMap> rebuild_maps(const std::vector<MapLumps>& maps, const NodesOptions& options,
                                     const Context& context) {
  std::vector<RebuiltMap> rebuilds(maps.size());
  std::vector<double> sizes;
  for (const MapLumps& map : maps) {
    const std::size_t lines = map.bytes("LINEDEFS").size() / 14 + map.bytes("TEXTMAP").size() / 256;
    sizes.push_back(static_cast<double>(lines + 1));
  }
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  std::vector<std::size_t> largest_first(maps.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::ranges::stable_sort(largest_first, std::greater(), [&](std::size_t i) { return sizes[i]; });

  Progress progress(context, "nodes");
  // The error that is reported is the first in the file, whichever is met first.
  std::vector<std::exception_ptr> errors(maps.size());
  parallel_in_order(maps.size(), [&](std::size_t turn) {
    const std::size_t i = largest_first[turn];
    double reported = 0;
    const auto reach = [&](double done) {
      progress.advance(sizes[i] / total * (done - std::exchange(reported, done)));
    };
    Context for_map;
    if (context.on_progress) {
      // The tree is the first half of a map, and sight the second.
      for_map.on_progress = [&](std::string_view stage, double done) {
        reach((stage == kPlanSightStage ? 1 + done : done) / 2);
        return true;
      };
    }
    try {
      rebuilds[i] = rebuild_map(maps[i], options, context.on_warning != nullptr, for_map);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      errors[i] = std::current_exception();
    }
    reach(1);
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return rebuilds;
}

}  // namespace

NodesResult add_nodes(Wad& wad, const NodesOptions& options, const Context& context) {
  std::vector<MapLumps> maps = find_maps(wad);
  for (const std::string& text : hidden_map_warnings(wad, maps)) context.warn(text);
  maps = maps_named(wad, std::move(maps), options.maps);
  const std::vector<RebuiltMap> rebuilds = with_threads(context, [&] { return rebuild_maps(maps, options, context); });
  NodesResult result;
  std::vector<Lump> lumps;
  const Lump* next = wad.lumps.data();
  for (std::size_t i = 0; i < maps.size(); ++i) {
    lumps.insert(lumps.end(), next, maps[i].lumps.data());
    lumps.insert(lumps.end(), rebuilds[i].lumps.begin(), rebuilds[i].lumps.end());
    next = maps[i].lumps.data() + maps[i].lumps.size();
    result.maps.push_back(rebuilds[i].counts);
    for (const std::string& text : rebuilds[i].warnings) context.warn(located_message(wad.path, maps[i].name(), text));
  }
  lumps.insert(lumps.end(), next, std::as_const(wad).lumps.data() + wad.lumps.size());
  wad.lumps = std::move(lumps);
  return result;
}

NodesResult nodes(const std::filesystem::path& input, const std::filesystem::path& output, const NodesOptions& options,
                  const Context& context) {
  const Stopwatch reading;
  Wad wad = read_wad(input);
  const double read_seconds = reading.seconds();
  NodesResult result = add_nodes(wad, options, context);
  const Stopwatch writing;
  write_wad(wad, output);
  result.read_seconds = read_seconds;
  result.write_seconds = writing.seconds();
  return result;
}

}  // namespace partita::doom
