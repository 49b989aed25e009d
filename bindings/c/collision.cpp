// Points, rays and bodies.
#include <atomic>

#include "base/parallel.h"
#include "boundary.h"
#include "partita/runtime/region.h"
#include "partita/runtime/slide.h"

using namespace partita;
using namespace partita::c;

namespace {

static_assert(are_numbered_as<HitKind::kMiss, HitKind::kHit, HitKind::kStartSolid, HitKind::kInvalid>(
    PARTITA_MISS, PARTITA_HIT, PARTITA_START_SOLID, PARTITA_INVALID));

constexpr const char* kBadRay = "a ray is not finite, or is larger than 1e30";

Ray ray_of(const PartitaRay& ray) { return {from_c(ray.from), from_c(ray.to)}; }
Body body_of(const PartitaBody& body) { return {from_c(body.half), body.radius, body.is_round}; }

template <class Options>
RayOptions options_of(const Options* options) {
  if (options == nullptr) return {};
  return {options->hits_passable, {options->blocking_objects, options->blocking_object_count}};
}

template <class Options>
PartitaStatus check_options(const TreeView& tree, const Options* options) {
  PARTITA_REQUIRE_SEAL(options);
  if (options == nullptr) return PARTITA_OK;
  PARTITA_REQUIRE_ARRAY(options->blocking_objects, options->blocking_object_count);
  for (const std::uint32_t object : options_of(options).blocking_objects)
    PARTITA_REQUIRE(object < tree.objects.size(), "there is no such object");
  return PARTITA_OK;
}

/// Each returns whether the query was valid.
bool store(const TreeView& tree, const PartitaRay& ray, const Hit& hit, PartitaHit& result) {
  result = {static_cast<std::uint32_t>(hit.kind),
            hit.fragment,
            input_face(tree, hit.fragment),
            false,
            hit.fraction,
            to_c(hit.normal),
            to_c(hit.point_on(ray_of(ray))),
            {}};
  return hit.kind != HitKind::kInvalid;
}
bool store(const TreeView& /*tree*/, const PartitaRay& ray, bool blocked, bool& result) {
  result = blocked;
  return is_in_range(ray.from) && is_in_range(ray.to);
}

PartitaStatus status_of(bool is_valid, const char* phrase) {
  return is_valid ? PARTITA_OK : fail(PARTITA_BAD_ARGUMENT, phrase);
}

bool is_size(double size) { return size >= 0 && size <= kMaxCoordinate; }

/// For a query that the runtime has refused. `otherwise` is the cause if the body is sound.
const char* fault_of(const PartitaBody& body, const char* otherwise) {
  if (!is_size(body.radius)) return "the body's `radius` is negative, is not finite, or is larger than 1e30";
  const bool is_sound = is_in_range(body.half) && (body.is_round || from_c(body.half) == absolute(from_c(body.half)));
  return is_sound ? otherwise : "the body's `half` is negative, is not finite, or is larger than 1e30";
}

const char* fault_of_slide(Vec3 position, Vec3 velocity, double seconds, const SlideOptions& options) {
  if (!is_valid_point(position)) return "`position` is not finite, or is larger than 1e30";
  if (!is_valid_point(velocity)) return "`velocity` is not finite, or is larger than 1e30";
  if (!is_valid_point(options.up)) return "`up` is not finite, or is larger than 1e30";
  if (!is_size(seconds)) return "`seconds` is negative, or is not finite";
  if (!is_size(options.step_height)) return "`step_height` is negative, or is not finite";
  if (!is_valid_point(position + velocity * seconds)) return "the move goes past 1e30";
  return "`steepest_ground` must be in radians, from 0 to a right angle";
}

template <class Answer, class Result>
PartitaStatus trace_batch(const PartitaTree* tree, const PartitaRay* rays, std::size_t count,
                          const PartitaRayOptions* options, Result* results,
                          void (*trace)(const TreeView&, std::span<const Ray>, std::span<Answer>, const RayOptions&)) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_ARRAY(rays, count);
  PARTITA_REQUIRE_ARRAY(results, count);
  PARTITA_TRY(check_options(tree->main, options));
  constexpr std::size_t kAtOnce = 64;
  constexpr std::size_t kMostOnOneThread = 2048;
  std::atomic<bool> are_valid = true;
  const auto trace_block = [&](std::size_t begin, std::size_t end) {
    std::array<Ray, kAtOnce> some;
    std::array<Answer, kAtOnce> answers{};
    for (; begin < end; begin += kAtOnce) {
      const std::size_t size = std::min(kAtOnce, end - begin);
      std::transform(rays + begin, rays + begin + size, some.begin(), ray_of);
      trace(tree->main, std::span(some).first(size), answers, options_of(options));
      for (std::size_t i = 0; i < size; ++i) {
        if (!store(tree->main, rays[begin + i], answers[i], results[begin + i])) are_valid = false;
      }
    }
  };
  return guarded([&] {
    const unsigned threads = options == nullptr ? 1 : options->threads;
    if (count <= kMostOnOneThread || threads == 1) {
      trace_block(0, count);
    } else {
      with_threads({.threads = threads}, [&] { parallel_blocks(count, kMostOnOneThread / 4, trace_block); });
    }
    return status_of(are_valid, kBadRay);
  });
}

