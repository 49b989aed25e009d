// The C interface, as the tests hold it.
#pragma once

#include <gmock/gmock.h>
#include <partita.h>

#include <memory>
#include <vector>

#include "partita/tree_files.h"

namespace partita::test {

#define EXPECT_OK(call) EXPECT_EQ((call), PARTITA_OK) << partita_last_error()
#define EXPECT_FAILS(call, status, cause) \
  EXPECT_THAT(partita::test::failure_of((call), (status)), testing::HasSubstr(cause))

inline std::string failure_of(PartitaStatus status, PartitaStatus expected) {
  return status == expected ? partita_last_error() : "status " + std::to_string(status);
}

using CTree = std::shared_ptr<PartitaTree>;
using CSight = std::shared_ptr<PartitaSight>;

/// Calls a function whose last argument takes a new tree.
template <class Make, class... Arguments>
CTree made_by(Make make, Arguments... arguments) {
  PartitaTree* tree = nullptr;
  EXPECT_OK(make(arguments..., &tree));
  return {tree, partita_tree_destroy};
}

inline CTree c_tree(const TreeView& tree) {
  const std::vector<std::byte> bytes = pbsp_bytes(tree);
  return made_by(partita_open_bytes, bytes.data(), bytes.size());
}

inline CSight c_sight(const CTree& tree) {
  PartitaSight* sight = nullptr;
  EXPECT_OK(partita_sight_create(tree.get(), &sight));
  return {sight, partita_sight_destroy};
}

inline PartitaVec3 c_vector(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
inline Vec3 vector_of(PartitaVec3 vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace partita::test
