#include "formats/quake/map.h"

#include <fmt/format.h>

#include <charconv>
#include <unordered_map>

#include "base/files.h"
#include "formats/quake/lexer.h"
#include "formats/quake/miptex.h"
#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

class MapParser {
 public:
  enum class Source { kMap, kEntityLump };

  MapParser(const std::filesystem::path& path, std::string_view text, Source source)
      : text_(path, text, source == Source::kMap ? "" : "entities"), source_(source) {
    // Room that is never touched costs nothing.
    constexpr std::string_view kShortestFace = "(0 0 0)(0 0 0)(0 0 0)a 0 0 0 0 0";
    if (source == Source::kMap) map_.faces = Buffer<MapFace>(text.size() / kShortestFace.size());
  }

  Map parse() && {
    while (text_.find_token()) read_entity();
    map_.faces.truncate(face_count_);
    return std::move(map_);
  }

 private:
  void read_entity() {
    if (!text_.take('{')) text_.fail_expecting("\"{\" to start an entity");
    Entity entity{.pairs = {}, .first_brush = static_cast<std::uint32_t>(map_.brushes.size()), .line = text_.line()};
    for (text_.find_token(); !text_.take('}'); text_.find_token()) {
      if (text_.peek() == '"') {
        entity.pairs.push_back(read_pair());
      } else if (source_ == Source::kMap && text_.take('{')) {
        read_brush();
        ++entity.brush_count;
      } else {
        text_.fail_expecting(fmt::format("a key in quotes{} or the \"}}\" that ends the entity of line {}",
                                         source_ == Source::kMap ? ", a brush" : "", entity.line));
      }
    }
    map_.entities.push_back(std::move(entity));
  }

  KeyValue read_pair() {
    KeyValue pair;
    pair.key = text_.quoted();
    if (text_.peek() != '"') text_.fail_expecting("a value in quotes for " + in_quotes(pair.key));
    pair.value = text_.quoted();
    if (source_ == Source::kMap) std::erase(pair.value, '\r');
    return pair;
  }

  void read_brush() {
    Brush brush{.first_face = face_count_, .line = text_.line()};
    for (text_.find_token(); text_.peek() == '('; text_.find_token()) {
      const MapFace face = read_face();
      map_.faces[face_count_++] = face;
      ++brush.face_count;
    }
    if (!text_.take('}')) {
      const std::string_view word = text_.peek_word();
      if (word.starts_with("brushDef") || word.starts_with("patchDef")) {
        text_.fail(in_quotes(word) + " is not supported; save the map in the Standard or Valve 220 format");
      }
      text_.fail_expecting(fmt::format("a face or the \"}}\" that ends the brush of line {}", brush.line));
    }
    map_.brushes.push_back(brush);
  }

  MapFace read_face() {
    MapFace face;
    face.line = text_.line();
    for (Vec3& point : face.points) {
      if (text_.peek() != '(') text_.find_token();
      point = text_.point();
    }
    face.texture = read_texture();
    if (text_.peek() == '[') {
      face.projection = Projection::kValve220;
      face.offset.x = read_axis(face.axes[0]);
      face.offset.y = read_axis(face.axes[1]);
    } else {
      face.offset = {text_.number(), text_.number()};
    }
    face.angle = text_.number();
    face.scale = {text_.number(), text_.number()};
    if (text_.peek() != '\n') read_face_ending(face);
    return face;
  }

  /// Returns the offset along the axis.
  double read_axis(Vec3& axis) {
    text_.expect('[');
    axis = {text_.number(), text_.number(), text_.number()};
    const double offset = text_.number();
    text_.expect(']');
    return offset;
  }

  void read_face_ending(MapFace& face) {
    const auto starts_number = [](char letter) { return letter == '-' || (letter >= '0' && letter <= '9'); };
    for (int flag = 0; flag < 3 && starts_number(text_.peek()); ++flag) text_.number();
    if (face.projection != Projection::kStandard || text_.peek() != '/') return;
    const std::string_view comment = text_.peek_word();
    if (comment == "//TX1") face.projection = Projection::kQuark1;
    if (comment == "//TX2") face.projection = Projection::kQuark2;
  }

  std::uint32_t read_texture() {
    if (text_.peek() == '\n') text_.fail_expecting("a texture's name");
    // Editors put a name that holds a blank in quotes.
    const std::string_view name = text_.peek() == '"' ? text_.quoted() : text_.word();
    const auto [spelling, is_new_spelling] = by_spelling_.try_emplace(name);
    if (is_new_spelling) {
      const auto [texture, is_new] = by_key_.try_emplace(texture_key(name), map_.textures.size());
      if (is_new) map_.textures.emplace_back(name);
      spelling->second = texture->second;
    }
    return spelling->second;
  }

  Lexer text_;
  Source source_;
  Map map_;
  std::uint32_t face_count_ = 0;
  std::unordered_map<std::string_view, std::uint32_t> by_spelling_;
  std::unordered_map<std::string, std::uint32_t> by_key_;
};

bool fits_between_quotes(std::string_view text) {
  char previous = 0;
  for (const char letter : text) {
    if (letter == '\0' || (letter == '"' && previous != '\\')) return false;
    previous = letter;
  }
  return true;
}

}  // namespace

Vec3 vector_of(const Entity& entity, std::string_view key) {
  std::string_view text = entity.value_of(key);
  Vec3 vector;
  for (int axis = 0; axis < 3; ++axis) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t+")));
    std::from_chars(text.data(), text.data() + text.size(), vector[axis]);
    text.remove_prefix(std::min(text.size(), text.find_first_of(" \t")));
  }
  return is_finite(vector) ? vector : Vec3{};
}

std::string_view Entity::value_of(std::string_view key) const {
  const auto last = std::find_if(pairs.rbegin(), pairs.rend(), [&](const KeyValue& pair) { return pair.key == key; });
  return last == pairs.rend() ? std::string_view() : last->value;
}

Map parse_map(const std::filesystem::path& path, Buffer<char> bytes) {
  const TextFile file(path, std::move(bytes));
  Map map = MapParser(path, file.text(), MapParser::Source::kMap).parse();
  if (map.entities.empty()) throw Error(path, "", "has no entities");
  return map;
}

Map read_map(const std::filesystem::path& path) { return parse_map(path, read_file(path)); }

std::vector<Entity> parse_entities(const std::filesystem::path& path, std::string_view lump) {
  return MapParser(path, lump, MapParser::Source::kEntityLump).parse().entities;
}

std::string format_entities(std::span<const Entity> entities) {
  std::string text;
  for (const Entity& entity : entities) {
    text += "{\n";
    for (const KeyValue& pair : entity.pairs) {
      if (!fits_between_quotes(pair.key) || !fits_between_quotes(pair.value)) {
        throw Error({}, fmt::format("entity {}", &entity - entities.data()),
                    "the key " + in_quotes(pair.key) + " or its value holds a quote or a zero byte");
      }
      fmt::format_to(std::back_inserter(text), "\"{}\" \"{}\"\n", pair.key, pair.value);
    }
    text += "}\n";
  }
  return text;
}

}  // namespace partita::quake
