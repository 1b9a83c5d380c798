#include "gateway.hpp"

#include "chat_request.hpp"
#include "concealment.hpp"
#include "host/http/fence.hpp"
#include "host/model/chat_encoding.hpp"
#include "host/services/detectors.hpp"
#include "host/services/reuse_status.hpp"

namespace foregone::gateway {
namespace {

constexpr std::size_t kMostToolsetBytes = std::size_t{4} << 20U;
constexpr std::size_t kMostChainBytes = std::size_t{32} << 20U;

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
  host.find<Detectors>();
}

Task<> Gateway::complete(Exchange& exchange) {
  Turn turn;
  prepare(turn, std::move(exchange.request().body));
  const Conversation apart;
  ModelRequest request{*turn.dialogue, turn.is_aside ? apart : turn.dialogue->conversation()};
  const Terminal<LlmStream> provider =
      std::bind_front(&Gateway::ask_provider, this, std::ref(turn), std::ref(exchange));
  auto message = co_await host_.events().run<LlmStream>(request, provider);
  if (!turn.relayed) co_await exchange.reply(answer_with(turn, std::move(message)));
}

void Gateway::prepare(Turn& turn, std::string body) {
  const ChatRequest request(body);
  const auto tools = toolset(request.raw("tools"));
  turn.occasion = {request.session(), static_cast<std::int64_t>(std::hash<std::string>()(body)), tools};
  turn.place = place_after(request.messages.back());
  turn.form = {model_, request.streams(), request.object("stream_options").raw("include_usage") == "true"};

  const bool may_hold_bank = reuse_ != nullptr && request.is_ordinary() && !tools->live.empty();
  History history(request.messages, turn.occasion,
                  {sealer_, chains_, reuse_, needs_reasoning_, may_hold_bank});
  const bool teaches = may_hold_bank && !tools->instruction.empty();
  turn.errand = {request.upstream_body(endpoint_, model_, history.upstream, teaches ? tools.get() : nullptr),
                 request.streams()};
  if (may_hold_bank) turn.errand.disguise = std::bind_front(&Gateway::disguise, this, std::cref(turn));

  const bool is_open = request.is_ordinary() && request.leaves_choice();
  const auto prompt = is_open ? request.lone_prompt(fast_beside_instructions_) : std::nullopt;
  turn.is_aside = !prompt && !(is_open && may_hold_bank);
  if (history.open_chain && may_hold_bank) {
    turn.dialogue = std::move(history.open_chain);
    turn.bank = history.open_bank;
    if (!is_open) turn.dialogue->append(UserMessage{});
    reuse_->report(*turn.dialogue);
  } else {
    turn.dialogue = std::make_unique<Stretch>(turn.occasion);
    if (prompt) turn.dialogue->append(UserMessage{*prompt});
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
  turn.relayed = true;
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
  if (!message.calls.empty()) {
    JsonObjectText payload;
    payload.text("bank", turn.bank).text("step", message.mark);
    payload.text("root", message.calls.front().parent).text("heading", message.calls.front().heading);
    message.text += sealer_.seal(message, turn.place, payload.finish());
  } else if (message.origin == AssistantMessage::kReuse) {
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
                         .body = metrics_.text(host_.get<ReuseStatus>().panel_json(""))});
}

}  // namespace foregone::gateway
