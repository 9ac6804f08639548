// A host function keeps its head, and its text becomes the body of another:
//
//   static void f_restrict(float *__restrict__ y) { f_body(y); }
//   static void f_choose(float *y) { <guard> ? f_restrict(y) : f_body(y); }
//
//   void f(float *y)
//   { <large enough> ? f_choose(y) : f_body(y); }
//   static inline void f_body(float *y)
//   { <the author's text> }
//
// So there is no copy to go stale, and a small call pays one comparison. Where
// the fast code is a copy after all, the text is watched too.

#include "hone/analyses/Directives.h"
#include "hone/analyses/Names.h"
#include "text/Naming.h"
#include "version/Frames.h"
#include "version/Head.h"
#include "version/Instantiations.h"
#include "version/MemberFrame.h"
#include "version/Payoff.h"
#include "version/Watch.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {
namespace {

bool hasVariableRows(const ParmVarDecl *Parameter) {
  return Parameter->getType()->isVariablyModifiedType();
}

class FunctionFrame {
public:
  FunctionFrame(const Draft &D, const FunctionText &Text)
      : D(D), U(D.Writer.U), Text(Text), Function(Text.declaration()),
        Instead(D.Fast.Instead),
        IsSplit(Instead ? canRedirectCalls() : !needsCopy(Function)),
        IsCopied(Instead || !IsSplit || !D.Fast.Changes.empty()),
        Body(D.name(!IsSplit  ? "_signature"
                    : Instead ? "_recursive"
                              : "_body")),
        Return(Function.getReturnType()->isVoidType() ? "" : "return ") {
    std::string Language = languageOf(U, Function);
    IfOn = "#if HONE_ON" + (Language.empty() ? "" : " && " + Language);
  }

  std::optional<Decline> write() {
    if (Instead && Instead->Member)
      return writeMember();
    Front.Pieces = {Piece::lines(IfOn + "\nHONE_QUIET")};
    if (std::optional<Decline> Refused = watch())
      return Refused;
    if (!isDeduced())
      declare((IsSplit ? headOfBody() : Text.head(Body, "HONE_UNUSED")) + ";");
    if (!IsSplit)
      assumeRowLengths();

    D.Result.Entry = D.name(Instead ? "_can_loop" : "_guard");
    Guard Test =
        guardFunction(U, Text, D.Result.Entry, D.Fast.Needs, statics());
    if (std::optional<Decline> Refused =
            checkAlike(U, Function, Test.Parameters))
      return Refused;
    if (isHidden() && !U.ast().getLangOpts().CPlusPlus)
      return Decline{Reason::UnsupportedDeclaration, D.About.Where,
                     "a parameter has the function's name"};
    declare(Test.Definition);
    std::string Dispatch = dispatchOn(Test.Call), Try = entryTest();
    if (IsSplit)
      split(Try, Dispatch);
    else
      dispatchInPlace(Try, Dispatch);
    Front.Pieces.push_back(Piece::lines("HONE_LOUD"));
    if (OwnHead) {
      Front.Pieces.push_back(OwnHead->Before);
      Head.Pieces.insert(Head.Pieces.begin() + 1, OwnHead->After);
    }
    Front.Pieces.push_back(Piece::lines("#endif"));

    llvm::append_values(D.Result.Blocks, Front, Head);
    llvm::stable_sort(D.Result.Blocks, [](const Block &A, const Block &B) {
      return std::pair(A.At.Offset, A.Role != Block::Tail) <
             std::pair(B.At.Offset, B.Role != Block::Tail);
    });
    return std::nullopt;
  }

private:
  std::optional<Decline> writeMember() {
    D.Result.Entry = D.name("_can_loop");
    Guard Test =
        guardFunction(U, Text, D.Result.Entry, D.Fast.Needs, statics());
    if (std::optional<Decline> Refused =
            checkAlike(U, Function, Test.Parameters))
      return Refused;
    declare(Test.Definition);
    std::string Dispatch = dispatchOn(Test.Call), Try = entryTest();
    return frameMember(D, Text, IfOn, std::move(Front.Pieces), Try, Dispatch);
  }

  ArrayRef<PassedVariable> statics() const {
    return Instead ? ArrayRef(Instead->Statics) : ArrayRef<PassedVariable>();
  }
  bool isDeduced() const {
    return Function.getDeclaredReturnType()->getContainedDeducedType();
  }
  bool isHidden() const {
    return llvm::any_of(Function.parameters(), [&](const ParmVarDecl *Each) {
      return Each->getDeclName() == Function.getDeclName();
    });
  }

  bool callsItself() const {
    return wordsOf(U, Text.body({}), /*Expanded=*/true).contains(D.About.Name);
  }

