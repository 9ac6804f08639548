#include "schedule/Instances.h"

#include "llvm/ADT/ScopeExit.h"

#include <isl/constraint.h>

using namespace llvm;

namespace hone::schedule {

/// About a second's work.
constexpr unsigned long Budget = 2'000'000;

Instances::Instances(const AffineNest &Nest)
    : Nest(Nest), NextAtom(2 * Nest.Atoms) {
  limitTo(Budget);
}

isl::pw_aff Instances::termOf(const Monomial &Factors) {
  return Factors.size() == 1 ? parameter(Factors.front()) : isl::pw_aff();
}

isl::set Instances::where(const Constraints &All) {
  isl::set Result = everything();
  for (const Polynomial &Each : All)
    Result = Result.intersect(notNegative(Each));
  return Result;
}

isl::set Instances::where(const Test &Any) {
  isl::set Result = nothing();
  for (const Constraints &Each : Any)
    Result = Result.unite(where(Each));
  return Result;
}

isl::set Instances::equal(const Polynomial &A, const Polynomial &B) {
  return isl::manage(isl_pw_aff_zero_set(valueOf(A - B).release()));
}

Constraints Instances::boundsOf(int Number) const {
  const Loop &Own = Nest.Loops[Number];
  return {atom(Own.Counter) - Own.Least,
          Own.Most - atom(Own.Counter) * Own.Divisor};
}

isl::set Instances::domainOf(const Position &At) {
  return cached(Domains, &At, [&] {
    isl::set Result = everything();
    for (int Each : At.Loops)
      Result = Result.intersect(where(boundsOf(Each)));
    for (const Test &Each : At.Tests)
      Result = Result.intersect(where(Each));
    return Result;
  });
}

Polynomial Instances::primed(const Polynomial &P) const {
  return P.substitute([&](AtomId Id) {
    return atom(Nest.loopOf(Id) == None ? Id : Id + Nest.Atoms);
  });
}

isl::set Instances::primed(isl::set Set) {
  for (auto [Position, Id] : enumerate(symbolsIn(Set)))
    if (Nest.loopOf(Id) != None)
      Set =
          isl::manage(isl_set_set_dim_id(Set.release(), isl_dim_param, Position,
                                         idOf(Id + Nest.Atoms).release()));
  return Set;
}

isl::set Instances::without(isl::set Set, ArrayRef<AtomId> Atoms) {
  for (AtomId Id : Atoms)
    Set = Set.project_out_param(idOf(Id));
  return Set;
}

isl::set Instances::withoutCounters(const isl::set &Set) {
  SmallVector<AtomId> Counters = symbolsIn(Set);
  erase_if(Counters, [&](AtomId Id) {
    return Id >= 2 * Nest.Atoms || Nest.loopOf(Id % Nest.Atoms) == None;
  });
  return without(Set, Counters);
}

std::optional<Test> Instances::testOf(const isl::set &Set) const {
  SmallVector<AtomId> Atoms = symbolsIn(Set);
  Test Result;
  auto AddPiece = [&](const isl::basic_set &Piece) {
    isl_constraint_list *List = isl_basic_set_get_constraint_list(Piece.get());
    scope_exit Free([&] { isl_constraint_list_free(List); });
    if (!List || isl_basic_set_dim(Piece.get(), isl_dim_div) != 0)
      return isl::stat::error();
    Constraints &All = Result.emplace_back();
    for (int I = 0; I < isl_constraint_list_size(List); ++I) {
      isl_constraint *Each = isl_constraint_list_get_at(List, I);
      Polynomial P =
          isl::manage(isl_constraint_get_constant_val(Each)).get_num_si();
      for (auto [Position, Id] : enumerate(Atoms))
        P = P + atom(Id) * isl::manage(isl_constraint_get_coefficient_val(
                                           Each, isl_dim_param, Position))
                               .get_num_si();
      All.push_back(P);
      if (isl_constraint_is_equality(Each) == isl_bool_true)
        All.push_back(-P);
      isl_constraint_free(Each);
    }
    return isl::stat::ok();
  };
  if (Set.is_null() || !Set.foreach_basic_set(AddPiece).is_ok() || isSpent())
    return std::nullopt;
  return Result;
}

isl::set Instances::meetings(const Use &A, const Use &B) {
  if (A.Array != B.Array)
    return nothing();
  isl::set Result = everything();
  for (auto [Own, Other] : zip(A.Subscripts, B.Subscripts))
    if (Own.isExact() && Other.isExact())
      Result = Result.intersect(equal(Own, primed(Other)));
  return Result;
}

std::vector<isl::set> Instances::precedences(const Position &A,
                                             const Position &B) {
  std::vector<isl::set> ByLevel;
  isl::set Same = everything();
  for (auto [Own, Other] : zip(A.Loops, B.Loops)) {
    if (Own != Other)
      break;
    Polynomial Time = atom(Nest.Loops[Own].Counter) * Nest.Loops[Own].Sign;
    ByLevel.push_back(Same.intersect(notNegative(primed(Time) - Time - 1)));
    Same = Same.intersect(equal(Time, primed(Time)));
  }
  if (A.Order < B.Order)
    ByLevel.push_back(Same);
  return ByLevel;
}

void Instances::addDependences(int From, int To) {
  const Statement &A = Nest.Statements[From], &B = Nest.Statements[To];
  std::set<std::tuple<int, std::vector<Polynomial>, std::vector<Polynomial>>>
      Seen;
  std::map<int, isl::set> ByArray;
  for (const Use &Own : A.Uses)
    for (const Use &Other : B.Uses)
      if (Own.Array == Other.Array && (Own.Writes || Other.Writes) &&
          Seen.emplace(Own.Array, Own.Subscripts, Other.Subscripts).second) {
        isl::set &All = ByArray.try_emplace(Own.Array, nothing()).first->second;
        All = All.unite(meetings(Own, Other));
      }
  if (ByArray.empty())
    return;
  isl::set Both = domainOf(A).intersect(primed(domainOf(B)));
  for (auto [Level, Ordered] : enumerate(precedences(A, B)))
    for (const auto &[Array, Met] : ByArray)
      // A set that isl has failed to build is not empty, so it stays.
      if (isl::set Pairs = Met.intersect(Ordered).intersect(Both);
          !isEmpty(Pairs))
        Dependences->push_back({From, To, Array, Level, Pairs});
}

ArrayRef<Dependence> Instances::dependences() {
  if (!Dependences) {
    Dependences.emplace();
    for (int From : seq<int>(Nest.Statements.size()))
      for (int To : seq<int>(Nest.Statements.size()))
        addDependences(From, To);
  }
  return *Dependences;
}

isl::set Instances::lastOf(const Setter &Own) {
  isl::set Last = domainOf(Own);
  for (const Setter &Other : Nest.Setters) {
    if (Other.Variable != Own.Variable)
      continue;
    SmallVector<AtomId> Later;
    for (int Each : Other.Loops)
      Later.push_back(Nest.Loops[Each].Counter + Nest.Atoms);
    for (const isl::set &Ordered : precedences(Own, Other))
      Last = Last.subtract(
                     without(Ordered.intersect(primed(domainOf(Other))), Later))
                 .coalesce();
  }
  return Last;
}

} // namespace hone::schedule
