// Text in a PDF, set in fonts that the reader supplies. None is embedded, so the bytes are the same on every machine.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "draw/vector/page_text.h"

namespace partita::draw {

/// Any bytes as a PDF text string, in which nothing can be taken for an operator.
[[nodiscard]] std::string pdf_text_string(std::string_view bytes);

class PdfFonts {
 public:
  struct Setting {
    /// For between BT and ET, at a size of 1.
    std::string operators;
    double width = 0;
  };

  [[nodiscard]] Setting set(std::string_view bytes);
  /// Writes an object, and returns a reference to it.
  using AddObject = std::function<std::string(const std::string&)>;
  /// The entries of a page's /Font dictionary, for all that has been set.
  [[nodiscard]] std::string resources(const AddObject& add_object) const;

 private:
  struct Glyph {
    std::uint32_t font;
    std::uint32_t code;
    double width;
  };

  Glyph glyph_for(char32_t letter);

  std::uint32_t fixed_fonts_used_ = 0;
  /// Letters that no fixed font has, which get fonts made up for them.
  std::vector<char32_t> others_;
  std::map<char32_t, std::uint32_t> places_;
};

}  // namespace partita::draw
