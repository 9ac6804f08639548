// Lanes run the same statements with the same values of the counters. Each lane
// keeps its own order, and only a later lane can overtake an earlier one. That
// changes nothing if the two share no variable that they assign, no element of
// which one writes, and no effect besides.

#include "scalars/Lanes.h"

#include "text/Naming.h"

using namespace clang;

namespace hone::reuse {
namespace {

constexpr size_t MaxReferences = 64;
constexpr unsigned TileRows = 2;

bool countsUp(const ASTContext &AST, const Node &Loop) {
  const std::optional<Counter> &Counts = Loop.Counts;
  return Counts && Counts->step() == 1 && Counts->Lead && Counts->Least &&
         Counts->Most && Counts->Bound == Counts->Test->getRHS() &&
         (Counts->Approach == BO_LT || Counts->Approach == BO_LE) &&
         Loop.Whole == Loop.Core && !Loop.IsBrokenOff && !Loop.IsContinued &&
         !Counts->First->HasSideEffects(AST, false) &&
         !Counts->Bound->HasSideEffects(AST, false);
}

std::optional<Lanes> shapeOf(const ASTContext &AST, const Node &Outer) {
  if (Outer.Kind != Node::Loop || !countsUp(AST, Outer) || Outer.Fence ||
      Outer.HoldsParallelLoop || !Outer.Parent->TakesStatements ||
      Outer.EndReference - Outer.FirstReference > MaxReferences || Outer.Binder)
    return std::nullopt;
  auto IsSimple = [](const Node *Each) { return Each->Kind == Node::Simple; };
  Span All = Outer.Children.front()->Children,
       Rest = All.drop_while([&](const Node *Each) {
         return IsSimple(Each) || Each->Kind == Node::If;
       });
  if (Rest.empty() || Rest.front()->Kind != Node::Loop)
    return std::nullopt;
  const Node &Inner = *Rest.front();
  if (!countsUp(AST, Inner) || Inner.Binder ||
      !llvm::all_of(Inner.Children.front()->Children, IsSimple))
    return std::nullopt;
  return Lanes{Outer, Inner, All.drop_back(Rest.size()), Rest.drop_front(),
               variableNamedBy(Inner.Counts->Bound) == Outer.Counts->Variable};
}

/// Whether \p Count iterations of \p Loop in a row may stay inside the arrays
/// whose length is known. If not, a strip never runs, and GCC warns of it.
bool fitsArrays(const ASTContext &AST, Body &Code, const Node &Loop,
                unsigned Count) {
  const Counter &Counts = *Loop.Counts;
  for (const Reference &Each : Code.referencesIn(Loop)) {
    const Base &From = *Each.At.From;
    if (!From.Variable)
      continue;
    QualType Type = From.Variable->getType().getNonReferenceType();
    for (const Step &Part : Each.At.Path) {
      if (Type.isNull())
        break;
      const ArrayType *Array = AST.getAsArrayType(Type);
      Type = Part.Member ? Part.Member->getType()
             : Array     ? Array->getElementType()
                         : Type->getPointeeType();
      const auto *Sized = dyn_cast_or_null<ConstantArrayType>(Array);
      std::optional<Polynomial> Factor = Part.Index.factorOf(Counts.Id);
      int64_t Slope = Factor ? Factor->asNumber().value_or(0) : 0;
      if (!Sized || Slope == 0)
        continue;
      // Where the start is not known, assume the one that leaves most room.
      double Last = double(Sized->getZExtSize()) - 1,
             Start = Slope > 0 ? 0 : Last;
      if (std::optional<int64_t> Known =
              Code.Values.replace(Part.Index, Counts.Id, *Counts.Least)
                  .asNumber())
        Start = double(*Known);
      if (double End = Start + double(Slope) * (Count - 1);
          End < 0 || End > Last)
        return false;
    }
  }
  return true;
}

class Judge {
public:
  Judge(const ASTContext &AST, Body &Code, Surroundings &Around, Lanes &Found)
      : AST(AST), Code(Code), Around(Around), Found(Found), Outer(Found.Outer),
        Inner(Found.Inner), I(*Outer.Counts), J(*Inner.Counts) {}

