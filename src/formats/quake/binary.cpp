#include "formats/quake/binary.h"

#include <fmt/format.h>

#include "partita/error.h"

namespace partita::quake {

std::string_view slice(std::string_view whole, std::uint64_t offset, std::uint64_t size,
                       const std::filesystem::path& path, std::string_view place) {
  if (size == 0) return {};
  if (offset > whole.size() || size > whole.size() - offset) {
    throw Error(path, std::string(place),
                fmt::format("needs {} bytes at offset {}, but only {} are there: the file is cut short or damaged",
                            size, offset, whole.size()));
  }
  return whole.substr(offset, size);
}

}  // namespace partita::quake
