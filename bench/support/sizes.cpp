#include "support/sizes.h"

#include <fmt/format.h>

#include <fstream>
#include <numbers>

#include "partita/mesh_files.h"
#include "support/process.h"
#include "support/shapes.h"

namespace partita::bench {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

Mesh trefoil(std::uint32_t along, std::uint32_t round, double shift) {
  const auto middle = [](double u) {
    return Vec3{(2 + std::cos(3 * u)) * std::cos(2 * u), (2 + std::cos(3 * u)) * std::sin(2 * u), std::sin(3 * u)};
  };
  return test::tube(along, round, [&](double u, double v) {
    const Vec3 ahead = normalized(middle(u + 1e-4) - middle(u));
    const Vec3 aside = normalized(cross(ahead, Vec3{0, 0, 1}));
    const double radius = 0.4 + 0.04 * std::sin(17 * u) * std::cos(5 * v);
    return middle(u) + (aside * std::cos(v) + cross(aside, ahead) * std::sin(v)) * radius + Vec3{shift, shift, shift};
  });
}

/// A cog's outline.
void write_ring(const std::filesystem::path& path, std::uint32_t walls) {
  const auto corner = [&](std::uint32_t i) {
    const double angle = kTurn * (i % walls) / walls;
    const double radius = 100 + 5 * std::sin(angle * walls / 16);
    return fmt::format("{} {}", radius * std::cos(angle), radius * std::sin(angle));
  };
  std::ofstream file(path);
  for (std::uint32_t i = 0; i < walls; ++i) file << corner(i + 1) << ' ' << corner(i) << '\n';
}

}  // namespace

ThreeSizes::ThreeSizes(const std::string& title)
    : table_(title, {fmt::format("{:40}", "job"), "tiny, ms", "usual, ms", "10x, ms", "growth"}) {
  constexpr std::array<std::array<std::uint32_t, 2>, 3> kSteps = {{{24, 4}, {400, 25}, {1265, 79}}};
  for (std::size_t size = 0; size < kSteps.size(); ++size) {
    const auto [along, round] = kSteps[size];
    std::filesystem::create_directory(folder(size));
    Mesh knot = trefoil(along, round, 0);
    write_mesh(folder(size) / "knot.obj", knot);
    write_mesh(folder(size) / "moved.obj", trefoil(along, round, 0.13));
    std::ranges::reverse(knot.corners);
    write_mesh(folder(size) / "cave.obj", knot);
    write_ring(folder(size) / "ring.walls", 16 * (along * round / 80));
    for (const char* name : {"level.map", "level.wad", "level.obj"})
      test::run_program({test::kProgram, "dungeon", "--size", kTiles[size], "-o", folder(size) / name});
  }
}

void ThreeSizes::row(const std::string& name, const std::function<void(std::size_t)>& work) const {
  std::array<double, 3> times{};
  for (std::size_t size = 0; size < times.size(); ++size) times[size] = best_milliseconds([&] { work(size); }, 100);
  row(name, times);
}

void ThreeSizes::row(const std::string& name, const std::array<double, 3>& milliseconds) const {
  const auto [tiny, usual, large] = milliseconds;
  table_.row({name, brief(tiny), brief(usual), brief(large), brief(large / usual)});
}

}  // namespace partita::bench
