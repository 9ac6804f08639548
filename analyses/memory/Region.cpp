#include "hone/analyses/Region.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Hazards.h"
#include "hone/analyses/Unit.h"
#include "memory/Buffers.h"
#include "memory/Trips.h"

using namespace llvm;

namespace hone {

using model::None;
using model::Step;
using model::Term;

/// Whether \p LValue is some variable that nothing else can change, as is
/// `std::min(i, n)`.
static bool onlyNamesRegisters(const clang::Expr &LValue, const Usage &Uses) {
  return !contains(LValue, [&](const clang::Stmt &Part) {
    const clang::VarDecl *Variable = variableNamedBy(&Part);
    return (Variable && (Uses.isExposed(*Variable) ||
                         !Variable->getType()->isScalarType())) ||
           isa<clang::ArraySubscriptExpr, clang::MemberExpr>(Part) ||
           (isa<clang::UnaryOperator>(Part) &&
            cast<clang::UnaryOperator>(Part).getOpcode() == clang::UO_Deref) ||
           (isa<clang::CallExpr>(Part) && !extremeTakenBy(Part));
  });
}

struct Region::Analyses {
  explicit Analyses(Region &Whole)
      : Entry(Whole, *Pool), Finder(Whole, Entry, *Pool) {
    const Settled &Code = Whole.Code;
    for (const Settled::Action &Each : Code.Actions) {
      if (Each.Site != None)
        BySite[Each.Site].push_back(&Each);
      // What only ends the program has no bound to speak of.
      if (Each.Kind != Step::Access ||
          (Each.IsFinal &&
           (Code.Code.Part || !Code.Model.Accesses[Each.Number].Writes)))
        continue;
      for (int Base : Code.buffersOf(Code.Model.Accesses[Each.Number].At))
        if (!Code.Origins[Base].IsPrivate)
          ByBase[Base].push_back(&Each);
    }
  }

