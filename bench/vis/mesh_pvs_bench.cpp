// Visibility from occluders, against the faces that Embree's rays hit.
#include <embree3/rtcore.h>
#include <fmt/format.h>

#include <chrono>
#include <random>

#include "base/parallel.h"
#include "partita/build.h"
#include "partita/visibility.h"
#include "support/bench.h"

namespace partita::bench {
namespace {

constexpr std::size_t kEyes = 24;
constexpr int kRaysFromEye = 200'000;
constexpr int kPointsInCell = 1000;
constexpr int kRaysFromPoint = 300;

/// For a mesh of triangles, which are hit from either side.
class FaceCaster {
 public:
  explicit FaceCaster(const Mesh& mesh) : device_(rtcNewDevice(nullptr)), scene_(rtcNewScene(device_)) {
    rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    void* vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3f),
                                             mesh.positions.size());
    std::ranges::transform(mesh.positions, static_cast<Vec3f*>(vertices), [](Vec3 point) { return point.as<float>(); });
    void* corners = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                            3 * sizeof(std::uint32_t), mesh.face_count());
    std::ranges::copy(mesh.corners, static_cast<std::uint32_t*>(corners));
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_);
    if (rtcGetDeviceError(device_) != RTC_ERROR_NONE) throw std::runtime_error("Embree failed");
  }
  FaceCaster(const FaceCaster&) = delete;
  FaceCaster& operator=(const FaceCaster&) = delete;
  ~FaceCaster() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  struct Hit {
    std::uint32_t face;
    bool is_front;
  };

  [[nodiscard]] Hit cast(Vec3 from, Vec3 along) const {
    const Vec3f start = from.as<float>();
    const Vec3f way = along.as<float>();
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    RTCRayHit query{{start.x, start.y, start.z, 0, way.x, way.y, way.z, 0, Boxf::kFar, ~0U, 0, 0}, {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_, &context, &query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {kNone, false};
    return {query.hit.primID, dot(way, {query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z}) < 0};
  }

 private:
  RTCDevice device_;
  RTCScene scene_;
};

double random_share(std::mt19937& random) { return (static_cast<double>(random()) + 0.5) * 0x1p-32; }

Vec3 random_way(std::mt19937& random) {
  for (;;) {
    const Vec3 way{random_share(random) - 0.5, random_share(random) - 0.5, random_share(random) - 0.5};
    if (dot(way, way) < 0.25) return way;
  }
}

/// Inside is where nine rays in ten hit the front of a face.
Vec3 eye_inside(const TreeView& tree, const FaceCaster& caster, std::mt19937& random) {
  for (;;) {
    Vec3 eye = tree.to_world(tree.info.box.min);
    for (int axis = 0; axis < 3; ++axis) eye[axis] += tree.info.box.size()[axis] * random_share(random);
    int fronts = 0;
    for (int ray = 0; ray < 100; ++ray) fronts += caster.cast(eye, random_way(random)).is_front ? 1 : 0;
    if (fronts >= 90) return eye;
  }
}

/// A step of any size that stays in the cell, or none. A chain of these fills the cell evenly.
Vec3 next_in_cell(const TreeView& tree, Vec3 point, std::mt19937& random) {
  const Vec3 next = point + random_way(random) * (length(tree.info.box.size()) * std::exp2(-8 * random_share(random)));
  return detail::whereabouts_of(tree, next).column == detail::whereabouts_of(tree, point).column ? next : point;
}

struct EyeScore {
  double wrong = 0;  ///< Faces that were both hit and culled.
  double hidden = 0;
  double culled = 0;
};

EyeScore score_eye(const TreeView& tree, const FaceCaster& caster, std::mt19937 random) {
  const Vec3 eye = eye_inside(tree, caster, random);
  std::vector<bool> is_hit(tree.info.input_faces);
  const auto look_from = [&](Vec3 point, int rays) {
    for (int ray = 0; ray < rays; ++ray) {
      if (const std::uint32_t face = caster.cast(point, random_way(random)).face; face != kNone) is_hit[face] = true;
    }
  };
  look_from(eye, kRaysFromEye);
  Vec3 place = eye;
  for (int point = 0; point < kPointsInCell; ++point) {
    for (int turn = 0; turn < 20; ++turn) place = next_in_cell(tree, place, random);
    look_from(place, kRaysFromPoint);
  }

  std::vector<bool> is_present(is_hit.size());
  std::vector<bool> is_kept(is_hit.size());
  for (const Fragment& fragment : tree.fragments) is_present[fragment.face] = true;
  std::vector<std::uint64_t> scratch(Sight::scratch_size(tree));
  const View view{.eye = eye};
  walk_visible(tree, view, Sight(tree, view, scratch),
               [&](std::uint32_t fragment) { is_kept[tree.fragments[fragment].face] = true; });
  EyeScore score;
  for (std::size_t face = 0; face < is_hit.size(); ++face) {
    if (!is_present[face]) continue;
    score.hidden += is_hit[face] ? 0 : 1;
    (is_hit[face] ? score.wrong : score.culled) += is_kept[face] ? 0 : 1;
  }
  return score;
}

void add_pvs_row(const Table& table, const std::string& name, const Mesh& mesh, const VisOptions& options) {
  const Tree plain = build_tree(mesh);
  const auto start = std::chrono::steady_clock::now();
  const Tree tree = with_visibility(plain, options);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

  const FaceCaster caster(mesh);
  std::vector<EyeScore> scores(kEyes);
  parallel_each(kEyes, 1, [&](std::size_t eye) { scores[eye] = score_eye(tree, caster, std::mt19937(eye)); });
  EyeScore total;
  double worst = 1;
  for (const EyeScore& score : scores) {
    total = {total.wrong + score.wrong, total.hidden + score.hidden, total.culled + score.culled};
    worst = std::min(worst, score.culled / score.hidden);
  }
  const auto percent = [](double share) { return fmt::format("{:.0f}%", 100 * share); };
  table.row({name, std::to_string(mesh.face_count()), std::to_string(tree.visibility.leaves.size()),
             brief(time.count()), fmt::format("{}", total.wrong),
             percent(total.hidden / static_cast<double>(kEyes * mesh.face_count())),
             percent(total.culled / total.hidden), percent(worst)});
}

/// Copies of a model, side by side in a square.
Mesh tiled(const Mesh& model, int side) {
  Box box;
  for (const Vec3 point : model.positions) box.add(point);
  Mesh mesh;
  for (int copy = 0; copy < side * side; ++copy) {
    const int row = copy / side;
    const Vec3 shift{1.1 * box.size().x * (copy % side), 0, 1.1 * box.size().z * row};
    for (std::size_t face = 0; face < model.face_count(); ++face) {
      const auto corner = [&](std::size_t i) { return model.positions[model.face(face)[i]] + shift; };
      mesh.add_face({corner(0), corner(1), corner(2)});
    }
  }
  return mesh;
}

Mesh corpus_triangles(std::string_view name) {
  return triangulate(mesh_of(*std::ranges::find(test::kCorpus, name, &test::CorpusModel::name)));
}

}  // namespace

void bench_mesh_pvs() {
  const Table table("Visibility from occluders, all threads", {"model", "faces", "cells", "seconds", "hit but culled",
                                                               "hidden", "of those, culled", "from the worst eye"});
  for (const char* name : {"dungeon", "house", "sponza"}) add_pvs_row(table, name, corpus_triangles(name), {});
  add_pvs_row(table, "16 houses", tiled(corpus_triangles("house"), 4), {});
}

}  // namespace partita::bench
