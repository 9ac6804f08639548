#include "schedule/Shapes.h"

#include <catch2/catch.hpp>

using namespace hone;
using namespace hone::schedule;

namespace {

const Polynomial I = atom(0), J = atom(1), N = atom(2);

/// `a[i][j] = a[i + Down][j + Right]`, over a square.
AffineNest shift(int Down, int Right) {
  AffineNest Nest{.Loops = {{.Counter = 0, .Most = N},
                            {.Counter = 1, .Most = N, .Parent = 0}},
                  .Statements = {{{.Loops = {0, 1}}}},
                  .Arrays = {{}},
                  .Atoms = 3};
  Nest.Statements[0].Uses = {
      {.Array = 0, .Subscripts = {I + Down, J + Right}, .Reads = true},
      {.Array = 0, .Subscripts = {I, J}, .Writes = true}};
  return Nest;
}

struct Orders {
  Orders(int Down, int Right) : Nest(shift(Down, Right)) {}

  Schedule loops(const Polynomial &Outer, const Polynomial &Inner) {
    return Make.loop({{0, Outer}}, None,
                     Make.loop({{0, Inner}}, None, {.Statements = {0}}));
  }
  Schedule tiled(const Polynomial &Along) {
    return Shapes::tile(Make.stripOf({{0, Along}}, atom(Sets.newAtom()), None),
                        loops(I, J));
  }
  Schedule inParts(const Constraints &First, const Constraints &Second) {
    std::vector<Schedule> Parts{loops(I, J), loops(I, J)};
    Parts[0].Only[0] = First;
    Parts[1].Only[0] = Second;
    return Shapes::sequence(Parts);
  }
  bool allow(const Schedule &Order) { return preserves(Sets, Order).Holds; }

  AffineNest Nest;
  Instances Sets{Nest};
  Shapes Make{Sets};
};

} // namespace

TEST_CASE("an interchange must keep reads on their side of a write") {
  for (int Down : {-1, 0, 1})
    for (int Right : {-1, 0, 1}) {
      CAPTURE(Down, Right);
      Orders Own(Down, Right);
      CHECK(Own.allow(Own.loops(I, J)));
      CHECK(Own.allow(Own.loops(J, I)) == (Down * Right >= 0));
      CHECK(Own.allow(Own.loops(-I, J)) == (Down == 0));
    }
}

TEST_CASE("tiles of any size need a skew where an interchange is wrong") {
  Orders Own(-1, 1);
  CHECK(Own.allow(Own.tiled(I)));
  CHECK_FALSE(Own.allow(Own.tiled(J)));
  CHECK(Own.allow(Own.tiled(I + J)));
}

TEST_CASE("a wavefront needs a skew that no dependence runs against") {
  for (int Right : {0, 1, 2})
    for (int Skew : {0, 1, 2}) {
      CAPTURE(Right, Skew);
      Orders Own(-1, Right);
      std::optional<Schedule> Order =
          Own.Make.fronts({{0, {0, 1}}}, 1, Skew, atom(Own.Sets.newAtom()),
                          atom(Own.Sets.newAtom()), [&](const Group &All) {
                            return Own.Make.asWritten(All);
                          });
      CHECK((Order && Own.allow(*Order)) == (Skew >= Right));
    }
}

TEST_CASE("the parts of a loop run each instance once, and in order") {
  Orders Own(-1, 0);
  CHECK(Own.allow(Own.inParts({3 - I}, {I - 4})));
  CHECK_FALSE(Own.allow(Own.inParts({I - 4}, {3 - I})));
  CHECK(Own.allow(Own.inParts({J - 4}, {3 - J})));
  CHECK_FALSE(Own.allow(Own.inParts({3 - J}, {J - 5})));
  CHECK_FALSE(Own.allow(Own.inParts({3 - J}, {J - 3})));
}

TEST_CASE("a loop that carries a dependence is known to") {
  Orders Own(0, -1);
  Schedule Order = Own.loops(I, J);
  CHECK(preserves(Own.Sets, Order).Carriers ==
        std::set{Order.Children[0].Iterator});
}

TEST_CASE("a spent budget proves nothing") {
  Orders Own(0, 0);
  Own.Sets.limitTo(1);
  CHECK_FALSE(Own.allow(Own.loops(I, J)));
}
