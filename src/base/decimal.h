// Rounding: to whole numbers, and to decimals as a person would have typed them.
#pragma once

#include <cmath>
#include <initializer_list>

namespace partita {

/// To the nearest integer, ties to even, for a value below 2^51 in size; with no call to the maths library.
constexpr double round_to_integer(double value) { return (value + 0x1.8p52) - 0x1.8p52; }

/// Rounds to the few decimal places that can still stay within an error, so that 0.1 comes back as 0.1 after a trip
/// through a grid and a float.
class DecimalRounder {
 public:
  explicit DecimalRounder(double error) : error_(error) {
    while (fine_scale_ * error < 0.5 && fine_scale_ <= kLargestExactScale) fine_scale_ *= 10;
  }

  double operator()(double value) const {
    // Dividing two whole numbers gives the double that the decimal itself would be read as.
    if (fine_scale_ > kLargestExactScale || std::abs(value) * fine_scale_ > 0x1p51) return value;
    const double coarse_scale = fine_scale_ >= 100 ? fine_scale_ / 100 : 1;
    for (const double scale : {coarse_scale, coarse_scale * 10}) {
      const double rounded = round_to_integer(value * scale) / scale;
      if (std::abs(rounded - value) <= error_) return rounded;
    }
    return round_to_integer(value * fine_scale_) / fine_scale_;
  }

 private:
  static constexpr double kLargestExactScale = 1e22;

  double error_;
  double fine_scale_ = 1;
};

}  // namespace partita
