#include "partita/error.h"

#include <fmt/format.h>

#include "base/paths.h"

namespace partita {

std::string located_message(const std::filesystem::path& file, std::string_view place, std::string_view cause) {
  const std::string name = to_utf8(file);
  std::string line;
  for (const std::string_view part : {std::string_view(name), place, cause}) {
    if (!line.empty() && !part.empty()) line += ": ";
    for (const char letter : part) {
      const auto byte = static_cast<unsigned char>(letter);
      if (byte < 0x20 || byte == 0x7f) {
        line += fmt::format("\\x{:02x}", byte);
      } else {
        line += letter;
      }
    }
  }
  return line;
}

Error::Error(const std::filesystem::path& file, std::string place, std::string cause)
    : std::runtime_error(located_message(file, place, cause)),
      file_(file),
      place_(std::move(place)),
      cause_(std::move(cause)) {}

}  // namespace partita