  bool isRight() const {
    return sharesInnerLoop() && separateVariables(Code, Found) &&
           !callsShowOrder(Code, Found, Outer) && keepsDependences();
  }

  /// Sets the number of lanes, if they pay. This bears on speed alone.
  bool pays() {
    constexpr unsigned VectorBytes = 128, FewRows = 4, MaxHeld = 3,
                       MaxStreams = 2;
    std::set<Address> Held, Streams;
    const Reference *Sum = nullptr;
    QualType Carried = ownSum(), Written;
    Found.AreVectors = true;
    for (const Reference &Each : Code.referencesIn(Inner)) {
      bool ByLane = Code.shifted(Each.At, I, 1) != Each.At,
           ByStep = Code.shifted(Each.At, J, 1) != Each.At;
      // An accessor's own reads count as conditional.
      if ((Each.IsConditional && !isa<CallExpr>(Each.Written)) ||
          (Each.Writes && !isLinear(Each.At)))
        return false;
      if (Each.Writes)
        Written = Each.Written->getType();
      if (ByLane)
        (ByStep ? Streams : Held).insert(Each.At);
      Found.AreVectors &= ByLane ? isContiguous(Each.At) : !Each.Writes;
      if (Each.Writes && ByLane && !ByStep && isRead(Each.At) &&
          Each.Written->getType()->isRealFloatingType())
        Sum = &Each;
    }
    // Without a sum, lanes still turn a walk down one column into one down
    // many.
    bool SweepsColumns =
        Found.AreVectors && !Written.isNull() && jumps() && !Found.IsTriangular;
    QualType Element = Sum ? Sum->Written->getType()
                       : !Carried.isNull() || !SweepsColumns ? Carried
                                                             : Written;
    if (Element.isNull() || AST.getTypeSize(Element) > 64 || isShort() ||
        (Held.empty() && Streams.empty()))
      return false;
    // One text serves all instantiations.
    unsigned Bytes =
        Code.Uses.function().isTemplateInstantiation()
            ? sizeof(float)
            : std::max<unsigned>(AST.getTypeSize(Element) / 8, sizeof(float));
    Found.Count = Found.AreVectors                   ? VectorBytes / Bytes
                  : Held.size() + Streams.size() > 2 ? FewRows
                                                     : 2 * FewRows;
    if (Sum && (!Found.AreVectors || Around.Region))
      Found.Held = usesToHold(*Sum);
    // More would spill registers, or the rows could share a set of the cache.
    return Found.AreVectors ||
           (Held.size() <= MaxHeld && Streams.size() <= MaxStreams);
  }

  /// Given isRight(), whether \p Rows, the loop around the outer one, can have
  /// lanes too. Each pair of their counters must own the elements that it
  /// writes, so that the pairs can run in any order.
  bool areIndependentIn(const Node &Rows) const {
    if (Found.IsTriangular || !countsUp(AST, Rows) || Rows.Fence ||
        Rows.Children.front()->Children.size() > 1 ||
        Outer.Parent->Parent != &Rows || !Rows.Parent->TakesStatements ||
        !isPlain() || Rows.Binder ||
        callsShowOrder(Code, {Outer, Inner}, Rows) ||
        Code.variesIn(*J.Least, *Rows.Whole) ||
        Code.variesIn(*J.Most, *Rows.Whole))
      return false;
    // Where one of the two loops is empty, they end with other values.
    if (!Code.Uses.isOnlyCounter(*I.Variable) ||
        !Code.Uses.isOnlyCounter(*J.Variable))
      return false;
    Lanes Wide{Rows, Outer};
    Judge Across(AST, Code, Around, Wide);
    if (!Across.sharesInnerLoop() ||
        llvm::any_of(Code.Assignments, [&](auto &Each) {
          return Each.In == &Rows && Each.Variable != Rows.Counts->Variable;
        }))
      return false;
    return llvm::all_of(Code.referencesIn(Rows), [&](const Reference &Each) {
      if (Each.In == &Rows)
        return isLeftAlone(Each, Rows);
      if (!Each.Writes)
        return true;
      auto IsElsewhere = [&](const Reference &Other) {
        return Other.At.From == Each.At.From && Other.At != Each.At;
      };
      // What is linear in the two counters does not vary with the third.
      return llvm::none_of(Code.referencesIn(Rows), IsElsewhere) &&
             Across.isLinear(Each.At) && isContiguous(Each.At) &&
             llvm::any_of(Each.At.Path, [&](const Step &Part) {
               return Across.areApart(Part.Index, Shared, Part.Index, Shared);
             });
    });
  }

