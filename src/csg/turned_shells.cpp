#include "csg/turned_shells.h"

#include "base/distinct.h"
#include "base/groups.h"
#include "csg/blur.h"
#include "csg/refusals.h"
#include "partita/error.h"

namespace partita::csg {
namespace {

/// In grid steps. The area is only a bound.
struct ShellMeasures {
  void add(const Soup& soup, std::size_t triangle) {
    const Vec3 normal = soup.normal_of(triangle).as<double>();
    volume += dot(normal, soup.points[soup.triangles[triangle][0]].as<double>()) / 6;
    area += dot(absolute(normal), Vec3{1, 1, 1}) / 2;
  }

  double volume = 0;
  double area = 0;
};

}  // namespace

void refuse_inside_out(std::span<const Operand> operands, const Soup& soup) {
  for_each_operand(soup, [&](std::size_t first, std::size_t end) {
    ShellMeasures all;
    for (std::size_t triangle = first; triangle < end; ++triangle) all.add(soup, triangle);
    const Operand& operand = operands[soup.operand_of(first)];
    if (all.volume < 0 && !operand.is_unbounded && all.volume < -Blur(operand.mesh, soup.grid).skin * all.area)
      refuse(operands, soup.operand_of(first), "", "it is inside out: its faces point inwards, so turn them over");
  });
}

void warn_of_turned_shells(std::span<const Operand> operands, const Soup& soup,
                           std::span<const std::uint8_t> is_negative, const Context& context) {
  if (std::ranges::count(is_negative, 1) == 0) return;
  for_each_operand(soup, [&](std::size_t first, std::size_t end) {
    if (std::ranges::count(is_negative.subspan(first, end - first), 1) == 0) return;
    const auto own =
        find_distinct(3 * (end - first), [&](std::size_t i) { return soup.triangles[first + i / 3][i % 3]; });
    Groups shells(own.values.size());
    for (std::size_t i = 0; i < own.ids.size(); ++i) shells.join(own.ids[i], own.ids[i - i % 3]);
    std::vector<ShellMeasures> measures(own.values.size());
    const auto shell_of = [&](std::size_t i) -> ShellMeasures& {
      return measures[shells.head_of(own.ids[3 * (i - first)])];
    };
    for (std::size_t i = first; i < end; ++i) shell_of(i).add(soup, i);
    const Operand& operand = operands[soup.operand_of(first)];
    const double skin = Blur(operand.mesh, soup.grid).skin;
    for (std::size_t i = first; i < end; ++i) {
      if (is_negative[i] == 0 || shell_of(i).volume >= -skin * shell_of(i).area) continue;
      return context.warn(
          located_message(operand.file, place_near(soup.positions[soup.triangles[i][0]]),
                          "a shell here is inside out, so it adds nothing; if it is meant to, turn its faces over"));
    }
  });
}

}  // namespace partita::csg
