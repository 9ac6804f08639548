// A guard reads only what the original would. So each value from memory comes
// with tests, usually that some loops run, under which the original reads it.

#include "memory/EntryValues.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/NamedConstants.h"
#include "hone/analyses/Names.h"
#include "hone/analyses/Unit.h"
#include "hone/analyses/Work.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace hone {

using model::Condition;
using model::None;
using model::Position;
using model::Term;

/// Whether another instantiation may have a type here with other members.
static bool dependsOnTemplate(clang::QualType Type) {
  for (const clang::Type *At = Type.getTypePtr();;) {
    if (isa<clang::SubstTemplateTypeParmType, clang::DeducedType,
            clang::DecltypeType>(At))
      return true;
    const clang::Type *Next =
        isa<clang::PointerType, clang::ReferenceType>(At)
            ? At->getPointeeType().getTypePtr()
            : At->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr();
    // Every instantiation of `View<T>` normally has the same members.
    if (Next == At || isa<clang::TemplateSpecializationType>(At))
      return false;
    At = Next;
  }
}

std::string spellWith(const Location &Source, StringRef Index) {
  std::string Name = Source.name(/*Qualified=*/true);
  if (size_t At = Name.find("[]"); At != std::string::npos)
    Name.insert(At + 1, Index);
  return Name;
}

std::string addressOf(const Settled::Origin &Base, StringRef Row) {
  std::string Name = spellWith(Base.Source, Row);
  if (!Base.IsVariable && !Base.Source.Type->isReferenceType())
    return Name;
  // A class may overload `&`.
  return Base.Source.Type.getNonReferenceType()->getAsCXXRecordDecl()
             ? "__builtin_addressof(" + Name + ")"
             : "&" + Name;
}

EntryValues::EntryValues(Region &Whole, RangePool &Pool)
    : Whole(Whole), Code(Whole.Code), Pool(Pool) {
  for (const Settled::Action &Each : Code.Actions)
    if (Each.Kind == model::Step::Access)
      Positions[Each.Number] = Each.position();
  forEachIn(Code.Code.whole(), [&](const clang::Stmt &S) {
    if (const auto *Name = dyn_cast<clang::DeclRefExpr>(&S);
        Name && !Name->hasQualifier())
      Named.insert(variableNamedBy(Name));
    if (const auto *Declarations = dyn_cast<clang::DeclStmt>(&S))
      DeclaresOtherNames |=
          !all_of(Declarations->decls(), IsaPred<clang::VarDecl>);
  });
}

// A function's guard stands elsewhere, and its configuration checks the names.
bool EntryValues::isNameable(const clang::VarDecl &Variable) const {
  const Excerpt &Text = Code.Code;
  if (!Text.Part)
    return isa<clang::ParmVarDecl>(Variable) || isGloballyNamed(Variable);
  if (isa<clang::ImplicitParamDecl>(Variable))
    return true;
  if (Variable.isImplicit() || !Variable.getIdentifier() ||
      isa<clang::VarTemplateSpecializationDecl>(Variable) ||
      Text.Uses.isDeclaredIn(Variable, *Text.Part) ||
      Text.Uses.mayBeUnset(Variable, *Text.Part))
    return false;
  if (Named.contains(&Variable))
    return true;
  if (Variable.isLocalVarDeclOrParm())
    return Variable.getParentFunctionOrMethod() == &Text.function() &&
           !Text.Uses.hasNamesake(Variable);
  const Unit &U = Text.U;
  return isNameableAt(Variable,
                      U.sources().getExpansionLoc(Text.Part->getBeginLoc()),
                      Text.function()) &&
         (U.ast().getLangOpts().CPlusPlus || !Text.Uses.hasNamesake(Variable));
}

bool EntryValues::isAccessible(const clang::FieldDecl &Field) const {
  if (Field.getAccess() != clang::AS_private &&
      Field.getAccess() != clang::AS_protected)
    return true;
  for (const clang::DeclContext *At = &Code.Code.function();
       At && Code.Code.Part; At = At->getParent())
    if (At == Field.getParent())
      return true;
  return false;
}

