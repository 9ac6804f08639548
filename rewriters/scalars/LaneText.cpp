// Writes lanes in front of their loop, which then runs the iterations that are
// left and leaves the counters as it did before.

#include "hone/analyses/Directives.h"
#include "scalars/Lanes.h"
#include "text/Naming.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone::reuse {
namespace {

/// A `for` loop's header, and its variants for strips of iterations.
class Header {
public:
  static std::optional<Header> of(const FileText &Text, const Node &Loop) {
    const auto &For = cast<ForStmt>(*Loop.Core);
    const Counter &Counts = *Loop.Counts;
    SourceLocation Begin = For.getForLoc(), Close = For.getRParenLoc();
    auto Whole = Text.extentOf({Begin, Close}),
         First = Text.extentOf(Counts.First->getSourceRange()),
         Bound = Text.extentOf(Counts.Bound->getSourceRange());
    std::optional<unsigned> Init = Text.beginOf(*For.getInit());
    if (!Whole || !Init || !First || !Bound || Begin.isMacroID() ||
        Close.isMacroID() || Counts.Test->getOperatorLoc().isMacroID())
      return std::nullopt;
    StringRef Target = Text[{*Init, First->Begin}].rtrim();
    if (!Target.consume_back("=") || Target.contains("//") ||
        !Text[{First->End, Whole->End}].ltrim().starts_with(";"))
      return std::nullopt;
    // The counter must have this name in any configuration, and what stands in
    // front of it must be all of its type.
    Target = Target.rtrim();
    StringRef Name = Counts.Variable->getName();
    std::vector<RawToken> Tokens = tokenise(Target, Comments::Keep);
    if (Tokens.empty() || Tokens.back().Text != Name ||
        (Tokens.size() > 1) != isa<DeclStmt>(For.getInit()))
      return std::nullopt;
    return Header{Text, Loop, *Whole, *First, *Bound, Target.str(), Name.str()};
  }

  std::string with(Extent Part, StringRef New) const {
    return (Text[{Whole.Begin, Part.Begin}] + New + Text[{Part.End, Whole.End}])
        .str();
  }
  std::string asWritten() const { return Text[Whole].str(); }

  /// Declares Strip, and loops over the whole strips of \p Count iterations.
  /// The loop would run all of these, so no counter overflows that would not
  /// have. Nor does the difference: it is positive, and either at most the
  /// bound or unsigned. \p Also is added to the test.
  std::string strips(const Body &Code, unsigned Count,
                     const std::string &Also = "") const {
    const Counter &Counts = *Loop.Counts;
    StringRef Type = StringRef(Target).drop_back(Name.size());
    std::string Limit = Text[Bound].str();
    if (!isa<DeclRefExpr, IntegerLiteral, ParenExpr>(
            Counts.Bound->IgnoreImpCasts()) ||
        Counts.Bound->getBeginLoc().isMacroID())
      Limit = "(" + Limit + ")";
    return (Type.empty() ? "__typeof__(" + Name + ") " : Type.str()) + Strip +
           " = " + Text[First].str() + ";\nfor (; " + Strip + " < " + Limit +
           " && " + (isNatural(Code) ? "" : "(unsigned long long)") + Limit +
           " - " + Strip +
           " >= " + std::to_string(Count - (Counts.Approach == BO_LE)) + Also +
           "; " + Strip + " += " + std::to_string(Count) + ")";
  }
  bool hasStrips(const ASTContext &AST, const Body &Code) const {
    return isNatural(Code) ||
           AST.hasSameUnqualifiedType(Loop.Counts->Variable->getType(),
                                      Loop.Counts->Bound->getType());
  }
  std::string inStrip(unsigned Count) const {
    return "for (" + Target + " = " + Strip + "; " + Name + " != " + Strip +
           " + " + std::to_string(Count) + "; " + Name + "++)";
  }

  bool isNatural(const Body &Code) const {
    return Loop.Counts->Variable->getType()->isUnsignedIntegerType() ||
           isPositive(Code, *Loop.Counts->Least + 1, Loop.Enclosing);
  }

