#include "Exactness.h"

#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace hone {

static bool targetHasFMA(const Unit &U, const FunctionDecl &Function) {
  if (!U.ast().getTargetInfo().getTriple().isX86())
    return true;
  llvm::StringMap<bool> Features;
  U.ast().getFunctionFeatureMap(Features, &Function);
  return Features.lookup("fma") || Features.lookup("fma4");
}

std::optional<std::string>
restoringFlagFor(const Unit &U, const FunctionDecl &Function, Side On) {
  const FloatFreedom &Freedom =
      On == Side::Device ? U.command().Device : U.command().Host;
  if (Freedom.Level == FloatFreedom::None ||
      (Freedom.Level == FloatFreedom::FusesWithFMA &&
       !targetHasFMA(U, Function)))
    return std::nullopt;
  return Freedom.RestoringFlag;
}

void markInexact(Plan &Planned, const Place &Where, const std::string &Flag) {
  Planned.RestoringFlag = Flag;
  Planned.Inexact = {
      Reason::Inexact, Where,
      "the compiler may round differently in the clone; build with " + Flag};
}

} // namespace hone
