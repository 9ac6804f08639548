// Models every function of the program's own, and notes what the rest of the
// module could do with its globals and functions.

#include "model/Modeller.h"

#include "hone/analyses/AccessTable.h"
#include "hone/analyses/Anchors.h"
#include "hone/analyses/Constructs.h"
#include "hone/analyses/Usage.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral FloatEnvironment[] = {
    "fesetround",   "fesetenv",        "feenableexcept",
    "fetestexcept", "fegetexceptflag", "llvm.x86.sse.ldmxcsr"};

constexpr StringLiteral ErrnoReaders[] = {ErrnoFunction, "perror", "err",
                                          "verr",        "warn",   "vwarn"};

/// Whether \p Global may be a format with `%m`, which prints errno's message.
bool printsErrno(const GlobalVariable &Global) {
  StringRef Text;
  if (!getConstantStringInfo(&Global, Text) ||
      (!Text.contains("%m") && !Text.contains("%#m")))
    return false;
  // In a date it is the month.
  return any_of(Global.users(), [](const User *By) {
    const auto *Call = dyn_cast<CallBase>(By);
    return !Call || !is_contained({"strftime", "strptime"},
                                  Call->getCalledOperand()->getName());
  });
}

std::set<std::string> unsteadyNamesIn(const clang::FunctionDecl &Source) {
  Usage Uses(Source);
  std::set<std::string> Names;
  DenseSet<std::pair<const clang::VarDecl *, const clang::Stmt *>> Seen;
  std::function<void(const clang::Stmt &, const clang::Stmt *)> Visit =
      [&](const clang::Stmt &S, const clang::Stmt *Loop) {
        Loop = !Loop && isLoop(S) ? &S : Loop;
        if (const clang::VarDecl *Each =
                isa<clang::DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
            Each && Seen.insert({Each, Loop}).second) {
          // It may be declared first, and get its one value later.
          unsigned Allowed = !Each->isLocalVarDecl() ? 0
                             : Each->hasInit()       ? 1
                                                     : 2;
          if (Uses.hasNamesake(*Each) ||
              Uses.changesIn(*Each, *Source.getBody()) > Allowed ||
              (Loop && Uses.changesIn(*Each, *Loop)))
            Names.insert(Each->getNameAsString());
        }
        for (const clang::Stmt *Child : childrenOf(S))
          Visit(*Child, Loop);
      };
  Visit(*Source.getBody(), nullptr);
  return Names;
}

class UnitModeller {
public:
  UnitModeller(Unit &U, Module &IR) : U(U), IR(IR), Inlined(U, IR) {}

  UnitModel run() {
    Result.IsDevice = U.side() == Side::Device;
    for (Function *Each : to_vector(make_pointer_range(IR))) {
      const auto *Source =
          dyn_cast_or_null<clang::FunctionDecl>(U.declOf(*Each));
      Source = Source ? Source->getDefinition() : nullptr;
      if (Source && !Each->isDeclaration() &&
          U.isUserCode(Source->getLocation()))
        addFunction(*Source, *Each);
    }
    for (const GlobalVariable &Each : IR.globals()) {
      addGlobal(Each);
      Result.ReadsErrno |= printsErrno(Each);
    }
    for (const Function &Each : IR) {
      if (isPublished(Each))
        Result.Published.push_back(Each.getName().str());
      Result.ReadsErrno |=
          Each.isDeclaration() && is_contained(ErrnoReaders, Each.getName());
      Result.UsesFloatEnvironment |=
          is_contained(FloatEnvironment, Each.getName());
    }
    for (const clang::FunctionDecl *Each : U.functions())
      addSkippedLoops(*Each);
    return std::move(Result);
  }

private:
  int globalNumber(StringRef Symbol) {
    auto [Number, IsNew] = Numbers.try_emplace(Symbol, Result.Globals.size());
    if (IsNew)
      Result.Globals.push_back({Symbol.str(), Symbol.str()});
    return Number->second;
  }

  void addFunction(const clang::FunctionDecl &Source, Function &Original) {
    model::Function &Made = Result.Functions.emplace_back(
        Original.getName().str(), Source.getNameAsString(),
        U.placeOf(Source.getLocation()), Original.hasLocalLinkage(),
        Original.isInterposable(), Original.arg_size());
    for (const Argument &Each : Original.args()) {
      const clang::VarDecl *Parameter = U.accesses().variableOf(Each);
      Made.Parameters.push_back(Parameter ? Parameter->getNameAsString()
                                          : Each.getName().str());
    }
    SourceLoops Text = sourceLoopsOf(Source);
    Promoted Code(U, Source, Original, Inlined, Text.Catches);
    Made.IsOpaque = !Code.IsReducible ||
                    Original.callsFunctionThatReturnsTwice() ||
                    Original.isPresplitCoroutine();
    if (Made.IsOpaque) {
      Opaque.insert(&Source);
      return;
    }
    if (!Text.Loops.empty())
      Made.Unsteady = unsteadyNamesIn(Source);
    addModelledBlocks(Original, Text.Catches);
    for (const Function *Each : Code.InlinedCallees)
      Made.Inlined.push_back(Each->getName().str());
    Modeller(
        U, Code, Text, [&](StringRef Symbol) { return globalNumber(Symbol); },
        Made)
        .run();
    for (const model::Loop &Each : Made.Loops)
      Matched.emplace(Each.Source.Where, Each.Source.Ordinal);
  }

