#include "draw/vector/rings.h"

#include <bit>

#include "base/decimal.h"
#include "base/hash.h"
#include "partita/runtime/records.h"

namespace partita::draw {
namespace {

/// In pixels: corners are one if they round to the same multiple of this.
constexpr double kJointStep = 0x1p-9;
/// In pixels: how far a corner may be from a line and still be on it.
constexpr double kOnLine = 0.004;

/// Whether `a` and `b`, from one point, lie along one line, either way.
bool are_in_line(Vec2 a, Vec2 b) {
  return cross(a, b) * cross(a, b) <= kOnLine * kOnLine * std::max({dot(a, a), dot(b, b), dot(a - b, a - b)});
}

}  // namespace

void RingJoiner::add(std::span<const Vec2> piece) {
  corners_.insert(corners_.end(), piece.begin(), piece.end());
  piece_ends_.push_back(static_cast<std::uint32_t>(corners_.size()));
}

void RingJoiner::finish(Rings& rings) {
  if (piece_ends_.size() == 1) {
    rings.points.insert(rings.points.end(), corners_.begin(), corners_.end());
    close_ring(rings);
  } else {
    slots_.assign(std::bit_ceil(2 * corners_.size()), kNone);
    joints_.clear();
    links_.clear();
    std::uint32_t corner = 0;
    for (const std::uint32_t end : piece_ends_) {
      for (std::uint32_t from = joint_at(corners_[end - 1]); corner < end; ++corner) {
        const std::uint32_t to = joint_at(corners_[corner]);
        link(from, to);
        from = to;
      }
    }
    trace(rings);
  }
  corners_.clear();
  piece_ends_.clear();
}

std::uint32_t RingJoiner::joint_at(Vec2 place) {
  place = Vec2{round_to_integer(place.x / kJointStep), round_to_integer(place.y / kJointStep)} * kJointStep;
  for (std::size_t at = hash_bytes(place);; ++at) {
    std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
    if (slot == kNone) {
      slot = static_cast<std::uint32_t>(joints_.size());
      joints_.push_back({place, kNone, kNone});
    }
    if (joints_[slot].place == place) return slot;
  }
}

void RingJoiner::link(std::uint32_t from, std::uint32_t to) {
  while (from != to) {
    if (const std::uint32_t start = take_fold(from, to, true); start != kNone) {
      from = start;
    } else if (const std::uint32_t end = take_fold(to, from, false); end != kNone) {
      to = end;
    } else {
      links_.push_back({from, to, joints_[from].first_out, joints_[to].first_in, true});
      joints_[from].first_out = joints_[to].first_in = static_cast<std::uint32_t>(links_.size() - 1);
      return;
    }
  }
}

/// Removes a link that arrives at `pivot`, or leaves it, along the way to `far_end`. Returns its other end, or kNone.
std::uint32_t RingJoiner::take_fold(std::uint32_t pivot, std::uint32_t far_end, bool arriving) {
  const Vec2 along = joints_[far_end].place - joints_[pivot].place;
  std::uint32_t* at = arriving ? &joints_[pivot].first_in : &joints_[pivot].first_out;
  while (*at != kNone) {
    Link& other = links_[*at];
    std::uint32_t* const next = arriving ? &other.next_in : &other.next_out;
    if (!other.is_live) {
      *at = *next;
      continue;
    }
    const std::uint32_t other_end = arriving ? other.from : other.to;
    const Vec2 back = joints_[other_end].place - joints_[pivot].place;
    if (dot(along, back) > 0 && are_in_line(along, back)) {
      other.is_live = false;
      return other_end;
    }
    at = next;
  }
  return kNone;
}

/// As many links leave each joint as arrive, so every trail ends where it began.
void RingJoiner::trace(Rings& rings) {
  for (std::uint32_t first = 0; first < links_.size(); ++first) {
    if (!links_[first].is_live) continue;
    for (std::uint32_t at = first;;) {
      links_[at].is_live = false;
      rings.points.push_back(joints_[links_[at].from].place);
      if (links_[at].to == links_[first].from) break;
      std::uint32_t& out = joints_[links_[at].to].first_out;
      while (!links_[out].is_live) out = links_[out].next_out;
      at = out;
    }
    close_ring(rings);
  }
}

/// Ends the ring of the latest points, without its straight corners.
void RingJoiner::close_ring(Rings& rings) {
  std::vector<Vec2>& points = rings.points;
  const auto is_straight = [&](std::size_t before, std::size_t at, std::size_t after) {
    return are_in_line(points[before] - points[at], points[after] - points[at]);
  };
  const std::size_t first = rings.ends.empty() ? 0 : rings.ends.back();
  std::size_t end = first;
  for (std::size_t i = first; i < points.size(); ++i) {
    while (end - first >= 2 && is_straight(end - 2, end - 1, i)) --end;
    points[end++] = points[i];
  }
  while (end - first >= 3 && is_straight(end - 2, end - 1, first)) --end;
  if (end - first >= 3 && is_straight(end - 1, first, first + 1)) points[first] = points[--end];
  points.resize(end - first >= 3 ? end : first);
  if (points.size() > first) rings.ends.push_back(static_cast<std::uint32_t>(end));
}

}  // namespace partita::draw
