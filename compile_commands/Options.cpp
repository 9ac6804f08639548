#include "Options.h"

#include "Support.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;

namespace hone {
namespace {

// clang-format off
constexpr ID PreprocessorOptions[] = {
    OPT_D, OPT_U, OPT_I, OPT_F, OPT_include, OPT_imacros, OPT_undef,
    OPT_isystem, OPT_iquote, OPT_idirafter, OPT_cxx_isystem, OPT_iframework,
    OPT_iprefix, OPT_iwithprefix, OPT_iwithprefixbefore, OPT_iwithsysroot,
    OPT_nostdinc, OPT_nostdincxx, OPT_nostdlibinc, OPT_nobuiltininc,
    OPT_pthread, OPT_trigraphs};

constexpr ID TargetOptions[] = {
    OPT__sysroot_EQ, OPT_isysroot, OPT_stdlib_EQ, OPT_gcc_toolchain,
    OPT_gcc_install_dir_EQ, OPT_m16, OPT_m32, OPT_m64, OPT_mx32, OPT_mabi_EQ,
    OPT_mfpu_EQ, OPT_mfloat_abi_EQ, OPT_msoft_float, OPT_mhard_float, OPT_mthumb,
    OPT_mno_thumb, OPT_mbig_endian, OPT_mlittle_endian, OPT_malign_double,
    OPT_mms_bitfields, OPT_mno_ms_bitfields, OPT_LongDouble_Group,
    OPT_m_x86_Features_Group, OPT_m_arm_Features_Group,
    OPT_m_aarch64_Features_Group, OPT_m_ppc_Features_Group,
    OPT_m_riscv_Features_Group};

/// Each stands for `-fNAME`, `-fno-NAME` and `-fNAME=VALUE`.
constexpr StringLiteral MeaningOptions[] = {
    // Integers, pointers and layout.
    "wrapv", "wrapv-pointer", "trapv", "strict-overflow", "strict-aliasing",
    "strict-enums", "strict-flex-arrays", "delete-null-pointer-checks",
    "signed-char", "unsigned-char", "short-enums", "short-wchar", "pack-struct",
    "common", "finite-loops", "semantic-interposition",
    // Floating point.
    "fast-math", "unsafe-math-optimizations", "associative-math",
    "reciprocal-math", "finite-math-only", "signed-zeros", "trapping-math",
    "rounding-math", "math-errno", "honor-nans", "honor-infinities",
    "approx-func", "cx-limited-range", "fp-contract", "fp-model",
    // The language.
    "exceptions", "cxx-exceptions", "rtti", "threadsafe-statics", "builtin",
    "builtin-", "freestanding", "hosted", "gnu89-inline", "gnu-keywords", "asm",
    "ms-extensions", "declspec", "blocks", "char8_t", "coroutines",
    "aligned-allocation", "sized-deallocation", "operator-names",
    "access-control", "elide-constructors", "dollars-in-identifiers",
    "trigraphs", "lax-vector-conversions", "enable-matrix",
    "delayed-template-parsing", "experimental-library",
    // Limits.
    "template-depth", "constexpr-depth", "constexpr-steps", "bracket-depth"};
// clang-format on

bool isAnyOf(const Arg &Option, ArrayRef<ID> Kinds) {
  return any_of(Kinds,
                [&](ID Kind) { return Option.getOption().matches(Kind); });
}

void keep(const ArgList &Options, const Arg &Option, Words &Kept) {
  ArgStringList Rendered;
  Option.render(Options, Rendered);
  append_range(Kept, Rendered);
}

bool changesMeaning(const Arg &Option) {
  StringRef Name = Option.getOption().getName();
  return (Name.consume_front("fno-") || Name.consume_front("f")) &&
         is_contained(MeaningOptions, Name.rtrim('='));
}

void keepPreprocessorOptions(const ArgList &Options, Words &Kept) {
  for (const Arg *Option : Options) {
    StringRef Value = Option->getNumValues() ? Option->getValue() : "";
    if (isAnyOf(*Option, {OPT_D, OPT_U, OPT_I})) {
      if (!Value.empty() && Value != "-") // Clang rejects GCC's `-I-`.
        Kept.push_back((Option->getSpelling() + Value).str());
    } else if (isAnyOf(*Option, PreprocessorOptions) ||
               (isAnyOf(*Option, {OPT_Xarch_host, OPT_Xarch_device}) &&
                is_contained({"-D", "-U", "-I"}, Value.take_front(2)))) {
      keep(Options, *Option, Kept);
    }
  }
}

/// What the command hands straight to the preprocessor.
Words forwardedOptions(const ArgList &Options) {
  Words Forwarded;
  for (const Arg *Option : Options.filtered(OPT_Wp_COMMA, OPT_Xpreprocessor))
    append_range(Forwarded, Option->getValues());
  // CMake names the source of a precompiled header in this way.
  Words ForFrontend = Options.getAllArgValues(OPT_Xclang);
  for (size_t I = 1; I < ForFrontend.size(); ++I)
    if (ForFrontend[I - 1] == "-include")
      append_values(Forwarded, "-include", ForFrontend[I]);
  return Forwarded;
}

/// The driver swaps a forced include for the precompiled header beside it,
/// which another compiler wrote. It leaves alone what it only forwards.
Words avoidPrecompiledHeaders(const Words &Kept, StringRef Directory) {
  Words Result;
  bool Forward = false;
  for (size_t I = 0; I < Kept.size(); ++I) {
    if (Kept[I] != "-include" || I + 1 == Kept.size()) {
      Result.push_back(Kept[I]);
      continue;
    }
    const std::string &Header = Kept[++I];
    // Forwarded options come last, so later ones follow to stay in order.
    for (const char *Extension : {".pch", ".gch"})
      Forward |= sys::fs::exists(resolvePath(Directory, Header + Extension));
    if (Forward)
      append_values(Result, "-Xpreprocessor", "-include", "-Xpreprocessor",
                    Header);
    else
      append_values(Result, "-include", Header);
  }
  return Result;
}

StringRef openMPDate(const ArgList &Options, Compiler::Kind Family) {
  if (Family == Compiler::GCC)
    return "201511";
  return StringSwitch<StringRef>(
             Options.getLastArgValue(OPT_fopenmp_version_EQ))
      .Case("31", "201107")
      .Case("40", "201307")
      .Case("45", "201511")
      .Case("50", "201811")
      .Case("52", "202111")
      .Case("60", "202411")
      .Default("202011");
}

bool clangKnowsTarget(const Words &Arguments) {
  std::vector<const char *> Line{"clang", "-fsyntax-only", "-xc", "-"};
  for (const std::string &Word : Arguments)
    Line.push_back(Word.c_str());
  auto Nothing = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  clang::DiagnosticOptions Settings;
  auto Said = clang::CompilerInstance::createDiagnostics(
      *Nothing, Settings, new clang::IgnoringDiagConsumer);
  auto Call = clang::createInvocation(Line, {.Diags = Said, .VFS = Nothing});
  return Call && !Said->hasErrorOccurred() &&
         IntrusiveRefCntPtr<clang::TargetInfo>(
             clang::TargetInfo::CreateTargetInfo(*Said, Call->getTargetOpts()));
}

/// Drops the choices of a processor that only GCC knows. They change no type.
void dropUnknownProcessor(TargetChoice &Choice) {
  for (StringRef Prefix : {"-mcpu=", "-mfpu=", "-march="}) {
    if (clangKnowsTarget(Choice.Arguments))
      return;
    Choice.HasUnknownCPU = true;
    erase_if(Choice.Arguments,
             [&](StringRef Word) { return Word.starts_with(Prefix); });
  }
}

} // namespace

Expected<InputArgList> parseOptions(const Words &Arguments) {
  SmallVector<const char *> Pointers;
  for (const std::string &Word : Arguments)
    Pointers.push_back(Word.c_str());
  unsigned MissingIndex = 0, MissingCount = 0;
  InputArgList Options = clang::getDriverOptTable().ParseArgs(
      Pointers, MissingIndex, MissingCount, Visibility(ClangOption));
  if (MissingCount)
    return createStringError(Arguments[MissingIndex] + " lacks its value");
  return Options;
}

StringRef writtenWord(const ArgList &Options, const Arg &Option) {
  return Options.getArgString(Option.getIndex());
}

Expected<Words> preprocessorOptions(const ArgList &Options,
                                    StringRef Directory) {
  Words Forwarded = forwardedOptions(Options), Kept;
  Expected<InputArgList> Inner = parseOptions(Forwarded);
  if (!Inner)
    return Inner.takeError();
  keepPreprocessorOptions(Options, Kept);
  keepPreprocessorOptions(*Inner, Kept);
  return avoidPrecompiledHeaders(Kept, Directory);
}

Words meaningOptions(const ArgList &Options, Compiler::Kind Family) {
  const Arg *Level = Options.getLastArg(OPT_O_Group);
  Words Kept;
  for (const Arg *Option : Options) {
    // Polly changes no meaning, but it does change which rewrites pay.
    if (changesMeaning(*Option) || (Option->getOption().matches(OPT_mllvm) &&
                                    Option->containsValue("-polly")))
      keep(Options, *Option, Kept);
    else if (Option == Level && Option->getOption().matches(OPT_Ofast))
      // GCC applies the level first, so that any other option overrides it.
      Kept.insert(Family == Compiler::Clang ? Kept.end() : Kept.begin(),
                  "-ffast-math");
  }
  // Any function may then be inlined. Only GCC knows `-flto=8`.
  if (Options.hasFlag(OPT_flto_EQ, OPT_fno_lto, false))
    Kept.emplace_back("-flto");
  return Kept;
}

TargetChoice targetOptions(const ArgList &Options,
                           const Compiler &HostCompiler) {
  TargetChoice Choice;
  StringRef Target = Options.getLastArgValue(OPT_target, HostCompiler.Target);
  if (!Target.empty())
    Choice.Arguments.push_back(("--target=" + Target).str());
  Triple Machine(Target.empty() ? sys::getDefaultTargetTriple() : Target.str());
  bool IsX86 = Machine.isX86();

  if (const Arg *CPU = Options.getLastArg(OPT_march_EQ)) {
    StringRef Name = CPU->getValue();
    Choice.HasUnknownCPU =
        IsX86 && Name != "native" && X86::parseArchX86(Name) == X86::CK_None;
    if (!Choice.HasUnknownCPU)
      keep(Options, *CPU, Choice.Arguments);
  }
  // On x86, GCC reads -mcpu as -mtune and Clang rejects it.
  for (const Arg *Option : Options)
    if (isAnyOf(*Option, TargetOptions) ||
        (!IsX86 && Option->getOption().matches(OPT_mcpu_EQ)))
      keep(Options, *Option, Choice.Arguments);
  // That is GCC's name for the default.
  if (Machine.isAArch64())
    erase(Choice.Arguments, "-mabi=lp64");
  if (!IsX86)
    dropUnknownProcessor(Choice);
  return Choice;
}

bool isPedantic(const ArgList &Options) {
  return any_of(Options, [&](const Arg *Option) {
    StringRef Word = writtenWord(Options, *Option);
    return !Word.contains("no-") &&
           (Word.contains("pedantic") || Word == "-Weverything" ||
            Word.ends_with("embedded-directive")) &&
           Word.starts_with("-") && !Option->getOption().matches(OPT_I) &&
           !Option->getOption().matches(OPT_D);
  });
}

bool usesOpenMP(const ArgList &Options) {
  // Apple's Clang takes -fopenmp only when it is forwarded.
  return Options.hasFlag(OPT_fopenmp, OPT_fopenmp_EQ, OPT_fno_openmp, false) ||
         is_contained(Options.getAllArgValues(OPT_Xpreprocessor), "-fopenmp") ||
         is_contained(Options.getAllArgValues(OPT_Xclang), "-fopenmp");
}

bool usesOpenACC(const ArgList &Options) {
  // Clang's table has no -fno-openacc.
  for (const Arg *Option : reverse(Options))
    if (StringRef Word = writtenWord(Options, *Option);
        Word == "-fopenacc" || Word == "-fno-openacc")
      return Word == "-fopenacc";
  return false;
}

Words directiveOptions(const ArgList &Options, Compiler::Kind Family,
                       Language Lang) {
  Words Result;
  if (Options.hasFlag(OPT_fopenmp_simd, OPT_fno_openmp_simd, false) ||
      usesOpenMP(Options)) {
    // The device pass refuses OpenMP, but still has to see the macro.
    if (Lang == Language::CUDA)
      Result.emplace_back("-Xarch_host");
    Result.emplace_back("-fopenmp-simd");
  }
  if (usesOpenMP(Options))
    Result.push_back(("-D_OPENMP=" + openMPDate(Options, Family)).str());
  if (const Arg *Version = Options.getLastArg(OPT_fopenmp_version_EQ))
    keep(Options, *Version, Result);

  if (usesOpenACC(Options)) {
    Result.emplace_back("-fopenacc");
    if (Family != Compiler::Clang)
      append_values(Result, "-U_OPENACC", "-D_OPENACC=201711");
  }
  return Result;
}

} // namespace hone
