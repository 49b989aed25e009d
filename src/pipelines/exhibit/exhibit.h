// Any file, in the one form that the viewer inspects. A level keeps its own tree and its own visibility.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "geom/corners.h"
#include "partita/draw.h"
#include "partita/quake.h"
#include "partita/tree.h"

namespace partita::exhibit {

/// One of the two is empty.
struct MaterialImage {
  Texture pixels{};
  /// A PNG or JPEG file.
  std::string file{};
};

struct MarkedBrush {
  std::uint32_t line = 0;
  std::vector<Corners> faces{};
};

struct MarkedLeak {
  /// If it was read from a .pts file, it has only a trail.
  quake::Leak leak;
  /// Those that it names.
  std::vector<MarkedBrush> brushes{};
};

/// The body that walks, in the input's units.
struct Walker {
  Vec3 half_size;
  /// Of the eye over the body's centre.
  double eye_rise = 0;
  double step_height = 0;
  double metre = 1;
};

/// Coordinates are the input's.
struct Exhibit {
  /// Such as "mesh" and "Quake level".
  std::string kind;
  /// It is 3D. Fragments past those of its root, such as a level's doors, are in no node.
  Tree tree;
  /// Its faces enclose the player, so from outside they are best seen with their backs culled.
  bool is_level = false;
  /// No visibility is to be computed for it: an engine would draw what it has.
  bool keeps_visibility = false;
  Camera camera{};
  Walker walker{};

  std::vector<MaterialImage> images{};
  /// One for each material, or none: an image, or kNone.
  std::vector<std::uint32_t> material_images{};
  /// One for each of the tree's nodes and leaves, or none: its number in the file, where that differs.
  std::vector<std::uint32_t> node_numbers{};
  std::vector<std::uint32_t> leaf_numbers{};
  /// The compiler's own.
  std::optional<std::vector<Corners>> portals{};
  std::vector<MarkedLeak> leaks{};
  /// All those of a WAD, and the one that is shown.
  std::vector<std::string> maps{};
  std::string map{};

  /// The tree's box with a margin, in its local coordinates.
  [[nodiscard]] Box surroundings() const {
    const Box box = tree.info.box.as<double>();
    return box.grown(length(box.size()) / 100);
  }
};

struct ExhibitOptions {
  std::optional<UpAxis> up{};
  std::filesystem::path palette{};
  std::vector<std::filesystem::path> wad_folders{};
  std::filesystem::path iwad{};
  std::string map{};
};

using Show = std::function<void(Exhibit)>;

/// A .map is shown twice: once it has a tree, and again with visibility and light. Nothing is written. Throws `Error`.
void open_exhibit(const std::filesystem::path& path, const ExhibitOptions& options, const Context& context,
                  const Show& show);

// Its parts. Call them inside `with_threads`.
[[nodiscard]] Exhibit level_exhibit(const std::filesystem::path& path, const ExhibitOptions& options,
                                    const Context& context);
void open_map_exhibit(const std::filesystem::path& path, const ExhibitOptions& options, const Context& context,
                      const Show& show);
[[nodiscard]] Exhibit wad_exhibit(const std::filesystem::path& path, const ExhibitOptions& options,
                                  const Context& context);

/// A pale colour, for a material whose texture is missing.
[[nodiscard]] Color stand_in_color(std::uint32_t material);

}  // namespace partita::exhibit
