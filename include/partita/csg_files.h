// The files of Booleans (docs/csg.md). Unlike the other readers, these take the empty files that partita writes.
#pragma once

#include "partita/outlines.h"

namespace partita {

/// As `read_mesh`, but an empty result that partita saved gives a mesh of no faces.
[[nodiscard]] Mesh read_operand(const std::filesystem::path& path, const Context& context = {});

struct WallLoops {
  Outlines outlines;
  /// The walls face into the outlines. Otherwise they face out, and a solid tree of them is solid inside.
  bool is_room = false;
};

/// What a file's walls enclose, whichever way they face. Throws `Error` if they do not form closed loops.
[[nodiscard]] WallLoops read_outlines(const std::filesystem::path& path);
/// Writes .walls or .txt; or .svg, as one filled path in the outlines' units, with y up.
void write_outlines(const std::filesystem::path& path, const WallLoops& loops);

}  // namespace partita
