#include "region/Regions.h"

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
  Proposer(Unit &U, Callers &Known, const Settings &Given, StringRef Rewrite)
      : U(U), Known(Known), Rewrite(Rewrite), Writer(U, Given) {}

  void collect(const FunctionDecl &Function,
               llvm::function_ref<bool(const Construct &)> IsWanted) {
    std::vector<Construct> Regions;
    findRegions(*Function.getBody(), Regions);
    std::optional<Decline> Rejected = findRejectedDirective(U, Function);
    // Clang may have dropped the very directive that makes the region.
    if (Rejected && Regions.empty() &&
        U.placeOf(Function.getBeginLoc()) < Rejected->Where)
      subjectAt(U.placeOf(Function.getLocation()), Function).About.Declined =
          Rejected;
    llvm::erase_if(Regions, std::not_fn(IsWanted));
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

  std::vector<Candidate> plan(Drafter Draft) {
    std::vector<Candidate> All;
    for (auto &[About, Instances] : llvm::make_second_range(Subjects)) {
      if (!About.Declined && !Instances.empty() &&
          U.generateIR(/*Symbolic=*/true)) {
        OrDecline<Plan> Result =
            planInPlace(Writer, Known, Instances, About, Draft);
        if (auto *Refused = std::get_if<Decline>(&Result))
          About.Declined = *Refused;
        else
          About.Planned = std::move(std::get<Plan>(Result));
      }
      All.push_back(std::move(About));
    }
    return All;
  }

private:
  struct Subject {
    Candidate About;
    std::vector<Instance> Instances;
  };

  Subject &subjectAt(const Place &Where, const FunctionDecl &Function) {
    return Subjects
        .try_emplace(Where,
                     Candidate{Rewrite.str(), plainNameOf(Function), Where})
        .first->second;
  }

  Unit &U;
  Callers &Known;
  StringRef Rewrite;
  std::deque<Usage> Usages;
  llvm::MapVector<Place, Subject, std::map<Place, unsigned>> Subjects;
  VersionWriter Writer;
};

} // namespace

std::vector<Candidate>
planRegions(Unit &U, Callers &Known, const Settings &Given, StringRef Rewrite,
            llvm::function_ref<bool(const Construct &)> IsWanted,
            Drafter Draft) {
  if (U.side() == Side::Device || !mayHaveRegions(U))
    return {};
  Proposer Regions(U, Known, Given, Rewrite);
  for (const FunctionDecl *Function : U.functions())
    if (Function->getBody())
      Regions.collect(*Function, IsWanted);
  return Regions.plan(Draft);
}

} // namespace hone::reuse

bool hone::mayHaveRegions(Unit &U) {
  return llvm::any_of(U.command().Arguments, [](StringRef Each) {
    return Each.starts_with("-fopenmp") || Each == "-fopenacc";
  });
}
