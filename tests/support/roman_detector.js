// A detector that a scripted model teaches.
export const ROMAN = {
  name: "roman-numerals",
  description: "Writes a whole number from 1 to 3999 in upper-case Roman numerals.",
  trigger: String.raw`(?i)write \d+ in roman numerals\.?`,
  source: `local letters = {M=1000, CM=900, D=500, CD=400, C=100, XC=90, L=50, XL=40, X=10, IX=9, V=5, IV=4, I=1}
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
end`,
};
export const roman = (n) => `Write ${n} in Roman numerals`;
export const TESTS = Object.entries({ 14: "XIV", 1994: "MCMXCIV", 1: "I", 3999: "MMMCMXCIX", 0: null, 4000: null }).map(
  ([n, value]) => ({ prompt: roman(n), value }),
);

/** The two replies that learning asks for, as a script/ model gives them. */
export const lesson = (detector = {}, tests = TESTS) => [
  { when: "Write a detector", text: JSON.stringify({ ...ROMAN, ...detector }) },
  { when: "Write tests", text: JSON.stringify({ tests }) },
];
