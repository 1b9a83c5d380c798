#include "html_parser.hpp"

#include <libxml/HTMLparser.h>
#include <chrono>
#include <memory>

#include "host/base/error.hpp"
#include "host/base/shared_library.hpp"

namespace foregone::fetch {
namespace {

using Clock = std::chrono::steady_clock;

// libxml2 takes time by the square of the nesting, and of the number of attributes in a tag.
constexpr int kMaxDepth = 2000;
constexpr auto kMaxTime = std::chrono::seconds(5);

SharedLibrary open_libxml2() {
  SharedLibrary library(LIBXML2_SONAME, "install libxml2 to have HTML read");
  library.find<decltype(xmlInitParser)>("xmlInitParser")();
  return library;
}

struct Parse {
  std::string_view unread;
  HtmlListener& listener;
  Clock::time_point deadline = Clock::now() + kMaxTime;
  int depth = 0;
  bool gave_up = false;
};

Parse& parse_of(void* context) {
  return *static_cast<Parse*>(static_cast<htmlParserCtxt*>(context)->_private);
}

const char* chars(const xmlChar* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

/// The parser asks for a few kilobytes at a time, even inside a tag, so ending its input stops it soon.
int on_read(void* state, char* buffer, int room) {
  auto& parse = *static_cast<Parse*>(state);
  if (!parse.unread.empty() && (parse.depth > kMaxDepth || Clock::now() > parse.deadline))
    parse.gave_up = true;
  if (parse.gave_up) return 0;
  const auto count = parse.unread.copy(buffer, static_cast<std::size_t>(room));
  parse.unread.remove_prefix(count);
  return static_cast<int>(count);
}

void on_open(void* context, const xmlChar* name, const xmlChar** pairs) {
  auto& parse = parse_of(context);
  ++parse.depth;
  parse.listener.open(chars(name), [pairs](std::string_view wanted) -> std::string_view {
    for (const auto* pair = pairs; pair != nullptr && *pair != nullptr; pair += 2) {
      if (chars(pair[0]) == wanted) return chars(pair[1]);
    }
    return {};
  });
}

void on_close(void* context, const xmlChar* name) {
  auto& parse = parse_of(context);
  if (parse.depth == 0) return;
  --parse.depth;
  parse.listener.close(chars(name));
}

void on_text(void* context, const xmlChar* text, int length) {
  parse_of(context).listener.text({chars(text), static_cast<std::size_t>(length)});
}

}  // namespace

bool parse_html(std::string_view html, HtmlListener& listener) {
  static const auto library = open_libxml2();
  const std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> context(
      library.find<decltype(htmlNewParserCtxt)>("htmlNewParserCtxt")(),
      library.find<decltype(htmlFreeParserCtxt)>("htmlFreeParserCtxt"));
  if (!context) throw Error("there is no memory left to read the page");
  Parse parse{.unread = html, .listener = listener};
  context->_private = &parse;
  *context->sax = {
      .startElement = on_open, .endElement = on_close, .characters = on_text, .ignorableWhitespace = on_text};
  constexpr int kOptions = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                           HTML_PARSE_IGNORE_ENC;
  library.find<decltype(htmlCtxtReadIO)>("htmlCtxtReadIO")(context.get(), on_read, nullptr, &parse, nullptr,
                                                           "UTF-8", kOptions);
  return !parse.gave_up;
}

}  // namespace foregone::fetch
