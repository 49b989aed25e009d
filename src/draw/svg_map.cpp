#include "draw/svg_map.h"

#include "partita/draw.h"
#include "partita/error.h"
#include "partita/runtime/walk.h"

namespace partita {
namespace draw {
namespace {

// In pixels.
constexpr std::uint32_t kMinSide = 64;
constexpr double kTickLength = 8;
constexpr double kShortestTickedWall = 10;
constexpr double kShortestLabelledWall = 22;
constexpr double kSmallestLabelledRegion = 2500;

/// The parts of a drawing that labels must keep off.
class Clearance {
 public:
  explicit Clearance(Vec2 size) : size_(size), columns_(cell(size.x) + 1), taken_(columns_ * (cell(size.y) + 1)) {}

  /// Takes a box if it is free and within the drawing.
  bool claim(Vec2 middle, Vec2 size) {
    const Vec2 low = middle - size * 0.5;
    const Vec2 high = middle + size * 0.5;
    if (!holds(low) || !holds(high)) return false;
    for (const bool taking : {false, true}) {
      for (std::size_t y = cell(low.y); y <= cell(high.y); ++y) {
        for (std::size_t x = cell(low.x); x <= cell(high.x); ++x) {
          if (!taking && taken_[y * columns_ + x]) return false;
          taken_[y * columns_ + x] = taking;
        }
      }
    }
    return true;
  }

  /// The ends are within the drawing.
  void take_line(Vec2 start, Vec2 end) {
    const std::size_t steps = cell(length(end - start)) + 1;
    for (std::size_t i = 0; i <= steps; ++i) {
      const Vec2 point = start + (end - start) * (static_cast<double>(i) / static_cast<double>(steps));
      if (holds(point)) taken_[cell(point.y) * columns_ + cell(point.x)] = true;
    }
  }

 private:
  static std::size_t cell(double pixels) { return static_cast<std::size_t>(pixels / 2); }
  [[nodiscard]] bool holds(Vec2 p) const { return p.x >= 0 && p.y >= 0 && p.x <= size_.x && p.y <= size_.y; }

  Vec2 size_;
  std::size_t columns_;
  std::vector<bool> taken_;
};

Rectangle area_to_show(const TreeView& tree, const MapOptions& options) {
  if (options.area) return *options.area;
  Box box;
  if (!tree.info.box.empty()) box = {tree.to_world(tree.info.box.min), tree.to_world(tree.info.box.max)};
  if (options.eye) box.add(Vec3{options.eye->x, options.eye->y, 0});
  if (box.empty()) box.add(Vec3{});
  const double longest = std::max(box.size().x, box.size().y);
  const double margin = longest > 0 ? longest / 10 : std::max(1.0, length(box.min));
  return {{box.min.x - margin, box.min.y - margin}, {box.max.x + margin, box.max.y + margin}};
}

void check(const TreeView& tree, const MapOptions& options, const Rectangle& area) {
  if (tree.info.dimensions != 2) throw Error("only a 2D tree has a map; draw a 3D one as a picture or a diagram");
  if (std::min(options.width, options.height) < kMinSide || std::max(options.width, options.height) > kMaxPictureSide) {
    throw Error(fmt::format("cannot draw a map of {}x{} pixels; each side must be from {} to {}", options.width,
                            options.height, kMinSide, kMaxPictureSide));
  }
  if (options.eye && !is_finite(Vec3{options.eye->x, options.eye->y, 0})) throw Error("the eye must be finite");
  const auto is_extent = [](double size) { return size > 0 && std::isnormal(size); };
  if (!is_extent(area.max.x - area.min.x) || !is_extent(area.max.y - area.min.y)) {
    throw Error("the map's area must have a finite width and height above 0");
  }
}

class MapPainter {
 public:
  MapPainter(const TreeView& tree, const MapOptions& options, const Rectangle& area)
      : tree_(tree),
        eye_(options.eye),
        area_(area),
        scale_(std::min(options.width / (area.max.x - area.min.x), options.height / (area.max.y - area.min.y))),
        drawing_{(area.max - area.min) * scale_},
        clearance_(drawing_.size),
        shapes_(map_shapes(tree, area)) {
    drawing_.size = {std::max(1.0, drawing_.size.x), std::max(1.0, drawing_.size.y)};
    for (std::uint32_t i = 0; i < tree.fragments.size(); ++i) find_wall(i);
  }

