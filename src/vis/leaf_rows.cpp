#include "vis/leaf_rows.h"

#include "base/parallel.h"
#include "base/progress.h"

namespace partita {
namespace {

constexpr std::size_t kRowsPerTask = 64;

using CodedRows = std::vector<std::vector<std::uint8_t>>;

/// Neighbours have near numbers, so most of a row's words are zeros at either end.
struct UsedWords {
  std::size_t first = 0;
  std::span<const std::uint64_t> words;
};

UsedWords used_words(std::span<const std::uint64_t> row) {
  std::size_t first = 0;
  while (!row.empty() && row.back() == 0) row = row.first(row.size() - 1);
  while (first < row.size() && row[first] == 0) ++first;
  return {first, row.subspan(first)};
}

/// For each distinct row, the union of the rows of the leaves in it.
CodedRows hearing_rows(std::span<const UsedWords> sight, std::span<const VisLeaf> leaves, const Context& context) {
  Progress progress(context, "hearing");
  CodedRows coded(sight.size());
  parallel_blocks(sight.size(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint64_t> heard;
    std::vector<std::size_t> last_used_by(sight.size(), end);
    for (std::size_t row = begin; row < end; ++row) {
      heard.assign((leaves.size() + 63) / 64, 0);
      for_each_bit(sight[row].words, [&](std::uint32_t bit) {
        const std::uint32_t seen = leaves[64 * sight[row].first + bit].sight_row;
        if (std::exchange(last_used_by[seen], row) == row) return;
        const UsedWords other = sight[seen];
        std::uint64_t* const target = heard.data() + other.first;
        for (std::size_t word = 0; word < other.words.size(); ++word) target[word] |= other.words[word];
      });
      append_coded_row(bytes_of_row(heard, leaves.size()), coded[row]);
    }
    progress.advance(static_cast<double>(end - begin) / static_cast<double>(sight.size()));
  });
  return coded;
}

}  // namespace

LeafRows leaf_rows(const Visibility& visibility, std::span<VisLeaf> leaves, const Context& context) {
  CodedRows coded(leaves.size());
  parallel_each(coded.size(), kRowsPerTask, [&](std::size_t cell) {
    append_coded_row(bytes_of_row(visibility.rows[cell], leaves.size()), coded[cell]);
  });

  LeafRows rows;
  std::vector<UsedWords> distinct;
  for (std::size_t cell = 0; cell < leaves.size(); ++cell) {
    leaves[cell].sight_row = rows.table.add_coded(coded[cell]);
    if (leaves[cell].sight_row == distinct.size()) distinct.push_back(used_words(visibility.rows[cell]));
  }
  rows.sight_rows = rows.table.row_count();

  std::vector<std::uint32_t> hearing_of_row;
  for (const std::vector<std::uint8_t>& row : hearing_rows(distinct, leaves, context)) {
    hearing_of_row.push_back(rows.table.add_coded(row));
  }
  for (VisLeaf& leaf : leaves) leaf.hearing_row = hearing_of_row[leaf.sight_row];
  return rows;
}

}  // namespace partita
