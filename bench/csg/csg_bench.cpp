// Booleans of the corpus's pairs, beside Manifold if PARTITA_PEER_MANIFOLD names its C library, and long runs.
#include <dlfcn.h>

#include <fstream>

#include "support/bench.h"
#include "support/processes.h"
#include "support/solids.h"

namespace partita::bench {
namespace {

/// The few calls that are timed, by way of Manifold's C interface.
class ManifoldPeer {
 public:
  explicit ManifoldPeer(const char* library) : library_(dlopen(library, RTLD_NOW)) {
    if (library_ == nullptr) throw std::runtime_error(dlerror());
  }

  struct Input {
    std::vector<Vec3> positions;
    std::vector<std::uint64_t> corners;
  };

  /// It refuses shells that overlap, so each object is an operand.
  static void add_inputs(const Mesh& polygons, std::vector<Input>& inputs) {
    const Mesh mesh = triangulate(polygons);
    std::map<std::uint32_t, std::uint64_t> places;
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
      if (face == 0 || (!mesh.face_objects.empty() && mesh.face_objects[face] != mesh.face_objects[face - 1])) {
        inputs.emplace_back();
        places.clear();
      }
      for (const std::uint32_t corner : mesh.face(face)) {
        if (places.try_emplace(corner, places.size()).second) inputs.back().positions.push_back(mesh.positions[corner]);
        inputs.back().corners.push_back(places[corner]);
      }
    }
  }

  /// Returns the number of triangles.
  [[nodiscard]] std::size_t combine(Operation operation, std::span<const Input> inputs) const {
    void* solids = call("manifold_empty_vec", call("alloc_manifold_vec"));
    for (const Input& input : inputs) {
      void* mesh = call("meshgl64", call("alloc_meshgl64"), input.positions.data(), input.positions.size(),
                        std::size_t{3}, input.corners.data(), input.corners.size() / 3);
      void* solid = call("of_meshgl64", call("alloc_manifold"), mesh);
      call<void>("manifold_vec_push_back", solids, solid);
      call<void>("delete_manifold", solid);
      call<void>("delete_meshgl64", mesh);
    }
    void* result = call("batch_boolean", call("alloc_manifold"), solids, static_cast<int>(operation));
    void* mesh = call("get_meshgl64", call("alloc_meshgl64"), result);
    const auto triangles = call<std::size_t>("meshgl64_num_tri", mesh);
    call<void>("delete_meshgl64", mesh);
    call<void>("delete_manifold", result);
    call<void>("delete_manifold_vec", solids);
    return triangles;
  }

 private:
  template <class Result = void*, class... Arguments>
  Result call(const std::string& name, Arguments... arguments) const {  // NOLINT(modernize-use-nodiscard)
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(library_, ("manifold_" + name).c_str()))(arguments...);
  }

  void* library_;
};

constexpr std::array kOperationNames = {"union", "difference", "intersection"};

struct CsgPair {
  std::string name;
  std::filesystem::path a;
  std::filesystem::path b;

  /// The block's operands are for taking away.
  [[nodiscard]] bool has(Operation operation) const {
    return a.stem() != "block" || operation == Operation::kDifference;
  }
};

std::vector<CsgPair> csg_pairs() {
  const std::filesystem::path folder = test::kCorpus[0].path().parent_path();
  std::ifstream list(folder / "pairs.tsv");
  std::vector<CsgPair> pairs;
  for (std::string name, a, b; list >> name >> a >> b;) pairs.push_back({name, folder / a, folder / b});
  return pairs;
}

}  // namespace

void bench_csg() {
  const char* library = find_peer("PARTITA_PEER_MANIFOLD", "C library of Manifold 3.5");
  const Table table(
      "Booleans, from meshes in memory to triangles in memory",
      {"pair", "operation", "ours, ms", "2 threads, ms", "triangles", "Manifold, ms", "its triangles", "speed-up"});
  std::vector<double> speedups;
  std::array<std::size_t, 2> triangles{};
  for (const CsgPair& pair : csg_pairs()) {
    const std::array meshes = {read_mesh(pair.a), read_mesh(pair.b)};
    std::vector<ManifoldPeer::Input> inputs;
    for (const Mesh& mesh : meshes) ManifoldPeer::add_inputs(mesh, inputs);
    std::vector<double> own_speedups;
    for (const Operation operation : {Operation::kUnion, Operation::kDifference, Operation::kIntersection}) {
      if (!pair.has(operation)) continue;
      std::size_t count = 0;
      const auto time_on = [&](unsigned threads) {
        return best_milliseconds([&] {
          count = test::combined(operation, meshes[0], meshes[1], {.triangles = true}, {threads}).mesh().face_count();
        });
      };
      const double ours = time_on(1);
      std::vector<std::string> cells = {pair.name, kOperationNames[static_cast<std::size_t>(operation)], brief(ours),
                                        brief(time_on(2)), std::to_string(count)};
      triangles[0] += count;
      if (library != nullptr) {
        const ManifoldPeer peer(library);
        const double theirs = best_milliseconds([&] { count = peer.combine(operation, inputs); });
        triangles[1] += count;
        own_speedups.push_back(theirs / ours);
        cells.insert(cells.end(), {brief(theirs), std::to_string(count), brief(theirs / ours)});
      }
      cells.resize(8);
      table.row(cells);
    }
    if (library != nullptr && pair.name != "frame") speedups.push_back(geometric_mean(own_speedups));
  }
  table.row({"sum; mean but for frame", "", "", "", std::to_string(triangles[0]), "", std::to_string(triangles[1]),
             speedups.empty() ? "" : brief(geometric_mean(speedups))});
}

