#include "memory/FloatOperations.h"

#include "hone/analyses/Rounding.h"
#include "model/LibraryCalls.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace hone {

bool isMultiplyAdd(const Value &V) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  return Call && Call->getIntrinsicID() == Intrinsic::fmuladd;
}

bool hasOpcode(const Value &V, unsigned Opcode) {
  return isa<Instruction>(V) && cast<Instruction>(V).getOpcode() == Opcode;
}

bool isSum(const Value &V) {
  return hasOpcode(V, Instruction::FAdd) || hasOpcode(V, Instruction::FSub) ||
         isMultiplyAdd(V);
}

const Value &withoutSign(const Value &V) {
  const Value *Bare = &V;
  while (hasOpcode(*Bare, Instruction::FNeg) ||
         isa<FPTruncInst, FPExtInst>(Bare))
    Bare = cast<User>(Bare)->getOperand(0);
  return *Bare;
}

StringRef mathsNameOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration() ||
      (!onlyComputes(*Call) &&
       libraryCallOf(*Call).value_or(LibraryCall()).Arguments != "w") ||
      none_of(Call->args(), [](const Use &Each) {
        return Each->getType()->isFPOrFPVectorTy();
      }))
    return "";
  StringRef Name = Callee->getName();
  if (Name.consume_front("llvm."))
    return Name.split('.').first;
  if (!Call->getArgOperand(0)->getType()->isDoubleTy() &&
      (Name.ends_with("f") || Name.ends_with("l")))
    Name = Name.drop_back();
  return Name;
}

bool isProduct(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  if (hasOpcode(V, Instruction::FDiv)) {
    const auto *Divisor = dyn_cast<ConstantFP>(I->getOperand(1));
    return Divisor && Divisor->getValue().getExactInverse(nullptr);
  }
  return hasOpcode(V, Instruction::FMul) ||
         (I && is_contained({"pow", "powi"}, mathsNameOf(*I)));
}

bool callsInexactMaths(const Instruction &I) {
  static constexpr StringLiteral Exact[] = {
      "ceil",     "copysign",  "fabs",       "fdim",        "floor",  "fma",
      "fmax",     "fmin",      "fmod",       "fmuladd",     "frexp",  "ilogb",
      "is",       "ldexp",     "llrint",     "llround",     "logb",   "lrint",
      "lround",   "maximum",   "maxnum",     "minimum",     "minnum", "modf",
      "remquo",   "nearbyint", "nextafter",  "remainder",   "rint",   "round",
      "scalbn",   "roundeven", "sqrt",       "trunc",       "fptosi", "fptoui",
      "__mulsc3", "__muldc3",  "arithmetic", "experimental"};
  StringRef Name = mathsNameOf(I);
  return !Name.empty() && !is_contained(Exact, Name);
}

} // namespace hone
