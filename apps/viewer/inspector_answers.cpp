#include <cmath>
#include <deque>
#include <numbers>

#include "answers.h"
#include "base/paths.h"
#include "draw/projection.h"
#include "partita/build.h"
#include "partita/error.h"
#include "pipelines/exhibit/swatches.h"

namespace partita::viewer {
namespace {

using exhibit::Exhibit;
using exhibit::Inspection;
using exhibit::Overlay;

Json box_json(const Boxf& box) { return box.empty() ? Json() : Json{box.min.as<double>(), box.max.as<double>()}; }

Json overlay_json(const Overlay& overlay, Parcel& parcel) {
  return {{"triangles", parcel.floats(overlay.triangles)},
          {"edges", parcel.floats(overlay.edges)},
          {"polygons", overlay.polygons}};
}

Json status_json(const std::filesystem::path& path, const FileState& state) {
  const auto progress = state.inspection ? state.inspection->visibility_progress() : exhibit::VisibilityProgress{};
  std::error_code ignored;
  return {{"name", to_utf8(path.filename())},
          {"exists", exists(path, ignored)},
          {"visibility", {{"stage", progress.stage}, {"done", progress.done}}},
          {"version", state.version},
          {"stage", state.stage},
          {"done", state.done},
          {"error", state.error},
          {"maps", state.maps},
          {"warnings", state.warnings}};
}

Json material_list(const Exhibit& shown) {
  Json list = Json::array();
  for (const MaterialRecord& material : shown.tree.materials) {
    const std::uint32_t image = list.size() < shown.material_images.size() ? shown.material_images[list.size()] : kNone;
    list.push_back({{"color", {material.color.r, material.color.g, material.color.b, material.color.a}},
                    {"emissive", material.emissive.as<double>()},
                    {"isOpaque", material.alpha_mode == AlphaMode::kOpaque},
                    {"image", image == kNone ? Json() : Json(image)}});
  }
  return list;
}

/// `overlays` holds what the parcel points to.
Json leak_json(const exhibit::MarkedLeak& marked, std::deque<Overlay>& overlays, Parcel& parcel) {
  const quake::Leak& leak = marked.leak;
  Json brushes = Json::array();
  for (const exhibit::MarkedBrush& brush : marked.brushes) {
    Overlay& shape = overlays.emplace_back();
    for (const Corners& face : brush.faces) shape.add(face);
    brushes.push_back({{"line", brush.line}, {"shape", overlay_json(shape, parcel)}});
  }
  return {{"classname", leak.classname},
          {"entityLine", leak.entity_line},
          {"entity", leak.entity_origin},
          {"isStray", leak.is_stray},
          {"opening", leak.opening},
          {"width", leak.width},
          {"brushLines", leak.brush_lines},
          {"unsealingLines", leak.unsealing_lines},
          {"trail", leak.trail},
          {"brushes", std::move(brushes)}};
}

std::string scene_parcel(const Exhibit& shown, std::uint32_t version) {
  const Tree& tree = shown.tree;
  const exhibit::Drawable drawable = exhibit::drawable_of(tree);
  Parcel parcel;
  Json scene = {{"version", version},
                {"kind", shown.kind},
                {"treeKind", name_of(tree.info.kind)},
                {"isLevel", shown.is_level},
                {"visibility", !tree.visibility.empty() ? "stored"
                               : shown.keeps_visibility ? "none"
                                                        : "computed"},
                {"doors", tree.visibility.doors.size()},
                {"faces", tree.info.input_faces},
                {"fragments", tree.fragments.size()},
                {"nodes", tree.nodes.size()},
                {"depth", tree.info.depth},
                {"origin", tree.info.origin},
                {"box", box_json(tree.info.box)},
                {"up", draw::up_vector(shown.camera.up)},
                {"eye", tree.to_local(shown.camera.eye.value())},
                {"target", tree.to_local(shown.camera.target.value())},
                {"fieldOfView", shown.camera.field_of_view.value()},
                {"metre", shown.walker.metre},
                {"maps", shown.maps},
                {"map", shown.map},
                {"positions", parcel.floats(tree.vertices)},
                {"texcoords", parcel.floats(tree.texcoords.first(shown.images.empty() ? 0 : tree.texcoords.size()))},
                {"colors", parcel.floats(tree.colors)},
                {"lightmapCoords", parcel.floats(drawable.lightmap_coords)},
                {"fragmentOfVertex", parcel.integers(drawable.fragment_of_vertex)},
                {"triangles", parcel.integers(drawable.triangles)},
                {"starts", drawable.starts},
                {"swatches", exhibit::kSwatches},
                {"materials", material_list(shown)},
                {"images", Json::array()},
                {"lightmap", nullptr},
                {"leaks", Json::array()}};
  for (const exhibit::MaterialImage& image : shown.images) {
    scene["images"].push_back({{"width", image.pixels.width},
                               {"height", image.pixels.height},
                               {"rgba", parcel.bytes(image.pixels.rgba)},
                               {"file", parcel.bytes(image.file)}});
  }
  for (const LightmapInfo& info : tree.lightmaps.info) {
    scene["lightmap"] = {{"width", info.width},
                         {"height", info.height},
                         {"brightest", info.brightest},
                         {"rgb", parcel.bytes(tree.lightmaps.luxels)}};
  }
  // Only a level leaks, and its local coordinates are the input's.
  std::deque<Overlay> brushes;
  for (const exhibit::MarkedLeak& leak : shown.leaks) scene["leaks"].push_back(leak_json(leak, brushes, parcel));
  return parcel.wrap(scene);
}

Json slot_json(const Exhibit& shown, Slot slot) {
  const Tree& tree = shown.tree;
  const std::uint32_t index = is_leaf(slot) ? leaf_of(slot) : static_cast<std::uint32_t>(slot);
  const std::vector<std::uint32_t>& numbers = is_leaf(slot) ? shown.leaf_numbers : shown.node_numbers;
  return {{"slot", slot},
          {"number", numbers.empty() ? index : numbers[index]},
          {"fragments", tree.subtree_count(slot)},
          {"isSolid", is_leaf(slot) && !tree.leaves.empty() && tree.leaves[index].solid()}};
}

Json fragment_json(const TreeView& tree, std::uint32_t index) {
  const Fragment& fragment = tree.fragments[index];
  const FaceRecord face = tree.face_of(fragment);
  return {{"fragment", index},
          {"face", fragment.face},
          {"corners", fragment.vertex_count},
          {"material", face.material == kNone ? "" : tree.text(tree.materials[face.material].name)},
          {"object", face.object == kNone ? "" : tree.text(tree.objects[face.object])}};
}

Json fragment_list(const TreeView& tree, const char* title, std::uint32_t first, std::uint32_t count) {
  constexpr std::uint32_t kMostListed = 100;
  Json items = Json::array();
  for (std::uint32_t i = 0; i < std::min(count, kMostListed); ++i) items.push_back(fragment_json(tree, first + i));
  return {{"title", title}, {"count", count}, {"items", std::move(items)}};
}

/// By its slot, by a fragment, or by the number that the page shows.
Slot slot_asked_for(const Inspection& inspection, const Json& question) {
  const Exhibit& shown = inspection.exhibit();
  if (question.contains("fragment")) return inspection.holder_of(question["fragment"]);
  if (!question.contains("number")) return question.value("slot", shown.tree.root());
  const bool wants_leaf = question.at("isLeaf");
  const std::vector<std::uint32_t>& numbers = wants_leaf ? shown.leaf_numbers : shown.node_numbers;
  const std::uint64_t number = question["number"];
  const std::uint64_t index =
      numbers.empty() ? number : static_cast<std::uint64_t>(std::ranges::find(numbers, number) - numbers.begin());
  const std::uint64_t count = wants_leaf ? shown.tree.leaf_count() : shown.tree.nodes.size();
  if (count == 0) throw Error("This tree has no nodes, only the leaf L0.");
  if (index >= count) {
    const auto name = [&](std::uint64_t one) { return (wants_leaf ? "L" : "N") + std::to_string(one); };
    throw Error("There is no " + name(number) + ". The first is " +
                name(numbers.empty() ? 0 : std::ranges::min(numbers)) + ", and the last is " +
                name(numbers.empty() ? count - 1 : std::ranges::max(numbers)) + ".");
  }
  return wants_leaf ? slot_of_leaf(static_cast<std::uint32_t>(index)) : static_cast<Slot>(index);
}

std::string node_parcel(const Inspection& inspection, const Json& question) {
  constexpr std::size_t kMostLevels = 200;
  const Exhibit& shown = inspection.exhibit();
  const Tree& tree = shown.tree;
  const Slot slot = slot_asked_for(inspection, question);
  const std::vector<Slot> path = inspection.path_to(slot);
  const exhibit::Cell cell = inspection.cell_at(path);
  const std::size_t skipped = path.size() - std::min(path.size(), kMostLevels);
  const FragmentRun own = tree.fragments_at(slot);
  Parcel parcel;
  Json reply = {{"self", slot_json(shown, slot)},
                {"depth", path.size() - 1},
                {"top", slot_json(shown, path[skipped])},
                {"path", std::vector(path.begin() + static_cast<std::ptrdiff_t>(skipped), path.end())},
                {"children", Json::array()},
                {"own", {own.first, own.end}},
                {"cell", overlay_json(cell.walls, parcel)},
                {"section", overlay_json(cell.section, parcel)},
                {"plane", nullptr},
                {"box", nullptr},
                {"picked", nullptr},
                {"lists", Json::array()}};
  for (const Slot above : std::span(path).subspan(skipped)) {
    if (is_leaf(above)) break;
    const Node& node = tree.nodes[static_cast<std::size_t>(above)];
    reply["children"].push_back({slot_json(shown, node.front), slot_json(shown, node.back)});
  }
  if (question.contains("fragment")) reply["picked"] = fragment_json(tree, question["fragment"]);
  const auto add_lists = [&](const char* title, std::uint32_t count, const char* other_title) {
    reply["lists"] = {fragment_list(tree, title, own.first, count),
                      fragment_list(tree, other_title, own.first + count, own.end - own.first - count)};
  };
  if (!is_leaf(slot)) {
    const Node& node = tree.nodes[static_cast<std::size_t>(slot)];
    const Plane plane = tree.plane(node.plane);
    reply["plane"] = {{"normal", plane.normal}, {"distance", dot(plane.normal, tree.info.origin) - plane.offset}};
    if (!tree.node_boxes.empty()) reply["box"] = box_json(tree.node_boxes[static_cast<std::size_t>(slot)]);
    if (!is_leaf_kind(tree.info.kind)) add_lists("Facing the front", node.same_count, "Facing the back");
  } else if (is_leaf_kind(tree.info.kind)) {
    if (!tree.leaf_boxes.empty()) reply["box"] = box_json(tree.leaf_boxes[leaf_of(slot)]);
    add_lists("Facing inwards", tree.leaves[leaf_of(slot)].inward_count, "Facing outwards");
  }
  return parcel.wrap(reply);
}

std::string numbers_parcel(std::span<const std::uint32_t> numbers) {
  Parcel parcel;
  return parcel.wrap(parcel.integers(numbers));
}

Vec3 near_point(const Json& json) {
  const auto point = json.get<Vec3>();
  if (!(length(point) < 1e30)) throw Error("a coordinate is out of range");
  return point;
}

std::string sight_parcel(Inspection& inspection, const Json& question) {
  const exhibit::Sighting sighting =
      inspection.look({near_point(question.at("eye")), near_point(question.at("forward")),
                       std::clamp<double>(question.at("fieldOfView"), 1, 179) * std::numbers::pi / 180,
                       std::clamp<double>(question.at("aspect"), 0.01, 100), question.at("usesVisibility"),
                       question.at("closesDoors"), question.at("cullsBackFaces")});
  Parcel parcel;
  return parcel.wrap({{"states", parcel.integers(sighting.states)},
                      {"inPvs", sighting.in_pvs},
                      {"drawn", sighting.drawn},
                      {"box", box_json(sighting.box)},
                      {"leaf", slot_json(inspection.exhibit(), sighting.eye_leaf)},
                      {"seesEverything", sighting.sees_everything}});
}

std::string stride_parcel(Inspection& inspection, const Json& question) {
  // A slow frame is taken in short steps, so that speed, stairs and falls do not depend on the frame rate.
  constexpr double kLongestStep = 1.0 / 30;
  const double seconds = std::clamp<double>(question.at("seconds"), 0, 2);
  const int steps = std::max(1, static_cast<int>(std::ceil(seconds / kLongestStep)));
  exhibit::Stride stride{near_point(question.at("eye")), question.at("rise")};
  for (int i = 0; i < steps; ++i)
    stride = inspection.walking().step(stride, near_point(question.at("wish")), question.at("jumps"), seconds / steps);
  return Parcel().wrap({{"eye", stride.eye}, {"rise", stride.rise}, {"isStuck", stride.is_stuck}});
}

}  // namespace

std::string answer_about_file(OpenFile& file, const std::string& name, const Json& question) {
  const FileState state = file.state();
  Parcel parcel;
  if (name == "status") return parcel.wrap(status_json(file.path(), state));
  if (name == "map") {
    file.choose_map((state.inspection ? state.inspection->exhibit().maps : state.maps).at(question.at("index")));
    return parcel.wrap(nullptr);
  }
  if (!state.inspection) throw Error("the file has not loaded");
  Inspection& inspection = *state.inspection;
  if (name == "scene") return scene_parcel(inspection.exhibit(), state.version);
  // The page has yet to see that the file has changed.
  if (question.at("version") != state.version) return parcel.wrap(nullptr);
  try {
    if (name == "node") return node_parcel(inspection, question);
    if (name == "sight") return sight_parcel(inspection, question);
    if (name == "walk") return stride_parcel(inspection, question);
    if (name == "stand") return parcel.wrap(inspection.walking().standing_place());
    if (name == "viewpoint") {
      const Tree& tree = inspection.exhibit().tree;
      const std::uint32_t fragment = question.at("fragment");
      const Vec3 eye = inspection.viewpoint_before(fragment);
      return parcel.wrap({{"eye", eye}, {"normal", tree.plane(tree.fragments[fragment].plane).normal}});
    }
    if (name == "stop") {
      inspection.stop_visibility();
      return parcel.wrap(nullptr);
    }
    if (name == "portals") {
      const Overlay portals = inspection.portals();
      return parcel.wrap(overlay_json(portals, parcel));
    }
    if (name == "fragment") return numbers_parcel(exhibit::deal_swatches(inspection.exhibit().tree));
    if (name == "leaf")
      return numbers_parcel(exhibit::deal_swatches(inspection.exhibit().tree, inspection.leaves_of_fragments()));
    if (name == "heat") return numbers_parcel(inspection.heat());
  } catch (const Cancelled&) {
    return parcel.wrap(nullptr);
  } catch (const Error& error) {
    return parcel.wrap({{"$error", error.what()}});
  }
  throw std::invalid_argument("there is no such question");
}

}  // namespace partita::viewer
