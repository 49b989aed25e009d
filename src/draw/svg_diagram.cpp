// A tree as boxes and edges. Each subtree has a column of its own, so nothing overlaps.
#include "draw/svg_map.h"
#include "partita/error.h"

namespace partita {
namespace {

using namespace draw;

// In pixels.
constexpr double kLineHeight = 18;
constexpr double kPadding = 8;
constexpr double kColumnGap = 12;
constexpr double kNarrowestColumn = 56;
constexpr double kRowGap = 46;
constexpr double kMargin = 16;
constexpr double kWidestLine = 170;
constexpr std::size_t kMaxLines = 4;

/// Several to a line, and no more than kMaxLines lines.
std::vector<std::string> list_names(std::span<const std::string> names) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!lines.empty() && text_width(lines.back() + ", " + names[i]) <= kWidestLine) {
      lines.back() += ", " + names[i];
    } else if (lines.size() + 1 < kMaxLines || i + 1 == names.size()) {
      lines.push_back(names[i]);
    } else {
      lines.push_back(fmt::format("and {} more", names.size() - i));
      break;
    }
  }
  return lines;
}

class DiagramPainter {
 public:
  explicit DiagramPainter(const TreeView& tree)
      : tree_(tree), names_(fragment_names(tree)), boxes_(tree.nodes.size() + tree.leaf_count()) {}

  Drawing paint() && {
    measure(tree_.root(), 0);
    row_tops_.push_back(kMargin);
    for (const double height : row_heights_) row_tops_.push_back(row_tops_.back() + height + kRowGap);
    drawing_.size = {box_of(tree_.root()).column_width + 2 * kMargin, row_tops_.back() - kRowGap + kMargin};
    add_subtree(tree_.root(), 0, kMargin);
    return std::move(drawing_);
  }

 private:
  struct LabelBox {
    std::vector<std::string> lines;
    Vec2 size;
    double column_width = 0;
  };

  LabelBox& box_of(Slot slot) { return boxes_[is_leaf(slot) ? tree_.nodes.size() + leaf_of(slot) : slot]; }

  [[nodiscard]] std::vector<std::string> label_of(Slot slot) const {
    if (!is_leaf(slot)) {
      const Node& node = tree_.nodes[slot];
      if (node.fragment_count() > 0) {
        return list_names(std::span(names_).subspan(node.first_fragment, node.fragment_count()));
      }
      return {plane_name(node)};
    }
    std::vector<std::string> lines;
    if (!tree_.leaves.empty()) {
      const Leaf& leaf = tree_.leaves[leaf_of(slot)];
      lines = list_names(std::span(names_).subspan(leaf.first_fragment, leaf.fragment_count()));
    }
    if (is_solid_leaf(tree_, leaf_of(slot))) lines.emplace_back("solid");
    lines.insert(lines.begin(), fmt::format("L{}", leaf_of(slot)));
    return lines;
  }

