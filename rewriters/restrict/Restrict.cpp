#include "restrict/Restrict.h"

#include "hone/analyses/Directives.h"
#include "restrict/CallSites.h"
#include "restrict/Members.h"
#include "restrict/Proof.h"
#include "scalars/Clone.h"
#include "scalars/Temporary.h"
#include "version/Frames.h"
#include "version/Instantiations.h"
#include "version/Launcher.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"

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

/// Whether a user would expect to hear about \p Function: a kernel,
/// or a function in which a pointer may alias something.
bool isCandidate(const FunctionDecl &Function, Side Where) {
  if (Function.isTemplateInstantiation() || Function.isMain() ||
      isLambdaCallOperator(&Function))
    return false;
  auto IsPointer = [](const ParmVarDecl *Each) {
    return Each->getType()->isPointerOrReferenceType() &&
           !Each->getType()->isFunctionPointerType();
  };
  if (Function.hasAttr<CUDAGlobalAttr>())
    return Where == Side::Device;
  if (llvm::none_of(Function.parameters(), [&](const ParmVarDecl *Each) {
        return IsPointer(Each) && !Each->getType().isRestrictQualified();
      }))
    return false;
  if (Where == Side::Device ||
      (Function.hasAttr<CUDADeviceAttr>() && !Function.hasAttr<CUDAHostAttr>()))
    return false;
  const Stmt *Body = Function.getBody();
  if (contains(*Body, llvm::IsaPred<CUDAKernelCallExpr>))
    return false;
  return llvm::count_if(Function.parameters(), IsPointer) > 1 ||
         contains(*Body, namesGlobalArray);
}

/// No written region overlaps another.
Premises premisesOf(const Unit &U, const Proof &Proved) {
  Premises Result{Proved.Assumed};
  const Footprint &Accessed = Proved.Accessed;
  if (!Accessed.IgnoredIndices.empty())
    Result.OnEntry.emplace_back(premise::Ignores{Accessed.IgnoredIndices});
  for (const Buffer &Each : Accessed.Buffers) {
    auto IsRival = [&](const Buffer &Other) {
      return &Each != &Other && !Other.IsApart &&
             (Each.Written || Other.Written);
    };
    if (Each.IsApart)
      Result.OnEntry.emplace_back(premise::ApartInAllCalls{Each.Name});
    else if (llvm::any_of(Accessed.Buffers, IsRival))
      Result.Memory.push_back(
          Bytes::of(Each, Each.IsVariable && U.side() == Side::Device
                              ? Bytes::DeviceVariable
                          : Each.Unbounded ? Bytes::Allocated
                                           : Bytes::Indexed));
  }
  for (size_t A = 0; A < Result.Memory.size(); ++A)
    for (size_t B = A + 1; B < Result.Memory.size(); ++B)
      if (Result.Memory[A].IsWritten || Result.Memory[B].IsWritten)
        Result.OnEntry.emplace_back(premise::Apart{A, B});
  return Result;
}

