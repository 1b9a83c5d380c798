#include "crew.hpp"

#include "host/agent/progress.hpp"
#include "host/agent/redirect.hpp"
#include "host/base/text.hpp"
#include "host/plugin/host.hpp"

namespace foregone::tasks {
namespace {

struct Witness {
  Journal* journal;
  std::string_view role;
  std::optional<std::int64_t> index;

  void operator()(const Logged& logged) const {
    if (const auto cost = cost_of(*logged.entry)) journal->log(Spent{std::string(role), *cost, index});
  }
  void operator()(const CallStarted& call) const {
    if (index) journal->log(SubtaskStep{*index, std::string(call.description), !call.message->from_model()});
  }
  void operator()(const Retrying& retry) const { (*this)(Notice{retry_notice(retry)}); }
  void operator()(const Notice& notice) const { journal->log(Remark{valid_utf8(notice.text)}); }
  void operator()(const auto& /*delta*/) const {}
};

}  // namespace

std::string model_of(Host& host, const State& state) {
  return state.keeps_model ? state.model : model_to_resume(host, state.model);
}

AgentOptions Crew::options_for(std::string_view role, std::optional<std::int64_t> index) const {
  std::string model(text_at(config, role));
  if (model.empty()) model = model_of(host, state());
  return {.owner = state().id,
          .model = std::move(model),
          .workspace = journal.folder(),
          .observer =
              [witness = Witness{&journal, role, index}](const Event& event) { std::visit(witness, event); },
          .offers = [](const Tool& /*tool*/) { return false; }};
}

void throw_if_fatal(const TurnResult& turn) {
  if (turn.end == TurnResult::End::interrupted) throw_cancellation();
  if (turn.storage_failed) throw Error("{}", turn.error);
  if (turn.exit_code == ExitCode::usage) throw UsageError("{}", turn.error);
}

}  // namespace foregone::tasks
