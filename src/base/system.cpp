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

constexpr std::align_val_t kCacheLine{64};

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
  madvise(block, size - size % kHugePage, MADV_HUGEPAGE);
  return block;
}

void free_block(void* block, std::size_t size) noexcept {
  if (size < kHugePage) return ::operator delete(block, kCacheLine);
  munmap(block, (size + kHugePage - 1) / kHugePage * kHugePage);
}

#else

void* allocate_block(std::size_t size) { return ::operator new(size, kCacheLine); }
void free_block(void* block, std::size_t /*size*/) noexcept { ::operator delete(block, kCacheLine); }

#endif

#ifdef _WIN32
bool standard_error_is_terminal() { return _isatty(2) != 0; }
std::uint64_t process_id() { return static_cast<std::uint64_t>(_getpid()); }
#else
bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }
std::uint64_t process_id() { return static_cast<std::uint64_t>(getpid()); }
#endif

}  // namespace partita