/// `search(body, add)` returns whether the query was valid.
template <class Search>
PartitaStatus list_region(const PartitaTree* tree, const PartitaBody* body, std::uint32_t* list, std::size_t capacity,
                          std::size_t* count, Search search) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(body);
  bool is_valid = true;
  PARTITA_TRY(fill_list(list, capacity, count, [&](auto add) { is_valid = search(body_of(*body), add); }));
  return is_valid ? PARTITA_OK
                  : fail(PARTITA_BAD_ARGUMENT, fault_of(*body, "`center` is not finite, or is larger than 1e30"));
}

}  // namespace

PartitaStatus partita_locate_leaf(const PartitaTree* tree, PartitaVec3 point, uint32_t* leaf) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(leaf);
  PARTITA_REQUIRE_POINT(point);
  *leaf = locate_leaf(tree->main, from_c(point));
  return PARTITA_OK;
}

PartitaStatus partita_is_solid(const PartitaTree* tree, PartitaVec3 point, bool* solid) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(solid);
  PARTITA_REQUIRE_POINT(point);
  *solid = is_solid(tree->for_solidity(), from_c(point));
  if (!is_solid_kind(tree->for_solidity().info.kind))
    return fail(PARTITA_BAD_INPUT, "the tree cannot tell what is solid; build it as PARTITA_TREE_SOLID_LEAF");
  return PARTITA_OK;
}

PartitaRayOptions partita_default_ray_options() {
  auto options = sealed<PartitaRayOptions>();
  options.threads = 1;
  return options;
}

PartitaStatus partita_cast_ray(const PartitaTree* tree, const PartitaRay* ray, const PartitaRayOptions* options,
                               PartitaHit* hit) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(ray);
  PARTITA_REQUIRE_POINTER(hit);
  PARTITA_TRY(check_options(tree->main, options));
  return status_of(store(tree->main, *ray, cast_ray(tree->main, ray_of(*ray), options_of(options)), *hit), kBadRay);
}

PartitaStatus partita_is_blocked(const PartitaTree* tree, const PartitaRay* ray, const PartitaRayOptions* options,
                                 bool* blocked) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(ray);
  PARTITA_REQUIRE_POINTER(blocked);
  PARTITA_TRY(check_options(tree->main, options));
  const bool answer = is_blocked(tree->main, ray_of(*ray), options_of(options));
  return status_of(store(tree->main, *ray, answer, *blocked), kBadRay);
}

