#include "tree/passable.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "partita/error.h"

namespace partita {

bool is_door_name(std::string_view name) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
  const auto skip = [&](std::string_view word) {
    const bool found = std::ranges::equal(name.substr(0, word.size()), word, {}, lower);
    if (found) name.remove_prefix(word.size());
    return found;
  };
  skip("func_");
  return skip("door") && (name.empty() || lower(name[0]) < 'a' || lower(name[0]) > 'z');
}

std::vector<bool> passable_objects(const Mesh& mesh, const BuildOptions& options) {
  if (options.kind != TreeKind::kSolidLeaf) return {};
  const std::set<std::string_view> named(options.passable_objects.begin(), options.passable_objects.end());
  std::set<std::string_view> missing = named;
  std::vector<bool> doors(mesh.objects.size());
  for (std::size_t i = 0; i < doors.size(); ++i) {
    doors[i] = !options.solid_doors && is_door_name(mesh.objects[i]);
    missing.erase(mesh.objects[i]);
  }
  if (!missing.empty()) throw Error(fmt::format("there is no object \"{}\" to make passable", *missing.begin()));
  if (mesh.face_objects.empty()) return {};

  const bool only_doors =
      std::ranges::all_of(mesh.face_objects, [&](std::uint32_t object) { return object != kNone && doors[object]; });
  std::vector<bool> passable(doors.size());
  for (std::size_t i = 0; i < doors.size(); ++i)
    passable[i] = (doors[i] && !only_doors) || named.contains(mesh.objects[i]);
  return passable;
}

}  // namespace partita
