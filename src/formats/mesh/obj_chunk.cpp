#include "formats/mesh/obj_chunk.h"

#include "formats/mesh/faces.h"

namespace partita {
namespace {

// Points, lines, curves and hints for renderers: part of the format, but not of a mesh.
constexpr std::array kPassedOver{"s",      "l",     "p",     "vp",     "vc",         "cstype",   "deg",  "bmat",
                                 "step",   "curv",  "curv2", "surf",   "parm",       "trim",     "hole", "scrv",
                                 "sp",     "end",   "con",   "mg",     "bevel",      "c_interp", "lod",  "d_interp",
                                 "maplib", "ctech", "stech", "usemap", "shadow_obj", "trace_obj"};

ObjRecord record_named(std::string_view keyword) {
  if (is_keyword(keyword, "v")) return kObjVertex;
  if (is_keyword(keyword, "f")) return kObjFace;
  if (is_keyword(keyword, "vt")) return kObjTexcoord;
  return is_keyword(keyword, "vn") ? kObjNormal : kObjOther;
}

class ChunkParser {
 public:
  ChunkParser(const TextFile& file, ObjChunk& chunk, ObjLists& lists)
      : line_(file, chunk.text),
        chunk_(chunk),
        lists_(lists),
        seen_(chunk.before),
        totals_{lists.positions.size(), lists.texcoords.size(), lists.normals.size()} {}

  void parse() {
    for (; line_.find_word(); line_.skip_line()) {
      const std::string_view keyword = line_.word();
      const ObjRecord record = record_named(keyword);
      const std::size_t index = seen_[record];
      switch (record) {
        case kObjVertex:
          read_vertex(index);
          break;
        case kObjTexcoord:
          lists_.texcoords[index] = {line_.number<float>(), line_.has_word() ? line_.number<float>() : 0};
          break;
        case kObjNormal:
          lists_.normals[index] = line_.vector<float>();
          break;
        case kObjFace:
          read_face(index);
          break;
        case kObjOther:
          read_other(keyword);
          break;
      }
      ++seen_[record];
    }
  }

 private:
  // After x, y and z may come a weight, or a colour with or without alpha.
  void read_vertex(std::size_t index) {
    lists_.positions[index] = line_.vector();
    StoredColor extra = kNoColor;
    std::size_t count = 0;
    while (count < extra.size() && line_.has_word()) extra[count++] = line_.number();
    if (count >= 3) chunk_.colors.push_back({index, extra});
  }

  void read_face(std::size_t index) {
    std::int64_t count = 0;
    for (; line_.has_word(); ++count) {
      chunk_.indices[kObjVertex].push_back(resolve(kObjVertex, line_.integer('/')));
      read_attribute(kObjTexcoord);
      read_attribute(kObjNormal);
    }
    check_corner_count(line_, count);
    lists_.face_starts[index + 1] = static_cast<std::uint32_t>(chunk_.indices[kObjVertex].size());
  }

  void read_stroke(bool is_line) {
    ObjChunk::Stroke stroke{is_line, chunk_.materials.size()};
    while (line_.has_word()) {
      stroke.vertices.push_back(resolve(kObjVertex, line_.integer('/')));
      if (!line_.at_word_end()) line_.word();
    }
    chunk_.strokes.push_back(std::move(stroke));
  }

  // Some exporters write 0 for "none", or index a list that they then leave out.
  void read_attribute(ObjRecord list) {
    const bool given = line_.take('/') && !line_.at_word_end() && *line_.position() != '/';
    const std::int64_t number = given ? line_.integer('/') : 0;
    if (totals_[list] > 0) chunk_.indices[list].push_back(number == 0 ? kNone : resolve(list, number));
  }

  [[nodiscard]] std::uint32_t resolve(ObjRecord list, std::int64_t number) const {
    const std::size_t index = static_cast<std::size_t>(number) + (number < 0 ? seen_[list] : ~std::size_t{0});
    if (index >= totals_[list]) fail_index(list, number);
    return static_cast<std::uint32_t>(index);
  }

  [[noreturn]] void fail_index(ObjRecord list, std::int64_t number) const {
    constexpr std::array kNames{"vertex", "texture coordinate", "normal"};
    line_.fail(fmt::format("there is no {} {}: {}", kNames[list], number,
                           number < 0 ? fmt::format("the lines above have {}", seen_[list])
                                      : fmt::format("the file has {}, counted from 1", totals_[list])));
  }

  void read_other(std::string_view keyword) {
    const auto is = [&](std::string_view known) { return is_keyword(keyword, known); };
    if (is("usemtl")) {
      chunk_.materials.push_back({seen_[kObjFace], line_.name()});
    } else if (is("o") || is("g")) {
      chunk_.objects.push_back({seen_[kObjFace], line_.name(), is("g")});
    } else if (is("mtllib")) {
      if (const std::string_view name = line_.name(); !name.empty()) chunk_.libraries.push_back(name);
    } else if (lists_.keeps_strokes && (is("l") || is("p"))) {
      read_stroke(is("l"));
    } else if (chunk_.first_unknown.empty() && std::ranges::none_of(kPassedOver, is)) {
      chunk_.first_unknown = keyword;
    }
  }

  Scanner line_;
  ObjChunk& chunk_;
  ObjLists& lists_;
  ObjCounts seen_;
  std::array<std::size_t, 3> totals_;
};

}  // namespace

ObjCounts count_records(const TextFile& file, std::string_view text) {
  ObjCounts counts{};
  for (Scanner line(file, text); line.find_word(); line.skip_line()) ++counts[record_named(line.word())];
  return counts;
}

void parse_chunk(const TextFile& file, ObjChunk& chunk, ObjLists& lists) { ChunkParser(file, chunk, lists).parse(); }

}  // namespace partita
