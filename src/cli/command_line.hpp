#pragma once

#include <string>
#include <vector>

// For advice that repeats the user's own command with a change.
namespace textune {

using Words = std::vector<std::string>;

Words own_command_line();
/// Gives the option, such as "--device", this value in place of any that it had.
void set_option(Words& words, const std::string& option, const std::string& value);
/// Joins the words, quoted where a shell needs that.
std::string shell_line(const Words& words);

}  // namespace textune
