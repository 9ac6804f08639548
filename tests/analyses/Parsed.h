#ifndef HONE_TESTS_ANALYSES_PARSED_H
#define HONE_TESTS_ANALYSES_PARSED_H

#include "hone/analyses/Unit.h"

#include <catch2/catch.hpp>

/// Calls \p Use with the unit of \p Code, which is C unless \p Flags differ.
inline void withUnit(llvm::StringRef Code, llvm::ArrayRef<std::string> Flags,
                     llvm::function_ref<void(hone::Unit &)> Use) {
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Files->addFile("/project/a.c", 0, llvm::MemoryBuffer::getMemBufferCopy(Code));
  hone::ClangCommand Command{
      "/project", "/project/a.c", hone::Language::C, {"-xc"}};
  llvm::append_range(Command.Arguments, Flags);
  for (const hone::Message &Error :
       parseUnit(Command, hone::Side::Host, Files, Use))
    FAIL(Error.Text);
}

#endif
