// The faces of a result, before they get materials and the like.
#pragma once

#include "csg/soup.h"

namespace partita::csg {

struct Faces {
  struct Corner {
    /// One of `Soup::points`, or one past those.
    std::uint32_t point;
    /// The triangle that it lies on.
    std::uint32_t triangle;
  };

  std::vector<Corner> corners;
  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint8_t> flips;

  [[nodiscard]] std::size_t size() const { return flips.size(); }
  /// Whether it points the other way from its source.
  [[nodiscard]] bool is_flipped(std::size_t face) const { return flips[face] != 0; }
  [[nodiscard]] std::span<const Corner> operator[](std::size_t face) const {
    return std::span(corners).subspan(starts[face], starts[face + 1] - starts[face]);
  }
  /// In order. All are below `point_count`.
  [[nodiscard]] std::vector<std::uint32_t> points_used(std::size_t point_count) const;

  void add(std::span<const Corner> face, bool flipped) {
    corners.insert(corners.end(), face.begin(), face.end());
    end_face(flipped);
  }
  void add(const Faces& from, std::size_t first, std::size_t end);
  void reserve(std::size_t face_count, std::size_t corner_count);
  void end_face(bool flipped) {
    starts.push_back(static_cast<std::uint32_t>(corners.size()));
    flips.push_back(flipped ? 1 : 0);
  }
};

/// In the order of their sources, so that the faces of one material stay together.
Faces interleaved(const Faces& a, const Faces& b);

}  // namespace partita::csg
