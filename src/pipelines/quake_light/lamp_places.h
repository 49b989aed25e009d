// Where the lamps of a light entity stand: at a point, in a cloud round it, or all over a texture.
#pragma once

#include <map>

#include "pipelines/quake_light/lit_level.h"

namespace partita::quake {

/// Throws `Error` if a level would get too many.
class LampPlacer {
 public:
  explicit LampPlacer(LitLevel& level);

  /// Returns false if it is inside solid.
  bool add_at_its_place(const LightKeys& keys, const lighting::Lamp& lamp);
  /// For a `_surface` light. `lamp_at` makes its lamp for a place.
  void add_over_texture(const LightKeys& keys, const std::function<lighting::Lamp(Vec3)>& lamp_at);
  /// For one with `_surface_radiosity`. With no colour of its own, it has the texture's, times `strength`.
  void add_glow(const LightKeys& keys, lighting::Source source, double strength);

 private:
  /// What `_deviance` makes of each lamp.
  struct Cloud {
    double deviance;
    double wanted;
    int count;
    bool is_nudged;
  };

  [[nodiscard]] Cloud cloud_by(const LightKeys& keys) const;
  bool add_cloud(const Cloud& cloud, lighting::Lamp lamp);
  [[nodiscard]] std::vector<std::uint32_t> faces_for(const LightKeys& keys) const;
  /// Each will get `count` lamps.
  [[nodiscard]] std::vector<Corners> pieces_of(const LightKeys& keys, std::uint32_t face, double spacing,
                                               int count) const;
  void make_room(const LightKeys& keys, double count) const;
  /// A liquid shines from its upper side alone.
  [[nodiscard]] bool is_sunk(std::uint32_t face, Vec3 point) const;

  LitLevel& level_;
  std::map<std::string, std::vector<std::uint32_t>> faces_of_texture_;
};

}  // namespace partita::quake