  bool hasSumInMemory() const {
    return llvm::any_of(Code.referencesIn(Inner), [&](const Reference &Each) {
      return Each.Writes && Code.shifted(Each.At, J, 1) == Each.At;
    });
  }

  /// Whether the inner loop steps across the rows of some array.
  bool jumps() const {
    return llvm::any_of(Code.referencesIn(Inner), [&](const Reference &Each) {
      return isContiguous(Each.At) && Code.shifted(Each.At, J, 1) != Each.At &&
             llvm::none_of(std::array{1, -1}, [&](int Sign) {
               return Code.shifted(Each.At, J, Sign) ==
                      Code.shifted(Each.At, I, 1);
             });
    });
  }

private:
  /// The runs of a lane's statements, in the order in which all lanes take
  /// them.
  enum Phase { Head, Shared, Rest, Tail };
  struct Run {
    const Reference &Use;
    Phase In;
  };

  bool sharesInnerLoop() const {
    if (Code.variesIn(*J.Least, *Outer.Whole))
      return false;
    if (!Found.IsTriangular)
      return !Code.variesIn(*J.Most, *Outer.Whole);
    // The rest starts right after the first lane's last iteration, so that must
    // not lie before the loop's start.
    return AST.hasSameUnqualifiedType(I.Variable->getType(),
                                      J.Variable->getType()) &&
           isPositive(Code, *J.Most - *J.Least + 2, &Outer);
  }

  /// Whether nothing in \p Loop writes through the base of \p Read.
  bool isLeftAlone(const Reference &Read, const Node &Loop) const {
    return Read.At.From &&
           llvm::none_of(Code.referencesIn(Loop), [&](const Reference &Each) {
             return Each.Writes && Each.At.From == Read.At.From;
           });
  }

  /// Whether the lanes have plain statements alone, and assign no variable from
  /// outside.
  bool isPlain() const {
    return Found.Own.empty() && Found.Repeated.empty() &&
           llvm::all_of(
               llvm::concat<Node *const>(Found.Head, Found.Tail),
               [](const Node *Each) { return Each->Kind == Node::Simple; }) &&
           llvm::all_of(Code.Assignments, [&](const Assignment &Each) {
             return !Each.In->isWithin(Outer) || Each.In->Kind == Node::Loop ||
                    Code.Uses.isDeclaredIn(*Each.Variable, *Outer.Whole);
           });
  }

  /// The type of a floating-point variable that the inner loop carries, if any.
  QualType ownSum() const {
    for (const VarDecl *Each : Found.Own)
      if (Each->getType()->isRealFloatingType() &&
          Code.Uses.changesIn(*Each, *Inner.Whole))
        return Each->getType();
    return {};
  }

