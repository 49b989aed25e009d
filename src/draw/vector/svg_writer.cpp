#include "base/files.h"
#include "base/hash.h"
#include "base/paths.h"
#include "draw/svg_text.h"
#include "draw/vector/page_text.h"
#include "partita/error.h"
#include "partita/figure.h"

namespace partita {
namespace draw {
namespace {

class SvgWriter {
 public:
  explicit SvgWriter(const VectorPicture& picture) : picture_(picture) {
    // Several pictures may be pasted into one web page, where their ids must differ.
    std::uint64_t hash = 0;
    for (const Vec2& point : picture.points)
      hash = (hash + static_cast<std::uint64_t>(Hundredths::of(point.x + 3 * point.y).count)) * 31;
    for (const VectorShape& shape : picture.shapes) hash = hash * 31 + hash_bytes(shape.rgba);
    id_ = 'p' + std::to_string(mix_bits(hash) % 100'000'000) + '-';
  }

  std::string write() && {
    out_.bytes.reserve(512 + 56 * picture_.shapes.size() + 14 * picture_.points.size());
    out_.add(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", picture_.width, R"(" height=")", picture_.height,
             R"(" viewBox="0 0 )", picture_.width, ' ', picture_.height,
             R"(" stroke-linecap="round" stroke-linejoin="round" font-family="Helvetica,Arial,sans-serif">)", '\n',
             "<style>.partita-rims path{vector-effect:non-scaling-stroke}</style>\n");
    for (std::size_t i = 0; i < picture_.gradients.size(); ++i) add_gradient(i);
    if (picture_.background[3] > 0) {
      out_.add(R"(<rect width="100%" height="100%")");
      add_paint("fill", {.rgba = picture_.background});
      out_.add("/>\n");
    }
    std::string_view group;
    for (const VectorShape& shape : picture_.shapes) {
      if (const std::string_view wanted = group_for(shape); wanted != group) {
        out_.add(group.empty() ? "" : "</g>\n", wanted);
        group = wanted;
      }
      add_shape(shape);
    }
    out_.add(group.empty() ? "" : "</g>\n", "</svg>\n");
    return std::move(out_.bytes);
  }

 private:
  /// A translucent face can have no rim, as that would be blended twice. Unsmoothed, it needs none.
  static std::string_view group_for(const VectorShape& shape) {
    if (shape.kind != VectorShape::Kind::kFill) return {};
    if (shape.size > 0) return "<g class=\"partita-rims\">\n";
    return shape.rgba[3] < 255 ? "<g shape-rendering=\"crispEdges\">\n" : "";
  }

  void add_color(const std::array<std::uint8_t, 4>& rgba) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    out_.add('#');
    for (int i = 0; i < 3; ++i) out_.add(kDigits[rgba[i] / 16], kDigits[rgba[i] % 16]);
  }

  void add_paint(std::string_view attribute, const VectorShape& shape) {
    out_.add(' ', attribute, "=\"");
    shape.gradient == kNone ? add_color(shape.rgba) : out_.add("url(#", id_, shape.gradient, ')');
    out_.add('"');
    if (shape.rgba[3] < 255) out_.add(' ', attribute, "-opacity=\"", Fraction{shape.rgba[3] / 255.0}, '"');
  }

  void add_gradient(std::size_t index) {
    const VectorGradient& gradient = picture_.gradients[index];
    out_.add("<linearGradient id=\"", id_, index, R"(" gradientUnits="userSpaceOnUse" x1=")", gradient.from.x,
             "\" y1=\"", gradient.from.y, "\" x2=\"", gradient.to.x, "\" y2=\"", gradient.to.y, "\">");
    for (const VectorGradient::Stop& stop : gradient.stops) {
      out_.add("<stop offset=\"", Fraction{stop.share}, "\" stop-color=\"");
      add_color(stop.rgba);
      out_.add("\"/>");
    }
    out_.add("</linearGradient>\n");
  }

