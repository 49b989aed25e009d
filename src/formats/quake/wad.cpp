#include "formats/quake/wad.h"

#include "base/files.h"
#include "formats/quake/binary.h"
#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

struct WadEntry {
  static constexpr std::size_t kSize = 32;

  std::string_view record;

  [[nodiscard]] std::uint32_t offset() const { return word_at(record, 0); }
  [[nodiscard]] std::uint32_t size() const { return word_at(record, 4); }
  [[nodiscard]] bool is_texture() const { return record[12] == 'D'; }
  [[nodiscard]] bool is_compressed() const { return record[13] != 0; }
  [[nodiscard]] std::string_view name() const { return before_zero(record.substr(16)); }
};

}  // namespace

Wad::Wad(const std::filesystem::path& path) : Wad(path, read_file(path)) {}

Wad::Wad(std::filesystem::path path, Buffer<char> bytes) : path_(std::move(path)), bytes_(std::move(bytes)) {
  const std::string_view file(bytes_.data(), bytes_.size());
  if (file.starts_with("WAD3")) throw Error(path_, "", "is a Half-Life WAD3 file; convert it to Quake's WAD2");
  if (!file.starts_with("WAD2")) throw Error(path_, "", "is not a Quake texture file: it does not start with WAD2");
  const std::string_view header = slice(file, 0, 12, path_, "header");
  const std::string_view directory =
      slice(file, word_at(header, 8), std::uint64_t{word_at(header, 4)} * WadEntry::kSize, path_, "directory");
  for (std::size_t at = 0; at < directory.size(); at += WadEntry::kSize) {
    const WadEntry entry{directory.substr(at, WadEntry::kSize)};
    if (entry.is_texture() && entries_.try_emplace(texture_key(entry.name()), entry.record).second) {
      names_.emplace_back(entry.name());
    }
  }
}

std::optional<Miptex> Wad::find(std::string_view name) const {
  auto found = entries_.find(texture_key(name));
  if (found == entries_.end()) found = entries_.find(texture_key(name.substr(0, Miptex::kLongestName)));
  if (found == entries_.end()) return std::nullopt;

  const WadEntry entry{found->second};
  const std::string place = "texture " + in_quotes(entry.name());
  if (entry.is_compressed()) throw Error(path_, place, "is compressed, which Quake does not support");
  const std::string_view stored = slice({bytes_.data(), bytes_.size()}, entry.offset(), entry.size(), path_, place);
  Miptex texture = Miptex::parse(stored, path_, place);
  if (texture.pixels().empty()) throw Error(path_, place, "has no pixels");
  if (texture.name() != entry.name()) texture.rename(entry.name());
  return texture;
}

}  // namespace partita::quake
