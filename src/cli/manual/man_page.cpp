#include "cli/manual/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/version.h"
#include "cli/help.h"
#include "io/decode/text.h"

namespace isolens::cli {
namespace {

/// Makes a line that roff takes as plain text.
std::string roff(std::string_view text) {
  return "\\&" + replaced(replaced(replaced(text, '\\', "\\e"), '-', "\\-"), '\'', "\\(aq") + "\n";
}

std::string roff_block(std::string_view lines) {
  std::string text = ".PP\n.nf\n";
  for (const std::string_view line : split_words(lines, "\n")) text += roff(line);
  return text + ".fi\n";
}

std::string roff_flag(const CommandFlag& flag) {
  return ".TP\n.B " + roff(fmt::format("{} {}", fmt::join(flag.names, ", "), flag.form)) + roff(flag.help);
}

}  // namespace

std::string man_page() {
  std::string page = fmt::format(".TH ISOLENS 1 \"\" \"isolens {}\"\n", program_version()) +
                     ".SH NAME\nisolens \\- a live isosurface viewer for 3D volumes\n.SH SYNOPSIS\n";
  const auto synopsis = [](const Command* command) {
    return fmt::format("{} {}", command->invocation(), command->operands);
  };
  for (const Command* command : all_commands()) page += roff(synopsis(command)) + ".br\n";
  page += ".SH DESCRIPTION\n" +
          roff("Every command has --help, which lists the flags that it takes, and --version.") +
          roff_block(inputs_help()) + ".SH COMMANDS\n";
  for (const Command* command : all_commands()) {
    page += ".SS " + roff(synopsis(command)) + roff(command->summary) + roff_block(command->examples);
    for (const CommandFlag& flag : own_listed_flags(*command)) page += roff_flag(flag);
  }
  std::string_view group;
  for (const CommandFlag& flag : shared_listed_flags()) {
    if (flag.group != group)
      page += fmt::format(".SH {} FLAGS\n", flag.group == "OPTIONS" ? "BACK END" : flag.group);
    group = flag.group;
    page += roff_flag(flag);
  }
  return page + ".PP\n" + roff(switches_help) + ".SH EXIT STATUS\n" +
         roff_block(
             "0  Success.\n1  A comparison failed.\n2  Wrong usage.\n3  An input cannot be read, or is past "
             "a limit.\n"
             "4  The back end is unavailable or out of memory.\n5  An output cannot be written.");
}

}  // namespace isolens::cli
