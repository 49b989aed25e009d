// The input of every command that wants a tree: a file, and how to build it if it is not one yet.
#pragma once

#include "base/paths.h"
#include "command.h"
#include "partita/source.h"

namespace partita::cli {

class TreeInput {
 public:
  /// The kind of tree that is built if none is asked for.
  enum class Default { kNode, kSolidIfClosed };

  void declare(Arguments& arguments, Default kind = Default::kNode);
  /// For a command that also takes a Doom WAD.
  void declare_with_wads(Arguments& arguments) {
    takes_wads_ = true;
    declare(arguments);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// By its name or its first bytes, since editors leave WADs under names such as .wad.bak.
  [[nodiscard]] bool is_wad() const;

  /// One of the building options that were given, or nothing.
  [[nodiscard]] std::string building_option() const { return wants_query_index_ ? "--query-index" : building_option_; }

  /// For a command that takes a level's own tree: whether this is a level. Throws `UsageError` for building options.
  [[nodiscard]] bool is_level_as_built() const;

  [[nodiscard]] Source read(const Context& context, Report& report) const;
  /// Adds the tree's main counts to the report.
  [[nodiscard]] Tree build(const Source& source, const Context& context, Report& report) const;
  [[nodiscard]] Tree load(const Context& context, Report& report) const {
    return build(read(context, report), context, report);
  }

 private:
  void declare_strategy(Arguments& arguments);
  void declare_variants(Arguments& arguments);
  [[nodiscard]] BuildOptions checked_options() const;
  [[nodiscard]] Tree tree_by_options(const Source& source, const Context& context) const;

  std::filesystem::path path_;
  BuildOptions options_;
  bool takes_wads_ = false;
  bool is_solid_if_closed_ = false;
  bool wants_query_index_ = false;
  std::optional<Strategy> strategy_;
  std::string building_option_;
  std::optional<Weights> weights_;
};

/// Throws `UsageError` unless the path ends in one of `extensions`, in any letter case.
void require_extension(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions);

/// "12 faces as 14 fragments in 9 nodes, depth 5".
[[nodiscard]] std::string summary_of(const TreeView& tree);

}  // namespace partita::cli
