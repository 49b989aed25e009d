// Work on data in memory does not know which file that came from. These add it to what the work reports.
#pragma once

#include <filesystem>

#include "partita/context.h"
#include "partita/error.h"

namespace partita {

/// Returns `work()`. An `Error` from it that names no file gets `path`.
template <class Work>
auto naming_the_file(const std::filesystem::path& path, Work&& work) {
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw Error(error.file().empty() ? path : error.file(), error.place(), error.cause());
  }
}

/// The same context, but its warnings start with `path`. Both must outlive it.
inline Context warning_about(const std::filesystem::path& path, const Context& context) {
  Context named = context;
  named.on_warning = [&path, &context](std::string_view text) { context.warn(located_message(path, "", text)); };
  return named;
}

}  // namespace partita
