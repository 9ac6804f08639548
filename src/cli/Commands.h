// What each command does. All return the exit status.

#ifndef HONE_SRC_CLI_COMMANDS_H
#define HONE_SRC_CLI_COMMANDS_H

#include "cli/Options.h"
#include "project/Sources.h"

namespace hone {

enum ExitStatus { ExitDone = 0, ExitFindings = 1, ExitError = 2 };

/// Serves `check` too, which differs only in its last step.
ExitStatus runRewrite(const Options &Given);
ExitStatus runRevert(const Options &Given);
ExitStatus runAnalyze(const Options &Given);
ExitStatus runVerify(const Options &Given);
/// These two look for the configuration of each file, so they get the command
/// line. The launcher returns the compiler's status.
int runLaunch(llvm::ArrayRef<std::string> Arguments, const Options &Given);
int runLsp(llvm::ArrayRef<std::string> Arguments);
ExitStatus runFlags(const Options &Given);
ExitStatus runExplain(const Options &Given);

/// Ends a run with `--shard`, whose results are in the cache.
ExitStatus finishShard(const Options &Given, const Problems &Errors,
                       Sources &Files);

ExitStatus fail(llvm::Error Cause);

} // namespace hone

#endif
