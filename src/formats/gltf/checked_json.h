// The JSON of a glTF file, checked for what tinygltf would misread in silence.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "formats/gltf/document.h"

namespace partita {

/// Throws an `Error` or the JSON library's exception. `document` is only for messages.
[[nodiscard]] nlohmann::json checked_json(const GltfDocument& document, std::string_view text);

/// The value of a key, or `otherwise` if it may be absent. The library's own conversion would take any number.
[[nodiscard]] std::uint32_t whole_number(const nlohmann::json& owner, const std::string& key,
                                         std::optional<std::uint32_t> otherwise = {});

}  // namespace partita
