#include <fmt/format.h>

#include "base/files.h"
#include "formats/binary.h"
#include "formats/quake/bsp_layout.h"
#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

struct FieldReader {
  const char* at;
  bool is_wide;
  bool has_wide_bounds;
  std::size_t record_count;

  template <class T>
  T next() {
    at += sizeof(T);
    return load<T>(at - sizeof(T));
  }

  template <class... Fields>
  void plain(Fields&... fields) {
    ((fields = next<Fields>()), ...);
  }

  void index(auto&... fields) { ((fields = is_wide ? next<std::uint32_t>() : next<std::uint16_t>()), ...); }

  void child(std::int32_t& field) {
    if (is_wide) return plain(field);
    // Engines read past 32,767 nodes by taking as negative only what cannot be a node.
    const auto value = next<std::uint16_t>();
    field = value < record_count ? value : value - 0x10000;
  }

  void bounds(BspBounds& field) {
    if (has_wide_bounds) return plain(field);
    field = {next<Vector3<std::int16_t>>().as<float>(), next<Vector3<std::int16_t>>().as<float>()};
  }
};

class BspParser {
 public:
  BspParser(const std::filesystem::path& path, std::string_view file) : path_(path), file_(file) {}

  Bsp parse() && {
    bsp_.format = read_format();
    const std::string_view header = slice(file_, 0, kBspHeaderSize, path_, "header");
    std::size_t entry = 4;
    std::size_t end = kBspHeaderSize;
    for_each_lump(bsp_, [&](const char* name, auto& lump) {
      const std::size_t offset = word_at(header, entry);
      const std::string_view bytes = slice(file_, offset, word_at(header, entry + 4), path_, name);
      read_lump(name, bytes, lump);
      if (offset <= file_.size()) end = std::max(end, offset + bytes.size());
      entry += 8;
    });
    read_extensions(aligned_offset(end));
    return std::move(bsp_);
  }

 private:
  [[nodiscard]] BspFormat read_format() const {
    if (file_.starts_with(kBsp29Magic)) return BspFormat::kBsp29;
    if (file_.starts_with(kBsp2Magic) || file_.starts_with(k2psbMagic)) return BspFormat::kBsp2;
    constexpr std::array<std::array<std::string_view, 2>, 3> kOthers{
        {{std::string_view("\x1e\0\0\0", 4), "a Half-Life level"},
         {"IBSP", "a Quake 2 or Quake 3 level"},
         {"VBSP", "a Source level"}}};
    for (const auto& [magic, kind] : kOthers) {
      if (!file_.starts_with(magic)) continue;
      throw Error(path_, "", fmt::format("is {}; only Quake's BSP29, BSP2 and 2PSB can be read", kind));
    }
    throw Error(path_, "", "is not a Quake level: it does not start as BSP29, BSP2 or 2PSB do");
  }

  static void read_lump(const char* /*name*/, std::string_view bytes, std::string& text) { text = before_zero(bytes); }

  static void read_lump(const char* /*name*/, std::string_view bytes, std::vector<std::uint8_t>& lump) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
    lump.assign(first, first + bytes.size());
  }

  template <class Record>
  void read_lump(const char* name, std::string_view bytes, std::vector<Record>& records) const {
    const bool is_wide = bsp_.format == BspFormat::kBsp2;
    const bool has_wide_bounds = file_.starts_with(kBsp2Magic);
    const std::size_t size = record_size<Record>(is_wide, has_wide_bounds);
    if (bytes.size() % size != 0) {
      throw Error(path_, name, fmt::format("{} bytes are not a whole number of {}-byte records", bytes.size(), size));
    }
    records.resize(bytes.size() / size);
    FieldReader reader{bytes.data(), is_wide, has_wide_bounds, records.size()};
    for (Record& record : records) lay_out(reader, record);
  }

  void read_lump(const char* name, std::string_view bytes, std::vector<std::optional<Miptex>>& textures) {
    if (bytes.empty()) return;
    const std::uint64_t count = word_at(slice(bytes, 0, 4, path_, name), 0);
    const std::string_view offsets = slice(bytes, 4, 4 * count, path_, name);
    textures.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t offset = word_at(offsets, 4 * i);
      if (offset == kMissingTexture) continue;
      const std::string place = fmt::format("{}, record {}", name, i);
      if (offset >= bytes.size()) throw Error(path_, place, "starts past the end of the lump");
      textures[i] = read_texture(bytes.substr(offset), place);
      count_copy(textures[i]->bytes().size(), place);
    }
  }

  // Released levels hold textures whose pixels run past the end of the lump, and engines load them.
  Miptex read_texture(std::string_view bytes, const std::string& place) {
    try {
      return Miptex::parse(bytes, path_, place);
    } catch (const Error& error) {
      count_copy(bytes.size() + file_.size(), place);
      try {
        return Miptex::parse(std::string(bytes) + std::string(file_.size(), '\0'), path_, place);
      } catch (const Error&) {
        throw error;
      }
    }
  }

  void read_extensions(std::size_t start) {
    if (start > file_.size() || !file_.substr(start).starts_with(kBspxMagic)) return;
    const std::uint64_t count = word_at(slice(file_, start, 8, path_, "BSPX header"), 4);
    const std::string_view entries = slice(file_, start + 8, count * kBspxEntrySize, path_, "BSPX header");
    for (std::size_t at = 0; at < entries.size(); at += kBspxEntrySize) {
      const std::string name(before_zero(entries.substr(at, kBspxNameSize - 1)));
      const std::string place = "BSPX lump " + in_quotes(name);
      const std::string_view bytes =
          slice(file_, word_at(entries, at + kBspxNameSize), word_at(entries, at + kBspxNameSize + 4), path_, place);
      count_copy(bytes.size(), place);
      bsp_.extensions.try_emplace(name, bytes.begin(), bytes.end());
    }
  }

  // Records may share bytes, so without a limit a small file could fill the memory.
  void count_copy(std::size_t size, const std::string& place) {
    copied_ += size;
    if (copied_ > 16 * file_.size()) throw Error(path_, place, "overlaps too many others: the file is damaged");
  }

  const std::filesystem::path& path_;
  std::string_view file_;
  std::size_t copied_ = 0;
  Bsp bsp_;
};

}  // namespace

Bsp parse_bsp(const std::filesystem::path& path, std::string_view bytes, OldVisibility visibility) {
  Bsp bsp = BspParser(path, bytes).parse();
  if (visibility == OldVisibility::kDrop) {
    bsp.visibility = {};
    for (BspLeaf& leaf : bsp.leaves) leaf.visibility_offset = -1;
  }
  validate_bsp(path, bsp);
  return bsp;
}

Bsp read_bsp(const std::filesystem::path& path, OldVisibility visibility) {
  const Buffer<char> bytes = read_file(path);
  return parse_bsp(path, {bytes.data(), bytes.size()}, visibility);
}

}  // namespace partita::quake
