// A Quake level with its own nodes, leaves and rows, or a map that is compiled to one in memory.
#include <fstream>
#include <unordered_map>

#include "base/paths.h"
#include "draw/tints.h"
#include "formats/quake/level_scene.h"
#include "partita/error.h"
#include "pipelines/exhibit/copied_tree.h"
#include "pipelines/exhibit/exhibit.h"
#include "pipelines/quake/leaf_rows.h"
#include "pipelines/quake/portal_fit.h"
#include "pipelines/quake/qbsp.h"
#include "pipelines/quake/scene.h"
#include "pipelines/quake/textures.h"
#include "pipelines/quake_light/compile.h"

namespace partita::exhibit {
namespace {

constexpr Walker kQuakePlayer{{16, 16, 28}, 18, 18, 32};

std::uint32_t add_level_row(const quake::Bsp& bsp, std::int32_t offset, RowTable& rows) {
  const std::uint32_t columns = bsp.models[0].leaf_count;
  std::vector<std::uint8_t> row = quake::stored_row(bsp, offset);
  if (columns % 8 != 0) row.back() &= static_cast<std::uint8_t>((1U << columns % 8) - 1);
  return rows.add(row);
}

/// Leaf k + 1 is column k. A brush model's face is in the leaf that it faces, or else with the rest of its model.
void copy_visibility(const quake::Bsp& bsp, std::span<const std::uint32_t> face_of_stored,
                     std::span<const std::uint32_t> leaf_numbers, CopiedTree& copy) {
  const Tree tree = copy.tree();
  std::vector<std::vector<std::uint32_t>> shown(bsp.models[0].leaf_count + 1);
  std::vector<std::uint32_t> open_of_object(tree.objects.size());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> buried;
  for (std::uint32_t loose = tree.subtree_count(tree.root()); loose < tree.fragments.size(); ++loose) {
    const std::uint32_t leaf = leaf_numbers[locate_leaf(tree, draw::point_before(tree, tree.fragments[loose]))];
    const std::uint32_t object = tree.face_of(tree.fragments[loose]).object;
    leaf == 0 ? void(buried.emplace_back(loose, object)) : shown[open_of_object[object] = leaf].push_back(loose);
  }
  for (const auto& [loose, object] : buried) shown[open_of_object[object]].push_back(loose);

  std::unordered_map<std::int32_t, std::uint32_t> row_at;
  for (std::size_t number = 1; number < shown.size(); ++number) {
    const quake::BspLeaf& leaf = bsp.leaves[number];
    for (const std::uint32_t stored :
         std::span(bsp.marksurfaces).subspan(leaf.marksurfaces.first, leaf.marksurfaces.count)) {
      if (face_of_stored[stored] != kNone) shown[number].push_back(copy.fragment_of(face_of_stored[stored]));
    }
    const auto [row, is_new] = row_at.try_emplace(leaf.visibility_offset);
    if (is_new) row->second = add_level_row(bsp, leaf.visibility_offset, copy.rows);
    copy.add_cell(row->second, shown[number]);
  }
  for (const std::uint32_t number : leaf_numbers) copy.columns.push_back(number == 0 ? kNone : number - 1);
}

void copy_nodes(const quake::Bsp& bsp, std::span<const std::uint32_t> face_of_stored, CopiedTree& copy,
                Exhibit& exhibit) {
  std::vector<std::uint32_t> faces;
  for (std::vector<std::pair<Slot, Hook>> waiting{{bsp.models[0].roots[0], {}}}; !waiting.empty();) {
    const auto [stored, hook] = waiting.back();
    waiting.pop_back();
    if (is_leaf(stored)) {
      exhibit.leaf_numbers.push_back(leaf_of(stored));
      copy.add_leaf(hook, bsp.leaves[leaf_of(stored)].contents == quake::kSolid, {});
      continue;
    }
    const quake::BspNode& node = bsp.nodes[static_cast<std::size_t>(stored)];
    faces.clear();
    std::ranges::copy_if(face_of_stored.subspan(node.faces.first, node.faces.count), std::back_inserter(faces),
                         [](std::uint32_t face) { return face != kNone; });
    const Slot slot = copy.add_node(hook, quake::plane_of(bsp, node), faces);
    exhibit.node_numbers.push_back(static_cast<std::uint32_t>(stored));
    waiting.push_back({node.children[1], {slot, Side::kBack}});
    waiting.push_back({node.children[0], {slot, Side::kFront}});
  }
  faces.clear();
  for (std::uint32_t face = 0; face < copy.mesh.face_count(); ++face) {
    if (copy.fragment_of(face) == kNone) faces.push_back(face);
  }
  copy.add_loose(faces);
}

/// Doors do not open here, so they must not block.
bool is_walked_through(const Mesh& mesh, std::size_t face) {
  const std::string& object = mesh.objects[mesh.face_objects[face]];
  return object.starts_with("func_door") || object.starts_with("func_illusionary") ||
         (mesh.material_of(face) != kNone && mesh.materials[mesh.face_materials[face]].name.starts_with('*'));
}

/// A stand-in's two shades are chosen for Quake's palette. In another they may be one colour, most often black.
void keep_chequered(const quake::Miptex& stand_in, Texture& picture) {
  const std::string_view indices = stand_in.pixels();
  const auto color_of = [&](std::size_t pixel) { return std::span(picture.rgba).subspan(4 * pixel, 3); };
  if (!std::ranges::equal(color_of(0), color_of(indices.find_first_not_of(indices[0])))) return;
  for (std::size_t i = 0; i < indices.size(); ++i)
    std::ranges::fill(color_of(i), static_cast<std::uint8_t>(indices[i] == indices[0] ? 80 : 120));
}

Exhibit exhibit_of_level(const std::filesystem::path& path, const quake::Bsp& bsp, const ExhibitOptions& options,
                         const Context& context) {
  std::vector<quake::PlacedFace> placed;
  quake::LevelScene scene = quake::scene_of_level(path, bsp, options.palette, context, true, placed);
  Exhibit exhibit{"Quake level", {}, true, true, scene.camera, kQuakePlayer};
  const auto copy = std::make_shared<CopiedTree>(TreeKind::kSolidNode);
  copy->mesh = std::move(scene.mesh);
  copy->lightmaps = std::move(scene.lightmaps);
  for (std::uint32_t i = 0; i < scene.textures.size(); ++i) {
    const bool is_missing = scene.textures[i].rgba.empty();
    exhibit.material_images.push_back(is_missing ? kNone : static_cast<std::uint32_t>(exhibit.images.size()));
    if (is_missing) {
      copy->mesh.materials[i].color = stand_in_color(i);
    } else {
      const std::optional<quake::Miptex>& stored = bsp.textures[i];
      if (stored && quake::is_stand_in(*stored)) keep_chequered(*stored, scene.textures[i]);
      exhibit.images.push_back({std::move(scene.textures[i])});
    }
  }
  std::vector<std::uint32_t> face_of_stored(bsp.faces.size(), kNone);
  for (std::uint32_t face = 0; face < placed.size(); ++face) {
    face_of_stored[placed[face].face] = face;
    copy->passable.push_back(is_walked_through(copy->mesh, face) ? 1 : 0);
  }
  copy_nodes(bsp, face_of_stored, *copy, exhibit);
  if (!bsp.visibility.empty() && !is_leaf(bsp.models[0].roots[0])) {
    // It refuses leaves that the world does not count.
    static_cast<void>(quake::WorldTree(path, bsp));
    copy_visibility(bsp, face_of_stored, exhibit.leaf_numbers, *copy);
  }
  exhibit.tree = copy->tree();
  return exhibit;
}

std::vector<Corners> polygons_of(const quake::PortalFile& file) {
  std::vector<Corners> polygons;
  for (const quake::Portal& portal : file.portals)
    polygons.emplace_back(file.corners_of(portal).begin(), file.corners_of(portal).end());
  return polygons;
}

std::vector<MarkedLeak> marked(const std::vector<quake::Leak>& leaks, const std::filesystem::path& map,
                               const quake::QbspOptions& options) {
  if (leaks.empty()) return {};
  const quake::Scene scene(map, quake::read_map(map), options, {});
  std::vector<MarkedLeak> all;
  for (const quake::Leak& leak : leaks) {
    std::vector<MarkedBrush>& brushes = all.emplace_back(MarkedLeak{leak}).brushes;
    for (const quake::Model& model : scene.models) {
      for (std::size_t i = 0; i < model.solids.size(); ++i) {
        const std::uint32_t line = model.lines[i];
        if (std::ranges::count(leak.brush_lines, line) + std::ranges::count(leak.unsealing_lines, line) == 0) continue;
        std::vector<Corners>& faces = brushes.emplace_back(MarkedBrush{line}).faces;
        for (const Polygon* polygon : model.solids[i].faces) {
          if (polygon == nullptr) continue;
          Corners& corners = faces.emplace_back();
          for (std::size_t k = 0; k < polygon->size(); ++k)
            corners.push_back(scene.scale.grid.to_world(polygon->position(k)));
        }
      }
    }
  }
  return all;
}

}  // namespace

Exhibit level_exhibit(const std::filesystem::path& path, const ExhibitOptions& options, const Context& context) {
  const quake::Bsp bsp = quake::read_bsp(path);
  Exhibit exhibit = exhibit_of_level(path, bsp, options, context);
  const auto beside = [&](const char* extension) { return std::filesystem::path(path).replace_extension(extension); };
  if (is_file(beside(".prt"))) {
    try {
      quake::PortalFile file = quake::read_portals(beside(".prt"));
      if (const auto misfit = quake::fit_portals(bsp, quake::WorldTree(path, bsp), file))
        throw Error(beside(".prt"), "", *misfit);
      exhibit.portals = polygons_of(file);
    } catch (const Error& error) {
      context.warn(std::string(error.what()) + "; the portals shown are those between the level's leaves");
    }
  }
  // A level that has visibility was sealed, so a trail beside it is an old one.
  quake::Leak leak;
  std::ifstream trail(beside(".pts"));
  for (Vec3 point; bsp.visibility.empty() && trail >> point.x >> point.y >> point.z;) leak.trail.push_back(point);
  if (leak.trail.size() > 1) {
    leak.entity_origin = leak.opening = leak.trail[0];
    exhibit.leaks.push_back({std::move(leak)});
  }
  return exhibit;
}

void open_map_exhibit(const std::filesystem::path& path, const ExhibitOptions& options, const Context& context,
                      const Show& show) {
  quake::CompileOptions steps{.qbsp = {.collision_hulls = false, .wad_folders = options.wad_folders}};
  steps.light.draft = true;
  steps.light.palette = options.palette;
  quake::Bsp bsp;
  std::optional<std::string> portals;
  const auto keep = [&](quake::Bsp& built, const std::optional<std::string>& text) {
    bsp = quake::parse_bsp(path, quake::format_bsp(path, built));
    portals = text;
    return std::nullopt;
  };
  const std::vector<MarkedLeak> leaks =
      marked(quake::compile_map(path, {}, steps.qbsp, context, keep).leaks, path, steps.qbsp);
  const auto show_level = [&] {
    Exhibit exhibit = exhibit_of_level(path, bsp, options, context);
    exhibit.kind = "Quake map";
    exhibit.leaks = leaks;
    if (portals) exhibit.portals = polygons_of(quake::portals_from(path, bsp, *portals));
    show(std::move(exhibit));
  };
  show_level();
  // Light would only hide the way to the hole.
  if (!leaks.empty()) return;

  quake::CompileResult result;
  if (const std::optional<std::string> lit = quake::see_and_light(path, bsp, portals, steps, context, result))
    bsp.extensions["RGBLIGHTING"].assign(lit->begin() + quake::kLitHeader.size(), lit->end());
  show_level();
}

}  // namespace partita::exhibit
