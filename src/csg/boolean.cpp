#include "csg/boolean.h"

#include <optional>

#include "base/groups.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "csg/face_cutter.h"
#include "csg/flats.h"
#include "csg/refusals.h"
#include "csg/result_mesh.h"
#include "csg/rounding.h"
#include "csg/seal.h"
#include "csg/sheets.h"
#include "csg/trimming.h"
#include "csg/turned_shells.h"

namespace partita::csg {
namespace {

class Evaluation {
 public:
  Evaluation(std::span<const Operand> operands, const Soup& soup, Windings far_away)
      : operands_(operands),
        soup_(soup),
        far_away_(std::move(far_away)),
        contacts_(soup),
        fates_(soup.triangles.size()),
        is_negative_(fates_.size()) {}

  /// One ray settles each patch of triangles that nothing touches.
  void settle_untouched() {
    Groups patches(soup_.points.size());
    for (std::size_t triangle = 0; triangle < fates_.size(); ++triangle) {
      if (!contacts_.is_untouched(triangle)) continue;
      patches.join(soup_.triangles[triangle][0], soup_.triangles[triangle][1]);
      patches.join(soup_.triangles[triangle][0], soup_.triangles[triangle][2]);
    }
    WindingFinder finder(soup_, contacts_);
    std::vector<std::optional<Fate>> of_patch(soup_.points.size());
    for (std::uint32_t triangle = 0; triangle < fates_.size(); ++triangle) {
      if (!contacts_.is_untouched(triangle)) continue;
      std::optional<Fate>& fate = of_patch[patches.head_of(soup_.triangles[triangle][0])];
      if (!fate) fate = far_away_.fate_after(windings_at(triangle, finder));
      fates_[triangle] = *fate;
    }
  }

  /// Passes on the faces that nothing touches, and sets the triangles of the others aside.
  Faces take_whole_faces(bool wants_triangles) {
    Faces faces;
    faces.reserve(fates_.size(), 3 * fates_.size());
    for (std::uint32_t first = 0, end = 0; first < fates_.size(); first = end) {
      const FaceSource source = soup_.origins[first].source;
      bool is_whole = true;
      for (; end < fates_.size() && soup_.origins[end].source == source; ++end)
        is_whole = is_whole && contacts_.is_untouched(end) && fates_[end] == fates_[first];
      if (!is_whole) {
        for (std::uint32_t triangle = first; triangle < end; ++triangle) cut_.push_back(triangle);
      } else if (fates_[first] != Fate::kDropped &&
                 (wants_triangles || end == first + 1 || !add_polygon(first, end, faces))) {
        for (std::uint32_t triangle = first; triangle < end; ++triangle) {
          for (const std::uint32_t point : soup_.triangles[triangle]) faces.corners.push_back({point, triangle});
          end_whole_face(first, faces);
        }
      }
    }
    return faces;
  }

  [[nodiscard]] std::vector<OutlineEdge> cut_the_rest(const Context& context) {
    constexpr std::size_t kTrianglesAtOnce = 256;
    Progress progress(context, "cutting");
    std::vector<std::vector<OutlineEdge>> blocks(block_count(cut_.size(), kTrianglesAtOnce));
    parallel_blocks(cut_.size(), kTrianglesAtOnce, [&](std::size_t begin, std::size_t end) {
      std::vector<OutlineEdge>& edges = blocks[begin / kTrianglesAtOnce];
      WindingFinder finder(soup_, contacts_);
      FaceCutter cutter(soup_, far_away_);
      for (const std::uint32_t triangle : std::span(cut_).subspan(begin, end - begin))
        cutter.add_outline(corners_from_blunt_end(soup_, triangle), triangle, contacts_.of(triangle),
                           windings_at(triangle, finder), edges);
      progress.advance(1.0 / static_cast<double>(blocks.size()));
    });
    return joined(std::move(blocks));
  }

  /// For each triangle, whether its own operand was found to wind the wrong way in front of it.
  [[nodiscard]] std::span<const std::uint8_t> negatives() const { return is_negative_; }

 private:
  std::span<const Change> windings_at(std::uint32_t triangle, WindingFinder& finder) {
    const std::span<const Change> changes = finder.at_start_of(triangle);
    const std::uint32_t own = soup_.operand_of(triangle);
    std::int32_t winding = operands_[own].is_unbounded ? 1 : 0;
    for (const Change& change : changes) winding += change.operand == own ? change.front : 0;
    is_negative_[triangle] = winding < 0 ? 1 : 0;
    return changes;
  }

