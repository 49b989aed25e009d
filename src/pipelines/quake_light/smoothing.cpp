#include "pipelines/quake_light/smoothing.h"

#include <map>

namespace partita::quake {
namespace {

struct Meeting {
  std::size_t surface;
  /// Its area, times the angle of its corner there.
  double weight;
};

}  // namespace

void smooth_normals(std::span<lighting::Surface> surfaces, std::span<const Smoothing> smoothings) {
  std::map<std::tuple<std::uint32_t, double, double, double>, std::vector<Meeting>> meetings;
  const auto meetings_at = [&](const lighting::Surface& surface, Vec3 at) -> std::vector<Meeting>& {
    return meetings[{surface.group, at.x, at.y, at.z}];
  };
  for (std::size_t index = 0; index < surfaces.size(); ++index) {
    const Corners& corners = surfaces[index].corners;
    for (std::size_t i = 0; i < corners.size() && smoothings[index].ridge > 0; ++i) {
      const Vec3 back = corners[(i + corners.size() - 1) % corners.size()] - corners[i];
      const Vec3 on = corners[(i + 1) % corners.size()] - corners[i];
      const double angle = std::atan2(length(cross(back, on)), dot(back, on));
      meetings_at(surfaces[index], corners[i]).push_back({index, angle * length(normal_by_area(corners))});
    }
  }
  for (std::size_t index = 0; index < surfaces.size(); ++index) {
    lighting::Surface& own = surfaces[index];
    if (smoothings[index].ridge <= 0) continue;
    for (const Vec3 corner : own.corners) {
      Vec3 sum = own.normal * 1e-9;
      for (const Meeting& meeting : meetings_at(own, corner)) {
        const lighting::Surface& other = surfaces[meeting.surface];
        const auto limit =
            dot(mean_of(other.corners) - corner, own.normal) > 0.1 ? &Smoothing::valley : &Smoothing::ridge;
        const double angle = std::min(smoothings[index].*limit, smoothings[meeting.surface].*limit);
        if (smoothings[index].group == smoothings[meeting.surface].group &&
            dot(own.normal, other.normal) >= std::cos(angle))
          sum = sum + other.normal * meeting.weight;
      }
      own.corner_normals.push_back(normalized(sum));
    }
    if (std::ranges::all_of(own.corner_normals, [&](Vec3 normal) { return dot(normal, own.normal) > 1 - 1e-9; }))
      own.corner_normals.clear();
  }
}

}  // namespace partita::quake
