#include "loops/Flow.h"
#include "loops/Boxes.h"

using namespace llvm;

namespace hone {
namespace {

/// A set of certain writes takes no more once it has so many pieces.
constexpr int MaxPieces = 12;

bool isPlainlyEmpty(const isl::set &Set) {
  return isl_set_plain_is_empty(Set.get()) == isl_bool_true;
}

/// From the flow of one iteration to that of the whole loop.
Flow overAllIterations(Sets &Isl, const Flow &One, const Scope &Loop) {
  isl::set Written = One.Written, Exposed = One.Exposed;
  if (!isPlainlyEmpty(Written))
    Written = Isl.forget(
        Written.intersect_params(Isl.iterationsOf(Loop, /*Certainly=*/true))
            .coalesce(),
        Loop, /*KeepIteration=*/true, /*ForAll=*/true);
  if (!isPlainlyEmpty(Written) && !isPlainlyEmpty(Exposed))
    Exposed = Exposed.subtract(Isl.inIteration(
        Isl.byIteration(Written, Loop).apply_domain(Isl.earlierToLater()),
        Loop));
  return {Isl.forget(Exposed, Loop, false).coalesce(),
          Isl.forget(Written, Loop, false).coalesce()};
}

} // namespace

Flow flowOf(Sets &Isl, Shape &Array, ArrayRef<Reference> References,
            const Scope &S) {
  Flow Result{Array.nothing(), Array.nothing()};
  bool IsTidy = true;
  auto Read = [&](const isl::set &Elements) {
    if (!std::exchange(IsTidy, true))
      Result.Written = Result.Written.coalesce();
    Result.Exposed = Result.Exposed.unite(Elements.subtract(Result.Written));
  };
  auto Write = [&](const isl::set &Elements, int Guard) {
    if (isl_set_n_basic_set(Result.Written.get()) > MaxPieces &&
        !std::exchange(IsTidy, true))
      Result.Written = Result.Written.coalesce();
    if (isl_set_n_basic_set(Result.Written.get()) > MaxPieces)
      return;
    Result.Written = Result.Written.unite(
        Elements.intersect_params(Isl.conditionOf(Guard, S)));
    IsTidy = false;
  };

  while (!References.empty()) {
    const Reference &Next = References.front();
    if (const Touch &T = *Next.Made; Next.In == &S) {
      if (T.Reads)
        Read(Array.possibleOf(Next));
      else
        Write(Array.certainOf(Next), Next.Guard);
      References = References.drop_front();
      continue;
    }
    ArrayRef<Reference> Within;
    const Scope &Child = takeChild(References, S, Within);
    Flow Part = flowOf(Isl, Array, Within, Child);
    if (Child.Loop)
      Part = overAllIterations(Isl, Part, Child);
    Read(Part.Exposed);
    Write(Part.Written, Child.Guard);
  }
  return {Result.Exposed.coalesce(), Result.Written.coalesce()};
}

isl::set readFirst(Sets &Isl, Shape &Array, const Reference &First,
                   const Scope &Around) {
  if (!First.Made->Reads)
    return Array.nothing();
  isl::set Read = Array.possibleOf(First);
  for (const Scope *S = First.In; S != &Around; S = S->Parent)
    if (S->Loop)
      Read = Read.intersect_params(
          Isl.notNegative(-Polynomial::term({Isl.Known.iterationOf(*S)})));
  return Read;
}

isl::set exposedIn(Sets &Isl, Shape &Array, ArrayRef<Reference> References,
                   const Scope &S) {
  // A write after the last read covers it only by way of a loop around both.
  auto LastRead = find_if(reverse(References), [](const Reference &Each) {
    return Each.Made->Reads;
  });
  if (LastRead == References.rend())
    return Array.nothing();
  const Scope *Outermost = nullptr;
  for (const Scope *At = LastRead->In; At != &S; At = At->Parent)
    Outermost = At->Loop ? At : Outermost;
  return flowOf(Isl, Array, References.take_while([&](const Reference &Each) {
           return &Each <= &*LastRead ||
                  (Outermost && Outermost->contains(*Each.In));
         }),
                S)
      .Exposed;
}

isl::set mayWrite(Sets &Isl, Shape &Array, ArrayRef<Reference> References,
                  const Scope &S) {
  isl::set All = Array.nothing();
  for (const Reference &Each : References)
    if (Each.Made->Writes)
      All = All.unite(Isl.forget(Array.possibleOf(Each), S, false));
  return All.coalesce();
}

} // namespace hone
