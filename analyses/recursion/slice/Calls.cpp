// Calls inside work: helpers, containers and the C library.

#include "model/LibraryCalls.h"
#include "recursion/slice/Evaluator.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cerrno>

using namespace clang;

namespace hone::recursion {

constexpr size_t MaxHelperDepth = 8;

/// The object of a call to a member, if any, and the other arguments.
static std::pair<const Expr *, ArrayRef<const Expr *>>
operandsOf(const CallExpr &E, const FunctionDecl &Callee) {
  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&E))
    return {Member->getImplicitObjectArgument(), Arguments};
  if (isa<CXXOperatorCallExpr>(E) && isa<CXXMethodDecl>(Callee))
    return {Arguments.front(), Arguments.drop_front()};
  return {nullptr, Arguments};
}

std::optional<Value> Evaluator::container(const CallExpr &E,
                                          const CXXMethodDecl &Method) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Method.getParent());
  if (!Class || !Class->isInStdNamespace() ||
      !llvm::is_contained(
          {"vector", "array", "span", "basic_string", "basic_string_view"},
          Class->getName()))
    return std::nullopt;
  std::string Name = Method.getNameAsString();
  bool IsSize = Name == "size" || Name == "length";
  bool IsElement = Name == "operator[]" && E.isLValue();
  if (!IsSize && !IsElement && Name != "data")
    return std::nullopt;

  auto [Object, Arguments] = operandsOf(E, Method);
  Value Whole = evaluate(*Object), Start;
  const Array *Memory = Whole.Memory;
  // A std::array holds its elements, and has nothing else to read.
  bool IsFlat = Class->getName() == "array";
  if (IsElement && !IsFlat && Memory && Whole.Amount != 0 &&
      Memory->Element->getAsCXXRecordDecl() == Class)
    if (std::optional<Value> Row = Names.rowAt(Whole, E.getType(), ".data()")) {
      load(Whole, *Object);
      return advance(*Row, E.getType(), evaluate(*Arguments.front()));
    }
  bool IsKnown =
      Memory && !Whole.IsHeld && Whole.Amount == 0 && Memory->Rank <= 1 &&
      Memory->Element->getAsCXXRecordDecl() == Class && Names.relyOn(*Memory);
  if (!IsKnown) {
    observe(IsFlat ? Whole : load(Whole, *Object));
    UsesData = true;
  } else if (IsFlat) {
    Names.Code.Stable.remove(Memory);
    if (Memory->IsPrivate || !Names.Code.isReadable(*Memory)) {
      observe(Whole);
      IsKnown = false;
    }
  } else {
    access(Whole, *Object, /*Writes=*/false);
  }
  if (IsKnown && IsSize)
    return numberOf(Names.contentOf(
        Names.memberOf(*Memory, "size()", E.getType()), *Memory));
  if (IsKnown)
    Start = {Value::Address, 0,
             &Names.pointeeOf(Names.memberOf(
                 *Memory, "data()",
                 IsElement ? AST.getPointerType(E.getType()) : E.getType()))};
  return IsElement ? advance(Start, E.getType(), evaluate(*Arguments.front()))
                   : Start;
}

static std::set<int> errorNumbersOf(StringRef Name) {
  Name.consume_front("__builtin_");
  auto IsOneOf = [&](std::initializer_list<StringRef> Stems) {
    return llvm::any_of(Stems, [&](StringRef Stem) {
      return Name == Stem || Name == Stem.str() + "f" ||
             Name == Stem.str() + "l";
    });
  };
  if (IsOneOf({"sqrt", "sin", "cos", "asin", "acos", "fmod"}))
    return {EDOM};
  if (IsOneOf({"exp", "exp2", "expm1", "sinh", "cosh", "tanh", "hypot"}))
    return {ERANGE};
  return {EDOM, ERANGE};
}

std::optional<Value> Evaluator::library(const CallExpr &E,
                                        const FunctionDecl &Callee) {
  if (!isLibrarys(Callee))
    return std::nullopt;
  unsigned ID = Callee.getBuiltinID();
  if (llvm::is_contained(
          {Builtin::BImove, Builtin::BIforward, Builtin::BI__builtin_expect},
          ID))
    return evaluate(*E.getArg(0));
  auto IsNumber = [](const Expr *Each) {
    return Each->isPRValue() && Each->getType()->isArithmeticType();
  };
  auto IsPlain = [&](const Expr *Each) {
    return IsNumber(Each) ||
           isa<StringLiteral, PredefinedExpr>(Each->IgnoreParenImpCasts());
  };
  const Builtin::Context &Builtins = AST.BuiltinInfo;
  bool Computes =
      llvm::all_of(E.arguments(), IsNumber) && E.getType()->isArithmeticType();
  bool IsConst = Computes && (Callee.hasAttr<ConstAttr>() ||
                              (ID && Builtins.isConstWithoutExceptions(ID)));
  bool SetsErrno = Computes && !IsConst && ID &&
                   Builtins.isConstWithoutErrnoAndExceptions(ID);
  // Neither reads the program's memory, nor calls back into it.
  bool IsOrdered =
      llvm::all_of(E.arguments(), IsPlain) && Callee.isExternC() &&
      llvm::is_contained({"printf", "puts", "putchar", "__assert_fail"},
                         Callee.getName());
  if (!IsConst && !SetsErrno && !IsOrdered)
    return std::nullopt;
  for (const Expr *Each : E.arguments())
    use(*Each);
  UsesData = true;
  if (SetsErrno)
    Does.ErrorNumbers.merge(errorNumbersOf(Callee.getName()));
  if (IsOrdered && !Does.Ordered)
    Does.Ordered = Names.say(E.getBeginLoc(), "'" + Callee.getName() +
                                                  "' must be called in order");
  MayHaveLeft |= Callee.isNoReturn();
  return Value();
}

