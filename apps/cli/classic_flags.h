// The single-dash flags of the Quake tools, which editors' compile profiles already hold.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace partita::cli {

struct ClassicFlag {
  enum Kind {
    /// Sets our flag. Like each kind with no value, it may be followed by 1, or by 0 or -1 for the opposite.
    kSets,
    kClears,
    /// Our option, with the next word as its value.
    kValue,
    /// Our option, with the number that follows or else "auto".
    kOptionalNumbers,
    /// Sets the worldspawn key of its name to the numbers that follow, or else to 1.
    kKey,
    /// The same, but the numbers must be there.
    kKeyWithNumbers,
    /// Takes a value, which this tool has no use for.
    kUnusedValue,
    /// Stands for `ours`, value and all.
    kFixed,
    /// Asks for what the program always does.
    kAlways,
    /// Changes nothing, whether it is on or off.
    kIdle,
    /// Asks for what it cannot do, and to go on without it would do harm.
    kRefused,
  };

  /// In lower case, with no dash.
  std::string_view name;
  Kind kind;
  std::string_view ours{};
};

/// `words` with our options in place of `flags`, and of those that all the tools share. A word with two dashes is
/// left alone if `is_ours` says so. Throws `UsageError` for any other flag.
[[nodiscard]] std::vector<std::string> without_classic_flags(std::span<const std::string> words,
                                                             std::span<const ClassicFlag> flags,
                                                             const std::function<bool(const std::string&)>& is_ours);

/// For the help: their names, in lines.
[[nodiscard]] std::string classic_flag_list(std::span<const ClassicFlag> flags);

}  // namespace partita::cli
