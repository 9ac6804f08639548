#include "launch/Compilation.h"

#include "hone/compile_commands/Translate.h"
#include "project/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace hone::launch {

/// With the words of response files, as far as those can be read.
static std::vector<std::string> expanded(ArrayRef<std::string> Words) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> All;
  for (auto [I, Word] : enumerate(Words))
    All.push_back(
        I > 0 && is_contained({"-optf", "--options-file"}, Words[I - 1])
            ? Saver.save("@" + Word).data()
            : Word.c_str());
  consumeError(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(All));
  return {All.begin(), All.end()};
}

static std::string obstacleIn(ArrayRef<std::string> Words) {
  for (const char *Name : {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"})
    if (std::getenv(Name))
      return Name;
  // These change where includes are found, record the copy's path, or cannot be
  // repeated.
  for (StringRef Word : Words)
    if (is_contained({"-", "-I-", "--coverage", "-coverage", "-ftest-coverage",
                      "-fcoverage-mapping", "-dumpdir", "-dumpbase", "-Wp,-MD",
                      "-Wp,-MMD"},
                     Word) ||
        Word.starts_with("-MJ"))
      return "'" + Word.str() + "'";
  return "";
}

Compilation::Compilation(ArrayRef<std::string> Words) {
  std::string Program = compilerOf({.Arguments = Words.vec()});
  if (ErrorOr<std::string> Found = sys::findProgramByName(Program))
    IsClang = sys::path::filename(resolvedPath(*Found)).contains("clang");
  IsClang |= sys::path::filename(Program).contains("clang");
  IsNvcc = sys::path::filename(Program).contains("nvcc");

  std::vector<std::string> All = expanded(Words);
  if (StringRef(std::getenv("HONE_LAUNCH")) == "0" ||
      any_of(All, [](StringRef Word) {
        return is_contained({"-E", "-M", "-MM", "-fsyntax-only", "-###",
                             "--preprocess", "--generate-dependencies",
                             "--dryrun", "-dryrun"},
                            Word);
      }))
    return;
  Obstacle = obstacleIn(All);
  // autoconf takes a warning for a failure of its probe.
  for (size_t I = 1; I < Words.size(); ++I)
    if (!Words[I].starts_with('-') && sys::path::stem(Words[I]) != "conftest" &&
        hasSourceExtension(Words[I]) && sys::fs::is_regular_file(Words[I]) &&
        !is_contained({"-o", "-include", "-imacros", "--pre-include", "-MT",
                       "-MQ", "-MF", "-Xclang"},
                      Words[I - 1]))
      Sources.push_back(I);

  std::string Output;
  for (size_t I = 0; I < All.size(); ++I) {
    auto ValueOf = [&](StringRef Name) {
      StringRef Word = All[I];
      if (!Word.consume_front(Name))
        return std::string();
      return Word.empty() && I + 1 < All.size() ? All[I + 1]
                                                : Word.ltrim('=').str();
    };
    for (StringRef Name :
         {"-MF", "--dependency-output", "-Wp,-MD,", "-Wp,-MMD,"})
      if (!ValueOf(Name).empty())
        DependencyFiles.push_back(
            StringRef(ValueOf(Name)).split(",-").first.str());
    for (StringRef Name : {"-o", "--output", "--output-file"})
      if (!ValueOf(Name).empty() && !All[I].starts_with("-opt") &&
          !ValueOf(Name).starts_with('-'))
        Output = ValueOf(Name);
  }
  SmallString<128> Beside(Output);
  sys::path::replace_extension(Beside, "d");
  DependencyFiles.emplace_back(Beside);
  for (size_t I : Sources)
    for (const std::string &Prefix :
         {std::string(), std::string("a-"), Output + "-"})
      DependencyFiles.push_back(
          (Prefix + sys::path::stem(Words[I]) + ".d").str());
}

static std::string escaped(StringRef Path) {
  std::string Result;
  for (char C : Path)
    Result += (C == ' ' || C == '#' ? "\\"
               : C == '$'           ? "$"
                                    : "") +
              std::string(1, C);
  return Result;
}

std::string withPathReplaced(StringRef Rules, StringRef Old, StringRef New) {
  std::string From = escaped(Old);
  return join(split(Rules, From), escaped(New));
}

std::string withFolderReplaced(StringRef Rules, StringRef Last, StringRef New) {
  std::string Result;
  for (size_t At = 0; (At = Rules.find(Last)) != StringRef::npos;
       Rules = Rules.drop_front(At + Last.size())) {
    StringRef Before = Rules.take_front(At);
    while (!Before.empty() &&
           (!isSpace(Before.back()) || Before.ends_with("\\ ")))
      Before = Before.drop_back();
    Result += Before.str() + escaped(New);
  }
  return Result + Rules.str();
}

} // namespace hone::launch
