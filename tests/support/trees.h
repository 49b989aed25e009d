// Small trees as text, such as "b(c2(d(L0, L1), L2), #)", and the inputs of the worked examples.
#pragma once

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <string>
#include <vector>

#include "partita/build.h"

namespace partita::test {

/// From "a 0,0>4,0 b 4,0>4,4".
inline std::vector<Wall> walls(const std::string& text) {
  std::vector<Wall> result;
  std::istringstream words(text);
  char mark = 0;
  for (Wall wall;
       words >> wall.name >> wall.start.x >> mark >> wall.start.y >> mark >> wall.end.x >> mark >> wall.end.y;) {
    result.push_back(wall);
  }
  return result;
}

inline const std::string kFiveWalls = "b 0,0>4,0 a 0,-4>8,-4 c 6,-2>6,4 d 4,5>0,5 e 9,1>9,5";
inline const std::string kLShapedRoom = "b 4,4>4,8 a 4,8>0,8 f 0,8>0,0 c 8,4>4,4 d 8,0>8,4 e 0,0>8,0";
inline const std::string kPillar = "p 0,0>0,2 q 0,2>2,2 r 2,2>2,0 s 2,0>0,0";
inline const std::string kLessonMap =
    "a 0,4>3,4 b 5,4>8,4 c 4,2>4,6 d 1,7>3,7 e 2,5>2,6 f 5,6>7,6 g 1,2>3,2 h 6,1>6,3 i 7,2>8,2 j 1,1>3,1";

inline const BuildOptions kFirst{.strategy = Strategy::kFirst};
inline constexpr std::array<TreeKind, 4> kAllKinds = {TreeKind::kNode, TreeKind::kSolidNode, TreeKind::kLeaf,
                                                      TreeKind::kSolidLeaf};

/// Its object's name. The pieces of a cut wall are numbered from the wall's start.
inline std::string fragment_name(const TreeView& tree, std::uint32_t index) {
  const Fragment& own = tree.fragments[index];
  std::string name(tree.text(tree.objects[tree.face_of(own).object]));
  if (tree.info.dimensions == 3) return name;
  const std::span<const Vec3f> ends = tree.vertices_of(own);
  int pieces = 0;
  int number = 1;
  for (const Fragment& other : tree.fragments) {
    if (other.face != own.face) continue;
    ++pieces;
    if (dot(tree.vertices_of(other)[0] - ends[0], ends[1] - ends[0]) < 0) ++number;
  }
  return pieces == 1 ? name : name + std::to_string(number);
}

inline std::string joined(const std::vector<std::string>& words, const std::string& between) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : between) + word;
  return text;
}

inline std::vector<std::string> fragment_names(const TreeView& tree, std::uint32_t first, std::uint32_t count) {
  std::vector<std::string> names(count);
  for (std::uint32_t i = 0; i < count; ++i) names[i] = fragment_name(tree, first + i);
  return names;
}

/// A node with no fragments is "*", a solid leaf of a leaf tree is "#", and a leaf's fragments are sorted by name.
inline std::string notation(const TreeView& tree, Slot slot) {  // NOLINT(misc-no-recursion)
  if (!is_leaf(slot)) {
    const Node& node = tree.nodes[static_cast<std::size_t>(slot)];
    const std::string own = joined(fragment_names(tree, node.first_fragment, node.fragment_count()), "+");
    return (own.empty() ? "*" : own) + "(" + notation(tree, node.front) + ", " + notation(tree, node.back) + ")";
  }
  if (!is_leaf_kind(tree.info.kind)) return "L" + std::to_string(leaf_of(slot));
  const Leaf& leaf = tree.leaves[leaf_of(slot)];
  std::vector<std::string> names = fragment_names(tree, leaf.first_fragment, leaf.fragment_count());
  std::ranges::sort(names);
  return leaf.solid() && names.empty() ? "#" : "{" + joined(names, " ") + "}";
}

inline std::string notation(const TreeView& tree) { return notation(tree, tree.root()); }

inline std::string order_of(const TreeView& tree, const View& view) {
  std::vector<std::string> names;
  walk(tree, view, [&](std::uint32_t fragment) { names.push_back(fragment_name(tree, fragment)); });
  return joined(names, " ");
}

inline std::string order_from(const TreeView& tree, double x, double y, double z = 0) {
  return order_of(tree, {.eye = {x, y, z}});
}

}  // namespace partita::test
