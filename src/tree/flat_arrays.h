// The arrays that a freshly built `Tree` owns.
#pragma once

#include <string>
#include <vector>

#include "base/buffer.h"
#include "partita/runtime/tree_view.h"

namespace partita {

struct FlatArrays {
  TreeInfo info;
  Buffer<Node> nodes;
  Buffer<Plane> planes;
  Buffer<Leaf> leaves;
  Buffer<Fragment> fragments;
  Buffer<Vec3f> vertices;
  Buffer<Vec3f> normals;
  Buffer<Vec2f> texcoords;
  Buffer<Color> colors;
  Buffer<Boxf> node_boxes;
  Buffer<Boxf> leaf_boxes;
  Buffer<Spheref> node_spheres;
  Buffer<Spheref> leaf_spheres;
  std::vector<FaceRecord> faces;
  std::vector<MaterialRecord> materials;
  std::vector<TextRef> objects;
  std::string texts;
  std::vector<std::uint8_t> passable;
  std::vector<Light> lights;

  [[nodiscard]] TreeView view() const {
    return {info,   nodes,      planes,     leaves,       fragments,    vertices, normals,   texcoords,
            colors, node_boxes, leaf_boxes, node_spheres, leaf_spheres, faces,    materials, objects,
            texts,  {},         {},         {},           passable,     lights};
  }
};

}  // namespace partita
