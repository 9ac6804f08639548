#include "hone/analyses/Program.h"

#include "loops/Verdict.h"

using namespace llvm;

namespace hone {
namespace {

bool haveSameClauses(const LoopTraits &A, const LoopTraits &B) {
  auto Clauses = [](const LoopTraits &Of) {
    return std::tie(Of.Private, Of.FirstPrivate, Of.LastPrivate,
                    Of.ThreadPrivate);
  };
  return Clauses(A) == Clauses(B) &&
         std::ranges::equal(
             A.Reductions, B.Reductions,
             [](const Reduction &First, const Reduction &Second) {
               return First.Name == Second.Name &&
                      First.Operator == Second.Operator;
             });
}

void merge(LoopTraits &Into, LoopTraits Other) {
  if (Into.isParallel() && !Other.isParallel())
    std::swap(Into, Other);
  if (!Into.isParallel()) {
    if (Into.ConditionalDirective !=
        (Other.isParallel() ? Other.Directive : Other.ConditionalDirective))
      Into.ConditionalDirective.clear();
    if (!Other.isParallel() && Other.Provisos != Into.Provisos)
      Into.Provisos.clear();
    return;
  }
  if (!haveSameClauses(Into, Other)) {
    Into.Obstacles.push_back(
        {"unknown", Into.Where,
         "its instantiations or units need different clauses"});
    Into.Notes.clear();
  } else {
    for (auto [Own, Others] : zip(Into.Reductions, Other.Reductions))
      Own.ReordersFloats |= Others.ReordersFloats;
  }
  if (Into.Directive != Other.Directive || !Into.isParallel())
    Into.Directive.clear();
}

} // namespace

Program::Program(ArrayRef<UnitModel> Units, bool IsWhole)
    : Units(Units), Facts(std::make_unique<ProgramFacts>(Units, IsWhole)),
      Lives(std::make_unique<Liveness>(*Facts)) {}

Program::~Program() = default;

std::vector<LoopVerdict> Program::loopsOf(size_t Unit) {
  std::vector<LoopVerdict> Verdicts;
  for (const LoopTraits &Each : Units[Unit].Skipped)
    Verdicts.push_back({Each, LoopVerdict::Skipped});
  for (auto [Number, Each] : enumerate(Facts->Program.Functions)) {
    if (Each.Unit != Unit || Each.Model->Loops.empty())
      continue;
    for (const Scope *Loop : Lives->study(Number).Tree.root().Loops)
      if (!Loop->Loop->Source.Where.File.empty())
        Verdicts.push_back(
            {verdictOn(*Lives, *Loop, Units[Unit].IsDevice),
             Each.IsUncalled ? LoopVerdict::Uncalled : LoopVerdict::Called});
  }
  return Verdicts;
}

std::vector<LoopTraits> combine(std::vector<LoopVerdict> Verdicts) {
  std::map<std::pair<Place, unsigned>, LoopVerdict> ByPlace;
  for (LoopVerdict &Each : Verdicts) {
    auto [Known, IsNew] =
        ByPlace.try_emplace({Each.Traits.Where, Each.Traits.Ordinal}, Each);
    if (Each.Weight > Known->second.Weight)
      Known->second = std::move(Each);
    else if (!IsNew && Each.Weight == Known->second.Weight)
      merge(Known->second.Traits, std::move(Each.Traits));
  }
  std::vector<LoopTraits> Loops;
  for (LoopVerdict &Each : make_second_range(ByPlace))
    Loops.push_back(std::move(Each.Traits));
  return Loops;
}

} // namespace hone
