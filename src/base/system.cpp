#include "base/system.h"

#include <new>

#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace partita {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::align_val_t alignment_for(std::size_t size) { return std::align_val_t{size >= kHugePage ? kHugePage : 64}; }

}  // namespace

void* allocate_block(std::size_t size) {
  void* block = ::operator new(size, alignment_for(size));
#ifdef MADV_HUGEPAGE
  if (size >= kHugePage) madvise(block, size - size % kHugePage, MADV_HUGEPAGE);
#endif
  return block;
}

void free_block(void* block, std::size_t size) noexcept { ::operator delete(block, alignment_for(size)); }

#ifdef _WIN32
bool standard_error_is_terminal() { return _isatty(2) != 0; }
std::uint64_t process_id() { return static_cast<std::uint64_t>(_getpid()); }
#else
bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }
std::uint64_t process_id() { return static_cast<std::uint64_t>(getpid()); }
#endif

}  // namespace partita
