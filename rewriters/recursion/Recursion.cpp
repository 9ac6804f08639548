#include "recursion/Recursion.h"

#include "recursion/Source.h"
#include "recursion/Trial.h"
#include "version/Exactness.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::recursion {
namespace {

const FunctionDecl &patternOf(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return *(Pattern ? Pattern : &Function);
}

bool isOnHost(const Cycle &Each) {
  return !Each.entry().hasAttr<CUDADeviceAttr>() &&
         !Each.entry().hasAttr<CUDAGlobalAttr>();
}

OrDecline<Configuration> configurationFor(Unit &U, const Slice &Code,
                                          const FunctionText &Text) {
  const FunctionDecl &Entry = Code.Calls.entry();
  std::vector<const NamedConstant *> InProof(
      llvm::make_first_range(Code.UsedConstants).begin(),
      llvm::make_first_range(Code.UsedConstants).end());
  OrDecline<Configuration> Result = configurationOf(
      U,
      {Entry, *Entry.getBody(), Code.Constants, {{Text.begin(), Text.end()}}},
      InProof);
  auto *Assumed = std::get_if<Configuration>(&Result);
  if (!Assumed)
    return Result;
  for (const std::string &Test : Code.Sizes)
    Assumed->Assumptions.push_back({Assumption::Holds, Test});
  for (auto [Constant, IsPinned] : Code.UsedConstants) {
    if (!Assumed->Nameable.contains(Constant)) {
      if (IsPinned)
        continue;
      return Decline{Reason::ConditionalCode,
                     U.placeOf(Constant->FirstUse->getBeginLoc()),
                     "the guard cannot name '" + Constant->Name + "'"};
    }
    if (Constant->Macro)
      Assumed->Assumptions.push_back(typeTestOf(U, *Constant));
    if (IsPinned)
      Assumed->Assumptions.push_back(
          {Assumption::Holds,
           Constant->Name +
               " == " + llvm::toString(Constant->Value.getInt(), 10)});
  }
  return Result;
}

/// The dispatch passes the static variables, so it must follow them.
std::optional<Gap> gapForDispatch(Source &Written) {
  const auto &Body = *cast<CompoundStmt>(Written.Code.Calls.entry().getBody());
  std::optional<Gap> At;
  llvm::DenseSet<const Decl *> Above;
  for (const Stmt *Each : Body.body()) {
    const auto *Declarations = dyn_cast<DeclStmt>(Each);
    std::optional<unsigned> Begin = Written.File.beginOf(*Each),
                            Last = Written.File.lastTokenOf(*Each);
    if (!Declarations || !Begin || !Last)
      break;
    const auto *First = dyn_cast<VarDecl>(*Declarations->decl_begin());
    if (First && First->isStaticLocal()) {
      At = Written.File.gapAfter(*Begin, *Last);
      Above.insert_range(Declarations->decls());
    }
    // What precedes the dispatch runs twice if the loops are taken.
    if (llvm::any_of(Declarations->decls(), [&](const Decl *Declared) {
          const auto *Variable = dyn_cast<VarDecl>(Declared);
          auto IsHidden = [&](const State &Own) {
            return Own.Variable != Variable &&
                   Own.Variable->getName() == Variable->getName();
          };
          return !Variable || llvm::any_of(Written.Code.States, IsHidden) ||
                 (Variable->hasInit() &&
                  Variable->getInit()->HasSideEffects(Written.U.ast()));
        }))
      break;
  }
  for (const State &Each : Written.Code.States)
    if (Each.Variable->isStaticLocal() && !Above.contains(Each.Variable))
      Written.refuse(Reason::StaticLocal, Each.Variable->getLocation(),
                     "'" + Each.Variable->getName() +
                         "' is not declared at the top of the function");
  return At;
}

/// The helpers' built-ins call these by name.
void needLibrary(Source &Written, Premises &Needs) {
  ASTContext &AST = Written.U.ast();
  Needs.assume({Assumption::Holds, "__STDC_HOSTED__"});
  if (AST.getLangOpts().Freestanding)
    Written.refuse(Reason::UnsupportedRecursion,
                   Written.Entry.declaration().getLocation(),
                   "it would need 'calloc', which -ffreestanding may not have");
  for (StringRef Name : {"calloc", "free", "memcpy", "memset"})
    for (const NamedDecl *Each :
         AST.getTranslationUnitDecl()->lookup(&AST.Idents.get(Name)))
      if (isa<VarDecl>(Each) ||
          (isa<FunctionDecl>(Each) && !Each->isExternallyVisible()))
        Written.refuse(Reason::NameCollision, Each->getLocation(),
                       "this hides the library's '" + Name + "'");
}

/// Frames become iterations, so a product may meet a sum that was in another
/// call.
Rounding roundingOf(Unit &U, const Solution &Found) {
  const Cycle &Calls = Found.Code->Calls;
  Rounding Result;
  for (const FunctionDecl *Each : Calls.Functions)
    Result.add(hone::roundingOf(U, *Each));
  if (Result.HasProducts && Result.HasSums)
    Result.add({.Fusion = Rounding::Woken,
                .Fuses = {U.placeOf(Calls.entry().getLocation()),
                          "in loops the compiler could fuse other products "
                          "into sums than in calls"}});
  if (Result.CallWithoutData && !anchorsOf(U, Found))
    Result.UnstableCall = {
        *Result.CallWithoutData,
        "the compiler could work out this call for a first "
        "or last frame, and round otherwise than the library"};
  return Result;
}

bool usesOnlyItsArguments(const Cycle &Calls) {
  const FunctionDecl &Function = Calls.entry();
  bool Does = Calls.Functions.size() == 1 &&
              Function.getReturnType()->isArithmeticType();
  forEachIn(*Function.getBody(), [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const ValueDecl *Named = Name ? Name->getDecl() : nullptr;
    const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
    const auto *Unary = dyn_cast<UnaryOperator>(&S);
    if (Variable)
      Does &= Variable->getType()->isArithmeticType() &&
              (Variable->hasLocalStorage() ||
               Variable->getType().isConstQualified()) &&
              !Variable->getType().isVolatileQualified();
    else if (Named)
      Does &= isa<EnumConstantDecl>(Named) ||
              Named->getCanonicalDecl() == Function.getCanonicalDecl();
    Does &= !isa<AsmStmt, CXXThrowExpr, CXXNewExpr, CXXConstructExpr,
                 MemberExpr, ArraySubscriptExpr>(S) &&
            !(Unary && Unary->getOpcode() == UO_Deref);
  });
  return Does;
}

/// Whether a frame's calls all ask for the same, so that a compiler makes one.
bool repeatsOneCall(const Slice &Code) {
  return llvm::all_of(Code.Paths.front().Calls, [&](const Call &Made) {
    return Made.Frame == Code.Paths.front().Calls.front().Frame &&
           llvm::all_of(Made.Frame, [&](const Polynomial &Passed) {
             return Passed.isExact() &&
                    !Code.Known.mentions(Passed, Symbol::Counter);
           });
  });
}

/// Whether its one call only adds to an integer result, or multiplies it.
bool accumulatesInteger(const Cycle &Calls) {
  const FunctionDecl &Function = Calls.entry();
  auto Made = Calls.callsIn(*Function.getBody());
  if (Calls.Functions.size() > 1 || Made.size() != 1 ||
      !Function.getReturnType()->isIntegerType())
    return false;
  bool Does = false;
  std::function<void(const Expr *)> Inspect = [&](const Expr *Result) {
    Result = Result->IgnoreParens();
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Result)) {
      Inspect(Choice->getTrueExpr());
      Inspect(Choice->getFalseExpr());
    } else if (const auto *Step = dyn_cast<BinaryOperator>(Result)) {
      Does |= (Step->getOpcode() == BO_Add || Step->getOpcode() == BO_Mul) &&
              (Step->getLHS()->IgnoreParens() == Made.front() ||
               Step->getRHS()->IgnoreParens() == Made.front());
    }
  };
  forEachIn(*Function.getBody(), [&](const Stmt &S) {
    if (const auto *Return = dyn_cast<ReturnStmt>(&S))
      Inspect(Return->getRetValue());
  });
  return Does && usesOnlyItsArguments(Calls);
}

