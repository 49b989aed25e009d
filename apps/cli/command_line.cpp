// The only file that sees CLI11.
#include "command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/paths.h"
#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita::cli {
namespace {

void declare_general(Arguments general, Invocation& invocation) {
  general.number("--threads", invocation.threads, 0, 4096,
                 "Threads to use; all cores by default. The output is the same");
  const auto be_quiet = [&] { invocation.progress = invocation.summary = invocation.warnings = false; };
  const auto only_warn = [&] { invocation.progress = invocation.summary = false; };
  const auto hide_progress = [&] { invocation.progress = false; };
  const auto hide_summary = [&] { invocation.summary = false; };
  general.flag("--quiet", be_quiet, "Print no progress, warnings or summary");
  general.flag("--warnings-only", only_warn, "Print no progress or summary");
  general.flag("--no-progress", hide_progress, "Print no progress");
  general.flag("--no-summary", hide_summary, "Print no summary");
  general.flag("--verbose", invocation.verbose, "Also print each stage as it starts, and every count and time");
  general.flag("--json", invocation.json, "Print counts and times as one JSON object");
}

/// CLI11 would take ZDBSP's flag -5 for a number, alone or among other letters.
void spell_out_gl_v5(std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t at = word->find_first_not_of("bcEeGgNPqRrtwXxZz", 1);
    if (!word->starts_with('-') || at == std::string::npos || (*word)[at] != '5') continue;
    if (word->erase(at, 1) == "-") word = words.erase(word);
    word = words.insert(word, "--gl-v5");
  }
}

/// The command that the program's name or else the first word calls for, or null. Afterwards it is the first word.
Command* take_command(const char* program, std::vector<std::string>& words,
                      std::span<const std::unique_ptr<Command>> commands) {
  const auto command_called = [&](std::string_view name) {
    const auto found = std::ranges::find_if(commands, [&](const auto& one) {
      const Description description = one->description();
      return is_keyword(name, description.name) || (!name.empty() && is_keyword(name, description.alias));
    });
    return found == commands.end() ? nullptr : found->get();
  };
  Command* command = command_called(to_utf8(from_utf8(program).stem()));
  if (command == nullptr) return words.empty() ? nullptr : command_called(words[0]);
  words.insert(words.begin(), command->description().name);
  return command;
}

/// Leaves only our own options.
void translate_other_tools_flags(const Command& command, const CLI::App& parser, std::vector<std::string>& words) {
  if (command.description().alias == "zdbsp") spell_out_gl_v5(words);
  if (command.classic_flags().empty()) return;
  words = without_classic_flags(words, command.classic_flags(),
                                [&](const std::string& name) { return parser.get_option_no_throw(name) != nullptr; });
}

void declare_command(Command& command, CLI::App& parser, Invocation& invocation) {
  const Description description = command.description();
  std::string footer = "Examples:\n" + description.examples;
  if (!command.classic_flags().empty()) {
    footer.insert(0, "Flags of the Quake tools:\n" + classic_flag_list(command.classic_flags()) + "\n\n");
  }
  if (!command.classic_flags().empty() || !description.alias.empty()) {
    parser.set_version_flag(description.alias.empty() ? "--version" : "-V,--version", "partita " PARTITA_VERSION);
    // Scripts add to a profile's flags, and expect the last to count.
    parser.option_defaults()->take_last();
  }
  parser.footer(footer);
  parser.callback([&] { invocation.command = &command; });
  Arguments arguments(parser);
  command.declare(arguments);
  declare_general(arguments.under("General"), invocation);
}

}  // namespace

Arguments::Parse Arguments::watched(const std::string& names, Parse parse) const {
  return [name = names.substr(0, names.find(',')), given = given_, parse = std::move(parse)](const std::string& text) {
    if (given != nullptr) *given = name;
    try {
      parse(text);
    } catch (const std::runtime_error& error) {
      throw UsageError(fmt::format("{} {}: {}", name, text, error.what()));
    }
  };
}

void Arguments::required_path(const std::string& names, std::filesystem::path& path, const std::string& help) {
  const auto set = [&path](const std::string& text) { path = from_utf8(text); };
  app_.add_option_function<std::string>(names, set, help)->type_name("FILE")->required()->group(heading_);
}

void Arguments::required_paths(const std::string& name, std::vector<std::filesystem::path>& paths,
                               const std::string& help) {
  const auto add = [&paths](const std::string& text) { paths.push_back(from_utf8(text)); };
  app_.add_option(name, help)->each(add)->expected(1, -1)->allow_extra_args()->type_name("FILE")->required();
}

void Arguments::flag(const std::string& names, std::function<void()> set, const std::string& help) {
  const Parse parse = watched(names, [set = std::move(set)](const std::string& /*text*/) { set(); });
  app_.add_flag_callback(
          names, [parse] { parse(""); }, help)
      ->group(heading_);
}

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  flag(
      names, [&value] { value = true; }, help);
}

void Arguments::option(const std::string& names, const std::string& shape, Parse parse, const std::string& help) {
  app_.add_option_function<std::string>(names, watched(names, std::move(parse)), help)
      ->type_name(shape)
      ->group(heading_);
}

void Arguments::repeated_option(const std::string& names, const std::string& shape, Parse parse,
                                const std::string& help) {
  app_.add_option(names, help)->each(watched(names, std::move(parse)))->take_all()->type_name(shape)->group(heading_);
}

void Arguments::path(const std::string& names, const std::string& shape, std::filesystem::path& path,
                     const std::string& help) {
  const auto set = [&path](const std::string& text) { path = from_utf8(text); };
  option(names, shape, set, help);
}

void Arguments::folders(const std::string& names, std::vector<std::filesystem::path>& folders,
                        const std::string& help) {
  const auto add = [&folders](const std::string& text) { folders.push_back(from_utf8(text)); };
  repeated_option(names, "DIR", add, help);
}

bool is_z_up(std::string_view axis) {
  if (!is_keyword(axis, "y") && !is_keyword(axis, "z")) throw UsageError("use y or z");
  return is_keyword(axis, "z");
}

Invocation parse_command_line(int argc, char** argv, std::span<const std::unique_ptr<Command>> commands) {
  CLI::App app("Exact, fast binary space partitioning for meshes, 2D walls, and Quake and Doom levels.", "partita");
  app.set_version_flag("--version", "partita " PARTITA_VERSION);
  app.footer(
      "Examples:\n  partita render house.obj -o house.png\n  partita build house.obj -o house.pbsp\n"
      "  partita qbsp cistern.map\n  partita render --help");
  app.get_formatter()->column_width(32);

  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  const Command* called = take_command(argc > 0 ? argv[0] : "", words, commands);
  Invocation invocation;
  std::vector<std::string> names;
  for (const std::unique_ptr<Command>& command : commands) {
    const Description description = command->description();
    names.push_back(description.name);
    CLI::App& parser = *app.add_subcommand(description.name, description.purpose);
    // Declaring the options of them all takes a millisecond.
    if (called != command.get() && std::ranges::find(words, description.name) == words.end()) continue;
    declare_command(*command, parser, invocation);
    if (called == command.get()) translate_other_tools_flags(*command, parser, words);
  }
  app.require_subcommand(0, 1);
  if (called == nullptr && !words.empty() && !words[0].starts_with('-'))
    throw UsageError(fmt::format("\"{}\" is no command; name one of: {}", words[0], fmt::join(names, ", ")));

  std::ranges::reverse(words);
  try {
    app.parse(std::move(words));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (invocation.command == nullptr) throw UsageError(fmt::format("name a command: {}", fmt::join(names, ", ")));
  return invocation;
}

}  // namespace partita::cli
