// Starting this program, and others. The calls are in system*.cpp.
#pragma once

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace partita {

/// Has the standard streams carry bytes unchanged, and a terminal show them as UTF-8.
void use_plain_streams();

/// Where this program's own file is, past any link to it. Empty if the system does not tell.
[[nodiscard]] std::filesystem::path program_folder();

/// Puts `program` in this one's place; one with no folder is sought on the search path. It returns only with the reason
/// why that could not be started.
[[nodiscard]] std::error_code become_program(const std::filesystem::path& program, std::vector<std::string> arguments);

/// Hands an address to the user's browser, with no shell between. It may not return until the browser ends. False if it
/// fails.
[[nodiscard]] bool open_in_browser(const std::string& address);

}  // namespace partita
