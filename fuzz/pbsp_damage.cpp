#include "pbsp_damage.h"

#include <bit>
#include <cstring>
#include <random>

#include "partita/runtime/pbsp.h"

namespace partita::fuzz {
namespace {

using Bytes = std::span<std::byte>;

template <class Value>
Value load(Bytes bytes, std::size_t at) {
  Value value;
  std::memcpy(static_cast<void*>(&value), bytes.data() + at, sizeof value);
  return value;
}

template <class Value>
void store(Bytes bytes, std::size_t at, Value value) {
  if (at + sizeof value <= bytes.size()) std::memcpy(bytes.data() + at, &value, sizeof value);
}

std::size_t place_of_section(std::size_t index) { return sizeof(PbspHeader) + index * sizeof(PbspSection); }

/// 0 if the table does not fit.
std::size_t section_count(Bytes file) {
  if (file.size() < sizeof(PbspHeader)) return 0;
  const std::uint64_t count = load<PbspHeader>(file, 0).section_count;
  return count <= 256 && place_of_section(count) <= file.size() ? count : 0;
}

Bytes content_of(const PbspSection& section, Bytes file) {
  if (section.offset > file.size() || section.size > file.size() - section.offset) return {};
  return file.subspan(section.offset, section.size);
}

bool holds_a_tree(const PbspSection& section) { return section.name == std::to_array("collide"); }

template <bool kIsOutermost>
void repair_checksums(Bytes file) {
  const std::size_t count = section_count(file);
  if (count == 0) return;
  for (std::size_t i = 0; i < count; ++i) {
    const auto section = load<PbspSection>(file, place_of_section(i));
    if constexpr (kIsOutermost) {
      if (holds_a_tree(section)) repair_checksums<false>(content_of(section, file));
    }
    store(file, place_of_section(i) + offsetof(PbspSection, checksum), pbsp_checksum(content_of(section, file)));
  }
  store(file, offsetof(PbspHeader, file_size), std::uint64_t{file.size()});
  store(file, offsetof(PbspHeader, table_checksum),
        pbsp_checksum(file.subspan(sizeof(PbspHeader), count * sizeof(PbspSection))));
}

void damage_a_number(Bytes content, std::mt19937& random) {
  if (content.size() < 4) return;
  const auto any_place = [&] { return 4 * (random() % (content.size() / 4)); };
  const std::size_t at = any_place();
  const auto word = load<std::uint32_t>(content, at);
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr std::array kOddNumbers = {0.0, -1.0, 1e-44, 1e-30, 1e30, -3e38, kInfinity, -kInfinity};
  const double odd = kOddNumbers.at(random() % kOddNumbers.size());
  switch (random() % 8) {
    case 0:
      return store(content, at, static_cast<std::uint32_t>(word + random() % 9 - 4));
    case 1:
      return store(content, at, word ^ (1U << random() % 32));
    case 2:
      return store(content, at, load<std::uint32_t>(content, any_place()));
    case 3:
      return store(content, at, static_cast<std::uint32_t>(random() % 16 - 8));
    case 4:
      return store(content, at, static_cast<float>(odd));
    case 5:
      return store(content, at / 8 * 8, odd * std::abs(odd * odd) * 1e190);
    case 6:
      return store(content, at / 8 * 8, odd);
    default:
      return store(content, at, std::bit_cast<float>(word) * (static_cast<float>(random() % 64) / 16 - 2));
  }
}

}  // namespace

void damage_a_field(Bytes file, std::uint32_t seed) {
  std::mt19937 random(seed);
  for (int depth = 0; depth < 2 && section_count(file) > 0; ++depth) {
    const std::size_t place = place_of_section(random() % section_count(file));
    const auto section = load<PbspSection>(file, place);
    // The section is left out, or loses its end.
    if (random() % 16 == 0) return store(file, place + offsetof(PbspSection, size), section.size / 2 * (random() % 2));
    file = content_of(section, file);
    if (!holds_a_tree(section)) break;
  }
  damage_a_number(file, random);
}

std::optional<Tally> open_and_query(std::span<const std::byte> file) {
  std::vector<std::byte> copy(file.begin(), file.end());
  repair_checksums<true>(copy);
  TreeView tree;
  if (open_pbsp(copy, tree)) return std::nullopt;
  const std::uint64_t seed = load<PbspHeader>(copy, 0).table_checksum;
  Tally tally = EveryQuery(tree).run(seed, 4);
  if (TreeView inner; !open_pbsp(tree.collision, inner)) tally.faults += EveryQuery(inner).run(seed, 2).faults;
  return tally;
}

}  // namespace partita::fuzz
