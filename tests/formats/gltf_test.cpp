#include <meshoptimizer.h>

#include <nlohmann/json.hpp>

#include "formats/gltf/unread.h"
#include "formats/gltf/uri.h"
#include "formats/mesh_checks.h"
#include "support/process.h"

namespace partita::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

class Gltf : public MeshFileTest {
 protected:
  Gltf() { add_accessor(std::vector<float>{0, 0, 0, 1, 0, 0, 0, 1, 0}, 5126, "VEC3", 3); }

  template <class T>
  std::size_t add_view(const std::vector<T>& values) {
    root_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", data_.size()}, {"byteLength", values.size() * sizeof(T)}});
    data_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    return root_["bufferViews"].size() - 1;
  }

  template <class T>
  std::size_t add_accessor(const std::vector<T>& values, int component, const char* type, std::size_t count) {
    const std::size_t view = add_view(values);
    root_["accessors"].push_back(
        {{"bufferView", view}, {"componentType", component}, {"type", type}, {"count", count}});
    return root_["accessors"].size() - 1;
  }

  json& primitive() { return root_["meshes"][0]["primitives"][0]; }

  Mesh load() {
    folder_.write("a+b c.bin", data_);
    return read("a.gltf", root_.dump());
  }

  std::string error_with(const char* pointer, const char* value) {
    const json before = root_;
    root_[json::json_pointer(pointer)] = json::parse(value);
    std::string message = error_from([&] { return load(); });
    root_ = before;
    return message;
  }

  std::string data_;
  json root_ = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "a+b%20c.bin", "byteLength": 36}]})");
};

TEST_F(Gltf, MultipliesTransformsAndTurnsMirroredFacesBack) {
  primitive()["attributes"]["NORMAL"] = add_accessor(std::vector<float>{1, 1, 0, 1, 1, 0, 1, 1, 0}, 5126, "VEC3", 3);
  root_["nodes"] = json::parse(R"([{"translation": [10, 0, 0], "rotation": [0, 0, 0.7071, 0.7071], "children": [1, 2]},
    {"mesh": 0, "name": "plain"}, {"mesh": 0, "name": "mirrored", "scale": [-2, 1, 1]}, {"mesh": 0, "name": "unused"}])");
  const Mesh mesh = load();
  EXPECT_THAT(
      corner_points(mesh),
      Pointwise(IsNearVector(1e-12), Points{{10, 0, 0}, {10, 1, 0}, {9, 0, 0}, {10, 0, 0}, {9, 0, 0}, {10, -2, 0}}));
  EXPECT_LT(length(mesh.normals.at(3) - normalized(Vec3f{-2, -1, 0})), 1e-6);
  EXPECT_THAT(mesh.objects, ElementsAre("plain", "mirrored"));
}

TEST_F(Gltf, ReadsQuantizedStripsAndFans) {
  primitive()["attributes"]["POSITION"] =
      add_accessor(std::vector<std::int8_t>{0, 0, 0, 9, 127, 0, 0, 9, 0, -128, 0, 9, 0, 0, 127, 9}, 5120, "VEC3", 4);
  root_["accessors"][1]["normalized"] = true;
  root_["bufferViews"][1]["byteStride"] = 4;
  const Points p{{0, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 0, 1}};
  primitive()["mode"] = 5;
  EXPECT_EQ(corner_points(load()), (Points{p[0], p[1], p[2], p[1], p[3], p[2]}));
  primitive()["mode"] = 6;
  primitive()["indices"] = add_accessor(std::vector<std::uint8_t>{3, 2, 1, 0}, 5121, "SCALAR", 4);
  EXPECT_EQ(corner_points(load()), (Points{p[2], p[1], p[3], p[1], p[0], p[3]}));
}