bool EntryValues::canSpell(const Location &Source) const {
  if (!Source.Root || Source.Type.isVolatileQualified() ||
      count_if(Source.Path, isOpen) > 1)
    return false;
  const clang::FunctionDecl &Function = Code.Code.function();
  bool IsInTemplate = false;
  for (const clang::DeclContext *At = &Function; At; At = At->getParent())
    IsInTemplate |= isa<clang::FunctionDecl>(At) &&
                    cast<clang::FunctionDecl>(At)->isTemplateInstantiation();
  bool CanSpell = isNameable(*Source.Root->getCanonicalDecl());
  clang::QualType Declared = Source.Root->getType();
  for (const Location::Step &Each : Source.Path) {
    const clang::LambdaCapture *Captured =
        Each.Field ? captureIn(*Each.Field) : nullptr;
    if (!Captured) {
      const clang::IdentifierInfo *Name =
          Each.Field ? Each.Field->getIdentifier() : nullptr;
      CanSpell &= (!Each.Field || isAccessible(*Each.Field)) &&
                  !(Name && Name->hadMacroDefinition()) &&
                  !(IsInTemplate && Each.Kind >= Location::Step::Member &&
                    dependsOnTemplate(Declared));
    } else if (Each.Field->getParent() == Function.getParent()) {
      CanSpell = Captured->getCaptureKind() != clang::LCK_StarThis &&
                 (Captured->capturesThis() ||
                  (Captured->capturesVariable() &&
                   Named.contains(dyn_cast<clang::VarDecl>(
                       Captured->getCapturedVar()->getCanonicalDecl()))));
    } else {
      // Another lambda's reference leads to a variable of this function.
      const auto *Variable =
          Captured->getCaptureKind() == clang::LCK_ByRef
              ? dyn_cast<clang::VarDecl>(Captured->getCapturedVar())
              : nullptr;
      CanSpell = Each.Field->getParent()->getDeclContext() == &Function &&
                 Variable && !Variable->isInitCapture() &&
                 isNameable(*Variable);
    }
    Declared = Each.Field ? Each.Field->getType() : Declared;
  }
  // A lambda cannot name itself.
  return CanSpell &&
         !(clang::isLambdaCallOperator(&Function) &&
           isa<clang::ImplicitParamDecl>(Source.Root) && Source.Path.empty());
}

bool EntryValues::canRepeat(const clang::Expr &E) const {
  return !DeclaresOtherNames && !E.HasSideEffects(Code.Code.U.ast(), false) &&
         !contains(E, [&](const clang::Stmt &S) {
           const clang::VarDecl *Variable =
               isa<clang::DeclRefExpr>(S) ? variableNamedBy(&S) : nullptr;
           return isa<clang::LambdaExpr, clang::StmtExpr>(S) ||
                  (Variable &&
                   (Code.Code.Uses.changesIn(*Variable, Code.Code.whole()) ||
                    Code.Code.Uses.mayBeUnset(*Variable, Code.Code.whole())));
         });
}

const Range *EntryValues::givenFor(AtomId Id) {
  auto [Known, IsNew] = Givens.try_emplace(Id);
  return IsNew ? Known->second = deriveGiven(Code.Terms[Id]) : Known->second;
}

const Range *EntryValues::deriveGiven(const Term &Value) {
  const clang::ASTContext &AST = Code.Code.U.ast();
  hone_range Possible =
      Value.Type.Bits ? hone_type(Value.Type.code()) : hone_any();
  switch (Value.Kind) {
  case Term::Geometry:
    return Pool.given({Input::Geometry, Value.Name},
                      Code.Terms.alwaysOf(Code.Terms.intern(Value)));
  case Term::Constant:
    return Value.Type.Bits
               ? Pool.given({Input::Constant, Value.Name,
                             &Code.Code.U.constants()[Value.Number]},
                            Possible)
               : nullptr;
  case Term::Argument: {
    const clang::VarDecl *Variable =
        Code.Code.code().Arguments[Value.Number].Variable;
    if (!Variable ||
        !Variable->getType()->isIntegralOrUnscopedEnumerationType() ||
        AST.getIntWidth(Variable->getType()) > Value.Type.Bits ||
        !canSpell(Location::of(*Variable)))
      return nullptr;
    return Pool.given({Input::Value, Variable->getNameAsString(), nullptr,
                       Location::of(*Variable)},
                      Possible);
  }
  case Term::Address: {
    const Settled::Origin &Base = Code.Origins[Value.Number];
    std::optional<Tests> Needs = any_of(Base.Source.Path, isOpen)
                                     ? std::nullopt
                                     : testsForBase(Value.Number);
    return Needs ? Pool.given({Input::Address, addressOf(Base), nullptr,
                               Base.Source, *Needs},
                              hone_type(64))
                 : nullptr;
  }
  case Term::Steady: {
    Location Source = Code.Steady.at(Value.Number).Source;
    if (Source.Root && !Source.Path.empty() &&
        Source.Path.back().Kind == Location::Step::End) {
      Source.Path.back().Kind = Location::Step::Size;
      Source.Type = AST.getSizeType();
    }
    if (!Value.Type.Bits || !Source.Root ||
        !Source.Type->isIntegralOrUnscopedEnumerationType())
      return nullptr;
    if (!canSpell(Source) || any_of(Source.Path, isOpen))
      return askedFor(Value, Source);
    std::optional<Tests> Needs = testsForLoad(Value.Number);
    return Needs ? Pool.given({Input::Value, spellWith(Source, ""), nullptr,
                               Source, *Needs},
                              Possible)
                 : nullptr;
  }
  default:
    return nullptr;
  }
}