  /// Whether a macro can send the recursive calls past the guard: the name must
  /// mean this function, with all its arguments, wherever the body has it.
  bool canRedirectCalls() const {
    const FunctionDecl &Latest = *Function.getMostRecentDecl();
    bool IsOnlyCalled = true;
    forEachIn(*Function.getBody(), [&](const Stmt &S) {
      const auto *Member = dyn_cast<MemberExpr>(&S);
      const auto *Name = dyn_cast<DeclRefExpr>(&S);
      const ValueDecl *Named = Member ? Member->getMemberDecl()
                               : Name ? Name->getDecl()
                                      : nullptr;
      IsOnlyCalled &= !Named ||
                      Named->getDeclName() != Function.getDeclName() ||
                      Named->getCanonicalDecl() == Function.getCanonicalDecl();
    });
    return IsOnlyCalled && !needsCopy(Function) && !Instead->BelowStatics &&
           !isMacro(U, Function.getName()) &&
           Latest.getMinRequiredArguments() == Latest.getNumParams() &&
           Function.getDeclContext()
               ->getRedeclContext()
               ->lookup(Function.getDeclName())
               .isSingleResult();
  }

  void declare(std::string Definition, std::string Copied = "") {
    Front.Pieces.push_back({std::move(Definition), std::move(Copied)});
  }
  std::string call(const std::string &Name) const {
    return Name + Text.templateArguments() + "(" + Text.arguments() + ")";
  }

  /// A static variable of an inline function is one for all units.
  std::string headOfBody() const {
    bool IsShared = Function.isExternallyVisible() &&
                    (Function.isInlined() || Function.isTemplated());
    std::string Linkage = IsShared ? "inline" : "static inline";
    if (!Instead)
      return Text.head(Body, "HONE_BODY " + Linkage);
    return Text.head(Body, Function.isInlined() ? Linkage
                           : IsShared           ? ""
                                                : "static");
  }

  std::optional<Decline> watch() {
    std::vector<const FunctionDecl *> Watched;
    if (IsCopied)
      Watched.push_back(&Function);
    if (Instead && !D.Writer.Given.IsTransient)
      llvm::append_range(Watched, Instead->Absorbed);
    for (const FunctionDecl *Each : Watched) {
      bool IsOwn = Each == &Function;
      OrDecline<WatchedBody> Frame =
          watchBody(D, *Each, Instead ? "_as_proved" : "_unedited",
                    IsOwn && Instead && Instead->BelowStatics
                        ? std::optional(Instead->BelowStatics->Offset)
                        : std::nullopt);
      if (auto *Refused = std::get_if<Decline>(&Frame))
        return *Refused;
      auto &[Opening, Closing, Witness] = std::get<WatchedBody>(Frame);
      if (!Witness.empty())
        declare("static inline int " + Witness + "(void);");
      if (Instead && !Witness.empty())
        if (std::optional<Decline> Refused = watchParameters(*Each, Opening))
          return Refused;
      if (IsOwn) {
        Watching = std::move(Opening.Pieces);
        Tail = std::move(Closing);
        continue;
      }
      Opening.Pieces.insert(Opening.Pieces.begin(), Piece::lines("{"));
      llvm::append_values(D.Result.Blocks, Opening, Closing);
    }
    return std::nullopt;
  }

  /// A recursion's calls pass their arguments by position.
  std::optional<Decline> watchParameters(const FunctionDecl &Watched,
                                         Block &Opening) {
    OrDecline<FunctionText> Its = FunctionText::of(U, Watched, Statics::Shared);
    if (auto *Refused = std::get_if<Decline>(&Its))
      return *Refused;
    OrDecline<WatchedHead> Frame =
        watchHead(D, std::get<FunctionText>(Its),
                  IsSplit && isConstant() ? "HONE_ONE_CALL" : "");
    if (auto *Refused = std::get_if<Decline>(&Frame))
      return *Refused;
    auto &[Before, After, Witness] = std::get<WatchedHead>(Frame);
    declare("static inline int " + Witness + "(void);");
    if (&Watched == &Function) {
      OwnHead = std::get<WatchedHead>(Frame);
      return std::nullopt;
    }
    Piece If = Piece::lines(IfOn), End = Piece::lines("#endif");
    D.Result.Blocks.push_back(
        {std::get<FunctionText>(Its).gapBefore(), {If, Before, End}});
    Opening.Pieces.insert(Opening.Pieces.begin(), {If, After, End});
    return std::nullopt;
  }

