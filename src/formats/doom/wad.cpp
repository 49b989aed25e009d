#include "formats/doom/wad.h"

#include <fmt/format.h>

#include <limits>
#include <map>

#include "base/files.h"
#include "formats/binary.h"
#include "formats/doom/fields.h"
#include "formats/text/scanner.h"

namespace partita::doom {
namespace {

constexpr std::size_t kWadHeaderSize = 12;
constexpr std::size_t kEntrySize = 16;

void emit_wad(const Wad& wad, const std::function<void(std::string_view)>& emit) {
  std::string directory;
  std::vector<std::string_view> runs;
  std::map<std::pair<const char*, std::size_t>, std::size_t> offsets;
  std::size_t end = kWadHeaderSize;
  for (const Lump& lump : wad.lumps) {
    const auto [known, is_new] = offsets.try_emplace({lump.bytes.data(), lump.bytes.size()}, end);
    const std::size_t offset = lump.bytes.empty() ? end : known->second;
    if (is_new && !lump.bytes.empty()) {
      runs.push_back(lump.bytes);
      end += lump.bytes.size();
    }
    put(directory, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(lump.bytes.size()));
    put_name(directory, lump.name);
  }
  if (end + directory.size() > std::numeric_limits<std::int32_t>::max()) {
    throw Error(wad.path, "", "the result would pass 2 GiB, which is all that a WAD can hold");
  }
  std::string header = wad.is_iwad ? "IWAD" : "PWAD";
  put(header, static_cast<std::uint32_t>(wad.lumps.size()), static_cast<std::uint32_t>(end));
  emit(header);
  for (const std::string_view run : runs) emit(run);
  emit(directory);
}

}  // namespace

Lump make_lump(std::string name, std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {std::move(name), *owner, owner};
}

const Lump* Wad::find(std::string_view name) const {
  const auto last = std::find_if(lumps.rbegin(), lumps.rend(), [&](const Lump& l) { return same_name(l.name, name); });
  return last == lumps.rend() ? nullptr : &*last;
}

Wad parse_wad(std::string_view bytes, const std::filesystem::path& path) {
  if (bytes.starts_with("PK")) throw Error(path, "", "this is a ZIP archive (PK3); give the WAD of a map inside it");
  if (bytes.starts_with("WAD2") || bytes.starts_with("WAD3")) {
    throw Error(path, "", "this is a WAD of Quake or Half-Life textures, not a Doom WAD");
  }
  if (!is_wad(bytes)) throw Error(path, "", "this is not a Doom WAD: it starts with neither IWAD nor PWAD");
  FieldReader header(slice(bytes, 4, kWadHeaderSize - 4, path, "header"));
  const std::size_t count = header.index(true);
  FieldReader directory(slice(bytes, header.index(true), count * kEntrySize, path, "directory"));

  Wad wad{.path = path, .is_iwad = bytes[0] == 'I'};
  wad.lumps.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t offset = directory.index(true);
    const std::size_t size = directory.index(true);
    const std::string_view name = directory.name();
    if (offset + size > bytes.size()) {
      require_bytes(bytes.size(), offset, size, path, fmt::format("lump {} {}", i, in_quotes(name)));
    }
    wad.lumps.push_back({std::string(name), size == 0 ? std::string_view() : bytes.substr(offset, size)});
  }
  return wad;
}

Wad read_wad(const std::filesystem::path& path) {
  const auto file = std::make_shared<const Buffer<char>>(read_file(path));
  Wad wad = parse_wad({file->data(), file->size()}, path);
  for (Lump& lump : wad.lumps) lump.owner = file;
  return wad;
}

void write_wad(const Wad& wad, const std::filesystem::path& path) {
  OutputFile file(path);
  // A game has thousands of small lumps, and the stream would make a system call for each.
  constexpr std::size_t kBatchSize = std::size_t{64} << 10;
  std::string batch;
  batch.reserve(kBatchSize);
  emit_wad(wad, [&](std::string_view bytes) {
    const bool is_small = bytes.size() < kBatchSize / 4;
    if (!is_small || batch.size() + bytes.size() > kBatchSize) {
      file.write(batch);
      batch.clear();
    }
    if (!is_small) return file.write(bytes);
    batch += bytes;
  });
  file.write(batch);
  file.commit();
}

std::string wad_bytes(const Wad& wad) {
  std::string all;
  emit_wad(wad, [&](std::string_view bytes) { all += bytes; });
  return all;
}

}  // namespace partita::doom
