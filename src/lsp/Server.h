// The language server. It has one thread and parses nothing itself: jobs do, so
// that an edit can end them at once.

#ifndef HONE_SRC_LSP_SERVER_H
#define HONE_SRC_LSP_SERVER_H

#include "lsp/Document.h"
#include "lsp/Transport.h"
#include "workers/Job.h"

#include <list>

namespace hone::lsp {

class Server {
public:
  Server(llvm::ArrayRef<std::string> Arguments, llvm::raw_ostream &Out)
      : Arguments(Arguments), Out(Out) {}

  /// Handles the messages that \p Bytes complete. It starts no job.
  void receive(llvm::StringRef Bytes);
  /// Serves \p Input until the client leaves. Returns the exit status.
  int run(int Input);

private:
  /// One that may need a job.
  struct Request {
    JSON Message;
    std::string URI;
  };
  struct Task {
    enum TaskKind { Reviewing, Hovering, Applying } Kind;
    std::string URI;
    std::function<void(llvm::Expected<std::string>)> Done;
    Job Work;

    Task(TaskKind Kind, std::string URI, decltype(Done) Done,
         llvm::function_ref<std::string()> Work)
        : Kind(Kind), URI(std::move(URI)), Done(std::move(Done)), Work(Work) {}
  };

  void send(JSON Message);
  void refuse(const JSON &ID, int Code, const llvm::Twine &Text);
  void handle(JSON &Message);
  JSON initialise(const JSON &Parameters);
  void notice(llvm::StringRef Method, const JSON &Parameters);
  void refuseWaiting(int Code, llvm::StringRef Text,
                     llvm::function_ref<bool(const Request &)> Applies);
  /// Drops what is known of \p Doc, and asks for a review after \p Delay.
  void invalidate(Document &Doc, Clock::duration Delay);
  void touch(const std::string &Path, Clock::duration Delay);

  template <typename T>
  void start(Task::TaskKind Kind, const Document &Doc,
             llvm::function_ref<T(const Reviewer &)> Work,
             std::function<void(llvm::Expected<T>)> Done);
  bool isRunning(Task::TaskKind Kind, llvm::StringRef URI = "") const;
  void startReview(Document &Doc);
  /// Answers \p Waiting, or starts what that takes. Returns whether it
  /// answered.
  bool advance(const Request &Waiting);
  bool isClosedHelpers(const FileChange &Change) const;
  /// As a WorkspaceEdit, or null if \p Made changes no text.
  llvm::Expected<JSON> workspaceEditFor(const Edits &Made);
  /// For a client that takes no edits from the server, but only in actions.
  void offerEdits(const Request &Waiting, Document &Doc);
  llvm::Error apply(llvm::StringRef Title, const Edits &Made);
  /// Returns the milliseconds until there is more to start, or -1.
  int schedule();

  llvm::ArrayRef<std::string> Arguments;
  llvm::raw_ostream &Out;
  Inbox Messages;
  std::map<std::string, Document> Documents;
  std::list<Request> Requests;
  std::list<Task> Tasks;
  std::set<std::string> Shown; ///< Failures that the user has been told of.
  TextIndex::Unit Counted = TextIndex::UTF16;
  uint64_t Counter = 0;
  bool IsInitialised = false, IsShutDown = false;
  /// The client's capabilities.
  bool TakesVersions = false, TakesEdits = false, TakesLiterals = false;
  std::optional<int> ExitStatus;
};

} // namespace hone::lsp

#endif
