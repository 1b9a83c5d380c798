schema: foregone-detector/v1
description: "Writes a whole number from 1 to 3999 in upper-case Roman numerals."
trigger: "(?i)write \\d+ in roman numerals\\.?"
source: |
  local letters = {M=1000, CM=900, D=500, CD=400, C=100, XC=90, L=50, XL=40, X=10, IX=9, V=5, IV=4, I=1}
  function detect(text)
    local n = tonumber(text:match("%d+"))
    if n < 1 or n > 3999 then return nil end
    local order, out = {}, ""
    for letter in pairs(letters) do order[#order + 1] = letter end
    table.sort(order, function(a, b) return letters[a] > letters[b] end)
    for _, letter in ipairs(order) do
      while n >= letters[letter] do out, n = out .. letter, n - letters[letter] end
    end
    return out
  end
tests:
  - {"prompt":"Write 0 in Roman numerals","value":null}
  - {"prompt":"Write 1 in Roman numerals","value":"I"}
  - {"prompt":"Write 14 in Roman numerals","value":"XIV"}
  - {"prompt":"Write 1994 in Roman numerals","value":"MCMXCIV"}
  - {"prompt":"Write 3999 in Roman numerals","value":"MMMCMXCIX"}
  - {"prompt":"Write 4000 in Roman numerals","value":null}
