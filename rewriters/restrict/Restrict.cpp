#include "restrict/Restrict.h"

#include "Exactness.h"
#include "Instantiations.h"
#include "hone/rewriters/Marks.h"
#include "restrict/CallSites.h"
#include "restrict/Launcher.h"
#include "restrict/Members.h"
#include "restrict/Proof.h"
#include "scalars/Clone.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

bool namesGlobalArray(const Stmt &S) {
  const auto *Name = dyn_cast<DeclRefExpr>(&S);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->isFileVarDecl() &&
         (Variable->getType()->isArrayType() ||
          (Variable->getType()->isPointerType() &&
           Variable->getType()->getPointeeType()->isArithmeticType()));
}

/// Whether a user would expect to hear about \p Function: a kernel with a
/// pointer, or a function in which a pointer may alias something.
bool isCandidate(const FunctionDecl &Function, Side Where) {
  if (Function.isTemplateInstantiation() || Function.isMain() ||
      isLambdaCallOperator(&Function))
    return false;
  auto IsPointer = [](const ParmVarDecl *Each) {
    return Each->getType()->isPointerOrReferenceType() &&
           !Each->getType()->isFunctionPointerType();
  };
  if (llvm::none_of(Function.parameters(), [&](const ParmVarDecl *Each) {
        return (IsPointer(Each) && !Each->getType().isRestrictQualified()) ||
               (Function.hasAttr<CUDAGlobalAttr>() &&
                holdsPointer(Each->getType()));
      }))
    return false;
  if (Function.hasAttr<CUDAGlobalAttr>())
    return Where == Side::Device;
  if (Where == Side::Device ||
      (Function.hasAttr<CUDADeviceAttr>() && !Function.hasAttr<CUDAHostAttr>()))
    return false;
  const Stmt *Body = Function.getBody();
  if (contains(*Body, llvm::IsaPred<CUDAKernelCallExpr>))
    return false;
  return llvm::count_if(Function.parameters(), IsPointer) > 1 ||
         contains(*Body, namesGlobalArray);
}

class Planner {
public:
  Planner(Unit &U, Callers &Known, const Settings &Given)
      : U(U), Known(Known), Given(Given), Uses(kernelUsesOf(U)) {}

  void plan(const FunctionDecl &Function, Candidate &Result) {
    OrDecline<FunctionText> Text = FunctionText::of(U, Function);
    if (auto *Refused = std::get_if<Decline>(&Text)) {
      Result.Declined = *Refused;
      return;
    }
    if (const CallExpr *Setting = Uses.Settings.lookup(&Function)) {
      Result.Declined = {Reason::KernelAttributes,
                         U.placeOf(Setting->getBeginLoc()),
                         "a clone would lack this setting"};
      return;
    }
    // An instantiation without a proof fails the guard and takes the original.
    std::vector<Proof> Proofs;
    for (const FunctionDecl *Instance : instancesOf(Function)) {
      OrDecline<Proof> Proved = prove(U, std::get<FunctionText>(Text),
                                      *Instance, Known.mayAllBeKnown(Function));
      if (auto *Found = std::get_if<Proof>(&Proved))
        if (std::optional<Decline> Refused =
                separateUnbounded(U, Known, *Instance, Found->Accessed))
          Proved = *Refused;
      if (auto *Found = std::get_if<Proof>(&Proved))
        Proofs.push_back(std::move(*Found));
      else if (!Result.Declined)
        Result.Declined = std::get<Decline>(Proved);
    }
    if (Proofs.empty())
      return;
    Result.Declined = clashWithHelpers(U, Result.Where);
    if (!Result.Declined)
      Result.Planned = planFrom(std::get<FunctionText>(Text), Proofs, Result);
  }

  const KernelUses &uses() const { return Uses; }

