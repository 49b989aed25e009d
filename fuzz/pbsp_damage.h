// Damage that gets past a .pbsp's checksums, and what is done with the result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "every_query.h"

namespace partita::fuzz {

/// Changes one number in one section, which may be in the collision tree. Small sections are hit as often as large.
void damage_a_field(std::span<std::byte> file, std::uint32_t seed);

/// Repairs the checksums of a copy, opens it, and runs every query on it and its collision tree. Nothing if it is
/// refused.
std::optional<Tally> open_and_query(std::span<const std::byte> file);

}  // namespace partita::fuzz
