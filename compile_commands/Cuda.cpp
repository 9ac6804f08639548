#include "Cuda.h"

#include "Support.h"
#include "hone/compile_commands/Translate.h"

#include "clang/Basic/OffloadArch.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;
using clang::OffloadArch;

namespace hone {
namespace {

/// Clang accepts a toolkit only with both folders.
bool isToolkit(const std::string &Folder) {
  return sys::fs::is_directory(Folder + "/bin") &&
         sys::fs::exists(Folder + "/include/cuda_runtime.h");
}

std::optional<OffloadArch> parseArchitecture(StringRef Name) {
  if (!Name.consume_front("sm_") && !Name.consume_front("compute_") &&
      !Name.consume_front("lto_"))
    return std::nullopt;
  // A variant that Clang lacks, such as sm_100f, has its base's __CUDA_ARCH__.
  for (StringRef Number : {Name, Name.rtrim("af")})
    if (OffloadArch Arch = clang::StringToOffloadArch(("sm_" + Number).str());
        clang::IsNVIDIAOffloadArch(Arch))
      return Arch;
  return std::nullopt;
}

OffloadArch chooseArchitecture(const ArgList &Options) {
  Words Names = Options.getAllArgValues(OPT_offload_arch_EQ);
  if (Names.empty())
    return OffloadArch::SM_75; // The default of CUDA 13.
  std::optional<OffloadArch> Highest;
  for (const std::string &Name : Names)
    Highest = std::max(Highest, parseArchitecture(Name));
  // Code for `native`, `all` or a GPU newer than Clang may use recent features.
  return Highest.value_or(OffloadArch::SM_90);
}

} // namespace

Words toolkitCandidates(const ArgList &Options, StringRef Directory,
                        StringRef Nvcc) {
  Words Candidates;
  if (const Arg *Path = Options.getLastArg(OPT_cuda_path_EQ))
    Candidates.push_back(resolvePath(Directory, Path->getValue()));
  append_range(Candidates, installPrefixes(Directory, Nvcc));
  append_range(Candidates, installPrefixes(".", "nvcc"));
  for (StringRef Variable : {"CUDA_PATH", "CUDA_HOME"})
    if (auto Value = sys::Process::GetEnv(Variable); Value && !Value->empty())
      Candidates.push_back(resolvePath(".", *Value));
  Candidates.emplace_back("/usr/local/cuda");
  return Candidates;
}

std::optional<std::string> findToolkit(const Words &Candidates) {
  // conda keeps the headers only below `targets`.
  for (const std::string &Folder : Candidates)
    for (const char *Below :
         {"", "/targets/x86_64-linux", "/targets/sbsa-linux"})
      if (isToolkit(Folder + Below))
        return Folder + Below;
  return std::nullopt;
}

Words toolkitHeaders(StringRef Toolkit) {
  Words Folders;
  for (StringRef Name : {"include", "include/cccl"})
    if (std::string Folder = resolvePath(Toolkit, Name);
        sys::fs::is_directory(Folder))
      Folders.push_back(std::move(Folder));
  return Folders;
}

Words cudaOptions(const ArgList &Options,
                  const std::optional<std::string> &Toolkit) {
  Words Result = {
      Toolkit ? "--cuda-path=" + *Toolkit : NoToolkit.str(),
      std::string("--cuda-gpu-arch=") +
          clang::OffloadArchToString(chooseArchitecture(Options)),
      "-nocudalib",
      // The toolkit at hand need not be the one that the build uses.
      "--no-cuda-version-check",
      // Under -nocudalib the device pass is not told the toolkit's version, and
      // looks for launch functions that CUDA 10 removed.
      "-Xclang", "-target-sdk-version=12.0"};
  if (!Toolkit)
    Result.emplace_back("--cuda-feature=+ptx88"); // For the `_sync` built-ins.
  if (Options.hasFlag(OPT_fgpu_rdc, OPT_fno_gpu_rdc, false))
    Result.emplace_back("-fgpu-rdc");
  if (Options.getLastArgValue(OPT_fgpu_default_stream_EQ) == "per-thread")
    Result.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  return Result;
}

} // namespace hone