/// Lets a call pass the output of an element-wise function as one of its
/// inputs.
void allowInPlace(const Proof &Proved, Version &Fast) {
  constexpr size_t MaxInputs = 2;
  const std::vector<Buffer> &Buffers = Proved.Accessed.Buffers;
  auto IsQualified = [&](const Buffer &Each) {
    return Each.Parameter && Each.Parameter->getType()->isPointerType() &&
           Each.OnlyOffset && !Each.OnlyOffset->asNumber() && !Each.IsApart &&
           llvm::is_contained(Fast.Restricted,
                              Each.Parameter->getFunctionScopeIndex());
  };
  auto Output = llvm::find_if(Buffers, std::mem_fn(&Buffer::Written));
  if (!IsQualified(*Output) ||
      llvm::count_if(Buffers, std::mem_fn(&Buffer::Written)) > 1)
    return;
  Fast.Output = Output->Parameter->getFunctionScopeIndex();
  Premises &Needs = Fast.Needs.front();
  std::string NoOther;
  for (const Buffer &Input : Buffers) {
    if (Input.Written || !IsQualified(Input) ||
        Input.OnlyOffset != Output->OnlyOffset ||
        Fast.InPlace.size() == MaxInputs)
      continue;
    QualType From = Input.Parameter->getType()->getPointeeType(),
             To = Output->Parameter->getType()->getPointeeType();
    if (To.hasQualifiers() ||
        From.getCanonicalType().getUnqualifiedType() != To.getCanonicalType() ||
        From.getUnqualifiedType().getAsString() != To.getAsString())
      continue;
    Fast.InPlace.push_back(Input.Parameter->getFunctionScopeIndex());
    std::string Same = Input.Address + " == " + Output->Address;
    for (Premise &Each : Needs.OnEntry)
      if (auto *Pair = std::get_if<premise::Apart>(&Each);
          Pair && std::minmax(Needs.Memory[Pair->First].Address,
                              Needs.Memory[Pair->Second].Address) ==
                      std::minmax(Input.Address, Output->Address))
        Pair->Unless = NoOther.empty() ? Same : "(" + Same + NoOther + ")";
    NoOther += " && " + Input.Address + " != " + Output->Address;
    llvm::erase_if(Fast.Outline.Separations, [&](const Separation &Each) {
      return std::minmax(Each.First, Each.Second) ==
             std::minmax(Input.Name, Output->Name);
    });
  }
}

class Planner {
public:
  Planner(Unit &U, Callers &Known, const Settings &Given)
      : U(U), Known(Known), Given(Given), Writer(U, Given) {}

