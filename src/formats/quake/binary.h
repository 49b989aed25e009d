// What Quake's binary files have in common.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "formats/mesh/binary.h"

namespace partita::quake {

/// The `size` bytes at `offset`. If `whole` ends sooner, throws an `Error` with `path` and `place`.
[[nodiscard]] std::string_view slice(std::string_view whole, std::uint64_t offset, std::uint64_t size,
                                     const std::filesystem::path& path, std::string_view place);

inline std::uint32_t word_at(std::string_view bytes, std::size_t offset) { return load<std::uint32_t>(&bytes[offset]); }

inline void set_word(std::string& bytes, std::size_t offset, std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  std::memcpy(&bytes[offset], &word, sizeof word);
}

inline std::string_view before_zero(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

}  // namespace partita::quake
