#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

#include <kokkr/base/memory.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/text/text.hpp>

namespace kokkr::io {

using detail::require;

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::vector<std::string> words_in(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

TextFile read_text(const std::filesystem::path& path, double max_bytes, std::size_t padding) {
  TextFile file{path.string(), {}};
  std::error_code unknown;  // a pipe has no size
  const std::uintmax_t size = std::filesystem::file_size(path, unknown);
  const auto require_room = [&](std::uintmax_t bytes) {
    require(static_cast<double>(bytes) <= max_bytes,
            "{}: the file is longer than the limit of {:g} MB", file.name, max_bytes * 1e-6);
  };
  if (!unknown) {
    require_room(size);
    detail::require_host_memory(static_cast<double>(size), file.name);
    file.text.reserve(size);
  }
  std::ifstream stream(path, std::ios::binary);
  for (std::string chunk(1 << 16, '\0'); stream;) {
    stream.read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
    const std::string_view part(chunk.data(), stream.gcount());
    require(part.find(std::string(padding + 1, '\0')) == std::string_view::npos, "{}: {}",
            file.name, not_text);
    file.text += part;
    require_room(file.text.size());
  }
  require(stream.eof(), "{}: cannot read the file: {}", file.name, std::strerror(errno));
  return file;
}

Scanner::Scanner(const TextFile& file) : name_(&file.name), later_(file.text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (later_.substr(0, 3) == byte_order_mark) later_.remove_prefix(3);
}

bool Scanner::next_line() {
  for (line_ = {}; line_.empty() && !later_.empty(); ++line_number_) {
    const std::size_t end =
        std::find_if(later_.begin(), later_.end(), [](char c) { return c == '\n' || c == '\r'; }) -
        later_.begin();
    line_ = trimmed(later_.substr(0, end));
    later_.remove_prefix(std::min(later_.size(), end + (later_.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return !line_.empty();
}

std::string_view Scanner::word() {
  const std::string_view found =
      line_.substr(0, std::find_if(line_.begin(), line_.end(), is_blank) - line_.begin());
  line_ = trimmed(line_.substr(found.size()));
  return found;
}

std::vector<std::string_view> Scanner::fields() const {
  std::vector<std::string_view> found;
  for (Scanner line = *this; !line.line_.empty();) found.push_back(line.word());
  return found;
}

double Scanner::number(std::string_view what, std::string_view delimiters) {
  if (line_.empty()) fail("{} is missing", what);
  const std::optional<double> value = take_number(line_, delimiters);
  if (!value) {
    const std::string_view field = word();
    const bool comma = delimiters.empty() && field.find(',') != std::string_view::npos;
    fail("{} is {}, which is not a finite number{}", what, excerpt(field),
         comma ? "; write decimal points, and blanks between fields" : "");
  }
  line_ = trimmed(line_);
  return *value;
}

double Scanner::whole(std::string_view what, double least, double greatest,
                      std::string_view delimiters) {
  const double value = number(what, delimiters);
  if (value != std::floor(value) || value < least || value > greatest)
    fail("{} is {}; it must be a whole number from {} to {}", what, value, least, greatest);
  return value;
}

bool Scanner::skip(char expected) {
  if (line_.empty() || line_.front() != expected) return false;
  line_ = trimmed(line_.substr(1));
  return true;
}

bool Scanner::find_heading(std::string_view word, std::string_view ignored) {
  for (int line = 0; line <= max_title_lines && next_line(); ++line) {
    line_.remove_prefix(std::min(line_.find_first_not_of(ignored), line_.size()));
    if (lower_case(line_.substr(0, word.size())) == word) return true;
  }
  return false;
}

void Scanner::fail_with(const std::string& message) const {
  detail::refuse("{}:{}: {}", *name_, std::max<std::int64_t>(line_number_, 1), message);
}

}  // namespace kokkr::io
