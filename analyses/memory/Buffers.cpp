#include "memory/Buffers.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Unit.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace llvm;

namespace hone {
namespace {

using model::None;
using model::Term;

/// An expression for the size of what \p Depth subscripts leave of \p Pointer.
std::string sizeAt(const Location &Pointer, unsigned Depth) {
  return "sizeof " + std::string(Depth - Pointer.Type->isReferenceType(), '*') +
         spellWith(Pointer, "0");
}

/// The types that one, two, ... subscripts leave.
SmallVector<clang::QualType> levelsOf(const Location &Pointer) {
  SmallVector<clang::QualType> Levels{Pointer.Type->getPointeeType()};
  while (const clang::ArrayType *Array = Levels.back()->getAsArrayTypeUnsafe())
    Levels.push_back(Array->getElementType());
  return Levels;
}

/// A size as a number times so many variable lengths; (0, 0) if it has none.
std::pair<int64_t, size_t> sizeOf(clang::QualType Type,
                                  const clang::ASTContext &AST) {
  if (Type->isIncompleteType() || Type->isFunctionType())
    return {0, 0};
  if (Type->isConstantSizeType())
    return {AST.getTypeSizeInChars(Type).getQuantity(), 0};
  const clang::ArrayType *Array = AST.getAsArrayType(Type);
  auto [Number, Lengths] = sizeOf(Array->getElementType(), AST);
  const auto *Fixed = dyn_cast<clang::ConstantArrayType>(Array);
  return {Number * (Fixed ? Fixed->getSExtSize() : 1), Lengths + !Fixed};
}

/// By halves, so that the guard's text stays shallow.
const Range *unionOf(ArrayRef<const Range *> Parts, RangePool &Pool) {
  if (Parts.size() < 2)
    return Parts.empty() ? Pool.none() : Parts.front();
  size_t Half = (Parts.size() + 1) / 2;
  const Range *First = unionOf(Parts.take_front(Half), Pool);
  return Pool.make(Range::Either,
                   {First, unionOf(Parts.drop_front(Half), Pool)});
}

} // namespace

std::vector<const Range *> Buffer::ranges() const {
  std::vector<const Range *> All = Needs;
  for (const Range *Each : {Offsets, Rows})
    if (Each)
      All.push_back(Each);
  for (const Corner &Each : Corners)
    append_range(All, Each.Subscripts);
  return All;
}

std::string BufferFinder::nameOf(int Base, Accesses Made) const {
  const Location &Source = Code.Origins[Base].Source;
  return Source.Root ? Source.plainName() : accessOf(Made.front()).Location;
}

Decline BufferFinder::untraceable(int Base, Accesses Made) const {
  const model::Access &First = accessOf(Made.front());
  const model::Base &Own = Code.Model.Bases[Base];
  const Settled::Origin &From = Code.Origins[Base];
  if (Own.Kind != model::Base::Loaded)
    return {From.Source.Root ? Reason::HiddenVariable : Reason::IndirectPointer,
            First.Where,
            From.Source.Root
                ? "the guard cannot name '" + From.Source.name() + "' here"
                : "the access to '" + First.Location +
                      "' cannot be traced to a variable"};
  std::string Pointer = From.Source.Root
                            ? nameOf(Base, Made)
                            : Code.Model.Accesses[Own.Number].Location;
  StringRef Why =
      !From.IsFixed ? "is a pointer in memory that the code may change, or "
                      "another one each time"
      : !Entry.canSpell(From.Source)
          ? "is out of the guard's sight, and no accessor is called at the "
            "corners of a box of loops"
      : From.Rows != None
          ? "is one of many pointers, and the guard cannot tell which are read"
          : "may not be read at all, so the guard must not read it";
  return {Reason::IndirectPointer, First.Where,
          "'" + Pointer + "' " + Why.str()};
}

OrDecline<Buffer> BufferFinder::find(int Base, Accesses Made) {
  const Settled::Origin &From = Code.Origins[Base];
  Buffer Found{.Base = Base,
               .Name = nameOf(Base, Made),
               .Where = accessOf(Made.front()).Where,
               .IsVariable = From.IsVariable};
  for (const Settled::Action *Each : Made) {
    Found.Read |= accessOf(Each).Reads;
    Found.Written |= accessOf(Each).Writes;
  }
  if (!From.IsFixed)
    return untraceable(Base, Made);
  bool IsRow = From.Rows != None;
  std::optional<EntryValues::Tests> Needs =
      IsRow || StringRef(From.Source.name()).contains("[]")
          ? std::nullopt
          : Entry.testsForBase(Base);
  Found.Needs = Needs.value_or(Found.Needs);
  if (!Needs && !(IsRow && addRows(Found))) {
    if (addCorners(Found, Made))
      return Found;
    return untraceable(Base, Made);
  }
  Found.Source = From.Source;
  Found.Address = addressOf(From, RowCounter);
  const auto *Parameter = dyn_cast<clang::ParmVarDecl>(From.Source.Root);
  if (Parameter && From.Source.Path.empty() && !From.IsVariable)
    Found.Parameter = Parameter;
  else if (Parameter && From.Source.Path.size() == 1 &&
           Parameter->getType()->isRecordType())
    std::tie(Found.Holder, Found.Member) =
        std::pair(Parameter, From.Source.Path.front().Field);
  addOffsets(Found, Made);
  return Found;
}

bool BufferFinder::addRows(Buffer &Found) {
  std::vector<std::pair<Polynomial, int>> Reads;
  int Table = Code.Model.Accesses[Code.Model.Bases[Found.Base].Number].At.Base;
  for (auto [Number, Each] : enumerate(Code.Origins))
    if (Each.Rows == Found.Base)
      for (const auto &[Access, Read] : Code.Steady)
        if (Read.From == Code.Steady.at(Code.Model.Bases[Number].Number).From)
          Reads.emplace_back(Each.Row, Access);
  const Location &Source = Code.Origins[Found.Base].Source;
  std::optional<EntryValues::Tests> Needs =
      Code.Code.Part && Entry.canSpell(Source) &&
              !StringRef(Code.Origins[Table].Source.name()).contains("[]")
          ? Entry.testsForBase(Table)
          : std::nullopt;
  std::optional<EntryValues::Stretch> Read =
      Needs ? Entry.stretchOf(Reads) : std::nullopt;
  if (!Read)
    return false;
  Found.Needs = *Needs;
  append_range(Found.Needs, Read->NotEmpty);
  Found.Rows = Read->Values;
  Found.RowCount = Read->Count;
  return true;
}

/// For an array that only an accessor can name.
bool BufferFinder::addCorners(Buffer &Found, Accesses Made) {
  if (!Code.Code.Part || Code.Origins[Found.Base].Rows != None)
    return false;
  std::vector<const model::Anchor *> Calls;
  for (const model::Anchor &Each : Code.Model.Anchors)
    if (const auto *Call =
            dyn_cast<clang::CallExpr>(&Code.Code.U.anchors()[Each.Number]);
        Call && Call->isLValue() && Each.Target.Base == Found.Base)
      Calls.push_back(&Each);
  std::set<const model::Anchor *> Used;
  for (const Settled::Action *Each : Made) {
    const model::Access &Own = accessOf(Each);
    // It may be to a member of the element.
    auto Holds = [&](const model::Anchor *Call) {
      const auto &Text =
          cast<clang::CallExpr>(Code.Code.U.anchors()[Call->Number]);
      std::optional<int64_t> Lead =
          Own.At.bytes().leadOver(Call->Target.bytes());
      return Own.At.Base == Found.Base && Lead >= 0 && Own.Size &&
             Own.Size->asNumber() &&
             *Lead + *Own.Size->asNumber() <=
                 sizeOf(Text.getType(), Code.Code.U.ast()).first &&
             // So it runs whenever the access does.
             (Call->At == Each->position() ||
              (Call->At.Loop != None &&
               Code.isWithin(Each->Loop, Call->At.Loop) &&
               Call->At.Guard == Code.Model.Loops[Call->At.Loop].Continues &&
               Each->position() != model::Position{Call->At.Loop, 0})) &&
             (Used.contains(Call) ||
              (addCorners(Found, Text, *Call) && Used.insert(Call).second));
    };
    if (none_of(Calls, Holds))
      return false;
  }
  return true;
}

// The address is linear in each counter, so over a box it is least and greatest
// at corners. The original makes each of those calls, and they only read.
bool BufferFinder::addCorners(Buffer &Found, const clang::CallExpr &Accessor,
                              const model::Anchor &Result) {
  constexpr size_t MaxCounters = 3;
  const Unit &U = Code.Code.U;
  std::optional<EntryValues::Box> Around = Entry.boxAt(Result.At);
  const auto *Operator = dyn_cast<clang::CXXOperatorCallExpr>(&Accessor);
  if (!Around || !Whole.isSteady(Accessor) ||
      (Operator && !is_contained({clang::OO_Call, clang::OO_Subscript},
                                 Operator->getOperator())) ||
      !Accessor.getSourceRange().getBegin().isFileID() ||
      !Accessor.getSourceRange().getEnd().isFileID())
    return false;
  auto TextOf = [&](clang::SourceLocation From, clang::SourceLocation To) {
    return clang::Lexer::getSourceText(
               clang::CharSourceRange::getCharRange(From, To), U.sources(),
               U.ast().getLangOpts())
        .str();
  };
  auto EndOf = [&](const clang::Expr &E) {
    return clang::Lexer::getLocForEndOfToken(
        U.sources().getExpansionRange(E.getEndLoc()).getEnd(), 0, U.sources(),
        U.ast().getLangOpts());
  };

  Corner Shape{{"&"}};
  std::vector<Polynomial> Subscripts;
  clang::SourceLocation Done = Accessor.getSourceRange().getBegin();
  if (Accessor.getType()->isRecordType())
    Shape.Text = {"__builtin_addressof("};
  for (const clang::Stmt *Child : Accessor.children()) {
    const auto &Part = *cast<clang::Expr>(Child);
    if (isa<clang::CXXDefaultArgExpr>(Part)) {
      if (!Part.isEvaluatable(U.ast()))
        return false;
      continue;
    }
    const model::Anchor *Value = Code.anchorAt(Part);
    if (!Value || !Part.isPRValue() || !Part.getType()->isIntegerType()) {
      if (!Entry.canRepeat(Part) || !Whole.readsSteadily(Part))
        return false;
      continue;
    }
    // One macro may write several arguments.
    if (clang::Lexer::makeFileCharRange(
            clang::CharSourceRange::getTokenRange(Part.getSourceRange()),
            U.sources(), U.ast().getLangOpts())
            .isInvalid())
      return false;
    Subscripts.push_back(Value->Value);
    Shape.Text.back() +=
        TextOf(Done, U.sources().getExpansionLoc(Part.getBeginLoc())) + "(" +
        Part.getType().getCanonicalType().getUnqualifiedType().getAsString() +
        ")";
    Shape.Text.emplace_back();
    Done = EndOf(Part);
  }
  Shape.Text.back() += TextOf(Done, EndOf(Accessor)) +
                       (Accessor.getType()->isRecordType() ? ")" : "");
  if (any_of(Shape.Text, [](StringRef Each) {
        return Each.contains("//") || Each.contains('#');
      }))
    return false;

  Polynomial Bytes = Result.Target.bytes();
  erase_if(Around->Sides, [&](const EntryValues::Box::Side &Each) {
    return none_of(concat<const Polynomial>(Subscripts, ArrayRef(Bytes)),
                   [&](const Polynomial &P) {
                     return Code.Terms.mentions(
                         P, [&](AtomId Id) { return Id == Each.Counter; });
                   });
  });
  for (const EntryValues::Box::Side &Each : Around->Sides) {
    if (!Bytes.factorOf(Each.Counter) || !Code.isInvariant(Each.First) ||
        !Code.isInvariant(Each.Last))
      return false;
  }
  if (Around->Sides.size() > MaxCounters ||
      any_of(Bytes.atoms(), [&](AtomId Id) {
        return !is_contained(
                   map_range(Around->Sides,
                             std::mem_fn(&EntryValues::Box::Side::Counter)),
                   Id) &&
               !Code.isInvariant(Polynomial::term({Id}));
      }))
    return false;

  std::vector<Corner> All;
  for (unsigned Ends = 0; Ends < 1U << Around->Sides.size(); ++Ends) {
    Corner &Made = All.emplace_back(Shape);
    for (Polynomial Each : Subscripts) {
      for (auto [Number, Side] : enumerate(Around->Sides))
        Each = Code.Terms.replace(Each, Side.Counter,
                                  Ends >> Number & 1 ? Side.Last : Side.First);
      Made.Subscripts.push_back(Entry.pointOf(Each));
    }
    if (is_contained(Made.Subscripts, nullptr))
      return false;
  }
  append_range(Found.Needs, Around->NotEmpty);
  for (Corner &Each : All)
    if (!is_contained(Found.Corners, Each))
      Found.Corners.push_back(std::move(Each));
  return true;
}

Polynomial BufferFinder::bytesOf(const model::Address &At) const {
  return At.bytes() + Code.Model.Bases[At.Base].Lead;
}

/// Counting elements rather than bytes keeps an offset right when the program
/// is rebuilt with other types and array sizes.
std::optional<Polynomial> BufferFinder::elementsOf(const Buffer &Found,
                                                   const model::Access &Made) {
  const clang::ASTContext &AST = Code.Code.U.ast();
  SmallVector<clang::QualType> Levels = levelsOf(Found.Source);
  int64_t Element = sizeOf(Levels.back(), AST).first;
  if (!Levels.back()->isBuiltinType() || !Levels.back()->isArithmeticType() ||
      Made.Size != Polynomial(Element) || Made.At.Offset != 0 ||
      Code.Model.Bases[Made.At.Base].Lead != 0)
    return std::nullopt;
  Polynomial Sum;
  for (const auto &[Stride, Index, Extent] : Made.At.Subscripts) {
    if (Polynomial Times = quotient(Stride, Element);
        !Stride.asNumber() && Times * Element == Stride &&
        Entry.formulaOf(Times)) {
      Sum = Sum + Times * Index;
      continue;
    }
    if (Stride.terms().size() != 1)
      return std::nullopt;
    auto IsLevel = [&](clang::QualType Each) {
      return sizeOf(Each, AST) == std::pair(Stride.terms()[0].second,
                                            Stride.terms()[0].first.size());
    };
    if (count_if(Levels, IsLevel) != 1)
      return std::nullopt;
    size_t Depth = find_if(Levels, IsLevel) - Levels.begin() + 1;
    Sum =
        Sum +
        Index * (Depth == Levels.size()
                     ? 1
                     : Entry.sizeSpelled(sizeAt(Found.Source, Depth) + " / " +
                                         sizeAt(Found.Source, Levels.size())));
  }
  return Sum;
}

void BufferFinder::addOffsets(Buffer &Found, Accesses Made) {
  const clang::ASTContext &AST = Code.Code.U.ast();
  Found.Offsets = Pool.number(0);
  auto GivesSize = [&](const clang::VarDecl *Each) {
    return !Each->getType()->isIncompleteType() &&
           (!Code.Code.Part ||
            AST.getSourceManager().isBeforeInTranslationUnit(
                Each->getLocation(), Code.Code.Part->getBeginLoc()));
  };
  if (Found.IsVariable && any_of(Found.Source.Root->redecls(), GivesSize)) {
    Found.Unit = "sizeof " + spellWith(Found.Source, "");
    return;
  }
  if (Found.IsVariable) // It then stands for a pointer to its first element.
    Found.Source.Type = Found.Source.Type->isArrayType()
                            ? AST.getArrayDecayedType(Found.Source.Type)
                            : AST.VoidPtrTy;
  SmallVector<clang::QualType> Levels = levelsOf(Found.Source);
  int64_t Size = sizeOf(Levels.front(), AST).first;
  if (Levels.front()->isRecordType() && all_of(Made, [&](const auto *Each) {
        auto Span = accessOf(Each).span();
        return Span && Span->first >= 0 && Span->second <= Size &&
               Code.Model.Bases[accessOf(Each).At.Base].Lead == 0;
      })) {
    Found.Unit = sizeAt(Found.Source, 1);
    return;
  }

  std::vector<Polynomial> Offsets;
  for (const Settled::Action *Each : Made)
    if (std::optional<Polynomial> Elements = elementsOf(Found, accessOf(Each)))
      Offsets.push_back(*Elements);
  bool AreElements = Offsets.size() == Made.size();
  if (!AreElements) {
    Offsets.clear();
    for (const Settled::Action *Each : Made)
      Offsets.push_back(bytesOf(accessOf(Each).At));
  }
  if (AreElements && all_equal(Offsets))
    Found.OnlyOffset = bytesOf(accessOf(Made.front()).At);
  Found.Unit = AreElements ? sizeAt(Found.Source, Levels.size()) : "1";
  Found.Offsets = offsetsOf(Found, Made, Offsets, AreElements);
  // Bytes, and the distances of pointers, have the sizes of today's types in
  // them.
  if (!AreElements || any_of(partsOf(Found.Offsets), [](const Range *Part) {
        return Part->Source.Kind == Input::Address;
      }))
    for (auto [Depth, Level] : enumerate(Levels))
      if (auto [Bytes, Lengths] = sizeOf(Level, AST); Bytes && !Lengths)
        Found.Layout.push_back(sizeAt(Found.Source, Depth + 1) +
                               " == " + std::to_string(Bytes));
}

/// Accesses that differ by a number, as in a stencil, share one formula.
const Range *BufferFinder::offsetsOf(Buffer &Found, Accesses Made,
                                     ArrayRef<Polynomial> Offsets,
                                     bool AreElements) {
  struct Group {
    hone_range Spread;
    const Settled::Action *First;
  };
  MapVector<std::tuple<Polynomial, Facts, Polynomial>, Group,
            std::map<std::tuple<Polynomial, Facts, Polynomial>, unsigned>>
      Groups;
  for (auto [Each, Offset] : zip(Made, Offsets)) {
    Polynomial Size =
        AreElements ? 1 : accessOf(Each).Size.value_or(Polynomial::inexact());
    int64_t Number = Offset.coefficientOf({});
    hone_range Spread =
        hone_span(Number, Number + Size.asNumber().value_or(1) - 1);
    auto [Same, IsNew] =
        Groups.try_emplace({Offset - Number, Branches.at(Each->position()),
                            Size.asNumber() ? 1 : Size},
                           Spread, Each);
    Same->second.Spread = hone_either(Same->second.Spread, Spread);
  }

  SetVector<const Range *> Parts;
  for (const auto &[Key, Each] : Groups) {
    const auto &[Common, Holding, Length] = Key;
    const Range *Part = Each.Spread.lo_ == Each.Spread.hi_
                            ? Limits.of(Common + Each.Spread.lo_, Holding)
                            : Pool.make(Range::Add, {Limits.of(Common, Holding),
                                                     Pool.span(Each.Spread)});
    if (Length != 1)
      Part = Pool.make(
          Range::Add,
          {Part, Pool.make(Range::Below, {Pool.span(hone_from(hone_signed(0))),
                                          Limits.of(Length, Holding)})});
    // A bound on one side is of use to a kernel, but a huge offset may wrap.
    if (!Part->isBounded() &&
        any_of(Code.Code.Model.Accesses[Each.First->Number].At.bytes().atoms(),
               [&](AtomId Id) {
                 const Term &Raw = Code.Code.Model.Terms[Id];
                 return Raw.Kind == Term::Wrap && Raw.Type.Bits >= 64;
               }))
      Part = Pool.any();
    if (!Part->isBounded() && !Found.Unbounded)
      Found.Unbounded = {accessOf(Each.First).Where,
                         "the offset of this access to '" + Found.Name +
                             "' has no bound on entry"};
    Parts.insert(Part);
  }
  return unionOf(Parts.getArrayRef(), Pool);
}

} // namespace hone