  /// Whether each subscript is p + q * i + r * j, with p, q and r the same in
  /// all of the outer loop.
  bool isLinear(const Address &A) const {
    return A.From && A.IsExact && llvm::all_of(A.Path, [&](const Step &Each) {
             auto IsFixed = [&](const std::optional<Polynomial> &P) {
               return P && !Code.variesIn(*P, *Outer.Whole);
             };
             return Each.Index.isExact() &&
                    IsFixed(Each.Index.factorOf(I.Id)) &&
                    IsFixed(Each.Index.factorOf(J.Id)) &&
                    IsFixed(Each.Index.where([&](const Monomial &Atoms) {
                      return !llvm::is_contained(Atoms, I.Id) &&
                             !llvm::is_contained(Atoms, J.Id);
                    }));
           });
  }

  bool keepsDependences() const {
    std::vector<Run> All;
    for (const Reference &Each : Code.referencesIn(Outer)) {
      if (!Each.At.From || (Each.Writes && !Each.IsReplaceable) ||
          ((Each.In == &Outer || Each.In == &Inner) &&
           !isLeftAlone(Each, Outer)))
        return false;
      bool IsInner = Each.In->isWithin(Inner),
           InHead = llvm::any_of(Found.Head, [&](const Node *Part) {
             return Each.In->isWithin(*Part);
           });
      All.push_back({Each, IsInner ? Shared : InHead ? Head : Tail});
      if (IsInner && Found.IsTriangular)
        All.push_back({Each, Rest});
    }
    for (const Run &Early : All)
      for (const Run &Late : All)
        if (Early.Use.At.From == Late.Use.At.From &&
            (Early.Use.Writes || Late.Use.Writes) && mayOvertake(Late, Early) &&
            !areInOrder(Early, Late))
          return false;
    return true;
  }

  /// A lane runs its rest and its tail in one go.
  static bool mayOvertake(const Run &Late, const Run &Early) {
    return Late.In == Shared ? Early.In >= Shared
                             : Late.In == Head && Early.In != Head;
  }

  /// Whether \p Late, in any later lane, leaves alone the elements that \p
  /// Early has yet to access. As in areDistinct(), one subscript decides.
  bool areInOrder(const Run &Early, const Run &Late) const {
    if (!isLinear(Early.Use.At) || !isLinear(Late.Use.At))
      return false;
    for (auto [A, B] : llvm::zip(Early.Use.At.Path, Late.Use.At.Path)) {
      if (A.Member != B.Member)
        return A.Member && B.Member;
      // They meet only in one shared iteration, which the lanes take in turn.
      if (Early.In == Shared && Late.In == Shared && A.Index == B.Index &&
          A.Index.factorOf(I.Id) == Polynomial(0) &&
          A.Index.factorOf(J.Id)->asNumber().value_or(0) != 0)
        return true;
      if (areApart(A.Index, Early.In, B.Index, Late.In) ||
          areOtherColumns(A.Index, B.Index))
        return true;
    }
    return false;
  }

  /// Whether the two are the outer counter, plus one offset, plus whole rows
  /// that are at least as long as that loop. Two lanes then differ by less than
  /// a row.
  bool areOtherColumns(const Polynomial &A, const Polynomial &B) const {
    Polynomial Row =
        *A.factorOf(J.Id) != 0 ? *A.factorOf(J.Id) : *B.factorOf(J.Id);
    auto IsWholeRows = [&](const Polynomial &P) {
      return P.isExact() && quotient(P, Row) * Row == P;
    };
    return Row != 0 && A.factorOf(I.Id) == Polynomial(1) &&
           B.factorOf(I.Id) == Polynomial(1) && IsWholeRows(A - B) &&
           IsWholeRows(*A.factorOf(J.Id)) && IsWholeRows(*B.factorOf(J.Id)) &&
           llvm::any_of(std::array{Row, -Row}, [&](const Polynomial &Length) {
             return isPositive(Code, Length - (*I.Most - *I.Least),
                               Outer.Enclosing);
           });
  }

