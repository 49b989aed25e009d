// A compiled Quake level, in one form for both BSP29 and BSP2.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/quake/miptex.h"
#include "partita/runtime/math.h"

namespace partita::quake {

enum class BspFormat { kBsp29, kBsp2 };

/// What fills a leaf, or a clipnode's side. Some games use the values down to `kLowestContents`.
enum Contents : std::int32_t { kEmpty = -1, kSolid = -2, kWater = -3, kSlime = -4, kLava = -5, kSky = -6 };
inline constexpr std::int32_t kLowestContents = -16;

/// A run of records in another lump.
struct BspRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// BSP29 rounds those of nodes and leaves outwards to whole numbers.
struct BspBounds {
  Vec3f min;
  Vec3f max;
};

struct BspPlane {
  Vec3f normal;
  float distance = 0;
  /// 0 to 2 if the normal is that axis; else 3 to 5, for the axis nearest to it.
  std::uint32_t type = 0;
};

struct BspNode {
  std::uint32_t plane = 0;
  /// Front, then back: a node, or ~leaf.
  std::array<std::int32_t, 2> children{};
  BspBounds bounds;
  BspRange faces;
};

struct BspTexinfo {
  /// A point lies at dot(point, direction) + offset, in texels.
  struct Axis {
    Vec3f direction;
    float offset = 0;
  };

  std::array<Axis, 2> axes;
  /// Means nothing if the level has no textures at all.
  std::uint32_t texture = 0;
  /// Bit 0: no lightmap, as for sky.
  std::uint32_t flags = 0;
};

struct BspFace {
  std::uint32_t plane = 0;
  /// Not 0 if the face looks against the plane's normal.
  std::uint32_t side = 0;
  BspRange surfedges;
  std::uint32_t texinfo = 0;
  /// 255 ends the list.
  std::array<std::uint8_t, 4> styles{255, 255, 255, 255};
  /// Into `Bsp::lighting`, or -1. Means nothing if that is empty.
  std::int32_t light_offset = -1;
};

struct BspClipnode {
  std::uint32_t plane = 0;
  /// Front, then back: a clipnode, or contents.
  std::array<std::int32_t, 2> children{};
};

struct BspLeaf {
  std::int32_t contents = kSolid;
  /// Into `Bsp::visibility`, or -1. Means nothing if that is empty.
  std::int32_t visibility_offset = -1;
  BspBounds bounds;
  BspRange marksurfaces;
  /// The loudness of water, sky, slime and lava.
  std::array<std::uint8_t, 4> ambient{};
};

struct BspEdge {
  std::array<std::uint32_t, 2> vertices{};
};

struct BspModel {
  BspBounds bounds;
  Vec3f origin;
  /// For hull 0, as a node's child. For hulls 1 and 2, as a clipnode's child, or the number of clipnodes if the hull
  /// was not built. The last is unused.
  std::array<std::int32_t, 4> roots{};
  /// Not counting leaf 0.
  std::uint32_t leaf_count = 0;
  BspRange faces;
};

struct Bsp {
  /// What was read, and what will be written.
  BspFormat format = BspFormat::kBsp29;
  /// Text for `parse_entities`, without its final zero.
  std::string entities;
  std::vector<BspPlane> planes;
  /// A missing texture has no value.
  std::vector<std::optional<Miptex>> textures;
  std::vector<Vec3f> vertices;
  std::vector<std::uint8_t> visibility;
  std::vector<BspNode> nodes;
  std::vector<BspTexinfo> texinfos;
  std::vector<BspFace> faces;
  std::vector<std::uint8_t> lighting;
  std::vector<BspClipnode> clipnodes;
  std::vector<BspLeaf> leaves;
  /// Faces.
  std::vector<std::uint32_t> marksurfaces;
  std::vector<BspEdge> edges;
  /// An edge, negated if it is walked backwards.
  std::vector<std::int32_t> surfedges;
  /// The world comes first.
  std::vector<BspModel> models;
  /// BSPX lumps. A name holds at most 23 bytes.
  std::map<std::string, std::vector<std::uint8_t>> extensions;
};

/// Throws an `Error` that names the lump and the record unless: there is a model; every index and range lies within
/// its lump; planes, vertices and texinfos are finite; nodes form trees; and clipnodes, which may be shared, form no
/// loop. Only the start of a lightmap or of a visibility row is checked. `path` is only for the message.
void validate_bsp(const std::filesystem::path& path, const Bsp& bsp);

/// A level that is about to get new visibility need not have sound old rows.
enum class OldVisibility { kKeep, kDrop };

/// The result has passed `validate_bsp`. `path` is only for messages.
[[nodiscard]] Bsp parse_bsp(const std::filesystem::path& path, std::string_view bytes,
                            OldVisibility visibility = OldVisibility::kKeep);
[[nodiscard]] Bsp read_bsp(const std::filesystem::path& path, OldVisibility visibility = OldVisibility::kKeep);

struct Overflow {
  /// A plural, such as "clipnodes".
  std::string_view what;
  std::size_t count = 0;
  std::size_t limit = 0;
};

/// The first count that is more than a modern engine can load from BSP29, if any is.
[[nodiscard]] std::optional<Overflow> bsp29_overflow(const Bsp& bsp);

/// The file, in `bsp.format`. Throws `Error` if the level is not valid or does not fit. `path` is only for messages.
[[nodiscard]] std::string format_bsp(const std::filesystem::path& path, const Bsp& bsp);
/// After a failure, a file already at `path` is whole.
void write_bsp(const std::filesystem::path& path, const Bsp& bsp);

}  // namespace partita::quake
