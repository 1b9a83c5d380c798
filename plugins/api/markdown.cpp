#include "markdown.hpp"

#include <md4c-html.h>
#include <md4c.h>
#include <algorithm>
#include <array>
#include <map>

#include "host/base/json.hpp"
#include "host/base/shared_library.hpp"
#include "host/base/text.hpp"

namespace foregone::api {
namespace {

constexpr std::size_t kLongestText = std::size_t{256} << 10U;
/// A reference to a long link, repeated, would otherwise make a tree of any size.
constexpr std::size_t kMostGrowth = 32;
constexpr std::size_t kLeastRoom = 4096;
constexpr int kDeepest = 40;

struct Md4c {
  SharedLibrary library{"libmd4c-html.so.0", "install md4c to have Markdown formatted"};
  decltype(&md_parse) parse = library.find<decltype(md_parse)>("md_parse");
  decltype(&md_html) html = library.find<decltype(md_html)>("md_html");
};

const Md4c& md4c() {
  static const Md4c loaded;
  return loaded;
}

/// Only md4c's HTML writer knows the entities. It wraps them in a paragraph, and escapes four again.
std::string entity_text(std::string_view entity) {
  static const std::map<std::string_view, std::string_view> escaped{
      {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}};
  constexpr std::string_view kOpen = "<p>";
  std::string html;
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* out) {
    static_cast<std::string*>(out)->append(text, size);
  };
  md4c().html(entity.data(), entity.size(), append, &html, 0, 0);
  if (!html.starts_with(kOpen)) return std::string(entity);
  const auto text = html.substr(kOpen.size(), html.rfind('<') - kOpen.size());
  const auto found = escaped.find(text);
  return valid_utf8(found != escaped.end() ? found->second : text);
}

std::string plain_text(MD_TEXTTYPE type, std::string_view text) {
  if (type == MD_TEXT_ENTITY) return entity_text(text);
  return type == MD_TEXT_NULLCHAR ? "\uFFFD" : valid_utf8(text);
}

std::string plain_text(const MD_ATTRIBUTE& attribute) {
  std::string out;
  for (std::size_t part = 0; attribute.size > 0 && attribute.substr_offsets[part] < attribute.size; ++part) {
    const auto start = attribute.substr_offsets[part];
    out += plain_text(attribute.substr_types[part],
                      {attribute.text + start, attribute.substr_offsets[part + 1] - start});
  }
  return out;
}

struct Element {
  std::string_view tag;
  json::object attributes;
};

Element link_to(const MD_ATTRIBUTE& address) {
  const auto target = plain_text(address);
  const auto scheme = ascii_lower(target.substr(0, target.find(':') + 1));
  if (scheme == "http:" || scheme == "https:" || scheme == "mailto:") return {"a", {{"href", target}}};
  return {"span", {{"title", target}}};
}

Element cell(std::string_view tag, const MD_BLOCK_TD_DETAIL& detail) {
  constexpr std::array<std::string_view, 4> kAlignments{"left", "left", "center", "right"};
  return {tag, {{"align", kAlignments.at(detail.align)}}};
}

Element element_of(MD_BLOCKTYPE type, const void* detail) {
  static constexpr std::array<std::string_view, 6> kHeadings{"h1", "h2", "h3", "h4", "h5", "h6"};
  static const std::map<MD_BLOCKTYPE, std::string_view> plain{{MD_BLOCK_QUOTE, "blockquote"},
                                                              {MD_BLOCK_UL, "ul"},
                                                              {MD_BLOCK_HR, "hr"},
                                                              {MD_BLOCK_P, "p"},
                                                              {MD_BLOCK_TABLE, "table"},
                                                              {MD_BLOCK_THEAD, "thead"},
                                                              {MD_BLOCK_TBODY, "tbody"},
                                                              {MD_BLOCK_TR, "tr"}};
  switch (type) {
    case MD_BLOCK_H:
      return {kHeadings.at(static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level - 1)};
    case MD_BLOCK_OL:
      return {"ol", {{"start", static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start}}};
    case MD_BLOCK_LI: {
      const auto& item = *static_cast<const MD_BLOCK_LI_DETAIL*>(detail);
      if (item.is_task == 0) return {"li"};
      return {"li", {{"data-task", item.task_mark == ' ' ? "open" : "done"}}};
    }
    case MD_BLOCK_CODE:
      return {"pre", {{"data-language", plain_text(static_cast<const MD_BLOCK_CODE_DETAIL*>(detail)->lang)}}};
    case MD_BLOCK_TH:
    case MD_BLOCK_TD:
      return cell(type == MD_BLOCK_TH ? "th" : "td", *static_cast<const MD_BLOCK_TD_DETAIL*>(detail));
    default:
      return {plain.contains(type) ? plain.at(type) : "div"};
  }
}

Element element_of(MD_SPANTYPE type, const void* detail) {
  static const std::map<MD_SPANTYPE, std::string_view> plain{
      {MD_SPAN_EM, "em"}, {MD_SPAN_STRONG, "strong"}, {MD_SPAN_CODE, "code"}, {MD_SPAN_DEL, "del"}};
  if (type == MD_SPAN_A) return link_to(static_cast<const MD_SPAN_A_DETAIL*>(detail)->href);
  if (type != MD_SPAN_IMG) return {plain.contains(type) ? plain.at(type) : "span"};
  auto image = link_to(static_cast<const MD_SPAN_IMG_DETAIL*>(detail)->src);
  image.attributes["data-image"] = "";
  return image;
}

/// Its calls give md4c's signal to go on or to stop. Past the deepest level, only text is kept.
class TreeWriter {
 public:
  explicit TreeWriter(std::size_t room) : room_(room) {}

