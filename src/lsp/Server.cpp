#include "lsp/Server.h"

#include "cli/Commands.h"
#include "hone/rewriters/Helpers.h"
#include "project/Paths.h"
#include "project/Unsaved.h"
#include "workers/Archive.h"

#include "llvm/Support/Path.h"

#include <poll.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace hone::lsp {
namespace {

/// Longer than the gap between fast keystrokes.
constexpr Clock::duration Debounce = 120ms;

enum ErrorCode {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  NotInitialised = -32002,
  Cancelled = -32800,
  ContentModified = -32801,
  RequestFailed = -32803
};

const JSON &fieldOf(const JSON &Root, ArrayRef<const char *> Keys) {
  static const JSON Null;
  const JSON *At = &Root;
  for (const char *Key : Keys)
    At = At->contains(Key) ? &At->at(Key) : &Null;
  return *At;
}

/// Converting any number directly could overflow.
int64_t integerOf(const JSON &Number) {
  return int64_t(std::clamp<double>(Number, INT_MIN, UINT_MAX));
}

bool isCommand(const JSON &Message) {
  return Message.at("method") == "workspace/executeCommand";
}

} // namespace

void Server::send(JSON Message) {
  Message["jsonrpc"] = "2.0";
  Out << framed(Message.dump(-1, ' ', false, JSON::error_handler_t::replace));
  Out.flush();
}

void Server::refuse(const JSON &ID, int Code, const Twine &Text) {
  send({{"id", ID}, {"error", {{"code", Code}, {"message", Text.str()}}}});
}

void Server::receive(StringRef Bytes) {
  Messages.append(Bytes);
  while (!ExitStatus) {
    Expected<std::optional<std::string>> Text = Messages.next();
    if (!Text) {
      ExitStatus = fail(Text.takeError());
      return;
    }
    if (!*Text)
      return;
    JSON Message = JSON::parse(**Text, nullptr, /*allow_exceptions=*/false);
    if (!Message.is_object() || fieldOf(Message, {"id"}).is_structured()) {
      refuse(nullptr, Message.is_discarded() ? ParseError : InvalidRequest,
             "this is no JSON-RPC message");
      continue;
    }
    try {
      handle(Message);
    } catch (const JSON::exception &Flaw) {
      if (Message.contains("id"))
        refuse(Message["id"], InvalidParams, Flaw.what());
    }
  }
}

void Server::handle(JSON &Message) {
  if (!Message.contains("method"))
    return; // The client's answer to an edit.
  auto Method = Message["method"].get<std::string>();
  const JSON &Parameters = fieldOf(Message, {"params"});
  if (Method == "exit") {
    ExitStatus = IsShutDown ? 0 : 1;
  } else if (!Message.contains("id")) {
    if (IsInitialised && !IsShutDown)
      notice(Method, Parameters);
  } else if (const JSON &ID = Message["id"]; IsShutDown) {
    refuse(ID, InvalidRequest, "the server has shut down");
  } else if (Method == "initialize") {
    send({{"id", ID}, {"result", initialise(Parameters)}});
  } else if (!IsInitialised) {
    refuse(ID, NotInitialised, "'initialize' must come first");
  } else if (Method == "shutdown") {
    IsShutDown = true;
    refuseWaiting(Cancelled, "the server shuts down",
                  [](auto &) { return true; });
    Tasks.clear();
    Documents.clear();
    send({{"id", ID}, {"result", nullptr}});
  } else if (isCommand(Message) || Method == "textDocument/hover" ||
             Method == "textDocument/codeAction") {
    std::string URI = isCommand(Message)
                          ? Parameters.at("arguments").at(0)
                          : Parameters.at("textDocument").at("uri");
    Requests.push_back({std::move(Message), URI});
  } else {
    refuse(ID, MethodNotFound, "hone does not serve '" + Method + "'");
  }
}

JSON Server::initialise(const JSON &Parameters) {
  IsInitialised = true;
  const JSON &Client = fieldOf(Parameters, {"capabilities"});
  TakesVersions = fieldOf(Client, {"workspace", "workspaceEdit",
                                   "documentChanges"}) == true;
  TakesEdits = fieldOf(Client, {"workspace", "applyEdit"}) == true;
  TakesLiterals = fieldOf(Client, {"textDocument", "codeAction",
                                   "codeActionLiteralSupport"})
                      .is_object();
  for (const JSON &Each : fieldOf(Client, {"general", "positionEncodings"}))
    Counted = Each == "utf-8" ? TextIndex::Bytes : Counted;
  return {
      {"serverInfo", {{"name", "hone"}, {"version", HONE_VERSION}}},
      {"capabilities",
       {{"positionEncoding", Counted == TextIndex::Bytes ? "utf-8" : "utf-16"},
        {"textDocumentSync",
         {{"openClose", true}, {"change", 1}, {"save", true}}},
        {"hoverProvider", true},
        {"codeActionProvider", TakesEdits || TakesLiterals},
        {"executeCommandProvider",
         {{"commands", JSON::array({ApplyCommand})}}}}}};
}

