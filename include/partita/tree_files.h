// Trees as .pbsp files (docs/pbsp.md).
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "partita/tree.h"

namespace partita {

/// Validates the whole file. Throws `Error`, naming the section and the record, if it is damaged.
[[nodiscard]] Tree read_tree(const std::filesystem::path& path);

/// The same for a file in memory, which must start at a multiple of 8. It is not copied: the tree holds `owner`, or
/// else must not outlive the bytes.
[[nodiscard]] Tree open_tree(std::span<const std::byte> bytes, std::shared_ptr<const void> owner = {});

/// After an `Error`, an existing file is as it was.
void write_tree(const std::filesystem::path& path, const TreeView& tree);

/// What `write_tree` writes, and `open_pbsp` opens.
[[nodiscard]] std::vector<std::byte> pbsp_bytes(const TreeView& tree);
/// How many bytes those are. It takes no longer for a large tree.
[[nodiscard]] std::size_t pbsp_size(const TreeView& tree);
/// Writes as many of them as fit to the start of `room`.
void copy_pbsp(const TreeView& tree, std::span<std::byte> room);

/// `tree` with a second tree that is saved inside it, usually a solid one built from simpler geometry.
[[nodiscard]] Tree with_collision_tree(const Tree& tree, const TreeView& collision);
[[nodiscard]] std::optional<Tree> collision_tree_of(const Tree& tree);

/// Looks at the extension only.
[[nodiscard]] bool is_tree_file(const std::filesystem::path& path);

}  // namespace partita
