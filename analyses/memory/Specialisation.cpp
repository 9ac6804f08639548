#include "hone/analyses/Specialisation.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Rounding.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace hone {

/// What a constant would do that stands for \p Given.
static std::optional<KnownArgument::Effect>
effectOf(const Argument &Given, bool Vectorises, bool &Divides) {
  std::optional<KnownArgument::Effect> Most;
  if (Given.getType()->isIntegerTy() && !Given.use_empty())
    Most = Vectorises ? KnownArgument::Speeds : KnownArgument::Unrolls;
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&Given);
  for (size_t I = 0; I < Derived.size(); ++I)
    for (const Use &Each : Derived[I]->uses()) {
      const auto &Next = *cast<Instruction>(Each.getUser());
      if (callsInexactMaths(Next))
        return KnownArgument::Rounds;
      if ((Next.isIntDivRem() || Next.getOpcode() == Instruction::FDiv) &&
          Each.getOperandNo() == 1 &&
          Given.getType()->isIntegerTy() == Next.isIntDivRem())
        Most = KnownArgument::Speeds, Divides = true;
      // With data or a counter in it, a result is no constant.
      if (isa<BinaryOperator, UnaryOperator, CastInst, CallBase>(Next) &&
          none_of(Next.operand_values(), [](const Value *Operand) {
            return isa<PHINode>(Operand) ||
                   (isa<LoadInst>(Operand) &&
                    !isa<GlobalVariable>(getLoadStorePointerOperand(Operand)));
          }))
        Derived.insert(&Next);
    }
  return Most;
}

/// The value of \p E, also through a variable that is given one at its birth.
static std::optional<std::string> constantOf(const clang::Expr &E,
                                             const clang::ASTContext &AST) {
  const clang::Expr *Value = &E;
  if (const clang::VarDecl *Variable = variableNamedBy(&E);
      Variable && Variable->isLocalVarDecl() && Variable->hasInit())
    Value = Variable->getInit();
  clang::Expr::EvalResult Result;
  if (Value->isValueDependent() || !Value->EvaluateAsRValue(Result, AST))
    return std::nullopt;
  return Result.Val.getAsString(AST, Value->getType());
}

/// Whether \p E uses a parameter of a function that has callers in sight.
static bool mayHandOn(const clang::Expr &E) {
  bool May = false;
  forEachIn(E, [&](const clang::Stmt &S) {
    const auto *Name = dyn_cast<clang::DeclRefExpr>(&S);
    const auto *Parameter =
        Name ? dyn_cast<clang::ParmVarDecl>(Name->getDecl()) : nullptr;
    const auto *Owner =
        Parameter ? dyn_cast<clang::FunctionDecl>(Parameter->getDeclContext())
                  : nullptr;
    May |= Owner && Owner->isUsed() && !Owner->hasAttr<clang::NoInlineAttr>();
  });
  return May;
}

// The text of a header must not depend on the unit that includes it.
bool mayBeSpecialised(const Unit &U, const Flattened &Function) {
  const clang::FunctionDecl &Source = *Function.Source;
  return !Source.hasAttr<clang::NoInlineAttr>() &&
         (!U.sources().isInMainFile(Source.getLocation()) ||
          any_of(Function.Original->users(), IsaPred<CallBase>));
}

const clang::FunctionDecl *
findRetargetedCaller(Unit &U, const clang::FunctionDecl &Function) {
  auto IsRetargeted = [](const clang::FunctionDecl *Each) {
    return any_of(Each->attrs(),
                  IsaPred<clang::TargetAttr, clang::TargetClonesAttr,
                          clang::TargetVersionAttr>);
  };
  if (IsRetargeted(&Function))
    return nullptr;
  for (const clang::FunctionDecl *Caller :
       make_filter_range(U.functions(), IsRetargeted)) {
    SetVector<const clang::FunctionDecl *> Inlined;
    Inlined.insert(Caller);
    for (size_t I = 0; I < Inlined.size(); ++I) {
      const clang::FunctionDecl *Each = Inlined[I];
      if (Each == &Function ||
          Each->getTemplateInstantiationPattern() == &Function)
        return Caller;
      if (const clang::Stmt *Body = Each->getBody())
        forEachIn(*Body, [&](const clang::Stmt &S) {
          const auto *Call = dyn_cast<clang::CallExpr>(&S);
          const clang::FunctionDecl *Callee =
              Call ? Call->getDirectCallee() : nullptr;
          Callee = Callee ? Callee->getDefinition() : nullptr;
          if (Callee && !Callee->hasAttr<clang::NoInlineAttr>())
            Inlined.insert(Callee);
        });
    }
  }
  return nullptr;
}

std::vector<KnownArgument> knownArgumentsOf(Unit &U, const Flattened &Function,
                                            bool Vectorises) {
  const clang::FunctionDecl &Source = *Function.Source;
  SetVector<const clang::Decl *> Callers;
  for (const User *Each : Function.Original->users())
    if (const auto *Call = dyn_cast<CallBase>(Each))
      Callers.insert(U.declOf(*Call->getFunction()));
  std::vector<const clang::CallExpr *> Calls;
  for (const clang::Decl *Caller : Callers)
    if (const clang::Stmt *Body = Caller ? Caller->getBody() : nullptr)
      forEachIn(*Body, [&](const clang::Stmt &S) {
        const auto *Call = dyn_cast<clang::CallExpr>(&S);
        if (Call && Call->getDirectCallee() &&
            Call->getDirectCallee()->getDefinition() == &Source &&
            Call->getNumArgs() == Source.getNumParams())
          Calls.push_back(Call);
      });
  if (!mayBeSpecialised(U, Function))
    return {};
  bool IsPrivate = U.sources().isInMainFile(Source.getLocation()) &&
                   !Source.isExternallyVisible() && !Calls.empty();

  std::vector<KnownArgument> All;
  for (const Argument &Each : Function.Body->args()) {
    const clang::ParmVarDecl *Parameter = Function.parameterOf(Each);
    bool Divides = false;
    std::optional<KnownArgument::Effect> Does =
        effectOf(Each, Vectorises, Divides);
    if (!Parameter || !Does || !Parameter->getType()->isScalarType() ||
        Parameter->getType()->isScopedEnumeralType())
      continue;
    KnownArgument &Added = All.emplace_back(Parameter, *Does);
    std::set<std::optional<std::string>> Values;
    for (const clang::CallExpr *Call : Calls) {
      const clang::Expr &Passed =
          *Call->getArg(Parameter->getFunctionScopeIndex());
      std::optional<std::string> Value = constantOf(Passed, U.ast());
      if (!Added.Passed && (Value || mayHandOn(Passed)))
        Added.Passed = U.placeOf(Call->getBeginLoc());
      Values.insert(Value);
    }
    Added.IsAlwaysKnown = IsPrivate && !Values.contains(std::nullopt);
    Added.IsHandedOn = Added.IsAlwaysKnown && Values.size() == 1;
    Added.Divides = Divides;
  }
  return All;
}

} // namespace hone
