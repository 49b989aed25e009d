// The C interface of partita, for C99 and later and for any language that can call C (docs/c.md).
//
// - A call that can fail returns a `PartitaStatus`, and `partita_last_error` says why.
// - Options start from their `partita_default_*` function. A null pointer to options or a context means the defaults.
// - No call keeps a pointer that it was given, unless it says so. Text and paths are UTF-8.
// - A tree never changes, so any number of threads may query it. Queries allocate nothing.
// - Places are in the input's coordinates, and no larger than 1e30. A 2D tree ignores z.
// - A call that fills a list takes its capacity and sets `count` to the whole length. If that is more, it fills the
//   list and returns PARTITA_TOO_SMALL. The list may be null if its capacity is 0.
#ifndef PARTITA_H
#define PARTITA_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(PARTITA_C_EXPORTS)
#define PARTITA_API __declspec(dllexport)
#else
#define PARTITA_API
#endif

// Basics

typedef int32_t PartitaStatus;
enum {
  PARTITA_OK,
  PARTITA_BAD_ARGUMENT,  ///< A null pointer, a number that is not finite, a negative size or an unknown constant.
  PARTITA_BAD_INPUT,     ///< A file or a mesh is missing, damaged or unfit, or a file cannot be written.
  PARTITA_TOO_SMALL,     ///< A list or a buffer. Its count says how much is needed.
  PARTITA_CANCELLED,
  PARTITA_NO_MEMORY,
  PARTITA_UNEXPECTED
};

/// One line about this thread's last failure; empty if there was none. It lasts until the thread's next failure.
PARTITA_API const char* partita_last_error(void);
/// Such as "0.1.0".
PARTITA_API const char* partita_version(void);

/// No fragment, face, material, object, area, door or cluster.
#define PARTITA_NONE 0xffffffffU

typedef struct PartitaVec3 {
  double x, y, z;
} PartitaVec3;

typedef struct PartitaBox {
  PartitaVec3 min, max;
} PartitaBox;

/// dot(normal, point) + offset is 0 on it, and positive in front.
typedef struct PartitaPlane {
  PartitaVec3 normal;
  double offset;
} PartitaPlane;

/// No zero ends it. Print it with "%.*s".
typedef struct PartitaText {
  const char* data;
  size_t size;
} PartitaText;

/// Ends each struct that may gain fields. They will take this space, so a program runs with a later library.
typedef struct PartitaReserved {
  uint64_t seal;  ///< In options, shows that they came from their default function.
  uint64_t unused[7];
} PartitaReserved;

/// The same for small structs that come in arrays. It must be zero in one that is passed in.
typedef struct PartitaSpare {
  uint64_t unused[2];
} PartitaSpare;

/// Nothing here changes a result. The callbacks may be null. They may run on any thread, but never two at once.
typedef struct PartitaContext {
  uint32_t threads;  ///< 0 uses every core.
  void (*on_warning)(const char* message, void* user);
  /// `done` runs from 0 to 1. Returning false ends the call with PARTITA_CANCELLED.
  bool (*on_progress)(const char* stage, double done, void* user);
  void* user;
  PartitaReserved reserved;
} PartitaContext;
PARTITA_API PartitaContext partita_default_context(void);

// Building. Each call that gives a tree sets it to null on failure.

typedef struct PartitaTree PartitaTree;

/// Takes null too. Trees and sights that were made from it stay good.
PARTITA_API void partita_tree_destroy(PartitaTree* tree);

enum { PARTITA_TREE_NODE, PARTITA_TREE_SOLID_NODE, PARTITA_TREE_LEAF, PARTITA_TREE_SOLID_LEAF };
enum {
  PARTITA_STRATEGY_TUNED,
  PARTITA_STRATEGY_FIRST,
  PARTITA_STRATEGY_FEWEST,
  PARTITA_STRATEGY_SCORE,
  PARTITA_STRATEGY_OPTIMAL
};
enum { PARTITA_BOUNDS_BOX, PARTITA_BOUNDS_SPHERE, PARTITA_BOUNDS_NONE };

