// What the map and the diagram share: names, colours and the document around them.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "partita/runtime/tree_view.h"

namespace partita::draw {

inline constexpr std::string_view kInk = "#22303c";
inline constexpr std::string_view kFaintInk = "#66727d";
inline constexpr std::string_view kBlue = "#0b6aa8";
inline constexpr std::string_view kOrange = "#c8560a";
inline constexpr double kFontSize = 14;

/// Part of an SVG document, with its top left corner at the origin.
struct Drawing {
  Vec2 size{};
  std::string markup{};

  template <class... Args>
  void add(fmt::format_string<Args...> element, Args&&... args) {
    fmt::format_to(std::back_inserter(markup), element, std::forward<Args>(args)...);
    markup += '\n';
  }

  /// `text` is from `printable`. `attributes` is markup.
  void add_text(Vec2 middle, std::string_view text, std::string_view attributes = "");
  /// Whatever lies outside `part`'s size is cut off.
  void add_drawing(Vec2 corner, const Drawing& part);
  [[nodiscard]] std::string document() const;
};

/// For an element's text, or an attribute in double quotes.
[[nodiscard]] std::string escaped_markup(std::string_view text);
/// Any bytes as a line of UTF-8 that XML allows.
[[nodiscard]] std::string printable_line(std::string_view bytes);
/// The same, cut short.
[[nodiscard]] std::string printable(std::string_view bytes);
/// A generous guess, in pixels, for text from `printable`.
[[nodiscard]] double text_width(std::string_view text);

/// For each fragment, its object's name or its face's number. The pieces of a cut `c` are `c1`, `c2`...; a wall's are
/// counted from its start.
[[nodiscard]] std::vector<std::string> fragment_names(const TreeView& tree);

[[nodiscard]] bool is_solid_leaf(const TreeView& tree, std::uint32_t leaf);
[[nodiscard]] std::string_view leaf_fill(const TreeView& tree, std::uint32_t leaf);

}  // namespace partita::draw