  Drawing paint() && {
    add_regions();
    add_split_lines();
    add_walls();
    if (eye_) add_eye(to_pixels(*eye_));
    add_wall_labels();
    add_region_labels();
    return std::move(drawing_);
  }

 private:
  /// In pixels.
  struct ShownWall {
    std::uint32_t fragment;
    Vec2 start;
    Vec2 end;
    Vec2 front;

    [[nodiscard]] Vec2 at(double share) const { return start + (end - start) * share; }
    [[nodiscard]] double size() const { return length(end - start); }
  };

  [[nodiscard]] Vec2 to_pixels(Vec2 point) const { return Vec2{point.x - area_.min.x, area_.max.y - point.y} * scale_; }
  /// Lines get finer as they get many.
  [[nodiscard]] double line_weight() const {
    return std::clamp(length(drawing_.size) / 60 / std::sqrt(static_cast<double>(walls_.size()) + 1), 0.25, 1.0);
  }

  void find_wall(std::uint32_t index) {
    const Fragment& fragment = tree_.fragments[index];
    const Vec3 first = tree_.to_world(tree_.vertices_of(fragment).front());
    const Vec3 last = tree_.to_world(tree_.vertices_of(fragment).back());
    const Wall wall{{first.x, first.y}, {last.x, last.y}};
    const std::optional<Segment> line = wall.start == wall.end ? std::nullopt : clip_line(wall, area_);
    if (!line) return;
    const auto along = [&](Vec2 point) { return dot(point - wall.start, wall.end - wall.start); };
    const Vec2 start = along((*line)[0]) > 0 ? (*line)[0] : wall.start;
    const Vec2 end = along((*line)[1]) < along(wall.end) ? (*line)[1] : wall.end;
    const Vec3 normal = tree_.plane(fragment.plane).normal;
    if (along(start) < along(end)) walls_.push_back({index, to_pixels(start), to_pixels(end), {normal.x, -normal.y}});
  }

  void add_line(Vec2 start, Vec2 end) {
    drawing_.add(R"(<path d="M{:.1f} {:.1f} {:.1f} {:.1f}"/>)", start.x, start.y, end.x, end.y);
  }

  void add_regions() {
    drawing_.add(R"(<g class="regions">)");
    for (std::uint32_t leaf = 0; leaf < shapes_.regions.size(); ++leaf) {
      std::string points;
      for (const Vec2& corner : shapes_.regions[leaf]) {
        points += fmt::format(" {:.1f},{:.1f}", to_pixels(corner).x, to_pixels(corner).y);
      }
      if (!points.empty())
        drawing_.add(R"(<polygon fill="{}" points="{}"/>)", leaf_fill(tree_, leaf), points.substr(1));
    }
    drawing_.add("</g>");
  }

  void add_split_lines() {
    drawing_.add(R"(<g class="split-lines" stroke="{}" stroke-width="{:.2f}" stroke-dasharray="5 4">)", kFaintInk,
                 line_weight());
    for (const std::optional<Segment>& line : shapes_.split_lines) {
      if (line) add_line(to_pixels((*line)[0]), to_pixels((*line)[1]));
    }
    drawing_.add("</g>");
  }

  void add_walls() {
    const double weight = line_weight();
    drawing_.add(R"(<g class="walls" stroke="{}" stroke-width="{:.2f}" stroke-linecap="round">)", kInk, weight * 3.5);
    for (const ShownWall& wall : walls_) {
      add_line(wall.start, wall.end);
      clearance_.take_line(wall.start, wall.end);
    }
    drawing_.add("</g>\n<g class=\"ticks\" stroke=\"{}\" stroke-width=\"{:.2f}\">", kInk, weight * 2);
    for (const ShownWall& wall : walls_) {
      if (wall.size() < kShortestTickedWall) continue;
      add_line(wall.at(0.5), wall.at(0.5) + wall.front * (kTickLength * std::sqrt(weight)));
    }
    drawing_.add("</g>");
  }

