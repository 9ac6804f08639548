#include "openmp/Clauses.h"

#include "loops/Team.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

using reuse::Node;

/// `sum += term;` as the one use of \p Sum, which each iteration of \p Loop
/// comes to once. A product would be fused into the sum where the original does
/// that.
static const BinaryOperator *
onlyUpdateOf(const NestEditor &Edits, const VarDecl &Sum, const Node &Loop) {
  int Uses = 0;
  forEachIn(*Loop.Whole, [&](const Stmt &S) {
    Uses += isa<DeclRefExpr>(S) && variableNamedBy(&S) == &Sum;
  });
  bool HidesCounter =
      llvm::any_of(Loop.Children.front()->Children, [&](const Node *Top) {
        const auto *Declarations = dyn_cast<DeclStmt>(Top->Whole);
        return Declarations &&
               llvm::any_of(Declarations->decls(), [&](const Decl *Each) {
                 return isa<NamedDecl>(Each) &&
                        cast<NamedDecl>(Each)->getDeclName() ==
                            Loop.Counts->Variable->getDeclName();
               });
      });
  if (Uses != 1 || HidesCounter || Loop.IsContinued ||
      Loop.Counts->step() != 1 || !Sum.getType()->isRealFloatingType() ||
      Edits.Code.Uses.isExposed(Sum) || !Sum.hasLocalStorage())
    return nullptr;
  for (const Node *Each : Loop.Children.front()->Children) {
    const auto *Update = dyn_cast<CompoundAssignOperator>(Each->Whole);
    if (!Update || variableNamedBy(Update->getLHS()) != &Sum)
      continue;
    const Expr *Term = Update->getRHS()->IgnoreParenImpCasts();
    while (isa<UnaryOperator>(Term) &&
           cast<UnaryOperator>(Term)->isArithmeticOp())
      Term = cast<UnaryOperator>(Term)->getSubExpr()->IgnoreParenImpCasts();
    bool IsProduct = isa<BinaryOperator>(Term) &&
                     cast<BinaryOperator>(Term)->getOpcode() == BO_Mul;
    return Update->getOpcode() == BO_AddAssign && !IsProduct &&
                   Update->getBeginLoc().isFileID() &&
                   Update->getOperatorLoc().isFileID() &&
                   Edits.Text.extentOf(Update->getRHS()->getSourceRange()) &&
                   Edits.U.ast().hasSameUnqualifiedType(
                       Update->getComputationResultType(), Sum.getType())
               ? Update
               : nullptr;
  }
  return nullptr;
}

/// Where \p Loop names \p Array. Empty unless plain memory can stand in for it
/// at each place.
static std::vector<reuse::Extent> usesToRedirect(const NestEditor &Edits,
                                                 const VarDecl &Array,
                                                 const Node &Loop) {
  constexpr int CacheLine = 64;
  const ASTContext &AST = Edits.U.ast();
  QualType Element = AST.getBaseElementType(Array.getType());
  std::vector<reuse::Extent> Uses;
  bool IsPlain = Array.getType()->isArrayType() &&
                 !Element->isDependentType() && Element.isTrivialType(AST) &&
                 AST.getDeclAlign(&Array).getQuantity() <= CacheLine &&
                 !Edits.Code.Uses.hasNamesake(Array);
  forEachIn(*Loop.Whole, [&](const Stmt &S) {
    const auto *Member = dyn_cast<MemberExpr>(&S);
    // These ask about the declaration.
    if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&S))
      IsPlain &= Trait->getKind() == UETT_SizeOf;
    if (const auto *Call = dyn_cast<CallExpr>(&S))
      IsPlain &= !llvm::is_contained({Builtin::BI__builtin_object_size,
                                      Builtin::BI__builtin_dynamic_object_size},
                                     Builtin::ID(Call->getBuiltinCallee()));
    IsPlain &=
        !isa<LambdaExpr>(S) && !(Member && Member->getMemberDecl() == &Array);
    if (!isa<DeclRefExpr>(S) || variableNamedBy(&S) != &Array)
      return;
    std::optional<reuse::Extent> Own = Edits.Text.extentOf(S.getSourceRange());
    IsPlain &= Own && S.getBeginLoc().isFileID() &&
               !cast<DeclRefExpr>(S).hasQualifier();
    if (Own && llvm::none_of(Uses, [&](reuse::Extent Each) {
          return Each.Begin == Own->Begin;
        }))
      Uses.push_back(*Own);
  });
  return IsPlain ? Uses : std::vector<reuse::Extent>();
}