  /// Unless \p Original \p Catches, its model lacks the clean-ups that an
  /// exception runs.
  void addModelledBlocks(const Function &Original, bool Catches) {
    for (SmallVector<const BasicBlock *> Pending{&Original.getEntryBlock()};
         !Pending.empty();)
      if (const BasicBlock *Next = Pending.pop_back_val();
          (Catches || !Next->isLandingPad()) && Modelled.insert(Next).second)
        append_range(Pending, successors(Next));
  }

  /// Whether code without a model, or an initialiser, has \p V's address.
  bool isUsedElsewhere(const Value &V) const {
    return any_of(V.users(), [&](const User *By) {
      if (const auto *I = dyn_cast<Instruction>(By))
        return !Modelled.contains(I->getParent()) && !isInScratch(*I);
      return !isa<GEPOperator, AddrSpaceCastOperator>(By) ||
             isUsedElsewhere(*By);
    });
  }

  bool isPublished(const Function &Callee) const {
    return Callee.getCallingConv() == CallingConv::PTX_Kernel ||
           any_of(Callee.uses(), [&](const Use &Each) {
             const auto *Call = dyn_cast<CallBase>(Each.getUser());
             return !isInScratch(*Each.getUser()) &&
                    (!Call || !Call->isCallee(&Each) ||
                     !Modelled.contains(Call->getParent()));
           });
  }

  static bool holdsAddresses(const Constant &Value) {
    return isa<GlobalValue>(Value) ||
           (!isa<ConstantData>(Value) &&
            any_of(Value.operand_values(), [](const llvm::Value *Part) {
              return !isa<Constant>(Part) ||
                     holdsAddresses(*cast<Constant>(Part));
            }));
  }

  void addGlobal(const GlobalVariable &Global) {
    model::Global &Made = Result.Globals[globalNumber(symbolOf(Global))];
    if (const clang::VarDecl *Variable = U.accesses().variableOf(Global))
      Made.Name = Variable->getNameAsString();
    Made.IsInternal = Global.hasLocalLinkage();
    Made.IsDefined = Global.hasInitializer();
    Made.IsConstant = Global.isConstant();
    Made.HoldsAddresses =
        Made.IsDefined && holdsAddresses(*Global.getInitializer());
    Made.Escapes = Global.isExternallyInitialized() || isUsedElsewhere(Global);
  }

  void addSkippedLoops(const clang::FunctionDecl &Source) {
    SourceLoops Text = sourceLoopsOf(Source);
    for (size_t Number = 0; Number < Text.Loops.size(); ++Number) {
      LoopTraits Loop = traitsOf(U, Source, Text, Number);
      bool IsOpaque = Opaque.contains(&Source);
      if (!IsOpaque && !Matched.emplace(Loop.Where, Loop.Ordinal).second)
        continue;
      Loop.Obstacles.push_back(
          {"unknown", Loop.Where,
           IsOpaque ? "its function jumps into a loop, calls setjmp or is a "
                      "coroutine"
           : Source.isTemplated()
               ? "its template is not instantiated"
               : "no code is generated for it, or it never repeats"});
      Result.Skipped.push_back(std::move(Loop));
    }
  }

  Unit &U;
  Module &IR;
  Leaves Inlined;
  UnitModel Result;
  StringMap<int> Numbers;
  DenseSet<const BasicBlock *> Modelled;
  DenseSet<const clang::FunctionDecl *> Opaque;
  std::set<std::pair<Place, unsigned>> Matched;
};

} // namespace

void makeOpaque(UnitModel &Model, model::Function &Function) {
  for (const model::Base &Each : Function.Bases)
    if (Each.Kind == model::Base::Global)
      Model.Globals[Each.Number].Escapes = true;
  for (const model::Call &Each : Function.Calls)
    Model.Published.push_back(Each.Symbol);
  append_range(Model.Published, Function.Inlined);
  Model.Published.push_back(Function.Symbol);
  Function = {Function.Symbol,        Function.Name,
              Function.Where,         Function.IsInternal,
              Function.IsReplaceable, Function.NumParameters,
              Function.Parameters,    /*IsOpaque=*/true};
  // Its code lives on in the functions into which it was inlined.
  for (model::Function &Caller : Model.Functions)
    if (is_contained(Caller.Inlined, Function.Symbol))
      makeOpaque(Model, Caller);
}

UnitModel modelOf(Unit &U) {
  return UnitModeller(U, *U.generateIR(/*Symbolic=*/false)).run();
}

} // namespace hone