/// The building options of the command line (docs/trees.md).
typedef struct PartitaBuildOptions {
  uint32_t kind;      ///< PARTITA_TREE_NODE. The solid kinds need a closed mesh.
  uint32_t strategy;  ///< PARTITA_STRATEGY_TUNED.
  uint32_t bounds;    ///< PARTITA_BOUNDS_BOX.
  uint32_t max_candidates;
  double balance_weight, cut_weight, coplanar_weight;
  const PartitaPlane* separators;
  size_t separator_count;
  const char* const* passable_objects;
  size_t passable_object_count;
  bool separate_objects;
  bool one_face_per_node;
  bool outward_leaves;
  bool splitter_to_convex_side;
  bool solid_doors;
  bool triangulate;
  PartitaReserved reserved;
} PartitaBuildOptions;
PARTITA_API PartitaBuildOptions partita_default_build_options(void);

enum { PARTITA_ALPHA_UNSTATED, PARTITA_ALPHA_OPAQUE, PARTITA_ALPHA_MASK, PARTITA_ALPHA_BLEND };

/// Colours are linear.
typedef struct PartitaMaterial {
  PartitaText name, texture;
  float color[4];
  float emissive[3];
  bool double_sided;
  uint32_t alpha_mode;  ///< What the texture's alpha does. A mask or a blend stops no sight.
  float alpha_cutoff;   ///< For a mask.
  PartitaSpare spare;
} PartitaMaterial;

/// Faces are counter-clockwise seen from the front, and may be concave. Only positions must be given.
typedef struct PartitaMesh {
  size_t vertex_count;
  const float* positions;              ///< 3 for each vertex.
  const double* positions_as_doubles;  ///< In place of `positions`.
  const float* normals;                ///< 3 for each vertex.
  const float* texcoords;              ///< 2; v runs upwards.
  const float* colors;                 ///< 4.
  size_t vertex_stride;                ///< In bytes, if those arrays are interleaved; else 0.

  const uint32_t* indices;  ///< Each face's vertices in turn. Null takes the vertices in order.
  size_t index_count;
  const uint32_t* face_sizes;  ///< Null for triangles.
  size_t face_count;           ///< The length of `face_sizes`.

  const uint32_t* face_materials;  ///< One for each face; may be PARTITA_NONE.
  const uint32_t* face_objects;    ///< The same.
  const PartitaMaterial* materials;
  size_t material_count;
  const char* const* object_names;
  size_t object_count;
  PartitaReserved reserved;
} PartitaMesh;
PARTITA_API PartitaMesh partita_default_mesh(void);

/// Its front is on its left, with y up.
typedef struct PartitaWall {
  double x1, y1, x2, y2;
  const char* name;  ///< May be null.
} PartitaWall;

PARTITA_API PartitaStatus partita_build_mesh(const PartitaMesh* mesh, const PartitaBuildOptions* options,
                                             const PartitaContext* context, PartitaTree** tree);
PARTITA_API PartitaStatus partita_build_walls(const PartitaWall* walls, size_t count,
                                              const PartitaBuildOptions* options, const PartitaContext* context,
                                              PartitaTree** tree);
/// From a mesh, walls or a Quake level, by the extension. A .pbsp is opened as it is, whatever the options.
PARTITA_API PartitaStatus partita_build_file(const char* path, const PartitaBuildOptions* options,
                                             const PartitaContext* context, PartitaTree** tree);

enum { PARTITA_VIS_FAST, PARTITA_VIS_DEFAULT, PARTITA_VIS_TIGHT };
enum { PARTITA_CELLS_AUTO, PARTITA_CELLS_LEAVES, PARTITA_CELLS_OCCLUDERS };

/// An unseen polygon that stops sight while it is closed. In 2D its corners are the two ends.
typedef struct PartitaDoor {
  const char* name;
  const PartitaVec3* corners;
  size_t corner_count;
} PartitaDoor;

