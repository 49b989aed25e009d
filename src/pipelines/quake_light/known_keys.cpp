#include "pipelines/quake_light/known_keys.h"

#include <algorithm>
#include <array>

#include "formats/quake/face_keys.h"
#include "partita/quake_light.h"

namespace partita::quake {
namespace {

/// ericw-tools takes each as a flag too. A few of the last are only flags there.
constexpr auto kWorldKeys = std::to_array<WorldKey>({{"anglescale"},
                                                     {"anglesense"},
                                                     {"bouncecolorscale"},
                                                     {"bouncescale"},
                                                     {"compilerstyle_max"},
                                                     {"compilerstyle_start"},
                                                     {"dirtangle"},
                                                     {"dirtdepth"},
                                                     {"dirtgain"},
                                                     {"dirtscale"},
                                                     {"dist"},
                                                     {"gamma"},
                                                     {"light"},
                                                     {"maxlight"},
                                                     {"mincolor"},
                                                     {"minlight"},
                                                     {"minlight_color"},
                                                     {"phong_angle"},
                                                     {"range"},
                                                     {"sun2"},
                                                     {"sun2_color"},
                                                     {"sun2_mangle"},
                                                     {"sun_angle"},
                                                     {"sun_color"},
                                                     {"sun_light"},
                                                     {"sun_mangle"},
                                                     {"sunlight"},
                                                     {"sunlight2"},
                                                     {"sunlight2_color"},
                                                     {"sunlight3"},
                                                     {"sunlight3_color"},
                                                     {"sunlight_color"},
                                                     {"sunlight_color2"},
                                                     {"sunlight_color3"},
                                                     {"sunlight_mangle"},
                                                     {"sunlight_penumbra"},
                                                     {"surflight_minlight_scale"},
                                                     {"surflightscale"},
                                                     {"addmin", WorldKey::kSwitch},
                                                     {"bounce", WorldKey::kSwitch},
                                                     {"bouncestyled", WorldKey::kSwitch},
                                                     {"dirt", WorldKey::kSwitch},
                                                     {"dirty", WorldKey::kSwitch},
                                                     {"minlight_dirt", WorldKey::kSwitch},
                                                     {"phong", WorldKey::kSwitch},
                                                     {"spotlightautofalloff", WorldKey::kSwitch},
                                                     {"sunlight2_dirt", WorldKey::kSwitch},
                                                     {"sunlight_dirt", WorldKey::kSwitch},
                                                     {"surflight_radiosity", WorldKey::kSwitch},
                                                     {"bouncelightsubdivision", WorldKey::kUnhonoured},
                                                     {"bspxlux", WorldKey::kUnhonoured},
                                                     {"choplight", WorldKey::kUnhonoured},
                                                     {"dirtdebug", WorldKey::kUnhonoured},
                                                     {"dirtmode", WorldKey::kUnhonoured},
                                                     {"lightgrid", WorldKey::kUnhonoured},
                                                     {"lightgrid_dist", WorldKey::kUnhonoured},
                                                     {"lightmap_scale", WorldKey::kUnhonoured},
                                                     {"lux", WorldKey::kUnhonoured},
                                                     {"minlight_mottle", WorldKey::kUnhonoured},
                                                     {"minlightmottle", WorldKey::kUnhonoured},
                                                     {"phongdebug", WorldKey::kUnhonoured},
                                                     {"sky_surface", WorldKey::kUnhonoured},
                                                     {"sun_surface", WorldKey::kUnhonoured},
                                                     {"surflight_atten", WorldKey::kUnhonoured},
                                                     {"surflightskydist", WorldKey::kUnhonoured},
                                                     {"surflightskyscale", WorldKey::kUnhonoured},
                                                     {"surflightsubdivision", WorldKey::kUnhonoured},
                                                     {"world_units_per_luxel", WorldKey::kUnhonoured},
                                                     {"wrnormals", WorldKey::kUnhonoured}});

struct UnhonouredKey {
  std::string_view name;
  /// The value that changes nothing.
  std::string_view idle = "0";
};

/// Of lights, models and groups.
constexpr auto kUnhonouredKeys = std::to_array<UnhonouredKey>({{"autominlight"},
                                                               {"autominlight_target"},
                                                               {"bleed"},
                                                               {"dirt_off_radius"},
                                                               {"dirt_on_radius"},
                                                               {"light_alpha", "1"},
                                                               {"lightcolorscale", "1"},
                                                               {"project_texture"},
                                                               {"suntexture"},
                                                               {"surflight_atten", "1"},
                                                               {"surflight_color", ""},
                                                               {"surflight_rescale", "1"},
                                                               {"surflight_style"},
                                                               {"surflight_targetname"},
                                                               {"surflightskyscale", "1"},
                                                               {"switchableshadow_target"}});

}  // namespace

std::span<const WorldKey> world_keys() { return kWorldKeys; }

const WorldKey* world_key_called(std::string_view name) {
  const std::span<const WorldKey> keys = kWorldKeys;
  const auto key = std::ranges::find(keys, light_key_name(name), &WorldKey::name);
  return key == keys.end() ? nullptr : &*key;
}

bool is_unhonoured(const KeyValue& pair, bool is_on_a_light) {
  if (pair.value.empty()) return false;
  const std::string name = light_key_name(pair.key);
  if (name == "bouncescale") return is_on_a_light && pair.value != "1";
  for (const UnhonouredKey& key : kUnhonouredKeys) {
    if (key.name == name) return pair.value != key.idle;
  }
  const WorldKey* const key = world_key_called(name);
  return key != nullptr && key->kind == WorldKey::kUnhonoured && pair.value != "0";
}

}  // namespace partita::quake
