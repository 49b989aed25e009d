#include "draw/vector/pdf_fonts.h"

#include <utf8.h>

#include "draw/svg_text.h"

namespace partita::draw {
namespace {

enum FixedFont : std::uint32_t { kLatinFont, kGreekFont, kChineseFont, kKoreanFont, kFixedFontCount };
constexpr std::uint32_t kLettersPerFont = 200;
/// Past the space, to which word spacing would apply.
constexpr std::uint32_t kFirstCode = 33;

/// In thousandths of the size, from the space to the tilde.
constexpr std::array<std::uint16_t, 95> kHelveticaWidths{
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333,  278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667,  611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278,  556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500,  500, 334, 260, 334, 584};

/// The codes of the Symbol font for the small Greek letters, in Unicode's order. The capitals have the capitals' codes.
constexpr std::string_view kSymbolCodes = "abgdezhqiklmnxoprVstufcyw";

/// For a letter whose font is not known.
double guessed_width(char32_t letter) {
  if (letter >= 0x300 && letter < 0x370) return 0;
  constexpr std::u32string_view kWide = U"ЖФШЩЫЮМжфшщыюŒœ—…‰∞";
  constexpr std::u32string_view kNarrow = U"łıīįľĺіїј‘’‚′";
  if (kNarrow.find(letter) != std::u32string_view::npos) return 0.3;
  if (kWide.find(letter) != std::u32string_view::npos || letter >= 0x2e80) return 0.95;
  return letter >= 0x2190 || (letter >= 0x400 && letter < 0x430) ? 0.76 : 0.63;
}

std::string font_descriptor(std::string_view name, int flags) {
  return fmt::format(
      "<</Type/FontDescriptor/FontName/{}/Flags {}/FontBBox[-200 -300 1200 1000]/ItalicAngle 0/Ascent 880/Descent -240"
      "/CapHeight 730/StemV 80>>",
      name, flags);
}

/// Readers choose a font by the `ordering`. The name is for one that finds none so.
std::string cid_font(std::string_view ordering, std::string_view encoding, const PdfFonts::AddObject& add_object) {
  constexpr std::string_view kName = "DroidSansFallback";
  const std::string glyphs = add_object(
      fmt::format("<</Type/Font/Subtype/CIDFontType2/BaseFont/{}/CIDSystemInfo<</Registry(Adobe)/Ordering({})"
                  "/Supplement 1>>/FontDescriptor {}>>",
                  kName, ordering, add_object(font_descriptor(kName, 4))));
  return fmt::format("<</Type/Font/Subtype/Type0/BaseFont/{}/Encoding/{}/DescendantFonts[{}]>>", kName, encoding,
                     glyphs);
}

std::string made_up_font(std::span<const char32_t> letters, const PdfFonts::AddObject& add_object) {
  std::string names;
  PageText widths;
  for (const char32_t letter : letters) {
    names += fmt::format("/{}{:04X}", letter > 0xffff ? "u" : "uni", std::uint32_t{letter});
    widths.add(guessed_width(letter) * 1000, ' ');
  }
  return fmt::format(
      "<</Type/Font/Subtype/TrueType/BaseFont/DejaVuSans/FirstChar {0}/LastChar {1}/Widths[{2}]"
      "/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[{0}{3}]>>/FontDescriptor {4}>>",
      kFirstCode, kFirstCode + letters.size() - 1, widths.bytes, names, add_object(font_descriptor("DejaVuSans", 32)));
}

}  // namespace

std::string pdf_text_string(std::string_view bytes) {
  std::string text = "<FEFF";
  for (const char16_t unit : utf8::utf8to16(printable_line(bytes))) text += fmt::format("{:04X}", std::uint32_t{unit});
  return text + '>';
}

PdfFonts::Glyph PdfFonts::glyph_for(char32_t letter) {
  if (letter < 0x100) return {kLatinFont, letter, letter < 0x7f ? kHelveticaWidths[letter - ' '] / 1000.0 : 0.58};
  if (letter >= U'α' && letter <= U'ω')
    return {kGreekFont, static_cast<std::uint32_t>(kSymbolCodes[letter - U'α']), 0.55};
  if (letter >= U'Α' && letter <= U'Ω' && letter != 0x3a2)
    return {kGreekFont, static_cast<std::uint32_t>(kSymbolCodes[letter - U'Α'] - 'a' + 'A'), 0.7};
  if (letter >= 0xac00 && letter < 0xd7a4) return {kKoreanFont, letter, 1};
  if ((letter >= 0x2e80 && letter < 0xa000) || (letter >= 0xff00 && letter < 0xfff0)) return {kChineseFont, letter, 1};
  const auto [entry, is_new] = places_.try_emplace(letter, static_cast<std::uint32_t>(others_.size()));
  if (is_new) others_.push_back(letter);
  return {kFixedFontCount + entry->second / kLettersPerFont, kFirstCode + entry->second % kLettersPerFont,
          guessed_width(letter)};
}

PdfFonts::Setting PdfFonts::set(std::string_view bytes) {
  Setting setting;
  std::uint32_t font = kNone;
  for (const char32_t letter : utf8::utf8to32(printable_line(bytes))) {
    const Glyph glyph = glyph_for(letter);
    if (glyph.font != font) setting.operators += fmt::format("{}/F{} 1 Tf<", font == kNone ? "" : ">Tj", glyph.font);
    font = glyph.font;
    if (font < kFixedFontCount) fixed_fonts_used_ |= 1U << font;
    setting.operators += fmt::format("{:0{}X}", glyph.code, font == kChineseFont || font == kKoreanFont ? 4 : 2);
    setting.width += glyph.width;
  }
  if (font != kNone) setting.operators += ">Tj";
  return setting;
}

std::string PdfFonts::resources(const AddObject& add_object) const {
  std::string entries;
  const auto add_font = [&](std::size_t font, const std::string& text) {
    entries += fmt::format("/F{} {}\n", font, add_object(text));
  };
  const auto is_used = [&](FixedFont font) { return (fixed_fonts_used_ >> font) % 2 == 1; };
  if (is_used(kLatinFont))
    add_font(kLatinFont, "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>");
  if (is_used(kGreekFont)) add_font(kGreekFont, "<</Type/Font/Subtype/Type1/BaseFont/Symbol>>");
  if (is_used(kChineseFont)) add_font(kChineseFont, cid_font("GB1", "UniGB-UCS2-H", add_object));
  if (is_used(kKoreanFont)) add_font(kKoreanFont, cid_font("Korea1", "UniKS-UCS2-H", add_object));
  for (std::size_t first = 0; first < others_.size(); first += kLettersPerFont) {
    const auto letters =
        std::span(others_).subspan(first, std::min<std::size_t>(kLettersPerFont, others_.size() - first));
    add_font(kFixedFontCount + first / kLettersPerFont, made_up_font(letters, add_object));
  }
  return entries;
}

}  // namespace partita::draw
