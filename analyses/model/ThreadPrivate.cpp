// Loops are judged without OpenMP, but whoever uses a directive turns it on.
// That gives each thread its own copy of some variables.

#include "hone/analyses/AccessTable.h"
#include "hone/analyses/Model.h"
#include "hone/analyses/PerThread.h"
#include "hone/analyses/Unit.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace hone {
namespace {

constexpr StringLiteral Keyword = "threadprivate";

struct PerThreadFinder : clang::DynamicRecursiveASTVisitor {
  explicit PerThreadFinder(StringSet<> &Names) : Names(Names) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitVarDecl(clang::VarDecl *Variable) override {
    if (Variable->getTLSKind() ||
        Variable->hasAttr<clang::OMPThreadPrivateDeclAttr>())
      Names.insert(Variable->getNameAsString());
    return true;
  }

  StringSet<> &Names;
};

/// Whether OpenMP could make a variable of \p U thread-local.
bool mayDiffer(const Unit &U) {
  const clang::SourceManager &Sources = U.sources();
  return any_of(U.userFiles(),
                [&](clang::FileID File) {
                  return Sources.getBufferData(File).contains("_OPENMP");
                }) ||
         StringRef(U.preprocessor().getPredefines()).contains(Keyword) ||
         any_of(make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()),
                [](const auto &File) {
                  return File.second->getBufferDataIfLoaded()
                      .value_or("")
                      .contains(Keyword);
                });
}

/// Adds the words in the parentheses of each `threadprivate(...)` in \p Tokens.
void addListed(ArrayRef<RawToken> Tokens, StringSet<> &Names) {
  for (size_t I = 0; I + 1 < Tokens.size(); ++I)
    if (Tokens[I].is(Keyword))
      for (size_t Inner : seq(I, closerOf(Tokens, I + 1).value_or(I)))
        Names.insert(Tokens[Inner + 1].Text);
}

/// Reaches \p Global as Clang reaches a `thread_local` variable.
void makeThreadLocal(GlobalVariable &Global) {
  Global.setThreadLocal(true);
  convertUsersOfConstantsToInstructions({&Global});
  for (Use *Each : to_vector(make_pointer_range(Global.uses()))) {
    auto *By = dyn_cast<Instruction>(Each->getUser());
    if (!By)
      continue;
    if (const auto *Merge = dyn_cast<PHINode>(By))
      By = Merge->getIncomingBlock(*Each)->getTerminator();
    Each->set(IRBuilder<>(By).CreateThreadLocalAddress(&Global));
  }
}

} // namespace

StringSet<> perThreadNames(const Unit &U) {
  StringSet<> Names;
  if (!mayDiffer(U))
    return Names;
  // Only a parse sees through macros, attributes and conditional includes.
  ClangCommand Enabled = U.command();
  Enabled.Arguments.emplace_back("-fopenmp");
  parseUnit(
      Enabled, U.side(), U.sources().getFileManager().getVirtualFileSystemPtr(),
      [&](Unit &Parsed) { PerThreadFinder(Names).TraverseAST(Parsed.ast()); });
  // Clang may reject a directive, or the whole unit, that GCC takes.
  for (clang::FileID File : U.userFiles())
    addListed(U.tokensOf(File), Names);
  return Names;
}

void markThreadPrivate(Unit &U) {
  if (U.side() == Side::Device)
    return;
  StringSet<> Names = perThreadNames(U);
  for (GlobalVariable &Each : U.generateIR(/*Symbolic=*/false)->globals())
    if (const clang::VarDecl *Variable = U.accesses().variableOf(Each);
        Variable && !Each.isThreadLocal() &&
        Names.contains(Variable->getNameAsString()))
      makeThreadLocal(Each);
}

} // namespace hone