class Planner {
public:
  Planner(VersionWriter &Writer, const FunctionText &Text, Trial &Made)
      : Writer(Writer), U(Writer.U), Text(Text), About(*Made.Planned),
        Made(Made) {}

  /// One text serves all instantiations, so they must agree on it.
  OrDecline<Plan> plan(ArrayRef<Solution> Solutions) {
    Version Fast{&Text};
    for (const Solution &Each : Solutions) {
      OrDecline<Configuration> Assumed = configurationFor(U, *Each.Code, Text);
      if (auto *Refused = std::get_if<Decline>(&Assumed))
        return *Refused;
      Source Written(U, Text, Each);
      Written.checkMovable(Each.Code->Calls.entry());
      Premises &Needs = Fast.Needs.emplace_back(
          premisesOf(Written, std::get<Configuration>(Assumed)));
      if (Each.Kind == Solution::Tabulation || !Each.Guard.Jagged.empty())
        needLibrary(Written, Needs);
      Replacement Own = write(Written);
      if (Written.Refusal)
        return *Written.Refusal;
      if (Fast.Instead && Fast.Instead->Definitions != Own.Definitions)
        return Decline{Reason::UnsupportedDeclaration, About.Where,
                       "its instantiations would need different loops"};
      Fast.Instead = std::move(Own);
      Fast.Rounds.add(roundingOf(U, Each));
    }
    RangePool Pool;
    Fast.Pays = payoffOf(Solutions.front(), Fast.Rounds, Pool);
    weigh(Solutions.front(), Fast.Outline);
    return Writer.planOf(std::move(Fast), About);
  }

private:
  Replacement write(Source &Written) {
    auto NameFor = [&](StringRef Suffix) {
      return Writer.nameFor(About, About.Name + Suffix);
    };
    bool IsTable = Written.Found.Kind == Solution::Tabulation;
    Replacement Result = IsTable ? writeTable(Written, NameFor)
                                 : writeNest(Written, NameFor("_loops"));
    if (isa<CXXMethodDecl>(Text.declaration()))
      Result.Member = copyOfMember(Written, NameFor("_recursive"));
    if (Written.Object)
      Result.Statics.push_back(*Written.Object);
    if (!IsTable && hazardForPolly(Written.Found).empty())
      Made.Loops = NameFor("_loops");
    if (!IsTable && Written.Found.IsSeparated)
      Made.Reorderable = NameFor("_loops");
    Made.WantsTiles = Written.Found.WantsTiles;
    Result.BelowStatics = gapForDispatch(Written);
    Result.IsConstant = usesOnlyItsArguments(Written.Code.Calls);
    for (const State &Each : Written.Code.States)
      if (std::string Name = Each.Variable->getNameAsString();
          Each.Variable->isStaticLocal())
        Result.Statics.push_back(
            {Written.declarator(Written.typeOf(*Each.Variable), Name), Name});
    return Result;
  }