TEST_F(Gltf, AppliesSparseValuesAndGpuInstances) {
  const std::size_t indices = add_view(std::vector<std::uint16_t>{0, 2});
  const std::size_t values = add_view(std::vector<float>{0, 0, 5, 0, 6, 0});
  root_["accessors"][0]["sparse"] = {{"count", 2},
                                     {"indices", {{"bufferView", indices}, {"componentType", 5123}}},
                                     {"values", {{"bufferView", values}}}};
  root_["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      add_accessor(std::vector<float>{0, 0, 0, 1, 0, 0}, 5126, "VEC3", 2);
  EXPECT_EQ(corner_points(load()), (Points{{0, 0, 5}, {1, 0, 0}, {0, 6, 0}, {1, 0, 5}, {2, 0, 0}, {1, 6, 0}}));
}

TEST_F(Gltf, TakesAWholeNumberThatIsWrittenWithAPoint) {
  primitive()["indices"] = 1.0 * add_accessor(std::vector<std::uint8_t>{0, 2, 1, 0}, 5121, "SCALAR", 3);
  root_["accessors"][1]["byteOffset"] = 1.0;
  root_["nodes"][0]["mesh"] = 0.0;
  EXPECT_EQ(corner_points(load()), (Points{{0, 1, 0}, {1, 0, 0}, {0, 0, 0}}));
}

TEST_F(Gltf, RefusesASparseAccessorThatIsFarLargerThanTheFile) {
  root_["accessors"][0] = json::parse(R"({"componentType": 5126, "type": "VEC3", "count": 3, "sparse":
    {"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 12}}})");
  EXPECT_EQ(corner_points(load()), (Points{{1, 0, 0}, {0, 0, 0}, {0, 0, 0}}));
  EXPECT_THAT(error_with("/accessors/0/count", "120000000"), HasSubstr("far more than the file holds"));
}

TEST_F(Gltf, ListsThePartsThatAreNotRead) {
  load();
  EXPECT_EQ(unread_gltf_parts(folder_ / "a.gltf", false), "");
  root_.update(json::parse(R"({"animations": [{}], "skins": [{}], "samplers": [{"wrapS": 33071}]})"));
  load();
  EXPECT_EQ(unread_gltf_parts(folder_ / "a.gltf", false), "animations, skins, texture samplers");
}

TEST_F(Gltf, DecodesMeshopt) {
  std::vector<unsigned char> coded(meshopt_encodeVertexBufferBound(3, 12));
  coded.resize(meshopt_encodeVertexBuffer(coded.data(), coded.size(), data_.data(), 3, 12));
  data_.assign(coded.begin(), coded.end());
  root_["extensionsRequired"].push_back("EXT_meshopt_compression");
  root_["buffers"].push_back(
      json::parse(R"({"byteLength": 36, "extensions": {"EXT_meshopt_compression": {"fallback": true}}})"));
  root_["bufferViews"][0]["buffer"] = 1;
  root_["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = {
      {"buffer", 0}, {"byteLength", coded.size()}, {"byteStride", 12}, {"count", 3}, {"mode", "ATTRIBUTES"}};
  EXPECT_EQ(corner_points(load()), (Points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  EXPECT_THAT(error_with("/bufferViews/0/extensions/EXT_meshopt_compression/count", "1e9"), HasSubstr("is damaged"));
  for (const std::string key : {"buffer", "byteOffset", "byteLength", "byteStride", "count"}) {
    for (const char* odd : {"1e12", "1e300", "0.5", "-1"}) {
      EXPECT_THAT(error_with(("/bufferViews/0/extensions/EXT_meshopt_compression/" + key).c_str(), odd),
                  HasSubstr(key + "\" is not a whole number"));
    }
  }
}

TEST_F(Gltf, DecodesDracoUnlessItCountsMoreTrianglesThanItsAccessor) {
  // Two triangles on four corners of the unit cube.
  const Bytes coded = from_data_uri(
                          ";base64,RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQADAwEwARADACSCSgwAAAAA/wMAAA"
                          "AAAAAAAAAAAAAAAAAAgD8K")
                          .value_or(Bytes());
  primitive()["indices"] = add_accessor(coded, 5125, "SCALAR", 6);
  primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", 1}, {"attributes", {{"POSITION", 0}}}};
  const Points p{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 1}};
  EXPECT_THAT(corner_points(load()), testing::UnorderedElementsAre(p[0], p[1], p[2], p[2], p[1], p[3]));
  for (const char* place : {"/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/POSITION",
                            "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView",
                            "/meshes/0/primitives/0/attributes/POSITION", "/accessors/1/count", "/images/0/bufferView"})
    EXPECT_THAT(error_with(place, "1e300"), HasSubstr("is not a whole number")) << place;
  data_.at(36 + 13) = 100;
  EXPECT_THAT(error_from([&] { return load(); }),
              HasSubstr("accessors[1]: its Draco data counts too many triangles: 100"));
}

TEST_F(Gltf, RefusesTooManyInstancesInLittleMemory) {
  if (!kIsOptimised) GTEST_SKIP() << "the address sanitizer cannot run under a cap";
  root_["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      add_accessor(std::vector<std::int8_t>(150000), 5120, "VEC3", 50000);
  root_["nodes"] = json::array_t(101, root_["nodes"][0]);
  root_.erase("scenes");
  EXPECT_THAT(error_from([&] { return load(); }), HasSubstr("nodes[100]: the scene has over 5000000 instances"));
  EXPECT_THAT(
      run_program({"sh", "-c", R"(ulimit -v 300000; exec "$0" info --threads 1 "$1")", kProgram, folder_ / "a.gltf"})
          .err,
      HasSubstr("over 5000000 instances"));
}

TEST_F(Gltf, TakesOpacityFromTheAlphaModeAndFlipsTextureCoordinates) {
  root_["materials"] = json::parse(R"([
    {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.25],
      "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 1], "offset": [0, 0.25]}}}}},
    {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.25]}, "alphaMode": "BLEND", "doubleSided": true}])");
  root_["textures"] = json::parse(R"([{"source": 0}])");
  root_["images"] = json::parse(R"([{"uri": "not%20there.png"}])");
  primitive()["material"] = 0;
  primitive()["attributes"]["TEXCOORD_0"] = add_accessor(std::vector<float>{0, 0, 1, 0, 0, 0.5}, 5126, "VEC2", 3);
  const Mesh mesh = load();
  EXPECT_THAT(mesh.materials, ElementsAre(Material{"", {1, 0, 0, 1}, {}, "not there.png", false, AlphaMode::kOpaque},
                                          Material{"", {1, 0, 0, 0.25}, {}, "", true}));
  EXPECT_EQ(mesh.texcoords, (std::vector<Vec2f>{{0, 0.75}, {2, 0.75}, {0, 0.25}}));
}

TEST_F(Gltf, NamesThePlaceAndCauseOfAFault) {
  EXPECT_THAT(error_with("/nodes/0/children", "[0]"), HasSubstr("nodes[0]: is its own ancestor"));
  EXPECT_THAT(error_with("/nodes/0/scale", "[1, null, 1]"), HasSubstr("nodes[0]: its \"scale\" is not 3 numbers"));
  EXPECT_THAT(error_with("/nodes/0/children", R"(["1"])"), HasSubstr("nodes[0]: its \"children\" is not"));
  EXPECT_THAT(error_with("/meshes/0/primitives/0/indices", "0.5"), HasSubstr("meshes[0]: its \"indices\" is not"));
  EXPECT_THAT(error_with("/meshes/0/primitives/0/mode", "7"), HasSubstr("\"mode\" is not a number from 0 to 6"));
  EXPECT_THAT(error_with("/accessors/0/byteOffset", "-4"), HasSubstr("\"byteOffset\" is not a whole number"));
  EXPECT_THAT(error_with("/asset/version", "1"), HasSubstr("only glTF 2"));
  EXPECT_THAT(error_of("a.glb", {"glTF\1\0\0\0zzzz", 12}), HasSubstr("only version 2"));
  EXPECT_THAT(error_with("/nodes/0/mesh", "7"), HasSubstr("meshes[7]: is used, but"));
  EXPECT_THAT(error_with("/accessors/0/count", "4611686018427387904"), HasSubstr("accessors[0]: its 46"));
  EXPECT_THAT(error_with("/accessors/0/byteOffset", "4"), HasSubstr("do not fit"));
  EXPECT_THAT(error_with("/bufferViews/0/byteOffset", "18446744073709551615"), HasSubstr("buffers[0]: has 36 bytes"));
  EXPECT_THAT(error_with("/buffers/0/uri", R"("%2Fmodels/a.bin")"), HasSubstr("not a relative path"));
  EXPECT_THAT(error_with("/buffers/0/uri", R"("file:a.bin")"), HasSubstr("not a relative path"));
  EXPECT_THAT(error_with("/extensionsRequired", R"(["ACME_voxels"])"), HasSubstr("\"ACME_voxels\" is not supported"));
  EXPECT_THAT(error_with("/asset/version", R"("1.0")"), HasSubstr("only glTF 2"));
  EXPECT_THAT(error_with("/meshes/0/primitives/0/mode", "0"), HasSubstr("has no faces"));
  EXPECT_THAT(error_of("a.gltf", "{\n\"asset\": ,"), HasSubstr("line 2"));
  EXPECT_THAT(error_of("a.gltf", "{\"extras\": " + std::string(100000, '[')), HasSubstr("nested over 256 deep"));
}

TEST_F(Gltf, WalksADeepChainOfNodesButRefusesAnExplosion) {
  constexpr int kDepth = 20000;
  for (int i = 0; i < kDepth; ++i) root_["nodes"][i] = {{"mesh", 0}, {"children", json::array({i + 1})}};
  root_["nodes"][kDepth] = json::object();
  EXPECT_EQ(load().face_count(), kDepth);
  primitive()["indices"] = add_accessor(std::vector<std::uint8_t>(30000), 5121, "SCALAR", 30000);
  EXPECT_THAT(error_from([&] { return load(); }), HasSubstr("over 50000000 triangles"));
}

TEST_F(Gltf, GlbKeepsOrderAttributesAndPrecisionFarFromTheOrigin) {
  Mesh mesh = triangulate(random_painted_mesh(40, {1e7, -3e7, 0}));
  mesh.materials[1].texture = "data:image/png;base64,iVBORw0KGgo=";
  mesh.materials[1].double_sided = true;
  mesh.materials[1].alpha_mode = AlphaMode::kBlend;
  mesh.materials[0].alpha_mode = AlphaMode::kOpaque;
  const Mesh back = round_trip("a.glb", mesh);
  EXPECT_THAT(corner_points(back), Pointwise(IsNearVector(2e-7), corner_points(mesh)));
  EXPECT_THAT(back.normals, Pointwise(IsNearVector(1e-6), mesh.normals));
  EXPECT_THAT(back.texcoords, Pointwise(IsNearVector(1e-6), mesh.texcoords));
  EXPECT_EQ(back.colors, mesh.colors);
  EXPECT_EQ(back.materials, mesh.materials);
  EXPECT_EQ(back.face_materials, mesh.face_materials);
  EXPECT_EQ(back.objects.at(back.face_objects.at(3)), mesh.objects[1]);
}

TEST_F(Gltf, GlbKeepsNamesAsText) {
  Mesh mesh = random_painted_mesh(1);
  mesh.objects[0] = "\"}]\n\\\xff";
  EXPECT_THAT(round_trip("a.glb", mesh).objects, ElementsAre("\"}]\n\\\xef\xbf\xbd"));
}

}  // namespace
}  // namespace partita::test
