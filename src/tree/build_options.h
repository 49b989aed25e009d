// Checking build options.
#pragma once

#include "partita/build.h"

namespace partita {

/// Throws `Error` for options that contradict each other or the input.
void validate(const BuildOptions& options, std::size_t faces, std::uint32_t dimensions);

}  // namespace partita
