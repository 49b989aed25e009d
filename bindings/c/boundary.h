// What every C function shares: handles, checks of arguments, and turning failures into codes.
#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "partita.h"
#include "partita/context.h"
#include "partita/mesh.h"
#include "partita/runtime/ray.h"
#include "pipelines/query_trees.h"

struct PartitaTree : partita::QueryTrees {
  using QueryTrees::QueryTrees;
};

namespace partita::c {

/// Sets the thread's message to a static phrase, with no allocation.
[[gnu::cold]] PartitaStatus fail(PartitaStatus status, const char* phrase) noexcept;
/// Call it only while an exception is being handled.
[[gnu::cold]] PartitaStatus fail_by_exception() noexcept;

/// Refuses the call unless `condition` holds.
#define PARTITA_REQUIRE(condition, phrase) \
  if (!(condition)) return partita::c::fail(PARTITA_BAD_ARGUMENT, phrase)
#define PARTITA_REQUIRE_POINTER(name) PARTITA_REQUIRE((name) != nullptr, "`" #name "` is null")
#define PARTITA_REQUIRE_ARRAY(name, count) \
  PARTITA_REQUIRE((name) != nullptr || (count) == 0, "`" #name "` is null, but `" #count "` is not 0")
#define PARTITA_REQUIRE_POINT(name) \
  PARTITA_REQUIRE(partita::c::is_in_range(name), "`" #name "` is not finite, or is larger than 1e30")
/// Null passes, as the defaults.
#define PARTITA_REQUIRE_SEAL(name)                                                        \
  PARTITA_REQUIRE((name) == nullptr || (name)->reserved.seal == partita::c::kSealed.seal, \
                  "`" #name "` must start from its partita_default_ function")
/// Passes on the failure of a step.
#define PARTITA_TRY(step) \
  if (const PartitaStatus status = (step); status != PARTITA_OK) return status

inline constexpr PartitaReserved kSealed{0x61746974726170, {}};

/// All zero but for the seal.
template <class Options>
Options sealed() {
  Options options{};
  options.reserved = kSealed;
  return options;
}

template <class Work>
PartitaStatus guarded(Work work) noexcept {
  try {
    return work();
  } catch (...) {
    return fail_by_exception();
  }
}

/// Hands over a new handle, or null if `make(Value&)` fails.
template <class Value, class Handle, class Make>
PartitaStatus give(Handle** result, Make make) noexcept {
  PARTITA_REQUIRE_POINTER(result);
  *result = nullptr;
  return guarded([&]() -> PartitaStatus {
    Value value;
    PARTITA_TRY(make(value));
    *result = std::make_unique<Handle>(value).release();
    return PARTITA_OK;
  });
}

template <class Make>
PartitaStatus give_tree(PartitaTree** result, Make make) noexcept {
  PARTITA_REQUIRE(result != nullptr, "the place for the new tree is null");
  return give<Tree>(result, make);
}

inline Vec3 from_c(const PartitaVec3& vector) { return {vector.x, vector.y, vector.z}; }
inline Plane from_c(const PartitaPlane& plane) { return {from_c(plane.normal), plane.offset}; }
inline PartitaVec3 to_c(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
inline PartitaPlane to_c(const Plane& plane) { return {to_c(plane.normal), plane.offset}; }
inline PartitaText to_c(std::string_view text) { return {text.empty() ? "" : text.data(), text.size()}; }
inline std::string string_of(const char* text) { return text == nullptr ? "" : text; }
inline std::string string_of(PartitaText text) { return text.data == nullptr ? "" : std::string(text.data, text.size); }
[[nodiscard]] Context from_c(const PartitaContext* context);
[[nodiscard]] PartitaStatus read_arrays(const PartitaMesh* mesh, Mesh& result);

inline bool is_in_range(const PartitaVec3& vector) { return is_valid_point(from_c(vector)); }

/// Whether C's constants have the values of an enum's, in order.
template <auto... kValues, class... Constants>
constexpr bool are_numbered_as(Constants... constants) {
  return ((static_cast<int>(kValues) == static_cast<int>(constants)) && ...);
}

/// Fills a caller's list with what `search(add)` adds.
template <class Search>
PartitaStatus fill_list(std::uint32_t* list, std::size_t capacity, std::size_t* count, Search search) noexcept {
  PARTITA_REQUIRE_POINTER(count);
  PARTITA_REQUIRE_ARRAY(list, capacity);
  std::size_t found = 0;
  search([&found, list, capacity](std::uint32_t item) {
    if (found < capacity) list[found] = item;
    ++found;
  });
  *count = found;
  return found <= capacity ? PARTITA_OK : fail(PARTITA_TOO_SMALL, "the list is too small");
}

}  // namespace partita::c
