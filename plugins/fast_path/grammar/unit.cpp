#include "unit.hpp"

#include <algorithm>
#include <array>

namespace foregone::fast_path {
namespace {

using enum Dimension;

constexpr auto kUnits = std::to_array<Unit>({
    {length, "nm", "0.000000001", "nm", "nanometer|nanometre|纳米"},
    {length, "µm", "0.000001", "um", "micrometer|micrometre|micron|微米"},
    {length, "mm", "0.001", "mm", "millimeter|millimetre|毫米"},
    {length, "cm", "0.01", "cm|CM", "centimeter|centimetre|厘米|公分"},
    {length, "dm", "0.1", "dm", "decimeter|decimetre|分米"},
    {length, "m", "1", "m", "meter|metre|米"},
    {length, "km", "1000", "km|Km|KM", "kilometer|kilometre|千米|公里"},
    {length, "in", "0.0254", "in", "inch|inches|英寸"},
    {length, "ft", "0.3048", "ft", "foot|feet|英尺"},
    {length, "yd", "0.9144", "yd", "yard|码"},
    {length, "mi", "1609.344", "mi", "mile|英里"},
    {length, "nmi", "1852", "nmi", "nautical mile|海里"},
    {mass, "ng", "0.000000001", "ng", "nanogram|纳克"},
    {mass, "µg", "0.000001", "ug|mcg", "microgram|微克"},
    {mass, "mg", "0.001", "mg", "milligram|毫克"},
    {mass, "g", "1", "g", "gram|克"},
    {mass, "kg", "1000", "kg|Kg|KG", "kilogram|kilo|千克|公斤"},
    {mass, "t", "1000000", "t", "tonne|metric ton|吨"},
    {mass, "oz", "28.349523125", "oz", "ounce|盎司"},
    {mass, "lb", "453.59237", "lb|lbs", "pound|磅"},
    {mass, "st", "6350.29318", "", "stone"},
    {mass, "市斤", "500", "", "市斤|斤"},
    {volume, "mL", "0.001", "ml|mL|cc", "milliliter|millilitre|毫升|立方厘米"},
    {volume, "cL", "0.01", "cl|cL", "centiliter|centilitre"},
    {volume, "L", "1", "l|L", "liter|litre|升|公升|立方分米"},
    {volume, "m³", "1000", "m³|m3", "cubic meter|cubic metre|立方米"},
    {volume, "US gal", "3.785411784", "", "us gallon|us gal|美制加仑"},
    {volume, "US qt", "0.946352946", "", "us quart"},
    {volume, "US pt", "0.473176473", "", "us pint"},
    {volume, "US fl oz", "0.0295735295625", "", "us fluid ounce|us fl oz"},
    {volume, "imperial gal", "4.54609", "", "imperial gallon|uk gallon|英制加仑"},
    {volume, "imperial pt", "0.56826125", "", "imperial pint|uk pint"},
    {Dimension::time, "ns", "0.000000001", "ns", "nanosecond|纳秒"},
    {Dimension::time, "µs", "0.000001", "us", "microsecond|微秒"},
    {Dimension::time, "ms", "0.001", "ms", "millisecond|毫秒"},
    {Dimension::time, "s", "1", "s", "second|sec|秒|秒钟"},
    {Dimension::time, "min", "60", "", "minute|min|分钟"},
    {Dimension::time, "h", "3600", "h", "hour|hr|小时"},
    {Dimension::time, "days", "86400", "d", "day|天"},
    {Dimension::time, "weeks", "604800", "", "week|周|星期"},
    {months, "months", "1", "", "month|月"},
    {months, "years", "12", "", "year|年"},
    {months, "decades", "120", "", "decade"},
    {months, "centuries", "1200", "", "century|centuries|世纪"},
    {months, "millennia", "12000", "", "millennium|millennia"},
    {temperature, "K", "1", "K", "kelvin|开尔文"},
    {temperature, "°C", "1", "C|c", "°c|celsius|centigrade|degree celsius|degrees celsius|degrees c|摄氏度",
     "273.15"},
    {temperature, "°F", "5/9", "F|f", "°f|fahrenheit|degree fahrenheit|degrees fahrenheit|degrees f|华氏度",
     "459.67"},
    {data, "bits", "0.125", "", "bit|比特"},
    {data, "kbit", "125", "Kb", "kilobit|kbit"},
    {data, "Mbit", "125000", "Mb", "megabit|mbit"},
    {data, "Gbit", "125000000", "Gb", "gigabit|gbit"},
    {data, "bytes", "1", "B", "byte|字节"},
    {data, "kB", "1000", "kB|KB|kb", "kilobyte"},
    {data, "MB", "1000000", "MB|mb", "megabyte"},
    {data, "GB", "1000000000", "GB|gb", "gigabyte"},
    {data, "TB", "1000000000000", "TB|tb", "terabyte"},
    {data, "PB", "1000000000000000", "PB", "petabyte"},
    {data, "KiB", "1024", "KiB|kib", "kibibyte"},
    {data, "MiB", "1048576", "MiB|mib", "mebibyte"},
    {data, "GiB", "1073741824", "GiB|gib", "gibibyte"},
    {data, "TiB", "1099511627776", "TiB|tib", "tebibyte"},
    {speed, "m/s", "1", "m/s", "meters per second|metres per second|米每秒|米/秒"},
    {speed, "km/h", "1/3.6", "",
     "km/h|kph|kmh|kilometers per hour|kilometres per hour|公里每小时|千米每小时|公里/小时|千米/小时"},
    {speed, "mph", "0.44704", "", "mph|miles per hour|英里每小时|英里/小时"},
    {speed, "ft/s", "0.3048", "ft/s", "feet per second"},
    {speed, "knots", "1852/3600", "", "knot|节"},
});

/// The length of the longest of `spellings` that `text` starts with, as a whole word; 0 if there is none.
std::size_t longest_spelling(std::string_view text, std::string_view spellings, bool plural) {
  std::size_t longest = 0;
  for (std::size_t start = 0, end = 0; start < spellings.size(); start = end + 1) {
    end = std::min(spellings.find('|', start), spellings.size());
    auto size = end - start;
    if (spellings[start] != text.front() || !text.starts_with(spellings.substr(start, size))) continue;
    if (plural && text.substr(size).starts_with('s')) ++size;
    if (size == text.size() || !is_letter(text[size]) || !is_letter(text[size - 1]))
      longest = std::max(longest, size);
  }
  return longest;
}

}  // namespace

std::string Unit::counting(const Number& amount) const {
  const bool spelt_out = name.size() > 3 && std::ranges::all_of(name, is_letter);
  return amount.str().append(" ").append(spelt_out && amount == 1 ? words.substr(0, words.find('|')) : name);
}

Number Unit::size() const {
  const auto slash = factor.find('/');
  const auto top = Number::parse(factor.substr(0, slash));
  return slash == factor.npos ? top : top / Number::parse(factor.substr(slash + 1));
}

Number Unit::size_in_1024s() const {
  if (name.size() != 2 || !name.ends_with('B')) return size();
  return Number(1024).pow(static_cast<std::int64_t>(factor.size() / 3));
}

bool read(Cursor& in, Unit& unit) {
  const auto text = in.text.substr(in.at);
  if (text.empty()) return false;
  std::size_t longest = 0;
  for (const auto& one : kUnits) {
    const auto size = std::max(longest_spelling(in.cased.substr(in.at, text.size()), one.symbols, false),
                               longest_spelling(text, one.words, true));
    if (size <= longest) continue;
    longest = size;
    unit = one;
  }
  in.at += longest;
  return longest > 0;
}

}  // namespace foregone::fast_path
