// A flat tree keeps its names in one string.
#pragma once

#include <string>
#include <string_view>

#include "partita/error.h"
#include "partita/runtime/records.h"

namespace partita {

/// Appends `text`, and says where it is.
inline TextRef keep_text(std::string& texts, std::string_view text) {
  if (texts.size() + text.size() > kNone) throw Error("the names and embedded images take over 4 GB");
  texts += text;
  return {static_cast<std::uint32_t>(texts.size() - text.size()), static_cast<std::uint32_t>(text.size())};
}

}  // namespace partita
