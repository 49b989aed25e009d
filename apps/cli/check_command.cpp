#include "base/paths.h"
#include "partita/error.h"
#include "partita/inspect.h"
#include "partita/tree_files.h"
#include "tree_input.h"

namespace partita::cli {
namespace {

constexpr std::size_t kMaxFaults = 20;

class CheckCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"check", "Prove a tree sound, or list its faults and exit 1",
            "  partita check house.pbsp\n"
            "  partita check part.stl --tree solid-node"};
  }

  void declare(Arguments& arguments) override { input_.declare(arguments); }

  void run(const Context& context, Report& report) override {
    const Tree tree = input_.load(context, report);
    std::vector<std::string> faults = find_faults(tree, kMaxFaults, context);
    if (const std::optional<Tree> collision = collision_tree_of(tree)) {
      for (const std::string& fault : find_faults(*collision, kMaxFaults, context))
        faults.push_back("collision tree, " + fault);
    }
    report.finished(Stage::kWork);

    report.set("sound", faults.empty());
    report.set("faults", faults);
    for (const std::string& fault : faults) report.answer(located_message(input_.path(), "", fault));
    if (!faults.empty()) return report.fail();
    report.say(to_utf8(input_.path()) + " is sound: " + summary_of(tree));
  }

 private:
  TreeInput input_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace partita::cli
