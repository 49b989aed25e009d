// What `light` and `compile` share for the lightmaps of a mesh.
#pragma once

#include "command.h"
#include "partita/lightmaps.h"

namespace partita::cli {

class LightmapArguments {
 public:
  void declare(Arguments arguments);
  [[nodiscard]] LightmapOptions options(bool is_draft) const;

 private:
  LightmapOptions options_;
  PointArgument towards_sun_;
};

/// Says nothing of an atlas of no size.
void tell_atlas(const std::filesystem::path& file, const LightmapInfo& atlas, Report& report);

}  // namespace partita::cli
