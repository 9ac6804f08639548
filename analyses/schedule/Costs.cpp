#include "schedule/Costs.h"

using namespace llvm;

namespace hone::schedule {

/// Compilers unroll a loop of so many iterations, and vectorise the one around.
constexpr int64_t MaxUnrolled = 16;
constexpr double UsualTrips = 256;
/// In operations.
constexpr double DivisionCost = 8, CallCost = 80;

double operationsOf(const Statement &Own) {
  return Own.Operations + Own.Divisions * DivisionCost + Own.Calls * CallCost;
}

static bool hasMiddle(const Loop &Own) {
  return !Own.Trips || *Own.Trips > Own.LowEdge + Own.HighEdge;
}

Costs::Costs(const AffineNest &Nest, const Group &All)
    : Nest(Nest), All(All), First(All.begin()->second.front()),
      Hottest(*max_element(make_first_range(All), [&](int A, int B) {
        return weightOf(A) < weightOf(B);
      })) {}

bool Costs::isShort(int Loop) const { return !hasRoom(Loop, MaxUnrolled + 1); }

bool Costs::hasRoom(int Loop, int64_t Trips) const {
  return Nest.IsEager || Nest.Loops[Loop].Trips.value_or(Trips) >= Trips;
}

double Costs::tripsOf(int Loop) const {
  return std::min<double>(Nest.Loops[Loop].Trips.value_or(UsualTrips),
                          UsualTrips);
}

double Costs::weightOf(int Number) const {
  const Statement &Own = Nest.Statements[Number];
  double Weight = operationsOf(Own) + Own.Uses.size() + 1;
  for (int Each : All.at(Number))
    Weight *= Nest.IsEager ? UsualTrips : tripsOf(Each);
  return Weight;
}

bool Costs::isHot(int Statement) const {
  constexpr double Share = 1.0 / 12;
  return weightOf(Statement) >= weightOf(Hottest) * Share ||
         innerLoopOf(Statement) == innerLoopOf(Hottest);
}

int Costs::innerLoopOf(int Statement) const {
  ArrayRef<int> Loops = All.at(Statement);
  // Unrolled or not, a long chain of additions waits.
  while (Loops.size() > 1 && isShort(Loops.back()))
    Loops = Loops.drop_back();
  return Loops.back();
}

Move Costs::moveOf(const Use &Access, int Loop) const {
  auto Known = Access.Moves.find(Loop);
  return Known == Access.Moves.end() ? Move::Stays : Known->second;
}

std::vector<int> Costs::bodyOf(int Statement) const {
  std::vector<int> Body;
  for (int Each : make_first_range(All))
    if (innerLoopOf(Each) == innerLoopOf(Statement))
      Body.push_back(Each);
  return Body;
}

std::vector<const Use *> Costs::usesIn(ArrayRef<int> Body) const {
  std::vector<const Use *> Uses;
  for (int Number : Body)
    for (const Use &Each : Nest.Statements[Number].Uses)
      if (Each.IsData)
        Uses.push_back(&Each);
  return Uses;
}

bool Costs::isPlain(ArrayRef<int> Body) const {
  return none_of(Body, [&](int Number) {
    const Statement &Own = Nest.Statements[Number];
    return Own.Calls || Own.Branches ||
           any_of(Own.Tests, [](const Test &Each) { return Each.size() > 1; });
  });
}

bool Costs::allHot(function_ref<bool(ArrayRef<int>, int)> Test) const {
  return all_of(make_first_range(All), [&](int Each) {
    return !isHot(Each) ||
           (innerLoopOf(Each) == First ? innerLoopOf(Hottest) != First
                                       : Test(bodyOf(Each), innerLoopOf(Each)));
  });
}

bool Costs::steps(ArrayRef<int> Body, int Loop) const {
  return all_of(usesIn(Body), [&](const Use *Each) {
    return moveOf(*Each, Loop) == Move::Steps ||
           (moveOf(*Each, Loop) == Move::Stays && !Each->Writes);
  });
}

size_t Costs::jumpsOf(ArrayRef<int> Body, int Loop) const {
  std::set<int> Arrays;
  for (const Use *Each : usesIn(Body))
    if (moveOf(*Each, Loop) == Move::Jumps)
      Arrays.insert(Each->Array);
  return Arrays.size();
}

/// Compilers reorder sums of integers by themselves.
bool Costs::waits(ArrayRef<int> Body, int Loop, bool ForSums) const {
  const schedule::Loop &Own = Nest.Loops[Loop];
  std::vector<const Use *> Uses = usesIn(Body);
  auto Feeds = [&](const Use &Write, const Use &Read) {
    if (Write.Array != Read.Array || !Write.Writes || !Read.Reads ||
        !Write.IsFloat)
      return false;
    // A sum is the only variable that its loop carries.
    if (moveOf(Write, Loop) == Move::Stays)
      return Write.Subscripts == Read.Subscripts &&
             (ForSums ? !Nest.SumsReorder || !Write.Reads : !Write.Reads);
    return any_of(std::array{1, 2}, [&](int Distance) {
      return llvm::equal(Write.Subscripts, Read.Subscripts,
                         [&](const Polynomial &A, const Polynomial &B) {
                           return A - B == A.coefficientOf({Own.Counter}) *
                                               Distance * Own.Sign;
                         });
    });
  };
  return any_of(Uses, [&](const Use *Write) {
    return any_of(Uses, [&](const Use *Read) { return Feeds(*Write, *Read); });
  });
}

std::optional<Product> Costs::productOf(int Summing, int Target) const {
  constexpr int64_t MinSteps = 8, MinRows = 4;
  const Use &Sum = Nest.Statements[Summing].Uses[Target];
  std::vector<int> Body = bodyOf(Summing), Owners;
  double Steps = 1;
  for (int Each : All.at(Summing))
    if (moveOf(Sum, Each) != Move::Stays)
      Owners.push_back(Each);
    else
      Steps *= Nest.IsEager ? UsualTrips : tripsOf(Each);
  if (Owners.size() < 2 || Steps < MinSteps)
    return std::nullopt;

  std::optional<Product> Best;
  for (int Columns : reverse(Owners)) {
    auto IsReusedIn = [&](int Rows) {
      bool IsAny = false;
      for (const Use *Each : usesIn(Body)) {
        Move Along = moveOf(*Each, Columns);
        if (Each->Writes
                ? Along != Move::Steps || moveOf(*Each, Rows) == Move::Stays
            : moveOf(*Each, Rows) != Move::Stays
                ? Along > Move::Steps
                : Along > Move::Steps && Each->Text == None)
          return false;
        IsAny |= Along != Move::Stays && moveOf(*Each, Rows) == Move::Stays;
      }
      return IsAny;
    };
    Product Found{Summing, Target, None, Columns, Owners};
    erase(Found.Outer, Columns);
    Found.Rows = Found.Outer.back();
    if (isShort(Columns) || !hasRoom(Found.Rows, MinRows) ||
        !all_of(Found.Outer, IsReusedIn))
      continue;
    Found.Outer.pop_back();
    if (!Best || (Nest.Arrays[Sum.Array].Home != None &&
                  jumpsOf(Body, Columns) < jumpsOf(Body, Best->Columns)))
      Best = Found;
  }
  return Best;
}

std::optional<Product> Costs::product() const {
  constexpr double MaxOperations = 16;
  std::vector<int> Body = bodyOf(Hottest);
  double Operations = 0;
  for (int Each : Body)
    Operations += operationsOf(Nest.Statements[Each]);
  if (!isPlain(Body) || Operations > MaxOperations)
    return std::nullopt;
  for (int Summing : Body) {
    ArrayRef<Use> Uses = Nest.Statements[Summing].Uses;
    for (auto [Number, Each] : enumerate(Uses))
      if (Each.Writes &&
          (Each.Text != None || Nest.Arrays[Each.Array].Home != None) &&
          any_of(Uses, [&](const Use &Read) {
            return Read.Reads && Read.Array == Each.Array &&
                   Read.Subscripts == Each.Subscripts;
          }))
        return productOf(Summing, Number);
  }
  return std::nullopt;
}

bool Costs::jumps() const {
  return any_of(make_first_range(All), [&](int Each) {
    return isHot(Each) && jumpsOf(Each, innerLoopOf(Each)) > 0;
  });
}

bool Costs::wantsVectors() const {
  return !isShort(First) && allHot([&](ArrayRef<int> Body, int Inner) {
    size_t Jumps = jumpsOf(Body, Inner);
    if (Jumps > 2 * jumpsOf(Body, First) &&
        any_of(usesIn(Body),
               [&](const Use *Each) {
                 return moveOf(*Each, Inner) == Move::Jumps &&
                        moveOf(*Each, First) != Move::Stays;
               }) &&
        none_of(Body, [&](int Each) { return Nest.Statements[Each].Calls; }) &&
        none_of(usesIn(Body), [&](const Use *Each) {
          return Each->Writes && moveOf(*Each, First) == Move::Stays;
        }))
      return true;
    return isPlain(Body) && steps(Body, First) && waits(Body, Inner);
  });
}

size_t Costs::streams() const {
  std::set<std::pair<int, std::vector<Polynomial>>> Rows;
  for (int Number : bodyOf(Hottest))
    for (const Use *Each : usesIn(Number))
      if (moveOf(*Each, First) != Move::Stays &&
          Nest.Arrays[Each->Array].Home == None &&
          moveOf(*Each, innerLoopOf(Hottest)) != Move::Stays)
        Rows.emplace(Each->Array, ArrayRef(Each->Subscripts)
                                      .drop_back(!Each->Subscripts.empty())
                                      .vec());
  return Rows.size();
}

/// In one iteration of \p Loop, to memory that outlives the nest.
double Costs::storesIn(ArrayRef<int> Body, int Loop) const {
  double Stores = 0;
  for (int Number : Body) {
    double Own = count_if(usesIn(Number), [&](const Use *Each) {
      return Each->Writes && moveOf(*Each, Loop) != Move::Stays &&
             Nest.Arrays[Each->Array].Home == None;
    });
    for (int Each : All.at(Number))
      Own *= Each > Loop ? tripsOf(Each) : 1;
    Stores += Own;
  }
  return Stores;
}

bool Costs::wantsSums() const {
  // Beyond these the processor is busy enough with one iteration.
  constexpr double MaxInSum = 10, MaxInRecurrence = 48, MaxStores = 4;
  constexpr size_t MaxStreams = 8;
  int Waiting = 0;
  return hasRoom(First, 8) && streams() <= MaxStreams &&
         allHot([&](ArrayRef<int> Body, int Inner) {
           double Operations = 0;
           for (int Each : Body)
             Operations += operationsOf(Nest.Statements[Each]);
           bool Waits = waits(Body, Inner) &&
                        storesIn(Body, Inner) <= MaxStores &&
                        Operations <= (waits(Body, Inner, /*ForSums=*/false)
                                           ? MaxInRecurrence
                                           : MaxInSum);
           Waiting += Waits;
           // A loop further in would serve better.
           for (int Loop : ArrayRef(All.at(Body.back())).drop_front())
             if (Loop != Inner && Nest.Loops[Loop].Parent < Inner &&
                 Loop < Inner && !isShort(Loop) &&
                 any_of(
                     usesIn(Body),
                     [&](const Use *Each) {
                       return Each->Writes &&
                              moveOf(*Each, Loop) != Move::Stays &&
                              Nest.Arrays[Each->Array].Home < Inner;
                     }))
               return false;
           return isPlain(Body) && any_of(usesIn(Body), [&](const Use *Each) {
                    return Each->Writes &&
                           (moveOf(*Each, First) != Move::Stays) == Waits;
                  });
         }) &&
         Waiting > 0;
}

bool Costs::wantsJam() const {
  constexpr double MaxOperations = 6;
  std::vector<int> Body = bodyOf(Hottest);
  int Inner = innerLoopOf(Hottest);
  double Operations = 0;
  for (int Each : Body)
    Operations += operationsOf(Nest.Statements[Each]);
  return All.at(Hottest).size() == 2 && Inner != First && hasRoom(First, 8) &&
         Operations <= MaxOperations && isPlain(Body) && steps(Body, Inner) &&
         !waits(Body, Inner) && sharesRow() && all_of(Body, [&](int Each) {
           return Nest.Statements[Each].Tests.empty();
         });
}

bool Costs::sharesRow() const {
  std::vector<const Use *> Uses = usesIn(bodyOf(Hottest));
  return any_of(Uses, [&](const Use *Write) {
    return Write->Writes && moveOf(*Write, First) == Move::Stays &&
           any_of(Uses, [&](const Use *Read) {
             return Read->Reads && Read->Array == Write->Array &&
                    Read->Subscripts == Write->Subscripts;
           });
  });
}

bool Costs::wantsTimeTile() const {
  return hasRoom(First, 4) && All.at(Hottest).size() >= 3 &&
         hasRoom(All.at(Hottest)[1], 64) &&
         allHot([&](ArrayRef<int> Body, int Inner) {
           return isPlain(Body) && steps(Body, Inner) && !waits(Body, Inner) &&
                  all_of(usesIn(Body), [&](const Use *Each) {
                    return Nest.Arrays[Each->Array].Home != None ||
                           (moveOf(*Each, First) == Move::Stays &&
                            (!Each->Writes ||
                             moveOf(*Each, All.at(Body[0])[1]) == Move::Jumps));
                  });
         });
}

bool Costs::fillsGrid() const {
  ArrayRef<int> Loops = ArrayRef(All.at(Hottest)).take_front(2);
  return any_of(make_first_range(All), [&](int Number) {
    return ArrayRef(All.at(Number)).take_front(2) == Loops &&
           any_of(Nest.Statements[Number].Uses, [&](const Use &Each) {
             return Each.Writes && Nest.Arrays[Each.Array].Home == None &&
                    none_of(Loops, [&](int Loop) {
                      return moveOf(Each, Loop) == Move::Stays;
                    });
           });
  });
}

int Costs::loopToTile() const {
  ArrayRef<int> Loops = All.at(Hottest);
  int Inner = innerLoopOf(Hottest);
  if (Inner == First || !hasRoom(Loops[1], 128) || !hasRoom(First, 128) ||
      Nest.Statements[Hottest].Calls)
    return None;
  for (const Use *Each : usesIn(Hottest)) {
    Move Outer = moveOf(*Each, First);
    if (moveOf(*Each, Inner) == Move::Jumps &&
        (Loops[1] == Inner
             ? Outer == Move::Steps
             : Outer == Move::Stays && moveOf(*Each, Loops[1]) == Move::Steps))
      return Loops[1];
  }
  return None;
}

bool Costs::isSerial(int Statement) const {
  return Nest.Statements[Statement].Calls || !steps(Statement, First) ||
         waits(Statement, First);
}

bool Costs::wantsStrips() const {
  constexpr double MinOperations = 24, MinShare = 0.4;
  double Serial = 0, Vector = 0;
  // Where only strides are in the way, passing the variables through memory
  // costs what the vectors gain.
  bool IsBlocked = false;
  for (const auto &[Number, Loops] : All) {
    if (innerLoopOf(Number) != First)
      return false;
    double Operations = operationsOf(Nest.Statements[Number]) + 1;
    for (int Each : drop_begin(Loops))
      Operations *= tripsOf(Each);
    (isSerial(Number) ? Serial : Vector) += Operations;
    IsBlocked |= Nest.Statements[Number].Calls || waits(Number, First);
  }
  return !isShort(First) && Serial > 0 &&
         (Nest.IsEager ? Vector > 0
                       : IsBlocked && Vector >= std::max(MinOperations,
                                                         Serial * MinShare));
}

std::optional<Polynomial> Costs::pivot() const {
  AtomId Counter = Nest.Loops[First].Counter;
  std::vector<const Use *> Uses = usesIn(bodyOf(Hottest));
  for (const Use *Write : Uses)
    for (const Use *Read : Uses)
      if (Write->Writes && !Read->Writes && Write->Array == Read->Array &&
          !Write->Subscripts.empty() &&
          Write->Subscripts.size() == Read->Subscripts.size() &&
          Write->Subscripts.back().coefficientOf({Counter}) == 1 &&
          Read->Subscripts.back().isExact() &&
          moveOf(*Read, First) == Move::Stays &&
          ArrayRef(Write->Subscripts).drop_back() ==
              ArrayRef(Read->Subscripts).drop_back())
        return Read->Subscripts.back() - Write->Subscripts.back() +
               atom(Counter);
  return std::nullopt;
}

bool Costs::wantsEdges() const {
  const Loop &Own = Nest.Loops[First];
  std::vector<int> Body = bodyOf(Hottest);
  return (Nest.IsRepeated || Own.Parent != None) && !isShort(First) &&
         Own.Divisor == 1 && hasMiddle(Own) &&
         all_of(make_second_range(All),
                [](ArrayRef<int> Loops) { return Loops.size() == 1; }) &&
         none_of(Body, [&](int Each) { return Nest.Statements[Each].Calls; }) &&
         !waits(Body, First) && (Own.LowEdge + Own.HighEdge > 0 || pivot());
}

} // namespace hone::schedule
