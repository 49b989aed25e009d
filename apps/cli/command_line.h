// From the program's arguments to one command.
#pragma once

#include <span>

#include "command.h"

namespace partita::cli {

struct Invocation {
  Command* command = nullptr;  ///< Null if only help or the version was asked for, and has been printed.
  std::uint32_t threads = 0;
  bool warnings = true;
  bool progress = true;
  bool summary = true;
  bool verbose = false;
  bool json = false;
};

/// A program that bears a command's name acts as that command. Throws `UsageError`.
[[nodiscard]] Invocation parse_command_line(int argc, char** argv, std::span<const std::unique_ptr<Command>> commands);

}  // namespace partita::cli
