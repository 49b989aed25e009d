// The only file that sees CLI11.
#include "command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/paths.h"
#include "partita/error.h"

namespace partita::cli {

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

Invocation parse_command_line(int argc, char** argv, std::span<const std::unique_ptr<Command>> commands) {
  CLI::App app("Exact, fast binary space partitioning for meshes and 2D walls.", "partita");
  app.set_version_flag("--version", "partita " PARTITA_VERSION);
  app.footer(
      "Examples:\n  partita render house.obj -o house.png\n  partita build house.obj -o house.pbsp\n"
      "  partita render --help");
  app.get_formatter()->column_width(32);

  Invocation invocation;
  for (const std::unique_ptr<Command>& command : commands) {
    const Description description = command->description();
    CLI::App* parser = app.add_subcommand(description.name, description.purpose);
    parser->footer("Examples:\n" + description.examples);
    parser->callback([&] { invocation.command = command.get(); });
    Arguments arguments(*parser);
    command->declare(arguments);
    Arguments general = arguments.under("General");
    general.number("--threads", invocation.threads, 0, 4096,
                   "Threads to use; all cores by default. The output is the same");
    general.flag("--quiet", invocation.quiet, "Print no progress, warnings or summary");
    general.flag("--json", invocation.json, "Print counts and times as one JSON object");
  }
  app.require_subcommand(0, 1);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (invocation.command == nullptr) throw UsageError("name a command: build, info, check, order or render");
  return invocation;
}

}  // namespace partita::cli
