// How a command declares its options. CLI11 does the work, behind this header because it is slow to compile.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "partita/runtime/math.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace partita::cli {

/// The command line is wrong, which gives exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// X,Y,Z; for walls, X,Y is enough.
struct PointArgument {
  std::string name;
  std::vector<double> numbers;

  [[nodiscard]] bool given() const { return !numbers.empty(); }
  /// Throws `UsageError` if too few numbers were given.
  [[nodiscard]] std::optional<Vec3> in(std::uint32_t dimensions) const;
};

/// Each variable must outlive the parse.
class Arguments {
 public:
  using Parse = std::function<void(const std::string&)>;

  explicit Arguments(CLI::App& app, std::string heading = "Options", std::string* given = nullptr)
      : app_(app), heading_(std::move(heading)), given_(given) {}

  /// Declares options under another heading of the help. If any is used, `given` gets its name.
  [[nodiscard]] Arguments under(std::string heading, std::string* given = nullptr) const {
    return Arguments(app_, std::move(heading), given);
  }

  void required_path(const std::string& names, std::filesystem::path& path, const std::string& help);
  /// One or more. It takes all the plain words that are left, so declare it last.
  void required_paths(const std::string& name, std::vector<std::filesystem::path>& paths, const std::string& help);
  void flag(const std::string& names, std::function<void()> set, const std::string& help);
  void flag(const std::string& names, bool& value, const std::string& help);
  /// `parse` may throw `UsageError` or `Error`; either is reported as wrong usage of this option.
  void option(const std::string& names, const std::string& shape, Parse parse, const std::string& help);
  void repeated_option(const std::string& names, const std::string& shape, Parse parse, const std::string& help);
  void path(const std::string& names, const std::string& shape, std::filesystem::path& path, const std::string& help);
  /// May be repeated.
  void folders(const std::string& names, std::vector<std::filesystem::path>& folders, const std::string& help);
  void number(const std::string& names, std::uint32_t& value, std::uint32_t least, std::uint32_t most,
              const std::string& help);
  void point(const std::string& names, PointArgument& point, const std::string& help);

 private:
  [[nodiscard]] Parse watched(const std::string& names, Parse parse) const;

  CLI::App& app_;
  std::string heading_;
  std::string* given_;
};

/// Finite numbers with `separator` between them. Throws `UsageError` unless there are `least` to `most`.
[[nodiscard]] std::vector<double> parse_numbers(std::string_view text, std::size_t least, std::size_t most,
                                                char separator = ',');
[[nodiscard]] std::uint32_t whole_number(double value, std::uint32_t least, std::uint32_t most);
/// For `--up`: y or z.
[[nodiscard]] bool is_z_up(std::string_view axis);

}  // namespace partita::cli
