#include "hone/rewriters/Plan.h"

#include "llvm/ADT/STLExtras.h"

namespace hone {

std::string applyEdits(llvm::StringRef Text, std::vector<Edit> Edits) {
  llvm::stable_sort(Edits, [](const Edit &A, const Edit &B) {
    return std::pair(A.Offset, A.Length > 0) <
           std::pair(B.Offset, B.Length > 0);
  });
  std::string Result;
  size_t Done = 0;
  for (const Edit &Each : Edits) {
    Result += Text.slice(Done, Each.Offset);
    Result += Each.Text;
    Done = Each.Offset + Each.Length;
  }
  return Result + Text.substr(Done).str();
}

std::string Block::text() const {
  std::string Text;
  for (const Piece &Each : Pieces) {
    auto [Before, After] = llvm::StringRef(Each.Generated).split(CloneHere);
    Text += (Before + Each.Copied + After + "\n").str();
  }
  return Text;
}

} // namespace hone