  bool areApart(const Polynomial &A, Phase OfA, const Polynomial &B,
                Phase OfB) const {
    return isBelow(A, OfA, B, OfB) || isBelow(-A, OfA, -B, OfB);
  }

  /// \p Sum does not use the inner counter, so isRight() has shown that other
  /// lanes leave its element alone during the shared iterations. This asks the
  /// same of its own lane, and that the original is sure to store the element.
  References usesToHold(const Reference &Sum) const {
    References Uses;
    // Outside a restrict function, any other array hinders the compiler.
    bool IsStored = false, IsHindered = Around.Region;
    for (const Reference &Each : Code.referencesIn(Outer)) {
      if (Each.At.From != Sum.At.From)
        continue;
      if (!Each.In->isWithin(Inner))
        IsStored |= Each.At == Sum.At && Each.Writes && !Each.IsConditional;
      else if (Each.At == Sum.At && Each.IsReplaceable)
        Uses.push_back(&Each);
      else if (!areDistinct(Code, Sum.At, Each.At, &Inner))
        return {};
      else
        IsHindered = true;
    }
    if (IsHindered && !IsStored && Around.canAssumePositive(*J.Lead)) {
      Found.Positive.push_back(*J.Lead);
      IsStored = true;
    }
    return IsStored && IsHindered ? Uses : References();
  }

  /// The greatest value of \p Index in lane \p Number, with the outer counter's
  /// atom standing for its value in lane 0. It is linear in Number.
  Polynomial greatest(const Polynomial &Index, Phase In, int64_t Number) const {
    std::optional<Polynomial> Factor = Index.factorOf(J.Id);
    std::optional<int64_t> Slope = Factor ? Factor->asNumber() : std::nullopt;
    if (!Slope || (*Slope != 0 && (In == Head || In == Tail)))
      return Polynomial::inexact();
    Polynomial At = In == Rest   ? *J.Most + (*Slope > 0 ? Number : 1)
                    : *Slope > 0 ? *J.Most
                                 : *J.Least;
    return Index.substitute([&](AtomId Id) {
      return Id == J.Id ? At : Polynomial::term({Id}) + (Id == I.Id) * Number;
    });
  }

  /// Whether \p A in any lane is less than \p B in any later one. The gap is
  /// linear in the lanes, so it is enough that it is positive for the first two
  /// and shrinks neither as both move on nor as the later one does.
  bool isBelow(const Polynomial &A, Phase OfA, const Polynomial &B,
               Phase OfB) const {
    auto Gap = [&](int64_t Early, int64_t Late) {
      return -greatest(-B, OfB, Late) - greatest(A, OfA, Early);
    };
    const Node &Entered = OfA == Shared || OfB == Shared ? Inner : Outer;
    Polynomial First = Gap(0, 1);
    return llvm::all_of(
        std::array{First, Gap(1, 2) - First + 1, Gap(0, 2) - First + 1},
        [&](const Polynomial &Each) {
          return Each.isExact() && isPositive(Code, Each, &Entered);
        });
  }

  bool isRead(const Address &A) const {
    return llvm::any_of(Code.referencesIn(Inner), [&](const Reference &Each) {
      return Each.Reads && Each.At == A;
    });
  }

  bool isContiguous(Address A) const {
    if (A.Path.empty())
      return false;
    Address Next = Code.shifted(A, I, 1);
    A.Path.back().Index = A.Path.back().Index + 1;
    return A == Next;
  }

  /// A compiler unrolls such a loop, and vectorises the one around it.
  bool isShort() const {
    constexpr int64_t MaxUnrolled = 16;
    Expr::EvalResult First, Bound;
    return J.First->EvaluateAsInt(First, AST) &&
           J.Bound->EvaluateAsInt(Bound, AST) &&
           Bound.Val.getInt().signedRoundToDouble() <=
               First.Val.getInt().signedRoundToDouble() + MaxUnrolled;
  }