  std::vector<Candidate> Exports;

private:
  /// Returns the parameters that stand in for members of structs.
  std::string passMembers(const Proof &Proved, KernelClone &Clone,
                          std::vector<Edit> &InBody) {
    std::string Parameters;
    std::set<std::string> Own;
    const FunctionDecl &Kernel = *Proved.Instance;
    for (auto &[Index, Loads] : Proved.Members) {
      const Region &Memory = Proved.Accessed.Regions[Index];
      std::string Name = freshName(
          U, Memory.Holder->getName() + "_" + Memory.Member->getName(), Own);
      Parameters += ", decltype(" + Memory.Name + ") __restrict__ " + Name +
                    (Kernel.getMinRequiredArguments() < Kernel.getNumParams()
                         ? " = nullptr"
                         : "");
      Clone.ExtraArguments.push_back(Memory.Name);
      for (reuse::Extent Each : Loads)
        InBody.push_back({Each.Begin, Each.End - Each.Begin, Name});
    }
    return Parameters;
  }

  /// One clone serves all instantiations, so they must agree on its text.
  CloneEdits editsFor(MutableArrayRef<Proof> Proofs,
                      ArrayRef<unsigned> Qualified, unsigned Budget) {
    CloneEdits Result;
    for (Proof &Each : Proofs) {
      CloneEdits Own =
          tuneClone(U, *Each.Instance, Qualified, Budget, Each.Assumed);
      if (&Each != Proofs.begin() && Own.Edits != Result.Edits)
        return {};
      Result = std::move(Own);
    }
    return Result;
  }

  std::optional<Plan> planFrom(const FunctionText &Text,
                               MutableArrayRef<Proof> Proofs,
                               Candidate &About) {
    std::set<unsigned> Qualified;
    std::set<std::string> Sources;
    std::vector<GuardCase> Cases;
    for (const Proof &Each : Proofs) {
      Qualified.insert(Each.Qualified.begin(), Each.Qualified.end());
      Sources.insert(Each.Assumed.Sources);
      Cases.push_back({&Each.Accessed, &Each.Assumed});
      for (const Region &Memory : Each.Accessed.Regions)
        if (Memory.IsApart)
          Sources.insert("apart " + Memory.Name);
      for (const Assumption &Assumed : Each.Assumed.Assumptions)
        Sources.insert(Assumed.Subject + Assumed.Other);
    }
    for (const Proof &Each : Proofs)
      for (unsigned Index : Each.Excluded)
        Qualified.erase(Index);

    bool IsKernel = U.side() == Side::Device;
    unsigned Budget = IsKernel ? Given.RegistersFor(About) : DefaultRegisters;
    CloneEdits Tuned =
        Proofs.front().Members.empty() &&
                Proofs.size() == instancesOf(Text.declaration()).size()
            ? editsFor(Proofs, llvm::to_vector(Qualified), Budget)
            : CloneEdits();
    std::string Clone = freshName(U, About.Name + "_restrict", Names);
    std::string GuardName = freshName(U, About.Name + "_guard", Names);
    Guard Test = buildGuard(U, Text, GuardName, Cases);
    About.Declined = checkAlike(U, Text.declaration(), Test.Parameters);
    if (About.Declined)
      return std::nullopt;
    Plan Result{IsKernel ? freshName(U, About.Name + LauncherSuffix, Names)
                         : GuardName};
    KernelClone Made{
        Text, Clone, {}, Test, Proofs.front().Accessed.IgnoredIndices};
    std::vector<Edit> InBody = Tuned.Edits;
    std::string Extra = passMembers(Proofs.front(), Made, InBody);
    Result.Blocks.push_back(
        {IsKernel ? Text.gapAfter() : Text.gapBefore(),
         {Text.clone(Clone, llvm::to_vector(Qualified), InBody, Extra),
          {Test.Definition}}});
    recordBudget(Result, Budget);
    Result.Separations = separationsOf(Proofs.front().Accessed);
    weigh(Proofs, About.Where, Result);
    if (!Tuned.Edits.empty())
      Result.NoBenefit.reset();
    Result.Benefit.merge(Tuned.Benefit);

    if (IsKernel) {
      Candidate &Export =
          Exports.emplace_back(About.Rewrite, About.Name, About.Where, Result);
      if (addExportedLauncher(U, Made, Uses, *Export.Planned))
        Export.Planned->Fingerprint = fingerprintOf(Sources, *Export.Planned);
      else
        Export = {About.Rewrite, About.Name, About.Where, std::nullopt,
                  Decline{Reason::NoLaunch}};
      addLauncher(U, Made, Uses, Result, About.Warnings);
    } else {
      Result.Sites.push_back(dispatchFor(Text, Clone, Test, About));
    }
    Result.Fingerprint = fingerprintOf(Sources, Result);
    return Result;
  }

