#include "pipelines/quake/wad_search.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/paths.h"
#include "formats/mesh/texture_paths.h"
#include "formats/quake/miptex.h"

namespace partita::quake {
namespace {

namespace fs = std::filesystem;

bool is_plain_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

std::vector<fs::path> folders_to_search(const fs::path& map_path, std::span<const fs::path> first_folders) {
  // Enough to get from GAME/MOD/maps/src to GAME.
  constexpr int kParents = 3;
  std::vector<fs::path> folders;
  const auto whole = [](const fs::path& path) {
    std::error_code error;
    return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
  };
  const auto add = [&](const fs::path& folder) {
    if (!folder.empty() && std::ranges::find(folders, folder) == folders.end()) folders.push_back(folder);
  };
  for (const fs::path& folder : first_folders) add(whole(folder));
  fs::path folder = whole(map_path.parent_path());
  add(folder);
  add(whole("."));
  for (int step = 0; step < kParents; ++step) add(folder = folder.parent_path());
  return folders;
}

/// Follows paths in any letter case, and lists no folder twice.
class CaseBlindDisk {
 public:
  std::optional<fs::path> find(fs::path folder, std::span<const fs::path> parts) {
    for (const fs::path& part : parts) {
      std::error_code error;
      if (fs::exists(folder / part, error)) {
        folder /= part;
        continue;
      }
      const Listing& listing = listing_of(folder);
      const auto found = listing.find(texture_key(to_utf8(part)));
      if (found == listing.end()) return std::nullopt;
      folder /= from_utf8(found->second);
    }
    return is_plain_file(folder) ? std::optional(folder) : std::nullopt;
  }

 private:
  /// From a name in lower case to the least of its spellings.
  using Listing = std::map<std::string, std::string>;

  const Listing& listing_of(const fs::path& folder) {
    const auto [place, is_new] = listings_.try_emplace(folder);
    if (!is_new) return place->second;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const std::string name = to_utf8(entry->path().filename());
      std::string& spelling = place->second[texture_key(name)];
      if (spelling.empty() || name < spelling) spelling = name;
    }
    return place->second;
  }

  std::map<fs::path, Listing> listings_;
};

std::optional<fs::path> find_wad(const fs::path& written, std::span<const fs::path> folders, CaseBlindDisk& disk) {
  for (const fs::path& folder : folders) {
    if (is_plain_file(folder / written)) return folder / written;
  }
  const fs::path relative = written.relative_path();
  const std::vector<fs::path> parts(relative.begin(), relative.end());
  if (written.is_absolute()) {
    if (auto found = disk.find(written.root_path(), parts)) return found;
  }
  constexpr std::size_t kMostParts = 32;
  for (std::size_t kept = std::min(parts.size(), kMostParts); kept > 0; --kept) {
    for (const fs::path& folder : folders) {
      if (auto found = disk.find(folder, std::span(parts).last(kept))) return found;
    }
  }
  return std::nullopt;
}

}  // namespace

WadSearch find_wads(const fs::path& map_path, const Entity& world, std::span<const fs::path> first_folders) {
  WadSearch search{.found = {}, .missing = {}, .folders = folders_to_search(map_path, first_folders)};
  CaseBlindDisk disk;
  std::string_view list = world.value_of("_wad").empty() ? world.value_of("wad") : world.value_of("_wad");
  while (!list.empty()) {
    std::string_view name = list.substr(0, list.find(';'));
    list.remove_prefix(std::min(name.size() + 1, list.size()));
    name.remove_prefix(std::min(name.find_first_not_of(" \t"), name.size()));
    name = name.substr(0, name.find_last_not_of(" \t") + 1);
    if (name.empty()) continue;
    if (std::optional<fs::path> path = find_wad(portable_path(name), search.folders, disk)) {
      search.found.push_back(std::move(*path));
    } else {
      search.missing.emplace_back(name);
    }
  }
  const fs::path namesake = fs::path(map_path).replace_extension(".wad");
  if (search.found.empty() && is_plain_file(namesake)) search.found.push_back(namesake);
  return search;
}

}  // namespace partita::quake
