#include <limits>

#include "base/files.h"
#include "formats/binary.h"
#include "formats/mesh/codecs.h"
#include "formats/mesh/faces.h"
#include "formats/mesh/ply_header.h"
#include "formats/mesh/srgb.h"
#include "partita/error.h"

namespace partita {
namespace {

// One row to a line.
class TextRows {
 public:
  explicit TextRows(Scanner text) : text_(text) {}

  void start_row() {
    text_.skip_line();
    text_.find_word();
  }
  double number(PlyType /*type*/) { return text_.number(); }
  std::int64_t integer(PlyType /*type*/) { return text_.integer(); }
  void skip(PlyType /*type*/) {
    if (text_.word().empty()) text_.fail_expecting("a number");
  }
  void finish() {
    text_.skip_line();
    if (text_.find_word()) fail("the file goes on after the elements that its header counts");
  }

  static std::size_t least_size(PlyType /*type*/) { return 2; }
  [[nodiscard]] std::size_t bytes_left() const { return text_.bytes_left(); }
  [[noreturn]] void fail(std::string cause) const { text_.fail(std::move(cause)); }

 private:
  Scanner text_;
};

class BinaryRows {
 public:
  BinaryRows(const std::filesystem::path& path, std::string_view bytes, std::size_t start, bool big_endian)
      : path_(path), bytes_(bytes), at_(start), big_endian_(big_endian) {}

  void start_row() {}
  double number(PlyType type) {
    const char* at = skip(type);
    switch (type) {
      case PlyType::kInt8:
        return load<std::int8_t>(at);
      case PlyType::kUint8:
        return load<std::uint8_t>(at);
      case PlyType::kInt16:
        return load<std::int16_t>(at, big_endian_);
      case PlyType::kUint16:
        return load<std::uint16_t>(at, big_endian_);
      case PlyType::kInt32:
        return load<std::int32_t>(at, big_endian_);
      case PlyType::kUint32:
        return load<std::uint32_t>(at, big_endian_);
      case PlyType::kFloat32:
        return finite(load<float>(at, big_endian_));
      default:
        return finite(load<double>(at, big_endian_));
    }
  }
  std::int64_t integer(PlyType type) { return static_cast<std::int64_t>(std::clamp(number(type), -1e18, 1e18)); }
  const char* skip(PlyType type) {
    if (bytes_left() < size_of(type)) fail("the file is cut off");
    return &bytes_[std::exchange(at_, at_ + size_of(type))];
  }
  void finish() {}

  static std::size_t least_size(PlyType type) { return size_of(type); }
  [[nodiscard]] std::size_t bytes_left() const { return bytes_.size() - at_; }
  [[noreturn]] void fail(std::string cause) const { throw Error(path_, fmt::format("byte {}", at_), std::move(cause)); }

 private:
  [[nodiscard]] double finite(double value) const {
    if (!std::isfinite(value)) fail(fmt::format("{} is not a finite number", value));
    return value;
  }

  const std::filesystem::path& path_;
  std::string_view bytes_;
  std::size_t at_;
  bool big_endian_;
};

template <class Rows>
class BodyReader {
 public:
  BodyReader(const PlyHeader& header, Rows rows) : header_(header), rows_(rows) {}

  Mesh read() {
    for (const PlyElement& element : header_.elements) {
      if (!element.properties.empty()) read_element(element);
    }
    rows_.finish();

    mesh_.normals = for_each_corner(normals_, mesh_.corners);
    if (mesh_.texcoords.empty()) mesh_.texcoords = for_each_corner(texcoords_, mesh_.corners);
    if (!mesh_.texcoords.empty()) mesh_.texcoords.resize(mesh_.corners.size());
    mesh_.colors = for_each_corner(from_srgb(vertex_colors_), mesh_.corners);
    if (!face_colors_.empty()) face_colors_.resize(mesh_.face_count(), kNoColor);
    if (mesh_.colors.empty()) color_faces(mesh_, from_srgb(face_colors_));
    for (const std::string& texture : header_.textures) {
      const std::size_t number = mesh_.materials.size() + 1;
      mesh_.materials.push_back(
          {.name = number == 1 ? "texture" : fmt::format("texture {}", number), .texture = texture});
    }
    return std::move(mesh_);
  }

 private:
  void read_element(const PlyElement& element) {
    std::size_t least_size = 0;
    for (const PlyProperty& each : element.properties)
      least_size += Rows::least_size(each.count_type.value_or(each.type));
    check_count(rows_, element.count, least_size, in_quotes(element.name) + " elements");

    const bool is_vertex = element.name == "vertex";
    const bool is_face = element.name == "face";
    const bool is_strips = element.name == "tristrips";
    const bool has_normal = element.find(PlyRole::kNx) != nullptr;
    const bool has_texcoord = element.find(PlyRole::kU) != nullptr;
    const bool has_color = element.find(PlyRole::kRed) != nullptr;
    if (is_vertex) mesh_.positions.reserve(header_.vertex_count);
    values_.fill(0);
    for (std::int64_t i = 0; i < element.count; ++i) {
      read_row(element);
      if (is_vertex) mesh_.positions.push_back({value(PlyRole::kX), value(PlyRole::kY), value(PlyRole::kZ)});
      if (has_normal) normals_.push_back({small(PlyRole::kNx), small(PlyRole::kNy), small(PlyRole::kNz)});
      if (has_texcoord) texcoords_.push_back({small(PlyRole::kU), small(PlyRole::kV)});
      if (has_color && is_vertex) vertex_colors_.push_back(color(element));
      if (is_face) add_face();
      if (is_strips) add_strips();
      if (has_color && !is_vertex) face_colors_.resize(mesh_.face_count(), color(element));
      if (!header_.textures.empty() && !is_vertex) mesh_.face_materials.resize(mesh_.face_count(), texture());
    }
  }

