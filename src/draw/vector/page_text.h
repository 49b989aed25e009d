// The text of an SVG or PDF page, which is mostly short decimals.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/decimal.h"
#include "partita/runtime/math.h"

namespace partita::draw {

/// A length in hundredths of a pixel, which is how finely a page is written.
struct Hundredths {
  std::int64_t count;

  static Hundredths of(double pixels) {
    return {static_cast<std::int64_t>(round_to_integer(std::min(1e9, std::max(-1e9, pixels)) * 100))};
  }
};

/// A number from 0 to 1, to four places.
struct Fraction {
  double value;
};

struct PageText {
  std::string bytes;

  template <class... Parts>
  void add(const Parts&... parts) {
    (put(parts), ...);
  }

 private:
  void put(char letter) { bytes += letter; }
  void put(std::string_view text) { bytes += text; }
  void put(std::size_t number) { put_decimal<1>(static_cast<std::int64_t>(number)); }
  void put(std::uint32_t number) { put_decimal<1>(number); }
  void put(Hundredths number) { put_decimal<100>(number.count); }
  void put(double pixels) { put(Hundredths::of(pixels)); }
  void put(Vec2 place) { add(place.x, ' ', place.y); }
  void put(Fraction number) { put_decimal<10000>(Hundredths::of(number.value * 100).count); }

  template <std::int64_t kScale>
  void put_decimal(std::int64_t scaled) {
    std::array<char, 32> digits{'-'};
    char* end = digits.data() + (scaled < 0 ? 1 : 0);
    scaled = std::abs(scaled);
    if (scaled >= kScale || scaled == 0) end = std::to_chars(end, end + 20, scaled / kScale).ptr;
    if (scaled % kScale != 0) *end++ = '.';
    for (scaled %= kScale; scaled != 0; scaled = scaled * 10 % kScale)
      *end++ = static_cast<char>('0' + scaled * 10 / kScale);
    bytes.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
  }
};

}  // namespace partita::draw
