#include "verify/Speedup.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace hone::verify {

/// Student's t for 99%, on both sides.
static double criticalValue(size_t Freedoms) {
  constexpr double Table[] = {63.66, 9.92, 5.84, 4.60, 4.03, 3.71, 3.50,
                              3.36,  3.25, 3.17, 3.11, 3.05, 3.01, 2.98};
  return Table[std::min(Freedoms, std::size(Table)) - 1];
}

Speedup::Conclusion Speedup::conclusion() const {
  if (OriginalSeconds < MinSeconds)
    return TooShort;
  // Two copies of one program can differ steadily, by where their pages lie.
  constexpr double LeastChange = 0.02;
  double Count = Ratios.size(), Mean = 0, Squares = 0;
  for (double Each : Ratios)
    Mean += std::log(Each) / Count;
  for (double Each : Ratios)
    Squares += std::pow(std::log(Each) - Mean, 2);
  double Noise = criticalValue(Ratios.size() - 1) *
                 std::sqrt(Squares / (Count - 1) / Count);
  if (std::abs(Mean) <= Noise || std::abs(std::log(median())) <= LeastChange)
    return NoChange;
  return Mean > 0 ? Faster : Slower;
}

std::string Speedup::str() const {
  std::string Range =
      llvm::formatv("({0:f2} to {1:f2} in {2} pairs of runs)", Ratios.front(),
                    Ratios.back(), Ratios.size());
  switch (conclusion()) {
  case TooShort:
    return llvm::formatv("too short to time (under {0} s)", MinSeconds);
  case NoChange:
    return "no measurable change " + Range;
  default:
    return llvm::formatv("{0}{1:f2} times as fast {2}",
                         conclusion() == Slower ? "slower, " : "", median(),
                         Range);
  }
}

} // namespace hone::verify
