#include "partita/tree_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "partita/error.h"
#include "partita/runtime/pbsp.h"

namespace partita {
namespace {

using ByteSpan = std::span<const std::byte>;

bool is_known(const PbspSection& section) {
  const auto is_named = [&](std::string_view name) {
    PbspSection named;
    std::ranges::copy(name, named.name.begin());
    return named.name == section.name;
  };
  bool known = is_named(kInfoSection);
  const TreeView any_tree;
  for_each_array(any_tree, [&](std::string_view name, auto /*records*/) { known = known || is_named(name); });
  return known;
}

template <class Write>
void write_pbsp(const TreeView& tree, Write write) {
  std::vector<PbspSection> table;
  std::vector<ByteSpan> contents;
  const auto add = [&](std::string_view name, auto records) {
    if (records.empty()) return;
    const ByteSpan content = contents.emplace_back(std::as_bytes(records));
    table.push_back({.size = content.size(), .checksum = pbsp_checksum(content)});
    std::ranges::copy(name, table.back().name.begin());
  };
  add(kInfoSection, std::span(&tree.info, 1));
  for_each_array(tree, add);
  for (const PbspSection& section : sections_of(tree)) {
    if (is_known(section)) continue;
    table.push_back(section);
    contents.push_back(tree.file.subspan(section.offset, section.size));
  }

  const auto padding_after = [](std::uint64_t size) {
    return (kPbspAlignment - size % kPbspAlignment) % kPbspAlignment;
  };
  PbspHeader header{.file_size = sizeof header + table.size() * sizeof(PbspSection), .section_count = table.size()};
  for (PbspSection& section : table) {
    section.offset = header.file_size;
    header.file_size += section.size + padding_after(section.size);
  }
  header.table_checksum = pbsp_checksum(std::as_bytes(std::span(table)));

  constexpr std::array<std::byte, kPbspAlignment> kZeros{};
  write(std::as_bytes(std::span(&header, 1)));
  write(std::as_bytes(std::span(table)));
  for (const ByteSpan content : contents) {
    write(content);
    write(ByteSpan(kZeros).first(padding_after(content.size())));
  }
}

TreeView open_or_throw(ByteSpan bytes, const std::filesystem::path& path, std::string_view place_prefix) {
  TreeView view;
  const PbspFault fault = open_pbsp(bytes, view);
  if (!fault) return view;
  std::string place = fmt::format("{}section \"{}\"", place_prefix, fault.section);
  if (*fault.section == '\0') {
    place = fmt::format("{}byte {}", place_prefix, fault.position.value_or(0));
  } else if (fault.position) {
    place += fmt::format(", record {}", *fault.position);
  }
  throw Error(path, place, fmt::format("{}; build it again from its source", fault.cause));
}

constexpr std::string_view kInCollisionTree = "collision tree, ";

TreeView open_both_trees(ByteSpan bytes, const std::filesystem::path& path) {
  const TreeView view = open_or_throw(bytes, path, "");
  if (!view.collision.empty()) open_or_throw(view.collision, path, kInCollisionTree);
  return view;
}

}  // namespace

Tree read_tree(const std::filesystem::path& path) {
  const auto bytes = std::make_shared<const Buffer<char>>(read_file(path));
  return {open_both_trees(std::as_bytes(std::span(*bytes)), path), bytes};
}

Tree open_tree(ByteSpan bytes, std::shared_ptr<const void> owner) {
  return {open_both_trees(bytes, {}), std::move(owner)};
}

void write_tree(const std::filesystem::path& path, const TreeView& tree) {
  OutputFile file(path);
  write_pbsp(tree, [&](ByteSpan bytes) { file.write(bytes); });
  file.commit();
}

std::vector<std::byte> pbsp_bytes(const TreeView& tree) {
  std::vector<std::byte> file;
  write_pbsp(tree, [&](ByteSpan bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); });
  return file;
}

Tree with_collision_tree(const Tree& tree, const TreeView& collision) {
  const auto storage = std::make_shared<const std::pair<Tree, std::vector<std::byte>>>(tree, pbsp_bytes(collision));
  TreeView view = tree;  // NOLINT(cppcoreguidelines-slicing): `storage` keeps the rest.
  view.collision = storage->second;
  return {view, storage};
}

std::optional<Tree> collision_tree_of(const Tree& tree) {
  if (tree.collision.empty()) return std::nullopt;
  return Tree(open_or_throw(tree.collision, {}, kInCollisionTree), std::make_shared<const Tree>(tree));
}

bool is_tree_file(const std::filesystem::path& path) { return extension_of(path) == ".pbsp"; }

}  // namespace partita
