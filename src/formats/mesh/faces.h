// What the readers share about faces.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "partita/mesh.h"

namespace partita {

/// `source.fail(cause)` throws with the place that the reader has reached.
template <class Source>
void check_corner_count(const Source& source, std::int64_t count) {
  if (count < 3 || count > static_cast<std::int64_t>(kMaxFaceCorners)) {
    source.fail(fmt::format("a face needs from 3 to {} corners, and this one has {}", kMaxFaceCorners, count));
  }
}

/// For formats that count from 0.
template <class Source>
std::uint32_t checked_index(const Source& source, std::int64_t index, std::size_t vertex_count) {
  if (static_cast<std::uint64_t>(index) >= vertex_count) {
    source.fail(fmt::format("there is no vertex {}: the file has {}, counted from 0", index, vertex_count));
  }
  return static_cast<std::uint32_t>(index);
}

/// Turns an attribute of vertices into one of corners. An absent attribute stays absent.
template <class T>
std::vector<T> for_each_corner(const std::vector<T>& of_vertices, std::span<const std::uint32_t> corners) {
  std::vector<T> result(of_vertices.empty() ? 0 : corners.size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = of_vertices[corners[i]];
  return result;
}

}  // namespace partita