typedef struct PartitaVisOptions {
  uint32_t mode;             ///< PARTITA_VIS_DEFAULT.
  uint32_t max_cells;        ///< As `vis --max-cells`, or 0.
  const PartitaDoor* doors;  ///< Besides the objects that are named as doors.
  size_t door_count;
  uint32_t cells;  ///< PARTITA_CELLS_AUTO: the leaves of a solid leaf tree, or else the space between large faces.
  uint32_t cell_budget;            ///< As `vis --cell-budget`.
  const char* const* see_through;  ///< Materials and objects that must not stop sight, such as cut-outs.
  size_t see_through_count;
  PartitaReserved reserved;
} PartitaVisOptions;
PARTITA_API PartitaVisOptions partita_default_vis_options(void);

/// Each gives a new tree, which shares its arrays with the old one. Destroy both, in any order.
PARTITA_API PartitaStatus partita_with_visibility(const PartitaTree* tree, const PartitaVisOptions* options,
                                                  const PartitaContext* context, PartitaTree** result);
/// Puts the input faces of a tree with visibility into at most `count` groups, each to be drawn or skipped as one.
PARTITA_API PartitaStatus partita_with_clusters(const PartitaTree* tree, uint32_t count, const PartitaContext* context,
                                                PartitaTree** result);
/// The index makes rays, points, sweeps and slides quicker.
PARTITA_API PartitaStatus partita_with_query_index(const PartitaTree* tree, const PartitaContext* context,
                                                   PartitaTree** result);
/// Sweeps and slides then use `collision`, which is saved inside the tree.
PARTITA_API PartitaStatus partita_with_collision_tree(const PartitaTree* tree, const PartitaTree* collision,
                                                      PartitaTree** result);
/// The tree that sweeps and slides use: the collision tree, or the tree itself if it has none.
PARTITA_API PartitaStatus partita_collision_tree(const PartitaTree* tree, PartitaTree** result);

// Lightmaps (docs/mesh-light.md)

typedef struct PartitaLightOptions {
  double luxel_size, exposure;  ///< 0 chooses by the model.
  /// How bright each makes a white face. They start negative, which is daylight unless the model has lights.
  double sun, sky, ambient;
  PartitaVec3 towards_sun;  ///< 0, 0, 0 puts it high in the sky.
  uint32_t bounces;         ///< 3.
  bool z_is_up, draft;
  const char* image_folder;  ///< Where the paths of the materials' images start. May be null.
  PartitaReserved reserved;
} PartitaLightOptions;
PARTITA_API PartitaLightOptions partita_default_light_options(void);

/// A 3D tree lit by the lights of its glTF file, its emissive materials and the options.
PARTITA_API PartitaStatus partita_with_lightmaps(const PartitaTree* tree, const PartitaLightOptions* options,
                                                 const PartitaContext* context, PartitaTree** result);

typedef struct PartitaAtlas {
  uint32_t width, height;  ///< 0 if the tree has no lightmaps.
  const uint8_t* luxels;   ///< Three sRGB bytes each, row by row from the top. Good until the tree is destroyed.
  float brightest;         ///< The light that 255 stands for.
  PartitaReserved reserved;
} PartitaAtlas;
PARTITA_API PartitaStatus partita_atlas(const PartitaTree* tree, PartitaAtlas* atlas);

typedef struct PartitaLightSample {
  float coords[2];  ///< In the atlas, from 0, 0 at its top left. Those of a fragment's corners suit a vertex buffer.
  float light[3];   ///< What the face's linear colour is multiplied by.
  bool is_lit;      ///< If not, the face has no lightmap, and `light` is 1.
} PartitaLightSample;
/// At a point of an input face, such as a ray's hit.
PARTITA_API PartitaStatus partita_light_at(const PartitaTree* tree, uint32_t face, PartitaVec3 point,
                                           PartitaLightSample* sample);

// Baking: `partita compile`, from a .map or a mesh to a GLB and a .pbsp (docs/bake.md)

enum { PARTITA_UP_BY_FORMAT, PARTITA_UP_Y, PARTITA_UP_Z };
enum { PARTITA_COLLIDERS_BOTH, PARTITA_COLLIDERS_MESH, PARTITA_COLLIDERS_CONVEX, PARTITA_COLLIDERS_NONE };

