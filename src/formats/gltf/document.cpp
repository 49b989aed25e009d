// tinygltf gets the JSON only. Its own loading of buffers reads past the end of a short GLB, opens any path, and
// refuses compressed files.
#include "formats/gltf/document.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/paths.h"
#include "formats/gltf/compression.h"
#include "formats/mesh/binary.h"
#include "formats/text/scanner.h"

namespace partita {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int kMaxNesting = 256;

struct GlbChunks {
  std::string_view text;
  std::string_view binary;
};

GlbChunks split_glb(const fs::path& path, std::string_view bytes) {
  const auto fail = [&](std::size_t at, const std::string& cause) {
    throw Error(path, fmt::format("byte {}", at), cause);
  };
  if (bytes.size() < 12 || load<std::uint32_t>(&bytes[8]) > bytes.size()) fail(bytes.size(), "the file is cut off");
  if (load<std::uint32_t>(&bytes[4]) != 2) fail(4, "only version 2 of GLB is read");
  bytes = bytes.substr(0, load<std::uint32_t>(&bytes[8]));

  GlbChunks chunks;
  for (std::size_t at = 12; at + 8 <= bytes.size();) {
    const std::size_t size = load<std::uint32_t>(&bytes[at]);
    if (size > bytes.size() - at - 8) fail(at, "a chunk is longer than the file");
    if (bytes.substr(at + 4, 4) == "JSON") chunks.text = bytes.substr(at + 8, size);
    if (bytes.substr(at + 4, 3) == "BIN") chunks.binary = bytes.substr(at + 8, size);
    at += 8 + size;
  }
  return chunks;
}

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
  const auto version = root.at("asset").at("version").get<std::string>();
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

// tinygltf passes over a value of the wrong type, which would leave a part out or in the wrong place.
void check_nodes(const GltfDocument& document, const json& nodes) {
  constexpr std::array<std::pair<const char*, std::size_t>, 4> kSizes{
      {{"matrix", 16}, {"translation", 3}, {"rotation", 4}, {"scale", 3}}};
  for (std::int64_t i = 0; i < std::ssize(nodes); ++i) {
    const json& node = nodes.at(static_cast<std::size_t>(i));
    for (const auto& [key, size] : kSizes) {
      if (!node.contains(key)) continue;
      if (!node[key].is_array() || node[key].size() != size || !std::ranges::all_of(node[key], &json::is_number)) {
        document.fail("nodes", i, fmt::format("its {} is not {} numbers", key, size));
      }
    }
    if (node.contains("mesh") && !node["mesh"].is_number_unsigned())
      document.fail("nodes", i, "its mesh is not an index");
  }
}

Bytes load_buffer(const GltfDocument& document, const json& buffer, std::string_view binary_chunk) {
  const auto fail = [&](const std::string& cause) { document.fail("buffers", std::ssize(document.buffers), cause); };
  const std::string uri = buffer.value("uri", "");
  if (buffer.value(json::json_pointer(fmt::format("/extensions/{}/fallback", kMeshopt)), false)) return {};
  if (uri.empty()) return document.buffers.empty() ? Bytes(binary_chunk.begin(), binary_chunk.end()) : Bytes();
  if (uri.starts_with("data:")) {
    std::optional<Bytes> bytes = from_data_uri(uri);
    if (!bytes) fail("its data is not base64");
    return std::move(bytes).value_or(Bytes());
  }
  std::string name = percent_decoded(uri);
  std::ranges::replace(name, '\\', '/');
  if (name.starts_with('/') || name.find_first_of(std::string_view(":\0", 2)) != std::string::npos) {
    fail(in_quotes(uri) + " is not a relative path; only files beside the model are read");
  }
  const Buffer<char> bytes = read_file(document.path.parent_path() / from_utf8(name));
  return {bytes.begin(), bytes.end()};
}

/// One of a type that is unknown gives no light.
Light light_from(const json& source) {
  const auto number = [](double value) { return static_cast<float>(std::clamp(value, 0.0, 1e15)); };
  const std::string type = source.value("type", "");
  const json spot = source.value("spot", json::object());
  const auto [red, green, blue] = source.value("color", std::array{1.0, 1.0, 1.0});
  const bool is_known = type == "point" || type == "spot" || type == "directional";
  return {.intensity =
              Vec3f{number(red), number(green), number(blue)} * number(is_known ? source.value("intensity", 1.0) : 0),
          .inner_cone = number(spot.value("innerConeAngle", 0.0)),
          .outer_cone = number(spot.value("outerConeAngle", Light().outer_cone)),
          .range = number(source.value("range", 0.0)),
          .kind = type == "spot"          ? LightKind::kSpot
                  : type == "directional" ? LightKind::kDirectional
                                          : LightKind::kPoint};
}

void load_model(GltfDocument& document, json& root) {
  std::vector<tinygltf::Image> images;
  for (const json& each : root["images"]) {
    tinygltf::Image& image = images.emplace_back();
    image.uri = each.value("uri", "");
    image.mimeType = each.value("mimeType", "image/png");
    image.bufferView = each.value("bufferView", -1);
  }
  for (const json& light : root["extensions"]["KHR_lights_punctual"]["lights"])
    document.lights.push_back(light_from(light));
  for (const char* unused : {"buffers", "images", "animations", "skins", "cameras", "samplers", "extensions"}) {
    root.erase(unused);
  }
  const std::string text = root.dump();
  std::string errors;
  std::string warnings;
  const bool loaded = tinygltf::TinyGLTF().LoadASCIIFromString(&document.model, &errors, &warnings, text.data(),
                                                               static_cast<unsigned>(text.size()), "");
  if (!loaded || !errors.empty()) {
    throw Error(document.path, "", "is not valid glTF: " + errors.substr(0, errors.find('\n')));
  }
  document.model.images = std::move(images);
}

}  // namespace