PartitaStatus partita_cast_rays(const PartitaTree* tree, const PartitaRay* rays, size_t count,
                                const PartitaRayOptions* options, PartitaHit* hits) {
  return trace_batch<Hit>(tree, rays, count, options, hits, cast_rays);
}

PartitaStatus partita_find_blocked(const PartitaTree* tree, const PartitaRay* rays, size_t count,
                                   const PartitaRayOptions* options, bool* blocked) {
  return trace_batch<bool>(tree, rays, count, options, blocked, find_blocked);
}

PartitaBody partita_box_body(PartitaVec3 half_sizes) { return {half_sizes, 0, false, {}}; }
PartitaBody partita_sphere_body(double radius) { return {{}, radius, true, {}}; }
PartitaBody partita_capsule_body(PartitaVec3 half_axis, double radius) { return {half_axis, radius, true, {}}; }

PartitaStatus partita_sweep(const PartitaTree* tree, const PartitaBody* body, const PartitaRay* path,
                            const PartitaRayOptions* options, PartitaHit* hit) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(body);
  PARTITA_REQUIRE_POINTER(path);
  PARTITA_REQUIRE_POINTER(hit);
  PARTITA_TRY(check_options(tree->main, options));
  const Hit contact = sweep(tree->for_bodies, body_of(*body), ray_of(*path), options_of(options));
  const bool is_valid = store(tree->for_bodies, *path, contact, *hit);
  hit->of_collision_tree = tree->has_collision_tree();
  return is_valid ? PARTITA_OK
                  : fail(PARTITA_BAD_ARGUMENT, fault_of(*body, "`path` is not finite, or is larger than 1e30"));
}

PartitaSlideOptions partita_default_slide_options() {
  const SlideOptions defaults;
  return {to_c(defaults.up), defaults.step_height, defaults.steepest_ground, false, nullptr, 0, kSealed};
}

PartitaStatus partita_slide(const PartitaTree* tree, const PartitaBody* body, PartitaVec3 position,
                            PartitaVec3 velocity, double seconds, const PartitaSlideOptions* options,
                            PartitaSlide* result) {
  PARTITA_REQUIRE_POINTER(tree);
  PARTITA_REQUIRE_POINTER(body);
  PARTITA_REQUIRE_POINTER(result);
  PARTITA_TRY(check_options(tree->main, options));
  SlideOptions chosen;
  if (options != nullptr)
    chosen = {from_c(options->up), options->step_height, options->steepest_ground, options_of(options)};
  const Slide moved = slide(tree->for_bodies, body_of(*body), from_c(position), from_c(velocity), seconds, chosen);
  *result = {.kind = static_cast<std::uint32_t>(moved.kind),
             .on_ground = moved.on_ground,
             .stepped = moved.stepped,
             .position = to_c(moved.position),
             .velocity = to_c(moved.velocity),
             .ground_normal = to_c(moved.ground_normal),
             .wall_normal = to_c(moved.wall_normal),
             .reserved = {}};
  PARTITA_REQUIRE(moved.kind != HitKind::kInvalid,
                  fault_of(*body, fault_of_slide(from_c(position), from_c(velocity), seconds, chosen)));
  return PARTITA_OK;
}

PartitaStatus partita_fragments_touching(const PartitaTree* tree, const PartitaBody* body, PartitaVec3 center,
                                         uint32_t* fragments, size_t capacity, size_t* count) {
  return list_region(tree, body, fragments, capacity, count, [&](const Body& shape, auto add) {
    return for_each_fragment_touching(tree->main, shape, from_c(center), add);
  });
}

PartitaStatus partita_leaves_near(const PartitaTree* tree, const PartitaBody* body, PartitaVec3 center,
                                  uint32_t* leaves, size_t capacity, size_t* count) {
  return list_region(tree, body, leaves, capacity, count, [&](const Body& shape, auto add) {
    return for_each_leaf_near(tree->main, shape, from_c(center), add);
  });
}
