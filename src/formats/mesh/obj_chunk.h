// A run of an OBJ file's lines, parsed apart from the rest.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/mesh/srgb.h"
#include "formats/text/scanner.h"
#include "partita/mesh.h"

namespace partita {

/// The first three are the lists that a corner indexes.
enum ObjRecord { kObjVertex, kObjTexcoord, kObjNormal, kObjFace, kObjOther };
using ObjCounts = std::array<std::size_t, kObjOther + 1>;

/// Sized for the whole file. Each chunk fills its own part.
struct ObjLists {
  std::vector<Vec3> positions;
  std::vector<Vec2f> texcoords;
  std::vector<Vec3f> normals;
  std::vector<std::uint32_t> face_starts;  ///< At first, counted from the start of each chunk.
  bool keeps_strokes = false;              ///< Whether lines and points are read.
};

/// A name that holds from a face of the file onwards.
struct ObjLabel {
  std::size_t face;
  std::string_view name;
  bool is_group = false;
};

struct ObjChunk {
  struct VertexColor {
    std::size_t vertex;
    StoredColor color;
  };

  /// An `l` or a `p`.
  struct Stroke {
    bool is_line;
    /// How many of the chunk's `materials` came before it.
    std::size_t materials_before;
    std::vector<std::uint32_t> vertices{};
  };

  std::string_view text{};
  ObjCounts before{};  ///< The records of earlier chunks.

  /// For each corner, its index in each of the file's lists, or kNone. Empty for a list that is.
  std::array<std::vector<std::uint32_t>, 3> indices{};
  std::vector<VertexColor> colors{};
  std::vector<ObjLabel> materials{};
  std::vector<ObjLabel> objects{};
  std::vector<std::string_view> libraries{};
  std::vector<Stroke> strokes{};
  std::string_view first_unknown{};
};

[[nodiscard]] ObjCounts count_records(const TextFile& file, std::string_view text);
void parse_chunk(const TextFile& file, ObjChunk& chunk, ObjLists& lists);

}  // namespace partita
