// What Quake's binary files have in common.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "formats/mesh/binary.h"

namespace partita::quake {

/// Throws an `Error` with `path` and `place` unless `size` bytes at `offset` lie within `whole_size`.
void require_bytes(std::uint64_t whole_size, std::uint64_t offset, std::uint64_t size,
                   const std::filesystem::path& path, std::string_view place);

/// The `size` bytes at `offset`. If `whole` ends sooner, throws an `Error` with `path` and `place`.
[[nodiscard]] std::string_view slice(std::string_view whole, std::uint64_t offset, std::uint64_t size,
                                     const std::filesystem::path& path, std::string_view place);

inline std::uint32_t word_at(std::string_view bytes, std::size_t offset) { return load<std::uint32_t>(&bytes[offset]); }

inline void set_word(std::string& bytes, std::size_t offset, std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  std::memcpy(&bytes[offset], &word, sizeof word);
}

/// Each as it lies in memory, with no padding between them.
void append_fields(std::vector<std::uint8_t>& lump, const auto&... fields) {
  std::size_t at = lump.size();
  lump.resize(at + (sizeof fields + ...));
  ((std::memcpy(&lump[at], &fields, sizeof fields), at += sizeof fields), ...);
}

inline std::string_view before_zero(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

}  // namespace partita::quake
