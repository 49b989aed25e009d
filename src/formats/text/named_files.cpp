#include "formats/text/named_files.h"

#include <algorithm>

#include "base/paths.h"
#include "formats/text/names.h"

namespace partita {

namespace fs = std::filesystem;

fs::path portable_path(std::string_view name) {
  std::string text = as_utf8(name);
  std::ranges::replace(text, '\\', '/');
  return from_utf8(text);
}

std::optional<fs::path> FileFinder::find(const fs::path& folder, const fs::path& path) {
  if (is_file(folder / path)) return path;
  fs::path spelled = path.root_path();
  for (const fs::path& part : path.relative_path()) {
    if (std::error_code ignored; fs::exists(folder / spelled / part, ignored)) {
      spelled /= part;
      continue;
    }
    const Listing& listing = listing_of(folder / spelled);
    const auto found = listing.find(lower_case(to_utf8(part)));
    if (found == listing.end()) return std::nullopt;
    spelled /= from_utf8(found->second);
  }
  return is_file(folder / spelled) ? std::optional(spelled) : std::nullopt;
}

const FileFinder::Listing& FileFinder::listing_of(const fs::path& folder) {
  const auto [place, is_new] = listings_.try_emplace(folder);
  if (!is_new) return place->second;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = to_utf8(entry->path().filename());
    std::string& spelling = place->second[lower_case(as_utf8(name))];
    if (spelling.empty() || name < spelling) spelling = name;
  }
  return place->second;
}

}  // namespace partita