void bench_csg_checks() {
  const Table table("Booleans against meshcheck",
                    {"pair", "operation", "volume", "wrong points", "open edges", "degenerate", "stray area"});
  const test::ScratchFolder folder;
  for (const CsgPair& pair : csg_pairs()) {
    for (std::size_t operation = 0; operation < 3; ++operation) {
      if (!pair.has(static_cast<Operation>(operation))) continue;
      write_solid(folder / "result.obj",
                  test::combined(static_cast<Operation>(operation), read_mesh(pair.a), read_mesh(pair.b)));
      const std::string json =
          test::run_program({test::kMeshcheck, "csg", kOperationNames[operation], pair.a, pair.b, folder / "result.obj",
                             "--samples", pair.name == "frame" ? "2000" : "20000"})
              .out;
      std::vector<std::string> cells = {pair.name, kOperationNames[operation]};
      for (const char* key : {"volume", "wrong_count", "open_edges", "degenerate_faces", "stray_area"})
        cells.push_back(fmt::format("{:.10g}", test::figure(json, key)));
      table.row(cells);
    }
  }
}

void bench_csg_chain() {
  const Table table("Each operation on the saved result of the last",
                    {"file", "operations", "faces", "µs a face", "faults", "wrong points"});
  const test::ScratchFolder folder;
  for (const char* name : {"last.obj", "last.stl"}) {
    std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
    std::vector<Solid> steps = {Solid::sphere(10, 64)};
    write_solid(folder / name, steps[0]);
    double milliseconds = 0;
    double faces = 0;
    std::size_t faults = 0;
    for (int step = 1; step <= 200; ++step) {
      const Mesh last = read_mesh(folder / name);
      const Mesh& tool = steps.emplace_back(test::random_tool(random)).mesh();
      Solid next;
      milliseconds += milliseconds_of_one_run([&] {
        next = test::combined(step % 2 == 0 ? Operation::kUnion : Operation::kDifference, last, tool,
                              {.precision = precision_of(name)}, kOneThread);
      });
      faces += static_cast<double>(last.face_count() + tool.face_count());
      faults += test::faults_of(next.mesh());
      write_mesh(folder / name, next.mesh());
      if (step % 50 != 0) continue;
      int wrong = 0;
      for (int i = 0; i < 500; ++i) {
        const Vec3 point = normalized(test::random_point(random, 1)) * 10 + test::random_point(random, 2);
        std::size_t latest = steps.size();
        while (latest > 0 && test::winding_at(steps[latest - 1].mesh(), point) == 0) --latest;
        wrong += test::winding_at(next.mesh(), point) == static_cast<long>(latest % 2) ? 0 : 1;
      }
      table.row({name, std::to_string(step), std::to_string(next.mesh().face_count()),
                 brief(1000 * std::exchange(milliseconds, 0) / std::exchange(faces, 0)), std::to_string(faults),
                 std::to_string(wrong)});
    }
  }
}

void bench_csg_large() {
  const Table table("Two rippled rings, as a whole process",
                    {"faces in each", "1 thread, s", "2 threads, s", "peak MB", "bytes a face"});
  const test::ScratchFolder folder;
  for (const std::uint32_t steps : {224U, 708U}) {
    Mesh ring = test::rippled_ring(steps);
    write_mesh(folder / "a.ply", ring);
    for (Vec3& at : ring.positions) at = {at.x + 0.3, at.y * 0.8 - at.z * 0.6, at.y * 0.6 + at.z * 0.8};
    write_mesh(folder / "b.ply", ring);
    const auto run_on = [&](const char* threads) {
      return measure({PARTITA_PROGRAM, "csg", "union", folder / "a.ply", folder / "b.ply", "-o", folder / "c.ply",
                      "--threads", threads},
                     true);
    };
    const Measured one = run_on("1");
    const Measured two = run_on("2");
    if (one.outcome.status != 0) throw std::runtime_error(one.outcome.err);
    const double peak = std::max(one.peak_bytes, two.peak_bytes);
    table.row({std::to_string(ring.face_count()), brief(one.milliseconds / 1000), brief(two.milliseconds / 1000),
               brief(peak / 1e6), brief(peak / (2.0 * static_cast<double>(ring.face_count())))});
  }
}

}  // namespace partita::bench
