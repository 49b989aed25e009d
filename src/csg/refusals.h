// Telling the user which operand is at fault, and where.
#pragma once

#include <span>
#include <string>

#include "partita/solid.h"

namespace partita::csg {

/// For a message.
std::string place_near(Vec3 at);

/// Names the operand's file, or else its number.
[[noreturn]] void refuse(std::span<const Operand> operands, std::size_t operand, std::string place, std::string cause);

}  // namespace partita::csg
