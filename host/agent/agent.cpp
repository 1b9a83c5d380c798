#include "host/agent/agent.hpp"

#include "host/agent/pipeline.hpp"
#include "host/agent/prefix_draft.hpp"
#include "host/agent/redirect.hpp"
#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/plugin/host.hpp"
#include "host/session/entry_json.hpp"

namespace foregone {
namespace {

constexpr std::string_view kOpening =
    "You are Foregone, a coding agent. Do the task with the tools, check your work, and answer briefly.";

void end_early(TurnResult& turn, TurnResult::End end, ExitCode code, std::string why) {
  turn.end = end;
  turn.exit_code = code;
  turn.error = std::move(why);
}

void record_failure(TurnResult& turn, const std::exception& error) {
  if (is_cancellation(error))
    return end_early(turn, TurnResult::End::interrupted, ExitCode::interrupted, "interrupted");
  turn.storage_failed = dynamic_cast<const StorageError*>(&error) != nullptr;
  const bool usage = dynamic_cast<const UsageError*>(&error) != nullptr;
  end_early(turn, TurnResult::End::failed, usage ? ExitCode::usage : ExitCode::failed,
            valid_utf8(error.what()));
}

bool has_unfinished_turn(const Conversation& conversation) {
  const auto messages = conversation.messages();
  return !messages.empty() && !std::holds_alternative<WireAssistant>(messages.back());
}

Task<> nothing(Agent& /*agent*/) {
  co_return;
}

}  // namespace

std::string result_json(std::string_view session, const TurnResult& result) {
  JsonObjectText out;
  out.text("type", "result").text("session", session).text("text", result.text);
  out.integer("model_requests", result.model_requests).integer("substitutions", result.substitutions);
  out.flag("zero_model", result.zero_model).raw("usage", usage_json(result.usage));
  if (!result.error.empty()) out.text("error", result.error);
  return out.finish();
}

Agent::Agent(Host& host, AgentOptions options) : host_(host), options_(std::move(options)) {
  host_.mount(Role::agent);
  if (options_.workspace.empty()) options_.workspace = host_.workspace();
  const bool given = !options_.model.empty();
  if (!given) options_.model = host_.models().default_model();
  // Having no model is no fault until one is needed, but a misspelt one is.
  if (!options_.model.empty()) set_model(options_.model);
  session_ = options_.resume.empty() ? host_.sessions().create(workspace(), options_.owner)
                                     : host_.sessions().open(options_.resume);
  // A front end passes the default model on unasked, so only another one shows that the user has chosen.
  const bool chosen = is_model_named(host_) || model() != host_.models().default_model();
  if (chosen || options_.resume.empty()) return;
  const auto& own = conversation().prefix().model;
  if (!given) options_.model = model_to_resume(host_, own);
  if (is_redirected(host_.home().database(), id()) && !has_base_url(host_, model())) {
    throw UsageError(
        "session {} ran with --base-url: give that again, with -m {}. With -m alone, the session is sent to "
        "the provider's usual address",
        id(), own);
  }
}

Agent::~Agent() = default;

Task<TurnResult> Agent::turn(std::optional<std::string> prompt, Answerer answerer) {
  turn_ = {};
  answerer_ = answerer;
  try {
    running_.spawn(run_steps(std::move(prompt)));
    if (!co_await running_.join()) throw_cancellation();
  } catch (const std::exception& error) {
    record_failure(turn_, error);
  }
  // A cancelled caller finds out at its next wait; the log is put in order first.
  const bool threw = co_await asio::this_coro::throw_if_cancelled();
  co_await asio::this_coro::throw_if_cancelled(false);
  try {
    co_await close_open_calls();
  } catch (const std::exception& error) {
    if (turn_.error.empty()) record_failure(turn_, error);
  }
  co_await asio::this_coro::throw_if_cancelled(threw);
  turn_.zero_model = turn_.end == TurnResult::End::answered && turn_.model_requests == 0;
  co_return turn_;
}

void Agent::cancel() {
  running_.cancel();
}

Task<> Agent::run_steps(std::optional<std::string> prompt) {
  co_await close_open_calls();
  if (!prompt && !has_unfinished_turn(conversation())) {
    throw UsageError("session {} has no unfinished turn: give a prompt", id());
  }
  co_await get_ready();
  refresh_prefix();
  append(prompt ? Entry(UserMessage{valid_utf8(*prompt)}) : Entry(Resumption{}));
  if (!model().empty()) set_redirected(host_.home().database(), id(), has_base_url(host_, model()));

  const auto limit = integer_at(host_.config().row("agent").values, "maxSteps").value_or(0);
  for (std::int64_t step = 0; step < limit; ++step) {
    refresh_prefix();
    auto reply = co_await ask(conversation());
    const bool answered = reply.calls.empty();
    const bool cut_short = reply.cut_short;
    const bool reused = reply.origin == AssistantMessage::kReuse;
    if (answered) turn_.text = reply.text;
    turn_.substitutions += reused ? 1 : 0;
    co_await act(std::move(reply));
    if (answered && cut_short)
      throw Error("the answer was cut off at the model's output limit: ask it to go on");
    if (answered) co_return;
    co_await yield_now();
  }
  end_early(turn_, TurnResult::End::step_limit, ExitCode::step_limit,
            fmt::format("stopped at the limit of {}: go on with --resume {}, or raise --max-steps",
                        counted(limit, "step"), id()));
}

Task<> Agent::get_ready() {
  return host_.events().run<TurnStart>(*this, nothing);
}

Task<> Agent::act(AssistantMessage message) {
  const auto& logged = std::get<AssistantMessage>(append(std::move(message)));
  for (const auto& call : logged.calls) co_await run_call(*this, logged, call);
}

Task<> Agent::close_open_calls() {
  for (const auto& call : conversation().open_calls()) {
    co_await abandon_call(*this, *conversation().last_assistant(), call);
  }
}

Task<AssistantMessage> Agent::ask(const Conversation& conversation) {
  ModelRequest request{*this, conversation, this};
  const Terminal<LlmStream> provider = [this](ModelRequest& last) -> Task<AssistantMessage> {
    auto reply = co_await host_.models().complete(last);
    ++turn_.model_requests;
    turn_.usage += reply.usage;
    co_return reply;
  };
  co_return co_await host_.events().run<LlmStream>(request, provider);
}

Task<AssistantMessage> Agent::ask_aside(std::string purpose, const Conversation& question) {
  auto reply = co_await ask(question);
  append(Aside{std::move(purpose), reply.usage});
  co_return reply;
}

Task<AssistantMessage> Agent::ask_aside(std::string purpose, std::string system, std::string question) {
  Conversation aside;
  aside.add(Prefix{.model = model(), .system = std::move(system)});
  aside.add(UserMessage{std::move(question)});
  co_return co_await ask_aside(std::move(purpose), aside);
}

void Agent::refresh_prefix() {
  const auto& frozen = conversation().prefix();
  if (tool_revision_ == host_.tools().revision() && frozen.model == model()) return;

  const auto folder = valid_utf8(workspace().string());
  PrefixDraft draft{*this, this};
  draft.sections.emplace_back(options_.instructions.empty() ? kOpening : options_.instructions);
  for (const auto& [name, registered] : host_.tools().all()) {
    if (tool(name)) draft.tools.push_back(registered->spec);
  }
  if (!draft.tools.empty()) draft.sections.front() += fmt::format(" The workspace is {}.", folder);
  host_.events().broadcast<PrefixDraft>(draft);
  // A system prompt that alone has changed does not count: the provider's cache is worth more.
  if (frozen.model != model() || frozen.workspace != folder || frozen.tools != draft.tools) {
    append(Prefix{model(), folder, valid_utf8(fmt::to_string(fmt::join(draft.sections, "\n\n"))),
                  std::move(draft.tools)});
  }
  tool_revision_ = host_.tools().revision();
}

void Agent::set_model(std::string model) {
  (void)host_.models().resolve(model);
  options_.model = std::move(model);
}

const std::string& Agent::id() const {
  return session_->id();
}

const Conversation& Agent::conversation() const {
  return session_->conversation();
}

const Entry& Agent::append(Entry entry) {
  const auto& logged = session_->append(std::move(entry));
  emit(Logged{&logged, conversation().entries().size() - 1});
  EntryLogged::Input input{*this, logged};
  host_.events().broadcast<EntryLogged>(input);
  return logged;
}

std::shared_ptr<const LiveTool> Agent::tool(std::string_view name) const {
  auto found = host_.tools().find(name);
  return found && (!options_.offers || options_.offers(*found)) ? found : nullptr;
}

std::shared_ptr<const LiveTool> Agent::shell_tool() const {
  for (const auto& [name, registered] : host_.tools().all()) {
    if (registered->is_shell) return tool(name);
  }
  return nullptr;
}

void Agent::emit(const Event& event) {
  if (options_.observer) options_.observer(event);
}

}  // namespace foregone
