#include "base/paths.h"
#include "partita/doom.h"
#include "partita/error.h"
#include "partita/inspect.h"
#include "partita/quake_level.h"
#include "partita/tree_files.h"
#include "tree_input.h"

namespace partita::cli {
namespace {

constexpr std::size_t kMaxFaults = 20;

class CheckCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"check", "Prove a tree, a Quake level or a Doom WAD sound, or list its faults and exit 1",
            "  partita check house.pbsp\n"
            "  partita check maps/start.bsp\n"
            "  partita check level.wad\n"
            "  partita check part.stl --tree solid-node"};
  }

  void declare(Arguments& arguments) override { input_.declare_with_wads(arguments); }

  void run(const Context& context, Report& report) override {
    if (input_.is_level_as_built() && input_.is_wad()) {
      return conclude(doom::wad_faults(input_.path(), context), "", report);
    }
    if (input_.is_level_as_built()) return conclude(quake::level_faults(input_.path(), kMaxFaults), "", report);
    const Tree tree = input_.load(context, report);
    std::vector<std::string> faults = find_faults(tree, kMaxFaults, context);
    if (const std::optional<Tree> collision = collision_tree_of(tree)) {
      for (const std::string& fault : find_faults(*collision, kMaxFaults, context))
        faults.push_back("collision tree, " + fault);
    }
    conclude(faults, ": " + summary_of(tree), report);
  }

 private:
  void conclude(const std::vector<std::string>& faults, const std::string& summary, Report& report) const {
    report.finished(Stage::kWork);
    report.set("sound", faults.empty());
    report.set("faults", faults);
    for (const std::string& fault : faults) report.answer(located_message(input_.path(), "", fault));
    if (!faults.empty()) return report.fail();
    report.say(to_utf8(input_.path()) + " is sound" + summary);
  }

  TreeInput input_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace partita::cli
