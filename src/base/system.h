// The only calls to the operating system.
#pragma once

#include <cstddef>
#include <cstdint>

namespace partita {

/// Uninitialised memory, aligned to a cache line. Large blocks ask for huge pages, which saves most page faults.
[[nodiscard]] void* allocate_block(std::size_t size);
void free_block(void* block, std::size_t size) noexcept;
/// For memory from elsewhere that is about to be filled.
void prefer_huge_pages(void* block, std::size_t size) noexcept;

[[nodiscard]] bool standard_error_is_terminal();
[[nodiscard]] std::uint64_t process_id();

}  // namespace partita
