// Reads nvcc's options.

#include "Dialects.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {
namespace {

struct ValueOption {
  StringLiteral Short, Long;
};

/// Every option that takes a value, which may be the next word.
constexpr ValueOption ValueOptions[] = {
    {"-D", "--define-macro"},
    {"-U", "--undefine-macro"},
    {"-I", "--include-path"},
    {"-isystem", "--system-include"},
    {"-include", "--pre-include"},
    {"-x", "--x"},
    {"-std", "--std"},
    {"-O", "--optimize"},
    {"-m", "--machine"},
    {"-ftemplate-depth", "--ftemplate-depth"},
    {"-ccbin", "--compiler-bindir"},
    {"-Xcompiler", "--compiler-options"},
    {"-optf", "--options-file"},
    {"-arch", "--gpu-architecture"},
    {"-gencode", "--generate-code"},
    {"-rdc", "--relocatable-device-code"},
    {"-fmad", "--fmad"},
    {"-default-stream", "--default-stream"},
    // The others do not shape a parse. Most need no entry, because a value that
    // stands alone passes for an input. These can hold what looks like options,
    // or look like one of Clang's themselves.
    {"-o", "--output-file"},
    {"-MF", "--dependency-output"},
    {"-MT", "--dependency-target-name"},
    {"-Ofc", "--Ofast-compile"},
    {"-Xarchive", "--archive-options"},
    {"-Xcicc", "--cicc-options"},
    {"-Xcudafe", "--cudafe-options"},
    {"-Xfatbin", "--fatbin-options"},
    {"-Xlinker", "--linker-options"},
    {"-Xnvlink", "--nvlink-options"},
    {"-Xptxas", "--ptxas-options"},
    {"-run-args", "--run-args"},
};

/// Splits at commas that are neither in double quotes nor after a backslash.
Words splitList(StringRef List) {
  Words Items(1);
  bool Quoted = false;
  for (size_t I = 0; I < List.size(); ++I) {
    if (List[I] == '\\' && I + 1 < List.size()) {
      Items.back() += List[++I];
    } else if (List[I] == ',' && !Quoted) {
      Items.emplace_back();
    } else {
      Quoted ^= List[I] == '"';
      Items.back() += List[I];
    }
  }
  erase(Items, "");
  return Items;
}

class NvccReader {
public:
  explicit NvccReader(ResponseFiles &Files) : Files(Files) {}

  Error read(ArrayRef<std::string> Arguments);
  Expected<GnuCommand> finish();

private:
  void readFlag(StringRef Flag);
  Error readValue(StringRef Name, StringRef Value);
  Error readOptionFiles(StringRef Names);
  void readArchitecture(StringRef Specification);

