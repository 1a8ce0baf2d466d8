#include <ranges>

#include "cli/manual/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/decode/text.h"

namespace isolens::cli {
namespace {

/// The words of a form such as "a|b|N", with spaces between them. Those in capitals stand for other text.
std::string choices_of(std::string_view form) {
  std::vector<std::string_view> words = split_words(form, "|");
  std::erase_if(words, [](std::string_view word) { return word != lower_case(word); });
  return fmt::to_string(fmt::join(words, " "));
}

bool takes_path(std::string_view form) { return form.starts_with("FILE") || form == "DIR"; }

std::string command_names() {
  return fmt::to_string(fmt::join(named_commands() | std::views::transform(&Command::name), " "));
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

}  // namespace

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

}  // namespace isolens::cli
