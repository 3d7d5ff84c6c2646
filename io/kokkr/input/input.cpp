#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <toml++/toml.h>

#include <kokkr/base/require.hpp>
#include <kokkr/input/input.hpp>

namespace kokkr::io {
namespace {

// The valid key that a wrong one was meant to be.

double edit_distance(std::string_view a, std::string_view b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    int diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const int best =
          std::min({diagonal + (letter == b[j - 1] ? 0 : 1), row[j] + 1, row[j - 1] + 1});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

/// From 0 to 1. A key that was cut short, or made longer, is close.
double unlikeness(std::string_view a, std::string_view b) {
  const double distance = edit_distance(a, b) / static_cast<double>(std::max(a.size(), b.size()));
  const bool part = a.find(b) != std::string_view::npos || b.find(a) != std::string_view::npos;
  return part ? distance / 2 : distance;
}

/// `table` is empty or ends in a dot. `valid` lists whole paths. A key that is right but stands in
/// the wrong table is found too.
std::string nearest_key(const std::string& table, const std::string& key,
                        const std::vector<std::string>& valid) {
  constexpr double other_table = 0.3;
  std::string nearest;
  double least = std::numeric_limits<double>::infinity();
  for (const std::string& path : valid) {
    for (std::size_t start = 0, end = 0; start < path.size(); start = end + 1) {
      end = std::min(path.find('.', start), path.size());
      const double distance = unlikeness(key.substr(0, 100), path.substr(start, end - start)) +
                              (path.substr(0, start) == table ? 0 : other_table);
      if (distance >= least) continue;
      least = distance;
      nearest = path.substr(0, end);
    }
  }
  return nearest;
}

/// An input that a program has made has neither a name nor lines that its user knows.
std::string file_and_line(const std::string& file, std::size_t line) {
  return file.empty() ? "" : fmt::format("{}:{}: ", file, line);
}

}  // namespace

struct Input::Place {
  std::shared_ptr<const toml::table> root;
  const toml::node* node;  // null if absent
  std::string file, name;
  std::size_t line;  // of the enclosing table, if absent

