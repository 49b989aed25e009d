#include "csg/slivers.h"

#include <deque>
#include <optional>
#include <unordered_map>

#include "base/item_lists.h"

namespace partita::csg {
namespace {

using ThreePoints = std::array<Vec3, 3>;

/// As long as twice its area.
Vec3 normal_through(const ThreePoints& at) { return cross(at[1] - at[0], at[2] - at[0]); }

bool is_sliver(const ThreePoints& at, double width) {
  const auto square = [](Vec3 vector) { return dot(vector, vector); };
  return square(normal_through(at)) <=
         width * width * std::max({square(at[1] - at[0]), square(at[2] - at[1]), square(at[0] - at[2])});
}

class SliverCloser {
 public:
  SliverCloser(const Faces& faces, std::span<const Vec3> positions, const SliverRules& rules,
               std::span<const std::uint8_t> movable)
      : faces_(faces),
        positions_(positions),
        rules_(rules),
        movable_(movable),
        has_changed_(faces.size()),
        is_waiting_(positions.size()) {
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
      const std::span<const Faces::Corner> corners = faces[face];
      if (std::ranges::none_of(corners, [&](Faces::Corner corner) { return movable[corner.point] != 0; })) continue;
      for (std::size_t i = 2; i < corners.size(); ++i) {
        const Piece& piece =
            pieces_.emplace_back(Piece{{corners[0], corners[i - 1], corners[i]}, face, faces.is_flipped(face)});
        if (!is_sliver(points_of(piece), rules.width)) continue;
        for (const Faces::Corner corner : piece.corners) wake(corner.point);
      }
    }
    first_pieces_ = ItemLists(
        3 * pieces_.size(), positions.size(), [&](std::size_t i) { return pieces_[i / 3].corners[i % 3].point; },
        [](std::size_t i) { return static_cast<std::uint32_t>(i / 3); });
  }

  /// Each move takes a point away, so this ends.
  void close() {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const std::uint32_t point = waiting_.front();
      is_waiting_[point] = false;
      gather_round(point);
      if (const std::uint32_t target = target_for(point); target != kNone) move(point, target);
    }
  }

  /// Nothing if no face changed.
  std::optional<Faces> result(std::span<std::uint8_t> marks) const {
    Faces faces;
    std::size_t next = 0;
    for (const Piece& piece : pieces_) {
      if (!has_changed_[piece.face]) continue;
      if (next < piece.face) faces.add(faces_, next, piece.face);
      next = piece.face + 1;
      for (const Faces::Corner corner : piece.corners) marks[corner.point] = 1;
      if (!piece.is_gone) faces.add(piece.corners, piece.is_flipped);
    }
    if (next == 0) return std::nullopt;
    faces.add(faces_, next, faces_.size());
    return faces;
  }

 private:
  /// A triangle of a face.
  struct Piece {
    std::array<Faces::Corner, 3> corners;
    std::uint32_t face;
    bool is_flipped;
    bool is_gone = false;

    /// Or 3.
    [[nodiscard]] std::size_t place_of(std::uint32_t point) const {
      return static_cast<std::size_t>(std::ranges::find(corners, point, &Faces::Corner::point) - corners.begin());
    }
  };

  [[nodiscard]] ThreePoints points_of(const Piece& piece) const {
    const auto [a, b, c] = piece.corners;
    return {positions_[a.point], positions_[b.point], positions_[c.point]};
  }

  void wake(std::uint32_t point) {
    if (movable_[point] == 0 || is_waiting_[point]) return;
    is_waiting_[point] = true;
    waiting_.push_back(point);
  }

  void gather_round(std::uint32_t point) {
    round_.assign(first_pieces_[point].begin(), first_pieces_[point].end());
    if (const auto gained = gained_pieces_.find(point); gained != gained_pieces_.end())
      round_.insert(round_.end(), gained->second.begin(), gained->second.end());
    std::erase_if(round_,
                  [&](std::uint32_t piece) { return pieces_[piece].is_gone || pieces_[piece].place_of(point) == 3; });
  }

  /// The nearest neighbour that will do, or kNone.
  std::uint32_t target_for(std::uint32_t point) {
    constexpr std::size_t kMostTried = 16;
    bool may_move = point >= rules_.soup.positions.size();
    neighbours_.clear();
    for (const std::uint32_t piece : round_) {
      may_move = may_move || is_sliver(points_of(pieces_[piece]), rules_.width);
      const std::uint32_t next = pieces_[piece].corners[(pieces_[piece].place_of(point) + 1) % 3].point;
      neighbours_.emplace_back(length(positions_[next] - positions_[point]), next);
    }
    if (!may_move) return kNone;
    std::ranges::sort(neighbours_);
    for (const auto& [distance, target] : std::span(neighbours_).first(std::min(kMostTried, neighbours_.size()))) {
      if (target == point || !keeps_shape(point, target)) continue;
      return distance <= rules_.width || gather_sheets() ? target : kNone;
    }
    return kNone;
  }

