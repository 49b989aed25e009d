// The Quake and Doom compilers.
#include "call.h"
#include "partita/doom.h"
#include "partita/quake_compile.h"
#include "partita/quake_level.h"

namespace partita::python {
namespace {

quake::QbspOptions qbsp_options_from(const Call& from) {
  quake::QbspOptions options{.bsp2 = from.flag("bsp2"),
                             .allow_bsp2 = from.flag("allow_bsp2"),
                             .stop_at_leak = from.flag("stop_at_leak"),
                             .lit_liquids = from.flag("lit_liquids"),
                             .see_through_liquids = from.flag("see_through_liquids"),
                             .collision_hulls = from.flag("collision_hulls"),
                             .fill = from.flag("fill"),
                             .embed_textures = from.flag("embed_textures"),
                             .omit_detail = from.flag("omit_detail"),
                             .brush_list = from.flag("brush_list"),
                             .subdivide = from.count("subdivide")};
  for (const py::handle folder : from.at("wad_folders")) options.wad_folders.push_back(path_from(folder));
  return options;
}

quake::LevelVisOptions vis_options_from(const Call& from) {
  const bool sounds = from.flag("ambient_sounds");
  return {.visibility = {from.choice<VisMode>("mode"), from.count("max_cells")},
          .ambient = {sounds, sounds, sounds, sounds},
          .use_portal_file = from.flag("use_portal_file")};
}

quake::LightOptions light_options_from(const Call& from) {
  quake::LightOptions options{.draft = from.flag("draft"),
                              .oversampling = from.count("oversampling"),
                              .blur = from.count("blur"),
                              .sun_samples = from.count("sun_samples"),
                              .always_lit = from.flag("always_lit"),
                              .bspx_lit = from.flag("bspx_lit")};
  for (const Call& pair : from.parts("world_keys"))
    options.world_keys.emplace_back(pair.text("key"), pair.text("value"));
  return options;
}

py::object result_object(const quake::QbspResult& result) {
  py::list leaks;
  for (const quake::Leak& leak : result.leaks) {
    leaks.append(Fields()
                     .text("classname", leak.classname)
                     .count("entity_line", leak.entity_line)
                     .record("opening", leak.opening)
                     .number("width", leak.width)
                     .array("brush_lines", leak.brush_lines)
                     .array("trail", leak.trail)
                     .done());
  }
  return Fields()
      .flag("wrote_level", result.wrote_level)
      .flag("is_bsp2", result.is_bsp2)
      .count("brushes", result.brushes)
      .count("models", result.models)
      .count("faces", result.faces)
      .count("nodes", result.nodes)
      .count("leaves", result.leaves)
      .count("clipnodes", result.clipnodes)
      .count("portals", result.portals)
      .object("leaks", leaks)
      .done();
}

py::object result_object(const quake::VisResult& result) {
  return Fields()
      .count("leaves", result.leaves)
      .count("cells", result.cells)
      .count("portals", result.portals)
      .number("average_visible", result.average_visible)
      .count("bytes", result.bytes)
      .done();
}

py::object result_object(const quake::LightResult& result) {
  return Fields()
      .count("lit_faces", result.lit_faces)
      .count("luxels", result.luxels)
      .count("lamps", result.lamps)
      .count("suns", result.suns)
      .count("bytes", result.bytes)
      .flag("wrote_lit", result.wrote_lit)
      .done();
}

py::object call_qbsp(const Call& call) {
  quake::QbspResult result;
  const quake::QbspOptions options = qbsp_options_from(call.part("qbsp"));
  call.run([&, map = call.path("source"), level = call.path("level")](const Context& context) {
    result = quake::qbsp(map, level, options, context);
  });
  return result_object(result);
}

py::object call_vis(const Call& call) {
  quake::VisResult result;
  const quake::LevelVisOptions options = vis_options_from(call.part("vis"));
  call.run([&, level = call.path("level")](const Context& context) { result = quake::vis(level, options, context); });
  return result_object(result);
}

py::object call_light(const Call& call) {
  quake::LightResult result;
  const quake::LightOptions options = light_options_from(call.part("light"));
  call.run([&, level = call.path("level")](const Context& context) { result = quake::light(level, options, context); });
  return result_object(result);
}

py::object call_compile(const Call& call) {
  quake::CompileResult result;
  quake::CompileOptions options{qbsp_options_from(call.part("qbsp")), vis_options_from(call.part("vis")),
                                light_options_from(call.part("light"))};
  if (call.flag("draft")) options.make_draft();
  call.run([&, map = call.path("source"), level = call.path("level")](const Context& context) {
    result = quake::compile(map, level, options, context);
  });
  return Fields()
      .object("qbsp", result_object(result.qbsp))
      .object("vis", result.vis ? result_object(*result.vis) : py::none())
      .object("light", result_object(result.light))
      .done();
}

py::object call_file_faults(const Call& call) {
  std::vector<std::string> faults;
  call.run(
      [&, path = call.path("path"), most = call.count("most"), is_wad = call.flag("is_wad")](const Context& context) {
        faults = is_wad ? doom::wad_faults(path, context) : quake::level_faults(path, most);
        faults.resize(std::min<std::size_t>(faults.size(), most));
      });
  return Fields().texts("faults", faults).done()["faults"];
}

py::object call_nodes(const Call& call) {
  const bool compress = call.flag("compress");
  const doom::NodesOptions options{.plain = call.choice<doom::PlainNodes>("plain"),
                                   .gl = call.choice<doom::GlNodes>("gl"),
                                   .compress_plain = compress,
                                   .compress_gl = compress,
                                   .strategy = call.choice<doom::NodeStrategy>("strategy"),
                                   .reject = call.choice<doom::RejectTable>("reject"),
                                   .maps = call.texts("maps")};
  doom::NodesResult result;
  call.run([&, input = call.path("source"), output = call.path("output")](const Context& context) {
    result = doom::nodes(input, output, options, context);
  });
  py::list maps;
  for (const doom::MapCounts& map : result.maps) {
    maps.append(Fields()
                    .text("name", map.name)
                    .text("map_format", map.map_format)
                    .texts("node_formats", map.node_formats)
                    .count("lines", map.lines)
                    .count("sectors", map.sectors)
                    .count("segs", map.segs)
                    .count("subsectors", map.subsectors)
                    .count("nodes", map.nodes)
                    .texts("over_limits", map.over_limits)
                    .done());
  }
  return {std::move(maps)};
}

}  // namespace

std::vector<Function> compiler_functions() {
  return {{"qbsp", call_qbsp},
          {"vis", call_vis},
          {"light", call_light},
          {"compile", call_compile},
          {"file_faults", call_file_faults},
          {"nodes", call_nodes}};
}

}  // namespace partita::python