  /// The lengths of variable rows are no part of the function's type, so the
  /// dispatch has to compare them with those of the copy.
  void assumeRowLengths() {
    for (const ParmVarDecl *Each : Function.parameters()) {
      std::string Row = Each->getNameAsString();
      for (QualType Type = Each->getType()->getPointeeType();
           hasVariableRows(Each) && !Type.isNull() &&
           Type->isVariablyModifiedType();) {
        Row += "[0]";
        if (const VariableArrayType *Array =
                U.ast().getAsVariableArrayType(Type);
            Array && Array->getSizeExpr()) {
          llvm::raw_string_ostream OS(SameRows);
          OS << " && sizeof " << Row << " == sizeof " << Row
             << "[0] * HONE_SIZE(";
          Array->getSizeExpr()->printPretty(OS, nullptr,
                                            U.ast().getPrintingPolicy());
          OS << ")";
        }
        Type = Type->isArrayType()
                   ? Type->getAsArrayTypeUnsafe()->getElementType()
                   : Type->getPointeeType();
      }
    }
  }

  std::string entryTest() {
    EntryTest Test = entryTestOf(D);
    std::string Directives = directivesOf(D.Fast.Needs.front().Build);
    // An edit may give the original an effect, so it must not get that far.
    if (std::string Tests = buildTestsOf(U, D.Fast.Needs.front());
        isConstant() && !Tests.empty())
      Test = {Tests + " && " + Test.Text};
    if (!Test.IsPlain || !Directives.empty()) {
      std::string Statements = "return " + Test.Text + ";\n";
      Guard Own = predicateOn(
          U, Text, "HONE_BODY static inline", D.name("_pays"),
          Directives.empty() ? Statements
                             : "#if " + Directives + "\n" + Statements +
                                   "#else\nreturn 0;\n#endif\n",
          statics());
      declare(Own.Definition);
      Test.Text = Own.Call;
    }
    return "HONE_TRY(\"" + D.About.Name + "\", " + Test.Text + SameRows + ")";
  }

  /// Defines the fast code, and returns its call.
  std::string defineFast() {
    if (Instead) {
      llvm::append_range(Front.Pieces, Instead->Definitions);
      return Instead->Call;
    }
    std::string Name = D.name("_restrict");
    std::string Start =
        Text.head(Name, "HONE_APART static", D.Fast.Restricted) +
        " {\nHONE_KEEP;\n";
    if (IsCopied)
      declare(Start + CloneHere.str() + "\n}", Text.body(D.Fast.Changes));
    else
      declare(Start + Return + call(Body) + ";\n}");
    std::string Call = call(Name);
    for (unsigned Input : llvm::reverse(D.Fast.InPlace))
      Call = Text.nameOf(Input) + " == " + Text.nameOf(D.Fast.Output) + " ? " +
             defineInPlace(Input) + " : " + Call;
    return Call;
  }

  /// The body gets the output in place of \p Input, so it reaches that array by
  /// one restrict pointer alone.
  std::string defineInPlace(unsigned Input) {
    std::string Name = D.name("_on_" + Text.nameOf(Input));
    std::vector<std::string> Passed;
    for (unsigned I : llvm::seq(Function.getNumParams()))
      Passed.push_back(Text.nameOf(I == Input ? D.Fast.Output : I));
    declare(Text.head(Name, "HONE_APART static", D.Fast.Restricted) +
            " {\nHONE_KEEP;\n(void)" + Text.nameOf(Input) + ";\n" + Return +
            Body + Text.templateArguments() + "(" + llvm::join(Passed, ", ") +
            ");\n}");
    return call(Name);
  }

  /// Statements that leave the function if \p Guard lets the fast code run.
  std::string dispatchOn(const std::string &Guard) {
    std::string Call = defineFast(), Name = "\"" + D.About.Name + "\"";
    if (!Instead || !Instead->Result)
      return "if (HONE_CHOOSE(" + Name + ", " + Guard + ")) {\n" + Return +
             Call + (Return.empty() ? ";\nreturn;\n}\n" : ";\n}\n");
    std::string Leave = "return " + Instead->Result->Name + ";\n",
                Holds = D.name("_holds");
    std::string Trial = "if (" + Holds + " && " + Instead->Trial +
                        " && !HONE_TRY(" + Name + ", 0))\n" + Leave;
    return Instead->Result->Declaration + ";\nconst int " + Holds + " = " +
           Guard + " && HONE_PAYS(" + Instead->Worth + ");\n" +
           (Instead->Trial.empty() ? "" : Trial) + "if (HONE_CHOOSE(" + Name +
           ", " + Holds + " && " + Call + "))\n" + Leave;
  }

  /// A parameter's type is copied, so a change to it must stop the build.
  std::string sameSignature() const {
    std::string Own = isHidden() ? globalName(Function) : D.About.Name;
    if (!isDeduced())
      return "HONE_SAME_SIGNATURE(" + Own + Text.templateArguments() + ", " +
             Body + Text.templateArguments() + ");\n";
    // The function cannot be named before its first `return`.
    std::vector<std::string> Types, Declared;
    for (unsigned I : llvm::seq(Function.getNumParams())) {
      Types.push_back("decltype(" + Text.nameOf(I) + ")");
      Declared.push_back(Text.parameter(I));
    }
    return "static_assert(HONE_IS_TYPE(void(" + llvm::join(Types, ", ") +
           "), void(" + llvm::join(Declared, ", ") + ")), HONE_CHANGED);\n";
  }

