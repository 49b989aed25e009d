#include "boundary.h"

#include <new>
#include <string>

#include "partita/error.h"

namespace partita::c {
namespace {

constexpr const char* kNoMemory = "there is not enough memory";

thread_local const char* last_message = "";

PartitaStatus fail_with_copy(PartitaStatus status, const char* message) noexcept {
  thread_local std::string copy;
  try {
    copy = message;
    return fail(status, copy.c_str());
  } catch (const std::bad_alloc&) {
    return fail(PARTITA_NO_MEMORY, kNoMemory);
  }
}

}  // namespace

PartitaStatus fail(PartitaStatus status, const char* phrase) noexcept {
  last_message = phrase;
  return status;
}

PartitaStatus fail_by_exception() noexcept {
  try {
    throw;
  } catch (const Cancelled&) {
    return fail(PARTITA_CANCELLED, "cancelled");
  } catch (const Error& error) {
    return fail_with_copy(PARTITA_BAD_INPUT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(PARTITA_NO_MEMORY, kNoMemory);
  } catch (const std::length_error&) {
    return fail(PARTITA_NO_MEMORY, kNoMemory);
  } catch (const std::exception& error) {
    return fail_with_copy(PARTITA_UNEXPECTED, error.what());
  } catch (...) {
    return fail(PARTITA_UNEXPECTED, "a callback threw an exception");
  }
}

Context from_c(const PartitaContext* context) {
  if (context == nullptr) return {};
  Context result{.threads = context->threads};
  if (context->on_warning != nullptr) {
    result.on_warning = [context](std::string_view message) {
      context->on_warning(std::string(message).c_str(), context->user);
    };
  }
  if (context->on_progress != nullptr) {
    result.on_progress = [context](std::string_view stage, double done) {
      return context->on_progress(std::string(stage).c_str(), done, context->user);
    };
  }
  return result;
}

}  // namespace partita::c

const char* partita_last_error() { return partita::c::last_message; }

const char* partita_version() { return PARTITA_VERSION; }

PartitaContext partita_default_context() { return partita::c::sealed<PartitaContext>(); }

void partita_tree_destroy(PartitaTree* tree) { delete tree; }
