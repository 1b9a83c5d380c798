#include "gateway.hpp"

#include "concealment.hpp"
#include "host/http/server/fence.hpp"
#include "host/model/chat_encoding.hpp"
#include "host/services/detectors.hpp"
#include "host/services/reuse_status.hpp"

namespace foregone::gateway {
namespace {

constexpr std::size_t kMostToolsetBytes = std::size_t{4} << 20U;
constexpr std::size_t kMostChainBytes = std::size_t{32} << 20U;
/// How much of a history is read before other requests get a turn.
constexpr std::size_t kSliceBytes = std::size_t{128} << 10U;

Endpoint chat_endpoint(const Models& models) {
  const auto& model = models.default_model();
  const auto slash = model.find('/');
  if (slash == std::string::npos || slash + 1 == model.size()) {
    throw UsageError("the gateway needs a model: pass -m provider/model, such as -m deepseek/deepseek-flash");
  }
  const auto speaks_chat = [](const Endpoint& one) { return one.wire == Wire::chat || one.name == "openai"; };
  const auto* endpoint = models.endpoint(model);
  if (endpoint == nullptr || !speaks_chat(*endpoint)) {
    std::vector<std::string_view> names;
    for (const auto& other : models.endpoints()) {
      if (speaks_chat(other)) names.push_back(other.name);
    }
    throw UsageError("the gateway cannot serve {}: choose a provider that speaks Chat Completions, one of {}",
                     model, fmt::join(names, ", "));
  }
  or_throw<UsageError>(endpoint->check_key());
  return *endpoint;
}

const json::object& row_of(const Host& host) {
  return host.config().row("gateway").values;
}

}  // namespace

Gateway::Gateway(Host& host)
    : host_(host),
      endpoint_(chat_endpoint(host.models())),
      model_(host.models().default_model().substr(endpoint_.name.size() + 1)),
      needs_reasoning_(ChatDialect::of(endpoint_.name, model_).needs_reasoning),
      fast_beside_instructions_(flag_at(row_of(host), "fastPathBesideInstructions")),
      clients_(known_clients(array_at(row_of(host), "clients"))),
      sealer_(host_token(host.home())),
      reuse_(host.find<ReuseProxy>()),
      toolsets_(kMostToolsetBytes),
      chains_(kMostChainBytes) {
  apart_.add(Prefix{.model = host.models().default_model()});
  host.find<Detectors>();
  host.mount_libraries();
}

Task<> Gateway::complete(Exchange& exchange) {
  Turn turn;
  co_await prepare(turn, std::move(exchange.request().body));
  // A request that is cut short is recorded too.
  const Registration record(turn.errand.on_answer);
  ModelRequest request{*turn.dialogue, turn.is_aside ? apart_ : turn.dialogue->conversation()};
  const Terminal<LlmStream> provider =
      std::bind_front(&Gateway::ask_provider, this, std::ref(turn), std::ref(exchange));
  auto message = co_await host_.events().run<LlmStream>(request, provider);
  if (!turn.relayed) co_await exchange.reply(answer_with(turn, std::move(message)));
}

Task<> Gateway::prepare(Turn& turn, std::string body) {
  const ChatRequest request(body);
  const auto tools = toolset(request.raw("tools"));
  turn.occasion = {request.session(), static_cast<std::int64_t>(std::hash<std::string>()(body)), tools};
  turn.place = place_after(request.messages.back());
  turn.form = {model_, request.streams(), request.object("stream_options").raw("include_usage") == "true"};

  const bool may_hold_bank = reuse_ != nullptr && request.is_ordinary() && !tools->live.empty();
  History history(request.messages, turn.occasion,
                  {sealer_, chains_, reuse_, needs_reasoning_, may_hold_bank});
  while (history.advance(kSliceBytes)) co_await yield_now();
  const bool teaches = may_hold_bank && !tools->instruction.empty();
  turn.errand = {request.upstream_body(endpoint_, model_, history.upstream, teaches ? tools.get() : nullptr),
                 request.streams()};
  if (may_hold_bank) turn.errand.disguise = std::bind_front(&Gateway::disguise, this, std::cref(turn));

  open_dialogue(turn, request, history, may_hold_bank);
  turn.errand.on_answer = std::bind_front(&Stretch::catch_up, turn.dialogue.get());
}

/// Gives listeners what they may answer from: the open chain, or a prompt.
void Gateway::open_dialogue(Turn& turn, const ChatRequest& request, History& history,
                            bool may_hold_bank) const {
  const bool is_open = request.is_ordinary() && request.leaves_choice();
  turn.is_aside = !(is_open && may_hold_bank);
  if (history.open_chain && may_hold_bank) {
    turn.dialogue = std::move(history.open_chain);
    turn.bank = history.open_bank;
    if (!is_open) turn.dialogue->append(UserMessage{});
    turn.dialogue->postpone(std::bind_front(&ReuseProxy::report, reuse_, std::ref(*turn.dialogue)));
    return;
  }
  turn.dialogue = std::make_unique<Stretch>(turn.occasion);
  turn.dialogue->append(apart_.prefix());
  // A known client's instructions are those of an agent, as the host's own are.
  const bool wants_answer =
      turn.occasion.tools->client != nullptr || fast_beside_instructions_ || !request.has_instructions();
  if (!is_open || !wants_answer) return;
  for (auto& entry : request.turn_opening()) {
    turn.dialogue->append(std::move(entry));
    turn.is_aside = false;
  }
}

/// A client sends the same tools with each request, and their schemas are compiled once.
std::shared_ptr<const Toolset> Gateway::toolset(std::string_view source) {
  if (auto known = toolsets_.find(source)) return known;
  auto tools = Toolset::of(source, clients_, host_.events());
  toolsets_.keep(source, tools, source.size());
  return tools;
}

bool Gateway::disguise(const Turn& turn, AssistantMessage& message) const {
  turn.dialogue->catch_up();
  const auto bank = name_bank(turn.occasion.session);
  Stretch chain(turn.occasion);
  chain.append_root(message, bank);
  const auto payload = conceal(message, bank, chain, *reuse_);
  if (!payload) return false;
  reuse_->report(chain);
  message.text += sealer_.seal(message, turn.place, *payload);
  return true;
}

Task<AssistantMessage> Gateway::ask_provider(Turn& turn, Exchange& exchange, ModelRequest& /*request*/) {
  if (std::exchange(turn.relayed, true))
    throw Error("a listener asked the provider twice for one client's request");
  ++metrics_.answers["model"];
  ++metrics_.in_flight;
  Relayed outcome;
  const Registration count([&] {
    --metrics_.in_flight;
    ++(outcome.status == 0 ? metrics_.abandoned : metrics_.upstream[outcome.status]);
  });
  outcome = co_await relay(endpoint_, std::move(turn.errand), exchange);
  co_return std::move(outcome.written);
}

ServerReply Gateway::answer_with(Turn& turn, AssistantMessage message) {
  ++metrics_.answers[message.origin];
  turn.dialogue->catch_up();
  if (message.origin != AssistantMessage::kReuse) return own_reply(message, turn.form);
  if (!message.calls.empty()) {
    JsonObjectText payload;
    payload.text("bank", turn.bank).text("step", message.mark);
    payload.text("root", message.calls.front().parent).text("heading", message.calls.front().heading);
    message.text += sealer_.seal(message, turn.place, payload.finish());
  } else {
    turn.dialogue->append(message);
    reuse_->report(*turn.dialogue);
  }
  return own_reply(message, turn.form);
}

Task<> Gateway::list_models(Exchange& exchange) const {
  JsonObjectText model;
  model.text("id", model_).text("object", "model").integer("created", 0).text("owned_by", endpoint_.name);
  return exchange.reply({.body = fmt::format(R"({{"object":"list","data":[{}]}})", model.finish())});
}

Task<> Gateway::show_metrics(Exchange& exchange) {
  return exchange.reply({.type = "text/plain; version=0.0.4; charset=utf-8",
                         .body = metrics_.text(host_.get<ReuseStatus>().counters(""))});
}

}  // namespace foregone::gateway
