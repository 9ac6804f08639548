#include "text/FileText.h"

#include "llvm/ADT/TypeSwitch.h"

#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace hone::reuse {

FileText::FileText(const Unit &U, SourceLocation Inside)
    : U(U), File(U.sources().getFileID(U.sources().getExpansionLoc(Inside))),
      Text(U.sources().getBufferData(File)), Gaps(Text, U.tokensOf(File)) {}

SourceLocation FileText::locationOf(unsigned Offset) const {
  return U.sources().getComposedLoc(File, Offset);
}

std::optional<unsigned> FileText::offsetOf(SourceLocation Loc) const {
  auto [ID, Offset] = U.sources().getDecomposedExpansionLoc(Loc);
  return ID == File ? std::optional(Offset) : std::nullopt;
}

std::optional<Extent> FileText::extentOf(SourceRange Tokens) const {
  CharSourceRange Characters =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens),
                               U.sources(), U.ast().getLangOpts());
  if (Characters.isInvalid() || !offsetOf(Characters.getBegin()))
    return std::nullopt;
  return Extent{*offsetOf(Characters.getBegin()),
                *offsetOf(Characters.getEnd())};
}

std::optional<unsigned> FileText::beginOf(const Stmt &S) const {
  SourceLocation First = S.getBeginLoc();
  if (First.isMacroID() && !Lexer::isAtStartOfMacroExpansion(
                               First, U.sources(), U.ast().getLangOpts()))
    return std::nullopt;
  return offsetOf(First);
}

std::optional<unsigned> FileText::endingAt(SourceLocation Token) const {
  if (Token.isMacroID() &&
      !Lexer::isAtEndOfMacroExpansion(Token, U.sources(), U.ast().getLangOpts(),
                                      &Token))
    return std::nullopt;
  return Token.isValid() ? offsetOf(Token) : std::nullopt;
}

std::optional<unsigned> FileText::lastTokenOfDirective(const Stmt &S) const {
  std::optional<unsigned> Begin = beginOf(S);
  if (!Begin || Text[*Begin] != '#')
    return std::nullopt;
  size_t End = *Begin;
  for (const RawToken &Each : Gaps.tokensFrom(*Begin)) {
    StringRef Before = Text.take_front(Each.Offset).rtrim(" \t");
    if (!Each.InDirective ||
        (Each.Offset > *Begin && Each.is("#") && Before.ends_with("\n")))
      break;
    End = Each.Offset;
  }
  return End;
}

Gap FileText::gapAfter(unsigned Begin, unsigned Last) const {
  Gap At = Gaps.after(Begin, Last);
  ArrayRef<RawToken> Rest = Gaps.tokensFrom(Last);
  // GCC reads the comment in front of a label as a promise to fall through.
  ArrayRef<RawToken> Next = Rest.drop_front().drop_while(
      [](const RawToken &Each) { return Each.Kind == RawToken::Comment; });
  if (!Next.empty() && (Next[0].is("case") || Next[0].is("default")) &&
      !Rest[0].InDirective && Rest[1].Offset < At.Offset)
    return {Gap::Split, Rest[0].end(), At.Indent};
  return At;
}

SourceRange FileText::rangeOfDirective(const Stmt &S) const {
  if (std::optional<unsigned> Last = lastTokenOfDirective(S))
    return {locationOf(*beginOf(S)), locationOf(*Last)};
  return U.sources().getExpansionRange(S.getBeginLoc()).getAsRange();
}

std::vector<Extent> FileText::openMPIn(Extent Part) const {
  std::vector<Extent> Lines;
  for (ArrayRef<RawToken> Rest = Gaps.tokensFrom(Part.Begin);
       Rest.size() > 2 && Rest[0].Offset < Part.End; Rest = Rest.drop_front()) {
    if (!Rest[0].InDirective || !Rest[0].is("#") || !Rest[1].is("pragma") ||
        !Rest[2].is("omp"))
      continue;
    size_t End = Rest[2].end();
    for (const RawToken &Each : Rest.drop_front(3)) {
      StringRef Between = Text.slice(End, Each.Offset);
      if (Between.count('\n') > Between.count('\\'))
        break;
      End = Each.end();
    }
    Lines.push_back(
        {unsigned(Text.take_front(Rest[0].Offset).rtrim(" \t").size()),
         unsigned(Text.find('\n', End) + 1)});
  }
  return Lines;
}

