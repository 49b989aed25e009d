#include "csg/refusals.h"

#include <fmt/format.h>

#include "partita/error.h"

namespace partita::csg {

std::string place_near(Vec3 at) { return fmt::format("near ({:.7g}, {:.7g}, {:.7g})", at.x, at.y, at.z); }

void refuse(std::span<const Operand> operands, std::size_t operand, std::string place, std::string cause) {
  if (operands[operand].file.empty() && operands.size() > 1)
    place = "operand " + std::to_string(operand + 1) + (place.empty() ? "" : ", ") + place;
  throw Error(operands[operand].file, std::move(place), std::move(cause));
}

}  // namespace partita::csg
