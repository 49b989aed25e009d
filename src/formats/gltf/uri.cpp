#include "formats/gltf/uri.h"

#include <fmt/format.h>

#include <charconv>

#include "formats/gltf/tinygltf.h"

namespace partita {

std::string percent_decoded(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = uri.data() + i + 1;
    const bool is_escape =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : uri[i];
    if (is_escape) i += 2;
  }
  return path;
}

std::string percent_encoded(std::string_view path) {
  constexpr std::string_view kPlain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  std::string uri;
  for (const char letter : path) {
    const bool is_plain = kPlain.find(letter) != std::string_view::npos;
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return uri;
}

std::string to_data_uri(std::string_view media_type, std::span<const unsigned char> bytes) {
  return fmt::format("data:{};base64,{}", media_type,
                     tinygltf::base64_encode(bytes.data(), static_cast<unsigned>(bytes.size())));
}

std::optional<Bytes> from_data_uri(std::string_view uri) {
  const std::size_t data = uri.find(";base64,");
  if (data == std::string_view::npos) return std::nullopt;
  // The library knows only a few media types.
  const std::string untyped = "data:application/octet-stream" + std::string(uri.substr(data));
  Bytes bytes;
  std::string media_type;
  if (!tinygltf::DecodeDataURI(&bytes, media_type, untyped, 0, false)) return std::nullopt;
  return bytes;
}

}  // namespace partita
