#include "formats/mesh/ply_header.h"

#include <fmt/format.h>

#include <array>

namespace partita {
namespace {

// Each row holds the spellings of the enumerator of its number.
using Spellings = std::array<std::string_view, 4>;

constexpr std::array<Spellings, 3> kEncodings{{{"ascii"}, {"binary_little_endian"}, {"binary_big_endian"}}};

constexpr std::array<Spellings, 8> kTypes{{
    {"char", "int8"},
    {"uchar", "uint8"},
    {"short", "int16"},
    {"ushort", "uint16"},
    {"int", "int32"},
    {"uint", "uint32"},
    {"float", "float32"},
    {"double", "float64"},
}};

constexpr std::array<Spellings, static_cast<std::size_t>(PlyRole::kUnused)> kRoles{{
    {"x"},
    {"y"},
    {"z"},
    {"nx", "normal_x"},
    {"ny", "normal_y"},
    {"nz", "normal_z"},
    {"s", "u", "texture_s", "texture_u"},
    {"t", "v", "texture_t", "texture_v"},
    {"red", "r", "diffuse_red"},
    {"green", "g", "diffuse_green"},
    {"blue", "b", "diffuse_blue"},
    {"alpha", "a", "diffuse_alpha"},
    {"texnumber"},
    {"vertex_indices", "vertex_index"},
    {"texcoord"},
}};

std::size_t row_of(std::string_view word, std::span<const Spellings> rows) {
  const auto matches = [&](std::string_view spelling) { return !word.empty() && is_keyword(word, spelling); };
  const auto row =
      std::ranges::find_if(rows, [&](const Spellings& each) { return std::ranges::any_of(each, matches); });
  return static_cast<std::size_t>(row - rows.begin());
}

template <class Enum>
Enum read_choice(Scanner& text, std::span<const Spellings> rows, std::string_view expected) {
  const std::size_t row = row_of(text.peek_word(), rows);
  if (row == rows.size()) text.fail_expecting(expected);
  text.word();
  return static_cast<Enum>(row);
}

PlyProperty read_property(Scanner& text, const PlyElement& element) {
  const auto read_type = [&] { return read_choice<PlyType>(text, kTypes, "a type such as float or uchar"); };
  PlyProperty property;
  if (text.take_word("list")) property.count_type = read_type();
  property.type = read_type();
  const auto role = static_cast<PlyRole>(row_of(text.word(), kRoles));
  const bool is_used = element.name == "vertex" ? role < PlyRole::kIndices
                                                : (element.name == "face" || element.name == "tristrips") &&
                                                      role >= PlyRole::kRed && role != PlyRole::kUnused;
  if (is_used && property.count_type.has_value() == (role >= PlyRole::kIndices) && element.find(role) == nullptr) {
    property.role = role;
  }
  return property;
}

PlyElement read_element(Scanner& text) {
  PlyElement element{std::string(text.word()), text.integer()};
  for (const std::string_view known : {"vertex", "face", "tristrips"}) {
    if (is_keyword(element.name, known)) element.name = known;
  }
  return element;
}

void check_elements(const Scanner& text, PlyHeader& header) {
  std::erase_if(header.elements, [](const PlyElement& element) { return element.count == 0; });
  for (const PlyElement& element : header.elements) {
    const auto has = [&](PlyRole role) { return element.find(role) != nullptr; };
    if (element.name == "vertex") {
      if (header.vertex_count > 0) text.fail("the header has two vertex elements");
      if (!has(PlyRole::kX) || !has(PlyRole::kY) || !has(PlyRole::kZ)) text.fail("the vertices lack x, y or z");
      header.vertex_count = static_cast<std::size_t>(element.count);
    } else if ((element.name == "face" || element.name == "tristrips") && !has(PlyRole::kIndices)) {
      text.fail("the faces have no list called vertex_indices");
    }
  }
}

}  // namespace

PlyHeader read_ply_header(Scanner& text) {
  text.find_word();
  if (!is_keyword(text.peek_word(), "ply")) text.fail_expecting(R"("ply")");
  PlyHeader header;
  while (true) {
    text.skip_line();
    if (!text.find_word()) text.fail_expecting(R"("end_header")");
    const std::string_view keyword = text.word();
    if (is_keyword(keyword, "end_header")) break;
    if (is_keyword(keyword, "format")) {
      header.encoding = read_choice<PlyEncoding>(text, kEncodings, "ascii, binary_little_endian or binary_big_endian");
    } else if (is_keyword(keyword, "element")) {
      header.elements.push_back(read_element(text));
    } else if (is_keyword(keyword, "property")) {
      if (header.elements.empty()) text.fail("a property comes before any element");
      header.elements.back().properties.push_back(read_property(text, header.elements.back()));
    } else if (is_keyword(keyword, "comment") && is_keyword(text.word(), "texturefile")) {
      header.textures.emplace_back(text.name());
    }
  }
  check_elements(text, header);
  return header;
}

}  // namespace partita
