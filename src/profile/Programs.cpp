#include "profile/Programs.h"

#include "project/Paths.h"

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hone {

const Programs::Symbols &Programs::symbolsOf(StringRef Program) {
  auto [Entry, IsNew] = Known.try_emplace(Program);
  Symbols &All = Entry->second;
  sys::fs::file_status Status;
  if (!IsNew || sys::fs::status(Program, Status) ||
      !sys::fs::is_regular_file(Status))
    return All;
  auto Opened =
      expectedToOptional(object::ObjectFile::createObjectFile(Program));
  const auto *File =
      Opened ? dyn_cast<object::ELFObjectFileBase>(Opened->getBinary())
             : nullptr;
  if (!File || !File->hasDebugInfo())
    return All;
  if (Status.getLastModificationTime() > Profiled) {
    Warnings.push_back(
        "'" + shownPath(Program) +
        "' is newer than the profile, so its lines are not used");
    return All;
  }
  for (const object::ELFSymbolRef &Each : File->symbols()) {
    std::optional<StringRef> Name = expectedToOptional(Each.getName());
    std::optional<uint64_t> Start = expectedToOptional(Each.getAddress());
    if (Name && Start && Each.getELFType() == ELF::STT_FUNC)
      All.insert({plainNameOf(*Name), {*Start, Each.getSize()}});
  }
  return All;
}

std::vector<Profile::Frame> Programs::framesAt(const Address &At,
                                               bool IsReturn) {
  constexpr uint64_t PageSize = 4096;
  std::vector<Profile::Frame> Frames;
  for (auto [Start, Size] : make_second_range(
           make_range(symbolsOf(At.Program).equal_range(At.Function)))) {
    // Loading keeps the place within a page, which tells namesakes apart.
    if (At.Offset > Size || (Start + At.Offset - At.Mapped) % PageSize != 0)
      continue;
    DIInliningInfo Found =
        expectedToOptional(
            Symbolizer.symbolizeInlinedCode(
                At.Program, {Start + At.Offset - IsReturn,
                             object::SectionedAddress::UndefSection}))
            .value_or(DIInliningInfo());
    for (unsigned I = 0; I < Found.getNumberOfFrames(); ++I) {
      const DILineInfo &Each = Found.getFrame(I);
      bool IsInlined = I + 1 < Found.getNumberOfFrames();
      Frames.push_back(
          {IsInlined ? plainNameOf(Each.FunctionName) : At.Function,
           Each.FileName, Each.Line, IsInlined});
      // A lambda or an OpenMP region starts within the function of its name.
      if (StringRef Name = Each.FunctionName;
          !Name.contains("omp_") && !Name.contains("{lambda") &&
          !Name.contains("$_") && !Name.starts_with("operator()") &&
          plainNameOf(Name) == Frames.back().Function)
        Frames.back().StartLine = Each.StartLine;
    }
    break;
  }
  return Frames;
}

} // namespace hone
