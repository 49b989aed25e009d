// A mesh as Embree sees it: default quality, one thread.
#pragma once

#include <embree3/rtcore.h>

#include <stdexcept>
#include <vector>

#include "partita/mesh.h"
#include "partita/runtime/ray.h"

namespace partita::bench {

class EmbreeScene {
 public:
  explicit EmbreeScene(const Mesh& mesh) : triangles_(triangulate(mesh)), device_(rtcNewDevice("threads=1")) {
    for (const Vec3 point : triangles_.positions) vertices_.push_back(point.as<float>());
    vertices_.emplace_back();  // Embree reads 16 bytes at the last vertex.
    build();
  }
  EmbreeScene(const EmbreeScene&) = delete;
  EmbreeScene& operator=(const EmbreeScene&) = delete;
  ~EmbreeScene() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  /// Builds the BVH afresh.
  void build(RTCSceneFlags flags = RTC_SCENE_FLAG_NONE) {
    if (scene_ != nullptr) rtcReleaseScene(scene_);
    scene_ = rtcNewScene(device_);
    rtcSetSceneFlags(scene_, flags);
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices_.data(), 0,
                               sizeof(Vec3f), triangles_.positions.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles_.corners.data(), 0,
                               3 * sizeof(std::uint32_t), triangles_.face_count());
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_);
    if (rtcGetDeviceError(device_) != RTC_ERROR_NONE) throw std::runtime_error("Embree failed");
  }

  /// The fraction of the nearest hit, or 1.
  [[nodiscard]] float nearest(const Ray& ray) const {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    RTCRayHit query{ray_of(ray), {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene_, &context, &query);
    return query.ray.tfar;
  }

  [[nodiscard]] bool is_blocked(const Ray& ray) const {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    RTCRay query = ray_of(ray);
    rtcOccluded1(scene_, &context, &query);
    return query.tfar < 0;
  }

  /// In one traversal. It needs a build with RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION.
  [[nodiscard]] int crossings(const Ray& ray) const {
    struct Counter : RTCIntersectContext {
      int count = 0;
    } counter{};
    rtcInitIntersectContext(&counter);
    counter.filter = [](const RTCFilterFunctionNArguments* arguments) {
      ++static_cast<Counter*>(arguments->context)->count;
      arguments->valid[0] = 0;
    };
    RTCRay query = ray_of(ray);
    rtcOccluded1(scene_, &counter, &query);
    return counter.count;
  }

 private:
  static RTCRay ray_of(const Ray& ray) {
    const Vec3f from = ray.from.as<float>();
    const Vec3f motion = (ray.to - ray.from).as<float>();
    return {from.x, from.y, from.z, 0, motion.x, motion.y, motion.z, 0, 1, ~0U, 0, 0};
  }

  Mesh triangles_;
  std::vector<Vec3f> vertices_;
  RTCDevice device_;
  RTCScene scene_ = nullptr;
};

}  // namespace partita::bench
