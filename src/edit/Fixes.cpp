#include "edit/Fixes.h"

#include "edit/UnifiedDiff.h"
#include "project/Paths.h"

#include "clang/Tooling/ReplacementsYaml.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace hone {

Expected<std::vector<Edit>> editsOf(const FileChange &Change) {
  StringRef Before = *Change.Before, After = *Change.After;
  size_t Mark =
      Before.starts_with("\xEF\xBB\xBF") && After.starts_with("\xEF\xBB\xBF")
          ? 3
          : 0;
  std::vector<Edit> Edits = lineEdits(Before.substr(Mark), After.substr(Mark));
  for (Edit &Each : Edits) {
    Each.Offset += Mark;
    if (!json::isUTF8(Each.Text))
      return createStringError("the new lines of '" + shownPath(Change.Path) +
                               "' are not UTF-8; use 'hone rewrite -i'");
  }
  return Edits;
}

Expected<std::string> replacementsYaml(ArrayRef<FileChange> Changes) {
  clang::tooling::TranslationUnitReplacements All;
  for (const FileChange &Change : Changes) {
    Expected<std::vector<Edit>> Edits = editsOf(Change);
    if (!Edits)
      return Edits.takeError();
    for (const Edit &Each : *Edits)
      All.Replacements.emplace_back(Change.Path, Each.Offset, Each.Length,
                                    Each.Text);
  }
  std::string Text;
  raw_string_ostream OS(Text);
  yaml::Output Out(OS);
  Out << All;
  return Text;
}

} // namespace hone
