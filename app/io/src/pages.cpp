#include "pages.hpp"

#include "large_arrays.hpp"

namespace sagitta::io {
namespace {

std::string escape(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      result += c;
    } else {
      result += "&#" + std::to_string(c) + ";";
    }
  }
  return result;
}

}  // namespace

std::string fill_page(std::string_view page, std::string_view title, std::string_view data) {
  std::string result;
  reserve_large(result, 2 * page.size() + data.size());  // with room for the title
  for (std::size_t mark = 0; (mark = page.find("{{")) != std::string_view::npos;) {
    result += page.substr(0, mark);
    if (page.substr(mark).starts_with("{{title}}")) {
      result += escape(title);
    } else {
      result += data;
    }
    page.remove_prefix(page.find("}}", mark) + 2);
  }
  return result += page;
}

}  // namespace sagitta::io
