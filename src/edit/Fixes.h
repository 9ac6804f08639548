// Changes in the forms that other tools apply.

#ifndef HONE_SRC_EDIT_FIXES_H
#define HONE_SRC_EDIT_FIXES_H

#include "edit/FileWriter.h"
#include "hone/rewriters/Plan.h"

namespace hone {

/// The edits of a file that stays. They leave a byte order mark alone, and are
/// an error unless they are UTF-8, which JSON and YAML need.
llvm::Expected<std::vector<Edit>> editsOf(const FileChange &Change);

/// For clang-apply-replacements.
llvm::Expected<std::string>
replacementsYaml(llvm::ArrayRef<FileChange> Changes);

} // namespace hone

#endif
