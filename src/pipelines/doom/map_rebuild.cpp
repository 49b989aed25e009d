#include "pipelines/doom/map_rebuild.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "formats/doom/fields.h"
#include "formats/doom/udmf.h"
#include "pipelines/doom/map_counts.h"
#include "pipelines/doom/map_warnings.h"
#include "pipelines/doom/reject.h"
#include "pipelines/doom/tree_records.h"

namespace partita::doom {
namespace {

constexpr std::string_view kNoWalls = "it has no line with a length and a sidedef, so it gets no nodes";

/// One map's lumps, built anew.
class MapRebuild {
 public:
  MapRebuild(const MapLumps& old, const NodesOptions& options) : old_(old), options_(options) {}

  void run(const Context& context, bool wants_warnings) {
    const Map map = read_map(old_);
    try {
      build(map, context, wants_warnings);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (!error.place().empty()) throw;
      old_.fail("", error.cause());
    }
  }

  std::vector<Lump> lumps;
  std::vector<std::string> warnings;
  MapCounts counts;

 private:
  void build(const Map& map, const Context& context, bool wants_warnings) {
    const bool is_text = map.format == MapFormat::kUdmf;
    std::optional<BlockGrid> grid;
    if (wants_warnings || !is_text) grid.emplace(map);
    if (wants_warnings) warnings = map_warnings(map, *grid);
    if (options_.keep_nodes) {
      plain_ = read_tree(old_, map, NodeKind::kPlain);
      gl_ = read_tree(old_, map, NodeKind::kGl);
    } else {
      build_trees(map, context);
    }
    is_text ? assemble_text_map() : assemble_binary_map(map, *grid, context);
    counts = counts_of(map, {old_.wad, lumps, map.format}, plain_, gl_);
  }

  void build_trees(const Map& map, const Context& context) {
    const MapPieces pieces(map, options_.protect_polyobjects);
    if (pieces.pieces.empty()) {
      warnings.emplace_back(kNoWalls);
      return;
    }
    const PieceTree exact = build_piece_tree(pieces, options_.strategy, context);
    const bool is_text = map.format == MapFormat::kUdmf;
    if (!is_text && options_.plain != PlainNodes::kNone) make_plain(pieces, exact);
    if (is_text || options_.plain == PlainNodes::kNone || options_.gl != GlNodes::kNone) make_gl(pieces, exact);
  }

  static void require_fit(const NodeTree& tree, const Map& map) {
    if (const std::string overflow = overflow_of(tree, map); !overflow.empty()) {
      throw Error(fmt::format("{} do not fit the {} format; {}", overflow, format_name(tree.format, false),
                              overflow.ends_with("lines") ? "save the map as UDMF" : "leave the format to be chosen"));
    }
  }

  void make_plain(const MapPieces& pieces, const PieceTree& exact) {
    const bool is_extended = options_.plain == PlainNodes::kXnod;
    const TreeFormat classic = options_.plain == PlainNodes::kDeep ? TreeFormat::kDeep : TreeFormat::kVanilla;
    plain_ = plain_tree(pieces, exact, is_extended ? TreeFormat::kXnod : classic);
    if (options_.plain == PlainNodes::kAuto && !overflow_of(*plain_, pieces.map).empty()) {
      plain_ = plain_tree(pieces, exact, TreeFormat::kXnod);
    }
    plain_->is_compressed = options_.compress_plain && plain_->format == TreeFormat::kXnod;
    require_fit(*plain_, pieces.map);
  }

  void make_gl(const MapPieces& pieces, const PieceTree& exact) {
    gl_ = gl_tree(pieces, exact);
    const bool ssectors_are_free = !plain_ || plain_->format == TreeFormat::kXnod;
    const bool is_extended = pieces.map.format == MapFormat::kUdmf ||
                             (ssectors_are_free && options_.gl != GlNodes::kLumps && options_.gl != GlNodes::kV5);
    if (is_extended) {
      gl_->format = options_.gl == GlNodes::kXgl2 ? TreeFormat::kXgl2 : TreeFormat::kXgln;
      if (!overflow_of(*gl_, pieces.map).empty()) gl_->format = TreeFormat::kXgl2;
      if (!pieces.is_whole || options_.gl == GlNodes::kXgl3) gl_->format = TreeFormat::kXgl3;
      gl_->is_compressed = options_.compress_gl;
    } else {
      gl_->format = TreeFormat::kGlV2;
      if (options_.gl == GlNodes::kV5 || !overflow_of(*gl_, pieces.map).empty()) gl_->format = TreeFormat::kGlV5;
    }
    require_fit(*gl_, pieces.map);
  }

  [[nodiscard]] Lump old_or_empty(const char* name) const {
    const Lump* old = old_.find(name);
    return old != nullptr ? *old : make_lump(name);
  }

  static Lump renamed(Lump lump, const char* name) {
    lump.name = name;
    return lump;
  }

  void assemble_text_map() {
    lumps.assign(old_.lumps.begin(), old_.lumps.end());
    if (options_.index_comments) lumps[1] = make_lump(lumps[1].name, with_index_comments(old_));
    if (options_.keep_nodes) return;
    // Ports trust a blockmap or a table that they find, and an old one no longer matches the map.
    const auto is_stale = [&](const Lump& lump) {
      return same_name(lump.name, "ZNODES") || same_name(lump.name, "BLOCKMAP") ||
             (same_name(lump.name, "REJECT") && options_.reject != RejectTable::kKeep);
    };
    lumps.erase(std::remove_if(lumps.begin() + 2, lumps.end(), is_stale), lumps.end());
    if (gl_) lumps.insert(lumps.begin() + 2, renamed(tree_lumps(*gl_)[0], "ZNODES"));
  }

