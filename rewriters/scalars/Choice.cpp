#include "hone/analyses/reuse/Placement.h"
#include "scalars/Finder.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace hone::reuse {

constexpr size_t MaxReferences = 2000;

/// Each of two elements has been told apart from the references to the other,
/// but perhaps only inside a loop that does not run, while both are held.
static bool mayBeOneElement(const Body &Code, const Temporary &A,
                            const Temporary &B) {
  const Address &One = A.uses().front()->At, &Other = B.uses().front()->At;
  const Node &StartA = *A.Statements.front(), &StartB = *B.Statements.front();
  if (One.From != Other.From || A.Kind == Temporary::Window ||
      B.Kind == Temporary::Window ||
      (A.Kind == Temporary::Read && B.Kind == Temporary::Read) ||
      A.Statements.back()->EndReference <= StartB.FirstReference ||
      B.Statements.back()->EndReference <= StartA.FirstReference)
    return false;
  const Node &Inner = StartA.isWithin(*StartB.Parent) ? StartA : StartB;
  return !areDistinct(Code, One, Other, Inner.Enclosing);
}

Choice chooseTemporaries(const Unit &U, Body &Code, const Spelling &Spelled,
                         Surroundings &Around, unsigned Budget) {
  if (Code.References.size() > MaxReferences)
    return {.Obstacle =
                Decline{Reason::TooComplex, U.placeOf(Code.Whole.getBeginLoc()),
                        "it has too many references"}};
  Finder Search(U, Code, Spelled, Around);
  Search.run();
  std::vector<Temporary> &All = Search.Found;
  auto Worth = [&](const Temporary &Each) {
    unsigned Cost = Each.registers(U.ast());
    return std::pair(Each.Saved.Real / Cost, Each.Saved.Nominal / Cost);
  };
  llvm::stable_sort(All, [&](const Temporary &A, const Temporary &B) {
    return Worth(A) > Worth(B);
  });

  Choice Result{.Obstacle = Search.Obstacle};
  llvm::DenseSet<const Reference *> Taken;
  std::vector<unsigned> Live(Code.References.size());
  for (Temporary &Each : All) {
    if (Result.Pays && Each.Saved.Real <= 0)
      break;
    References Uses = Each.uses();
    auto Life =
        llvm::make_range(Live.begin() + Each.Statements.front()->FirstReference,
                         Live.begin() + Each.Statements.back()->EndReference);
    unsigned Cost = Each.registers(U.ast()),
             Peak = *llvm::max_element(Life) + Cost;
    auto Clashes = [&](const Temporary &Other) {
      return mayBeOneElement(Code, Each, Other);
    };
    if (Peak > Budget || llvm::any_of(Result.Chosen, Clashes) ||
        llvm::any_of(Uses, [&](auto *Use) { return Taken.contains(Use); }))
      continue;
    Taken.insert_range(Uses);
    for (unsigned &Count : Life)
      Count += Cost;
    Result.Registers = std::max(Result.Registers, Peak);
    Result.Pays |= Each.Saved.Real > 0;
    Result.Chosen.push_back(std::move(Each));
  }
  return Result;
}

std::vector<Assumption> typesOf(ArrayRef<Temporary> Chosen) {
  std::vector<Assumption> Tests;
  for (const Temporary &Each : Chosen)
    if (std::optional<Assumption> Test =
            typeTestOf(Each.uses().front()->At, Each.Type))
      Tests.push_back(*Test);
  return Tests;
}

void addBenefit(const Choice &Made, std::map<std::string, int> &Benefit) {
  struct Counts {
    int Loads = 0, Stores = 0;
  };
  llvm::MapVector<const Node *, Counts> ByLoop;
  for (const Temporary &Each : Made.Chosen) {
    for (const Reference *Load : Each.Saved.Loads)
      ++ByLoop[Load->Repeater].Loads;
    for (const Reference *Store : Each.Saved.Stores)
      ++ByLoop[Store->Repeater].Stores;
  }
  Counts Best;
  double Most = 0;
  for (auto [Loop, Saved] : ByLoop)
    if (double Worth = weightOf(Loop) * (Saved.Loads + Saved.Stores);
        Worth > Most) {
      Most = Worth;
      Best = Saved;
    }
  Benefit["loads_saved"] = Best.Loads;
  Benefit["stores_saved"] = Best.Stores;
  Benefit["registers"] = Made.Registers;
}

} // namespace hone::reuse
