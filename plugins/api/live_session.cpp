#include "live_session.hpp"

#include "host/agent/progress.hpp"
#include "host/base/hash.hpp"
#include "host/base/json_text.hpp"
#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "host/plugin/host.hpp"
#include "host/services/compactor.hpp"

namespace foregone::api {
namespace {

constexpr std::size_t kIdLength = 10;
constexpr std::size_t kMostNotices = 8;
constexpr std::size_t kNoticeBytes = 2000;

std::string context_json(Agent& agent) try {
  auto* compactor = agent.host().find<Compactor>();
  if (compactor == nullptr || agent.model().empty()) return "";
  const auto use = compactor->use(agent);
  return JsonObjectText().integer("tokens", use.tokens).integer("window", use.window).finish();
} catch (const std::exception& error) {
  log::info("the use of the context is not known: {}", error.what());
  return "";
}

}  // namespace

void LiveSession::hold(Host& host, std::string model) {
  agent_ =
      std::make_unique<Agent>(host, AgentOptions{.resume = id_,
                                                 .model = std::move(model),
                                                 .observer = std::bind_front(&LiveSession::observe, this),
                                                 .approver = std::bind_front(&LiveSession::ask, this)});
  id_ = agent_->id();
  last_used_ = std::chrono::steady_clock::now();
}

void LiveSession::release() {
  agent_.reset();
  changes_.announce();
}

Task<> LiveSession::begin_turn(std::optional<std::string> prompt, Answerer answerer) {
  running_ = true;
  turn_ = random_id(kIdLength);
  result_ = std::make_shared<std::string>();
  notices_.clear();
  publish();
  return run_turn(std::move(prompt), answerer);
}

Task<> LiveSession::run_turn(std::optional<std::string> prompt, Answerer answerer) {
  TurnResult result{.end = TurnResult::End::interrupted, .error = "interrupted"};
  const Registration ended([&] {
    *result_ = result_json(id_, result);
    running_ = false;
    last_used_ = std::chrono::steady_clock::now();
    draft_ = {};
    publish();
  });
  result = co_await agent_->turn(std::move(prompt), answerer);
  context_ = context_json(*agent_);
}

Task<std::string> LiveSession::result() {
  const auto awaited = result_;
  while (awaited->empty()) co_await changes_.after(changes_.count());
  co_return *awaited;
}

Task<Approval> LiveSession::ask(ApprovalRequest request) {
  auto id = random_id(kIdLength);
  JsonObjectText out;
  out.text("id", id).text("call_id", request.run->call.id).text("tool", request.run->call.name);
  out.text("arguments", request.run->arguments).text("why", request.why).text("grant", request.grant);
  auto& question = question_.emplace(Question{std::move(id), out.finish()});
  const Registration settled([this] {
    question_.reset();
    publish();
  });
  publish();
  while (!question.answer) co_await changes_.after(changes_.count());
  if (request.grant.empty() && question.answer->choice == Approval::Choice::session)
    question.answer->choice = Approval::Choice::once;
  co_return *question.answer;
}

bool LiveSession::answer(std::string_view approval, Approval choice) {
  if (!question_ || question_->answer || question_->id != approval) return false;
  question_->answer = std::move(choice);
  changes_.announce();
  return true;
}

std::string_view LiveSession::activity() const {
  if (question_) return "waiting";
  return running_ ? "running" : "idle";
}

void LiveSession::observe(const Event& event) {
  const auto extend = [this](std::string& part, std::string_view piece) {
    if (draft_.id.empty()) draft_.id = random_id(kIdLength);
    part += valid_utf8(piece);
  };
  std::visit(Match{[&](const TextDelta& delta) { extend(draft_.text, delta.text); },
                   [&](const ReasoningDelta& delta) { extend(draft_.reasoning, delta.text); },
                   [&](const Retrying& retry) {
                     draft_ = {};
                     note(retry_notice(retry));
                   },
                   [&](const Notice& notice) { note(notice.text); },
                   [&](const Logged& /*logged*/) { draft_ = {}; }, [](const CallStarted& /*started*/) {}},
             event);
  changes_.announce();
}

void LiveSession::note(std::string_view text) {
  if (notices_.size() == kMostNotices) notices_.pop_front();
  notices_.push_back(one_line(text, kNoticeBytes));
  publish();
}

void LiveSession::publish() {
  JsonObjectText out;
  out.text("type", "state").text("activity", activity()).text("turn", turn_);
  out.raw("notices", json_text(json::array(notices_.begin(), notices_.end())));
  if (question_) out.raw("approval", question_->json);
  if (result_ && !result_->empty()) out.raw("result", *result_);
  if (!context_.empty()) out.raw("context", context_);
  state_ = out.finish();
  changes_.announce();
}

}  // namespace foregone::api
