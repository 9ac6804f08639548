#include "restrict/Proof.h"

#include "hone/analyses/Region.h"

#include "hone/analyses/AccessTable.h"
#include "restrict/Members.h"
#include "version/Cloneable.h"
#include "version/Qualifiable.h"

#include "clang/AST/Attr.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace clang;

namespace hone {
namespace {

constexpr size_t MaxGuardOperations = 600;

/// Such a parameter could point to `errno`, which the guard cannot name.
bool isOneInt(const Buffer &Memory, const ASTContext &AST) {
  return Memory.Offsets->isNumber(0) &&
         AST.hasSameUnqualifiedType(
             Memory.Parameter->getType()->getPointeeType(), AST.IntTy);
}

/// Fills in Qualified and Excluded, or says why nothing is worth qualifying.
std::optional<Decline> chooseParameters(const Unit &U, const FunctionText &Text,
                                        Proof &Result) {
  const FunctionDecl &Function = Text.declaration();
  Place Start = U.placeOf(Function.getLocation());
  const std::vector<Buffer> &Buffers = Result.Accessed.Buffers;
  if (llvm::none_of(Buffers, [](const Buffer &Each) { return Each.Written; }))
    return Decline{Reason::NothingToSeparate, Start,
                   "it writes through no pointer"};
  if (Buffers.size() < 2)
    return Decline{Reason::NothingToSeparate, Start,
                   "it accesses only '" + Buffers.front().Name + "'"};

  const Message *Shared = nullptr;
  Decline Unqualified{Reason::NothingToSeparate, Start,
                      "no parameter is left that could be qualified"};
  for (const Buffer &Each : Buffers) {
    if (canRestrictMember(U, *Result.Instance, Each))
      Result.Members.push_back(&Each);
    if (!Each.Parameter)
      continue;
    unsigned Index = Each.Parameter->getFunctionScopeIndex();
    if (!Function.getParamDecl(Index)->getType()->isPointerOrReferenceType())
      return Decline{Reason::UnsupportedDeclaration,
                     U.placeOf(Each.Parameter->getLocation()),
                     "'" + Each.Name +
                         "' is a pointer only in some instantiations"};
    if (Each.Shared) {
      Shared = Shared ? Shared : &*Each.Shared;
      Result.Excluded.push_back(Index);
    } else if (Result.Accessed.MaySetErrno && isOneInt(Each, U.ast())) {
      Result.Excluded.push_back(Index);
    } else if (const Expr *Use = findUseOfType(Function, Index)) {
      Unqualified = {Reason::UnsupportedDeclaration,
                     U.placeOf(Use->getExprLoc()),
                     "restrict would change the type of '" + Each.Name +
                         "', on which this use depends"};
    } else if (Text.canQualify(Index)) {
      Result.Qualified.push_back(Index);
    }
  }
  if (!Result.Qualified.empty() || !Result.Members.empty())
    return std::nullopt;
  if (Shared)
    return Decline{Reason::Synchronisation, Shared->Where, Shared->Text};
  return Unqualified;
}

std::optional<Decline> checkGuardable(const Unit &U,
                                      const FunctionDecl &Function,
                                      const Footprint &Accessed,
                                      bool MayAskCallers) {
  std::vector<const Range *> Offsets;
  for (const Buffer &Each : Accessed.Buffers) {
    if (Each.Unbounded && U.side() == Side::Host && !MayAskCallers)
      return Decline{Reason::UnboundedAccess, Each.Unbounded->Where,
                     Each.Unbounded->Text};
    Offsets.push_back(Each.Offsets);
  }
  if (partsOf(Offsets).size() > MaxGuardOperations)
    return Decline{Reason::TooComplex, U.placeOf(Function.getLocation()),
                   "its guard would be too long"};
  return std::nullopt;
}

/// A type that is local to the function differs in the clone, so a template
/// that takes it has other static variables there.
std::optional<Decline> checkLocalTypes(const Unit &U,
                                       const Flattened &Function) {
  bool HasTypes =
      llvm::any_of(Function.Source->decls(), llvm::IsaPred<TagDecl>);
  for (const FunctionDecl *Callee : Function.Callees)
    for (const Decl *Local : Callee->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Local);
          HasTypes && Variable && Variable->isStaticLocal() &&
          Callee->isTemplateInstantiation() &&
          !Variable->hasAttr<CUDASharedAttr>() &&
          !Variable->getType().isConstant(U.ast()))
        return Decline{Reason::StaticLocal, U.placeOf(Variable->getLocation()),
                       "a clone could get its own '" +
                           Variable->getNameAsString() + "'"};
  return std::nullopt;
}

/// A clone has its own static constants, which only their addresses can show.
std::optional<Decline> checkStaticAddresses(const Unit &U,
                                            const Flattened &Function) {
  for (const llvm::Instruction &I : llvm::instructions(*Function.Body)) {
    if (!isa<llvm::ReturnInst, llvm::StoreInst, llvm::PtrToIntInst,
             llvm::InsertValueInst>(I))
      continue;
    SmallVector<const llvm::Value *> Objects;
    for (const llvm::Use &Operand : I.operands())
      if (Operand->getType()->isPointerTy())
        llvm::getUnderlyingObjects(Operand, Objects, nullptr, /*MaxLookup=*/0);
    for (const llvm::Value *Object : Objects)
      if (const VarDecl *Variable = U.accesses().variableOf(*Object);
          Variable && Variable->isStaticLocal() &&
          Variable->getDeclContext() == Function.Source &&
          !Variable->hasAttr<CUDASharedAttr>())
        return Decline{Reason::StaticLocal, U.placeOf(I),
                       "a clone would hand out the address of its own '" +
                           Variable->getNameAsString() + "'"};
  }
  return std::nullopt;
}

} // namespace

