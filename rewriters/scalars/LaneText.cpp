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
    if (!canCopy(Top.Loop) || !llvm::all_of(Loops, [&](const Header &Each) {
          return llvm::all_of(Each.Loop.Children.front()->Children,
                              [&](const Node *N) { return canCopy(*N); });
        }))
      return {};
    if (!keepsNames() || !Top.hasStrips(U.ast(), Code) ||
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
    if (!Around.IsBraced) {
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
  bool canCopy(const Node &N) const {
    auto Before = Text.tokenBefore(N), Begin = Text.beginOf(*N.Whole);
    return Before && Begin && Text.lastTokenOf(*N.Whole) &&
           tokenise(Text[{*Before, *Begin}], Comments::Drop).size() == 1 &&
           !contains(*N.Whole, llvm::IsaPred<StringLiteral>) &&
           !Text[extentOf(N, N)].contains('\\');
  }

  /// A macro's parameter of the same name is not the counter.
  bool mentions(StringRef Part, const Header &Loop) const {
    auto Yields = [&](const std::string &Word) {
      ArrayRef<Directives::Change> Variants = U.directives().changesOf(Word);
      if (Variants.empty())
        return Word != Loop.Name &&
               llvm::is_contained(wordsBehind(U, Word), Loop.Name);
      return llvm::any_of(Variants, [&](const Directives::Change &Each) {
        return llvm::is_contained(Each.Body, Loop.Name) &&
               !Each.hasParameter(Loop.Name);
      });
    };
    return wordsOf(U, Part, /*Expanded=*/false).contains(Loop.Name) ||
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
    // What the head declares would end with its own loop.
    auto MayDeclare = [&](const Node *Each) {
      const auto *Set = dyn_cast<BinaryOperator>(Each->Core);
      return !Set || !Set->isAssignmentOp() || mayDeclareElsewhere(*Each);
    };
    auto HidesCounter = [&](const Node *Each) {
      const auto *Declarations = dyn_cast<DeclStmt>(Each->Core);
      return Declarations && llvm::any_of(Declarations->decls(), [&](Decl *D) {
               return cast<VarDecl>(D)->getName() == Out.Name;
             });
    };
    return llvm::none_of(Found.Head, UsesInnerCounter) &&
           llvm::none_of(Found.Tail, UsesInnerCounter) &&
           llvm::none_of(Found.Head, MayDeclare) &&
           llvm::none_of(Inside, HidesCounter);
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
    if (Element)
      Type = Spelled.typeOf(*Found.Held.front(), *Element);
    if (!Type || mentions(*Type, Out) ||
        !llvm::all_of(Found.Held, [&](const Reference *Use) {
          std::optional<Extent> Part = Spelled.extentOf(*Use);
          return Part && Text[*Part] == *Element &&
                 !isAsciiIdentifierContinue(Text.all()[Part->Begin - 1]);
        }))
      return under(Head, loop(Each, Inside));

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
                   under(Head, loop(Each, Inside, Edits)),
                   under(Each, *Element + " = " + Own + ";")});
  }

  std::string phases() {
    std::string Plain = Out.inStrip(Found.Count),
                Each = Found.AreVectors ? Plain : unrolled(Out, Found.Count);
    if (!Found.IsTriangular)
      return joined(
          {loop(Plain, Found.Head), shared(Each), loop(Plain, Found.Tail)});
    bool IsInclusive = Found.Inner.Counts->Approach == BO_LE;
    std::string Rest = loop(
        In.with(In.First, Top.Strip + (IsInclusive ? " + 1" : "")), Inside);
    return joined({loop(Plain, Found.Head), shared(Each),
                   braced(Each, joined({Rest, linesOf(Found.Tail)}))});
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
