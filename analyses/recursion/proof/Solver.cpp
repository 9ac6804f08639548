#include "recursion/proof/Solver.h"

#include <isl/ast_build.h>
#include <isl/constraint.h>

using namespace llvm;

namespace hone::recursion {

static Polynomial integerOf(const isl::val &Number) {
  constexpr long Largest = 1L << 60;
  return Number.is_int().is_true() && Number.abs().lt(Largest).is_true()
             ? Polynomial(Number.get_num_si())
             : Polynomial::inexact();
}

isl::id Solver::idOf(AtomId Id) {
  if (Known[Id].Kind == Symbol::Given)
    Givens.insert(Id);
  return hone::Solver::idOf(Id);
}

isl::pw_aff Solver::termOf(const Monomial &Factors) {
  if (Factors.size() > 1)
    return {};
  const Symbol &Model = Known[Factors[0]];
  if (!Model.isDerived())
    return parameter(Factors[0]);
  isl::pw_aff First = valueOf(Model.Operands[0]);
  if (Model.Kind == Symbol::Choice) {
    isl::set Test = (*this)(Model.Test);
    return First.intersect_params(Test).union_add(
        valueOf(Model.Operands[1]).subtract_domain(Test));
  }
  isl::val Divisor(context(), *Model.Operands[1].asNumber());
  return Model.Kind == Symbol::Remainder ? First.mod(Divisor)
                                         : First.scale_down(Divisor).floor();
}

isl::set Solver::operator()(const Formula &F) {
  if (F.Kind == Formula::NotNegative)
    return notNegative(F.Value);
  bool IsAll = F.Kind == Formula::All;
  isl::set Result = IsAll ? everything() : nothing();
  for (const Formula &Each : F.Parts)
    Result =
        IsAll ? Result.intersect((*this)(Each)) : Result.unite((*this)(Each));
  return Result;
}

isl::set Solver::project(isl::set Set, ArrayRef<AtomId> Kept) const {
  for (int I = isl_set_dim(Set.get(), isl_dim_param);
       I-- > 0 && !Set.is_null();)
    if (AtomId Id = atomOf(Set.get_dim_id(isl::dim::param, I).name());
        Known[Id].Kind != Symbol::Given && !is_contained(Kept, Id))
      Set = Set.project_out(isl::dim::param, I, 1);
  return Set;
}

isl::set Solver::typed() {
  Formula Ranges;
  for (AtomId Id : Givens) {
    IntegerType Type = Known[Id].Type;
    Type.Bits = std::min(Type.Bits, WideBits);
    hone_range Values = hone_type(Type.code());
    Ranges &= atLeast(atom(Id), Known[Id].IsRowLength ? 0 : Values.lo_) &
              atLeast(Values.hi_, atom(Id));
  }
  return (*this)(Ranges);
}

isl::multi_id Solver::namesOf(ArrayRef<AtomId> Atoms, const char *Tuple) {
  isl::id_list List(context(), Atoms.size());
  for (AtomId Id : Atoms)
    List = List.add(idOf(Id));
  isl::space Space(context(), 0, Atoms.size());
  return isl::multi_id(
      Tuple ? Space.set_tuple_id(isl::dim::set,
                                 isl::id::alloc(context(), Tuple, nullptr))
            : Space,
      List);
}

isl::set Solver::tupleOf(const isl::set &Set, ArrayRef<AtomId> Atoms) {
  return project(Set, Atoms).unbind_params(namesOf(Atoms));
}

std::optional<Interval>
Solver::rangeOf(ArrayRef<std::pair<Polynomial, isl::set>> Parts,
                const isl::set &Assumed) {
  std::vector<AtomId> Result = Known.scratch(1);
  isl::set Values = tupleOf(nothing(), Result);
  for (const auto &[P, Where] : Parts)
    Values = Values.unite(
        tupleOf(Where.intersect((*this)(equal(atom(Result[0]), P))), Result));
  Values = Values.intersect_params(Assumed).coalesce();
  if (isEmpty(Values))
    return Interval{};
  if (!Values.is_bounded().is_true())
    return std::nullopt;
  // The test of the bounds is simpler where they may be too far out.
  if (isl_set_n_basic_set(Values.get()) > 1)
    if (isl::set Hull = Values.remove_divs().simple_hull();
        Hull.is_bounded().is_true())
      Values = Hull;
  auto End = [&](const isl::pw_aff &Bound) {
    if (Bound.is_null())
      return Polynomial::inexact();
    isl::set Defined = Bound.domain().intersect(Assumed);
    return polynomialOf(isl::ast_build::from_context(Defined).expr_from(
        Bound.gist(Defined).coalesce()));
  };
  Interval Range{End(Values.dim_min(0)), End(Values.dim_max(0))};
  if (!Range.Low.isExact() || !Range.High.isExact())
    return std::nullopt;
  return Range;
}

/// \p Whole times its denominator.
Polynomial Solver::polynomialOf(const isl::aff &Whole) {
  isl::aff Scaled =
      Whole.scale(isl::manage(isl_aff_get_denominator_val(Whole.get())));
  Polynomial Sum = integerOf(Scaled.constant_val());
  for (isl_dim_type Kind : {isl_dim_param, isl_dim_div})
    for (int I = 0; I < isl_aff_dim(Scaled.get(), Kind) && Sum.isExact(); ++I) {
      Polynomial Factor = integerOf(
          isl::manage(isl_aff_get_coefficient_val(Scaled.get(), Kind, I)));
      if (Factor == 0)
        continue;
      if (Kind == isl_dim_param) {
        Sum =
            Sum +
            Factor * atom(atomOf(isl_aff_get_dim_name(Scaled.get(), Kind, I)));
        continue;
      }
      isl::aff Inside = isl::manage(isl_aff_get_div(Scaled.get(), I));
      std::optional<int64_t> Divisor =
          integerOf(isl::manage(isl_aff_get_denominator_val(Inside.get())))
              .asNumber();
      Polynomial Dividend = polynomialOf(Inside);
      Sum = Divisor && Dividend.isExact()
                ? Sum + Factor * Known.divide(Symbol::Floor, Dividend, *Divisor)
                : Polynomial::inexact();
    }
  return Sum;
}

std::optional<std::vector<std::vector<Polynomial>>>
Solver::alternativesOf(const isl::set &Set) {
  std::vector<std::vector<Polynomial>> Result;
  bool IsExact = true;
  auto Add = [&](const isl::basic_set &Part) {
    std::vector<Polynomial> &Tests = Result.emplace_back();
    isl_constraint_list *List = isl_basic_set_get_constraint_list(Part.get());
    for (int I = 0; I < isl_constraint_list_size(List); ++I) {
      isl_constraint *Each = isl_constraint_list_get_at(List, I);
      Tests.push_back(polynomialOf(isl::manage(isl_constraint_get_aff(Each))));
      IsExact &= Tests.back().isExact();
      if (isl_constraint_is_equality(Each) == isl_bool_true)
        Tests.push_back(-Tests.back());
      isl_constraint_free(Each);
    }
    IsExact &= List != nullptr;
    isl_constraint_list_free(List);
    return isl::stat::ok();
  };
  if (!isl::manage(isl_set_compute_divs(Set.copy()))
           .foreach_basic_set(Add)
           .is_ok() ||
      !IsExact)
    return std::nullopt;
  return Result;
}

static isl::ast_expr operandOf(const isl::ast_expr &E, int I) {
  return isl::manage(isl_ast_expr_op_get_arg(E.get(), I));
}

Polynomial
Solver::polynomialOf(const isl::ast_expr &E,
                     const std::map<std::string, Polynomial> &Iterators) {
  if (E.is_null())
    return Polynomial::inexact();
  if (isl_ast_expr_get_type(E.get()) == isl_ast_expr_int)
    return integerOf(E.get_val());
  if (isl_ast_expr_get_type(E.get()) == isl_ast_expr_id) {
    if (auto Found = Iterators.find(E.get_id().name());
        Found != Iterators.end())
      return Found->second;
    AtomId Id = atomOf(E.get_id().name());
    return Known[Id].isLiteral() ? *Known[Id].Today : atom(Id);
  }
  auto Operand = [&](int I) {
    return polynomialOf(operandOf(E, I), Iterators);
  };
  auto Divided = [&](Symbol::SymbolKind Kind) {
    std::optional<int64_t> Divisor = Operand(1).asNumber();
    return Divisor ? Known.divide(Kind, Operand(0), *Divisor)
                   : Polynomial::inexact();
  };
  switch (isl_ast_expr_op_type Kind = isl_ast_expr_op_get_type(E.get())) {
  case isl_ast_expr_op_minus:
    return -Operand(0);
  case isl_ast_expr_op_add:
    return Operand(0) + Operand(1);
  case isl_ast_expr_op_sub:
    return Operand(0) - Operand(1);
  case isl_ast_expr_op_mul:
    return Operand(0) * Operand(1);
  case isl_ast_expr_op_fdiv_q:
  case isl_ast_expr_op_div:
    return Divided(Symbol::Floor);
  case isl_ast_expr_op_pdiv_q:
    return Divided(Symbol::Quotient);
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r:
    return Divided(Symbol::Remainder);
  case isl_ast_expr_op_cond:
  case isl_ast_expr_op_select:
    return Known.choose(formulaOf(operandOf(E, 0), Iterators), Operand(1),
                        Operand(2));
  case isl_ast_expr_op_max:
  case isl_ast_expr_op_min: {
    Polynomial Result = Operand(0);
    for (int I = 1; I < isl_ast_expr_op_get_n_arg(E.get()); ++I) {
      Polynomial Next = Operand(I);
      Result = Known.choose(Kind == isl_ast_expr_op_max ? atLeast(Result, Next)
                                                        : atLeast(Next, Result),
                            Result, Next);
    }
    return Result;
  }
  default:
    return Polynomial::inexact();
  }
}

Formula Solver::formulaOf(const isl::ast_expr &E,
                          const std::map<std::string, Polynomial> &Iterators) {
  if (E.is_null() || isl_ast_expr_get_type(E.get()) != isl_ast_expr_op)
    return !equal(polynomialOf(E, Iterators), 0);
  auto Part = [&](int I) { return formulaOf(operandOf(E, I), Iterators); };
  auto Operand = [&](int I) {
    return polynomialOf(operandOf(E, I), Iterators);
  };
  switch (isl_ast_expr_op_get_type(E.get())) {
  case isl_ast_expr_op_and:
  case isl_ast_expr_op_and_then:
    return Part(0) & Part(1);
  case isl_ast_expr_op_or:
  case isl_ast_expr_op_or_else:
    return Part(0) | Part(1);
  case isl_ast_expr_op_eq:
    return equal(Operand(0), Operand(1));
  case isl_ast_expr_op_le:
    return atLeast(Operand(1), Operand(0));
  case isl_ast_expr_op_lt:
    return !atLeast(Operand(0), Operand(1));
  case isl_ast_expr_op_ge:
    return atLeast(Operand(0), Operand(1));
  case isl_ast_expr_op_gt:
    return !atLeast(Operand(1), Operand(0));
  default:
    return !equal(polynomialOf(E, Iterators), 0);
  }
}

} // namespace hone::recursion