OrDecline<Clauses> clausesOf(const NestEditor &Edits, const Node &Loop,
                             const LoopTraits &Verdict, StringRef Directive,
                             bool MayReassociate) {
  const ASTContext &AST = Edits.U.ast();
  auto Refuse = [&](Reason Why, const Twine &Text) {
    return Decline{Why, Verdict.Where, Text.str()};
  };
  schedule::VariableSet Named = schedule::variablesIn(*Loop.Whole);
  Clauses Result;
  int64_t Bytes = 0;
  std::map<std::string, std::vector<std::string>> Lists;
  Directive.consume_front("#pragma omp parallel for");
  for (StringRef Clause : llvm::split(Directive, ')')) {
    auto [Kind, List] = Clause.trim().split('(');
    for (StringRef Item : llvm::split(List, ", ")) {
      StringRef Name =
          Kind == "reduction" ? Item.split(':').second : Item.split(':').first;
      if (Item.empty() || llvm::is_contained(Verdict.ThreadPrivate, Name))
        continue;
      const auto *Variable = llvm::find_if(Named, [&](const VarDecl *Each) {
        return Each->getNameAsString() == Name &&
               !Edits.Code.Uses.isDeclaredIn(*Each, *Loop.Whole);
      });
      if (Variable == Named.end())
        return Refuse(Reason::UnsupportedRegion,
                      "threads would need a copy of '" + Name +
                          "', which is no plain variable");
      QualType Type = (*Variable)->getType().getNonReferenceType();
      if (!Type->isScalarType()) {
        if (contains(*Loop.Whole, [](const Stmt &S) {
              return isa<CastExpr>(S) &&
                     cast<CastExpr>(S).getCastKind() == CK_PointerToIntegral;
            }))
          return Refuse(Reason::UnsupportedRegion,
                        "it makes a number of an address, and a copy of '" +
                            Name + "' has another");
        int64_t Own = Type->isVariablyModifiedType()
                          ? INT32_MAX
                          : AST.getTypeSizeInChars(Type).getQuantity();
        if (Bytes + Own > MaxPrivateBytes) {
          auto &Uses = Result.OnHeap[Name.str()] =
              usesToRedirect(Edits, **Variable, Loop);
          if (Kind != "private" || Uses.empty())
            return Refuse(Reason::UnsupportedRegion,
                          "a copy of '" + Name +
                              "' might not fit a thread's stack");
          continue;
        }
        Result.Sizes.push_back(("sizeof " + Name).str());
        Bytes += Own;
      }
      if (Kind == "reduction" &&
          !AST.getBaseElementType(Type)->isIntegerType()) {
        if (const BinaryOperator *Update =
                MayReassociate ? nullptr
                               : onlyUpdateOf(Edits, **Variable, Loop)) {
          Result.OrderedSums.push_back(Update);
          continue;
        }
        if (!MayReassociate)
          return Refuse(
              Reason::LoopOrder,
              "threads would reduce '" + Name +
                  "' in another order, which only --reassociate allows");
        Result.Reassociates = true;
      }
      if (Kind == "reduction" &&
          AST.getTypeSize(AST.getBaseElementType(Type)) > 64)
        return Refuse(Reason::UnsupportedRegion,
                      "a reduction of '" + Name + "' would need libatomic");
      // The copies go back while other threads still run.
      if (Kind == "reduction" && Type->isArrayType() &&
          llvm::any_of(Named, [](const VarDecl *Each) {
            return Each->getType().isRestrictQualified();
          }))
        return Refuse(Reason::MayOverlap,
                      "a restricted pointer may lead into '" + Name + "'");
      Result.DependsOnOrder |= Kind == "linear" || Kind == "lastprivate";
      // Nothing reads it afterwards, but an edit there may.
      bool IsKept = Kind == "private" && Type->isArithmeticType() &&
                    !Type->isBooleanType();
      if (Kind == "reduction" || Kind == "linear")
        Result.Text += (" " + Kind + "(" + Item + ")").str();
      else
        Lists[IsKept ? "lastprivate" : Kind.str()].push_back(Name.str());
    }
  }
  if (const VarDecl &Counter = *Loop.Counts->Variable;
      !Edits.Code.Uses.isDeclaredIn(Counter, *Loop.Whole) &&
      !llvm::is_contained(Lists["lastprivate"], Counter.getNameAsString()))
    Lists["lastprivate"].push_back(Counter.getNameAsString());
  for (const auto &[Kind, Names] : Lists)
    Result.Text += " " + Kind + "(" + llvm::join(Names, ", ") + ")";
  return Result;
}

} // namespace hone
