// XXH64, from Yann Collet's specification. It is here because the runtime depends on no library.
#include <bit>
#include <cstring>

#include "partita/runtime/pbsp.h"

namespace partita {
namespace {

constexpr std::uint64_t kPrime1 = 0x9e3779b185ebca87;
constexpr std::uint64_t kPrime2 = 0xc2b2ae3d27d4eb4f;
constexpr std::uint64_t kPrime3 = 0x165667b19e3779f9;
constexpr std::uint64_t kPrime4 = 0x85ebca77c2b2ae63;
constexpr std::uint64_t kPrime5 = 0x27d4eb2f165667c5;

template <class Word>
std::uint64_t take(std::span<const std::byte>& bytes) {
  Word word{};
  std::memcpy(&word, bytes.data(), sizeof word);
  bytes = bytes.subspan(sizeof word);
  return word;
}

std::uint64_t absorb(std::uint64_t sum, std::uint64_t word) { return std::rotl(sum + word * kPrime2, 31) * kPrime1; }

std::uint64_t absorb_stripes(std::span<const std::byte>& bytes) {
  std::array<std::uint64_t, 4> lanes = {kPrime1 + kPrime2, kPrime2, 0, 0 - kPrime1};
  while (bytes.size() >= sizeof lanes) {
    for (std::uint64_t& lane : lanes) lane = absorb(lane, take<std::uint64_t>(bytes));
  }
  std::uint64_t sum =
      std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) + std::rotl(lanes[3], 18);
  for (const std::uint64_t lane : lanes) sum = (sum ^ absorb(0, lane)) * kPrime1 + kPrime4;
  return sum;
}

}  // namespace

std::uint64_t pbsp_checksum(std::span<const std::byte> bytes) noexcept {
  std::uint64_t sum = bytes.size();
  sum += bytes.size() >= 32 ? absorb_stripes(bytes) : kPrime5;
  while (bytes.size() >= 8) sum = std::rotl(sum ^ absorb(0, take<std::uint64_t>(bytes)), 27) * kPrime1 + kPrime4;
  if (bytes.size() >= 4) sum = std::rotl(sum ^ (take<std::uint32_t>(bytes) * kPrime1), 23) * kPrime2 + kPrime3;
  while (!bytes.empty()) sum = std::rotl(sum ^ (take<std::uint8_t>(bytes) * kPrime5), 11) * kPrime1;

  sum = (sum ^ (sum >> 33)) * kPrime2;
  sum = (sum ^ (sum >> 29)) * kPrime3;
  return sum ^ (sum >> 32);
}

}  // namespace partita
