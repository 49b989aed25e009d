// Nearly all points are proved plain by an axis that their triangles all face, and go round once. The rest try a better
// axis, and then get an exact test of each two of their triangles.
#include "csg/plain_points.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/item_lists.h"

namespace partita::csg {
namespace {

/// Counts how often the triangles at a point go round an axis.
struct Umbrella {
  /// A step towards the best axis, which is the point of the normals' hull that is nearest to zero (Gilbert 1966).
  void lean_towards(Vec3f normal) {
    const Vec3f step = normal - axis;
    // None goes backwards. A branch for that would be hard to predict.
    const float gain = std::exchange(head_start, 0.0F) - dot(axis, step);
    axis = axis + step * ((gain + std::abs(gain)) / (2 * dot(step, step) + 1e-6F));
  }

  /// Whole numbers make the count exact.
  void start_count() {
    const GridPoint whole = (axis * (4096 / (length(axis) + 1e-9F))).as<std::int32_t>();
    const std::int32_t leans = std::abs(whole.x) > std::abs(whole.z) ? 1 : 0;
    axis = whole.as<float>();
    across = GridPoint{-whole.y, whole.x, 0} * leans + GridPoint{0, -whole.z, whole.y} * (1 - leans);
  }

  /// The triangle's other corners are from the point.
  void count(Vec3f normal, GridVector next, GridVector last) {
    const auto is_past = [&](GridVector corner) {
      return static_cast<std::uint32_t>(dot(across.as<std::int64_t>(), corner) > 0);
    };
    rounds += (is_past(last) & ~is_past(next)) + 2 * static_cast<std::uint32_t>(!(dot(axis, normal) > 0.01F));
  }

  Vec3f axis;
  /// It takes the first step all the way.
  float head_start = 1;
  GridPoint across{};
  /// 0 if each edge there has a partner in its own operand.
  std::uint32_t imbalance = 0;
  std::uint32_t rounds = 0;
};

/// The corner of a triangle, from its tip.
struct Wedge {
  GridVector next;
  GridVector last;
  GridVector normal;

