// What each command does. All return the exit status.

#ifndef HONE_SRC_COMMANDS_H
#define HONE_SRC_COMMANDS_H

#include "Options.h"
#include "Sources.h"

namespace hone {

enum ExitStatus { ExitDone = 0, ExitFindings = 1, ExitError = 2 };

/// Serves `check` too, which differs only in its last step.
ExitStatus runRewrite(const Options &Given);
ExitStatus runRevert(const Options &Given);
ExitStatus runAnalyze(const Options &Given);
ExitStatus runFlags(const Options &Given);
ExitStatus runExplain(const Options &Given);

/// Ends a run with `--shard`, whose results are in the cache.
ExitStatus finishShard(const Options &Given, const Problems &Errors,
                       Sources &Files);

ExitStatus fail(llvm::Error Cause);

} // namespace hone

#endif
