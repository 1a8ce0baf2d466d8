// The man page and the shells' completions, from the lists of commands and flags.

#include <fmt/format.h>

#include "base/errors.h"
#include "base/version.h"
#include "cli/console.h"
#include "cli/flag_table.h"
#include "cli/help.h"
#include "io/decode/text.h"

namespace isolens::cli {
namespace {

std::vector<const Command*> all_commands() {
  std::vector<const Command*> commands(named_commands().begin(), named_commands().end());
  commands.insert(commands.begin(), &view_command);
  return commands;
}

std::vector<CommandFlag> listed_flags(const Command& command) {
  std::vector<CommandFlag> flags = flags_of(command);
  std::erase_if(flags, [](const CommandFlag& flag) { return flag.help.empty(); });
  return flags;
}

std::string replaced(std::string_view text, char letter, std::string_view replacement) {
  std::string result;
  for (const char next : text) result += next == letter ? replacement : std::string_view(&next, 1);
  return result;
}

/// The words of a form such as "a|b|N", with spaces between them. Those in capitals stand for other text.
std::string choices_of(std::string_view form) {
  std::string choices;
  for (const std::string_view word : split_words(form, "|")) {
    if (word == lower_case(word)) choices.append(choices.empty() ? "" : " ").append(word);
  }
  return choices;
}

bool takes_path(std::string_view form) { return form.starts_with("FILE") || form == "DIR"; }

/// A line that roff takes as plain text.
std::string roff(std::string_view text) {
  return "\\&" + replaced(replaced(replaced(text, '\\', "\\e"), '-', "\\-"), '\'', "\\(aq") + "\n";
}

std::string roff_block(std::string_view lines) {
  std::string text = ".PP\n.nf\n";
  for (const std::string_view line : split_words(lines, "\n")) text += roff(line);
  return text + ".fi\n";
}

std::string roff_flag(const CommandFlag& flag) {
  std::string names;
  for (const std::string& name : flag.names) names += (names.empty() ? "" : ", ") + name;
  return ".TP\n.B " + roff(fmt::format("{} {}", names, flag.form)) + roff(flag.help);
}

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
    Command own = *command;
    own.flags = {
        .json = command->flags.json, .window = command->flags.window, .backend = false, .input = false};
    for (const CommandFlag& flag : listed_flags(own)) page += roff_flag(flag);
  }
  std::string_view group;
  for (const CommandFlag& flag : listed_flags({.flags = {.surface = true, .picture = true}})) {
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

std::string command_names() {
  std::string names;
  for (const Command* command : named_commands())
    names.append(names.empty() ? "" : " ").append(command->name);
  return names;
}

/// The window's comes last, since it stands for anything else.
std::string for_each_case(std::string (*case_of)(const Command&, std::string_view pattern)) {
  std::string text;
  for (const Command* command : named_commands()) text += case_of(*command, command->name);
  return text + case_of(view_command, "*");
}

std::string bash_case(const Command& command, std::string_view pattern) {
  std::string names = "--help";
  std::string values;
  for (const CommandFlag& flag : listed_flags(command)) {
    names += " " + flag.names.back();
    const std::string choices = choices_of(flag.form);
    if (!choices.empty()) values += fmt::format("        {}) words='{}' ;;\n", flag.names.back(), choices);
  }
  return fmt::format("    {})\n      [[ $2 == -* ]] && words='{}'\n      case $3 in\n{}      esac ;;\n",
                     pattern, names, values);
}

std::string bash_completions() {
  return fmt::format(R"(_isolens() {{
  local words=''
  ((COMP_CWORD == 1)) && words='{}'
  case ${{COMP_WORDS[1]}} in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2"; ((COMP_CWORD == 1)) && compgen -f -- "$2")
}}
complete -o default -o filenames -F _isolens isolens
)",
                     command_names(), for_each_case(bash_case));
}

std::string zsh_case(const Command& command, std::string_view pattern) {
  std::string text = fmt::format("  {})\n", pattern);
  if (!command.name.empty()) text += "    shift words; ((CURRENT--))\n";
  text += "    _arguments -S '--help[Show the help.]'";
  for (const CommandFlag& flag : listed_flags(command)) {
    const std::string help = replaced(replaced(flag.help, '\'', "'\\''"), ']', "\\]");
    const std::string action = takes_path(flag.form) ? "_files" : "(" + choices_of(flag.form) + ")";
    const std::string value =
        flag.form.empty() ? "" : fmt::format(":{}:{}", replaced(flag.form, ':', "\\:"), action);
    for (const std::string& name : flag.names)
      text += fmt::format(" \\\n      '*{}[{}]{}'", name, help, value);
  }
  return text + " \\\n      '*:input:_files' ;;\n";
}

std::string zsh_completions() {
  return fmt::format(
      "#compdef isolens\n((CURRENT == 2)) && compadd {}\ncase ${{${{words[2,CURRENT-1]}}[1]}} in\n{}esac\n",
      command_names(), for_each_case(zsh_case));
}

std::string fish_completions() {
  const auto in_fish_quotes = [](std::string_view text) { return "'" + replaced(text, '\'', "\\'") + "'"; };
  std::string text;
  for (const Command* command : named_commands()) {
    text += fmt::format("complete -c isolens -n __fish_use_subcommand -a {} -d {}\n", command->name,
                        in_fish_quotes(command->summary));
  }
  for (const Command* command : all_commands()) {
    const std::string condition = command->name.empty()
                                      ? "not __fish_seen_subcommand_from " + command_names()
                                      : fmt::format("__fish_seen_subcommand_from {}", command->name);
    for (const CommandFlag& flag : listed_flags(*command)) {
      const std::string value =
          takes_path(flag.form) ? " -r" : " -x -a " + in_fish_quotes(choices_of(flag.form));
      text +=
          fmt::format("complete -c isolens -n '{}' -l {}{} -d {}\n", condition, flag.names.back().substr(2),
                      flag.form.empty() ? "" : value, in_fish_quotes(flag.help));
    }
  }
  return text;
}

void run(const Arguments& arguments) {
  const std::string kind = arguments.inputs.size() == 1 ? arguments.inputs.front() : "";
  if (kind == "man") return print_result(man_page());
  if (kind == "bash") return print_result(bash_completions());
  if (kind == "zsh") return print_result(zsh_completions());
  if (kind == "fish") return print_result(fish_completions());
  throw UsageError("manual takes one of man, bash, zsh and fish");
}

}  // namespace

const Command manual_command{
    .name = "manual",
    .operands = "man|bash|zsh|fish",
    .summary = "Print the man page, or a shell's completions.",
    .examples =
        "  isolens manual man | man -l -\n"
        "  source <(isolens manual bash)\n",
    .min_inputs = 0,
    .max_inputs = SIZE_MAX,
    .flags = {.backend = false, .input = false},
    .run = run,
};

}  // namespace isolens::cli
