// Numbers and runs of bytes in binary files.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

namespace partita {

static_assert(std::endian::native == std::endian::little, "binary files are read and written as they lie in memory");

template <class T>
T load(const void* at, bool big_endian = false) {
  std::array<char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), at, sizeof(T));
  if (big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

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
void put(std::string& lump, const auto&... fields) {
  char record[(sizeof fields + ...)];  // NOLINT(modernize-avoid-c-arrays)
  std::size_t at = 0;
  ((std::memcpy(record + at, &fields, sizeof fields), at += sizeof fields), ...);
  lump.append(record, sizeof record);
}

inline std::string_view before_zero(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

}  // namespace partita
