#include "scalars/Scalars.h"

#include "scalars/Planner.h"
#include "version/Cloneable.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::reuse {
namespace {

bool isOffload(const Stmt &S) {
  std::optional<Construct> Directive = constructOf(S);
  return Directive && Directive->isOffload();
}

/// The outermost regions. A host region yields to those that it starts.
void findRegions(const Stmt &S, std::vector<Construct> &Found) {
  std::optional<Construct> Directive = constructOf(S);
  if (Directive &&
      (Directive->isOffload() ||
       (Directive->Kind == Construct::HostParallel && !contains(S, isOffload))))
    return Found.push_back(*Directive);
  // A lambda is a function of its own.
  if (!isa<LambdaExpr>(S))
    for (const Stmt *Child : childrenOf(S))
      findRegions(*Child, Found);
}

class Proposer {
public:
  Proposer(Unit &U, Callers &Known, const Settings &Given, Proposals &Found)
      : U(U), Known(Known), Found(Found), Writer(U, Given) {}

  void collect(const FunctionDecl &Function) {
    std::vector<Construct> Regions;
    findRegions(*Function.getBody(), Regions);
    std::optional<Decline> Rejected = findRejectedDirective(U, Function);
    // Clang may have dropped the very directive that makes the region.
    if (Rejected && Regions.empty() &&
        U.placeOf(Function.getBeginLoc()) < Rejected->Where)
      subjectAt(U.placeOf(Function.getLocation()), Function).About.Declined =
          Rejected;
    if (!Regions.empty())
      Usages.emplace_back(Function);
    for (const Construct &Region : Regions) {
      Subject &Own = subjectAt(U.placeOf(U.sources().getExpansionLoc(
                                   Region.Directive->getBeginLoc())),
                               Function);
      if (Rejected)
        Own.About.Declined = Rejected;
      if (!Function.isTemplated())
        Own.Instances.push_back({&Usages.back(), Region});
    }
  }

  void plan() {
    for (auto &[About, Instances] : llvm::make_second_range(Subjects)) {
      if (!About.Declined && !Instances.empty() &&
          U.generateIR(/*Symbolic=*/true)) {
        OrDecline<Plan> Result = planInPlace(Writer, Known, Instances, About);
        if (auto *Refused = std::get_if<Decline>(&Result))
          About.Declined = *Refused;
        else
          About.Planned = std::move(std::get<Plan>(Result));
      }
      Found.Candidates.push_back(std::move(About));
    }
  }

private:
  struct Subject {
    Candidate About;
    std::vector<Instance> Instances;
  };

  Subject &subjectAt(const Place &Where, const FunctionDecl &Function) {
    return Subjects
        .try_emplace(Where, Candidate{"scalars", plainNameOf(Function), Where})
        .first->second;
  }

  Unit &U;
  Callers &Known;
  Proposals &Found;
  std::deque<Usage> Usages;
  llvm::MapVector<Place, Subject, std::map<Place, unsigned>> Subjects;
  VersionWriter Writer;
};

} // namespace
} // namespace hone::reuse

namespace hone {

bool mayHaveRegions(Unit &U) {
  return llvm::any_of(U.command().Arguments, [](StringRef Each) {
    return Each.starts_with("-fopenmp") || Each == "-fopenacc";
  });
}

void proposeScalars(Unit &U, Callers &Known, const Settings &Given,
                    Proposals &Found) {
  if (U.side() == Side::Device || !mayHaveRegions(U))
    return;
  reuse::Proposer Regions(U, Known, Given, Found);
  for (const FunctionDecl *Function : U.functions())
    if (Function->getBody())
      Regions.collect(*Function);
  Regions.plan();
}

} // namespace hone
