// Bounds the accesses through one base.

#ifndef HONE_ANALYSES_MEMORY_BUFFERS_H
#define HONE_ANALYSES_MEMORY_BUFFERS_H

#include "hone/analyses/Region.h"
#include "memory/Bounds.h"

namespace hone {

using Accesses = llvm::ArrayRef<const Settled::Action *>;

class BufferFinder {
public:
  BufferFinder(Region &Whole, EntryValues &Entry, RangePool &Pool)
      : Whole(Whole), Code(Whole.Code), Entry(Entry), Pool(Pool),
        Branches(Code, Entry), Limits(Code, Entry, Branches, Pool) {}

  /// \p Made are all the accesses that may lie in \p Base.
  OrDecline<Buffer> find(int Base, Accesses Made);

private:
  const model::Access &accessOf(const Settled::Action *Step) const {
    return Code.Model.Accesses[Step->Number];
  }
  std::string nameOf(int Base, Accesses Made) const;
  Decline untraceable(int Base, Accesses Made) const;
  bool addRows(Buffer &Found);
  bool addCorners(Buffer &Found, Accesses Made);
  bool addCorners(Buffer &Found, const clang::CallExpr &Accessor,
                  const model::Anchor &Result);
  void addOffsets(Buffer &Found, Accesses Made);
  Polynomial bytesOf(const model::Address &At) const;
  std::optional<Polynomial> elementsOf(const Buffer &Found,
                                       const model::Access &Made);
  const Range *offsetsOf(Buffer &Found, Accesses Made,
                         llvm::ArrayRef<Polynomial> Offsets, bool AreElements);

  Region &Whole;
  Settled &Code;
  EntryValues &Entry;
  RangePool &Pool;
  FactFinder Branches;
  Bounds Limits;
};

} // namespace hone

#endif
