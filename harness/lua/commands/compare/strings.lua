-- Strings that are likely to have some lengths and formats, and to match some patterns and not others.
-- A pattern is read only roughly, since the validator judges every string that is made from it.
local schema = require("native.schema")
local solutions = require("harness.lua.commands.compare.solutions")

local strings = {}

local LONGEST, MOST_REPEATS, RANDOM_ROUNDS = 2 ^ 21, 1000, 100

local ALPHABET = {}
for character in
  (
    [[abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_-. /:@!"#$%&'()*+,;<=>?[\]^`{|}~é中]]
    .. "\n\t"
  ):gmatch(utf8.charpattern)
do
  ALPHABET[#ALPHABET + 1] = character
end

local ANYTHING = { value = ".*" }

local OF_FORMAT = {
  date = "2020-01-02",
  ["date-time"] = "2020-01-02T03:04:05Z",
  duration = "P1D",
  email = "a@example.com",
  hostname = "example.com",
  ipv4 = "192.0.2.1",
  ipv6 = "2001:db8::1",
  time = "03:04:05Z",
  uri = "https://example.com/",
  uuid = "123e4567-e89b-42d3-a456-426614174000",
}

---Something that is repeated: one of some characters, or one of some sequences.
---@class Piece
---@field characters? string[]
---@field branches? Piece[][]
---@field least integer
---@field most number

---@param atom string a class, an escape or a dot
---@return string[]
local function characters_of(atom)
  local validator <close> = schema.compile({ pattern = "^" .. atom .. "$" })
  local characters = {}
  for _, character in ipairs(ALPHABET) do
    characters[#characters + 1] = validator:validate(character) == "valid" and character or nil
  end
  return characters
end

---@param pattern string
---@param at integer
---@return string atom the class, the escape or the character that begins there
local function atom_at(pattern, at)
  if pattern:sub(at, at) ~= "[" then
    return pattern:match("^\\[pPu]%b{}", at)
      or pattern:match("^\\[ux]%x%x%x?%x?", at)
      or pattern:match("^\\?.[\x80-\xBF]*", at)
  end
  local last = at + 1
  while last < #pattern and pattern:sub(last, last) ~= "]" do
    last = last + (pattern:sub(last, last) == "\\" and 2 or 1)
  end
  return pattern:sub(at, last)
end

local QUANTIFIERS = { ["*"] = "{0,}", ["+"] = "{1,}", ["?"] = "{0,1}" }

---@param pattern string
---@param at integer
---@return Piece[][] branches
---@return integer after the bracket that closes them
local function parse(pattern, at)
  local branches = { {} }
  while at <= #pattern and pattern:sub(at, at) ~= ")" do
    local atom, piece = atom_at(pattern, at), { least = 1, most = 1 }
    local after = at + #atom
    if atom == "(" then
      piece.branches, after =
        parse(pattern, pattern:match("^%?<[%w_]+>()", after) or pattern:match("^%?<?[:=!]()", after) or after)
      piece.branches = not pattern:find("^%(%?<?[=!]", at) and piece.branches or nil
    elseif atom == "|" then
      branches[#branches + 1] = {}
    elseif atom ~= "^" and atom ~= "$" then
      piece.characters = atom:find("^[\\.[]") and characters_of(atom) or { atom }
    end
    local quantifier = pattern:match("^[*+?]", after) or pattern:match("^{%d+,?%d*}", after) or ""
    local least, comma, most = (QUANTIFIERS[quantifier] or quantifier):match("(%d+)(,?)(%d*)")
    if least then
      piece.least, piece.most = tonumber(least), tonumber(comma == "" and least or most) or math.huge
    end
    table.insert(branches[#branches], piece)
    at = pattern:match("^%??()", after + #quantifier)
  end
  return branches, at + 1
end

---@class Sampling
---@field pick fun(count: integer): integer from 1
---@field more fun(room: number): integer how many repeats to make beyond the least
---@field budget integer

---@param branches Piece[][]
---@param how Sampling
---@param out string[]
---@return string[] out
local function sample(branches, how, out)
  for _, piece in ipairs(branches[branches[2] and how.pick(#branches) or 1]) do
    for _ = 1, math.min(piece.least + how.more(piece.most - piece.least), how.budget) do
      how.budget = how.budget - 1
      if piece.branches then
        sample(piece.branches, how, out)
      elseif piece.characters and piece.characters[1] then
        out[#out + 1] = piece.characters[how.pick(#piece.characters)]
      end
    end
  end
  return out
end

---@type table<Formula, Piece[][]>
local parsed = setmetatable({}, { __mode = "k" })

---First the plainest string, then one for each character, then some at random.
---@param branches Piece[][]
---@param round integer from 0
---@param length integer that it should reach
---@return string
local function sample_in_round(branches, round, length)
  local state, budget = round, length + MOST_REPEATS
  local function pick(count)
    state = (state * 1103515245 + 12345) % 0x80000000
    return (round < #ALPHABET and round or state >> 8) % count + 1
  end
  local function none()
    return 0
  end
  local lacking = length - #sample(branches, { pick = pick, more = none, budget = budget }, {})
  local function more(room)
    local wanted = round < #ALPHABET and math.max(lacking, 0) or pick(round % 12 + 2) - 1
    local taken = math.floor(math.min(room, wanted))
    lacking = lacking - taken
    return taken
  end
  return table.concat(sample(branches, { pick = pick, more = more, budget = budget }, {}))
end

---@param literals Literal[]
---@param try fun(value: string): boolean says whether that is enough
---@return boolean is_exhaustive
function strings.try(literals, try)
  local least, most = solutions.sizes(literals)
  if least > most or most == 0 then
    return least > most or try("") or true
  elseif least > LONGEST then
    return false
  end
  for _, atom in ipairs(solutions.atoms(literals, "format", true)) do
    local usual = OF_FORMAT[atom.value]
    if usual and try(usual .. (atom.value == "uri" and ("a"):rep(least - #usual) or "")) then
      return false
    end
  end
  local patterns = solutions.atoms(literals, "pattern", true)
  patterns[1] = patterns[1] or ANYTHING
  local length = math.max(least, 1)
  for round = 0, least > MOST_REPEATS and 2 or #ALPHABET + RANDOM_ROUNDS do
    for _, atom in ipairs(patterns) do
      parsed[atom] = parsed[atom] or parse(atom.value, 1)
      local text = sample_in_round(parsed[atom], round, length)
      -- A pattern that is not anchored allows more around what it matches.
      local padding = ALPHABET[round % #ALPHABET + 1]:rep(math.max(length - #text, 1))
      if try(text) or try(text .. padding) or try(padding .. text) then
        return false
      end
    end
  end
  for _, other in ipairs({ 0, math.min(most, MOST_REPEATS) }) do
    if try(sample_in_round(parsed[patterns[1]], 0, other)) then
      break
    end
  end
  return false
end

return strings
