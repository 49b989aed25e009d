#include "formats/gltf/checked_json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/gltf/compression.h"
#include "formats/text/scanner.h"

namespace partita {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int kMaxNesting = 256;

// What takes the JSON from here on recurses.
json parse_shallow(const fs::path& path, std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (text[i] == '\\') ++i;
    } else if (text[i] == ']' || text[i] == '}') {
      --depth;
    } else if ((text[i] == '[' || text[i] == '{') && ++depth > kMaxNesting) {
      throw Error(path, fmt::format("byte {} of the JSON", i), fmt::format("is nested over {} deep", kMaxNesting));
    }
  }
  return json::parse(text);
}

void check_version_and_extensions(const fs::path& path, const json& root) {
  // Early files give it as a number.
  const json& given = root.at("asset").at("version");
  const std::string version = given.is_string() ? given.get<std::string>() : given.dump();
  if (!version.starts_with('2')) throw Error(path, "asset", "only glTF 2 is read, and this is " + in_quotes(version));
  // Those for materials, textures and lights leave the shape as it is.
  constexpr std::array kHandled{"KHR_mesh_quantization", kDraco,        kMeshopt,       "EXT_mesh_gpu_instancing",
                                "KHR_materials_",        "KHR_texture", "EXT_texture_", "KHR_lights_",
                                "KHR_technique"};
  for (const auto& name : root.value("extensionsRequired", std::vector<std::string>())) {
    if (std::ranges::none_of(kHandled, [&](const char* start) { return name.starts_with(start); })) {
      throw Error(path, "extensionsRequired", in_quotes(name) + " is not supported; export the model without it");
    }
  }
}

// The format lets an index be written as 1.0 or 1e2, but tinygltf would take that for none.
void make_whole_numbers_integers(json& root) {
  for (std::vector<json*> waiting{&root}; !waiting.empty();) {
    json& value = *waiting.back();
    waiting.pop_back();
    if (value.is_structured()) {
      for (json& part : value) waiting.push_back(&part);
    } else if (value.is_number_float()) {
      const double number = value;
      if (number >= 0 && number <= INT32_MAX && number == std::floor(number)) value = static_cast<unsigned>(number);
    }
  }
}

bool is_index(const json& value) { return value.is_number_unsigned() && value <= INT32_MAX; }
bool is_list_of_indices(const json& value) { return value.is_array() && std::ranges::all_of(value, is_index); }
bool is_size(const json& value) { return value.is_number_unsigned(); }
bool is_mode(const json& value) { return is_index(value) && value <= TINYGLTF_MODE_TRIANGLE_FAN; }

template <std::size_t kCount>
bool is_numbers(const json& value) {
  return value.is_array() && value.size() == kCount && std::ranges::all_of(value, &json::is_number);
}

struct KeyRule {
  std::string_view list;
  const char* key;
  bool (*holds)(const json&);
  const char* expected;
};

// tinygltf passes over a value of the wrong type, which would leave a part out or in the wrong place. The keys of
// "meshes" are those of their primitives.
constexpr auto kKeyRules = std::to_array<KeyRule>({
    {"scenes", "nodes", is_list_of_indices, "a list of indices"},
    {"nodes", "children", is_list_of_indices, "a list of indices"},
    {"nodes", "mesh", is_index, "an index"},
    {"nodes", "matrix", is_numbers<16>, "16 numbers"},
    {"nodes", "translation", is_numbers<3>, "3 numbers"},
    {"nodes", "rotation", is_numbers<4>, "4 numbers"},
    {"nodes", "scale", is_numbers<3>, "3 numbers"},
    {"meshes", "indices", is_index, "an index"},
    {"meshes", "mode", is_mode, "a number from 0 to 6"},
    {"accessors", "byteOffset", is_size, "a whole number"},
    {"bufferViews", "byteOffset", is_size, "a whole number"},
    {"bufferViews", "byteStride", is_size, "a whole number"},
});

void check_key(const GltfDocument& document, json& list, const KeyRule& rule) {
  for (std::int64_t i = 0; i < std::ssize(list); ++i) {
    const auto check = [&](const json& owner) {
      if (const auto found = owner.find(rule.key); found != owner.end() && !rule.holds(*found))
        document.fail(rule.list, i, fmt::format(R"(its "{}" is not {})", rule.key, rule.expected));
    };
    json& item = list.at(static_cast<std::size_t>(i));
    if (rule.list != "meshes") {
      check(item);
    } else if (json& primitives = item["primitives"]; primitives.is_array() || primitives.is_null()) {
      std::ranges::for_each(primitives, check);
    } else {
      document.fail(rule.list, i, "its primitives are not a list");
    }
  }
}

}  // namespace

json checked_json(const GltfDocument& document, std::string_view text) {
  json root = parse_shallow(document.path, text);
  check_version_and_extensions(document.path, root);
  make_whole_numbers_integers(root);
  for (const KeyRule& rule : kKeyRules) check_key(document, root[std::string(rule.list)], rule);
  return root;
}

std::uint32_t whole_number(const json& owner, const std::string& key, std::optional<std::uint32_t> otherwise) {
  if (otherwise && !owner.contains(key)) return *otherwise;
  const json& value = owner.at(key);
  if (!is_size(value) || value > UINT32_MAX)
    throw json::type_error::create(0, in_quotes(key) + " is not a whole number below 2^32", nullptr);
  return value;
}

}  // namespace partita
