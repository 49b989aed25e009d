// Options by the names that users type.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "partita/error.h"

namespace partita {

/// `names` are in the enum's order. An unknown one throws an `Error` that lists them.
template <class Enum>
Enum value_named(std::span<const std::string_view> names, std::string_view name, std::string_view what) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Error(fmt::format("unknown {} \"{}\"; use {}", what, name, fmt::join(names, ", ")));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace partita