  /// Each face must sweep next to no volume. A fold or a fin would sweep none either, but adds area.
  [[nodiscard]] bool keeps_shape(std::uint32_t point, std::uint32_t target) const {
    const Vec3 motion = positions_[target] - positions_[point];
    double growth = 0;
    for (const std::uint32_t piece : round_) {
      ThreePoints at = points_of(pieces_[piece]);
      const Vec3 before = normal_through(at);
      const int axis = dominant_axis(before);
      // A face square to an axis must stay so, for later cuts to be flush with it.
      const bool is_square = at[0][axis] == at[1][axis] && at[0][axis] == at[2][axis] && !is_sliver(at, rules_.width);
      if (is_square && motion[axis] != 0) return false;
      at[pieces_[piece].place_of(point)] = positions_[target];
      const double old_size = length(before);
      const double new_size = length(normal_through(at));
      if (std::abs(dot(before, motion)) > rules_.width * std::max(old_size, new_size)) return false;
      growth += new_size - old_size;
    }
    return growth <= 4 * rules_.width * length(motion);
  }

  /// Those of the wide pieces round a point that face one way.
  struct Sheet {
    Vec3 normal;
    /// The largest of the soup that they come from, whose texture is the surest to carry on.
    std::uint32_t triangle;
    bool is_flipped;
  };

  /// The end if there is none.
  std::vector<Sheet>::iterator sheet_of(const Piece& piece) {
    const Vec3 normal = normalized(normal_through(points_of(piece)));
    return std::ranges::find_if(sheets_, [&](const Sheet& sheet) { return dot(sheet.normal, normal) > 0.999; });
  }

  /// Returns false if two faces there that look different would trade ground.
  bool gather_sheets() {
    const auto size_of = [&](std::uint32_t triangle) { return length(rules_.soup.normal_of(triangle).as<double>()); };
    bool are_alike = true;
    sheets_.clear();
    for (const std::uint32_t index : round_) {
      const Piece& piece = pieces_[index];
      if (is_sliver(points_of(piece), rules_.width)) continue;
      const std::uint32_t own =
          std::ranges::max(piece.corners, {}, [&](Faces::Corner corner) { return size_of(corner.triangle); }).triangle;
      const auto sheet = sheet_of(piece);
      if (sheet == sheets_.end()) {
        sheets_.push_back({normalized(normal_through(points_of(piece))), own, piece.is_flipped});
        continue;
      }
      if (size_of(own) > size_of(sheet->triangle)) {
        are_alike = are_alike && rules_.are_alike(own, sheet->triangle);
        *sheet = {sheet->normal, own, piece.is_flipped};
      } else {
        are_alike = are_alike && rules_.are_alike(sheet->triangle, own);
      }
    }
    return are_alike;
  }

  void move(std::uint32_t point, std::uint32_t target) {
    const bool goes_far = length(positions_[target] - positions_[point]) > rules_.width;
    for (const std::uint32_t index : round_) {
      Piece& piece = pieces_[index];
      if (piece.place_of(point) == 3) continue;
      has_changed_[piece.face] = true;
      for (const Faces::Corner corner : piece.corners) wake(corner.point);
      piece.is_gone = piece.place_of(target) < 3;
      if (piece.is_gone) continue;
      const bool was_sliver = is_sliver(points_of(piece), rules_.width);
      Faces::Corner& moved = piece.corners[piece.place_of(point)];
      moved.point = target;
      gained_pieces_[target].push_back(index);
      const auto sheet = goes_far ? sheet_of(piece) : sheets_.end();
      if (sheet == sheets_.end()) continue;
      // A sliver that grows takes on the look of the faces whose place it takes.
      for (Faces::Corner& corner : piece.corners) {
        if (was_sliver || &corner == &moved || piece.is_flipped != sheet->is_flipped) corner.triangle = sheet->triangle;
      }
      piece.is_flipped = sheet->is_flipped;
    }
  }

  const Faces& faces_;
  std::span<const Vec3> positions_;
  const SliverRules& rules_;
  std::span<const std::uint8_t> movable_;
  std::vector<Piece> pieces_;
  std::vector<bool> has_changed_;
  /// For each point.
  ItemLists first_pieces_;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> gained_pieces_;
  /// The pieces at the point in hand.
  std::vector<std::uint32_t> round_;
  std::vector<Sheet> sheets_;
  std::vector<bool> is_waiting_;
  std::deque<std::uint32_t> waiting_;
  std::vector<std::pair<double, std::uint32_t>> neighbours_;
};

}  // namespace

bool has_sliver(const Faces& faces, std::span<const Vec3> positions, double width) {
  for (std::size_t index = 0; index < faces.size(); ++index) {
    const std::span<const Faces::Corner> face = faces[index];
    for (std::size_t i = 2; i < face.size(); ++i) {
      if (is_sliver({positions[face[0].point], positions[face[i - 1].point], positions[face[i].point]}, width))
        return true;
    }
  }
  return false;
}

void close_slivers(Faces& faces, std::span<const Vec3> positions, const SliverRules& rules,
                   std::span<const std::uint8_t> movable, std::span<std::uint8_t> marks) {
  SliverCloser closer(faces, positions, rules, movable);
  closer.close();
  if (std::optional<Faces> closed = closer.result(marks)) faces = std::move(*closed);
}

}  // namespace partita::csg
