#include "draw/band.h"

#include <bit>
#include <limits>

namespace partita::draw {
namespace {

constexpr int kWordBits = 64;
constexpr std::uint64_t kAllBits = ~std::uint64_t{0};
// Depths this close are equal and the later piece wins, as among the coplanar fragments of a node.
constexpr double kSameDepth = 0x1p-26;

/// The bits of one word that `columns`, which reaches into it, covers.
std::uint64_t bits_in_word(Interval columns, int word) {
  const Interval bits = Interval{columns.begin - word * kWordBits, columns.end - word * kWordBits} & Interval{0, 64};
  return (kAllBits >> (kWordBits - bits.size())) << bits.begin;
}

}  // namespace

Band::Band(const Polygons& polygons, const Projection& projection, Overlap overlap, Interval rows,
           std::span<std::uint32_t> shown, std::span<double> depths)
    : polygons_(&polygons),
      projection_(&projection),
      overlap_(overlap),
      rows_(rows),
      width_(projection.width()),
      row_words_((width_ + kWordBits - 1) / kWordBits),
      shown_(shown),
      depths_(depths),
      covered_(overlap == Overlap::kFirstWins ? row_words_ * rows.size() : 0),
      layers_(rows.size()),
      uncovered_(shown.size()) {
  std::ranges::fill(shown_, kBackground);
  std::ranges::fill(depths_, std::numeric_limits<double>::infinity());
}

void Band::draw(const Outlines& outlines, const Outline& outline) {
  const Interval rows = outline.rows & rows_;
  if (overlap_ == Overlap::kFirstWins && is_covered(outline.columns, rows)) return;
  const auto piece = static_cast<std::uint32_t>(pieces_.size());
  pieces_.push_back(outline.piece);
  if (overlap_ == Overlap::kNearestWins) {
    get_view_corners(*polygons_, outline.piece.polygon, *projection_, corners_);
    const Vec3 normal = projection_->turn(polygons_->normal(outline.piece.polygon));
    DepthField field = projection_->depth_field(corners_[0], normal);
    // Of two faces back to back, the one that faces the eye shows.
    if (projection_->facing(corners_[0], normal) < 0)
      field.numerator = field.numerator + field.denominator * (2 * kSameDepth);
    depth_fields_.push_back(field);
  }
  outlines.for_each_span(outline, rows, [&](int y, Interval columns) {
    if (overlap_ == Overlap::kFirstWins) {
      write_uncovered(y, {piece, columns}, outline.translucent);
    } else if (overlap_ == Overlap::kNearestWins && !outline.translucent) {
      write_nearer(y, {piece, columns});
    } else {
      write(y, {piece, columns}, outline.translucent);
    }
  });
}

bool Band::is_covered(Interval columns, Interval rows) const {
  for (int word = columns.begin / kWordBits; word * kWordBits < columns.end; ++word) {
    std::uint64_t in_every_row = kAllBits;
    for (int y = rows.begin; y < rows.end; ++y) in_every_row &= covered_[(y - rows_.begin) * row_words_ + word];
    if ((bits_in_word(columns, word) & ~in_every_row) != 0) return false;
  }
  return true;
}

void Band::write(int y, const Layer& span, bool translucent) {
  samples_written_ += span.columns.size();
  if (translucent) {
    layers_[y - rows_.begin].push_back(span);
  } else {
    std::fill_n(&shown_[row_start(y) + span.columns.begin], span.columns.size(), span.piece);
  }
}

void Band::write_uncovered(int y, const Layer& span, bool translucent) {
  std::uint64_t* const covered = &covered_[(y - rows_.begin) * row_words_];
  for (int word = span.columns.begin / kWordBits; word * kWordBits < span.columns.end; ++word) {
    std::uint64_t open = bits_in_word(span.columns, word) & ~covered[word];
    if (!translucent) covered[word] |= open;
    while (open != 0) {
      const int first = std::countr_zero(open);
      const int count = std::countr_one(open >> first);
      const int x = word * kWordBits + first;
      write(y, {span.piece, {x, x + count}}, translucent);
      if (!translucent) uncovered_ -= count;
      open &= ~bits_in_word({first, first + count}, 0);
    }
  }
}

void Band::write_nearer(int y, const Layer& span) {
  samples_written_ += write_where_nearer(depth_fields_[span.piece], kSameDepth, y, span.columns, span.piece,
                                         &depths_[row_start(y)], &shown_[row_start(y)]);
}

void Band::get_layers(int y, std::vector<Layer>& layers) const {
  const std::vector<Layer>& drawn = layers_[y - rows_.begin];
  layers.clear();
  if (overlap_ == Overlap::kFirstWins) {
    layers.assign(drawn.rbegin(), drawn.rend());
  } else if (overlap_ == Overlap::kNearestWins) {
    get_layers_by_depth(y, layers);
  } else {
    const std::span<const std::uint32_t> opaque = shown(y);
    for (const Layer& layer : drawn) {
      for (int x = layer.columns.begin; x < layer.columns.end; ++x) {
        const int first = x;
        while (x < layer.columns.end && opaque[x] < layer.piece) ++x;
        if (x > first) layers.push_back({layer.piece, {first, x}});
      }
    }
  }
}

void Band::get_layers_by_depth(int y, std::vector<Layer>& layers) const {
  struct Hit {
    double depth;
    std::uint32_t piece;
    int x;
  };
  std::vector<Hit> hits;
  for (const Layer& layer : layers_[y - rows_.begin]) {
    for (int x = layer.columns.begin; x < layer.columns.end; ++x) {
      const double depth = depth_fields_[layer.piece].at(x, y);
      const double margin = layer.piece > shown(y)[x] ? kSameDepth : -kSameDepth;
      if (depth <= depths(y)[x] + margin) hits.push_back({depth, layer.piece, x});
    }
  }
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair(hit.x, -hit.depth); });
  for (auto first = hits.begin(); first != hits.end();) {
    const auto last = std::find_if(first + 1, hits.end(), [&](const Hit& hit) {
      return hit.x != first->x || first->depth - hit.depth > kSameDepth;
    });
    std::ranges::sort(first, last, {}, &Hit::piece);
    for (; first != last; ++first) layers.push_back({first->piece, {first->x, first->x + 1}});
  }
}

}  // namespace partita::draw
