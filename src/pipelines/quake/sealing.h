// Whether a world's brushes shut its entities in, and if not, where they leak.
#pragma once

#include <memory>

#include "cells/interior.h"
#include "pipelines/quake/scene.h"

namespace partita::quake {

struct Sealing {
  /// Null if the world leaks, or has no entity in open space.
  std::unique_ptr<Interior> interior;
  std::vector<Leak> leaks;
};

/// `path` is only for messages.
Sealing seal(const std::filesystem::path& path, const Scene& scene, const Context& context);

/// The trail with points added along it, because engines draw only the points.
std::vector<Vec3> dotted(std::span<const Vec3> trail);

}  // namespace partita::quake