/// A private member or one entry of a table, in the region's own words, like
/// `m.rows()` or `start[row]`.
const Range *EntryValues::askedFor(const Term &Value, const Location &Source) {
  const Unit &U = Code.Code.U;
  for (const model::Anchor &Each : Code.Code.Part ? ArrayRef(Code.Model.Anchors)
                                                  : ArrayRef<model::Anchor>()) {
    std::optional<AtomId> Id = Each.Value.asAtom();
    const auto *Read =
        Id && &Code.Terms[*Id] == &Value && Code.isInvariant(Each.Value)
            ? dyn_cast<clang::Expr>(&U.anchors()[Each.Number])
            : nullptr;
    std::optional<EntryValue> Asked =
        Read && !Each.IsFinal && Read->getType()->isIntegerType() &&
                isa<clang::CallExpr, clang::ArraySubscriptExpr>(
                    Read->IgnoreImpCasts())
            ? repeat(*Read, Each.At)
            : std::nullopt;
    if (Asked)
      return Pool.given(
          {Input::Value, Asked->Spelling, nullptr, Source, Asked->Needs},
          hone_type(Value.Type.code()));
  }
  return nullptr;
}

std::optional<EntryValue> EntryValues::repeat(const clang::Expr &E,
                                              Position At) {
  const Unit &U = Code.Code.U;
  StringRef Text = clang::Lexer::getSourceText(
      clang::CharSourceRange::getTokenRange(E.getSourceRange()), U.sources(),
      U.ast().getLangOpts());
  std::optional<Tests> Reached =
      canRepeat(E) && Whole.readsSteadily(E) && !Text.empty() &&
              !Text.contains("//") && !Text.contains('#')
          ? testsToReach(At)
          : std::nullopt;
  return Reached ? std::optional(EntryValue{Text.str(), *Reached})
                 : std::nullopt;
}

Polynomial EntryValues::sizeSpelled(const std::string &Spelling) {
  Polynomial Made = Code.Terms.intern(
      {.Kind = Term::Pure, .Type = {62, false}, .Operation = Spelling});
  Givens[*Made.asAtom()] =
      Pool.given({Input::Value, Spelling}, hone_span(0, HONE_FAR));
  return Made;
}

const Range *EntryValues::formulaOf(const Polynomial &P) {
  auto FormulaFor = [&](AtomId Id) -> const Range * {
    if (const Range *Given = givenFor(Id))
      return Code.isInvariant(Polynomial::term({Id})) ? Given : nullptr;
    auto [Known, IsNew] = Formulas.try_emplace(Id);
    const Term &Value = Code.Terms[Id];
    if (!IsNew || !Value.bound())
      return Known->second;
    auto Operands = map_to_vector(Value.Operands, [&](const Polynomial &Each) {
      return formulaOf(Each);
    });
    return Known->second =
               is_contained(Operands, nullptr)
                   ? nullptr
                   : Pool.make(*Value.bound(), Operands,
                               Value.Kind == Term::Wrap ? Value.Type
                                                        : IntegerType());
  };
  return P.isExact() && all_of(P.atoms(), FormulaFor)
             ? hone::formulaOf(P, Pool, FormulaFor)
             : nullptr;
}

