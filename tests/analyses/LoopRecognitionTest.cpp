#include "recursion/guess/LoopRecognition.h"

#include <catch2/catch.hpp>

using namespace hone::recursion;

TEST_CASE("a rectangular nest is recognised whole") {
  std::vector<Tuple> Points;
  for (int64_t I = 9; I > 4; --I)
    for (int64_t J = 0; J < 12; J += 3)
      Points.push_back({I, 2 * I + J});
  RecognisedNest Nest = recogniseLoops(Points);
  REQUIRE(Nest.Loops.size() == 2);
  CHECK(Nest.IsWhole);
  CHECK(Nest.Start == Tuple{9, 18});
  CHECK(Nest.Loops[0].Count == 5);
  CHECK(Nest.Loops[0].Steps == Tuple{-1, -2});
  CHECK(Nest.Loops[1].Count == 4);
  CHECK(Nest.Loops[1].Steps == Tuple{0, 3});

  Points.pop_back();
  CHECK_FALSE(recogniseLoops(Points).IsWhole);
}

TEST_CASE("a triangular nest has two loops, but is no box") {
  std::vector<Tuple> Points;
  for (int64_t I = 0; I < 9; ++I)
    for (int64_t J = 0; J <= I; ++J)
      Points.push_back({I, J});
  RecognisedNest Nest = recogniseLoops(Points);
  CHECK(Nest.Loops.size() == 2);
  CHECK_FALSE(Nest.IsWhole);
}

TEST_CASE("unequal steps make no loop") {
  CHECK(recogniseLoops({{1}, {2}, {4}, {8}, {16}}).Loops.empty());
}