  const ASTContext &AST;
  Body &Code;
  Surroundings &Around;
  Lanes &Found;
  const Node &Outer, &Inner;
  const Counter &I, &J;
};

/// Lanes for \p Outer, if they are right and pay.
std::optional<Lanes> findLanes(const Unit &U, Body &Code, Surroundings &Around,
                               const Node &Outer) {
  std::optional<Lanes> Found = shapeOf(U.ast(), Outer);
  if (!Found)
    return std::nullopt;
  Judge Asked(U.ast(), Code, Around, *Found);
  if (!Asked.isRight() || !Asked.pays())
    return std::nullopt;
  // A matrix product does better with whole rows than with narrow columns.
  if (Found->AreVectors && Outer.Enclosing && Asked.jumps() &&
      Asked.hasSumInMemory() && Asked.areIndependentIn(*Outer.Enclosing) &&
      fitsArrays(U.ast(), Code, *Outer.Enclosing, TileRows) &&
      fitsArrays(U.ast(), Code, Found->Inner, Lanes::Steps)) {
    Found->Rows = Outer.Enclosing;
    Found->Count = TileRows;
    Found->Positive.clear();

    return Found;
  }
  return fitsArrays(U.ast(), Code, Outer, Found->Count) ? Found : std::nullopt;
}

/// A pragma may bind a loop in another build, or ask for an order of its own.
bool hasPragma(Unit &U, const FileText &Text, const Stmt &Whole) {
  std::optional<Extent> All = Text.extentOf(Whole.getSourceRange());
  return !All ||
         wordsOf(U, Text[*All], /*Expanded=*/true).contains("_Pragma") ||
         llvm::any_of(tokenise(Text[*All], Comments::Drop),
                      std::mem_fn(&RawToken::InDirective));
}

} // namespace

BasePairs basesToSeparate(const Body &Code, const Node &Loop) {
  BasePairs Pairs;
  for (const Reference &Write : Code.referencesIn(Loop))
    for (const Reference &Other : Code.referencesIn(Loop))
      if (Write.Writes)
        Pairs.insert({Write.At.From, Other.At.From});
  return Pairs;
}

Interleaving interleave(Unit &U, Body &Code, const Spelling &Spelled,
                        Surroundings &Around) {
  // A region's own directive is known, and stands in front of what it binds.
  const Stmt &Whole = Around.Region && constructOf(Code.Whole)
                          ? *Around.Region->Body
                          : Code.Whole;
  // nvcc warns of GCC's hint, and a compiler that may reorder sums needs none.
  if (U.ast().getLangOpts().CUDA ||
      U.command().Host.Level == FloatFreedom::Reorders ||
      hasPragma(U, Spelled.Text, Whole))
    return {};
  Interleaving Result;
  std::set<std::string> Names;
  auto Objects = [&](std::pair<const Base *, const Base *> Pair) {
    std::optional<Decline> Refused =
        Around.objectionTo(*Pair.first, *Pair.second);
    Result.Obstacle = Refused ? Refused : Result.Obstacle;
    return Refused.has_value();
  };
  for (const Node &Each : Code.Nodes) {
    // Polly does better with a deeper nest as it stands.
    if ((Each.Enclosing && usesPolly(U)) ||
        llvm::any_of(Result.Nests, [&](const Lanes &Other) {
          return Each.isWithin(Other.Outer);
        }))
      continue;
    std::optional<Lanes> Found = findLanes(U, Code, Around, Each);
    if (!Found ||
        llvm::any_of(basesToSeparate(Code, Found->Rows ? *Found->Rows : Each),
                     Objects))
      continue;
    if (std::vector<Edit> Edits = editsFor(U, Code, Spelled, *Found, Names);
        !Edits.empty()) {
      llvm::append_range(Result.Edits, Edits);
      Result.Nests.push_back(std::move(*Found));
    }
  }
  return Result;
}

} // namespace hone::reuse
