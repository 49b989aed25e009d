// What each hull of a model is built from.
#pragma once

#include "cells/interior.h"
#include "pipelines/quake/scene.h"

namespace partita::quake {

struct HullInput {
  const Scene& scene;
  const Model& model;
  const QbspOptions& options;
  const Context& context;
  /// Null unless the model is a sealed world, of which nothing else is kept.
  const Interior* interior = nullptr;

  [[nodiscard]] bool is_world() const { return &model == scene.models.data(); }
  [[nodiscard]] bool is_outside(Vec3 point) const { return interior != nullptr && !interior->holds(point); }
  /// The box that a tree of these solids divides.
  [[nodiscard]] GridBox space_around(const SolidSet& solids) const {
    return solids.box_with_margin(scene.scale.steps(24));
  }
};

}  // namespace partita::quake