unsigned FileText::startOfOpenMP(unsigned Offset) const {
  for (const RawToken &Each : llvm::reverse(Gaps.tokensBefore(Offset))) {
    if (!Each.InDirective && Each.Kind != RawToken::Comment)
      break;
    if (!Each.is("#"))
      continue;
    if (openMPIn({Each.Offset, Each.end()}).empty())
      break;
    Offset = Each.Offset;
  }
  return Offset;
}

/// The statement with which \p S ends, if it has no last token of its own.
static const Stmt *tailOf(const Stmt &S) {
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&S))
    return Range->getBody();
  auto Children = childrenOf(S);
  bool HasTail = isa<IfStmt, ForStmt, WhileStmt, SwitchStmt, SwitchCase,
                     LabelStmt, AttributedStmt>(S) ||
                 constructOf(S);
  return HasTail && !Children.empty() ? Children.back() : nullptr;
}

std::optional<unsigned> FileText::lastTokenOf(const Stmt &S) const {
  if (const Stmt *Tail = tailOf(S))
    return lastTokenOf(*Tail);
  if (constructOf(S))
    return lastTokenOfDirective(S);
  std::optional<unsigned> Last = endingAt(S.getEndLoc());
  // A directive that declares something ends, in the AST, at the next token.
  if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
    return isa<VarDecl, TypeDecl>(*Declarations->decl_begin()) ? Last
                                                               : std::nullopt;
  if (!Last || isa<CompoundStmt, NullStmt, CXXTryStmt>(S))
    return Last;
  for (const RawToken &Each : Gaps.tokensFrom(*Last + 1))
    if (Each.Kind != RawToken::Comment)
      return Each.is(";") ? std::optional(Each.Offset) : std::nullopt;
  return std::nullopt;
}

bool FileText::introduces(const Stmt &Parent, const RawToken &Token) const {
  if (!Token.is(")"))
    return llvm::is_contained({";", "{", "}", ":", "else", "do"}, Token.Text);
  SourceLocation Close =
      llvm::TypeSwitch<const Stmt *, SourceLocation>(&Parent)
          .Case<ForStmt, CXXForRangeStmt, WhileStmt, IfStmt>(
              [](const auto *Each) { return Each->getRParenLoc(); })
          .Default(SourceLocation());
  return Close.isValid() && endingAt(Close) == Token.Offset;
}

std::optional<unsigned> FileText::openerOf(const Node &Block) const {
  if (Block.IsBraced)
    return endingAt(cast<CompoundStmt>(Block.Core)->getLBracLoc());
  const Stmt *Owner = Block.Parent ? Block.Parent->Core : nullptr;
  if (const auto *For = dyn_cast_or_null<ForStmt>(Owner))
    return endingAt(For->getRParenLoc());
  if (const auto *Range = dyn_cast_or_null<CXXForRangeStmt>(Owner))
    return endingAt(Range->getRParenLoc());
  if (const auto *While = dyn_cast_or_null<WhileStmt>(Owner))
    return endingAt(While->getRParenLoc());
  if (const auto *Do = dyn_cast_or_null<DoStmt>(Owner))
    return endingAt(Do->getDoLoc());
  if (const auto *If = dyn_cast_or_null<IfStmt>(Owner))
    return endingAt(Block.Whole == If->getThen() ? If->getRParenLoc()
                                                 : If->getElseLoc());
  // A loop must follow its directive at once.
  std::optional<Construct> Directive =
      Owner ? constructOf(*Owner) : std::nullopt;
  return Directive && !Directive->Loops ? lastTokenOfDirective(*Owner)
                                        : std::nullopt;
}

std::optional<unsigned> FileText::tokenBefore(const Node &N) const {
  const std::vector<Node *> &Siblings = N.Parent->Children;
  auto At = llvm::find(Siblings, &N);
  return At == Siblings.begin() ? openerOf(*N.Parent)
                                : lastTokenOf(*At[-1]->Whole);
}

} // namespace hone::reuse
