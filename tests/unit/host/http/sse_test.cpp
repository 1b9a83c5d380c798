#include "host/http/sse.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "host/base/error.hpp"

namespace foregone::http {
namespace {

using Events = std::vector<SseEvent>;

Events read(std::string_view bytes, std::size_t piece = 1000) {
  SseParser parser;
  Events events;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    for (auto& event : parser.feed(bytes.substr(at, piece))) events.push_back(std::move(event));
  }
  if (auto last = parser.finish()) events.push_back(std::move(*last));
  return events;
}

TEST_CASE("events are read whatever ends their lines") {
  const Events expected{{"a", "1\n 2"}, {"", "3"}};
  CHECK(read("event: a\ndata: 1\ndata:  2\n\ndata:3\n\n") == expected);
  CHECK(read("event: a\r\ndata: 1\r\ndata:  2\r\n\r\ndata:3\r\n\r\n", 1) == expected);
  CHECK(read("\xEF\xBB\xBF"
             "event: a\rdata: 1\rdata:  2\r\rdata:3",
             2) == expected);
}

TEST_CASE("comments, unknown fields and events without data give nothing") {
  CHECK(read(": ping\n\nevent: a\n\nother: 1\ndata\n\n") == Events{{"", ""}});
}

TEST_CASE("an id counts once its event is complete") {
  SseParser parser;
  parser.feed("id: 1\nretry: 500\n\nretry: soon\nid: 2\ndata: x\n");
  CHECK(parser.last_id() == "1");
  CHECK(parser.retry() == 500);
}

TEST_CASE("an event without end is refused") {
  SseParser parser;
  const auto line = "data: " + std::string(SseParser::kMaxEventBytes / 2, 'x') + "\n";
  CHECK_NOTHROW(parser.feed(line));
  CHECK_THROWS_AS(parser.feed(line), Error);
}

TEST_CASE("the events do not depend on where the bytes are cut") {
  CHECK(rc::check([] {
    std::string bytes;
    const auto word =
        rc::gen::element<std::string>("data:", "data: x", "event:e", "\n", "\r", "\r\n", ":", "é");
    for (const auto& next : *rc::gen::container<std::vector<std::string>>(word)) bytes += next;
    RC_ASSERT(read(bytes, *rc::gen::inRange(1, 9)) == read(bytes));
  }));
}

}  // namespace
}  // namespace foregone::http