typedef struct PartitaBakeOptions {
  double units_per_metre;  ///< 0 means 32 for a map and 1 for a mesh.
  uint32_t up;             ///< The input's axis that becomes y. PARTITA_UP_BY_FORMAT is z for a map and y for a mesh.
  uint32_t colliders;      ///< PARTITA_COLLIDERS_BOTH.
  uint32_t max_convex;     ///< 0 means 1,024, or more if a closed room needs them.
  uint32_t max_clusters;   ///< 0 chooses by the number of faces.
  bool query_index;        ///< True.
  bool keep_hidden;
  bool visibility;               ///< True.
  const PartitaVisOptions* vis;  ///< May be null. It may have no `doors`: those come from the input.
  const char* const* wad_folders;
  size_t wad_folder_count;
  const char* palette;               ///< A palette.lmp or a .pak. Null searches the folders above the map.
  const PartitaLightOptions* light;  ///< Null bakes no lightmaps.
  PartitaReserved reserved;
} PartitaBakeOptions;
PARTITA_API PartitaBakeOptions partita_default_bake_options(void);

typedef struct PartitaBakeResult {
  bool leaks;  ///< A map's entities can reach the outside, which is therefore kept.
  uint32_t input_faces, triangles, materials, clusters, entities, convex_colliders, collision_triangles, areas, doors;
  double convex_error;  ///< In metres: about how far a mesh's convex colliders stand off its surface.
  PartitaReserved reserved;
} PartitaBakeResult;

/// `output` is a .glb, which gets a .pbsp of the same name beside it, or a .pbsp alone. `result` may be null.
PARTITA_API PartitaStatus partita_bake(const char* input, const char* output, const PartitaBakeOptions* options,
                                       const PartitaContext* context, PartitaBakeResult* result);

// Files. Opening checks every checksum, index and length, and is safe on untrusted bytes.

PARTITA_API PartitaStatus partita_open(const char* path, PartitaTree** tree);
/// Copies the bytes.
PARTITA_API PartitaStatus partita_open_bytes(const void* bytes, size_t size, PartitaTree** tree);
/// Uses them where they are. They must start at a multiple of 8, and stay unchanged until the tree and all that is made
/// from it are destroyed.
PARTITA_API PartitaStatus partita_open_in_place(const void* bytes, size_t size, PartitaTree** tree);
/// After a failure, an existing file is as it was.
PARTITA_API PartitaStatus partita_save(const PartitaTree* tree, const char* path);
PARTITA_API PartitaStatus partita_to_bytes(const PartitaTree* tree, void* bytes, size_t capacity, size_t* count);

// What a tree holds. Pointers are good until it is destroyed.

typedef struct PartitaTreeInfo {
  uint32_t kind, dimensions;
  uint32_t input_faces, dropped_faces, fragments, cuts, nodes, leaves, depth;
  uint32_t materials, objects, areas, doors, clusters;
  bool has_visibility, has_query_index, has_collision_tree;
  PartitaBox box;  ///< Round all fragments; min is above max if there are none.
  double grid_step;
  PartitaReserved reserved;
} PartitaTreeInfo;
PARTITA_API PartitaStatus partita_tree_info(const PartitaTree* tree, PartitaTreeInfo* info);

/// A convex polygon, counter-clockwise seen from its front: an input face, or a piece of one. In 2D, two ends.
typedef struct PartitaFragment {
  uint32_t first_vertex, vertex_count;
  uint32_t face, material, object;
  bool is_passable;  ///< It bounds no solid, as a door does.
  PartitaPlane plane;
  PartitaSpare spare;
} PartitaFragment;
PARTITA_API PartitaStatus partita_fragment(const PartitaTree* tree, uint32_t index, PartitaFragment* fragment);

/// The corners of all fragments, ready for a vertex buffer. An array that the input lacked is null.
typedef struct PartitaVertices {
  size_t count;
  PartitaVec3 origin;      ///< Add this to each position. It keeps floats precise far from 0.
  const float* positions;  ///< 3 for each vertex.
  const float* normals;    ///< 3.
  const float* texcoords;  ///< 2.
  const float* colors;     ///< 4.
  PartitaReserved reserved;
} PartitaVertices;
PARTITA_API PartitaStatus partita_vertices(const PartitaTree* tree, PartitaVertices* vertices);

