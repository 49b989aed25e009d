#include "pipelines/quake/wad_search.h"

#include <algorithm>
#include <optional>

#include "formats/text/named_files.h"
#include "formats/text/names.h"

namespace partita::quake {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> folders_to_search(const fs::path& map_path, std::span<const fs::path> first_folders) {
  // Enough to get from GAME/MOD/maps/src to GAME.
  constexpr int kParents = 3;
  std::vector<fs::path> folders;
  const auto whole = [](const fs::path& path) {
    std::error_code error;
    return real_path(path, error);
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

std::optional<fs::path> find_wad(const fs::path& written, std::span<const fs::path> folders, FileFinder& disk) {
  for (const fs::path& folder : folders) {
    if (is_file(folder / written)) return folder / written;
  }
  if (written.is_absolute()) {
    if (auto found = disk.find({}, written)) return found;
  }
  constexpr std::size_t kMostParts = 32;
  const fs::path relative = written.relative_path();
  const std::vector<fs::path> parts(relative.begin(), relative.end());
  for (std::size_t kept = std::min(parts.size(), kMostParts); kept > 0; --kept) {
    fs::path ending;
    for (const fs::path& part : std::span(parts).last(kept)) ending /= part;
    for (const fs::path& folder : folders) {
      if (const auto found = disk.find(folder, ending)) return folder / *found;
    }
  }
  return std::nullopt;
}

}  // namespace

WadSearch find_wads(const fs::path& map_path, const Entity& world, std::span<const fs::path> first_folders) {
  WadSearch search{.found = {}, .missing = {}, .folders = folders_to_search(map_path, first_folders)};
  FileFinder disk;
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
      search.missing.push_back(as_utf8(name));
    }
  }
  const fs::path namesake = fs::path(map_path).replace_extension(".wad");
  if (search.found.empty() && is_file(namesake)) search.found.push_back(namesake);
  return search;
}

}  // namespace partita::quake