const Range *EntryValues::pointOf(const Polynomial &P) {
  const Range *Formula = formulaOf(Code.Terms.withoutWideWraps(P));
  return Formula && all_of(partsOf(Formula),
                           [](const Range *Each) {
                             return is_contained({Range::Span, Range::Given,
                                                  Range::Add, Range::Sub,
                                                  Range::Mul, Range::Min,
                                                  Range::Max},
                                                 Each->Op) ||
                                    (Each->Op == Range::Div &&
                                     Each->Operands[1]->Always.lo_ > 0);
                           })
             ? Formula
             : nullptr;
}

std::optional<EntryValues::Tests> EntryValues::testsForBase(int Base) {
  if (!canSpell(Code.Origins[Base].Source))
    return std::nullopt;
  const model::Base &Own = Code.Model.Bases[Base];
  return Own.Kind == model::Base::Loaded ? testsForLoad(Own.Number) : Tests();
}

// A variable, and what a reference or `this` leads to, are there in any case.
// In a statement, one member that is read shows that its struct is.
std::optional<EntryValues::Tests> EntryValues::testsForLoad(int Access) {
  auto [Known, IsNew] = Loads.try_emplace(Access);
  if (!IsNew)
    return Known->second;
  const Settled::Read &Own = Code.Steady.at(Access);
  const model::Address &At = Code.Model.Accesses[Access].At;
  const Settled::Origin &Holder = Code.Origins[At.Base];
  auto IsInFirst = [&](const Settled::Read &Each) {
    ArrayRef<Location::Step> Path = Each.Source.Path;
    return Each.Source.Root && none_of(Path, isOpen) &&
           (Holder.IsVariable ||
            (Path.size() > Holder.Source.Path.size() &&
             Path[Holder.Source.Path.size()].Index == 0)) &&
           all_of(
               Path.drop_front(Holder.Source.Path.size() + !Holder.IsVariable),
               [](const Location::Step &Part) {
                 return Part.Kind >= Location::Step::Member;
               });
  };
  const model::Base &Base = Code.Model.Bases[At.Base];
  std::optional<Tests> Found =
      Base.Kind == model::Base::Loaded ? testsForLoad(Base.Number) : Tests();
  if (!Found || !Holder.Source.Root)
    return std::nullopt;
  bool IsObject = Holder.IsVariable || Holder.Source.Type->isReferenceType() ||
                  (isa<clang::ImplicitParamDecl>(Holder.Source.Root) &&
                   Holder.Source.name() == "this");
  if (IsObject &&
      (IsInFirst(Own) || (Holder.IsVariable && At.bytes().asNumber())))
    return Known->second = Found;

  std::optional<Tests> Fewest;
  for (const auto &[Number, Other] : Code.Steady) {
    if (Other.From != Own.From &&
        !(Code.Code.Part && Code.Model.Accesses[Number].At.Base == At.Base &&
          IsInFirst(Own) && IsInFirst(Other)))
      continue;
    std::optional<Tests> Reached = testsToReach(Positions.at(Number));
    if (Reached && (!Fewest || Reached->size() < Fewest->size()))
      Fewest = Reached;
    if (Fewest && Fewest->empty())
      break;
  }
  // A function's own guard would count an empty loop against the version.
  if (!Fewest || (!Code.Code.Part && !Fewest->empty()))
    return std::nullopt;
  append_range(*Found, *Fewest);
  return Known->second = Found;
}

/// What must be at least 0 for \p At to run in an iteration of its loop.
std::optional<std::vector<Polynomial>>
EntryValues::marginsOf(Position At) const {
  std::vector<Polynomial> Margins;
  for (int Number : Code.Model.conjunctsOf(At.Guard)) {
    const Condition &Each = Code.Model.Conditions[Number];
    if (Each.Kind == Condition::NotNegative)
      Margins.push_back(Each.Value);
    if (Each.Kind == Condition::NotNegative || Each.Kind == Condition::Always)
      continue;
    if (Each.Kind != Condition::Not || At.Loop == None ||
        Code.Model.Conditions[Each.Left].Kind != Condition::Zero)
      return std::nullopt;
    // A test with `!=` holds on the side from which the counter comes.
    const Polynomial &Gap = Code.Model.Conditions[Each.Left].Value;
    Margins.push_back(sideOf(Gap - 1, At.Loop) ? Gap - 1 : -Gap - 1);
  }
  return Margins;
}

