#include "Language.h"

#include "Support.h"

#include "clang/Basic/LangStandard.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;
using clang::LangStandard;

namespace hone {

Language languageOfFile(StringRef File, bool IsCXX) {
  return StringSwitch<Language>(sys::path::extension(File))
      .Cases({".c", ".h", ".i"}, IsCXX ? Language::CXX : Language::C)
      .Cases({".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP", ".ii"},
             Language::CXX)
      .Cases({".cppm", ".ccm", ".cxxm", ".c++m", ".ixx"}, Language::CXX)
      .Cases({".hh", ".hpp", ".hxx", ".h++", ".H", ".tcc"}, Language::CXX)
      .Cases({".cu", ".cuh"}, Language::CUDA)
      .Default(Language::Other);
}

StringRef foreignLanguageOf(StringRef File) {
  return StringSwitch<StringRef>(sys::path::extension(File))
      .CasesLower({".f", ".for", ".f77", ".f90", ".f95", ".f03", ".f08"},
                  "Fortran")
      .Cases({".cuf", ".CUF"}, "CUDA Fortran")
      .Cases({".m", ".mm"}, "Objective-C")
      .Cases({".cl", ".clcpp"}, "OpenCL")
      .Case(".ispc", "ISPC")
      .Case(".rs", "Rust")
      .Case(".swift", "Swift")
      .Default("");
}

/// The dialect of C++ that the compiler's name or options choose, or "".
static StringRef dialectOf(const CompileCommand &Command,
                           const ArgList &Options, Language Named) {
  std::string Program = compilerOf(Command);
  StringRef Tool = sys::path::filename(Program);
  if (StringRef(Command.File).ends_with(".hip") ||
      (Tool.starts_with("hipcc") && Named != Language::Other &&
       !StringRef(Command.File).ends_with(".c")))
    return "HIP";
  return Named == Language::CXX &&
                 (Options.hasArg(OPT_fsycl) || Tool == "dpcpp" ||
                  Tool == "acpp" || Tool == "syclcc")
             ? "SYCL"
             : "";
}

Expected<Language> languageOfCommand(const CompileCommand &Command,
                                     const ArgList &Options, bool IsCXX) {
  // Bear records Clang's call of its own front end beside the real command.
  if (Options.getNumInputArgStrings() &&
      StringRef(Options.getArgString(0)) == "-cc1")
    return Language::Other;

  StringRef Name = "none";
  for (const Arg *Option : Options.filtered(OPT_x, OPT_INPUT)) {
    if (Option->getOption().matches(OPT_x))
      Name = Option->getValue();
    else if (resolvePath(Command.Directory, Option->getValue()) == Command.File)
      break;
  }
  Language Found =
      StringSwitch<Language>(Name)
          .Case("none", languageOfFile(Command.File, IsCXX))
          .Cases({"c", "c-header", "cpp-output"}, Language::C)
          .Cases({"c++", "c++-module", "c++-header", "c++-cpp-output"},
                 Language::CXX)
          .Cases({"cu", "cuda"}, Language::CUDA)
          .Default(Language::Other);
  StringRef Unread = Name == "none"  ? dialectOf(Command, Options, Found)
                     : Name == "hip" ? "HIP"
                                     : "";
  if (Unread.empty() && Found == Language::Other &&
      !Name.starts_with("assembler") &&
      languageOfFile(Command.File, IsCXX) != Language::Other)
    Unread = Name;
  // Its author would take silence to mean that there is nothing to gain.
  if (!Unread.empty())
    return createStringError("its language is '" + Unread +
                             "', which hone does not read; leave it out with "
                             "--exclude");
  return Found;
}

StringRef languageName(Language Lang) {
  if (Lang == Language::CUDA)
    return "cuda";
  return Lang == Language::C ? "c" : "c++";
}

Expected<StringRef> chooseStandard(const ArgList &Options, Language Lang) {
  bool IsC = Lang == Language::C;
  for (const Arg *Option : Options.filtered_reverse(OPT_std_EQ, OPT_ansi)) {
    if (Option->getOption().matches(OPT_ansi))
      return IsC ? "c89" : "c++98";
    StringRef Name = Option->getValue();
    // GCC and nvcc pass over a standard of the other language.
    if (Name.contains("++") == IsC)
      continue;
    if (LangStandard::getLangKind(Name) == LangStandard::lang_unspecified)
      return createStringError("Clang does not know -std=" + Name);
    return Name;
  }
  return IsC ? "gnu17" : "gnu++17";
}

} // namespace hone