void Server::notice(StringRef Method, const JSON &Parameters) {
  if (Method == "$/cancelRequest")
    return refuseWaiting(Cancelled, "cancelled", [&](const Request &Each) {
      return Each.Message.at("id") == Parameters.at("id");
    });
  // The database or the configuration may be what changed.
  if (Method == "textDocument/didSave" ||
      Method.starts_with("workspace/didChange")) {
    for (Document &Each : make_second_range(Documents))
      invalidate(Each, Debounce);
    return;
  }
  const JSON &Item = Parameters.at("textDocument");
  std::string URI = Item.at("uri");
  if (std::string Path = pathOf(URI);
      Method == "textDocument/didOpen" && !Path.empty()) {
    Path = resolvedPath(Path);
    Documents[URI] = {URI, Path, Item.at("text"), Counted,
                      integerOf(Item.at("version"))};
    return touch(Path, 0ms);
  }
  if (!Documents.contains(URI))
    return;
  Document &Doc = Documents[URI];
  if (Method == "textDocument/didChange") {
    touch(Doc.Path, Debounce);
    for (const JSON &Each : Parameters.at("contentChanges"))
      Doc.change(Each);
    Doc.Version = integerOf(Item.at("version"));
  } else if (Method == "textDocument/didClose") {
    touch(Doc.Path, Debounce);
    Documents.erase(URI);
    send({{"method", "textDocument/publishDiagnostics"},
          {"params", {{"uri", URI}, {"diagnostics", JSON::array()}}}});
  }
}

void Server::refuseWaiting(int Code, StringRef Text,
                           function_ref<bool(const Request &)> Applies) {
  Requests.remove_if([&](const Request &Each) {
    if (!Applies(Each))
      return false;
    refuse(Each.Message.at("id"), Code, Text);
    if (isCommand(Each.Message))
      Tasks.remove_if(
          [](const Task &Own) { return Own.Kind == Task::Applying; });
    return true;
  });
}

void Server::invalidate(Document &Doc, Clock::duration Delay) {
  Doc.Stamp = ++Counter;
  Doc.Reviewed.reset();
  Doc.Loops.reset();
  Doc.Due = Clock::now() + Delay;
  Tasks.remove_if([&](const Task &Each) { return Each.URI == Doc.URI; });
}

void Server::touch(const std::string &Path, Clock::duration Delay) {
  // An action may edit any file.
  refuseWaiting(
      ContentModified, "the text has changed", [&](const Request &Each) {
        return isCommand(Each.Message) || (Documents.contains(Each.URI) &&
                                           Documents[Each.URI].Path == Path);
      });
  for (Document &Each : make_second_range(Documents))
    if (Each.Path == Path)
      invalidate(Each, Delay);
    else if (!Each.Reviewed || Each.Reviewed->IsPartial ||
             Each.Reviewed->Inputs.contains(Path))
      invalidate(Each, Delay + 1ms);
}

template <typename T>
void Server::start(Task::TaskKind Kind, const Document &Doc,
                   function_ref<T(const Reviewer &)> Work,
                   std::function<void(Expected<T>)> Done) {
  auto InJob = [&] {
    for (const Document &Each : make_second_range(Documents))
      if (sys::fs::UniqueID File; !sys::fs::getUniqueID(Each.Path, File))
        unsavedTexts()[File] = Each.saved();
    return serialise(Work({Arguments, Doc.Path}));
  };
  Tasks.emplace_back(
      Kind, Doc.URI,
      [Done = std::move(Done)](Expected<std::string> Bytes) {
        Done(deserialise<T>(std::move(Bytes)));
      },
      InJob);
}

bool Server::isRunning(Task::TaskKind Kind, StringRef URI) const {
  return any_of(Tasks, [&](const Task &Each) {
    return Each.Kind == Kind && (URI.empty() || Each.URI == URI);
  });
}

void Server::startReview(Document &Doc) {
  Doc.Due.reset();
  start<Review>(
      Task::Reviewing, Doc,
      [&](const Reviewer &About) {
        return About.review(/*IsWide=*/Doc.Reviewed.has_value());
      },
      [this, &Doc](Expected<Review> Result) {
        Doc.Reviewed = Result ? std::move(*Result)
                              : Review{.Failure = toString(Result.takeError())};
        Doc.Stamp = ++Counter;
        if (Doc.Reviewed->IsPartial)
          Doc.Due = Clock::now() + Debounce;
        send({{"method", "textDocument/publishDiagnostics"},
              {"params", Doc.diagnostics()}});
        if (const std::string &Why = Doc.Reviewed->Failure;
            !Why.empty() && Shown.insert(Why).second)
          send({{"method", "window/showMessage"},
                {"params", {{"type", 2}, {"message", "hone: " + Why}}}});
      });
}