PARTITA_API PartitaStatus partita_material(const PartitaTree* tree, uint32_t index, PartitaMaterial* material);
PARTITA_API PartitaStatus partita_object_name(const PartitaTree* tree, uint32_t index, PartitaText* name);

// Drawing order

typedef struct PartitaView {
  PartitaVec3 eye;
  PartitaVec3 direction;  ///< Zero, except for an orthographic camera: the way it looks.
  /// Planes that face inwards; none for no culling. Those after the 16th are left out.
  const PartitaPlane* frustum;
  size_t frustum_plane_count;
  bool front_to_back;
  bool cull_back_faces;
  bool facing_last;  ///< Of fragments in one plane, those that face the eye are drawn last.
  PartitaReserved reserved;
} PartitaView;
PARTITA_API PartitaView partita_default_view(void);

/// Near, left, right, bottom, top. `vertical_fov` is in radians, and `aspect` is width over height.
PARTITA_API PartitaStatus partita_perspective_frustum(PartitaVec3 eye, PartitaVec3 forward, PartitaVec3 up,
                                                      double vertical_fov, double aspect, double near_distance,
                                                      PartitaPlane planes[5]);

/// Returning false ends the walk, which is no failure.
typedef bool (*PartitaVisitor)(uint32_t fragment, void* user);

PARTITA_API PartitaStatus partita_order(const PartitaTree* tree, const PartitaView* view, uint32_t* fragments,
                                        size_t capacity, size_t* count);
PARTITA_API PartitaStatus partita_walk(const PartitaTree* tree, const PartitaView* view, PartitaVisitor visit,
                                       void* user);
/// Each fragment's place from the back, with no culling. With too little room for them all, none is written.
PARTITA_API PartitaStatus partita_ranks(const PartitaTree* tree, const PartitaView* view, uint32_t* ranks,
                                        size_t capacity, size_t* count);

// Points, rays and bodies (docs/collision.md)

PARTITA_API PartitaStatus partita_locate_leaf(const PartitaTree* tree, PartitaVec3 point, uint32_t* leaf);
/// Asks the collision tree, as sweeps do, if that is of a solid kind; else the tree itself. If neither is, that
/// is PARTITA_BAD_INPUT.
PARTITA_API PartitaStatus partita_is_solid(const PartitaTree* tree, PartitaVec3 point, bool* solid);

enum { PARTITA_MISS, PARTITA_HIT, PARTITA_START_SOLID, PARTITA_INVALID };

typedef struct PartitaRay {
  PartitaVec3 from, to;
} PartitaRay;

typedef struct PartitaHit {
  uint32_t kind;
  uint32_t fragment, face;  ///< PARTITA_NONE unless the kind is PARTITA_HIT.
  bool of_collision_tree;   ///< They are numbered as in `partita_collision_tree`, and that is a tree of its own.
  double fraction;          ///< Of the way that is clear.
  PartitaVec3 normal;       ///< Of length 1 and against the motion, or zero.
  PartitaVec3 point;        ///< Where the ray, or the centre of the body, stops.
  PartitaSpare spare;
} PartitaHit;

/// For rays and sweeps.
typedef struct PartitaRayOptions {
  bool hits_passable;                ///< All doors and windows block too.
  const uint32_t* blocking_objects;  ///< Or only these objects do, such as the `object` of each closed door.
  size_t blocking_object_count;
  /// 1. For a batch of over 2,048 rays; 0 uses every core. The thread pool may allocate, unless this is 1.
  uint32_t threads;
  PartitaReserved reserved;
} PartitaRayOptions;
PARTITA_API PartitaRayOptions partita_default_ray_options(void);

/// The nearest face, from either side.
PARTITA_API PartitaStatus partita_cast_ray(const PartitaTree* tree, const PartitaRay* ray,
                                           const PartitaRayOptions* options, PartitaHit* hit);
/// Whether that would be anything but a miss.
PARTITA_API PartitaStatus partita_is_blocked(const PartitaTree* tree, const PartitaRay* ray,
                                             const PartitaRayOptions* options, bool* blocked);
