#include "hone/analyses/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace hone {

bool isGloballyNamed(const NamedDecl &D) {
  if (isa<VarTemplateSpecializationDecl>(D))
    return false;
  for (const Decl *At = &D; !isa<TranslationUnitDecl>(At);
       At = cast<Decl>(At->getDeclContext())) {
    const auto *Record = dyn_cast<RecordDecl>(At);
    if (isa<FunctionDecl, ClassTemplateSpecializationDecl>(At) ||
        At->getAccess() == AS_private || At->getAccess() == AS_protected ||
        (Record && !Record->getIdentifier()))
      return false;
  }
  return true;
}

std::string globalName(const NamedDecl &D) {
  if (!D.getASTContext().getLangOpts().CPlusPlus)
    return D.getName().str();
  PrintingPolicy Policy = D.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name = "::";
  llvm::raw_string_ostream OS(Name);
  D.printQualifiedName(OS, Policy);
  return Name;
}

bool isNameableAt(const NamedDecl &D, SourceLocation Where,
                  const FunctionDecl &Function) {
  const ASTContext &AST = D.getASTContext();
  const SourceManager &Sources = AST.getSourceManager();
  auto Hides = [&](const ParmVarDecl *Parameter) {
    return !AST.getLangOpts().CPlusPlus &&
           Parameter->getDeclName() == D.getDeclName();
  };
  if (!isGloballyNamed(D) || llvm::any_of(Function.parameters(), Hides))
    return false;
  // `::x` would find a namesake outside the unnamed namespace first.
  if (D.isInAnonymousNamespace()) {
    const DeclContext *Outer =
        D.getDeclContext()->getEnclosingNamespaceContext();
    if (cast<NamespaceDecl>(Outer)->isAnonymousNamespace() &&
        !Outer->getParent()
             ->getRedeclContext()
             ->lookup(D.getDeclName())
             .empty())
      return false;
  }
  return llvm::any_of(D.redecls(), [&](const Decl *Each) {
    const auto *Variable = dyn_cast<VarDecl>(Each);
    return !Each->getLexicalDeclContext()->isFunctionOrMethod() &&
           !(Variable && Variable->getType()->isIncompleteType()) &&
           Sources.isBeforeInTranslationUnit(
               Sources.getExpansionLoc(Each->getLocation()), Where);
  });
}

} // namespace hone
