// Meshes and trees: files, building, order, visibility and batches of queries.
#include "base/buffer.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "call.h"
#include "partita/inspect.h"
#include "partita/mesh_files.h"
#include "partita/query_index.h"
#include "partita/runtime/sweep.h"
#include "partita/source.h"
#include "partita/tree_files.h"
#include "partita/visibility.h"

namespace partita::python {
namespace {

constexpr std::size_t kQueriesPerTask = 1024;

py::object made_mesh(const Call& call, const std::function<Mesh(const Context&)>& make) {
  Mesh mesh;
  call.run([&](const Context& context) { mesh = make(context); });
  return mesh_object(mesh);
}

py::object made_tree(const Call& call, const std::function<Tree(const Context&)>& make) {
  Tree tree;
  call.run([&](const Context& context) { tree = make(context); });
  return py::cast(std::move(tree));
}

py::object call_read_mesh(const Call& call) {
  return made_mesh(call, [path = call.path("path")](const Context& context) { return read_mesh(path, context); });
}

py::object call_write_mesh(const Call& call) {
  call.run([path = call.path("path"), mesh = call.mesh("mesh")](const Context& context) {
    write_mesh(path, mesh, context);
  });
  return py::none();
}

py::object call_triangulate(const Call& call) {
  return made_mesh(call, [mesh = call.mesh("mesh")](const Context& /*context*/) { return triangulate(mesh); });
}

py::object call_build(const Call& call) {
  const BuildOptions options{.kind = call.choice<TreeKind>("kind"),
                             .strategy = call.choice<Strategy>("strategy"),
                             .weights = call.record<Weights>("weights"),
                             .separate_objects = call.flag("separate_objects"),
                             .triangulate = call.flag("triangulate")};
  if (call.has("path")) {
    return made_tree(
        call, [&, path = call.path("path")](const Context& context) { return load_tree(path, options, context); });
  }
  if (call.has("mesh")) {
    return made_tree(
        call, [&, mesh = call.mesh("mesh")](const Context& context) { return build_tree(mesh, options, context); });
  }
  std::vector<Wall> walls;
  for (const std::array<Vec2, 2>& ends : call.array<const std::array<Vec2, 2>>("walls"))
    walls.push_back({ends[0], ends[1]});
  return made_tree(call, [&](const Context& context) { return build_tree(walls, options, context); });
}

py::object call_write_tree(const Call& call) {
  call.run([path = call.path("path"), tree = call.object<Tree>("tree")](const Context& /*context*/) {
    write_tree(path, tree);
  });
  return py::none();
}

py::object call_tree_bytes(const Call& call) {
  const Tree& tree = call.object<Tree>("tree");
  const std::size_t size = pbsp_size(tree);
  auto bytes = py::reinterpret_steal<py::object>(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size)));
  if (!bytes) throw py::error_already_set();
  const std::span room(reinterpret_cast<std::byte*>(PyBytes_AsString(bytes.ptr())), size);
  prefer_huge_pages(room.data(), size);
  call.run([&](const Context& /*context*/) { copy_pbsp(tree, room); });
  return bytes;
}

/// Any thread may be the last to let go of it.
std::shared_ptr<const void> owner_of(py::object value) {
  return {value.release().ptr(), [](PyObject* held) {
            const PyGILState_STATE state = PyGILState_Ensure();
            Py_DECREF(held);
            PyGILState_Release(state);
          }};
}

/// Only `bytes` cannot change once they are checked, so any other buffer is copied.
py::object call_open_tree(const Call& call) {
  std::span<const std::byte> data = call.array<const std::byte>("data");
  std::shared_ptr<const void> owner;
  if (PyBytes_CheckExact(call.at("data").ptr()) && reinterpret_cast<std::uintptr_t>(data.data()) % 8 == 0) {
    owner = owner_of(call.at("data"));
  } else {
    const auto copy = std::make_shared<const Buffer<std::byte>>(buffer_of(data));
    data = *copy;
    owner = copy;
  }
  return made_tree(call, [&](const Context& /*context*/) { return open_tree(data, owner); });
}

py::object call_tree_info(const Call& call) {
  const Tree& tree = call.object<Tree>("tree");
  return Fields()
      .text("kind", name_of(tree.info.kind))
      .count("dimensions", tree.info.dimensions)
      .count("input_faces", tree.info.input_faces)
      .count("fragments", tree.fragments.size())
      .count("nodes", tree.nodes.size())
      .count("leaves", tree.leaf_count())
      .count("depth", tree.info.depth)
      .flag("has_visibility", !tree.visibility.empty())
      .done();
}

py::object call_tree_faults(const Call& call) {
  std::vector<std::string> faults;
  call.run([&, tree = call.object<Tree>("tree"), most = call.count("most")](const Context& context) {
    faults = find_faults(tree, most, context);
  });
  return Fields().texts("faults", faults).done()["faults"];
}

py::object call_fragment_faces(const Call& call) {
  std::vector<std::uint32_t> faces;
  for (const Fragment& fragment : call.object<Tree>("tree").fragments) faces.push_back(fragment.face);
  return bytes_object(std::as_bytes(std::span(faces)));
}

py::object call_fragments(const Call& call) {
  const Tree& tree = call.object<Tree>("tree");
  const std::vector<std::uint32_t> chosen = call.copy<std::uint32_t>("indices");
  if (std::ranges::any_of(chosen, [&](std::uint32_t i) { return i >= tree.fragments.size(); })) throw py::index_error();
  return made_mesh(call, [&](const Context& /*context*/) { return fragments_as_mesh(tree, chosen); });
}

