#include "hone/analyses/PollyVerdict.h"

#include "frontend/Passes.h"
#include "hone/analyses/Unit.h"

#include "polly/CodePreparation.h"
#include "polly/ScopDetection.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/RegionInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

using namespace llvm;

namespace hone {

static std::string objectionTo(const polly::ScopDetection &Detection,
                               Region *Around) {
  for (; Around; Around = Around->getParent())
    if (const polly::RejectLog *Log = Detection.lookupRejectionLog(Around);
        Log && Log->hasErrors()) {
      std::string Text = (*Log->begin())->getEndUserMessage();
      if (Text == "Unspecified error.")
        Text = (*Log->begin())->getMessage();
      return StringRef(Text).split('\n').first.rtrim(".! ").str();
    }
  return "it sees no profit in them";
}

static PollyVerdict verdictOn(Function *Nest, Passes &Manager) {
  Manager.run("loop-simplify,lcssa,loop(loop-rotate)", *Nest);
  auto &Dominators = Manager.get<DominatorTreeAnalysis>(*Nest);
  auto &Loops = Manager.get<LoopAnalysis>(*Nest);
  auto &Regions = Manager.get<RegionInfoAnalysis>(*Nest);
  if (Loops.empty())
    return {false, "the optimiser leaves no loop"};
  polly::runCodePreparation(*Nest, &Dominators, &Loops, &Regions);
  polly::ScopDetection Detection(
      Dominators, Manager.get<ScalarEvolutionAnalysis>(*Nest), Loops, Regions,
      Manager.get<AAManager>(*Nest),
      Manager.get<OptimizationRemarkEmitterAnalysis>(*Nest));
  Detection.detect(*Nest);

  auto All = Loops.getLoopsInPreorder();
  const Loop *Deepest = *max_element(All, [](const Loop *A, const Loop *B) {
    return A->getLoopDepth() < B->getLoopDepth();
  });
  if (any_of(Detection,
             [&](const Region *Scop) { return Scop->contains(Deepest); }))
    return {true};
  return {false,
          objectionTo(Detection, Regions.getRegionFor(Deepest->getHeader()))};
}

void askPolly(Unit &U, StringMap<PollyVerdict> &Verdicts) {
  for (auto &Each : Verdicts)
    Each.second = {false, "no code is generated for them"};
  if (Verdicts.empty() || !U.generateIR(/*Symbolic=*/false))
    return;
  std::map<StringRef, Function *> Nests;
  for (const clang::FunctionDecl *Each : U.functions())
    if (Each->getIdentifier() && Verdicts.contains(Each->getName()) &&
        U.irOf(*Each))
      Nests.emplace(Each->getName(), U.irOf(*Each));
  if (Nests.empty())
    return;
  Passes Manager;
  Manager.simplifyFor(to_vector(make_second_range(Nests)));
  for (auto [Name, Nest] : Nests)
    Verdicts[Name] = verdictOn(Nest, Manager);
}

} // namespace hone