/// Edits carry the version that they were made for, and the client tests it.
Expected<JSON> Server::workspaceEditFor(const Edits &Made) {
  if (!Made.Failure.empty())
    return createStringError(Made.Failure);
  JSON Versioned = JSON::array(), Plain;
  for (const FileChange &Change : Made.Changes) {
    auto Open = find_if(
        Documents, [&](auto &Each) { return Each.second.Path == Change.Path; });
    bool IsOpen = Open != Documents.end();
    if (!Change.After || !Change.Before ||
        (TakesEdits && isClosedHelpers(Change)))
      continue;
    if (!IsOpen && Sources()[Change.Path].Text != Change.Before)
      return createStringError("'" + Change.Path + "' has changed");
    Expected<FileChange> Shown = IsOpen ? Open->second.decoded(Change) : Change;
    Expected<JSON> Own = Shown ? textEdits(*Shown, Counted) : Shown.takeError();
    if (!Own)
      return Own.takeError();
    std::string URI =
        IsOpen ? Open->first : "file://" + uriEscaped(Change.Path);
    Plain[URI] = *Own;
    Versioned.push_back(
        {{"textDocument",
          {{"uri", URI},
           {"version", IsOpen ? JSON(Open->second.Version) : JSON()}}},
         {"edits", *Own}});
  }
  if (Versioned.empty())
    return JSON();
  return TakesVersions ? JSON{{"documentChanges", Versioned}}
                       : JSON{{"changes", Plain}};
}

bool Server::isClosedHelpers(const FileChange &Change) const {
  return sys::path::filename(Change.Path) == HelpersFileName &&
         none_of(Documents,
                 [&](auto &Each) { return Each.second.Path == Change.Path; });
}

Error Server::apply(StringRef Title, const Edits &Made) {
  Expected<JSON> Edit = workspaceEditFor(Made);
  if (!Edit)
    return Edit.takeError();
  // The helpers' header must be on disk whichever buffers are saved, or undone.
  std::vector<FileChange> Helpers;
  copy_if(Made.Changes, std::back_inserter(Helpers),
          [&](const FileChange &Each) {
            return Each.After && isClosedHelpers(Each);
          });
  if (Error Failed = applyChanges(Helpers))
    return Failed;
  if (!Edit->is_null())
    send({{"id", ++Counter},
          {"method", "workspace/applyEdit"},
          {"params", {{"label", Title}, {"edit", *Edit}}}});
  return Error::success();
}

void Server::offerEdits(const Request &Waiting, Document &Doc) {
  std::vector<Action> Offered;
  // Threads would take the whole database for each loop that the cursor meets.
  for (size_t Number : Doc.actionsFor(Waiting.Message.at("params")))
    if (Doc.Reviewed->Actions[Number].Kind != Action::Share)
      Offered.push_back(Doc.Reviewed->Actions[Number]);
  start<std::vector<Edits>>(
      Task::Applying, Doc,
      [&](const Reviewer &About) {
        std::vector<Edits> All;
        All.reserve(Offered.size());
        for (const Action &Each : Offered)
          All.push_back(About.perform(Each, /*MayCreateFiles=*/false));
        return All;
      },
      [this, Offered,
       ID = Waiting.Message.at("id")](Expected<std::vector<Edits>> Made) {
        JSON All = JSON::array();
        std::vector<Edits> Found =
            expectedToOptional(std::move(Made)).value_or(std::vector<Edits>());
        for (auto [Each, Own] : zip(Offered, Found))
          if (std::optional<JSON> Edit =
                  expectedToOptional(workspaceEditFor(Own));
              Edit && !Edit->is_null())
            All.push_back({{"title", Each.Title},
                           {"kind", kindOf(Each)},
                           {"edit", *Edit}});
        if (Requests.remove_if([&](const Request &Each) {
              return Each.Message.at("id") == ID;
            }))
          send({{"id", ID}, {"result", All}});
      });
}

