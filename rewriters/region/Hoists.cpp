#include "region/Hoists.h"

#include "hone/analyses/Directives.h"
#include "region/Surroundings.h"
#include "text/Naming.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::reuse {
namespace {

using model::Term;

bool copiesDeclaredType(const Stmt &S) {
  const auto *Declarations = dyn_cast<DeclStmt>(&S);
  return Declarations &&
         llvm::any_of(Declarations->decls(), [](const Decl *Each) {
           const AutoType *Deduced =
               isa<VarDecl>(Each)
                   ? cast<VarDecl>(Each)->getType()->getContainedAutoType()
                   : nullptr;
           return Deduced && Deduced->isDecltypeAuto();
         });
}

/// The pointer that stands in for the array may differ from it in `const`.
bool keepsMeaning(const CXXOperatorCallExpr &Element, const Stmt *Parent) {
  const auto *Load = dyn_cast_or_null<ImplicitCastExpr>(Parent);
  return (Load && Load->getCastKind() == CK_LValueToRValue) ||
         (!Element.getType().isConstQualified() &&
          !contains(*Element.getArg(0), llvm::IsaPred<ExplicitCastExpr>));
}

class HoistFinder {
public:
  HoistFinder(const Unit &U, Body &Code, const FileText &Text,
              ArrayRef<Edit> Taken)
      : U(U), Code(Code), Model(Code.Model.Code), Text(Text), Taken(Taken) {}

  /// A const variable binds to other references than the result of a call does,
  /// so that stays where it \p MayBeBound.
  void search(const Stmt &S, const Stmt *Parent = nullptr,
              bool MayBeBound = false) {
    const auto *E = dyn_cast<Expr>(&S);
    if (isa<LambdaExpr>(S) || copiesDeclaredType(S) ||
        (E && !(MayBeBound && isa<CallExpr>(S)) && takeValue(*E)))
      return;
    const auto *Element = dyn_cast<CXXOperatorCallExpr>(&S);
    if (Element && keepsMeaning(*Element, Parent) && takeArray(*Element))
      return search(*Element->getArg(1));
    for (const Stmt *Child : childrenOf(S))
      search(*Child, &S, MayBeBound || isa<MaterializeTemporaryExpr>(S));
  }

  std::vector<Hoist> Found;

private:
  /// A macro may do more with its argument than evaluate it.
  std::optional<Extent> editableExtentOf(const Expr &E) const {
    std::optional<Extent> Part =
        E.getBeginLoc().isFileID() && E.getEndLoc().isFileID()
            ? Text.extentOf(E.getSourceRange())
            : std::nullopt;
    if (!Part || Text[*Part].contains('#') ||
        llvm::any_of(Taken,
                     [&](const Edit &Each) {
                       return Each.Offset < Part->End &&
                              Part->Begin < Each.Offset + Each.Length;
                     }) ||
        // A variable of the loop's own would be left unused.
        contains(E, [&](const Stmt &Name) {
          const VarDecl *Variable = variableNamedBy(&Name);
          return Variable && Code.Uses.changesIn(*Variable, Code.Whole);
        }))
      return std::nullopt;
    return Part;
  }

  std::vector<int> loadsIn(const Polynomial &P) const {
    llvm::SetVector<int, std::vector<int>> Loads;
    Model.Terms.mentions(P, [&](AtomId Id) {
      const Term &Each = Model.Terms[Id];
      if (Each.Kind == Term::Steady)
        Loads.insert(Each.Number);
      if (Each.Kind == Term::Address && !Each.Operands.empty())
        Loads.insert(Model.Model.Bases[Each.Number].Number);
      return false;
    });
    return Loads.takeVector();
  }

  bool takeValue(const Expr &E) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(&E);
    if (!E.isPRValue() || E.getSourceBitField() ||
        !(isa<CallExpr>(E) ||
          (Cast && Cast->getCastKind() == CK_LValueToRValue)))
      return false;
    const model::Anchor *At = Model.anchorAt(E);
    if (!At || At->At.Loop == model::None ||
        E.getType()->isVariablyModifiedType())
      return false;
    std::vector<int> Loads = loadsIn(At->Value);
    std::optional<Extent> Part =
        Loads.empty() ? std::nullopt : editableExtentOf(E);
    std::optional<EntryValue> Value =
        Part ? Code.Model.onEntry(E) : std::nullopt;
    return Value && add(*Value, stemOf(Text[*Part]), *Part, Loads, At->At.Loop);
  }

  /// For `v[i]` on one of the library's arrays.
  bool takeArray(const CXXOperatorCallExpr &Element) {
    const model::Anchor *At = Model.anchorAt(Element);
    if (!At || At->IsFinal || At->At.Loop == model::None ||
        Element.getOperator() != OO_Subscript || Element.getNumArgs() != 2 ||
        !Element.getType()->isArithmeticType() ||
        !Element.getArg(1)->IgnoreImpCasts()->getType()->isIntegerType() ||
        U.isUserCode(Element.getCalleeDecl()->getLocation()))
      return false;
    const Expr &Array = *Element.getArg(0)->IgnoreImpCasts();
    std::optional<Extent> Part = editableExtentOf(Array);
    std::optional<EntryValue> Value =
        Part && !Array.HasSideEffects(U.ast()) &&
                Model.Origins[At->Target.Base].Rows == model::None
            ? Code.Model.pointerOnEntry(At->Target.Base)
            : std::nullopt;
    if (!Value || Value->Source.Path.empty() ||
        !llvm::is_contained({Location::Step::Data, Location::Step::Get},
                            Value->Source.Path.back().Kind) ||
        !U.ast().hasSameUnqualifiedType(Value->Source.Type->getPointeeType(),
                                        Element.getType()) ||
        !isSubscriptOf(Element, *At))
      return false;
    int Load = Model.Model.Bases[At->Target.Base].Number;
    std::vector<int> Loads = loadsIn(Model.whereFrom(At->Target.Base));
    Loads.push_back(Load);
    return add(*Value, stemOf(Text[*Part]) + "data", *Part, Loads, At->At.Loop);
  }

