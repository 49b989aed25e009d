// Bytes for the tests of Quake's formats: from the corpus, made by hand, and damaged.
#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <vector>

#include "base/files.h"
#include "base/hash.h"
#include "support/files.h"

namespace partita::quake {

inline std::filesystem::path quake_corpus() { return test::shared_path("corpus/quake"); }

inline std::vector<std::filesystem::path> corpus_files(std::string_view folder, std::string_view extension) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(quake_corpus() / folder)) {
    if (entry.path().extension() == extension) paths.push_back(entry.path());
  }
  EXPECT_FALSE(paths.empty());
  return paths;
}

inline std::string bytes_in(const std::filesystem::path& path) {
  const Buffer<char> bytes = read_file(path);
  return {bytes.begin(), bytes.end()};
}

inline std::string words(std::initializer_list<std::uint32_t> values) {
  std::string bytes;
  for (const std::uint32_t value : values) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

inline std::string padded(std::string_view text, std::size_t size) {
  std::string field(size, '\0');
  text.copy(field.data(), size);
  return field;
}

/// 16 by 16 pixels of `colour`.
inline std::string miptex_bytes(const std::string& name, char colour) {
  return padded(name, 16) + words({16, 16, 40, 296, 360, 376}) + std::string(340, colour);
}

/// Gives `read` every prefix of `sample`, and seeded mutations of it. Anything but a result or an `Error` fails.
template <class Read>
void expect_only_errors_from_damage(const std::string& sample, Read&& read) {
  std::size_t refused = 0;
  const auto attempt = [&](std::string_view bytes) {
    refused += test::error_from([&] { read(buffer_of(bytes)); }).empty() ? 0 : 1;
  };
  attempt(sample);
  ASSERT_EQ(refused, 0);
  for (std::size_t size = 0; size < sample.size(); ++size) attempt(sample.substr(0, size));
  EXPECT_GT(refused, sample.size() / 2);

  Random random(1);
  const auto size = static_cast<std::uint32_t>(sample.size());
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = sample;
    for (int change = 0; change <= round % 3; ++change) {
      const char value = round % 2 == 0 ? static_cast<char>(random.below(256)) : sample[random.below(size)];
      bytes[random.below(size)] = value;
    }
    attempt(bytes);
  }
}

}  // namespace partita::quake
