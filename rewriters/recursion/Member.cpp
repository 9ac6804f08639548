// A member function's text, as static functions need it. They get the object as
// a parameter, which each use of a member has to name.

#include "recursion/Source.h"
#include "text/Naming.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone::recursion {

static bool needsObject(const CXXRecordDecl &Class, DeclarationName Name) {
  auto Lacks = [&](const CXXRecordDecl *Each) {
    return llvm::none_of(Each->lookup(Name), [](const NamedDecl *Found) {
      return Found->isCXXInstanceMember();
    });
  };
  return !Lacks(&Class) || !Class.forallBases(Lacks);
}

void Source::findUsesOfObject() {
  const auto &Method = cast<CXXMethodDecl>(Code.Calls.entry());
  std::set<unsigned> Seen;
  auto See = [&](SourceLocation At) {
    if (std::optional<unsigned> Offset =
            File.offsetOf(U.sources().getFileLoc(At)))
      Seen.insert(*Offset);
  };
  forEachIn(*Method.getBody(), [&](const Stmt &S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
      for (const Decl *Each : Declarations->decls())
        See(Each->getLocation());
    if (isa<DeclRefExpr, CXXThisExpr, MemberExpr>(S))
      See(cast<Expr>(S).getExprLoc());
    if (const auto *This = dyn_cast<CXXThisExpr>(&S);
        This && !This->isImplicit())
      ObjectEdits.push_back(replace(S.getSourceRange(), ObjectName.str()));
    const auto *Member = dyn_cast<MemberExpr>(&S);
    const auto *This = dyn_cast_or_null<CXXThisExpr>(
        Member ? Member->getBase()->IgnoreImpCasts() : nullptr);
    if (!This || !This->isImplicit())
      return;
    // It replaces the first token, so that it stays behind other insertions.
    SourceLocation First = Member->getBeginLoc();
    Edit Named = replace(First, "");
    StringRef Token = File.all().substr(Named.Offset, Named.Length);
    if (Token != StringRef(U.sources().getCharacterData(First), Token.size()) ||
        isMacro(U, Token))
      refuse(Reason::MacroDefinition, First, "a macro names this member");
    Named.Text = (ObjectName + "->" + Token).str();
    ObjectEdits.push_back(std::move(Named));
  });

  // Another build may compile what this one drops, as in an `assert`.
  reuse::Extent Body = *File.extentOf(Method.getBody()->getSourceRange());
  StringRef Previous;
  for (const RawToken &Each : tokenise(File[Body], Comments::Drop)) {
    unsigned Offset = Body.Begin + Each.Offset;
    bool IsQualified = llvm::is_contained({".", "->"}, Previous);
    Previous = Each.Text;
    if (Each.Kind == RawToken::Word && !IsQualified && !Seen.contains(Offset) &&
        (Each.is("this") ||
         needsObject(*Method.getParent(), &U.ast().Idents.get(Each.Text))))
      refuse(Reason::UnsupportedRecursion, File.locationOf(Offset),
             "this build does not evaluate '" + Each.Text +
                 "' here, so its loops could not name the object");
  }
}

MemberCopy copyOfMember(Source &Written, StringRef Name) {
  const Cycle &Calls = Written.Code.Calls;
  const FunctionDecl &Method = Calls.entry();
  if (Written.hasOwnOptions() || !Written.Code.States.empty())
    Written.refuse(Reason::UnsupportedDeclaration, Method.getLocation(),
                   "it is a member with static or global counters, or with "
                   "options of its own");
  std::vector<Edit> Edits;
  for (const CallExpr *Each : Calls.callsIn(*Method.getBody()))
    Edits.push_back(Written.redirect(*Each, Name.str(), ""));
  Signature Takes = Written.signature();
  return {Written.specifiers(), Takes.declaration(), Takes.call(),
          Written.Entry.gapBeforeBody().Indent +
              Written.textOf(*Method.getBody(), Edits)};
}

} // namespace hone::recursion
