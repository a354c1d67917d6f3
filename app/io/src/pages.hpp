#pragma once

#include <string>
#include <string_view>

namespace sagitta::io {

/// The files of app/io/pages. They hold the marks {{title}} and {{data}}.
std::string_view display_template();
std::string_view score_template();

/// Puts `title`, as plain text, and `data`, which is markup or script, in place of the marks.
std::string fill_page(std::string_view page, std::string_view title, std::string_view data);

}  // namespace sagitta::io
