#include <fmt/format.h>

#include <array>

#include "base/enum_names.h"
#include "base/paths.h"
#include "command.h"
#include "formats/text/scanner.h"
#include "partita/error.h"
#include "wad_report.h"

namespace partita::cli {
namespace {

using doom::GlNodes;
using doom::PlainNodes;
using doom::RejectTable;

struct NamedNodeFormat {
  std::string_view name;
  PlainNodes plain;
  GlNodes gl;
};

constexpr auto kNodeFormats = std::to_array<NamedNodeFormat>({
    {"auto", PlainNodes::kAuto, GlNodes::kNone},
    {"vanilla", PlainNodes::kVanilla, GlNodes::kNone},
    {"deep", PlainNodes::kDeep, GlNodes::kNone},
    {"xnod", PlainNodes::kXnod, GlNodes::kNone},
    {"znod", PlainNodes::kXnod, GlNodes::kNone},
    {"gl-v2", PlainNodes::kAuto, GlNodes::kLumps},
    {"gl-v5", PlainNodes::kAuto, GlNodes::kV5},
    {"xgln", PlainNodes::kNone, GlNodes::kXgln},
    {"xgl2", PlainNodes::kNone, GlNodes::kXgl2},
    {"xgl3", PlainNodes::kNone, GlNodes::kXgl3},
    {"zgln", PlainNodes::kNone, GlNodes::kXgln},
    {"zgl2", PlainNodes::kNone, GlNodes::kXgl2},
    {"zgl3", PlainNodes::kNone, GlNodes::kXgl3},
});
constexpr std::array<std::string_view, 4> kRejectNames = {"sight", "zero", "keep", "empty"};
constexpr std::array<std::string_view, 2> kNodeStrategyNames = {"fast", "best"};

class NodesCommand final : public Command {
 public:
  [[nodiscard]] Description description() const override {
    return {"nodes", "Build the nodes, blockmap and reject of each map in a Doom WAD",
            "  partita nodes level.wad -o built.wad\n"
            "  partita nodes episode.wad -o episode.wad --strategy best --map E1M3\n"
            "  partita nodes huge.wad -o built.wad --format znod --gl --reject zero",
            "zdbsp"};
  }

  void declare(Arguments& arguments) override {
    arguments.required_path("file", input_, "A WAD with maps in the Doom, Hexen or UDMF format");
    arguments.required_path("-o,--output", output_, "The WAD to write, which may be the same file");
    arguments.repeated_option(
        "-m,--map", "NAME", [&](const std::string& name) { options_.maps.push_back(name); }, "Build only this map");
    arguments.option(
        "--format", "NAME", [&](const std::string& name) { choose_format(name); },
        "auto (vanilla if it fits, else xnod), vanilla, deep, xnod, znod, gl-v2, gl-v5, xgln, xgl2, xgl3, zgln, zgl2 "
        "or zgl3");
    arguments.flag("-g,--gl", wants_gl_, "Add GL nodes, from the same tree");
    arguments.option(
        "--reject", "KIND",
        [&](const std::string& name) {
          options_.reject = value_named<RejectTable>(kRejectNames, name, "table");
          names_table_ = options_.reject == RejectTable::kSight || options_.reject == RejectTable::kZero;
        },
        "sight (the default), zero, keep or empty");
    arguments.option(
        "--strategy", "NAME",
        [&](const std::string& name) {
          options_.strategy = value_named<doom::NodeStrategy>(kNodeStrategyNames, name, "strategy");
        },
        "fast (the default), or best for fewer segs and more patience with REJECT");
    declare_zdbsp_flags(arguments.under("Flags of ZDBSP"));
  }

  void run(const Context& context, Report& report) override {
    require_one_format();
    if (is_extended_ || options_.compress_plain)
      options_.plain = options_.plain == PlainNodes::kNone ? PlainNodes::kNone : PlainNodes::kXnod;
    if (is_gl_only_) options_.plain = PlainNodes::kNone;
    if (options_.gl == GlNodes::kNone && (wants_gl_ || wants_v5_ || is_gl_only_)) {
      const bool as_lumps = !is_extended_ && (wants_v5_ || is_gl_only_ || keeps_gl_lumps_);
      options_.gl = !as_lumps ? GlNodes::kAuto : wants_v5_ ? GlNodes::kV5 : GlNodes::kLumps;
    }
    const doom::NodesResult result = doom::nodes(input_, output_, options_, context);
    report.finished_call(result.read_seconds, result.write_seconds);
    warn_of_unused_options(result, context);
    report.set("output", to_utf8(output_));
    const std::string totals = report_maps(result.maps, report);
    for (const doom::MapCounts& map : result.maps) {
      const bool is_classic = map.node_formats == std::vector<std::string>{"vanilla"} && map.over_limits.empty();
      if (!is_classic) report.say(summary_of(map));
    }
    report.say(fmt::format("wrote {}: {}", to_utf8(output_), totals));
  }

