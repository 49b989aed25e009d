#include "draw/vector/ink.h"

#include <numbers>
#include <optional>

#include "draw/svg_text.h"
#include "draw/vector/heartbeat.h"
#include "draw/vector/ink_order.h"
#include "draw/vector/patches.h"
#include "draw/vector/thicket.h"

namespace partita::draw {
namespace {

// All in pixels. Lines are searched in steps, so that a long slanted one does not find half of the page.
constexpr double kSearchStep = 48;
/// Where inks of different colours meet, lines are sorted by depth in bits of this length.
constexpr double kBitLength = 4;
constexpr double kShortestDash = 0.02;
constexpr int kDiscCorners = 32;
constexpr std::uint32_t kMostLayersOfAThicket = 16;

/// The part of a segment in view space that is on the page, nearer by `lift(depth)`.
template <class Lift>
std::optional<Dash> project_dash(const Viewport& viewport, Vec3 from, Vec3 to, double margin, Lift lift) {
  const auto at_start = viewport.clearances(from, margin);
  const auto at_end = viewport.clearances(to, margin);
  Stretch kept;
  for (int bound = 0; bound < Viewport::kBounds; ++bound) {
    if (!(at_start[bound] >= 0 || at_end[bound] >= 0)) return std::nullopt;
    const double crossing = at_start[bound] / (at_start[bound] - at_end[bound]);
    if (at_start[bound] < 0) kept.begin = std::max(kept.begin, crossing);
    if (at_end[bound] < 0) kept.end = std::min(kept.end, crossing);
  }
  const Vec3 start = from + (to - from) * kept.begin;
  const Vec3 end = kept.end == 1 ? to : from + (to - from) * kept.end;
  const auto nearness = [&](double depth) {
    const double lifted = depth - lift(depth);
    return viewport.nearness_at(viewport.projection().orthographic() ? lifted : std::max(lifted, depth / 2));
  };
  const Dash dash{viewport.projection().to_screen(start), viewport.projection().to_screen(end), nearness(start.z),
                  nearness(end.z)};
  if (kept.empty() || !(length(dash.from) + length(dash.to) < 16 * kMaxPictureSide)) return std::nullopt;
  return dash;
}

class Inker {
 public:
  Inker(const Cover& opaque, const Layers& layers, const Viewport& viewport, bool has_many_colors, Progress& progress)
      : opaque_(opaque),
        layers_(layers),
        translucent_(layers.facets),
        viewport_(viewport),
        heartbeat_(progress),
        has_many_colors_(has_many_colors),
        last_slot_(layers.count) {}

  /// Before any stroke. It keeps each from being compared with all the slivers that it crosses.
  void index_thickets(bool has_opaque_thicket) {
    if (has_opaque_thicket) opaque_thicket_.emplace(opaque_.facets, viewport_);
    // Among many layers nearly every side is a contour.
    if (layers_.count <= kMostLayersOfAThicket && is_thicket(layers_.facets, viewport_))
      translucent_thicket_.emplace(layers_.facets, viewport_, layers_.layer_of);
  }

  void add_edges(std::span<const OutlinedEdge> edges, const FigureOptions& options) {
    if (!take_pen(VectorShape::Kind::kStroke, options.edge_color, options.edge_width, kNone)) return;
    for (const OutlinedEdge& edge : edges) {
      std::optional<Dash> dash = project_dash(viewport_, edge.from, edge.to, options.edge_width + 1,
                                              [&](double depth) { return slack_at(depth); });
      if (dash && viewport_.goes_by_order()) dash->from_nearness = dash->to_nearness = edge.triangle + 0.5;
      if (dash) add_visible(*dash);
    }
  }

  /// A line is as thick in depth as it is wide, so one that lies on a surface is not lost in it.
  void add_line(const Polyline& line, std::uint32_t index) {
    if (!take_pen(VectorShape::Kind::kStroke, line.color, line.width, index)) return;
    for (std::size_t i = 1; i < line.points.size(); ++i) {
      const std::optional<Dash> dash =
          project(line.points[i - 1], line.points[i], line.width + 1, std::max(1.0, line.width) / 2);
      if (dash) add_visible(*dash);
    }
  }

  void add_marker(const Marker& marker, std::uint32_t index) {
    const double radius = marker.diameter / 2;
    const std::optional<Dash> spot = project(marker.position, marker.position, radius + 1, std::max(1.0, radius));
    if (!spot || !take_pen(VectorShape::Kind::kDisc, marker.color, marker.diameter, index)) return;
    static const std::array<Vec2, kDiscCorners> circle = [] {
      std::array<Vec2, kDiscCorners> corners;
      for (int i = 0; i < kDiscCorners; ++i)
        corners[i] = {std::cos(2 * std::numbers::pi * i / kDiscCorners),
                      std::sin(2 * std::numbers::pi * i / kDiscCorners)};
      return corners;
    }();
    std::array<Vec2, kDiscCorners> outline;
    std::ranges::transform(circle, outline.begin(), [&](Vec2 corner) { return spot->from + corner * radius; });
    add_spot(*spot, outline, true);
  }