bool Server::advance(const Request &Waiting) {
  const JSON &ID = Waiting.Message.at("id"),
             &Parameters = Waiting.Message.at("params");
  auto Reply = [&](JSON Result) {
    send({{"id", ID}, {"result", std::move(Result)}});
    return true;
  };
  if (!Documents.contains(Waiting.URI))
    return Reply(nullptr);
  Document &Doc = Documents[Waiting.URI];
  if (isCommand(Waiting.Message)) {
    if (isRunning(Task::Applying))
      return false;
    size_t Number = integerOf(Parameters.at("arguments").at(2));
    if (!Doc.Reviewed || Parameters.at("arguments").at(1) != Doc.Stamp ||
        Number >= Doc.Reviewed->Actions.size()) {
      refuse(ID, ContentModified,
             "the text has changed since this action was offered");
      return true;
    }
    const Action &Chosen = Doc.Reviewed->Actions[Number];
    start<Edits>(
        Task::Applying, Doc,
        [&](const Reviewer &About) {
          return About.perform(Chosen, /*MayCreateFiles=*/true);
        },
        [this, &Doc, &Waiting, Title = Chosen.Title](Expected<Edits> Made) {
          if (Error Failed = Made ? apply(Title, *Made) : Made.takeError())
            refuse(Waiting.Message.at("id"), RequestFailed,
                   toString(std::move(Failed)));
          else
            send({{"id", Waiting.Message.at("id")}, {"result", nullptr}});
          Requests.remove_if(
              [&](const Request &Each) { return &Each == &Waiting; });
          invalidate(Doc, Debounce);
        });
    return false;
  }
  bool IsHover = Waiting.Message.at("method") == "textDocument/hover";
  if (IsHover && !Doc.Loops && !isRunning(Task::Hovering, Doc.URI))
    start<std::vector<Tip>>(
        Task::Hovering, Doc,
        [](const Reviewer &About) { return About.loops(); },
        [&Doc](Expected<std::vector<Tip>> Tips) {
          Doc.Loops =
              expectedToOptional(std::move(Tips)).value_or(std::vector<Tip>());
        });
  if (!Doc.Reviewed || (IsHover ? !Doc.Loops : Doc.Reviewed->IsPartial))
    return false;
  if (IsHover)
    return Reply(Doc.hover(Parameters));
  if (TakesLiterals && !TakesEdits) {
    if (!isRunning(Task::Applying))
      offerEdits(Waiting, Doc);
    return false;
  }
  JSON All = JSON::array();
  for (size_t Number : Doc.actionsFor(Parameters))
    if (const Action &Each = Doc.Reviewed->Actions[Number]; TakesEdits)
      All.push_back(TakesLiterals ? JSON{{"title", Each.Title},
                                         {"kind", kindOf(Each)},
                                         {"command", Doc.commandFor(Number)}}
                                  : Doc.commandFor(Number));
  return Reply(All);
}

int Server::schedule() {
  Requests.remove_if([&](const Request &Each) {
    try {
      return advance(Each);
    } catch (const JSON::exception &Flaw) {
      refuse(Each.Message.at("id"), InvalidParams, Flaw.what());
      return true;
    }
  });
  // One quick and one wide review at a time, so that typing waits for neither
  // a whole project nor every open file.
  std::optional<Clock::duration> Wait;
  for (bool IsWide : {false, true}) {
    Document *Next = nullptr;
    bool IsBusy = false;
    for (Document &Each : make_second_range(Documents))
      if (Each.Reviewed.has_value() == IsWide) {
        IsBusy |= isRunning(Task::Reviewing, Each.URI);
        Next = Each.Due && (!Next || Each.Due < Next->Due) ? &Each : Next;
      }
    if (!Next || IsBusy)
      continue;
    if (Clock::duration Left = *Next->Due - Clock::now(); Left > 0ms)
      Wait = std::min(Left, Wait.value_or(Left));
    else
      startReview(*Next);
  }
  return Wait ? std::chrono::ceil<std::chrono::milliseconds>(*Wait).count()
              : -1;
}

int Server::run(int Input) {
  while (!ExitStatus) {
    int Wait = schedule();
    std::vector<pollfd> Watched{{Input, POLLIN, 0}};
    for (const Task &Each : Tasks)
      Watched.push_back({Each.Work.descriptor(), POLLIN, 0});
    if (poll(Watched.data(), Watched.size(), Wait) <= 0)
      continue;
    // Input comes first, since it may outdate a result.
    if (Watched.front().revents) {
      std::array<char, 1 << 16> Buffer;
      ssize_t Size = read(Input, Buffer.data(), Buffer.size());
      if (Size <= 0)
        return IsShutDown ? 0 : 1;
      receive({Buffer.data(), size_t(Size)});
      continue;
    }
    auto Ready = std::next(Tasks.begin(),
                           find_if(Watched, std::mem_fn(&pollfd::revents)) -
                               Watched.begin() - 1);
    Expected<std::string> Bytes = Ready->Work.result();
    auto Done = std::move(Ready->Done);
    Tasks.erase(Ready);
    Done(std::move(Bytes));
  }
  return *ExitStatus;
}

} // namespace hone::lsp

int hone::runLsp(ArrayRef<std::string> Arguments) {
  return lsp::Server(Arguments, outs()).run(STDIN_FILENO);
}
