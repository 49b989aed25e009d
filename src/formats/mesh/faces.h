// What the readers and writers share about faces.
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

/// Before room is made for `count` things of at least `least_size` bytes each.
template <class Source>
void check_count(const Source& source, std::int64_t count, std::size_t least_size, std::string_view things) {
  if (count < 0) source.fail(fmt::format("the number of {} is negative", things));
  if (static_cast<std::uint64_t>(count) > source.bytes_left() / least_size) {
    source.fail(
        fmt::format("the file is too short for its {} {}: it is cut off, or the count is wrong", count, things));
  }
}

/// Turns an attribute of vertices into one of corners. An absent attribute stays absent.
template <class T>
std::vector<T> for_each_corner(const std::vector<T>& of_vertices, std::span<const std::uint32_t> corners) {
  std::vector<T> result(of_vertices.empty() ? 0 : corners.size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = of_vertices[corners[i]];
  return result;
}

/// Gives each corner its face's colour.
inline void color_faces(Mesh& mesh, std::span<const Color> of_faces) {
  for (std::size_t face = 0; face < of_faces.size(); ++face)
    mesh.colors.resize(mesh.face_starts[face + 1], of_faces[face]);
}

inline Vec3f triangle_normal(const Mesh& triangles, std::size_t face) {
  const auto at = [&](std::size_t corner) { return triangles.positions[triangles.corners[3 * face + corner]]; };
  return normalized(cross(at(1) - at(0), at(2) - at(0))).as<float>();
}

}  // namespace partita
