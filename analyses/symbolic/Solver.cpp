#include "symbolic/Solver.h"

#include <isl/options.h>

using namespace llvm;

namespace hone {

Solver::Solver() : Context(isl_ctx_alloc(), isl_ctx_free) {
  isl_options_set_on_error(Context.get(), ISL_ON_ERROR_CONTINUE);
}

void Solver::limitTo(unsigned long Operations) {
  isl_ctx_reset_operations(Context.get());
  isl_ctx_set_max_operations(Context.get(), Operations);
}

isl::id Solver::idOf(AtomId Id) {
  return cached(Ids, Id, [&] {
    return isl::id::alloc(context(), "s" + std::to_string(Id), nullptr);
  });
}

AtomId Solver::atomOf(StringRef Parameter) {
  AtomId Id = 0;
  Parameter.drop_front().getAsInteger(10, Id);
  return Id;
}

SmallVector<AtomId> Solver::symbolsIn(const isl::set &Set) const {
  SmallVector<AtomId> Found;
  for (int I = 0; I < isl_set_dim(Set.get(), isl_dim_param); ++I)
    Found.push_back(atomOf(isl_set_get_dim_name(Set.get(), isl_dim_param, I)));
  return Found;
}

isl::pw_aff Solver::parameter(AtomId Id) {
  return isl::pw_aff::param_on_domain(everything(), idOf(Id));
}

isl::pw_aff Solver::valueOf(const Polynomial &P) {
  return cached(Values, P, [&] {
    if (!P.isExact())
      return isl::pw_aff();
    if (P.asAtom())
      return termOf({*P.asAtom()});
    isl::pw_aff Sum(everything(), isl::val(context(), P.coefficientOf({})));
    for (const auto &[Factors, Coefficient] : P.terms())
      if (!Factors.empty())
        Sum = Sum.add((Factors.size() == 1 ? valueOf(Polynomial::term(Factors))
                                           : termOf(Factors))
                          .scale(isl::val(context(), Coefficient)));
    return Sum;
  });
}

isl::set Solver::notNegative(const Polynomial &P) {
  return isl::manage(isl_pw_aff_nonneg_set(valueOf(P).release()));
}

} // namespace hone
