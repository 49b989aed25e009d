#include "formats/binary.h"

#include <fmt/format.h>

#include "partita/error.h"

namespace partita {

void require_bytes(std::uint64_t whole_size, std::uint64_t offset, std::uint64_t size,
                   const std::filesystem::path& path, std::string_view place) {
  if (size > 0 && (offset > whole_size || size > whole_size - offset)) {
    throw Error(
        path, std::string(place),
        fmt::format("needs {} bytes at offset {}, but there are only {} in all: the file is cut short or damaged", size,
                    offset, whole_size));
  }
}

std::string_view slice(std::string_view whole, std::uint64_t offset, std::uint64_t size,
                       const std::filesystem::path& path, std::string_view place) {
  require_bytes(whole.size(), offset, size, path, place);
  return size == 0 ? std::string_view() : whole.substr(offset, size);
}

}  // namespace partita
