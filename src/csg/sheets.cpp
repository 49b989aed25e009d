#include "csg/sheets.h"

#include <numeric>

#include "base/distinct.h"
#include "base/item_lists.h"
#include "base/parallel.h"
#include "csg/region_faces.h"

namespace partita::csg {
namespace {

/// In fine units: how far rounding can take a point from the line between two others.
constexpr double kOnALine = 2;

}  // namespace

Sheets::Sheets(std::span<const Operand> operands, const Soup& soup, std::span<const OutlineEdge> outlines,
               const Faces& whole, bool merges_faces, double blur)
    : soup_(soup), blur_(blur), numbers_(soup.points.size(), kNone) {
  for (const OutlineEdge& edge : outlines) {
    if (triangles_.empty() || triangles_.back() != edge.triangle) triangles_.push_back(edge.triangle);
  }
  const Flats flats = find_flats(operands, soup, triangles_, merges_faces, blur);
  number_points(outlines);
  group_by_sheet(outlines, flats);
  close_junctions(whole);
  if (flats.normals.size() < triangles_.size()) drop_inner_edges();
  drop_straight_corners(2);
}

void Sheets::number_points(std::span<const OutlineEdge> outlines) {
  for (const std::uint32_t triangle : triangles_) {
    for (const std::uint32_t point : soup_.triangles[triangle]) {
      if (numbers_[point] != kNone) continue;
      numbers_[point] = static_cast<std::uint32_t>(in_soup_.size());
      in_soup_.push_back(point);
    }
  }
  const std::size_t old = in_soup_.size();
  const auto found = find_distinct(old + 2 * outlines.size(), [&](std::size_t i) {
    if (i < old) return FacePlane::at(soup_.points[in_soup_[i]]).fine;
    return (i - old) % 2 == 0 ? outlines[(i - old) / 2].from : outlines[(i - old) / 2].to;
  });
  points_.assign(found.values.begin(), found.values.end());
  edges_.resize(outlines.size());
  for (std::uint32_t i = 0; i < outlines.size(); ++i) {
    const std::size_t flip = outlines[i].fate == Fate::kFlipped ? 1 : 0;
    edges_[i] = {found.ids[old + 2 * i + flip], found.ids[old + 2 * i + 1 - flip], i};
  }
}

void Sheets::group_by_sheet(std::span<const OutlineEdge> outlines, const Flats& flats) {
  owners_.resize(outlines.size());
  std::vector<std::uint32_t> sheet_of_flat(2 * flats.normals.size(), kNone);
  for (std::size_t i = 0, place = 0; i < outlines.size(); ++i) {
    place += triangles_[place] == outlines[i].triangle ? 0 : 1;
    const std::size_t flat = flats.of_triangle[place];
    const bool is_flipped = outlines[i].fate == Fate::kFlipped;
    std::uint32_t& sheet = sheet_of_flat[2 * flat + (is_flipped ? 1 : 0)];
    if (sheet == kNone) {
      sheet = static_cast<std::uint32_t>(sheets_.size());
      sheets_.push_back({flats.normals[flat] * (is_flipped ? -1 : 1), is_flipped});
    }
    owners_[i] = {outlines[i].triangle, sheet};
  }
}

/// Faces agree on the points of an edge, unless something only touches it there or a cell's border cut it.
void Sheets::close_junctions(const Faces& whole) {
  std::vector<Edge> beside;
  for (std::size_t face = 0; face < whole.size(); ++face) {
    std::uint32_t from = numbers_[whole[face].back().point];
    for (const Faces::Corner corner : whole[face]) {
      const std::uint32_t to = numbers_[corner.point];
      if (from != kNone && to != kNone) beside.push_back({from, to, kNone});
      from = to;
    }
  }
  std::vector<Edge> loose;
  const auto find_loose = [&] {
    const std::size_t own = edges_.size();
    edges_.insert(edges_.end(), beside.begin(), beside.end());
    std::vector<std::uint32_t> places = loose_edges(edges_);
    loose.clear();
    for (const std::uint32_t place : places) loose.push_back(edges_[place]);
    edges_.resize(own);
    std::erase_if(places, [&](std::uint32_t place) { return place >= own; });
    return places;
  };
  const auto is_closed = [&] {
    std::uint64_t sum = 0;
    for (const std::vector<Edge>* edges : {&edges_, &beside}) {
      for (const Edge& edge : *edges) sum += imbalance_of(edge.from, edge.to);
    }
    return sum == 0;
  };
  if (is_closed()) return;
  drop_straight_corners(1);
  if (is_closed()) return;
  edges_ = split_at(edges_, find_junctions(edges_, find_loose(), points_, kOnALine));
  if (is_closed()) return;
  const std::vector<std::uint32_t> left = find_loose();
  if (left.empty()) return;
  // What is left is finer than the rounding, and any faces will do to close it.
  const Owner owner = owners_[edges_[left[0]].owner];
  for (const Edge& edge : loose) edges_.push_back({edge.to, edge.from, static_cast<std::uint32_t>(owners_.size())});
  owners_.push_back({owner.triangle, static_cast<std::uint32_t>(sheets_.size())});
  sheets_.push_back(sheets_[owner.sheet]);
}

void Sheets::drop_inner_edges() {
  std::vector<std::uint32_t> sheets(edges_.size());
  std::ranges::transform(edges_, sheets.begin(), [&](const Edge& edge) { return owners_[edge.owner].sheet; });
  std::size_t count = 0;
  for (const std::uint32_t edge : loose_edges(edges_, sheets)) edges_[count++] = edges_[edge];
  edges_.resize(count);
}

/// The new points in the middle of an edge that just one sheet has, or just two.
void Sheets::drop_straight_corners(std::uint32_t sheets) {
  using Ways = std::array<std::uint32_t, 2>;
  struct Meets {
    std::uint32_t count = 0;
    /// Edges that come in, and that go out.
    std::array<Ways, 2> edges{{{kNone, kNone}, {kNone, kNone}}};
  };
  std::vector<Meets> meets(points_.size());
  for (std::uint32_t index = 0; index < edges_.size(); ++index) {
    for (std::size_t way = 0; way < 2; ++way) {
      Meets& there = meets[way == 0 ? edges_[index].to : edges_[index].from];
      there.count += 1;
      there.edges[way][there.edges[way][0] == kNone ? 0 : 1] = index;
    }
  }
  const auto sheet_of = [&](std::uint32_t edge) { return owners_[edges_[edge].owner].sheet; };
  const auto is_straight = [&](std::size_t point, Ways ins, Ways outs) {
    const std::uint32_t from = edges_[ins[0]].from;
    const std::uint32_t to = edges_[outs[0]].to;
    if (from == to || edges_[ins[1]].from != to || edges_[outs[1]].to != from) return false;
    // Between sheets that are nearly parallel, the edge may truly bend.
    const bool is_crease = length(cross(sheets_[sheet_of(ins[0])].normal, sheets_[sheet_of(ins[1])].normal)) > 0.01;
    const Vec3 chord = points_[to] - points_[from];
    return length(cross(points_[point] - points_[from], chord)) <=
           length(chord) * (is_crease ? (kSnappedBend + 2 * blur_) * kFinePerStep : kOnALine);
  };
  for (std::size_t point = in_soup_.size(); point < points_.size(); ++point) {
    if (meets[point].count != 2 * sheets) continue;
    const Ways ins = meets[point].edges[0];
    Ways outs = meets[point].edges[1];
    if (sheet_of(ins[0]) != sheet_of(outs[0])) std::swap(outs[0], outs[1]);
    // A true corner is never one sheet's alone.
    if (ins[0] == outs[0] || (sheets == 2 && !is_straight(point, ins, outs))) continue;
    for (std::size_t side = 0; side < sheets; ++side) {
      Edge& gone = edges_[outs[side]];
      std::ranges::replace(meets[gone.to].edges[0], outs[side], ins[side]);
      edges_[ins[side]].to = std::exchange(gone.to, gone.from);
    }
  }
  std::erase_if(edges_, [](const Edge& edge) { return edge.from == edge.to; });
}

Faces Sheets::fill(bool wants_triangles, std::vector<Vec3>& positions) const {
  constexpr std::size_t kSheetsAtOnce = 1024;
  std::vector<std::uint32_t> places = in_soup_;
  places.resize(points_.size());
  std::iota(places.begin() + std::ssize(in_soup_), places.end(), static_cast<std::uint32_t>(positions.size()));
  add_positions(soup_, std::span(points_).subspan(in_soup_.size()), positions);
  const ItemLists of_sheet(edges_.size(), sheets_.size(),
                           [&](std::size_t i) { return owners_[edges_[i].owner].sheet; });
  std::vector<Faces> blocks(block_count(sheets_.size(), kSheetsAtOnce));
  parallel_blocks(sheets_.size(), kSheetsAtOnce, [&](std::size_t begin, std::size_t end) {
    Faces& faces = blocks[begin / kSheetsAtOnce];
    RegionFiller filler(points_);
    std::vector<Edge> edges;
    for (std::size_t sheet = begin; sheet < end; ++sheet) {
      edges.clear();
      for (const std::uint32_t edge : of_sheet[sheet]) edges.push_back(edges_[edge]);
      if (edges.empty()) continue;
      filler.fill(edges, sheets_[sheet].normal, wants_triangles);
      filler.for_each_face(
          [&](std::uint32_t edge) {
            faces.corners.push_back({places[edges[edge].from], owners_[edges[edge].owner].triangle});
          },
          [&] { faces.end_face(sheets_[sheet].is_flipped); });
    }
  });
  Faces all;
  for (const Faces& block : blocks) all.add(block, 0, block.size());
  return all;
}

}  // namespace partita::csg
