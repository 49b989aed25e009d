// The outside corpus of real meshes, for tests and benchmarks.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "partita/runtime/math.h"
#include "support/places.h"

namespace partita::test {

struct CorpusModel {
  std::string_view name;
  Vec3 eye;
  /// What a plain builder with axis planes gives, from the corpus's README; 0 where it lists none.
  double plain_fragments_per_face;
  bool closed;

  [[nodiscard]] std::filesystem::path path() const {
    return std::filesystem::path(PARTITA_SOURCE_DIR) / "../shared/corpus/mesh" / (std::string(name) + ".obj");
  }
};

inline constexpr std::array<CorpusModel, 12> kCorpus = {{
    {"sponza", {-1103, 217, -31}, 2.25, false},
    {"hotel-room", {10030, 1400, -10300}, 1.92, false},
    {"house", {24.1, 9.7, 12.3}, 1.69, false},
    {"dungeon", {71.3, 68.9, 42.7}, 1.76, false},
    {"temple", {41.3, 27.1, 52.9}, 1.39, false},
    {"fandisk", {1.31, -1.07, 1.53}, 1.48, true},
    {"cheese", {0.171, 0.113, 0.229}, 1.44, true},
    {"goat", {23.1, 13.7, 29.3}, 1.95, true},
    {"boot", {0.31, 0.37, 0.59}, 1.92, true},
    {"hammer", {5.3, 13.1, 7.9}, 1.92, true},
    {"sphere", {2.3, 1.7, 3.1}, 1.67, true},
    {"spot-quads", {2.9, 1.3, -2.3}, 0, true},
}};

}  // namespace partita::test