  /// Returns false if its triangles do not have all its corners, or it is concave. Readers differ on those.
  bool add_polygon(std::uint32_t first, std::uint32_t end, Faces& faces) const {
    const FaceSource source = soup_.origins[first].source;
    const Mesh& mesh = operands_[source.operand].mesh;
    const std::uint32_t start = mesh.face_starts[source.face];
    if (mesh.face(source.face).size() != end - first + 2) return false;
    std::uint32_t next = first;
    bool is_convex = true;
    const std::size_t place = faces.corners.size();
    faces.corners.resize(place + mesh.face(source.face).size());
    const bool is_halved = soup_.origins[first].corners[1] > start + 1;
    for_each_convex_triangle(end - first + 2, is_halved, [&](const Triple& corners) {
      for (std::size_t i = 0; i < 3; ++i) {
        is_convex = is_convex && soup_.origins[next].corners[i] == start + corners[i];
        // The first triangle that has a corner gives it.
        if (next == first || i == (is_halved ? 1 : 2))
          faces.corners[place + corners[i]] = {soup_.triangles[next][i], next};
      }
      ++next;
    });
    if (!is_convex) {
      faces.corners.resize(place);
      return false;
    }
    end_whole_face(first, faces);
    return true;
  }

  void end_whole_face(std::uint32_t triangle, Faces& faces) const {
    if (fates_[triangle] == Fate::kFlipped)
      std::reverse(faces.corners.begin() + faces.starts.back() + 1, faces.corners.end());
    faces.end_face(fates_[triangle] == Fate::kFlipped);
  }

  std::span<const Operand> operands_;
  const Soup& soup_;
  Windings far_away_;
  Contacts contacts_;
  /// Of the triangles that nothing touches.
  std::vector<Fate> fates_;
  std::vector<std::uint8_t> is_negative_;
  std::vector<std::uint32_t> cut_;
};

struct ExactSurface {
  Faces faces;
  /// Those of them that were cut.
  Faces filled;
  std::vector<Vec3> positions;
};

/// Each stage's memory is given up before the next takes more.
ExactSurface exact_surface(std::span<const Operand> operands, const Soup& soup, const Windings& far_away,
                           const CsgOptions& options, double blur, const Context& context) {
  const bool wants_triangles = options.triangles || options.precision != Precision::kDouble;
  Progress(context, "finding where surfaces meet").advance(0);
  std::optional<Evaluation> evaluation(std::in_place, operands, soup, far_away);
  evaluation->settle_untouched();
  const Faces whole = evaluation->take_whole_faces(wants_triangles);
  const std::vector<OutlineEdge> outlines = evaluation->cut_the_rest(context);
  warn_of_turned_shells(operands, soup, evaluation->negatives(), context);
  evaluation.reset();
  ExactSurface surface{.faces = {}, .filled = {}, .positions = soup.positions};
  surface.filled = Sheets(operands, soup, outlines, whole, options.merges_faces, blur / soup.grid.step())
                       .fill(wants_triangles, surface.positions);
  surface.faces = interleaved(whole, surface.filled);
  return surface;
}

}  // namespace

Boolean evaluate(Operation operation, std::span<const Operand> operands, const CsgOptions& options,
                 const Context& context) {
  if (operands.empty()) throw Error("a Boolean needs at least one operand");
  for (std::size_t operand = 0; operand < operands.size(); ++operand) {
    try {
      validate(operands[operand].mesh);
    } catch (const Error& error) {
      refuse(operands, operand, error.place(), error.cause());
    }
  }
  const std::vector<std::optional<Boolean>> parts = trim_huge(operation, operands, context);
  std::vector<Operand> fitting;
  for (std::size_t i = 0; i < operands.size(); ++i)
    fitting.push_back(parts[i] ? Operand{parts[i]->mesh, operands[i].file} : operands[i]);
  Boolean result = evaluate_on_one_grid(operation, fitting, options, context);
  for (FaceSource& source : result.sources) {
    if (const std::optional<Boolean>& part = parts[source.operand]) source.face = part->sources[source.face].face;
  }
  return result;
}

Boolean evaluate_on_one_grid(Operation operation, std::span<const Operand> operands, const CsgOptions& options,
                             const Context& context) {
  const Windings far_away(operation, operands);
  Soup soup = soup_of(operands);
  seal(operands, soup);
  refuse_inside_out(operands, soup);
  const Rounding rounding(options.precision, soup.positions, context);
  ExactSurface surface = exact_surface(operands, soup, far_away, options, rounding.gap(), context);
  const SliverRules slivers{.soup = soup,
                            // About what snapping and rounding can do to two faces together.
                            .width = 4 * soup.grid.step() + 2 * rounding.gap(),
                            .are_alike = [&](std::uint32_t a, std::uint32_t b) {
                              return look_as_one(operands, soup, a, b, options.merges_faces);
                            }};
  rounding.apply(surface.filled, slivers, surface.positions, surface.faces);
  Boolean result{.mesh = {}, .is_unbounded = far_away.is_solid_in_front()};
  result.mesh = result_mesh(operands, soup, surface.positions, surface.faces, result.sources);
  return result;
}

}  // namespace partita::csg
