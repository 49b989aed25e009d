#include "formats/gltf/compression.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <meshoptimizer.h>

#include <nlohmann/json.hpp>

#include "formats/gltf/checked_json.h"

namespace partita {
namespace {

using nlohmann::json;

std::span<const unsigned char> bytes_of(const GltfDocument& document, const json& view) {
  return document.bytes(whole_number(view, "buffer"), whole_number(view, "byteOffset", 0),
                        whole_number(view, "byteLength"));
}

// Returns the view of all of it.
json add_buffer(GltfDocument& document, Bytes bytes) {
  document.buffers.push_back(std::move(bytes));
  return {{"buffer", document.buffers.size() - 1}, {"byteOffset", 0}, {"byteLength", document.buffers.back().size()}};
}

// The library asserts what is checked here. Empty on failure.
Bytes decode_meshopt(std::span<const unsigned char> coded, const json& options) {
  const std::size_t count = whole_number(options, "count");
  const std::size_t stride = whole_number(options, "byteStride");
  const std::string mode = options.at("mode");
  const std::string filter = options.value("filter", "NONE");
  // No mode packs more than 64 bytes into one.
  if (stride == 0 || stride > 256 || count > coded.size() * 64 / stride) return {};

  Bytes bytes(count * stride);
  const bool is_index = stride == 2 || stride == 4;
  int status = -1;
  if (mode == "ATTRIBUTES" && stride % 4 == 0) {
    status = meshopt_decodeVertexBuffer(bytes.data(), count, stride, coded.data(), coded.size());
  } else if (mode == "TRIANGLES" && is_index && count % 3 == 0) {
    status = meshopt_decodeIndexBuffer(bytes.data(), count, stride, coded.data(), coded.size());
  } else if (mode == "INDICES" && is_index) {
    status = meshopt_decodeIndexSequence(bytes.data(), count, stride, coded.data(), coded.size());
  }

  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (filter != "NONE") {
    return {};
  }
  return status == 0 ? std::move(bytes) : Bytes();
}

void decompress_views(GltfDocument& document, json& views) {
  for (std::size_t i = 0; i < views.size(); ++i) {
    const json options = views[i].value("extensions", json::object()).value(kMeshopt, json());
    if (options.is_null()) continue;
    Bytes bytes = decode_meshopt(bytes_of(document, options), options);
    if (bytes.empty()) document.fail("bufferViews", static_cast<std::int64_t>(i), "its meshopt data is damaged");
    views[i].update(add_buffer(document, std::move(bytes)));
  }
}

template <class T>
void point_accessor_at(GltfDocument& document, json& root, std::size_t accessor, const std::vector<T>& values,
                       std::size_t count) {
  const auto* start = reinterpret_cast<const unsigned char*>(values.data());
  root["bufferViews"].push_back(add_buffer(document, Bytes(start, start + values.size() * sizeof(T))));
  const int type = std::is_same_v<T, float> ? TINYGLTF_COMPONENT_TYPE_FLOAT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  root.at("accessors")
      .at(accessor)
      .update({{"bufferView", root["bufferViews"].size() - 1},
               {"byteOffset", 0},
               {"componentType", type},
               {"count", count}});
}

// The library makes room for this many before it has seen any. 0 if the header is damaged, or older than glTF allows.
std::uint32_t promised_triangles(std::span<const unsigned char> coded) {
  draco::DecoderBuffer source;
  source.Init(reinterpret_cast<const char*>(coded.data()), coded.size());
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&source, &header).ok()) return 0;
  if (header.version_major != 2 || header.version_minor < 2) return 0;
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 && !draco::MetadataDecoder().DecodeGeometryMetadata(&source, &metadata))
    return 0;
  std::uint8_t traversal = 0;
  std::uint32_t count = 0;
  const bool has_vertices_first = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
  if (has_vertices_first && !(source.Decode(&traversal) && draco::DecodeVarint(&count, &source))) return 0;
  return draco::DecodeVarint(&count, &source) ? count : 0;
}

// Null if the data is damaged. The library makes room for some counts before it has checked them.
std::unique_ptr<draco::Mesh> draco_mesh(std::span<const unsigned char> coded) try {
  draco::DecoderBuffer source;
  source.Init(reinterpret_cast<const char*>(coded.data()), coded.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&source);
  return decoded.ok() ? std::move(decoded).value() : nullptr;
} catch (const std::exception&) {
  return nullptr;
}

// False if the data is damaged.
bool decode_draco(GltfDocument& document, json& root, json& primitive, const json& options) {
  const auto coded = bytes_of(document, root.at("bufferViews").at(whole_number(options, "bufferView")));
  // Exporters' counts are not always exact, so there may be as many triangles as the accessor has corners.
  const std::uint32_t corner_list = whole_number(primitive, "indices");
  const std::size_t most =
      std::min<std::size_t>(whole_number(root.at("accessors").at(corner_list), "count"), kMaxGltfTriangles);
  if (const std::uint32_t promised = promised_triangles(coded); promised > most)
    document.fail("accessors", corner_list, "its Draco data counts too many triangles: " + std::to_string(promised));
  const std::unique_ptr<draco::Mesh> mesh = draco_mesh(coded);
  if (!mesh || mesh->num_faces() > kMaxGltfTriangles) return false;

  std::vector<std::uint32_t> indices;
  for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh->face(face)) indices.push_back(point.value());
  }
  point_accessor_at(document, root, corner_list, indices, indices.size());
  primitive["mode"] = TINYGLTF_MODE_TRIANGLES;

  for (const auto& entry : options.at("attributes").items()) {
    const std::uint32_t id = whole_number(options.at("attributes"), entry.key());
    const draco::PointAttribute* attribute = mesh->GetAttributeByUniqueId(id);
    if (attribute == nullptr) return false;
    const std::size_t accessor = whole_number(primitive.at("attributes"), entry.key());
    // It is the accessor that says whether whole numbers stand for fractions.
    mesh->attribute(mesh->GetAttributeIdByUniqueId(id))
        ->set_normalized(root.at("accessors").at(accessor).value("normalized", false));
    const std::size_t width = attribute->num_components();
    std::vector<float> values(width * mesh->num_points());
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point) {
      const draco::AttributeValueIndex at = attribute->mapped_index(point);
      if (at.value() >= attribute->size() || !attribute->ConvertValue(at, &values[width * point.value()])) return false;
    }
    point_accessor_at(document, root, accessor, values, mesh->num_points());
  }
  return true;
}

}  // namespace

void decompress(GltfDocument& document, json& root) {
  decompress_views(document, root["bufferViews"]);
  std::int64_t index = 0;
  for (json& mesh : root["meshes"]) {
    for (json& primitive : mesh["primitives"]) {
      const json options = primitive.value("extensions", json::object()).value(kDraco, json());
      if (!options.is_null() && !decode_draco(document, root, primitive, options)) {
        document.fail("meshes", index, "its Draco data is damaged");
      }
    }
    ++index;
  }
}

}  // namespace partita