/// Fills the start of "out", and returns how much of it.
py::object call_order(const Call& call) {
  const Tree& tree = call.object<Tree>("tree");
  View view{.front_to_back = call.flag("front_to_back"),
            .cull_back_faces = call.flag("cull_back_faces"),
            .facing_last = true};
  if (call.has("eye")) view.eye = call.record<Vec3>("eye");
  if (call.has("direction")) view.direction = call.record<Vec3>("direction");
  const std::span<std::uint32_t> out = call.array<std::uint32_t>("out");
  if (out.size() != tree.fragments.size()) throw py::index_error();
  std::size_t count = 0;
  call.run([&, only_visible = call.flag("use_visibility")](const Context& /*context*/) {
    std::vector<std::uint64_t> scratch(only_visible ? Sight::scratch_size(tree) : 0);
    if (only_visible) {
      walk_visible(tree, view, Sight(tree, view, scratch), [&](std::uint32_t fragment) { out[count++] = fragment; });
    } else {
      count = static_cast<std::size_t>(std::ranges::copy(drawing_order(tree, view), out.begin()).out - out.begin());
    }
  });
  return py::int_(count);
}

py::object call_with_index(const Call& call) {
  return made_tree(
      call, [tree = call.object<Tree>("tree")](const Context& context) { return with_query_index(tree, context); });
}

py::object call_with_visibility(const Call& call) {
  const Tree& tree = call.object<Tree>("tree");
  const VisOptions options{call.choice<VisMode>("mode"), call.count("max_cells"), call.choice<VisCells>("cells"),
                           call.count("cell_budget"), call.texts("see_through")};
  return made_tree(call, [&](const Context& context) { return with_visibility(tree, options, {}, context); });
}

void run_blocks(const Call& call, std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  call.run([&](const Context& context) {
    Progress progress(context, "querying");
    with_threads(context, [&] {
      parallel_blocks(count, kQueriesPerTask, [&](std::size_t begin, std::size_t end) {
        body(begin, end);
        progress.advance(0);
      });
    });
  });
}

/// Fills "out" with `answer(tree, ray)`. For a query of points, both ends are the point.
template <class Result, class Answer>
py::object answer_each(const Call& call, Answer answer) {
  const Tree& tree = call.object<Tree>("tree");
  const std::span<const Vec3> starts = call.array<const Vec3>("starts");
  const std::span<const Vec3> ends = call.has("ends") ? call.array<const Vec3>("ends") : starts;
  const std::span<Result> out = call.array<Result>("out");
  if (starts.size() != out.size() || ends.size() != out.size()) throw py::index_error();
  run_blocks(call, out.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) out[i] = answer(tree, Ray{starts[i], ends[i]});
  });
  return py::none();
}

py::object call_locate(const Call& call) {
  return answer_each<std::uint32_t>(call, [](const Tree& tree, const Ray& ray) { return locate_leaf(tree, ray.from); });
}

py::object call_is_solid(const Call& call) {
  return answer_each<bool>(call, [](const Tree& tree, const Ray& ray) { return is_solid(tree, ray.from); });
}

py::object call_is_blocked(const Call& call) {
  return answer_each<bool>(call, [](const Tree& tree, const Ray& ray) { return is_blocked(tree, ray); });
}

py::object call_sees(const Call& call) {
  return answer_each<bool>(call, [](const Tree& tree, const Ray& ray) { return sees(tree, ray.from, ray.to); });
}

py::object call_hears(const Call& call) {
  return answer_each<bool>(call, [](const Tree& tree, const Ray& ray) { return hears(tree, ray.from, ray.to); });
}

/// As `_HIT` in _tree.py lays it out.
struct PlacedHit {
  Hit hit;
  Vec3 point;
};
static_assert(sizeof(PlacedHit) == 64);

py::object call_cast_rays(const Call& call) {
  return answer_each<PlacedHit>(call, [](const Tree& tree, const Ray& ray) {
    const Hit hit = cast_ray(tree, ray);
    return PlacedHit{hit, hit.point_on(ray)};
  });
}

py::object call_sweep(const Call& call) {
  const Body body{call.record<Vec3>("half"), call.number("radius"), call.flag("is_round")};
  return answer_each<PlacedHit>(call, [&](const Tree& tree, const Ray& ray) {
    const Hit hit = sweep(tree, body, ray);
    return PlacedHit{hit, hit.point_on(ray)};
  });
}

}  // namespace

std::vector<Function> tree_functions() {
  return {{"read_mesh", call_read_mesh},
          {"write_mesh", call_write_mesh},
          {"triangulate", call_triangulate},
          {"build", call_build},
          {"write_tree", call_write_tree},
          {"tree_bytes", call_tree_bytes},
          {"open_tree", call_open_tree},
          {"tree_info", call_tree_info},
          {"tree_faults", call_tree_faults},
          {"fragment_faces", call_fragment_faces},
          {"fragments", call_fragments},
          {"order", call_order},
          {"with_index", call_with_index},
          {"with_visibility", call_with_visibility},
          {"locate", call_locate},
          {"is_solid", call_is_solid},
          {"is_blocked", call_is_blocked},
          {"sees", call_sees},
          {"hears", call_hears},
          {"cast_rays", call_cast_rays},
          {"sweep", call_sweep}};
}

}  // namespace partita::python