OrDecline<Proof> prove(Unit &U, const FunctionText &Text,
                       const FunctionDecl &Instance, bool MayAskCallers) {
  auto Uses = std::make_unique<Usage>(Instance);
  OrDecline<std::unique_ptr<Excerpt>> Cut = Excerpt::of(U, *Uses);
  if (auto *Refused = std::get_if<Decline>(&Cut))
    return *Refused;
  const Excerpt &Code = *std::get<0>(Cut);
  const Flattened &Function = Code.code();
  for (const FunctionDecl *Callee : Function.Callees)
    if (std::optional<Decline> Refused = findDirectiveIn(U, *Callee))
      return *Refused;
  OrDecline<Footprint> Accessed = Region(Code, Trust::Values).footprint();
  if (auto *Refused = std::get_if<Decline>(&Accessed))
    return *Refused;

  Proof Result{std::move(std::get<Footprint>(Accessed)), &Instance};
  if (std::optional<Decline> Refused = chooseParameters(U, Text, Result))
    return *Refused;
  if (std::optional<Decline> Refused =
          checkGuardable(U, Instance, Result.Accessed, MayAskCallers))
    return *Refused;
  Result.AgainstCopy = checkLocalTypes(U, Function);
  if (!Result.AgainstCopy)
    Result.AgainstCopy = checkStaticAddresses(U, Function);
  OrDecline<Configuration> Assumed =
      configurationOf(U, Function, Result.Accessed,
                      U.side() == Side::Device ? Text.end() : Text.begin());
  if (auto *Refused = std::get_if<Decline>(&Assumed))
    return *Refused;
  Result.Assumed = std::move(std::get<Configuration>(Assumed));

  std::vector<const Buffer *> Qualified;
  for (const Buffer &Each : Result.Accessed.Buffers)
    if (Each.Parameter &&
        llvm::is_contained(Result.Qualified,
                           Each.Parameter->getFunctionScopeIndex()))
      Qualified.push_back(&Each);
  llvm::append_range(Qualified, Result.Members);
  Result.Gain = benefitOfRestrict(U, Function, Qualified);
  Result.IsInlined = isInlinedOnDistinctObjects(U, Function);
  Result.Rounds = roundingOf(U, Function);
  if (U.side() == Side::Host)
    Result.Arguments =
        knownArgumentsOf(U, Function, Result.Gain.IsVectorisable);
  Result.Uses = std::move(Uses);
  Result.Code = std::move(std::get<0>(Cut));
  return Result;
}

} // namespace hone