  /// Steps are shorter than places, but a viewer adds them up in floats. Shapes with no rim must meet exactly.
  void add_path(std::uint32_t first_path, std::uint32_t count, bool is_closed, bool in_steps) {
    out_.add("<path d=\"");
    for (std::uint32_t path = first_path; path < first_path + count; ++path) {
      std::array<std::int64_t, 2> pen{};
      std::size_t written = 0;
      for (const Vec2& point : picture_.path(path)) {
        for (const double place : {point.x, point.y}) {
          const std::int64_t step = Hundredths::of(place).count - pen[written % 2];
          if (written == 0 || (written == 2 && in_steps)) {
            out_.add(written == 0 ? 'M' : 'l');
          } else if (step >= 0) {
            out_.add(' ');
          }
          out_.add(Hundredths{step});
          pen[written++ % 2] += in_steps ? step : 0;
        }
      }
      if (is_closed) out_.add('z');
    }
    out_.add('"');
  }

  void add_shape(const VectorShape& shape) {
    if (shape.kind == VectorShape::Kind::kText) return add_label(shape);
    const bool is_stroke = shape.kind == VectorShape::Kind::kStroke;
    if (shape.kind == VectorShape::Kind::kDisc) {
      const Vec2 middle = picture_.path(shape.first_path)[0];
      out_.add("<circle cx=\"", middle.x, "\" cy=\"", middle.y, "\" r=\"", shape.size / 2.0, '"');
    } else {
      add_path(shape.first_path, shape.path_count, !is_stroke, shape.size > 0);
    }
    is_stroke ? out_.add(R"( fill="none")") : add_paint("fill", shape);
    if (shape.kind != VectorShape::Kind::kDisc && shape.size > 0) {
      add_paint("stroke", shape);
      if (shape.size != 1) out_.add(" stroke-width=\"", double{shape.size}, '"');
    }
    if (shape.has_flat_ends) out_.add(R"( stroke-linecap="butt")");
    if (shape.text != kNone) out_.add(" data-material=\"", material_name(shape.text), '"');
    out_.add("/>\n");
  }

  const std::string& material_name(std::uint32_t text) {
    names_.resize(picture_.texts.size());
    if (names_[text].empty()) names_[text] = escaped_markup(printable_line(picture_.texts[text]));
    return names_[text];
  }

  void add_label(const VectorShape& shape) {
    constexpr std::array<std::string_view, 3> kAnchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
    if (shape.path_count > 1) {
      out_.add("<clipPath id=\"", id_, 'c', shape.first_path, "\">");
      add_path(shape.first_path + 1, shape.path_count - 1, true, true);
      out_.add("/></clipPath>\n");
    }
    const Vec2 start = picture_.path(shape.first_path)[0];
    out_.add("<text x=\"", start.x, "\" y=\"", start.y, "\" font-size=\"", double{shape.size}, '"',
             kAnchors[static_cast<std::size_t>(shape.anchor)]);
    add_paint("fill", shape);
    if (shape.path_count > 1) out_.add(" clip-path=\"url(#", id_, 'c', shape.first_path, ")\"");
    out_.add(R"( xml:space="preserve">)", escaped_markup(printable_line(picture_.texts[shape.text])), "</text>\n");
  }

  const VectorPicture& picture_;
  std::string id_;
  std::vector<std::string> names_;
  PageText out_;
};

}  // namespace
}  // namespace draw

std::string encode_svg(const VectorPicture& picture) { return draw::SvgWriter(picture).write(); }

void write_vector_picture(const std::filesystem::path& path, const VectorPicture& picture) {
  const std::string extension = extension_of(path);
  if (extension != ".svg" && extension != ".pdf")
    throw Error(path, "", "cannot be written as a vector picture: the name must end in .svg or .pdf");
  write_file(path, extension == ".svg" ? encode_svg(picture) : encode_pdf(picture));
}

}  // namespace partita
