#include "formats/quake/wad.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>

#include "formats/binary.h"
#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

/// The magic, the number of records, and the offset of the first.
constexpr std::size_t kWadHeaderSize = 12;
/// An offset, two sizes, a type, a kind of compression, two spare bytes, and a name.
constexpr std::size_t kWadRecordSize = 32;

}  // namespace

Wad::Wad(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (!error) {
    stream_ = std::make_unique<std::ifstream>(path_, std::ios::binary);
    if (!*stream_) error.assign(errno != 0 ? errno : EIO, std::generic_category());
  }
  if (error) throw Error(path_, "", "cannot be read: " + error.message());
  read_directory();
}

Wad::Wad(std::filesystem::path path, const Buffer<char>& bytes)
    : path_(std::move(path)),
      stream_(std::make_unique<std::istringstream>(std::string(std::string_view(bytes.data(), bytes.size())))),
      size_(bytes.size()) {
  read_directory();
}

void Wad::read_directory() {
  const std::string magic = read(0, std::min<std::uint64_t>(size_, 4), "header");
  if (magic == "WAD3") throw Error(path_, "", "is a Half-Life WAD3 file; convert it to Quake's WAD2");
  if (magic != "WAD2") throw Error(path_, "", "is not a Quake texture file: it does not start with WAD2");
  const std::string header = read(0, kWadHeaderSize, "header");
  const std::string directory =
      read(word_at(header, 8), std::uint64_t{word_at(header, 4)} * kWadRecordSize, "directory");
  entries_.reserve(directory.size() / kWadRecordSize);
  for (std::size_t at = 0; at < directory.size(); at += kWadRecordSize) {
    const std::string_view record = std::string_view(directory).substr(at, kWadRecordSize);
    // The qlumpy that id released gives textures the type before that of the game's own.
    if (record[12] != 'D' && record[12] != 'C') continue;
    const std::string_view name = before_zero(record.substr(16));
    const auto [place, is_new] = entries_.try_emplace(texture_key(name));
    Entry& entry = place->second;
    if (is_new) {
      entry.name = static_cast<std::uint32_t>(names_.size());
      names_.emplace_back(name);
    }
    entry.offset = word_at(record, 0);
    entry.size = word_at(record, 4);
    entry.is_compressed = record[13] != 0;
  }
}

std::string Wad::read(std::uint64_t offset, std::uint64_t size, std::string_view place) const {
  require_bytes(size_, offset, size, path_, place);
  std::string bytes(size, '\0');
  if (size == 0) return bytes;
  stream_->clear();
  if (!stream_->seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error(path_, std::string(place), "cannot be read");
  }
  return bytes;
}

const Wad::Entry* Wad::entry_of(std::string_view name) const {
  auto found = entries_.find(texture_key(name));
  if (found == entries_.end()) found = entries_.find(texture_key(name.substr(0, Miptex::kLongestName)));
  return found == entries_.end() ? nullptr : &found->second;
}

std::optional<Miptex> Wad::find(std::string_view name) const {
  const Entry* entry = entry_of(name);
  if (entry == nullptr) return std::nullopt;

  const std::string& listed_name = names_[entry->name];
  const std::string place = "texture " + in_quotes(listed_name);
  if (entry->is_compressed) throw Error(path_, place, "is compressed, which Quake does not support");
  Miptex texture = Miptex::parse(read(entry->offset, entry->size, place), path_, place);
  if (texture.pixels().empty()) throw Error(path_, place, "has no pixels");
  // id's tools list every name in upper case, and engines go by the header.
  if (texture_key(texture.name()) != texture_key(listed_name)) texture.rename(listed_name);
  return texture;
}

std::string format_wad(std::span<const Miptex> textures) {
  std::string file = "WAD2";
  file.resize(kWadHeaderSize);
  std::string directory;
  for (const Miptex& texture : textures) {
    std::string record(kWadRecordSize, '\0');
    set_word(record, 0, file.size());
    set_word(record, 4, texture.bytes().size());
    set_word(record, 8, texture.bytes().size());
    record[12] = 'D';
    texture.name().copy(&record[16], 16);
    directory += record;
    file += texture.bytes();
  }
  set_word(file, 4, textures.size());
  set_word(file, 8, file.size());
  return file + directory;
}

}  // namespace partita::quake
