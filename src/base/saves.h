// Noticing that a file has been saved. The call is in system*.cpp.
#pragma once

#include <filesystem>
#include <thread>
#include <utility>

namespace partita {

/// The earliest time if it is absent.
[[nodiscard]] std::filesystem::file_time_type time_saved(const std::filesystem::path& path);

/// Returns once the file is not as it was at `saved`, or `is_needless()`. Editors take a while to save, so the file
/// must also have been still for a moment.
template <class Test = std::false_type>
void wait_for_save(const std::filesystem::path& path, std::filesystem::file_time_type saved, Test is_needless = {}) {
  for (auto last = saved; !is_needless();) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    const auto now = time_saved(path);
    if (std::exchange(last, now) == now && now != saved && now != std::filesystem::file_time_type::min()) return;
  }
}

}  // namespace partita
