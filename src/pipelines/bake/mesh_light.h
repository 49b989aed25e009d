// Lightmaps for a tree, from whatever pieces of its faces are drawn. Call these inside `with_threads`.
#pragma once

#include "light/patches.h"
#include "pipelines/bake/level.h"
#include "pipelines/bake/lit_surfaces.h"

namespace partita::baking {

/// Throws `Error` if one is out of range, or means nothing for a map.
void check_options(const LightmapOptions& options, bool is_for_map);

Lightmaps mesh_lightmaps(const PiecesToLight& pieces, std::span<const Light> lights, const LightmapOptions& options,
                         const Context& context);
Lightmaps map_lightmaps(const PiecesToLight& pieces, const LightmapOptions& options, const Job& job);
Tree holding(const Tree& tree, Lightmaps lightmaps);

/// Its lamps, glowing faces and daylight. `scene` has the surfaces of `lit`.
void add_sources(const LitSurfaces& lit, std::span<const Light> lights, const LightmapOptions& options,
                 double luxel_size, lighting::Scene& scene);

/// With luxels of the `given` size; or if that is 0, of the `usual` one unless the atlas would be very large.
lighting::Charting charts_for(const PiecesToLight& pieces, const LitSurfaces& lit, double given, double usual);

/// `layout` with its luxels, and moved by `middle`.
Lightmaps painted(Lightmaps layout, std::span<const lighting::ChartLight> charts, double exposure, float brightest,
                  Vec3 middle);

}  // namespace partita::baking
