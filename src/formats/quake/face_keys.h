// The lighting keys of groups and detail, kept for each face because those entities leave the level (docs/quake.md).
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "formats/quake/bsp.h"
#include "formats/quake/map.h"

namespace partita::quake {

/// To light, letter case and leading underscores make no difference. This has neither capitals nor those.
[[nodiscard]] std::string light_key_name(std::string_view key);

/// The keys of a `func_group` or `func_detail*` that matter to light. They are sorted, numbers have one spelling, and a
/// value that changes nothing is left out, so entities that are lit alike give equal lists.
[[nodiscard]] std::vector<KeyValue> lighting_keys(const Entity& entity);

struct FaceKeys {
  /// Set 0 is empty.
  std::vector<std::vector<KeyValue>> sets;
  std::vector<std::uint32_t> set_of_face;
};

/// `keys` must have an entry for each face of `bsp`. No lump is kept if every face has set 0.
void store_face_keys(Bsp& bsp, const FaceKeys& keys);

/// Without the lump, every face has set 0. Throws `Error` if it is damaged; `path` is only for that.
[[nodiscard]] FaceKeys load_face_keys(const std::filesystem::path& path, const Bsp& bsp);

/// From the `.texinfo.json` of ericw-tools. Throws `Error` if it is damaged.
[[nodiscard]] FaceKeys read_texinfo_keys(const std::filesystem::path& path, const Bsp& bsp);

}  // namespace partita::quake
