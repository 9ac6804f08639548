#include "loops/Sets.h"

using namespace llvm;

namespace hone {

using model::Condition;

namespace {

/// A condition with more alternatives becomes a symbol.
constexpr int MaxAlternatives = 6;

int alternativesIn(const isl::set &Set) {
  return isl_set_n_basic_set(Set.get());
}

isl::multi_id tupleOf(const isl::id &Id) {
  return isl::multi_id(isl::space(Id.ctx(), 0, 1), isl::id_list(Id));
}

} // namespace

Sets::Budget::Budget(Sets &Of, unsigned long Operations) : Of(Of) {
  if (Of.Budgets++ == 0)
    Of.limitTo(Operations);
}

isl::pw_aff Sets::termOf(const Monomial &Factors) {
  AtomId Id = Factors.size() == 1 ? Factors[0] : Known.productOf(Factors);
  const model::Term &Model = Known[Id];
  auto Operand = [&](unsigned I) { return valueOf(Model.Operands[I]); };
  switch (Model.Kind) {
  case model::Term::Min:
    return Operand(0).min(Operand(1));
  case model::Term::Max:
    return Operand(0).max(Operand(1));
  case model::Term::Quotient:
    return Operand(0).tdiv_q(Operand(1));
  case model::Term::Remainder:
    return Operand(0).tdiv_r(Operand(1));
  case model::Term::Wrap: {
    isl::val Half = isl::val(context(), Model.Type.Bits - 1).pow2();
    isl::pw_aff Shift(everything(),
                      Model.Type.Signed ? Half : isl::val::zero(context()));
    return Operand(0).add(Shift).mod(Half.add(Half)).sub(Shift);
  }
  default:
    return parameter(Id);
  }
}

isl::set Sets::typed(isl::set Set) {
  for (AtomId Id : symbolsIn(Set)) {
    IntegerType Type = Known[Id].Type;
    // Large bounds slow isl down, and matter only where something wraps.
    if (Type.Bits == 0 ||
        (Type.Signed && Type.Bits >= 32 && !isl_set_involves_locals(Set.get())))
      continue;
    isl::val Limit = isl::val(context(), Type.Bits - Type.Signed).pow2();
    int Position = Set.find_dim_by_id(isl::dim::param, idOf(Id));
    Set = isl::manage(isl_set_lower_bound_val(
        Set.release(), isl_dim_param, Position,
        (Type.Signed ? Limit.neg() : isl::val::zero(context())).release()));
    Set = isl::manage(isl_set_upper_bound_val(
        Set.release(), isl_dim_param, Position, Limit.sub(1).release()));
  }
  return Set;
}

isl::set Sets::conditionOf(int Number, const Scope &In, bool Outcome) {
  return cached(Conditions, {&In, Number, Outcome},
                [&] { return deriveCondition(Number, In, Outcome); });
}

isl::set Sets::deriveCondition(int Number, const Scope &In, bool Outcome) {
  Condition Model = Known.conditionOf(Number, In);
  switch (Model.Kind) {
  case Condition::Always:
    return Outcome ? everything() : nothing();
  case Condition::NotNegative:
    return notNegative(Outcome ? Model.Value : -Model.Value - 1);
  case Condition::Zero:
    // `!=` has two alternatives, and data seldom repay that.
    if (Known.isData(Model.Value)) {
      Polynomial Flag = Known.flagFor(Model.Value);
      return notNegative(Outcome ? Flag : -Flag - 1);
    }
    return isl::manage(
        (Outcome ? isl_pw_aff_zero_set
                 : isl_pw_aff_non_zero_set)(valueOf(Model.Value).release()));
  case Condition::Not:
    return conditionOf(Model.Left, In, !Outcome);
  default:
    break;
  }
  isl::set Left = conditionOf(Model.Left, In, Outcome),
           Right = conditionOf(Model.Right, In, Outcome);
  isl::set Whole = (Model.Kind == Condition::And) == Outcome
                       ? Left.intersect(Right)
                       : Left.unite(Right);
  if (alternativesIn(Whole) > 1)
    Whole = Whole.coalesce();
  if (alternativesIn(Whole) <= MaxAlternatives)
    return Whole;
  // The symbol is not negative just where the condition holds.
  auto [Flag, IsNew] = Abbreviations.try_emplace({&In, Number});
  if (IsNew)
    Flag->second = Known.opaque(In);
  Polynomial Value = Polynomial::term({Flag->second});
  isl::set Short = notNegative(Outcome ? Value : -Value - 1);
  bool IsMeet = (Model.Kind == Condition::And) == Outcome;
  return IsMeet && alternativesIn(Left) == 1 ? Short.intersect(Left) : Short;
}

isl::set Sets::forget(const isl::set &Set, const Scope &S, bool KeepIteration,
                      bool ForAll) {
  SmallVector<AtomId> Present = symbolsIn(Set);
  isl::set Some = Set;
  bool Matters = false;
  for (int I = Present.size() - 1; I >= 0; --I) {

    if (!Known.varies(Present[I], S) ||
        (KeepIteration && Known[Present[I]].Kind == model::Term::Iteration &&
         Known.placeOf(Present[I]).Home == &S))
      continue;
    Matters |= ForAll && !Set.involves_dims(isl::dim::param, I, 1).is_false();
    Some = Some.project_out(isl::dim::param, I, 1);
  }
  return Matters ? Some.subtract(forget(Some.subtract(Set), S, KeepIteration))
                 : Some;
}

isl::map Sets::byIteration(const isl::set &Set, const Scope &Loop) {
  return Set.unbind_params_insert_domain(
      tupleOf(idOf(Known.iterationOf(Loop))));
}

isl::set Sets::inIteration(const isl::map &Map, const Scope &Loop) {
  return Map.bind_domain(tupleOf(idOf(Known.iterationOf(Loop))));
}

isl::map Sets::earlierToLater() const {
  return isl::map::lex_lt(isl::space(context(), 0, 1));
}

/// Whether \p Loop's test, once false, would be false in all later iterations.
bool Sets::staysFalse(const Scope &Loop) {
  return all_of(Known.conjunctsOf(Loop.Loop->Continues, Loop), [&](int Number) {
    Condition Each = Known.conditionOf(Number, Loop);
    return Each.Kind == Condition::NotNegative &&
           Known.stepOf(Each.Value, Loop).value_or(1) <= 0;
  });
}

/// What must hold, if \p Loop's body runs, for the loop ever to end.
isl::set Sets::assumptionsOf(const Scope &Loop) {
  Condition Test = Known.conditionOf(Loop.Loop->Continues, Loop);
  if (!Loop.Loop->HasOneExit || Test.Kind != Condition::NotNegative)
    return everything();
  AtomId Iteration = Known.iterationOf(Loop);
  std::optional<Polynomial> Step = Test.Value.factorOf(Iteration);
  Polynomial Room =
      Step ? Test.Value - *Step * Polynomial::term({Iteration}) : Test.Value;
  if (!Step || *Step == 0 || Known.varies(*Step, Loop) ||
      Known.varies(Room, Loop))
    return everything();
  if (!Step->asNumber())
    return notNegative(-*Step - 1);
  // An unsigned `n - 1` is below 2^64 - 1, as no loop runs that long.
  bool IsWide = any_of(Room.atoms(), [&](AtomId Id) {
    return Known[Id].Kind == model::Term::Wrap && Known[Id].Type.Bits >= 64;
  });
  return IsWide && isInt<8>(*Step->asNumber())
             ? notNegative(Polynomial(int64_t(1) << 59) - Room)
             : everything();
}

isl::set Sets::iterationsOf(const Scope &Loop, bool Certainly) {
  return cached(Iterations, {&Loop, Certainly},
                [&] { return deriveIterations(Loop, Certainly); });
}

isl::set Sets::deriveIterations(const Scope &Loop, bool Certainly) {
  AtomId Iteration = Known.iterationOf(Loop);
  isl::multi_id Tuple = tupleOf(idOf(Iteration));
  isl::set All = notNegative(Polynomial::term({Iteration}));
  isl::set Stops =
      Certainly ? forget(All.intersect(
                             conditionOf(Loop.Loop->Continues, Loop, false)),
                         Loop, true)
                : All.subtract(forget(conditionOf(Loop.Loop->Continues, Loop),
                                      Loop, true));
  isl::set Last = Stops.unbind_params(Tuple);
  isl::set Result = All.subtract(Last.apply(earlierToLater()).bind(Tuple));
  // Like a compiler, assume that a counted loop ends.
  if (!Certainly && Loop.Loop->HasOneExit && !isEmpty(Last) &&
      all_of(Known.conjunctsOf(Loop.Loop->Continues, Loop), [&](int Number) {
        Condition Each = Known.conditionOf(Number, Loop);
        Each = Each.Kind == Condition::Not ? Known.conditionOf(Each.Left, Loop)
                                           : Each;
        return Each.Left == model::None &&
               Known.isRegular(Each.Value, Loop, /*Affinely=*/true);
      }))
    Result = Result.intersect(Last.params());
  return Result.coalesce();
}

isl::set Sets::bodyOf(const Scope &Loop, bool Certainly) {
  if (!Loop.Loop->TestsFirst)
    return iterationsOf(Loop, Certainly);
  isl::set Test = conditionOf(Loop.Loop->Continues, Loop);
  return Test.intersect(staysFalse(Loop) ? notNegative(Polynomial::term(
                                               {Known.iterationOf(Loop)}))
                                         : iterationsOf(Loop, Certainly));
}

isl::set Sets::reachOf(const Scope &In, int Guard) {
  return cached(Reaches, {&In, Guard}, [&] {
    isl::set Reach = In.Parent ? reachOf(*In.Parent, In.Guard) : everything();
    SmallVector<int> Parts = Known.conjunctsOf(Guard, In);
    if (In.Loop) {
      bool IsInBody =
          all_of(Known.conjunctsOf(In.Loop->Continues, In),
                 [&](int Each) { return is_contained(Parts, Each); });
      Reach = Reach.intersect(
          IsInBody && staysFalse(In)
              ? notNegative(Polynomial::term({Known.iterationOf(In)}))
              : iterationsOf(In, false));
      if (IsInBody)
        Reach = Reach.intersect(assumptionsOf(In));
    }
    // Leaving a condition out only adds cases, and keeps the set small.
    for (int Each : Parts)
      if (isl::set Narrower = Reach.intersect(conditionOf(Each, In));
          alternativesIn(Narrower) <=
          std::max(2 * MaxAlternatives, alternativesIn(Reach)))
        Reach = Narrower;
    return alternativesIn(Reach) > 1 ? Reach.coalesce() : Reach;
  });
}

} // namespace hone
