#include "hone/analyses/Configuration.h"

#include "configuration/Dependencies.h"
#include "configuration/Preprocessing.h"
#include "hone/analyses/Anchors.h"
#include "hone/analyses/Names.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

class Builder {
public:
  Builder(Unit &U, const FunctionDecl &Function, Dependencies Used,
          SourceLocation Anchor)
      : U(U), Function(Function), Anchor(Anchor), Used(std::move(Used)),
        Text(U, Anchor, Result) {}

  OrDecline<Configuration> build(ArrayRef<std::string> Layout,
                                 ArrayRef<const NamedConstant *> InProof) {
    for (const std::string &Test : Layout)
      assume(Result, {Assumption::Holds, Test});

    chooseNames(InProof);
    if (std::optional<Decline> Refused = assumeTemplateArguments())
      return *Refused;
    if (std::optional<Decline> Refused = Text.pin(Used))
      return *Refused;
    // These flags change what the same tokens mean.
    Result.Sources +=
        U.ast().getLangOpts().isSignedOverflowDefined() ? "w" : "";
    Result.Sources += U.ast().getLangOpts().CharIsSigned ? "" : "u";
    return std::move(Result);
  }

private:
  /// Whether another definition of \p Macro has a name in it, which the guard
  /// might not have in scope.
  bool mayNameVariable(StringRef Macro) const {
    const Directives &Index = U.directives();
    auto IsName = [&](StringRef Word) {
      const IdentifierInfo &Info = *U.preprocessor().getIdentifierInfo(Word);
      return isValidAsciiIdentifier(Word) &&
             !Info.isKeyword(U.ast().getLangOpts()) &&
             !Info.hadMacroDefinition() && Index.changesOf(Word).empty();
    };
    for (const std::string &Each : wordsBehind(U, Macro))
      for (const Directives::Change &Variant : Index.changesOf(Each))
        for (const std::string &Word : Variant.Body)
          if (IsName(Word) && !Variant.hasParameter(Word))
            return true;
    return false;
  }

  bool isNameable(const NamedConstant &Constant,
                  ArrayRef<SourceLocation> Uses) const {
    if (Constant.Declaration)
      return isNameableAt(*Constant.Declaration, Anchor, Function);
    if (Constant.TemplateOwner)
      return Constant.TemplateOwner == &Function;
    return !mayNameVariable(Constant.Name) &&
           llvm::all_of(Uses, [&](SourceLocation Use) {
             return Text.meansTheSameAtAnchor(Constant.Name, Use);
           });
  }

  /// Decides whether constants and types may stay symbolic. If anything about
  /// one of them is fixed in the proof, all are tested, which is simple and
  /// costs only the speed of other configurations.
  void chooseNames(ArrayRef<const NamedConstant *> InProof) {
    for (const TypedefNameDecl *Alias : Used.IntegerTypes)
      assume(Result,
             {Assumption::Holds,
              "HONE_SAME_TYPE(" + globalName(*Alias) + ", " +
                  Alias->getUnderlyingType().getCanonicalType().getAsString(
                      U.ast().getPrintingPolicy()) +
                  ")"});
    for (const auto &[Constant, Uses] : Used.Constants)
      if (isNameable(*Constant, Uses))
        Result.Nameable.insert(Constant);
    for (const NamedConstant *Constant : InProof)
      Used.Entangled |= !Result.Nameable.contains(Constant);
    for (const TypedefNameDecl *Alias : Used.FloatTypes)
      Used.Entangled |= !isNameableAt(*Alias, Anchor, Function);
    for (const auto &[Constant, Uses] : Used.Constants)
      Used.Entangled |= Constant->Macro && !Result.Nameable.contains(Constant);
    if (Used.Entangled)
      return;

    for (const auto &[Constant, Uses] : Used.Constants)
      if (Constant->Macro && !llvm::is_contained(InProof, Constant) &&
          Text.isConfigurable(Constant->Name))
        assume(Result, {Assumption::IsConstant, Constant->Name});
    if (U.ast().getLangOpts().CPlusPlus)
      for (const TypedefNameDecl *Alias : Used.FloatTypes)
        assume(Result, {Assumption::IsArithmetic, globalName(*Alias)});
  }