/// The counter of \p Loop that \p Margin lets take each value up to a bound.
std::optional<EntryValues::Box::Side>
EntryValues::sideOf(const Polynomial &Margin, int Loop) const {
  for (AtomId Id : Margin.atoms()) {
    const Term &Counter = Code.Terms[Id];
    if (Counter.Kind != Term::Counter || Counter.Loop != Loop ||
        !Counter.Goes.Step || Counter.Goes.MayWrap)
      continue;
    int64_t Step = Counter.Goes.Step->asNumber().value_or(0);
    Polynomial Last = Polynomial::term({Id}) + Margin * Step;
    if (std::abs(Step) == 1 && !Code.variesIn(Last, Loop))
      return Box::Side{Id, Counter.Operands[0], Last};
  }
  return std::nullopt;
}

std::optional<EntryValues::Tests>
EntryValues::testsFor(ArrayRef<Polynomial> Margins) {
  Tests Found;
  for (const Polynomial &Each : Margins) {
    const Range *Test = formulaOf(Each + 1);
    if (!Test || Test->Always.hi_ <= 0)
      return std::nullopt;
    if (Test->Always.lo_ <= 0 && !is_contained(Found, Test))
      Found.push_back(Test);
  }
  return Found;
}

// Each loop's first iteration is the witness, or its last one in a triangle.
std::optional<EntryValues::Tests> EntryValues::testsToReach(Position At) {
  std::vector<Polynomial> Margins;
  for (;; At = Code.LoopStarts[At.Loop]) {
    std::optional<std::vector<Polynomial>> Own = marginsOf(At);
    if (!Own)
      return std::nullopt;
    if (At.Loop == None) {
      append_range(*Own, Margins);
      return testsFor(*Own);
    }
    std::optional<Box::Side> Side =
        Own->size() == 1 && Code.Model.Loops[At.Loop].HasOneExit
            ? sideOf(Own->front(), At.Loop)
            : std::nullopt;
    auto InFirst = [&](Polynomial P) {
      SmallVector<AtomId> Counters;
      Code.Terms.mentions(P, [&](AtomId Id) {
        if (Code.Terms[Id].Kind == Term::Counter &&
            Code.Terms[Id].Loop == At.Loop)
          Counters.push_back(Id);
        return false;
      });
      for (AtomId Id : Counters)
        P = Code.Terms.replace(P, Id, Code.Terms[Id].Operands[0]);
      return P;
    };
    bool TakesLast = Side && any_of(Margins, [&](const Polynomial &Each) {
                       return InFirst(Each).asNumber().value_or(0) < 0;
                     });
    for (Polynomial &Each : Margins)
      Each = TakesLast ? Code.Terms.replace(Each, Side->Counter, Side->Last)
                       : InFirst(Each);
    for (const Polynomial &Each : reverse(*Own))
      Margins.insert(Margins.begin(), InFirst(Each));
  }
}

std::optional<EntryValues::Box> EntryValues::boxAt(Position At) {
  Box Found;
  std::vector<Polynomial> Margins;
  for (;; At = Code.LoopStarts[At.Loop]) {
    std::optional<std::vector<Polynomial>> Own = marginsOf(At);
    if (!Own || (At.Loop != None && !Code.Model.Loops[At.Loop].HasOneExit))
      return std::nullopt;
    for (Polynomial &Each : *Own) {
      // The loop's own test must be the one that bounds the counter.
      std::optional<Box::Side> Side =
          At.Loop != None &&
                  marginsOf({At.Loop, Code.Model.Loops[At.Loop].Continues}) ==
                      std::vector{Each}
              ? sideOf(Each, At.Loop)
              : std::nullopt;
      if (Side) {
        Found.Sides.push_back(*Side);
        Each = Code.Terms.replace(Each, Side->Counter, Side->First);
      }
    }
    Margins.insert(Margins.begin(), Own->begin(), Own->end());
    if (At.Loop == None)
      break;
  }
  std::optional<Tests> NotEmpty = testsFor(Margins);
  if (!NotEmpty)
    return std::nullopt;
  Found.NotEmpty = *NotEmpty;
  return Found;
}

} // namespace hone
