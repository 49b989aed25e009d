#include "csg/plain_points.h"

#include "base/buffer.h"
#include "base/hash.h"

namespace partita::csg {
namespace {

/// The triangles round a point.
struct Umbrella {
  Vec3f axis;
  /// The normal that is farthest from it.
  Vec3f worst;
  /// 0 if each edge there has a partner.
  std::uint32_t imbalance = 0;
  std::uint32_t rounds = 0;

  [[nodiscard]] bool is_plain() const { return imbalance == 0 && rounds == 1; }

  /// Whole numbers make the count exact.
  void start_count() {
    axis = (axis * (4096 / (length(axis) + 1e-9F))).as<std::int32_t>().as<float>();
    rounds = 0;
  }

  /// The triangle's other corners are from the point.
  void count(Vec3f normal, GridPoint next, GridPoint last) {
    const GridVector whole = axis.as<std::int64_t>();
    const GridVector spoke =
        std::abs(whole.x) > std::abs(whole.z) ? GridVector{-whole.y, whole.x, 0} : GridVector{0, -whole.z, whole.y};
    const auto is_past = [&](GridPoint corner) {
      return static_cast<std::uint32_t>(dot(spoke, corner.as<std::int64_t>()) > 0);
    };
    rounds += (is_past(last) & ~is_past(next)) + (dot(axis, normal) > 0.01F ? 0 : 2);
  }
};

/// The mean normal will not do at the tip of a fan. The best axis is the point of the normals' hull that is nearest to
/// zero, and each round steps towards that (Gilbert 1966). `corners` are three to a triangle.
void improve_axes(const Soup& soup, std::span<const Vec3f> normals, std::span<const std::uint32_t> corners,
                  std::span<Umbrella> umbrellas) {
  const auto umbrella_at = [&](std::uint32_t corner) -> Umbrella& {
    return umbrellas[soup.triangles[corner / 3][corner % 3]];
  };
  for (const std::uint32_t corner : corners) umbrella_at(corner).axis = umbrella_at(corner).worst = normals[corner / 3];
  for (int round = 0; round < 8; ++round) {
    for (const std::uint32_t corner : corners) {
      Umbrella& umbrella = umbrella_at(corner);
      if (dot(normals[corner / 3], umbrella.axis) < dot(umbrella.worst, umbrella.axis))
        umbrella.worst = normals[corner / 3];
    }
    for (const std::uint32_t corner : corners) {
      Umbrella& umbrella = umbrella_at(corner);
      const Vec3f step = umbrella.worst - umbrella.axis;
      umbrella.axis = umbrella.worst =
          umbrella.axis + step * std::clamp(-dot(umbrella.axis, step) / (dot(step, step) + 1e-20F), 0.0F, 1.0F);
    }
  }
  for (const std::uint32_t corner : corners) umbrella_at(corner).start_count();
}

}  // namespace

std::vector<std::uint8_t> find_plain_points(const Soup& soup) {
  std::vector<Umbrella> umbrellas(soup.points.size());
  Buffer<Vec3f> normals(soup.triangles.size());
  for (std::size_t index = 0; index < soup.triangles.size(); ++index) {
    const Vec3f normal = soup.normal_of(index).as<float>();
    normals[index] = normal * (1 / length(normal));
    const Triple& points = soup.triangles[index];
    const std::uint64_t operand = std::uint64_t{soup.operand_of(index)} << 32;
    const auto hash = [&](std::size_t i) { return static_cast<std::uint32_t>(mix_bits(operand | points[i])); };
    const Triple hashes = {hash(0), hash(1), hash(2)};
    for (std::size_t i = 0; i < 3; ++i) {
      Umbrella& umbrella = umbrellas[points[i]];
      umbrella.axis = umbrella.axis + normals[index];
      umbrella.imbalance += hashes[(i + 1) % 3] - hashes[(i + 2) % 3];
    }
  }
  const auto count = [&](std::size_t triangle, std::size_t i) {
    const Triple& points = soup.triangles[triangle];
    const GridPoint own = soup.points[points[i]];
    umbrellas[points[i]].count(normals[triangle], soup.points[points[(i + 1) % 3]] - own,
                               soup.points[points[(i + 2) % 3]] - own);
  };
  for (Umbrella& umbrella : umbrellas) umbrella.start_count();
  for (std::size_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
    for (std::size_t i = 0; i < 3; ++i) count(triangle, i);
  }

  std::vector<std::uint8_t> is_plain(umbrellas.size());
  std::ranges::transform(umbrellas, is_plain.begin(), &Umbrella::is_plain);
  std::vector<std::uint32_t> doubtful;
  for (std::uint32_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
    for (std::uint32_t i = 0; i < 3; ++i) {
      if (is_plain[soup.triangles[triangle][i]] == 0) doubtful.push_back(3 * triangle + i);
    }
  }
  improve_axes(soup, normals, doubtful, umbrellas);
  for (const std::uint32_t corner : doubtful) count(corner / 3, corner % 3);
  std::ranges::transform(umbrellas, is_plain.begin(), &Umbrella::is_plain);
  return is_plain;
}

}  // namespace partita::csg