  void add_label(const Label& label, std::uint32_t index) {
    const std::optional<Dash> spot =
        project(label.position, label.position, kMaxPictureSide, std::max(1.0, label.size / 4));
    if (!spot || label.text.empty() || (!label.on_top && is_hidden(*spot))) return;
    // No font is known, so the box has room for the widest letters.
    const double width = (static_cast<double>(printable_line(label.text).size()) * 1.1 + 0.5) * label.size;
    const Vec2 start = spot->from + label.offset;
    const Vec2 low = start - Vec2{width * static_cast<int>(label.anchor) / 2 + label.size / 4, 1.2 * label.size};
    const Vec2 high = low + Vec2{width + label.size / 2, 1.7 * label.size};
    const PageBox page{{}, Vec2{1.0 * viewport_.projection().width(), 1.0 * viewport_.projection().height()}};
    if (!page.overlaps({low, high}) || !take_pen(VectorShape::Kind::kText, label.color, label.size, index)) return;
    pens_.back().anchor = label.anchor;
    pens_.back().text = index;
    const std::size_t before = marks_.size();
    add_spot(*spot, std::array{low, Vec2{high.x, low.y}, high, Vec2{low.x, high.y}}, !label.on_top);
    if (marks_.size() > before) marks_.back().dash.from = start;
  }

  InkMarks finish() && { return {std::move(pens_), std::move(marks_), std::move(shards_)}; }

 private:
  bool take_pen(VectorShape::Kind kind, Color color, double size, std::uint32_t source) {
    pens_.push_back({.kind = kind, .rgba = srgb_bytes(color), .size = static_cast<float>(size), .source = source});
    return size > 0 && pens_.back().rgba[3] > 0;
  }

  /// A small part of a vast model may be thinner than `kEdgeSlack`, so it is held to a pixel. It still clears the
  /// lift that breaks ties between faces.
  [[nodiscard]] double slack_at(double depth) const {
    const double tied = viewport_.depth_at(viewport_.lifted({0, 0, viewport_.nearness_at(depth)}, 2 * kOnePlane).start);
    return std::min(kEdgeSlack, std::max(viewport_.pixel_size_at(depth), depth - tied));
  }

  [[nodiscard]] std::optional<Dash> project(Vec3 from, Vec3 to, double margin, double lift) const {
    return project_dash(viewport_, viewport_.to_view(from), viewport_.to_view(to), margin,
                        [&](double depth) { return slack_at(depth) + lift * viewport_.pixel_size_at(depth); });
  }

  void find_before(const PageBox& box, const Dash& dash) {
    const double farthest = viewport_.depth_at(std::min(dash.from_nearness, dash.to_nearness));
    opaque_.index.find(viewport_.index_box(box.grown(kHair), -Box::kFar, farthest), found_);
    heartbeat_.step(found_.size());
  }

  bool is_hidden(const Dash& spot) {
    find_before({spot.from, spot.from}, spot);
    return std::ranges::any_of(found_,
                               [&](std::uint32_t i) { return !stretch_under(spot, opaque_.facets, i, kHair).empty(); });
  }

  void note_hidden(const Dash& dash, std::span<const std::uint32_t> facets) {
    for (const std::uint32_t facet : facets) {
      for (const Stretch& stretch : stretches_hidden(dash, opaque_.facets, facet, kHair)) {
        if (!stretch.empty()) hidden_.push_back(stretch);
      }
    }
  }

  void find_hidden(const Dash& dash) {
    hidden_.clear();
    if (opaque_thicket_) {
      const std::span<const std::uint32_t> bordering = opaque_thicket_->bordering(dash);
      heartbeat_.step(bordering.size());
      return note_hidden(dash, bordering);
    }
    const int steps = static_cast<int>(length(dash.to - dash.from) / kSearchStep) + 1;
    for (int step = 0; step < steps; ++step) {
      const Dash part = dash.part(1.0 * step / steps, (step + 1.0) / steps);
      find_before(PageBox::around(std::array{part.from, part.to}), part);
      note_hidden(dash, found_);
    }
  }

