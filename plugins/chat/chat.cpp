#include "chat.hpp"

#include <array>

#include "host/base/text.hpp"
#include "host/plugin/host.hpp"
#include "host/services/compactor.hpp"
#include "reports.hpp"

namespace foregone::chat {
namespace {

/// `/usr/bin/cc crashes` is a prompt, and `/modle` a mistyped command.
bool looks_like_command(std::string_view word) {
  return word.starts_with('/') &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-?", 1) == std::string::npos;
}

}  // namespace

std::span<const Chat::SlashCommand> Chat::commands() {
  static constexpr std::array<SlashCommand, 9> kAll{{
      {"/model", "[PROVIDER/NAME]", "show or change the model", &Chat::choose_model},
      {"/model-answer", "[PROMPT]", "put the last prompt, or this one, to the model", &Chat::ask_model},
      {"/new", "", "start a new session", &Chat::start_anew},
      {"/resume", "[ID|last]", "list this workspace's sessions, or go on with one", &Chat::resume},
      {"/compact", "[WHAT TO KEEP]", "summarise the conversation to free context", &Chat::compact},
      {"/status", "", "show the session, its context and its cost", &Chat::status},
      {"/help", "", "show this list", &Chat::help},
      {"/exit", "", "leave", &Chat::leave},
      {"/quit", "", "", &Chat::leave},
  }};
  return kAll;
}

std::vector<std::string> Chat::command_names() {
  std::vector<std::string> names;
  for (const auto& command : commands()) names.emplace_back(command.name);
  return names;
}

Chat::Chat(Host& host, std::string resume, Surface surface) : host_(host), surface_(std::move(surface)) {
  open(std::move(resume), "");
}

void Chat::open(std::string resume, std::string model) {
  agent_ = std::make_unique<Agent>(host_, AgentOptions{.resume = std::move(resume),
                                                       .model = std::move(model),
                                                       .observer = surface_.observer,
                                                       .approver = surface_.approver});
  surface_.session_opened(*agent_);
}

Task<> Chat::handle(std::string line) {
  const auto text = trim(without_bom(line));
  if (text.empty()) co_return;
  const auto word = ascii_lower(text.substr(0, text.find_first_of(" \t\n")));
  if (!looks_like_command(word)) co_return co_await ask(std::string(text), Answerer::anyone);
  const auto all = commands();
  const auto command = std::ranges::find(all, word, &SlashCommand::name);
  if (command == all.end()) throw UsageError("there is no command {}: see /help", word);
  std::string argument(trim(text.substr(word.size())));
  if (command->argument.empty() && !argument.empty()) throw UsageError("{} takes nothing after it", word);
  co_await (this->*command->run)(std::move(argument));
}

Task<> Chat::ask(std::string prompt, Answerer answerer) {
  const auto result = co_await agent_->turn(std::move(prompt), answerer);
  surface_.turn_ended(*agent_, result);
}

Task<> Chat::choose_model(std::string model) {
  if (!model.empty()) agent_->set_model(std::move(model));
  const auto advice = model_advice(*agent_);
  surface_.say(advice.empty() ? fmt::format("The model is {}.", agent_->model()) : advice);
  co_return;
}

Task<> Chat::ask_model(std::string prompt) {
  const auto* last = agent_->conversation().last_user();
  if (prompt.empty() && last == nullptr)
    throw UsageError("nothing has been asked yet: write /model-answer PROMPT");
  if (prompt.empty()) prompt = last->text;
  co_await ask(std::move(prompt), Answerer::model);
}

Task<> Chat::start_anew(std::string /*unused*/) {
  open("", agent_->model());
  surface_.say("This is a new session.");
  co_return;
}

Task<> Chat::resume(std::string name) {
  if (name.empty()) co_return surface_.say(session_list(*agent_));
  const auto session = host_.sessions().resolve(name, host_.workspace());
  if (session.id == agent_->id()) throw UsageError("you are in session {} already", session.id);
  if (session.workspace != valid_utf8(host_.workspace().string())) {
    throw UsageError("that session belongs to {}: run `foregone chat --resume {}`", session.workspace,
                     session.id);
  }
  open(session.id, agent_->model());
}

Task<> Chat::compact(std::string focus) {
  auto& compactor = host_.get<Compactor>();
  const bool done = co_await compactor.compact(*agent_, std::move(focus));
  surface_.say(done ? "The conversation is summarised." : "There is nothing to summarise yet.");
}

Task<> Chat::status(std::string /*unused*/) {
  surface_.say(co_await status_report(*agent_));
}

Task<> Chat::help(std::string /*unused*/) {
  std::string text;
  for (const auto& command : commands()) {
    if (!command.help.empty())
      text += fmt::format("{:26}{}\n", fmt::format("{} {}", command.name, command.argument), command.help);
  }
  surface_.say(text +
               "\nEnter sends, Alt-Enter starts a new line, Up and Ctrl-R find earlier prompts.\n"
               "Esc or Ctrl-C stops a turn, Ctrl-C clears the line, Ctrl-D leaves.");
  co_return;
}

Task<> Chat::leave(std::string /*unused*/) {
  ended_ = true;
  co_return;
}

}  // namespace foregone::chat
