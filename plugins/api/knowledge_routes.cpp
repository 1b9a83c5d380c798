#include "host/base/json_text.hpp"
#include "host/base/text.hpp"
#include "host/plugin/host.hpp"
#include "host/services/detectors.hpp"
#include "host/services/memory.hpp"
#include "routes.hpp"

namespace foregone::api {
namespace {

Detector named(Host& host, const Call& call) {
  const auto name = call.parameter("name");
  if (auto detector = host.get<Detectors>().find(name)) return std::move(*detector);
  throw RequestRefused(404, fmt::format("there is no detector named \"{}\"", one_line(name, 60)));
}

Task<> list_detectors(Host& host, Call& call) {
  auto& detectors = host.get<Detectors>();
  return call.reply_list("detectors", detectors.list(),
                         [&](const Detector& one) { return detectors.json(one); });
}

Task<> read_detector(Host& host, Call& call) {
  return call.reply(host.get<Detectors>().json(named(host, call)));
}

Task<> erase_detector(Host& host, Call& call) {
  host.get<Detectors>().erase(named(host, call).name);
  return call.reply("{}");
}

Task<> test_detector(Host& host, Call& call) {
  const auto detector = named(host, call);
  const auto checked = co_await host.get<Detectors>().test(detector.name);
  JsonObjectText out;
  out.flag("passed", checked.has_value());
  if (!checked) out.text("reason", valid_utf8(checked.error()));
  co_await call.reply(out.finish());
}

Task<> promote_detector(Host& host, Call& call) {
  const auto detector = named(host, call);
  std::string file;
  try {
    file = co_await host.get<Detectors>().promote(detector.name);
  } catch (const Error& error) {
    rethrow_as_conflict(error);
  }
  co_await call.reply(JsonObjectText().text("path", valid_utf8(file)).finish());
}

Task<> list_facts(Host& host, Call& call) {
  auto& memory = host.get<Memory>();
  return call.reply_list("facts", memory.list(host.workspace()),
                         [&](const Fact& fact) { return memory.to_json(fact); });
}

Task<> forget_fact(Host& host, Call& call) {
  const auto id = whole_number(call.parameter("id"));
  if (!id || !host.get<Memory>().forget(*id)) throw RequestRefused(404, "there is no fact with that id");
  return call.reply("{}");
}

}  // namespace

Operations knowledge_operations(Host& host) {
  const auto with = [&](auto handler) { return std::bind_front(handler, std::ref(host)); };
  return {{"listDetectors", with(list_detectors)},
          {"readDetector", with(read_detector)},
          {"deleteDetector", with(erase_detector)},
          {"testDetector", with(test_detector)},
          {"promoteDetector", with(promote_detector)},
          {"listFacts", with(list_facts)},
          {"forgetFact", with(forget_fact)}};
}

}  // namespace foregone::api