 private:
  void require_one_format() const {
    const bool is_named = format_.name != "auto";
    if (is_named && has_format_flag_) throw UsageError("give either --format or the flags -x, -X, -z, -Z and -5");
    if (options_.keep_nodes && (is_named || has_format_flag_ || wants_gl_))
      throw UsageError("-N keeps the old nodes, so it cannot go with an option for new ones");
  }

  /// Editors pass ZDBSP's flags whatever the map, so only options given by name count.
  void warn_of_unused_options(const doom::NodesResult& result, const Context& context) const {
    for (const doom::MapCounts& map : result.maps) {
      if (map.map_format != "UDMF") continue;
      const auto warn = [&](const std::string& text) { context.warn(located_message(input_, map.name, text)); };
      if (format_.name != "auto" && format_.plain != PlainNodes::kNone)
        warn(fmt::format("a UDMF map gets XGL nodes, so --format {} does not apply", format_.name));
      if (names_table_) warn("a UDMF map gets no REJECT, so --reject does not apply");
    }
  }

  void choose_format(const std::string& name) {
    const auto format = std::ranges::find_if(kNodeFormats, [&](auto& known) { return is_keyword(name, known.name); });
    if (format == kNodeFormats.end()) throw UsageError("there is no such format");
    format_ = *format;
    options_.plain = format->plain;
    options_.gl = format->gl;
    options_.compress_plain = options_.compress_gl = format->name[0] == 'z';
  }

  void declare_zdbsp_flags(Arguments arguments) {
    const auto reject = [&](RejectTable table) { return [this, table] { options_.reject = table; }; };
    const auto for_format = [&](auto&... flags) {
      return [this, &flags...] { has_format_flag_ = ((flags = true) && ...); };
    };
    arguments.flag("-G,--gl-matching", wants_gl_, "As --gl");
    arguments.flag("-x,--gl-only", for_format(is_gl_only_), "GL nodes and no others");
    arguments.flag("--gl-v5", for_format(wants_v5_), "Or -5: GL nodes of version 5, unless they are extended");
    arguments.flag("-X,--extended", for_format(is_extended_), "XNOD, and XGL for GL nodes");
    arguments.flag("-z,--compress", for_format(is_extended_, options_.compress_plain, options_.compress_gl),
                   "ZNOD, and ZGL for GL nodes");
    arguments.flag("-Z,--compress-normal", for_format(options_.compress_plain, keeps_gl_lumps_),
                   "ZNOD, and GL nodes in their own lumps");
    arguments.flag("-N,--no-nodes", options_.keep_nodes, "Keep the old nodes");
    arguments.flag("-b,--empty-blockmap", options_.empty_blockmap, "Leave the blockmap for the port to build");
    arguments.flag("-r,--empty-reject", reject(RejectTable::kEmpty), "As --reject empty");
    arguments.flag("-R,--zero-reject", reject(RejectTable::kZero), "As --reject zero");
    arguments.flag("-e,--full-reject", reject(RejectTable::kSight), "As --reject sight");
    arguments.flag("-E,--no-reject", reject(RejectTable::kKeep), "As --reject keep");
    arguments.flag("-c,--comments", options_.index_comments, "Number the blocks of a UDMF map, in comments");
    arguments.flag(
        "-P,--no-polyobjs", [&] { options_.protect_polyobjects = false; }, "Cut the rooms of polyobjects freely");
    arguments.flag(
        "-q,--no-prune,-w,--warn,-t,--no-timing,--no-sse,--no-sse2", [] {}, "Accepted, with no effect");
    for (const char* names : {"-p,--partition", "-s,--split-cost", "-d,--diagonal-cost"}) {
      arguments.number(names, unused_number_, 0, 1 << 30, "Accepted, with no effect");
    }
  }

  std::filesystem::path input_;
  std::filesystem::path output_;
  doom::NodesOptions options_;
  NamedNodeFormat format_ = kNodeFormats[0];
  bool has_format_flag_ = false;
  bool names_table_ = false;
  bool wants_gl_ = false;
  bool wants_v5_ = false;
  bool is_gl_only_ = false;
  bool is_extended_ = false;
  bool keeps_gl_lumps_ = false;
  std::uint32_t unused_number_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_nodes_command() { return std::make_unique<NodesCommand>(); }

}  // namespace partita::cli
