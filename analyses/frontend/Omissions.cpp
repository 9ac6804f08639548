#include "frontend/Omissions.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace hone {
namespace {

struct Definitions : DynamicRecursiveASTVisitor {
  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() && Function->getBody())
      Found.push_back(Function);
    return true;
  }

  std::vector<const FunctionDecl *> Found; ///< Each before those in it.
};

Place placeOf(const SourceManager &Sources, SourceLocation Loc) {
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Loc);
  return {realPathOf(Sources, File), Offset};
}

/// Whether the user's compiler may well accept what Clang does not. In C++,
/// Clang takes no two variable lengths for the same.
bool mayBeValid(const FunctionDecl &Function) {
  const LangOptions &Language = Function.getLangOpts();
  auto HasLength = [](const Decl *Each) {
    return isa<VarDecl>(Each) &&
           cast<VarDecl>(Each)->getType()->isVariablyModifiedType();
  };
  return Language.CUDA ||
         (Language.CPlusPlus && llvm::any_of(Function.decls(), HasLength));
}

} // namespace

void Omissions::suspect(ASTContext &AST, ArrayRef<Message> Errors) {
  Suspects.clear();
  const SourceManager &Sources = AST.getSourceManager();
  Definitions All;
  All.TraverseAST(AST);
  for (const Message &Error : Errors) {
    if (Error.Where.File.empty()) // There were too many.
      continue;
    auto BodyOf = [&](const FunctionDecl *Each) {
      return Sources.getExpansionRange(Each->getBody()->getSourceRange());
    };
    auto Holder = llvm::find_if(All.Found, [&](const FunctionDecl *Each) {
      return Sources.getFileOffset(BodyOf(Each).getBegin()) <=
                 Error.Where.Offset &&
             Error.Where.Offset <=
                 Sources.getFileOffset(BodyOf(Each).getEnd()) &&
             placeOf(Sources, BodyOf(Each).getBegin()).File == Error.Where.File;
    });
    if (Holder == All.Found.end() || !mayBeValid(**Holder))
      return Suspects.clear();
    Place Where = placeOf(Sources, (*Holder)->getLocation());
    CharSourceRange Text = BodyOf(*Holder);
    Suspects.try_emplace(Where,
                         Body{Sources.getFileOffset(Text.getBegin()),
                              Sources.getFileOffset(Text.getEnd()),
                              {(*Holder)->getNameAsString(), Where, Error}});
  }
}

bool Omissions::omitSuspects() {
  size_t Before = Omitted.size();
  Omitted.merge(std::exchange(Suspects, {}));
  return Omitted.size() > Before;
}

bool Omissions::skips(const Decl &Function, ParseLog &Log) const {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  auto Found = Omitted.find(placeOf(Sources, Function.getLocation()));
  if (Found == Omitted.end())
    return false;
  if (!Sources.isInSystemHeader(Function.getLocation())) {
    const auto &[Begin, End, About] = Found->second;
    FileID File =
        Sources.getDecomposedExpansionLoc(Function.getLocation()).first;
    Log.Skipped.emplace_back(Sources.getComposedLoc(File, Begin),
                             Sources.getComposedLoc(File, End));
    Log.Omitted.push_back(About);
    Log.Omitted.back().Text = Sources.getBufferData(File).slice(Begin, End);
  }
  return true;
}

} // namespace hone
