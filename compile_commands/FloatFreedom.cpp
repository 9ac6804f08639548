#include "FloatFreedom.h"

#include "Options.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;

namespace hone {
namespace {

/// The floating-point options in force after the last of them.
class FloatMode {
public:
  /// \p Side is Clang's -Xarch_host or -Xarch_device.
  FloatMode(const ArgList &Options, Compiler::Kind Family, ID Side) {
    bool IsClang = Family == Compiler::Clang;
    const Arg *Level = Options.getLastArg(OPT_O_Group);
    bool Fast = Level && Level->getOption().matches(OPT_Ofast);
    // GCC applies the level first, so that any other option overrides it.
    if (Fast && !IsClang)
      read("-ffast-math");
    for (const Arg *Option : Options) {
      if (Option == Level && Fast && IsClang)
        read("-ffast-math");
      else if (Option->getOption().matches(Side))
        read(Option->getValue());
      else
        read(writtenWord(Options, *Option));
    }
  }

  /// \p Fusing is the freedom that contraction gives on this side.
  FloatFreedom freedom(bool FusesByDefault, FloatFreedom::Kind Fusing) const {
    if (Unsafe || Associative || Reciprocal)
      return {FloatFreedom::Reorders, "-fno-fast-math -ffp-contract=off"};
    if (Fuses.value_or(FusesByDefault))
      return {Fusing, "-ffp-contract=off"};
    return {};
  }

private:
  void read(StringRef Flag) {
    if (Flag.consume_front("-ffp-contract=")) {
      // `on` fuses only within a statement, and that survives an edit.
      Fuses = Flag.starts_with("fast");
      return;
    }
    if (Flag.consume_front("-ffp-model=")) {
      Fuses = Flag == "fast" || Flag == "aggressive";
      Unsafe = Associative = Reciprocal = *Fuses;
      return;
    }
    bool On = !Flag.consume_front("-fno-");
    if (On && !Flag.consume_front("-f"))
      return;
    if (Flag == "fast-math" || Flag == "unsafe-math-optimizations") {
      Unsafe = Associative = Reciprocal = On;
    } else if (Flag == "associative-math") {
      Associative = On;
    } else if (Flag == "reciprocal-math") {
      Reciprocal = On;
    }
  }

  bool Unsafe = false, Associative = false, Reciprocal = false;
  std::optional<bool> Fuses;
};

bool gccOffloads(const ArgList &Options) {
  if (!usesOpenMP(Options) && !usesOpenACC(Options))
    return false;
  // `-foffload=-lm` passes an option and names no target.
  for (const Arg *Option : reverse(Options))
    if (StringRef Word = writtenWord(Options, *Option);
        Word.consume_front("-foffload=") && !Word.starts_with('-'))
      return Word != "disable";
  return true;
}

} // namespace

FloatFreedom hostFreedom(const ArgList &Options, Compiler::Kind Family,
                         Language Lang, StringRef Standard) {
  // GCC holds back in ISO C, but not in ISO C++.
  bool IsIsoC = Lang == Language::C && !Standard.starts_with("gnu");
  bool FusesByDefault = Family != Compiler::Clang && !IsIsoC;
  return FloatMode(Options, Family, OPT_Xarch_host)
      .freedom(FusesByDefault, FloatFreedom::FusesWithFMA);
}

HostMaths hostMaths(const ArgList &Options, Compiler::Kind Family) {
  HostMaths Result{.FusesConstants = Family == Compiler::Clang,
                   .VectoriserFuses = Family == Compiler::GCC,
                   .UnfusesSums = Family != Compiler::Nvc};
  for (const Arg *Option : Options) {
    auto [Name, Value] = writtenWord(Options, *Option).split('=');
    if (Name == "-ffp-contract")
      Result.FusesConstants = Family == Compiler::Clang && Value != "off";
    else if (Name == "-mfpmath")
      Result.HasExcessPrecision = Value != "sse" && Value != "neon";
    else if (Name == "-fveclib" || Name == "-mveclibabi")
      Result.HasVectorLibrary = Value != "none";
  }
  return Result;
}

FloatFreedom deviceFreedom(const ArgList &Options, Compiler::Kind Family,
                           Language Lang) {
  bool IsCuda = Lang == Language::CUDA;
  if (Family == Compiler::Clang) {
    if (!IsCuda && !Options.hasArg(OPT_offload_targets_EQ, OPT_offload_arch_EQ))
      return {};
    return FloatMode(Options, Family, OPT_Xarch_device)
        .freedom(IsCuda, FloatFreedom::Always);
  }
  // GCC has no CUDA, so this is some wrapper around nvcc.
  if (IsCuda)
    return {FloatFreedom::Always, "-fmad=false"};
  if (gccOffloads(Options))
    return {FloatFreedom::Always, "-foffload=disable"};
  return {};
}

} // namespace hone