  Payoff payoffOf(const Solution &Found, const Rounding &Rounds,
                  RangePool &Pool) const {
    Payoff Result;
    if (Found.Kind == Solution::Tabulation)
      Result.Test = testOfTable(Found);
    else
      Result.Effort = workOf(Found, Pool);
    if (Result.Test.empty() && Result.Effort.Trips.empty())
      Result.Test = "1";
    if (auto Anchors = anchorsOf(U, Found); Anchors && Rounds.CallWithoutData)
      Result.Arguments = std::move(*Anchors);
    // Compilers unroll loops in full, but seldom a recursion.
    for (const ParmVarDecl *Each : Text.declaration().parameters())
      if (foldsOtherwise(U, Rounds) && Found.Kind != Solution::Tabulation &&
          Each->getType()->isIntegerType())
        Result.Arguments.push_back({Each, KnownArgument::Unrolls});
    return Result;
  }

  void weigh(const Solution &Found, Plan &Result) const {
    const Cycle &Calls = Found.Code->Calls;
    int Sites = 0;
    for (const FunctionDecl *Each : Calls.Functions)
      Sites += Calls.callsIn(*Each->getBody()).size();
    bool IsTable = Found.Kind == Solution::Tabulation;
    Result.Benefit = {
        {"recursive_calls_removed", Found.SavesCalls && !IsTable ? Sites : 0},
        {"nests_reordered", Found.IsReordered},
        {"nests_tiled", 0},
        {"tables", IsTable}};
    if ((!Found.SavesCalls ||
         (Found.Kind == Solution::Chain && accumulatesInteger(Calls))) &&
        !Found.IsReordered)
      Result.NoBenefit = {
          Reason::NoBenefit, About.Where,
          Found.Kind == Solution::Chain
              ? "compilers already turn its tail calls into this loop"
              : "it is already blocked for the cache"};
    if (IsTable && repeatsOneCall(*Found.Code) &&
        Calls.callsIn(*Calls.entry().getBody()).size() > 1)
      Result.NoBenefit = {Reason::NoBenefit, About.Where,
                          "its calls are equal, and compilers make only one"};
    if (StringRef Hazard = hazardForPolly(Found); !Hazard.empty())
      Result.Polly = {false, ("hone keeps it out, since " + Hazard).str()};
  }

