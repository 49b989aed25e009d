// Users' names, made safe to write.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace partita {

/// Valid UTF-8 that a reader of lines takes as one name: what would end, continue or comment out the line becomes '_'.
[[nodiscard]] std::string one_line_name(std::string_view name);

/// `one_line_name` of each, with a number added where two would be equal. An empty name, or `reserved`,
/// becomes `stand_in`.
[[nodiscard]] std::vector<std::string> distinct_names(std::span<const std::string> names, std::string_view reserved,
                                                      std::string_view stand_in);

}  // namespace partita
