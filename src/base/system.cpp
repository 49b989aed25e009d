#include "base/system.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <new>

#include "base/paths.h"
#include "base/programs.h"
#include "base/saves.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif
#ifndef __linux__
extern "C" char** environ;
#endif

namespace partita {
namespace {

constexpr std::align_val_t kCacheLine{64};

std::vector<char*> as_argv(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

}  // namespace

#ifdef __linux__

// Large blocks are mapped directly, because the heap would keep them after they are freed.
constexpr std::size_t kHugePage = std::size_t{2} << 20;

void* allocate_block(std::size_t size) {
  if (size < kHugePage) return ::operator new(size, kCacheLine);
  // A huge page must start at a multiple of its size, so map more and give back the ends.
  const std::size_t kept = (size + kHugePage - 1) / kHugePage * kHugePage;
  void* mapped = mmap(nullptr, kept + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
  char* block = static_cast<char*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(block + kept, kHugePage - lead);
  prefer_huge_pages(block, size);
  return block;
}

void prefer_huge_pages(void* block, std::size_t size) noexcept {
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(block) % kHugePage;
  if (size >= lead + kHugePage)
    madvise(static_cast<char*>(block) + lead, (size - lead) / kHugePage * kHugePage, MADV_HUGEPAGE);
}

void free_block(void* block, std::size_t size) noexcept {
  if (size < kHugePage) return ::operator delete(block, kCacheLine);
  munmap(block, (size + kHugePage - 1) / kHugePage * kHugePage);
}

#else

void* allocate_block(std::size_t size) { return ::operator new(size, kCacheLine); }
void free_block(void* block, std::size_t /*size*/) noexcept { ::operator delete(block, kCacheLine); }
void prefer_huge_pages(void* /*block*/, std::size_t /*size*/) noexcept {}

#endif

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }
std::uint64_t process_id() { return static_cast<std::uint64_t>(getpid()); }
void use_plain_streams() {}

std::filesystem::path from_utf8(std::string_view text) { return text; }

std::filesystem::path full_path(const std::filesystem::path& path) {
  std::error_code ignored;
  return absolute(path.empty() ? "." : path, ignored).lexically_normal();
}

std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error) {
  const std::filesystem::path whole = absolute(path.empty() ? "." : path, error);
  return error ? whole : weakly_canonical(whole, error);
}

std::filesystem::file_time_type time_saved(const std::filesystem::path& path) {
  std::error_code ignored;
  return last_write_time(path, ignored);
}

std::filesystem::path program_folder() {
  std::filesystem::path path;
#ifdef __APPLE__
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  if (std::string name(size, '\0'); _NSGetExecutablePath(name.data(), &size) == 0) path = name.c_str();
#elif defined(__linux__)
  path = "/proc/self/exe";
#else
  path = "/proc/curproc/file";
#endif
  std::error_code ignored;
  return canonical(path, ignored).parent_path();
}

std::error_code become_program(const std::filesystem::path& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program.string());
  execvp(program.c_str(), as_argv(arguments).data());
  return {errno, std::generic_category()};
}

bool open_in_browser(const std::string& address) {
#ifdef __APPLE__
  std::vector<std::string> words = {"open", address};
#else
  std::vector<std::string> words = {"xdg-open", address};
#endif
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  // A browser in our group would get our Ctrl+C.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0].c_str(), &actions, &attributes, as_argv(words).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace partita
