#include <fmt/format.h>

#include "base/parallel.h"
#include "base/paths.h"
#include "base/progress.h"
#include "base/stopwatch.h"
#include "partita/quake_vis.h"
#include "pipelines/quake/leaf_rows.h"
#include "pipelines/quake/portal_fit.h"
#include "pipelines/quake/rebuilt_portals.h"

namespace partita::quake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPortalAdvice = "Run qbsp again, or use --rebuild-portals to do without the file";

/// Empty if there is none.
fs::path portal_file_beside(fs::path level) {
  for (const char* extension : {".prt", ".PRT"}) {
    if (std::error_code error; fs::exists(level.replace_extension(extension), error)) return level;
  }
  return {};
}

PortalFile portals_for(const fs::path& level, const Bsp& bsp, const WorldTree& tree, const fs::path& path) {
  PortalFile file;
  try {
    file = read_portals(path);
  } catch (const Error& error) {
    throw Error(path, error.place(),
                fmt::format("{}. {}{}", error.cause(),
                            error.place().empty() ? "" : "The file is incomplete or damaged. ", kPortalAdvice));
  }
  if (const std::optional<std::string> misfit = fit_portals(bsp, tree, file)) {
    throw Error(path, "",
                fmt::format("it belongs to another level, or to another compile of {}: {}. {}",
                            to_utf8(level.filename()), *misfit, kPortalAdvice));
  }
  return file;
}

VisResult vis_level(const fs::path& level, const LevelVisOptions& options, const Context& context) {
  const Stopwatch reading;
  Bsp bsp = read_bsp(level, OldVisibility::kDrop);
  const WorldTree tree(level, bsp);
  const fs::path portal_path = options.use_portal_file ? portal_file_beside(level) : fs::path();
  if (!portal_path.empty() && !options.see_through_liquids) {
    context.warn(
        located_message(portal_path, "", "it decides whether liquids block sight, unless portals are rebuilt"));
  }
  const PortalFile portals = portal_path.empty() ? rebuild_portals(level, bsp, tree, options.see_through_liquids)
                                                 : portals_for(level, bsp, tree, portal_path);
  const double read_seconds = reading.seconds();

  VisResult result = add_visibility(bsp, portals, options, context);
  Progress(context, "writing the level").advance(0);
  const Stopwatch writing;
  write_bsp(level, bsp);
  result.read_portal_file = !portal_path.empty();
  result.read_seconds = read_seconds;
  result.write_seconds = writing.seconds();
  return result;
}

}  // namespace

VisResult vis(const fs::path& level, const LevelVisOptions& options, const Context& context) {
  return with_threads(context, [&] { return vis_level(level, options, context); });
}

}  // namespace partita::quake
