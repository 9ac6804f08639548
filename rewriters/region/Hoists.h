// Reads the sizes and pointers of a loop once, in front of it.
//
//   for (int k = 1; k < q->used; k++) q->ticket[k - 1] = q->ticket[k];
//
// becomes
//
//   const __typeof__(q->used) q_used = q->used;
//   const __typeof__(q->ticket) q_ticket = q->ticket;
//   for (int k = 1; k < q_used; k++) q_ticket[k - 1] = q_ticket[k];

#ifndef HONE_REWRITERS_REGION_HOISTS_H
#define HONE_REWRITERS_REGION_HOISTS_H

#include "text/FileText.h"

namespace hone::reuse {

struct Hoist {
  EntryValue Value;
  std::string Stem;
  std::vector<Extent> Uses;
  std::vector<int> Loads; ///< The steady ones that it stands for.
  /// The innermost loops in which a compiler would have to repeat them.
  std::set<int> SavedIn;
};

/// Leaves alone the text that \p Taken edit.
std::vector<Hoist> findHoists(const Unit &U, Body &Code, const FileText &Text,
                              llvm::ArrayRef<Edit> Taken);

/// Adds the edits for \p All, and returns their declarations.
std::string placeHoists(Unit &U, llvm::ArrayRef<Hoist> All,
                        std::vector<Edit> &Edits);

} // namespace hone::reuse

#endif
