#include "draw/svg_text.h"

#include <utf8.h>

#include <array>
#include <numeric>

namespace partita::draw {
namespace {

constexpr std::size_t kMaxNameLength = 28;

std::string source_name(const TreeView& tree, const Fragment& fragment) {
  const std::uint32_t object = tree.face_of(fragment).object;
  if (object != kNone && tree.objects[object].size > 0) return printable(tree.text(tree.objects[object]));
  return tree.info.dimensions == 2 ? std::to_string(fragment.face + 1) : fmt::format("face {}", fragment.face);
}

/// Grows along a wall; the same for all pieces of a face.
double place_on_source(const TreeView& tree, const Fragment& fragment) {
  if (tree.info.dimensions != 2) return 0;
  const Vec3 normal = tree.plane(fragment.plane).normal;
  const auto ends = tree.vertices_of(fragment);
  return dot(ends.front().as<double>() + ends.back().as<double>(), Vec3{normal.y, -normal.x, 0});
}

}  // namespace

void Drawing::add_text(Vec2 middle, std::string_view text, std::string_view attributes) {
  add(R"(<text x="{:.1f}" y="{:.1f}" dy=".35em"{}{}>{}</text>)", middle.x, middle.y, attributes.empty() ? "" : " ",
      attributes, escaped_markup(text));
}

void Drawing::add_drawing(Vec2 corner, const Drawing& part) {
  add("<svg x=\"{:.0f}\" y=\"{:.0f}\" width=\"{:.0f}\" height=\"{:.0f}\">\n{}</svg>", corner.x, corner.y, part.size.x,
      part.size.y, part.markup);
}

std::string Drawing::document() const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}")"
      R"( font-family="sans-serif" font-size="{2}" text-anchor="middle" fill="{3}">
<rect width="100%" height="100%" fill="white"/>
{4}</svg>
)",
      size.x, size.y, kFontSize, kInk, markup);
}

std::string escaped_markup(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '&' || c == '<' || c == '>' || c == '"') {
      result += fmt::format("&#{};", static_cast<int>(c));
    } else {
      result += c;
    }
  }
  return result;
}

std::string printable_line(std::string_view bytes) {
  std::u32string text = utf8::utf8to32(utf8::replace_invalid(bytes));
  const auto is_forbidden = [](char32_t c) {
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0xfffe || c == 0xffff;
  };
  std::ranges::replace_if(
      text, [](char32_t c) { return c == '\t' || c == '\n' || c == '\r'; }, U' ');
  std::ranges::replace_if(text, is_forbidden, U'\ufffd');
  return utf8::utf32to8(text);
}

std::string printable(std::string_view bytes) {
  // Four bytes are the most that one character takes.
  std::u32string text = utf8::utf8to32(printable_line(bytes.substr(0, (kMaxNameLength + 1) * 4)));
  if (text.size() > kMaxNameLength) text = text.substr(0, kMaxNameLength - 1) + U'\u2026';
  return utf8::utf32to8(text);
}

double text_width(std::string_view text) {
  double ems = 0;
  for (const char32_t c : utf8::utf8to32(text)) ems += c < 0x1100 ? 0.64 : 1.0;
  return ems * kFontSize;
}

std::vector<std::string> fragment_names(const TreeView& tree) {
  std::vector<std::uint32_t> order(tree.fragments.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) {
    return std::pair(tree.fragments[i].face, place_on_source(tree, tree.fragments[i]));
  });

  std::vector<std::string> names(order.size());
  for (auto first = order.begin(); first != order.end();) {
    const Fragment& fragment = tree.fragments[*first];
    const auto last =
        std::find_if(first, order.end(), [&](std::uint32_t i) { return tree.fragments[i].face != fragment.face; });
    const std::string name = source_name(tree, fragment);
    const bool ends_in_digit = name.back() >= '0' && name.back() <= '9';
    for (auto piece = first; piece != last; ++piece) {
      names[*piece] =
          last - first == 1 ? name : fmt::format("{}{}{}", name, ends_in_digit ? "." : "", piece - first + 1);
    }
    first = last;
  }
  return names;
}

bool is_solid_leaf(const TreeView& tree, std::uint32_t leaf) {
  return is_solid_kind(tree.info.kind) && tree.leaves[leaf].solid();
}

std::string_view leaf_fill(const TreeView& tree, std::uint32_t leaf) {
  // Pale, so that solid leaves differ from all of them in lightness, whatever the reader's colour vision.
  constexpr std::array<std::string_view, 7> kTints{"#dcebf7", "#fbe9cf", "#d9efe4", "#f3e1ec",
                                                   "#faf6d2", "#e2e1f5", "#f9dfd6"};
  return is_solid_leaf(tree, leaf) ? "#aab2ba" : kTints[leaf % kTints.size()];
}

}  // namespace partita::draw
