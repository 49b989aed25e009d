#include "formats/quake/portals.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cassert>
#include <numeric>

#include "base/files.h"
#include "formats/quake/lexer.h"
#include "formats/text/scanner.h"

namespace partita::quake {
namespace {

std::uint32_t read_portal_count(Lexer& text, std::string_view meaning, std::int32_t least = 0) {
  text.find_token();
  return text.integer(meaning, least, PortalFile::kLargestCount);
}

void read_portal(Lexer& text, PortalFile& file) {
  Portal portal;
  portal.first_corner = static_cast<std::uint32_t>(file.corners.size());
  portal.corner_count = read_portal_count(text, "a number of corners", 3);
  for (std::uint32_t& cluster : portal.clusters) {
    cluster = text.integer("a leaf or cluster", 0, static_cast<std::int32_t>(file.cluster_count) - 1);
  }
  for (std::uint32_t i = 0; i < portal.corner_count; ++i) file.corners.push_back(text.point());
  file.portals.push_back(portal);
}

void read_clusters(Lexer& text, PortalFile& file) {
  std::vector<std::uint32_t>& cluster_of_leaf = file.cluster_of_leaf;
  const std::uint32_t none = file.cluster_count;
  std::ranges::fill(cluster_of_leaf, none);
  for (std::uint32_t cluster = 0; cluster < file.cluster_count;) {
    text.find_token();
    const Lexer start = text;
    const std::int32_t leaf =
        text.integer("a cluster's leaf", -1, static_cast<std::int32_t>(cluster_of_leaf.size()) - 1);
    if (leaf == -1) {
      ++cluster;
    } else if (cluster_of_leaf[leaf] == none) {
      cluster_of_leaf[leaf] = cluster;
    } else {
      start.fail(fmt::format("leaf {} is already in cluster {}", leaf, cluster_of_leaf[leaf]));
    }
  }
  if (const auto lost = std::ranges::find(cluster_of_leaf, none); lost != cluster_of_leaf.end()) {
    text.fail(fmt::format("leaf {} is in no cluster", lost - cluster_of_leaf.begin()));
  }
}

void read_cluster_of_each_leaf(Lexer& text, PortalFile& file) {
  for (std::uint32_t& cluster : file.cluster_of_leaf) {
    text.find_token();
    cluster = text.integer("a leaf's cluster", 0, static_cast<std::int32_t>(file.cluster_count) - 1);
  }
}

bool has_clusters(const PortalFile& file) {
  std::uint32_t leaf = 0;
  return file.cluster_count != file.cluster_of_leaf.size() ||
         std::ranges::any_of(file.cluster_of_leaf, [&](std::uint32_t cluster) { return cluster != leaf++; });
}

void append_point(fmt::memory_buffer& text, Vec3 point) {
  // Adding zero turns -0 into 0.
  fmt::format_to(fmt::appender(text), FMT_COMPILE("{} {} {}"), point.x + 0.0, point.y + 0.0, point.z + 0.0);
}

void append_clusters(fmt::memory_buffer& text, const PortalFile& file) {
  std::vector<std::vector<std::size_t>> leaves(file.cluster_count);
  for (std::size_t leaf = 0; leaf < file.cluster_of_leaf.size(); ++leaf) {
    assert(file.cluster_of_leaf[leaf] < file.cluster_count);
    leaves[file.cluster_of_leaf[leaf]].push_back(leaf);
  }
  for (const std::vector<std::size_t>& cluster : leaves) {
    for (const std::size_t leaf : cluster) fmt::format_to(fmt::appender(text), "{} ", leaf);
    text.append(std::string_view("-1\n"));
  }
}

}  // namespace

PortalFile parse_portals(const std::filesystem::path& path, Buffer<char> bytes) {
  const TextFile source(path, std::move(bytes));
  Lexer text(path, source.text());
  text.find_token();
  const std::string_view magic = text.peek_word();
  if (magic != "PRT1" && magic != "PRT1-AM" && magic != "PRT2") text.fail_expecting("PRT1, PRT1-AM or PRT2");
  text.word();

  PortalFile file;
  const auto read_leaf_count = [&] { return read_portal_count(text, "the number of leaves"); };
  std::uint32_t leaf_count = magic == "PRT1-AM" ? 0 : read_leaf_count();
  file.cluster_count = magic == "PRT1" ? leaf_count : read_portal_count(text, "the number of clusters");
  const std::uint32_t portal_count = read_portal_count(text, "the number of portals");
  if (magic == "PRT1-AM") leaf_count = read_leaf_count();
  while (file.portals.size() < portal_count) {
    if (!text.find_token()) {
      text.fail(fmt::format("the file is cut short: it has {} of {} portals", file.portals.size(), portal_count));
    }
    read_portal(text, file);
  }

  file.cluster_of_leaf.resize(leaf_count);
  if (magic == "PRT2") {
    read_clusters(text, file);
  } else if (magic == "PRT1-AM") {
    read_cluster_of_each_leaf(text, file);
  } else {
    std::iota(file.cluster_of_leaf.begin(), file.cluster_of_leaf.end(), 0);
  }
  if (text.find_token()) text.fail_expecting("the end of the file");
  return file;
}

PortalFile read_portals(const std::filesystem::path& path) { return parse_portals(path, read_file(path)); }

std::string format_portals(const PortalFile& file) {
  const bool is_clustered = has_clusters(file);
  fmt::memory_buffer text;
  const fmt::appender out(text);
  fmt::format_to(out, "PRT{}\n{}\n", is_clustered ? 2 : 1, file.cluster_of_leaf.size());
  if (is_clustered) fmt::format_to(out, "{}\n", file.cluster_count);
  fmt::format_to(out, "{}\n", file.portals.size());
  for (const Portal& portal : file.portals) {
    fmt::format_to(out, "{} {} {} ", portal.corner_count, portal.clusters[0], portal.clusters[1]);
    for (const Vec3& corner : file.corners_of(portal)) {
      text.push_back('(');
      append_point(text, corner);
      text.append(std::string_view(") "));
    }
    text.push_back('\n');
  }
  if (is_clustered) append_clusters(text, file);
  return fmt::to_string(text);
}

std::string format_leak_trail(std::span<const Vec3> points) {
  fmt::memory_buffer text;
  for (const Vec3& point : points) {
    append_point(text, point);
    text.push_back('\n');
  }
  return fmt::to_string(text);
}

}  // namespace partita::quake