  VersionWriter &Writer;
  Unit &U;
  const FunctionText &Text;
  Candidate &About;
  Trial &Made;
};

OrDecline<Plan> planFor(VersionWriter &Writer,
                        ArrayRef<const Cycle *> Instances, Trial &Made) {
  Unit &U = Writer.U;
  // An instantiation without a proof fails the guard and takes the original.
  std::vector<Solution> Solutions;
  std::optional<Decline> First;
  for (const Cycle *Each : Instances) {
    OrDecline<Solution> Solved = solve(U, *Each);
    if (auto *Found = std::get_if<Solution>(&Solved))
      Solutions.push_back(std::move(*Found));
    else if (!First)
      First = std::get<Decline>(Solved);
  }
  if (Solutions.empty())
    return *First;
  OrDecline<FunctionText> Text = FunctionText::of(
      U, patternOf(Instances.front()->entry()), Statics::Passed);
  if (auto *Refused = std::get_if<Decline>(&Text))
    return *Refused;
  return Planner(Writer, std::get<FunctionText>(Text), Made).plan(Solutions);
}

} // namespace

bool hasCycles(Unit &U) {
  return U.side() == Side::Device && llvm::any_of(cyclesOf(U), isOnHost);
}

void propose(Unit &U, const Settings &Given, Optimiser Reorder,
             Proposals &Found) {
  if (U.side() == Side::Device)
    return;
  std::vector<Cycle> Cycles = cyclesOf(U);
  llvm::MapVector<const FunctionDecl *, std::vector<const Cycle *>> ByPattern;
  for (const Cycle &Each : Cycles)
    if (isOnHost(Each))
      ByPattern[&patternOf(Each.entry())].push_back(&Each);
  VersionWriter Writer(U, Given);
  std::deque<Candidate> All;
  llvm::MapVector<FileID, std::vector<Trial>> Trials;
  for (auto &[Pattern, Instances] : ByPattern) {
    Trial Made{&All.emplace_back("recursion", Pattern->getNameAsString(),
                                 U.placeOf(Pattern->getLocation()))};
    OrDecline<Plan> Planned = planFor(Writer, Instances, Made);
    if (auto *Refused = std::get_if<Decline>(&Planned)) {
      All.back().Declined = *Refused;
      continue;
    }
    All.back().Planned = std::get<Plan>(Planned);
    Trials[U.sources().getFileID(Pattern->getLocation())].push_back(Made);
  }
  for (auto &[File, Own] : Trials) {
    reorder(U, File, Own, Reorder);
    tryOut(U, File, Own);
  }
  llvm::move(All, std::back_inserter(Found.Candidates));
}

} // namespace hone::recursion
