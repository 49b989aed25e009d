#include "pipelines/quake/drawn_boundary.h"

#include <mutex>
#include <set>

namespace partita::quake {
namespace {

class FaceCarving {
 public:
  FaceCarving(const HullInput& input, const SolidSet& solids)
      : input_(input), solids_(solids), kinds_(input.model.kinds) {}

  void carve(std::uint32_t brush, const Polygon& face, Carver& carver, BoundaryWriter& writer) {
    const BrushKind& kind = kinds_[brush];
    const std::uint32_t look = input_.scene.look_of_face[face.face()];
    if (kind.is_hint ? look == kNone || !input_.is_world() : kind.fill == kNoFill) return;
    const std::uint32_t tag = look == kNone || kind.is_hint ? kNone : FaceTag{look, kind.is_mirrored}.packed();
    const auto subtract_if = [&](auto&& is_wanted) {
      return carver.subtract([&](std::uint32_t other) {
        if (!is_wanted(kinds_[other])) return Cover{};
        Cover cover = cover_of(kind, kinds_[other], other > brush);
        if (kind.seals() && kinds_[other].seals()) cover.gap = input_.scene.scale.hairline;
        return cover;
      });
    };

    // Sky must end where it does, though that is not seen: shots that reach it vanish.
    if (kind.fill == kSolidFill) {
      subtract_if([&](const BrushKind& other) {
        return other.fill == kSolidFill && (other.is_structural || !kind.is_structural);
      });
      note_cracks(brush, carver);
      subtract_if([](const BrushKind& other) { return other.fill == kSkyFill; });
      for (const Carver::Taken& taken : carver.taken()) writer.add(*taken.polygon, kNone, Mark::kDetail);
    } else {
      subtract_if([&](const BrushKind& other) { return other.is_structural || !kind.is_structural; });
    }
    note_cracks(brush, carver);
    carver.drop_if([&](const Polygon& piece) {
      if (input_.interior == nullptr || input_.interior->is_in_front_of(piece)) return false;
      if (kind.fill == kSkyFill) writer.add(piece, kNone, Mark::kDetail);
      return true;
    });

    if (kind.is_structural) {
      // Detail may hide a part of the face, but all of it blocks the view.
      const std::size_t first = writer.parts.size();
      for (const Carver::Piece& piece : carver.pieces()) writer.add(*piece.polygon, tag);
      if (tag == kNone || !subtract_if([](const BrushKind& other) { return !other.is_structural; })) return;
      for (PolygonPart& part : std::span(writer.parts).subspan(first))
        part = PolygonPart(part->with_face(kNone, writer.arena));
    } else if (kind.is_mirrored && tag != kNone) {
      // Where a neighbour keeps its face against this one, that face is the view from inside.
      carver.subtract([&](std::uint32_t other) {
        return Cover{.against = kinds_[other].fill == kind.fill || kinds_[other].fill == kFenceFill};
      });
      for (const Carver::Taken& taken : carver.taken())
        writer.add(*taken.polygon, FaceTag{look, false}.packed(), Mark::kDetail);
    }
    for (const Carver::Piece& piece : carver.pieces()) writer.add(*piece.polygon, tag, Mark::kDetail);
  }

  [[nodiscard]] std::uint32_t crack_count() const { return static_cast<std::uint32_t>(cracks_.size()); }

 private:
  void note_cracks(std::uint32_t brush, const Carver& carver) {
    for (const Carver::Taken& taken : carver.taken()) {
      if (taken.gap == 0) continue;
      std::vector<std::uint32_t> found;
      solids_.find(taken.polygon->center() + taken.polygon->support().unit.normal * (taken.gap / 2), 0, found);
      if (std::ranges::any_of(found, [&](std::uint32_t other) { return kinds_[other].seals(); })) continue;
      const std::lock_guard lock(mutex_);
      cracks_.insert(std::minmax(brush, taken.solid));
    }
  }

  const HullInput& input_;
  const SolidSet& solids_;
  std::span<const BrushKind> kinds_;
  std::mutex mutex_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> cracks_;
};

}  // namespace

DrawnBoundary drawn_boundary(const HullInput& input, const SolidSet& solids) {
  FaceCarving carving(input, solids);
  Boundary boundary = carve_faces(solids, input.scene.scale.slack, input.scene.scale.hairline,
                                  std::bind_front(&FaceCarving::carve, &carving));
  return {std::move(boundary), carving.crack_count()};
}

}  // namespace partita::quake