  ResponseFiles &Files;
  Compiler HostCompiler;
  Words LanguageChoice, ForHost, Own;
  bool Fuses = true, FastMath = false, PerThreadStream = false,
       Restricts = false;
};

Error NvccReader::read(ArrayRef<std::string> Arguments) {
  while (!Arguments.empty()) {
    StringRef Word = Arguments.consume_front();
    auto [Name, Value] = Word.split('=');
    const auto *Option = find_if(ValueOptions, [&](const ValueOption &Known) {
      return Name == Known.Short || Name == Known.Long;
    });
    if (Option != std::end(ValueOptions)) {
      if (Name == Word && Arguments.empty())
        return createStringError(Word + " lacks its value");
      if (Name == Word)
        Value = Arguments.consume_front();
      Name = Option->Short;
    } else if (is_contained({"-D", "-U", "-I", "-O"}, Word.take_front(2))) {
      Name = Word.take_front(2);
      Value = Word.drop_front(2);
    } else {
      readFlag(Word);
      continue;
    }
    if (Error Failure = readValue(Name, Value))
      return Failure;
  }
  return Error::success();
}

void NvccReader::readFlag(StringRef Flag) {
  if (Flag == "-use_fast_math" || Flag == "--use_fast_math")
    FastMath = true;
  else if (Flag == "-restrict" || Flag == "--restrict")
    Restricts = true;
  else if (is_contained({"-dc", "--device-c"}, Flag))
    Own.emplace_back("-fgpu-rdc");
  else if (Flag == "-noeh" || Flag == "--no-exceptions")
    Own.emplace_back("-fno-exceptions");
  else if (Flag != "-G") // Clang's -G would take the next word with it.
    ForHost.emplace_back(Flag);
}

Error NvccReader::readValue(StringRef Name, StringRef Value) {
  if (Name == "-optf")
    return readOptionFiles(Value);
  if (Name == "-Xcompiler") {
    // nvcc pastes the items into a line for the shell.
    Expected<Words> Split = splitShellWords(join(splitList(Value), " "));
    if (!Split)
      return Split.takeError();
    append_range(ForHost, *Split);
  } else if (Name == "-D" || Name == "-U") {
    for (const std::string &Macro : splitList(Value))
      append_values(Own, Name.str(), Macro);
  } else if (Name == "-I" || Name == "-isystem" || Name == "-include") {
    for (const std::string &Path : splitList(Value))
      append_values(Own, Name.str(), StringRef(Path).trim('"').str());
  } else if (Name == "-std" || Name == "-ftemplate-depth") {
    Own.push_back((Name + "=" + Value).str());
  } else if (Name == "-O" || Name == "-m") {
    Own.push_back((Name + Value).str());
  } else if (Name == "-arch" || Name == "-gencode") {
    readArchitecture(Value);
  } else if (Name == "-rdc") {
    Own.emplace_back(Value == "true" ? "-fgpu-rdc" : "-fno-gpu-rdc");
  } else if (Name == "-x") {
    LanguageChoice = {"-x", Value.str()};
  } else if (Name == "-ccbin") {
    HostCompiler = identifyCompiler(Value);
    HostCompiler.IsCXX = false; // nvcc tells it the language.
  } else if (Name == "-fmad") {
    Fuses = Value != "false";
  } else if (Name == "-default-stream") {
    PerThreadStream = Value == "per-thread";
  }
  return Error::success();
}

Error NvccReader::readOptionFiles(StringRef Names) {
  for (const std::string &Name : splitList(Names)) {
    Expected<Words> Content = Files.read(Name);
    if (!Content)
      return Content.takeError();
    if (Error Failure = read(*Content))
      return Failure;
  }
  return Error::success();
}

/// Takes `sm_80` or `arch=compute_80,code=sm_86`. Only the virtual architecture
/// sets __CUDA_ARCH__, so `code` does not count.
void NvccReader::readArchitecture(StringRef Specification) {
  if (Specification.contains("arch="))
    Specification = Specification.split("arch=").second.split(',').first;
  Own.push_back(("--offload-arch=" + Specification.trim('"')).str());
}

Expected<GnuCommand> NvccReader::finish() {
  Expected<Words> Forwarded = Files.expand(ForHost);
  if (!Forwarded)
    return Forwarded.takeError();

  // This is the order in which nvcc hands options to the host compiler.
  GnuCommand Result{HostCompiler, LanguageChoice};
  append_range(Result.Arguments, *Forwarded);
  append_range(Result.Arguments, Own);
  if (PerThreadStream)
    Result.Arguments.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");

  Result.RestrictsKernels = Restricts;
  Result.Device = FloatFreedom();
  if (FastMath)
    Result.Device = {FloatFreedom::Reorders,
                     "-fmad=false in place of --use_fast_math"};
  else if (Fuses)
    Result.Device = {FloatFreedom::Always, "-fmad=false"};
  return Result;
}

} // namespace

Expected<GnuCommand> respellNvcc(ArrayRef<std::string> Arguments,
                                 ResponseFiles &Files) {
  NvccReader Reader(Files);
  if (Error Failure = Reader.read(Arguments))
    return Failure;
  return Reader.finish();
}

} // namespace hone
