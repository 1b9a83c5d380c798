#include "lua_box.hpp"

#include <lua.hpp>

#include "confine.hpp"
#include "host/base/text.hpp"

namespace foregone::fast_path {
namespace {

constexpr std::size_t kLongestReason = 300;

// Takes the source and the prompts; returns for each "-" or "+" and its value, and a NUL after each.
// Whatever could show an address, the order of a hash table or a random pivot is withheld or replaced.
constexpr std::string_view kHarness = R"lua(
local source, prompts = ..., {select(2, ...)}
local format = string.format
string.dump, math.random, math.randomseed = nil, nil, nil

local function plain(value)
  if type(value) == "table" or type(value) == "function" then error("a " .. type(value) .. " is not text", 3) end
  return value
end
function string.format(form, ...)
  if form:gsub("%%%%", ""):find("%%[-%d]*p") then error("%p is not allowed", 2) end
  for at = 1, select("#", ...) do plain((select(at, ...))) end
  return format(form, ...)
end
function table.sort(list, less)
  less = less or function(a, b) return a < b end
  for next = 2, #list do
    local item, at = list[next], next
    while at > 1 and less(item, list[at - 1]) do list[at], at = list[at - 1], at - 1 end
    list[at] = item
  end
end
local sort = table.sort
local function ordered_pairs(map)
  local keys, at = {}, 0
  for key in next, map do keys[#keys + 1] = plain(key) end
  sort(keys, function(a, b) if type(a) == type(b) then return a < b end return type(a) < type(b) end)
  return function() at = at + 1; return keys[at], map[keys[at]] end
end

local libraries = {string = string, table = table, math = math, utf8 = utf8}
local function start()
  local names = {assert = assert, error = error, ipairs = ipairs, pairs = ordered_pairs, select = select,
                 tonumber = tonumber, tostring = function(value) return tostring(plain(value)) end, type = type}
  for name, library in next, libraries do
    names[name] = {}
    for key, value in next, library do names[name][key] = value end
  end
  return names, assert(load(source, "=source", "t", names))
end
local function refuse(name) error("its source names " .. name .. ", which is not allowed", 0) end

-- The compiler finds the free names: inside `local WORDS`, they are the ones that become upvalues.
local names, chunk = start()
local keywords = " and break do else elseif end false for function goto if in local nil not or repeat return"
  .. " then true until while "
local words, seen = {}, {}
for word in source:gmatch("[%a_][%w_]*") do
  if word == "_ENV" then refuse(word) end
  if not (seen[word] or names[word] or keywords:find(" " .. word .. " ", 1, true)) then words[#words + 1] = word end
  seen[word] = true
end
for first = 1, #words, 150 do
  local locals = table.concat(words, ",", first, math.min(first + 149, #words))
  local wrapped = assert(load("local " .. locals .. " return function(...) " .. source .. "\nend", "=source", "t", {}))()
  for at = 1, 255 do
    local name = debug.getupvalue(wrapped, at)
    if not name then break end
    if name ~= "_ENV" and name ~= "detect" and not source:find("function%s+" .. name .. "%s*%(") then refuse(name) end
  end
end
for library, member in source:gmatch("([%a_][%w_]*)%.([%a_][%w_]*)") do
  if libraries[library] and libraries[library][member] == nil then refuse(library .. "." .. member) end
end

local values = {}
for at, prompt in ipairs(prompts) do
  if at > 1 then names, chunk = start() end
  chunk()
  if type(names.detect) ~= "function" then error("its source defines no global function detect", 0) end
  local value = names.detect(prompt)
  if math.type(value) == "integer" then value = tostring(value) end
  if value ~= nil and (type(value) ~= "string" or #value == 0 or #value > 4096 or value:find("\0", 1, true)) then
    error("detect must return nil, an integer, or a text of 1 to 4096 bytes", 0)
  end
  values[at] = value and "+" .. value .. "\0" or "-\0"
end
return table.concat(values)
)lua";

/// In the child. "=" and the harness's result, or "!" and its error.
std::string run_harness(const std::string& source, const std::vector<std::string>& prompts) {
  lua_State* lua = luaL_newstate();
  for (const luaL_Reg library : {luaL_Reg{"_G", luaopen_base},
                                 {"string", luaopen_string},
                                 {"table", luaopen_table},
                                 {"math", luaopen_math},
                                 {"utf8", luaopen_utf8},
                                 {"debug", luaopen_debug}}) {
    luaL_requiref(lua, library.name, library.func, 1);
  }
  const auto count = static_cast<int>(prompts.size()) + 1;
  luaL_checkstack(lua, count + 1, nullptr);
  luaL_loadbuffer(lua, kHarness.data(), kHarness.size(), "=harness");
  lua_pushlstring(lua, source.data(), source.size());
  for (const auto& prompt : prompts) lua_pushlstring(lua, prompt.data(), prompt.size());
  const int status = lua_pcall(lua, count, 1, 0);
  if (status == LUA_ERRMEM) return "!it ran out of memory";
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, -1, &size);
  if (text == nullptr) return "!it raised an error";
  return status == LUA_OK ? '=' + std::string(text, size)
                          : '!' + std::string(text, std::min(size, kLongestReason));
}

}  // namespace

Task<Result<Values>> run_lua(std::string source, std::vector<std::string> prompts) {
  const auto work = [&] { return run_harness(source, prompts); };
  const auto output = co_await run_confined(work);
  if (!output) co_return std::unexpected(output.error());
  const auto body = std::string_view(*output).substr(1);
  if (output->front() != '=') co_return std::unexpected(one_line(body, kLongestReason));
  Values values;
  for (const auto part : split(body, '\0')) {
    if (!part.empty())
      values.push_back(part == "-" ? std::nullopt : std::optional(printable(part.substr(1))));
  }
  co_return values;
}

}  // namespace foregone::fast_path
