// Users' names: as they were saved, and made safe to write.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace partita {

/// Bytes that are not UTF-8 are taken as Windows-1252, which older programs save.
[[nodiscard]] std::string as_utf8(std::string_view name);

/// Only the letters of ASCII change.
[[nodiscard]] std::string lower_case(std::string_view name);

/// Valid UTF-8 that a reader of lines takes as one name: what would end, continue or comment out the line becomes '_'.
[[nodiscard]] std::string one_line_name(std::string_view name);

/// `one_line_name` of each, with a number added where two would be equal. An empty name, or `reserved`,
/// becomes `stand_in`.
[[nodiscard]] std::vector<std::string> distinct_names(std::span<const std::string> names, std::string_view reserved,
                                                      std::string_view stand_in);

}  // namespace partita
