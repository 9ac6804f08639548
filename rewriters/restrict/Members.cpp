#include "restrict/Members.h"

#include "hone/analyses/Constructs.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace hone {

/// A kernel's parameters may take 4096 bytes, and the clone's at most twice as
/// many.
constexpr int64_t MaxParameterBytes = 2000;

std::vector<reuse::Extent>
loadsOfMember(const Unit &U, const FunctionDecl &Kernel, const Region &Memory) {
  if (!Memory.Member || Memory.Shared || U.side() != Side::Device ||
      Kernel.getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
      !Kernel.getDeclContext()
           ->getRedeclContext()
           ->lookup(Kernel.getDeclName())
           .isSingleResult() ||
      Memory.Member->getParent()->isUnion() ||
      Memory.Member->getType().isRestrictQualified())
    return {};
  int64_t Bytes = 0;
  for (const ParmVarDecl *Each : Kernel.parameters())
    Bytes += U.ast().getTypeSizeInChars(Each->getType()).getQuantity();

  reuse::FileText File(U, Kernel.getLocation());
  std::vector<reuse::Extent> Loads;
  int Unexplained = 0; // Uses of the struct, less those that are harmless.
  auto IsOwn = [&](const MemberExpr *E) {
    return E && isa<DeclRefExpr>(E->getBase()) &&
           variableNamedBy(E->getBase()) == Memory.Holder &&
           isa<FieldDecl>(E->getMemberDecl());
  };
  forEachIn(*Kernel.getBody(), [&](const Stmt &S) {
    Unexplained += isa<LambdaExpr>(S) || (isa<DeclRefExpr>(S) &&
                                          variableNamedBy(&S) == Memory.Holder);
    const auto *Member = dyn_cast<MemberExpr>(&S);
    Unexplained -= IsOwn(Member) && Member->getMemberDecl() != Memory.Member;
    const auto *Load = dyn_cast<ImplicitCastExpr>(&S);
    Member = Load && Load->getCastKind() == CK_LValueToRValue
                 ? dyn_cast<MemberExpr>(Load->getSubExpr()->IgnoreParens())
                 : nullptr;
    if (!IsOwn(Member) || Member->getMemberDecl() != Memory.Member ||
        Member->getBeginLoc().isMacroID() || Member->getEndLoc().isMacroID())
      return;
    if (std::optional<reuse::Extent> Text =
            File.extentOf(Member->getSourceRange())) {
      Loads.push_back(*Text);
      --Unexplained;
    }
  });
  // Code that this parse skipped takes the original, by the guard.
  return Unexplained || Bytes > MaxParameterBytes ? std::vector<reuse::Extent>()
                                                  : Loads;
}

bool holdsPointer(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record && Record->getDefinition() &&
         llvm::any_of(Record->getDefinition()->fields(),
                      [](const FieldDecl *Each) {
                        return Each->getType()->isObjectPointerType();
                      });
}

} // namespace hone
