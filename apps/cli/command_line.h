// From the program's arguments to one command.
#pragma once

#include <span>

#include "command.h"

namespace partita::cli {

struct Invocation {
  Command* command = nullptr;  ///< Null if only help or the version was asked for, and has been printed.
  std::uint32_t threads = 0;
  bool quiet = false;
  bool json = false;
};

/// Throws `UsageError`.
[[nodiscard]] Invocation parse_command_line(int argc, char** argv, std::span<const std::unique_ptr<Command>> commands);

}  // namespace partita::cli
