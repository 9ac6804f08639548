// Reads the options of Intel's icx, icpx, icc and icpc.

#include "Dialects.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace hone {
namespace {

/// The value for `-march`, if \p Word is like `-xCORE-AVX2`.
std::optional<std::string> processorNamedBy(StringRef Word) {
  if (!Word.consume_front("-x") || Word.empty())
    return std::nullopt;
  std::string Name = StringSwitch<std::string>(Word.lower())
                         .Case("host", "native")
                         .Cases({"sse2", "sse3", "ssse3"}, "core2")
                         .Cases({"sse4.1", "sse4.2"}, "corei7")
                         .Case("avx", "corei7-avx")
                         .EndsWith("-avx512", "skylake-avx512")
                         .Default(Word.lower());
  // Languages are in lower case, and none is named like a processor.
  if (isUpper(Word.front()) || Name == "native" ||
      X86::parseArchX86(Name) != X86::CK_None)
    return Name;
  return std::nullopt;
}

std::string respell(StringRef Word) {
  if (std::optional<std::string> Processor = processorNamedBy(Word))
    return "-march=" + *Processor;
  return StringSwitch<StringRef>(Word.split('=').first)
      .Cases({"-qopenmp", "-fiopenmp", "-openmp"}, "-fopenmp")
      .Case("-qno-openmp", "-fno-openmp")
      .Cases({"-qopenmp-simd", "-fiopenmp-simd"}, "-fopenmp-simd")
      .Case("-fast", "-march=native")
      .Default(Word)
      .str();
}

struct FloatOptions {
  bool Reorders = true; // The default is -fp-model=fast.
  bool Fuses = true;

  void readModel(StringRef Model) {
    if (Model.starts_with("except") || Model == "no-except")
      return;
    Reorders = Model.starts_with("fast") || Model == "aggressive";
    Fuses = Model != "strict" && Model != "consistent";
  }

  void read(StringRef Word) {
    if (Word.consume_front("-fp-model=") || Word.consume_front("-ffp-model="))
      readModel(Word);
    else if (is_contained({"-fast", "-Ofast", "-ffast-math"}, Word))
      Reorders = true;
    else if (Word == "-fma" || Word == "-no-fma")
      Fuses = Word == "-fma";
    else if (Word.consume_front("-ffp-contract="))
      Fuses = Word.starts_with("fast");
  }

  FloatFreedom freedom() const {
    if (Reorders)
      return {FloatFreedom::Reorders, "-fp-model=precise -no-fma"};
    if (Fuses)
      return {FloatFreedom::FusesWithFMA, "-no-fma"};
    return {};
  }
};

} // namespace

bool hasIntelOptions(ArrayRef<std::string> Arguments) {
  return any_of(Arguments, [](StringRef Word) {
    return processorNamedBy(Word) || Word.starts_with("-fp-model") ||
           Word.starts_with("-qopenmp") || Word == "-fiopenmp";
  });
}

GnuCommand respellIntel(Compiler Intel, ArrayRef<std::string> Arguments) {
  Intel.Family = Compiler::Clang;
  GnuCommand Result{Intel};
  FloatOptions Float;
  while (!Arguments.empty()) {
    const std::string &Word = Arguments.consume_front();
    Float.read(Word);
    if (Word == "-fp-model" && !Arguments.empty())
      Float.readModel(Arguments.consume_front());
    else
      Result.Arguments.push_back(respell(Word));
  }
  Result.Host = Float.freedom();
  return Result;
}

} // namespace hone
