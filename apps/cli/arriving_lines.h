// Standard input, read as it comes.
#pragma once

#include <iostream>
#include <optional>

#include "partita/error.h"
#include "query_lines.h"

namespace partita::cli {

/// Standard input as runs of whole lines. It waits only when it has no whole line, so a program can ask and wait.
class ArrivingLines {
 public:
  ArrivingLines() {
    std::ios::sync_with_stdio(false);
    while (pending_.size() < 2 && pending_ != "\n" && read_more()) continue;
    if (!is_utf16(pending_)) return;
    while (read_more()) continue;
    pending_ = std::string(TextFile("standard input", buffer_of(pending_)).text());
  }

  /// The text starts with the end of the line before. Nothing is left at the end of the input.
  std::optional<TextFile> next() {
    std::size_t size = 0;
    while ((size = whole_lines()) == 0) {
      pending_.resize(std::min(pending_.size(), kLongestQueryLine + 1));
      if (read_more()) continue;
      if (pending_.empty()) return std::nullopt;
      pending_ += '\n';
    }
    std::string lines = '\n' + pending_.substr(0, size - 1);
    pending_.erase(0, size);
    if (lines.ends_with('\r')) lines.pop_back();
    // A zero byte spoils only its own line.
    if (lines.find('\0') != std::string::npos) std::ranges::replace(lines, '\0', '?');
    return std::optional<TextFile>(std::in_place, "", buffer_of(lines));
  }

 private:
  static constexpr std::size_t kMostAtOnce = 1 << 20;

  [[nodiscard]] std::size_t whole_lines() const {
    if (const std::size_t end = pending_.rfind('\n'); end != std::string::npos) return end + 1;
    // A carriage return at the very end may yet get its line feed.
    return pending_.size() < 2 ? 0 : pending_.rfind('\r', pending_.size() - 2) + 1;
  }

  bool read_more() {
    std::size_t size = std::cin.get(arrived_[0]) ? 1 : 0;
    while (const std::streamsize more =
               std::cin.readsome(arrived_.data() + size, static_cast<std::streamsize>(kMostAtOnce - size))) {
      size += static_cast<std::size_t>(more);
    }
    if (std::cin.bad()) throw Error("standard input cannot be read");
    pending_.append(arrived_.data(), size);
    return size > 0;
  }

  Buffer<char> arrived_{kMostAtOnce};
  std::string pending_;
};

}  // namespace partita::cli
