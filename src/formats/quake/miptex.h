// A texture as WADs and levels both store it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace partita::quake {

/// Equal for names that mean the same texture: the name in lower case.
[[nodiscard]] std::string texture_key(std::string_view name);

/// A header, then palette indices at four sizes. Always well formed.
class Miptex {
 public:
  static constexpr std::size_t kLongestName = 15;
  static constexpr std::uint32_t kLongestSide = 1 << 15;

  /// Only a header.
  Miptex(std::string_view name, std::uint32_t width, std::uint32_t height);
  /// `pixels` is the largest size, row by row. The others are picked from it, which needs no palette.
  Miptex(std::string_view name, std::uint32_t width, std::uint32_t height, std::string_view pixels);

  /// Copies the texture at the start of `bytes`. Throws an `Error` with `path` and `place`.
  [[nodiscard]] static Miptex parse(std::string_view bytes, const std::filesystem::path& path, std::string_view place);

  [[nodiscard]] std::string_view name() const;
  /// Keeps the first `kLongestName` bytes.
  void rename(std::string_view name);

  /// Usually multiples of 16. Either may be 0 only if there are no pixels.
  [[nodiscard]] std::uint32_t width() const;
  [[nodiscard]] std::uint32_t height() const;
  /// The largest size, row by row. Empty if there is only a header.
  [[nodiscard]] std::string_view pixels() const;
  /// All of it, as in a file.
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  explicit Miptex(std::string_view bytes) : bytes_(bytes) {}

  std::string bytes_;
};

[[nodiscard]] bool is_sky_texture(const Miptex& miptex);
/// Its pixels, except that in a sky each half shows the clouds over what is behind them.
[[nodiscard]] std::string still_pixels(const Miptex& miptex);

}  // namespace partita::quake
