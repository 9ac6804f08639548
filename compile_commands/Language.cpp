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
  if (Name == "none" && StringRef(Command.File).ends_with(".hip"))
    Name = "hip";
  Language Found =
      StringSwitch<Language>(Name)
          .Case("none", languageOfFile(Command.File, IsCXX))
          .Cases({"c", "c-header", "cpp-output"}, Language::C)
          .Cases({"c++", "c++-module", "c++-header", "c++-cpp-output"},
                 Language::CXX)
          .Cases({"cu", "cuda"}, Language::CUDA)
          .Default(Language::Other);
  // Its author would take silence to mean that there is nothing to gain.
  if (Found == Language::Other && !Name.starts_with("assembler") &&
      (Name == "hip" || languageOfFile(Command.File, IsCXX) != Language::Other))
    return createStringError("its language is '" + Name +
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