  const FileText &Text;
  const Node &Loop;
  Extent Whole, First, Bound;
  std::string Target; ///< `int i`, or `i`.
  std::string Name;
  std::string Strip; ///< Holds the counter's first value in a strip.
};

/// Indents all lines but the first.
std::string indented(StringRef Lines, StringRef Indent) {
  std::string Result;
  for (char Each : Lines) {
    if (Each != '\n' && StringRef(Result).ends_with("\n"))
      Result += Indent;
    Result += Each;
  }
  return Result;
}

std::string joined(std::vector<std::string> Parts) {
  llvm::erase(Parts, "");
  return llvm::join(Parts, "\n");
}

std::vector<const VarDecl *> declaredBy(Span Statements) {
  std::vector<const VarDecl *> Variables;
  for (const Node *Each : Statements)
    if (const auto *Declarations = dyn_cast<DeclStmt>(Each->Core))
      for (const Decl *D : Declarations->decls())
        Variables.push_back(cast<VarDecl>(D));
  return Variables;
}

/// Whether \p Statements use something else by the name of \p Variable.
bool namesOtherOf(Span Statements, const VarDecl &Variable) {
  return llvm::any_of(Statements, [&](const Node *Each) {
    return contains(*Each->Whole, [&](const Stmt &S) {
      const ValueDecl *Named =
          isa<DeclRefExpr>(S) ? cast<DeclRefExpr>(S).getDecl()
          : isa<MemberExpr>(S) && cast<MemberExpr>(S).isImplicitAccess()
              ? cast<MemberExpr>(S).getMemberDecl()
              : nullptr;
      return Named && Named != &Variable &&
             Named->getDeclName() == Variable.getDeclName();
    });
  });
}

class LaneWriter {
public:
  LaneWriter(Unit &U, const Body &Code, const Spelling &Spelled,
             const Lanes &Found, std::vector<Header> Loops,
             std::set<std::string> &Names)
      : U(U), Code(Code), Spelled(Spelled), Text(Spelled.Text), Found(Found),
        Loops(std::move(Loops)), Top(this->Loops.front()),
        Out(this->Loops.end()[-2]), In(this->Loops.back()),
        Inside(Found.Inner.Children.front()->Children), Names(Names) {}

  std::vector<Edit> write() {
    const Node &Around = *Top.Loop.Parent;
    // A nest's copy has a block to itself.
    bool IsAlone = !Around.Parent && !Around.IsBraced;
    if (!canCopy(Top.Loop, IsAlone) ||
        !llvm::all_of(Loops, [&](const Header &Each) {
          return llvm::all_of(Each.Loop.Children.front()->Children,
                              [&](const Node *N) { return canCopy(*N); });
        }))
      return {};
    if (!keepsNames() || !nameArrays() || !Top.hasStrips(U.ast(), Code) ||
        (Found.Rows && !In.hasStrips(U.ast(), Code)))
      return {};
    // A tile evaluates the inner header first, which the original does only if
    // there is a column.
    std::string Also;
    if (Found.Rows &&
        !isPositive(Code, *Found.Outer.Counts->Lead, Found.Rows)) {
      std::optional<std::string> Test = Spelled.entryTestOf(Found.Outer);
      if (!Test)
        return {};
      Also = " && " + *Test;
    }
    Top.Strip = freshName(U, Top.Name + "_first", Names);
    std::string Indent = indentAt(Top.Whole.Begin),
                Deeper = indentAt(Loops[1].Whole.Begin);
    Level = Deeper.size() > Indent.size() ? Deeper.substr(Indent.size()) : "  ";

    std::string Strips = braced(Top.strips(Code, Found.Count, Also),
                                Found.Rows ? tile() : phases());
    std::vector<Edit> Edits{
        {Top.Whole.Begin, 0, indented(Strips, Indent) + "\n" + Indent},
        {Top.First.Begin, Top.First.End - Top.First.Begin, Top.Strip}};
    if (!Around.IsBraced && !IsAlone) {
      unsigned Opener = *Text.openerOf(Around);
      Gap End = Text.gapAfter(Opener, *Text.lastTokenOf(*Top.Loop.Whole));
      Edits.insert(Edits.begin(), {endOfToken(Opener), 0, " {"});
      Edits.push_back({End.Offset, 0, "\n" + End.Indent + "}"});
    }
    return Edits;
  }

private:
  unsigned endOfToken(unsigned Offset) const {
    return Text.gaps().tokensFrom(Offset).front().end();
  }
  std::string indentAt(unsigned Offset) const {
    return Text.gaps().after(Offset, Offset).Indent;
  }
  Extent extentOf(const Node &From, const Node &To) const {
    return {*Text.beginOf(*From.Whole),
            endOfToken(*Text.lastTokenOf(*To.Whole))};
  }