  void add_visible(const Dash& dash) {
    find_hidden(dash);
    const auto is_in_thicket = [&](double share) {
      return opaque_thicket_ && !opaque_thicket_->over(dash, share).empty();
    };
    if (hidden_.empty() && !is_in_thicket(0.5)) return add_bits(dash);
    // An outline ends under the one round the face that hides it.
    pens_.back().has_flat_ends = pens_.back().source != kNone;
    if (hidden_.empty()) return;
    std::ranges::sort(hidden_, {}, &Stretch::begin);
    hidden_.push_back({1, 1});
    const double size = length(dash.to - dash.from);
    double reached = 0;
    for (const Stretch& stretch : hidden_) {
      if ((stretch.begin - reached) * size > kShortestDash && !is_in_thicket((reached + stretch.begin) / 2))
        add_bits(dash.part(reached, stretch.begin));
      reached = std::max(reached, stretch.end);
    }
  }

  void add_bits(const Dash& dash) {
    const bool needs_bits = has_many_colors_ || (last_slot_ > 0 && !translucent_thicket_);
    const int bits = needs_bits ? static_cast<int>(length(dash.to - dash.from) / kBitLength) + 1 : 1;
    const double reach = pens_.back().size / 2;
    for (int bit = 0; bit < bits; ++bit) {
      const Dash part = dash.part(1.0 * bit / bits, (bit + 1.0) / bits);
      // An outline gives way to a line that runs along it.
      const double nearness =
          pens_.back().source == kNone ? std::min(part.from_nearness, part.to_nearness) : part.nearness(0.5);
      const PageBox box = PageBox::around(std::array{part.from, part.to}).grown(reach);
      if (translucent_thicket_) {
        add_in_thicket(*translucent_thicket_, part, box, nearness);
      } else {
        add_among_layers(part, box, reach, nearness, last_slot_);
      }
    }
  }

  /// A face that it stands on or before hides none of it, though the face may slope past it towards the eye.
  void add_spot(const Dash& spot, std::span<const Vec2> outline, bool can_be_hidden) {
    const PageBox box = PageBox::around(outline);
    const auto pen = static_cast<std::uint32_t>(pens_.size() - 1);
    if (!can_be_hidden) return marks_.push_back({spot, box, Box::kFar, pen, last_slot_, last_slot_, {}, true});
    find_before(box, spot);
    const double depth = viewport_.depth_at(spot.from_nearness);
    const double well_before = depth - 4 * (box.high.y - box.low.y) * viewport_.pixel_size_at(depth);
    const auto stands_on = [&](const Facets& facets, std::uint32_t i) {
      const Ramp& nearness = facets.list[i].nearness;
      const auto is_close = [&](Vec2 corner) {
        return viewport_.depth_at(nearness.at(corner.x, corner.y)) > well_before;
      };
      return nearness.at(spot.from.x, spot.from.y) <= spot.from_nearness &&
             std::ranges::any_of(facets.outline(i), is_close);
    };
    std::erase_if(found_, [&](std::uint32_t i) { return stands_on(opaque_.facets, i); });
    const auto first = static_cast<std::uint32_t>(shards_.list.size());
    const bool is_whole =
        found_.empty() || trimmer_.trim(outline, {.polygon = kNone, .nearness = {0, 0, spot.from_nearness}},
                                        opaque_.facets, found_, pen, shards_);
    const std::uint32_t count = is_whole ? 0 : static_cast<std::uint32_t>(shards_.list.size()) - first;
    if (!is_whole && count == 0) return;
    std::uint32_t last_allowed = last_slot_;
    translucent_.index.find(viewport_.index_box(box), found_);
    for (const std::uint32_t i : found_) {
      const auto is_nearer = [&](Vec2 place) {
        return layers_.facets.list[i].nearness.at(place.x, place.y) > spot.from_nearness;
      };
      if (!stands_on(layers_.facets, i) &&
          std::ranges::any_of(trimmer_.overlap(outline, layers_.facets.outline(i)), is_nearer))
        last_allowed = std::min(last_allowed, layers_.layer_of[i]);
    }
    const double lift = std::min(kBitLength * viewport_.pixel_size_at(depth), std::abs(depth) / 2);
    add_among_layers(spot, box, length(box.high - box.low), viewport_.nearness_at(depth - lift), last_allowed);
    marks_.back().shards = {first, count};
  }