  [[nodiscard]] Lump vertex_lump(const Map& map) const {
    if (!plain_ && !gl_) return old_or_empty("VERTEXES");
    const std::size_t own = own_vertex_count(map);
    std::string bytes(old_.bytes("VERTEXES").substr(0, 4 * own));
    if (plain_ && plain_->format != TreeFormat::kXnod) {
      for (const Point at : std::span(plain_->vertices).subspan(own)) {
        put(bytes, static_cast<std::int16_t>(at.x), static_cast<std::int16_t>(at.y));
      }
    }
    return make_lump("VERTEXES", std::move(bytes));
  }

  Lump reject_lump(const Map& map, const Context& context) {
    const std::size_t size = map.reject_size();
    if (options_.reject == RejectTable::kEmpty) return make_lump("REJECT");
    if (options_.reject == RejectTable::kSight) {
      Reject reject = build_reject(map, options_.strategy, context);
      if (!reject.warning.empty()) warnings.push_back(reject.warning);
      return make_lump("REJECT", std::move(reject.table));
    }
    if (const std::size_t old_size = old_.bytes("REJECT").size(); options_.reject == RejectTable::kKeep) {
      // Some tools pad the table, or drop its last part of a byte.
      if (old_size >= size && old_size < size + 4) return old_or_empty("REJECT");
      if (old_size + 1 == size) return make_lump("REJECT", std::string(old_.bytes("REJECT")) + '\0');
      if (old_size > 0) warnings.emplace_back("the old REJECT is for another number of sectors, so it becomes zeros");
    }
    return make_lump("REJECT", std::string(size, '\0'));
  }

  void assemble_binary_map(const Map& map, const BlockGrid& grid, const Context& context) {
    std::vector<Lump> tree = {make_lump("SEGS"), make_lump("SSECTORS"), make_lump("NODES")};
    std::vector<Lump> gl_lumps;
    if (options_.keep_nodes) {
      tree = {old_or_empty("SEGS"), old_or_empty("SSECTORS"), old_or_empty("NODES")};
    } else {
      if (plain_ && plain_->format != TreeFormat::kXnod) tree = tree_lumps(*plain_);
      if (plain_ && plain_->format == TreeFormat::kXnod) tree[2] = renamed(tree_lumps(*plain_)[0], "NODES");
      if (gl_ && gl_->format >= TreeFormat::kXgln) tree[1] = renamed(tree_lumps(*gl_)[0], "SSECTORS");
      if (gl_ && gl_->format < TreeFormat::kXgln) {
        gl_lumps = tree_lumps(*gl_);
        const bool is_short = map.name.size() <= 5;
        gl_lumps.insert(gl_lumps.begin(),
                        is_short ? make_lump("GL_" + map.name) : make_lump("GL_LEVEL", "LEVEL=" + map.name + "\n"));
      }
    }
    const Lump blockmap = make_lump("BLOCKMAP", options_.empty_blockmap ? std::string() : blockmap_lump(map, grid));
    if (blockmap.bytes.empty() && !options_.empty_blockmap) {
      warnings.emplace_back("no blockmap fits in 128 KiB, so the lump is empty; ports build their own");
    }

    // The original engine finds these by their places.
    lumps = {old_.lumps[0],
             old_or_empty("THINGS"),
             old_or_empty("LINEDEFS"),
             old_or_empty("SIDEDEFS"),
             options_.keep_nodes ? old_or_empty("VERTEXES") : vertex_lump(map),
             tree[0],
             tree[1],
             tree[2],
             old_or_empty("SECTORS"),
             reject_lump(map, context),
             blockmap};
    if (map.format == MapFormat::kHexen) lumps.push_back(old_or_empty("BEHAVIOR"));
    const std::size_t placed = lumps.size();
    for (const Lump& lump : old_.lumps.subspan(1)) {
      const bool is_stale = !options_.keep_nodes && is_gl_lump(lump.name, map.name);
      if (!is_stale && MapLumps{old_.wad, std::span(lumps).first(placed)}.find(lump.name) == nullptr)
        lumps.push_back(lump);
    }
    lumps.insert(lumps.end(), gl_lumps.begin(), gl_lumps.end());
  }

  const MapLumps& old_;
  const NodesOptions& options_;
  std::optional<NodeTree> plain_;
  std::optional<NodeTree> gl_;
};

}  // namespace

RebuiltMap rebuild_map(const MapLumps& old, const NodesOptions& options, bool wants_warnings, const Context& context) {
  MapRebuild rebuild(old, options);
  rebuild.run(context, wants_warnings);
  return {std::move(rebuild.lumps), std::move(rebuild.warnings), std::move(rebuild.counts)};
}

NodeTree build_tree(const Map& map, NodeKind kind, const NodesOptions& options, const Context& context) {
  const MapPieces pieces(map, options.protect_polyobjects);
  if (pieces.pieces.empty()) throw Error({}, map.name, std::string(kNoWalls));
  const PieceTree exact = with_threads(context, [&] { return build_piece_tree(pieces, options.strategy, context); });
  return kind == NodeKind::kGl ? gl_tree(pieces, exact) : plain_tree(pieces, exact, TreeFormat::kXnod);
}

}  // namespace partita::doom
