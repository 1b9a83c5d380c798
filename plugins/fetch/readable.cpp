#include "readable.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "host/base/text.hpp"
#include "html_parser.hpp"
#include "url.hpp"

namespace foregone::fetch {
namespace {

/// Links are written in full, so the text can be far longer than the page.
constexpr std::size_t kMaxTextBytes = std::size_t{8} << 20U;
constexpr std::size_t kMaxLinkBytes = 2000;
constexpr std::size_t kMaxMarginBytes = 40;

enum class Kind : std::uint8_t {
  phrase,
  unseen,
  line,
  paragraph,
  heading,
  list,
  item,
  quote,
  listing,
  code,
  link,
  image,
  row,
  cell,
};

Kind kind_of(std::string_view name) {
  static const auto kinds = [] {
    std::unordered_map<std::string_view, Kind> all;
    const auto add = [&](Kind kind, std::string_view names) {
      for (const auto one : split(names, ' ')) all.emplace(one, kind);
    };
    add(Kind::unseen, "script style template svg iframe select nav");
    add(Kind::line, "br div dt dd summary caption figcaption legend address");
    add(Kind::paragraph, "title p hr table dl section article main header footer aside figure details form");
    add(Kind::heading, "h1 h2 h3 h4 h5 h6");
    add(Kind::list, "ul ol menu");
    add(Kind::item, "li");
    add(Kind::quote, "blockquote");
    add(Kind::listing, "pre");
    add(Kind::code, "code kbd samp tt");
    add(Kind::link, "a");
    add(Kind::image, "img");
    add(Kind::row, "tr");
    add(Kind::cell, "td th");
    return all;
  }();
  const auto found = kinds.find(name);
  return found != kinds.end() ? found->second : Kind::phrase;
}

/// An open element, with what it inherits from those around it.
struct Element {
  Kind kind = Kind::phrase;
  bool unseen = false;
  bool verbatim = false;
  bool in_cell = false;
  bool in_item = false;
  std::string margin;  ///< What each of its lines starts with.

  std::string closing;            ///< Written after its words, if it has any.
  std::optional<unsigned> count;  ///< The number of a numbered list's next item.
  std::size_t words_before = 0;
  std::size_t marks_before = 0;
};

/// Line ends, spaces and opening marks are held back until a word follows, so empty elements leave nothing.
class Writer final : public HtmlListener {
 public:
  explicit Writer(std::string_view url) : base_(url), anchor_(fragment_of(url)) {}

  void open(std::string_view name, const Attributes& attribute) override {
    if (!anchor_.empty() && (attribute("id") == anchor_ || (name == "a" && attribute("name") == anchor_))) {
      anchor_.clear();
      start_ = out_.size();
    }
    if (name == "base" && attribute("href").size() < kMaxLinkBytes)
      base_ = resolve_url(base_.substr(0, kMaxLinkBytes), attribute("href")).value_or(base_);
    const auto& outer = open_.back();
    Element element{kind_of(name), outer.unseen, outer.verbatim, outer.in_cell, outer.in_item, outer.margin};
    element.unseen = element.unseen || element.kind == Kind::unseen;
    element.words_before = words_;
    element.marks_before = marks_.size();
    if (element.verbatim && name == "br") text("\n");
    if (element.unseen || element.verbatim) element.kind = Kind::phrase;
    separate(element.kind);
    begin(element, name, attribute);
    open_.push_back(std::move(element));
    if (open_.back().kind == Kind::image) text(attribute("alt"));
  }

  void close(std::string_view) override {
    const auto element = std::move(open_.back());
    open_.pop_back();
    if (words_ == element.words_before) {
      marks_.resize(std::min(marks_.size(), element.marks_before));
      if (element.kind == Kind::cell) write("|");
    } else if (!is_full()) {
      if (element.kind == Kind::listing && !out_.ends_with('\n')) out_ += '\n';
      out_ += element.closing;
    }
    separate(element.kind);
  }

  void text(std::string_view words) override {
    if (open_.back().unseen) return;
    if (open_.back().verbatim) {
      if (!marks_.empty() && words.starts_with('\r')) words.remove_prefix(1);
      if (!marks_.empty() && words.starts_with('\n')) words.remove_prefix(1);
      write(words);
      return;
    }
    while (!words.empty()) {
      const auto length = std::min(words.find_first_of(" \t\r\n\f"), words.size());
      write(words.substr(0, length));
      spaced_ = length < words.size();
      words.remove_prefix(std::min(length + 1, words.size()));
    }
  }