void GltfDocument::fail(std::string_view list, std::int64_t index, std::string cause) const {
  throw Error(path, fmt::format("{}[{}]", list, index), std::move(cause));
}

std::span<const unsigned char> GltfDocument::bytes(std::int64_t buffer, std::size_t offset, std::size_t size) const {
  const Bytes& all = item(buffers, "buffers", buffer);
  if (offset > all.size() || size > all.size() - offset) {
    fail("buffers", buffer,
         fmt::format("has {} bytes, too few for a view of {} from byte {}", all.size(), size, offset));
  }
  return std::span(all).subspan(offset, size);
}

std::span<const unsigned char> GltfDocument::view_bytes(int view) const {
  const tinygltf::BufferView& found = item(model.bufferViews, "bufferViews", view);
  return bytes(found.buffer, found.byteOffset, found.byteLength);
}

GltfDocument load_gltf(const fs::path& path) {
  Buffer<char> bytes = read_file(path);
  const std::string_view view(bytes.data(), bytes.size());
  std::optional<TextFile> text;
  const GlbChunks chunks =
      view.starts_with("glTF") ? split_glb(path, view) : GlbChunks{text.emplace(path, std::move(bytes)).text(), {}};

  GltfDocument document{path};
  try {
    json root = parse_shallow(path, chunks.text);
    check_version_and_extensions(path, root);
    check_nodes(document, root["nodes"]);
    for (const json& buffer : root["buffers"]) document.buffers.push_back(load_buffer(document, buffer, chunks.binary));
    decompress(document, root);
    load_model(document, root);
  } catch (const json::exception& error) {
    // The message starts with the library's number for it, and may end with any amount of the file.
    const std::string_view message = error.what();
    const std::string_view cause = message.substr(0, std::min<std::size_t>(message.find("; last read"), 300));
    throw Error(path, "", fmt::format("is not valid glTF: {}", cause.substr(cause.find(' ') + 1)));
  }
  return document;
}

const tinygltf::Value& extension_value(const tinygltf::ExtensionMap& extensions, const std::string& name,
                                       std::initializer_list<const char*> keys) {
  static const tinygltf::Value null;
  const auto found = extensions.find(name);
  const tinygltf::Value* value = found == extensions.end() ? &null : &found->second;
  for (const char* key : keys) value = value->Has(key) ? &value->Get(key) : &null;
  return *value;
}

double number_or(const tinygltf::Value& value, int index, double otherwise) {
  const tinygltf::Value& number = value.IsArray() ? value.Get(index) : value;
  return number.IsNumber() ? number.GetNumberAsDouble() : otherwise;
}

}  // namespace partita
