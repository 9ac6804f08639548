#include "verify/Speedup.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <random>

using hone::verify::Speedup;

TEST_CASE("a speed-up must stand out of the noise") {
  CHECK(Speedup{{1.2, 1.22, 1.23, 1.25, 1.3}, 1}.conclusion() ==
        Speedup::Faster);
  CHECK(Speedup{{0.8, 0.81, 0.81, 0.82, 0.84}, 1}.conclusion() ==
        Speedup::Slower);
  CHECK(Speedup{{0.9, 1.1, 1.23, 1.3, 1.6}, 1}.conclusion() ==
        Speedup::NoChange);
  CHECK(Speedup{{1.01, 1.01, 1.01}, 1}.conclusion() == Speedup::NoChange);
  CHECK(Speedup{{2, 2, 2}, 0.003}.conclusion() == Speedup::TooShort);
}

TEST_CASE("equal programs seldom seem to differ") {
  std::mt19937 Dice(1); // NOLINT(bugprone-random-generator-seed): repeatable.
  std::lognormal_distribution<> Time(0, 0.2);
  unsigned Pairs = GENERATE(2, 5, 15, 40), Different = 0;
  for (int Trial = 0; Trial < 2000; ++Trial) {
    Speedup Measured{.OriginalSeconds = 1};
    while (Measured.Ratios.size() < Pairs) {
      double Before = Time(Dice), After = Time(Dice);
      Measured.Ratios.push_back(Before / After);
    }
    std::ranges::sort(Measured.Ratios);
    Different += Measured.conclusion() != Speedup::NoChange;
  }
  CHECK(Different <= 40);
}