  /// For a ray in its plane.
  [[nodiscard]] bool holds(GridVector ray) const {
    return wide_dot(cross(next, ray), normal) >= 0 && wide_dot(cross(ray, last), normal) >= 0;
  }
};

Wedge wedge_at(const Soup& soup, std::size_t triangle, std::size_t corner) {
  const auto at = [&](std::size_t i) { return soup.points[soup.triangles[triangle][(corner + i) % 3]]; };
  const GridVector next = (at(1) - at(0)).as<std::int64_t>();
  const GridVector last = (at(2) - at(0)).as<std::int64_t>();
  return {next, last, cross(next, last)};
}

/// Anywhere but at their tip.
bool wedges_meet(const Wedge& a, const Wedge& b) {
  // The line where their planes meet is a sum of either's two sides, with these signs.
  const int in_b = sign_of(wide_dot(a.normal, b.last));
  const int also_in_b = -sign_of(wide_dot(a.normal, b.next));
  if (in_b * also_in_b < 0) return false;
  if (in_b == 0 && also_in_b == 0) return a.holds(b.next) || a.holds(b.last) || b.holds(a.next);
  const int way = in_b + also_in_b;
  return way * sign_of(wide_dot(b.normal, a.next)) >= 0 && way * sign_of(wide_dot(b.normal, a.last)) <= 0;
}

/// Leaves them in order round the ring, if they are one.
bool is_simple_ring(std::span<Wedge> wedges) {
  for (std::size_t i = 0; i < wedges.size(); ++i) {
    const std::span<Wedge> rest = i + 1 < wedges.size() ? wedges.subspan(i + 1) : wedges.first(1);
    const auto after = std::ranges::find(rest, wedges[i].last, &Wedge::next);
    if (after == rest.end()) return false;
    const bool folds_back =
        wide_dot(wedges[i].normal, after->last) == 0 && wide_dot(wedges[i].normal, after->normal) < 0;
    if (folds_back) return false;
    std::swap(rest[0], *after);
  }
  for (std::size_t i = 2; i < wedges.size(); ++i) {
    for (std::size_t j = i + 1 == wedges.size() ? 1 : 0; j + 1 < i; ++j) {
      if (wedges_meet(wedges[i], wedges[j])) return false;
    }
  }
  return true;
}

bool go_once_round_best_axis(std::span<const Wedge> wedges, std::span<const Vec3f> normals, Vec3f first_try) {
  Umbrella umbrella{.axis = normalized(first_try), .head_start = 0};
  for (int round = 0; round < 8; ++round) {
    const auto facing = [&](Vec3f normal) { return dot(normal, umbrella.axis); };
    const Vec3f worst = *std::ranges::min_element(normals, {}, facing);
    if (facing(worst) > 0x1p-8F) break;
    umbrella.lean_towards(worst);
  }
  umbrella.start_count();
  for (std::size_t i = 0; i < wedges.size(); ++i) umbrella.count(normals[i], wedges[i].next, wedges[i].last);
  return umbrella.rounds == 1;
}

/// Round an axis that has leaned once towards each normal at the point. Fills in `normals`.
std::vector<Umbrella> count_rounds(const Soup& soup, std::span<Vec3f> normals) {
  std::vector<Umbrella> umbrellas(soup.points.size());
  for (std::size_t index = 0; index < soup.triangles.size(); ++index) {
    const Triple points = soup.triangles[index];
    const Vec3f normal = soup.normal_of(index).as<float>();
    const Vec3f unit = normals[index] = normal * (1 / length(normal));
    const std::uint64_t operand = std::uint64_t{soup.operand_of(index)} << 32;
    const auto hash = [&](std::size_t i) { return static_cast<std::uint32_t>(mix_bits(operand | points[i % 3])); };
    for (std::size_t i = 0; i < 3; ++i) {
      umbrellas[points[i]].lean_towards(unit);
      umbrellas[points[i]].imbalance += hash(i + 1) - hash(i + 2);
    }
  }
  for (Umbrella& umbrella : umbrellas) umbrella.start_count();
  for (std::size_t index = 0; index < soup.triangles.size(); ++index) {
    const Triple points = soup.triangles[index];
    const auto at = [&](std::size_t i) { return soup.points[points[i % 3]].as<std::int64_t>(); };
    for (std::size_t i = 0; i < 3; ++i)
      umbrellas[points[i]].count(normals[index], at(i + 1) - at(i), at(i + 2) - at(i));
  }
  return umbrellas;
}

}  // namespace

bool meet_only_at_a_corner(const Soup& soup, std::uint32_t a, std::uint32_t b) {
  for (std::size_t i = 0; i < 9; ++i) {
    if (soup.triangles[a][i / 3] == soup.triangles[b][i % 3])
      return !wedges_meet(wedge_at(soup, a, i / 3), wedge_at(soup, b, i % 3));
  }
  return false;
}

std::vector<std::uint8_t> find_plain_points(const Soup& soup) {
  Buffer<Vec3f> normals(soup.triangles.size());
  const std::vector<Umbrella> umbrellas = count_rounds(soup, normals);
  std::vector<std::uint8_t> is_plain(umbrellas.size());
  std::vector<std::uint32_t> doubtful;
  std::vector<std::uint32_t> places(umbrellas.size(), kNone);
  for (std::uint32_t point = 0; point < umbrellas.size(); ++point) {
    if (umbrellas[point].imbalance != 0 || umbrellas[point].rounds == 0) continue;
    is_plain[point] = 1;
    if (umbrellas[point].rounds == 1) continue;
    places[point] = static_cast<std::uint32_t>(doubtful.size());
    doubtful.push_back(point);
  }
  if (doubtful.empty()) return is_plain;

  const auto place_of = [&](std::uint32_t corner) { return places[soup.triangles[corner / 3][corner % 3]]; };
  Buffer<std::uint32_t> corners(3 * soup.triangles.size());
  std::size_t count = 0;
  for (std::uint32_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
    for (std::uint32_t i = 0; i < 3; ++i) {
      corners[count] = 3 * triangle + i;
      count += places[soup.triangles[triangle][i]] != kNone ? 1 : 0;
    }
  }
  const ItemLists corners_at(count, doubtful.size(), [&](std::size_t i) { return place_of(corners[i]); });
  std::vector<Wedge> wedges;
  std::vector<Vec3f> own_normals;
  for (std::size_t place = 0; place < doubtful.size(); ++place) {
    const std::span<const std::uint32_t> own = corners_at[place];
    wedges.clear();
    own_normals.clear();
    for (const std::uint32_t i : own) {
      wedges.push_back(wedge_at(soup, corners[i] / 3, corners[i] % 3));
      own_normals.push_back(normals[corners[i] / 3]);
    }
    const bool is_one_operand = soup.operand_of(corners[own.front()] / 3) == soup.operand_of(corners[own.back()] / 3);
    const bool is_sheet =
        go_once_round_best_axis(wedges, own_normals, umbrellas[doubtful[place]].axis) || is_simple_ring(wedges);
    is_plain[doubtful[place]] = is_one_operand && is_sheet ? 1 : 0;
  }
  return is_plain;
}

}  // namespace partita::csg
