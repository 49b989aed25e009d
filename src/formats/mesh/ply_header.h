// The header of a PLY file: which elements follow, and what each of their properties means to a mesh.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/text/scanner.h"

namespace partita {

enum class PlyEncoding { kText, kLittleEndian, kBigEndian };
enum class PlyType { kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kFloat32, kFloat64 };

constexpr std::size_t size_of(PlyType type) {
  return type == PlyType::kFloat64 ? 8 : std::size_t{1} << std::min(static_cast<int>(type) / 2, 2);
}

/// Those before kIndices are single numbers.
enum class PlyRole {
  kX,
  kY,
  kZ,
  kNx,
  kNy,
  kNz,
  kU,
  kV,
  kRed,
  kGreen,
  kBlue,
  kAlpha,
  kTexture,
  kIndices,
  kTexcoords,
  kUnused
};

struct PlyProperty {
  PlyRole role = PlyRole::kUnused;
  PlyType type = PlyType::kInt8;
  std::optional<PlyType> count_type{};  ///< Of a list.
};

struct PlyElement {
  std::string name;
  std::int64_t count = 0;
  std::vector<PlyProperty> properties{};

  [[nodiscard]] const PlyProperty* find(PlyRole role) const {
    const auto found = std::ranges::find(properties, role, &PlyProperty::role);
    return found == properties.end() ? nullptr : &*found;
  }
};

struct PlyHeader {
  PlyEncoding encoding = PlyEncoding::kText;
  std::vector<PlyElement> elements;
  std::size_t vertex_count = 0;
  std::vector<std::string> textures;
};

/// Leaves `text` just after the word "end_header".
[[nodiscard]] PlyHeader read_ply_header(Scanner& text);

}  // namespace partita
