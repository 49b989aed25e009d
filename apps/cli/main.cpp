#include <array>
#include <iostream>
#include <new>

#include "base/programs.h"
#include "command_line.h"
#include "console.h"
#include "partita/error.h"

namespace partita::cli {
namespace {

constexpr int kInputFault = 1;
constexpr int kWrongUsage = 2;

Report run(const Invocation& invocation) {
  Console console;
  Context context{.threads = invocation.threads};
  if (invocation.warnings) context.on_warning = [&](std::string_view message) { console.warn(message); };
  if (invocation.progress || invocation.verbose) {
    context.on_progress = [&](std::string_view stage, double done) {
      if (invocation.verbose) console.announce(stage);
      if (invocation.progress) console.show_progress(stage, done);
      return true;
    };
  }
  Report report;
  report.is_json = invocation.json;
  invocation.command->run(context, report);
  return report;
}

int complain(std::string_view message, int status) {
  std::cerr << "partita: " + located_message({}, "", message) + '\n';
  return status;
}

int run_and_report(const Invocation& invocation) {
  const Report report = run(invocation);
  std::cout << (invocation.json ? report.json() : report.text(invocation.summary, invocation.verbose)) << std::flush;
  if (!std::cout) return complain("standard output cannot be written", kInputFault);
  return report.failed() ? kInputFault : 0;
}

/// Only a signal, or wrong usage, ends it.
[[noreturn]] int watch(const Invocation& invocation) {
  for (;; invocation.command->wait_for_change()) {
    try {
      run_and_report(invocation);
    } catch (const Error& error) {
      complain(error.what(), kInputFault);
    }
    if (invocation.summary && invocation.warnings) std::cerr << "waiting for the next save; Ctrl+C stops\n";
  }
}

}  // namespace
}  // namespace partita::cli

int main(int argc, char** argv) {
  using namespace partita::cli;
  partita::use_plain_streams();
  try {
    const std::array commands = {make_build_command(),   make_info_command(),   make_check_command(),
                                 make_order_command(),   make_render_command(), make_query_command(),
                                 make_qbsp_command(),    make_vis_command(),    make_light_command(),
                                 make_compile_command(), make_nodes_command(),  make_dungeon_command(),
                                 make_csg_command(),     make_view_command()};
    const Invocation invocation = parse_command_line(argc, argv, commands);
    if (invocation.command == nullptr) return 0;
    return invocation.command->is_watching() ? watch(invocation) : run_and_report(invocation);
  } catch (const UsageError& error) {
    return complain(std::string(error.what()) + " (see --help)", kWrongUsage);
  } catch (const std::bad_alloc&) {
    return complain("there is not enough memory", kInputFault);
  } catch (const std::exception& error) {
    return complain(error.what(), kInputFault);
  }
}
