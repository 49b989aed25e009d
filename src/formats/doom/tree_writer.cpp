#include <fmt/format.h>
#include <zlib.h>

#include "formats/doom/fields.h"
#include "formats/doom/node_tree.h"

namespace partita::doom {
namespace {

void put_fixed(std::string& lump, Point at) {
  put(lump, static_cast<std::int32_t>(at.x * 65536), static_cast<std::int32_t>(at.y * 65536));
}

void put_index(std::string& lump, std::uint32_t index, bool wide) { wide ? put(lump, index) : put_words(lump, index); }

void put_nodes(std::string& lump, const NodeTree& tree, bool wide) {
  lump.reserve(lump.size() + 40 * tree.nodes.size());
  const auto whole = [](double value) { return static_cast<std::int16_t>(value); };
  const auto narrow = [](std::uint32_t child) { return child >> 16 | child; };
  for (const TreeNode& node : tree.nodes) {
    if (tree.format == TreeFormat::kXgl3) {
      put_fixed(lump, node.from);
      put_fixed(lump, node.along);
      put(lump, node.boxes);
    } else {
      put(lump, whole(node.from.x), whole(node.from.y), whole(node.along.x), whole(node.along.y), node.boxes);
    }
    wide ? put(lump, node.children) : put_words(lump, narrow(node.children[0]), narrow(node.children[1]));
  }
}

std::vector<Lump> classic_lumps(const NodeTree& tree) {
  const bool deep = tree.format == TreeFormat::kDeep;
  std::string segs;
  segs.reserve(16 * tree.segs.size());
  for (const Seg& seg : tree.segs) {
    if (deep) put(segs, seg.vertices);
    deep ? put_words(segs, seg.angle, seg.line, seg.side, seg.offset)
         : put_words(segs, seg.vertices[0], seg.vertices[1], seg.angle, seg.line, seg.side, seg.offset);
  }
  std::string subsectors;
  for (const Subsector& subsector : tree.subsectors) {
    put_words(subsectors, subsector.count);
    put_index(subsectors, subsector.first, deep);
  }
  std::string nodes("xNd4\0\0\0\0", deep ? 8 : 0);
  put_nodes(nodes, tree, deep);
  return {make_lump("SEGS", std::move(segs)), make_lump("SSECTORS", std::move(subsectors)),
          make_lump("NODES", std::move(nodes))};
}

std::vector<Lump> gl_lumps(const NodeTree& tree) {
  const bool wide = tree.format == TreeFormat::kGlV5;
  std::string vertices = wide ? "gNd5" : "gNd2";
  for (const Point at : std::span(tree.vertices).subspan(tree.map_vertices)) put_fixed(vertices, at);
  std::string segs;
  for (const Seg& seg : tree.segs) {
    for (const std::uint32_t vertex : seg.vertices) {
      const std::uint32_t new_bit = wide ? 1U << 31 : 1U << 15;
      put_index(segs, vertex < tree.map_vertices ? vertex : vertex - tree.map_vertices + new_bit, wide);
    }
    put_words(segs, seg.line, seg.side);
    put_index(segs, seg.partner, wide);
  }
  std::string subsectors;
  for (const Subsector& subsector : tree.subsectors) {
    put_index(subsectors, subsector.count, wide);
    put_index(subsectors, subsector.first, wide);
  }
  std::string nodes;
  put_nodes(nodes, tree, wide);
  return {make_lump("GL_VERT", std::move(vertices)), make_lump("GL_SEGS", std::move(segs)),
          make_lump("GL_SSECT", std::move(subsectors)), make_lump("GL_NODES", std::move(nodes))};
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(static_cast<uLong>(bytes.size()));
  std::string packed(size, '\0');
  // Higher levels take several times as long as the build, and save a few per cent.
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                static_cast<uLong>(bytes.size()), Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
  return packed;
}

Lump extended_lump(const NodeTree& tree) {
  std::string body;
  const auto count = [](const auto& records) { return static_cast<std::uint32_t>(records.size()); };
  put(body, tree.map_vertices, count(tree.vertices) - tree.map_vertices);
  for (const Point at : std::span(tree.vertices).subspan(tree.map_vertices)) put_fixed(body, at);
  put(body, count(tree.subsectors));
  for (const Subsector& subsector : tree.subsectors) put(body, subsector.count);
  put(body, count(tree.segs));
  for (const Seg& seg : tree.segs) {
    const std::uint32_t second = tree.is_gl() ? seg.partner : seg.vertices[1];
    tree.format >= TreeFormat::kXgl2
        ? put(body, seg.vertices[0], second, seg.line, seg.side)
        : put(body, seg.vertices[0], second, static_cast<std::uint16_t>(seg.line), seg.side);
  }
  put(body, count(tree.nodes));
  put_nodes(body, tree, true);
  return make_lump("", format_name(tree.format, tree.is_compressed) + (tree.is_compressed ? deflated(body) : body));
}

}  // namespace

std::string overflow_of(const NodeTree& tree, const Map& map) {
  std::string first;
  const auto limit = [&](std::size_t count, std::size_t most, const char* what) {
    if (first.empty() && count > most) first = fmt::format("{} {}", count, what);
  };
  if (tree.format < TreeFormat::kXgl2) limit(map.lines.size(), 0xFFFF, "lines");
  if (tree.format == TreeFormat::kVanilla || tree.format == TreeFormat::kGlV2) {
    limit(tree.segs.size(), 0xFFFF, "segs");
    limit(tree.subsectors.size(), 0x7FFF, "subsectors");
  }
  if (tree.format == TreeFormat::kVanilla) limit(tree.vertices.size(), 0xFFFF, "vertices");
  if (tree.format == TreeFormat::kGlV2) {
    limit(tree.map_vertices, 0x7FFF, "vertices");
    limit(tree.vertices.size() - tree.map_vertices, 0x7FFF, "split vertices");
  }
  return first;
}

std::vector<Lump> tree_lumps(const NodeTree& tree) {
  if (tree.format == TreeFormat::kVanilla || tree.format == TreeFormat::kDeep) return classic_lumps(tree);
  if (tree.format == TreeFormat::kGlV2 || tree.format == TreeFormat::kGlV5) return gl_lumps(tree);
  return {extended_lump(tree)};
}

}  // namespace partita::doom