  /// Whether \p N has text of its own that may be indented, with nothing in
  /// front, such as a macro that is empty today.
  bool canCopy(const Node &N, bool IsFirst = false) const {
    auto Begin = Text.beginOf(*N.Whole),
         Before = IsFirst ? Begin : Text.tokenBefore(N);
    return Before && Begin && Text.lastTokenOf(*N.Whole) &&
           tokenise(Text[{*Before, *Begin}], Comments::Drop).size() ==
               !IsFirst &&
           !contains(*N.Whole, llvm::IsaPred<StringLiteral>) &&
           !Text[extentOf(N, N)].contains('\\');
  }

  /// A macro's parameter of the same name is not the counter.
  bool mentions(StringRef Part, const Header &Loop) const {
    return mentions(Part, Loop.Name);
  }
  bool mentions(StringRef Part, const std::string &Name) const {
    auto Yields = [&](const std::string &Word) {
      ArrayRef<Directives::Change> Variants = U.directives().changesOf(Word);
      if (Variants.empty())
        return Word != Name && llvm::is_contained(wordsBehind(U, Word), Name);
      return llvm::any_of(Variants, [&](const Directives::Change &Each) {
        return llvm::is_contained(Each.Body, Name) && !Each.hasParameter(Name);
      });
    };
    return wordsOf(U, Part, /*Expanded=*/false).contains(Name) ||
           llvm::any_of(wordsOf(U, Part, /*Expanded=*/true), Yields);
  }

  /// Whether a macro may turn the expression \p N into a declaration, or add
  /// one, in another configuration. That takes a `;`, or a start that differs
  /// from an element's.
  bool mayDeclareElsewhere(const Node &N) const {
    auto HasVariant = [&](StringRef Macro, auto Test) {
      ArrayRef<Directives::Change> Variants = U.directives().changesOf(Macro);
      auto Defines = [](auto &Each) { return !Each.Body.empty(); };
      return llvm::count_if(Variants, Defines) > 1 &&
             llvm::any_of(Variants, Test);
    };
    auto EndsStatement = [](const Directives::Change &Each) {
      return llvm::is_contained(Each.Body, ";");
    };
    auto MayStartWithType = [](const Directives::Change &Each) {
      ArrayRef<std::string> Words = Each.Body;
      if (Each.IsFunctionLike)
        Words = Words.drop_front(std::min<size_t>(
            llvm::find(Words, ")") - Words.begin() + 1, Words.size()));
      return !Words.empty() && Words[0] != "(" && Words[0] != "*" &&
             (Words.size() == 1 ||
              !llvm::is_contained({"[", ".", "->"}, StringRef(Words[1])));
    };
    const SourceManager &Sources = U.sources();
    for (SourceLocation At = N.Whole->getBeginLoc(); At.isMacroID();
         At = Sources.getImmediateMacroCallerLoc(At))
      if (HasVariant(
              Lexer::getImmediateMacroName(At, Sources, U.ast().getLangOpts()),
              MayStartWithType))
        return true;
    return llvm::any_of(
        wordsOf(U, Text[extentOf(N, N)], /*Expanded=*/true),
        [&](StringRef Word) { return HasVariant(Word, EndsStatement); });
  }

