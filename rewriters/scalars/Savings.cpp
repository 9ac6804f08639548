// Estimates what a temporary saves. Nothing here bears on correctness.

#include "scalars/Finder.h"

using namespace clang;

namespace hone::reuse {
namespace {

class Estimator {
public:
  Estimator(const Unit &U, const Body &Code, const Temporary &Made,
            const Construct *Region)
      : U(U), AST(U.ast()), Code(Code), Made(Made), Region(Region),
        Own(Made.uses()), Start(*Made.Statements.front()) {}

  Savings run() {
    const Node *Home =
        Made.Kind == Temporary::Window ? &Start : Start.Enclosing;
    for (const Temporary::Slot &Each : Made.Slots)
      if (!Each.Uses.empty())
        addSlot(Each, Home);
    if (hindersCompiler() || isFreeOnHost())
      Total.Real = 0;
    return Total;
  }

private:
  /// A CPU reads an element again as an instruction's operand, so only what
  /// leaves a loop repays a guard there.
  bool isFreeOnHost() const {
    return Region && Region->isOnHost() && Made.Kind != Temporary::Window &&
           llvm::all_of(Own, [&](const Reference *Use) {
             return Use->Repeater == Start.Enclosing;
           });
  }

  /// Whether the compiler would do better with the loop as it stands.
  bool hindersCompiler() const {
    if (Made.Kind != Temporary::Window && Made.Claiming.empty())
      return false;
    // Polly overlaps the recurrences of several rows only in memory.
    if (Region)
      return Region->isOnHost() && Made.Kind == Temporary::Window &&
             llvm::is_contained(U.command().Arguments, "-polly");
    // nvcc splits a loop at a test like `j != i`, and then moves more out of
    // its parts than it can with a flag in them.
    return Start.Counts && contains(*Start.Core, [&](const Stmt &S) {
             const auto *If = dyn_cast<IfStmt>(&S);
             const auto *Test = dyn_cast_or_null<BinaryOperator>(
                 If && If->getCond() ? If->getCond()->IgnoreParenImpCasts()
                                     : nullptr);
             return Test && Test->isComparisonOp() &&
                    llvm::any_of(Test->children(), [&](const Stmt *Side) {
                      return variableNamedBy(Side) == Start.Counts->Variable;
                    });
           });
  }

  /// GCC reaches mapped variables through pointers. Its PTX shows that it still
  /// tells them apart, unless they are globals of one type.
  bool areToldApartOnDevice(const Base &A, const Base &B) const {
    return A.Kind == Base::Object && B.Kind == Base::Object && A.Variable &&
           B.Variable &&
           (A.Variable->hasLocalStorage() || B.Variable->hasLocalStorage() ||
            !AST.hasSameType(A.Variable->getType(), B.Variable->getType()));
  }

  /// Whether a compiler must fear that \p Other is the memory of \p Use.
  bool hinders(const Reference &Other, const Reference &Use) const {
    if (llvm::is_contained(Own, &Other) ||
        (Other.At.From && Other.At.From->IsLocal))
      return false;
    QualType A = Other.Written->getType(), B = Use.Written->getType();
    if (!A->isCharType() && !B->isCharType() && A->isScalarType() &&
        !AST.hasSameUnqualifiedType(A, B) &&
        !(A->isIntegerType() && B->isIntegerType() &&
          AST.getTypeSize(A) == AST.getTypeSize(B)))
      return false;
    if (Other.At.From && Other.At.From != Use.At.From && Region &&
        Region->isOffload() &&
        areToldApartOnDevice(*Other.At.From, *Use.At.From))
      return false;
    if (Other.At.From != Use.At.From)
      return Region &&
             (Region->Kind != Construct::Nest || !Other.At.From ||
              !areApartByDeclaration(*Other.At.From, *Use.At.From, Code.Uses));
    return !areDistinct(Code, Other.At, Use.At, nullptr);
  }

  bool isHinderedIn(const Node &Loop, const Reference &Use,
                    bool ByReads) const {
    return llvm::any_of(Code.referencesIn(Loop), [&](const Reference &Other) {
      return (ByReads || Other.Writes) && hinders(Other, Use);
    });
  }

  bool isHinderedBetween(const Reference &From, const Reference &To,
                         bool ByReads) const {
    bool IsBetween = false;
    for (const Reference &Other :
         Code.referencesIn(Start, *Made.Statements.back())) {
      if (&Other == &To)
        break;
      if (IsBetween && (ByReads || Other.Writes) && hinders(Other, To))
        return true;
      IsBetween |= &Other == &From;
    }
    return false;
  }

  void save(const Reference &Use, bool IsReal, References &Saved) {
    Total.Nominal += weightOf(Use.Repeater);
    Total.Real += IsReal ? weightOf(Use.Repeater) : 0;
    if (IsReal)
      Saved.push_back(&Use);
  }

  /// Whether the value that \p Use gets from an earlier iteration is a gain.
  bool isWorthCarrying(const Reference &Use) const {
    bool Recurs = llvm::any_of(Own, std::mem_fn(&Reference::Writes));
    // Without a recurrence the loop could be vectorised, or shared out.
    if (!Recurs && Region &&
        (Region->isOnHost() ||
         (Region->Kind == Construct::Kernels && !Start.Binder)))
      return false;
    // Compilers carry a value for one iteration by themselves, but not nvcc.
    return !Region || isHinderedIn(Start, Use, /*ByReads=*/false) ||
           llvm::any_of(Made.Slots,
                        [](const auto &Each) { return Each.Uses.empty(); });
  }

  void addSlot(const Temporary::Slot &Each, const Node *Home) {
    bool IsCarried = &Each != &Made.Slots.back();
    bool IsLoadPaid = IsCarried || !Each.IsLoaded;
    const Reference *Previous = nullptr, *Stored = nullptr;
    for (const Reference *Use : Each.Uses) {
      bool Repeats = Use->Repeater != Home;
      bool IsFirstInLoop =
          Repeats && (!Previous || Previous->Repeater != Use->Repeater);
      if (Use->Reads && !IsLoadPaid && !Repeats)
        IsLoadPaid = true;
      else if (Use->Reads)
        save(*Use,
             IsFirstInLoop ? isHinderedIn(*Use->Repeater, *Use, false)
             : Previous    ? isHinderedBetween(*Previous, *Use, false)
                           : isWorthCarrying(*Use),
             Total.Loads);
      Previous = Use;
      if (!Use->Writes || Made.Kind != Temporary::Delayed)
        continue;
      if (Repeats)
        save(*Use,
             isHinderedIn(*Use->Repeater, *Use, true) ||
                 Use->In->Parent->Parent != Use->Repeater,
             Total.Stores);
      else if (Stored)
        save(*Stored, isHinderedBetween(*Stored, *Use, true), Total.Stores);
      Stored = Repeats ? Stored : Use;
    }
    // The less that is left outside the loops, the better.
    double Outside = !IsLoadPaid + (Made.Kind == Temporary::Delayed && !Stored);
    Total.Nominal -= Outside * weightOf(Home);
    Total.Real = std::max(0.0, Total.Real - Outside * weightOf(Home));
  }

  const Unit &U;
  const ASTContext &AST;
  const Body &Code;
  const Temporary &Made;
  const Construct *Region;
  References Own;
  const Node &Start;
  Savings Total;
};

} // namespace

double weightOf(const Node *Loop) {
  return Loop ? TripsPerLoop * weightOf(Loop->Enclosing) : 1;
}

Savings Finder::savingsOf(const Temporary &Made) const {
  return Estimator(U, Code, Made, Around.Region).run();
}

} // namespace hone::reuse
