// The viewer is a program of its own, because loading its HTTP library would slow the start of every other command.
#include "base/programs.h"
#include "command.h"
#include "partita/error.h"

namespace partita::cli {
namespace {

class ViewCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"view", "Open the viewer in a browser: a lesson on BSP or, given a file, an inspector for it",
            "  partita view\n"
            "  partita view house.obj\n"
            "  partita view cistern.map --palette cistern.lmp\n"
            "  partita view level.wad --iwad freedoom2.wad --port 8080 --no-open"};
  }

  void declare(Arguments& arguments) override {
    arguments.option("input", "FILE", handed_on_as("file"), "A mesh, .walls, .pbsp, .map, .bsp or .wad");
    arguments.number("--port", port_, 0, 65535, "The port on 127.0.0.1 (any that is free)");
    arguments.flag("--no-open", stays_shut_, "Only print the address");
    const auto set_up = [this](const std::string& text) { handed_on_as("up")(is_z_up(text) ? "z" : "y"); };
    arguments.option("--up", "y|z", set_up, "For a mesh or a .pbsp: the axis that points up (y)");
    Arguments quake = arguments.under("For Quake");
    quake.option("--palette", "FILE", handed_on_as("palette"),
                 "palette.lmp, or the .pak that holds it (sought above the level)");
    quake.repeated_option("--wad-folder", "DIR", handed_on_as("wad-folder"),
                          "Look here first for a map's WADs; may be repeated");
    Arguments doom = arguments.under("For Doom");
    doom.option("--map", "NAME", handed_on_as("map"), "Which map (the first)");
    doom.option("--iwad", "FILE", handed_on_as("iwad"), "The game's WAD, for its textures");
  }

  void run(const Context& context, Report& report) override {
    handed_on_as("port")(std::to_string(port_));
    handed_on_as("threads")(std::to_string(context.threads));
    handed_on_as("open")(stays_shut_ ? "no" : "yes");
    handed_on_as("warn")(context.on_warning ? "yes" : "no");
    handed_on_as("json")(report.is_json ? "yes" : "no");
    const std::filesystem::path beside = program_folder() / "partita-view";
    for (const std::filesystem::path& viewer : {beside, beside.filename()}) {
      const std::error_code error = become_program(viewer, settings_);
      if (error != std::errc::no_such_file_or_directory)
        throw Error(viewer, "", "the viewer cannot be started: " + error.message());
    }
    throw Error(beside, "",
                "the viewer is neither there nor on the search path; `scripts/run view` builds it, and so does CMake "
                "with -DPARTITA_VIEWER=ON");
  }

 private:
  Arguments::Parse handed_on_as(const char* name) {
    return [this, name](const std::string& value) { settings_.insert(settings_.end(), {name, value}); };
  }

  /// Names and values, in turn.
  std::vector<std::string> settings_;
  std::uint32_t port_ = 0;
  bool stays_shut_ = false;
};

}  // namespace

std::unique_ptr<Command> make_view_command() { return std::make_unique<ViewCommand>(); }

}  // namespace partita::cli
