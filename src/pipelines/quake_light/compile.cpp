#include "pipelines/quake_light/compile.h"

#include "base/parallel.h"
#include "base/stopwatch.h"
#include "partita/error.h"
#include "pipelines/quake/leaf_rows.h"
#include "pipelines/quake/portal_fit.h"
#include "pipelines/quake/qbsp.h"
#include "pipelines/quake_light/level_light.h"

namespace partita::quake {

PortalFile portals_from(const std::filesystem::path& level, const Bsp& bsp, const std::string& text) {
  PortalFile portals = parse_portals(level, buffer_of(text));
  if (const std::optional<std::string> misfit = fit_portals(bsp, WorldTree(level, bsp), portals))
    throw Error(level, "", "its own portals do not fit it: " + *misfit);
  return portals;
}

std::optional<std::string> see_and_light(const std::filesystem::path& level, Bsp& bsp,
                                         const std::optional<std::string>& portals, const CompileOptions& options,
                                         const Context& context, CompileResult& result) {
  const Stopwatch seeing;
  if (portals) result.vis = add_visibility(bsp, portals_from(level, bsp, *portals), options.vis, context);
  result.vis_seconds = seeing.seconds();
  const Stopwatch lighting;
  AddedLight added = add_light(level, bsp, load_face_keys(level, bsp), options.light, context);
  result.light_seconds = lighting.seconds();
  result.light = added.result;
  return std::move(added.lit);
}

CompileResult compile(const std::filesystem::path& map, const std::filesystem::path& level,
                      const CompileOptions& options, const Context& context) {
  CompileResult result;
  const Stopwatch building;
  const auto finish = [&](Bsp& bsp, const std::optional<std::string>& portals) {
    bsp = parse_bsp(level, format_bsp(level, bsp));
    result.qbsp_seconds = building.seconds();
    return see_and_light(level, bsp, portals, options, context, result);
  };
  result.qbsp = with_threads(context, [&] { return compile_map(map, level, options.qbsp, context, finish); });
  return result;
}

}  // namespace partita::quake
