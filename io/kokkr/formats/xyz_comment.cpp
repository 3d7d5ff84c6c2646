#include <algorithm>

#include <kokkr/formats/xyz_comment.hpp>
#include <kokkr/text/units.hpp>

namespace kokkr::io {
namespace {

constexpr std::size_t max_comment_bytes = 1000000;

std::optional<bool> to_flag(std::string_view word) {
  if (word == "t" || word == "true" || word == "1") return true;
  if (word == "f" || word == "false" || word == "0") return false;
  return std::nullopt;
}

/// The length of the string in quotes or the list in brackets that `text` begins with, or else 0.
std::size_t enclosed_length(std::string_view text) {
  const std::size_t kind = std::string_view("\"'{[").find(text[0]);
  if (kind == std::string_view::npos) return 0;
  int depth = 1;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == "\"'}]"[kind]) {
      if (--depth == 0) return at + 1;
    } else if (text[at] == text[0] && ++depth > 8) {
      break;
    }
  }
  return 0;
}

/// Words, enclosed strings and equals signs.
std::vector<std::string_view> comment_tokens(std::string_view text) {
  constexpr std::string_view separators = " \t,;#";
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators)) != std::string_view::npos;) {
    text.remove_prefix(at);
    std::size_t size = text[0] == '=' ? 1 : enclosed_length(text.substr(0, max_comment_bytes / 10));
    if (size == 0) size = std::min(text.find_first_of(" \t,;=\"", 1), text.size());
    tokens.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return tokens;
}

std::vector<std::string> token_parts(std::string_view token) {
  std::string text = lower_case(token);
  const auto separates = [](char c) {
    return std::string_view("\"'{}[],:").find(c) != std::string_view::npos;
  };
  std::replace_if(text.begin(), text.end(), separates, ' ');
  return words_in(text);
}

bool are_values(const std::vector<std::string>& parts) {
  return std::all_of(parts.begin(), parts.end(),
                     [](const std::string& part) { return to_number(part) || to_flag(part); });
}

bool speaks_of_a_cell(std::string_view key) {
  const std::array names{"lattice", "cell", "box"};
  return std::any_of(names.begin(), names.end(),
                     [&](const char* name) { return key.find(name) != std::string_view::npos; });
}

}  // namespace

XyzComment::XyzComment(const Scanner& line) : line_(line), entries_{{"", {}, false}} {
  if (line.rest().size() > max_comment_bytes)
    line.fail("the comment is longer than {} bytes", max_comment_bytes);
  const std::vector<std::string_view> tokens = comment_tokens(line.rest());
  const auto is_equals = [&](std::size_t k) { return k < tokens.size() && tokens[k] == "="; };
  for (std::size_t k = 0; k < tokens.size(); ++k) {
    if (is_equals(k)) continue;
    const std::vector<std::string> parts = token_parts(tokens[k]);
    std::vector<std::string>& value = entries_.back().parts;
    if ((k > 0 && is_equals(k - 1)) || (!is_equals(k + 1) && are_values(parts))) {
      value.insert(value.end(), parts.begin(), parts.end());
    } else {
      entries_.push_back({parts.size() == 1 ? parts[0] : "", {}, is_equals(k + 1)});
    }
  }
}

std::optional<std::vector<std::string>> XyzComment::value(std::string_view key) const {
  std::optional<std::vector<std::string>> found;
  for (const Entry& entry : entries_) {
    // Without an equals sign and some values, the word is part of a sentence.
    if (entry.key != key || (!entry.is_assigned && entry.parts.size() < 3)) continue;
    if (found && *found != entry.parts) line_.fail("the comment has two values for {}", key);
    found = entry.parts;
  }
  return found;
}

void XyzComment::read_cell(Structure& structure, bool has_cell) const {
  if (const auto lattice = value("lattice")) {
    const std::vector<double> v = numbers_in(fmt::to_string(fmt::join(*lattice, " ")));
    if (v.size() != 9) line_.fail("Lattice must be nine numbers in quotes, with decimal points");
    for (std::size_t axis = 0; axis < 3; ++axis)
      structure.cell[axis] = angstrom * Vector3{v[3 * axis], v[3 * axis + 1], v[3 * axis + 2]};
    structure.periodic.fill(has_cell = true);
  }
  const auto pbc = value("pbc");
  for (const Entry& entry : entries_) {
    const std::size_t numbers = entry.parts.size();
    if (!has_cell && !pbc &&
        (speaks_of_a_cell(entry.key) ? numbers >= 3 : entry.key.empty() && numbers == 9))
      line_.fail(R"(the comment seems to give a cell; write Lattice="..." with its three vectors, )"
                 "or pbc=F for a free cluster");
  }
  for (std::size_t axis = 0; pbc && axis < 3; ++axis) {
    const std::optional<bool> flag =
        to_flag(pbc->size() == 3 || pbc->size() == 1 ? (*pbc)[axis % pbc->size()] : "");
    if (!flag) line_.fail("pbc must be one or three of T and F");
    if (*flag && !has_cell) line_.fail("pbc makes the structure repeat, but there is no Lattice");
    structure.periodic[axis] = *flag;
  }
}

}  // namespace kokkr::io