  /// Whether each name means the same in its new place, in any configuration.
  bool keepsNames() const {
    for (const Header &Each : Loops)
      for (const Header &Other : Loops) {
        bool IsTriangle = Found.IsTriangular && &Each == &In && &Other == &Out;
        if (&Each == &Other ? mentions(Text[Each.Bound], Each)
            : IsTriangle    ? Text[In.Bound] != Out.Name ||
                                  mentions(In.with(In.Bound, ""), Out)
                            : mentions(Each.asWritten(), Other))
          return false;
      }
    auto UsesInnerCounter = [&](const Node *Each) {
      return mentions(Text[extentOf(*Each, *Each)], In);
    };
    // Only the declarations that hone sees are carried over from the head.
    auto MayDeclare = [&](const Node *Each) {
      if (isa<DeclStmt, IfStmt>(Each->Core))
        return Each->Whole->getEndLoc().isMacroID() &&
               isa<DeclStmt>(Each->Core);
      const auto *Set = dyn_cast<BinaryOperator>(Each->Core);
      return !Set || !Set->isAssignmentOp() || mayDeclareElsewhere(*Each);
    };
    // These come to share a block, in which none may hide another.
    std::set<std::string> Carried{Out.Name};
    for (const VarDecl *Each : Found.Own)
      if (!Code.Uses.isDeclaredIn(*Each, *Found.Outer.Whole))
        Carried.insert(Each->getNameAsString());
    for (const VarDecl *Each : declaredBy(Found.Head)) {
      std::string Name = Each->getNameAsString();
      if (!Carried.insert(Name).second || mentions(In.asWritten(), Name) ||
          namesOtherOf(Found.Head, *Each))
        return false;
    }
    auto Hides = [&](const VarDecl *Each) {
      return Carried.contains(Each->getNameAsString());
    };
    // Parts of the head move into the inner loop, whose counter would hide
    // them.
    return llvm::none_of(Found.Head, UsesInnerCounter) &&
           (In.Target != In.Name ||
            llvm::none_of(Found.Tail, UsesInnerCounter)) &&
           llvm::none_of(Found.Head, MayDeclare) &&
           llvm::none_of(declaredBy(Inside), Hides) &&
           (Found.Own.empty() || llvm::none_of(declaredBy(Found.Tail), Hides));
  }

  /// The text of \p Statements with \p Edits, and without their indentation.
  std::string linesOf(Span Statements, std::vector<Edit> Edits = {}) const {
    if (Statements.empty())
      return "";
    Extent All = extentOf(*Statements.front(), *Statements.back());
    for (Edit &Each : Edits)
      Each.Offset -= All.Begin;
    std::string Edited = applyEdits(Text[All], std::move(Edits)),
                Indent = indentAt(All.Begin);
    std::vector<StringRef> Lines;
    for (StringRef Line : llvm::split(Edited, '\n')) {
      Line.consume_front(Indent);
      Lines.push_back(Line.rtrim('\r'));
    }
    return llvm::join(Lines, "\n");
  }

  std::string under(const std::string &Head, const std::string &Lines) const {
    return Lines.empty() ? "" : Head + indented("\n" + Lines, Level);
  }
  std::string braced(const std::string &Head, const std::string &Lines) const {
    return Lines.empty() ? "" : under(Head + " {", Lines) + "\n}";
  }
  std::string loop(const std::string &Head, Span Statements,
                   std::vector<Edit> Edits = {}) const {
    std::string Lines = linesOf(Statements, std::move(Edits));
    return Statements.size() == 1 && isa<Expr>(Statements.front()->Whole) &&
                   !Statements.front()->Whole->getEndLoc().isMacroID() &&
                   !mayDeclareElsewhere(*Statements.front())
               ? under(Head, Lines)
               : braced(Head, Lines);
  }

  /// Gives each of the lanes' own variables an array, if its type can be
  /// written.
  bool nameArrays() {
    for (const VarDecl *Each : Found.Own) {
      std::string Name = Each->getNameAsString(),
                  Type = "__typeof__(" + Name + ")";
      if (Code.Uses.isDeclaredIn(*Each, *Found.Outer.Whole)) {
        TypeLoc Written =
            Each->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
        std::optional<Extent> Part = Text.extentOf(Written.getSourceRange());
        if (!Part || Written.getType().isConstQualified() ||
            Written.getType()->getContainedDeducedType() ||
            Text[*Part].find_first_of("(/") != StringRef::npos ||
            llvm::any_of(wordsOf(U, Text[*Part], /*Expanded=*/true),
                         [](StringRef Word) {
                           return llvm::is_contained(
                               {"const", "register", "static"}, Word);
                         }))
          return false;
        Type = Text[*Part].str();
      }
      Arrays[Each] = {Type, freshName(U, Name + "_lanes", Names)};
    }
    return true;
  }