/// A ray that is not finite gives PARTITA_BAD_ARGUMENT, and is PARTITA_INVALID or blocked. The rest are answered.
PARTITA_API PartitaStatus partita_cast_rays(const PartitaTree* tree, const PartitaRay* rays, size_t count,
                                            const PartitaRayOptions* options, PartitaHit* hits);
PARTITA_API PartitaStatus partita_find_blocked(const PartitaTree* tree, const PartitaRay* rays, size_t count,
                                               const PartitaRayOptions* options, bool* blocked);

/// A convex shape about its centre, from one of the three functions below.
typedef struct PartitaBody {
  PartitaVec3 half;
  double radius;
  bool is_round;
  PartitaSpare spare;
} PartitaBody;
PARTITA_API PartitaBody partita_box_body(PartitaVec3 half_sizes);
PARTITA_API PartitaBody partita_sphere_body(double radius);
/// `half_axis` runs from the centre to the centre of one end.
PARTITA_API PartitaBody partita_capsule_body(PartitaVec3 half_axis, double radius);

/// The first contact as the body's centre moves along `path`. The fragment and face are of `partita_collision_tree`.
/// A path of no length tells whether the body has room there.
PARTITA_API PartitaStatus partita_sweep(const PartitaTree* tree, const PartitaBody* body, const PartitaRay* path,
                                        const PartitaRayOptions* options, PartitaHit* hit);

typedef struct PartitaSlideOptions {
  PartitaVec3 up;          ///< 0, 1, 0. Zero is for things that fly.
  double step_height;      ///< 0: no steps are climbed.
  double steepest_ground;  ///< 0.8 radians; at most a right angle.
  bool hits_passable;      ///< These three are as for rays.
  const uint32_t* blocking_objects;
  size_t blocking_object_count;
  PartitaReserved reserved;
} PartitaSlideOptions;
PARTITA_API PartitaSlideOptions partita_default_slide_options(void);

typedef struct PartitaSlide {
  uint32_t kind;  ///< PARTITA_HIT if anything was met. After PARTITA_START_SOLID nothing has moved.
  bool on_ground, stepped;
  PartitaVec3 position, velocity;
  PartitaVec3 ground_normal, wall_normal;  ///< Zero if there is none.
  PartitaReserved reserved;
} PartitaSlide;

/// Moves the body by `velocity * seconds`, along walls and up slopes and steps. The caller adds gravity.
PARTITA_API PartitaStatus partita_slide(const PartitaTree* tree, const PartitaBody* body, PartitaVec3 position,
                                        PartitaVec3 velocity, double seconds, const PartitaSlideOptions* options,
                                        PartitaSlide* result);

/// Exactly the fragments of this tree that the body touches. Pass `partita_collision_tree` for those that would stop
/// it.
PARTITA_API PartitaStatus partita_fragments_touching(const PartitaTree* tree, const PartitaBody* body,
                                                     PartitaVec3 center, uint32_t* fragments, size_t capacity,
                                                     size_t* count);
/// The leaves that it touches, and maybe some whose corner is near.
PARTITA_API PartitaStatus partita_leaves_near(const PartitaTree* tree, const PartitaBody* body, PartitaVec3 center,
                                              uint32_t* leaves, size_t capacity, size_t* count);

// Visibility. Every answer errs only towards seeing, and a tree with no visibility sees all.

/// Bits of what may be sensed.
enum { PARTITA_SEEN = 1, PARTITA_HEARD = 2 };

/// From the PVS and the PHS, with every door open.
PARTITA_API PartitaStatus partita_sees(const PartitaTree* tree, PartitaVec3 a, PartitaVec3 b, bool* seen);
PARTITA_API PartitaStatus partita_hears(const PartitaTree* tree, PartitaVec3 a, PartitaVec3 b, bool* heard);
/// Both at once, for leaves that are already known. If the cells are not the leaves, all is sensed.
PARTITA_API PartitaStatus partita_leaf_senses(const PartitaTree* tree, uint32_t leaf, uint32_t other_leaf,
                                              uint8_t* senses);

