#include "fast_path.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "built_in.hpp"
#include "host/agent/agent.hpp"
#include "host/base/log.hpp"
#include "host/base/text.hpp"
#include "learned/checks.hpp"
#include "learned/document.hpp"
#include "learned/lesson.hpp"
#include "learned/lua_box.hpp"

namespace foregone::fast_path {
namespace {

constexpr std::int64_t kRecentSessions = 200;
constexpr std::size_t kMostTriggered = 4;

Detection detection_by(const Detector& detector, std::string value) {
  auto answer = detector.tier == Detector::Tier::promoted
                    ? value
                    : fmt::format("{}\n(From the candidate detector {}: {})", value, detector.name,
                                  detector.description);
  return {detector.name, std::move(value), std::move(answer)};
}

/// Lua's integers wrap silently, and nearly always to a number of this size; its floats round.
bool looks_overflowed(std::string_view value) {
  constexpr std::int64_t kSuspect = 10'000'000'000'000'000;
  std::int64_t whole = 0;
  const auto [end, error] = std::from_chars(value.begin(), value.end(), whole);
  if (error != std::errc()) return value == "inf" || value == "-inf" || value == "nan" || value == "-nan";
  if (end == value.end()) return whole >= kSuspect || whole <= -kSuspect;
  return value.contains("e+") && value.find_first_not_of("-+.0123456789e") == value.npos;
}

/// A prompt that has no shape stands for itself.
std::set<std::string> shapes_answered_by(const Detector& detector) {
  std::set<std::string> shapes;
  for (const auto& test : detector.tests) {
    if (test.value) shapes.insert(shape_of(test.prompt).value_or(test.prompt));
  }
  return shapes;
}

}  // namespace

Task<AssistantMessage> FastPath::answer(ModelRequest& request, Next<LlmStream> next) {
  const bool bypassed = request.is_aside() || (request.agent != nullptr && request.agent->wants_model());
  const auto opening = bypassed ? std::nullopt : opening_of(request.conversation);
  if (!opening) co_return co_await next();

  auto found = match_built_in(opening->prompt, std::time(nullptr), opening->follows_model);
  // Under other instructions, such as a Planner's, a plain reply need not be the prompt's answer.
  const bool may_learn = !found && request.agent != nullptr && learning_ != Learning::off &&
                         request.agent->options().instructions.empty();
  const auto shape = may_learn ? shape_of(opening->prompt) : std::nullopt;
  try {
    if (!found) found = co_await detect(request, *opening, shape);
  } catch (const std::exception& error) {
    if (is_cancellation(error)) throw;
    log::info("the fast path stands aside: {}", error.what());
  }
  if (found) {
    request.emit(TextDelta{found->answer});
    co_return AssistantMessage{.text = std::move(found->answer),
                               .origin = std::string(AssistantMessage::kZeroModel),
                               .mark = std::move(found->detector)};
  }

  auto reply = co_await next();
  try {
    if (shape && !reply.calls.empty()) shapes_.note_tool_use(*shape);
    if (shape && reply.calls.empty())
      shapes_.note_plain_answer(*shape, request.dialogue.id(), opening->prompt);
  } catch (const Error& error) {
    log::info("the fast path cannot note a prompt: {}", error.what());
  }
  co_return reply;
}

Task<std::optional<Detection>> FastPath::detect(ModelRequest& request, Opening opening,
                                                std::optional<std::string> shape) {
  std::string prompt(opening.prompt);
  if (auto triggered = store_.triggered(prompt); !triggered.empty())
    co_return co_await ask_learned(std::move(triggered), std::move(prompt), &request.dialogue);
  if (!shape) co_return std::nullopt;

  auto earlier = shapes_.example(*shape);
  if ((!earlier && learning_ == Learning::on_repeat) || shapes_.tried(*shape)) co_return std::nullopt;
  // What a built-in left alone because of its context needs no detector.
  if (opening.follows_model && match_built_in(prompt, std::time(nullptr))) co_return std::nullopt;
  if (earlier) {
    // What was typed in another project is not for this one's provider, nor for its detector files.
    const auto session = host_.sessions().find(earlier->session);
    if (!session || session->workspace != request.agent->workspace() || earlier->prompt == prompt)
      earlier.reset();
  }
  auto learnt = co_await learn_from(*request.agent, std::move(prompt), std::move(earlier));
  if (learnt) co_return std::move(*learnt);
  log::info("no detector was learned: {}", learnt.error());
  co_return std::nullopt;
}

Task<std::optional<Detection>> FastPath::ask_learned(std::vector<StoredDetector> triggered,
                                                     std::string prompt, Dialogue* live) {
  if (triggered.size() > kMostTriggered) co_return std::nullopt;
  const StoredDetector* answerer = nullptr;
  std::string value;
  const std::vector prompts{prompt};
  for (const auto& detector : triggered) {
    const auto values = co_await run_lua(detector.source, prompts);
    if (!values && live != nullptr) {
      store_.set_aside(detector, values.error());
      live->emit(Notice{fmt::format("the detector {} is set aside: {}", detector.name, values.error())});
    }
    if (!values || !values->front()) continue;
    if (looks_overflowed(*values->front()) || (answerer != nullptr && value != *values->front()))
      co_return std::nullopt;
    if (answerer == nullptr) answerer = &detector;
    value = *values->front();
  }
  if (answerer == nullptr) co_return std::nullopt;
  if (live != nullptr) store_.count_hit(*answerer);
  co_return detection_by(*answerer, std::move(value));
}

std::vector<std::string> FastPath::recent_prompts(const Agent& agent, const Detector& detector) {
  auto prompts = shapes_.examples();
  for (const auto& session : host_.sessions().list("", kRecentSessions)) {
    if (!session.title.ends_with("…")) prompts.push_back(session.title);
  }
  for (const auto& entry : agent.conversation().entries()) {
    if (const auto* user = std::get_if<UserMessage>(&entry)) prompts.emplace_back(trim(user->text));
  }
  // Those of the detector's own kind are its to answer.
  const auto own = shapes_answered_by(detector);
  std::erase_if(prompts, [&](const auto& prompt) { return own.contains(shape_of(prompt).value_or(prompt)); });
  return prompts;
}

Task<Result<Detection>> FastPath::learn_from(Agent& agent, std::string prompt,
                                             std::optional<Example> earlier) {
  std::vector examples{prompt};
  std::vector sessions{std::string(agent.id())};
  if (earlier) {
    examples.insert(examples.begin(), earlier->prompt);
    sessions.push_back(earlier->session);
  }
  const auto shape = shape_of(prompt);
  // A first request that throws is no refusal: the shape keeps its try.
  auto draft = co_await draft_detector(agent, std::move(examples));
  if (shape) shapes_.mark_tried(*shape);
  if (!draft) co_return std::unexpected(draft.error());
  const auto checked = co_await check(*draft, recent_prompts(agent, *draft));
  if (!checked) co_return std::unexpected(checked.error());

  const auto saved = store_.add(std::move(*draft), sessions);
  store_.count_hit(saved);
  agent.emit(Notice{fmt::format("learned the detector {0}: see `foregone detectors show {0}`", saved.name)});
  co_return detection_by(saved, *std::ranges::find(saved.tests, prompt, &DetectorTest::prompt)->value);
}

Task<std::optional<Detection>> FastPath::try_prompt(std::string prompt) {
  const auto text = trim(prompt);
  if (auto found = match_built_in(text, std::time(nullptr))) co_return found;
  auto triggered = store_.triggered(text);
  if (triggered.empty()) co_return std::nullopt;
  co_return co_await ask_learned(std::move(triggered), std::string(text), nullptr);
}

Task<Result<Detection>> FastPath::learn(Agent& agent, std::string prompt) {
  prompt = std::string(trim(prompt));
  if (prompt.size() > kLongestLearnedPrompt)
    throw UsageError("the prompt is over {} bytes, too long for a detector: shorten it",
                     kLongestLearnedPrompt);
  if (const auto known = co_await try_prompt(prompt))
    co_return failure("{} answers it already", known->detector);
  co_return co_await learn_from(agent, std::move(prompt), std::nullopt);
}

std::vector<Detector> FastPath::list() {
  std::vector<Detector> all;
  for (const auto name : built_in_names()) all.push_back({std::string(name), Detector::Tier::built_in});
  for (auto& detector : store_.list()) all.push_back(std::move(static_cast<Detector&>(detector)));
  return all;
}

std::optional<Detector> FastPath::find(std::string_view name) {
  if (auto detector = store_.find(name)) return std::move(static_cast<Detector&>(*detector));
  if (std::ranges::count(built_in_names(), name) == 0) return std::nullopt;
  return Detector{std::string(name), Detector::Tier::built_in};
}

StoredDetector FastPath::learned(std::string_view name) {
  if (auto detector = store_.find(name)) return std::move(*detector);
  if (find(name))
    throw UsageError("{} is built in: only a learned detector can be tested, deleted or promoted", name);
  throw UsageError("there is no detector named \"{}\": see `foregone detectors list`", one_line(name, 60));
}

Task<Result<void>> FastPath::test(std::string name) {
  const auto detector = learned(name);
  // It is untrusted or unreadable.
  if (detector.source.empty() && !detector.set_aside.empty()) co_return std::unexpected(detector.set_aside);
  auto checked = co_await check(detector, std::vector<std::string>());
  store_.set_aside(detector, checked ? "" : checked.error());
  co_return checked;
}

void FastPath::erase(std::string_view name) {
  const auto detector = learned(name);
  store_.erase(detector);
  // Or the next prompt of its kind would bring it back.
  for (const auto& shape : shapes_answered_by(detector)) shapes_.mark_tried(shape);
}

void FastPath::erase_session(Host& host, std::string_view session) {
  Shapes shapes(host.home());
  shapes.erase_session(session);
  for (const auto& detector : Store(host.home(), host.workspace()).erase_session(session)) {
    for (const auto& shape : shapes_answered_by(detector)) shapes.unmark_tried(shape);
  }
}

Task<std::string> FastPath::promote(std::string name) {
  const auto detector = learned(name);
  if (detector.tier != Detector::Tier::candidate) throw UsageError("{} is promoted already", name);
  if (!detector.set_aside.empty())
    throw Error("{0} is set aside ({1}): `foregone detectors test {0}` restores it", name,
                detector.set_aside);
  if (const auto checked = co_await test(name); !checked)
    throw Error("{} fails its checks: {}", name, checked.error());
  co_return store_.promote(detector).string();
}

std::string FastPath::json(const Detector& detector) const {
  return info_json(detector);
}

}  // namespace foregone::fast_path
