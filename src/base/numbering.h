// Numbers values as they come, for when the next value depends on the last one's number. Else see distinct.h.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "base/hash.h"

namespace partita {

/// Values are compared by their bytes, so the type must have no padding.
template <class Value>
class Numbering {
 public:
  std::uint32_t number(const Value& value) {
    if (2 * values_.size() >= slots_.size()) grow();
    std::uint32_t& slot = slot_for(value);
    if (slot == kFree) {
      slot = static_cast<std::uint32_t>(values_.size());
      values_.push_back(value);
    }
    return slot;
  }

  [[nodiscard]] std::vector<Value> values() && { return std::move(values_); }

 private:
  static constexpr std::uint32_t kFree = ~std::uint32_t{0};

  std::uint32_t& slot_for(const Value& value) {
    for (std::size_t at = hash_bytes(value);; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bytes are what is meant.
      if (slot == kFree || std::memcmp(&values_[slot], &value, sizeof value) == 0) return slot;
    }
  }

  void grow() {
    slots_.assign(slots_.empty() ? 1024 : 4 * slots_.size(), kFree);
    for (std::uint32_t i = 0; i < values_.size(); ++i) slot_for(values_[i]) = i;
  }

  std::vector<std::uint32_t> slots_;
  std::vector<Value> values_;
};

}  // namespace partita