  bool isNameable(QualType Type) const {
    if (Type->isPointerType())
      return isNameable(Type->getPointeeType());
    const TagDecl *Tag = Type->getAsTagDecl();
    const auto *Made = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Tag);
    if (!Made)
      return Type->isBuiltinType() || (Tag && Tag->getIdentifier() &&
                                       isNameableAt(*Tag, Anchor, Function));
    return isNameableAt(*Made->getSpecializedTemplate(), Anchor, Function) &&
           llvm::all_of(Made->getTemplateArgs().asArray(), [&](auto &Argument) {
             return Argument.getKind() == TemplateArgument::Type
                        ? isNameable(Argument.getAsType())
                        : Argument.getKind() == TemplateArgument::Integral &&
                              Argument.getIntegralType()->isBuiltinType();
           });
  }

  /// Those of the function, and of the functions and classes around it.
  std::optional<Decline> assumeTemplateArguments() {
    for (const DeclContext *At = &Function; At; At = At->getParent()) {
      const auto *Own = dyn_cast<FunctionDecl>(At);
      const FunctionDecl *Pattern =
          Own ? Own->getTemplateInstantiationPattern() : nullptr;
      if (!Pattern)
        continue;
      if (const TemplateArgumentList *Arguments =
              Own->getTemplateSpecializationArgs())
        if (std::optional<Decline> Refused = assumeArguments(
                *Pattern->getDescribedTemplateParams(), *Arguments))
          return Refused;
      // A member that is defined outside its class has its own names for those.
      unsigned Outside = Pattern->getNumTemplateParameterLists();
      for (const DeclContext *Scope = Own->getParent(); Scope->isRecord();
           Scope = Scope->getParent())
        if (const auto *Class =
                dyn_cast<ClassTemplateSpecializationDecl>(Scope);
            Class && !Class->isExplicitSpecialization()) {

          const TemplateParameterList &Parameters =
              Outside ? *Pattern->getTemplateParameterList(--Outside)
                      : *Class->getTemplateInstantiationPattern()
                             ->getDescribedTemplateParams();
          if (std::optional<Decline> Refused = assumeArguments(
                  Parameters, Class->getTemplateInstantiationArgs()))
            return Refused;
        }
    }
    return std::nullopt;
  }

  std::optional<Decline>
  assumeArguments(const TemplateParameterList &Parameters,
                  const TemplateArgumentList &Arguments) {
    for (auto [Parameter, Argument] :
         llvm::zip(Parameters, Arguments.asArray())) {
      if (!Parameter->getIdentifier() || Parameter->isImplicit())
        return Decline{Reason::UnsupportedDeclaration,
                       U.placeOf(Parameter->getLocation()),
                       "the guard cannot name this template parameter"};
      std::string Name = Parameter->getNameAsString();
      if (Argument.getKind() == TemplateArgument::Integral &&
          Argument.getAsIntegral().isRepresentableByInt64()) {
        if (Used.Entangled)
          assume(Result, {Assumption::Holds,
                          "(long long)" + Name + " == " +
                              llvm::toString(Argument.getAsIntegral(), 10)});
        continue;
      }
      QualType Type = Argument.getKind() == TemplateArgument::Type
                          ? Argument.getAsType().getCanonicalType()
                          : QualType();
      if (Type.isNull() || !isNameable(Type))
        return Decline{Reason::UnsupportedDeclaration,
                       U.placeOf(Function.getPointOfInstantiation()),
                       "the guard cannot name this argument for '" + Name +
                           "'"};
      PrintingPolicy Policy = U.ast().getPrintingPolicy();
      Policy.SuppressUnwrittenScope = true;
      if (Type->isRealFloatingType() && !Used.Entangled)
        assume(Result, {Assumption::IsArithmetic, Name});
      else
        assume(Result,
               {Assumption::IsType, Name,
                TypeName::getFullyQualifiedName(Type, U.ast(), Policy,
                                                /*WithGlobalNsPrefix=*/true)});
    }
    return std::nullopt;
  }

  Unit &U;
  const FunctionDecl &Function;
  SourceLocation Anchor;
  Configuration Result;
  Dependencies Used;
  Preprocessing Text;
};

} // namespace

OrDecline<Configuration> configurationOf(Unit &U, const Flattened &Function,
                                         const Footprint &Accessed,
                                         SourceLocation Anchor) {
  std::vector<const Range *> Formulas;
  std::vector<const Location *> Named;
  std::vector<std::string> Layout;
  for (const Buffer &Each : Accessed.Buffers) {
    llvm::append_range(Formulas, Each.ranges());
    llvm::append_range(Layout, Each.Layout);
    Named.push_back(&Each.Source);
  }
  std::vector<const NamedConstant *> InProof;
  for (const Range *Part : partsOf(Formulas)) {
    Named.push_back(&Part->Source.Source);
    if (Part->Source.Named)
      InProof.push_back(Part->Source.Named);
  }
  for (const Location *Each : Named)
    if (const VarDecl *Variable = Each->Root;
        Variable && !isa<ParmVarDecl>(Variable) &&
        !isNameableAt(*Variable, Anchor, *Function.Source))
      return Decline{Reason::HiddenVariable, U.placeOf(Variable->getLocation()),
                     "an argument may point to '" +
                         Variable->getNameAsString() +
                         "', which the guard cannot name"};
  return Builder(U, *Function.Source, dependenciesOf(U, Function), Anchor)
      .build(Layout, InProof);
}

OrDecline<Configuration>
configurationOf(Unit &U, const Passage &Code,
                ArrayRef<const NamedConstant *> InProof) {
  // The IR has the values of the constants around the passage that are not
  // loaded.
  std::vector<std::string> Folded;
  forEachIn(Code.Whole, [&](const Stmt &S) {
    const auto *Read = dyn_cast<ImplicitCastExpr>(&S);
    const VarDecl *Variable = Read && Read->getCastKind() == CK_LValueToRValue
                                  ? variableNamedBy(Read)
                                  : nullptr;
    Expr::EvalResult Value;
    if (Variable && Variable->isLocalVarDecl() &&
        !U.anchors().isUnfolded(Read) &&
        U.sources().isBeforeInTranslationUnit(Variable->getLocation(),
                                              Code.Whole.getBeginLoc()) &&
        Read->EvaluateAsInt(Value, U.ast()) &&
        Value.Val.getInt().isRepresentableByInt64())
      Folded.push_back("(long long)" + Variable->getNameAsString() +
                       " == " + llvm::toString(Value.Val.getInt(), 10));
  });
  return Builder(U, Code.Function, dependenciesOf(U, Code),
                 Code.Texts.front().getBegin())
      .build(Folded, InProof);
}

} // namespace hone
