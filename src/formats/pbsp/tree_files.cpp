#include "partita/tree_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "base/system.h"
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

std::uint64_t padding_after(std::uint64_t size) { return (kPbspAlignment - size % kPbspAlignment) % kPbspAlignment; }

/// Where each section of a tree's file goes. Finding that reads none of them.
class PbspLayout {
 public:
  explicit PbspLayout(const TreeView& tree) {
    const auto add = [&](std::string_view name, auto records) {
      if (records.empty()) return;
      table_.push_back({.size = contents_.emplace_back(std::as_bytes(records)).size()});
      std::ranges::copy(name, table_.back().name.begin());
    };
    add(kInfoSection, std::span(&tree.info, 1));
    for_each_array(tree, add);
    known_count_ = table_.size();
    for (const PbspSection& section : sections_of(tree)) {
      if (is_known(section)) continue;
      table_.push_back(section);
      contents_.push_back(tree.file.subspan(section.offset, section.size));
    }
    size_ = sizeof(PbspHeader) + table_.size() * sizeof(PbspSection);
    for (PbspSection& section : table_) {
      section.offset = size_;
      size_ += section.size + padding_after(section.size);
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Calls `write(bytes)` for each part of the file in turn.
  template <class Write>
  void write_by(Write write) {
    for (std::size_t i = 0; i < known_count_; ++i) table_[i].checksum = pbsp_checksum(contents_[i]);
    PbspHeader header{.file_size = size_, .section_count = table_.size()};
    header.table_checksum = pbsp_checksum(std::as_bytes(std::span(table_)));

    constexpr std::array<std::byte, kPbspAlignment> kZeros{};
    write(std::as_bytes(std::span(&header, 1)));
    write(std::as_bytes(std::span(table_)));
    for (const ByteSpan content : contents_) {
      write(content);
      write(ByteSpan(kZeros).first(padding_after(content.size())));
    }
  }

 private:
  std::vector<PbspSection> table_;
  std::vector<ByteSpan> contents_;
  /// The sections after these keep the checksums that they came with.
  std::size_t known_count_ = 0;
  std::size_t size_ = 0;
};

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
  PbspLayout(tree).write_by([&](ByteSpan bytes) { file.write(bytes); });
  file.commit();
}

std::vector<std::byte> pbsp_bytes(const TreeView& tree) {
  PbspLayout layout(tree);
  std::vector<std::byte> file;
  file.reserve(layout.size());
  prefer_huge_pages(file.data(), layout.size());
  layout.write_by([&](ByteSpan bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); });
  return file;
}

std::size_t pbsp_size(const TreeView& tree) { return PbspLayout(tree).size(); }

void copy_pbsp(const TreeView& tree, std::span<std::byte> room) {
  if (room.empty()) return;
  PbspLayout(tree).write_by([&](ByteSpan bytes) {
    const std::size_t count = std::min(bytes.size(), room.size());
    std::copy_n(bytes.begin(), count, room.begin());
    room = room.subspan(count);
  });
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