  std::shared_ptr<RangePool> Pool = std::make_shared<RangePool>();
  EntryValues Entry;
  BufferFinder Finder;
  MapVector<int, std::vector<const Settled::Action *>> ByBase;
  std::map<int, std::vector<const Settled::Action *>> BySite;
  std::map<int, OrDecline<Buffer>> Buffers;
};

Region::Region(const Excerpt &Code, Trust Given)
    : Code(Code, Given), Own(std::make_unique<Analyses>(*this)) {}

Region::~Region() = default;

const Range *Region::onEntry(const Polynomial &P) {
  return Own->Entry.formulaOf(P);
}

std::optional<EntryValue> Region::pointerOnEntry(int Base) {
  const Settled::Origin &From = Code.Origins[Base];
  std::optional<EntryValues::Tests> Needs =
      From.IsFixed && !StringRef(From.Source.name()).contains("[]")
          ? Own->Entry.testsForBase(Base)
          : std::nullopt;
  if (!Needs)
    return std::nullopt;
  return EntryValue{addressOf(From), *Needs, From.Source};
}

std::optional<EntryValue> Region::onEntry(const clang::Expr &E) {
  const model::Anchor *At = Code.anchorAt(E);
  const Unit &U = Code.Code.U;
  if (!At || At->IsFinal || !E.isPRValue() || !Code.isInvariant(At->Value) ||
      E.HasSideEffects(U.ast(), false) || !readsSteadily(E))
    return std::nullopt;
  std::optional<EntryValue> Found;
  std::optional<AtomId> Id = At->Value.asAtom();
  if (Id && Code.Terms[*Id].Kind == Term::Address) {
    Found = pointerOnEntry(Code.Terms[*Id].Number);
  } else if (const Range *Given = Id ? Own->Entry.givenFor(*Id) : nullptr) {
    Found = {Given->Source.Spelling, Given->Source.Needs, Given->Source.Source};
  } else if (Id && Code.Terms[*Id].Kind == Term::Steady) {
    const Location &Source = Code.Steady.at(Code.Terms[*Id].Number).Source;
    if (auto Needs = Own->Entry.canSpell(Source) &&
                             !StringRef(Source.name()).contains("[]")
                         ? Own->Entry.testsForLoad(Code.Terms[*Id].Number)
                         : std::nullopt)
      Found = {spellWith(Source, ""), *Needs, Source};
  }
  if (Found && Found->Source.Root &&
      U.ast().hasSameUnqualifiedType(Found->Source.Type, E.getType()))
    return Found;

  return Own->Entry.repeat(E, At->At);
}

std::vector<const Settled::Action *>
Region::stepsOf(const clang::CallExpr &Call) const {
  const clang::SourceManager &Sources = Code.Code.U.sources();
  clang::CharSourceRange Text =
      Sources.getExpansionRange(Call.getSourceRange());
  auto [File, First] = Sources.getDecomposedLoc(Text.getBegin());
  // After `#line`, or in another file, a site says nothing.
  bool IsKnown = !Sources.getSLocEntry(File).getFile().hasLineDirectives() &&
                 File == Sources.getFileID(Sources.getExpansionLoc(
                             Code.Code.whole().getBeginLoc()));
  std::vector<const Settled::Action *> Found;
  for (auto At = Own->BySite.lower_bound(IsKnown ? int(First) : 0);
       At != Own->BySite.end() &&
       (!IsKnown || At->first <= int(Sources.getFileOffset(Text.getEnd())));
       ++At)
    append_range(Found, At->second);
  return Found;
}

bool Region::hidesSteps(const clang::CallExpr &Call) const {
  const clang::ASTContext &AST = Code.Code.U.ast();
  unsigned Builtin = Call.getBuiltinCallee();
  return Builtin && !AST.BuiltinInfo.isConst(Builtin) &&
         !AST.BuiltinInfo.isInStdNamespace(Builtin) &&
         any_of(Call.arguments(), [](const clang::Expr *Each) {
           return Each->isGLValue() ||
                  (!Each->getType()->isArithmeticType() &&
                   !isa<clang::StringLiteral>(Each->IgnoreParenImpCasts()));
         });
}

bool Region::isSteady(const clang::CallExpr &Call) const {
  // A variable of the region's own is a register, whose changes are no steps.
  auto LeadsToOwnVariable = [&](const clang::Expr *Argument) {
    const auto *Address =
        dyn_cast<clang::UnaryOperator>(Argument->IgnoreParenImpCasts());
    const clang::Expr *Object =
        Address && Address->getOpcode() == clang::UO_AddrOf
            ? Address->getSubExpr()
            : Argument;
    const clang::VarDecl *Variable =
        Object->isLValue() && !Object->getType().isConstQualified()
            ? variableNamedBy(Object)
            : nullptr;
    return Variable && Variable->getType()->isScalarType() &&
           Code.Code.Uses.isDeclaredIn(*Variable, Code.Code.whole());
  };
  return !hidesSteps(Call) && none_of(Call.arguments(), LeadsToOwnVariable) &&
         all_of(stepsOf(Call), [&](const Settled::Action *Each) {
           if (Each->Kind == Step::Event)
             return Code.Model.Events[Each->Number].Kind ==
                    model::Event::Library;
           return Each->Kind == Step::Access &&
                  Code.Steady.contains(Each->Number);
         });
}

bool Region::readsSteadily(const clang::Expr &E) const {
  return !contains(E, [&](const clang::Stmt &Part) {
    if (const auto *Call = dyn_cast<clang::CallExpr>(&Part))
      return !isSteady(*Call);
    if (const auto *Made = dyn_cast<clang::CXXConstructExpr>(&Part))
      return !Made->getConstructor()->isTrivial() || Made->getNumArgs() > 0;
    const auto *Cast = dyn_cast<clang::CastExpr>(&Part);
    if (!Cast || Cast->getCastKind() != clang::CK_LValueToRValue)
      return isa<clang::AtomicExpr, clang::StmtExpr, clang::CXXNewExpr,
                 clang::VAArgExpr>(Part);
    const clang::Expr *Loaded = Cast->getSubExpr()->IgnoreParens();
    if (const clang::VarDecl *Variable = variableNamedBy(Loaded);
        Variable && !Code.Code.Uses.isExposed(*Variable))
      return false;
    const model::Anchor *Value = Code.anchorAt(*Cast);
    return !Value || (Value->Access != None
                          ? !Code.Steady.contains(Value->Access)
                          : !onlyNamesRegisters(*Loaded, Code.Code.Uses));
  });
}

const OrDecline<Buffer> &Region::bufferOf(int Base) {
  Base = Code.bufferOf(Base);
  if (auto Known = Own->Buffers.find(Base); Known != Own->Buffers.end())
    return Known->second;
  const std::vector<const Settled::Action *> &Made = Own->ByBase[Base];
  return Own->Buffers[Base] = Made.empty()
                                  ? Buffer{.Base = Base,
                                           .Address = "0",
                                           .Unit = "1",
                                           .Offsets = Own->Pool->none()}
                                  : Own->Finder.find(Base, Made);
}

std::vector<int> Region::written() const {
  std::vector<int> Bases;
  for (const auto &[Base, Accesses] : Own->ByBase)
    if (any_of(Accesses, [&](const Settled::Action *Each) {
          return Code.Model.Accesses[Each->Number].Writes;
        }))
      Bases.push_back(Base);
  return Bases;
}

OrDecline<Footprint> Region::footprint() {
  if (std::optional<Decline> Found = firstHazardIn(Code))
    return *Found;
  Footprint Result{Own->Pool};
  std::vector<const Range *> Tested;
  for (const auto &[Base, Accesses] : Own->ByBase) {
    if (Accesses.empty())
      continue;
    const OrDecline<Buffer> &Found = bufferOf(Base);
    if (const auto *Refused = std::get_if<Decline>(&Found))
      return *Refused;
    Buffer &Added = Result.Buffers.emplace_back(std::get<Buffer>(Found));
    Added.Shared = sharingOf(Code, Accesses, Added.Name);
    append_range(Tested, Added.ranges());
  }
  stable_sort(Result.Buffers, [](const Buffer &A, const Buffer &B) {
    auto Position = [](const Buffer &Each) {
      return Each.Parameter ? Each.Parameter->getFunctionScopeIndex()
                            : UINT_MAX;
    };
    return Position(A) < Position(B);
  });
  Result.IgnoredIndices = ignoredIndicesOf(Code);
  if (Code.Code.U.side() == Side::Host) {
    Result.Effort = work(Tested);
    Result.MaySetErrno = any_of(Code.Actions, [&](const Settled::Action &Each) {
      return Each.Kind == Step::Event && !Each.IsFinal &&
             is_contained({model::Event::SetsErrno, model::Event::InputOutput},
                          Code.Model.Events[Each.Number].Kind);
    });
  }
  return Result;
}

Work Region::work(ArrayRef<const Range *> Tested) {
  std::vector<const Range *> Named = partsOf(Tested);
  return workOf(Code, Own->Entry, *Own->Pool, [&](const Range &Given) {
    const Location &Source = Given.Source.Source;
    return Given.Source.Named || is_contained(Named, &Given) ||
           (Source.Root &&
            (Code.Code.Part ? Given.Source.Needs.empty()
                            : Source.Path.empty() &&
                                  isa<clang::ParmVarDecl>(Source.Root)));
  });
}

} // namespace hone