  void add_eye(Vec2 place) {
    drawing_.add(R"(<circle class="eye" cx="{:.1f}" cy="{:.1f}" r="6" fill="{}" stroke="white" stroke-width="2"/>)",
                 place.x, place.y, kOrange);
    clearance_.claim(place, {14, 14});
    for (const double shift : {19, -19}) {
      if (!clearance_.claim(place + Vec2{0, shift}, {text_width("eye"), kFontSize})) continue;
      drawing_.add_text(place + Vec2{0, shift}, "eye", fmt::format(R"(fill="{}")", kOrange));
      break;
    }
  }

  /// A free place for a label beside a wall: `gap` pixels in front of it, or behind if that is negative.
  std::optional<Vec2> place_beside(const ShownWall& wall, Vec2 size, double gap) {
    const double reach = (std::abs(wall.front.x) * size.x + std::abs(wall.front.y) * size.y) / 2;
    for (const double share : {0.5, 0.25, 0.75}) {
      const Vec2 place = wall.at(share) + wall.front * (gap + std::copysign(reach, gap));
      if (clearance_.claim(place, size)) return place;
    }
    return std::nullopt;
  }

  void add_wall_labels() {
    const std::vector<std::string> names = fragment_names(tree_);
    std::vector<std::uint32_t> ranks(names.size());
    if (eye_) rank_fragments(tree_, {.eye = {eye_->x, eye_->y, 0}}, ranks);
    std::ranges::stable_sort(walls_, std::greater{}, &ShownWall::size);
    for (const ShownWall& wall : walls_) {
      if (wall.size() < kShortestLabelledWall) break;
      const std::string& name = names[wall.fragment];
      if (const auto place = place_beside(wall, {text_width(name), kFontSize}, -6)) {
        drawing_.add_text(*place, name, R"(class="name")");
      }
      if (!eye_) continue;
      const std::string number = std::to_string(ranks[wall.fragment] + 1);
      const Vec2 size{std::max(20.0, text_width(number) + 4), 20};
      if (const auto place = place_beside(wall, size, kTickLength + 2)) {
        drawing_.add(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="20" rx="10" fill="{}"/>)",
                     place->x - size.x / 2, place->y - size.y / 2, size.x, kBlue);
        drawing_.add_text(*place, number, R"(class="order" font-size="12" fill="white")");
      }
    }
  }

  void add_region_labels() {
    for (std::uint32_t leaf = 0; leaf < shapes_.regions.size(); ++leaf) {
      const std::vector<Vec2>& region = shapes_.regions[leaf];
      double area = 0;
      Vec2 moment;
      for (std::size_t i = 2; i < region.size(); ++i) {
        const std::array corners{to_pixels(region[0]), to_pixels(region[i - 1]), to_pixels(region[i])};
        const double part = std::abs(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
        area += part;
        moment = moment + (corners[0] + corners[1] + corners[2]) * (part / 3);
      }
      if (area < kSmallestLabelledRegion) continue;
      const std::string name = fmt::format("L{}", leaf);
      for (const double share : {0.0, 0.4}) {
        const Vec2 place = moment * ((1 - share) / area) + to_pixels(region[0]) * share;
        if (!clearance_.claim(place, {text_width(name), kFontSize})) continue;
        drawing_.add_text(place, name, R"(class="leaf" font-size="12" fill-opacity=".7")");
        break;
      }
    }
  }

  const TreeView& tree_;
  std::optional<Vec2> eye_;
  Rectangle area_;
  double scale_;
  Drawing drawing_;
  Clearance clearance_;
  MapShapes shapes_;
  std::vector<ShownWall> walls_;
};

}  // namespace

Drawing draw_map(const TreeView& tree, const MapOptions& options) {
  const Rectangle area = area_to_show(tree, options);
  check(tree, options, area);
  return MapPainter(tree, options, area).paint();
}

}  // namespace draw

std::string map_svg(const TreeView& tree, const MapOptions& options) {
  return draw::draw_map(tree, options).document();
}

}  // namespace partita