Value Evaluator::inlined(const CallExpr &E, const FunctionDecl &Callee) {
  auto [Object, Arguments] = operandsOf(E, Callee);
  Value This = Object ? evaluate(*Object) : Value();
  std::vector<Value> Passed;
  for (auto [Parameter, Argument] : llvm::zip(Callee.parameters(), Arguments))
    Passed.push_back(initialiser(*Parameter, *Argument));

  Names.enter(Callee);
  Value Outer = std::exchange(Known[nullptr], This);
  for (auto [Parameter, Given] : llvm::zip(Callee.parameters(), Passed)) {
    Inner.insert(Parameter);
    Known.erase(Parameter);
    if (Names.isConstant(*Parameter) &&
        !Names.Yielded.Data.contains(Parameter) &&
        (Given.Kind != Value::Unknown ||
         Parameter->getType()->isReferenceType()))
      Known[Parameter] = Given;
    else
      observe(Given);
  }
  Helpers.push_back({.Function = &Callee, .OuterLoops = Loops.size()});
  {
    llvm::SaveAndRestore Where(Here);
    llvm::SaveAndRestore Sure(Defined);
    run(*Callee.getBody());
  }
  auto Results = std::move(Helpers.back().Results);
  Helpers.pop_back();
  Known[nullptr] = Outer;
  Known.remove_if([&](const auto &Each) {
    return Each.first ? Each.first->getParentFunctionOrMethod() == &Callee
                      : Helpers.empty();
  });
  if (Results.size() == 1)
    return Results.front().second;

  // The first return whose condition holds is the one that is taken.
  bool IsExact = !Results.empty() && llvm::all_of(Results, [&](auto &Each) {
    return Each.second.Kind == Value::Number && isAffine(Each.second.Amount) &&
           !Names.Known.mentions(Each.first, Symbol::Data);
  });
  bool IsHeld = llvm::all_of(llvm::make_second_range(Results),
                             std::mem_fn(&Value::IsHeld));
  Value Result = IsExact ? Results.back().second : Value();
  for (auto &[When, Returned] : llvm::reverse(Results)) {
    if (IsExact) {
      Result.Amount = Names.Known.choose(When, Returned.Amount, Result.Amount);
    } else if (E.isGLValue() && E.getType().isConstQualified() &&
               E.getType()->isScalarType()) {
      under({}, [&] { observe(load(Returned, E)); });
      IsHeld = true;
    } else {
      observe(Returned);
    }
  }
  if (IsHeld && E.isGLValue() && !IsExact)
    Result.Kind = Value::Copy; // As in choice().
  Result.IsHeld = IsHeld && E.isGLValue();
  return Result;
}

Value Evaluator::call(const CallExpr &E) {
  if (&E == Hole) {
    UsesData = true;
    return {};
  }
  const FunctionDecl *Callee = E.getDirectCallee();
  if (Names.Code.Calls.calleeOf(E) && OnRecursion) {
    std::vector<Value> Passed;
    for (const Expr *Each : E.arguments())
      Passed.push_back(evaluate(*Each));
    OnRecursion(E, Passed, Loops);
    return {};
  }
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  bool IsNamed = isa<CXXMemberCallExpr>(E) ||
                 isa<DeclRefExpr>(E.getCallee()->IgnoreParenImpCasts());
  if (!Callee || !IsNamed || (Method && Method->isVirtual())) {
    giveUp(E, "hone cannot see what this calls");
    return {};
  }
  if (std::optional<Value> Result =
          Method ? container(E, *Method) : library(E, *Callee))
    return *Result;
  if (Method && Method->isTrivial() && isa<CXXOperatorCallExpr>(E)) {
    Value Copied = load(evaluate(*E.getArg(1)), *E.getArg(1));
    Value Target = evaluate(*E.getArg(0));
    store(Target, *E.getArg(0), Copied);
    return Target;
  }

  const FunctionDecl *Defined = Callee->getDefinition();
  bool Recurs = llvm::any_of(Helpers, [&](const Activation &Each) {
    return Each.Function == Defined;
  });
  if (Defined && Defined->getBody() && !Defined->isVariadic() &&
      !Defined->isWeak() && !Names.Code.Calls.calleeOf(E) &&
      !isa<CUDAKernelCallExpr>(E) && Helpers.size() < MaxHelperDepth &&
      !(Method && (Method->getParent()->isLambda() ||
                   Method->isExplicitObjectMemberFunction())) &&
      operandsOf(E, *Defined).second.size() == Defined->getNumParams() &&
      !Recurs && Names.HelpersLeft > 0) {
    --Names.HelpersLeft;
    return inlined(E, *Defined);
  }

  auto [Object, Arguments] = operandsOf(E, *Callee);
  if (Object)
    use(*Object);
  for (const Expr *Each : Arguments)
    // A reference to a constant number is not kept.
    if (Each->isGLValue() && Each->getType().isConstQualified() &&
        Each->getType()->isArithmeticType())
      observe(load(evaluate(*Each), *Each));
    else
      use(*Each);
  MayHaveLeft = true;
  if (!Does.Opaque)
    Does.Opaque = Names.say(
        E.getBeginLoc(),
        Recurs
            ? "hone does not merge the recursion of '" +
                  Callee->getNameAsString() + "' into that of its caller"
            : "hone cannot see what '" + Callee->getNameAsString() + "' does");
  return {};
}

} // namespace hone::recursion
