#include "recursion/Recursion.h"

#include "Exactness.h"
#include "Guard.h"
#include "hone/rewriters/Helpers.h"
#include "hone/rewriters/Marks.h"
#include "recursion/Source.h"
#include "recursion/Trial.h"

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
      Assumed->Assumptions.push_back(
          {Assumption::Holds, typeTestOf(U, *Constant)});
    if (IsPinned)
      Assumed->Assumptions.push_back(
          {Assumption::Holds,
           Constant->Name +
               " == " + llvm::toString(Constant->Value.getInt(), 10)});
  }
  return Result;
}

/// The dispatch passes the static variables, so it must follow them.
Gap gapForDispatch(Source &Written) {
  const auto &Body = *cast<CompoundStmt>(Written.Code.Calls.entry().getBody());
  Gap At = Written.Entry.gapInside();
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
void checkLibraryNames(Source &Written) {
  ASTContext &AST = Written.U.ast();
  for (StringRef Name : {"calloc", "free", "memcpy", "memset"})
    for (const NamedDecl *Each :
         AST.getTranslationUnitDecl()->lookup(&AST.Idents.get(Name)))
      if (isa<VarDecl>(Each) ||
          (isa<FunctionDecl>(Each) && !Each->isExternallyVisible()))
        Written.refuse(Reason::NameCollision, Each->getLocation(),
                       "this hides the library's '" + Name + "'");
}

class Planner {
public:
  Planner(Unit &U, const FunctionText &Text, Trial &Made,
          std::set<std::string> &Chosen)
      : U(U), Text(Text), About(*Made.Planned), Loops(Made.Loops),
        Chosen(Chosen) {}

  /// One text serves all instantiations, so they must agree on it.
  OrDecline<Plan> plan(ArrayRef<Solution> Solutions) {
    std::vector<Configuration> Assumed;
    std::set<std::string> Sources;
    for (const Solution &Each : Solutions) {
      OrDecline<Configuration> Found = configurationFor(U, *Each.Code, Text);
      if (auto *Refused = std::get_if<Decline>(&Found))
        return *Refused;
      Sources.insert(
          Assumed.emplace_back(std::get<Configuration>(Found)).Sources);
    }
    std::optional<Plan> Result;
    for (const Solution &Each : Solutions) {
      Source Written(U, Text, Each);
      Written.checkMovable(Each.Code->Calls.entry());
      Plan Own = write(Written, Assumed);
      if (Written.Refusal)
        return *Written.Refusal;
      if (Result && Result->Blocks != Own.Blocks)
        return Decline{Reason::UnsupportedDeclaration, About.Where,
                       "its instantiations would need different loops"};
      Result = std::move(Own);
    }
    Result->Fingerprint = fingerprintOf(Sources, *Result);
    weigh(Solutions, *Result);
    return *Result;
  }

private:
  std::string name(StringRef Suffix) {
    auto [Entry, IsNew] = Names.try_emplace(Suffix);
    if (IsNew)
      Entry->second = freshName(U, About.Name + Suffix, Chosen);
    return Entry->second;
  }

  Plan write(Source &Written, ArrayRef<Configuration> Assumed) {
    Plan Result{name(LoopsGuardSuffix)};
    Generated Guard = writeGuard(Written, Result.Entry, Assumed), Fast;
    auto Choose = [&](const std::string &Test) {
      return "if (HONE_CHOOSE(\"" + About.Name + "\", " + Test + ")) ";
    };
    if (Written.Found.Kind == Solution::Tabulation ||
        !Written.Found.Guard.Jagged.empty())
      checkLibraryNames(Written);
    std::string Dispatch;
    if (Written.Found.Kind == Solution::Tabulation) {
      std::string Value = Written.freshLocal("result");
      Result.Entry = name("_table");
      Fast = writeTable(Written,
                        {Result.Entry, name("_cell"), name("_at"),
                         name("_mark"), name("_demand"), name("_miss")},
                        Guard.Call, Value);
      Dispatch = "{ " + Written.resultDeclarator(Value) + "; " +
                 Choose(Fast.Call) + "return " + Value + "; }";
    } else {
      Fast = writeNest(Written, Loops = name("_loops"));
      Dispatch =
          Choose(Guard.Call) + (Text.declaration().getReturnType()->isVoidType()
                                    ? "{ " + Fast.Call + "; return; }"
                                    : "{ return " + Fast.Call + "; }");
    }
    Result.Blocks.push_back(
        {Text.gapBefore(), {{Guard.Definition}, {Fast.Definition}}});
    Gap At = gapForDispatch(Written);
    Result.Sites.push_back({.Where = {About.Where.File, At.Offset},
                            .Statement = Dispatch,
                            .At = At});
    return Result;
  }

  void weigh(ArrayRef<Solution> Solutions, Plan &Result) const {
    const Solution &Found = Solutions.front();
    const Cycle &Calls = Found.Code->Calls;
    int Sites = 0;
    for (const FunctionDecl *Each : Calls.Functions)
      Sites += Calls.callsIn(*Each->getBody()).size();
    bool IsTable = Found.Kind == Solution::Tabulation;
    Result.Benefit = {
        {"recursive_calls_removed", Found.SavesCalls && !IsTable ? Sites : 0},
        {"nests_reordered", Found.IsReordered},
        {"nests_tiled", Found.IsTiled},
        {"tables", IsTable}};
    if (!Found.SavesCalls && !Found.IsReordered)
      Result.NoBenefit = {
          Reason::NoBenefit, About.Where,
          Found.Kind == Solution::Chain
              ? "compilers already turn its tail calls into this loop"
          : Found.IsProduct
              ? "it is already blocked for the cache; its loops can gain only "
                "under Polly"
              : "it is already blocked for the cache"};
    if (Found.Cells.IsSparse)
      Result.Notes.emplace_back("where the data leads it down a single path, "
                                "the table is slower than the recursion");
    for (const Solution &Each : Solutions) {
      const Cycle &Own = Each.Code->Calls;
      auto UsesFloats = [](const FunctionDecl *Function) {
        return contains(*Function->getBody(), [](const Stmt &S) {
          return isa<Expr>(S) &&
                 cast<Expr>(S).getType()->hasFloatingRepresentation();
        });
      };
      if (std::optional<std::string> Flag =
              restoringFlagFor(U, Own.entry(), Side::Host);
          Flag && (llvm::any_of(Own.Functions, UsesFloats) ||
                   llvm::any_of(Own.Helpers, UsesFloats)))
        markInexact(Result, About.Where, *Flag);
    }
  }

  Unit &U;
  const FunctionText &Text;
  Candidate &About;
  std::string &Loops;
  std::set<std::string> &Chosen;
  std::map<StringRef, std::string> Names;
};

OrDecline<Plan> planFor(Unit &U, ArrayRef<const Cycle *> Instances, Trial &Made,
                        std::set<std::string> &Chosen) {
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
  if (std::optional<Decline> Refused = clashWithHelpers(U, Made.Planned->Where))
    return *Refused;
  return Planner(U, std::get<FunctionText>(Text), Made, Chosen).plan(Solutions);
}

} // namespace

