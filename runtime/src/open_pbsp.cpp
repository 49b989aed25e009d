#include <algorithm>
#include <bit>
#include <cstring>

#include "partita/runtime/pbsp.h"

namespace partita {
namespace {

static_assert(std::endian::native == std::endian::little, "a .pbsp is used in place, and is little-endian");

template <class Record>
std::span<const Record> as_records(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const Record*>(bytes.data()), bytes.size() / sizeof(Record)};
}

PbspFault read_table(std::span<const std::byte> bytes, std::span<const PbspSection>& table) {
  if (bytes.size() < kPbspMagic.size() || std::memcmp(bytes.data(), kPbspMagic.data(), kPbspMagic.size()) != 0) {
    return {"this is not a .pbsp file"};
  }
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % 8 != 0) return {"the bytes do not start at a multiple of 8"};
  if (bytes.size() < sizeof(PbspHeader)) return {"the file is cut short", "", bytes.size()};

  const PbspHeader& header = as_records<PbspHeader>(bytes)[0];
  if (header.version != kPbspVersion) {
    return {"the format version is unknown to this partita", "", offsetof(PbspHeader, version)};
  }
  if (header.file_size > bytes.size()) return {"the file is cut short", "", bytes.size()};
  if (header.file_size < bytes.size()) return {"the file goes on past its stated end", "", header.file_size};

  table = as_records<PbspSection>(bytes.subspan(sizeof header));
  if (header.section_count > table.size()) {
    return {"the section table is larger than the file", "", offsetof(PbspHeader, section_count)};
  }
  table = table.first(static_cast<std::size_t>(header.section_count));
  if (pbsp_checksum(std::as_bytes(table)) != header.table_checksum) {
    return {"the section table is damaged: its checksum is wrong", "", sizeof header};
  }
  // Unknown sections too, because saving the tree copies them.
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const std::uint64_t place = sizeof header + i * sizeof(PbspSection);
    if (table[i].offset > bytes.size() || table[i].size > bytes.size() - table[i].offset) {
      return {"a section lies outside the file", "", place};
    }
    total += table[i].size;
    if (total > bytes.size()) return {"sections overlap", "", place};
  }
  return {};
}

template <class Record>
PbspFault read_section(std::span<const std::byte> bytes, std::span<const PbspSection> table, const char* name,
                       std::span<const Record>& records) {
  PbspSection wanted;
  std::ranges::copy(std::string_view(name), wanted.name.begin());
  const auto section = std::ranges::find(table, wanted.name, &PbspSection::name);
  if (section == table.end()) return {};

  if (section->offset % kPbspAlignment != 0) return {"it is not aligned", name};
  if (section->size % sizeof(Record) != 0) return {"it ends inside a record", name, section->size / sizeof(Record)};
  const auto content =
      bytes.subspan(static_cast<std::size_t>(section->offset), static_cast<std::size_t>(section->size));
  if (pbsp_checksum(content) != section->checksum) return {"it is damaged: its checksum is wrong", name};
  records = as_records<Record>(content);
  return {};
}

bool is_index_section(std::string_view name) {
  return name == "idxinfo" || name == "voxels" || name == "forks" || name == "sides" || name == "screens" ||
         name == "voxscrn" || name == "starts";
}

}  // namespace

PbspFault open_pbsp(std::span<const std::byte> bytes, TreeView& tree) noexcept {
  tree = {};
  std::span<const PbspSection> table;
  if (const PbspFault fault = read_table(bytes, table)) return fault;

  std::span<const TreeInfo> info;
  PbspFault fault = read_section(bytes, table, kInfoSection.data(), info);
  if (fault) return fault;
  if (info.size() != 1) return {"it is missing", kInfoSection.data()};

  // An index only saves time, so one that cannot be understood is no fault.
  std::span<const std::uint32_t> index_words;
  fault = read_section(bytes, table, "idxinfo", index_words);
  const bool skips_index = !index_words.empty() && index_words[0] != kIndexRevision;

  TreeView opened;
  opened.info = info[0];
  opened.file = bytes;
  for_each_array(opened, [&](const char* name, auto& records) {
    if (!fault && !(skips_index && is_index_section(name))) fault = read_section(bytes, table, name, records);
  });
  if (!fault) fault = check_structure(opened);
  if (!fault) tree = opened;
  return fault;
}

std::span<const PbspSection> sections_of(const TreeView& tree) noexcept {
  if (tree.file.empty()) return {};
  const auto count = static_cast<std::size_t>(as_records<PbspHeader>(tree.file)[0].section_count);
  return as_records<PbspSection>(tree.file.subspan(sizeof(PbspHeader))).first(count);
}

}  // namespace partita
