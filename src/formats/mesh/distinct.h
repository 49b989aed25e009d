// Finding equal values: welding on the way in, and sharing on the way out.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "partita/mesh.h"

namespace partita {

template <class Value>
struct Distinct {
  std::vector<Value> values;       ///< In the order that they first came.
  std::vector<std::uint32_t> ids;  ///< For each item, its place in `values`.
};

/// Compares `value_of(item)`, for each item of [0, count) in turn, by its bytes, so the type must have no padding.
template <class ValueOf>
auto find_distinct(std::size_t count, ValueOf&& value_of) {
  using Value = decltype(value_of(count));
  Distinct<Value> result;
  result.ids.resize(count);
  std::vector<std::uint32_t> table(std::bit_ceil(count / 2 + 2), kNone);
  const auto slot_of = [&](const Value& value) -> std::uint32_t& {
    for (std::size_t at = XXH3_64bits(&value, sizeof value);; ++at) {
      std::uint32_t& id = table[at & (table.size() - 1)];
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bytes are what is meant.
      if (id == kNone || std::memcmp(&result.values[id], &value, sizeof value) == 0) return id;
    }
  };

  for (std::size_t item = 0; item < count; ++item) {
    if (result.values.size() * 2 >= table.size()) {
      table.assign(table.size() * 2, kNone);
      for (std::uint32_t id = 0; id < result.values.size(); ++id) slot_of(result.values[id]) = id;
    }
    const Value value = value_of(item);
    std::uint32_t& id = slot_of(value);
    if (id == kNone) {
      id = static_cast<std::uint32_t>(result.values.size());
      result.values.push_back(value);
    }
    result.ids[item] = id;
  }
  return result;
}

/// Sets the positions and corners of `mesh` from one point for each corner, joining equal points.
template <class T>
void weld_corners(Mesh& mesh, const std::vector<Vector3<T>>& points) {
  // Adding zero turns -0 into +0.
  auto welded = find_distinct(points.size(), [&](std::size_t i) { return points[i] + Vector3<T>{}; });
  mesh.positions.reserve(welded.values.size());
  for (const Vector3<T>& point : welded.values) mesh.positions.push_back(point.template as<double>());
  mesh.corners = std::move(welded.ids);
}

/// A corner with all that it carries, for formats that have one index for a vertex.
struct FullVertex {
  std::uint32_t position = 0;
  Vec3f normal{};
  Vec2f texcoord{};
  Color color{};
};

inline FullVertex full_vertex(const Mesh& mesh, std::size_t corner) {
  FullVertex vertex{mesh.corners[corner]};
  if (!mesh.normals.empty()) vertex.normal = mesh.normals[corner];
  if (!mesh.texcoords.empty()) vertex.texcoord = mesh.texcoords[corner];
  if (!mesh.colors.empty()) vertex.color = mesh.colors[corner];
  return vertex;
}

}  // namespace partita
