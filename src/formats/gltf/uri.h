// The URIs by which glTF names its buffers and images.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace partita {

using Bytes = std::vector<unsigned char>;

[[nodiscard]] std::string percent_decoded(std::string_view uri);
[[nodiscard]] std::string percent_encoded(std::string_view path);

[[nodiscard]] std::string to_data_uri(std::string_view media_type, std::span<const unsigned char> bytes);
/// None if `uri` holds no base64 data.
[[nodiscard]] std::optional<Bytes> from_data_uri(std::string_view uri);

}  // namespace partita
