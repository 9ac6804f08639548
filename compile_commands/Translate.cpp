#include "hone/compile_commands/Translate.h"

#include "Cuda.h"
#include "Dialects.h"
#include "FloatFreedom.h"
#include "Language.h"
#include "Options.h"
#include "Support.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone {
namespace {

/// -w does not reach the warnings that Clang treats as errors by default. These
/// are the ones about code that GCC 12 accepts.
constexpr const char *Leniency[] = {
    "-w",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-return-mismatch",
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-invalid-constexpr",
    "-Wno-invalid-specialization",
    "-Wno-missing-template-arg-list-after-template-kw"};

/// A command without its launchers.
struct Invocation {
  std::string Program = "cc"; // What `distcc -c a.c` runs.
  ArrayRef<std::string> Arguments;
  Compiler Driver;

  explicit Invocation(const CompileCommand &Command)
      : Arguments(skipLaunchers(Command.Arguments)) {
    if (!Arguments.empty() && !Arguments.front().starts_with('-'))
      Program = Arguments.consume_front();
    Driver = identifyCompiler(Program);
  }
};

/// Whether no option makes this C, C++ or CUDA. Such an entry is no error even
/// if its source is yet to be generated.
bool isPlainlyOther(const CompileCommand &Command) {
  StringRef Extension = sys::path::extension(Command.File);
  return is_contained({".o", ".obj", ".a", ".so"}, Extension) ||
         (languageOfFile(Command.File, false) == Language::Other &&
          Extension != ".hip" &&
          (!sys::fs::exists(Command.File) ||
           none_of(Command.Arguments, [](StringRef Word) {
             return Word.starts_with("-x") || Word.starts_with("--x") ||
                    Word.starts_with("--language") || Word.starts_with('@');
           })));
}

/// Ninja also lists the steps that scan, copy or embed a source.
bool compiles(const Invocation &Call) {
  if (sys::path::filename(Call.Program).starts_with("clang-scan-deps"))
    return false;
  return Call.Driver.IsKnown || Call.Arguments.empty() ||
         any_of(Call.Arguments, [](StringRef Word) {
           return Word == "-c" || Word.starts_with('@') ||
                  is_contained({"-I", "-D", "-O"}, Word.take_front(2));
         });
}

Error checkPresence(const CompileCommand &Command) {
  if (!sys::fs::is_directory(Command.Directory))
    return createStringError("the directory of its command, " +
                             Command.Directory +
                             ", does not exist; is the database out of date?");
  if (!sys::fs::is_regular_file(Command.File))
    return createStringError("no such file");
  return Error::success();
}

Expected<GnuCommand> respell(const Invocation &Call, StringRef Directory) {
  if (Call.Driver.Family == Compiler::MSVC)
    return createStringError("cannot read the MSVC-style options of " +
                             Call.Program);
  ResponseFiles Files(Directory);
  if (Call.Driver.Family == Compiler::Nvcc)
    return respellNvcc(Call.Arguments, Files);
  Expected<Words> Arguments = Files.expand(Call.Arguments);
  if (!Arguments)
    return Arguments.takeError();
  if (Call.Driver.Family == Compiler::Nvc)
    return respellNvc(Call.Driver, *Arguments);
  if (Call.Driver.Family == Compiler::Intel || hasIntelOptions(*Arguments))
    return respellIntel(Call.Driver, *Arguments);
  return GnuCommand{Call.Driver, std::move(*Arguments)};
}

void addSystemFolder(const std::string &Folder, ClangCommand &Result) {
  // Searching it early would break the C++ library's #include_next.
  if (Folder != "/usr/include")
    append_values(Result.Arguments, "-isystem", Folder);
}

/// Adds the toolkit for CUDA, and for the C and C++ that nvcc compiles.
void addToolkit(const Invocation &Call, const opt::ArgList &Options,
                ClangCommand &Result) {
  bool IsNvcc = Call.Driver.Family == Compiler::Nvcc;
  bool IsCuda = Result.Lang == Language::CUDA;
  if (!IsNvcc && !IsCuda)
    return;
  std::optional<std::string> Toolkit;
  if (!is_contained(Call.Arguments, NoToolkit))
    Toolkit = findToolkit(toolkitCandidates(Options, Result.Directory,
                                            IsNvcc ? Call.Program : ""));
  if (IsCuda)
    append_range(Result.Arguments, cudaOptions(Options, Toolkit));
  for (const std::string &Folder : Toolkit ? toolkitHeaders(*Toolkit) : Words())
    addSystemFolder(Folder, Result);
}

/// nvcc takes the host compiler's flags as a list.
void spellForNvcc(FloatFreedom &Freedom) {
  if (Freedom.Level != FloatFreedom::None)
    Freedom.RestoringFlag =
        "-Xcompiler=" + join(split(Freedom.RestoringFlag, ' '), ",");
}

void setFreedoms(const Invocation &Call, const GnuCommand &Gnu,
                 const opt::ArgList &Options, StringRef Standard,
                 ClangCommand &Result) {
  bool IsNvcc = Call.Driver.Family == Compiler::Nvcc;
  Language Lang = Result.Lang;
  Compiler::Kind Family = Gnu.HostCompiler.Family;
  Result.Host = Gnu.Host.value_or(hostFreedom(Options, Family, Lang, Standard));
  Result.Device = deviceFreedom(Options, Family, Lang);
  if (IsNvcc) {
    spellForNvcc(Result.Host);
    spellForNvcc(Result.Device);
  }
  // nvcc leaves all but CUDA to the host compiler.
  if (Gnu.Device && (!IsNvcc || Lang == Language::CUDA))
    Result.Device = *Gnu.Device;
}

/// Sets the arguments and freedoms of \p Result, whose language is known.
Error addOptions(const Invocation &Call, const GnuCommand &Gnu,
                 const opt::ArgList &Options, ClangCommand &Result) {
  Expected<StringRef> Standard = chooseStandard(Options, Result.Lang);
  if (!Standard)
    return Standard.takeError();
  Expected<Words> Preprocessor = preprocessorOptions(Options, Result.Directory);
  if (!Preprocessor)
    return Preprocessor.takeError();
  Compiler::Kind Family = Gnu.HostCompiler.Family;
  TargetChoice Target = targetOptions(Options, Gnu.HostCompiler);

  Result.Arguments = {"-x", languageName(Result.Lang).str(),
                      ("-std=" + *Standard).str(), "--no-default-config"};
  append_range(Result.Arguments, Leniency);
  if (const std::string &Machine = Call.Driver.Target;
      Family == Compiler::GCC) {
    Result.CompilerHeaders =
        findGccHeaders(Result.Directory, Call.Program, Machine);
    if (!Machine.empty())
      append_range(
          Result.Arguments,
          crossToolchainOptions(Result.Directory, Call.Program, Machine));
  }
  append_range(Result.Arguments, Target.Arguments);
  append_range(Result.Arguments, meaningOptions(Options, Family));
  append_range(Result.Arguments,
               directiveOptions(Options, Family, Result.Lang));
  append_range(Result.Arguments, *Preprocessor);

  setFreedoms(Call, Gnu, Options, *Standard, Result);
  Result.Maths = hostMaths(Options, Family);
  Result.RestrictsKernels = Gnu.RestrictsKernels;
  Result.IsPedantic = isPedantic(Options);
  // The parse cannot tell whether a CPU that it never hears of has FMA.
  if (Target.HasUnknownCPU && Result.Host.Level == FloatFreedom::FusesWithFMA)
    Result.Host.Level = FloatFreedom::Always;
  return Error::success();
}

Error translateInto(const CompileCommand &Command, ClangCommand &Result) {
  Invocation Call(Command);
  if (isPlainlyOther(Command) || !compiles(Call))
    return Error::success();
  if (Error Failure = checkPresence(Command))
    return Failure;
  Expected<GnuCommand> Gnu = respell(Call, Command.Directory);
  if (!Gnu)
    return Gnu.takeError();
  Expected<opt::InputArgList> Options = parseOptions(Gnu->Arguments);
  if (!Options)
    return Options.takeError();

  if (Error Failure =
          languageOfCommand(Command, *Options, Gnu->HostCompiler.IsCXX)
              .moveInto(Result.Lang))
    return Failure;
  if (Result.Lang == Language::Other)
    return Error::success();
  if (Error Failure = addOptions(Call, *Gnu, *Options, Result))
    return Failure;
  if (auto Folder = findMpiHeaders(Command.Directory, Call.Program))
    addSystemFolder(*Folder, Result);
  addToolkit(Call, *Options, Result);
  return Error::success();
}

} // namespace

std::string compilerOf(const CompileCommand &Command) {
  return Invocation(Command).Program;
}

Expected<ClangCommand> translate(const CompileCommand &Command) {
  ClangCommand Result{Command.Directory, Command.File};
  if (Error Failure = translateInto(Command, Result))
    return errorAt(Command.File, std::move(Failure));
  return Result;
}

} // namespace hone
