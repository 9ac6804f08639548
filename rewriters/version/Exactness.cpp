#include "version/Exactness.h"

using namespace clang;

namespace hone {
namespace {

void markInexact(const Draft &D, const std::string &Flag) {
  std::string &All = D.Result.RestoringFlag;
  if (!StringRef(All).contains(Flag))
    All += (All.empty() ? "" : " ") + Flag;
  D.Result.Inexact = {
      Reason::Inexact, D.About.Where,
      "the compiler may round differently in the version; build with " + All};
}

Decline rounds(const Message &Why, const Twine &Remedy = "") {
  return {Reason::NewRounding, Why.Where,
          (Why.Text + (Remedy.isTriviallyEmpty() ? "" : "; ") + Remedy).str()};
}

/// For a compiler that fuses. \p First is the least that it must not meet.
std::optional<Decline> checkFusion(const Draft &D, const FloatFreedom &Freedom,
                                   Rounding::FusionKind First) {
  const Rounding &Rounds = D.Fast.Rounds;
  if (Rounds.Fusion >= First)
    return rounds(Rounds.Fuses, "build with " + Freedom.RestoringFlag);
  if (Rounds.Fusion != Rounding::None)
    markInexact(D, Freedom.RestoringFlag);
  return std::nullopt;
}

std::optional<Decline> checkFolding(const Draft &D) {
  const Rounding &Rounds = D.Fast.Rounds;
  if (Rounds.UnstableCall)
    return rounds(*Rounds.UnstableCall);
  if (Rounds.UnstableMultiplyAdd)
    return rounds(*Rounds.UnstableMultiplyAdd, "build with -ffp-contract=off");
  // Whether it does depends on inlining, which any edit may change.
  for (const KnownArgument &Each : D.Fast.Pays.Arguments)
    if (Each.Does == KnownArgument::Rounds && Each.Passed)
      return rounds(
          {*Each.Passed, "this call may pass a constant for '" +
                             Each.Parameter->getNameAsString() +
                             "', so the compiler may work out a maths function "
                             "itself, and round otherwise than the library"});
  return std::nullopt;
}

std::optional<Decline> keepOnHost(const Draft &D,
                                  const FunctionDecl &Function) {
  Unit &U = D.Writer.U;
  const Rounding &Rounds = D.Fast.Rounds;
  const FloatFreedom &Freedom = U.command().Host;
  const HostMaths &Maths = U.command().Maths;
  if (Freedom.Level == FloatFreedom::Reorders) {
    markInexact(D, Freedom.RestoringFlag);
    return std::nullopt;
  }
  if (Maths.HasExcessPrecision)
    return rounds({D.About.Where, "a value that stays in an x87 register "
                                  "keeps more bits than one in memory"},
                  "build with -mfpmath=sse");
  if (Rounds.FastMaths)
    return rounds({*Rounds.FastMaths, "a pragma or an attribute lets the "
                                      "compiler reorder its arithmetic"});
  if (std::optional<Decline> Refused = checkFolding(D))
    return Refused;
  D.Fast.RoundsAlike.emplace_back("HONE_ROUNDS_STRICTLY");

  if (Rounds.InexactCall && Maths.HasVectorLibrary)
    return rounds({*Rounds.InexactCall,
                   "this call could go to the vector maths library, which "
                   "rounds otherwise"});
  if (Rounds.InexactCall && U.ast().getLangOpts().MathErrno)
    D.Fast.RoundsAlike.emplace_back("!HONE_MAY_VECTORISE_MATHS");

  bool HasFMA = hasFMA(U, Function);
  bool IsGCCWithFMA = HasFMA && Maths.VectoriserFuses;
  if (Rounds.ComplexProduct && IsGCCWithFMA)
    return rounds({*Rounds.ComplexProduct,
                   "GCC's vectoriser could fuse this sum and difference of "
                   "products, whatever its flags"});
  // A probe makes a function larger, and GCC may then stop inlining it. So
  // there the test must be one that leaves nothing but the original.
  if (Rounds.ComplexProduct || (Rounds.MayBeInlined && !IsGCCWithFMA &&
                                Rounds.Fusion >= Rounding::Accumulated))
    D.Fast.RoundsAlike.emplace_back("!HONE_GCC_HAS_FMA");
  // GCC and Clang leave a running sum unfused where they vectorise the
  // products, and GCC also where FMA is slow. Neither happens while the sum is
  // in memory.
  if (Freedom.Level == FloatFreedom::Always ||
      (Freedom.Level == FloatFreedom::FusesWithFMA && HasFMA))
    return checkFusion(D, Freedom,
                       Maths.UnfusesSums ? Rounding::Accumulated
                                         : Rounding::Woken);
  if (Rounds.Fusion != Rounding::None)
    D.Fast.RoundsAlike.emplace_back("!HONE_FUSES");
  return std::nullopt;
}

/// A guard runs on the host, and cannot ask how the device's code was built.
std::optional<Decline> keepOnDevice(const Draft &D) {
  const FloatFreedom &Freedom = D.Writer.U.command().Device;
  if (Freedom.Level == FloatFreedom::Reorders)
    markInexact(D, Freedom.RestoringFlag);
  else if (Freedom.Level != FloatFreedom::None)
    return checkFusion(D, Freedom, Rounding::Woken);
  return std::nullopt;
}

} // namespace

bool foldsOtherwise(const Unit &U, const Rounding &Rounds) {
  return Rounds.InexactCall ||
         (Rounds.HasMultiplyAdd && U.command().Maths.FusesConstants);
}

std::optional<Decline> keepBits(const Draft &D) {
  if (!D.Fast.Rounds.UsesFloats)
    return std::nullopt;
  if (D.Writer.U.side() == Side::Device)
    return keepOnDevice(D);
  if (const auto *Function = std::get_if<0>(&D.Fast.Original))
    return keepOnHost(D, (*Function)->declaration());
  // An offload region also has code for the host.
  const reuse::RegionText &Region = *std::get<1>(D.Fast.Original);
  std::optional<Decline> Refused = keepOnHost(D, *Region.Function);
  return Refused || !Region.IsOffload ? Refused : keepOnDevice(D);
}

} // namespace hone
