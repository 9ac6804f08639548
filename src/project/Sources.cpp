#include "project/Sources.h"

#include "project/Unsaved.h"

#include "llvm/Support/MemoryBuffer.h"

namespace hone {

const SourceFile &Sources::operator[](const std::string &Path) {
  auto [Known, IsNew] = Files.try_emplace(Path);
  SourceFile &File = Known->second;
  if (!IsNew)
    return File;
  if (const std::string *Unsaved = unsavedTextOf(Path))
    File.Text = *Unsaved;
  else if (auto Buffer = llvm::MemoryBuffer::getFileAsStream(Path))
    File.Text = (*Buffer)->getBuffer();
  else
    File.ReadError = Buffer.getError().message();
  if (File.Text)
    File.Marked = readMarks(*File.Text);
  return File;
}

Position Sources::positionOf(const Place &Where) {
  if (Where.File.empty() || !(*this)[Where.File].Text)
    return {Where.File};
  return {Where.File, (*this)[Where.File].Marked.fileOffsetOf(Where.Offset)};
}

bool Sources::checkUsable(const std::string &Path, Problems &Errors) {
  const SourceFile &File = (*this)[Path];
  if (!File.Text)
    Errors.insert({{Path}, "cannot read it: " + File.ReadError});
  for (const auto &[Offset, Text] : File.Marked.Errors)
    Errors.insert({{Path, Offset}, Text});
  return File.isUsable();
}

} // namespace hone