  /// A leaf tree's nodes hold nothing, so each is named after a fragment in its plane; one below it if there is any.
  [[nodiscard]] std::string plane_name(const Node& node) const {
    const std::size_t count = is_leaf_kind(tree_.info.kind) ? names_.size() : 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t index = (node.first_fragment + i) % count;
      if (tree_.fragments[index].plane / 2 == node.plane / 2) return "on " + names_[index];
    }
    return "separator";
  }

  // These two recurse no deeper than kMaxDiagramNodes.
  // NOLINTNEXTLINE(misc-no-recursion): kMaxDiagramNodes bounds it.
  double measure(Slot slot, std::size_t depth) {
    LabelBox& box = box_of(slot);
    box.lines = label_of(slot);
    for (const std::string& line : box.lines) box.size.x = std::max(box.size.x, text_width(line));
    box.size = {std::max(box.size.x, kLineHeight) + 2 * kPadding,
                static_cast<double>(box.lines.size()) * kLineHeight + kPadding};
    row_heights_.resize(std::max(row_heights_.size(), depth + 1));
    row_heights_[depth] = std::max(row_heights_[depth], box.size.y);
    box.column_width = std::max(kNarrowestColumn, box.size.x + kColumnGap);
    if (!is_leaf(slot)) {
      const double front_width = measure(tree_.nodes[slot].front, depth + 1);
      box.column_width = std::max(box.column_width, front_width + measure(tree_.nodes[slot].back, depth + 1));
    }
    return box.column_width;
  }

  /// Returns the middle of the top of its root's box.
  // NOLINTNEXTLINE(misc-no-recursion): kMaxDiagramNodes bounds it.
  Vec2 add_subtree(Slot slot, std::size_t depth, double left) {
    const LabelBox& box = box_of(slot);
    Vec2 top{left + box.column_width / 2, row_tops_[depth]};
    if (!is_leaf(slot)) {
      const Node& node = tree_.nodes[slot];
      const double front_width = box_of(node.front).column_width;
      const double start = top.x - (front_width + box_of(node.back).column_width) / 2;
      const Vec2 front = add_subtree(node.front, depth + 1, start);
      const Vec2 back = add_subtree(node.back, depth + 1, start + front_width);
      const double slack = (box.column_width - box.size.x - kColumnGap) / 2;
      top.x += std::min(slack, std::max(-slack, (front.x + back.x) / 2 - top.x));
      add_edge(top + Vec2{0, box.size.y}, front, "front", kBlue);
      add_edge(top + Vec2{0, box.size.y}, back, "back", kOrange);
    }
    add_box(slot, top);
    return top;
  }

  void add_edge(Vec2 from, Vec2 to, std::string_view label, std::string_view color) {
    const double bend = to.y - kRowGap * 0.7;
    drawing_.add(R"(<path d="M{:.1f} {:.1f}V{:.1f}H{:.1f}V{:.1f}" fill="none" stroke="{}"/>)", from.x, from.y, bend,
                 to.x, to.y, kFaintInk);
    const Vec2 middle{to.x, (bend + to.y) / 2};
    drawing_.add(R"(<rect x="{:.1f}" y="{:.1f}" width="4" height="14" fill="white"/>)", middle.x - 2, middle.y - 7);
    drawing_.add_text(middle, label, fmt::format(R"(font-size="11" fill="{}")", color));
  }

  void add_box(Slot slot, Vec2 top) {
    const LabelBox& box = box_of(slot);
    const bool leaf = is_leaf(slot);
    const bool bare_plane = !leaf && tree_.nodes[slot].fragment_count() == 0;
    drawing_.add(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="{}" fill="{}" stroke="{}"{}/>)",
                 top.x - box.size.x / 2, top.y, box.size.x, box.size.y, leaf ? 2 : 12,
                 leaf ? leaf_fill(tree_, leaf_of(slot)) : "white", leaf ? kFaintInk : kInk,
                 bare_plane ? R"( stroke-dasharray="5 3")" : "");
    Vec2 place = top + Vec2{0, (kPadding + kLineHeight) / 2};
    for (const std::string& line : box.lines) {
      drawing_.add_text(place, line, leaf ? R"(class="leaf" font-size="12")" : R"(class="node")");
      place.y += kLineHeight;
    }
  }

  const TreeView& tree_;
  std::vector<std::string> names_;
  std::vector<LabelBox> boxes_;  // Nodes, then leaves.
  std::vector<double> row_heights_;
  std::vector<double> row_tops_;
  Drawing drawing_;
};

}  // namespace

std::string diagram_svg(const TreeView& tree, const MapOptions& options) {
  if (tree.nodes.size() > kMaxDiagramNodes) {
    throw Error(fmt::format("the tree has {} nodes, and a diagram holds at most {}; draw a smaller part of the input",
                            tree.nodes.size(), kMaxDiagramNodes));
  }
  const Drawing diagram = DiagramPainter(tree).paint();
  if (tree.info.dimensions != 2) return diagram.document();

  const Drawing map = draw_map(tree, options);
  Drawing both{{map.size.x + diagram.size.x, std::max(map.size.y, diagram.size.y)}};
  both.add_drawing({0, (both.size.y - map.size.y) / 2}, map);
  both.add_drawing({map.size.x, (both.size.y - diagram.size.y) / 2}, diagram);
  return both.document();
}

}  // namespace partita
