// The .texinfo.json in which the qbsp of ericw-tools 2.0 leaves the lighting keys of groups and detail.
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "formats/quake/face_keys.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

/// Any other name is that of its key, less the underscore.
std::vector<KeyValue> keys_from_flags(const nlohmann::json& flags) {
  static const std::map<std::string, KeyValue> other_names = {{"no_dirt", {"_dirt", "-1"}},
                                                              {"no_shadow", {"_shadow", "-1"}},
                                                              {"no_bounce", {"_bounce", "-1"}},
                                                              {"no_minlight", {"_minlight", "-1"}},
                                                              {"light_ignore", {"_lightignore", "1"}}};
  std::map<std::string, std::string> values;
  for (const auto& [name, value] : flags.get_ref<const nlohmann::json::object_t&>()) {
    if (const auto renamed = other_names.find(name); renamed != other_names.end()) {
      if (value.get<bool>()) values[renamed->second.key] = renamed->second.value;
    } else if (value.is_array()) {
      values["_" + name] = fmt::to_string(fmt::join(value.get<std::vector<double>>(), " "));
    } else {
      values["_" + name] = value.is_boolean() ? std::to_string(value.get<int>()) : value.dump();
    }
  }
  Entity entity;
  for (const auto& [key, value] : values) entity.pairs.push_back({key, value});
  return lighting_keys(entity);
}

}  // namespace

FaceKeys read_texinfo_keys(const std::filesystem::path& path, const Bsp& bsp) {
  const Buffer<char> text = read_file(path);
  FaceKeys keys{std::vector<std::vector<KeyValue>>(1), {}};
  std::vector<std::uint32_t> set_of_texinfo(bsp.texinfos.size());
  std::map<std::string, std::uint32_t> set_of_flags;
  const auto limit_depth = [&](int depth, nlohmann::json::parse_event_t /*event*/, nlohmann::json& /*value*/) {
    if (depth > 8) throw Error(path, "", "it is nested too deeply");
    return true;
  };
  try {
    const nlohmann::json all = nlohmann::json::parse(text.begin(), text.end(), limit_depth);
    if (all.size() > bsp.texinfos.size()) throw Error(path, "", "it is for another level; compile the map again");
    for (std::size_t texinfo = 0; texinfo < set_of_texinfo.size(); ++texinfo) {
      const auto flags = all.find(std::to_string(texinfo));
      if (flags == all.end()) continue;
      const auto [set, is_new] = set_of_flags.try_emplace(flags->dump(), keys.sets.size());
      if (is_new) keys.sets.push_back(keys_from_flags(*flags));
      set_of_texinfo[texinfo] = set->second;
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error(path, "", error.what());
  }
  for (const BspFace& face : bsp.faces) keys.set_of_face.push_back(set_of_texinfo[face.texinfo]);
  return keys;
}

}  // namespace partita::quake