  /// Cuts a dash wherever it passes under a translucent facet, or comes out.
  void add_among_layers(const Dash& dash, const PageBox& box, double reach, double nearness,
                        std::uint32_t last_allowed) {
    translucent_.index.find(viewport_.index_box(box), found_);
    heartbeat_.step(found_.size());
    over_.clear();
    under_.clear();
    cuts_ = {0, 1};
    for (const std::uint32_t facet : found_) {
      over_.push_back(stretch_under(dash, layers_.facets, facet, kHair));
      under_.push_back(stretch_under(dash, layers_.facets, facet, reach, -1));
      if (!over_.back().empty()) cuts_.insert(cuts_.end(), {over_.back().begin, over_.back().end});
    }
    add_between_cuts(dash, box, nearness, [&](double middle) {
      const auto holds = [&](const Stretch& stretch) { return stretch.begin <= middle && middle < stretch.end; };
      std::uint32_t earliest = 0;
      std::uint32_t latest = last_allowed;
      heartbeat_.step(found_.size());
      for (std::size_t i = 0; i < found_.size(); ++i) {
        if (holds(over_[i])) latest = std::min(latest, layers_.layer_of[found_[i]]);
        if (holds(under_[i])) earliest = std::max(earliest, layers_.layer_of[found_[i]] + 1);
      }
      return std::pair(latest == last_slot_ ? latest : std::min(earliest, latest), latest);
    });
  }

  /// Each piece goes just before the first layer that is over it, so what lies under it need not be found.
  void add_in_thicket(ThicketCover& thicket, const Dash& dash, const PageBox& box, double nearness) {
    cuts_ = {0, 1};
    for (const std::uint32_t facet : thicket.bordering(dash)) {
      if (const Stretch over = stretch_under(dash, layers_.facets, facet, kHair); !over.empty())
        cuts_.insert(cuts_.end(), {over.begin, over.end});
    }
    add_between_cuts(dash, box, nearness, [&](double middle) {
      const std::span<const std::uint32_t> over = thicket.over(dash, middle);
      heartbeat_.step(over.size());
      std::uint32_t slot = last_slot_;
      for (const std::uint32_t facet : over) slot = std::min(slot, layers_.layer_of[facet]);
      return std::pair(slot, slot);
    });
  }

  /// `slots_at(share)` gives the earliest and the latest for the piece whose middle is there.
  template <class SlotsAt>
  void add_between_cuts(const Dash& dash, const PageBox& box, double nearness, SlotsAt slots_at) {
    std::ranges::sort(cuts_);
    const double size = length(dash.to - dash.from);
    double begin = 0;
    for (const double end : cuts_) {
      if (end <= begin || (end < 1 && std::min(end - begin, 1 - end) * size < kShortestDash)) continue;
      const auto [earliest, latest] = slots_at((begin + end) / 2);
      marks_.push_back(
          {dash.part(begin, end), box, nearness, static_cast<std::uint32_t>(pens_.size() - 1), earliest, latest});
      begin = end;
    }
  }

  const Cover& opaque_;
  const Layers& layers_;
  Cover translucent_;
  std::optional<ThicketCover> opaque_thicket_;
  std::optional<ThicketCover> translucent_thicket_;
  const Viewport& viewport_;
  Heartbeat heartbeat_;
  bool has_many_colors_;
  std::uint32_t last_slot_;
  std::vector<VectorShape> pens_;
  std::vector<InkMark> marks_;
  Shards shards_;
  // Scratch.
  Trimmer trimmer_;
  std::vector<std::uint32_t> found_;
  std::vector<Stretch> hidden_;
  std::vector<Stretch> over_;
  std::vector<Stretch> under_;
  std::vector<double> cuts_;
};

}  // namespace

Ink draw_ink(const Figure& figure, std::span<const OutlinedEdge> edges, const Cover& opaque, bool has_opaque_thicket,
             const Layers& layers, const Viewport& viewport, const FigureOptions& options, Progress& progress) {
  std::vector<Color> colors(edges.empty() ? 0 : 1, options.edge_color);
  for (const Polyline& line : figure.lines) colors.push_back(line.color);
  for (const Marker& marker : figure.markers) colors.push_back(marker.color);
  for (const Label& label : figure.labels) colors.push_back(label.color);
  if (colors.empty()) return {};

  const bool has_many_colors = std::ranges::count(colors, colors[0]) < std::ssize(colors);
  Inker inker(opaque, layers, viewport, has_many_colors, progress);
  if (!edges.empty() || !figure.lines.empty()) inker.index_thickets(has_opaque_thicket);
  inker.add_edges(edges, options);
  for (std::uint32_t i = 0; i < figure.lines.size(); ++i) inker.add_line(figure.lines[i], i);
  for (std::uint32_t i = 0; i < figure.markers.size(); ++i) inker.add_marker(figure.markers[i], i);
  for (std::uint32_t i = 0; i < figure.labels.size(); ++i) inker.add_label(figure.labels[i], i);
  return order_marks(std::move(inker).finish(), viewport.projection(), has_many_colors);
}

}  // namespace partita::draw
