// Reads the options of nvc and nvc++.

#include "Dialects.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace hone {
namespace {

/// The GNU spelling of \p Word, which is empty if it must be dropped.
std::string respell(StringRef Word) {
  auto [Name, Value] = Word.split('=');
  if (Name == "--preinclude")
    return Value.empty() ? "-include" : ("--include=" + Value).str();
  if (Word.starts_with("--c++") && Word.size() == strlen("--c++17"))
    return ("-std=gnu++" + Word.take_back(2)).str();
  if (is_contained({"-c89", "-c99", "-c11", "-c17", "-c18"}, Word))
    return ("-std=gnu" + Word.take_back(2)).str();
  return StringSwitch<StringRef>(Name)
      .Case("-mp", "-fopenmp")
      .Case("-nomp", "-fno-openmp")
      .Case("-acc", "-fopenacc")
      .Case("-noacc", "-fno-openacc")
      .Case("-Muchar", "-funsigned-char")
      .Case("-Mschar", "-fsigned-char")
      .Case("-Mnostdinc", "-nostdinc")
      .Case("-Mnobuiltin", "-fno-builtin")
      .Case("--no_exceptions", "-fno-exceptions")
      .Case("--no_rtti", "-fno-rtti")
      // Clang's options of these names would take the next word with them.
      .Cases({"-A", "-B"}, "")
      .Default(Word)
      .str();
}

struct FloatOptions {
  bool HostFuses = true, Ieee = false, Vectorizes = false, Relaxed = false;
  bool GpuFastMath = false;
  std::optional<bool> GpuFuses;

  void read(StringRef Word) {
    auto [Name, Value] = Word.split('=');
    if (Name == "-Mfma" || Name == "-Mnofma")
      HostFuses = Name == "-Mfma";
    else if (Name == "-Kieee" || Name == "-Knoieee")
      Ieee = Name == "-Kieee";
    else if (is_contained(
                 {"-Mfprelaxed", "-Mfpapprox", "-Ofast", "-ffast-math"}, Name))
      Relaxed = true;
    else if (Name == "-Mnofprelaxed")
      Relaxed = false;
    else if (is_contained({"-fast", "-O", "-O2", "-O3", "-O4", "-Mvect"}, Name))
      Vectorizes = true;
    else if (Name == "-gpu")
      for (StringRef Item : split(Value, ',')) {
        GpuFastMath |= Item == "fastmath";
        if (Item == "fma" || Item == "nofma")
          GpuFuses = Item == "fma";
      }
  }

  // nvc builds for the machine it runs on, so FMA is taken for granted. -Kieee
  // keeps the vectoriser from reordering sums; it is not trusted to stop
  // fusing.
  FloatFreedom freedom(bool Fuses, StringRef NoFusing) const {
    SmallVector<StringRef> Missing;
    if (Vectorizes && !Ieee)
      Missing.push_back("-Kieee");
    if (Relaxed)
      Missing.push_back("-Mnofprelaxed");
    if (Fuses)
      Missing.push_back(NoFusing);
    if (Missing.empty())
      return {};
    return {(Vectorizes && !Ieee) || Relaxed ? FloatFreedom::Reorders
                                             : FloatFreedom::Always,
            join(Missing, " ")};
  }

  FloatFreedom host() const { return freedom(HostFuses, "-Mnofma"); }

  FloatFreedom device() const {
    if (GpuFastMath)
      return {FloatFreedom::Reorders, "-gpu=nofma in place of -gpu=fastmath"};
    return freedom(GpuFuses.value_or(true), "-gpu=nofma");
  }
};

bool usesGpu(StringRef Word) {
  auto [Name, Value] = Word.split('=');
  if (Name == "-acc" || Name == "-stdpar")
    return Value.contains("gpu") ||
           !(Value.contains("host") || Value.contains("multicore"));
  return Name == "-cuda" || Word.ends_with(".cu") ||
         ((Name == "-mp" || Name == "-target") && Value.contains("gpu"));
}

} // namespace

GnuCommand respellNvc(const Compiler &Nvc, ArrayRef<std::string> Arguments) {
  GnuCommand Result{Nvc};
  FloatOptions Float;
  for (const std::string &Word : Arguments) {
    Float.read(Word);
    if (std::string Respelled = respell(Word); !Respelled.empty())
      Result.Arguments.push_back(std::move(Respelled));
  }
  Result.Host = Float.host();
  Result.Device = any_of(Arguments, usesGpu) ? Float.device() : FloatFreedom();
  return Result;
}

} // namespace hone