  int open(const Element& element) {
    if (++depth_ <= kDeepest) {
      flush();
      out_ +=
          fmt::format(R"({}["{}",{})", out_.empty() ? "" : ",", element.tag, json_text(element.attributes));
    }
    return out_.size() > room_ ? 1 : 0;
  }

  /// The root is closed by `finish` alone, so the JSON is sound even if md4c's calls do not pair up.
  int close() {
    if (depth_ <= 1) return 0;
    if (depth_ <= kDeepest) {
      flush();
      out_ += ']';
    }
    --depth_;
    return 0;
  }

  int text(MD_TEXTTYPE type, std::string_view text) {
    if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR) return open({"br"}) + close();
    text_ += plain_text(type, text);
    return 0;
  }

  std::string finish() {
    flush();
    return std::move(out_.append(std::min(depth_, kDeepest), ']'));
  }

 private:
  void flush() {
    if (!text_.empty()) append_json_string(out_ += ',', std::exchange(text_, {}));
  }

  std::size_t room_;
  int depth_ = 0;
  std::string out_;
  std::string text_;
};

template <class Type>
int enter(Type type, void* detail, void* writer) {
  return static_cast<TreeWriter*>(writer)->open(element_of(type, detail));
}

template <class Type>
int leave(Type /*type*/, void* /*detail*/, void* writer) {
  return static_cast<TreeWriter*>(writer)->close();
}

int add_text(MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* writer) {
  return static_cast<TreeWriter*>(writer)->text(type, {text, size});
}

}  // namespace

std::string markdown_tree(std::string_view text) {
  constexpr MD_PARSER kParser{.flags = MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH |
                                       MD_FLAG_TASKLISTS | MD_FLAG_PERMISSIVEURLAUTOLINKS,
                              .enter_block = enter,
                              .leave_block = leave,
                              .enter_span = enter,
                              .leave_span = leave,
                              .text = add_text};
  const auto source = without_bom(text);
  const auto room = kLeastRoom + (kMostGrowth * source.size());
  TreeWriter writer(room);
  if (source.size() <= kLongestText && md4c().parse(source.data(), source.size(), &kParser, &writer) == 0) {
    if (auto tree = writer.finish(); tree.size() <= room) return tree;
  }
  return json_text(json::array{"div", json::object(), json::array{"pre", json::object(), source}});
}

}  // namespace foregone::api
