#include "formats/quake/face_keys.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/binary.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

constexpr const char* kFaceKeysLump = "PARTITA_FACEKEYS";
constexpr std::uint32_t kFaceKeysVersion = 1;
/// The version, the number of faces, and the size of the text.
constexpr std::size_t kFaceKeysHeaderSize = 12;

enum class KeyKind { kNumbers, kNumbersOrNothingAtZero, kName };

struct LightingKey {
  /// A final star stands for any ending.
  std::string_view pattern;
  KeyKind kind;

  [[nodiscard]] bool matches(std::string_view key) const {
    return pattern.ends_with('*') ? key.starts_with(pattern.substr(0, pattern.size() - 1)) : key == pattern;
  }
};

/// The first match counts. A zero stays where it overrides the world's value.
constexpr auto kLightingKeys = std::to_array<LightingKey>({
    {"_bounce", KeyKind::kNumbersOrNothingAtZero},
    {"_dirt", KeyKind::kNumbersOrNothingAtZero},
    {"_light_alpha", KeyKind::kNumbers},
    {"_light_twosided", KeyKind::kNumbers},
    {"_lightcolorscale", KeyKind::kNumbers},
    {"_lightignore", KeyKind::kNumbersOrNothingAtZero},
    {"_maxlight", KeyKind::kNumbersOrNothingAtZero},
    {"_mincolor", KeyKind::kNumbers},
    {"_minlight_exclude*", KeyKind::kName},
    {"_minlight*", KeyKind::kNumbers},
    {"_object_channel_mask", KeyKind::kNumbers},
    {"_phong_angle_concave", KeyKind::kNumbersOrNothingAtZero},
    {"_phong_group", KeyKind::kNumbersOrNothingAtZero},
    {"_phong*", KeyKind::kNumbers},
    {"_shadow*", KeyKind::kNumbersOrNothingAtZero},
    {"_surflight_targetname", KeyKind::kName},
    {"_surflight*", KeyKind::kNumbers},
    {"_world_units_per_luxel", KeyKind::kNumbers},
});

/// `value` itself unless it is all numbers.
std::string respelled_numbers(std::string_view value) {
  std::vector<double> numbers;
  for (std::size_t at = 0; (at = value.find_first_not_of(" \t", at)) != std::string_view::npos;) {
    const std::string_view word = value.substr(at, value.find_first_of(" \t", at) - at);
    double number = 0;
    const auto result = fast_float::from_chars(word.data(), word.data() + word.size(), number);
    if (result.ec != std::errc() || result.ptr != word.data() + word.size()) return std::string(value);
    numbers.push_back(number + 0.0);
    at += word.size();
  }
  return fmt::to_string(fmt::join(numbers, " "));
}

std::size_t set_index_size(std::size_t sets) {
  if (sets <= 0x100) return 1;
  return sets <= 0x10000 ? 2 : 4;
}

}  // namespace

std::string light_key_name(std::string_view key) {
  return texture_key(key.substr(std::min(key.find_first_not_of('_'), key.size())));
}

std::vector<KeyValue> lighting_keys(const Entity& entity) {
  std::map<std::string, std::string> values;
  for (const KeyValue& pair : entity.pairs) {
    const std::string name = fmt::format("_{}", light_key_name(pair.key));
    const auto* rule = std::ranges::find_if(kLightingKeys, [&](const auto& key) { return key.matches(name); });
    if (rule == kLightingKeys.end()) continue;
    std::string& value = values[name];
    value = rule->kind == KeyKind::kName ? pair.value : respelled_numbers(pair.value);
    if (rule->kind == KeyKind::kNumbersOrNothingAtZero && value == "0") value.clear();
  }
  if (texture_key(entity.value_of("classname")) == "func_detail_illusionary" && values["_shadow"] != "1") {
    values["_shadow"] = "-1";
  }
  std::vector<KeyValue> keys;
  for (auto& [key, value] : values) {
    if (!value.empty()) keys.push_back({key, std::move(value)});
  }
  return keys;
}

void store_face_keys(Bsp& bsp, const FaceKeys& keys) {
  bsp.extensions.erase(kFaceKeysLump);
  if (std::ranges::all_of(keys.set_of_face, [](std::uint32_t set) { return set == 0; })) return;

  std::vector<Entity> sets;
  for (const std::vector<KeyValue>& set : std::span(keys.sets).subspan(1)) sets.push_back({.pairs = set});
  const std::string text = format_entities(sets);
  std::string lump;
  put(lump, kFaceKeysVersion, static_cast<std::uint32_t>(keys.set_of_face.size()),
      static_cast<std::uint32_t>(text.size()));
  lump += text;
  const std::size_t index_size = set_index_size(keys.sets.size());
  for (const std::uint32_t set : keys.set_of_face) {
    for (std::size_t byte = 0; byte < index_size; ++byte) lump += static_cast<char>(set >> (8 * byte));
  }
  bsp.extensions[kFaceKeysLump].assign(lump.begin(), lump.end());
}

FaceKeys load_face_keys(const std::filesystem::path& path, const Bsp& bsp) {
  FaceKeys keys{std::vector<std::vector<KeyValue>>(1), std::vector<std::uint32_t>(bsp.faces.size())};
  const auto found = bsp.extensions.find(kFaceKeysLump);
  if (found == bsp.extensions.end()) return keys;

  const std::string_view lump(reinterpret_cast<const char*>(found->second.data()), found->second.size());
  const std::string place = fmt::format("lump {}", kFaceKeysLump);
  const auto fault = [&](const std::string& cause) { return Error(path, place, cause + "; compile the map again"); };
  const std::string_view header = slice(lump, 0, kFaceKeysHeaderSize, path, place);
  if (word_at(header, 0) != kFaceKeysVersion) {
    throw fault(fmt::format("has version {}, and only {} is known", word_at(header, 0), kFaceKeysVersion));
  }
  if (word_at(header, 4) != bsp.faces.size()) {
    throw fault(fmt::format("is for {} faces, but the level has {}", word_at(header, 4), bsp.faces.size()));
  }
  const std::string_view text = slice(lump, header.size(), word_at(header, 8), path, place);
  try {
    for (Entity& set : parse_entities(path, text)) keys.sets.push_back(std::move(set.pairs));
  } catch (const Error& error) {
    throw fault(error.cause());
  }

  const std::size_t index_size = set_index_size(keys.sets.size());
  const std::string_view indices = slice(lump, header.size() + text.size(), index_size * bsp.faces.size(), path, place);
  for (std::size_t face = 0; face < bsp.faces.size(); ++face) {
    std::uint32_t& set = keys.set_of_face[face];
    std::memcpy(&set, &indices[face * index_size], index_size);
    if (set >= keys.sets.size()) throw fault(fmt::format("gives face {} set {} of {}", face, set, keys.sets.size()));
  }
  return keys;
}

}  // namespace partita::quake