  void read_row(const PlyElement& element) {
    rows_.start_row();
    indices_.clear();
    corner_texcoords_.clear();
    for (const PlyProperty& property : element.properties) {
      const std::int64_t count = property.count_type ? rows_.integer(*property.count_type) : 1;
      if (count < 0) rows_.fail("a list has a negative length");
      for (std::int64_t i = 0; i < count; ++i) {
        switch (property.role) {
          case PlyRole::kUnused:
            rows_.skip(property.type);
            break;
          case PlyRole::kIndices:
            indices_.push_back(rows_.integer(property.type));
            break;
          case PlyRole::kTexcoords:
            corner_texcoords_.push_back(as_float(rows_.number(property.type)));
            break;
          default:
            values_[static_cast<std::size_t>(property.role)] = rows_.number(property.type);
        }
      }
    }
  }

  void add_corner(std::int64_t index) { mesh_.corners.push_back(checked_index(rows_, index, header_.vertex_count)); }

  void add_face() {
    if (indices_.size() < 3) return;
    check_corner_count(rows_, std::ssize(indices_));
    if (corner_texcoords_.size() == 2 * indices_.size()) {
      mesh_.texcoords.resize(mesh_.corners.size());
      for (std::size_t i = 0; i < corner_texcoords_.size(); i += 2) {
        mesh_.texcoords.push_back({corner_texcoords_[i], corner_texcoords_[i + 1]});
      }
    }
    for (const std::int64_t index : indices_) add_corner(index);
    mesh_.end_face();
  }

  // An index of -1 ends a strip. A repeated one joins two strips, or turns a corner.
  void add_strips() {
    std::size_t run = 0;
    for (std::size_t i = 0; i < indices_.size(); ++i) {
      run = indices_[i] == -1 ? 0 : run + 1;
      if (run < 3) continue;
      if (indices_[i] == indices_[i - 1] || indices_[i] == indices_[i - 2] || indices_[i - 1] == indices_[i - 2])
        continue;
      for (const std::size_t at : {i - 1 - run % 2, i - 2 + run % 2, i}) add_corner(indices_[at]);
      mesh_.end_face();
    }
  }

  [[nodiscard]] double value(PlyRole role) const { return values_[static_cast<std::size_t>(role)]; }
  [[nodiscard]] float small(PlyRole role) const { return as_float(value(role)); }

  // MeshLab gives -1 to a face that has none.
  [[nodiscard]] std::uint32_t texture() const {
    const double number = value(PlyRole::kTexture);
    return number >= 0 && number < static_cast<double>(header_.textures.size()) ? static_cast<std::uint32_t>(number)
                                                                                : kNone;
  }

  [[nodiscard]] float as_float(double number) const {
    if (std::abs(number) > std::numeric_limits<float>::max()) rows_.fail(fmt::format("{} is too large", number));
    return static_cast<float>(number);
  }

  // Whole numbers are brought to 0..1 here. Fractions may run to 1 or to 255.
  [[nodiscard]] StoredColor color(const PlyElement& element) const {
    StoredColor result = kNoColor;
    for (const PlyProperty& property : element.properties) {
      if (property.role < PlyRole::kRed || property.role > PlyRole::kAlpha) continue;
      double& channel = result[static_cast<std::size_t>(property.role) - static_cast<std::size_t>(PlyRole::kRed)];
      channel = value(property.role);
      if (property.type < PlyType::kFloat32) {
        channel = std::min(1.0, channel / (property.type == PlyType::kUint16 ? 65535 : 255));
      }
    }
    return result;
  }

  const PlyHeader& header_;
  Rows rows_;
  Mesh mesh_;
  std::vector<Vec3f> normals_;
  std::vector<Vec2f> texcoords_;
  std::vector<StoredColor> vertex_colors_;
  std::vector<StoredColor> face_colors_;

  // The row just read.
  std::array<double, static_cast<std::size_t>(PlyRole::kIndices)> values_{};
  std::vector<std::int64_t> indices_;
  std::vector<float> corner_texcoords_;
};

// Where the data starts: after the line "end_header" and exactly one line ending. 0 if there is no such line.
std::size_t find_body(std::string_view bytes) {
  constexpr std::string_view kEnd = "end_header";
  std::size_t at = 0;
  do {
    at = bytes.find(kEnd, at + 1);
    if (at == std::string_view::npos) return 0;
  } while (bytes[at - 1] != '\n' && bytes[at - 1] != '\r');
  const bool bare_returns = bytes[at - 1] == '\r';
  at = std::min(bytes.size(), bytes.find_first_not_of(" \t", at + kEnd.size()));
  return std::min(bytes.size(), at + (!bare_returns && bytes.substr(at, 2) == "\r\n" ? 2 : 1));
}

}  // namespace

Mesh read_ply(const std::filesystem::path& path, const Context& /*context*/) {
  Buffer<char> bytes = read_file(path);
  const std::string_view view(bytes.data(), bytes.size());
  if (const std::size_t body = find_body(view); body > 0) {
    Buffer<char> start(body);
    std::copy_n(view.begin(), body, start.begin());
    const TextFile file(path, std::move(start));
    Scanner text(file);
    if (const PlyHeader header = read_ply_header(text); header.encoding != PlyEncoding::kText) {
      return BodyReader(header, BinaryRows(path, view, body, header.encoding == PlyEncoding::kBigEndian)).read();
    }
  }
  const TextFile file(path, std::move(bytes));
  Scanner text(file);
  const PlyHeader header = read_ply_header(text);
  return BodyReader(header, TextRows(text)).read();
}

}  // namespace partita
