// A plugin that keeps clang-tidy out of system headers. It reports nothing
// there, yet spends ten seconds a file on loading and walking LLVM's.

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

struct ScopeSetter : ASTConsumer {
  void HandleTranslationUnit(ASTContext &AST) override {
    std::vector<Decl *> Own;
    for (Decl *Each : AST.getTranslationUnitDecl()->noload_decls())
      if (Each->getLocation().isValid() &&
          !AST.getSourceManager().isInSystemHeader(Each->getLocation()))
        Own.push_back(Each);
    AST.setTraversalScope(Own);
  }
};

struct ScopeAction : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ScopeSetter>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<ScopeAction>
    Registration("tidy-scope", "skip system headers");

} // namespace