  std::string slotOf(const VarDecl *Own) const {
    return Arrays.at(Own).Name + "[" + Out.Name + " - " + Top.Strip + "]";
  }

  /// \p Lines, after whatever gives the lane's variables that they use their
  /// values. With \p IsLast, those from outside get theirs in any case.
  std::string resumed(std::string Lines, bool IsLast) const {
    for (Node *const &Each : llvm::reverse(Found.Head)) {
      std::vector<std::string> Before, Unused;
      for (const VarDecl *Variable : declaredBy(Each)) {
        std::string Name = Variable->getNameAsString();
        if (!mentions(Lines, Name))
          Unused.push_back("(void)" + Name + ";");
        else if (Found.Repeated.contains(Each))
          Before = {linesOf(Each)};
        else
          Before.push_back(
              (Variable->getType().isConstQualified() ? "const " : "") +
              Arrays.at(Variable).Type + " " + Name + " = " + slotOf(Variable) +
              ";");
      }
      if (!Before.empty() && Found.Repeated.contains(Each))
        llvm::append_range(Before, Unused);
      Lines = joined({joined(Before), Lines});
    }
    for (const VarDecl *Each : Found.Own)
      if (!Code.Uses.isDeclaredIn(*Each, *Found.Outer.Whole) &&
          (IsLast || mentions(Lines, Each->getNameAsString())))
        Lines = joined(
            {Each->getNameAsString() + " = " + slotOf(Each) + ";", Lines});
    return Lines;
  }

  /// Keeps the values that \p Statements give the lane's variables.
  std::string saved(Span Statements) const {
    std::vector<std::string> Lines;
    for (const VarDecl *Each : Found.Own)
      if (Arrays.contains(Each) && llvm::any_of(Statements, [&](const Node *N) {
            return Code.Uses.changesIn(*Each, *N->Whole);
          }))
        Lines.push_back(slotOf(Each) + " = " + Each->getNameAsString() + ";");
    return joined(Lines);
  }

  bool carriesVariables() const {
    return !Found.Own.empty() || !Found.Repeated.empty();
  }

  /// Declares the arrays that \p Rest uses, and drops the others.
  std::string head(const std::string &Each, StringRef Rest) {
    if (!carriesVariables())
      return loop(Each, Found.Head);
    std::erase_if(Arrays, [&](const auto &Entry) {
      return !mentions(Rest, Entry.second.Name);
    });
    std::vector<std::string> Declared,
        Lines{linesOf(Found.Head), saved(Found.Head)};
    for (const VarDecl *Own : Found.Own)
      if (Arrays.contains(Own))
        Declared.push_back(Arrays.at(Own).Type + " " + Arrays.at(Own).Name +
                           "[" + llvm::utostr(Found.Count) + "];");
    for (Node *const &N : Found.Head)
      for (const VarDecl *Variable :
           Found.Repeated.contains(N) ? declaredBy(N) : declaredBy({}))
        Lines.push_back("(void)" + Variable->getNameAsString() + ";");
    return Found.Repeated.size() == Found.Head.size()
               ? ""
               : joined({joined(Declared), braced(Each, joined(Lines))});
  }

  std::string step(const std::string &Each,
                   std::vector<Edit> Edits = {}) const {
    return carriesVariables()
               ? braced(Each, resumed(joined({linesOf(Inside, std::move(Edits)),
                                              saved(Inside)}),
                                      false))
               : loop(Each, Inside, std::move(Edits));
  }

  std::string tail(const std::string &Each) const {
    return carriesVariables() ? braced(Each, resumed(linesOf(Found.Tail), true))
                              : loop(Each, Found.Tail);
  }

  /// GCC would not do that at -O2.
  static std::string unrolled(const Header &Loop, unsigned Count) {
    return "#pragma GCC unroll " + std::to_string(Count) + "\n" +
           Loop.inStrip(Count);
  }