  /// Whether \p Element is its base's element with that very number.
  bool isSubscriptOf(const CXXOperatorCallExpr &Element,
                     const model::Anchor &Result) const {
    const auto *Literal = dyn_cast<IntegerLiteral>(Element.getArg(1));
    const model::Anchor *Index = Model.anchorAt(*Element.getArg(1));
    return (Index || (Literal && Literal->getLocation().isFileID())) &&
           Code.Model.isSteady(Element) &&
           Result.Target.bytes() ==
               Model.Terms.withoutWideWraps(
                   Index ? Index->Value : Literal->getValue().getSExtValue()) *
                   U.ast().getTypeSizeInChars(Element.getType()).getQuantity();
  }

  bool add(const EntryValue &Value, StringRef Stem, Extent Use,
           ArrayRef<int> Loads, int Loop) {
    // The guard cannot name `errno`, to which such a pointer could lead.
    if (Value.Source.Root && Value.Source.Type->isIntegerType() &&
        !Value.Source.Path.empty() &&
        Value.Source.Path.back().Kind == Location::Step::Pointee &&
        llvm::any_of(Model.Model.Events, [](const model::Event &Each) {
          return Each.Kind == model::Event::SetsErrno;
        }))
      return false;
    auto Same = llvm::find_if(Found, [&](const Hoist &Each) {
      return Each.Value.Spelling == Value.Spelling;
    });
    Stem.consume_front("this_");
    Hoist &Own = Same != Found.end()
                     ? *Same
                     : Found.emplace_back(Value, Stem.rtrim('_').str(),
                                          std::vector<Extent>(), Loads.vec());
    Own.Uses.push_back(Use);
    if (Model.Model.Loops[Loop].Cost > 0 &&
        llvm::any_of(Loads, [&](int Each) { return isHindered(Each, Loop); }))
      Own.SavedIn.insert(Loop);
    return true;
  }

  /// Whether a compiler must fear that \p Loop changes what \p Load reads.
  bool isHindered(int Load, int Loop) const {
    const model::Access &Read = Model.Model.Accesses[Load];
    auto ScalarOf = [](const model::Access &Each) {
      return StringRef(Each.Type).split('@').first;
    };
    return !Model.isPrivate(Read.At) &&
           llvm::any_of(Model.Actions, [&](const Settled::Action &Each) {
             if (Each.Kind != model::Step::Access || Each.Loop != Loop ||
                 Each.IsFinal)
               return false;
             const model::Access &Write = Model.Model.Accesses[Each.Number];
             if (!Write.Writes || Model.isPrivate(Write.At) ||
                 Write.At.Base == Read.At.Base ||
                 (!ScalarOf(Write).empty() && !ScalarOf(Read).empty() &&
                  ScalarOf(Write) != ScalarOf(Read)) ||
                 // Members of different structs, or at different places.
                 (StringRef(Write.Type).contains('+') &&
                  StringRef(Read.Type).contains('+') &&
                  Write.Type != Read.Type))
               return false;
             return !Model.Origins[Write.At.Base].IsFixed ||
                    !areApartByDeclaration(Code.baseFor(Write.At.Base),
                                           Code.baseFor(Read.At.Base),
                                           Code.Uses);
           });
  }

  const Unit &U;
  Body &Code;
  const Settled &Model;
  const FileText &Text;
  ArrayRef<Edit> Taken;
};

} // namespace

std::vector<Hoist> findHoists(const Unit &U, Body &Code, const FileText &Text,
                              ArrayRef<Edit> Taken) {
  HoistFinder Finder(U, Code, Text, Taken);
  Finder.search(Code.Whole);
  return std::move(Finder.Found);
}

std::string placeHoists(Unit &U, ArrayRef<Hoist> All,
                        std::vector<Edit> &Edits) {
  std::set<std::string> Names;
  for (const Edit &Each : Edits)
    Names.merge(wordsOf(U, Each.Text, /*Expanded=*/false));
  std::string Declarations;
  for (const Hoist &Each : All) {
    bool IsName = isValidAsciiIdentifier(Each.Value.Spelling) ||
                  U.directives().isTaken(Each.Stem);
    std::string Name =
        freshName(U, Each.Stem + (IsName ? "_value" : ""), Names);
    Declarations += (U.ast().getLangOpts().CPlusPlus
                         ? "const auto "
                         : "__typeof__(" + Each.Value.Spelling + ") const ") +
                    Name + " = " + Each.Value.Spelling + ";\n";
    for (auto [Begin, End] : Each.Uses)
      Edits.push_back({Begin, End - Begin, Name});
  }
  return Declarations;
}

} // namespace hone::reuse
