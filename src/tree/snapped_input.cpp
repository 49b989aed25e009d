#include "tree/snapped_input.h"

#include <fmt/format.h>

#include <unordered_map>

#include "base/parallel.h"
#include "base/per_thread.h"
#include "geom/mesh_box.h"
#include "partita/build.h"
#include "partita/error.h"
#include "tree/passable.h"

namespace partita {
namespace {

constexpr std::size_t kFacesPerTask = 8192;

PolygonPart make_part(Arena& arena, std::size_t face, const FacePiece& piece) {
  const auto* support = new (arena.allocate(sizeof(GridPlane))) GridPlane(piece.plane);
  return PolygonPart(
      Polygon::from_points(arena, *support, static_cast<std::uint32_t>(face), piece.points, piece.corners));
}

/// Two sides back to back divide space as any face does, but enclose none of it.
void add_parts(Arena& arena, std::size_t face, const FacePiece& piece, bool both_sides,
               std::vector<PolygonPart>& parts) {
  parts.push_back(make_part(arena, face, piece));
  if (!both_sides) return;
  const std::vector<GridPoint> points(piece.points.rbegin(), piece.points.rend());
  const std::vector<std::uint32_t> corners(piece.corners.rbegin(), piece.corners.rend());
  parts.push_back(make_part(arena, face, {{-piece.plane.offset, -piece.plane.normal}, points, corners}));
}

/// a to z, then aa: digits would be mistaken for the numbers of pieces, or of the drawing order.
std::string letters_for(std::size_t number) {
  std::string letters;
  for (; number > 0; number = (number - 1) / 26)
    letters.insert(letters.begin(), static_cast<char>('a' + (number - 1) % 26));
  return is_door_name(letters) ? '_' + letters : letters;
}

}  // namespace

SnappedInput snap_faces(const Mesh& mesh, WholeFaces whole, const std::vector<bool>& passable) {
  SnappedInput input{Grid(box_of(mesh))};
  struct Block {
    std::vector<PolygonPart> parts;
    std::uint32_t dropped_faces = 0;
  };
  std::vector<Block> blocks(block_count(mesh.face_count(), kFacesPerTask));
  tbb::enumerable_thread_specific<Arena> arenas;
  parallel_blocks(mesh.face_count(), kFacesPerTask, [&](std::size_t begin, std::size_t end) {
    Arena& arena = arenas.local();
    FaceSplitter splitter(mesh, input.grid, whole);
    Block block;
    block.parts.reserve(end - begin);
    for (std::size_t face = begin; face < end; ++face) {
      const std::size_t before = block.parts.size();
      const bool both_sides = is_passable(mesh, passable, face);
      splitter.split(face, [&](const FacePiece& piece) { add_parts(arena, face, piece, both_sides, block.parts); });
      if (block.parts.size() == before) ++block.dropped_faces;
    }
    blocks[begin / kFacesPerTask] = std::move(block);
  });

  input.parts.reserve(mesh.face_count());
  for (const Block& block : blocks) {
    input.parts.insert(input.parts.end(), block.parts.begin(), block.parts.end());
    input.dropped_faces += block.dropped_faces;
  }
  for (Arena& arena : arenas) input.storage.push_back(std::move(arena));
  return input;
}

Mesh walls_as_mesh(std::span<const Wall> walls) {
  Mesh mesh;
  std::unordered_map<std::string_view, std::uint32_t> objects;
  for (const Wall& wall : walls) {
    const Vec3 start{wall.start.x, wall.start.y, 0};
    const Vec3 end{wall.end.x, wall.end.y, 0};
    const std::size_t number = mesh.face_count() + 1;
    if (!is_finite(start) || !is_finite(end)) throw Error({}, fmt::format("wall {}", number), "a number is not finite");
    mesh.add_face({start, end});

    const auto fresh = static_cast<std::uint32_t>(mesh.objects.size());
    mesh.face_objects.push_back(wall.name.empty() ? fresh : objects.try_emplace(wall.name, fresh).first->second);
    if (mesh.face_objects.back() == fresh) mesh.objects.push_back(wall.name.empty() ? letters_for(number) : wall.name);
  }
  return mesh;
}

SnappedInput snap_walls(const Mesh& walls, const std::vector<bool>& passable) {
  SnappedInput input{.grid = Grid(box_of(walls)), .dimensions = 2};
  Arena& arena = input.storage.emplace_back();
  for (std::size_t wall = 0; wall < walls.face_count(); ++wall) {
    const std::span<const std::uint32_t> ends = walls.face(wall);
    const std::array points = {input.grid.snap(walls.positions[ends[0]]), input.grid.snap(walls.positions[ends[1]])};
    if (points[0] == points[1]) {
      throw Error({}, fmt::format("wall {}", wall + 1), "it has no length, or under a hundred-millionth of the map's");
    }
    const GridVector left{points[0].y - points[1].y, points[1].x - points[0].x, 0};
    add_parts(arena, wall, {PlaneEquation::through(points[0], left), points, ends}, is_passable(walls, passable, wall),
              input.parts);
  }
  return input;
}

}  // namespace partita
