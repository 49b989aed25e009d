// The lines that `query` reads, and the JSON that answers each.
#pragma once

#include <string>

#include "formats/text/scanner.h"
#include "partita/runtime/ray.h"
#include "pipelines/query_trees.h"

namespace partita::cli {

inline constexpr std::size_t kLongestQueryLine = 65536;

struct QueryScene {
  QueryTrees trees;
  Tree for_sight;
  Vec3 up;
  RayOptions ray_blockers{};
  RayOptions body_blockers{};
};

struct Answers {
  std::string text;
  std::uint64_t queries = 0;
  std::uint64_t bad_lines = 0;
  bool asked_solidity = false;
  bool asked_sight = false;
};

/// `lines` is a part of `file` that starts on line `first_line`. A bad line is answered with its error.
[[nodiscard]] Answers answer_lines(const QueryScene& scene, const TextFile& file, std::string_view lines,
                                   std::uint64_t first_line);

}  // namespace partita::cli
