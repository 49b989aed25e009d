// tinygltf gets the JSON only. Its own loading of buffers reads past the end of a short GLB, opens any path, and
// refuses compressed files.
#include "formats/gltf/document.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/paths.h"
#include "formats/binary.h"
#include "formats/gltf/checked_json.h"
#include "formats/gltf/compression.h"
#include "formats/text/scanner.h"

namespace partita {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

struct GlbChunks {
  std::string_view text;
  std::string_view binary;
};

GlbChunks split_glb(const fs::path& path, std::string_view bytes) {
  const auto fail = [&](std::size_t at, const std::string& cause) {
    throw Error(path, fmt::format("byte {}", at), cause);
  };
  if (bytes.size() >= 8 && load<std::uint32_t>(&bytes[4]) != 2) fail(4, "only version 2 of GLB is read");
  if (bytes.size() < 12 || load<std::uint32_t>(&bytes[8]) > bytes.size()) fail(bytes.size(), "the file is cut off");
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
    image.bufferView = static_cast<int>(whole_number(each, "bufferView", UINT32_MAX));
  }
  for (const json& light : root["extensions"]["KHR_lights_punctual"]["lights"])
    document.lights.push_back(light_from(light));
  document.has_animations = !root["animations"].empty();
  document.has_skins = !root["skins"].empty();
  for (const char* unused : {"buffers", "images", "animations", "skins", "cameras", "extensions"}) root.erase(unused);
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
    json root = checked_json(document, chunks.text);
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