  /// The iterations that all lanes share. If its uses can be edited, the held
  /// element is in an array meanwhile.
  std::string shared(const std::string &Each) {
    std::string Head =
        Found.IsTriangular ? In.with(In.Bound, Top.Strip) : In.asWritten();
    std::optional<std::string> Element, Type;
    if (!Found.Held.empty())
      Element = Spelled.moved(
          *Found.Held.front(),
          Span(Found.Inner.Parent->Children).slice(Found.Head.size(), 1));
    // The array is declared where the counter is not.
    if (std::optional<std::string> First =
            Element ? Spelled.moved(*Found.Held.front(),
                                    Span(Found.Outer.Parent->Children)
                                        .drop_until([&](const Node *Each) {
                                          return Each == &Found.Outer;
                                        })
                                        .take_front(),
                                    &Found.Outer)
                    : std::nullopt)
      Type = Spelled.typeOf(*Found.Held.front(), *First);
    else if (Element)
      Type = Spelled.typeOf(*Found.Held.front(), *Element);
    if (!Type || mentions(*Type, Out) ||
        resumed(*Element + *Type, false) != *Element + *Type ||
        !llvm::all_of(Found.Held, [&](const Reference *Use) {
          std::optional<Extent> Part = Spelled.extentOf(*Use);
          return Part && Text[*Part] == *Element &&
                 !isAsciiIdentifierContinue(Text.all()[Part->Begin - 1]);
        }))
      return under(Head, step(Each));

    std::string Sums = freshName(U, "sums", Names),
                Own = Sums + "[" + Out.Name + " - " + Top.Strip + "]";
    std::set<Extent> Uses;
    for (const Reference *Use : Found.Held)
      Uses.insert(*Spelled.extentOf(*Use));
    std::vector<Edit> Edits;
    Edits.reserve(Uses.size());
    for (Extent Part : Uses)
      Edits.push_back({Part.Begin, Part.End - Part.Begin, Own});
    return joined({*Type + " " + Sums + "[" + llvm::utostr(Found.Count) + "];",
                   under(Each, Own + " = " + *Element + ";"),
                   under(Head, step(Each, Edits)),
                   under(Each, *Element + " = " + Own + ";")});
  }

  std::string phases() {
    std::string Plain = Out.inStrip(Found.Count),
                Each = Found.AreVectors ? Plain : unrolled(Out, Found.Count);
    std::string Later = shared(Each);
    if (Found.IsTriangular) {
      bool IsInclusive = Found.Inner.Counts->Approach == BO_LE;
      std::string Rest = loop(
          In.with(In.First, Top.Strip + (IsInclusive ? " + 1" : "")), Inside);
      Later = joined(
          {Later,
           braced(Each, resumed(joined({Rest, linesOf(Found.Tail)}), true))});
    } else {
      Later = joined({Later, tail(Plain)});
    }
    return joined({head(Plain, Later), Later});
  }

  /// A few rows take a few steps of their sums at a time, along all columns.
  std::string tile() {
    In.Strip = freshName(U, In.Name + "_first", Names);
    std::string Rows = Top.inStrip(Found.Count), Columns = Out.asWritten();
    return joined(
        {under(Rows, loop(Columns, Found.Head)),
         under(In.strips(Code, Lanes::Steps),
               under(Columns, under(unrolled(Top, Found.Count),
                                    loop(unrolled(In, Lanes::Steps), Inside)))),
         under(Rows, under(In.with(In.First, In.Strip), loop(Columns, Inside))),
         under(Rows, loop(Columns, Found.Tail))});
  }

  Unit &U;
  const Body &Code;
  const Spelling &Spelled;
  const FileText &Text;
  const Lanes &Found;
  std::vector<Header> Loops;
  Header &Top, &Out, &In; ///< Without rows, the first two are one.
  Span Inside;
  std::set<std::string> &Names;
  std::string Level;
  struct Array {
    std::string Type, Name;
  };
  std::map<const VarDecl *, Array> Arrays;
};

} // namespace

std::vector<Edit> editsFor(Unit &U, const Body &Code, const Spelling &Spelled,
                           const Lanes &Found, std::set<std::string> &Names) {
  std::vector<Header> Loops;
  for (const Node *Loop : {Found.Rows, &Found.Outer, &Found.Inner}) {
    if (!Loop)
      continue;
    std::optional<Header> Written = Header::of(Spelled.Text, *Loop);
    if (!Written)
      return {};
    Loops.push_back(std::move(*Written));
  }
  return LaneWriter(U, Code, Spelled, Found, std::move(Loops), Names).write();
}

} // namespace hone::reuse