  /// Body keeps the old order of the parameters, so after a change to that the
  /// calls go through the function's own head.
  std::string innerCall() const {
    std::string Arguments = "(__VA_ARGS__)";
    if (!OwnHead)
      return Body + Arguments;
    std::string Choice = "(hone_" + OwnHead->Witness + " ? " + Body;
    return Function.isTemplated()
               ? Choice + Arguments + " : " + D.About.Name + Arguments + ")"
               : Choice + " : " + D.About.Name + ")" + Arguments;
  }

  /// Whether callers may merge and hoist their calls, which the helpers that
  /// the guard leads to would hide from them.
  bool isConstant() const {
    return Instead && Instead->IsConstant && !Function.isTemplated();
  }

  void split(const std::string &Try, const std::string &Dispatch) {
    std::string Choose = D.name(Instead ? "_try" : "_choose");
    declare(Text.head(Choose, isConstant() ? "HONE_CONSTANT HONE_APART static"
                                           : "HONE_APART static") +
            " {\n" + Dispatch + Return + call(Body) + ";\n}");
    Head.Pieces = {Piece::lines(IfOn + "\n{"),
                   Piece::lines("HONE_QUIET", 1),
                   Piece::statements(sameSignature() + "if (" + Try + ")\n" +
                                         Return + call(Choose) + ";\nelse\n" +
                                         Return + call(Body) + ";",
                                     1),
                   Piece::lines("HONE_LOUD", 1),
                   Piece::lines("}"),
                   {.Generated = headOfBody(), .Shape = Piece::Head}};
    // The guard is asked once, at the outer call.
    if (Instead && callsItself()) {
      std::string Name = D.About.Name;
      Head.Pieces.push_back(
          Piece::lines("#define " + Name + "(...) " + innerCall()));
      Tail.Pieces.push_back(Piece::lines("#undef " + Name));
    }
    Head.Pieces.push_back(Piece::lines(IsCopied ? "#endif\n{" : "#endif"));
    llvm::append_range(Head.Pieces, Watching);
    if (IsCopied)
      D.Result.Blocks.push_back(Tail);
  }

  void dispatchInPlace(const std::string &Try, const std::string &Dispatch) {
    std::string Statements = "if (" + Try + ") {\n" + Dispatch + "}";
    Head.Pieces = {Piece::lines("{\n" + IfOn), Piece::lines("HONE_QUIET", 1),
                   Piece::statements(sameSignature(), 1)};
    if (!Instead || !Instead->BelowStatics) {
      llvm::append_values(Head.Pieces, Piece::statements(Statements, 1),
                          Piece::lines("HONE_LOUD\n#endif", 1));
    } else {
      // It stands in the watched text, where its layout must not count.
      llvm::replace(Statements, '\n', ' ');
      llvm::append_values(
          Head.Pieces, Piece::lines("HONE_LOUD", 1),
          Piece::statements("#define HONE_DISPATCH " + Statements, 0),
          Piece::lines("#else\n#define HONE_DISPATCH\n#endif"));
      D.Result.Blocks.push_back({*Instead->BelowStatics,
                                 {Piece::lines("HONE_DISPATCH")},
                                 Block::Inner});
      Tail.Pieces.push_back(Piece::lines("#undef HONE_DISPATCH"));
    }
    llvm::append_range(Head.Pieces, Watching);
    D.Result.Blocks.push_back(Tail);
  }

  const Draft &D;
  Unit &U;
  const FunctionText &Text;
  const FunctionDecl &Function;
  const std::optional<Replacement> &Instead;
  /// Whether the author's text becomes the function Body. If not, Body is only
  /// declared, for its type.
  bool IsSplit;
  bool IsCopied;
  std::string Body, Return, IfOn, SameRows;
  Block Front{Text.gapBefore()}, Head{Text.gapBeforeBody(), {}, Block::Head},
      Tail;
  std::vector<Piece> Watching;
  std::optional<WatchedHead> OwnHead;
};

} // namespace

// A body with a head of its own would keep the old lengths of rows after an
// edit, and cannot be called before its result's type is deduced.
bool needsCopy(const FunctionDecl &Function) {
  return llvm::any_of(Function.parameters(), hasVariableRows) ||
         Function.getDeclaredReturnType()->getContainedDeducedType();
}

std::optional<Decline> frameFunction(const Draft &D, const FunctionText &Text) {
  return FunctionFrame(D, Text).write();
}

} // namespace hone