  Place child(const toml::node* found, std::string full_name) const {
    return {root, found, file, std::move(full_name),
            found != nullptr ? found->source().begin.line : line};
  }
  std::string name_of(std::string_view key) const {
    return name.empty() ? std::string(key) : fmt::format("{}.{}", name, key);
  }
};

std::vector<std::string> keys_of(const std::vector<std::pair<std::string, std::string>>& tables) {
  std::vector<std::string> keys;
  for (const auto& [table, names] : tables) {
    for (const std::string& name : words_in(names)) keys.push_back(table + name);
  }
  return keys;
}

Input::Input(Place place) : place_(std::make_shared<Place>(std::move(place))) {}

Input Input::parse(const TextFile& file, const std::vector<std::string>& keys) {
  // toml++ recurses once for each part of a dotted key, and does not count them.
  for (Scanner scanner(file); scanner.next_line();) {
    const std::string_view line = scanner.rest();
    for (std::size_t at = 0, dots = 0; at < line.size() && line[0] != '#'; ++at) {
      dots = line[at] == ',' ? 0 : dots + (line[at] == '.' ? 1 : 0);
      if (dots > 200) scanner.fail("a key has more than 200 parts");
    }
  }
  std::shared_ptr<const toml::table> root;
  try {
    root = std::make_shared<toml::table>(toml::parse(file.text));
  } catch (const toml::parse_error& error) {
    detail::refuse("{}not valid TOML: {}", file_and_line(file.name, error.source().begin.line),
                   error.description());
  }
  Input input({root, root.get(), file.name, "", 1});
  input.check_keys("", keys);
  return input;
}

void Input::check_keys(const std::string& pattern, const std::vector<std::string>& valid) const {
  const auto begins_some = [&](const std::string& start) {
    return std::any_of(valid.begin(), valid.end(),
                       [&](const std::string& key) { return key.rfind(start, 0) == 0; });
  };
  const bool any_name = begins_some(pattern + "*.");
  for (const std::string& key : keys()) {
    const Input child = (*this)[key];
    std::string path = pattern;
    path += any_name ? "*" : lower_case(key);
    const bool plain = path.back() == '*' || key.find('.') == std::string::npos;
    if (plain && begins_some(path + ".")) {
      child.check_keys(path + ".", valid);
    } else if (!plain || std::find(valid.begin(), valid.end(), path) == valid.end()) {
      child.fail(fmt::format("is not a valid key; did you mean {}?",
                             nearest_key(pattern, lower_case(key), valid)));
    }
  }
}

Input::operator bool() const { return place_->node != nullptr; }

bool Input::is_list() const { return place_->node != nullptr && place_->node->is_array(); }

bool Input::is_table() const { return place_->node != nullptr && place_->node->is_table(); }

std::string Input::canonical() const {
  if (const std::string name = lower_case(place_->name); name == "from" || name == "scf.start")
    return "";
  std::vector<std::string> parts;
  if (is_table()) {
    for (const std::string& key : keys())
      parts.push_back(fmt::format("{:?}={}", lower_case(key), (*this)[key].canonical()));
    std::sort(parts.begin(), parts.end());
  } else if (is_list()) {
    for (const Input& entry : list(0, SIZE_MAX)) parts.push_back(entry.canonical());
  } else {
    const toml::node& node = *place_->node;
    if (node.is_string()) return fmt::format("{:?}", node.as_string()->get());
    return node.is_boolean() ? fmt::to_string(boolean()) : fmt::to_string(node.value_or(0.0));
  }
  return fmt::format("[{}]", fmt::join(parts, ","));
}

std::vector<std::string> Input::keys() const {
  std::vector<std::string> found;
  if (!*this) return found;
  if (!place_->node->is_table()) expected("a table");
  for (const auto& entry : *place_->node->as_table()) found.emplace_back(entry.first.str());
  return found;
}

Input Input::operator[](std::string_view key) const {
  Input found(place_->child(nullptr, place_->name_of(key)));
  for (const std::string& given : keys()) {
    if (lower_case(given) != lower_case(key)) continue;
    if (found) found.fail("is given twice, in different letter case");
    found = Input(place_->child(place_->node->as_table()->get(given), place_->name_of(given)));
  }
  return found;
}

double Input::number(Quantity quantity) const {
  std::optional<double> value;
  if (*this && place_->node->is_number()) value = place_->node->value<double>();
  if (*this && place_->node->is_string()) value = with_unit(text(), quantity);
  if (!value) expected(describe(quantity));
  return *value;
}

double Input::number(Quantity quantity, double least, double greatest) const {
  const double value = number(quantity);
  locating_errors([&] {
    detail::Key{place_->name.substr(0, 200)}.within(value, least, greatest, own_unit(quantity));
  });
  return value;
}

int Input::integer() const {
  return integer(-std::numeric_limits<int>::max(), std::numeric_limits<int>::max());
}

int Input::integer(int least, int greatest) const {
  const double value = number(Quantity::pure, least, greatest);
  if (value != std::floor(value)) expected("a whole number");
  return static_cast<int>(value);
}

bool Input::boolean() const {
  if (!*this || !place_->node->is_boolean()) expected("true or false");
  return place_->node->as_boolean()->get();
}

std::string Input::text() const {
  if (!*this || !place_->node->is_string()) expected("a string in quotes");
  std::string value(trimmed(place_->node->as_string()->get()));
  if (value.empty() || value.find('\0') != std::string::npos) expected("some text");
  return value;
}

int Input::choice(const std::vector<std::string_view>& choices) const {
  const auto found = std::find(choices.begin(), choices.end(), lower_case(text()));
  if (found == choices.end()) {
    fail(fmt::format("is {}; it must be one of {}", excerpt(text()), fmt::join(choices, ", ")));
  }
  return static_cast<int>(found - choices.begin());
}

std::vector<Input> Input::list(std::size_t least, std::size_t greatest) const {
  if (!is_list()) expected("a list in brackets");
  const toml::array& array = *place_->node->as_array();
  if (array.size() < least || array.size() > greatest) {
    fail(fmt::format(
        "has {} entries; it needs {}", array.size(),
        least == greatest ? fmt::to_string(least) : fmt::format("from {} to {}", least, greatest)));
  }
  std::vector<Input> entries;
  for (const toml::node& entry : array) {
    entries.push_back(
        Input(place_->child(&entry, fmt::format("{}[{}]", place_->name, entries.size()))));
  }
  return entries;
}

void Input::at_most_one(const std::vector<std::string_view>& alternatives) const {
  std::string_view first;
  for (const std::string_view key : alternatives) {
    if (!(*this)[key]) continue;
    if (!first.empty()) (*this)[key].fail(fmt::format("and {} exclude each other", first));
    first = key;
  }
}

// The line is that of the deepest part of the key that the file has.
void Input::locating_errors(const std::function<void()>& work) const try {
  work();
} catch (const detail::InvalidValue& error) {
  std::string key = words_in(error.what()).at(0);
  std::replace_if(
      key.begin(), key.end(), [](char c) { return c == '.' || c == '[' || c == ']'; }, ' ');
  Input place = *this;
  for (const std::string& part :
       place_->name.empty() ? words_in(key) : std::vector<std::string>()) {
    const std::vector<Input> entries =
        place.is_list() ? place.list(0, SIZE_MAX) : std::vector<Input>();
    const auto index = static_cast<std::size_t>(std::atoi(part.c_str()));
    if (place.is_table()) {
      place = place[part];
    } else if (index < entries.size()) {
      place = entries[index];
    }
  }
  detail::refuse("{}{}", file_and_line(place_->file, place.place_->line), error.what());
}

void Input::expected(std::string_view kind) const {
  fail(fmt::format("{} must be {}", *this ? "is not valid; it" : "is missing; it", kind));
}

void Input::fail(const std::string& message) const {
  detail::refuse("{}{} {}", file_and_line(place_->file, place_->line), place_->name.substr(0, 200),
                 message);
}

NamedFiles::NamedFiles(const TextFile& file, const Input& input)
    : folder_(std::filesystem::path(file.name).parent_path()), paths_{file.name} {
  hash_.add(input.canonical());
}

TextFile NamedFiles::read(const Input& name, double max_bytes, std::size_t padding) {
  paths_.push_back(folder_ / name.text());
  try {
    TextFile file = read_text(paths_.back(), max_bytes, padding);
    hash_.add(file.text);
    return file;
  } catch (const InputError& error) {
    name.fail(fmt::format("names {}", error.what()));
  }
}

}  // namespace kokkr::io