  [[nodiscard]] bool is_full() const { return out_.size() > kMaxTextBytes; }
  [[nodiscard]] std::string_view written() const { return trim(std::string_view(out_).substr(start_)); }

 private:
  void begin(Element& element, std::string_view name, const Attributes& attribute) {
    const auto enclose = [&](std::string_view opening, std::string closing) {
      marks_ += opening;
      element.closing = std::move(closing);
    };
    switch (element.kind) {
      case Kind::heading:
        marks_ += std::string(static_cast<std::size_t>(name[1] - '0'), '#') + ' ';
        break;
      case Kind::list:
        if (name == "ol") element.count = first_number(attribute("start"));
        break;
      case Kind::item: {
        auto& count = open_.back().count;
        marks_ += count ? fmt::format("{}. ", (*count)++) : "- ";
        element.in_item = true;
        indent(element, "  ");
        break;
      }
      case Kind::quote:
        marks_ += "> ";
        indent(element, "> ");
        break;
      case Kind::listing:
        element.verbatim = true;
        line_ends_ = std::max(line_ends_, 1U);
        enclose("```\n", "```");
        break;
      case Kind::code:
        enclose("`", "`");
        break;
      case Kind::link:
        if (const auto target = link_to(attribute("href"))) enclose("[", fmt::format("]({})", *target));
        break;
      case Kind::image:
        enclose("[image: ", "]");
        break;
      case Kind::row:
        element.in_cell = false;
        enclose("", " |");
        break;
      case Kind::cell:
        element.in_cell = true;
        enclose("| ", "");
        break;
      default:
        break;
    }
  }

  static unsigned first_number(std::string_view start) {
    unsigned number = 1;
    std::from_chars(start.begin(), start.end(), number);
    return number;
  }

  static void indent(Element& element, std::string_view step) {
    if (element.margin.size() < kMaxMarginBytes) element.margin += step;
  }

  /// None for a link that is not worth its tokens: to a place on this page, to a script, to inline data.
  [[nodiscard]] std::optional<std::string> link_to(std::string_view href) const {
    if (href.empty() || href.starts_with('#') || base_.size() + href.size() > kMaxLinkBytes)
      return std::nullopt;
    auto target = resolve_url(base_, href);
    return target && (target->starts_with("http") || target->starts_with("mailto:")) ? target : std::nullopt;
  }

  /// Holds back what parts an element of this kind from its neighbours.
  void separate(Kind kind) {
    if (kind == Kind::phrase || kind == Kind::code || kind == Kind::link || kind == Kind::image) return;
    const auto& outer = open_.back();
    spaced_ = true;
    if (kind == Kind::cell || (outer.in_cell && kind != Kind::row && kind != Kind::listing)) return;
    const bool tight = outer.in_item || kind == Kind::line || kind == Kind::item || kind == Kind::row;
    line_ends_ = std::max(line_ends_, tight ? 1U : 2U);
    // The marks that are waiting stand for the rest of the margin.
    if (marks_.empty()) margin_ = outer.margin;
  }

  void write(std::string_view word) {
    if (word.empty() || is_full()) return;
    if (line_ends_ > 0) {
      out_.append(line_ends_, '\n').append(margin_);
    } else if (spaced_) {
      out_ += ' ';
    }
    out_.append(marks_).append(word);
    marks_.clear();
    line_ends_ = 0;
    spaced_ = false;
    ++words_;
  }

  std::string base_;
  std::string anchor_;  ///< Empty once it is found.
  std::vector<Element> open_{1};
  std::string out_;
  std::size_t start_ = 0;
  std::size_t words_ = 0;

  // Held back.
  unsigned line_ends_ = 0;
  bool spaced_ = false;
  std::string margin_;
  std::string marks_;
};

}  // namespace

Readable readable_html(std::string_view html, std::string_view url) {
  Writer writer(url);
  const bool parsed = parse_html(html, writer);
  return {valid_utf8(writer.written()), parsed && !writer.is_full()};
}

}  // namespace foregone::fetch
