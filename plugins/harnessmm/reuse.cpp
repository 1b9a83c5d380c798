#include "reuse.hpp"

#include "engine/wording.hpp"
#include "host/base/log.hpp"
#include "host/model/call_id.hpp"
#include "host/services/reuse_proxy.hpp"

namespace foregone::harnessmm {
namespace {

/// For a write that is made up for later: the next one derives the same events, and appends the same lines.
void if_possible(const std::function<void()>& write) {
  try {
    write();
  } catch (const Error& error) {
    log::info("the record of reuse is behind: {}", error.what());
  }
}

}  // namespace

Catalogue tools_of(const Dialogue& dialogue) {
  return {[&dialogue](std::string_view name) { return dialogue.tool(name); }, dialogue.shell_tool()};
}

void Reuse::teach(PrefixDraft& draft) const {
  if (!policy_.teaches) return;
  bool has_work = false;
  for (auto& tool : draft.tools) {
    if (tool.name.starts_with("harnessmm_")) continue;
    has_work = true;
    if (policy_.taught == Form::then) tool.parameters = with_then(tool.parameters);
  }
  if (has_work) draft.sections.push_back(instruction(policy_.taught, draft.dialogue.shell_tool() != nullptr));
}

std::optional<AssistantMessage> Reuse::answer(ModelRequest& request) {
  auto& dialogue = request.dialogue;
  const auto tools = tools_of(dialogue);
  auto standing =
      request.is_aside() ? std::nullopt : decide(dialogue.conversation().entries(), tools, policy_.limits);
  const auto count = [this, &dialogue, is_step = !request.is_aside()](std::optional<std::int64_t> digest) {
    if_possible([&] { ledger_.count_request(dialogue.id(), is_step, digest); });
  };
  if (auto* relayed = dynamic_cast<RelayedDialogue*>(&dialogue)) {
    // The proxy reports the standing and adds the note itself. Only a substitution waits for the record.
    relayed->postpone(std::bind_front(count, relayed->request_digest()));
    if (!standing || standing->decision.kind != Decision::Kind::substitute) return std::nullopt;
    relayed->catch_up();
  } else {
    // What a crash left unrecorded belongs to the step before this one.
    if (standing) record(dialogue, *standing, tools);
    count(std::nullopt);
  }
  if (!standing) return std::nullopt;

  if (auto& decision = standing->decision; decision.kind == Decision::Kind::substitute) {
    try {
      return substitute(dialogue, *standing, tools);
    } catch (const Error& error) {
      const auto notice = fmt::format("the model is asked, since reuse cannot be recorded: {}", error.what());
      dialogue.emit(Notice{notice});
      decision.kind = Decision::Kind::defer;
      decision.obstacle = {reason::kAuditUnwritable, "the audit log cannot be written"};
      record(dialogue, *standing, tools);
    }
  }
  if (auto note = closing_note(*standing, tools)) dialogue.append(std::move(*note));
  return std::nullopt;
}

AssistantMessage Reuse::substitute(Dialogue& dialogue, const Standing& standing, const Catalogue& tools) {
  // No step is taken while the record of the one before is missing, in the database or in the file.
  ledger_.record(dialogue.id(), standing, tools, std::nullopt);
  ledger_.flush();
  auto message = substitution(standing, tools, new_call_id());
  ledger_.record_substitution(dialogue.id(), standing, tools, message);
  if_possible([&] { ledger_.flush(); });
  return message;
}

void Reuse::observe(Dialogue& dialogue, const std::optional<Witness>& witness) {
  const auto tools = tools_of(dialogue);
  if (const auto standing = decide(dialogue.conversation().entries(), tools, policy_.limits)) {
    record(dialogue, *standing, tools, witness);
  }
}

void Reuse::record(Dialogue& dialogue, const Standing& standing, const Catalogue& tools,
                   const std::optional<Witness>& witness) {
  if_possible([&] {
    ledger_.record(dialogue.id(), standing, tools, witness);
    ledger_.flush();
  });
}

}  // namespace foregone::harnessmm