/// Areas are what doors divide the space into. PARTITA_NONE where the tree cannot tell.
PARTITA_API PartitaStatus partita_locate_area(const PartitaTree* tree, PartitaVec3 point, uint32_t* area);
/// PARTITA_NONE if there is no such door.
PARTITA_API PartitaStatus partita_find_door(const PartitaTree* tree, const char* name, uint32_t* door);

typedef struct PartitaDoorInfo {
  PartitaText name;
  uint32_t object;  ///< The object whose fragments are this door, or PARTITA_NONE.
  PartitaSpare spare;
} PartitaDoorInfo;
PARTITA_API PartitaStatus partita_door(const PartitaTree* tree, uint32_t index, PartitaDoorInfo* door);

/// After `partita_bake`, it is the name of the glTF node that draws the cluster.
PARTITA_API PartitaStatus partita_cluster_name(const PartitaTree* tree, uint32_t index, PartitaText* name);
/// PARTITA_NONE for an input face that is in no cluster.
PARTITA_API PartitaStatus partita_cluster_of_face(const PartitaTree* tree, uint32_t face, uint32_t* cluster);

/// What one eye may see and hear past the open doors. Keep one for each camera or client, and update it each frame.
/// Many threads may ask it at once, but not during an update.
typedef struct PartitaSight PartitaSight;

/// It sees everything until it is updated.
PARTITA_API PartitaStatus partita_sight_create(const PartitaTree* tree, PartitaSight** sight);
PARTITA_API void partita_sight_destroy(PartitaSight* sight);
/// The view is copied, with its frustum. After a failure the sight is as it was.
PARTITA_API PartitaStatus partita_sight_update(PartitaSight* sight, const PartitaView* view,
                                               const uint32_t* closed_doors, size_t closed_door_count);

/// For each entity, which of the `wanted` bits hold. A point is a box of no size. A box that is not finite, or is
/// inside out, gives PARTITA_BAD_ARGUMENT and gets all of those bits. The rest are answered.
PARTITA_API PartitaStatus partita_sight_filter(const PartitaSight* sight, const PartitaBox* entities, size_t count,
                                               uint8_t wanted, uint8_t* senses);

/// As `partita_order` and `partita_walk`, less what cannot be seen.
PARTITA_API PartitaStatus partita_sight_order(const PartitaSight* sight, uint32_t* fragments, size_t capacity,
                                              size_t* count);
PARTITA_API PartitaStatus partita_sight_walk(const PartitaSight* sight, PartitaVisitor visit, void* user);
/// The empty leaves that may be seen, in drawing order. With cells from occluders, only the frustum rules any out.
PARTITA_API PartitaStatus partita_sight_leaves(const PartitaSight* sight, uint32_t* leaves, size_t capacity,
                                               size_t* count);
/// The clusters that may be seen, in rising order. Culling them by the view's own frustum is left to the caller.
PARTITA_API PartitaStatus partita_sight_clusters(const PartitaSight* sight, uint32_t* clusters, size_t capacity,
                                                 size_t* count);

typedef struct PartitaAreaSight {
  bool is_reached;  ///< Open doors lead there.
  bool is_seen;     ///< They are also in view.
  /// Planes through the eye, round those doors. Any that is not needed is zero.
  PartitaPlane frustum[4];
} PartitaAreaSight;
PARTITA_API PartitaStatus partita_sight_area(const PartitaSight* sight, uint32_t area, PartitaAreaSight* result);

// Booleans (docs/csg.md). Solids and outlines never change. Each call that gives one sets it to null on failure.

typedef struct PartitaSolid PartitaSolid;
typedef struct PartitaOutlines PartitaOutlines;

/// Both take null too. What was made from it stays good.
PARTITA_API void partita_solid_destroy(PartitaSolid* solid);
PARTITA_API void partita_outlines_destroy(PartitaOutlines* outlines);

/// Closed 2D loops. One that is counter-clockwise adds, and a clockwise one makes a hole.
typedef struct PartitaLoops {
  const double* points;  ///< x and y for each loop's corners in turn.
  const uint32_t* loop_sizes;
  size_t loop_count;
} PartitaLoops;