  void plan(const FunctionDecl &Function, Candidate &Result) {
    // Each function of a chain of calls would be modelled with all below it.
    if (U.side() == Side::Host && !Given.isForced(Result) &&
        !mayLoop(Function)) {
      Result.Declined = {Reason::TooLittleWork, Result.Where,
                         "it has no loop that could repay a guard"};
      return;
    }
    OrDecline<FunctionText> Text =
        FunctionText::of(U, Function, Statics::Shared);
    if (auto *Refused = std::get_if<Decline>(&Text)) {
      Result.Declined = *Refused;
      return;
    }
    Result.Declined = findPreparation(Function);
    if (Result.Declined)
      return;
    if (llvm::any_of(instancesOf(Function), takesFunctor)) {
      Result.Declined = {Reason::NothingToSeparate, Result.Where,
                         "it runs lambdas or functors, which are versioned "
                         "where they are passed"};
      return;
    }
    // An instantiation without a proof fails the guard and takes the original.
    std::vector<Proof> Proofs;
    for (const FunctionDecl *Instance : instancesOf(Function)) {
      OrDecline<Proof> Proved = prove(U, std::get<FunctionText>(Text),
                                      *Instance, Known.mayBeReliedOn(Function));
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
    OrDecline<Plan> Planned =
        planFrom(std::get<FunctionText>(Text), Proofs, Result);
    Result.Declined.reset();
    if (auto *Refused = std::get_if<Decline>(&Planned))
      Result.Declined = *Refused;
    else
      Result.Planned = std::get<Plan>(Planned);
  }

  const KernelUses &uses() { return Writer.kernelUses(); }
  std::vector<Candidate> &exports() { return Writer.Exports; }

private:
  static bool takesFunctor(const FunctionDecl *Kernel) {
    return Kernel->hasAttr<CUDAGlobalAttr>() &&
           llvm::any_of(Kernel->parameters(), [](const ParmVarDecl *Each) {
             const CXXRecordDecl *Class = Each->getType()->getAsCXXRecordDecl();
             return Class &&
                    (Class->isLambda() ||
                     (Each->getType()->getAs<SubstTemplateTypeParmType>() &&
                      llvm::any_of(Class->methods(),
                                   [](const CXXMethodDecl *Method) {
                                     return isDeviceFunctor(*Method);
                                   })));
           });
  }

  /// A clone would be loaded only at its launch, which may wait for other
  /// kernels, and would lack the original's settings.
  std::optional<Decline> findPreparation(const FunctionDecl &Kernel) {
    if (const CallExpr *Call = uses().Settings.lookup(&Kernel))
      return Decline{Reason::KernelAttributes, U.placeOf(Call->getBeginLoc()),
                     "this call would not configure or load a clone"};
    for (const OmittedFunction &Each : U.omitted())
      if (Each.Text.contains("cudaFunc") &&
          Each.Text.contains(Kernel.getName()))
        return Decline{Reason::KernelAttributes, Each.Where,
                       "'" + Each.Name + "' may configure or load it"};
    return std::nullopt;
  }

  bool mayLoop(const FunctionDecl &Function) {
    const llvm::Function *Code = U.irOf(Function);
    return !Code || mayLoop(*Code);
  }
  bool mayLoop(const llvm::Function &Code) {
    if (auto [Known, IsNew] = Looping.try_emplace(&Code, true); !IsNew)
      return Known->second;
    SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>>
        BackEdges;
    if (!Code.isDeclaration())
      llvm::FindFunctionBackedges(Code, BackEdges);
    bool Loops =
        !BackEdges.empty() ||
        llvm::any_of(llvm::instructions(Code), [&](const llvm::Instruction &I) {
          const auto *Call = dyn_cast<llvm::CallBase>(&I);
          return Call && Call->getCalledFunction() &&
                 mayLoop(*Call->getCalledFunction());
        });
    return Looping[&Code] = Loops;
  }

  /// One copy serves all instantiations, so they must agree on its text.
  CloneEdits editsFor(ArrayRef<Proof> Proofs, Version &Fast, unsigned Budget) {
    std::vector<CloneEdits> All;
    for (const Proof &Each : Proofs) {
      All.push_back(
          tuneClone(U, *Each.Code, Fast.Restricted, Budget, Each.Assumed));
      if (All.back().Edits != All.front().Edits)
        return {};
    }
    for (auto [Case, Own] : llvm::zip(Fast.Needs, All))
      for (const Assumption &Each : Own.Needs)
        Case.assume(Each);
    return All.front();
  }

  OrDecline<Plan> planFrom(const FunctionText &Text, ArrayRef<Proof> Proofs,
                           Candidate &About) {
    const FunctionDecl &Function = Text.declaration();
    Version Fast{&Text};
    std::set<unsigned> Qualified;
    std::optional<Decline> AgainstCopy =
        findObstacleToCloning(U, Function, Statics::Copied);
    for (const Proof &Each : Proofs) {
      Qualified.insert(Each.Qualified.begin(), Each.Qualified.end());
      Fast.Needs.push_back(premisesOf(U, Each));
      Fast.Rounds.add(Each.Rounds);
      AgainstCopy = AgainstCopy ? AgainstCopy : Each.AgainstCopy;
    }
    if (AgainstCopy && needsCopy(Function))
      return *AgainstCopy;
    for (const Proof &Each : Proofs)
      for (unsigned Index : Each.Excluded)
        Qualified.erase(Index);
    Fast.Restricted.assign(Qualified.begin(), Qualified.end());
    Fast.RestrictedMembers = Proofs.front().Members;
    llvm::erase_if(Fast.RestrictedMembers, [&](const Buffer *Member) {
      return llvm::any_of(Proofs, [&](const Proof &Each) {
        return llvm::none_of(Each.Members, [&](const Buffer *Other) {
          return Other->Name == Member->Name;
        });
      });
    });

    unsigned Budget =
        U.side() == Side::Device ? Given.RegistersFor(About) : DefaultRegisters;
    CloneEdits Tuned = U.side() == Side::Device && !AgainstCopy &&
                               U.directives()
                                   .stateChangeIn({Text.begin(), Text.end()})
                                   .isInvalid() &&
                               Fast.RestrictedMembers.empty() &&
                               Proofs.size() == instancesOf(Function).size()
                           ? editsFor(Proofs, Fast, Budget)
                           : CloneEdits();
    Fast.Changes = Tuned.Edits;
    recordBudget(Fast.Outline, Budget);
    Fast.Outline.Separations = separationsOf(Proofs.front().Accessed);
    if (U.side() == Side::Host && Proofs.size() == 1 && !needsCopy(Function) &&
        !Function.isTemplated())
      allowInPlace(Proofs.front(), Fast);
    weigh(Proofs, About.Where, Fast);
    if (!Tuned.Edits.empty())
      Fast.Outline.NoBenefit.reset();
    Fast.Outline.Benefit.merge(Tuned.Benefit);
    return Writer.planOf(std::move(Fast), About);
  }

  void weigh(ArrayRef<Proof> Proofs, const Place &Where, Version &Fast) const {
    const auto *Best = llvm::find_if(Proofs, [&](const Proof &Each) {
      return Each.Gain.isWorthwhile(U.side()) && !Each.IsInlined;
    });
    if (Best == Proofs.end()) {
      Best = Proofs.begin();
      Fast.Outline.NoBenefit = {
          Reason::NoBenefit, Where,
          Best->IsInlined ? "its only caller passes arrays that the compiler "
                            "can tell apart"
          : Best->Gain.WasVectorisable
              ? "compilers vectorise it behind a test of their own, and "
                "restrict would take no load or store out of a loop"
          : U.side() == Side::Host
              ? "restrict would take no load or store out of a loop"
          : U.command().RestrictsKernels
              ? "nvcc's --restrict qualifies its pointers already"
              : "restrict would not save a load or a store"};
    } else if (U.side() == Side::Device &&
               !repaysQueries(Best->Gain.AccessesRemoved +
                                  reuse::TripsPerLoop *
                                      (Best->Gain.LoadsOutOfLoops +
                                       Best->Gain.StoresOutOfLoops),
                              llvm::count_if(Best->Accessed.Buffers,
                                             [](const Buffer &Each) {
                                               return Each.Unbounded;
                                             }))) {
      Fast.Outline.NoBenefit = {Reason::NoBenefit, Where, TooManyQueries.str()};
    }
    Fast.Outline.Benefit = {
        {"loads_out_of_loops", Best->Gain.LoadsOutOfLoops},
        {"stores_out_of_loops", Best->Gain.StoresOutOfLoops},
        {"accesses_removed", Best->Gain.AccessesRemoved},
        {"vectorisable_loops", Best->Gain.VectorisedLoops},
        {"read_only_pointers", Best->Gain.ReadOnlyPointers}};
    Fast.Pays = {Best->Accessed.Effort, Best->Arguments};
    constexpr double Lanes = 8;
    Fast.Pays.Effort.Cost /= Best->Gain.WasVectorisable ? Lanes : 1;
  }

  Unit &U;
  Callers &Known;
  const Settings &Given;
  VersionWriter Writer;
  llvm::DenseMap<const llvm::Function *, bool> Looping;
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
  for (const OmittedFunction &Each : U.omitted())
    if (!llvm::is_contained(
            llvm::map_range(Found.Candidates, std::mem_fn(&Candidate::Where)),
            Each.Where))
      Found.Candidates.push_back(
          {"restrict", Each.Name, Each.Where, std::nullopt,
           Decline{Reason::RejectedCode, Each.Error.Where,
                   "Clang says: " + Each.Error.Text}});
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
    if (!isCandidate(*Function, U.side()) ||
        isTaken(U, Found, Function->getBody()->getSourceRange()))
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
  llvm::append_range(Found.Exports, Plans.exports());
}

} // namespace hone