  Site dispatchFor(const FunctionText &Text, const std::string &Clone,
                   const Guard &Test, const Candidate &About) const {
    SmallVector<std::string> Arguments;
    for (unsigned I = 0; I < Text.declaration().getNumParams(); ++I)
      Arguments.push_back(Text.nameOf(I));
    std::string Call = Clone + Text.templateArguments() + "(" +
                       llvm::join(Arguments, ", ") + ");";
    Call = Text.declaration().getReturnType()->isVoidType() ? Call + " return;"
                                                            : "return " + Call;
    Gap At = Text.gapInside();
    return {.Where = {About.Where.File, At.Offset},
            .Statement = "if (HONE_CHOOSE(\"" + About.Name + "\", " +
                         Test.Call + ")) { " + Call + " }",
            .At = At};
  }

  static void weigh(ArrayRef<Proof> Proofs, const Place &Where, Plan &Result) {
    const auto *Best = llvm::find_if(Proofs, [](const Proof &Each) {
      return Each.Gain.isWorthwhile() && !Each.IsInlined;
    });
    if (Best == Proofs.end()) {
      Best = Proofs.begin();
      Result.NoBenefit = {
          Reason::NoBenefit, Where,
          Best->IsInlined ? "its only caller passes arrays that the compiler "
                            "can tell apart"
                          : "restrict would not save a load or a store"};
    }
    Result.Benefit = {{"loads_out_of_loops", Best->Gain.LoadsOutOfLoops},
                      {"stores_out_of_loops", Best->Gain.StoresOutOfLoops},
                      {"accesses_removed", Best->Gain.AccessesRemoved},
                      {"vectorisable_loops", Best->Gain.VectorisedLoops},
                      {"read_only_pointers", Best->Gain.ReadOnlyPointers}};
    for (const Proof &Each : Proofs)
      if (Each.RestoringFlag)
        markInexact(Result, Where, *Each.RestoringFlag);
  }

  Unit &U;
  Callers &Known;
  const Settings &Given;
  KernelUses Uses;
  std::set<std::string> Names;
};

} // namespace

bool needsHostPass(Unit &U) {
  return !llvm::all_of(llvm::make_second_range(kernelUsesOf(U).Launches),
                       passesOwnBuffers) ||
         llvm::any_of(U.functions(), [](const FunctionDecl *Function) {
           return isCandidate(*Function, Side::Host);
         });
}

void proposeRestrict(Unit &U, Callers &Known, const Settings &Given,
                     Proposals &Found) {
  // What is there already is kernels, whose launches the host pass sees.
  for (Candidate &Each : Found.Candidates)
    if (Each.Rewrite == "restrict" && Each.Planned &&
        U.generateIR(/*Symbolic=*/true))
      objectToOverlap(Known.program(), Each, /*IsKernel=*/true);
  Planner Plans(U, Known, Given);
  if (U.side() == Side::Device) {
    for (const auto &[Loc, Call] : Plans.uses().Launches)
      Found.Calls.push_back(placeOf(U, Call));
    for (const ApiLaunch &Each : Plans.uses().ApiLaunches)
      Found.Calls.push_back(
          U.placeOf(U.sources().getSpellingLoc(Each.Call->getBeginLoc())));
    for (const CUDAKernelCallExpr *Each : Plans.uses().Dormant)
      if (!namesKernelOfHeader(U, *Each))
        Found.Calls.push_back(
            U.placeOf(U.sources().getSpellingLoc(Each->getBeginLoc())));
    listSharedKernels(U, Plans.uses(), Found);
  }
  for (const FunctionDecl *Function : U.functions()) {
    if (!isCandidate(*Function, U.side()))
      continue;
    if (!U.generateIR(/*Symbolic=*/true))
      return;
    Candidate &Made =
        Found.Candidates.emplace_back("restrict", Function->getNameAsString(),
                                      U.placeOf(Function->getLocation()));
    Plans.plan(*Function, Made);
    if (Made.Planned && U.side() == Side::Host &&
        Known.mayAllBeKnown(*Function))
      objectToOverlap(Known.program(), Made, /*IsKernel=*/false);
  }
  llvm::append_range(Found.Exports, Plans.Exports);
}

} // namespace hone
