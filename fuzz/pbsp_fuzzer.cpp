// The libFuzzer target for the .pbsp loader, and for every query on what loads. `scripts/fuzz` runs it.
#include <cstdlib>

#include "pbsp_damage.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size, unsigned seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  partita::fuzz::damage_a_field(std::as_writable_bytes(std::span(data, size)), seed);
  return size;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto tally = partita::fuzz::open_and_query(std::as_bytes(std::span(data, size)));
  if (tally && tally->faults > 0) std::abort();
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
