#include "Compiler.h"

#include "Support.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace hone {
namespace {

/// Splits `aarch64-linux-gnu-g++-12` into `aarch64-linux-gnu` and `g++`.
std::pair<StringRef, StringRef> splitName(StringRef Program) {
  StringRef Name = sys::path::filename(Program);
  for (StringRef Suffix : {".exe", ".mpich", ".openmpi", "-posix", "-win32"})
    Name.consume_back(Suffix);
  Name = Name.rtrim("0123456789.-");
  if (!Name.contains('-'))
    return {"", Name};
  return Name.rsplit('-');
}

Compiler::Kind familyOf(StringRef Prefix, StringRef Tool) {
  if (Tool == "cl")
    return Compiler::MSVC;
  if (Tool == "nvcc")
    return Compiler::Nvcc;
  if (is_contained({"nvc", "nvc++", "pgcc", "pgc++"}, Tool))
    return Compiler::Nvc;
  StringRef Wrapped = Tool;
  Wrapped.consume_front("mpi");
  if (Prefix == "icx" ||
      is_contained({"icx", "icpx", "icc", "icpc", "dpcpp"}, Wrapped))
    return Compiler::Intel;
  if (Tool.contains("clang") || Prefix.contains("clang"))
    return Compiler::Clang;
  return Compiler::GCC;
}

std::string crossTarget(StringRef Prefix) {
  Triple Named(Triple::normalize(Prefix)), Host(sys::getDefaultTargetTriple());
  bool IsHost =
      Named.getArch() == Host.getArch() && Named.getOS() == Host.getOS();
  return IsHost || Named.getArch() == Triple::UnknownArch ? "" : Prefix.str();
}

bool isAssignment(StringRef Word) {
  auto IsNameCharacter = [](char C) { return isAlnum(C) || C == '_'; };
  return Word.drop_while(IsNameCharacter).starts_with('=');
}

/// Drops the options of `env` and `cmake -E env`.
ArrayRef<std::string> skipEnvOptions(ArrayRef<std::string> Rest) {
  while (Rest.size() > 1 && Rest.front().starts_with('-'))
    Rest = Rest.drop_front(Rest[0] == "-u" || Rest[0] == "--unset" ? 2 : 1);
  return Rest;
}

} // namespace

Compiler identifyCompiler(StringRef Program) {
  auto [Prefix, Tool] = splitName(Program);
  bool IsCXX = Tool.ends_with("++") || Tool.ends_with("cxx") ||
               Tool.ends_with("CC") || Tool.ends_with("icpc") ||
               Tool.ends_with("icpx") || Tool == "dpcpp";
  Compiler::Kind Family = familyOf(Prefix, Tool);
  return {Family, IsCXX, crossTarget(Prefix),
          Family != Compiler::GCC || IsCXX || Tool.ends_with("cc") ||
              Tool == "c"};
}

ArrayRef<std::string> skipLaunchers(ArrayRef<std::string> Arguments) {
  while (!Arguments.empty()) {
    StringRef Name = sys::path::filename(Arguments.front());
    if (Name == "env")
      Arguments = skipEnvOptions(Arguments.drop_front());
    else if (Name == "cmake" && Arguments.size() > 2 && Arguments[1] == "-E")
      Arguments = skipEnvOptions(Arguments.drop_front(3));
    else if (Name == "hone" && Arguments.size() > 1 && Arguments[1] == "launch")
      Arguments = skipEnvOptions(Arguments.drop_front(2));
    else if (isAssignment(Arguments.front()) || Name == "--" ||
             is_contained(
                 {"ccache", "sccache", "distcc", "icecc", "buildcache"}, Name))
      Arguments = Arguments.drop_front();
    // Such as `time gcc`, `scorep gcc` and `zig cc`.
    else if (Arguments.size() > 1 && !Name.starts_with('-') &&
             !identifyCompiler(Name).IsKnown &&
             !Arguments[1].starts_with('-') &&
             !sys::path::has_extension(Arguments[1]) &&
             identifyCompiler(Arguments[1]).IsKnown)
      return Arguments.drop_front();
    else
      break;
  }
  return Arguments;
}

static std::vector<std::string> foldersIn(const Twine &Folder) {
  std::vector<std::string> Found;
  std::error_code Code;
  for (sys::fs::directory_iterator Each(Folder, Code), End;
       Each != End && !Code; Each.increment(Code))
    Found.push_back(Each->path());
  return Found;
}

std::string findGccHeaders(StringRef Directory, StringRef Program,
                           StringRef Target) {
  Triple Wanted(Target.empty() ? sys::getDefaultTargetTriple() : Target.str());
  StringRef Version = sys::path::filename(Program).rsplit('-').second;
  auto Rank = [&](StringRef Folder) {
    StringRef Own = sys::path::filename(Folder);
    unsigned Major = 0;
    Own.split('.').first.getAsInteger(10, Major);
    return std::pair(Own.split('.').first == Version, Major);
  };
  std::string Best;
  for (const std::string &Prefix : installPrefixes(Directory, Program))
    for (StringRef Library : {"/lib/gcc", "/lib64/gcc", "/lib/gcc-cross"})
      for (const std::string &Machine : foldersIn(Prefix + Library))
        if (Triple(sys::path::filename(Machine)).getArch() == Wanted.getArch())
          for (const std::string &Each : foldersIn(Machine))
            if (sys::fs::exists(Each + "/include/stddef.h") &&
                (Best.empty() || Rank(Each) > Rank(Best)))
              Best = Each;
  return Best.empty() ? "" : Best + "/include";
}

std::vector<std::string> crossToolchainOptions(StringRef Directory,
                                               StringRef Program,
                                               StringRef Target) {
  std::vector<std::string> Options;
  for (const std::string &Prefix : installPrefixes(Directory, Program)) {
    std::string Own = resolvePath(Prefix, Target);
    if (!Options.empty() || !sys::fs::is_directory(Own))
      continue;
    for (StringRef Name : {"/libc", "/sysroot"})
      if (sys::fs::is_directory(Own + Name))
        Options.push_back(("--sysroot=" + Own + Name).str());
    append_values(Options, "--gcc-toolchain=" + Prefix, "-idirafter",
                  Own + "/include");
  }
  return Options;
}

std::optional<std::string> findMpiHeaders(StringRef Directory,
                                          StringRef Program) {
  if (!splitName(Program).second.starts_with("mpi"))
    return std::nullopt;
  // Debian installs `mpicc`, `mpicc.mpich` and `mpicc.openmpi` side by side.
  StringRef Flavour = sys::path::extension(Program).substr(1);
  std::string Debian =
      ("include/" + Triple(sys::getDefaultTargetTriple()).getArchName() +
       "-linux-gnu/" + (Flavour.empty() ? "mpi" : Flavour))
          .str();
  for (const std::string &Prefix : installPrefixes(Directory, Program))
    for (StringRef Name : {StringRef("include"), StringRef(Debian)})
      if (std::string Folder = resolvePath(Prefix, Name);
          sys::fs::exists(Folder + "/mpi.h"))
        return Folder;
  return std::nullopt;
}

} // namespace hone