/// Both clean the mesh. One that is open or inside out is PARTITA_BAD_INPUT.
PARTITA_API PartitaStatus partita_solid_from_mesh(const PartitaMesh* mesh, const PartitaContext* context,
                                                  PartitaSolid** result);
PARTITA_API PartitaStatus partita_solid_from_file(const char* path, const PartitaContext* context,
                                                  PartitaSolid** result);
PARTITA_API PartitaStatus partita_solid_box(PartitaVec3 min, PartitaVec3 max, PartitaSolid** result);
/// About the origin, with 3 to 8,192 `segments` round its equator.
PARTITA_API PartitaStatus partita_solid_sphere(double radius, uint32_t segments, PartitaSolid** result);
/// These two run from z = 0 up.
PARTITA_API PartitaStatus partita_solid_cylinder(double radius, double height, uint32_t segments,
                                                 PartitaSolid** result);
PARTITA_API PartitaStatus partita_solid_extrusion(const PartitaLoops* loops, double height, PartitaSolid** result);

/// A difference takes all the other operands from the first.
enum { PARTITA_UNION, PARTITA_DIFFERENCE, PARTITA_INTERSECTION };

typedef struct PartitaCsgOptions {
  bool triangles;     ///< Otherwise faces are convex polygons.
  bool merges_faces;  ///< True. If false, each face lies within the one that it came from.
  PartitaReserved reserved;
} PartitaCsgOptions;
PARTITA_API PartitaCsgOptions partita_default_csg_options(void);

/// One or more solids, in one pass. None of them is changed.
PARTITA_API PartitaStatus partita_solid_combine(uint32_t operation, PartitaSolid* const* solids, size_t count,
                                                const PartitaCsgOptions* options, const PartitaContext* context,
                                                PartitaSolid** result);
PARTITA_API PartitaStatus partita_solid_complement(const PartitaSolid* solid, PartitaSolid** result);

/// Takes a point p to x * p.x + y * p.y + z * p.z + shift. It may mirror, but not flatten.
typedef struct PartitaTransform {
  PartitaVec3 x, y, z, shift;
} PartitaTransform;
PARTITA_API PartitaStatus partita_solid_transform(const PartitaSolid* solid, const PartitaTransform* transform,
                                                  PartitaSolid** result);

typedef struct PartitaSolidInfo {
  bool is_bounded;
  double volume, area;  ///< The volume is infinite if it is unbounded.
  PartitaBox box;       ///< Round its surface; min is above max if it has none.
  /// Two for each face: the operand and the face of it that it came from, in the last Boolean. Null if there was none.
  const uint32_t* sources;
  PartitaReserved reserved;
} PartitaSolidInfo;
/// The pointers that these two give are good until the solid is destroyed.
PARTITA_API PartitaStatus partita_solid_info(const PartitaSolid* solid, PartitaSolidInfo* info);
/// Its surface, with `positions_as_doubles`, `indices` and `face_sizes`. Faces share vertices unless it has normals,
/// texture coordinates or colours.
PARTITA_API PartitaStatus partita_solid_mesh(const PartitaSolid* solid, PartitaMesh* mesh);
/// To .obj, .ply, .stl or .glb, still closed after rounding. An unbounded solid is PARTITA_BAD_INPUT.
PARTITA_API PartitaStatus partita_solid_save(const PartitaSolid* solid, const char* path,
                                             const PartitaContext* context);

/// Where a plane cuts a bounded solid. The axes `x` and `y` must be at right angles, and of length 1.
PARTITA_API PartitaStatus partita_solid_section(const PartitaSolid* solid, PartitaVec3 origin, PartitaVec3 x,
                                                PartitaVec3 y, PartitaOutlines** result);
PARTITA_API PartitaStatus partita_loops_combine(uint32_t operation, const PartitaLoops* operands, size_t count,
                                                PartitaOutlines** result);
/// They never cross, and are good until the outlines are destroyed.
PARTITA_API PartitaStatus partita_outlines_loops(const PartitaOutlines* outlines, PartitaLoops* loops);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming)

#endif
