// What the checks of a tree's arrays share.
#pragma once

#include "partita/runtime/pbsp.h"

namespace partita::detail {

inline constexpr const char* kNotFinite = "a number is not finite";
inline constexpr const char* kWrongCount = "it has the wrong number of records";

/// `judge(record, index)` returns a cause, or null.
template <class Record, class Judge>
PbspFault first_fault(const char* section, std::span<const Record> records, Judge judge) {
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (const char* cause = judge(records[i], i)) return {cause, section, i};
  }
  return {};
}

/// The rest of the tree must be sound.
PbspFault check_visibility(const TreeView& tree);
PbspFault check_index(const TreeView& tree);

}  // namespace partita::detail
