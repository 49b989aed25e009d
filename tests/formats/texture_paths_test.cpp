#include "formats/mesh/texture_paths.h"

#include "formats/mesh_checks.h"
#include "partita/build.h"
#include "partita/tree_files.h"

namespace partita::test {
namespace {

namespace fs = std::filesystem;

class TexturePaths : public testing::Test {
 protected:
  // A model in `place` whose library, one folder down, calls its image `name`. The image is maps/wall.png.
  [[nodiscard]] fs::path write_model(const std::string& place, const std::string& name) const {
    fs::create_directories(folder_ / place / "maps");
    fs::create_directories(folder_ / place / "parts");
    write_file(folder_ / place / "maps/wall.png", "pixels");
    write_file(folder_ / place / "parts/a.mtl", "newmtl wall\nmap_Kd " + name + "\n");
    return folder_.write(place + "/a.obj",
                         "mtllib parts/a.mtl\nusemtl wall\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  }

  static void expect_image_found_after_copy(const fs::path& source, const fs::path& output) {
    Mesh mesh = read_mesh(source);
    rebase_textures(mesh, source, output);
    write_mesh(output, mesh);
    EXPECT_EQ(contents_of(output.parent_path() / from_utf8(read_mesh(output).materials.at(0).texture)), "pixels");
  }

  ScratchFolder folder_;
};

TEST_F(TexturePaths, LeadToTheImageFromAnOutputInAnyFolder) {
  const fs::path source = write_model("my models/hütte", "../maps/wall.png");
  for (const char* place : {".", "my models/hütte", "my models/hütte/maps", "my models/out", "far/far/away"}) {
    fs::create_directories(folder_ / place);
    for (const char* name : {"b.obj", "b.glb"}) expect_image_found_after_copy(source, folder_ / place / name);
  }
}

TEST_F(TexturePaths, LeadToTheImageFromALinkedFolder) {
  const fs::path source = write_model("model", "../maps/wall.png");
  fs::create_directories(folder_ / "deep/down/here");
  fs::create_directory_symlink(folder_ / "deep/down/here", folder_ / "link");
  expect_image_found_after_copy(source, folder_ / "link/b.obj");
}

TEST_F(TexturePaths, AreFoundBesideTheModelWhenAnotherMachineWroteThem) {
  for (const char* name : {R"(C:\Users\me\maps\wall.png)", "/home/me/maps/wall.png", R"(\\server\art\maps\wall.png)",
                           "file:///C:/maps/wall.png"}) {
    EXPECT_EQ(read_mesh(write_model("model", name)).materials.at(0).texture, "maps/wall.png") << name;
  }
  EXPECT_EQ(read_mesh(write_model("model", R"(D:\art\lost.png)")).materials.at(0).texture, "lost.png");
}

TEST_F(TexturePaths, WarnWhenAnImageElsewhereLosesItsFolder) {
  const fs::path source = write_model("model", to_utf8(folder_.write("stone.png", "pixels")));
  std::string warnings;
  Context context;
  context.on_warning = [&](std::string_view message) { warnings += message; };
  EXPECT_EQ(read_mesh(source, context).materials.at(0).texture, "stone.png");
  EXPECT_THAT(warnings, testing::HasSubstr("only the name of the image"));
}

TEST_F(TexturePaths, LeaveEmbeddedImagesAlone) {
  Mesh mesh;
  mesh.materials = {{.texture = "data:image/png;base64,//8="}, {.name = "plain"}};
  const std::vector<Material> before = mesh.materials;
  make_textures_relative(mesh, folder_ / "a.glb", {});
  rebase_textures(mesh, folder_ / "a.glb", folder_ / "out/b.glb");
  EXPECT_EQ(mesh.materials, before);
}

TEST_F(TexturePaths, GiveTheSameTreeFileWhereverTheSourceLies) {
  const auto bytes_of = [](const fs::path& source) { return pbsp_bytes(build_tree(read_mesh(source))); };
  const auto expected = bytes_of(write_model("here", "../maps/wall.png"));
  EXPECT_EQ(bytes_of(write_model("over/there", "../maps/wall.png")), expected);
  EXPECT_EQ(bytes_of(write_model("whole", to_utf8(folder_ / "whole/maps/wall.png"))), expected);
}

}  // namespace
}  // namespace partita::test