bool hasCycles(Unit &U) {
  return U.side() == Side::Device && llvm::any_of(cyclesOf(U), isOnHost);
}

void propose(Unit &U, Callers &, const Settings &, Proposals &Found) {
  if (U.side() == Side::Device)
    return;
  std::vector<Cycle> Cycles = cyclesOf(U);
  llvm::MapVector<const FunctionDecl *, std::vector<const Cycle *>> ByPattern;
  for (const Cycle &Each : Cycles)
    if (isOnHost(Each))
      ByPattern[&patternOf(Each.entry())].push_back(&Each);
  std::set<std::string> Chosen;
  std::deque<Candidate> All;
  llvm::MapVector<FileID, std::vector<Trial>> Trials;
  for (auto &[Pattern, Instances] : ByPattern) {
    Trial Made{&All.emplace_back(RecursionRewrite.str(),
                                 Pattern->getNameAsString(),
                                 U.placeOf(Pattern->getLocation()))};
    OrDecline<Plan> Planned = planFor(U, Instances, Made, Chosen);
    if (auto *Refused = std::get_if<Decline>(&Planned)) {
      All.back().Declined = *Refused;
      continue;
    }
    All.back().Planned = std::get<Plan>(Planned);
    Trials[U.sources().getFileID(Pattern->getLocation())].push_back(Made);
  }
  for (auto &[File, Own] : Trials)
    tryOut(U, File, Own);
  llvm::move(All, std::back_inserter(Found.Candidates));
}

} // namespace hone::recursion
